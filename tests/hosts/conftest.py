"""Starts the two libvirt hosts once, with the program and its libraries in their guest."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "bench"))

from prevention.agent import PROGRAM  # noqa: E402
from prevention.libvirt_hosts import GUEST, Unavailable, two_hosts  # noqa: E402


def furnish(root):
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
    copies = {library: library[1:] for library in re.findall(r"(/\S+) \(0x", libraries)}
    copies[PROGRAM] = "bin/forestall"
    copies[Path(__file__).with_name("cgroup_v2_guest.sh")] = "www/cgi-bin/cgroup-v2"
    for source, place in copies.items():
        (root / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / place)


@pytest.fixture(scope="session")
def started_hosts():
    with ExitStack() as stack:
        try:
            hosts = stack.enter_context(two_hosts(PROGRAM.parent, furnish))
        except Unavailable as reason:
            pytest.skip(str(reason))
        yield hosts


@pytest.fixture
def hosts(started_hosts):
    """The guest is on host a, with no quota, and with memory for those libraries."""
    if started_hosts.place() == "b":
        started_hosts.move("b", "a")
    started_hosts.virsh("a", "schedinfo", GUEST, "--live", "global_quota=-1", "vcpu_quota=-1")
    started_hosts.virsh("a", "setmem", GUEST, "320M", "--live")
    # The balloon takes seconds to get there after a test that was granted memory.
    deadline = time.monotonic() + 60
    while started_hosts.statistic("a", "balloon.current") != 320 << 10:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return started_hosts
