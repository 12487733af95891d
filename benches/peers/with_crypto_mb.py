"""Intel's crypto_mb, which raises eight numbers at once with AVX-512 IFMA."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

import textbook
from meter import Meter
from textbook import Power, Prepared

LIBRARY = ctypes.CDLL("libcrypto_mb.so")
LANES = 8
MOST_BITS = 4096


class Lanes:
    """Up to eight numbers, and the array of pointers to them."""

    def __init__(self, values: Sequence[int]) -> None:
        self.numbers = [ctypes.create_string_buffer(value.to_bytes(MOST_BITS // 8, "little")) for value in values]
        self._as_parameter_ = (ctypes.c_void_p * LANES)(*map(ctypes.addressof, self.numbers))
        self.bits = max(values).bit_length()


def prepare(powers: list[Power]) -> Prepared:
    groups = [powers[start : start + LANES] for start in range(0, len(powers), LANES)]
    calls = [[Lanes([0] * len(group)), *map(Lanes, zip(*group))] for group in groups]
    scratch = ctypes.create_string_buffer(LIBRARY.mbx_exp_BufferSize(MOST_BITS))

    def run() -> None:
        for out, base, exponent, modulus in calls:
            LIBRARY.mbx_exp_mb8(out, base, exponent, exponent.bits, modulus, modulus.bits, scratch, len(scratch))

    return Prepared(run, lambda: [int.from_bytes(number.raw, "little") for call in calls for number in call[0].numbers])


def measure(meter: Meter) -> None:
    if "avx512ifma" in Path("/proc/cpuinfo").read_text():
        textbook.measure(meter, prepare, LANES, MOST_BITS)
