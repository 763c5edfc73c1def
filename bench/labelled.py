"""Reads labelled sets: SETS/<set>/<series>.csv, with the columns timestamp,<metric...>,label."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from measures import Truth
from timing import row


@dataclass(frozen=True)
class Labelled:
    path: Path
    table: pd.DataFrame  # without the labels
    truth: Truth

    @property
    def set(self) -> str:
        return self.path.parent.name


def read_sets(folder: Path) -> list[Labelled]:
    series = []
    for path in sorted(folder.glob("*/*.csv")):
        table = pd.read_csv(path).sort_values("timestamp", kind="stable")
        label = table.pop("label").to_numpy() > 0
        values = table.iloc[:, 1].ffill().bfill().to_numpy(float)
        series.append(Labelled(path, table, Truth(table.timestamp.to_numpy(), label, values)))
    if not series:
        raise SystemExit(f"{folder} holds no <set>/<series>.csv")
    return series


def show(results: dict[str, dict[str, float]]) -> None:
    """Prints a row for each set, and their mean."""
    table = pd.DataFrame(results).T
    table.loc["mean"] = table.mean()
    row("Set", *table.columns)
    print("|---" * (1 + len(table.columns)) + "|")
    for name, figures in table.iterrows():
        row(name, *(f"{figure:.3f}" for figure in figures))
