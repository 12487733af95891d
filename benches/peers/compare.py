"""Times veilfit and other libraries in one run, and prints the ratios as Markdown, the worst first."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from chart import chart
from install import PEERS, install
from targets import TARGETS, Outcome, Target


def time_veilfit(program: str, bits: int, targets: list[Target]) -> dict[Target, float]:
    seconds: dict[Target, float] = {}
    for portable in {target.portable for target in targets}:
        chosen = [target for target in targets if target.portable == portable]
        words = [*(target.case for target in chosen), "--json", f"--bits={bits}", *["--kernel=portable"] * portable]
        lines = subprocess.check_output([program, *words]).splitlines()
        figures = {figure["name"]: figure for line in lines for figure in json.loads(line)["figures"]}
        seconds |= {target: figures[target.figure]["cpu"] / figures[target.figure]["items"] for target in chosen}
    return seconds


def time_peer(python: Path, name: str, bits: int, figures: list[str]) -> dict[str, float]:
    with tempfile.NamedTemporaryFile() as file:
        command = [str(python), "-B", str(Path(__file__).with_name("meter.py")), name, str(bits), file.name, *figures]
        environment = {**os.environ, "LD_LIBRARY_PATH": str(python.parents[1] / "lib")}
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
        return dict(json.load(file))


def time(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:#.3g}".rstrip(".") + f" {unit}"


def print_table(bits: int, outcomes: list[Outcome]) -> None:
    print(f"\n| {bits} bits | veilfit | Fastest peer | Ratio | Target | Other peers |\n|---|--:|---|--:|--:|---|")
    for outcome in outcomes:
        target, ranked = outcome.target, sorted(outcome.peers, key=outcome.peers.__getitem__)
        fastest, *others = (f"{peer} {time(outcome.peers[peer])}" for peer in ranked)
        aim = f"{target.ratio}×" + ("" if outcome.ratio >= target.ratio else ", missed")
        cells = target.title, time(outcome.ours), fastest, f"{outcome.ratio:.2f}×", aim, ", ".join(others)
        print(f"| {' | '.join(cells)} |")


def parse_options() -> argparse.Namespace:
    parser, cases = argparse.ArgumentParser(description=__doc__), sorted({target.case for target in TARGETS})
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"some of {', '.join(cases)} (default: all but keys)")
    parser.add_argument("--bits", type=int, nargs="+", choices=[2048, 3072], default=[2048, 3072], help="key sizes")
    parser.add_argument("--peers", nargs="+", choices=[peer.name for peer in PEERS], help="only these peers")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the first key size's ratios, as SVG")
    parser.add_argument("--scratch", type=Path, required=True, metavar="FOLDER", help="where the peers are installed")
    parser.add_argument("--speed", required=True, metavar="PROGRAM", help="benches/speed, built")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(cases):
        parser.error(f"no such case: {', '.join(unknown)}")
    options.cases = options.cases or set(cases) - {"keys"}
    return options


def main() -> None:
    options = parse_options()
    targets = [target for target in TARGETS if target.case in options.cases]
    installed, notes, failed = {}, [], False
    for peer in (peer for peer in PEERS if peer.name in (options.peers or [peer.name])):
        try:
            installed[peer] = install(peer, options.scratch.resolve())
        except (OSError, subprocess.CalledProcessError) as error:
            notes.append(f"SKIPPED {peer.title}, which could not be installed: {error}")

    for bits in options.bits:
        outcomes = [Outcome(target, ours, {}) for target, ours in time_veilfit(options.speed, bits, targets).items()]
        for peer, python in installed.items():
            rows = [outcome for outcome in outcomes if peer.name == "gmp" or not outcome.target.portable]
            try:
                seconds = time_peer(python, peer.name, bits, [outcome.target.their_figure for outcome in rows])
            except subprocess.CalledProcessError as error:
                notes.append(f"FAILED {peer.title} at {bits} bits, with status {error.returncode}")
                failed = True
                continue
            for outcome in (outcome for outcome in rows if outcome.target.their_figure in seconds):
                outcome.peers[peer.title] = seconds[outcome.target.their_figure]
        notes += [f"No peer for {outcome.target.title} at {bits} bits" for outcome in outcomes if not outcome.peers]
        outcomes = [outcome for outcome in outcomes if outcome.peers]
        print_table(bits, sorted(outcomes, key=lambda outcome: outcome.ratio / outcome.target.ratio))
        if options.chart and bits == options.bits[0]:
            title = f"The fastest peer's CPU time over veilfit's, at {bits} bits. A black mark is the target."
            options.chart.write_text(chart(title, sorted(outcomes, key=lambda outcome: outcome.ratio)), "utf-8")
    print(*["", *notes], sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
