"""A store's work follows what changes and what is shown, and its answers do not depend on that."""

import io
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from fleet import report
from serving import as_csv, serving
from stores import entries


@pytest.fixture
def db(tmp_path):
    return tmp_path / "fleet.db"


@pytest.fixture(scope="module")
def hourly(forestall):
    return forestall("simulate", "--nodes", 300, "--step", "1h", "--duration", "14d").stdout


def changed(before, after):
    return {key for key, _ in before.items() ^ after.items()}


def ranked(server, **filters):
    total = server.get("nodes", **filters)["total"]
    pages = (server.get("nodes", offset=at, limit=100, **filters) for at in range(0, total, 100))
    return [node for page in pages for node in page["nodes"]]


def test_a_short_history_takes_little_more_than_its_samples(forestall, db, hourly):
    forestall("import", "-", "--db", db, stdin=hourly)
    assert not any(key.startswith(("means/", "detail/")) for key in entries(db))
    assert db.stat().st_size < 4 * 300 * 5 * 14 * 24


def test_nodes_rank_as_in_a_scan(forestall, db, hourly):
    forestall("import", "-", "--db", db, stdin=hourly)
    scanned = [node["node"] for node in report(forestall, hourly)["nodes"]]
    with serving("--db", db) as server:
        nodes = ranked(server)
        calm = [node["node"] for node in nodes if not node["incidents"]]
        assert len(nodes) == 300 and len(calm) > 200
        assert calm == [name for name in scanned if name in calm]
        for place in "datacenter", "cluster":
            chosen = nodes[-1][place]
            within = [node["node"] for node in ranked(server, **{place: chosen})]
            assert within == [node["node"] for node in nodes if node[place] == chosen]
        assert ranked(server, q="WEB") == [node for node in nodes if "web" in node["node"]]
        assert server.get("nodes", node=nodes[257]["node"])["nodes"] == nodes[255:260]


def test_an_update_and_the_overviews_leave_other_nodes_unread(forestall, db, hourly):
    forestall("import", "-", "--db", db, stdin=hourly)
    header, *_, last = hourly.splitlines()
    _, datacenter, cluster, node, _ = last.split(",", 4)
    with closing(sqlite3.connect(db)) as connection, connection:
        for kind in "node", "samples", "roster", "bands":
            sql = "DELETE FROM entries WHERE key LIKE ? AND key NOT LIKE ?"
            connection.execute(sql, (f"{kind}/%", f"%/{cluster}%"))
    before = entries(db)
    forestall("import", "-", "--db", db, stdin=f"{header}\n{last}1\n")
    assert f"node/{node}" in changed(before, entries(db))
    others = {key for key in changed(before, entries(db)) if cluster not in key}
    assert others <= {"head", "overview", "incidents"}
    with serving("--db", db) as server:
        assert server.get("fleet")["nodes"] == server.get("places", limit=3)["total"] == 300
        assert server.get("timeline")["metrics"] and server.incidents()
        before = entries(db)
        server.mark(server.incidents()[0], "expected")
        assert changed(before, entries(db)) == {"head", "marks"}


def wide(nodes, cluster="big", value=1):
    """Nodes of 4,096 series, of which eight fill a partition."""
    header = "timestamp,cluster,node," + ",".join(f"m{i}" for i in range(4096))
    return as_csv(header, [(t, cluster, n, *[value] * 4096) for n in nodes for t in (60, 120)])


def test_a_large_cluster_is_split_alike_however_it_came(forestall, db, tmp_path):
    def add(text, path=db):
        before = entries(path) if path.exists() else {}
        forestall("import", "-", "--db", path, stdin=text)
        return {key for key in changed(before, entries(path)) if key.startswith("census/")}

    def censuses(path):
        return {key: value for key, value in entries(path).items() if key.startswith("census/")}

    assert len(add(wide("bcdefghijklmnopqr"))) == 3
    assert add(wide("k", value=2)) == {"census/1/0//big"}
    add(wide("a"))
    add(wide("cd", cluster="small"))
    add(wide("cd", cluster="other"))
    assert set(censuses(db)) == {"census/0/0//big", "census/1/0//big", "census/0/0//other"}
    assert "bands/0//small" not in entries(db)
    exported = forestall("export", "--db", db).stdout
    add(exported, tmp_path / "anew.db")
    assert censuses(db) == censuses(tmp_path / "anew.db")


def test_a_calm_node_that_stops_is_found_by_a_later_import(forestall, db, hourly):
    rows = pd.read_csv(io.StringIO(hourly), dtype=str)
    early = rows.timestamp < "2026-01-17"
    forestall("import", "-", "--db", db, stdin=rows[early].to_csv(index=False))
    with serving("--db", db) as server:
        stopped = ranked(server)[-1]["node"]
        server.upload("later.csv", rows[~early & (rows.node != stopped)].to_csv(index=False))
        [incident] = server.incidents(node=stopped)
        assert incident["summary"].startswith("stopped reporting, 2 days before")


def test_no_value_is_too_large_for_a_message(forestall, db):
    header = "timestamp," + ",".join(f"m{i}" for i in range(100))
    rows = [(60 * t, *[(t * 100 + i + 1) ** -0.5 for i in range(100)]) for t in range(1500)]
    forestall("import", "-", "--db", db, stdin=as_csv(header, rows))
    assert max(map(len, entries(db).values())) == 2**19
    back = pd.read_csv(
        io.StringIO(forestall("export", "--db", db).stdout), float_precision="round_trip"
    )
    assert list(back.value) == [value for row in rows for value in row[1:]]
