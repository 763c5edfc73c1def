"""Sends remote-write requests, and reads back what became of them."""

import csv
import io
import struct

import pandas as pd

from stack import eventually

HEADERS = {"Content-Type": "application/x-protobuf", "Content-Encoding": "snappy"}
STALE = struct.pack("<Q", 0x7FF0000000000002)


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, payload):
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def series(name, samples, /, **labels):
    """Samples are pairs of seconds and a value, which may be its eight bytes."""
    named = sorted({"__name__": name, **labels}.items())
    parts = [field(1, field(1, key.encode()) + field(2, text.encode())) for key, text in named]
    for seconds, value in samples:
        bits = value if isinstance(value, bytes) else struct.pack("<d", value)
        parts.append(field(2, b"\x09" + bits + b"\x10" + varint(round(seconds * 1000))))
    return field(1, b"".join(parts))


def snappy(message):
    """A block of one literal."""
    return varint(len(message)) + b"\xfc" + struct.pack("<I", len(message) - 1) + message


def write(server, *parts, expect=204, headers=()):
    body = snappy(b"".join(parts))
    response = server.send("POST", "/api/v1/write", body, {**HEADERS, **dict(headers)})
    assert response.status == expect, response.body
    return response.body.decode()


def metrics(server):
    lines = server.send("GET", "/metrics").body.decode().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name.removeprefix("forestall_"): float(value) for name, value in pairs}


def settle(server):
    eventually(lambda: metrics(server)["waiting_samples"] == 0)


def exported(forestall, db):
    """Rows, with `timestamp` in seconds and `value` as a number."""
    rows = list(csv.DictReader(io.StringIO(forestall("export", "--db", db).stdout)))
    times = pd.to_datetime([row["timestamp"] for row in rows], utc=True)
    for row, time in zip(rows, times):
        row.update(timestamp=time.timestamp(), value=float(row["value"]))
    return rows
