"""The real agent, on a QEMU guest that serves requests on one of two libvirt hosts."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from prevention import agent
from prevention.libvirt_hosts import GUEST
from prevention.libvirt_rig import FAULTS, MOST, SLO_MS, loaded

BACK_END_TEST = Path(
    os.environ.get("FORESTALL_QEMU_TEST", agent.PROGRAM.parent / "asan/tests/libvirt_qemu_test")
)
PATIENCE = 60


@contextmanager
def faulty(hosts, fault, folder):
    """The fault climbs for a few seconds and then stays, so that only the agent can end it."""
    with loaded(hosts, FAULTS[fault], folder) as rig:
        config = rig.write_config(predict=True, interval="500ms")
        with agent.acting(agent.PROGRAM, config):
            rig.run_until(1.5)
            rig.inject(6, hold=2 * PATIENCE)
            yield rig
    entries = agent.journal(agent.PROGRAM, config)
    assert any(entry["kind"] == "action" and entry["target"] == GUEST for entry in entries)


def wait_for_relief(rig, resource):
    allowance = next(each for each in rig.allowances if each.resource == resource)
    rig.wait_for(lambda: bool(allowance.changes), PATIENCE)
    rig.wait_for(lambda: rig.now > 7.5 and rig.load.latency_ms < SLO_MS, PATIENCE)
    assert all(allowance.original < limit <= MOST[resource] for _, limit in allowance.changes)


def has_vcpu_quota(hosts, host):
    return bool(re.search(r"<quota>\d{,6}<", hosts.virsh(host, "dumpxml", GUEST)))


@contextmanager
def frozen(process):
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


def test_cpu_is_raised_while_another_host_is_frozen(hosts, tmp_path):
    with faulty(hosts, "bottleneck", tmp_path) as rig, frozen(hosts.daemon("b")):
        wait_for_relief(rig, "cpu")
    assert hosts.place() == "a"
    assert "forestall" not in hosts.virsh("a", "dumpxml", GUEST), "the lease was not given up"


def test_a_full_host_is_left(hosts, tmp_path):
    with faulty(hosts, "migration", tmp_path) as rig:
        rig.wait_for(lambda: has_vcpu_quota(hosts, "a"), PATIENCE)
        rig.wait_for(lambda: rig.load.host == "b", 2 * PATIENCE)
        wait_for_relief(rig, "cpu")
    assert hosts.place() == "b"
    assert not has_vcpu_quota(hosts, "b")
    assert GUEST in hosts.virsh("b", "list", "--persistent", "--name")
    assert GUEST not in hosts.virsh("a", "list", "--all", "--name")


def test_a_leak_is_given_memory(hosts, tmp_path):
    with faulty(hosts, "leak", tmp_path) as rig:
        wait_for_relief(rig, "memory")
        # The guest keeps a leak until a request names a smaller one, and the next test needs room.
        rig.load.demand = lambda _: rig.calm
        rig.run_until(rig.now + 2)
    assert hosts.place() == "a"


# Last, because it plugs in a vCPU for good.
def test_the_back_end_by_itself(hosts):
    if not BACK_END_TEST.exists():
        pytest.skip(f"{BACK_END_TEST} is not built: run make test-unit")
    settings = {**os.environ, "FORESTALL_TWO_HOSTS": hosts.folder, "G_SLICE": "always-malloc"}
    command = ["setarch", "-R", BACK_END_TEST]
    done = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0 and "SKIP" not in done.stdout, done.stdout + done.stderr
