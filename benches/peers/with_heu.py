"""HEU's ZPaillier, through its vector and its scalar interface."""

from __future__ import annotations

import heu
import numpy

import scheme
from meter import Meter
from scheme import Scheme


def measure(meter: Meter) -> None:
    kit = heu.phe.setup(heu.phe.SchemaType.ZPaillier, meter.bits)
    vectors = heu.numpy.HeKit(kit)
    in_batch = Scheme(
        encode=lambda values: vectors.array(numpy.array(values, dtype=object)),
        decode=lambda vector: list(vector.to_numpy()),
        encrypt=vectors.encryptor().encrypt,
        decrypt=vectors.decryptor().decrypt,
        add=vectors.evaluator().add,
        times=vectors.evaluator().mul,
    )
    alone = Scheme(
        encode=lambda values: values[0],
        decode=lambda value: [value],
        encrypt=kit.encryptor().encrypt_raw,
        decrypt=kit.decryptor().decrypt_raw,
        add=kit.evaluator().add,
        times=kit.evaluator().mul,
    )
    scheme.measure(meter, 32, in_batch, alone)
