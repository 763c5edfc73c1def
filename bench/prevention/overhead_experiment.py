"""Measures the agent's CPU and memory while it watches many cgroups at its default interval."""

import os
import shutil
import tempfile
import time
from pathlib import Path

from prevention import agent
from prevention.application import MIB
from prevention.cgroup_experiment import parser_for, prepare_machine
from prevention.groups import Group, scratch_group
from timing import heading, row

INTERVAL = 5


def add_target(top: Group, name: str) -> dict[str, object]:
    group = top.child(name)
    group.set_limit("cpu", 0.1)
    group.set_limit("memory", 32 * MIB)
    group.start("sh", "-c", "while sleep 3; do :; done")
    return {"cgroup": group.target, "cpu_max": 0.2, "memory_max": "64MiB"}


def write_config(folder: Path, top: Group, count: int) -> Path:
    (folder / "latency").write_text("1\n")
    names = [f"t{index}" for index in range(count)]
    sections: agent.Sections = {
        "agent": {"state": folder / "agent.db", "interval": f"{INTERVAL}s"},
        "slo latency": {
            "program": f"{shutil.which('cat')} {folder / 'latency'}",
            "above": 100,
            "targets": ", ".join(names),
        },
        **{f"target {name}": add_target(top, name) for name in names},
    }
    return agent.write_config(folder / "agent.ini", sections)


def cpu_seconds(process: int) -> float:
    """With that of the SLO's program, which the agent has waited for."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def peak_mebibytes(process: int) -> float:
    words = Path(f"/proc/{process}/status").read_text().split()
    return int(words[words.index("VmHWM:") + 1]) / 1024


def main(argv: list[str]) -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--groups", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=300)
    given = parser.parse_args(argv)

    prepare_machine()
    with tempfile.TemporaryDirectory() as folder, scratch_group() as top:
        with agent.acting(given.program, write_config(Path(folder), top, given.groups)) as process:
            time.sleep(1.5 * INTERVAL)
            before = cpu_seconds(process)
            time.sleep(given.seconds)
            cores = (cpu_seconds(process) - before) / given.seconds
            mebibytes = peak_mebibytes(process)
    columns = ["Cgroups", "% of a core", "Milliseconds for one sample of one", "Peak MiB"]
    heading(f"The agent's cost, sampling every {INTERVAL} s", *columns)
    row(given.groups, 100 * cores, 1000 * cores * INTERVAL / given.groups, mebibytes)
