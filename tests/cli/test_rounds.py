"""A server that stores its calm nodes rarely, as it does for a large fleet."""

import time

import numpy as np
import pytest

from remote_write import exported, metrics, series, settle, write
from serving import serving, started
from stack import eventually, listening
from test_alerts import FAULT, HISTORY, RECOVERY, Fleet, messages

RARELY = "--round-every", "1h"


@pytest.fixture
def db(tmp_path):
    return tmp_path / "fleet.db"


@pytest.fixture
def hook():
    with listening(lambda request: (200, b"ok")) as hook:
        yield hook


def test_a_fault_fires_and_resolves_between_rounds(forestall, db, hook, tmp_path):
    fleet = Fleet(["web-1"])
    with serving("--db", db) as server:
        fleet.send(server, HISTORY)
    with serving("--db", db, "--webhook", hook.url, *RARELY) as server:
        fleet.write(server, FAULT)
        eventually(lambda: hook.requests)
        assert server.get("fleet")["samples"] == 8 * HISTORY.stop + FAULT.stop - FAULT.start
        assert [incident["node"] for incident in server.incidents()] == ["web-1"]
        fleet.write(server, RECOVERY)
        eventually(lambda: len(hook.requests) == 2)
        assert metrics(server)["waiting_samples"] == 8 * (RECOVERY.stop - FAULT.start)

        # Another process knows nothing of the nodes that are waiting.
        (tmp_path / "other.csv").write_text(f"timestamp,cpu\n{fleet.times[-1]},1\n")
        forestall("import", tmp_path / "other.csv", "--db", db)
        [incident] = server.incidents()
    assert [message["status"] for message in messages(hook)] == ["firing", "resolved"]
    assert incident["end"] == fleet.times[FAULT.stop]


def test_a_kill_between_rounds_loses_nothing(forestall, db, hook):
    fleet = Fleet(["web-1"])
    with started("--db", db, "--webhook", hook.url, *RARELY) as server:
        eventually(lambda: server.send("GET", "/healthz").status == 200)
        fleet.send(server, HISTORY)
        fleet.write(server, FAULT)
        eventually(lambda: hook.requests)
    with serving("--db", db) as server:
        assert server.get("fleet")["samples"] == 8 * FAULT.stop
        assert "peers" in server.incidents()[0]["summary"]
    assert len(exported(forestall, db)) == 8 * FAULT.stop


def test_a_fleet_that_comes_back_node_by_node_pages_nobody(db, hook):
    now, random = int(time.time()) // 2 * 2, np.random.default_rng(3)

    def send(nodes, times):
        samples = (zip(times, random.normal(20, 1, len(times)).tolist()) for _ in nodes)
        write(server, *(series("cpu", next(samples), instance=f"n{n}", job="a") for n in nodes))

    with serving("--db", db, "--webhook", hook.url, "--alert-on", "warning") as server:
        send(range(8), range(now - 3000, now - 1500, 2))
        settle(server)
        send(range(4), [now])
        time.sleep(1.5)
        send(range(4, 8), [now + 1])
        settle(server)
        assert server.get("fleet")["samples"] == 8 * 751 and not server.incidents()
    assert not hook.requests


def test_a_series_that_is_behind_its_node_alerts_and_stays_open(db, hook):
    now, random = int(time.time()), np.random.default_rng(4)

    def send(first, end, fault):
        parts = []
        for name, lag in ("load", 0), ("cpu", 30):
            times = range(now + first - lag, now + end - lag)
            values = random.normal(20, 1, (8, len(times)))
            values[0] += fault * (name == "cpu")
            samples = (zip(times, own.tolist()) for own in values)
            parts += [series(name, own, instance=f"n{n}") for n, own in enumerate(samples)]
        write(server, *parts)

    with serving("--db", db, "--webhook", hook.url, *RARELY) as server:
        send(-6000, -290, 0)
        settle(server)
        for first in range(-290, 590, 80):
            send(first, first + 80, 75)
            time.sleep(0.25)
        eventually(lambda: hook.requests)
        assert metrics(server)['open_incidents{severity="critical"}'] == 1
