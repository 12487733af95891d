"""TNO's secure comparison. Both parties run here, and pass objects without serialising them."""

from __future__ import annotations

import asyncio
import pickle
import sys
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

from tno.mpc.encryption_schemes.dgk import DGK
from tno.mpc.encryption_schemes.paillier import Paillier
from tno.mpc.encryption_schemes.utils import next_prime
from tno.mpc.protocols.secure_comparison import Initiator, KeyHolder

from meter import Meter, check, numbers

VALUE_BITS = 32


class Post:
    def __init__(self) -> None:
        self.boxes: dict[str, asyncio.Queue[object]] = defaultdict(asyncio.Queue)

    async def send(self, _party: str, message: object, msg_id: str) -> None:
        self.boxes[msg_id].put_nowait(message)

    async def recv(self, _party: str, msg_id: str) -> object:
        return await self.boxes[msg_id].get()


def schemes(bits: int) -> tuple[Any, Any]:
    """With the protocol's own default parameters. A DGK key takes minutes to find, so it is kept."""
    kept, u = Path(sys.prefix, f"dgk-{bits}.pickle"), next_prime(1 << VALUE_BITS + 2)
    if not kept.exists():
        kept.write_bytes(pickle.dumps(DGK.generate_key_material(160, bits, u)))
    both = (
        Paillier.from_security_parameter(key_length=bits),
        DGK(*pickle.loads(kept.read_bytes()), full_decryption=False),
    )
    for scheme in both:
        # Randomness is then made when it is needed, in this process and on its clock.
        scheme.boot_randomness_generation = lambda _amount: None
    return both


def measure(meter: Meter) -> None:
    warnings.simplefilter("ignore")
    for name, count in meter.batch_and_alone("compare", 2):
        paillier, dgk = schemes(meter.bits)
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
