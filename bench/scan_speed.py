"""Times `scan`, `evaluate` and the detectors, beside their peers."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.tsa.seasonal import STL
from timing import REPEATS, ROOT, Word, best, heading, output, row


def simulate(program: Path, path: Path, options: str) -> Path:
    with path.open("wb") as file:
        subprocess.run([program, "simulate", *options.split()], stdout=file, check=True)
    return path


def simulated_folder(program: Path, scratch: Path) -> Path:
    """A file for each node, shaped like a month of Bitbrains but smaller."""
    table = pd.read_csv(simulate(program, scratch / "f.csv", "--metrics 10 --duration 30d"))
    table["timestamp"] = pd.to_datetime(table.timestamp).astype("int64") // 10**9
    folder = scratch / "fleet"
    folder.mkdir()
    for node, rows in table.drop(columns=["datacenter", "cluster"]).groupby("node"):
        rows.drop(columns="node").to_csv(folder / f"{node}.csv", index=False)
    return folder


def peer_python(build: Path) -> Path | None:
    """A Python with the peers that Debian lacks, if micromamba can supply one."""
    python = build / "peers/bin/python"
    if not python.exists() and shutil.which("micromamba"):
        output(
            "micromamba",
            "create",
            "-y",
            "-p",
            build / "peers",
            "-c",
            "conda-forge",
            "python=3.11",
            "polars",
            "opentsne",
        )
    return python if python.exists() else None


def against_polars(build: Path, folder: Path) -> None:
    program, python = build / "forestall", peer_python(build)
    heading(f"scan of {folder.name}", "Program", "CPU s", "Wall s", "MiB")
    for threads in (1, 2):
        cost = best(program, "scan", folder, "--threads", threads, repeats=2 * REPEATS)
        row(f"forestall, --threads {threads}", cost.cpu, cost.wall, cost.mebibytes)
    if python:
        runs = (output(python, ROOT / "bench/polars_scan.py", folder) for _ in range(REPEATS))
        row("polars z-score, one thread", min(float(run.split()[-1]) for run in runs), "", "")
    else:
        row("polars z-score: needs micromamba", "", "", "")


def statsmodels_nanoseconds(window: int, period: int) -> float:
    """Per point, for robust STL alone, with the parameters of `clouddet`."""
    points = 300
    t = np.arange(window + points)
    values = 10 * np.sin(2 * np.pi * t / period) + np.random.default_rng(1).normal(size=len(t))
    spans = {"seasonal": 15, "trend": int(1.67 * period) | 1, "low_pass": (period + 1) | 1}
    jumps = {f"{name}_jump": -(-span // 10) for name, span in spans.items()}
    started = time.process_time()
    for first in range(points):
        model = STL(
            values[first:][: window + 1], period, seasonal_deg=0, robust=True, **spans, **jumps
        )
        model.fit(inner_iter=1, outer_iter=5)
    return (time.process_time() - started) / points * 1e9


def detectors(build: Path) -> None:
    heading("Detectors alone", "Work", "ns per sample", "State, bytes", "statsmodels STL, ns")
    cases = {
        "online, daily wave at 5 min": "online 0 64 100000 300 288",
        "online, daily wave at 1 h": "online 0 64 100000 3600 24",
        "online, 50-minute cycle at 1 min": "online 0 64 100000 60 50",
        "online, one series alone": "online 0 1 1000000 300 288",
        "clouddet, L = 50": "clouddet 50 16 10000 3600 24",
        "clouddet, L = 168": "clouddet 168 16 10000 3600 24",
    }
    for name, case in cases.items():
        words = case.split()
        runs = (output(build / "bench/detector_speed", *words).split() for _ in range(REPEATS))
        speed, state = min((float(speed), int(state)) for speed, state in runs)
        peer: str | float = (
            statsmodels_nanoseconds(int(words[1]), 24) if words[0] == "clouddet" else ""
        )
        row(name, speed, state, peer)


def shapes(program: Path, scratch: Path) -> None:
    heading("Other inputs, one thread", "Input", "Samples", "Wall s", "ns per sample", "MiB")
    cases: list[tuple[str, str, list[Word]]] = [
        ("One node, one day", "--nodes 1 --duration 1d", []),
        ("One long series", "--nodes 1 --metrics 1 --step 15s --duration 900d", []),
        ("One very wide file", "--nodes 1 --metrics 10000 --duration 7d", []),
        ("Long format, by node", "--nodes 300 --format long", []),
        ("Long format, by time", "--nodes 300 --format long --order time", []),
        ("20,000 nodes, hourly", "--nodes 20000 --step 1h --duration 14d", []),
        ("Default fleet, with --scores", "", ["--scores", scratch / "scores.csv"]),
        ("Default fleet, clouddet", "", ["--detector", "clouddet"]),
    ]
    for name, fleet, options in cases:
        source = simulate(program, scratch / "input.csv", fleet)
        summary = json.loads(output(program, "scan", source, "--format", "json"))["summary"]
        cost = best(program, "scan", source, "--threads", 1, *options)
        row(
            name,
            summary["samples"],
            cost.wall,
            cost.wall / summary["samples"] * 1e9,
            cost.mebibytes,
        )

    table = pd.read_csv(simulate(program, scratch / "input.csv", "--nodes 12"))
    table.assign(label=(table.index % 1000 > 990).astype(int)).to_csv(
        scratch / "input.csv", index=False
    )
    cost, samples = best(
        program, "evaluate", scratch / "input.csv", "--label", "label", "--threads", 1
    ), 5 * len(table)
    row("evaluate, both detectors", samples, cost.wall, cost.wall / samples * 1e9, cost.mebibytes)
    cost = best(program, "simulate")
    row("simulate, default fleet", 3628800, cost.wall, cost.wall / 3628800 * 1e9, cost.mebibytes)


def alarms(program: Path, scratch: Path, fleet: Path) -> None:
    heading("Incidents a day", "Fleet", "Series", "All", "Critical", "Critical after week 1")
    healthy = simulate(program, scratch / "healthy.csv", "--nodes 1600 --faults 0 --noise bursty")
    for source in (fleet, healthy):
        report = json.loads(output(program, "scan", source, "--format", "json"))
        summary, found = report["summary"], pd.DataFrame(report["incidents"])
        start = pd.Timestamp(summary["from"])
        days = (pd.Timestamp(summary["to"]) - start) / pd.Timedelta(days=1)
        critical = pd.to_datetime(found.start[found.severity == "critical"])
        late = (critical >= start + pd.Timedelta(days=7)).sum() / (days - 7)
        row(source.name, summary["series"], len(found) / days, len(critical) / days, float(late))


def run(build: Path, scratch: Path, fleet: Path) -> None:
    against_polars(build, fleet)
    detectors(build)
    shapes(build / "forestall", scratch)
    alarms(build / "forestall", scratch, fleet)
