#!/usr/bin/env python3
"""Write scikit-learn's results on seeded data, for the tests in tests/unit/project.

    tools/project_reference.py tests/data/project

Needs Debian's python3-sklearn. Each file is a run of tables: a line "rows columns", then the rows.
"""
import sys
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness
from sklearn.neighbors import KernelDensity, LocalOutlierFactor
from sklearn.preprocessing import StandardScaler

Table = NDArray[np.float64]

GRID = 64
TRUST_NEIGHBOURS = 10


def write(path: Path, *tables: ArrayLike) -> None:
    with path.open("w") as file:
        for table in tables:
            rows = np.atleast_2d(table)
            print(*rows.shape, file=file)
            np.savetxt(file, rows, fmt="%.7g")


def component(count: int, length: int, shared: float) -> list[ArrayLike]:
    """The series, their component, its loadings and its share. A gap counts as the mean."""
    rng = np.random.default_rng(count)
    series = rng.normal(size=(count, length))
    series += shared * np.outer(rng.normal(size=count), np.sin(np.arange(length) / 4))
    series = series.round(2) * 10.0 ** rng.integers(0, 5, (count, 1))
    series[rng.random(series.shape) < 0.03] = np.nan
    filled = np.nan_to_num(StandardScaler().fit_transform(series.T).T)
    pca = PCA(1, svd_solver="full")
    values, loadings = pca.fit_transform(filled.T)[:, 0], pca.components_[0]
    sign = np.sign(loadings[np.abs(loadings).argmax()])
    return [series, sign * values, sign * loadings, pca.explained_variance_ratio_]


def families(count: int, length: int, kinds: int = 5) -> Table:
    """Vectors of a few kinds. The first three are strays."""
    rng = np.random.default_rng(count)
    vectors = rng.normal(0, 2, (kinds, length))[rng.integers(0, kinds, count)]
    vectors += rng.normal(size=vectors.shape)
    vectors[:3] += rng.normal(0, 3, (3, length))
    return vectors.round(2)


def roll(count: int) -> Table:
    """A rolled-up sheet, which no flat projection can lay out."""
    rng = np.random.default_rng(count)
    turn = rng.uniform(5, 14, count)
    sheet = [turn * np.cos(turn), turn * np.sin(turn), rng.uniform(0, 25, count)]
    return np.column_stack(sheet).round(2)


def layout(vectors: Table) -> list[ArrayLike]:
    """The vectors, their t-SNE and its trustworthiness."""
    perplexity = min(30, (len(vectors) - 1) / 3)
    points = TSNE(perplexity=perplexity, init="pca", random_state=0).fit_transform(vectors)
    points = points.astype(float).round(3)
    return [vectors, points, trustworthiness(vectors, points, n_neighbors=TRUST_NEIGHBOURS)]


def outliers(vectors: Table) -> list[ArrayLike]:
    """The vectors and their local outlier factors."""
    model = LocalOutlierFactor(min(20, len(vectors) // 2)).fit(vectors)
    radii = model.kneighbors()[0][:, -1]
    assert radii.min() > 0.75 * np.median(radii), "Forestall's floor on the radius would apply"
    return [vectors, -model.negative_outlier_factor_]


def density(count: int) -> list[ArrayLike]:
    """The points' x and y, and their density at every third cell each way."""
    rng = np.random.default_rng(count)
    points = rng.uniform(0.2, 0.8, (3, 2))[rng.integers(0, 3, count)]
    points = (points + rng.normal(0, 0.05, points.shape)).round(3)
    bandwidth = max(0.5 * np.sqrt(points.var(axis=0).mean()) * count ** (-1 / 6), 1.5 / GRID)
    centres = (np.arange(GRID) + 0.5) / GRID
    cells = [(x, y) for y in centres for x in centres]
    heights = np.exp(KernelDensity(bandwidth=bandwidth).fit(points).score_samples(cells))
    return [points.T, (heights / heights.max()).reshape(GRID, GRID)[::3, ::3].round(6)]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write(folder / "pca.txt", *component(5, 80, 1), *component(8, 60, 0), *component(50, 30, 0.5))
    write(folder / "lof.txt", *outliers(families(90, 53, 2)), *outliers(families(12, 40, 1)))
    write(folder / "density.txt", *density(1), *density(120))
    write(
        folder / "tsne.txt",
        *layout(families(300, 12)),
        *layout(roll(400)),
        *layout(families(40, 10)),
    )
