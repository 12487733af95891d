"""The system's GMP."""

import ctypes

import textbook
from meter import Meter
from textbook import Power, Prepared

GMP = ctypes.CDLL("libgmp.so.10")


def integer(value: int) -> ctypes.Array[ctypes.c_char]:
    mpz = ctypes.create_string_buffer(16)
    GMP.__gmpz_init_set_str(mpz, b"%x" % value, 16)
    return mpz


def value_of(mpz: ctypes.Array[ctypes.c_char]) -> int:
    digits = ctypes.create_string_buffer(4096)
    GMP.__gmpz_get_str(digits, 16, mpz)
    return int(digits.value, 16)


def prepare(powers: list[Power]) -> Prepared:
    calls = [[integer(value) for value in (0, *power)] for power in powers]
    return Prepared(lambda: [GMP.__gmpz_powm(*call) for call in calls], lambda: [value_of(call[0]) for call in calls])


def measure(meter: Meter) -> None:
    textbook.measure(meter, prepare)
