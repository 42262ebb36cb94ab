"""The viewer's window and camera, and how it follows a daemon."""

import json
import os
import shutil
import socket
import time
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, compile_plugin, cpu_ticks, plain_only, wait_for, write
from PIL import ImageChops, ImageStat
from viewing import (ABOVE_POND, POND, WINDOW, close, color_at, is_blue, is_red, open_viewer, screen, steady_screen,
                     xdotool)

RUST = """
static const hex_block blocks[] = {{.name = "rust", .color = 0xe01010}};
static const hex_parameter params[] = {{.name = "into", .type = HEX_BLOCK, .text = "rust"}};
static void rust(hex_site *site) { hex_become(site, HEX_HERE, hex_param(site, 0)); }
HEX_PLUGIN(.block = "water", .execute = rust, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks));
"""


def batches():
    return [set(map(int, line.split()[3:])) for line in Path("meshes.log").read_text().splitlines()]


class MockDaemon:
    """Accepts one viewer at world.sock, and answers its `subscribe`."""

    def __init__(self):
        with socket.socket(socket.AF_UNIX) as listener:
            listener.settimeout(PATIENCE)
            listener.bind("world.sock")
            listener.listen()
            while True:
                self.socket = listener.accept()[0]
                self.socket.settimeout(PATIENCE)
                self.stream = self.socket.makefile("rb")
                if b'"subscribe"' in self.stream.readline():
                    break
                self.__exit__()  # the connection of the controls
        os.unlink("world.sock")
        result = {"protocol": 1, "size": [32, 16, 16], "chunk": [32, 16, 16]}
        self.socket.sendall(json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}).encode() + b"\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()
        self.socket.close()

    def observed(self):
        message = json.loads(self.stream.readline())
        assert message["method"] == "observe" and "id" not in message
        return message["params"]


def test_a_swapped_plugin_changes_the_pixels_under_a_still_camera_and_only_its_chunk_is_meshed(build, serve, display):
    Path("plugins").mkdir()
    shutil.copy(build.plugin("water"), "plugins")
    serve(write("scene.ini", POND))
    viewer = open_viewer(build, *ABOVE_POND)
    wait_for(lambda: is_blue(color_at(screen(display))))
    before = steady_screen(display)
    assert batches() == [set(range(18))]

    compile_plugin("plugins/water.so", RUST)
    wait_for(lambda: is_red(color_at(screen(display))))
    left, top, right, bottom = ImageChops.difference(before, steady_screen(display)).getbbox()
    assert 70 < left < 120 and 370 < right < 420 and 80 < top < 130 and 230 < bottom < 280
    assert batches()[1:] == [{4}]
    assert xdotool("search", "--name", "loaded plugins/water.so")
    close(viewer)


def test_it_starts_before_the_daemon_and_follows_a_new_one(build, serve, display):
    viewer = open_viewer(build, *ABOVE_POND)
    wait_for(lambda: xdotool("search", "--name", "waiting.*no daemon"))
    first = serve(write("scene.ini", POND))
    wait_for(lambda: is_blue(color_at(screen(display))))
    first.process.kill()
    first.process.wait()
    wait_for(lambda: xdotool("search", "--name", "waiting"))
    serve("scene.ini", "--set", "block.water.color=#ff0000")
    wait_for(lambda: is_red(color_at(screen(display))))
    close(viewer)


def test_a_block_s_new_colour_shows_at_once_and_a_still_viewer_draws_nothing(build, serve, display):
    serve(write("scene.ini", POND))
    viewer = open_viewer(build, *ABOVE_POND)
    wait_for(lambda: is_blue(color_at(screen(display))))
    write("scene.ini", POND + "[block.water]\ncolor = #f00\n")
    wait_for(lambda: is_red(color_at(screen(display))))
    steady_screen(display)
    before = cpu_ticks(viewer)
    time.sleep(1)
    assert cpu_ticks(viewer) - before <= 3
    close(viewer)


def test_the_title_shows_an_error_for_as_long_as_it_stands(build, serve, display):
    daemon = serve(write("scene.ini", POND))
    write("scene.ini", POND.replace("[rule.water]", "[rule.water]\nfile = nope.so"))
    wait_for(lambda: daemon.rule("water")["error"])
    viewer = open_viewer(build)
    wait_for(lambda: batches() and xdotool("search", "--name", "no nope.so"))
    write("scene.ini", POND)
    wait_for(lambda: xdotool("search", "--name", "applied scene.ini"))
    close(viewer)


