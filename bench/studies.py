"""PREPARE's studies of its model as a chart and a table, the model's cost, and real servers."""

import io
import json
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from timing import best, heading, output, row

STUDIES = {
    "Scope of a model": {"paper": "per component", "monolithic": "monolithic"},
    "Markov chain": {"paper": "2-dependent", "simple": "simple"},
    "Confirmation": {name: name for name in ["1 of 4", "2 of 4", "3 of 4"]},
    "Sampling interval": {"1 s": "1 s", "paper": "5 s", "10 s": "10 s"},
}
CASES = {"leak": "Leak, stream pipeline", "bottleneck": "Bottleneck, three tiers"}
COLOURS = ["#0072b2", "#d55e00", "#009e73"]


def draw(rates: pd.DataFrame, path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "forestall", "font.size": 9})
    figure, grid = plt.subplots(2, 4, figsize=(11, 5.2), sharex=True, sharey=True)
    for (case, case_title), panels in zip(CASES.items(), grid):
        for (title, variants), axes in zip(STUDIES.items(), panels):
            for (variant, label), colour in zip(variants.items(), COLOURS):
                line = rates[(rates["case"] == case) & (rates.variant == variant)]
                axes.plot(line.lookahead, 100 * line.true_positive_rate, color=colour, label=label)
                axes.plot(line.lookahead, 100 * line.false_alarm_rate, "--", color=colour)
            axes.grid(alpha=0.3)
            if case == "leak":
                axes.set_title(title)
                axes.legend(loc="center left", frameon=False)
        panels[0].set_ylabel(f"{case_title} (%)")
    figure.supxlabel("Look-ahead (s). Solid: true-positive rate. Dashed: false-alarm rate.")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None})


def paper_studies(driver: Path, chart: Path) -> None:
    rates = pd.read_csv(io.StringIO(output(driver)))
    draw(rates, chart)
    points = [(case, ahead) for case in CASES for ahead in (10, 30, 90)]
    heading(
        "PREPARE's model: true-positive / false-alarm rate in %",
        "Variant",
        *(f"{case}, {ahead} s" for case, ahead in points),
    )
    for variant, lines in rates.groupby("variant", sort=False):
        by_point = lines.set_index(["case", "lookahead"])
        cells = (by_point.loc[point] for point in points)
        row(
            str(variant),
            *(f"{100 * c.true_positive_rate:.0f} / {100 * c.false_alarm_rate:.1f}" for c in cells),
        )


def speed(build: Path, scratch: Path) -> None:
    prediction, training = map(float, output(build / "bench/model_studies", "speed").split(","))
    heading("Cost of the model, 13 attributes", "Work", "Microseconds")
    row("A prediction of 24 steps, with its ranked causes", prediction)
    row("Training on 600 samples", training)

    heading("replay", "Trace", "Samples", "CPU s", "ns a sample", "MiB")
    trace = scratch / "application.csv"
    for name, faults in [("4 hours", 6), ("8 days", 300)]:
        text = output(
            build / "forestall", "simulate", "--application=three-tier", "--faults", faults
        )
        trace.write_text(text)
        limits = ["--limit=mem_used=mem_limit", "--limit=cpu_used=cpu_limit"]
        cost = best(build / "forestall", "replay", trace, "--slo=latency_ms>200", *limits)
        samples = 16 * (text.count("\n") - 1)
        row(f"{name}, {faults} faults", samples, cost.cpu, 1e9 * cost.cpu / samples, cost.mebibytes)


def real_servers(program: Path, sets: Path) -> None:
    heading(
        "replay with label>0 as the SLO",
        *["Set", "Node-days", "Violations", "Foreseen", "With a cause named", "False alerts"],
    )
    for folder in sorted(path for path in sets.iterdir() if path.is_dir()):
        reports = [
            json.loads(output(program, "replay", path, "--slo", "label>0", "--format", "json"))
            for path in sorted(folder.glob("*.csv"))
        ]
        violations = [violation for report in reports for violation in report["violations"]]
        spans = [
            pd.Timestamp(r["summary"]["to"]) - pd.Timestamp(r["summary"]["from"]) for r in reports
        ]
        row(
            folder.name,
            round(sum(span.total_seconds() for span in spans) / 86400),
            len(violations),
            sum(violation["lead_seconds"] > 0 for violation in violations),
            sum("node" in violation for violation in violations),
            sum(report["accuracy"]["false_alerts"] for report in reports),
        )
