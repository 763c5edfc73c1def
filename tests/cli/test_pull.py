"""Reads and follows real Prometheus and VictoriaMetrics servers."""

import base64
import contextlib
import json
import os
import resource
import ssl
import subprocess
import time
from datetime import datetime, timezone

import pytest

import stack
from remote_write import HEADERS, exported, metrics, series, snappy
from serving import serving
from stack import eventually, forward, listening

END = int(time.time()) // 60 * 60 - 600
START = END - 4 * 3600
TIMES = range(START, END + 1, 60)
SECRET = "correct-horse-battery"
CLOCK = ["--query", "clock=vector(time())", "--step", "1s"]
PODS = {
    "api-7d9f8b6c5d-x2k4q": "api",
    "api-5c6d7f8b9c-bn7zt": "api",
    "db-0": "db",
    "db-1": "db",
    "logs-9xk2p": "logs",
}


def iso(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


LAST_HOUR = ["--from", iso(END - 3600), "--to", iso(END)]


def exporters():
    """Names, labels, and a gauge's value or a counter's rate."""
    for number in range(8):
        machine = {"instance": f"web-{number}:9100", "job": "web", "host": f"web-{number}"}
        for cpu, idle in (("0", 0.5), ("1", 1)):
            yield "node_cpu_seconds_total", {**machine, "cpu": cpu, "mode": "idle"}, idle
        yield "node_memory_MemAvailable_bytes", machine, 4e9
        yield "node_memory_MemTotal_bytes", machine, 10e9
        for device in ("sda", "dm-0"):
            disk = {**machine, "device": device}
            yield "node_disk_written_bytes_total", disk, 512
            yield "node_disk_io_time_seconds_total", disk, 0.125
        for kind, free in (("ext4", 25), ("xfs", 50), ("tmpfs", 0)):
            yield "node_filesystem_avail_bytes", {**machine, "fstype": kind}, free
            yield "node_filesystem_size_bytes", {**machine, "fstype": kind}, 100
        yield "node_pressure_io_waiting_seconds_total", machine, 0.5
        for device in ("eth0", "eth1", "lo"):
            yield "node_network_receive_bytes_total", {**machine, "device": device}, 100
    kubelet = {"instance": "worker:10250", "job": "kubelet", "namespace": "shop"}
    for pod in PODS:
        for container, cores in (("main", 0.5), ("sidecar", 0.25), ("", 0.75), ("POD", 1)):
            labels = {**kubelet, "pod": pod, "container": container}
            yield "container_cpu_usage_seconds_total", labels, cores
    docker = {"instance": "box:8080", "job": "cadvisor", "name": "redis"}
    yield "container_memory_working_set_bytes", docker, 5e8
    guest = {"instance": "hypervisor:9177", "job": "libvirt", "domain": "vm-1"}
    yield "libvirt_domain_info_cpu_time_seconds_total", guest, 2


def samples(name, level):
    return [(t, level * (t - START) if name.endswith("_total") else level) for t in TIMES]


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    lines = []
    for name, labels, level in exporters():
        spelt = ",".join(f'{key}="{text}"' for key, text in labels.items() if text)
        lines += [f"{name}{{{spelt}}} {value} {t}" for t, value in samples(name, level)]
    folder = tmp_path_factory.mktemp("history")
    with stack.prometheus(folder, "--query.max-samples=30000", history=lines) as url:
        yield url


@pytest.fixture
def pull(forestall, tmp_path):
    def run(url, *options):
        forestall("import", url, "--db", tmp_path / "fleet.db", *options)
        return exported(forestall, tmp_path / "fleet.db")

    return run


def levels(rows):
    return {(r["cluster"], r["node"], r["metric"], round(r["value"], 3)) for r in rows}


def usual_levels():
    machine = {"cpu_percent": 25, "memory_percent": 60, "network_in_bytes_per_s": 200}
    machine |= {"disk_written_bytes_per_s": 512, "disk_busy_percent": 12.5}
    machine |= {"filesystem_percent": 75, "io_pressure_percent": 50}
    return {
        *(("web", f"web-{n}:9100", *level) for n in range(8) for level in machine.items()),
        *((f"shop/{owner}", f"shop/{pod}", "cpu_cores", 0.75) for pod, owner in PODS.items()),
        ("box:8080/redis", "box:8080/redis", "memory_bytes", 5e8),
        ("libvirt", "vm-1", "cpu_cores", 2),
    }


def test_the_usual_queries_find_machines_pods_containers_and_guests(pull, prometheus):
    assert levels(pull(prometheus, *LAST_HOUR)) == usual_levels()


def test_victoria_metrics_gives_the_same(pull, tmp_path):
    parts = [series(name, samples(name, level), **labels) for name, labels, level in exporters()]
    with stack.victoria_metrics(tmp_path) as url:
        stack.fetch(url + "/api/v1/write", "POST", snappy(b"".join(parts)), HEADERS)

        def is_searchable():
            stack.fetch(url + "/internal/force_flush")
            return b"vm-1" in stack.fetch(url + "/api/v1/export?match[]={job=%22libvirt%22}")[1]

        eventually(is_searchable)
        assert levels(pull(url, *LAST_HOUR)) == usual_levels()


def test_scan_needs_no_options_and_says_how_much_there_is(forestall, prometheus):
    result = forestall("scan", prometheus, "--to", iso(END), "--format", "json")
    assert "has 63 series" in result.stderr and "step of 1 min" in result.stderr
    assert len(json.loads(result.stdout)["nodes"]) == 15


def test_a_chosen_node_label_leaves_peers_the_same_metrics(pull, prometheus):
    rows = pull(prometheus, *LAST_HOUR, "--node-label", "host", "--metric", "cpu_percent")
    assert levels(rows) == {("web", f"web-{n}", "cpu_percent", 25) for n in range(8)}


def test_over_11000_steps_are_each_read_once(pull, prometheus):
    rows = pull(prometheus, *CLOCK, "--from", iso(START), "--to", iso(END))
    assert [row["value"] for row in rows] == list(range(START, END + 1))
    assert all(row["value"] == row["timestamp"] for row in rows)


def test_a_query_that_loads_too_much_is_split(pull, prometheus):
    query = ["--query", "total=node_memory_MemTotal_bytes", "--step", "2s"]
    with listening(lambda request: forward(request, prometheus)) as proxy:
        rows = pull(proxy.url, *query, "--from", iso(START + 600), "--to", iso(END))
    assert 422 in [request.status for request in proxy.requests]
    times = [row["timestamp"] for row in rows if row["node"] == "web-3:9100"]
    assert times == list(range(START + 600, END + 1, 2))


def test_warnings_and_infos_are_shown_once(forestall, prometheus):
    def answer(request):
        reply = json.loads(forward(request, prometheus)[1])
        return 200, json.dumps({**reply, "warnings": ["partial"], "infos": ["no counter"]}).encode()

    with listening(answer) as proxy:
        told = forestall("scan", proxy.url, *LAST_HOUR, "--metric", "cpu_percent").stderr
    assert told.count("says: partial") == told.count("says: no counter") == 1


def test_a_busy_server_is_asked_again(pull, prometheus):
    refusals = [(503, b"<h1>Busy</h1>")]
    with listening(lambda r: refusals.pop() if refusals else forward(r, prometheus)) as proxy:
        assert levels(pull(proxy.url, *LAST_HOUR)) == usual_levels()


def test_a_mistake_in_a_query_is_told_in_the_servers_words(forestall, prometheus):
    result = forestall("scan", prometheus, "--query", "load=rate(", check=False)
    assert result.returncode == 1 and "query load" in result.stderr
    assert "parse error" in result.stderr


@pytest.mark.parametrize(
    "status, words",
    [(200, "not that of the Prometheus API"), (401, "credentials"), (404, "path"), (400, "400")],
)
def test_an_answer_that_is_no_json_is_explained_and_not_repeated(forestall, status, words):
    with listening(lambda request: (status, f"<p>{SECRET} {request.headers}".encode())) as proxy:
        result = forestall("scan", proxy.url.replace("//", f"//me:{SECRET}@"), check=False)
    assert result.returncode == 1 and words in result.stderr
    assert SECRET not in result.stdout + result.stderr and "Basic" not in result.stderr


BASIC = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()


@pytest.mark.parametrize(
    "user, options, sent",
    [
        ("", ["--prometheus-token-file", "secret"], f"Bearer {SECRET}"),
        ("", ["--prometheus-user", "me", "--prometheus-password-file", "secret"], BASIC),
        (f"me:{SECRET}@", [], BASIC),
    ],
)
def test_credentials_prefix_and_tenant(forestall, prometheus, tmp_path, user, options, sent):
    (tmp_path / "secret").write_text(SECRET + "\n")
    options = [*options, *LAST_HOUR, "--metric", "cpu_percent", "--prometheus-tenant", "blue"]
    with listening(lambda request: forward(request, prometheus, "/mimir")) as proxy:
        url = proxy.url.replace("//", "//" + user) + "/mimir/"
        results = [
            forestall("scan", url, *options, "--format", "json", cwd=tmp_path),
            forestall("scan", url, *options, cwd=tmp_path),
            forestall("import", url, *options, "--db", "fleet.db", cwd=tmp_path),
        ]
    seen = {
        (r.path[:14], r.headers["Authorization"], r.headers["X-Scope-OrgID"])
        for r in proxy.requests
    }
    assert seen == {("/mimir/api/v1/", sent, "blue")}
    assert all(SECRET not in result.stdout + result.stderr for result in results)
    assert SECRET.encode() not in (tmp_path / "fleet.db").read_bytes()


def test_a_certificate_is_trusted_only_with_its_authority(forestall, prometheus, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=a"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with listening(lambda request: forward(request, prometheus), tls) as proxy:
        scan = ["scan", proxy.url, *LAST_HOUR, "--metric", "cpu_percent"]
        assert "certificate" in forestall(*scan, check=False).stderr and not proxy.requests
        assert "has 8 series" in forestall(*scan, "--prometheus-ca-file", certificate).stderr


def test_a_url_that_cannot_be_used_is_not_repeated(forestall):
    address = stack.free_address()
    for url in (f"http://me:{SECRET}@{address}", f"http://me:{SECRET}@{address}x/?k={SECRET}"):
        result = forestall("scan", url, check=False)
        assert result.returncode != 0 and SECRET not in result.stderr


def test_serve_follows_and_catches_up_after_an_outage_on_either_side(
    forestall, prometheus, tmp_path
):
    db, outage, start = tmp_path / "fleet.db", [], int(time.time()) - 1000

    def reaches_the_present(server):
        now = time.time()
        eventually(lambda: server.get("fleet")["to"] > now + 1)

    with listening(lambda request: None if outage else forward(request, prometheus)) as proxy:
        url = proxy.url.replace("//", f"//me:{SECRET}@")
        options = [url, *CLOCK, "--from", iso(start), "--db", db]
        with serving(*options) as server:
            reaches_the_present(server)
            outage.append(True)
            problem = eventually(lambda: server.get("fleet")["live"].get("problem"))
            assert proxy.url in problem and SECRET not in problem
            assert metrics(server)["followed_servers_up"] == 0
        proxy.requests.clear()
        with serving(*options) as server:
            assert server.get("fleet")["nodes"] == 1
            outage.clear()
            reaches_the_present(server)
            eventually(lambda: metrics(server)["followed_servers_up"] == 1)
    assert min(int(request.form["start"]) for request in proxy.requests) > start + 600
    values = [row["value"] for row in exported(forestall, db)]
    assert values == list(range(start, start + len(values)))


def test_serve_refuses_an_end_that_it_would_not_keep_to(forestall, prometheus):
    result = forestall("serve", prometheus, "--to", "1h", check=False, timeout=10)
    assert result.returncode == 2 and "--to" in result.stderr


def test_a_real_machine_is_both_pulled_and_pushed(forestall, pull, tmp_path):
    pushed = tmp_path / "pushed.db"
    collectors = "cpu", "meminfo", "diskstats", "filesystem", "pressure"
    with stack.node_exporter(tmp_path, *collectors) as exporter, serving("--db", pushed) as server:
        machine = exporter.removeprefix("http://")
        job = {"job_name": "node", "scrape_interval": "1s"}
        sink = {"url": f"http://{server.url.netloc}/api/v1/write"}
        with stack.prometheus(
            tmp_path,
            scrape_configs=[{**job, "static_configs": [{"targets": [machine]}]}],
            remote_write=[{**sink, "queue_config": {"batch_send_deadline": "200ms"}}],
        ) as url:
            eventually(lambda: (m := metrics(server))["stored_samples"] > 4 * m["live_series"])
            pulled = pull(url)
        assert server.get("fleet")["live"]["refused"] == 0
    assert {(row["cluster"], row["node"]) for row in pulled} == {("node", machine)}
    assert {"cpu_percent", "memory_percent"} <= {row["metric"] for row in pulled}
    assert all(0 <= row["value"] <= 100 for row in pulled if row["metric"] == "cpu_percent")
    names = {(row["cluster"], row["node"], row["metric"]) for row in exported(forestall, pushed)}
    assert ("node", machine, 'node_cpu_seconds_total{cpu="0",mode="idle"}') in names


@contextlib.contextmanager
def leaking_files(count):
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    files = [os.open(os.devnull, os.O_RDONLY) for _ in range(min(count, limit - 200))]
    yield
    for file in files:
        os.close(file)


def test_a_real_leak_reaches_alertmanager_and_resolves(tmp_path):
    with contextlib.ExitStack() as all_of:
        exporter = all_of.enter_context(stack.node_exporter(tmp_path, "filefd"))
        targets = [{"targets": [exporter.removeprefix("http://")]}]
        job = {"job_name": "node", "scrape_interval": "1s", "static_configs": targets}
        url = all_of.enter_context(stack.prometheus(tmp_path, scrape_configs=[job]))
        manager = all_of.enter_context(stack.alertmanager(tmp_path))
        eventually(lambda: b"instance" in stack.fetch(url + "/api/v1/query?query=up")[1])
        # Other tests open a few hundred files, which the rounding hides.
        query = "open_files=round(node_filefd_allocated - scalar(min_over_time("
        query += "node_filefd_allocated[1h])), 5000)"
        options = ["--query", query, "--step", "1s", "--from", "1m", "--alert-on", "warning"]
        server = all_of.enter_context(serving(url, *options, "--alertmanager", manager))
        eventually(lambda: metrics(server)["stored_samples"] > 33, seconds=60)
        with leaking_files(15000):
            [alert] = eventually(lambda: stack.firing(manager))
        assert "open_files jumped" in alert["annotations"]["summary"]
        eventually(lambda: not stack.firing(manager))
