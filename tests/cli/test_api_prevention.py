"""What /prevention answers: in the described shape, and with totals that no limit changes."""

import time

import pytest

import journals
from serving import serving

START = 1_772_409_600
SLOS = [
    {"id": 1, "name": "pay", "unit": "ms", "targets": "web,db", "is_upper": 1, "bound": 200},
    {"id": 2, "name": "sent", "unit": "", "targets": "queue", "is_upper": 0, "bound": 50},
]


def ms(second):
    return 1000 * (START + second)


def entry(kind, start, end, outcome, **fields):
    return {"kind": kind, "time": ms(start), "ended": end and ms(end), "outcome": outcome, **fields}


ENTRIES = [
    entry("prediction", 100, 160, "prevented", slo="pay", target="web"),
    entry("prediction", 110, 170, "prevented", slo="pay", target="db"),
    entry("action", 110, 130, "worked", target="db", action="scale", before=1, after=2),
    entry("violation", 1000, 1060, "ended", slo="pay"),
    entry("violation", 1030, 1100, "ended", slo="sent"),
    entry("prediction", 2000, 2050, "prevented", slo="pay", target="db"),
    entry("violation", 3580, 0, "open", slo="sent"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("agents")


@pytest.fixture(scope="module")
def server(folder):
    readings = [
        {"slo": slo, "time": ms(second), "value": odd if second == 1040 else 100}
        for slo, odd in ((1, 4000), (2, 3))
        for second in range(0, 3601, 5)
    ]
    shop = journals.write(folder / "shop.db", SLOS, readings, ENTRIES, {"interval": 5000})
    with serving("--journal", shop, "--journal", journals.write(folder / "new.db")) as server:
        yield server


def test_no_agent():
    with serving() as server:
        assert (server.get("fleet")["agents"], server.get("prevention")) == (0, {"agents": []})


def test_demo():
    with serving("--demo") as server:
        answer = server.get("prevention")
    outcomes = [entry.get("outcome") for entry in answer["entries"]]
    assert answer["totals"]["entries"] == len(outcomes)
    assert 0 < answer["totals"]["prevented"] <= outcomes.count("prevented")


def test_agents_are_chosen_by_name(server):
    assert server.get("fleet")["agents"] == 2
    assert server.get("prevention")["agent"] == "shop"
    new = server.get("prevention", agent="new")
    assert (new["agents"], new["entries"], new["state"]) == (["shop", "new"], [], "stopped")
    assert set(new["totals"].values()) == {0}


def test_few_points_keep_the_worst_reading(server):
    answer = server.get("prevention", points=10)
    pay, sent = ([value for _, value in slo["readings"]] for slo in answer["slos"])
    assert (len(pay), max(pay), min(sent)) == (10, 4000, 3)
    assert {"label": " s", "factor": 1000} in answer["units"][0]["ladder"]


@pytest.mark.parametrize(
    "query, ids, totals",
    [
        ({}, [1, 2, 3, 4, 5, 6, 7], [7, 2, 3, 120, 1]),
        ({"limit": 2}, [6, 7], [7, 2, 3, 120, 1]),
        ({"target": "db"}, [2, 3, 6], [4, 2, 1, 60, 1]),
        ({"from_": START + 1050, "to": START + 1080}, [4, 5], [2, 0, 2, 30, 0]),
    ],
)
def test_totals_count_overlaps_once(server, query, ids, totals):
    answer = server.get("prevention", **query)
    assert [entry["id"] for entry in answer["entries"]] == ids
    names = ["entries", "prevented", "violations", "violated_seconds", "actions"]
    assert answer["totals"] == dict(zip(names, totals))


def test_an_entry_comes_with_its_surroundings(server):
    answer = server.get("prevention", entry=4, limit=1, target="web")
    assert answer["around"] == {"from": START + 700, "to": START + 1360}
    assert [entry["id"] for entry in answer["entries"]] == [4, 5]
    assert answer["slos"][0]["readings"][0][0] == START + 700


@pytest.mark.parametrize(
    "kept, age, state",
    [
        ({"mode": "acting", "paused": "no"}, 0, "acting"),
        ({"mode": "acting", "paused": "yes"}, 0, "paused"),
        ({"mode": "watching"}, 0, "watching"),
        ({"mode": "acting"}, 3600, "silent"),
        ({"mode": "stopped"}, 3600, "stopped"),
    ],
)
def test_state_follows_the_file(server, folder, kept, age, state):
    journals.write(folder / "shop.db", kept={**kept, "alive": 1000 * (int(time.time()) - age)})
    assert server.get("prevention")["state"] == state


@pytest.mark.parametrize(
    "query, status, word",
    [
        ({"agent": "nobody"}, 404, "nobody"),
        ({"entry": 99}, 404, "99"),
        ({"entry": 0}, 400, "entry"),
        ({"limit": 5001}, 400, "limit"),
        ({"from_": 9, "to": 5}, 400, "before"),
    ],
)
def test_wrong_requests(server, query, status, word):
    assert word in server.get("prevention", expect=status, **query)["error"]
