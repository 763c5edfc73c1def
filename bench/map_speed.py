"""Times the cluster map beside openTSNE, and judges both layouts by trustworthiness."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scan_speed import peer_python
from sklearn.manifold import trustworthiness
from timing import REPEATS, Word, heading, row

LENGTH = 1680  # five metrics, hourly, for two weeks
FAMILIES = 20
NEIGHBOURS = 10

# Takes and prints what map_speed does. Like it, this starts from the whole vectors.
OPEN_TSNE = """
import sys, time
import numpy, openTSNE
from sklearn.decomposition import PCA

vectors = numpy.fromfile(sys.argv[1], numpy.float32).reshape(-1, int(sys.argv[2]))
started = time.process_time()
reduced = PCA(50, svd_solver="randomized", random_state=0).fit_transform(vectors)
layout = openTSNE.TSNE(n_jobs=1, random_state=0).fit(reduced)
print(time.process_time() - started)
numpy.savetxt(sys.stdout, layout)
"""
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def fleet(nodes: int) -> NDArray[np.float32]:
    """Families of nodes, each of which varies in eight ways, under noise."""
    rng = np.random.default_rng(3)
    family = rng.integers(0, FAMILIES, nodes)
    vectors = rng.standard_normal((nodes, LENGTH), dtype=np.float32)
    for number in range(FAMILIES):
        members = np.flatnonzero(family == number)
        centre = rng.normal(size=LENGTH)
        amounts, ways = rng.normal(size=(len(members), 8)), rng.normal(0, 0.3, (8, LENGTH))
        vectors[members] += centre + amounts @ ways
    return vectors


def lay_out(*command: Word) -> tuple[float, NDArray[np.float64]]:
    done = subprocess.run(
        list(map(str, command)), env=ONE_THREAD, capture_output=True, check=True, text=True
    )
    seconds, *points = done.stdout.splitlines()
    return float(seconds), np.loadtxt(points, usecols=(0, 1))


def run(build: Path, scratch: Path) -> None:
    python, path = peer_python(build), scratch / "vectors.f32"
    programs: list[tuple[str, list[Word], int]] = [
        ("forestall", [build / "bench/map_speed"], REPEATS)
    ]
    if python:
        programs.append(("openTSNE", [python, "-c", OPEN_TSNE], 1))

    heading("Cluster map, one thread", "Program", "Nodes", "CPU s", "Trustworthiness")
    for nodes in (500, 5000):
        vectors = fleet(nodes)
        vectors.tofile(path)
        for name, command, repeats in programs:
            runs = [lay_out(*command, path, LENGTH) for _ in range(repeats)]
            trust = trustworthiness(vectors, runs[0][1], n_neighbors=NEIGHBOURS)
            row(name, nodes, min(seconds for seconds, _ in runs), f"{trust:.4f}")
    if not python:
        row("openTSNE: needs micromamba", "", "", "")
