"""Runs `forestall agent` beside an experiment, and reads its journal."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from timing import ROOT, output

PROGRAM = Path(os.environ.get("FORESTALL", ROOT / "build/forestall"))

Sections = Mapping[str, Mapping[str, object]]


def write_config(path: Path, sections: Sections) -> Path:
    lines = []
    for name, settings in sections.items():
        lines += [f"[{name}]", *(f"{key} = {value}" for key, value in settings.items())]
    path.write_text("\n".join(lines) + "\n")
    return path


@contextmanager
def acting(program: Path, config: Path) -> Iterator[int]:
    """Gives the agent's process id. A run in which the agent failed must not count."""
    log = config.with_suffix(".log")
    with log.open("w") as sink:
        command = [str(program), "agent", "--config", str(config), "--act"]
        agent = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink)
    try:
        yield agent.pid
        ended_early = agent.poll() is not None
    finally:
        agent.terminate()
        try:
            agent.wait(10)
        except subprocess.TimeoutExpired:
            agent.kill()
            agent.wait()
    if ended_early or agent.returncode:
        raise RuntimeError(f"the agent ended with {agent.returncode}: {log.read_text()[-2000:]}")


def journal(program: Path, config: Path) -> list[dict[str, Any]]:
    return json.loads(output(program, "journal", "--config", config, "--format", "json"))["entries"]
