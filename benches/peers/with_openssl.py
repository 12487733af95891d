"""The system's OpenSSL, for the two safe primes of a key."""

import subprocess

import gmpy2

from meter import Meter, check

NAME = "key with safe primes"
KEYS = 20


def measure(meter: Meter) -> None:
    if NAME in meter.wanted:
        command = ["openssl", "prime", "-generate", "-safe", "-bits", str(meter.bits // 2)]
        primes = meter.best(NAME, KEYS, lambda: [int(subprocess.check_output(command)) for _ in range(2 * KEYS)])
        for prime in primes:
            found = prime.bit_length(), gmpy2.is_prime(prime), gmpy2.is_prime(prime // 2)
            check(NAME, found, (meter.bits // 2, True, True))
