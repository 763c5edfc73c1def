"""`scan` on a simulated fleet: what must not change its results, and what it must find."""

import io
import json

import pandas as pd
import pytest

SMALL = ["--nodes=13", "--metrics=5", "--duration=8d", "--step=30m", "--faults=5"]
DETECTORS = ["online", "clouddet"]


@pytest.fixture(scope="module")
def small(forestall):
    return forestall("simulate", *SMALL).stdout


@pytest.fixture
def scan(forestall, tmp_path):
    """The report and the scores, as text. Nodes share vector lanes only without a scores file."""

    def run(text, *options, lanes=16):
        arguments = ["scan", "-", "--format=json", *options]
        given = {"stdin": text, "env": {"FORESTALL_LANES": str(lanes)}}
        report = forestall(*arguments, **given).stdout
        assert forestall(*arguments, "--scores", tmp_path / "scores", **given).stdout == report
        return report, (tmp_path / "scores").read_bytes()

    return run


@pytest.mark.parametrize("detector", DETECTORS)
def test_threads_change_nothing(scan, small, detector):
    results = {scan(small, "--detector", detector, "--threads", count) for count in [1, 2, 7]}
    assert len(results) == 1
    assert json.loads(results.pop()[0])["incidents"]


@pytest.mark.parametrize("detector", DETECTORS)
def test_vector_width_changes_nothing(scan, small, detector):
    assert len({scan(small, "--detector", detector, lanes=lanes) for lanes in [4, 8, 16]}) == 1


@pytest.mark.parametrize("form, order", [("wide", "time"), ("long", "node"), ("long", "time")])
def test_form_and_order_change_nothing(forestall, scan, small, form, order):
    other = forestall("simulate", *SMALL, "--format", form, "--order", order).stdout
    assert len({scan(other), scan(small)}) == 1


@pytest.mark.parametrize("detector", DETECTORS)
def test_later_samples_change_no_score(scan, small, detector):
    def until(lines):
        return [lines[0], *(line for line in lines[1:] if line < "2026-01-10T07:30")]

    whole = scan(small, "--detector", detector)[1].decode().splitlines()
    cut = scan("\n".join(until(small.splitlines())), "--detector", detector)[1].decode()
    assert 1000 < cut.count("\n") < len(whole)
    assert cut.splitlines() == until(whole)


def test_series_that_come_and_go_score_as_if_alone(scan):
    rows = [
        f"{1767571200 + 60 * (5 * metric + i)},{node},m{metric},{i * metric % 7 + 90 * (i == 50)}"
        for node, metrics in [("a", 3), ("b", 300), ("c", 3)]
        for metric in range(metrics)
        for i in range(60)
    ]
    text = "\n".join(["time,node,metric,value", *rows])
    (together,) = {scan(text, "--threads", count) for count in [1, 3]}
    own = [
        pd.read_csv(io.BytesIO(scores)).query("metric == 'm200'").loc[:, :"spike"].values.tolist()
        for _, scores in [together, scan(text, "--metric=m200")]
    ]
    assert len(own[0]) == 60 and own[0] == own[1]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_faults_come_near_the_top(forestall, tmp_path, seed):
    options = ["--nodes=36", "--step=15m", "--faults=10", "--seed", seed]
    text = forestall("simulate", *options, "--truth", tmp_path / "truth").stdout
    found = pd.read_csv(io.StringIO(forestall("scan", "-", "--format=csv", stdin=text).stdout))
    faults = pd.read_csv(tmp_path / "truth").drop_duplicates(["node", "start"])
    pairs = faults.merge(found.head(2 * len(faults)), on="node", suffixes=["", "_found"])
    hits = pairs[(pairs.start_found <= pairs.end) & (pairs.end_found >= pairs.start)]
    assert len(hits.drop_duplicates(["node", "start"])) >= 0.8 * len(faults)
    assert {1, 2, 3} <= set(hits["rank"])
