"""The paper's three faults. Each starts at once, and has ended by itself after `seconds`."""

import sys
from collections.abc import Callable
from functools import partial

from prevention.rig import Rig

DISK_SHARE = 0.35  # of the reads that the calm load would make with nothing cached
LOAD_STEPS = 12

LEAK = """
import sys, time
size, seconds = map(float, sys.argv[1:3])
kept, start = [], time.monotonic()
while (passed := time.monotonic() - start) < seconds:
    kept.append(b"x" * int(size * passed / seconds - sum(map(len, kept))))
    time.sleep(0.1)
"""


def leak(rig: Rig, seconds: int, strength: float) -> None:
    """The leak evicts the working set, from a disk that is capped as a cloud volume is."""
    reads = DISK_SHARE * rig.app.reads_per_request * rig.calm_rate
    rig.victim("leak").limit_reads(rig.app.folder, reads)
    size = round(rig.app.leak_bytes * strength)
    rig.victim("leak").start(sys.executable, "-IS", "-c", LEAK, size, seconds)


def hog(rig: Rig, seconds: int, strength: float) -> None:
    """An endless loop has no rate, so a weaker one is only shorter."""
    for _ in range(rig.app.hogs):
        loop = ["sh", "-c", "while :; do :; done"]
        rig.victim("hog").start("timeout", round(seconds * strength), *loop)


def bottleneck(rig: Rig, seconds: int, strength: float) -> None:
    share = (rig.app.peak_demand / rig.recent_use() - 1) * strength / LOAD_STEPS
    for step in range(LOAD_STEPS):
        delay = seconds * step // LOAD_STEPS
        rig.after(delay, partial(rig.add_load, share, seconds - delay))


FAULTS: dict[str, Callable[[Rig, int, float], None]] = {
    "leak": leak,
    "hog": hog,
    "bottleneck": bottleneck,
}
SHORT_OF = {"leak": "memory", "hog": "cpu", "bottleneck": "cpu"}
