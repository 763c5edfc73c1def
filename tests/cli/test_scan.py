"""`scan` as its user sees it: options, reports and the scores file."""

import io
import json
import os
import re
import resource
import signal
import struct
import subprocess
import termios
import time
import tty
from fcntl import ioctl

import numpy as np
import pandas as pd
import pytest

from conftest import PROGRAM
from fleet import DAY, HOUR, MONDAY, clock, during, fleet, incidents, report, table, wave

T = clock(6, 600)
ONSET = 4 * DAY + 12 * HOUR
SCORES = ["score", "periodic", "trend", "spike", "node_score"]


def load(seed=0, jump=40):
    noise = np.random.default_rng(seed).normal(0, 1, T.size)
    return (50 + 5 * wave(T) + noise + jump * during(T, ONSET, HOUR)).round(2)


ONE = table(T, cpu=load(), memory=load(1, jump=0))
FIVE = fleet(T, {f"web-{i}": {"cpu": load(i, jump=40 * (i < 4))} for i in range(5)})


def frame(text):
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


@pytest.fixture
def scores(forestall, tmp_path):
    """The scores file of a table, with `t` in seconds since MONDAY."""

    def run(text, *options):
        forestall("scan", "-", "--scores", tmp_path / "scores.csv", *options, stdin=text)
        rows = frame((tmp_path / "scores.csv").read_text())
        return rows.assign(t=pd.to_datetime(rows.timestamp).astype("int64") // 10**9 - MONDAY)

    return run


@pytest.fixture
def on_terminal(forestall):
    def run(text, columns, **env):
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        env = {"TERM": "xterm", "NO_COLOR": "", **env}
        forestall("scan", "-", "--top", 3, stdin=text, stdout=theirs, env=env)
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return shown[:-1].decode()

    return run


@pytest.mark.parametrize(
    "options",
    [
        "--format=xml", "--top=0", "--top=1.5", "--from=soon", "--to=2026-02-30", "--step=0",
        "--step=-5m", "--step=5x", "--step=400d", "--detector=best", "--window=1",
        "--window=1000000", "--aggregate=1,2", "--aggregate=0,0,0", "--aggregate=1,-1,1",
        "--threshold=0", "--threshold=1e-60", "--threshold=1.1", "--threshold=nan",
        "--timezone=Mars/Olympus", "--threads=0", "--scores=-", "--scores=", "--colour",
        "--from=2026-01-07 --to=2026-01-06", "--window=50 --detector=online",
    ],
)  # fmt: skip
def test_wrong_usage_names_the_option(forestall, options):
    result = forestall("scan", "-", *options.split(), stdin=ONE, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert options.split("=")[0] in result.stderr.splitlines()[0]


def test_json_holds_the_documented_fields(forestall):
    found = report(forestall, ONE)
    assert found["summary"].items() >= {
        "nodes": 1, "series": 2, "samples": 2 * T.size, "step_seconds": 600,
        "from": "2026-01-05T00:00:00Z", "to": "2026-01-10T23:50:00Z",
    }.items()  # fmt: skip
    assert [node["rank"] for node in found["nodes"]] == [1]
    worst = found["incidents"][0]
    assert (worst["start"], worst["end"]) == ("2026-01-09T12:00:00Z", "2026-01-09T12:50:00Z")
    assert (worst["node"], worst["pattern"]) == (found["nodes"][0]["node"], "spike")
    assert worst["severity"] == "critical" and 0.5 < worst["score"] <= 1
    assert worst["metrics"] == [
        {"metric": "cpu", "value": pytest.approx(90, abs=4), "expected": pytest.approx(50, abs=4)}
    ]
    assert re.match(r"cpu jumped to \d+ \(usually \d+\) for 1 h", worst["summary"])


def test_csv_says_what_json_says(forestall):
    found = report(forestall, FIVE)["incidents"]
    rows = frame(forestall("scan", "-", "--format", "csv", stdin=FIVE).stdout)
    assert len(found) >= 4 and rows.score.is_monotonic_decreasing
    for key in ["node", "start", "end", "pattern", "severity", "score", "summary"]:
        assert rows[key].tolist() == [incident[key] for incident in found]
    assert report(forestall, FIVE, "--top", 2)["incidents"] == found[:2]


def test_table_shows_an_event_once(forestall):
    shown = forestall("scan", "-", stdin=FIVE).stdout
    assert shown.count("2026-01-09T12:00:00Z") == 1 and "one event on 4 nodes" in shown


def test_colour_is_for_terminals_that_want_it(forestall, on_terminal):
    piped = forestall("scan", "-", "--top", 3, stdin=FIVE).stdout
    coloured = on_terminal(FIVE, 300)
    assert coloured != piped and re.sub("\033\\[[0-9;]+m", "", coloured) == piped
    assert on_terminal(FIVE, 300, NO_COLOR="1") == on_terminal(FIVE, 300, TERM="dumb") == piped


@pytest.mark.parametrize("columns", [60, 80, 100])
def test_rows_fit_the_terminal(on_terminal, columns):
    text = FIVE.replace("web-", "a-long-host-name-")
    rows = on_terminal(text, columns, NO_COLOR="1").split("\n\n")[1]
    assert max(map(len, rows.splitlines())) <= columns and "jumped" in rows


def test_from_keeps_the_history(forestall, scores):
    since = ["--from", "2026-01-09T00:03:00Z"]
    summary = report(forestall, ONE, *since)["summary"]
    assert (summary["from"], summary["history_seconds"]) == ("2026-01-09T00:00:00Z", 4 * DAY)
    later = scores(ONE).query(f"t >= {4 * DAY}")
    assert scores(ONE, *since).values.tolist() == later.values.tolist()


@pytest.mark.parametrize(
    "option, when, count",
    [("--from", "12:30", 1), ("--from", "13:00", 0), ("--to", "11:50", 0), ("--to", "12:30", 1)],
)
def test_range_chooses_incidents(forestall, option, when, count):
    found = incidents(forestall, ONE, option, f"2026-01-09 {when}", since=ONSET)
    assert len(found) == count


@pytest.mark.parametrize("option", ["--from=2027-01-01", "--to=2025-01-01"])
def test_empty_range_says_so(forestall, option):
    result = forestall("scan", "-", "--format=json", option, stdin=ONE)
    assert json.loads(result.stdout)["summary"]["from"] is None and "no data" in result.stderr


def test_timezone_reads_the_data_and_the_range(forestall):
    text = "time,cpu\n2026-07-01 12:00,1\n2026-07-01 12:01,1\n2026-07-01 12:02,1\n"
    found = report(forestall, text, "--timezone=+02:00", "--to=2026-07-01 12:01")["summary"]
    assert (found["from"], found["to"]) == ("2026-07-01T10:00:00Z", "2026-07-01T10:01:00Z")


def test_metric_chooses_series(forestall, scores):
    assert set(scores(ONE, "--metric", "m*").metric) == {"memory"}
    result = forestall("scan", "-", "--metric", "disk", stdin=ONE, check=False)
    assert result.returncode == 1 and 'no metric matches "disk"' in result.stderr


@pytest.mark.parametrize("options", ["--detector=online", "--window=24", "--aggregate=1,0,3"])
def test_scores_have_a_row_for_each_value(scores, options):
    metrics = {
        "cpu": np.where(during(T, DAY, 5 * HOUR), np.nan, load()),
        "hourly": np.where(T % HOUR == 0, load(1), np.nan),
        "late": np.where(T >= 3 * DAY, load(2), np.nan),
    }
    rows = scores(table(T, **metrics), options)
    assert list(rows)[:10] == ["timestamp", "node", "metric", "value", "expected", *SCORES]
    given = pd.DataFrame(metrics, index=T).stack().dropna()
    assert list(zip(zip(rows.t, rows.metric), rows.value)) == list(given.items())
    assert ((rows[SCORES] >= 0) & (rows[SCORES] <= 1)).all(axis=None)
    assert (rows.groupby("t").node_score.nunique() == 1).all()
    assert (rows.value - rows.expected).abs().median() < 3


@pytest.mark.parametrize(
    "aggregate, combine",
    [
        ("max", lambda parts: parts.max(axis=1)),
        ("min", lambda parts: parts.min(axis=1)),
        ("mean", lambda parts: parts.mean(axis=1)),
        ("1,0,3", lambda parts: parts @ [0.25, 0, 0.75]),
    ],
)
def test_aggregate_joins_the_three_scores(scores, aggregate, combine):
    rows = scores(ONE, "--aggregate", aggregate)
    assert rows.spike.max() > 0.5
    np.testing.assert_allclose(rows.score, combine(rows[SCORES[1:4]]), atol=2e-6)


def test_coarse_step_takes_means(scores):
    rows = scores(ONE, "--step=1h", "--metric=cpu")
    np.testing.assert_allclose(rows.value, load().reshape(-1, 6).mean(axis=1), rtol=1e-12)


def test_fine_step_invents_nothing_and_warns(forestall, scores):
    assert scores(ONE, "--step=1m", "--metric=cpu").value.tolist() == load().tolist()
    assert "--step is finer" in forestall("scan", "-", "--step=1m", stdin=ONE).stderr
    assert "--step" not in forestall("scan", "-", "--step=10m", stdin=ONE).stderr


def test_counters_are_scored_as_rates(scores):
    total = np.cumsum(load() * 600)
    text = table(T, sent_total=total, sent=total)
    for options, rate, level in [
        ([], "sent_total", "sent"),
        (["--counter=sent", "--gauge=*_total"], "sent", "sent_total"),
    ]:
        values = scores(text, *options).groupby("metric").value
        np.testing.assert_allclose(values.get_group(rate), load()[1:])
        np.testing.assert_allclose(values.get_group(level), total)


@pytest.mark.parametrize("name", ["in/a.csv", "in/../in/a.csv", "link.csv"])
@pytest.mark.parametrize("source", ["in", "in/a.csv"])
def test_scores_never_replace_the_input(forestall, tmp_path, source, name):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.csv").write_text(ONE)
    (tmp_path / "link.csv").symlink_to("in/a.csv")
    assert forestall("scan", source, "--scores", name, cwd=tmp_path, check=False).returncode == 2
    assert (tmp_path / "in/a.csv").read_text() == ONE


def test_scores_never_replace_the_report(forestall, tmp_path):
    with open(tmp_path / "out", "w") as out:
        result = forestall("scan", "-", "--scores", out.name, stdin=ONE, stdout=out, check=False)
    assert result.returncode == 2


def test_failed_write_keeps_the_old_scores(forestall, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))

    (tmp_path / "old").write_text("kept")
    options = {"stdin": ONE, "cwd": tmp_path, "preexec_fn": limit_files, "check": False}
    result = forestall("scan", "-", "--scores", "old", **options)
    assert result.returncode == 1 and "cannot write old" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_interrupted_scan_leaves_no_draft(tmp_path):
    (tmp_path / "a.csv").write_text(table(clock(30, 60), cpu=np.arange(30 * 1440) % 97))
    command = [PROGRAM, "scan", "a.csv", "--window=1000", "--scores=scores.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as scan:
        while scan.poll() is None and not list(tmp_path.glob("scores.csv.*")):
            time.sleep(0.01)
        time.sleep(0.01)
        scan.terminate()
    assert not list(tmp_path.glob("scores.csv.*"))


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_full_disk_fails(forestall, form):
    with open("/dev/full", "w") as full:
        result = forestall("scan", "-", "--format", form, stdin=ONE, stdout=full, check=False)
    assert result.returncode == 1 and "No space left" in result.stderr


def test_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [PROGRAM, "scan", "-"], input=ONE.encode(), stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, b"")


def test_names_are_no_formulas(forestall, scores):
    text = fleet(T, {"@web": {"=1+1": load()}})
    assert scores(text)[["node", "metric"]].values[0].tolist() == ["'@web", "'=1+1"]
    row = frame(forestall("scan", "-", "--format=csv", stdin=text).stdout).iloc[0]
    assert (row.node, row.metric, row.summary[:5]) == ("'@web", "'=1+1", "'=1+1")
    assert report(forestall, text)["incidents"][0]["node"] == "@web"


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_names_cannot_steer_the_terminal(forestall, tmp_path, form):
    name = os.fsdecode(b'a\x1b[2J\xff\xc2\x9b"b.csv')
    (tmp_path / name).write_text(table(T, **{"c\x1b\x9b\u202epu": load()}), encoding="utf-8")
    result = forestall("scan", tmp_path, "--format", form)
    assert "jumped" in result.stdout
    assert not re.search("[\x1b\x9b]", result.stdout + result.stderr)


def test_no_values_is_no_all_clear(forestall):
    result = forestall("scan", "-", stdin="timestamp,cpu\n", check=False)
    assert (result.returncode, result.stdout) == (1, "") and "no values" in result.stderr


@pytest.mark.parametrize("rows", [1, 2, 20])
def test_short_series_says_so(forestall, rows):
    found = report(forestall, table(T[:rows], cpu=load()[:rows]))
    assert not found["incidents"]
    assert [skipped["what"] for skipped in found["summary"]["skipped"]] == [
        "series too short to score"
    ]


@pytest.mark.parametrize("weeks", [-6000, -2923, 8000])
def test_any_century_scores_alike(forestall, weeks):
    start = MONDAY + weeks * 7 * DAY
    text = pd.DataFrame({"time": pd.to_datetime(start + T, unit="s"), "cpu": load()})
    worst = incidents(forestall, text.to_csv(index=False))[0]
    assert (worst["at"], worst["pattern"]) == (start - MONDAY + ONSET, "spike")


@pytest.mark.parametrize("options", ["--detector=online", "--detector=clouddet", "--step=366d"])
@pytest.mark.parametrize("nodes", ["aaa", "abc"])
def test_centuries_between_samples(scores, nodes, options):
    parts = [
        pd.DataFrame({"time": pd.to_datetime(T + start, unit="s"), "node": node, "cpu": load()})
        for node, start in zip(nodes, [-25000 * DAY, 0, 83000 * DAY])
    ]
    rows = scores(pd.concat(parts).to_csv(index=False), options)
    assert len(rows) == (3 if "step" in options else 3 * T.size)
    assert rows.value.mean() == pytest.approx(load().mean())


@pytest.mark.parametrize("scale", [1e-20, 1e-12, 1e9, 1e20])
def test_unit_does_not_matter(forestall, scale):
    worst = incidents(forestall, table(T, cpu=load() * scale))[0]
    told = re.match(r"cpu jumped to (\S{1,15}) \(usually (\S{1,15})\)", worst["summary"])
    numbers = [float(number.replace(",", "")) / scale for number in told.groups()]
    assert worst["at"] == ONSET and numbers == pytest.approx([90, 50], abs=4)


@pytest.mark.parametrize("scale", [1e-310, 1e-40, 1e35, 1e306])
def test_values_beyond_scoring_say_so(forestall, scores, scale):
    text = table(T, cpu=load() * scale)
    found = report(forestall, text)
    assert not found["incidents"] and "too large or small" in found["summary"]["skipped"][0]["what"]
    np.testing.assert_allclose(scores(text).value, load() * scale, rtol=1e-9)


@pytest.mark.parametrize("wild", [2.0**64, 9.9e37, -1e308])
def test_wild_value_does_not_spoil_the_usual(forestall, wild):
    text = table(T, cpu=np.where(T == ONSET, wild, load(jump=0)))
    metric = incidents(forestall, text)[0]["metrics"][0]
    assert metric["value"] == pytest.approx(wild, rel=1e-3)
    assert metric["expected"] == pytest.approx(50, abs=5)


@pytest.mark.parametrize("detector", ["online", "clouddet"])
def test_constants_are_calm(scores, detector):
    rows = scores(table(T, zero=0, tenth=0.1, huge=1e308), "--detector", detector)
    assert (rows[SCORES] == 0).all(axis=None) and (rows.value == rows.expected).all()


def test_many_brief_nodes(forestall):
    rows = [f"{MONDAY + 600 * n + 60 * i},n{n},{i}" for n in range(5000) for i in range(5)]
    found = report(forestall, "\n".join(["time,node,cpu", *rows]))
    assert len(found["nodes"]) == 5000 and not found["incidents"]


def test_many_metrics_make_one_incident(forestall):
    found = incidents(forestall, table(T, **{f"m{i}": load(i) for i in range(500)}), since=ONSET)
    assert (found[0]["at"], len(found[0]["metrics"])) == (ONSET, 500)
