"""Runs the online detector with any tuning, through bench/tune_driver.c."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from labelled import Labelled
from measures import Tally, summarise
from numpy.typing import NDArray

Tuning = dict[str, float]
Results = dict[str, dict[str, float]]  # for each set


class Driver:
    def __init__(self, program: Path, series: list[Labelled]) -> None:
        self.series = series
        command = [program, *(one.path for one in series)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        pairs = (pair.split("=") for pair in self.replies.readline().decode().split())
        self.defaults = {name: float(value) for name, value in pairs}
        self.cells: dict[Path, NDArray[Any]] = {}

    def _read(self, kind: str) -> NDArray[Any]:
        size = int.from_bytes(self.replies.read(8), "little")
        return np.frombuffer(self.replies.read(size), kind)

    def _tally(self, one: Labelled, buffers: int) -> Tally:
        times, scores, spans = self._read("i8"), self._read("f4"), self._read("i8")
        if one.path not in self.cells:
            self.cells[one.path] = one.truth.per_row(
                times, np.arange(len(times), dtype=float)
            ).astype(int)
        curves = one.truth.curves(scores[self.cells[one.path]], buffers) if buffers else (0, 0)
        return one.truth.tally(
            curves, times[spans[::2]], times[spans[1::2]] + np.diff(times[:99]).min()
        )

    def run(self, changes: Tuning, buffers: int = 1) -> Results:
        """`buffers` is Truth.curves' `every`, or 0 to leave the curves out."""
        tuning = [changes.get(name, value) for name, value in self.defaults.items()]
        self.requests.write(np.array(tuning, "f4").tobytes())
        self.requests.flush()
        tallies: dict[str, list[Tally]] = {}
        for one in self.series:
            tallies.setdefault(one.set, []).append(self._tally(one, buffers))
        return {name: summarise(each) for name, each in tallies.items()}
