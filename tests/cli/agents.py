"""Runs `agent` on a made-up cgroup tree, with an SLO whose value is in a file."""

import contextlib
import json
import os
import subprocess
import threading
import time

from conftest import PROGRAM

MIB = 1 << 20
DIRECT = {"no_proxy": "*"}


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.03)
    return result


def overwrite(path, text):
    """In one step and in place, as the agent keeps the file open."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o644), "w") as file:
        file.write(text)


class Agent:
    def __init__(self, process):
        self.process = process
        self.lines = []
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        for line in self.process.stderr:
            self.lines.append(line)

    def said(self, words):
        return sum(words in line for line in self.lines)

    def says(self, words, times=1):
        try:
            until(lambda: self.said(words) >= times)
        except AssertionError:
            raise AssertionError(f"no {words!r} in:\n{''.join(self.lines)}") from None

    def kill(self):
        self.process.kill()
        self.process.wait()


class Site:
    """The cgroup web is a target with 8 MiB, which may grow to 32. The cgroup other is none."""

    def __init__(self, folder):
        self.folder = folder
        self.tree = folder / "cgroup"
        self.state = folder / "agent.db"
        self.make_group("web")
        self.make_group("other")
        (self.tree / "cgroup.controllers").write_text("cpu memory\n")
        self.set_latency(10)
        self.config = self.configure()

    def make_group(self, name):
        group = self.tree / name
        group.mkdir(parents=True)
        (group / "cpu.max").write_text("50000 100000\n")
        (group / "cpu.stat").write_text("usage_usec 0\nsystem_usec 0\nthrottled_usec 0\n")
        (group / "memory.max").write_text(f"{8 * MIB}\n")
        self.set_use(2, name)

    def configure(self, source=None, name="agent", target=""):
        source = source or f"program = cat {self.folder}/latency\nabove = 200"
        path = self.folder / f"{name}.ini"
        path.write_text(
            f"[agent]\nstate = {name}.db\ninterval = 100ms\ncgroup_root = cgroup\n"
            f"[host local]\nmemory_reserve = 0\n[slo shop]\ntargets = web\n{source}\n"
            f"[target web]\ncgroup = web\nmemory_max = 32MiB\n{target}\n"
        )
        return path

    def set_use(self, mebibytes, name="web"):
        overwrite(
            self.tree / name / "memory.stat",
            f"active_anon {mebibytes * MIB:012}\ninactive_anon 0\nunevictable 0\n"
            "active_file 0\ninactive_file 0\n",
        )

    def set_latency(self, milliseconds):
        overwrite(self.folder / "latency", f"{milliseconds:05}\n")

    def starve(self):
        self.set_use(8)
        self.set_use(8, "other")
        self.set_latency(900)

    def soothe(self):
        self.set_use(2)
        self.set_latency(10)

    def limit(self, name="web"):
        return int(until((self.tree / name / "memory.max").read_text)) / MIB

    def journal(self, *options):
        command = [PROGRAM, "journal", "--state", self.state, "--format", "json", *options]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def entries(self, **fields):
        return [each for each in self.journal()["entries"] if fields.items() <= each.items()]

    @contextlib.contextmanager
    def agent(self, *options, config=None):
        # Python ignores SIGXFSZ, so that a file size limit then acts as a full disk.
        with subprocess.Popen(
            [PROGRAM, "agent", "--config", config or self.config, *options],
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, **DIRECT},
            restore_signals=False,
        ) as process:
            agent = Agent(process)
            try:
                agent.says("watching 1 target")
                yield agent
            finally:
                was_killed = process.poll() == -9
                process.terminate()
                process.wait(20)
                agent.reader.join()
            assert was_killed or process.returncode == 0, agent.lines
