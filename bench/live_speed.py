"""Remote write into Forestall, VictoriaMetrics and Prometheus, side by side."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from timing import Word, heading, output, row

STEP = 15
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def get(self, path: str) -> str:
        with DIRECT.open(self.url + path, timeout=600) as answer:
            return str(answer.read().decode())

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def mebibytes(self, field: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024

    def gauge(self, name: str) -> float:
        return float(self.get("/metrics").partition(f"\n{name} ")[2].split()[0])


@dataclass(frozen=True)
class Kind:
    command: Callable[[Path, str], list[Word]]
    ready: str
    finish: Callable[[Server], object]


def wait_until_scored(server: Server) -> None:
    while server.gauge("forestall_waiting_samples") > 0:
        time.sleep(0.2)


def forestall(program: Path) -> Kind:
    return Kind(
        lambda data, at: [program, "serve", f"--db={data}/fleet.db", f"--listen={at}"],
        "/healthz",
        wait_until_scored,
    )


def kinds(program: Path) -> dict[str, Kind]:
    return {
        "Forestall, stored and scored": forestall(program),
        "VictoriaMetrics, stored": Kind(
            lambda data, at: [
                "victoria-metrics",
                f"-storageDataPath={data}",
                f"-httpListenAddr={at}",
            ],
            "/health",
            lambda server: server.get("/internal/force_flush"),
        ),
        "Prometheus, stored": Kind(
            lambda data, at: [
                *["prometheus", "--config.file=/dev/null", "--web.enable-remote-write-receiver"],
                *[f"--storage.tsdb.path={data}", f"--web.listen-address={at}"],
            ],
            "/-/ready",
            lambda server: None,
        ),
    }


@contextmanager
def running(kind: Kind, data: Path) -> Iterator[Server]:
    """Ends it with `kill -9`."""
    data.mkdir(exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = list(map(str, kind.command(data, address)))
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        server = Server(f"http://{address}", process.pid)
        while process.poll() is None:
            with suppress(OSError):
                server.get(kind.ready)
                break
            time.sleep(0.1)
        yield server
    finally:
        process.kill()
        process.wait()


def load(build: Path, server: Server, *numbers: int) -> list[Word]:
    """The command of write_load."""
    return [build / "bench/write_load", server.url + "/api/v1/write", *numbers]


def send(
    build: Path, kind: Kind, server: Server, series: int, first: int, ticks: int
) -> tuple[float, float]:
    """Samples for each CPU second of the server, and the seconds from the last until it is done."""
    before = server.cpu_seconds()
    output(*load(build, server, series, first, STEP, ticks))
    sent_at = time.monotonic()
    kind.finish(server)
    return series * ticks / (server.cpu_seconds() - before), time.monotonic() - sent_at


def run(
    build: Path, scratch: Path, series: int = 100_000, ticks: int = 240, paced: int = 6
) -> None:
    heading(
        f"Remote write of {series:,} series: samples a CPU second",
        *[
            "Server",
            f"A backlog of {ticks} of each",
            f"Then {paced} more as they happen",
            "Seconds behind the last",
            "Peak MiB",
        ],
    )
    for name, kind in kinds(build / "forestall").items():
        with running(kind, scratch / "live") as server:
            start = int(time.time()) // STEP * STEP
            backlog, _ = send(build, kind, server, series, start - ticks * STEP, ticks)
            now = int(time.time()) // STEP * STEP
            send(build, kind, server, series, start, (now - start) // STEP + 1)
            steady, behind = send(build, kind, server, series, now + STEP, paced)
            row(name, backlog, steady, behind, server.mebibytes("VmHWM"))
        shutil.rmtree(scratch / "live")
