"""The running agent, its controls and its state file."""

import contextlib
import json
import os
import random
import resource
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from agents import MIB, until
from conftest import PROGRAM


def test_without_act_nothing_is_changed(site, forestall):
    site.starve()
    with site.agent() as agent:
        agent.says("would raise memory from 8 MiB")
        until(lambda: site.entries(kind="action"))
        assert site.journal()["state"] == "watching"
    assert site.limit() == 8
    [action] = site.entries(kind="action")
    assert (action["outcome"], action["before"]) == ("dry run", 8 * MIB)
    assert action["evidence"]["mem_used"] == 8 * MIB
    table = forestall("journal", "--config", site.config).stdout
    assert "dry run" in table and "The agent is stopped" in table
    assert site.journal("--target", "other")["entries"] == []
    assert len(site.journal("--top", "1")["entries"]) == 1


def test_only_targets_are_touched_within_their_bounds(site):
    site.configure(target=f"last_resort = sh -c 'echo $FORESTALL_TARGET >> {site.folder}/ran'")
    site.starve()
    site.set_use(32)
    with site.agent("--act") as agent:
        agent.says("which is its memory_max")
        until(lambda: site.entries(action="command", outcome="done"))
    assert (site.limit(), site.limit("other")) == (32, 8)
    assert (site.tree / "web/cpu.max").read_text() == "50000 100000\n"
    assert (site.folder / "ran").read_text() == "web\n"


def test_the_operator_can_pause_resume_and_revert(site, forestall):
    with site.agent("--act") as agent:
        forestall("agent", "--config", site.config, "--pause")
        site.starve()
        agent.says("would raise")
        assert (site.limit(), site.journal()["state"]) == (8, "paused")
        forestall("agent", "--config", site.config, "--resume")
        until(lambda: site.limit() > 8)
        site.set_use(2)
    site.config.write_text(site.config.read_text().replace("cgroup = web", "cgroup = /web/"))
    forestall("agent", "--config", site.config, "--revert")
    with site.agent("--act"):
        until(lambda: site.limit() == 8)
        assert site.journal()["state"] == "paused"


def test_a_cgroup_made_anew_is_helped_again(site):
    site.starve()
    with site.agent("--act") as agent:
        agent.says("the alert went on")
        shutil.rmtree(site.tree / "web")
        agent.says("cannot be measured")
        site.make_group("new")
        (site.tree / "new").rename(site.tree / "web")
        agent.says("as after a restart")
        site.starve()
        until(lambda: site.limit() > 8)


def test_kills_at_random_moments_lose_no_baseline(site, forestall):
    chance = random.Random(1)
    site.starve()
    for _ in range(8):
        site.set_use(int(site.limit()))
        with site.agent("--act") as agent:
            time.sleep(chance.uniform(0.15, 0.45))
            agent.kill()
        assert 8 <= site.limit() <= 32
    with site.agent("--act"):
        site.set_use(32)
        until(lambda: site.limit() == 32)
        site.soothe()
        forestall("agent", "--config", site.config, "--revert")
        until(lambda: site.limit() == 8)
    outcomes = {entry.get("outcome") for entry in site.entries()}
    assert not outcomes & {"intended", "running", "open", "overruled"}


def test_two_agents_cannot_act_on_one_target(site, forestall):
    with site.agent("--act") as first:
        result = forestall("agent", "--config", site.config, "--act", check=False)
        assert result.returncode == 1 and "another agent is running" in result.stderr
        forestall("agent", "--config", site.config, "--pause")
        site.starve()
        first.says("would raise")
        with site.agent("--act", config=site.configure(name="second")) as second:
            second.says("another agent acts on")
            second.says("would raise")
            assert site.limit() == 8
            first.kill()
            until(lambda: site.limit() > 8)


def test_nothing_is_changed_while_the_disk_is_full(site):
    with site.agent("--act") as agent:
        usual = resource.prlimit(agent.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(agent.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        site.starve()
        agent.says("not done", times=2)
        assert site.limit() == 8
        resource.prlimit(agent.process.pid, resource.RLIMIT_FSIZE, usual)
        until(lambda: site.limit() > 8)
    assert agent.said("nothing is changed until") == agent.said("can be written again") == 1


def test_a_pause_waits_for_a_busy_state_file(site):
    with site.agent():
        pass
    with contextlib.closing(sqlite3.connect(site.state)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        pausing = subprocess.Popen([PROGRAM, "agent", "--config", site.config, "--pause"])
        time.sleep(2.3)
    assert pausing.wait() == 0


def test_a_read_only_state_file_is_refused(site):
    site.state.touch(0o400)
    as_others = ["setpriv", "--bounding-set", "-dac_override"] if os.getuid() == 0 else []
    command = [*as_others, PROGRAM, "agent", "--config", site.config, "--act"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=20)
    assert result.returncode == 1 and f"cannot write {site.state}" in result.stderr


@pytest.mark.parametrize(
    "change, words",
    [
        (None, "is damaged"),
        ("PRAGMA user_version = 2", "from a newer Forestall"),
        ("PRAGMA application_id = 7", "is no agent's state file"),
        ("REPLACE INTO kept VALUES ('cgroup/web', x'01')", "is damaged at cgroup/web"),
        ("REPLACE INTO kept VALUES ('model/shop', x'01')", "is damaged at model/shop"),
    ],
)
def test_a_damaged_or_newer_state_file_is_refused_untouched(site, forestall, change, words):
    with site.agent():
        pass
    if change:
        with contextlib.closing(sqlite3.connect(site.state)) as database, database:
            database.execute(change)
    else:
        site.state.write_bytes(b"junk" * 1000)
    before = site.state.read_bytes()
    result = forestall("agent", "--config", site.config, "--act", check=False)
    assert result.returncode == 1 and words in result.stderr
    assert site.state.read_bytes() == before
    if "damaged at" not in words:
        assert words in forestall("journal", "--state", site.state, check=False).stderr
        assert words in forestall("agent", "--config", site.config, "--check", check=False).stdout


def test_a_state_file_of_format_1_opens_whole(site, forestall):
    """Every later release has to pass this with the same files."""
    released = Path(__file__).parents[1] / "data/agent"
    shutil.copy(released / "format-1.db", site.state)
    journal = json.loads((released / "format-1.json").read_text())
    assert site.journal() == journal
    (site.tree / "web/memory.max").write_text(f"{12 * MIB}\n")
    forestall("agent", "--config", site.config, "--revert")
    with site.agent("--act"):
        until(lambda: site.limit() == 8)
    assert site.entries()[: len(journal["entries"])] == journal["entries"]
