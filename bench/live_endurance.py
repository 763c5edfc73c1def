"""Whether remote write outlasts `kill -9`, and how much memory a churning fleet takes."""

import io
import random
import subprocess
import time
from pathlib import Path

import pandas as pd

from live_speed import forestall, load, running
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
    build: Path, scratch: Path, series: int = 1_000_000, ticks: int = 216, step: int = 10
) -> None:
    """After a backlog that settles the steps, ticks are sent as they happen. Over these, a quarter
    of the nodes are replaced."""
    kind, churn, backlog = forestall(build / "forestall"), 4 * ticks, 70
    first = int(time.time()) // step * step
    columns = ["Ticks", "Seconds behind", "Series known", "CPU s", "Most MiB since the last row"]
    heading(f"{series:,} series with churn, {step} s apart", *columns)
    with running(kind, scratch / "soak") as server:
        numbers = series, first - backlog * step, step, backlog + ticks, churn
        command = list(map(str, load(build, server, *numbers)))
        with subprocess.Popen(command, stdout=subprocess.PIPE) as sender:
            for done, line in enumerate(sender.stdout or [], 1 - backlog):
                if done >= 0 and done % max(ticks // 9, 1) == 0:
                    known = server.gauge("forestall_live_series")
                    behind = time.time() - int(line)
                    row(done, behind, known, server.cpu_seconds(), server.mebibytes("VmHWM"))
                    # That resets the peak.
                    Path(f"/proc/{server.pid}/clear_refs").write_text("5")
