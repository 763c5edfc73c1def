"""What one series must and must not raise by default, at steps from 15 s to 1 h."""

import numpy as np
import pandas as pd
import pytest
from fleet import DAY, HOUR, MONDAY, WEEK, clock, during, incidents, table, told, wave

pytestmark = [
    pytest.mark.parametrize("step", [15, 60, 300, 900, 3600]),
    pytest.mark.parametrize("seed", [1, 2, 3]),
]


@pytest.fixture
def noise(seed, step):
    random = np.random.default_rng([seed, step])
    return lambda t: random.normal(size=len(t))


def nightly_job(t, seed):
    return 40 * during(t % DAY, (1 + seed) * HOUR, HOUR + seed % 2 * HOUR)


def test_a_constant_is_quiet(forestall, seed, step):
    assert not incidents(forestall, table(clock(7, step), cpu=[0, 7.25, -3e9][seed - 1]))


def test_white_noise_is_quiet(forestall, step, noise):
    t = clock(21, step)
    assert not told(incidents(forestall, table(t, cpu=50 + noise(t))))


def test_a_daily_wave_is_quiet(forestall, seed, step, noise):
    t = clock(21, step)
    cpu = 50 + 10 * seed * wave(t + seed * 7 * HOUR) + noise(t)
    assert not told(incidents(forestall, table(t, cpu=cpu)))


@pytest.mark.parametrize("swing", [0, 10])
def test_a_step_is_one_trend_closed_within_a_day(forestall, seed, step, noise, swing):
    t, when = clock(21, step), 12 * DAY + seed * 5 * HOUR
    rise = [12, -20, 200][seed - 1]
    found = incidents(forestall, table(t, cpu=50 + swing * wave(t) + noise(t) + rise * (t >= when)))
    assert [i["pattern"] for i in found] == ["trend"], told(found)
    assert when <= found[0]["at"] <= when + 2 * step and found[0]["until"] < when + DAY
    moved = found[0]["metrics"][0]
    assert moved["value"] - moved["expected"] == pytest.approx(rise, rel=0.3)


def test_a_nightly_job_is_quiet_by_the_fourth_week(forestall, seed, step, noise):
    t = clock(35, step)
    cpu = 20 + nightly_job(t, seed) + noise(t)
    assert not told(incidents(forestall, table(t, cpu=cpu), since=3 * WEEK))


def test_quiet_weekends_are_quiet_by_the_fourth_week(forestall, seed, step, noise):
    t = clock(35, step)
    hours = [np.maximum(-wave(t + 6 * HOUR), 0), during(t % DAY, 9 * HOUR, 8 * HOUR), 1][seed - 1]
    cpu = 15 + 40 * hours * (t % WEEK < 5 * DAY) + noise(t)
    assert not told(incidents(forestall, table(t, cpu=cpu), since=3 * WEEK))


def test_a_skipped_job_is_periodic(forestall, seed, step, noise):
    t, night = clock(28, step), (21 + seed) * DAY
    cpu = 20 + nightly_job(t, seed) * ~during(t, night, DAY) + noise(t)
    found = incidents(forestall, table(t, cpu=cpu), since=2 * WEEK)
    assert [i["pattern"] for i in found] == ["periodic"], told(found)
    assert found[0]["at"] == pytest.approx(night + (1 + seed) * HOUR, abs=HOUR / 2)


def test_a_changed_cycle_is_periodic(forestall, seed, step, noise):
    t, when = clock(28, step), (20 + seed) * DAY
    cpu = 50 + 15 * np.where(t < when, wave(t, 12 * HOUR), wave(t, 8 * HOUR)) + noise(t)
    found = sorted(incidents(forestall, table(t, cpu=cpu)), key=lambda i: i["at"])
    assert 1 <= len(found) <= 2 and found[0]["pattern"] == "periodic", told(found)
    assert when <= found[0]["at"] < when + 12 * HOUR


def test_a_local_job_is_quiet_across_daylight_saving(forestall, seed, step, noise):
    zone = ["Europe/Amsterdam", "America/New_York", "Australia/Sydney"][seed - 1]
    start = MONDAY + 5 * WEEK
    t = clock(63, step)
    local = pd.to_datetime(start + t, unit="s", utc=True).tz_convert(zone)
    text = table(t, start, cpu=20 + 40 * (local.hour == 4) + noise(t))
    assert not told(incidents(forestall, text, "--timezone", zone, since=8 * WEEK))
    assert incidents(forestall, text, since=8 * WEEK)


def test_a_leak_is_a_trend_within_a_day(forestall, seed, step, noise):
    t, when = clock(14, step), 10 * DAY + seed * 5 * HOUR
    memory = 40 * (1 + 0.005 * np.maximum(t - when, 0) / HOUR) + 0.1 * seed * noise(t)
    found = incidents(forestall, table(t, memory=memory))
    assert [i["pattern"] for i in found] == ["trend"], told(found)
    assert when <= found[0]["at"] < when + DAY


def test_a_sawtooth_is_quiet_once_seen_a_few_times(forestall, seed, step, noise):
    period = [17, 47, 130][seed - 1] * step
    t = np.arange(0, max(14 * DAY, 20 * period), step)
    memory = 30 + 40 * (t % period) / period + 0.3 * noise(t)
    assert not told(incidents(forestall, table(t, memory=memory), since=5 * period))


def test_a_counter_that_resets_is_a_quiet_rate(forestall, seed, step, noise, tmp_path):
    t = clock(10, step)
    total = np.cumsum((100 + 3 * noise(t)) * step)
    reboot = np.searchsorted(t, (5 + seed) * DAY)
    total[reboot:] -= total[reboot] - 17
    text = table(t, requests_total=total)
    assert not told(incidents(forestall, text, "--scores", tmp_path / "scores.csv"))
    assert pd.read_csv(tmp_path / "scores.csv").value.between(80, 120).all()


def test_a_spike_is_found_among_gaps(forestall, seed, step, noise):
    t, when = clock(14, step), 11 * DAY + seed * HOUR
    cpu = 50 + 5 * wave(t) + noise(t) + 15 * during(t, when, 4 * step)
    cpu[(np.random.default_rng(seed).random(len(t)) < 0.4) & (t != when + step)] = np.nan
    found = incidents(forestall, table(t, cpu=cpu))
    assert [i["pattern"] for i in found] == ["spike"], told(found)
    assert when <= found[0]["at"] <= found[0]["until"] < when + 4 * step


def test_scale_and_offset_change_nothing(forestall, seed, step, noise):
    t = clock(14, step)
    cpu = 50 + 8 * wave(t) + noise(t) + 20 * during(t, 8 * DAY, 3 * step) - 15 * (t >= 11 * DAY)
    plain, small, far = (
        [(i["start"], i["end"], i["pattern"], i["severity"]) for i in incidents(forestall, text)]
        for text in (table(t, cpu=cpu), table(t, cpu=cpu * 1e-6), table(t, cpu=cpu + 1e12))
    )
    assert len(plain) == 2 and small == plain and far == plain
