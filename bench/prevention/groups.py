"""Control groups for a rig, made only beneath those of this process, on v1 or v2."""

import errno
import os
import secrets
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from timing import Word

ROOT = Path("/sys/fs/cgroup")
IS_V2 = (ROOT / "cgroup.controllers").exists()
PERIOD_US = 100_000
WEIGHT = 20  # times the default, so that other work on the machine does not starve a rig

# The shell enters the groups and then becomes the command, so nothing runs outside them.
ENTER = 'while [ "$1" != -- ]; do echo $$ >"$1" || exit; shift; done; shift; exec "$@"'


@cache
def own_folders() -> dict[str, Path]:
    """This process's group for each controller; "" is the unified hierarchy."""
    folders = {}
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        for controller in {"", "cpu", "cpuacct", "memory", "blkio"} & set(controllers.split(",")):
            mount = ROOT if IS_V2 else ROOT / (controller or "unified")
            if mount.exists():
                folders[controller] = mount.resolve() / path.lstrip("/")
    return folders


def obstacle() -> str | None:
    """Why groups with limits cannot be made here, if they cannot."""
    folders = own_folders()
    if not folders or not all(os.access(folder, os.W_OK) for folder in folders.values()):
        return "making cgroups needs root and a writable /sys/fs/cgroup"
    at_hand = (folders[""] / "cgroup.subtree_control").read_text().split() if IS_V2 else folders
    if not {"cpu", "memory"} <= set(at_hand):
        return "this process's cgroup does not give its children the cpu and memory controllers"
    return None


class Group:
    def __init__(self, path: str) -> None:
        self.path = path
        self.folders = sorted({folder / path for folder in own_folders().values()})
        self.children: list[Group] = []
        self.processes: list[subprocess.Popen[bytes]] = []

    @property
    def target(self) -> str:
        """As the agent's configuration names it."""
        return f"./{self.path}"

    def file(self, name: str) -> Path:
        return own_folders()["" if IS_V2 else name.split(".")[0]] / self.path / name

    def make(self) -> None:
        for folder in self.folders:
            folder.mkdir()
        if IS_V2:
            self.file("cpu.weight").write_text(str(100 * WEIGHT))
        else:
            self.file("cpu.shares").write_text(str(1024 * WEIGHT))

    def child(self, name: str) -> "Group":
        if IS_V2:
            controllers = self.file("cgroup.controllers").read_text().split()
            wanted = (f"+{name}" for name in controllers if name in ("cpu", "memory", "io"))
            self.file("cgroup.subtree_control").write_text(" ".join(wanted))
        self.children.append(Group(f"{self.path}/{name}"))
        self.children[-1].make()
        return self.children[-1]

    def limit_file(self, resource: str) -> Path:
        v1 = {"cpu": "cpu.cfs_quota_us", "memory": "memory.limit_in_bytes"}
        return self.file(f"{resource}.max" if IS_V2 else v1[resource])

    def set_limit(self, resource: str, limit: float) -> None:
        """In cores or bytes."""
        number = limit * PERIOD_US if resource == "cpu" else limit
        self.limit_file(resource).write_text(str(round(number)))

    def limit(self, resource: str) -> float:
        number = int(self.limit_file(resource).read_text().split()[0])
        return number / PERIOD_US if resource == "cpu" else number

    def limit_reads(self, folder: Path, per_second: float) -> None:
        """Caps the reads from the disk that holds the folder."""
        number = folder.stat().st_dev
        device = Path(f"/sys/dev/block/{os.major(number)}:{os.minor(number)}").resolve()
        if not device.exists():
            raise RuntimeError(f"{folder} is not on a block device")
        disk = device.parent if (device / "partition").exists() else device
        name, key = ("io.max", "riops=") if IS_V2 else ("blkio.throttle.read_iops_device", "")
        self.file(name).write_text(f"{(disk / 'dev').read_text().strip()} {key}{per_second:.0f}")

    def cpu_seconds(self) -> float:
        if IS_V2:
            return int(self.file("cpu.stat").read_text().split()[1]) / 1e6
        return int(self.file("cpuacct.usage").read_text()) / 1e9

    def oom_kills(self) -> int:
        words = self.file("memory.events" if IS_V2 else "memory.oom_control").read_text().split()
        return int(words[words.index("oom_kill") + 1])

    def start(self, *command: Word, **options: Any) -> "subprocess.Popen[bytes]":
        """Options go to Popen. The process ends with the group, at the latest."""
        entries = [folder / "cgroup.procs" for folder in self.folders]
        words = ["sh", "-c", ENTER, "sh", *map(str, [*entries, "--", *command])]
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, **options}
        self.processes = [process for process in self.processes if process.poll() is None]
        self.processes.append(subprocess.Popen(words, start_new_session=True, **options))
        return self.processes[-1]

    def remove(self) -> None:
        for child in self.children:
            child.remove()
        for process in self.processes:
            process.kill()
            process.wait()
        for folder in filter(Path.exists, self.folders):
            remove_folder(folder)


def remove_folder(folder: Path) -> None:
    """Whatever is still inside descends from a process that the rig started there."""
    deadline = time.monotonic() + 10
    while True:
        for member in (folder / "cgroup.procs").read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(member), signal.SIGKILL)
        try:
            return folder.rmdir()
        except OSError as error:
            if error.errno != errno.EBUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.05)


@contextmanager
def scratch_group() -> Iterator[Group]:
    group = Group(f"forestall-{os.getpid()}-{secrets.token_hex(3)}")
    try:
        group.make()
        yield group
    finally:
        group.remove()
