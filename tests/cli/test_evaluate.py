"""`evaluate`: its measures, the ways to write labels, and the drawing."""

import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from fleet import DAY, HOUR, MONDAY, clock, during, wave

T = clock(6, 600)


def labelled(node, seed):
    """Two labelled ranges, of which only the first shows in the data."""
    noise = np.random.default_rng(seed).normal(0, 1, (2, T.size))
    shown = during(T, 4 * DAY + 5 * seed * HOUR, HOUR)
    return pd.DataFrame(
        {
            "timestamp": MONDAY + T,
            "node": node,
            "cpu": (50 + 5 * wave(T) + noise[0] + 40 * shown).round(2),
            "memory": (20 + noise[1]).round(2),
            "label": (shown | during(T, 3 * DAY, HOUR)).astype(int),
        }
    )


WIDE = pd.concat([labelled("a", 1), labelled("b", 2)], ignore_index=True)


def evaluate(forestall, rows, *options, check=True):
    text = rows.to_csv(index=False)
    return forestall("evaluate", "-", "--label=label", *options, stdin=text, check=check)


def measures(forestall, rows, *options):
    return json.loads(evaluate(forestall, rows, "--format=json", *options).stdout)


def relabel(no, yes):
    return WIDE.assign(label=WIDE.label.map({0: no, 1: yes}))


def long_with_label_column(marked_metrics):
    rows = WIDE.melt(["timestamp", "node", "label"], var_name="metric")
    return rows.assign(label=rows.label * rows.metric.isin(marked_metrics))


FORMS = {
    "true and false": relabel("False", "TRUE"),
    "yes and no": relabel("no", "yes"),
    "words": relabel("Normal", "Anomaly"),
    "empty cells": relabel("", "1"),
    "decimals": relabel(0.0, 2.0),
    "capitals": WIDE.rename(columns={"label": "LABEL"}),
    "long, a metric": WIDE.melt(["timestamp", "node"], var_name="metric"),
    "long, a column": long_with_label_column(["cpu", "memory"]),
    "long, one metric marked": long_with_label_column(["cpu"]),
}


@pytest.mark.parametrize("options", [[], ["--metric=cpu"]])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_labels_agree(forestall, form, options):
    assert measures(forestall, FORMS[form], *options) == measures(forestall, WIDE, *options)


def test_counts_and_incidents(forestall):
    found = measures(forestall, WIDE)
    assert found["summary"] == {
        "nodes": 2, "points": 2 * T.size, "anomalous_points": 24, "labelled_incidents": 4,
    }  # fmt: skip
    online, clouddet = found["detectors"]
    assert (online["detector"], clouddet["detector"]) == ("online", "clouddet")
    assert (online["precision"], online["recall"], online["f1"]) == (1, 0.5, 0.6667)
    assert clouddet["suggested"]["f1"] >= clouddet["f1"]
    rows = [line.split() for line in evaluate(forestall, WIDE).stdout.splitlines()]
    assert ["online", "0.5", "1.00", "0.50", "0.67", "0.00"] in rows
    assert rows[-1][0] == "Suggested"


def by_definition(rows):
    """ROC AUC and average precision."""
    marked, others = (rows.node_score[rows.label == label].values for label in [1, 0])
    area = (1 + np.sign(marked[:, None] - others).mean()) / 2
    return area, np.mean([rows.label[rows.node_score >= score].mean() for score in marked])


@pytest.mark.parametrize("options", [[], ["--from=2026-01-07"]])
@pytest.mark.parametrize("detector", ["online", "clouddet"])
def test_measures_follow_from_the_scores_of_scan(forestall, tmp_path, detector, options):
    options = ["--detector", detector, *options]
    text = WIDE.drop(columns="label").to_csv(index=False)
    forestall("scan", "-", "--scores", tmp_path / "scores", *options, stdin=text)
    scores = pd.read_csv(tmp_path / "scores").query("metric == 'cpu'")
    scores["timestamp"] = pd.to_datetime(scores.timestamp).astype("int64") // 10**9
    expected = np.mean([by_definition(rows) for _, rows in scores.merge(WIDE).groupby("node")], 0)
    (found,) = measures(forestall, WIDE, *options)["detectors"]
    assert [found["roc_auc"], found["average_precision"]] == pytest.approx(expected, abs=1e-3)


def test_node_with_only_empty_labels_is_normal(forestall):
    found = measures(forestall, pd.concat([WIDE, labelled("c", 3).assign(label="")]))
    assert (found["summary"]["nodes"], found["summary"]["labelled_incidents"]) == (3, 4)
    assert found["detectors"][0]["precision"] == 0.6667


def test_threads_change_nothing(forestall):
    assert measures(forestall, WIDE, "--threads=1") == measures(forestall, WIDE, "--threads=3")


@pytest.mark.parametrize(
    "rows, message",
    [
        (WIDE.drop(columns="label"), 'no column named "label"'),
        (WIDE.drop(columns=["cpu", "memory"]), "no metric to score"),
        (WIDE.assign(label=0), "both normal and anomalous"),
        (relabel("0", "maybe"), ':434: "maybe" in column "label" is no label'),
    ],
)
def test_unusable_labels_stop_the_run(forestall, tmp_path, rows, message):
    result = evaluate(forestall, rows, "--svg", tmp_path / "curves.svg", check=False)
    assert result.returncode == 1 and message in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", ["", "--label=", "--label=x --svg=-", "--label=x --format=csv"])
def test_wrong_usage(forestall, options):
    assert forestall("evaluate", "-", *options.split(), check=False).returncode == 2


def test_curves_enclose_the_areas_reported(forestall, tmp_path):
    (tmp_path / "a.csv").write_text(WIDE.to_csv(index=False))
    options = ["--label=label", "--format=json", "--svg", tmp_path / "curves.svg"]
    result = forestall("evaluate", tmp_path, *options)
    assert result.stderr == ""
    areas = []
    for line in ElementTree.parse(tmp_path / "curves.svg").iterfind(".//{*}polyline"):
        x, y = np.array([point.split(",") for point in line.get("points").split()], float).T
        areas.append(1 - np.diff(x) @ y[1:] / x[-1] ** 2)
    found = json.loads(result.stdout)["detectors"]
    expected = [one[key] for key in ["roc_auc", "average_precision"] for one in found]
    assert areas == pytest.approx(expected, abs=0.01)
