"""Fits the numbers of src/detect/tuning.h to labelled sets, and tests how well that generalises.

Each search starts from round numbers, so that a set that is left out has no say in it.
"""

from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from driver import Driver, Results, Tuning
from labelled import Labelled, read_sets, show

# The sets hold few incidents, and a fit of more than these three does worse on a set left out.
BARS: dict[str, list[float]] = dict(
    over_habit=[1.75, 2, 2.25, 2.5], over_unit=[6, 8, 10], over_precedent=[1, 1.25, 1.5]
)
SCORE: Tuning = dict(
    run_weight=1,
    lasting_weight=1,
    away_weight=1,
    echo_cells=5,
    echo_weight=1,
    linger_weight=2,
    linger_cells=200,
    linger_cap=10,
)
NODE: Tuning = dict(
    company=1,
    crowd=0.5,
    node_over_habit=1,
    node_habit_gain=0.5,
    node_habit_cells=500,
    node_young_cells=200,
    node_echo_cells=10,
    node_dwell_weight=1,
    node_dwell_cells=50,
)

GENERATIONS, POPULATION, STRIDE = 10, 12, 0.3
RESTRAINT = 0.002  # the cost of a squared logarithmic step from the start
BUFFERS = 16


def mean(results: Results, measure: str) -> float:
    return float(np.mean([result[measure] for result in results.values()]))


def alarm_merit(results: Results) -> float:
    noise, deafness = mean(results, "false_week") - 0.45, 0.6 - mean(results, "recall")
    return mean(results, "f1") - 0.15 * max(noise, 0) - 0.5 * max(deafness, 0)


def score_merit(results: Results) -> float:
    return mean(results, "ap") + mean(results, "vus_pr")


def node_merit(results: Results) -> float:
    return mean(results, "f1") + mean(results, "vus_pr")


def search(merit: Callable[[Tuning], float], start: Tuning) -> Tuning:
    """An evolution strategy. Moving to the mean of the better half smooths over lucky values."""

    def tuning(steps: "np.ndarray") -> Tuning:  # type: ignore[type-arg]
        values = {
            name: value * float(np.exp(step)) for (name, value), step in zip(start.items(), steps)
        }
        return {
            name: min(value, 1) if name.endswith(("kept", "gain")) else value
            for name, value in values.items()
        }

    random, centre, half = np.random.default_rng(1), np.zeros(len(start)), POPULATION // 2
    weights = np.log(half + 0.5) - np.log(np.arange(1, half + 1))
    for generation in range(GENERATIONS):
        moves = random.normal(0, STRIDE * (1 - generation / GENERATIONS / 2), (half, len(start)))
        trials = centre + np.concatenate([moves, -moves])
        merits = [merit(tuning(trial)) - RESTRAINT * float(trial @ trial) for trial in trials]
        centre = np.average(trials[np.argsort(merits)[::-1][:half]], 0, weights)
    return tuning(centre)


def fit(program: Path, series: list[Labelled]) -> Tuning:
    driver = Driver(program, series)
    if series[0].table.shape[1] > 2:
        return search(lambda trial: node_merit(driver.run(trial, BUFFERS)), NODE)
    grid = [dict(zip(BARS, map(float, values))) for values in product(*BARS.values())]
    alarm = max(grid, key=lambda trial: alarm_merit(driver.run(trial, 0)))
    return alarm | search(lambda trial: score_merit(driver.run(alarm | trial, BUFFERS)), SCORE)


def run(program: Path, sets: Path) -> None:
    series = read_sets(sets)
    driver, held_out = Driver(program, series), {}
    for name in dict.fromkeys(one.set for one in series):
        held_out[name] = driver.run(fit(program, [one for one in series if one.set != name]))[name]
    print(f"\n## {sets.name}, each set with a tuning fitted to the others\n")
    show(held_out)
    tuning = fit(program, series)
    print(f"\n## {sets.name}, with a tuning fitted to all\n")
    show(driver.run(tuning))
    print(*(f"X({name}, {value:#.3g}F)" for name, value in tuning.items()), sep="\n")
