"""One latency chart for each fault, with a panel for each application."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter
from prevention.results import LABELS, Run, by_case

COLOURS = {"none": "#999999", "reactive": "#e69f00", "predict": "#0072b2", "manual": "#009e73"}
# Text stays text and ids are fixed, so the files are small and change only with the data.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "forestall", "font.size": 9}


def median_run(repeats: list[Run]) -> Run:
    return sorted(repeats, key=Run.violated)[len(repeats) // 2]


def draw_panel(axes: Axes, schemes: dict[str, list[Run]]) -> None:
    for scheme, repeats in schemes.items():
        run = median_run(repeats)
        seconds = [(index + 0.5) * run.step for index in range(len(run.latency_ms))]
        axes.plot(seconds, run.latency_ms, color=COLOURS[scheme], lw=1.1, label=LABELS[scheme])
    axes.axhline(run.slo_ms, color="#b00020", lw=0.8, ls="--", label="SLO")
    for index, (start, end) in enumerate(run.injections):
        axes.axvspan(start, end, color="#f0f0f0", lw=0, label=None if index else "Fault")
    axes.set_title(f"{run.app}, {run.fault}", loc="left")
    axes.set(xlim=(0, run.duration), ylabel="Latency (ms)")
    axes.set_yscale("log", nonpositive="mask")
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.spines[["top", "right"]].set_visible(False)


def draw_all(runs: list[Run], folder: Path, prefix: str = "prevention") -> None:
    """Writes PREFIX-FAULT.svg. Each line is the repeat with the median violation time."""
    for fault in {run.fault for run in runs}:
        cases = by_case(run for run in runs if run.fault == fault)
        with matplotlib.rc_context(STYLE):
            figure = Figure(figsize=(8, 0.6 + 2.1 * len(cases)), layout="constrained")
            panels = figure.subplots(len(cases), squeeze=False)[:, 0]
            for axes, schemes in zip(panels, cases.values()):
                draw_panel(axes, schemes)
            panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=6, frameon=False)
            panels[-1].set_xlabel("Seconds")
            figure.savefig(folder / f"{prefix}-{fault}.svg", metadata={"Date": None})
