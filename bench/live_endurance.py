"""Whether remote write outlasts `kill -9`, and how much memory a churning fleet takes."""

import io
import random
import subprocess
import time
from pathlib import Path

import pandas as pd

from live_speed import STEP, forestall, load, running
from timing import heading, output, row


def kills(build: Path, scratch: Path, times: int = 100, series: int = 100) -> None:
    """Like Prometheus, the sender goes on from the first tick that was not acknowledged."""
    program, data, chance = build / "forestall", scratch / "kills", random.Random(1)
    first = tick = int(time.time()) - 30 * 86400
    for _ in range(times):
        with running(forestall(program), data) as server:
            command = list(map(str, load(build, server, series, tick, 1, 10**6)))
            sender = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            time.sleep(chance.uniform(0.05, 0.6))
        tick += len(sender.communicate()[0].split())
    rows = pd.read_csv(io.StringIO(output(program, "export", "--db", data / "fleet.db")))
    acknowledged = rows[pd.to_datetime(rows.timestamp) < pd.Timestamp(tick, unit="s", tz="UTC")]
    doubled = int(acknowledged.duplicated(["timestamp", "node", "metric"]).sum())
    sent = series * (tick - first)
    heading(f"{times} kills under remote write", "Samples acknowledged", "Lost", "Doubled")
    row(sent, sent - len(acknowledged) + doubled, doubled)


def soak(
    build: Path, scratch: Path, series: int = 1_000_000, rounds: int = 6, ticks: int = 10
) -> None:
    """Ticks are sent as fast as they are taken. Over all of them, a tenth of the nodes are new."""
    kind, churn = forestall(build / "forestall"), 10 * rounds * ticks
    first = int(time.time()) // STEP * STEP - rounds * ticks * STEP
    heading(f"{series:,} series with churn", "Ticks", "MiB", "Peak MiB", "Seconds to score")
    with running(kind, scratch / "soak") as server:
        for done in range(0, rounds * ticks, ticks):
            output(*load(build, server, series, first + done * STEP, STEP, ticks, churn))
            kind.finish(server)
            memory = [server.mebibytes(field) for field in ("VmRSS", "VmHWM")]
            row(done + ticks, *memory, server.gauge("forestall_import_duration_seconds"))
