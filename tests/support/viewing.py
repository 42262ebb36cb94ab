"""Opens the real viewer, and looks at its window."""

import subprocess
import time
from pathlib import Path

from harness import wait_for
from PIL import Image, ImageGrab, ImageStat

WINDOW = ("--size", "480x360")

# A pool on earth, well inside chunk 4 of 18. From above, it fills the middle of the window.
POND = """\
[world]
size = 96 32 48
[plugins]
path = plugins
[rule.earth]
[rule.water]
[shape.ground]
block = earth
box = 0 0 0 95 7 47
[shape.pond]
block = water
box = 38 6 18 58 7 29
"""
ABOVE_POND = ("--camera", "48 7 24 0 90 40")


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout


def screen(display):
    return ImageGrab.grab(xdisplay=display)


def shot(build, *options):
    done = build.call("--socket", "world.sock", "--screenshot", "shot.png", *WINDOW, *options, program=build.viewer)
    assert done.returncode == 0, done.stderr
    return Image.open("shot.png").copy()


def saved(path):
    wait_for(lambda: Path(path).exists() and Path(path).read_bytes().endswith(b"IEND\xaeB`\x82"))
    return Image.open(path)


def color_at(image, x=240, y=180):
    return ImageStat.Stat(image.crop((x - 12, y - 12, x + 12, y + 12))).mean[:3]


def is_blue(color):
    return color[2] > color[0] + 30 and color[0] < 120


def is_red(color):
    return color[0] > color[2] + 100


def steady_screen(display):
    def steady():
        first = screen(display)
        time.sleep(0.3)
        return [first] if first == screen(display) else None

    return wait_for(steady)[0]


def open_viewer(build, *options, interface=False):
    options = options if interface else ("--no-interface", *options)
    with open("meshes.log", "w") as log:
        return build.start(build.viewer, "--socket", "world.sock", "--log-meshes", *WINDOW, *options, stdout=log)


def close(viewer):
    viewer.terminate()
    assert viewer.wait(60) == 0
