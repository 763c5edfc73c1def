"""How `serve` starts, guards itself and stops."""

import contextlib
import os
import signal
import socket
import sqlite3
import ssl
import subprocess

import pytest

from serving import API, DESCRIPTION, serving, started, wait_until

TOKEN = "0123456789abcdef"
TINY = "timestamp,cpu\n60,1\n"


@pytest.fixture(scope="module")
def server():
    with serving("--host", "fleet.example") as server:
        yield server


def open_socket(server):
    return socket.create_connection((server.url.hostname, server.url.port), timeout=60)


def status_of(server, request):
    with open_socket(server) as client:
        client.sendall(request.encode())
        return int(client.makefile("rb").readline().split()[1])


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--listen", "0.0.0.0:0"], "needs a token"),
        (["--listen", "[::]:0"], "needs a token"),
        (["--listen", "7411"], "HOST:PORT"),
        (["--listen", "127.0.0.1:65536"], "HOST:PORT"),
        (["--token-file", os.devnull], "16 ASCII characters"),
        (["--tls-key", os.devnull], "go together"),
        (["--demo", "a.csv"], "neither sources"),
    ],
)
def test_wrong_usage_is_refused_at_once(forestall, tmp_path, options, cause):
    refusal = forestall("serve", *options, env={"TMPDIR": str(tmp_path)}, check=False)
    assert (refusal.returncode, refusal.stdout) == (2, "") and cause in refusal.stderr
    assert not list(tmp_path.iterdir())


def test_a_taken_port_is_named(forestall, server):
    refusal = forestall("serve", "--listen", server.url.netloc, check=False)
    assert refusal.returncode == 1 and "choose another with --listen" in refusal.stderr


def test_token():
    with serving(env={"FORESTALL_TOKEN": TOKEN}) as server:
        for wrong in "", TOKEN, "Bearer ", "Bearer " + TOKEN[:-1], f"Bearer {TOKEN}0":
            server.get("fleet", headers={"Authorization": wrong}, expect=401)
        server.upload("a.csv", "", expect=401)
        assert server.send("GET", "/api/%761/fleet").getheader("WWW-Authenticate") == "Bearer"
        assert server.get("fleet", headers={"Authorization": "Bearer " + TOKEN})["nodes"] == 0
        assert server.send("GET", "/").status == 200


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "FLEET.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 400),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://fleet.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://fleet.example:1", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin(server, headers, status):
    assert server.send("GET", API + "fleet", headers=headers).status == status


def test_a_host_is_required(server):
    assert status_of(server, "GET / HTTP/1.0\r\n\r\n") == 400


@pytest.mark.parametrize("target", ["/", "/healthz", "/nothing", API + "fleet", API + "series"])
def test_every_answer_has_a_strict_policy(server, target):
    response = server.send("GET", target)
    policy = response.getheader("Content-Security-Policy")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert response.getheader("X-Content-Type-Options") == "nosniff"


def test_only_embedded_files_are_served(server):
    assert server.send("GET", API + "openapi.yaml").body == DESCRIPTION.read_bytes()
    assert server.send("GET", "/../index.html").status == 404
    assert server.send("HEAD", "/").status == 200


def test_bodies_are_limited(server):
    head = "{} HTTP/1.1\r\nHost: localhost\r\n{}\r\n\r\n".format
    mark, upload = f"PUT {API}incidents/1/mark", f"POST {API}files?name=a.csv"
    assert status_of(server, head(mark, "Content-Length: 1025")) == 413
    assert status_of(server, head(upload, f"Content-Length: {2**30 + 1}")) == 413
    chunks = f"200\r\n{'x' * 512}\r\n" * 3 + "0\r\n\r\n"
    assert status_of(server, head(mark, "Transfer-Encoding: chunked") + chunks) == 413


