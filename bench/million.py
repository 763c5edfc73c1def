"""Imports and explores a fleet of the size of CloudDet's second case study."""

import csv
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from store_speed import REQUESTS, Client, first_screen, serving, since
from timing import ROOT, Cost, heading, output, row, run_once

METRICS, HOURS = 5, 14 * 24
FAULTS, TOP = 100, 150
MOST_IN_TIME_ORDER = 100_000


@dataclass(frozen=True)
class Fault:
    node: str
    kind: str
    start: float
    end: float


def import_fleet(program: Path, store: Path, nodes: int, order: str) -> Cost:
    """The cost of `import` alone. The faults are listed beside the store."""
    store.unlink(missing_ok=True)
    options = (
        f"--nodes {nodes} --metrics {METRICS} --duration {HOURS}h --step 1h --order {order} "
        f"--faults {FAULTS} --kinds spike,step"
    )
    command = [program, "simulate", *options.split(), "--truth", store.with_suffix(".csv")]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as generator:
        cost = run_once(program, "import", "-", "--db", store, stdin=generator.stdout)
    if generator.returncode != 0:
        raise SystemExit("simulate failed")
    return cost


def read_faults(truth: Path) -> set[Fault]:
    with truth.open() as lines:
        return {
            Fault(
                line["node"],
                line["kind"],
                datetime.fromisoformat(line["start"]).timestamp(),
                datetime.fromisoformat(line["end"]).timestamp(),
            )
            for line in csv.DictReader(lines)
        }


def count_found(faults: set[Fault], incidents: list[dict[str, Any]]) -> str:
    """Those that an incident overlaps, on the same node."""
    kinds = Counter(
        fault.kind
        for fault in faults
        if any(
            incident["node"] == fault.node
            and incident["start"] <= fault.end
            and incident["end"] >= fault.start
            for incident in incidents
        )
    )
    return f"{kinds['spike']} + {kinds['step']}"


def report(program: Path, store: Path, nodes: int, order: str, cost: Cost) -> None:
    samples, faults = nodes * METRICS * HOURS, read_faults(store.with_suffix(".csv"))
    with serving(program, store) as url:
        client = Client(url)
        listed = client.get("incidents", limit=TOP)["incidents"]
        # The list shows an event once. A new store numbers all its incidents, worst first.
        ids = range(1, min(TOP, max(incident["id"] for incident in listed)) + 1)
        worst = [client.get(f"incidents/{number}")["incident"] for number in ids]
    row(
        nodes,
        order,
        cost.cpu,
        cost.cpu / samples * 1e9,
        cost.wall,
        cost.mebibytes,
        store.stat().st_size / samples,
        count_found(faults, worst),
        count_found(faults, listed),
    )


def importing(program: Path, store: Path, nodes: int, order: str) -> None:
    report(program, store, nodes, order, import_fleet(program, store, nodes, order))


def requests(client: Client) -> None:
    """Each over random ranges, in turn for the fleet, a data centre and a cluster."""
    heading("Requests", "Path", "Median ms", "95th percentile ms", "Slowest ms")
    random, fleet = np.random.default_rng(1), client.get("fleet")
    centres = client.get("places")["datacenters"]
    nodes = [node["name"] for node in client.get("places")["nodes"]]
    incidents = [incident["id"] for incident in client.get("incidents", limit=1000)["incidents"]]
    for path in "places", "timeline", "nodes", "incidents", "incidents/{id}", "nodes?q":
        spent = []
        for turn in range(3 * REQUESTS):
            length = int(np.exp(random.uniform(np.log(3600), np.log(fleet["to"] - fleet["from"]))))
            start = int(random.integers(fleet["from"], fleet["to"] - length + 1))
            parameters: dict[str, str | int] = {"from": start, "to": start + length}
            centre = random.choice(centres)
            depth = 0 if "{id}" in path else turn % 3
            if depth > 0:
                parameters.update(datacenter=centre["name"])
            if depth > 1:
                parameters.update(cluster=random.choice(centre["clusters"])["name"])
            if path.startswith("nodes"):
                parameters.update(strips=6, points=750)
            if path.endswith("?q"):
                parameters.update(q=str(random.choice(nodes)))
            client.get(path.removesuffix("?q").format(id=random.choice(incidents)), **parameters)
            spent.append(client.milliseconds)
        row(path, *map(float, np.percentile(spent, [50, 95, 100])))


def exploring(program: Path, store: Path) -> None:
    heading("Opening", "Work", "Wall ms")
    started = time.perf_counter()
    with serving(program, store) as url:
        client = Client(url)
        first_screen(client)
        row("from the start of serve to the first screen's answers", since(started))
        client.get("incidents", q="cpu")
        row("the first search for an incident", client.milliseconds)
        client.get("nodes", q="db-1-1")
        row("the first search for a node", client.milliseconds)
        requests(client)
        print("\n## The page\n")
        print(output("npm", "--prefix", ROOT / "web", "run", "--silent", "bench", "--", url))


def run(program: Path, scratch: Path, nodes: int) -> None:
    heading(
        "simulate, piped into import",
        "Nodes",
        "Order",
        "CPU s",
        "ns per sample",
        "Wall s",
        "MiB",
        "Bytes per sample",
        f"Spikes + steps in the top {TOP}",
        "With each event listed once",
    )
    store = scratch / "million.db"
    importing(program, store, min(nodes, MOST_IN_TIME_ORDER), "time")
    for size in nodes // 100, nodes // 10, nodes:
        if size >= FAULTS:
            importing(program, store, size, "node")
    exploring(program, store)
