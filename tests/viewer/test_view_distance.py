"""The viewer in a world that is wider than its view distance."""

from pathlib import Path

import pytest
from harness import plain_only, wait_for, write
from PIL import ImageChops
from viewing import close, color_at, is_red, open_viewer, screen, shot, steady_screen, xdotool

# 16 by 24 stacks of 2 chunks.
PLAIN = """\
[world]
size = 512 32 384
[focus]
radius = 0
[block.turf]
color = #20c020
[block.brick]
color = #e01010
[shape.hills]
block = turf
terrain = 0 0 0 511 20 383
"""
CHUNKS = 768
NEAR = ("--distance", 40, "--samples", 1)


def meshed_now():
    chunks = set()
    for words in map(str.split, Path("meshes.log").read_text().splitlines(keepends=True)):
        numbers = set(map(int, words[3:]))
        chunks = chunks - numbers if words[2:3] == ["dropped"] else chunks | numbers
    return chunks


def has_ground(x, z):
    stack = z // 16 * 16 + x // 32
    return stack in meshed_now()


def difference(first, second):
    return max(high for low, high in ImageChops.difference(first.convert("RGB"), second.convert("RGB")).getextrema())


@plain_only
def test_the_land_looks_the_same_within_the_distance_and_is_sky_past_it(build, serve, display):
    serve(write("scene.ini", PLAIN), "--paused")
    camera = ("--camera", "130 10 100 0 90 150", "--mode", "heat")
    near, far = shot(build, *camera, *NEAR), shot(build, *camera, "--distance", 130, "--samples", 1)
    sky = shot(build, *camera, *NEAR, "--cut", "x 0")
    middle, side = (200, 140, 280, 220), (0, 0, 75, 360)
    assert difference(near.crop(middle), far.crop(middle)) < 16 < difference(near.crop(middle), sky.crop(middle))
    assert difference(near.crop(side), sky.crop(side)) == 0 < difference(far.crop(side), sky.crop(side))


@plain_only
@pytest.mark.slow
def test_a_flight_keeps_only_what_is_near_and_finds_what_changed_meanwhile(build, serve, display):
    daemon = serve(write("scene.ini", PLAIN), "--paused")
    viewer = open_viewer(build, *NEAR)
    wait_for(lambda: has_ground(256, 192) and daemon.call("cell", at=[20, 0, 20])["period"] > 1)
    xdotool("windowfocus", "--sync", xdotool("search", "--name", "hexworld").split()[0])
    at_first = meshed_now()
    assert len(at_first) < CHUNKS / 5

    xdotool("mousemove", 240, 180, "click", "--repeat", 8, "--delay", 1, 5)  # from farther off it flies faster
    wait_for(lambda: xdotool("keydown", "shift", "keydown", "d") or not has_ground(256, 192))
    xdotool("keyup", "d", "keyup", "shift")
    assert daemon.call("cell", at=[256, 10, 192])["period"] > 1
    assert any(chunk % 16 > 11 for chunk in meshed_now() - at_first)
    daemon.call("paint", block="brick", box=[216, 0, 152, 296, 20, 232], replace="turf")
    daemon.call("paint", block="air", box=[260, 3, 170, 290, 31, 180])

    xdotool("key", "Home")
    wait_for(lambda: is_red(color_at(screen(display))))
    fresh = shot(build, *NEAR)
    wait_for(lambda: difference(screen(display), fresh) < 24)
    before = steady_screen(display)
    xdotool("key", "f")
    wait_for(lambda: difference(screen(display), before) > 24)
    close(viewer)
