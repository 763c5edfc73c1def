"""What the API answers: in the described shape, and with the numbers of `scan`."""

import io
import json
import tarfile

import numpy as np
import pandas as pd
import pytest

from fleet import DAY, HOUR, MONDAY, clock, during, fleet, table, wave
from serving import API, NAMES, SPEC, as_csv, serving

END = MONDAY + 21 * DAY


def check_axis(answer, points=600, from_=None, to=None, **_):
    """It covers the range in no more points than asked, and each array has one item a point."""
    assert 0 < answer["count"] <= points
    assert from_ is None or answer["start"] <= from_
    assert to is None or answer["start"] + answer["count"] * answer["width"] >= to
    for part in [answer, *answer.get("metrics", []), *answer.get("evidence", [])]:
        for name in {"min", "mean", "max", "scores", "patterns", "expected"} & part.keys():
            assert len(part[name]) == answer["count"]


def visit_every_path(server, most=3, **range_):
    """Names from answers go back as parameters."""
    places = server.get("places", **range_)
    for centre in places["datacenters"][:most]:
        for cluster in centre["clusters"][:most]:
            chosen = {"datacenter": centre["name"], "cluster": cluster["name"], **range_}
            assert server.get("nodes", **chosen)["total"] == cluster["nodes"]
    check_axis(server.get("timeline", **range_), **range_)
    names = [node["node"] for node in server.get("nodes", limit=most, **range_)["nodes"]]
    assert names == [node["name"] for node in places["nodes"][:most]]
    assert {node["node"] for node in server.get("map", **range_)["nodes"]} <= {
        node["name"] for node in places["nodes"]
    }
    for name in names:
        check_axis(server.get("calendar", node=name, **range_), **range_)
        series = server.get("series", node=name, **range_)
        check_axis(series, **range_)
        fewer = server.get("series", node=name, hide=series["metrics"][0]["metric"], **range_)
        assert (fewer["node"], fewer["metric_count"]) == (name, series["metric_count"] - 1)
    for incident in server.get("incidents", limit=most)["incidents"]:
        check_axis(server.get(f"incidents/{incident['id']}", **range_), **range_)
        assert server.get("incidents", node=incident["node"])["total"] > 0
    return server.get("fleet")


