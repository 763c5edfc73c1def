"""What the agent sends out: alerts, and its samples and journal to a server."""

import json

import pytest

import stack
from agents import until
from serving import serving
from stack import eventually, firing, free_address, listening


def sending(site, sections):
    site.configure(target=sections)
    site.config.write_text(site.config.read_text().replace("[agent]", "[agent]\nname = rack <7>"))


def mirrored(server):
    return server.get("prevention").get("entries", [])


def test_the_server_shows_the_journal_and_stores_the_samples(site, tmp_path):
    db = tmp_path / "fleet.db"
    with serving("--db", db) as server:
        sending(site, f"[server]\nurl = {server.url.geturl()}")
        with site.agent("--act"):
            site.starve()
            until(lambda: site.limit() > 8)
            site.soothe()
            until(lambda: site.entries(kind="violation", outcome="ended"))
        assert mirrored(server) == site.entries()
        page = server.get("prevention")
        assert (page["agents"], page["state"]) == (["rack <7>"], "stopped")
        assert max(value for _, value in page["slos"][0]["readings"] if value) == 900
        eventually(lambda: server.get("fleet")["nodes"] == 2)
        assert {node["node"] for node in server.get("nodes")["nodes"]} == {"web", "slo shop"}
    with serving("--db", db) as server:
        assert mirrored(server) == site.entries()


def test_the_agent_acts_while_the_server_is_down_and_catches_up(site, tmp_path):
    address = free_address()
    sending(site, f"[server]\nurl = http://{address}")
    site.starve()
    with site.agent("--act") as agent:
        agent.says("wait for the server")
        until(lambda: site.limit() > 8)
        site.soothe()
        until(lambda: site.entries(kind="violation", outcome="ended"))
        with serving("--db", tmp_path / "fleet.db", "--listen", address) as server:
            agent.says("the server answers again")
            eventually(lambda: mirrored(server) == site.entries())
        with serving("--db", tmp_path / "another.db", "--listen", address) as server:
            eventually(lambda: mirrored(server) == site.entries())


def test_a_violation_fires_and_resolves(site, tmp_path):
    with listening(lambda request: (200, b"ok")) as hook, stack.alertmanager(tmp_path) as url:
        sending(site, f"[alerts]\nalertmanager = {url}\nwebhook = {hook.url}")
        with site.agent():
            site.starve()
            [alert] = eventually(lambda: firing(url))
            assert alert["labels"] == {
                "alertname": "ForestallViolation",
                "severity": "critical",
                "agent": "rack <7>",
                "slo": "shop",
            }
            site.soothe()
            eventually(lambda: not firing(url) and len(hook.requests) == 2)
    assert [json.loads(each.body)["status"] for each in hook.requests] == ["firing", "resolved"]


@pytest.mark.parametrize("body", [b"", b"../../x", bytes(range(256))])
def test_what_is_no_journal_is_refused(tmp_path, body):
    with serving("--db", tmp_path / "fleet.db") as server:
        assert "no journal" in server.call("POST", "journal", body, expect=422)["error"]
        assert server.get("prevention") == {"agents": []}
