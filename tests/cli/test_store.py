"""`import` and `export`: exact, repeatable, and safe when things go wrong."""

import contextlib
import csv
import io
import os
import random
import shutil
import sqlite3
import struct
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from conftest import PROGRAM
from serving import NAMES, as_csv, serving, wait_until
from stores import DATA, FORMAT_1, TINY, entries, files, with_room


@pytest.fixture
def db(tmp_path):
    return tmp_path / "fleet.db"


@pytest.fixture(scope="module")
def fleet(forestall, tmp_path_factory):
    path = tmp_path_factory.mktemp("fleet") / "fleet.csv"
    path.write_text(forestall("simulate", "--nodes", 12, "--duration", "16d").stdout)
    return path


def round_trip(forestall, db, text):
    """The rows of the export, which has to import into an equal store."""
    forestall("import", "-", "--db", db, stdin=text)
    exported = forestall("export", "--db", db).stdout
    copy = db.with_name("copy.db")
    forestall("import", "-", "--db", copy, stdin=exported)
    assert forestall("export", "--db", copy).stdout == exported
    # The same samples are packed differently when they come from a wide table.
    assert all(key.startswith("samples/") for key, _ in entries(copy).items() ^ entries(db).items())
    return list(csv.DictReader(io.StringIO(exported, newline="")))


def test_values_come_back_bit_for_bit(forestall, db):
    draw = random.Random(1)
    any_bits = struct.unpack("900d", draw.randbytes(7200))
    columns = {
        "edges": [
            0.0,
            -0.0,
            5e-324,
            -2.2250738585072014e-308,
            1.7976931348623157e308,
            2.0**53 + 2,
        ],
        "any": [value for value in any_bits if value - value == 0],
        "digits": [draw.random() * 10 ** draw.randint(-9, 18) for _ in range(900)],
        "decimals": [round(draw.gauss(0, 99), draw.randint(0, 9)) for _ in range(900)],
        "zeros": [0.0] * 99 + [-0.0],
        "sent_total": [float(i * i % 5000) for i in range(900)],
    }
    rows = [(60 * i, "a", name, x) for name, all in columns.items() for i, x in enumerate(all)]
    back = round_trip(forestall, db, as_csv("timestamp,node,metric,value", rows))
    for name, values in columns.items():
        found = [float(row["value"]).hex() for row in back if row["metric"] == name]
        assert found == [value.hex() for value in values]


