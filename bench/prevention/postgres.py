"""PostgreSQL under rate-limited pgbench, reading a table that lives in the page cache."""

import os
import shutil
import signal
import subprocess
import time
from functools import cache
from glob import glob
from pathlib import Path

from prevention.application import MIB, Application, Size, evict
from timing import Word, output

ROWS = 112_000
SETTINGS = {
    "listen_addresses": "''",
    "shared_buffers": "8MB",
    "max_connections": 60,
    "dynamic_shared_memory_type": "mmap",
    "autovacuum": "off",
    "jit": "off",
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
}
SCHEMA = f"""
create table items as select id, repeat(md5(id::text), 20) as description
    from generate_series(1, {ROWS}) id;
alter table items add primary key (id);
vacuum freeze analyze items;
"""
QUERY = f"""
select max(md5(description)) from items where id = any(array(
    select 1 + (random() * {ROWS})::int from generate_series(1, 60)));
"""
# pgbench names its log after its process id, and flushes each line only to a terminal.
LINK_LOG = 'ln -sf "$1" "$2.$$" && shift 2 && exec "$@"'


@cache
def programs() -> Path:
    found = max(glob("/usr/lib/postgresql/*/bin/initdb"), default=shutil.which("initdb"))
    if not found:
        raise RuntimeError("PostgreSQL is not installed: run tools/setup.sh bench")
    return Path(found).parent


def unprivileged(program: str, *arguments: Word) -> list[Word]:
    """PostgreSQL refuses to run as root."""
    drop = ["setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"]
    return [*(drop if os.geteuid() == 0 else []), programs() / program, *arguments]


class Postgres(Application):
    sizes = {"db": Size(cpu=(0.15, 0.5), memory=(128 * MIB, 384 * MIB))}
    victims = {"leak": "db", "hog": "db", "bottleneck": "db"}
    leak_bytes = 92 * MIB
    reads_per_request = 55
    hogs = 10
    peak_demand = 1.8
    trial_rate = 50
    server: "subprocess.Popen[bytes] | None" = None

    @property
    def home(self) -> Path:
        return self.folder / "postgres"

    @property
    def address(self) -> list[Word]:
        return ["-h", self.home, "-U", "bench", "postgres"]

    def create_database(self, data: Path) -> None:
        self.home.mkdir(mode=0o700)
        if os.geteuid() == 0:
            self.folder.chmod(0o711)
            shutil.chown(self.home, "nobody")
        create = ["--no-sync", "--no-locale", "--auth=trust", "--username=bench"]
        load = ["--single", "-j", "-F", "-c", "wal_level=minimal", "-c", "max_wal_senders=0"]
        for command, text in [
            (unprivileged("initdb", *create, data), ""),
            (unprivileged("postgres", *load, "-D", data, "postgres"), SCHEMA.replace(";", ";\n")),
        ]:
            words = list(map(str, command))
            subprocess.run(words, input=text.encode(), cwd="/", capture_output=True, check=True)
        for path in (data / "base").rglob("*"):
            if path.is_file() and path.stat().st_size > MIB:
                evict(path)

    def start(self) -> None:
        data = self.home / "data"
        self.create_database(data)
        with (data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = {value}\n" for name, value in SETTINGS.items())
        (self.folder / "query.sql").write_text(QUERY)
        log = self.folder / "postgres.log"
        with log.open("w") as sink:
            command = unprivileged("postgres", "-D", data, "-k", self.home)
            self.server = self.targets["db"].start(*command, stderr=sink, cwd="/")
        while "ready to accept connections" not in log.read_text():
            if self.server.poll() is not None:
                raise RuntimeError(f"PostgreSQL did not start: {log.read_text()}")
            time.sleep(0.1)
        warm = "set enable_seqscan = on; select max(description) from items"
        output(programs() / "psql", "-X", "-c", warm, *self.address)

    def add_clients(self, rate: float, seconds: int, connections: int) -> None:
        prefix = str(self.folder / "pgbench")
        self.clients.start(
            *["sh", "-c", LINK_LOG, "sh", self.log, prefix, str(programs() / "pgbench")],
            *["--no-vacuum", "--protocol=prepared", f"--file={self.folder / 'query.sql'}"],
            *[f"--rate={rate}", f"--time={seconds}", f"--client={connections}"],
            *["--log", f"--log-prefix={prefix}"],
            *self.address,
        )

    def parse(self, line: bytes) -> tuple[float, float]:
        # With --rate, the latency runs from when the transaction was due.
        _, _, latency, _, seconds, microseconds, _ = map(int, line.split())
        done = seconds + microseconds / 1e6
        return done - latency / 1e6, done

    def stop(self) -> None:
        # A killed server would leave its System V segment behind.
        if self.server:
            self.server.send_signal(signal.SIGQUIT)
            self.server.wait(30)
