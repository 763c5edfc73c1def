import io
import resource

import numpy as np
import pandas as pd
import pytest

PLACE = ["timestamp", "datacenter", "cluster", "node"]
SMALL = ["--nodes", 30, "--duration", "4d", "--step", "1h", "--faults", 12]


@pytest.fixture(scope="module")
def simulate(forestall):
    return lambda *args: pd.read_csv(io.StringIO(forestall("simulate", *args).stdout))


def test_default_fleet(simulate):
    table = simulate()
    assert list(table.columns[:6]) == PLACE + ["cpu_percent", "memory_percent"]
    assert table[PLACE].nunique().tolist() == [21 * 288, 2, 10, 120]
    assert table.timestamp[0] == "2026-01-05T00:00:00Z"
    assert (table.node != table.node.shift()).sum() == 120
    assert table.notna().all(axis=None)
    assert table.cpu_percent.between(0, 100).all()


def test_the_seed_decides_the_bytes(forestall):
    first, again, other = (forestall("simulate", *SMALL, "--seed", n).stdout for n in (7, 7, 8))
    assert first == again != other


@pytest.mark.parametrize("order", ["node", "time"])
@pytest.mark.parametrize("shape", ["wide", "long"])
def test_every_shape_holds_the_same_samples(simulate, shape, order):
    def samples(table):
        long = table if "metric" in table else table.melt(PLACE, var_name="metric")
        return long.set_index(PLACE + ["metric"]).value.sort_index()

    fleet = [*SMALL, "--metrics", 14, "--noise", "bursty"]
    table = simulate(*fleet, "--format", shape, "--order", order)
    assert table.timestamp.is_monotonic_increasing == (order == "time")
    assert samples(table).equals(samples(simulate(*fleet)))


@pytest.mark.parametrize("clock", ["", "T00:00:00", "T02:00:00+02:00"])
def test_start(simulate, clock):
    start = "2024-02-29" + clock
    table = simulate("--nodes", 1, "--duration", "100s", "--step", "90s", "--start", start)
    assert table.timestamp.tolist() == ["2024-02-29T00:00:00Z", "2024-02-29T00:01:30Z"]


def test_a_series_longer_than_the_time_cache_has_every_time(simulate):
    table = simulate("--nodes", 2, "--metrics", 1, "--duration", "1d", "--step", 1, "--faults", 0)
    day = pd.date_range("2026-01-05", periods=86400, freq="s").strftime("%Y-%m-%dT%H:%M:%SZ")
    assert table.timestamp.tolist() == 2 * day.tolist()


@pytest.mark.parametrize("noise", ["normal", "bursty"])
def test_the_truth_is_what_differs_from_the_healthy_fleet(simulate, tmp_path, noise):
    fleet = ["--nodes", 36, "--noise", noise, "--truth", tmp_path / "truth.csv"]
    healthy = simulate(*fleet, "--faults", 0).set_index(["node", "timestamp"]).iloc[:, 2:]
    assert pd.read_csv(tmp_path / "truth.csv").empty
    faulty = simulate(*fleet).set_index(["node", "timestamp"]).iloc[:, 2:].reindex(healthy.index)
    truth = pd.read_csv(tmp_path / "truth.csv")

    assert set(truth.pattern) == {"spike", "trend", "periodic", "divergent", "silent"}
    assert truth.start.min() >= "2026-01-19"
    assert truth[truth.kind == "cluster_event"].node.nunique() == 12
    changed = (faulty != healthy).any(axis=1)
    assert set(changed[changed].index.get_level_values("node")) == set(truth.node)

    for fault in truth.itertuples():
        times = changed[fault.node][lambda cells: cells].index
        assert fault.start <= times[0] and times[-1] <= fault.end
        usual = healthy[fault.metric][fault.node]
        seen = faulty[fault.metric][fault.node][fault.start:fault.end]
        if fault.kind == "stop":
            assert seen.isna().all() and len(seen) >= 36
        elif fault.kind == "freeze":
            assert seen.nunique() == 1 and len(seen) >= 36
        else:
            unit = usual.diff().abs().median() / (0.6745 * np.sqrt(2))
            size = (seen - usual).abs().max() / unit
            assert size > 5
            assert noise == "bursty" or size == pytest.approx(fault.size, rel=0.15)


def test_only_the_given_kinds_are_planted(simulate, tmp_path):
    simulate(*SMALL, "--kinds", "spike,stop", "--truth", tmp_path / "truth.csv")
    truth = pd.read_csv(tmp_path / "truth.csv")
    assert truth.groupby("kind").node.nunique().to_dict() == {"spike": 6, "stop": 6}


@pytest.mark.parametrize("order", ["node", "time"])
def test_memory_does_not_grow_with_the_fleet(forestall, tmp_path, order):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (8 << 20, 8 << 20))

    fleet = ["--nodes", 500000, "--metrics", 1, "--duration", "5m", "--order", order]
    assert forestall("simulate", *fleet, preexec_fn=limit_memory).stdout.count("\n") == 500001


@pytest.mark.parametrize(
    "args, message",
    [
        ("--nodes 0", "--nodes takes a whole number from 1 to"),
        ("--metrics 2.5", "--metrics takes a whole number from 1 to"),
        ("--seed x", "--seed takes a whole number"),
        ("--nodes 5 --faults 6", "--faults takes a whole number from 0 to 5"),
        ("--faults 1 --duration 30m", "at least 8 steps"),
        ("--kinds spike,storm", "changed_cycle or freeze"),
        ("--kinds=", "changed_cycle or freeze"),
        ("--kinds changed_cycle --faults 1 --step 6h", "do not fit"),
        ("--kinds spike --application stream", "is for a fleet"),
        ("--step 0", "--step takes a duration"),
        ("--duration 1m", "at least one --step"),
        ("--format json", "wide or long"),
        ("--order random", "node or time"),
        ("--noise loud", "normal or bursty"),
        ("--start 2026-02-30", "is not a time"),
        ("--start 2199-12-31", "before 2200"),
        ("fleet.csv", "unexpected argument"),
    ],
)
def test_wrong_usage(forestall, args, message):
    result = forestall("simulate", *args.split(), check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_full_disk_fails(forestall):
    with open("/dev/full", "wb") as full:
        result = forestall("simulate", "--nodes", 1, "--duration", "5m", stdout=full, check=False)
    assert result.returncode == 1
    assert "cannot write standard output: No space left" in result.stderr


@pytest.mark.parametrize("path", ["/dev/full", "no-such-folder/truth.csv"])
def test_an_unwritable_truth_file_fails_before_any_sample(forestall, tmp_path, path):
    result = forestall("simulate", "--truth", path, cwd=tmp_path, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"cannot write {path}" in result.stderr
