"""Times a peer by the rules of benches/speed/meter.rs.

`python meter.py PEER BITS FILE NAME...` runs in the peer's own environment. It measures those of the named
operations that the peer has, and writes the CPU seconds for each item to FILE, as JSON.
"""

from __future__ import annotations

import importlib
import json
import os
import random
import resource
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

RUN_SECONDS = 0.02
RUNS = 5
STEP_SECONDS = 0.5

T = TypeVar("T")


def clock() -> float:
    """The CPU seconds of all threads, and of the children that have ended."""
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def numbers(count: int, bits: int = 32) -> list[int]:
    return [random.getrandbits(bits) for _ in range(count)]


class Meter:
    def __init__(self, bits: int, wanted: list[str]) -> None:
        self.bits = bits
        self.wanted = wanted
        self.seconds: dict[str, float] = {}

    def batch_and_alone(self, operation: str, batch: int) -> Iterator[tuple[str, int]]:
        """The wanted names of an operation, each with its number of values."""
        forms = [(f"{operation}, batch", batch), (f"{operation}, alone", 1)]
        return ((name, count) for name, count in forms if name in self.wanted)

    def best(self, name: str, items: int, call: Callable[[], T]) -> T:
        """Records the least time of a few runs. Gives the last call's result, to be checked."""
        start, runs = clock(), []
        for _ in range(RUNS):
            begun, calls = clock(), 1
            result = call()
            while clock() - begun < RUN_SECONDS:
                for _ in range(calls):
                    result = call()
                calls *= 2
            runs.append((clock() - begun) / calls)
            if clock() - start >= STEP_SECONDS:
                break
        self.seconds[name] = min(runs) / items
        return result


def check(name: str, found: object, right: object) -> None:
    if found != right:
        sys.exit(f"{name}: a wrong answer")


def main() -> None:
    peer, bits, file, *wanted = sys.argv[1:]
    # On one core, a peer's thread pool spends no time on spinning.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    meter = Meter(int(bits), wanted)
    importlib.import_module(f"with_{peer}").measure(meter)
    Path(file).write_text(json.dumps(meter.seconds))


if __name__ == "__main__":
    main()
