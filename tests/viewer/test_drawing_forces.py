"""Pieces between two places, and the modes for pressure and wind, in real pictures."""

import pytest
from harness import plain_only, write
from PIL import ImageChops
from pressed_scenes import TANK, WINDY
from viewing import color_at, is_red, shot

pytestmark = [plain_only, pytest.mark.usefixtures("display")]

SLAB = """\
[world]
size = 16 32 16
[rule.wood]
[block.wood]
color = #ff0000
[shape.slab]
block = wood
box = 4 20 4 11 22 11
"""


def test_a_falling_piece_moves_in_every_tick_though_its_cells_stay(build, serve):
    def top_row():
        picture = shot(build, "--camera", "8 21 7 0 0 16", "--samples", 1)
        return next(y for y in range(360) if is_red(picture.getpixel((240, y))))

    daemon = serve(write("scene.ini", SLAB), "--paused")
    rows = []
    for ticks in (2, 1, 1):
        daemon.call("step", ticks=ticks)
        rows.append(top_row())
    assert rows[0] < rows[1] < rows[2] and daemon.call("cell", at=[8, 22, 8])["block"] == "wood"


def test_a_pressed_gas_shows_through_its_vessel(build, serve):
    daemon = serve(write("scene.ini", TANK), "--paused")
    view = ("--camera", "9 10 7 0 0 30", "--mode", "pressure", "--samples", 1)
    red, _, blue = color_at(shot(build, *view))
    assert red > blue + 50
    daemon.call("paint", block="air", box=[8, 12, 8, 8, 19, 8])
    red, _, blue = color_at(shot(build, *view))
    assert red < blue + 10


def test_arrows_are_slower_in_the_lee_of_a_wall(build, serve):
    def green_in(picture, left):
        """How many pixels have the colour of a fresh wind."""
        _, green, blue = picture.crop((left, 160, left + 40, 200)).split()[:3]
        return sum(ImageChops.subtract(green, blue).histogram()[40:])

    serve(write("scene.ini", WINDY), "--paused")
    picture = shot(build, "--camera", "32 4 28 0 90 60", "--mode", "wind", "--cut", "y 4", "--samples", 1)
    upwind, lee = green_in(picture, 60), green_in(picture, 320)
    assert upwind > 40 and lee < upwind / 4
