"""Getting a configuration right: its mistakes, --check and --discover."""

import pytest

GOOD = "[slo s]\nprogram = echo 1\nabove = 2\ntargets = t\n[target t]\ncgroup = t\n"


@pytest.mark.parametrize(
    "more, line, words",
    [
        ("memory_max = 512", 7, "a size with its unit"),
        ("cpu_max = two", 7, "a plain number"),
        ("cpu_mx = 2", 7, 'no setting "cpu_mx"'),
        ("cgroup = u", 7, "set twice"),
        ("nonsense", 7, 'expected "name = value"'),
        ("[target u", 7, 'expected "name = value"'),
        ("migrate = yes", 7, "only a vm can migrate"),
        ("hosts = x", 7, "there is no [host x]"),
        ("last_resort = sh -c 'x", 7, "quotes closed"),
        ("[target t]", 7, "above already"),
        ("[target u]\ncgroup = /t/", 8, "is a target above already"),
        ("[target u]\nvm = u", 8, "needs a [host NAME]"),
        ("[target u]", 7, "either a cgroup or a vm"),
        ("[targets]", 7, "the sections are"),
        ("[host h]", 7, "needs a uri"),
        ("[agent]\n\ninterval = 10ms", 9, "from 100ms to 1h"),
        ("[agent]\nbudget = 0", 8, "a whole number from 1"),
        ("[slo z]\nprogram = p\nabove = 1", 7, "names the targets"),
        ("[slo z]\nprogram = p\nabove = 1\ntargets = t, u", 10, "there is no [target u]"),
        ("[slo z]\nprogram = p\ntargets = t", 7, 'either "above" or "below"'),
        ("[slo z]\npromql = up\nabove = 1", 8, "go together"),
        ("[slo z]\nprobe = file:///x\nabove = 1", 8, "starts with http://"),
        pytest.param("; " + "x" * (1 << 20), 7, "the line is over", id="long"),
    ],
)
def test_a_mistake_is_reported_with_its_line(forestall, tmp_path, more, line, words):
    path = tmp_path / "agent.ini"
    path.write_text(GOOD + more + "\n")
    result = forestall("agent", "--config", path, "--check", check=False)
    assert result.returncode == 1
    assert f"{path}:{line}: " in result.stderr and words in result.stderr


def test_check_lists_the_headroom_and_changes_nothing(site, forestall):
    site.configure(target="[target other]\ncgroup = other")
    report = forestall("agent", "--config", site.config, "--check").stdout
    assert "8 MiB, up to 32 MiB" in report and "0.5 cores, with no cpu_max" in report
    assert "other: it has no headroom" in report and "other: no SLO names it" in report
    assert not site.state.exists()


def test_check_finds_every_fault(site, forestall):
    site.configure(target="last_resort = /no/such/program\n[target gone]\ncgroup = gone")
    result = forestall("agent", "--config", site.config, "--check", check=False)
    assert result.returncode == 1 and "2 faults" in result.stderr
    assert 'there is no cgroup "gone"' in result.stdout and "last_resort" in result.stdout


def test_discover_prints_a_file_that_can_be_read(forestall, tmp_path):
    text = forestall("agent", "--discover", "test:///default").stdout
    assert "[target test]\nvm = test\n" in text and "uri = test:///default" in text
    path = tmp_path / "agent.ini"
    path.write_text(text.replace("/var/lib/forestall/", ""))
    assert (
        "agent.db; its agent makes it" in forestall("journal", "--config", path, check=False).stderr
    )


@pytest.mark.parametrize("options", [[], ["--pause"], ["--config", "x", "--act", "--check"]])
def test_wrong_options_are_a_usage_error(forestall, options):
    assert forestall("agent", *options, check=False).returncode == 2
