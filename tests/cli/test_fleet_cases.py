"""What a node's other metrics and its peers add, at steps from 15 s to 1 h."""

import numpy as np
import pytest
from fleet import HOUR, clock, during, fleet, incidents, table, told, wave

pytestmark = [
    pytest.mark.parametrize("step", [15, 300, 3600]),
    pytest.mark.parametrize("seed", [1, 2]),
]


@pytest.fixture
def t(step):
    return clock({15: 3, 300: 10, 3600: 20}[step], step)


@pytest.fixture
def when(t):
    return t[-1] * 0.7 // HOUR * HOUR


@pytest.fixture
def noise(seed, step, t):
    random = np.random.default_rng([seed, step])
    return lambda: random.normal(size=len(t)).round(2)


@pytest.fixture
def nodes(t, noise):
    load = 15 * wave(t)
    return {f"web-{n}": {"cpu": (40 + 2 * n + load).round(2) + noise()} for n in range(8)}


def test_an_idle_twitch_ranks_below_a_change_that_matters(forestall, t, when, step, noise):
    nodes = {f"web-{n}": {"net": 5000 + 100 * noise()} for n in range(4)}
    nodes["idle"] = {"net": 1.0 * during(t, when, 30 * step)}
    nodes["web-0"]["net"] += 1500 * during(t, when + 3 * HOUR, 3 * step)
    found = incidents(forestall, fleet(t, nodes))
    assert [i["node"] for i in found] == ["web-0", "idle"], told(found)
    assert found[1]["severity"] == "warning" and found[1]["score"] < 0.01


@pytest.mark.parametrize("hours", [8, 1000])
def test_a_node_that_stops_is_silent(forestall, t, when, nodes, hours):
    nodes["web-3"]["cpu"][during(t, when, hours * HOUR)] = np.nan
    found = incidents(forestall, fleet(t, nodes))
    assert [(i["node"], i["pattern"], i["at"]) for i in found] == [("web-3", "silent", when)]
    assert found[0]["until"] == t[during(t, when, hours * HOUR)][-1]
    assert found[0]["severity"] == "critical"


def test_a_node_that_freezes_is_silent(forestall, t, when, step, nodes):
    cpu = nodes["web-3"]["cpu"]
    cpu[during(t, when, 10 * HOUR)] = cpu[t == when]
    found = incidents(forestall, fleet(t, nodes))
    assert [(i["node"], i["pattern"]) for i in found] == [("web-3", "silent")], told(found)
    assert found[0]["at"] == pytest.approx(when, abs=step)


def test_a_rollout_is_not_silent(forestall, t, when, nodes):
    for n in range(4):
        cpu, handover = nodes[f"web-{n}"]["cpu"], when + n * 2 * HOUR
        nodes[f"new-{n}"] = {"cpu": np.where(t >= handover, cpu, np.nan)}
        cpu[t >= handover] = np.nan
    assert not told(incidents(forestall, fleet(t, nodes)))


def test_a_rollout_in_a_young_cluster_is_not_silent(forestall, t, step, nodes):
    cpu = nodes["web-0"]["cpu"]
    nodes["new"] = {"cpu": np.where(t >= 80 * step, cpu, np.nan)}
    cpu[t >= 80 * step] = np.nan
    assert not told(incidents(forestall, fleet(t, nodes)))


def test_a_scale_down_is_not_silent(forestall, t, when, nodes):
    for n in (5, 6, 7):
        nodes[f"web-{n}"]["cpu"][t >= when] = np.nan
    assert not told(incidents(forestall, fleet(t, nodes)))


def test_a_gap_in_collection_is_not_silent(forestall, t, when, nodes):
    for node in nodes.values():
        node["cpu"][during(t, when, 6 * HOUR)] = np.nan
    assert not told(incidents(forestall, fleet(t, nodes)))


def test_a_node_that_drifts_from_its_peers_is_divergent(forestall, t, when, seed, nodes):
    nodes["web-2"]["cpu"] += [20, -20][seed - 1] * np.clip((t - when) / (t[-1] / 5), 0, 1)
    found = incidents(forestall, fleet(t, nodes))
    assert [(i["node"], i["pattern"]) for i in found] == [("web-2", "divergent")], told(found)
    assert when <= found[0]["at"] < when + t[-1] / 8
    assert found[0]["metrics"][0]["metric"] == "cpu"


def test_metrics_that_stop_moving_together_are_divergent(forestall, t, when, step, noise):
    def wander():
        width = max(3, 20 * 60 // step)
        return np.convolve(noise(), np.ones(width) / np.sqrt(width), "same")

    load = wander()
    cpu = 50 + 8 * np.where(t < when, load, wander()) + noise()
    found = incidents(forestall, table(t, requests=900 + 100 * load + 9 * noise(), cpu=cpu))
    assert [i["pattern"] for i in found] == ["divergent"], told(found)
    assert "cpu" in found[0]["summary"] and "requests" in found[0]["summary"]
    assert when - 2 * HOUR <= found[0]["at"] < when + t[-1] / 20


def test_200_nodes_that_jump_together_are_one_event(forestall, seed, step):
    t, random = np.arange(600) * step, np.random.default_rng(seed)
    nodes = {f"n{n}": {"cpu": random.normal(40, 1, len(t)).round(1)} for n in range(230)}
    for n in range(200):
        nodes[f"n{n}"]["cpu"] += 30 * during(t, (500 + n % 2) * step, 6 * step)
    text = fleet(t, nodes)
    found = incidents(forestall, text)
    assert not told(i for i in found if i.get("event") != 1)
    assert len(found) == 200
    assert all("so did 199 of its 229 peers" in i["summary"] for i in found)
    assert forestall("scan", "-", stdin=text).stdout.count("cpu jumped") == 1


def test_an_incident_says_that_its_peers_did_not(forestall, t, when, step, nodes):
    nodes["web-1"]["cpu"] += 25 * during(t, when, 4 * step)
    found = incidents(forestall, fleet(t, nodes))
    assert [(i["node"], i["peers"], i["peers_alike"]) for i in found] == [("web-1", 7, 0)]
    assert "; its peers did not" in found[0]["summary"]


def test_metrics_that_move_at_once_weigh_more(forestall, t, when, step, noise):
    metrics = {f"m{n}": 50 + noise() for n in range(6)}
    metrics["m0"] += 20 * during(t, when - 20 * HOUR, 4 * step)
    for name in ("m1", "m2", "m3"):
        metrics[name] += 20 * during(t, when, 4 * step)
    found = incidents(forestall, table(t, **metrics))
    assert [len(i["metrics"]) for i in found] == [3, 1], told(found)


def test_38_metrics_of_noise_are_quiet(forestall, t, noise):
    assert not told(incidents(forestall, table(t, **{f"m{n}": noise() for n in range(38)})))
