"""Screenshots and recordings, and the size of the interface."""

import os
from pathlib import Path

import pytest
from harness import plain_only, wait_for, write
from PIL import Image, ImageChops, ImageStat
from mouse_and_keys import ABOVE, MEADOW, Player, count, is_accent
from viewing import WINDOW, close, open_viewer, saved, screen, xdotool

FALLING = MEADOW + "[rule.sand]\n[shape.heap]\nblock = sand\nsphere = 24 13 20 2\n"
EVERYWHERE = (0, 0, 480, 360)


def view(build, *options):
    done = build.call("--socket", "world.sock", *options, program=build.viewer)
    assert done.returncode == 0, done.stderr
    return done.stderr


def names_in(folder):
    return sorted(os.listdir(folder))


def lit_tool_size(image):
    """The side of the button of the tool in hand, which is the only lit square at the bottom."""
    rows = [count(image, (0, y, image.width // 2, y + 1), is_accent) for y in range(image.height // 2, image.height)]
    return sum(row > 4 for row in rows)


@plain_only
def test_keys_save_screenshots_and_recordings_and_write_over_nothing(build, serve, display):
    daemon = serve(write("scene.ini", FALLING), "--paused")
    write("hexworld-001.png", "mine")
    player = Player(build, display)
    player.key("p")
    clean = saved("hexworld-002.png")
    player.key("shift+p")
    assert count(saved("hexworld-003.png"), EVERYWHERE, is_accent) > 500 and not count(clean, EVERYWHERE, is_accent)
    assert max(ImageStat.Stat(ImageChops.difference(clean, player.screen()).crop((100, 100, 400, 200))).mean) < 1
    assert Path("hexworld-001.png").read_text() == "mine"

    player.key("F9")
    assert saved("hexworld-001/000001.png").tobytes() == clean.tobytes()
    daemon.call("step", ticks=1)  # more could come as several batches, with a frame for each
    assert saved("hexworld-001/000002.png").tobytes() != clean.tobytes()
    player.key("F9", "4")
    wait_for(lambda: player.has_lit("dig"))
    player.change((200, 140, 280, 220), lambda: daemon.call("paint", block="brick", box=[0, 15, 0, 47, 15, 39]))
    close(player.viewer)
    assert names_in("hexworld-001") == ["000001.png", "000002.png"]


@plain_only
def test_a_scripted_recording_steps_and_orbits_exactly_and_numbers_on(build, serve, display):
    daemon = serve(write("scene.ini", FALLING), "--paused")
    small = ("--size", "160x120", "--samples", 1)
    write("film/000007.png", "mine")
    view(build, *small, "--camera", "24 8 20 0 20 30", "--record", "film", "--frames", 4, "--ticks", 2, "--orbit", 120)
    assert names_in("film") == [f"{number:06}.png" for number in range(7, 12)] and daemon.call("state")["tick"] == 6
    daemon.call("reset")
    daemon.call("step", ticks=4)
    view(build, *small, "--camera", "24 8 20 60 20 30", "--screenshot", "third.png")
    third = Image.open("third.png").getdata()
    unlike = [sum(a != b for a, b in zip(third, Image.open(f"film/{n:06}.png").getdata())) for n in (9, 10, 11)]
    assert unlike[1] < 20 and min(unlike[0], unlike[2]) > 2000


@plain_only
@pytest.mark.parametrize("options, cause", [
    ("--frames 3", "--frames needs --record"), ("--record a --orbit 90", "need --record FOLDER and --frames"),
    ("--record a --screenshot a.png", "not both"), ("--scale 9", "--scale: "), ("--mode warm", "--mode: "),
    ("--cut w", "--cut: "), ("--record a --frames 0", "--frames: ")])
def test_wrong_options_are_refused(build, options, cause):
    assert cause in build.refusal(*options.split(), status=2, program=build.viewer)


@plain_only
def test_a_folder_that_cannot_be_recorded_into_is_named(build, display):
    assert "no/film: cannot record there" in build.refusal("--record", "no/film", program=build.viewer)


@plain_only
def test_gles_does_not_fall_back_on_desktop_gl(build, display, monkeypatch):
    monkeypatch.setenv("MESA_GLES_VERSION_OVERRIDE", "2.0")
    assert "offers no OpenGL ES 3.0" in build.refusal("--gles", "--wait", 1, program=build.viewer)


@plain_only
def test_a_screenshot_can_have_the_interface_at_any_scale_and_with_no_font(build, serve, display, monkeypatch):
    serve(write("scene.ini", MEADOW))
    options = (*ABOVE, "--samples", 1, "--interface", "--screenshot")
    assert view(build, *options, "large.png", "--size", "960x600", "--scale", 2) == ""
    assert lit_tool_size(Image.open("large.png")) == 68
    monkeypatch.setenv("FONTCONFIG_FILE", os.path.abspath(write("fonts.conf", "<fontconfig></fontconfig>")))
    assert "no text, since fontconfig finds no font" in view(build, *options, "mute.png", *WINDOW)
    assert lit_tool_size(Image.open("mute.png")) == 34


@plain_only
def test_the_interface_follows_the_desktop_s_scale_and_shrinks_with_the_window(build, serve, display, monkeypatch):
    serve(write("scene.ini", MEADOW))
    monkeypatch.setenv("GDK_SCALE", "2")
    open_viewer(build, *ABOVE, "--size", "960x600", interface=True)
    window = wait_for(lambda: xdotool("search", "--name", "hexworld: tick")).split()[0]
    xdotool("windowmove", window, 0, -240)
    wait_for(lambda: lit_tool_size(screen(display)) == 68)
    xdotool("windowsize", window, 360, 240, "windowmove", window, 0, 120)
    wait_for(lambda: lit_tool_size(screen(display)) in (25, 26))
    xdotool("windowfocus", "--sync", window, "mousemove", 105, 339, "click", 1)
    wait_for(lambda: is_accent(screen(display).getpixel((96, 345))))
