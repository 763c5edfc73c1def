"""Servers and workers on a real NATS cluster end as one machine does, whatever dies."""

import contextlib
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nats
from conftest import PROGRAM
from fleet import DAY, HOUR, MONDAY, clock, during, wave
from remote_write import HEADERS, exported, metrics, series, settle, snappy, write
from serving import serving
from stack import eventually, listening
from stores import TINY
from test_alerts import FAULT, HISTORY, RECOVERY, Fleet, messages


def troubled_fleet():
    """Requests of three hours each, for 8 clusters of 4 nodes."""
    t, random = clock(6, 300), np.random.default_rng(1)
    nodes = {n: 40 + 10 * wave(t) + random.normal(0, 1, t.size) for n in range(32)}
    nodes[1] += 45 * during(t, 4 * DAY - HOUR, 2 * HOUR)
    nodes[2] += 30 * (t > 5.2 * DAY)
    nodes[3][t > 4.5 * DAY] = np.nan
    for n in range(4, 32, 8):
        nodes[n][t > 5.5 * DAY] = np.nan
    for n in 5, 6, 7, 13:
        nodes[n] += 35 * during(t, 3.5 * DAY, HOUR)
    for chosen in np.split(np.arange(t.size), 48):
        times = (MONDAY + t[chosen]).tolist()
        yield [
            series("cpu", zip(times, cpu[chosen].tolist()), instance=f"n{n}", job=f"c{n % 8}")
            for n, cpu in nodes.items()
        ]


def status_of(server, parts):
    return server.send("POST", "/api/v1/write", snappy(b"".join(parts)), HEADERS)


def insist(server, parts):
    """As Prometheus does."""
    eventually(lambda: status_of(server, parts).status == 204, seconds=90)


def outcome(forestall, server, place):
    fields = "node start end pattern severity score summary peers peers_alike".split()
    return {
        "incidents": sorted([incident[name] for name in fields] for incident in server.incidents()),
        "ranking": [(n["node"], n["score"]) for n in server.get("nodes", limit=100)["nodes"]],
        "scores": server.get("series", node="n1")["metrics"],
        "samples": sorted(forestall("export", "--db", place).stdout.splitlines()),
    }


def test_kills_and_a_lost_quorum_change_no_result(forestall, tmp_path):
    requests = list(troubled_fleet())
    with serving("--db", tmp_path / "fleet.db") as alone:
        for parts in requests:
            write(alone, *parts)
        settle(alone)
        expected = outcome(forestall, alone, tmp_path / "fleet.db")
    assert {"n1", "n2", "n3", "n4", "n5"} <= {incident[0] for incident in expected["incidents"]}

    with contextlib.ExitStack() as stack:
        cluster = stack.enter_context(nats.cluster(tmp_path))
        place = cluster.url + "?shards=4&grace=5s"
        workers = [stack.enter_context(nats.worker(place)) for _ in range(2)]
        servers = [stack.enter_context(serving("--db", place)) for _ in range(2)]
        for number, parts in enumerate(requests):
            if number == 16:
                eventually(lambda: metrics(servers[0])["stored_samples"])
            if number == 20:
                # The pause sets the workers going.
                time.sleep(1.1)
                workers[0].kill()
                leader = cluster.leader("forestall")
                leader.kill()
            if number == 36:
                second = next(node for node in cluster.nodes if node is not leader)
                second.kill()
                refusal = status_of(servers[0], parts)
                assert refusal.status == 503 and b"has no quorum" in refusal.body
                result = forestall(
                    "import", "-", "--db", place + "&patience=1s", stdin=TINY, check=False
                )
                assert result.returncode == 1 and "has no quorum" in result.stderr
                leader.start()
                second.start()
                stack.enter_context(nats.worker(place))
            insist(servers[number % 2], parts)
        for server in servers:
            eventually(lambda: server.send("GET", "/metrics").status == 200)
            eventually(lambda: metrics(server)["waiting_samples"] == 0, seconds=120)
        for server in servers:
            for name, found in outcome(forestall, server, place).items():
                assert found == expected[name]

        # By now much has been swept, and the servers must find the rest in their files.
        for action in nats.Node.kill, nats.Node.start:
            for node in cluster.nodes:
                action(node)
        assert sorted(forestall("export", "--db", place).stdout.splitlines()) == expected["samples"]


@pytest.fixture
def shared(nats_server, request):
    return f"{nats_server}/{abs(hash(request.node.name))}?shards=4"


def test_one_server_pages_and_another_takes_over(shared):
    fleet, other = Fleet(["web-1"]), Fleet([], size=0)
    other.cpu, other.times = {
        f"db-{n}": cpu for n, cpu in enumerate(list(fleet.cpu.values())[1:])
    }, fleet.times
    with contextlib.ExitStack() as stack:
        hook = stack.enter_context(listening(lambda request: (200, b"ok")))
        stack.enter_context(nats.worker(shared, "--round-every", "1h"))
        with serving("--db", shared, "--webhook", hook.url) as first:
            second = stack.enter_context(serving("--db", shared, "--webhook", hook.url))
            other.write(second, HISTORY, job="db")
            fleet.send(second, HISTORY)
            other.write(first, FAULT, job="db")
            write(first, series("cpu_percent", [(fleet.times[0], 20)], instance="db-0", job="db"))
            fleet.write(second, FAULT)
            eventually(lambda: hook.requests)
            # The others wait for a round, in their own shard too, and do not look silent.
            assert [incident["node"] for incident in second.incidents()] == ["web-1"]
            assert second.get("fleet")["samples"] == 15 * HISTORY.stop + FAULT.stop - FAULT.start
            assert [metrics(server)["alerts_firing"] for server in (first, second)] == [1, 0]
        eventually(lambda: metrics(second)["alerts_firing"] == 1)
        fleet.write(second, RECOVERY)
        eventually(lambda: len(hook.requests) == 2)
    assert [message["status"] for message in messages(hook)] == ["firing", "resolved"]


