"""The peers, each in a Python environment of its own."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Peer(NamedTuple):
    title: str
    # with_<name>.py measures it.
    name: str
    # The arguments of each `pip install`.
    installs: tuple[str, ...]
    # The version that its wheels need, if not the running one. micromamba supplies it.
    python: str | None = None


GMPY2 = "gmpy2==2.3.2"
PEERS = [
    Peer("HEU", "heu", ("sf-heu==0.6.0b0",), "3.10"),
    Peer("IPCL", "ipcl", ("--no-deps ipcl-python==2.0.0", "--no-deps numpy==1.24.4 gmpy2==2.2.2"), "3.8"),
    Peer("crypto_mb", "crypto_mb", (f"ipp-crypto==2026.2.0 intel-cmplr-lib-rt==2026.3.1 {GMPY2}",)),
    Peer("python-paillier", "phe", (f"phe==1.5.0 {GMPY2}",)),
    Peer("GMP", "gmp", (GMPY2,)),
    Peer("gmpy2", "gmpy2", (GMPY2,)),
    Peer("OpenSSL", "openssl", (GMPY2,)),
    # Later utils refuse the version of tno.mpc.communication that the comparison needs.
    Peer("TNO", "tno", ("tno.mpc.protocols.secure_comparison[gmpy]==4.4.0 tno.mpc.encryption_schemes.utils<0.15",)),
]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def install(peer: Peer, scratch: Path) -> Path:
    """The peer's interpreter. An environment that is complete is left as it is."""
    home = scratch / peer.name
    python, receipt = home / "bin/python", home / "installed"
    if receipt.exists() and receipt.read_text() == repr(peer):
        return python
    print(f"Installing {peer.title} in {home}", file=sys.stderr)
    # Each environment gets its own pip, since the latest does not run on an old Python.
    if peer.python:
        run("micromamba", "create", "-qy", "--prefix", home, "--channel", "conda-forge", f"python={peer.python}", "pip")
    else:
        run(sys.executable, "-m", "venv", "--clear", home)
    for arguments in peer.installs:
        run(python, "-m", "pip", "install", "--quiet", "--no-compile", *arguments.split())
    receipt.write_text(repr(peer))
    return python
