"""An application in its cgroups, under load, with its latency and limits followed."""

import os
import shutil
import tempfile
import threading
import time
import tty
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import fmean, median

from prevention import agent
from prevention.application import MIB, Application
from prevention.groups import Group, scratch_group
from prevention.results import STEP, Allowance, Run, latency_trace

SLO_MS = 100
CALM_USE = 0.45  # of the CPU limit of the busiest target
CONNECTIONS = 4
TRIAL_SECONDS = 4
RECENT_SECONDS = 12
TICK = 0.1

# Set to make the rigs of all threads unwind.
interrupted = threading.Event()


class Rig:
    def __init__(self, app: Application, log: int) -> None:
        self.app, self.log = app, log
        self.unread = b""
        self.requests: list[tuple[float, float]] = []
        self.plans: list[tuple[float, Callable[[], None]]] = []
        self.allowances: list[Allowance] = []
        self.latency_ms = 0.0
        self.calm_rate = app.trial_rate
        self.started = time.time()
        self.cpu_seconds: deque[tuple[float, float]] = deque(maxlen=round(RECENT_SECONDS / TICK))

    @property
    def now(self) -> float:
        return time.time() - self.started

    def recent_use(self) -> float:
        """The share of its original CPU limit that the busiest target has been using."""
        (then, before), (now, after) = self.cpu_seconds[0], self.cpu_seconds[-1]
        limit = self.app.sizes[self.app.victims["bottleneck"]].cpu[0]
        return (after - before) / (now - then) / limit

    def victim(self, fault: str) -> Group:
        return self.app.targets[self.app.victims[fault]]

    def add_load(self, share: float, seconds: int, connections: int = 1) -> None:
        self.app.add_clients(share * self.calm_rate, seconds, connections)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        self.plans.append((self.now + seconds, action))
        self.plans.sort(key=lambda plan: plan[0])

    def run_until(self, second: float) -> None:
        while self.now < second:
            while self.plans and self.plans[0][0] <= self.now:
                self.plans.pop(0)[1]()
            if interrupted.wait(TICK):
                raise KeyboardInterrupt
            self.read_log()
            self.publish_latency()
            self.cpu_seconds.append((self.now, self.victim("bottleneck").cpu_seconds()))
            for each in self.allowances:
                each.note(self.now, self.app.targets[each.target].limit(each.resource))

    def read_log(self) -> None:
        with suppress(BlockingIOError):
            while True:
                self.unread += os.read(self.log, 1 << 16)
        *lines, self.unread = self.unread.split(b"\n")
        self.requests += map(self.app.parse, lines)

    def publish_latency(self) -> None:
        """The agent's SLO reading: the mean of the last step, or how long nothing was answered."""
        if not self.requests:
            return
        now = time.time()
        recent = [done - due for due, done in self.requests[-1000:] if done > now - STEP]
        self.latency_ms = 1000 * (fmean(recent) if recent else now - self.requests[-1][0])
        partial = self.app.folder / "latency.partial"
        partial.write_text(f"{self.latency_ms:.2f}\n")
        partial.replace(self.app.folder / "latency")

    def fit_load(self) -> None:
        """Finds the calm rate from what a request costs, so that faults bite alike anywhere."""
        busiest = self.app.victims["bottleneck"]
        group = self.app.targets[busiest]
        self.add_load(1, TRIAL_SECONDS + 1, CONNECTIONS)
        while not self.requests and self.now < 60:
            self.run_until(self.now + TICK)
        costs = []
        for _ in range(round(TRIAL_SECONDS / STEP)):
            seconds, count = group.cpu_seconds(), len(self.requests)
            self.run_until(self.now + STEP)
            if len(self.requests) > count:
                costs.append((group.cpu_seconds() - seconds) / (len(self.requests) - count))
        if not costs:
            raise RuntimeError("the application answers no requests")
        self.calm_rate = CALM_USE * self.app.sizes[busiest].cpu[0] / median(costs)
        self.run_until(self.now + 1)

    def begin(self, seconds: int, share: float = 1) -> None:
        """Starts the steady load, sets the limits once it has connected, and starts the clock."""
        self.add_load(share, seconds + 5, CONNECTIONS)
        self.run_until(self.now + 1)
        for name, size in self.app.sizes.items():
            for resource, (original, most) in size.by_resource().items():
                self.app.targets[name].set_limit(resource, original)
                self.allowances.append(Allowance(name, resource, original, most))
        self.started = time.time()
        self.cpu_seconds.clear()

    def write_config(self, predict: bool) -> Path:
        folder = self.app.folder
        sections: dict[str, dict[str, object]] = {
            "agent": {
                "state": folder / "agent.db",
                "interval": f"{STEP * 1000:.0f}ms",
                "predict": "yes" if predict else "no",
            },
            "slo latency": {
                "program": f"{shutil.which('cat')} {folder / 'latency'}",
                "above": SLO_MS,
                "targets": ", ".join(self.app.sizes),
            },
        }
        for name, size in self.app.sizes.items():
            sections[f"target {name}"] = {
                "cgroup": self.app.targets[name].target,
                "cpu_max": size.cpu[1],
                "memory_max": f"{size.memory[1] // MIB}MiB",
            }
        return agent.write_config(folder / "agent.ini", sections)

    def record(self, run: Run, seconds: float) -> None:
        for name, group in self.app.targets.items():
            if group.oom_kills():
                raise RuntimeError(f"the kernel killed a process of {name} for lack of memory")
        requests = ((due - self.started, done - self.started) for due, done in self.requests)
        run.latency_ms = latency_trace(requests, seconds)
        run.allowances, run.started = self.allowances, self.started
        if not all(run.latency_ms[-4:]):
            raise RuntimeError("the load ended before the run did")


@contextmanager
def running(kind: type[Application]) -> Iterator[Rig]:
    with ExitStack() as stack:
        # /tmp may be in memory, where a file's pages cannot be evicted.
        scratch = tempfile.TemporaryDirectory(prefix="forestall-", dir="/var/tmp")
        folder = Path(stack.enter_context(scratch))
        log, terminal = os.openpty()
        stack.callback(os.close, log)
        stack.callback(os.close, terminal)
        tty.setraw(terminal)
        os.set_blocking(log, False)

        top = stack.enter_context(scratch_group())
        targets = {name: top.child(name) for name in kind.sizes}
        clients = top.child("clients")
        app = kind(folder, targets, clients, os.ttyname(terminal))
        stack.callback(app.stop)
        stack.callback(clients.remove)
        app.start()
        rig = Rig(app, log)
        rig.fit_load()
        yield rig