@pytest.fixture(scope="module")
def source(forestall, tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "fleet.csv"
    path.write_text(forestall("simulate", "--nodes", 16, "--faults", 12).stdout)
    return path


@pytest.fixture(scope="module")
def server(source):
    with serving(source) as server:
        yield server


@pytest.fixture(scope="module")
def scan(forestall, source):
    return json.loads(forestall("scan", source, "--format", "json").stdout)


@pytest.fixture(scope="module")
def cells(forestall, source):
    path = source.with_name("scores.csv")
    forestall("scan", source, "--scores", path)
    cells = pd.read_csv(path)
    return cells.assign(time=pd.to_datetime(cells.timestamp).astype("int64") // 10**9)


def test_demo():
    with serving("--demo") as server:
        about = visit_every_path(server)
    assert (about["state"], about["nodes"], about["temporary"]) == ("ready", 120, True)


def test_empty_store():
    with serving() as server:
        assert visit_every_path(server)["state"] == "empty"


@pytest.mark.parametrize(
    "text", ["timestamp,cpu\n60,1\n", "timestamp,sent_total\n60,1\n", "timestamp,x\n0,1\n60,2\n"]
)
def test_one_tiny_node(text):
    with serving() as server:
        server.upload("tiny.csv", text)
        assert visit_every_path(server)["nodes"] == 1


@pytest.mark.parametrize("start", [MONDAY, -2 * 10**9, 7 * 10**9])
def test_extreme_values(start):
    t = clock(4, 600)
    fault, noise = during(t, 3 * DAY, HOUR), np.random.default_rng(1).uniform(-1, 1, len(t))
    rows = [
        (pd.Timestamp(start + int(time), unit="s").isoformat(), node, *map(float, values))
        for node in "abc"
        for time, *values in zip(
            t,
            1.7e308 * noise,
            np.where(fault & (node == "a"), 1.7e308, noise),
            np.where(fault & (node == "b"), 1.7e308, -1.7e308),
            5e-324 * (1 + 9 * fault),
            1e15 + noise + 99 * fault,
            1e308 * (t >= 3 * DAY) + t,
        )
    ]
    with serving() as server:
        server.upload("a.csv", as_csv("timestamp,node,wild,leap,flip,tiny,high,sent_total", rows))
        assert server.incidents()
        assert visit_every_path(server, 9)["series"] == 18


def test_any_name_can_be_sent_back():
    t = clock(3, 900)
    values = 10 + wave(t) + 50 * during(t, 2.5 * DAY, HOUR)
    rows = [(MONDAY + time, n, n, x, n, n) for n in NAMES for time, x in zip(t, values)]
    with serving() as server:
        text = as_csv("timestamp,node,metric,value,datacenter,cluster", rows)
        server.upload("a.csv", text.encode())
        about = visit_every_path(server, len(NAMES))
        assert {metric["metric"] for metric in about["metrics"]} == set(NAMES)
        assert {incident["node"] for incident in server.incidents()} == set(NAMES)
        assert {row["metric"] for row in server.get("timeline")["metrics"]} == set(NAMES)


@pytest.mark.parametrize(
    "from_, to",
    [(0, 1), (END + DAY, END + 2 * DAY), (MONDAY + 7, MONDAY + 8), (-(2**35), 2**35)],
)
def test_ranges_beside_and_beyond_the_data(server, from_, to):
    assert visit_every_path(server, 1, from_=from_, to=to)["nodes"] == 16


def test_never_more_points_than_asked(server):
    random = np.random.default_rng(1)
    for _ in range(60):
        start = int(random.uniform(MONDAY - DAY, END))
        axis = {
            "from_": start,
            "to": start + int(10 ** random.uniform(0, 8)),
            "points": int(2 ** random.uniform(3, 11.9)),
            "granularity": random.choice(["auto", "minute", "hour", "day"]),
            "utc_offset": random.choice([0, 19800, -28800]),
        }
        check_axis(server.get("timeline", **axis), **axis)
        check_axis(server.get("series", node="web-1-1", limit=1, **axis), **axis)


def test_ranking_is_that_of_scan(server, scan):
    nodes = server.get("nodes", limit=100)["nodes"]
    assert [node["node"] for node in nodes] == [node["node"] for node in scan["nodes"]]
    # A scan adds the mean cell score, which orders the calm nodes.
    scores = [node["score"] for node in scan["nodes"]]
    assert [node["score"] for node in nodes] == pytest.approx(scores, abs=0.05)
    about = server.get("fleet")
    assert about["samples"] == scan["summary"]["samples"]
    assert (about["from"], about["to"]) == (MONDAY, END)


@pytest.mark.parametrize("range_", [{}, {"from_": MONDAY + 999999, "to": END - 99999}])
def test_timeline_and_places_add_up_to_the_ranking(server, range_):
    total = sum(node["score"] for node in server.get("nodes", limit=100, **range_)["nodes"])
    rows, places = server.get("timeline", **range_)["metrics"], server.get("places", **range_)
    assert total > 100
    assert sum(sum(row["scores"]) for row in rows) == pytest.approx(total, rel=1e-3)
    assert sum(place["score"] for place in places["datacenters"]) == pytest.approx(total, rel=1e-4)


def before_incident(answer):
    """From then on the expected value holds its course, while the detector's follows the series."""
    return slice((answer["incident"]["start"] - answer["start"]) // answer["width"])


def assert_like_cells(answer, trace, node, cells):
    own = cells[(cells.node == node) & (cells.metric == trace["metric"])]
    points = own.groupby((own.time - answer["start"]) // answer["width"])
    true = {how: points.value.agg(how) for how in ("min", "mean", "max")}
    if "expected" in trace:
        true["expected"] = points.expected.mean()
    for name, values in true.items():
        values = values.reindex(range(answer["count"]))
        error = 1e-3 * (values.max() - values.min()) + 1e-4 * values.abs().max()
        found = np.array(trace[name], float)
        kept = before_incident(answer) if name == "expected" else slice(None)
        np.testing.assert_allclose(found[kept], values[kept], atol=error, err_msg=name)
    scores = points.score.max().reindex(range(answer["count"]))
    np.testing.assert_allclose(np.array(trace["scores"], float), scores, atol=0.008)


@pytest.mark.parametrize(
    "axis, width",
    [
        ({}, HOUR),
        ({"granularity": "day", "utc_offset": -8 * HOUR}, DAY),
        ({"from_": MONDAY, "to": MONDAY + DAY}, 300),
        ({"from_": END - 2 * DAY, "to": END}, 300),
        ({"from_": MONDAY + 5 * DAY + 7, "to": END - 3 * DAY, "points": 1000}, 1800),
    ],
)
def test_series_are_the_cells_of_scan(server, scan, cells, axis, width):
    node = scan["nodes"][0]["node"]
    answer = server.get("series", node=node, **axis)
    assert (answer["width"], len(answer["metrics"])) == (width, 5)
    for trace in answer["metrics"]:
        assert_like_cells(answer, trace, node, cells)


def test_ranking_can_bring_each_calendar_and_series(server):
    rows = server.get("nodes", strips=2, points=300)["nodes"]
    assert len(rows) == 5
    for row in rows:
        assert row["calendar"] == server.get("calendar", node=row["node"], points=300)
        assert row["series"] == server.get("series", node=row["node"], points=300, limit=2)


@pytest.mark.parametrize("points", [50, 4000])
def test_evidence_expects_what_scan_did(server, cells, points):
    for incident in server.get("incidents", limit=5)["incidents"]:
        answer = server.get(f"incidents/{incident['id']}", points=points)
        assert answer["start"] < incident["start"]
        for trace in answer["evidence"]:
            assert_like_cells(answer, trace, incident["node"], cells)
            parts = [trace["split"][name] for name in ("trend", "season", "residual")]
            mean = np.array(trace["mean"], float)
            np.testing.assert_allclose(
                np.array(parts, float).sum(axis=0), mean, atol=1e-3 * np.nanmax(mean)
            )


def test_marks(tmp_path):
    t = clock(30, 300)
    spikes = {5.1: 20, 11.4: 22, 17.7: -20, 24.9: 90}
    cpu = 40 + np.random.default_rng(1).normal(0, 0.5, len(t))
    cpu += sum(size * during(t, day * DAY, HOUR) for day, size in spikes.items())
    db = tmp_path / "fleet.db"

    def muting(server):
        found = server.incidents(node="a")
        return [i["muted_by"] for i in sorted(found, key=lambda i: i["start"])]

    with serving("--db", db) as server:
        server.upload("a.csv", table(t, cpu=cpu))
        first, second, *_ = sorted(server.incidents(), key=lambda incident: incident["start"])
        before = server.get("nodes")["nodes"][0]["score"], server.get("fleet")["generation"]
        assert server.mark(first, "expected")["repeats"] == 1
        assert server.get("nodes")["nodes"][0]["score"] < before[0]
        assert server.get("fleet")["generation"] > before[1]
        assert server.get("incidents")["total"] == server.get("incidents")["muted"] == 2
    with serving("--db", db) as server:
        assert muting(server) == [first["id"], first["id"], None, None]
        server.mark(second, "real")
        assert muting(server) == [first["id"], None, None, None]
        assert server.call("DELETE", f"incidents/{first['id']}/mark")["incident"]["mark"] is None
        assert muting(server) == [None] * 4
        assert server.get("nodes")["nodes"][0]["score"] == before[0]


def test_uploads(tmp_path):
    t = clock(1, 300)
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        member, text = tarfile.TarInfo("b.csv"), table(t, cpu=1).encode()
        member.size = len(text)
        tar.addfile(member, io.BytesIO(text))
    with serving(env={"TMPDIR": str(tmp_path)}) as server:
        assert server.upload("a.csv", table(t, cpu=1))["samples"] == len(t)
        assert server.upload("a.csv", table(t, cpu=1))["samples"] == 0
        assert server.upload("more.tgz", archive.getvalue())["nodes"] == 1
        broken = fleet(t, {"c": {"cpu": 1}, "d": {"cpu": 1}}) + "d,never,1\n"
        for body in broken, "", b"\0\xff" * 99, archive.getvalue()[:-30]:
            error = server.upload("bad.csv", body, expect=422)["error"]
            assert "bad.csv" in error and str(tmp_path) not in error
        assert {node["node"] for node in server.get("nodes")["nodes"]} == {"a", "b"}
        assert not list(tmp_path.glob("*/upload*"))


@pytest.mark.parametrize(
    "request_, status, cause",
    [
        ("GET nothing", 404, "no such path"),
        ("GET incidents/x", 404, "no such path"),
        ("GET incidents/999", 404, "no incident 999"),
        ("GET incidents/99999999999999999999", 404, "no incident"),
        ("DELETE incidents/999/mark", 404, "no incident 999"),
        ("PUT incidents/1/mark", 400, "the body must be"),
        ("POST fleet", 405, "takes GET"),
        ("GET series", 400, "name a node"),
        ("GET series?node=%ff", 404, "no node"),
        ("GET series?node=web-1-1%00x", 400, "NUL"),
        ("GET nodes?limt=5", 400, '"limt"'),
        ("GET nodes?limit=0", 400, "limit"),
        ("GET nodes?limit=1&limit=2", 400, "twice"),
        ("GET nodes?limit&limit", 400, "twice"),
        ("GET nodes?cluster=none", 404, 'no cluster "none"'),
        ("GET timeline?from=yesterday", 400, "from takes"),
        ("GET timeline?from=9&to=9", 400, "earlier"),
        ("GET timeline?points=7", 400, "points"),
        ("GET timeline?granularity=week", 400, "granularity"),
        ("GET incidents?severity=", 400, "severity"),
        ("POST files", 400, "name takes"),
        ("POST files?name=../a.csv", 400, "name takes"),
    ],
)
def test_a_wrong_request_is_told_why(server, request_, status, cause):
    method, target = request_.split()
    response = server.send(method, API + target)
    assert response.status == status and cause in json.loads(response.body)["error"]


@pytest.mark.parametrize("body", ["[]", "1", "{", '{"mark": 1}', '{"mark": "fine"}', "[" * 999])
def test_a_wrong_mark_is_refused(server, body):
    assert "the body must be" in server.call("PUT", "incidents/1/mark", body, 400)["error"]


def test_each_path_takes_the_described_parameters(server):
    for path, methods in SPEC["paths"].items():
        for method in {"get", "put", "post", "delete"} & methods.keys():
            if path == "/healthz" or path.endswith(".yaml"):
                continue
            described = methods[method].get("parameters", [])
            names = {part.get("name") or part["$ref"].split("/")[-1] for part in described}
            answer = server.send(method.upper(), path.replace("{id}", "1") + "?unknown")
            taken = json.loads(answer.body)["error"].split("takes:")[1].split()
            assert set(taken) == (names or {"none"})


def test_a_metric_named_silent_is_not_silence():
    t = clock(14, 300)
    noise = np.random.default_rng(1).normal(40, 1, (3, len(t)))
    noise[0] += 50 * during(t, 10 * DAY, 2 * HOUR)
    noise[1, during(t, 12 * DAY, 6 * HOUR)] = np.nan
    with serving() as server:
        server.upload("a.csv", fleet(t, {n: {"(silent)": x} for n, x in zip("abc", noise)}))
        overview = server.get("fleet")
        scores = {metric["metric"]: metric["score"] for metric in overview["metrics"]}
        assert overview["metric_count"] == 1 and scores.keys() == {"(silent)", "(silent){}"}
        tops = {n["node"]: n["metrics"][0] for n in server.get("nodes", limit=2)["nodes"]}
        assert {top["metric"]: top["score"] for top in tops.values()} == pytest.approx(scores)
        for hidden, left in ("(silent)", "a"), ("(silent){}", "b"):
            assert [incident["node"] for incident in server.incidents(hide=hidden)] == [left]
            [row] = server.get("timeline", hide=hidden)["metrics"]
            assert row["metric"] == tops[left]["metric"] != hidden
        [series] = server.get("series", node="a", hide="(silent)")["metrics"]
        [named] = server.incidents(node="a")[0]["metrics"]
        assert [series["metric"]] == [named["metric"]] == server.get("map")["metrics"]
        assert named["metric"] == "(silent){}"
