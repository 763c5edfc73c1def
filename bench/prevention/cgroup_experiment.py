"""Injects each fault twice into software in cgroups, under each scheme of intervention."""

import argparse
import itertools
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from prevention import agent, groups, results, tables
from prevention.application import Application
from prevention.faults import FAULTS, SHORT_OF
from prevention.postgres import Postgres
from prevention.results import SCHEMES, Run
from prevention.rig import SLO_MS, TICK, Rig, interrupted, running
from prevention.stream import Stream
from timing import ROOT

APPS: dict[str, type[Application]] = {"postgres": Postgres, "stream": Stream}


@dataclass(frozen=True)
class Schedule:
    """The faults take just under half of the run; in the paper, a third to a half."""

    starts: tuple[float, ...] = (15, 85)
    strengths: tuple[float, ...] = (1, 0.96)
    fault_seconds: int = 36
    seconds: int = 150


@contextmanager
def intervening(rig: Rig, run: Run, program: Path) -> Iterator[None]:
    """Runs the agent if the scheme has one, and then adds its journal to the run."""
    if run.scheme not in ("reactive", "predict"):
        yield
        return
    config = rig.write_config(predict=run.scheme == "predict")
    with agent.acting(program, config):
        yield
    run.journal = agent.journal(program, config)


def cure_by_hand(rig: Rig, fault: str, end: float) -> None:
    """Checks the rig itself: the maximum, from the first violation on, must end it."""
    resource = SHORT_OF[fault]
    original, most = rig.app.sizes[rig.app.victims[fault]].by_resource()[resource]
    rig.victim(fault).set_limit(resource, original)
    while rig.now < end and rig.latency_ms <= SLO_MS:
        rig.run_until(rig.now + TICK)
    rig.victim(fault).set_limit(resource, most)


def run_once(
    program: Path, app: str, fault: str, scheme: str, repeat: int, schedule: Schedule = Schedule()
) -> Run:
    injections = [(start, start + schedule.fault_seconds) for start in schedule.starts]
    run = Run(app, fault, scheme, repeat, SLO_MS, injections, [])
    with running(APPS[app]) as rig:
        rig.begin(schedule.seconds)
        with intervening(rig, run, program):
            for (start, end), strength in zip(injections, schedule.strengths):
                rig.run_until(start)
                FAULTS[fault](rig, schedule.fault_seconds, strength)
                if scheme == "manual":
                    cure_by_hand(rig, fault, end)
            rig.run_until(schedule.seconds)
        rig.record(run, schedule.seconds)
    return run


def run_all(jobs: Sequence[Callable[[], Run]], at_once: int, folder: Path) -> bool:
    """Saves each run as it ends. One that fails is reported, and the others go on."""
    all_ended = True
    with ThreadPoolExecutor(at_once) as pool:
        try:
            for count, ended in enumerate(as_completed(pool.submit(job) for job in jobs), 1):
                if ended.exception():
                    all_ended, news = False, f"failed: {ended.exception()!r}"
                else:
                    run = ended.result()
                    results.save(run, folder)
                    news = f"{run.app} {run.fault} {run.scheme}: {run.violated()} s violated"
                print(f"{count}/{len(jobs)} {news}", file=sys.stderr)
        except BaseException:
            # A second interrupt would leave groups and files behind.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_IGN)
            interrupted.set()
            pool.shutdown(cancel_futures=True)
            raise
    return all_ended


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", type=Path, default=agent.PROGRAM, help="the forestall to run")
    return parser


def prepare_machine() -> None:
    if obstacle := groups.obstacle():
        sys.exit(obstacle)
    # The agent inherits this, and keeps its pace beside the rigs' heavily weighted groups.
    with suppress(PermissionError):
        os.nice(-15)


def main(argv: list[str]) -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--app", nargs="+", choices=APPS, default=list(APPS))
    parser.add_argument("--fault", nargs="+", choices=FAULTS, default=list(FAULTS))
    parser.add_argument(
        "--scheme",
        nargs="+",
        choices=results.LABELS,
        default=list(SCHEMES),
        help="manual checks the rig: it grants the maximum at the first violation",
    )
    parser.add_argument("--repeats", type=int, default=3, help="0 only reports the saved runs")
    parser.add_argument("--jobs", type=int, default=5, help="runs at once (5)")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "build/prevention", help="runs found here are kept"
    )
    given = parser.parse_args(argv)

    # The fault varies fastest, so that few hogs run at once.
    cases = itertools.product(range(1, given.repeats + 1), given.scheme, given.app, given.fault)
    jobs = [
        partial(run_once, given.program, app, fault, scheme, repeat)
        for repeat, scheme, app, fault in cases
        if not results.path_of(given.out, app, fault, scheme, repeat).exists()
    ]
    if jobs:
        prepare_machine()
    all_ended = run_all(jobs, given.jobs, given.out)

    # Imported late, because the tests use this module and do without matplotlib.
    from prevention import charts

    runs = results.load_all(given.out)
    tables.print_all(runs)
    charts.draw_all(runs, given.out)
    if not all_ended:
        sys.exit("some runs failed; the same command tries those again")
