"""How well `replay` foresees and explains the faults of the simulated applications."""

import csv
import json
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from timing import heading, output, row

SLO_MS = {"three-tier": 200, "stream": 20}
KINDS = ["leak", "bottleneck", "hog"]
LIMITS = ["--limit", "mem_used=mem_limit", "--limit", "cpu_used=cpu_limit"]
# Without its ceilings, a trace would not have their columns either.
NO_LIMITS = [
    f"--metric={glob}" for glob in "*_used cpu_[stp]* mem_[cp]* page* swap* disk* net*".split()
]
RESOURCES = {"cpu_used": ("cpu_",), "mem_used": ("mem_", "page_faults", "swapped")}
ENOUGH_LEAD = 30
AFTERMATH = 120
DAY = 86400

Report = dict[str, Any]


@dataclass(frozen=True)
class Case:
    application: str
    kind: str | None
    seed: int
    step: int


@dataclass(frozen=True)
class Outcome:
    kind: str
    is_first: bool
    lead: float
    is_located: bool
    is_told_apart: bool


@dataclass(frozen=True)
class Result:
    outcomes: list[Outcome]
    false_alerts: int
    healthy_days: float


def seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def judge(report: Report, faults: list[dict[str, str]]) -> Result:
    outcomes: list[Outcome] = []
    spans = [(seconds(fault["start"]), seconds(fault["end"])) for fault in faults]
    for fault, (start, end) in zip(faults, spans):
        first = next((v for v in report["violations"] if start <= seconds(v["start"]) <= end), None)
        if first is None:
            continue
        is_timely = seconds(first["start"]) - first["lead_seconds"] >= start
        outcomes.append(
            Outcome(
                fault["kind"],
                not outcomes,
                first["lead_seconds"] * is_timely,
                first.get("node") == fault["node"]
                and first["metrics"][0].startswith(RESOURCES[fault["metric"]]),
                first.get("cause") == ("workload" if fault["kind"] == "bottleneck" else "fault"),
            )
        )
    summary = report["summary"]
    aftermath = max(AFTERMATH, 2 * summary["step_seconds"])
    false_alerts = sum(
        not any(start <= seconds(alert["time"]) <= end + aftermath for start, end in spans)
        for alert in report["alerts"]
    )
    healthy = seconds(summary["to"]) - seconds(summary["from"])
    healthy -= sum(end + aftermath - start for start, end in spans)
    return Result(outcomes, false_alerts, healthy * summary["nodes"] / DAY)


def replay(program: Path, scratch: Path, case: Case) -> tuple[Result, Result]:
    """With the ceilings known, and without."""
    stem = scratch / "-".join(map(str, vars(case).values()))
    trace, truth = stem.with_suffix(".csv"), stem.with_suffix(".truth")
    options = f"--application {case.application} --seed {case.seed} --step {case.step} "
    options += f"--fault {case.kind} --faults 3" if case.kind else "--faults 0 --duration 6h"
    with trace.open("w") as file:
        command = [str(program), "simulate", *options.split(), "--truth", str(truth)]
        subprocess.run(command, stdout=file, check=True)
    faults = list(csv.DictReader(truth.read_text().splitlines()))
    common = ["--slo", f"latency_ms>{SLO_MS[case.application]}", "--format", "json"]
    known, unknown = (
        judge(json.loads(output(program, "replay", trace, *common, *limits)), faults)
        for limits in (LIMITS, NO_LIMITS)
    )
    trace.unlink()
    return known, unknown


def share(hits: list[bool]) -> str:
    return f"{100 * sum(hits) / len(hits):.1f}% of {len(hits)}"


def measures(results: dict[Case, Result], by_kind: bool) -> dict[str, str]:
    outcomes = [outcome for result in results.values() for outcome in result.outcomes]
    groups = {"": outcomes}
    if by_kind:
        groups = {f", {kind}": [o for o in outcomes if o.kind == kind] for kind in KINDS}
    figures = {}
    for name, group in groups.items():
        gradual = [outcome for outcome in group if outcome.kind != "hog"]
        for title, is_first in [("Repeated", False), ("First-time", True)] * bool(gradual):
            leads = [outcome.lead for outcome in gradual if outcome.is_first == is_first]
            figures[f"{title} gradual faults foreseen 30 s ahead{name}"] = share(
                [lead >= ENOUGH_LEAD for lead in leads]
            )
            figures[f"{title}: median lead{name}"] = f"{median(leads):.0f} s"
        figures[f"Right node and resource{name}"] = share([o.is_located for o in group])
        figures[f"Workload told from fault{name}"] = share([o.is_told_apart for o in group])
    for title, has_faults in [("on healthy load", False), ("between faults", True)]:
        runs = [result for case, result in results.items() if bool(case.kind) == has_faults]
        alerts, days = sum(r.false_alerts for r in runs), sum(r.healthy_days for r in runs)
        figures[f"False alerts a component-day, {title}"] = f"{alerts / days:.2f} over {days:.0f}"
    return figures


def run(
    program: Path,
    scratch: Path,
    seeds: range = range(1001, 1051),
    steps: tuple[int, ...] = (5, 15, 60),
    by_kind: bool = False,
) -> None:
    tables: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
    for step in steps:
        cases = [Case(*each, step) for each in product(SLO_MS, [*KINDS, None], seeds)]
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(lambda case: replay(program, scratch, case), cases))
        for table, column in zip(tables, zip(*results)):
            for name, figure in measures(dict(zip(cases, column)), by_kind).items():
                table[name].append(figure)
    for table, ceilings in zip(tables, ["known", "unknown"]):
        title = f"Prediction with the ceilings {ceilings}, {len(seeds)} seeds"
        heading(title, "Measure", *(f"{step} s samples" for step in steps))
        for name, figures in table.items():
            row(name, *figures)