def test_without_a_worker_the_page_says_so_and_an_export_has_all(forestall, shared):
    with serving("--db", shared) as server:
        write(
            server,
            *(series("load", [(MONDAY, n)], instance=f"n{n}", job=f"c{n}") for n in range(9)),
        )
        assert "no worker runs" in eventually(lambda: server.get("fleet")["live"].get("problem"))
        assert len(forestall("export", "--db", shared).stdout.splitlines()) == 10


def test_a_killed_import_stores_nothing_and_is_displaced(forestall, shared, tmp_path):
    forestall("import", "-", "--db", shared, stdin=TINY)
    before = forestall("export", "--db", shared).stdout
    (tmp_path / "fleet.csv").write_text(
        forestall("simulate", "--nodes", 400, "--duration", "1d").stdout
    )
    address, name = shared.removeprefix("nats://").partition("?")[0].split("/")

    def last_sequence():
        return nats.ask(address, f"$JS.API.STREAM.INFO.{name}")["state"]["last_seq"]

    start = last_sequence()
    with subprocess.Popen([PROGRAM, "import", tmp_path / "fleet.csv", "--db", shared]) as process:
        while last_sequence() < start + 100:
            assert process.poll() is None
        process.kill()
    assert forestall("export", "--db", shared).stdout == before
    with ThreadPoolExecutor() as pool:
        tables = [TINY.replace(",a,", f",{node},") for node in "bcdef"]
        list(pool.map(lambda text: forestall("import", "-", "--db", shared, stdin=text), tables))
    assert len(exported(forestall, shared)) == 6


def test_tls_and_a_password(forestall, tmp_path):
    key, certificate, secret = tmp_path / "key.pem", tmp_path / "cert.pem", "correct-horse"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    request += ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request], check=True, capture_output=True)
    settings = f'tls {{ cert_file: "{certificate}", key_file: "{key}"'
    settings += f', ca_file: "{certificate}", verify: true }}\n'
    settings += f'authorization {{ user: me, password: "{secret}" }}'
    right = {"NATS_USER": "me", "NATS_PASSWORD": secret, "NATS_CA": str(certificate)}
    right |= {"NATS_CERT": str(certificate), "NATS_KEY": str(key)}
    with nats.single(tmp_path, settings) as url:
        place = url.replace("nats://127.0.0.1", "tls://localhost")
        for where, env, words in (
            (place, {**right, "NATS_PASSWORD": secret + "!"}, "NATS_PASSWORD"),
            (place, {k: v for k, v in right.items() if k != "NATS_CA"}, "NATS_CA"),
            (place.replace("localhost", "127.0.0.1"), right, "NATS_CA"),
            (place.replace("//", f"//me:{secret}@"), right, "holds no credentials"),
        ):
            result = forestall("import", "-", "--db", where, stdin=TINY, env=env, check=False)
            assert result.returncode and words in result.stderr and secret not in result.stderr
        forestall("import", "-", "--db", place, stdin=TINY, env=right)
        assert ",a,cpu,1" in forestall("export", "--db", place, env=right).stdout


@pytest.mark.parametrize(
    "command, ending, words",
    [
        ("export", "/missing", "no store named missing"),
        ("export", "/a.b", "letters, digits and hyphens"),
        ("export", "?shard=1", "takes shards, replicas"),
        ("worker", "?shards=0", "shards"),
        ("export", ",", "name the NATS servers"),
    ],
)
def test_a_mistaken_url_is_explained(forestall, nats_server, command, ending, words):
    assert words in forestall(command, "--db", nats_server + ending, check=False).stderr


def test_two_servers_keep_namesakes_apart(forestall, shared):
    with serving("--db", shared) as first, serving("--db", shared) as second:
        write(first, series("load", [(MONDAY, 1)], instance="h:9100", job="prod"))
        write(second, series("load", [(MONDAY, 2)], instance="h:9100", job="test"))
    found = {(row["node"], row["value"]) for row in exported(forestall, shared)}
    assert found == {("h:9100", 1), ("test/h:9100", 2)}


def test_an_inbox_that_is_made_again_is_read_from_its_start(forestall, shared):
    shared = shared.replace("shards=4", "shards=1")
    address, name = shared.removeprefix("nats://").partition("?")[0].split("/")
    for minutes in range(3), range(3, 8):
        with nats.worker(shared), serving("--db", shared) as server:
            for minute in minutes:
                write(server, series("load", [(MONDAY + 60 * minute, minute)], instance="a"))
            settle(server)
        assert nats.ask(address, f"$JS.API.STREAM.DELETE.{name}_inbox_0")["success"]
    assert [row["value"] for row in exported(forestall, shared)] == list(range(8))
