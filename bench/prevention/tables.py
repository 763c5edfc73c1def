"""Markdown tables of saved runs."""

from statistics import mean, stdev

from prevention.results import LABELS, Run, by_case
from timing import heading, row

MIB = 1 << 20


def spread(values: list[float], digits: int = 1) -> str:
    deviation = f" ± {stdev(values):.{digits}f}" if len(values) > 1 else ""
    return f"{mean(values):.{digits}f}{deviation}"


def violations(runs: list[Run]) -> list[list[float]]:
    """For each injection, the seconds of each repeat."""
    return [list(times) for times in zip(*(run.violated_by_injection() for run in runs))]


def print_violations(runs: list[Run]) -> None:
    columns = ["Application", "Fault", "Scheme", "Runs", "Calm start", "First", "Second"]
    heading("Seconds of SLO violation", *columns)
    for case, schemes in by_case(runs).items():
        for scheme, repeats in schemes.items():
            calm = [run.violated(0, run.injections[0][0]) for run in repeats]
            times = map(spread, [calm, *violations(repeats)])
            row(*case, LABELS[scheme], len(repeats), *times)


def print_savings(runs: list[Run]) -> None:
    cases = {case: schemes for case, schemes in by_case(runs).items() if "predict" in schemes}
    if not cases:
        return
    heading("Violation time saved by prediction", "Application", "Fault", "Of", "First", "Second")
    for case, schemes in cases.items():
        predicted = violations(schemes["predict"])
        for scheme in [scheme for scheme in schemes if scheme != "predict"]:
            savings = (
                f"{1 - mean(ours) / mean(theirs):.0%}" if any(theirs) else "none to save"
                for ours, theirs in zip(predicted, violations(schemes[scheme]))
            )
            row(*case, LABELS[scheme], *savings)


def print_resources(runs: list[Run]) -> None:
    cases = by_case(run for run in runs if run.scheme in ("reactive", "predict"))
    if not cases:
        return
    columns = ["Actions", "Core-seconds", "MiB-seconds", "% of always granting the maximum"]
    columns.append("Still raised at the second fault")
    heading("Extra resource-time", "Application", "Fault", "Scheme", *columns)
    for case, schemes in cases.items():
        for scheme, repeats in schemes.items():
            row(
                *case,
                LABELS[scheme],
                spread([run.count("action") for run in repeats]),
                spread([run.extra("cpu") for run in repeats]),
                spread([run.extra("memory") / MIB for run in repeats], 0),
                spread([100 * run.share_of_maximum() for run in repeats], 0),
                f"{sum(run.began_raised() for run in repeats)} of {len(repeats)}",
            )


def print_all(runs: list[Run]) -> None:
    print_violations(runs)
    print_savings(runs)
    print_resources(runs)
