"""Times levelling in a small world and a large one, and prints how its cost grows.

Usage: bodies.py BUILD_FOLDER [ROUNDS]
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from math import prod
from pathlib import Path

HERE = Path(__file__).resolve().parent
Size = tuple[int, int, int]


@dataclass
class Case:
    scene: str
    sizes: tuple[Size, Size]
    untimed: int  # ticks in which the world is first looked at, whole
    ticks: int
    per_cell: bool


CASES = [
    Case("drip", ((96, 32, 96), (960, 32, 960)), 10, 10000, False),
    Case("froth", ((128, 32, 64), (320, 32, 256)), 1, 20, True),
]


def seconds_per_tick(build: Path, case: Case, size: Size) -> float:
    program = str(build / "core/hexworld")
    settings = ["--set=engine.threads=1", f"--set=world.size={' '.join(map(str, size))}"]
    with tempfile.TemporaryDirectory() as folder:
        socket = f"--socket={folder}/bench.sock"
        serve = [program, "serve", str(HERE / f"{case.scene}.ini"), socket, "--paused", *settings]
        with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as daemon:
            try:
                if not any("serving" in line for line in daemon.stderr or ()):
                    sys.exit(f"the daemon did not start on {case.scene}.ini")
                for ticks in (case.untimed, case.ticks):
                    start = time.perf_counter()
                    step = [program, "ctl", socket, "step", f"ticks={ticks}"]
                    subprocess.run(step, check=True, stdout=subprocess.DEVNULL)
                return (time.perf_counter() - start) / case.ticks
            finally:
                daemon.terminate()


def main(build: Path, rounds: int) -> None:
    print(f"levelling, one thread, best of {rounds}")
    for case in CASES:
        times = [[seconds_per_tick(build, case, size) for size in case.sizes] for _ in range(rounds)]
        best = [min(column) for column in zip(*times)]
        costs = [seconds / prod(size) * 1e9 if case.per_cell else seconds * 1e6
                 for seconds, size in zip(best, case.sizes)]
        unit = "ns a cell-tick" if case.per_cell else "µs a tick"
        growth = prod(case.sizes[1]) / prod(case.sizes[0])
        print(f"{case.scene:6}{costs[0]:6.0f} {unit}, and {costs[1]:.0f} at {growth:g} times the size: "
              f"{costs[1] / costs[0]:.2f}x  (goal: about 1)")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 3)
