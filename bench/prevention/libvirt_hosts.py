"""The two hosts of tools/two-hosts.sh, with the service of libvirt_guest.c in their guest."""

import os
import re
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from timing import ROOT, Word

SCRIPT = ROOT / "tools/two-hosts.sh"
GUEST = "vm1"
HOSTS = ("a", "b")
MIB = 1 << 20
PERIOD = 100_000  # of the CPU quota, in microseconds
SKIPPED = 77


class Unavailable(Exception):
    """This machine cannot run the hosts."""


@dataclass(frozen=True)
class Hosts:
    folder: Path
    web_ports: dict[str, int]
    service_ports: dict[str, int]

    def uri(self, host: str) -> str:
        return (self.folder / host / "uri").read_text().strip()

    def daemon(self, host: str) -> int:
        return int((self.folder / host / "run/libvirtd.pid").read_text())

    def virsh(self, host: str, *words: Word) -> str:
        command = ["virsh", "-q", "-c", self.uri(host), *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        if done.returncode:
            raise RuntimeError(f"virsh {words[0]} on host {host}: {done.stderr.strip()}")
        return done.stdout

    def place(self) -> str:
        for host in HOSTS:
            if GUEST in self.virsh(host, "list", "--name", "--state-running"):
                return host
        raise RuntimeError("the guest runs on neither host")

    def cores(self) -> int:
        return int(re.findall(r"^CPU\(s\): +(\d+)", self.virsh("a", "nodeinfo"), re.M)[0])

    def statistic(self, host: str, name: str) -> int:
        return int(re.findall(rf" {re.escape(name)}=(\d+)", self.virsh(host, "domstats", GUEST))[0])

    def limits(self, host: str) -> dict[str, float]:
        """Cores and bytes, from the live definition and not from the agent."""
        xml = self.virsh(host, "dumpxml", GUEST)
        online, most = re.findall(r"<vcpu (?:[^>]*current='(\d+)')?[^>]*>(\d+)<", xml)[0]
        quotas = [int(quota) / PERIOD for quota in re.findall(r"<(?:global_)?quota>(\d+)<", xml)]
        memory = int(re.findall(r"<currentMemory unit='KiB'>(\d+)<", xml)[0])
        return {"cpu": min([float(online or most), *quotas]), "memory": 1024.0 * memory}

    def set_quota(self, host: str, cores: float) -> None:
        quota = f"global_quota={round(cores * PERIOD)}"
        self.virsh(host, "schedinfo", GUEST, "--live", f"global_period={PERIOD}", quota)

    def move(self, source: str, destination: str) -> None:
        how = ["--live", "--p2p", "--tunnelled", "--persistent", "--undefinesource"]
        self.virsh(source, "migrate", *how, GUEST, self.uri(destination))


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        ports = [each.getsockname()[1] for each in held]
    return ports


def build_service(overlay: Path) -> None:
    source = Path(__file__).with_name("libvirt_guest.c")
    subprocess.run(["cc", "-O2", "-static", "-o", str(overlay / "rc"), str(source)], check=True)


@contextmanager
def two_hosts(build: Path, furnish: Callable[[Path], None] | None = None) -> Iterator[Hosts]:
    """The guest's kernel is cached in `build`. `furnish` may add files to the guest's root."""
    with tempfile.TemporaryDirectory(prefix="forestall-", dir="/tmp") as name:
        folder, ports = Path(name), free_ports(4)
        overlay = folder / "overlay"
        overlay.mkdir()
        build_service(overlay)
        if furnish:
            furnish(overlay)
        settings = {
            "KERNEL_CACHE": str(build / "guest-kernel"),
            **os.environ,
            "PORTS": " ".join(map(str, ports)),
            "GUEST_OVERLAY": str(overlay),
        }
        try:
            up = subprocess.run([SCRIPT, "up", name], env=settings, capture_output=True, text=True)
            if up.returncode:
                raise (Unavailable if up.returncode == SKIPPED else RuntimeError)(up.stderr.strip())
            yield Hosts(folder, dict(zip(HOSTS, ports[::2])), dict(zip(HOSTS, ports[1::2])))
        finally:
            subprocess.run([SCRIPT, "down", name], check=True)
