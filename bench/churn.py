"""Times the churn scene beside the yardstick in baseline.c, and prints the ratios.

Usage: churn.py BUILD_FOLDER [ROUNDS]
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TICKS = 32


@dataclass
class Case:
    title: str
    settings: list[str]
    goal: float
    cell_ticks: float = 0.0
    moves: float = 0.0


def output_of(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def time_case(build: Path, case: Case) -> str:
    """Keeps the case's best rates so far, and returns the world's hash."""
    settings = [f"--set=engine.{setting}" for setting in case.settings]
    report = output_of(build / "core/hexworld", "run", HERE / "churn.ini", f"--ticks={TICKS}", "--json", *settings)
    case.cell_ticks = max(case.cell_ticks, sum(report["counts"].values()) * TICKS / report["seconds"])
    case.moves = max(case.moves, report["commits"] / report["seconds"])
    return str(report["hash"])


def build_baseline(build: Path) -> Path:
    baseline = build / "baseline"
    compiler = os.environ.get("CC", "cc").split()
    subprocess.run([*compiler, "-O3", "-march=native", HERE / "baseline.c", "-o", baseline], check=True)
    return baseline


def main(build: Path, rounds: int) -> int:
    baseline = build_baseline(build)
    cases = [
        Case("one thread", ["threads=1"], 5),
        Case("two threads", ["threads=2"], 8),
        Case("one thread, row_kernels = false", ["threads=1", "row_kernels=false"], 1),
    ]
    yardsticks: dict[str, float] = {}
    hashes = set()
    for _ in range(rounds):
        for name, rate in output_of(baseline, str(TICKS)).items():
            yardsticks[name] = max(yardsticks.get(name, 0.0), rate)
        hashes |= {time_case(build, case) for case in cases}

    unit = yardsticks["callback"]
    print(f"churn, {TICKS} ticks, best of {rounds}")
    print(f"{'':34}{'M cell-ticks/s':>15}{'x callback':>12}{'M moves/s':>11}  goal")
    for name, rate in yardsticks.items():
        print(f"{'baseline.c: ' + name:34}{rate / 1e6:15.0f}{rate / unit:12.2f}")
    for case in cases:
        ratio = case.cell_ticks / unit
        verdict = f"{case.goal:g}x {'met' if ratio >= case.goal else 'MISSED'}"
        print(f"{case.title:34}{case.cell_ticks / 1e6:15.0f}{ratio:12.2f}{case.moves / 1e6:11.0f}  {verdict}")
    if len(hashes) != 1:
        print(f"the settings gave different worlds: {sorted(hashes)}", file=sys.stderr)
    return int(len(hashes) != 1)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 5))
