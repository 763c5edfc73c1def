"""Tools' exports through every command, the overrides, the dry look, and the limits."""

import bz2
import csv
import gzip
import io
import json
import lzma
import resource
import tarfile
from datetime import datetime
from pathlib import Path

import pytest

from remote_write import exported, series, settle, write
from serving import serving

FORMATS = Path(__file__).parents[1] / "data/formats"
EXPECTED = json.loads((FORMATS / "expected.json").read_text())
NOW = 1772618400


def seconds(text):
    return datetime.fromisoformat(text).timestamp()


def assert_right_reading(rows, right):
    assert sorted({row["node"] for row in rows}) == right["nodes"]
    assert sorted({row["metric"] for row in rows}) == right["metrics"]
    times = [row["timestamp"] for row in rows]
    assert (min(times), max(times), len(rows)) == (right["first"], right["last"], right["values"])
    assert sum(row["value"] for row in rows) == right["sum"]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_needs_no_options(forestall, tmp_path, name):
    sample, right = FORMATS / name, EXPECTED[name]
    report = json.loads(forestall("scan", sample, "--format", "json").stdout)
    assert sorted(node["node"] for node in report["nodes"]) == right["nodes"]
    assert report["summary"]["samples"] == right["values"]

    slo = f"{right['metrics'][0]}>0"
    replay = json.loads(forestall("replay", sample, "--slo", slo, "--format", "json").stdout)
    assert right["first"] <= seconds(replay["violations"][0]["start"]) < right["last"]

    forestall("import", sample, "--db", tmp_path / "imported.db")
    assert_right_reading(exported(forestall, tmp_path / "imported.db"), right)

    with serving("--db", tmp_path / "uploaded.db") as server:
        assert server.upload(name, sample.read_bytes())["samples"] == right["values"]
    assert_right_reading(exported(forestall, tmp_path / "uploaded.db"), right)


@pytest.fixture
def look(forestall):
    """Each series that `inspect` finds, as (node, metric, first time, greatest value)."""

    def run(text, *options):
        answer = json.loads(
            forestall("inspect", "-", "--format", "json", *options, stdin=text).stdout
        )
        return [(s["node"], s["metric"], s["from"][:16], s["max"]) for s in answer["series"]]

    return run


