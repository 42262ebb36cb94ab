"""Times the viewer's mesher on one thread beside the yardstick in baseline.c, and prints the ratios.

Usage: meshing.py BUILD_FOLDER [ROUNDS]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from churn import HERE, TICKS, build_baseline, output_of

SCENES = {"island": HERE.parent / "config/island.ini", "terrain": HERE / "terrain.ini"}
GOAL = 4
ISLAND_TICKS = 300  # so that its river runs


def time_scene(build: Path, config: Path) -> Any:
    program = build / "core/hexworld"
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/world.sock"
        serve = [str(program), "serve", str(config), "--socket", path, "--paused"]
        with subprocess.Popen(serve, stderr=subprocess.PIPE) as daemon:
            try:
                next(line for line in daemon.stderr or [] if b"serving" in line)
                if config == SCENES["island"]:
                    output_of(program, "ctl", "--socket", path, "step", f"ticks={ISLAND_TICKS}")
                return output_of(build / "viewer/bench-mesher", path)
            finally:
                daemon.terminate()


def main(build: Path, rounds: int) -> None:
    baseline = build_baseline(build)
    unit = 0.0
    best: dict[str, dict[str, float]] = {name: {} for name in SCENES}
    for _ in range(rounds):
        unit = max(unit, output_of(baseline, str(TICKS))["callback"])
        for name, config in SCENES.items():
            best[name] = {key: max(value, best[name].get(key, 0)) for key, value in time_scene(build, config).items()}

    print(f"meshing on one thread, best of {rounds}")
    print(f"{'':34}{'chunks':>7}{'quads':>9}{'M cells/s':>11}{'x callback':>12}  goal")
    print(f"{'baseline.c: callback':50}{unit / 1e6:11.0f}{1:12.2f}")
    for name, report in best.items():
        for title, chunks, rate in (("all chunks", "chunks", "all"), ("chunks with faces", "faced", "with_faces")):
            ratio = report[rate] / unit
            verdict = f"  {GOAL}x {'met' if ratio >= GOAL else 'MISSED'}" if rate == "all" else ""
            print(f"{f'{name}, {title}':34}{report[chunks]:7}{report['quads']:9}{report[rate] / 1e6:11.0f}"
                  f"{ratio:12.2f}{verdict}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 5)
