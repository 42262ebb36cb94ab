"""Plays in the real window with the mouse and the keyboard, as a person would."""

import math

from harness import wait_for
from viewing import color_at, open_viewer, screen, xdotool

# Green ground, four cells deep. The palette has brick first.
MEADOW = """\
[world]
size = 48 16 40
[plugins]
path = plugins
[block.brick]
color = #e01010
[block.trävä]
color = #20c020
[block.sap]
phase = liquid
color = #2020e0
opacity = 0.4
[impurity.ink]
color = #101010
[shape.ground]
block = trävä
box = 0 0 0 47 3 39
"""
ABOVE = ("--camera", "24 3 20 0 90 40")

# Where the buttons are in a window of 480 by 360.
BUTTONS = {"pause": (26, 26), "step": (56, 26), "slower": (93, 26), "faster": (165, 26), "undo": (202, 26),
           "redo": (232, 26), "reset": (262, 26), "world": (304, 26), "rules": (334, 26), "view": (364, 26),
           "screenshot": (394, 26)}
BUTTONS |= {tool: (38 + 34 * i, 332) for i, tool in enumerate("look pick paint dig heat cool impurity sample".split())}


def pixel_of(x, z, height=4):
    """Where the middle of a column is seen from ABOVE, at a height."""
    scale = 180 / math.tan(0.33) / (43.5 - height)
    return round(240 + (x + z % 2 / 2 - 24) * scale), round(180 + (z - 20) * math.sqrt(3) / 2 * scale)


def cells_of(daemon, block):
    wanted = next(entry["id"] for entry in daemon.call("blocks") if entry["name"] == block)
    data = daemon.call("field", name="block", box=[0, 0, 0, 47, 15, 39])["data"]
    numbers = [i for i in range(48 * 16 * 40) if int(data[4 * i:4 * i + 4], 16) == wanted]
    return {(i % 48, i // (48 * 40), i // 48 % 40) for i in numbers}


def is_green(color):
    return color[1] > max(color[0], color[2]) + 50


def is_accent(pixel):
    return pixel[:3] == (255, 192, 77)


def count(image, box, test):
    return sum(map(test, image.crop(box).getdata()))


class Player:
    """Opens a viewer with its interface, and waits until the controls are live."""

    def __init__(self, build, display, *options):
        self.display = display
        xdotool("mousemove", 240, 180)
        self.viewer = open_viewer(build, *ABOVE, *options, interface=True)
        wait_for(lambda: count(self.screen(), (46, 16, 66, 36), lambda pixel: pixel[:3] == (233, 237, 244)))
        wait_for(lambda: xdotool("search", "--name", "hexworld: tick") and self.sees_ground())
        self.window = xdotool("search", "--name", "hexworld").split()[0]
        xdotool("windowfocus", "--sync", self.window)
        self.key("4")  # SDL takes no keys until it has seen the focus
        wait_for(lambda: self.has_lit("dig"))
        self.key("1")
        wait_for(lambda: self.has_lit("look"))

    def sees_ground(self):
        return is_green(color_at(self.screen(), 440, 280))

    def screen(self):
        return screen(self.display)

    def has_lit(self, button):
        x, y = BUTTONS[button]
        return is_accent(self.screen().getpixel((x - 12, y + 8)))

    def color(self, x, z, height=4):
        left, top = pixel_of(x, z, height)
        return self.screen().getpixel((left, top))

    def key(self, *keys):
        for key in keys:
            xdotool("key", key, "sleep", 0.005)  # a press within 2 ms of its release is taken for auto-repeat

    def click(self, place):
        xdotool("mousemove", *BUTTONS.get(place, place), "click", 1)

    def drag(self, first, *rest, button=1, held=None):
        moves = [word for place in rest for word in ("mousemove", *place)]
        words = ["mousemove", *first, "mousedown", button, *moves, "mouseup", button]
        xdotool(*(["keydown", held, *words, "keyup", held] if held else words))

    def wait_to_see(self, box, test, least=1):
        wait_for(lambda: count(self.screen(), box, test) >= least)

    def change(self, box, action):
        """Does something, and waits until it shows in a part of the window. Returns how that was before."""
        before = self.screen().crop(box)
        action()
        wait_for(lambda: self.screen().crop(box) != before)
        return before
