"""What a live server tells others: alerts and /metrics. Also the files in packaging/."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import stack
from remote_write import metrics, series, settle, write
from serving import serving
from stack import eventually, firing, listening

PACKAGING = Path(__file__).parents[2] / "packaging"
HISTORY, FAULT, RECOVERY = slice(0, 6000), slice(6000, 6900), slice(6900, 7400)


class Fleet:
    """Two hours of samples, a second apart, with a fault that goes on at `now`."""

    def __init__(self, faulty, now=None, size=8):
        self.times = np.arange(RECOVERY.stop) + int(now or time.time()) - FAULT.stop
        random = np.random.default_rng(2)
        names = [*faulty, *(f"calm-{n}" for n in range(size - len(faulty)))]
        self.cpu = {name: random.normal(20, 1, RECOVERY.stop) for name in names}
        for name in faulty:
            self.cpu[name][FAULT] += 75

    def write(self, server, *parts, only=slice(None), job="web"):
        chosen = slice(parts[0].start, parts[-1].stop)
        times = self.times[chosen].tolist()
        write(
            server,
            *(
                series("cpu_percent", zip(times, cpu[chosen].tolist()), instance=name, job=job)
                for name, cpu in list(self.cpu.items())[only]
            ),
        )

    def send(self, server, *parts, **which):
        self.write(server, *parts, **which)
        settle(server)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "fleet.db"


@pytest.fixture
def hook():
    with listening(lambda request: (200, b"ok")) as hook:
        yield hook


def messages(hook):
    return [json.loads(request.body) for request in hook.requests]


def test_a_fault_fires_in_alertmanager_outlasts_a_restart_and_resolves(db, hook, tmp_path):
    fleet, public = Fleet(["web-1"]), "https://forestall.example.org"
    with stack.alertmanager(tmp_path) as manager:
        options = ["--db", db, "--alertmanager", manager, "--webhook", hook.url]
        with serving(*options, "--public-url", public) as server:
            fleet.send(server, HISTORY)
            fleet.send(server, FAULT)
            [alert] = eventually(lambda: firing(manager))
            [incident] = server.incidents()
        assert alert["labels"] == {
            "alertname": "ForestallIncident",
            "severity": "critical",
            "incident": str(incident["id"]),
            "node": "web-1",
            "cluster": "web",
        }
        assert alert["annotations"]["summary"] == "web-1: " + incident["summary"]
        assert alert["generatorURL"] == f"{public}/?incident={incident['id']}"
        with serving(*options) as server:
            eventually(lambda: metrics(server)["notifications_total"])
            assert [again["fingerprint"] for again in firing(manager)] == [alert["fingerprint"]]
            fleet.send(server, RECOVERY)
            eventually(lambda: not firing(manager))
    assert [message["status"] for message in messages(hook)] == ["firing", "resolved"]


def test_an_event_is_one_alert(db, hook):
    fleet = Fleet([f"web-{n}" for n in range(10)], size=12)
    with serving("--db", db, "--webhook", hook.url, "--alert-on", "warning") as server:
        fleet.send(server, HISTORY, FAULT)
        eventually(lambda: hook.requests)
        assert len(server.incidents()) == 10
    [message] = messages(hook)
    assert "one event on 10 nodes" in message["text"]


def test_alerts_fold_into_an_event_that_shows_late(db, hook):
    fleet = Fleet([f"web-{n}" for n in range(10)], size=12)
    with serving("--db", db, "--webhook", hook.url, "--alert-on", "warning") as server:
        fleet.send(server, HISTORY)
        fleet.send(server, FAULT, only=slice(2))
        eventually(lambda: metrics(server)["alerts_firing"] == 2)
        fleet.send(server, FAULT, only=slice(2, None))
        eventually(lambda: metrics(server)["alerts_firing"] == 1)
    assert [message["status"] for message in messages(hook)] == ["firing", "firing", "resolved"]
    assert messages(hook)[-1]["summary"] == "now part of one event on 10 nodes"


def test_history_pages_nobody(db, hook):
    with serving("--db", db) as server:
        Fleet(["going-on"]).send(server, HISTORY, FAULT)
        assert metrics(server)['open_incidents{severity="critical"}'] == 1
    with serving("--db", db, "--webhook", hook.url, "--alert-on", "warning") as server:
        Fleet(["yesterday"], time.time() - 86400, size=1).send(server, HISTORY, RECOVERY)
        Fleet(["new"], size=1).send(server, HISTORY, FAULT)
        eventually(lambda: hook.requests)
        assert {"going-on", "yesterday"} < {incident["node"] for incident in server.incidents()}
    assert [message["labels"]["node"] for message in messages(hook)] == ["new"]


def test_a_webhook_is_retried_escaped_and_kept_secret(db, tmp_path):
    answers = [(200, b"ok"), (500, b"/hooks/secret-path")]
    with listening(lambda request: answers.pop() if answers else (200, b"ok")) as hook:
        (tmp_path / "hook").write_text(hook.url + "/hooks/secret-path\n")
        with serving("--db", db, "--webhook-file", tmp_path / "hook") as server:
            Fleet(["<!channel>"]).send(server, HISTORY, FAULT)
            eventually(lambda: metrics(server)["notifications_total"])
            assert metrics(server)["notification_failures_total"] == 1
            told = server.process.stderr.readline()
            assert "will be tried again" in told and "secret-path" not in told
            server.mark(server.incidents()[0], "expected")
            eventually(lambda: len(hook.requests) == 3)
    first, again, last = messages(hook)
    assert first == again and first["text"].startswith("&lt;!channel&gt;: ")
    assert first["text"].endswith(first["link"]) and last["text"].startswith("Resolved: ")
    assert {request.path for request in hook.requests} == {"/hooks/secret-path"}


def promtool(*arguments, text=""):
    result = subprocess.run(["promtool", *arguments], input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_metrics_pass_promtool_and_have_all_that_the_rules_and_dashboard_use(db):
    with serving("--db", db) as server:
        Fleet(['a"b\\c']).send(server, HISTORY, FAULT)
        response = server.send("GET", "/metrics")
        assert metrics(server)[r'node_score{node="a\"b\\c",cluster="web",datacenter=""}'] > 0.5
    assert response.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    promtool("check", "metrics", text=response.body.decode())
    declared = set(re.findall(r"# TYPE (\w+)", response.body.decode()))
    for name in ("rules.yml", "grafana.json"):
        used = set(re.findall(r"forestall_\w+", (PACKAGING / name).read_text()))
        assert used and used <= declared


def test_the_rules_and_the_dashboards_queries_pass_promtool(tmp_path):
    panels = json.loads((PACKAGING / "grafana.json").read_text())["panels"]
    rules = [
        {"record": f"panel:{panel['id']}:{target['refId']}", "expr": target["expr"]}
        for panel in panels
        for target in panel["targets"]
    ]
    (tmp_path / "panels.yml").write_text(json.dumps({"groups": [{"name": "a", "rules": rules}]}))
    promtool("check", "rules", PACKAGING / "rules.yml", tmp_path / "panels.yml")


def test_serve_starts_from_the_example_and_the_command_line_wins(db, tmp_path):
    example = shutil.copy(PACKAGING / "serve.ini", tmp_path)
    with serving("--config", example, "--db", db) as server:
        assert server.url.port != 7411 and not server.get("fleet")["temporary"]


def test_every_setting_of_the_example_works(tmp_path, hook):
    text = re.sub(r"(?m)^# (\w+ = |\[)", r"\1", (PACKAGING / "serve.ini").read_text())
    token = "0123456789abcdef"
    (tmp_path / "token.txt").write_text(token)
    (tmp_path / "webhook.txt").write_text(hook.url)
    text = re.sub(r"(?m)^db = .*", "db = here.db", text).replace("http://localhost:9093", hook.url)
    with stack.prometheus(tmp_path) as url:
        text = text.replace("http://localhost:9090", url) + "clock = vector(time())\n"
        (tmp_path / "serve.ini").write_text(text)
        with serving("--config", tmp_path / "serve.ini", "--from", "10m") as server:
            fleet = server.get("fleet", headers={"Authorization": f"Bearer {token}"})
    assert [metric["metric"] for metric in fleet["metrics"]] == ["clock"]
    assert (tmp_path / "here.db").exists()


@pytest.mark.parametrize(
    "text, words", [("[serve]\ndbb = x\n", "dbb"), ("[scan]\ndb = x\n", "[serve]")]
)
def test_a_mistake_in_the_settings_is_named(forestall, tmp_path, text, words):
    (tmp_path / "serve.ini").write_text(text)
    result = forestall("serve", "--config", tmp_path / "serve.ini", check=False)
    assert result.returncode != 0 and words in result.stderr and "serve.ini" in result.stderr
