"""The viewer's frames at 1280x720 in software GL, while the camera orbits a running world."""

import os
import subprocess
from functools import partial

from rig import ROOT, Case, Figures, Rig, Scene

# A scene, and the ticks after which it is in full swing.
SCENES = {"island": 300, "volcano": 500, "water-cycle": 600, "cake": 0}
DISPLAY = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24"]


def orbit(rig: Rig, name: str, frames: int, glaze_seconds: int, call: str) -> dict[str, list[str]]:
    """The words of the viewer's line for a frame, and for each pass."""
    with rig.serve(Scene(ROOT / f"config/{name}.ini", SCENES[name])) as daemon:
        if SCENES[name]:
            daemon.call("step", ticks=1 if rig.small else SCENES[name])
        daemon.call(call)
        view = [str(rig.build / "viewer/hexworld-view"), f"--socket={daemon.path}", "--size=1280x720", "--no-interface",
                f"--bench={2 if rig.small else frames}", f"--glaze={glaze_seconds}"]
        report = subprocess.check_output(DISPLAY + view, text=True, env=os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1"})
    return {words[0]: words for words in map(str.split, report.splitlines()[1:])}


def time_scene(rig: Rig, name: str) -> Figures:
    lines = orbit(rig, name, 120, 4 if name == "cake" else 0, "resume")
    passes = {key: float(words[1]) / 1000 for key, words in lines.items()}
    return {"seconds": passes.pop("frame"), "passes": passes}


def time_glaze(rig: Rig, call: str) -> Figures:
    """The passes' CPU time in the last second of the cake's pours, or in the same frames after a wipe."""
    passes = {key: float(words[3]) / 1000 for key, words in orbit(rig, "cake", 30, 7, call).items() if key != "frame"}
    return {"seconds": sum(passes.values()), "passes": passes}


def cases(rig: Rig) -> list[Case]:
    return [*(Case(name, partial(time_scene, rig, name), most_rounds=2) for name in SCENES),
            Case("wet", lambda: time_glaze(rig, "resume"), most_rounds=2),
            Case("wiped", lambda: time_glaze(rig, "wipe"), most_rounds=2)]
