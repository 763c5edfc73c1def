"""Remote write into Forestall, VictoriaMetrics and Prometheus, side by side."""

import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

from timing import Word, heading, output, row

STEP = 15
# By the factors of docs/detection.md, the largest of changes is critical after 700 s.
CRITICAL_TICKS = 47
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


def wait_until_stored(server: Server) -> None:
    while server.gauge("forestall_waiting_samples") > 0:
        time.sleep(0.5)


def forestall(program: Path, *options: str) -> Kind:
    return Kind(
        lambda data, at: [program, "serve", f"--db={data}/fleet.db", f"--listen={at}", *options],
        "/healthz",
        wait_until_stored,
    )


def kinds(program: Path, *options: str) -> dict[str, Kind]:
    return {
        "Forestall, stored and scored": forestall(program, *options),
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
    build: Path, kind: Kind, server: Server, series: int, first: int, ticks: int, *more: int
) -> float:
    """Returns the samples for each CPU second of the server, until it has stored them all."""
    before = server.cpu_seconds()
    output(*load(build, server, series, first, STEP, ticks, *more))
    kind.finish(server)
    return series * ticks / max(server.cpu_seconds() - before, 0.01)


def catch_up(build: Path, server: Server, series: int, tick: int) -> int:
    """Sends the ticks from that one to the present, and returns the next."""
    while (ticks := (int(time.time()) - tick) // STEP + 1) > 0:
        output(*load(build, server, series, tick, STEP, ticks))
        tick += ticks * STEP
    return tick


@contextmanager
def webhook(series: int) -> Iterator[tuple[str, list[float]]]:
    """Its URL, and the times at which the last node's alerts came."""
    times: list[float] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if alert["labels"]["node"].startswith(f"host-{(series - 1) // 10}-"):
                times.append(time.time())
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", times
        server.shutdown()


def delay(times: list[float], sample: int) -> str | float:
    return times[0] - sample if times else "no alert"


def run(
    build: Path, scratch: Path, series: int = 100_000, ticks: int = 240, paced: int = 80
) -> None:
    """Each server takes the backlog alone. Then all take ticks as they happen, 5 s apart."""
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        url, alerts = stack.enter_context(webhook(series))
        all_kinds = kinds(build / "forestall", f"--webhook={url}")
        start = int(time.time()) // STEP * STEP
        servers, backlogs, futures = [], [], []
        for index, kind in enumerate(all_kinds.values()):
            servers.append(stack.enter_context(running(kind, scratch / f"live-{index}")))
            first = start + 5 * index - (ticks + 1) * STEP
            backlogs.append(send(build, kind, servers[-1], series, first, ticks))
        firsts = [
            catch_up(build, server, series, start + 5 * index - STEP)
            for index, server in enumerate(servers)
        ]
        for kind, server, first in zip(all_kinds.values(), servers, firsts):
            fault = first + max(paced - CRITICAL_TICKS - 2, 0) * STEP
            futures.append(pool.submit(send, build, kind, server, series, first, paced, 0, fault))
        heading(
            f"Remote write of {series:,} series: samples a CPU second",
            *["Server", f"A backlog of {ticks} each", f"Then {paced} as they happen", "Peak MiB"],
        )
        for name, server, backlog, future in zip(all_kinds, servers, backlogs, futures):
            row(name, backlog, future.result(), server.mebibytes("VmHWM"))
        deciding = firsts[0] + max(paced - 3, CRITICAL_TICKS - 1) * STEP
    heading("From a sample's time to its alert", "Alerts on", "Seconds", "Samples a CPU second")
    row("critical", delay(alerts, deciding), futures[0].result())
    row("warning", *warn(build, scratch, series, ticks, min(paced, 12)))
    for index in range(len(servers)):
        shutil.rmtree(scratch / f"live-{index}")


def warn(
    build: Path, scratch: Path, series: int, ticks: int, paced: int
) -> tuple[str | float, float]:
    """A warning is due with the first sample of a fault."""
    with webhook(series) as (url, alerts):
        kind = forestall(build / "forestall", f"--webhook={url}", "--alert-on=warning")
        with running(kind, scratch / "warning") as server:
            start = int(time.time()) // STEP * STEP
            send(build, kind, server, series, start - ticks * STEP, ticks)
            first = catch_up(build, server, series, start)
            fault = first + max(paced - 3, 0) * STEP
            rate = send(build, kind, server, series, first, paced, 0, fault)
        return delay(alerts, fault), rate
