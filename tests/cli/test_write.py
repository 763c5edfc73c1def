"""The remote-write receiver: its contract, and that what it acknowledges is kept and scored."""

import contextlib
import http.client
import itertools
import json
import math
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fleet import DAY, HOUR, MONDAY, clock, during, seconds, wave
from remote_write import HEADERS, STALE, exported, field, metrics, series, settle, snappy
from remote_write import varint, write
from serving import serving, started
from stack import eventually

ONE = series("load", [(MONDAY, 1)], instance="a")


@pytest.fixture
def db(tmp_path):
    return tmp_path / "fleet.db"


@pytest.fixture
def server(db):
    with serving("--db", db) as server:
        yield server


def refused(server, reason):
    return metrics(server)[f'refused_samples_total{{reason="{reason}"}}']


def values(forestall, db):
    return [row["value"] for row in exported(forestall, db)]


def test_labels_give_the_node_its_place_and_the_metric(forestall, server, db):
    sample = [(MONDAY + 0.125, 0.1)]
    write(
        server,
        series("reads", sample, instance="a", job="web", dc="ams", device='s"da'),
        series("reads", sample, instance="a", job="web", dc="fra"),
        series("reads", sample, namespace="shop", pod="db-0"),
        series("reads", sample, namespace="shop", pod="db-0", cluster="east"),
        series("reads", sample),
    )
    rows = exported(forestall, db)
    assert {(r["datacenter"], r["cluster"], r["node"], r["metric"]) for r in rows} == {
        ("ams", "web", "a", r'reads{device="s\"da"}'),
        ("fra", "web", "fra/web/a", "reads"),
        ("", "shop/db", "shop/db-0", "reads"),
        ("east", "shop/db", "east/shop/db/shop/db-0", "reads"),
        ("", "", "all", "reads"),
    }
    assert {(row["timestamp"], row["value"]) for row in rows} == set(sample)


def test_only_version_1_in_snappy_is_taken(server):
    schema = "application/x-protobuf;proto="
    write(server, ONE, headers={"Content-Type": schema + "prometheus.WriteRequest"})
    for headers in (
        {"Content-Type": schema + "io.prometheus.write.v2.Request"},
        {"Content-Type": schema + "prometheus.WriteRequest2"},
        {"Content-Type": "application/json"},
        {"Content-Encoding": "zstd"},
    ):
        write(server, ONE, headers=headers, expect=415)
    assert metrics(server)["received_samples_total"] == 1


def test_a_malformed_body_stores_nothing(server):
    for body, words in (
        (ONE, "snappy"),
        (b"", "snappy"),
        (varint(1 << 31) + b"\0a", "unpacks to over"),
        (snappy(ONE + ONE[:-3]), "WriteRequest"),
    ):
        response = server.send("POST", "/api/v1/write", body, HEADERS)
        assert response.status == 400 and words in response.body.decode()
    assert metrics(server)["received_samples_total"] == 0


def test_invalid_samples_get_400_and_the_rest_are_stored(forestall, server, db):
    ahead = series("load", [(time.time() + HOUR, 2), (-1, 2)], instance="a")
    answer = write(server, series("", [(MONDAY, 3)], instance="a"), ahead, ONE, expect=400)
    assert "no __name__" in answer and "refused: 3, stored: 1" in answer
    assert (refused(server, "invalid"), refused(server, "untimely")) == (1, 2)
    assert values(forestall, db) == [1]


def test_stale_markers_metadata_and_histograms_are_no_fault(forestall, server, db):
    write(server, field(3, b"\x08\x01" + field(2, b"load")))
    write(server, field(1, field(1, field(1, b"__name__") + field(2, b"h")) + field(4, b"")))
    write(server, series("load", enumerate([STALE, math.nan, math.inf, 7], MONDAY), instance="a"))
    assert (refused(server, "not_a_number"), refused(server, "histogram")) == (3, 1)
    assert values(forestall, db) == [7]


def test_a_temporary_store_takes_nothing():
    with serving() as server:
        assert "--db" in write(server, ONE, expect=503)


def test_the_token_guards_writing_and_metrics(db):
    token = "0123456789abcdef"
    with serving("--db", db, env={"FORESTALL_TOKEN": token}) as server:
        write(server, ONE, expect=401)
        assert server.send("GET", "/metrics").status == 401
        write(server, ONE, headers={"Authorization": f"Bearer {token}"})


def test_the_cap_refuses_new_series_and_keeps_the_known(forestall, db):
    def three(t):
        return [series("load", [(t, 1)], instance=name) for name in "abc"]

    with serving("--db", db, "--max-series", 2, "--metric", "load") as server:
        write(server, series("other", [(MONDAY, 1)], instance="a"))
        assert "--max-series" in write(server, *three(MONDAY), expect=400)
        write(server, *reversed(three(MONDAY + 60)), expect=400)
        assert server.get("fleet")["live"]["over_cap"] == refused(server, "over_cap") == 2
        assert refused(server, "unwanted") == 1
    assert [row["node"] for row in exported(forestall, db)] == list("aabb")


