"""Measures `forestall scan` on labelled sets, from outside. Each series is scanned on its own."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from labelled import Labelled, read_sets, show
from measures import Floats, Integers, Tally, summarise
from timing import Word, output


def seconds(times: "list[str] | pd.Index") -> Integers:
    return (
        pd.to_datetime(pd.Series(times, dtype=object), utc=True).astype("int64").to_numpy()
        // 10**9
    )


def scan(
    program: Path, one: Labelled, scratch: Path, *options: Word
) -> tuple[Floats, Integers, Integers]:
    """Each row's score, and the incidents' starts and ends."""
    source, scores = scratch / "series.csv", scratch / "scores.csv"
    one.table.to_csv(source, index=False)
    report = json.loads(
        output(program, "scan", source, "--format", "json", "--scores", scores, *options)
    )
    cells = (
        pd.read_csv(scores, usecols=["timestamp", "node_score"])
        .groupby("timestamp")
        .node_score.first()
    )
    incidents = [incident for incident in report["incidents"] if incident["pattern"] != "silent"]
    starts, ends = (seconds([incident[key] for incident in incidents]) for key in ("start", "end"))
    per_row = one.truth.per_row(seconds(cells.index), np.asarray(cells))
    return per_row, starts, ends + report["summary"]["step_seconds"]


def run(program: Path, sets: Path, scratch: Path) -> None:
    series = read_sets(sets)
    for detector in ("online", "clouddet"):
        tallies: dict[str, list[Tally]] = {}
        for one in series:
            score, starts, ends = scan(program, one, scratch, "--detector", detector)
            tallies.setdefault(one.set, []).append(
                one.truth.tally(one.truth.curves(score), starts, ends)
            )
        print(f"\n## Accuracy of {detector} on {sets.name}\n")
        show({name: summarise(each) for name, each in tallies.items()})
