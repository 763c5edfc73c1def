"""The record of one run, as it is saved, and the figures that follow from it."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

SCHEMES = {"none": "No intervention", "reactive": "Reactive", "predict": "Prediction"}
LABELS = {**SCHEMES, "manual": "Maximum, by hand"}
STEP = 0.5


@dataclass
class Allowance:
    """One limit of one target over a run, in cores or bytes."""

    target: str
    resource: str  # "cpu" or "memory"
    original: float
    most: float
    changes: list[tuple[float, float]] = field(default_factory=list)  # second, new limit

    def note(self, second: float, limit: float) -> None:
        if limit != (self.changes[-1][1] if self.changes else self.original):
            self.changes.append((round(second, 2), limit))

    def at(self, second: float) -> float:
        return [self.original, *(limit for since, limit in self.changes if since <= second)][-1]

    def extra(self, duration: float) -> float:
        """The limit above the original, integrated over the run."""
        ends = [second for second, _ in self.changes[1:]] + [duration]
        return sum(
            max(limit - self.original, 0) * max(end - second, 0)
            for (second, limit), end in zip(self.changes, ends)
        )


@dataclass
class Run:
    """Times are seconds from the start of the run."""

    app: str
    fault: str
    scheme: str
    repeat: int
    slo_ms: float
    injections: list[tuple[float, float]]  # start, end
    latency_ms: list[float]  # one for each step, from latency_trace()
    allowances: list[Allowance] = field(default_factory=list)
    journal: list[dict[str, Any]] = field(default_factory=list)
    started: float = 0  # Unix time, to place the journal's entries
    step: float = STEP

    @property
    def duration(self) -> float:
        return len(self.latency_ms) * self.step

    def violated(self, start: float = 0, end: float = math.inf) -> float:
        return self.step * sum(
            latency > self.slo_ms
            for index, latency in enumerate(self.latency_ms)
            if start <= index * self.step < end
        )

    def violated_by_injection(self) -> list[float]:
        """A backlog outlasts its fault, so an injection answers for all until the next."""
        starts = [start for start, _ in self.injections]
        return [self.violated(*span) for span in zip(starts, starts[1:] + [math.inf])]

    def extra(self, resource: str) -> float:
        return sum(a.extra(self.duration) for a in self.allowances if a.resource == resource)

    def share_of_maximum(self) -> float:
        """Of the limit that was raised most, so that idle targets do not flatter the figure."""
        shares = (
            a.extra(self.duration) / ((a.most - a.original) * self.duration)
            for a in self.allowances
            if a.most > a.original
        )
        return max(shares, default=0)

    def began_raised(self) -> bool:
        """Whether the last injection met a limit that had not been given back, and so was easy."""
        return any(a.at(self.injections[-1][0]) > 1.01 * a.original for a in self.allowances)

    def count(self, kind: str) -> int:
        return sum(entry["kind"] == kind for entry in self.journal)


def latency_trace(
    requests: Iterable[tuple[float, float]], duration: float, step: float = STEP
) -> list[float]:
    """The mean milliseconds of the requests that were answered in each step.

    A request is the second when it was due and the second when it was answered, which is infinite
    if it never was. A step with no answer gets the age of the oldest request that is waiting.
    """
    steps = round(duration / step)
    answered: list[list[float]] = [[] for _ in range(steps)]
    oldest = [0.0] * steps
    for due, done in requests:
        last = steps if done >= steps * step else math.floor(done / step)
        if 0 <= last < steps:
            answered[last].append(done - due)
        for index in range(max(math.floor(due / step), 0), last):
            oldest[index] = max(oldest[index], (index + 1) * step - due)
    return [
        round(1000 * (sum(times) / len(times) if times else age), 2)
        for times, age in zip(answered, oldest)
    ]


def path_of(folder: Path, app: str, fault: str, scheme: str, repeat: int) -> Path:
    return folder / f"{app}-{fault}-{scheme}-{repeat}.json"


def save(run: Run, folder: Path) -> None:
    """A file is whole or absent, so an interrupted experiment can resume from those it finds."""
    folder.mkdir(parents=True, exist_ok=True)
    path = path_of(folder, run.app, run.fault, run.scheme, run.repeat)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(asdict(run)))
    partial.replace(path)


def load(path: Path) -> Run:
    fields = json.loads(path.read_text())
    fields["allowances"] = [Allowance(**allowance) for allowance in fields["allowances"]]
    return Run(**fields)


def load_all(folder: Path) -> list[Run]:
    return [load(path) for path in sorted(folder.glob("*-*-*-*.json"))]


def by_case(runs: Iterable[Run]) -> dict[tuple[str, str], dict[str, list[Run]]]:
    """The repeats of each scheme, for each application and fault."""
    cases: dict[tuple[str, str], dict[str, list[Run]]] = {}
    order = list(LABELS)
    for run in sorted(runs, key=lambda run: (run.app, run.fault, order.index(run.scheme))):
        cases.setdefault((run.app, run.fault), {}).setdefault(run.scheme, []).append(run)
    return cases
