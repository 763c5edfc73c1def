"""polars_scan.py FOLDER: the quickest do-it-yourself peer of `forestall scan`.

Reads a wide CSV file for each node, takes a 288-sample rolling z-score of each metric, and ranks
the nodes by their samples past 3 sigma, on one thread. Prints its CPU seconds, less the start-up.
"""

import os
import sys
import time
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = "1"
import polars as pl  # noqa: E402


def outliers(path: Path) -> int:
    text = path.read_bytes()
    separator = ";" if b";" in text[:100] else ","
    count = text[: text.index(b"\n")].count(separator.encode())
    table = pl.read_csv(
        text.replace(b"\t", b"") if separator == ";" else text,
        separator=separator,
        schema_overrides=[pl.Int64] + [pl.Float64] * count,
    )
    metrics = pl.nth(range(1, count + 1))
    before = metrics.shift()
    outlying = (metrics - before.rolling_mean(288)).abs() > 3 * before.rolling_std(288)
    return int(table.select(outlying.sum()).sum_horizontal()[0])


if __name__ == "__main__":
    started = time.process_time()
    ranking = sorted((outliers(path), path.stem) for path in Path(sys.argv[1]).glob("*.csv"))
    print(ranking[-1][1], time.process_time() - started)
