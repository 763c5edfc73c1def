"""However samples arrive, a store ends with the incidents of one scan of them all."""

import os

import numpy as np
import pandas as pd
import pytest

from fleet import DAY, HOUR, MONDAY, clock, during, report, wave
from serving import serving

DAYS = 64  # four checkpoints
COMPARED = "node start pattern severity score summary recovered peers peers_alike".split()


def samples(node, metric, t, values, cluster="web"):
    return pd.DataFrame(
        {"timestamp": MONDAY + t, "cluster": cluster, "node": node, "metric": metric}
    ).assign(value=np.round(values, 2))


def troubled_fleet(seed):
    """Five nodes with two steps, a counter, faults and gaps."""
    random = np.random.default_rng(seed)
    parts = []
    for node in "abcde":
        away = random.uniform(5, DAYS) * DAY, random.choice([3 * HOUR, DAY, 20 * DAY])
        for metric, step in ("cpu", 300), ("disk", 900), ("requests_total", 300):
            t = clock(DAYS, step)
            values = 40 + 10 * wave(t) + random.normal(0, 1, len(t))
            for start in random.uniform(3, DAYS, 3) * DAY:
                length = random.choice([HOUR, 6 * HOUR, 4 * DAY])
                values += during(t, start, length) * random.uniform(10, 60)
            values = np.cumsum(values * step) if metric == "requests_total" else values
            kept = ~during(t, *away) | (node in "ab")
            parts.append(samples(node, metric, t[kept], values[kept]))
    return pd.concat(parts, ignore_index=True)


def day_of(rows):
    return (rows.timestamp - MONDAY) / DAY


def essence(incident):
    start = incident["start"]
    start = int(pd.Timestamp(start).timestamp()) if isinstance(start, str) else start
    metrics = [(m["metric"], m["value"], m["expected"]) for m in incident["metrics"]]
    return [{**incident, "start": start}[name] for name in COMPARED] + metrics


@pytest.fixture
def store(forestall, place):
    class Store:
        path = place
        options = []

        def add(self, *parts):
            for rows in parts:
                text = rows.to_csv(index=False)
                forestall("import", "-", "--db", self.path, *self.options, stdin=text)

        def assert_like_scan(self):
            text = forestall("export", "--db", self.path).stdout
            scan = report(forestall, text, *self.options)
            with serving("--db", self.path) as server:
                stored = server.incidents()
                nodes = server.get("nodes", limit=100)["nodes"]
            assert sorted(map(essence, stored)) == sorted(map(essence, scan["incidents"]))
            scores = {node["node"]: pytest.approx(node["score"], abs=0.2) for node in nodes}
            assert {node["node"]: node["score"] for node in scan["nodes"]} == scores
            return stored

    return Store()


@pytest.fixture(scope="module")
def rows():
    return troubled_fleet(0)


