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
GLAZE_PASSES = ("glaze", "wet")


def time_scene(build: Path, name: str) -> dict[str, float]:
    """Milliseconds for a frame and for each pass, and those of CPU for a frame."""
    ticks, options = SCENES[name]
    program = build / "core/hexworld"
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/world.sock"
        serve = [str(program), "serve", str(HERE.parent / f"config/{name}.ini"), "--socket", path, "--paused"]
        with subprocess.Popen(serve, stderr=subprocess.PIPE) as daemon:
            try:
                next(line for line in daemon.stderr or [] if b"serving" in line)
                if ticks:
                    output_of(program, "ctl", "--socket", path, "step", f"ticks={ticks}")
                output_of(program, "ctl", "--socket", path, "resume")
                view = [str(build / "viewer/hexworld-view"), "--socket", path, "--size", "1280x720", "--no-interface"]
                report = subprocess.check_output([*view, "--bench", str(FRAMES), *options], text=True,
                                                 env=os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1"})
            finally:
                daemon.terminate()
    rows = [line.split() for line in report.splitlines()[1:]]
    return {row[0]: float(row[1]) for row in rows} | {"CPU": float(rows[0][3])}


def main(build: Path, rounds: int) -> None:
    print(f"frames at 1280x720 in software GL, best of {rounds} orbits; passes are timed apart, and sum to more")
    for name in SCENES:
        passes = min((time_scene(build, name) for _ in range(rounds)), key=lambda times: times["frame"])
        frame, cpu = passes.pop("frame"), passes.pop("CPU")
        glaze = sum(passes.get(key, 0) for key in GLAZE_PASSES) / sum(passes.values())
        verdict = f"; goal: {GOAL} {'met' if 1000 / frame >= GOAL else 'MISSED'}" if name == "island" else ""
        print(f"{name:12}{1000 / frame:5.1f} frames/s: {frame:.1f} ms, and {cpu:.1f} of CPU{verdict}")
        print(" " * 12, ", ".join(f"{key} {value:.1f}" for key, value in passes.items() if value >= 0.05))
        print(" " * 12, f"the glaze's steps, and all of the near or coated chunks that it wets: {glaze:.0%}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) == 3 else 2)