@pytest.mark.parametrize("start", ["1900-01-01", "1969-12-31T23:00", "2199-12-31"])
@pytest.mark.parametrize("unit", [1, 1000, 10**6])
def test_times_come_back_to_the_nanosecond(forestall, db, start, unit):
    draw = random.Random(unit)
    first = pd.Timestamp(start, tz="UTC").value
    times = sorted({first + draw.randrange(10**13 // unit) * unit for _ in range(200)})
    rows = [(pd.Timestamp(time, tz="UTC").isoformat(), 1) for time in times]
    back = round_trip(forestall, db, as_csv("timestamp,cpu", rows))
    assert [pd.Timestamp(row["timestamp"]).value for row in back] == times


def test_an_export_scores_as_its_source_did(forestall, db, fleet):
    assert len(round_trip(forestall, db, fleet.read_text())) == 12 * 5 * 16 * 288


def test_gaps_stay_gaps(forestall, db):
    back = round_trip(forestall, db, "timestamp,x,y\n60,1,\n120,,2\n180,3,4\n99999960,,5\n")
    assert [row["metric"] + row["value"] for row in back] == ["x1", "y2", "x3", "y4", "y5"]


def test_names_and_places_come_back(forestall, db):
    rows = [(time, name, name, 1, name, name) for name in NAMES for time in (60, 120)]
    text = as_csv("timestamp,node,metric,value,datacenter,cluster", rows)
    back = round_trip(forestall, db, text)
    found = {(row["node"], row["metric"], row["datacenter"], row["cluster"]) for row in back}
    assert found == {("'" * (name[0] in "=-") + name,) * 4 for name in NAMES}


def test_a_guarded_formula_imports_as_the_same_name(forestall, db):
    text = "timestamp,node,metric,value\n60,=a,''@b,1\n"
    [row] = round_trip(forestall, db, text)
    assert (row["node"], row["metric"]) == ("'=a", "''@b")
    exported = forestall("export", "--db", db).stdout
    assert "New samples: 0." in forestall("import", "-", "--db", db, stdin=exported).stdout


@pytest.mark.parametrize("metric, unit", [("sent", "kB"), ("sent_bytes", "bytes"), ("disk", "s")])
def test_units_come_back(forestall, db, metric, unit):
    text = f"timestamp,node,metric,value,unit\n60,a,{metric},1,{unit}\n60,a,load,1,\n"
    back = round_trip(forestall, db, text)
    assert {row["metric"]: row["unit"] for row in back} == {metric: unit, "load": ""}


def test_a_unit_can_be_added_but_not_changed(forestall, db):
    def add(unit):
        text = f"timestamp,node,metric,value,unit\n60,a,sent,1,{unit}\n"
        return forestall("import", "-", "--db", db, stdin=text, check=False)

    assert add("").returncode == add("kB").returncode == 0
    assert 'stored in "kB" but given in "MB"' in add("MB").stderr


def test_importing_twice_changes_no_byte(forestall, db, fleet):
    forestall("import", fleet, "--db", db)
    before = files(db.parent)
    assert "New samples: 0." in forestall("import", fleet, "--db", db).stdout
    assert files(db.parent) == before and list(before) == [db.name]


def test_threads_change_no_entry(forestall, tmp_path, fleet):
    for threads in 1, 5:
        forestall("import", fleet, "--db", tmp_path / str(threads), "--threads", threads)
    assert entries(tmp_path / "1") == entries(tmp_path / "5")


def test_the_first_import_chooses_the_settings(forestall, db):
    forestall("import", "-", "--db", db, "--threshold", 0.7, stdin=TINY)
    forestall("import", "-", "--db", db, stdin=TINY.replace(",a,", ",b,"))
    refusal = forestall("import", "-", "--db", db, "--threshold", 0.6, stdin=TINY, check=False)
    assert refusal.returncode == 2 and "--threshold 0.7" in refusal.stderr


def start_import(source, db):
    return subprocess.Popen(
        [PROGRAM, "import", source, "--db", db], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )


def test_a_killed_import_stores_all_or_nothing(forestall, db, fleet):
    forestall("import", "-", "--db", db, stdin=TINY)
    first, nothing = db.read_bytes(), entries(db)
    forestall("import", fleet, "--db", db)
    everything, size = entries(db), db.stat().st_size
    log = Path(f"{db}-wal")

    def written():
        with contextlib.suppress(FileNotFoundError):
            return log.stat().st_size + db.stat().st_size - len(first)
        return -1

    for point in [0, *random.Random(1).sample(range(2 * size), 5)]:
        db.write_bytes(first)
        with start_import(fleet, db) as process:
            while process.poll() is None and written() < point:
                pass
            process.kill()
        forestall("export", "--db", db, stdout=subprocess.DEVNULL)
        assert entries(db) in (nothing, everything)
    forestall("import", fleet, "--db", db)
    assert entries(db) == everything


@pytest.mark.parametrize("room", [0, 9000, 40000, 200000])
def test_a_full_disk_stores_nothing(forestall, db, fleet, room):
    assert forestall("import", fleet, "--db", db, **with_room(room)).returncode == 1
    assert files(db.parent) == {}
    forestall("import", "-", "--db", db, stdin=TINY)
    before = entries(db)
    failure = forestall("import", fleet, "--db", db, **with_room(room))
    assert failure.returncode == 1 and str(db) in failure.stderr
    assert "damaged" not in failure.stderr and entries(db) == before


def test_imports_at_once_take_turns(forestall, tmp_path):
    for node in "abcd":
        (tmp_path / node).write_text(TINY.replace(",a,", f",{node},"))
    (tmp_path / "x").write_text("no table")
    for attempt in range(10):
        db = tmp_path / f"{attempt}.db"
        processes = {node: start_import(tmp_path / node, db) for node in "xabcd"}
        for node, process in processes.items():
            messages = process.communicate()[1]
            assert process.returncode == (node == "x"), messages
        assert len(forestall("export", "--db", db).stdout.splitlines()) == 5


def test_a_failed_import_spares_a_new_store_that_another_uses(forestall, db):
    command = [PROGRAM, "import", "-", "--db", db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as failing:
        wait_until(Path(f"{db}-wal").exists)
        with serving("--db", db) as server:
            failing.communicate(b"no table")
            assert failing.returncode == 1
            server.upload("a.csv", TINY)
    assert len(forestall("export", "--db", db).stdout.splitlines()) == 2


@pytest.mark.parametrize("command", [["import"], ["serve", "--listen", "127.0.0.1:0"]])
@pytest.mark.parametrize("text", ["", "no table", "timestamp,cpu\n60,\n"])
def test_a_failure_leaves_no_litter(forestall, db, command, text):
    env = {"TMPDIR": str(db.parent)}
    assert forestall(*command, "-", "--db", db, stdin=text, env=env, check=False).returncode == 1
    assert files(db.parent) == {}


def run_sql(db, script):
    with contextlib.closing(sqlite3.connect(db)) as connection:
        connection.executescript(script)


def flip_stored_byte(db):
    data, value = bytearray(db.read_bytes()), max(entries(db).values(), key=len)
    data[data.index(value[100:120])] ^= 1
    db.write_bytes(data)


def make_foreign_with_log(db):
    db.unlink()
    other = db.with_name("other")
    with contextlib.closing(sqlite3.connect(other)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        for suffix in "", "-wal":
            shutil.copy(f"{other}{suffix}", f"{db}{suffix}")


HARMS = {
    "newer": (lambda db: run_sql(db, "PRAGMA user_version = 99"), "use a newer Forestall"),
    "cut": (lambda db: db.write_bytes(db.read_bytes()[:-8192]), "damaged"),
    "cut in a page": (lambda db: db.write_bytes(db.read_bytes()[:-100]), "damaged"),
    "cut in the header": (lambda db: db.write_bytes(db.read_bytes()[:50]), "damaged"),
    "flipped": (flip_stored_byte, "damaged"),
    "text": (lambda db: db.write_text(TINY), "not a Forestall store"),
    "one byte": (lambda db: db.write_text("\n"), "not a Forestall store"),
    "foreign": (lambda db: run_sql(db, "PRAGMA application_id = 0"), "not a Forestall store"),
    "foreign, with a log": (make_foreign_with_log, "not a Forestall store"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_wrong_file_is_refused_untouched(forestall, db, harm):
    shutil.copy(FORMAT_1, db)
    do_harm, message = HARMS[harm]
    do_harm(db)
    before = files(db.parent)
    for command in ["import", "-"], ["export"], ["serve", "--listen", "127.0.0.1:0"]:
        refusal = forestall(*command, "--db", db, stdin=TINY, check=False)
        assert refusal.returncode == 1 and message in refusal.stderr
        assert files(db.parent).items() >= before.items()


@pytest.mark.parametrize("name", ["format-1.db", "format-2.db"])
def test_no_flipped_bit_changes_an_export(forestall, db, name):
    shutil.copy(DATA / name, db)
    sound, expected = db.read_bytes(), forestall("export", "--db", db).stdout
    draw = random.Random(1)
    for place in draw.sample(range(100), 15) + draw.sample(range(len(sound)), 25):
        data = bytearray(sound)
        data[place] ^= 1 << draw.randrange(8)
        db.write_bytes(data)
        result = forestall("export", "--db", db, check=False)
        assert result.stdout == ("" if result.returncode else expected)
        assert db.read_bytes() == data


def test_a_folder_or_a_missing_file_is_named(forestall, db):
    assert "is not a file" in forestall("export", "--db", db.parent, check=False).stderr
    assert "No such file" in forestall("export", "--db", db, check=False).stderr
    assert "No such file" in forestall("import", "-", "--db", db / "a.db", check=False).stderr
    assert files(db.parent) == {}


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_store_is_refused_without_litter(forestall, db):
    shutil.copy(FORMAT_1, db)
    db.chmod(0o444)
    assert "must be writable" in forestall("export", "--db", db, check=False).stderr
    assert list(files(db.parent)) == [db.name]
