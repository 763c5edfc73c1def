"""One process of the stream pipeline. A tuple is a line of JSON: a batch of orders."""

import hashlib
import json
import os
import random
import sys
import time
import zlib
from collections.abc import Iterator
from typing import Any

ORDERS = 40
RECORD_BYTES = 16384
KEY_ROUNDS = 450


def tuples() -> Iterator[dict[str, Any]]:
    return map(json.loads, sys.stdin.buffer)


def emit(batch: dict[str, Any]) -> None:
    # One write of under 4 KiB is atomic, so that sources can share a pipe.
    os.write(1, json.dumps(batch).encode() + b"\n")


def source(rate: str, seconds: str) -> None:
    due = time.time()
    end = due + float(seconds)
    while max(due := due + random.expovariate(float(rate)), time.time()) < end:
        time.sleep(max(due - time.time(), 0))
        emit({"due": due, "customers": [random.getrandbits(30) for _ in range(ORDERS)]})


def sign() -> None:
    for batch in tuples():
        text = repr(batch).encode()
        emit({**batch, "signature": hashlib.pbkdf2_hmac("sha512", text, b"", KEY_ROUNDS).hex()})


def enrich(table: str) -> None:
    with open(table, "rb", buffering=0) as file:
        while file.read(1 << 16):
            pass
        records = file.tell() // RECORD_BYTES
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        for batch in tuples():
            places = (customer % records * RECORD_BYTES for customer in batch["customers"])
            found = (os.pread(file.fileno(), RECORD_BYTES, place) for place in places)
            emit({**batch, "tax_rates": [record[-1] % 25 for record in found]})


def invoice() -> None:
    for batch in tuples():
        lines = (
            f"{batch['signature'][:item]} {customer} item {item}: {item * (1 + rate / 100):.2f}"
            for customer, rate in zip(batch["customers"], batch["tax_rates"])
            for item in range(15)
        )
        size = len(zlib.compress("\n".join(lines).encode()))
        print(batch["due"], time.time(), size, flush=True)


if __name__ == "__main__":
    stages: dict[str, Any] = {stage.__name__: stage for stage in (source, sign, enrich, invoice)}
    stages[sys.argv[1]](*sys.argv[2:])
