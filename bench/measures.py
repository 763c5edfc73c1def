"""Measures of accuracy, with no point adjustment.

VUS-PR (Paparrizos et al., 2022) follows TSB-AD's conventions: 250 rank-spaced thresholds, and
buffers up to a length that comes from the series' autocorrelation.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]  # type: ignore[type-arg]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

SLACK, JOIN, SPRAWL, WEEK = 3, 10, 100, 604800
THRESHOLDS = 250


def roc_curve(score: Floats, label: Flags) -> tuple[Floats, Floats]:
    """False and true positive rates at each distinct score."""
    order = np.argsort(-score)
    ends = np.append(np.flatnonzero(np.diff(score[order])), len(score) - 1)
    hits = np.cumsum(label[order])[ends]
    wrong = ends + 1 - hits
    return np.append(0, wrong / wrong[-1]), np.append(0, hits / hits[-1])


def buffer_length(values: Floats) -> int:
    """The lag of the highest autocorrelation peak, or 125 if that is not from 6 to 303."""
    x = values[:20000][np.isfinite(values[:20000])]
    x = x - x.mean()
    likeness = np.fft.irfft(np.abs(np.fft.rfft(x, 2 * len(x))) ** 2)[: min(401, len(x))]
    lags = np.arange(4, len(likeness) - 1)
    peaks = lags[(likeness[lags] > likeness[lags - 1]) & (likeness[lags] > likeness[lags + 1])]
    best = int(peaks[np.argmax(likeness[peaks])]) if len(peaks) else 0
    return best if 6 <= best <= 303 else 125


@dataclass(frozen=True)
class Tally:
    """One series' results."""

    vus_pr: float
    ap: float
    found: int
    false: float
    ranges: int
    weeks: float


def summarise(tallies: list[Tally]) -> dict[str, float]:
    """Curves are averaged over a set's series, and incidents are pooled."""
    found, false = sum(t.found for t in tallies), sum(t.false for t in tallies)
    ranges = sum(t.ranges for t in tallies)
    return {
        "vus_pr": float(np.mean([t.vus_pr for t in tallies])),
        "ap": float(np.mean([t.ap for t in tallies])),
        "f1": 2 * found / (found + false + ranges),
        "recall": found / ranges,
        "false_week": false / sum(t.weeks for t in tallies),
    }


class Truth:
    """All that depends on one series' labels alone."""

    def __init__(self, times: Integers, label: Flags, values: Floats) -> None:
        self.times, self.label = times, label
        steps = np.diff(times)
        self.weeks = float(len(times) * np.median(steps[steps > 0]) / WEEK)
        marked = np.flatnonzero(label)
        ranges = np.split(marked, np.flatnonzero(np.diff(marked) > JOIN) + 1)
        self.ranges = np.array([(cells[0], cells[-1]) for cells in ranges])
        reached = np.convolve(label, np.ones(2 * SLACK + 1), "same") > 0
        self.reached = np.append(0, np.cumsum(reached))
        self._lay_buffers(buffer_length(values))

    def _lay_buffers(self, window: int) -> None:
        edges = np.flatnonzero(np.diff(self.label.astype(int), prepend=0, append=0))
        first, last = edges[::2], edges[1::2] - 1
        at, far = np.arange(len(self.label)), [10**9] * 2
        before, after = np.append(np.negative(far), last), np.append(first, far)
        i, j = np.searchsorted(last, at), np.searchsorted(first, at, "right")
        gaps = np.sort([at - before[i + 1], at - before[i], after[j] - at, after[j + 1] - at], 0)
        self.near = np.flatnonzero(self.label | (gaps[0] <= window // 2))
        inside = self.label[self.near]
        nearest, second = np.where(inside, 0, gaps[0][self.near]), gaps[1][self.near]
        self.buffers = []
        for width in range(window + 1):
            half = width // 2
            kept = np.flatnonzero(nearest <= half)
            # Each buffer weighs at least sqrt(1/2), so two that overlap reach the cap of 1.
            credit = np.where(second[kept] <= half, 1, np.sqrt(1 - nearest[kept] / max(width, 1)))
            credit[inside[kept]] = 0
            opens = np.append(True, last[:-1] + half < first[1:] - half)
            starts = np.searchsorted(self.near[kept], np.maximum(first[opens] - half, 0))
            self.buffers.append((kept, credit, starts))

    def curves(self, score: Floats, every: int = 1) -> tuple[float, float]:
        """VUS-PR and average precision. A larger `every` estimates VUS-PR from fewer buffers."""
        falling, labelled = np.sort(-score), np.sort(-score[self.label])
        precisions = labelled.searchsorted(labelled, "right") / falling.searchsorted(
            labelled, "right"
        )
        cuts = falling[np.linspace(0, len(score) - 1, THRESHOLDS).astype(int)]
        alarms = falling.searchsorted(cuts, "right")
        enters = cuts.searchsorted(-score[self.near])
        core = np.bincount(enters[self.label[self.near]], minlength=THRESHOLDS).cumsum()
        areas = []
        for kept, credit, starts in self.buffers[every // 2 :: every] or self.buffers:
            soft = np.bincount(enters[kept], credit, THRESHOLDS).cumsum()
            first_flagged = np.minimum.reduceat(enters[kept], starts)
            found = np.bincount(first_flagged, minlength=THRESHOLDS).cumsum() / len(starts)
            recall = np.minimum((core + soft) / (core[-1] + soft / 2), 1) * found
            areas.append(np.diff(recall, prepend=0) @ ((core + soft) / alarms))
        return float(np.mean(areas)), float(precisions.mean())

    def match(self, starts: Integers, ends: Integers) -> tuple[int, float]:
        """Ranges found and false incidents, as docs/evaluate.md counts them. Ends are exclusive."""
        first = self.times.searchsorted(starts).clip(0, len(self.times) - 1)
        last = np.maximum(self.times.searchsorted(ends) - 1, first)
        hits = ((first <= self.ranges[:, 1:] + SLACK) & (last >= self.ranges[:, :1] - SLACK)).sum(1)
        inside = self.reached[last + 1] - self.reached[first]
        false = np.maximum(inside == 0, (last + 1 - first - inside) / SPRAWL).sum()
        return int((hits > 0).sum()), float(false + (hits - 1).clip(0).sum() / 4)

    def per_row(self, cell_times: Integers, scores: Floats) -> Floats:
        """Gives each row the score of its cell."""
        return scores[(cell_times.searchsorted(self.times, "right") - 1).clip(0)]

    def tally(self, curves: tuple[float, float], starts: Integers, ends: Integers) -> Tally:
        return Tally(*curves, *self.match(starts, ends), len(self.ranges), self.weeks)
