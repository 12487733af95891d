"""How many times faster than its peers veilfit aims to be."""

from typing import NamedTuple


class Target(NamedTuple):
    # The case of benches/speed, and its figure.
    case: str
    figure: str
    ratio: float
    # Whether it holds the portable kernel against the system's GMP, and not the fastest against all.
    portable: bool = False

    @property
    def their_figure(self) -> str:
        """A peer knows no ranges, so it always decrypts at full width."""
        return self.figure.replace(" at full width", "")

    @property
    def title(self) -> str:
        return self.figure + (", portable kernel" if self.portable else "")


TARGETS = [
    Target("encrypt", "encrypt, batch", 6),
    Target("encrypt", "encrypt, alone", 3),
    Target("decrypt", "decrypt, batch", 2),
    Target("decrypt", "decrypt, alone", 2.4),
    Target("decrypt", "decrypt at full width, batch", 2),
    Target("decrypt", "decrypt at full width, alone", 2),
    Target("partial", "partial decryption, batch", 8),
    Target("opening", "2-of-n opening, batch", 3.8),
    Target("opening", "2-of-n opening, alone", 5),
    Target("add", "add, batch", 6),
    Target("times", "times a 64-bit number, batch", 2.2),
    Target("compare", "compare, batch", 500),
    Target("compare", "compare, alone", 10),
    Target("partial", "partial decryption, alone", 2),
    Target("add", "add, alone", 2),
    Target("times", "times a 64-bit number, alone", 2),
    Target("power", "power modulo N², alone", 1, portable=True),
    Target("keys", "key with safe primes", 6),
]


class Outcome(NamedTuple):
    """CPU seconds for each item: veilfit's, and each peer's by its title."""

    target: Target
    ours: float
    peers: dict[str, float]

    @property
    def fastest(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    @property
    def ratio(self) -> float:
        return self.peers[self.fastest] / self.ours
