"""serve --retention."""

import contextlib
import json
import time

import numpy as np
import pandas as pd
import pytest

from serving import serving

DAY = 86400
TODAY = int(time.time()) // DAY * DAY


def rows(node, metric, first_day, last_day, cluster="web"):
    times = np.arange(TODAY + first_day * DAY, TODAY + last_day * DAY, 120)
    values = np.random.default_rng(len(node + metric) + ord(node[-1])).normal(50, 2, len(times))
    values[len(values) * 7 // 8 :][:15] += 60
    columns = {"timestamp": times, "node": node, "metric": metric, "value": values.round(2)}
    return pd.DataFrame({**columns, "cluster": cluster})


@pytest.fixture
def history(forestall, tmp_path):
    frame = pd.concat(
        [
            rows("web-1", "cpu", -12, 0),
            rows("web-1", "ended", -12, -9),
            rows("web-2", "cpu", -3, 0),
            rows("web-3", "cpu", -12, -10),
            rows("old-1", "cpu", -12, -9, "old"),
        ]
    )
    forestall("import", "-", "--db", tmp_path / "fleet.db", stdin=frame.to_csv(index=False))
    return frame


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:
        yield lambda *args: stack.enter_context(serving(*args))


def fleet_once(server, samples):
    deadline = time.time() + 30
    while (fleet := server.get("fleet"))["samples"] != samples and time.time() < deadline:
        time.sleep(0.1)
    return fleet


def test_old_samples_go_and_the_rest_is_as_a_scan_of_it(forestall, serve, history, tmp_path):
    kept = history[history.timestamp >= int(time.time()) // DAY * DAY - 6 * DAY]
    server = serve("--db", tmp_path / "fleet.db", "--retention", "6d")
    fleet = fleet_once(server, len(kept))
    assert (fleet["samples"], fleet["nodes"], fleet["series"], fleet["clusters"]) == (
        len(kept),
        2,
        2,
        1,
    )

    exported = forestall("export", "--db", tmp_path / "fleet.db").stdout
    assert exported.count("\n") == len(kept) + 1
    scanned = json.loads(
        forestall("scan", "-", "--format", "json", stdin=kept.to_csv(index=False)).stdout
    )
    stored = server.get("incidents")["incidents"]
    assert stored and [one["summary"] for one in stored] == [
        one["summary"] for one in scanned["incidents"]
    ]


def test_a_store_can_expire_whole_and_be_filled_again(forestall, serve, tmp_path):
    store = tmp_path / "fleet.db"
    forestall("import", "-", "--db", store, stdin=rows("a", "cpu", -12, -9).to_csv(index=False))
    server = serve("--db", store, "--retention", "2d")
    assert fleet_once(server, 0)["state"] == "empty"
    fresh = rows("a", "cpu", -1, 0)
    forestall("import", "-", "--db", store, stdin=fresh.to_csv(index=False))
    assert server.get("fleet")["samples"] == len(fresh)


def test_nothing_is_deleted_by_default(serve, history, tmp_path):
    server = serve("--db", tmp_path / "fleet.db")
    time.sleep(0.5)
    assert server.get("fleet")["samples"] == len(history)


@pytest.mark.parametrize("text", ["30", "6m"])
def test_a_retention_that_may_be_a_slip_is_refused(forestall, history, tmp_path, text):
    result = forestall("serve", "--db", tmp_path / "fleet.db", "--retention", text, check=False)
    assert result.returncode == 2 and "a day or more" in result.stderr
