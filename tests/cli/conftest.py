"""Runs the real program: the one that FORESTALL names, or else build/forestall."""

import os
import subprocess
import uuid
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("FORESTALL", Path(__file__).parents[2] / "build/forestall")).resolve()


@pytest.fixture(scope="session")
def forestall():
    """forestall(*args, stdin=..., check=...) gives a CompletedProcess with its output as text.

    `stdin` is text or bytes. With `check`, the default, the exit status must be 0; a crash fails
    the test either way. `env` adds variables, and other keywords go to subprocess.run.
    """

    def run(*args, stdin=b"", check=True, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
        result = subprocess.run(
            [PROGRAM, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            env={**os.environ, **(env or {})},
            **options,
        )
        result.stdout = (result.stdout or b"").decode()
        result.stderr = (result.stderr or b"").decode(errors="replace")
        assert result.returncode in ((0,) if check else (0, 1, 2)), result.stderr
        return result

    return run


@pytest.fixture
def site(tmp_path):
    """A made-up machine for an agent."""
    from agents import Site  # It needs PROGRAM from here.

    return Site(tmp_path)


@pytest.fixture(scope="session")
def nats_server(tmp_path_factory):
    from nats import single

    with single(tmp_path_factory.mktemp("nats")) as url:
        yield url


@pytest.fixture(params=["file", "nats"])
def place(request, tmp_path):
    """A new store of each kind."""
    if request.param == "file":
        return str(tmp_path / "fleet.db")
    return f"{request.getfixturevalue('nats_server')}/{uuid.uuid4()}?shards=2"
