"""The operations of a whole Paillier library."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from meter import Meter, check, numbers


class Scheme(NamedTuple):
    """A library's calls on its own vectors. `encode` and `decode` convert lists, and are not timed."""

    encode: Callable[[list[int]], Any]
    decode: Callable[[Any], list[int]]
    encrypt: Callable[[Any], Any]
    decrypt: Callable[[Any], Any]
    add: Callable[[Any, Any], Any]
    times: Callable[[Any, Any], Any]


def measure(meter: Meter, batch: int, in_batch: Scheme, alone: Scheme) -> None:
    def right(operation: str, x: int, y: int) -> int:
        return {"add": x + y, "times a 64-bit number": x * y}.get(operation, x)

    for operation in ("encrypt", "decrypt", "add", "times a 64-bit number"):
        for name, count in meter.batch_and_alone(operation, batch):
            scheme = alone if count == 1 else in_batch
            # HEU takes a signed factor.
            xs, ys = numbers(count), numbers(count, 63)
            x, y = scheme.encode(xs), scheme.encode(ys)
            a, b = scheme.encrypt(x), scheme.encrypt(y)
            calls = {
                "encrypt": lambda: scheme.encrypt(x),
                "decrypt": lambda: scheme.decrypt(a),
                "add": lambda: scheme.add(a, b),
                "times a 64-bit number": lambda: scheme.times(a, y),
            }
            result = meter.best(name, count, calls[operation])
            found = scheme.decode(result if operation == "decrypt" else scheme.decrypt(result))
            check(name, found, [right(operation, *pair) for pair in zip(xs, ys)])
