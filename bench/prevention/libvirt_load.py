"""An open-loop load on the guest's service: requests fall due however slowly it answers."""

import math
import random
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from prevention.results import STEP

PATIENCE = 2.0  # seconds after which a waiting client gives up, and counts as answered then
IN_FLIGHT = 4
REQUEST_BYTES = 32
TICK = 0.05


@dataclass(frozen=True)
class Demand:
    rate: float  # requests a second
    work: int  # microseconds of processor time, in each
    reads: int = 0  # of records, in each
    leaked: float = 0  # bytes


class Load(threading.Thread):
    """Times are Unix times. `demand` may be replaced while it runs."""

    def __init__(self, ports: dict[str, int], reading: Path, demand: Demand) -> None:
        super().__init__(daemon=True)
        self.ports, self.reading = ports, reading
        self.demand: Callable[[float], Demand] = lambda _: demand
        self.host = next(iter(ports))
        self.requests: list[tuple[float, float]] = []  # due, answered
        self.waiting: deque[float] = deque()
        self.sent: deque[float] = deque()
        self.connection: socket.socket | None = None
        self.stopping = threading.Event()
        self.latency_ms = 0.0
        self.answered = 0

    def stop(self) -> None:
        self.stopping.set()
        self.join()
        self.requests += [(due, math.inf) for due in (*self.sent, *self.waiting)]
        self.disconnect()

    def run(self) -> None:
        arrivals = random.Random(0)
        next_due = published = time.time()
        while not self.stopping.is_set():
            now = time.time()
            demand = self.demand(now)
            while demand.rate and next_due <= now:
                self.waiting.append(next_due)
                next_due += arrivals.uniform(0.5, 1.5) / demand.rate
            next_due = next_due if demand.rate else now + TICK
            while self.waiting and self.waiting[0] < now - PATIENCE:
                self.requests.append((self.waiting.popleft(), now))
            if now > published + TICK:
                self.publish(published := now)
            try:
                self.exchange(demand, min(next_due, now + TICK))
            except OSError:
                self.try_other_host()

    def exchange(self, demand: Demand, until: float) -> None:
        if not self.connection:
            self.connection = socket.create_connection(("127.0.0.1", self.ports[self.host]), 1)
            self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        request = f"{demand.work} {demand.reads} {demand.leaked / 1024:.0f}".ljust(REQUEST_BYTES)
        while self.waiting and len(self.sent) < IN_FLIGHT:
            self.sent.append(self.waiting.popleft())
            self.connection.sendall(request.encode())
        if select.select([self.connection], [], [], max(until - time.time(), 0))[0]:
            answers = self.connection.recv(IN_FLIGHT)
            if not answers:
                raise ConnectionResetError
            self.requests += [(self.sent.popleft(), time.time()) for _ in answers]
            self.answered += len(answers)

    def disconnect(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None

    def try_other_host(self) -> None:
        """The guest has a port on each host. What was not answered is sent again, as TCP would."""
        self.disconnect()
        self.waiting.extendleft(reversed(self.sent))
        self.sent.clear()
        self.host = next(host for host in self.ports if host != self.host)
        time.sleep(0.005)

    def publish(self, now: float) -> None:
        """The agent's reading: the mean of the last step, or else the age of the oldest request."""
        recent = [done - due for due, done in self.requests[-500:] if done > now - STEP]
        oldest = min((*self.sent, *self.waiting), default=now)
        self.latency_ms = 1000 * (fmean(recent) if recent else now - oldest)
        partial = self.reading.with_suffix(".partial")
        partial.write_text(f"{self.latency_ms:.2f}\n")
        partial.replace(self.reading)