def test_daily_imports(store, rows):
    store.add(*(part for _, part in rows.groupby(day_of(rows).clip(lower=27, upper=46) // 1)))
    assert len(store.assert_like_scan()) > 20


@pytest.mark.parametrize("seed", range(1, int(os.environ.get("FORESTALL_SEEDS", 2)) + 1))
def test_random_cuts_in_random_order(store, seed):
    rows, random = troubled_fleet(seed), np.random.default_rng(seed)
    piece = np.searchsorted(np.sort(random.uniform(0, DAYS, 5)), day_of(rows))
    piece[(rows.node == "e") & (day_of(rows) > random.uniform(0, DAYS))] = 6
    piece[(rows.metric == "disk") & (day_of(rows) < random.uniform(0, DAYS))] = 7
    order = random.permutation(8) if seed % 2 else [0, 7, 1, 2, 4, 6, 5, 3]
    store.add(*(rows[piece == number] for number in order if (piece == number).any()))
    assert len(store.assert_like_scan()) > 20


def test_first_import_of_one_sample(store, rows):
    store.add(rows[:1], rows[1:3], rows[3:])
    store.assert_like_scan()


def test_corrected_values(store, rows):
    wrong = rows[(rows.node == "a") & (rows.metric == "cpu") & day_of(rows).between(40, 40.1)]
    store.add(rows)
    before = store.assert_like_scan()
    store.add(wrong.assign(value=900))
    assert any(m["value"] == 900 for i in store.assert_like_scan() for m in i["metrics"])
    store.add(wrong)
    assert sorted(map(essence, store.assert_like_scan())) == sorted(map(essence, before))


def test_node_changes_cluster(store, rows):
    store.add(rows, rows[rows.node.isin(["a", "b"]) & (day_of(rows) > 63)].assign(cluster="db"))
    places = {(i["node"], i["cluster"]) for i in store.assert_like_scan()}
    assert places == {("a", "db"), ("b", "db"), ("c", "web"), ("d", "web"), ("e", "web")}


def steady(days, metric="cpu", step=300):
    t = clock(days, step)
    noise = np.random.default_rng(step).normal(0, 1, len(t))
    return samples("a", metric, t, 40 + noise + 30 * during(t % (9 * DAY), 8 * DAY, 2 * HOUR))


@pytest.mark.parametrize("metric", ["errors_count", "errors_total"])
def test_later_samples_show_what_is_a_counter(store, metric):
    rows = steady(DAYS, metric)
    late = day_of(rows) >= 50
    grown = (rows.value * late).cumsum()
    rows["value"] = grown if metric == "errors_count" else rows.value * late
    store.add(rows[~late], rows[late])
    found = store.assert_like_scan()
    assert {m["rate"] for i in found for m in i["metrics"]} == {metric == "errors_count"}


def test_counter_returns_after_a_long_gap(store):
    counter = steady(DAYS, "sent_total")
    counter["value"] = (counter.value + 1000 * day_of(counter).between(20, 56)).cumsum().round()
    rows = pd.concat([steady(DAYS), counter[~day_of(counter).between(10, 55.9)]])
    store.add(rows[day_of(rows) < 55], rows[day_of(rows) >= 55])
    store.assert_like_scan()


def test_backfill_changes_the_step_of_a_late_metric(store):
    late = steady(DAYS, "disk")
    late = late[day_of(late) >= 48]
    hourly = late.timestamp % HOUR == 0
    store.add(pd.concat([steady(DAYS), late[hourly]]), late[~hourly])
    store.assert_like_scan()


@pytest.mark.parametrize(
    "options",
    [
        "--detector clouddet --window 30",
        "--timezone Asia/Kolkata --counter disk",
        "--step 7m",
        "--step 1m --threshold 0.3",
    ],
)
def test_other_settings(store, options):
    rows = pd.concat([steady(DAYS), steady(DAYS, "disk", 900)])
    store.options = options.split()
    store.add(*(part for _, part in rows.groupby(day_of(rows) // 21)))
    assert store.assert_like_scan()


def test_profile_grows_coarser(store):
    rows = pd.concat([steady(100, step=900), steady(100, "disk", 1800)])
    store.add(rows[day_of(rows) < 88], rows[day_of(rows) >= 88])
    store.assert_like_scan()


def test_ids_and_marks_outlast_imports(store, rows):
    missed = day_of(rows).between(20, 21)
    store.add(rows[~missed & (day_of(rows) < 50)])
    with serving("--db", store.path) as server:
        before = {(i["node"], i["start"], i["pattern"]): i for i in server.incidents()}
        for incident in list(before.values())[::3]:
            incident["mark"] = server.mark(incident, "real")["incident"]["mark"]
        store.add(rows[day_of(rows) >= 50], rows[missed])
        after = {(i["node"], i["start"], i["pattern"]): i for i in server.incidents()}
    standing = before.keys() & after.keys()
    assert len(standing) > 15 and len(after) > len(standing)
    assert len({incident["id"] for incident in after.values()}) == len(after)
    for key in standing:
        assert (after[key]["id"], after[key]["mark"]) == (before[key]["id"], before[key]["mark"])
