"""Injects faults into real software, and measures how much SLO violation the agent prevents."""

import argparse
import importlib
import signal
import sys

EXPERIMENTS = {
    "cgroups": "three faults in PostgreSQL and a stream pipeline",
    "healthy": "count the actions under healthy, varying load",
    "overhead": "the agent's CPU for many cgroups",
    "libvirt": "scaling and migration of a QEMU guest",
}
MODULES = {"cgroups": "cgroup"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    listed = "; ".join(f"{name}: {job}" for name, job in EXPERIMENTS.items())
    parser.add_argument("experiment", choices=EXPERIMENTS, help=listed)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="see EXPERIMENT --help")
    given = parser.parse_args()

    # Unwinding takes down the servers and groups that an experiment made.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    module = MODULES.get(given.experiment, given.experiment)
    importlib.import_module(f"prevention.{module}_experiment").main(given.options)


if __name__ == "__main__":
    main()
