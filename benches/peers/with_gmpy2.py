"""The GMP inside gmpy2's wheel. It can be newer than the system's, and tuned for more CPUs."""

import gmpy2

import textbook
from meter import Meter, check, numbers
from textbook import Power, Prepared


def prepare(powers: list[Power]) -> Prepared:
    calls = [[gmpy2.mpz(value) for value in power] for power in powers]

    def run() -> list[int]:
        return [gmpy2.powmod(*call) for call in calls]

    return Prepared(run, lambda: [int(result) for result in run()])


def measure(meter: Meter) -> None:
    key = textbook.measure(meter, prepare)
    for name, count in meter.batch_and_alone("add", 32):
        xs, ys, n2 = numbers(count), numbers(count), gmpy2.mpz(key.n2)
        pairs = [(gmpy2.mpz(x), gmpy2.mpz(y)) for x, y in zip(key.encrypt(xs), key.encrypt(ys))]
        sums = meter.best(name, count, lambda: [x * y % n2 for x, y in pairs])
        check(name, key.decrypt(map(int, sums)), [x + y for x, y in zip(xs, ys)])
