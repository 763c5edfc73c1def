"""What a sample costs a server, a worker and NATS, in a local cluster."""

import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from live_speed import STEP, Server, catch_up, load, wait_until_stored
from timing import ROOT, heading, output, row


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def cluster(program: Path, folder: Path) -> Iterator[dict[str, list[Server]]]:
    """The processes of tools/cluster.sh, by what they are."""
    url = f"127.0.0.1:{free_port()}"
    command = [str(ROOT / "tools/cluster.sh"), str(program), str(folder), f"--listen={url}"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as script:
        try:
            assert script.stdout and script.stderr
            known = [int(pid) for pid in re.findall(r"\d+", script.stderr.readline())]
            script.stdout.readline()
            children = Path(f"/proc/{script.pid}/task/{script.pid}/children").read_text().split()
            [server] = [pid for pid in map(int, children) if pid not in known]
            pids = {"A server": [server], "2 workers": known[3:], "3 NATS servers": known[:3]}
            yield {name: [Server(f"http://{url}", pid) for pid in pids[name]] for name in pids}
        finally:
            script.terminate()


def run(
    build: Path, scratch: Path, series: int = 100_000, ticks: int = 240, paced: int = 40
) -> None:
    """Each part lasts until all its samples are stored, so it pays for a round."""
    with cluster(build / "forestall", scratch / "cluster") as parts:
        [server] = parts["A server"]

        def cpu_seconds() -> list[float]:
            return [sum(one.cpu_seconds() for one in part) for part in parts.values()]

        def microseconds(first: int, count: int) -> list[float]:
            before = cpu_seconds()
            output(*load(build, server, series, first, STEP, count))
            wait_until_stored(server)
            return [(now - then) * 1e6 / series / count for now, then in zip(cpu_seconds(), before)]

        start = int(time.time()) // STEP * STEP
        backlog = microseconds(start - ticks * STEP, ticks)
        steady = microseconds(catch_up(build, server, series, start), paced)
        heading(
            f"A cluster with {series:,} series: CPU microseconds a sample",
            *["Part", f"A backlog of {ticks} each", f"Then {paced} as they happen", "Peak MiB"],
        )
        for name, *costs in zip(parts, backlog, steady):
            row(name, *costs, sum(one.mebibytes("VmHWM") for one in parts[name]))
