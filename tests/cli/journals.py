"""Writes an agent's state file, in format 1, for cases that a real agent would take long to reach.

As a program, for the browser tests: journals.py PATH < JSON of the other arguments of `write`.
"""

import contextlib
import json
import sqlite3
import sys

SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
PRAGMA application_id = 1179865153; PRAGMA user_version = 1;
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, time, ended DEFAULT 0, kind, slo, target, summary, outcome, detail,
    cause, basis, metrics, seconds, lead, action, resource, before, after, host, destination,
    evidence);
CREATE TABLE IF NOT EXISTS slos (id INTEGER PRIMARY KEY, name, unit, targets, is_upper, bound);
CREATE TABLE IF NOT EXISTS readings (slo, time, value, PRIMARY KEY (slo, time));
CREATE TABLE IF NOT EXISTS extremes (slo, time, lowest, highest);
CREATE TABLE IF NOT EXISTS kept (key PRIMARY KEY, value);
"""


def write(path, slos=(), readings=(), entries=(), kept=()):
    """Adds rows, each a dict by column, or replaces them. Times are in milliseconds."""
    kept = [{"key": key, "value": str(value).encode()} for key, value in dict(kept).items()]
    tables = {"slos": slos, "readings": readings, "entries": entries, "kept": kept}
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(SCHEMA)
        for table, rows in tables.items():
            for row in rows:
                columns, marks = ",".join(row), ",".join("?" * len(row))
                db.execute(f"REPLACE INTO {table} ({columns}) VALUES ({marks})", [*row.values()])
        db.commit()
    return path


if __name__ == "__main__":
    write(sys.argv[1], **json.load(sys.stdin))
