"""Every released format opens whole. Every later release has to pass this with the same files."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import PROGRAM
from remote_write import exported, metrics
from serving import serving
from stack import eventually, listening
from stores import DATA, FORMAT_1, TINY, entries, files, format_of, with_room

EXPORTS = {1: "9d15cb82de44225b", 2: "627ef7928a4b5127"}


@pytest.fixture
def db(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "fleet.db"))


def digest(forestall, db):
    return hashlib.sha256(forestall("export", "--db", db).stdout.encode()).hexdigest()[:16]


def summary(server):
    fields = "id node start end pattern severity score mark muted_by".split()
    incidents = [[incident[name] for name in fields] for incident in server.incidents()]
    nodes = [node["name"] for node in server.get("places")["nodes"]]
    fleet = server.get("fleet")
    counts = {name: fleet[name] for name in "nodes series samples clusters step from to".split()}
    return {"fleet": counts, "nodes": nodes, "incidents": sorted(incidents)}


@pytest.mark.parametrize("number", EXPORTS)
def test_it_opens_whole(forestall, db, number):
    shutil.copy(DATA / f"format-{number}.db", db)
    before = files(db.parent)
    assert format_of(db) == number and any(key.startswith("checkpoint/") for key in entries(db))
    assert digest(forestall, db) == EXPORTS[number] and files(db.parent) == before
    with serving("--db", db) as server:
        expected = json.loads((DATA / f"format-{number}.json").read_text())
        assert summary(server) == expected
        for incident in server.incidents():
            assert server.get(f"incidents/{incident['id']}")["evidence"]
        assert len(server.get("map")["nodes"]) == expected["fleet"]["nodes"]
        assert digest(forestall, db) == EXPORTS[number]
        header, *_, last = forestall("export", "--db", db).stdout.splitlines()
        later = f"{header}\n2026-03-01T00:00:00Z{last[20:]}\n"
        assert server.upload("later.csv", later)["samples"] == 1
        assert server.get("incidents/1")["incident"]["mark"] == "expected"


def test_a_killed_servers_inbox_alerts_and_bookmark_open_whole(forestall, db):
    shutil.copy(DATA / "format-2-live.db", db)
    shutil.copytree(DATA / "format-2-live.db-inbox", f"{db}-inbox")
    with listening(lambda request: (200, b"ok")) as hook:
        with serving("--db", db, "--webhook", hook.url) as server:
            assert metrics(server)["alerts_firing"] == 1
            server.mark(server.incidents()[0], "expected")
            [message] = eventually(lambda: hook.requests)
    assert json.loads(message.body)["text"].startswith("Resolved: web-0: cpu jumped")
    rows = exported(forestall, db)
    assert len(rows) == 1216
    assert {row["value"] for row in rows if row["timestamp"] == 1799082270} == {95.5, 0.25}
    assert any(key.startswith("pull/") for key in entries(db))


def test_an_upgrade_keeps_the_settings(forestall, db):
    refusal = forestall("import", "-", "--db", db, "--threshold", 0.123, stdin=TINY, check=False)
    assert "is scored with --timezone UTC --detector online --threshold 0.5;" in refusal.stderr


def test_an_upgrade_rewrites_only_the_catalogue(forestall, db):
    before, exported = entries(db), forestall("export", "--db", db).stdout
    first, second = (forestall("import", "-", "--db", db, stdin=exported) for _ in range(2))
    assert "New samples: 0." in first.stdout and format_of(db) == 2
    assert "to store format 2" in first.stderr and "format" not in second.stderr
    gone = {key for key, _ in before.items() - entries(db).items()}
    assert gone == {"head", "nodes/0", "incidents/0"}


def test_a_full_disk_leaves_either_format_whole(forestall, db):
    formats = set()
    for room in 0, 33000, 50000, 70000, 150000, 10**7:
        for path in db.parent.iterdir():
            path.unlink()
        shutil.copy(FORMAT_1, db)
        result = forestall("import", "-", "--db", db, stdin="", **with_room(room))
        assert "damaged" not in result.stderr and digest(forestall, db) == EXPORTS[1]
        assert format_of(db) == 2 or entries(db) == entries(shutil.copy(FORMAT_1, f"{db}.copy"))
        formats.add(format_of(db))
    assert formats == {1, 2}


def test_an_upgrade_that_is_cut_off_anywhere_leaves_format_1(forestall, db):
    """All that it writes is in the log, so a kill leaves some first part of that."""
    before, log = entries(db), Path(f"{db}-wal")
    command = [PROGRAM, "import", "-", "--db", db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as waiting:
        assert b"Upgraded" in waiting.stderr.readline()
        waiting.kill()
    assert db.read_bytes() == FORMAT_1.read_bytes()
    written = log.read_bytes()
    for size in [*range(0, len(written), len(written) // 12), len(written) - 1, len(written)]:
        shutil.copy(FORMAT_1, db)
        log.write_bytes(written[:size])
        assert digest(forestall, db) == EXPORTS[1]
        assert (entries(db) == before) == (format_of(db) == 1) == (size < len(written))


def test_upgrades_at_once_take_turns(forestall, db):
    command = [PROGRAM, "import", "-", "--db", db]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    processes = [subprocess.Popen(command, text=True, **pipes) for _ in range(4)]
    messages = "".join(process.communicate(TINY)[1] for process in processes)
    assert [process.returncode for process in processes] == [0] * 4, messages
    assert messages.count("Upgraded") == 1
