"""Times the viewer's frames at 1280x720 in software GL, while the camera orbits a running world.

Usage: frames.py BUILD_FOLDER [ROUNDS]

It needs a display: run it under xvfb-run -s "-screen 0 1280x720x24".
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from churn import HERE, output_of

FRAMES = 120
GOAL = 30
# A scene, the ticks after which it is in full swing, and the viewer's options.
SCENES: dict[str, tuple[int, list[str]]] = {
    "island": (300, []),
    "volcano": (500, []),
    "water-cycle": (600, []),
    "cake": (0, ["--glaze", "4"]),
}
GLAZE_GOAL = 0.25


def run_bench(build: Path, name: str, ticks: int, options: list[str], call: str = "resume") -> list[list[str]]:
    """The words of the viewer's line for a frame, and then for each pass."""
    program = build / "core/hexworld"
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/world.sock"
        serve = [str(program), "serve", str(HERE.parent / f"config/{name}.ini"), "--socket", path, "--paused"]
        with subprocess.Popen(serve, stderr=subprocess.PIPE) as daemon:
            try:
                next(line for line in daemon.stderr or [] if b"serving" in line)
                if ticks:
                    output_of(program, "ctl", "--socket", path, "step", f"ticks={ticks}")
                output_of(program, "ctl", "--socket", path, call)
                view = [str(build / "viewer/hexworld-view"), "--socket", path, "--size", "1280x720", "--no-interface"]
                report = subprocess.check_output([*view, *options], text=True,
                                                 env=os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1"})
            finally:
                daemon.terminate()
    return [line.split() for line in report.splitlines()[1:]]


def time_scene(build: Path, name: str) -> dict[str, float]:
    """Milliseconds for a frame and for each pass, and those of CPU for a frame."""
    ticks, options = SCENES[name]
    rows = run_bench(build, name, ticks, ["--bench", str(FRAMES), *options])
    return {row[0]: float(row[1]) for row in rows} | {"CPU": float(rows[0][3])}


def report_glaze(build: Path, rounds: int) -> None:
    """The passes' CPU time in the last second of the cake's pours, against that of the same frames after a wipe."""
    def time_cake(call: str) -> dict[str, float]:
        rows = run_bench(build, "cake", 0, ["--bench", "30", "--glaze", "7"], call)
        return {row[0]: float(row[3]) for row in rows[1:]}

    def total(passes: dict[str, float]) -> float:
        return sum(passes.values())

    runs = [(time_cake("resume"), time_cake("wipe")) for _ in range(rounds)]
    wet, dry = min((run[0] for run in runs), key=total), min((run[1] for run in runs), key=total)
    frame = total(wet)
    cost = frame - total(dry)
    verdict = "met" if cost / frame < GLAZE_GOAL else "MISSED"
    print(f"the glaze takes {cost / frame:.0%} of the cake's {frame:.1f} ms of CPU: {wet['glaze']:.1f} advancing and",
          f"{cost - wet['glaze']:.1f} shading; goal: {GLAZE_GOAL:.0%} {verdict}")


def main(build: Path, rounds: int) -> None:
    print(f"frames at 1280x720 in software GL, best of {rounds} orbits; passes are timed apart, and sum to more")
    for name in SCENES:
        passes = min((time_scene(build, name) for _ in range(rounds)), key=lambda times: times["frame"])
        frame, cpu = passes.pop("frame"), passes.pop("CPU")
        verdict = f"; goal: {GOAL} {'met' if 1000 / frame >= GOAL else 'MISSED'}" if name == "island" else ""
        print(f"{name:12}{1000 / frame:5.1f} frames/s: {frame:.1f} ms, and {cpu:.1f} of CPU{verdict}")
        print(" " * 12, ", ".join(f"{key} {value:.1f}" for key, value in passes.items() if value >= 0.05))
    report_glaze(build, rounds)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 2)