def test_connections_past_the_limit_wait_or_are_refused():
    with serving() as server:
        with contextlib.ExitStack() as stack:
            for _ in range(256):
                connection = stack.enter_context(contextlib.closing(server.connect()))
                connection.request("GET", "/healthz")
                assert connection.getresponse().read() == b"ok\n"
            extra = stack.enter_context(open_socket(server))
            extra.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            extra.settimeout(0.2)
            with contextlib.suppress(TimeoutError, ConnectionResetError):
                assert extra.recv(1) == b""

        # The server takes a moment to see that the others have gone.
        def answers():
            with contextlib.suppress(ConnectionError):
                return server.get("fleet")["state"] == "empty"

        wait_until(answers)


def test_an_upload_that_is_cut_short_leaves_nothing(tmp_path):
    with serving(env={"TMPDIR": str(tmp_path)}) as server:
        with contextlib.closing(server.connect()) as connection:
            connection.request("POST", API + "files?name=a.csv", TINY, {"Content-Length": "999"})
            wait_until(lambda: list(tmp_path.glob("*/upload*")))
        wait_until(lambda: not list(tmp_path.glob("*/upload*")))
        assert server.get("fleet")["nodes"] == 0


def test_tls(forestall, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(request.split() + names, check=True, capture_output=True)
    trust = ssl.create_default_context(cafile=certificate)
    with serving("--tls-cert", certificate, "--tls-key", key, tls=trust) as server:
        assert server.url.scheme == "https"
        assert server.upload("a.csv", TINY)["samples"] == 1
    swapped = ["--tls-cert", key, "--tls-key", certificate]
    refusal = forestall("serve", "--listen", "127.0.0.1:0", *swapped, check=False)
    assert refusal.returncode == 1 and "cannot start TLS" in refusal.stderr


def test_an_import_shows_while_serving(forestall, tmp_path):
    db = tmp_path / "fleet.db"
    with serving("--db", db) as server:
        assert server.get("fleet")["state"] == "empty"
        forestall("import", "-", "--db", db, "--step", "5m", stdin=TINY)
        assert server.get("series", node="stdin")["metrics"][0]["mean"] == [1]
        assert server.upload("a.csv", TINY)["nodes"] == 1
        assert server.get("fleet")["step"] == 300
    assert list(tmp_path.iterdir()) == [db]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_serving_removes_the_temporary_store(tmp_path, number):
    # The tests may run under nohup, which the server obeys.
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)}
    with serving(env={"TMPDIR": str(tmp_path)}, **heeding) as server, open_socket(server):
        server.upload("a.csv", TINY)
        assert list(tmp_path.glob("*/fleet.db"))
        server.process.send_signal(number)
        server.process.wait(60)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("source", ["-", "--demo"])
def test_a_signal_while_loading_removes_the_temporary_store(tmp_path, source):
    with started(source, env={"TMPDIR": str(tmp_path)}, stdin=subprocess.PIPE) as server:
        if source == "-":
            assert server.send("GET", "/healthz").status == 503
            assert server.get("fleet")["state"] == "loading"
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) in (0, 128 + signal.SIGINT)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("phase", ["reading", "storing"])
def test_a_signal_during_the_first_load_leaves_no_store(forestall, tmp_path, phase):
    source, folder = tmp_path / "fleet.csv", tmp_path / "stores"
    folder.mkdir()
    # The paper's detector takes long enough over this to be caught at it.
    source.write_text(forestall("simulate", "--nodes", 60, "--faults", 0).stdout)
    arguments = ["-"] if phase == "reading" else [source, "--detector", "clouddet", "--threads", 1]
    with started(*arguments, "--db", folder / "new.db", stdin=subprocess.PIPE) as server:
        assert server.get("fleet")["state"] == "loading"
        wait_until(lambda: phase == "reading" or is_being_written(folder / "new.db"))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 128 + signal.SIGINT
    assert not list(folder.iterdir())


def is_being_written(db):
    with contextlib.closing(sqlite3.connect(db, timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False
