"""How the viewer draws the time of day, glow beside a wall, and looks that go by state."""

import math
import time

import pytest
from harness import cpu_ticks, plain_only, wait_for, write
from lit_scenes import BULB, DAY, WALL, WALLED
from PIL import ImageChops, ImageStat
from viewing import close, color_at, open_viewer, screen, shot

pytestmark = plain_only

# Straight down the wall, with the bulb to its left.
ABOVE = ("--camera", "20 1 16 0 90 40", "--samples", "1")
NEAR_SIDE, ON_BULB, FAR_SIDE = (180, 140, 225, 155), (198, 168, 210, 180), (256, 100, 340, 260)


def mean(image, box):
    return ImageStat.Stat(image.crop(box)).mean[:3]


def change(before, after, box):
    return max(high for _, high in ImageChops.difference(before, after).crop(box).getextrema()[:3])


def test_the_sky_and_the_shadows_follow_the_clock_and_noon_is_as_with_no_day(build, serve, display):
    view = ("--camera", "20 8 16 0 15 70", "--samples", "1")
    sky, west, east = (0, 0, 480, 40), (175, 204, 210, 218), (265, 215, 330, 250)
    daemon = serve(write("scene.ini", WALLED), "--paused")
    timeless = shot(build, *view)
    daemon.call("quit")
    daemon.process.wait(30)
    daemon = serve("scene.ini", "--paused", *DAY)
    images = [shot(build, *view)]
    for ticks in 80, 40, 40, 20:
        daemon.call("step", ticks=ticks)
        images.append(shot(build, *view))
    night, morning, noon, afternoon, sunset = images
    assert noon == timeless
    assert max(mean(night, sky)) < 70 and 10 < sum(mean(night, west)) < sum(mean(noon, west)) / 2
    assert mean(sunset, sky)[0] > mean(sunset, sky)[2] and mean(noon, sky)[0] < mean(noon, sky)[2]
    assert mean(morning, east)[0] > mean(morning, west)[0] + 30
    assert mean(afternoon, west)[0] > mean(afternoon, east)[0] + 30


@pytest.mark.parametrize("options, api", [(DAY, ("--gles",)), ((), ())], ids=["night_gles", "no_day"])
def test_a_bulb_that_its_state_lights_shines_through_glass_and_not_through_a_wall(build, serve, display, options, api):
    daemon = serve(write("scene.ini", WALLED), "--paused", *options)
    changes = {}
    for block in "white", "glass":
        daemon.call("paint", block=block, box=WALL)
        daemon.call("paint", block="bulb", state=0x10, box=BULB)
        off = shot(build, *ABOVE, *api)
        daemon.call("paint", block="bulb", state=0x11, box=BULB)
        on = shot(build, *ABOVE, *api)
        assert mean(off, ON_BULB)[2] > 2 * mean(off, ON_BULB)[0] and mean(on, ON_BULB)[0] > 220
        assert change(off, on, NEAR_SIDE) > 8
        changes[block] = change(off, on, FAR_SIDE)
    assert changes["white"] <= 1 and changes["glass"] > 4


def test_an_open_window_follows_a_door_and_the_clock(build, serve, display):
    daemon = serve(write("scene.ini", WALLED + "state = 1\n"), "--paused", *DAY)
    shut = shot(build, *ABOVE).convert("RGB")
    viewer = open_viewer(build, *ABOVE)
    wait_for(lambda: mean(screen(display), NEAR_SIDE)[0] > 150 and change(shut, screen(display), FAR_SIDE) < 3)
    daemon.call("paint", block="air", box=[20, 1, 14, 20, 3, 18])
    wait_for(lambda: change(shut, screen(display), FAR_SIDE) > 20)
    daemon.call("paint", block="white", box=WALL)
    wait_for(lambda: change(shut, screen(display), FAR_SIDE) < 3)
    daemon.call("step", ticks=100)
    wait_for(lambda: min(mean(screen(display), FAR_SIDE)) > 120)
    close(viewer)


def test_many_bulbs_in_a_window_all_catch_up_with_a_roof_and_then_it_rests(build, serve, display):
    bulbs = "".join(f"[shape.b{x}-{z}]\nblock = bulb\nstate = 1\nbox = {x} 1 {z} {x + 1} 2 {z + 1}\n"
                    for x in range(3, 80, 8) for z in range(3, 64, 8))
    scene = WALLED.replace("40 24 32", "80 24 64") + bulbs + "[shape.roof]\nblock = white\nbox = 0 4 0 79 4 63\n"
    daemon = serve(write("scene.ini", scene), "--paused", *DAY)
    view, whole = ("--camera", "40 4 32 0 90 80", "--samples", "1"), (0, 0, 480, 360)
    shut = shot(build, *view).convert("RGB")
    daemon.call("paint", block="air", box=[0, 4, 0, 79, 4, 63], density=0.3)
    viewer = open_viewer(build, *view)
    wait_for(lambda: mean(screen(display), whole)[0] > mean(shut, whole)[0] + 30)
    daemon.call("paint", block="white", box=[0, 4, 0, 79, 4, 63])
    wait_for(lambda: change(shut, screen(display), whole) < 8)
    wait_for(lambda: cpu_ticks(viewer) == (time.sleep(0.2) or cpu_ticks(viewer)))
    close(viewer)


def test_the_modes_show_the_state_and_the_light_as_their_legends_have_them(build, serve, display):
    def is_near(color, wanted):
        return math.dist(color, bytes.fromhex(wanted)) < 24

    daemon = serve(write("scene.ini", WALLED + "state = 3\n"), "--paused", *DAY)
    states = shot(build, *ABOVE, "--mode", "state")
    assert is_near(mean(states, ON_BULB), "f0682c") and is_near(color_at(states, 120), "c8cad0")
    viewer = open_viewer(build, *ABOVE, "--mode", "light")
    wait_for(lambda: is_near(color_at(screen(display), 300), "14142c") and mean(screen(display), NEAR_SIDE)[0] > 200)
    daemon.call("step", ticks=60)
    wait_for(lambda: is_near(color_at(screen(display), 300), "b05880"))
    close(viewer)
