"""`replay`, on the program's own simulated applications and on traces made without them."""

import csv
import json
import resource

import numpy as np
import pandas as pd
import pytest

from traces import LIMITS, SLO, START, Trace, second_of, text_of


@pytest.fixture(scope="module")
def replay(forestall):
    def run(frame, *options):
        given = options or (*SLO, *LIMITS)
        result = forestall("replay", "-", *given, "--format=json", stdin=text_of(frame))
        return json.loads(result.stdout)

    return run


def leaking(seed=1, step=5, first=900):
    trace = Trace(first + 5000, seed, step)
    for start, rise in [(0, 900), (1800, 500), (3300, 1200)]:
        trace.leak("app", first + start, rise)
    return trace


@pytest.fixture(scope="module")
def leaks():
    return leaking().frame()


def seconds_of(frame):
    return frame.timestamp - START.timestamp()


def culprits(report):
    return {(v["node"], v["metrics"][0], v["cause"]) for v in report["violations"]}


def foreseen(report):
    return [violation["lead_seconds"] >= 30 for violation in report["violations"]]


def assert_leaks_foreseen(report, metric="mem_used"):
    assert foreseen(report) == [True] * 3
    assert culprits(report) == {("app", metric, "fault")}
    assert [(a["kind"], a["outcome"]) for a in report["alerts"]] == [("predicted", "violated")] * 3


@pytest.mark.parametrize("application, slo", [("three-tier", 200), ("stream", 20)])
def test_simulated_faults_are_explained(forestall, tmp_path, application, slo):
    truth = tmp_path / "truth.csv"
    trace = forestall("simulate", "--application", application, "--truth", truth).stdout
    limits = ["--limit=mem_used=mem_limit", "--limit=cpu_used=cpu_limit"]
    result = forestall(
        "replay", "-", f"--slo=latency_ms>{slo}", *limits, "--format=json", stdin=trace
    )
    report = json.loads(result.stdout)
    faults = list(csv.DictReader(truth.read_text().splitlines()))
    assert [fault["kind"] for fault in faults] == ["leak", "hog", "bottleneck"] * 2
    for fault in faults:
        first = next(
            v for v in report["violations"] if fault["start"] <= v["start"] <= fault["end"]
        )
        assert first["node"] == fault["node"]
        assert first["metrics"][0].split("_")[0] == fault["metric"].split("_")[0]
        assert first["cause"] == ("workload" if fault["kind"] == "bottleneck" else "fault")
        assert (first["lead_seconds"] >= 30) == (fault["kind"] != "hog")
    for alert in report["alerts"]:
        assert any(fault["start"] <= alert["time"] <= fault["end"] for fault in faults)


def test_simulated_application_follows_its_seed(forestall):
    runs = [
        forestall("simulate", "--application=stream", "--duration=1m", "--seed", seed).stdout
        for seed in (1, 1, 2)
    ]
    assert runs[0] == runs[1] != runs[2]
    assert len(runs[0].splitlines()) == 1 + 7 * 12


@pytest.mark.parametrize("options", [["--application=stream", "--nodes=3"], ["--fault=leak"]])
def test_simulate_keeps_fleet_and_application_apart(forestall, options):
    result = forestall("simulate", *options, check=False)
    assert result.returncode == 2
    assert "--application" in result.stderr


@pytest.mark.parametrize("step", [1, 5, 15])
def test_leaks_are_foreseen(replay, step):
    report = replay(leaking(step=step).frame())
    assert_leaks_foreseen(report)
    assert report["accuracy"]["true_positive_rate"] > 0.8
    assert report["accuracy"]["false_alarm_rate"] < 0.02


def test_without_ceiling_only_repeats_are_foreseen(replay, leaks):
    report = replay(leaks, *SLO)
    assert foreseen(report) == [False, True, True]
    assert report["alerts"][0]["kind"] == "reactive"
    assert culprits(report) == {("app", "mem_used", "fault")}


def test_free_memory_and_throughput(replay, leaks):
    frame = leaks.assign(mem_free=2048 - leaks.mem_used, rate=2e5 / leaks.latency_ms)
    frame = frame.drop(columns=["mem_used", "latency_ms"])
    assert_leaks_foreseen(replay(frame, "--slo=rate<1000", "--limit=mem_free=0"), "mem_free")


