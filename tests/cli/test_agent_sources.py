"""The three sources of an SLO's value, and how each can fail."""

import base64
import http.server
import shutil
import socket
import subprocess
import threading
import time

import pytest

from agents import DIRECT, until

SECRET = "hunter2hunter2"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.credentials.append(self.headers["Authorization"])
        time.sleep(self.server.delay)
        body = f"{self.path} {self.headers}".encode()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """It repeats each request in its answer, as some proxies do."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.delay, server.credentials = 200, 0, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


@pytest.fixture
def check(site, forestall):
    """check(source) gives what --check prints."""

    def run(source):
        result = forestall(
            "agent", "--config", site.configure(source), "--check", check=False, env=DIRECT
        )
        assert (result.returncode == 1) == ("Fault:" in result.stdout), result.stderr
        return " ".join((result.stdout + result.stderr).split())

    return run


@pytest.mark.parametrize(
    "program, words",
    [
        ("echo 12.5", "shop 12.5 above 200 met"),
        ("echo 201", "violated"),
        ("echo 12 ms", "did not print one plain number"),
        ("echo nan", "did not print one plain number"),
        ("true", "did not print one plain number"),
        ("sh -c 'echo 1 && exit 3'", "ended with status 3"),
        ("yes", "printed more than a number"),
        ("sleep 60\ntimeout = 200ms", "took too long"),
        ("/no/such/program", "cannot run /no/such/program"),
    ],
)
def test_a_program(check, program, words):
    assert words in check(f"program = {program}\nabove = 200")


def test_a_source_that_fails_moves_nothing(site):
    site.starve()
    with site.agent(
        "--act", config=site.configure("program = false\nabove = 0\ntimeout = 300ms")
    ) as agent:
        agent.says("cannot be read, so nothing is changed")
    assert site.limit() == 8
    assert [entry["kind"] for entry in site.entries()] == ["notice"]


def test_a_program_slower_than_the_interval_is_no_trouble(site):
    site.starve()
    source = "program = sh -c 'sleep 0.5 && echo 900'\nabove = 200"
    with site.agent("--act", config=site.configure(source)) as agent:
        until(lambda: site.limit() > 8)
    assert not agent.said("cannot be read")


def test_a_probe(check, server):
    assert "above 2 s met" in check(f"probe = {server.url}\nabove = 2000")
    server.delay = 0.05
    assert "violated" in check(f"probe = {server.url}\nabove = 20\ntimeout = 5s")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Fault: shop" in check(
            f"probe = http://127.0.0.1:{deaf.getsockname()[1]}\nabove = 9"
        )


@pytest.mark.parametrize("status, words", [(503, "violated: "), (404, "cannot be read")])
def test_a_servers_error_is_a_violation_and_a_wrong_url_is_no_reading(site, server, status, words):
    server.status = status
    with site.agent(config=site.configure(f"probe = {server.url}\nabove = 400")) as agent:
        agent.says(f"answered {status}")
    assert agent.said(words) == 1


def test_a_probe_that_hangs_is_a_violation_before_it_ends(site, server):
    server.delay = 30
    site.starve()
    source = f"probe = {server.url}\nabove = 200\ntimeout = 1m"
    with site.agent("--act", config=site.configure(source)) as agent:
        until(lambda: site.limit() > 8)
    assert agent.said("violated: ") == 1


@pytest.mark.parametrize("status", [200, 401, 500])
def test_credentials_are_sent_and_never_shown(site, check, server, status):
    server.status = status
    (site.folder / "secret").write_text(SECRET + "\n")
    basic = base64.b64encode(f"me:{SECRET}".encode()).decode()
    inside = server.url.replace("//", f"//me:{SECRET}@")
    shown = ""
    for source in [
        f"probe = {inside}/{SECRET}?key={SECRET}",
        f"promql = up\nprometheus = {server.url}\ntoken_file = secret",
        f"promql = up\nprometheus = {server.url}\nuser = me\npassword_file = secret",
        f"program = false {SECRET}",
    ]:
        shown += check(source + "\nabove = 2000")
    assert server.credentials == [f"Basic {basic}", f"Bearer {SECRET}", f"Basic {basic}"]
    source = f"promql = up\nprometheus = {inside}\nabove = 1\ntimeout = 300ms"
    with site.agent(config=site.configure(source)) as agent:
        agent.says("cannot be read")
    shown += "".join(agent.lines) + site.state.read_bytes().decode("latin-1")
    assert SECRET not in shown and basic not in shown


@pytest.fixture
def prometheus(tmp_path, check):
    if not shutil.which("prometheus"):
        pytest.skip("Prometheus is not installed")
    (tmp_path / "prometheus.yml").write_text("scrape_configs: []\n")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command = ["prometheus", *options, f"--web.listen-address={address}"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: " met" in check(f"promql = 1\nprometheus = http://{address}\nabove = 2"))
            yield f"http://{address}"
        finally:
            process.kill()


def test_promql(check, prometheus):
    two = 'vector(3) or label_replace(vector(7), "a", "b&c=+", "", "")'
    for settings, words in [
        (f"promql = {two}\nabove = 5", "shop 7 above 5 violated"),
        (f"promql = {two}\nbelow = 2", "shop 3 below 2 met"),
        ("promql = vector(1) / 0\nabove = 5", "violated"),
        ("promql = vector(0) / 0\nabove = 5", "has no value now"),
        ("promql = missing_metric\nabove = 5", "has no value now"),
        ("promql = sum(\nabove = 5", "parse error"),
    ]:
        assert words in check(f"{settings}\nprometheus = {prometheus}")
    assert "no Prometheus API" in check(f"promql = 1\nabove = 5\nprometheus = {prometheus}/x")
