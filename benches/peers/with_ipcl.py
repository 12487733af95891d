"""Intel's Paillier Cryptosystem Library, through the bindings below its Python layer."""

from __future__ import annotations

import operator

from ipcl_python.bindings.ipcl_bindings import ipclKeypair, ipclPlainText
from ipcl_python.ipcl_python import BNUtils

import scheme
from meter import Meter
from scheme import Scheme

MOST_BITS = 2048


def measure(meter: Meter) -> None:
    if meter.bits > MOST_BITS:
        return
    key, secret = ipclKeypair.generate_keypair(meter.bits, True)
    vectors = Scheme(
        encode=lambda values: ipclPlainText(list(map(BNUtils.int2BN, values))),
        decode=lambda vector: list(map(BNUtils.BN2int, vector.getTexts())),
        encrypt=lambda vector: key.encrypt(vector, True),
        decrypt=secret.decrypt,
        add=operator.add,
        times=operator.mul,
    )
    scheme.measure(meter, 64, vectors, vectors)
