"""Makes series and tables for the tests, and reads what `scan` says of them."""

import json

import numpy as np
import pandas as pd

HOUR, DAY, WEEK = 3600, 86400, 604800
MONDAY = 1767571200  # 2026-01-05


def clock(days, step):
    """Seconds since MONDAY."""
    return np.arange(0, int(days * DAY), step)


def wave(t, period=DAY):
    return np.sin(2 * np.pi * t / period)


def during(t, start, seconds):
    return (t >= start) & (t < start + seconds)


def table(t, start=MONDAY, **metrics):
    """A wide table. Rows without any value are left out."""
    columns = [np.broadcast_to(values, t.shape).astype(float) for values in metrics.values()]
    kept = ~np.isnan(columns).all(axis=0)
    cells = [map(repr, column[kept].tolist()) for column in columns]
    rows = map(",".join, zip(map(str, (start + t[kept]).tolist()), *cells))
    return "\n".join([",".join(["timestamp", *metrics]), *rows]) + "\n"


def fleet(t, nodes):
    """One table for {node: {metric: values}}."""
    tables = {name: table(t, **metrics).splitlines() for name, metrics in nodes.items()}
    rows = [f"{name},{row}" for name, lines in tables.items() for row in lines[1:]]
    return "\n".join(["node," + next(iter(tables.values()))[0], *rows]) + "\n"


def seconds(text):
    return int(pd.Timestamp(text).timestamp()) - MONDAY


def report(forestall, text, *options):
    return json.loads(forestall("scan", "-", "--format", "json", *options, stdin=text).stdout)


def incidents(forestall, text, *options, since=-np.inf):
    """With `at` and `until` added, in seconds since MONDAY."""
    found = report(forestall, text, *options)["incidents"]
    for incident in found:
        incident.update(at=seconds(incident["start"]), until=seconds(incident["end"]))
    return [incident for incident in found if incident["until"] >= since]


def told(found):
    """For an assertion's message."""
    return [f"{i['node']} day {i['at'] / DAY:.2f} {i['pattern']}: {i['summary']}" for i in found]
