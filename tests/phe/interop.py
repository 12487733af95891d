"""The command against the real python-paillier, in both directions: interop.py PATH-OF-VEILFIT."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

from phe import EncryptedNumber, PaillierPrivateKey, PaillierPublicKey
from phe.util import base64_to_int, base64url_encode, int_to_base64

VEILFIT = Path(sys.argv.pop(1)).resolve()
NUMBERS = [42, -7, 0, 0.1, -1234.5, 2**70, 1e25]


def run(program: Path, words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, *words.split()], capture_output=True, text=True, check=False)


def output(program: Path, words: str) -> list[str]:
    done = run(program, words)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def veilfit(words: str) -> list[str]:
    return output(VEILFIT, words)


def pheutil(words: str) -> list[str]:
    return output(Path(sys.executable).with_name("pheutil"), words)


def read(name: str) -> dict:
    return json.loads(Path(name).read_text())


def write(name: str, *objects: object, encoding: str = "utf-8") -> None:
    Path(name).write_text("\n".join(map(json.dumps, objects)), encoding=encoding)


def setUpModule() -> None:
    os.chdir(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    veilfit("keygen --out ours --bits 2048 --threshold 3 --shares 5 --keep-secret")
    veilfit("export-key ours/public.key --out ours.json")
    pheutil("genpkey --keysize 2048 theirs.json")
    pheutil("extract theirs.json theirs-public.json")


class Interop(unittest.TestCase):
    def refused(self, words: str, cause: str) -> None:
        done = run(VEILFIT, words)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn(cause, done.stderr)

    def test_it_encrypts_under_our_key_and_every_three_of_five_decrypt(self) -> None:
        key = PaillierPublicKey(base64_to_int(read("ours.json")["n"]))
        numbers = [key.encrypt(number) for number in NUMBERS]
        self.assertGreater(numbers[-1].exponent, 0)
        write("a.json", *({"v": str(x.ciphertext()), "e": x.exponent} for x in numbers), encoding="utf-16")
        veilfit("import --key ours/public.key --max 1e26 a.json --out a.enc")
        for holder in range(1, 6):
            veilfit(f"partial --share ours/share-{holder}.key a.enc --out a.{holder}")
        for quorum in itertools.combinations(["a.1", "a.2", "a.3", "a.4", "a.5"], 3):
            found = veilfit("combine --key ours/public.key a.enc " + " ".join(quorum))
            self.assertEqual(list(map(Decimal, found)), list(map(Decimal, NUMBERS)))

    def test_we_encrypt_under_its_key_and_it_decrypts(self) -> None:
        veilfit("import-key theirs-public.json --out public")
        file = read("theirs.json")
        key = PaillierPublicKey(base64_to_int(file["pub"]["n"]))
        secret = PaillierPrivateKey(key, base64_to_int(file["p"]), base64_to_int(file["q"]))
        for decimals, numbers in [(0, [42, -7, 0, 2**70]), (3, [0.1, -1234.567, 0.0])]:
            write("b.txt", *numbers)
            veilfit(f"encrypt --key public/public.key --max 1e26 --decimals {decimals} b.txt --out b.enc")
            veilfit("export --key public/public.key b.enc --out b.json")
            lines = map(json.loads, Path("b.json").read_text().splitlines())
            self.assertEqual([secret.decrypt(EncryptedNumber(key, int(x["v"]), x["e"])) for x in lines], numbers)

    def test_its_command_reads_our_keys(self) -> None:
        veilfit("export-key --secret ours/secret.key --out ours-secret.json")
        self.assertEqual(Path("ours-secret.json").stat().st_mode & 0o777, 0o600)
        pheutil("encrypt ours.json 2.5 --output c.json")
        self.assertEqual(pheutil("decrypt ours-secret.json c.json"), ["2.5"])
        file = read("ours-secret.json")
        p, q, phi, mu = (base64_to_int(file[name]) for name in ["p", "q", "lambda", "mu"])
        self.assertEqual((phi, phi * mu % (p * q)), ((p - 1) * (q - 1), 1))
        self.refused("export-key ours/public.key --out ours-secret.json", "never overwritten")

    def test_both_forms_of_private_key_decrypt(self) -> None:
        file = read("theirs.json")
        p, q = base64_to_int(file.pop("p")), base64_to_int(file.pop("q"))
        file["lambda"] = int_to_base64((p - 1) * (q - 1))
        file["pub"]["n"] = base64url_encode((p * q).to_bytes(257, "big"))
        write("javallier.json", file)
        pheutil("encrypt theirs-public.json --output d.json -- -3.25")
        for name in ["theirs", "javallier"]:
            veilfit(f"import-key --secret {name}.json --out {name}")
            veilfit(f"import --key {name}/public.key --max 9 d.json --out d.enc")
            self.assertEqual(Decimal(*veilfit(f"decrypt --key {name}/secret.key d.enc")), Decimal("-3.25"))
        veilfit("import --key theirs/public.key --max 3 d.json --out d.enc")
        self.refused("decrypt --key theirs/secret.key d.enc", "outside its declared range")
        for wrong in [1, 2, (p - 1) * (q - 1) // 2, p**5]:
            write("wrong.json", file | {"lambda": int_to_base64(wrong)})
            self.refused("import-key --secret wrong.json --out wrong", "do not fit its modulus")

    def test_bad_files_are_refused(self) -> None:
        n = base64_to_int(read("ours.json")["n"])
        for number, cause in [
            ({"v": "0", "e": 0}, "zero or shares a factor"),
            ({"v": str(n * n + 1), "e": 0}, "number 2: a ciphertext is not below"),
            ({"v": "-1", "e": 0}, "decimal digits"),
            ({"v": "1", "e": -(2**31)}, "number 2: a number's e"),
            ({"v": "1", "e": -200}, "range needs"),
            ({"v": "1"}, "missing field `e`"),
        ]:
            write("e.json", {"v": "1", "e": 0}, number)
            self.refused("import --key ours/public.key --max 9 e.json --out e.enc", cause)
        self.refused("import-key theirs.json --out none", "takes --secret")
        write("short.json", read("ours.json") | {"n": int_to_base64(n >> 1024 | 1)})
        self.refused("import-key short.json --out none", "not 1024")


unittest.main()
