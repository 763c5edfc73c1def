"""Times `import`, `export`, the API and the page."""

import csv
import http.client
import io
import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import numpy as np
from scan_speed import simulate
from timing import REPEATS, ROOT, Cost, best, heading, output, row, run_once

REQUESTS = 100


def import_anew(program: Path, source: Path, store: Path) -> Cost:
    store.unlink(missing_ok=True)
    return run_once(program, "import", source, "--db", store, "--threads", 1)


def storing(program: Path, source: Path, store: Path) -> None:
    heading(
        f"The store of {source.name}, one thread",
        "Work",
        "CPU s",
        "Wall s",
        "MiB",
        "Bytes per sample",
    )
    samples = json.loads(output(program, "scan", source, "--format", "json"))["summary"]["samples"]
    cost = best(program, "scan", source, "--threads", 1)
    row("scan", cost.cpu, cost.wall, cost.mebibytes, "")
    cost = min(
        (import_anew(program, source, store) for _ in range(REPEATS)), key=lambda cost: cost.wall
    )
    row("import", cost.cpu, cost.wall, cost.mebibytes, store.stat().st_size / samples)
    cost = best(program, "import", source, "--db", store, "--threads", 1)
    row("import of the same again", cost.cpu, cost.wall, cost.mebibytes, "")
    cost = best(program, "export", "--db", store, repeats=1)
    row("export, on all threads", cost.cpu, cost.wall, cost.mebibytes, "")


@contextmanager
def serving(program: Path, store: Path) -> Iterator[str]:
    command = [str(program), "serve", "--db", str(store), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def since(started: float) -> float:
    """In milliseconds."""
    return (time.perf_counter() - started) * 1000


class Client:
    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc)
        self.milliseconds = 0.0

    def get(self, path: str, **parameters: str | int) -> Any:
        return self.ask("GET", f"{path}?{urlencode(parameters)}")

    def ask(self, method: str, path: str, text: str | None = None) -> Any:
        started = time.perf_counter()
        self.connection.request(method, f"/api/v1/{path}", text)
        response = self.connection.getresponse()
        body = response.read()
        self.milliseconds = since(started)
        if response.status != 200:
            raise SystemExit(f"{path}: {body!r}")
        return json.loads(body)


def requests(url: str) -> None:
    """Each over random ranges, from an hour to everything, and for random nodes and incidents."""
    heading("Requests", "Path", "Median ms", "95th percentile ms")
    client, random = Client(url), np.random.default_rng(1)
    fleet = client.get("fleet")
    nodes = [node["name"] for node in client.get("places")["nodes"]]
    incidents = [incident["id"] for incident in client.get("incidents", limit=1000)["incidents"]]
    for path in [
        "places",
        "timeline",
        "nodes",
        "calendar",
        "series",
        "incidents",
        "incidents/{id}",
        "map",
    ]:
        spent = []
        for _ in range(REQUESTS if path != "map" else 10):
            length = int(np.exp(random.uniform(np.log(3600), np.log(fleet["to"] - fleet["from"]))))
            start = int(random.integers(fleet["from"], fleet["to"] - length + 1))
            parameters: dict[str, str | int] = {"from": start, "to": start + length}
            if path == "nodes":
                parameters.update(strips=6, points=750)
            if path in ("calendar", "series"):
                parameters.update(node=str(random.choice(nodes)), points=1000)
            client.get(path.format(id=random.choice(incidents)), **parameters)
            spent.append(client.milliseconds)
        row(path, *map(float, np.percentile(spent, [50, 95])))
    spent = []
    for incident in random.choice(incidents, REQUESTS // 2):
        for method, body in ("PUT", '{"mark": "expected"}'), ("DELETE", None):
            client.ask(method, f"incidents/{incident}/mark", body)
            spent.append(client.milliseconds)
    row("incidents/{id}/mark", *map(float, np.percentile(spent, [50, 95])))


def first_screen(client: Client) -> None:
    for path in "fleet", "places", "timeline", "incidents":
        client.get(path)
    client.get("nodes", strips=6, points=750)


def changes(program: Path, store: Path) -> None:
    heading("Opening and updating", "Work", "Wall ms")
    started = time.perf_counter()
    with serving(program, store) as url:
        client = Client(url)
        first_screen(client)
        row("from the start of serve to the first screen's answers", since(started))
        [node] = client.get("nodes", limit=1)["nodes"]
        metric = client.get("series", node=node["node"], limit=1)["metrics"][0]["metric"]
        text = io.StringIO()
        sample = client.get("fleet")["to"], node["node"], metric, 1
        csv.writer(text).writerows([("timestamp", "node", "metric", "value"), sample])
        client.ask("POST", "files?name=sample.csv", text.getvalue())
        row("import of one new sample", client.milliseconds)
        started = time.perf_counter()
        first_screen(client)
        row("the first screen's answers after that", since(started))


def run(program: Path, scratch: Path, fleet: Path) -> None:
    large = simulate(program, scratch / "20000-nodes.csv", "--nodes 20000 --step 1h --duration 14d")
    for source in (fleet, large):
        store = scratch / "store.db"
        storing(program, source, store)
        with serving(program, store) as url:
            requests(url)
            print("\n## The page\n")
            print(output("npm", "--prefix", ROOT / "web", "run", "--silent", "bench", "--", url))
        changes(program, store)
