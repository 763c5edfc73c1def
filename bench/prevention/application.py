"""What a rig needs of the software under test."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from prevention.groups import Group

MIB = 1 << 20


@dataclass(frozen=True)
class Size:
    """The limits that a target starts with, and how far the agent may raise them."""

    cpu: tuple[float, float]
    memory: tuple[int, int]

    def by_resource(self) -> dict[str, tuple[float, float]]:
        return {"cpu": self.cpu, "memory": self.memory}


class Application(ABC):
    sizes: dict[str, Size]
    victims: dict[str, str]  # the target that each fault strikes
    leak_bytes: int  # squeezes the cached working set, and stops short of the OOM killer
    reads_per_request: int  # from the disk, if nothing is cached
    hogs: int  # enough to leave the victim less than it needs
    peak_demand: float  # times the CPU limit, at the cost of a request in calm, which is higher
    trial_rate: float  # requests a second, for finding what one costs

    def __init__(self, folder: Path, targets: dict[str, Group], clients: Group, log: str) -> None:
        """`log` is a terminal, which takes a line for each request that is answered."""
        self.folder, self.targets, self.clients, self.log = folder, targets, clients, log

    @abstractmethod
    def start(self) -> None:
        """Returns when it serves, with its working set cached in its own groups."""

    @abstractmethod
    def add_clients(self, rate: float, seconds: int, connections: int) -> None:
        """Adds Poisson arrivals, on a schedule that does not wait for the answers."""

    @abstractmethod
    def parse(self, line: bytes) -> tuple[float, float]:
        """The Unix times when a logged request was due and when it was answered."""

    def stop(self) -> None:
        """Releases what would outlive its killed processes."""


def evict(path: Path) -> None:
    """A cached page is charged to the group that first read it, which must be the server's."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
