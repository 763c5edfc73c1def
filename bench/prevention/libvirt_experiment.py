"""Injects a gradual fault twice into a QEMU guest, under each scheme of intervention.

bottleneck: the load climbs past the CPU quota. leak: a leak evicts the working set.
migration: the load climbs, and the guest's host has no CPU to spare.
"""

import argparse
import itertools
import sys
from contextlib import nullcontext
from pathlib import Path

from prevention import agent, charts, results, tables
from prevention.libvirt_hosts import Unavailable, two_hosts
from prevention.libvirt_rig import FAULTS, SLO_MS, loaded
from prevention.results import SCHEMES, Run
from timing import ROOT

APP = "qemu"
INJECTIONS = [(15.0, 51.0), (80.0, 116.0)]
STRENGTHS = (0.96, 1)
PUT_BACK_AT = 60
SECONDS = 130


def run_once(program: Path, fault: str, scheme: str, repeat: int) -> Run:
    run = Run(APP, fault, scheme, repeat, SLO_MS, INJECTIONS, [])
    with two_hosts(program.parent) as hosts:
        with loaded(hosts, FAULTS[fault], hosts.folder) as rig:
            config = rig.write_config(predict=scheme == "predict")
            with nullcontext() if scheme == "none" else agent.acting(program, config):
                for (start, end), strength in zip(INJECTIONS, STRENGTHS):
                    if start > PUT_BACK_AT:
                        rig.run_until(PUT_BACK_AT)
                        rig.put_back()
                    rig.run_until(start)
                    climb = rig.fault.climbs_for * (end - start)
                    rig.inject(climb, strength, hold=end - start - climb)
                rig.run_until(SECONDS)
        hosts.place()  # raises if the guest has crashed
        rig.record(run, SECONDS)
        run.journal = [] if scheme == "none" else agent.journal(program, config)
    return run


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fault", nargs="+", choices=FAULTS, default=list(FAULTS))
    parser.add_argument("--scheme", nargs="+", choices=SCHEMES, default=list(SCHEMES))
    parser.add_argument("--repeats", type=int, default=3, help="of each case; 0 only reports")
    parser.add_argument("--program", type=Path, default=agent.PROGRAM)
    parser.add_argument("--out", type=Path, default=ROOT / "build/prevention-libvirt")
    parser.epilog = "A run that is already in OUT is not made again."
    given = parser.parse_args(argv)

    for repeat in range(1, given.repeats + 1):
        for case in itertools.product(given.fault, given.scheme, [repeat]):
            if results.path_of(given.out, APP, *case).exists():
                continue
            try:
                run = run_once(given.program, *case)
            except Unavailable as reason:
                sys.exit(str(reason))
            results.save(run, given.out)
            print(*case, f"violated for {run.violated_by_injection()} s", file=sys.stderr)

    saved = results.load_all(given.out)
    tables.print_all(saved)
    charts.draw_all(saved, given.out, "prevention-libvirt")
