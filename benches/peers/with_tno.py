"""TNO's secure comparison. Both parties run here, and pass objects without serialising them."""

import asyncio
import itertools
import math
import random
import warnings
from collections import defaultdict

from tno.mpc.encryption_schemes.dgk import DGK, DGKPublicKey, DGKSecretKey
from tno.mpc.encryption_schemes.paillier import Paillier
from tno.mpc.encryption_schemes.utils import is_prime, next_prime, pow_mod
from tno.mpc.protocols.secure_comparison import Initiator, KeyHolder

from meter import Meter, check, numbers

VALUE_BITS = 32
V_BITS = 160


class Post:
    def __init__(self) -> None:
        self.boxes: dict[str, asyncio.Queue[object]] = defaultdict(asyncio.Queue)

    async def send(self, _party: str, message: object, msg_id: str) -> None:
        self.boxes[msg_id].put_nowait(message)

    async def recv(self, _party: str, msg_id: str) -> object:
        return await self.boxes[msg_id].get()


def dgk_scheme(bits: int) -> DGK:
    """A key with the protocol's default sizes. TNO's own search, for a prime cofactor too, takes minutes."""
    u, orders = next_prime(1 << VALUE_BITS + 2), [next_prime(v | 1 << V_BITS - 1) for v in numbers(2, V_BITS)]

    def prime_above_multiple(step: int) -> int:
        start = (3 << bits // 2 - 2 | random.getrandbits(bits // 4)) // step + 1
        return int(next(filter(is_prime, itertools.count(start * step + 1, step))))

    p, q = (prime_above_multiple(2 * u * v) for v in orders)
    n, exponent = p * q, math.lcm(p - 1, q - 1) // math.prod(orders)
    g, h = (pow_mod(random.randrange(n), power, n) for power in (exponent // u, exponent))
    return DGK(DGKPublicKey(g, h, u, n, V_BITS), DGKSecretKey(*orders, p, q), full_decryption=False)


def measure(meter: Meter) -> None:
    warnings.simplefilter("ignore")
    for name, count in meter.batch_and_alone("compare", 2):
        paillier, dgk = Paillier.from_security_parameter(key_length=meter.bits), dgk_scheme(meter.bits)
        # Randomness is then made when it is needed, in this process and on its clock.
        paillier.boot_randomness_generation = dgk.boot_randomness_generation = lambda _amount: None
        pairs = list(zip(numbers(count), numbers(count)))
        encrypted = [(paillier.encrypt(x), paillier.encrypt(y)) for x, y in pairs]

        async def compare(x: object, y: object) -> object:
            post = Post()
            initiator, holder = (party(VALUE_BITS, post, "", paillier, dgk) for party in (Initiator, KeyHolder))
            results = await asyncio.gather(
                initiator.perform_secure_comparison(x, y), holder.perform_secure_comparison()
            )
            return results[0]

        results = meter.best(name, count, lambda: [asyncio.run(compare(*pair)) for pair in encrypted])
        check(name, [int(paillier.decrypt(result)) for result in results], [int(x <= y) for x, y in pairs])