def troubled_fleet():
    t, random = clock(6, 300), np.random.default_rng(1)
    nodes = {f"n{n}": 40 + 10 * wave(t) + random.normal(0, 1, t.size) for n in range(6)}
    nodes["n1"] += 45 * during(t, 4 * DAY - HOUR, 2 * HOUR)
    nodes["n2"] += 30 * (t > 5.2 * DAY)
    nodes["n3"][t > 5.5 * DAY] = np.nan
    nodes["n4"][t < 2 * DAY] = np.nan
    return t, nodes


def write_fleet(server, t, nodes, chosen):
    for name, cpu in nodes.items():
        samples = zip((MONDAY + t[chosen]).tolist(), cpu[chosen].tolist())
        write(server, series("cpu", samples, instance=name, job="web"))
    settle(server)


@pytest.mark.parametrize("is_orderly", [True, False])
def test_live_incidents_are_those_of_a_scan(forestall, server, is_orderly):
    t, nodes = troubled_fleet()
    late = (t % 1500 == 0) | during(t, 4 * DAY - HOUR, 1800)
    batches = [t < 4 * DAY, during(t, 4 * DAY, 1.3 * DAY), t >= 5.3 * DAY]
    for chosen in batches if is_orderly else [(t < 5 * DAY) & ~late, t >= 4.5 * DAY, late]:
        write_fleet(server, t, nodes, chosen)
    rows = [
        f"{MONDAY + at},{name},web,{value!r}\n"
        for name, cpu in nodes.items()
        for at, value in zip(t.tolist(), cpu.tolist())
        if not math.isnan(value)
    ]
    table = "timestamp,node,cluster,cpu\n" + "".join(rows)
    scanned = json.loads(forestall("scan", "-", "--format", "json", stdin=table).stdout)
    for incident in scanned["incidents"]:
        start, last_cell = (MONDAY + seconds(incident[key]) for key in ("start", "end"))
        incident.update(start=start, end=last_cell + 300)

    def essence(incidents):
        keys = "node", "start", "end", "severity", "summary"
        return sorted((*map(i.get, keys), round(i["score"], 2)) for i in incidents)

    assert essence(server.incidents()) == essence(scanned["incidents"])
    assert {"n1", "n2", "n3"} <= {incident["node"] for incident in server.incidents()}
    assert server.get("fleet")["samples"] == len(rows)


def test_a_restart_keeps_ids_and_marks(db):
    t, nodes = troubled_fleet()
    with serving("--db", db) as server:
        write_fleet(server, t, nodes, t < 4 * DAY)
        [before] = [incident for incident in server.incidents() if incident["node"] == "n1"]
        server.mark(before, "real")
    assert [path.name for path in db.parent.iterdir()] == [db.name]
    with serving("--db", db) as server:
        write_fleet(server, t, nodes, t >= 4 * DAY)
        [after] = [incident for incident in server.incidents() if incident["node"] == "n1"]
    assert (after["id"], after["mark"]) == (before["id"], "real") and after["end"] > before["end"]


def batch(number):
    return [series("load", [(MONDAY + 60 * number, number)], instance=f"n{n}") for n in range(10)]


def test_kills_under_load_lose_and_double_nothing(forestall, db):
    numbers, acknowledged = itertools.count(), []

    def send(server):
        with contextlib.suppress(OSError, http.client.HTTPException):
            for number in numbers:
                write(server, *batch(number))
                acknowledged.append(number)
                time.sleep(0.003)

    for turn, lifetime in enumerate([0.05, 0.15, 0.3, 0.12, 0.7]):
        with ThreadPoolExecutor() as pool, started("--db", db) as server:
            eventually(lambda: server.send("GET", "/healthz").status == 200)
            senders, before = [pool.submit(send, server) for _ in range(3)], len(acknowledged)
            eventually(lambda: len(acknowledged) > before)
            time.sleep(lifetime)
        for sender in senders:
            sender.result()
        # Otherwise the next server finds the inbox as the kill left it.
        if turn % 2 == 0:
            kept = [(row["node"], row["value"]) for row in exported(forestall, db)]
            assert len(kept) == len(set(kept))
            assert set(kept) >= {(f"n{n}", number) for n in range(10) for number in acknowledged}


def test_a_full_disk_pushes_back_until_there_is_room(forestall, server, db):
    def allow(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    write(server, *batch(0))
    settle(server)
    allow(20)
    for _ in range(5):
        write(server, *batch(1), expect=503)
    assert metrics(server)["write_pushed_back_total"] == 5
    assert server.get("fleet")["samples"] == 10
    allow(resource.RLIM_INFINITY)
    write(server, *batch(1))
    assert values(forestall, db) == [0, 1] * 10


def test_a_backup_while_serving_has_all_that_was_acknowledged(forestall, server, db):
    copy = db.with_name("copy.db")
    write(server, *batch(0))
    forestall("backup", "--db", db, copy)
    write(server, *batch(1))
    assert forestall("backup", "--db", db, copy, check=False).returncode == 1
    assert values(forestall, copy) == [0] * 10
    assert values(forestall, db) == [0, 1] * 10
    with serving("--db", copy) as restored:
        write(restored, *batch(2))
    assert values(forestall, copy) == [0, 2] * 10
