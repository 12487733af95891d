"""python-paillier, with gmpy2. It has no vectors, so a batch is a loop."""

import operator

import phe

import scheme
from meter import Meter
from scheme import Scheme


def measure(meter: Meter) -> None:
    key, secret = phe.generate_paillier_keypair(n_length=meter.bits)
    lists = Scheme(
        encode=list,
        decode=list,
        encrypt=lambda values: list(map(key.encrypt, values)),
        decrypt=lambda vector: list(map(secret.decrypt, vector)),
        add=lambda a, b: list(map(operator.add, a, b)),
        times=lambda a, factors: list(map(operator.mul, a, factors)),
    )
    scheme.measure(meter, 2, lists, lists)