def with_holes(frame):
    holes = np.random.default_rng(1).random((len(frame), 3)) < 0.15
    columns = ["mem_used", "mem_limit", "latency_ms"]
    return frame.assign(**frame[columns].mask(holes))[seconds_of(frame) % 1500 >= 100]


def with_limit_raised(frame):
    factor = np.where(seconds_of(frame) > 2300, 2, 1)
    return frame.assign(mem_used=frame.mem_used * factor, mem_limit=frame.mem_limit * factor)


def with_flapping(frame):
    return frame.assign(latency_ms=frame.latency_ms.mask(seconds_of(frame) % 40 < 20, 50))


SHAPES = {
    "long": lambda frame: frame.melt(["timestamp", "node"], var_name="metric").dropna(),
    "holes": with_holes,
    "limit raised": with_limit_raised,
    "flapping": with_flapping,
    "odd columns": lambda frame: frame.assign(
        flat=0, huge=1e300 * frame.disk_io, net_total=frame.groupby("node").net_in.cumsum()
    ),
    "stray 1970": lambda frame: frame.assign(timestamp=frame.timestamp.mask(frame.index == 0, 0)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_of_trace(replay, leaks, shape):
    assert_leaks_foreseen(replay(SHAPES[shape](leaks)))


def test_slo_in_file_of_its_own(forestall, tmp_path, leaks):
    for node, rows in leaks.groupby("node"):
        rows.drop(columns=["node", "latency_ms"]).to_csv(tmp_path / f"{node}.csv", index=False)
    leaks[["timestamp", "latency_ms"]].dropna().to_csv(tmp_path / "slo.csv", index=False)
    result = forestall("replay", tmp_path, *SLO, *LIMITS, "--format=json")
    assert_leaks_foreseen(json.loads(result.stdout))


def test_cutting_trace_short_changes_no_earlier_alert(replay, leaks):
    def as_opened(report):
        return [{**alert, "end": None, "outcome": None} for alert in report["alerts"]]

    whole = as_opened(replay(leaks))
    for count, alert in enumerate(whole, 1):
        cut = leaks[seconds_of(leaks) <= second_of(alert["time"])]
        assert as_opened(replay(cut)) == whole[:count]


def test_slo_metric_is_no_input(replay, leaks):
    verdicts = leaks.latency_ms.mask(leaks.latency_ms > 200, 201).mask(leaks.latency_ms <= 200, 1)
    assert replay(leaks.assign(latency_ms=verdicts)) == replay(leaks)


def test_uptime_is_no_cause(replay, leaks):
    report = replay(leaks.assign(uptime=seconds_of(leaks)))
    assert not any("uptime" in alert["metrics"] for alert in report["alerts"])


def test_leak_under_way_from_first_sample(replay):
    trace = Trace(1900)
    trace.leak("app", 0, 1700)
    frame = trace.frame()
    assert foreseen(replay(frame))[0]
    assert culprits(replay(frame, *SLO)) == {("app", "mem_used", "fault")}


def test_under_load_fullest_node_is_blamed(replay):
    for seed in range(4):
        trace = Trace(2400, seed, swing=0.05)
        trace.surge(1200, 900)
        frame = trace.frame()
        nearly = 0.88 * frame.cpu[frame.node == "db"].to_numpy()
        frame.loc[frame.node == "web", "cpu"] = nearly
        assert culprits(replay(frame)) == {("db", "cpu", "workload")}


def test_resource_goes_before_its_effect(replay):
    trace = Trace(6000)
    for start in (1000, 3000, 5000):
        trace.hog("db", start)
    frame = trace.frame()
    queue = (trace.extra_cpu["db"] + 40) * np.random.default_rng(1).normal(1, 0.05, 1200)
    frame.loc[frame.node == "db", "run_queue"] = queue
    assert culprits(replay(frame, *SLO)) == {("db", "cpu", "fault")}


def test_at_minute_steps_each_leak_has_its_own_alert(replay):
    trace = Trace(12000, step=60)
    starts = range(3000, 12000, 1800)
    for start in starts:
        trace.leak("app", start, 900)
    report = replay(trace.frame())
    assert foreseen(report) == [True] * len(starts)
    assert max(violation["lead_seconds"] for violation in report["violations"]) < 900


def test_slow_leak_gets_hours_of_warning(replay):
    trace = Trace(5 * 86400, step=60)
    trace.memory["db"] = 1024 + 2048 * 0.005 * np.maximum(trace.time - 86400, 0) / 3600
    first = replay(trace.frame())["violations"][0]
    assert (first["node"], first["metrics"][0]) == ("db", "mem_used")
    assert first["lead_seconds"] > 6 * 3600


def test_bursts_and_sawtooth_raise_no_alert(replay):
    trace = Trace(20000)
    trace.memory["app"] = 600 + trace.time % 900 / 900 * 1000
    report = replay(trace.frame())
    assert report["alerts"] == report["violations"] == []
    assert report["accuracy"]["true_positive_rate"] is None


def test_cost_grows_in_step_with_nodes(forestall):
    def cost(nodes):
        time, node = np.meshgrid(np.arange(300), np.arange(nodes))
        noise = np.random.default_rng(1).normal(1, 0.02, (8, time.size))
        used = 40 + np.clip(time - 100 - node * 120 // nodes, 0, 55)
        frame = pd.DataFrame({f"m{i}": 50 * noise[i] for i in range(1, 8)}).assign(
            timestamp=START.timestamp() + 5 * time.ravel(),
            node=[f"n{i}" for i in node.ravel()],
            cpu=used.ravel() * noise[0],
            latency_ms=1,
        )
        text = text_of(frame.set_index("node").astype(int).reset_index())
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        result = forestall("replay", "-", *SLO, "--limit=cpu=100", "--format=json", stdin=text)
        assert len(json.loads(result.stdout)["alerts"]) >= nodes
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    assert cost(240) < 16 * max(cost(30), 0.03)


def test_table(forestall, leaks):
    lines = forestall("replay", "-", *SLO, *LIMITS, stdin=text_of(leaks)).stdout.splitlines()
    assert lines[0] == "3 nodes, 18 series at a step of 5 s, looking 2 min ahead"
    assert lines[2] == "3 violations, 3 foreseen. 0 false alerts."
    assert all(
        "ahead app fault mem_used rose from" in " ".join(line.split()) for line in lines[5:8]
    )


@pytest.mark.parametrize("rows", [1, 3, 100])
def test_trace_without_violation(forestall, leaks, rows):
    result = forestall("replay", "-", *SLO, stdin=text_of(leaks.head(rows)))
    assert "The SLO was never violated: latency_ms was at most" in result.stdout
    assert "--limit" in result.stderr


@pytest.mark.parametrize(
    "options, status, message",
    [
        ([], 2, "say when the SLO is violated"),
        (["--slo=latency_ms"], 2, "in quotes"),
        (["--slo=latency>200"], 1, "no such metric; it has cpu, mem_used"),
        ([*SLO, "--limit=cpu"], 2, "a metric and its ceiling"),
        ([*SLO, "--limit=mem=100"], 1, 'names "mem"'),
        ([*SLO, "--limit=mem_used=8G"], 1, "a plain number"),
        ([*SLO, "--limit=cpu=cpu"], 2, "its own ceiling"),
        ([*SLO, "--limit=cpu=latency_ms"], 2, "the SLO's metric"),
        ([*SLO, "--lookahead=0"], 2, "1 to 1000 steps"),
        ([*SLO, "--metric=none"], 1, "nothing to predict from"),
    ],
)
def test_mistakes_are_explained(forestall, leaks, options, status, message):
    result = forestall("replay", "-", *options, stdin=text_of(leaks.head(9)), check=False)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_floor_is_not_taken_for_a_ceiling(forestall, leaks):
    result = forestall(
        "replay", "-", *SLO, "--limit", "mem_used=100", stdin=text_of(leaks), check=False
    )
    assert result.returncode == 1 and "starts above its --limit" in result.stderr
