"""Runs real Prometheus and its companions on loopback, and a proxy that can misbehave."""

import contextlib
import http.client
import http.server
import json
import socket
import subprocess
import threading
import time
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import yaml


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def fetch(url, method="GET", body=None, headers=()):
    """The status and the body."""
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request(method, url.partition(parts.netloc)[2], body, dict(headers))
        response = connection.getresponse()
        return response.status, response.read()


def eventually(condition, seconds=40):
    """The first true value of the condition."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@contextlib.contextmanager
def running(folder, address, ready, *command):
    log = folder / f"{command[0]}.log"
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:

        def is_ready():
            assert process.poll() is None, log.read_text()
            with contextlib.suppress(OSError):
                return fetch(f"http://{address}{ready}")[0] == 200

        try:
            eventually(is_ready)
            yield f"http://{address}"
        finally:
            process.kill()


def prometheus(folder, *options, history=None, **configuration):
    """`history` is the lines of an OpenMetrics file."""
    address, data = free_address(), folder / "prometheus"
    (folder / "prometheus.yml").write_text(yaml.safe_dump(configuration))
    if history:
        (folder / "history.txt").write_text("\n".join([*history, "# EOF\n"]))
        backfill = ["promtool", "tsdb", "create-blocks-from", "openmetrics"]
        subprocess.run([*backfill, folder / "history.txt", data], check=True, capture_output=True)
    own = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={data}", *options]
    return running(
        folder, address, "/-/ready", "prometheus", f"--web.listen-address={address}", *own
    )


def node_exporter(folder, *names):
    address = free_address()
    collectors = [f"--collector.{name}" for name in ("disable-defaults", *names)]
    listen = f"--web.listen-address={address}"
    return running(folder, address, "/metrics", "prometheus-node-exporter", listen, *collectors)


def alertmanager(folder):
    address, file = free_address(), folder / "alertmanager.yml"
    file.write_text("route: {receiver: nobody}\nreceivers: [{name: nobody}]\n")
    own = [f"--config.file={file}", f"--storage.path={folder}/alertmanager"]
    listen = [f"--web.listen-address={address}", "--cluster.listen-address="]
    return running(folder, address, "/-/ready", "prometheus-alertmanager", *listen, *own)


def victoria_metrics(folder):
    address = free_address()
    own = [f"-httpListenAddr={address}", f"-storageDataPath={folder}/victoria"]
    return running(folder, address, "/health", "victoria-metrics", *own)


@contextlib.contextmanager
def listening(answer, tls=None):
    """Gives `url` and `requests`. answer(request) is a status and a body, or None to hang up."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            request = SimpleNamespace(
                path=self.path, headers=self.headers, body=body, form=dict(parse_qsl(body))
            )
            request.status, reply = answer(request) or (None, b"")
            requests.append(request)
            if request.status:
                self.send_response(request.status)
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield SimpleNamespace(url=url, requests=requests)
        finally:
            server.shutdown()


def forward(request, url, prefix=""):
    form = {"Content-Type": request.headers["Content-Type"]}
    return fetch(url + request.path.removeprefix(prefix), "POST", request.body, form)


def firing(url):
    return json.loads(fetch(url + "/api/v2/alerts")[1])
