"""The viewer relies on nothing that OpenGL leaves to the driver."""

from pathlib import Path

import pytest
from harness import plain_only, wait_for, write
from PIL import ImageChops, ImageStat
from mouse_and_keys import MEADOW, Player, count, is_accent
from viewing import close, open_viewer, saved, xdotool

pytestmark = plain_only


@pytest.fixture
def strict_driver(build, serve, display, monkeypatch):
    serve(write("scene.ini", MEADOW), "--paused")
    monkeypatch.setenv("LD_PRELOAD", str(build.folder / "tests/strict_driver.so"))


@pytest.mark.usefixtures("strict_driver")
def test_a_covered_window_is_saved_whole_and_positions_are_invariant(build, display):
    player = Player(build, display)
    player.key("shift+p")
    shot = saved("hexworld-001.png")
    player.key("shift+F9")
    for picture in shot, saved("hexworld-001/000001.png"):
        assert count(picture, (0, 300, 480, 360), is_accent) > 500
        assert max(ImageStat.Stat(ImageChops.difference(picture, player.screen()).crop((0, 310, 480, 360))).mean) < 1
    close(player.viewer)
    shaders = Path("shaders").read_text().split("\0")[:-1]
    assert len(shaders) > 3 and all("\ninvariant gl_Position;\n" in shader for shader in shaders)


@pytest.mark.usefixtures("strict_driver")
def test_frames_are_capped_where_the_swap_interval_is_refused(build):
    def swaps():
        return [float(line) for line in Path("swaps").read_text().splitlines()]

    write("swaps", "")
    viewer = open_viewer(build, "--size", "16x16")
    window = wait_for(lambda: xdotool("search", "--name", "hexworld: tick")).split()[0]
    xdotool("windowfocus", "--sync", window, "sleep", 0.2, "keydown", "w")
    try:
        wait_for(lambda: len(swaps()) > 40)
    finally:
        xdotool("keyup", "w")
    close(viewer)
    times = swaps()
    assert min(later - earlier for earlier, later in zip(times, times[20:])) > 18 / 62  # Xvfb has no refresh rate
