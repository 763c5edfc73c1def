"""A tax-calculation pipeline, after the paper's: three processes joined by pipes."""

import os
import subprocess
import sys
from pathlib import Path

from prevention.application import MIB, Application, Size, evict
from prevention.stream_stage import ORDERS

STAGE = [sys.executable, "-IS", str(Path(__file__).with_name("stream_stage.py"))]
TABLE_BYTES = 64 * MIB


class Stream(Application):
    sizes = {
        "sign": Size(cpu=(0.08, 0.4), memory=(64 * MIB, 192 * MIB)),
        "enrich": Size(cpu=(0.1, 0.4), memory=(96 * MIB, 288 * MIB)),
        "invoice": Size(cpu=(0.1, 0.4), memory=(64 * MIB, 192 * MIB)),
    }
    victims = {"leak": "enrich", "hog": "sign", "bottleneck": "invoice"}
    leak_bytes = 80 * MIB
    reads_per_request = ORDERS
    hogs = 5
    peak_demand = 1.6
    trial_rate = 40
    inlet: int | None = None

    def start(self) -> None:
        table = self.folder / "customers"
        table.write_bytes(os.urandom(TABLE_BYTES))
        evict(table)
        outlet, self.inlet = os.pipe()
        log = os.open(self.log, os.O_WRONLY | os.O_NOCTTY)
        sign = self.targets["sign"].start(*STAGE, "sign", stdin=outlet, stdout=subprocess.PIPE)
        enrich = self.targets["enrich"].start(
            *STAGE, "enrich", table, stdin=sign.stdout, stdout=subprocess.PIPE
        )
        self.targets["invoice"].start(*STAGE, "invoice", stdin=enrich.stdout, stdout=log)
        os.close(outlet)
        os.close(log)
        for pipe in filter(None, (sign.stdout, enrich.stdout)):
            pipe.close()

    def add_clients(self, rate: float, seconds: int, connections: int) -> None:
        self.clients.start(*STAGE, "source", str(rate), seconds, stdout=self.inlet)

    def parse(self, line: bytes) -> tuple[float, float]:
        due, done, _ = map(float, line.split())
        return due, done

    def stop(self) -> None:
        if self.inlet is not None:
            os.close(self.inlet)
