"""Looks into a store's file."""

import contextlib
import resource
import sqlite3
from pathlib import Path

DATA = Path(__file__).parents[1] / "data/store"
FORMAT_1 = DATA / "format-1.db"
TINY = "timestamp,node,cpu\n1767571200,a,1\n"


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def query(db, sql):
    with contextlib.closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchall()


def entries(db):
    return dict(query(db, "SELECT key, value FROM entries"))


def format_of(db):
    return query(db, "PRAGMA user_version")[0][0]


def with_room(size):
    """Options for a run whose files cannot grow past that size."""
    limit = resource.RLIMIT_FSIZE, (size, size)
    return {"preexec_fn": lambda: resource.setrlimit(*limit), "check": False}
