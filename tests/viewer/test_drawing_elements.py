"""How the viewer draws water, impurities, gases and heat."""

import pytest
from harness import plain_only, wait_for, write
from PIL import ImageChops, ImageStat
from viewing import ABOVE_POND, POND, close, color_at, is_blue, is_red, open_viewer, screen, shot, steady_screen

# A tank of water before the sky, and things to put in and by it. Chunks meet at its middle.
TANK = """\
[world]
size = 64 48 64
[rule.water]
[impurity.ink]
color = #ff0000
[impurity.smoke]
color = #202020
[block.wall]
color = #808080
[block.fire]
phase = gas
color = #ff7a1a
opacity = 0.85
glow = 1
[block.lava]
phase = liquid
color = #ff5a14
opacity = 1
glow = 0.9
[shape.tank]
block = water
box = 22 6 22 42 26 42
"""
BEFORE_TANK = ("--camera", "32 16 32 0 0 50")


@plain_only
def test_water_is_blue_shows_the_ground_and_is_darker_where_deeper(build, serve, display):
    daemon = serve(write("scene.ini", POND), "--paused")
    over_earth = color_at(shot(build, *ABOVE_POND))
    daemon.call("paint", block="water", box=[38, 1, 18, 58, 5, 29])
    deep = color_at(shot(build, *ABOVE_POND))
    write("scene.ini", POND + "[block.earth]\ncolor = #ffffff\n")
    daemon.call("reload")
    daemon.call("paint", block="earth", box=[38, 1, 18, 58, 5, 29])
    over_white = color_at(shot(build, *ABOVE_POND))
    assert is_blue(over_earth) and is_blue(deep) and sum(deep) < sum(over_earth) - 30
    assert sum(over_white) > sum(over_earth) + 60


def test_ink_inside_a_tank_shows_by_its_ratio_follows_its_colour_and_leaves_no_trace(build, serve, display):
    daemon = serve(write("scene.ini", TANK), "--paused")
    viewer = open_viewer(build, *BEFORE_TANK)
    wait_for(lambda: is_blue(color_at(screen(display))))
    clear = steady_screen(display)
    for ratio in (1, 4, 15):
        red = color_at(steady_screen(display))[0]
        daemon.call("paint", block="water", sphere=[32, 16, 32, 3], impurity=f"ink {ratio}")
        wait_for(lambda: color_at(screen(display))[0] > red + 10)
    write("scene.ini", TANK.replace("#ff0000", "#00ff00"))
    wait_for(lambda: color_at(screen(display))[0] < 60)
    daemon.call("paint", block="water", sphere=[32, 16, 32, 3])
    wait_for(lambda: screen(display) == clear)
    close(viewer)


@plain_only
def test_smoke_is_soft_and_is_dimmed_by_water_and_hidden_by_a_wall(build, serve, display):
    daemon = serve(write("scene.ini", TANK), "--paused")

    def darkening(z):
        before = shot(build, *BEFORE_TANK)
        daemon.call("paint", block="air", sphere=[32, 16, z, 3], impurity="smoke 6")
        after = shot(build, *BEFORE_TANK)
        daemon.call("paint", block="air", sphere=[32, 16, z, 3])
        return [before.getpixel((x, 180))[2] - after.getpixel((x, 180))[2] for x in range(240, 360)]

    in_front = darkening(50)
    assert in_front[0] > 80 and in_front[-1] == 0
    assert max(abs(a - b) for a, b in zip(in_front, in_front[1:])) < 25
    assert 0 < darkening(16)[0] < in_front[0] / 3
    daemon.call("paint", block="wall", box=[22, 6, 58, 42, 26, 58])
    assert not any(darkening(50))


@plain_only
def test_flame_and_lava_run_from_red_to_yellow_and_a_hot_wall_glows_red(build, serve, display):
    daemon = serve(write("scene.ini", TANK), "--paused")

    def color_of(block, heat):
        daemon.call("paint", block=block, sphere=[32, 16, 50, 3], heat=heat)
        return color_at(shot(build, *BEFORE_TANK))

    for block in ("fire", "lava"):
        cool, hot = color_of(block, 41), color_of(block, 63)
        assert is_red(cool) and cool[1] < 120 and hot[0] > 230 and hot[1] > cool[1] + 80 and hot[2] < 150
    assert is_red(color_of("wall", 60)) and not is_red(color_of("wall", 40))


@pytest.mark.slow
def test_the_picture_is_the_same_on_opengl_es(build, serve, display, monkeypatch):
    daemon = serve(write("scene.ini", TANK), "--paused")
    daemon.call("paint", block="water", sphere=[32, 16, 32, 6], impurity="ink 9")
    daemon.call("paint", block="fire", sphere=[32, 16, 50, 6], heat=55)
    daemon.call("paint", block="lava", sphere=[10, 6, 50, 6], heat=45)
    desktop = shot(build)
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
    assert max(ImageStat.Stat(ImageChops.difference(desktop, shot(build))).mean) < 1
    monkeypatch.setenv("MESA_GLES_VERSION_OVERRIDE", "2.0")
    assert "neither OpenGL 3.3 nor OpenGL ES 3.0" in build.refusal("--screenshot", "x.png", program=build.viewer)


@plain_only
@pytest.mark.parametrize("depth, cut", [(2, "y 15"), (6, "y 15"), (12, "-y 14")])
@pytest.mark.sample(every=3)
def test_a_sea_is_neither_paler_nor_darker_where_the_world_ends(build, serve, display, depth, cut):
    scene = "[world]\nsize = 40 16 40\n[rule.water]\n[block.bed]\ncolor = #98b0d0\n"
    daemon = serve(write("scene.ini", scene), "--paused")
    daemon.call("paint", block="water", box=[0, 0, 0, 39, 15, 39])
    daemon.call("paint", block="bed", box=[0, 0, 0, 39, 15 - depth, 39])
    picture = shot(build, "--camera", "20 15 0 0 45 24", "--cut", cut)
    edge, inside = (sum(color_at(picture, 240, y)) for y in (194, 320))
    assert abs(edge - inside) < 25
