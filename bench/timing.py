"""Times commands, and prints the results as Markdown tables."""

import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

ROOT = Path(__file__).parents[1]
REPEATS = 3

Word = str | int | Path


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    mebibytes: float


def run_once(*command: Word, stdin: IO[bytes] | None = None) -> Cost:
    # A child of this process would inherit its peak memory, so GNU time stands between.
    with tempfile.NamedTemporaryFile("r") as figures:
        started = time.perf_counter()
        subprocess.run(
            ["/usr/bin/time", "-o", figures.name, "-f", "%U %S %M", *map(str, command)],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        wall = time.perf_counter() - started
        user, system, kibibytes = map(float, figures.read().split())
    return Cost(user + system, wall, kibibytes / 1024)


def best(*command: Word, repeats: int = REPEATS) -> Cost:
    return min((run_once(*command) for _ in range(repeats)), key=lambda cost: cost.wall)


def output(*command: Word) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout.decode()


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str | float) -> None:
    texts = (
        f"{cell:.3g}"
        if isinstance(cell, float) and cell < 1000
        else f"{cell:,.0f}"
        if not isinstance(cell, str)
        else cell
        for cell in cells
    )
    print("| " + " | ".join(texts) + " |", flush=True)
