"""Repeats CloudDet's evaluation (its section 6.1): ROC curves, and time against series length.

The three scikit-learn methods get each point with the four before it, and are fitted to the whole
series, so they see the future. One-Class SVM is fitted to at most 2,000 points of a labelled
series, and robust covariance to 20,000; in the timings, both take every point.
"""

import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from accuracy import scan
from labelled import Labelled, read_sets
from measures import Floats, roc_curve
from sklearn.covariance import EllipticEnvelope
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import OneClassSVM
from threadpoolctl import threadpool_limits
from timing import best, heading, row

HISTORY = 5
RATES = np.linspace(0, 1, 101)
LENGTHS = (1_000, 10_000, 100_000)


def windows(values: Floats) -> Floats:
    # A little noise keeps flat stretches from making the covariance singular.
    noise = np.random.default_rng(1).normal(0, 1e-3, len(values))
    scaled = (values - values.mean()) / (values.std() or 1) + noise
    padded = np.append(np.full(HISTORY - 1, scaled[0]), scaled)
    return np.lib.stride_tricks.sliding_window_view(padded, HISTORY)


def sample(points: Floats, most: int | None) -> Floats:
    return points[:: -(-len(points) // most)] if most else points


def svm(points: Floats, most: int | None = 2000) -> Floats:
    return -OneClassSVM(nu=0.05).fit(sample(points, most)).score_samples(points)


def covariance(points: Floats, most: int | None = 20000) -> Floats:
    return -EllipticEnvelope(random_state=1).fit(sample(points, most)).score_samples(points)


def lof(points: Floats, most: int | None = None) -> Floats:
    return -LocalOutlierFactor(20).fit(points).negative_outlier_factor_


PEERS = {"One-Class SVM": svm, "Robust covariance": covariance, "LOF": lof}


def mean_curve(
    series: list[Labelled], method: Callable[[Labelled], Floats]
) -> tuple[Floats, dict[str, float]]:
    """The mean ROC curve over the sets, and each set's mean area."""
    curves: dict[str, list[Floats]] = {}
    areas: dict[str, list[float]] = {}
    for one in series:
        false, true = roc_curve(method(one), one.truth.label)
        curves.setdefault(one.set, []).append(np.interp(RATES, false, true))
        areas.setdefault(one.set, []).append(float(np.diff(false) @ (true[1:] + true[:-1]) / 2))
    curve = np.mean([np.mean(each, axis=0) for each in curves.values()], axis=0)
    return curve, {name: float(np.mean(each)) for name, each in areas.items()}


def draw(curves: dict[str, Floats], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "forestall", "font.size": 10})
    figure, axes = plt.subplots(figsize=(6, 4.8))
    styles = {
        "online": ("#0072b2", "-"),
        "One-Class SVM": ("#009e73", "--"),
        "Robust covariance": ("#cc79a7", "-."),
        "LOF": ("#555555", ":"),
    }
    for name, curve in curves.items():
        window = int(name.split()[-1]) if name not in styles else 0
        colour, dashes = styles.get(name) or (plt.cm.Oranges(0.25 + window / 75), "-")
        label = name if window in (0, 5, 50) else None
        axes.plot(RATES, curve, dashes, color=colour, linewidth=1 if window else 2, label=label)
    axes.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, 1), ylim=(0, 1))
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, bbox_inches="tight", metadata={"Date": None, "Creator": None})


def accuracy(program: Path, sets: Path, scratch: Path, figure: Path) -> None:
    def ours(*options: str | int, one: Labelled) -> Floats:
        return scan(program, one, scratch, *options)[0]

    def theirs(peer: Callable[[Floats], Floats], one: Labelled) -> Floats:
        return peer(windows(one.table.iloc[:, 1].ffill().bfill().to_numpy(float)))

    methods = {"online": partial(ours)}
    for window in range(5, 55, 5):
        methods[f"clouddet, L = {window}"] = partial(
            ours, "--detector", "clouddet", "--window", window
        )
    methods.update({name: partial(theirs, peer) for name, peer in PEERS.items()})
    series, curves = read_sets(sets), {}
    heading("ROC AUC", "Method", *dict.fromkeys(one.set for one in series), "Mean")
    for name, method in methods.items():
        curves[name], areas = mean_curve(series, lambda one: method(one=one))
        row(name, *(f"{area:.2f}" for area in [*areas.values(), np.mean([*areas.values()])]))
    draw(curves, figure)


def speed(program: Path, scratch: Path) -> None:
    heading("Seconds for one series", "Method", *(f"{length:,} points" for length in LENGTHS))
    t = np.arange(max(LENGTHS))
    values = 10 * np.sin(2 * np.pi * t / 24) + np.random.default_rng(1).normal(size=len(t))
    table = pd.DataFrame({"timestamp": 1_500_000_000 + 3600 * t, "value": values.round(3)})
    for length in LENGTHS:
        table[:length].to_csv(scratch / f"{length}.csv", index=False)
    for detector in ("online", "clouddet"):
        costs = (
            best(program, "scan", scratch / f"{n}.csv", "--detector", detector) for n in LENGTHS
        )
        row(f"{detector}, the whole command", *(cost.wall for cost in costs))
    for name, peer in PEERS.items():
        spent = []
        for length in LENGTHS:
            started = time.perf_counter()
            peer(windows(values[:length]), None)
            spent.append(time.perf_counter() - started)
        row(name, *spent)


def run(program: Path, sets: Path, scratch: Path, figure: Path) -> None:
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        accuracy(program, sets, scratch, figure)
        speed(program, scratch)
