"""The guest under load, with its faults, and with its latency and limits followed."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from prevention import agent
from prevention.libvirt_hosts import GUEST, HOSTS, MIB, Hosts
from prevention.libvirt_load import Demand, Load
from prevention.results import Allowance, Run, latency_trace

SLO_MS = 200
CALM_RATE = 20  # requests a second
# Of the CPU limit. The guest's kernel and QEMU add about a third to it.
CALM_WORK, PEAK_WORK = 0.35, 1.3
READS = 6  # for each request, from a working set of 64 MiB
DISK_SHARE = 0.5  # of the reads that the calm load would make with nothing cached
LEFT_BY_LEAK = 20 * MIB  # of the memory that the guest could use
MOST = {"cpu": 1.0, "memory": 512.0 * MIB}
LOOK_EVERY = 1.0


@dataclass(frozen=True)
class Fault:
    short_of: str
    cores: float  # the quota at the start
    is_host_full: bool = False
    climbs_for: float = 1  # of the time that it lasts


FAULTS = {
    "bottleneck": Fault("cpu", 0.3),
    # It levels off just before the kernel would kill the service.
    "leak": Fault("memory", 0.6, climbs_for=0.75),
    "migration": Fault("cpu", 0.3, is_host_full=True),
}


class Rig:
    def __init__(self, hosts: Hosts, fault: Fault, folder: Path) -> None:
        self.hosts, self.fault, self.folder = hosts, fault, folder
        self.calm = Demand(CALM_RATE, 0, READS if fault.short_of == "memory" else 0)
        self.load = Load(hosts.service_ports, folder / "latency", self.calm)
        self.allowances: list[Allowance] = []
        self.started = time.time()
        self.peak = self.calm

    @property
    def now(self) -> float:
        return time.time() - self.started

    def fit_cpu(self) -> None:
        self.calm = replace(self.calm, work=round(1e6 * CALM_WORK * self.fault.cores / CALM_RATE))
        self.peak = replace(self.calm, rate=CALM_RATE * PEAK_WORK / CALM_WORK)

    def fit_leak(self) -> None:
        """The leak evicts the working set, from a disk that is capped as a cloud volume is."""
        reads = round(DISK_SHARE * READS * CALM_RATE)
        self.hosts.virsh("a", "blkdeviotune", GUEST, "vda", "--read-iops-sec", reads, "--live")
        usable = 1024 * self.hosts.statistic("a", "balloon.usable")
        self.peak = replace(self.calm, leaked=usable - LEFT_BY_LEAK)

    def begin(self) -> None:
        self.hosts.virsh("a", "dommemstat", GUEST, "--period", 1, "--live")
        self.wait_for(lambda: any(done - due < 0.1 for due, done in self.load.requests[-1:]), 60)
        time.sleep(2)  # for the first report of the balloon, and for QEMU to translate the code
        if self.fault.short_of == "cpu":
            self.fit_cpu()
        else:
            self.fit_leak()
        self.load.demand = lambda _: self.calm
        self.hosts.set_quota("a", self.fault.cores)
        self.wait_for(lambda: self.load.latency_ms < SLO_MS / 2, 60)
        limits = self.hosts.limits("a")
        self.allowances = [Allowance(GUEST, name, limits[name], MOST[name]) for name in MOST]
        self.started = time.time()

    def inject(self, seconds: float, strength: float = 1, hold: float = 0) -> None:
        """The load or the leak climbs steadily, stays for `hold`, and is then gone."""
        start, calm, peak = time.time(), self.calm, self.peak

        def demand(now: float) -> Demand:
            if now > start + seconds + hold:
                return calm
            height = strength * min(max(now - start, 0) / seconds, 1)
            rate = calm.rate + height * (peak.rate - calm.rate)
            return replace(calm, rate=rate, leaked=height * peak.leaked)

        self.load.demand = demand

    def look(self) -> None:
        if not self.load.is_alive():
            raise RuntimeError("the load generator has ended")
        # During a move, the guest may have left the host that answered last.
        with suppress(RuntimeError):
            limits = self.hosts.limits(self.load.host)
            for each in self.allowances:
                each.note(self.now, limits[each.resource])

    def run_until(self, second: float) -> None:
        while self.now < second:
            self.look()
            time.sleep(min(LOOK_EVERY, max(second - self.now, 0)))

    def wait_for(self, condition: Callable[[], bool], seconds: float) -> None:
        end = self.now + seconds
        while not condition():
            if self.now > end:
                raise TimeoutError(f"waited {seconds} s in vain")
            self.run_until(self.now + LOOK_EVERY / 2)

    def put_back(self) -> None:
        """Undoes a move as an operator would, with the clients held off: it is not the agent's."""
        if GUEST not in self.hosts.virsh("b", "list", "--name"):
            return
        self.wait_for(lambda: self.load.host == "b", 60)
        self.run_until(self.now + 2)
        self.load.demand = lambda _: replace(self.calm, rate=0)
        self.hosts.move("b", "a")
        self.hosts.set_quota("a", self.fault.cores)
        self.load.demand = lambda _: self.calm

    def write_config(self, predict: bool, interval: str = "1s") -> Path:
        sections: dict[str, dict[str, object]] = {
            "agent": {
                "state": self.folder / "agent.db",
                "interval": interval,
                "predict": "yes" if predict else "no",
            },
            **{f"host {host}": {"uri": self.hosts.uri(host), "cpu_reserve": 0} for host in HOSTS},
            "slo latency": {
                "program": f"{shutil.which('cat')} {self.load.reading}",
                "above": SLO_MS,
                "targets": GUEST,
            },
            f"target {GUEST}": {
                "vm": GUEST,
                "cpu_max": MOST["cpu"],
                "memory_max": f"{MOST['memory'] / MIB:.0f}MiB",
                "migrate": "yes" if self.fault.is_host_full else "no",
            },
        }
        if self.fault.is_host_full:
            sections["agent"]["move_cooldown"] = "20s"  # the next injection is only a minute away
            sections["host a"]["cpu_reserve"] = f"{self.hosts.cores() - self.fault.cores:g}"
        return agent.write_config(self.folder / "agent.ini", sections)

    def record(self, run: Run, seconds: float) -> None:
        """For after the load has stopped, when what was never answered is known."""
        requests = [(due - self.started, done - self.started) for due, done in self.load.requests]
        run.latency_ms = latency_trace(requests, seconds)
        run.allowances, run.started = self.allowances, self.started


@contextmanager
def loaded(hosts: Hosts, fault: Fault, folder: Path) -> Iterator[Rig]:
    """The guest must be on host a, with no quota."""
    rig = Rig(hosts, fault, folder)
    rig.load.start()
    try:
        rig.begin()
        yield rig
    finally:
        rig.load.stop()
