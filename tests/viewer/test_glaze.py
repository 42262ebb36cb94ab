"""The glaze in the real viewer, by its pixels."""

import time
from pathlib import Path

import pytest
from harness import ROOT, cpu_ticks, plain_only, wait_for, write
from PIL import Image, ImageStat
from viewing import WINDOW, close, color_at, open_viewer, screen, shot, steady_screen

SLAB = """\
[world]
size = 32 12 32
[block.slab]
color = #c0c0c0
[block.pane]
color = #c0c0c0
opacity = 0.5
[block.melt]
phase = liquid
color = #c0c0c0
opacity = 1
glow = 0.5
[block.brine]
phase = liquid
color = #2040ff
[shape.slab]
block = slab
box = 0 0 0 31 1 31
[glaze]
speed = 4
sheen = 1
"""
RED_POUR = "[pour.red]\nat = 16 16\ncolor = #ff0000\n"
ABOVE = ("--camera", "16 2 16 0 90 30")


def hue(image):
    """The channel that stands out in the middle, if one does."""
    color = color_at(image)
    return "rgb"[color.index(max(color))] if max(color) > sorted(color)[1] + 70 else None


def test_a_window_shows_pours_follows_edits_goes_idle_and_is_cleared(build, serve, display):
    daemon = serve(write("scene.ini", SLAB + RED_POUR))
    viewer = open_viewer(build, *ABOVE)
    wait_for(lambda: hue(screen(display)) == "r")
    daemon.call("pour", at=[16, 16], color="#00ff00", rate=120)
    wait_for(lambda: hue(screen(display)) == "g")
    daemon.call("wipe")
    wait_for(lambda: hue(screen(display)) is None)
    daemon.call("reset")
    wait_for(lambda: hue(screen(display)) == "r")
    before = steady_screen(display)
    daemon.call("paint", block="pane", prism=[16, 2, 16, 3, 4])
    wait_for(lambda: screen(display) != before)

    def is_idle():
        ticks = cpu_ticks(viewer)
        time.sleep(0.5)
        return cpu_ticks(viewer) - ticks <= 1

    wait_for(is_idle)
    assert hue(screen(display)) == "r"
    close(viewer)


@plain_only
def test_ground_is_dark_where_a_liquid_was_and_dries(build, serve, display):
    daemon = serve(write("scene.ini", SLAB), "--set", "glaze.sheen=3")
    viewer = open_viewer(build, *ABOVE)
    wait_for(lambda: sum(color_at(screen(display))) > 400)
    dry = steady_screen(display)
    daemon.call("paint", block="brine", prism=[16, 2, 16, 5, 2])
    wait_for(lambda: screen(display) != dry)
    daemon.call("paint", block="air", prism=[16, 2, 16, 5, 2])
    wait_for(lambda: color_at(screen(display))[2] < color_at(dry)[2] - 15)
    wait_for(lambda: screen(display) == dry)
    close(viewer)


@plain_only
@pytest.mark.slow
def test_the_cake_is_glazed_the_same_in_every_screenshot(build, serve, display):
    serve(ROOT / "config/cake.ini")

    def colourful(image):
        return ImageStat.Stat(image.convert("HSV").getchannel("S").point(lambda share: share > 190)).mean[0]

    glazed = shot(build, "--glaze", "5")
    assert glazed == shot(build, "--glaze", "5")
    assert colourful(shot(build, "--glaze", "0")) < 0.001 and colourful(glazed) > 0.005


@plain_only
@pytest.mark.parametrize(
    "style, mode, size, color, options",
    [("flow", "P", (3000, 1), (0, 0, 255), ()), ("classic", "RGBA", (1, 1), (0, 0, 255), ("--gles",))],
)
@pytest.mark.sample(every=2)
def test_any_png_colours_it(build, serve, display, style, mode, size, color, options):
    Image.new("RGB", size, color).convert(mode).save("skin.png")
    serve(write("scene.ini", SLAB + f"style = {style}\ntexture = skin.png\n" + RED_POUR))
    assert hue(shot(build, *ABOVE, *options)) == "b"


@plain_only
@pytest.mark.slow
def test_it_floats_on_a_liquid_that_is_clear_or_molten(build, serve, display):
    daemon = serve(write("scene.ini", SLAB + RED_POUR))
    for block in ("brine", "melt"):
        daemon.call("paint", block=block, box=[0, 2, 0, 31, 7, 31])
        assert hue(shot(build, *ABOVE)) == "r"


@plain_only
@pytest.mark.slow
def test_a_texture_that_is_damaged_inside_is_an_error_and_a_huge_world_is_glazed_round_the_first_pour(
    build, serve, display
):
    Image.effect_noise((32, 32), 50).save("skin.png")
    whole = Path("skin.png").read_bytes()
    Path("skin.png").write_bytes(whole[:60] + bytes(200) + whole[260:])
    daemon = serve(write("scene.ini", SLAB), "--set", "world.size=2000 4 32", "--set", "glaze.texture=skin.png")
    call = ("--socket", "world.sock", "--screenshot", "x.png", *WINDOW)
    assert "[glaze] texture: skin.png: is damaged" in build.refusal(*call, program=build.viewer)

    daemon.call("set", **{"glaze.texture": ""})
    daemon.call("pour", at=[1500, 16], color="#00ff00")
    assert hue(shot(build, "--camera", "1500 0 16 0 90 30")) == "g"
    daemon.call("pour", at=[16, 16])
    assert "the glaze covers x 1332 to 1667" in build.refusal(*call, program=build.viewer)
