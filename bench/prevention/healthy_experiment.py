"""Counts the agent's actions under a load that varies and never comes near a violation."""

import math
import random
import sys
from functools import partial
from pathlib import Path

from prevention import charts, results
from prevention.cgroup_experiment import APPS, intervening, parser_for, prepare_machine, run_all
from prevention.results import SCHEMES, Run
from prevention.rig import SLO_MS, running
from timing import ROOT, heading, row

STEADY_SHARE = 0.5
ARRIVAL_SECONDS = 5
OVERLAP = 2


def visiting_share(second: float, chance: random.Random) -> float:
    """A slow tide, a swell and noise. With the steady load, 0.5 to 1.4 times the calm rate."""
    tide, swell = (math.sin(2 * math.pi * second / period) for period in (400, 70))
    return 0.45 + 0.25 * tide + 0.1 * swell + chance.uniform(-0.08, 0.08)


def run_once(program: Path, app: str, scheme: str, seconds: int) -> Run:
    run = Run(app, "healthy", scheme, 1, SLO_MS, [], [])
    chance = random.Random(1)
    with running(APPS[app]) as rig:
        rig.begin(seconds, STEADY_SHARE)
        with intervening(rig, run, program):
            for second in range(0, seconds, ARRIVAL_SECONDS):
                rig.add_load(visiting_share(second, chance) / OVERLAP, OVERLAP * ARRIVAL_SECONDS)
                rig.run_until(min(second + ARRIVAL_SECONDS, seconds))
        rig.record(run, seconds)
    return run


def main(argv: list[str]) -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--app", nargs="+", choices=APPS, default=list(APPS))
    parser.add_argument("--scheme", choices=SCHEMES, default="predict")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--out", type=Path, default=ROOT / "build/prevention/healthy")
    given = parser.parse_args(argv)

    prepare_machine()
    seconds = round(60 * given.minutes)
    jobs = [partial(run_once, given.program, app, given.scheme, seconds) for app in given.app]
    if not run_all(jobs, len(jobs), given.out):
        sys.exit("a run failed")

    paths = (results.path_of(given.out, app, "healthy", given.scheme, 1) for app in given.app)
    runs = list(map(results.load, paths))
    columns = ["Application", "Minutes", "Seconds violated", "Predictions", "Actions"]
    heading("Healthy, varying load", *columns)
    for run in runs:
        counts = map(run.count, ("prediction", "action"))
        row(run.app, run.duration / 60, run.violated(), *counts)
    charts.draw_all(runs, given.out)
