"""What wakes someone, and what does not."""

import json

import numpy as np
import pytest
from fleet import DAY, HOUR, clock, during, fleet, incidents, table, told, wave


@pytest.mark.parametrize("seed", [1, 2])
def test_a_healthy_bursty_fleet_is_never_critical(forestall, seed):
    options = "--nodes 100 --duration 14d --faults 0 --noise bursty --seed".split()
    text = forestall("simulate", *options, seed).stdout
    summary = json.loads(forestall("scan", "-", "--format", "json", stdin=text).stdout)["summary"]
    assert summary["incidents"] > 20 and summary["critical"] == 0


@pytest.mark.parametrize("swing", [0, 10])
def test_a_large_sustained_fault_is_critical_among_heavy_tails(forestall, swing):
    t, random = clock(10, 300), np.random.default_rng(swing)
    nodes = {
        f"n{n}": {"cpu": (30 + swing * wave(t) + 2 * random.standard_t(3, len(t))).round(1)}
        for n in range(40)
    }
    nodes["n7"]["cpu"] += 50 * during(t, 8 * DAY + 18 * HOUR, 2 * HOUR)
    critical = [i for i in incidents(forestall, fleet(t, nodes)) if i["severity"] == "critical"]
    assert [(i["node"], i["at"]) for i in critical] == [("n7", 8 * DAY + 18 * HOUR)]


def test_a_job_at_odd_hours_ranks_below_a_smaller_novelty(forestall):
    t, random = clock(20, 300), np.random.default_rng(1)
    nodes = {name: {"cpu": 10 + random.normal(size=len(t))} for name in ("job", "fault")}
    for day in range(1, 20, 3):
        nodes["job"]["cpu"] += 80 * during(t, day * DAY + random.integers(20) * HOUR, 2 * HOUR)
    nodes["fault"]["cpu"] += 30 * during(t, 15 * DAY, HOUR)
    found = incidents(forestall, fleet(t, nodes))
    assert found[0]["node"] == "fault" and len(found) > 1, told(found)
    assert all(i["severity"] == "warning" for i in found[1:])


def test_a_machine_that_is_off_every_night_soon_goes_unreported(forestall):
    t = clock(20, 300)
    cpu = np.where(t % DAY < 16 * HOUR, np.random.default_rng(1).normal(30, 1, len(t)), np.nan)
    found = incidents(forestall, table(t, cpu=cpu))
    assert found and max(i["at"] for i in found) < 3 * DAY, told(found)


@pytest.mark.parametrize("glitch_at", [0, 500])
def test_one_glitch_does_not_deafen_a_series(forestall, glitch_at):
    t = clock(14, 300)
    cpu = np.random.default_rng(1).normal(30, 1, len(t)) + 15 * during(t, 10 * DAY, HOUR)
    cpu[glitch_at] = 4294967295
    found = incidents(forestall, table(t, cpu=cpu), since=5 * DAY)
    assert [i["at"] for i in found] == [10 * DAY], told(found)


def test_a_return_to_the_usual_level_is_no_incident(forestall):
    t = clock(20, 300)
    cpu = np.random.default_rng(1).normal(30, 1, len(t)) + 25 * during(t, 14 * DAY, 2 * DAY)
    found = incidents(forestall, table(t, cpu=cpu))
    assert [i["at"] for i in found] == [14 * DAY], told(found)
    assert found[0]["recovered"] and "for 2 days" in found[0]["summary"]
