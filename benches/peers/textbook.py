"""The usual threshold Paillier, over any library's modular powers.

Only the powers are timed. What joins them is done for the check alone, which favours the peer.
"""

import math
import random
from collections.abc import Callable, Iterable
from typing import NamedTuple

import gmpy2

from meter import Meter, check, numbers


class Power(NamedTuple):
    base: int
    exponent: int
    modulus: int


class Prepared(NamedTuple):
    """Powers in a library's own form: `run` computes them, and `results` reads them back."""

    run: Callable[[], object]
    results: Callable[[], list[int]]


class Key:
    def __init__(self, bits: int) -> None:
        self.primes = [int(gmpy2.next_prime(random.getrandbits(bits // 2 - 2) | 3 << bits // 2 - 2)) for _ in "pq"]
        self.n = math.prod(self.primes)
        self.n2 = self.n**2
        order = math.lcm(*(prime - 1 for prime in self.primes))
        first = random.randrange(self.n * order)
        # They add up to a number that is 0 modulo the order and 1 modulo N.
        self.shares = [first, (order * pow(order, -1, self.n) - first) % (self.n * order)]
        self.zero = int(gmpy2.powmod(random.randrange(self.n), self.n, self.n2))

    def encrypt(self, values: list[int]) -> list[int]:
        """Input for a benchmark: all share their randomness."""
        return [(1 + value * self.n) * self.zero % self.n2 for value in values]

    def halves(self, ciphertexts: list[int]) -> list[Power]:
        """What decryption by the Chinese remainder theorem raises, two to a ciphertext."""
        return [Power(c % prime**2, prime - 1, prime**2) for c in ciphertexts for prime in self.primes]

    def join(self, powers: list[int]) -> list[int]:
        p, q = self.primes
        weights = [-other * pow(other, -2, prime) for prime, other in ((p, q), (q, p))]
        return [(a // p * weights[0] + b // q * weights[1]) % self.n for a, b in zip(powers[::2], powers[1::2])]

    def decrypt(self, ciphertexts: Iterable[int]) -> list[int]:
        return self.join([int(gmpy2.powmod(*half)) for half in self.halves(list(ciphertexts))])


def measure(meter: Meter, prepare: Callable[[list[Power]], Prepared], lanes: int = 1, most_bits: int = 8192) -> Key:
    """`lanes` powers make a full batch, and a modulus has at most `most_bits` bits."""
    key = Key(meter.bits)

    def timed(name: str, count: int, powers: list[Power]) -> list[int]:
        prepared = prepare(powers)
        meter.best(name, count, prepared.run)
        return prepared.results()

    for name, count in meter.batch_and_alone("decrypt", lanes):
        values = numbers(count)
        check(name, key.join(timed(name, count, key.halves(key.encrypt(values)))), values)
    if 2 * meter.bits > most_bits:
        return key

    for operation, holders in (("partial decryption", 1), ("2-of-n opening", 2)):
        for name, count in meter.batch_and_alone(operation, lanes):
            values = numbers(count)
            powers = [Power(c, share, key.n2) for share in key.shares for c in key.encrypt(values)]
            partials = timed(name, count, powers[: holders * count])
            partials += [int(gmpy2.powmod(*power)) for power in powers[holders * count :]]
            check(name, [a * b % key.n2 // key.n for a, b in zip(partials, partials[count:])], values)

    for operation, bits in (("times a 64-bit number", 64), ("power modulo N²", meter.bits - 48)):
        for name, count in meter.batch_and_alone(operation, lanes):
            values, factors = numbers(count), numbers(count, bits)
            products = timed(name, count, [Power(c, k, key.n2) for c, k in zip(key.encrypt(values), factors)])
            check(name, key.decrypt(products), [value * k for value, k in zip(values, factors)])
    return key