@pytest.mark.parametrize(
    "text, options, found",
    [
        ("time,a\n03/04/2024,1\n", ["--date-order", "dmy"], ("a", "2024-04-03T00:00", 1)),
        ("time,a\n03/04/2024,1\n", ["--date-order", "mdy"], ("a", "2024-03-04T00:00", 1)),
        ("time,a\n24-03-04,1\n", ["--date-order", "ymd"], ("a", "2024-03-04T00:00", 1)),
        ('time,a\n0,"1,234"\n', ["--decimal", "point"], ("a", "1970-01-01T00:00", 1234)),
        ('time,a\n0,"1,234"\n', ["--decimal", "comma"], ("a", "1970-01-01T00:00", 1.234)),
        ("time;a\n0;1.234\n", ["--decimal", "comma"], ("a", "1970-01-01T00:00", 1234)),
        ("time~a\n0~1\n", ["--separator", "~"], ("a", "1970-01-01T00:00", 1)),
        ("when,a\n60,1\n", ["--time-column", "When"], ("a", "1970-01-01T00:01", 1)),
        ("time,a,b\n0,1,2\n1,1,x\n", ["--ignore-column", "b"], ("a", "1970-01-01T00:00", 1)),
        (
            "time,a\n2024-01-01 00:00 CST,1\n",
            ["--timezone", "America/Chicago"],
            ("a", "2024-01-01T06:00", 1),
        ),
        (
            "time,ä\n0,1\n".encode("utf-16-le"),
            ["--encoding", "utf-16le"],
            ("ä", "1970-01-01T00:00", 1),
        ),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(forestall, look, text, options, found):
    refusal = forestall("scan", "-", stdin=text, check=False)
    assert refusal.returncode == 1 and options[0] in refusal.stderr
    assert look(text, *options) == [("stdin", *found)]


def test_options_override_the_rules(forestall, look):
    text = "time,seen,host,site,what,shelf,reading\n0,60,h,s,cpu,1,5\n"
    options = "--time-column seen --node-column site --metric-column what --value-column reading"
    found = look(text, *options.split(), "--label-column", "shelf", "--ignore-column", "host")
    assert found == [("s", 'cpu{shelf="1"}', "1970-01-01T00:01", 5)]

    text = "time,ash cpu,ash mem,elm cpu,elm mem\n0,1,2,3,4\n"
    assert "--legend '{metric}'" in forestall("scan", "-", stdin=text).stderr
    assert look(text, "--legend", "{metric}")[0][:2] == ("stdin", "ash cpu")
    assert look(text, "--legend", "{metric} {node}")[0][:2] == ("cpu", "ash")
    text = 'time;m{instance="a",vm="b"}\n0;1\n'
    assert look(text, "--node-label", "vm")[0][:2] == ("b", 'm{instance="a"}')


@pytest.mark.parametrize(
    "options, status, message",
    [
        (["--node-column", "hots"], 1, 'no table has a column named "hots"'),
        (["--legend", "{node}/{metric}"], 1, "--legend fits no series"),
        (["--legend", "{nod}"], 2, "--legend takes"),
        (["--encoding", "klingon"], 2, "--encoding takes"),
        (["--separator", "ab"], 2, "--separator takes"),
        (["--decimal", "comma"], 1, "another decimal mark"),
    ],
)
def test_a_wrong_option_is_not_passed_over(forestall, options, status, message):
    result = forestall("scan", "-", *options, stdin="time,a\n0,1.5\n", check=False)
    assert result.returncode == status and message in result.stderr


def test_inspect_says_how_a_file_was_understood(forestall, tmp_path):
    for name in "ab":
        text = "Report\nDate;Time;Load;State\n13/01/2024;10:00;1,5%;ok\n13/01/2024;10:05;2%;ok\n"
        (tmp_path / f"{name}.csv").write_text(text)
    result = forestall("inspect", tmp_path)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[0] == f"{tmp_path}/a.csv:2, and 1 more like it"
    assert 'Time "Date" and "Time", day first, in UTC' in lines
    assert "Numbers with a decimal comma, and units in the cells" in lines
    assert "a Load 2 5 min 2024-01-13T10:00:00Z 2024-01-13T10:05:00Z 1.5 to 2 %" in lines
    assert "Skipped text columns: 2" in result.stderr


def test_a_repeated_hour_without_a_zone_is_pointed_out(forestall):
    clocks = ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"]
    text = "time,a\n" + "".join(f"2024-10-27 {clock},1\n" for clock in clocks)
    assert "go back an hour at 2024-10-27T02:00:00" in forestall("scan", "-", stdin=text).stderr
    assert "an hour" not in forestall("scan", "-", "--timezone", "CET", stdin=text).stderr


NAMES = [
    *["=1+1", "+x", "-x", "@x", "'=x", "''-x", "'quoted", "\t=x"],
    *['a"b', "a,b", "a;b", "a\tb", "a\nb", "a\\b", "#a", "ü\u00a0", "1.5", "007", "NA", "time"],
    *["Total", "sep=;", "5 MiB", 'm{host="h"}', "\\\\h\\m", "load [1 minute]"],
]
VALUES = [0.1, -0.0, 1e300, -5e-324, 1234.0, 2**53 + 2.0]


@pytest.mark.parametrize("names", [NAMES, ["1.5", "2.25"]])
def test_export_then_import_gives_back_the_same(forestall, tmp_path, names):
    samples = [(NOW + 60.001 * i, value) for i, value in enumerate(VALUES)]
    with serving("--db", tmp_path / "first.db") as server:
        write(server, *(series(name, samples, instance=name, job=name, dc=name) for name in names))
        settle(server)
    text = forestall("export", "--db", tmp_path / "first.db").stdout
    forestall("import", "-", "--db", tmp_path / "second.db", stdin=text)
    again = forestall("export", "--db", tmp_path / "second.db").stdout
    rows = sorted(csv.reader(io.StringIO(text)))
    assert len(rows) == 1 + len(names) * len(VALUES)
    assert sorted(csv.reader(io.StringIO(again))) == rows
    assert not any(is_formula(cell) for row in rows for cell in row[1:3] + row[4:])


def is_formula(cell):
    return cell.lstrip()[:1] in tuple("=+-@")


def test_reports_hold_no_formula(forestall, tmp_path):
    rows = (f"{NOW + 60 * i},=a,-b,@c,{900 if i == 400 else i % 3}\n" for i in range(500))
    text = "time,node,cluster,metric,value\n" + "".join(rows)
    scores = tmp_path / "scores.csv"
    report = forestall("scan", "-", "--format", "csv", "--scores", scores, stdin=text).stdout
    for written in report, scores.read_text():
        row = next(csv.DictReader(io.StringIO(written)))
        assert (row["node"], row["metric"]) == ("'=a", "'@c")
        assert not any(map(is_formula, row.values()))


def tar_of(name, content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def nested(depth):
    return tar_of("a.tar", nested(depth - 1)) if depth else b"time,a\n0,1\n"


def lines(header, row, count):
    return (header + "".join(row.format(i, i % 2) for i in range(count))).encode()


def skipped_member():
    """A README of 8 GiB, which nothing would read."""
    member = tarfile.TarInfo("README")
    member.size = (8 << 30) - 1
    return bz2.compress(member.tobuf()) + bz2.compress(bytes(1 << 22)) * 2048


PAST_LIMITS = {
    "the line is longer than 16 MiB": lambda: b"time,a\n0," + b"1" * (17 << 20),
    "more than 250000 columns": lambda: b"time" + b",a" * (4 << 20),
    "more than 250000 series": lambda: lines("time,metric,value\n", "0,m{},1\n", 250_001),
    "more than 2000000 different": lambda: lines("time,node,a\n", "0,n{},1\n", 2_000_001),
    "more than 100000 tables": lambda: lines(
        f"time,{'m' * 9_000_000}\n0,1\n", "time,m{1}\n{0},1\n", 100_000
    ),
    "in the first 100 lines": lambda: b"title\n" * 101 + b"time,a\n0,1\n",
    "nests more than 32 deep": lambda: b'{"resultType":' + b"[" * 1_000_000,
    "a text is longer than 16 MiB": lambda: b'{"resultType":"' + b"a" * (20 << 20),
    "no day of the years 1900 to 2199": lambda: b"t,a\n2024-01-01,1\n9999-12-31,1\n",
    "archives nest more than 4 deep": lambda: nested(5),
    "more than 500 times": lambda: lzma.compress(b"t,a\n")
    + lzma.compress(b"10,1\n" * 10**6) * 999,
    "unpacks to more than 500 times": skipped_member,
    "unpacks to more": lambda: gzip.compress(
        tar_of(
            "a.csv.gz", gzip.compress(b"t,a\n") + gzip.compress((b" " * 999 + b"\n") * 9999) * 999
        )
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize("message", PAST_LIMITS)
def test_input_past_a_limit_is_refused_under_a_cap(forestall, message):
    text = PAST_LIMITS[message]()
    result = forestall("scan", "-", "--threads", 2, stdin=text, check=False, preexec_fn=cap)
    assert result.returncode == 1 and message in result.stderr


@pytest.mark.parametrize("stray", [0, 7_000_000_000])
def test_a_stray_time_is_pointed_out_and_costs_nothing(forestall, tmp_path, stray):
    text = f"time,a,b\n{stray},1,1\n" + "".join(f"{NOW + i},{i % 7},1\n" for i in range(2000))
    for command in ["scan"], ["import", "--db", tmp_path / "a.db"], ["replay", "--slo", "a>5"]:
        result = forestall(*command, "-", "--threads", 2, stdin=text, preexec_fn=cap)
        assert ("(lines 3 and 2)" if stray else "(lines 2 and 2002)") in result.stderr
