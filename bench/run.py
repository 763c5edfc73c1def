"""Measures Forestall's speed or accuracy, and prints Markdown. `make bench ARGS=...` runs this."""

import argparse
import tempfile
from pathlib import Path

import accuracy
import cluster_speed
import live_endurance
import live_speed
import map_speed
import million
import paper
import prediction
import scan_speed
import store_speed
import studies
import tune
from timing import ROOT, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="CMake's folder")
    parser.add_argument("--fleet", type=Path, help="a folder of node files to time (simulated)")
    for name, job in [
        ("accuracy", "measure both detectors"),
        ("paper", "repeat CloudDet's evaluation"),
        ("tune", "fit the online detector"),
        ("replay", "foresee the labels"),
    ]:
        parser.add_argument(
            f"--{name}", type=Path, metavar="SETS", help=f"{job} on SETS/<set>/*.csv"
        )
    parts = ["scan", "workbench", "map", "predict", "agent", "live", "kills"]
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=[*parts, "soak", "cluster", "million"],
        default=parts,
        help="what to time (all but the last three)",
    )
    parser.add_argument(
        "--nodes", type=int, default=1_000_000, help="the largest fleet of the part million"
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
        if given.replay:
            studies.real_servers(program, given.replay)
        if not (given.accuracy or given.paper or given.tune or given.replay):
            if "million" in given.parts:
                million.run(program, scratch, given.nodes)
            if given.parts == ["million"]:
                return
            fleet = given.fleet or scan_speed.simulated_folder(program, scratch)
            if "scan" in given.parts:
                scan_speed.run(given.build, scratch, fleet)
            if "workbench" in given.parts:
                store_speed.run(program, scratch, fleet)
            if "map" in given.parts:
                map_speed.run(given.build, scratch)
            if "predict" in given.parts:
                studies.speed(given.build, scratch)
                chart = ROOT / "docs/images/prepare.svg"
                studies.paper_studies(given.build / "bench/model_studies", chart)
                prediction.run(program, scratch)
            if "agent" in given.parts:
                print(output(given.build / "bench/closed_loop", scratch), end="")
            if "live" in given.parts:
                live_speed.run(given.build, scratch)
            if "kills" in given.parts:
                live_endurance.kills(given.build, scratch)
            if "cluster" in given.parts:
                cluster_speed.run(given.build, scratch)
            if "soak" in given.parts:
                live_endurance.soak(given.build, scratch)


if __name__ == "__main__":
    main()