def test_the_camera_orbits_zooms_flies_and_comes_home(build, serve, display):
    serve(write("scene.ini", POND))
    viewer = open_viewer(build)
    wait_for(lambda: ImageStat.Stat(screen(display)).stddev[2] > 30)  # more than sky
    home = steady_screen(display)
    xdotool("mousemove", 200, 200, "windowfocus", xdotool("search", "--name", "hexworld").split()[0])
    for begin, end in [
        ("mousedown 1 sleep 0.1 mousemove_relative 40 10", "mouseup 1"),
        ("click 4", ""),
        ("keydown w", "keyup w"),
    ]:
        xdotool(*begin.split())
        wait_for(lambda: screen(display) != home)
        xdotool(*end.split(), "sleep", 0.1, "key", "Home")
        wait_for(lambda: screen(display) == home)
    assert len(batches()) == 1
    xdotool("key", "Escape")
    assert viewer.wait(60) == 0


def test_the_daemon_is_told_where_the_camera_is_at_first_after_each_move_and_after_a_reconnect(build, display):
    viewer = open_viewer(build, "--camera", "-5 7 3 90 0 100")
    with MockDaemon() as daemon:
        assert daemon.observed() == {"at": [95, 7, 3], "target": [-5, 7, 3]}
        window = wait_for(lambda: xdotool("search", "--name", "hexworld: tick")).split()[0]
        time.sleep(0.6)  # a still camera must add nothing
        xdotool("mousemove", 200, 200, "windowfocus", window, "sleep", 0.2, "click", 4)
        zoomed = daemon.observed()
        assert zoomed == {"at": [83, 7, 3], "target": [-5, 7, 3]}
    with MockDaemon() as daemon:
        assert daemon.observed() == zoomed
        xdotool("keydown", "e")
        try:
            risen = daemon.observed()
        finally:
            xdotool("keyup", "e")
        assert risen["at"][1] == risen["target"][1] > 7
        close(viewer)


def test_a_far_camera_is_reported_at_a_million_cells(build, display):
    viewer = open_viewer(build, "--camera", "-900000 7 4 270 0 900000")
    with MockDaemon() as daemon:
        assert daemon.observed() == {"at": [-1000000, 7, 4], "target": [-900000, 7, 4]}
        close(viewer)


def test_a_screenshot_with_no_daemon_or_no_folder_fails_in_one_line(build, serve, display):
    options = ("--socket", "world.sock", *WINDOW, "--screenshot")
    assert "no daemon is listening" in build.refusal(*options, "a.png", "--wait", 1, program=build.viewer)
    serve(write("scene.ini", POND))
    assert "no/a.png: No such file" in build.refusal(*options, "no/a.png", program=build.viewer)


@plain_only
def test_a_screenshot_that_cannot_be_written_leaves_the_old_one(build, serve, display):
    serve(write("scene.ini", POND))
    compile_plugin("full.so", """#include <errno.h>
        int fsync(int file) { (void)file; errno = ENOSPC; return -1; }""")
    command = ["LD_PRELOAD=./full.so", build.viewer, "--socket", "world.sock", *WINDOW, "--screenshot"]
    assert "a.png: No space left" in build.refusal(*command, write("out/a.png", "old"), program="env")
    assert os.listdir("out") == ["a.png"] and Path("out/a.png").read_text() == "old"


@pytest.mark.parametrize("ending", ["window", "daemon"])
@pytest.mark.sample(every=2)
def test_play_shows_the_island_and_ends_both_programs(build, display, ending):
    play = build.start(build.hexworld, "play", "--set", "daemon.rate=2")
    window = wait_for(lambda: xdotool("search", "--name", "hexworld: tick [1-9]")).split()[0]
    assert '"spring"' in build.call("ctl", "status").stdout
    if ending == "window":
        xdotool("windowfocus", window, "sleep", 0.2, "key", "Escape")
    else:
        build.call("ctl", "quit")
    assert play.wait(60) == 0
    assert not os.path.exists("hexworld.sock") and not xdotool("search", "--name", "hexworld")


def test_play_with_a_wrong_config_fails_in_one_line(build, display):
    text = (ROOT / "config/island.ini").read_text().replace("friction", "fiction")
    assert 'did you mean "friction"?' in build.refusal("play", write("bad.ini", text))
