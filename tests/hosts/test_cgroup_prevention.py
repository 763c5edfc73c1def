"""The real agent, on a real pipeline in cgroups whose load rises past its CPU limit."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "bench"))

from prevention import agent, groups  # noqa: E402
from prevention.cgroup_experiment import Schedule, run_once  # noqa: E402

SHORT = Schedule(starts=(6,), strengths=(1,), fault_seconds=22, seconds=28)


def test_rising_load_is_met_with_more_cpu():
    if obstacle := groups.obstacle():
        pytest.skip(obstacle)
    run = run_once(agent.PROGRAM, "stream", "bottleneck", "predict", 1, SHORT)

    raised = {(each.target, each.resource) for each in run.allowances if each.changes}
    assert ("invoice", "cpu") in raised
    assert {resource for _, resource in raised} == {"cpu"}
    for each in run.allowances:
        assert all(each.original <= limit <= each.most for _, limit in each.changes)
    assert any(entry["kind"] == "action" and entry["target"] == "invoice" for entry in run.journal)
    # Left alone, it violates for 7 s or more.
    assert run.violated() <= 3, run.latency_ms
