"""Measures Forestall's speed or accuracy, and prints Markdown. `make bench ARGS=...` runs this."""

import argparse
import tempfile
from pathlib import Path

import accuracy
import paper
import scan_speed
import tune
from timing import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="CMake's folder")
    parser.add_argument("--fleet", type=Path, help="a folder of node files to time (simulated)")
    for name, job in [
        ("accuracy", "measure both detectors"),
        ("paper", "repeat CloudDet's evaluation"),
        ("tune", "fit the online detector"),
    ]:
        parser.add_argument(
            f"--{name}", type=Path, metavar="SETS", help=f"{job} on SETS/<set>/*.csv"
        )
    given = parser.parse_args()

    program = given.build / "forestall"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if given.accuracy:
            accuracy.run(program, given.accuracy, scratch)
        if given.paper:
            paper.run(program, given.paper, scratch, ROOT / "docs/images/roc.svg")
        if given.tune:
            tune.run(given.build / "bench/tune_driver", given.tune)
        if not (given.accuracy or given.paper or given.tune):
            scan_speed.run(given.build, scratch, given.fleet)


if __name__ == "__main__":
    main()
