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

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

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


def kinds(program: Path) -> dict[str, Kind]:
    return {
        "Forestall, stored and scored": Kind(
            lambda data, at: [program, "serve", f"--db={data}/fleet.db", f"--listen={at}"],
            "/healthz",
            wait_until_scored,
        ),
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
    data.mkdir()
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
        shutil.rmtree(data)


def send(build: Path, kind: Kind, server: Server, series: int, first: int, ticks: int) -> float:
    """Samples for each CPU second of the server."""
    before = server.cpu_seconds()
    output(build / "bench/write_load", server.url + "/api/v1/write", series, first, STEP, ticks)
    kind.finish(server)
    return series * ticks / (server.cpu_seconds() - before)


def run(
    build: Path, scratch: Path, series: int = 100_000, ticks: int = 240, paced: int = 6
) -> None:
    heading(
        f"Remote write of {series:,} series: samples a CPU second",
        *[
            "Server",
            f"A backlog of {ticks} of each",
            f"Then {paced} more as they happen",
            "Peak MiB",
        ],
    )
    for name, kind in kinds(build / "forestall").items():
        with running(kind, scratch / "live") as server:
            start = int(time.time()) // STEP * STEP
            backlog = send(build, kind, server, series, start - ticks * STEP, ticks)
            now = int(time.time()) // STEP * STEP
            send(build, kind, server, series, start, (now - start) // STEP + 1)
            steady = send(build, kind, server, series, now + STEP, paced)
            row(name, backlog, steady, server.peak_mebibytes())
