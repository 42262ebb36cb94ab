"""The real viewer, in a real window, with a real daemon."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, Client, compile_plugin, cpu_ticks, wait_for, write
from PIL import Image, ImageChops, ImageGrab, ImageStat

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

RUST = """
static const hex_block blocks[] = {{.name = "rust", .color = 0xe01010}};
static const hex_parameter params[] = {{.name = "into", .type = HEX_BLOCK, .text = "rust"}};
static void rust(hex_site *site) { hex_become(site, HEX_HERE, hex_param(site, 0)); }
HEX_PLUGIN(.block = "water", .execute = rust, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks));
"""


def screen(display):
    return ImageGrab.grab(xdisplay=display)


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


def shot(build, *options):
    done = build.call("--socket", "world.sock", "--screenshot", "shot.png", *WINDOW, *options, program=build.viewer)
    assert done.returncode == 0, done.stderr
    return Image.open("shot.png").copy()


def open_viewer(build, *options):
    with open("meshes.log", "w") as log:
        return build.start(build.viewer, "--socket", "world.sock", "--log-meshes", *WINDOW, *options, stdout=log)


def batches():
    return [set(map(int, line.split()[3:])) for line in Path("meshes.log").read_text().splitlines()]


def close(viewer):
    viewer.terminate()
    assert viewer.wait(60) == 0


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout


class MockDaemon:
    """Accepts one viewer at world.sock, and answers its `subscribe`."""

    def __init__(self):
        with socket.socket(socket.AF_UNIX) as listener:
            listener.settimeout(PATIENCE)
            listener.bind("world.sock")
            listener.listen()
            self.socket = listener.accept()[0]
        os.unlink("world.sock")
        self.socket.settimeout(PATIENCE)
        self.stream = self.socket.makefile("rb")
        assert json.loads(self.stream.readline())["method"] == "subscribe"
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


def test_a_subscriber_is_told_the_impurities_and_their_new_colours(build, serve):
    daemon = serve(write("scene.ini", POND), "--paused")
    assert daemon.call("impurities") == []
    subscriber = Client(daemon.path)
    subscriber.call("subscribe")
    assert subscriber.receive()["params"]["impurities"] == []
    subscriber.batch()
    for color in ("#e01010", "#00ff07"):
        write("scene.ini", POND + f"[impurity.ink]\ncolor = {color}\n")
        daemon.call("reload")
        expected = [{"id": 1, "name": "ink", "color": color}]
        assert daemon.call("impurities") == expected
        wait_for(lambda: subscriber.receive()["params"].get("impurities") == expected)
    subscriber.close()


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


def test_flame_and_lava_run_from_red_to_yellow_and_a_hot_wall_glows_red(build, serve, display):
    daemon = serve(write("scene.ini", TANK), "--paused")

    def color_of(block, heat):
        daemon.call("paint", block=block, sphere=[32, 16, 50, 3], heat=heat)
        return color_at(shot(build, *BEFORE_TANK))

    for block in ("fire", "lava"):
        cool, hot = color_of(block, 41), color_of(block, 63)
        assert is_red(cool) and cool[1] < 120 and hot[0] > 230 and hot[1] > cool[1] + 80 and hot[2] < 150
    assert is_red(color_of("wall", 60)) and not is_red(color_of("wall", 40))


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


def test_a_screenshot_with_no_daemon_or_no_folder_fails_in_one_line(build, serve, display):
    options = ("--socket", "world.sock", *WINDOW, "--screenshot")
    assert "no daemon is listening" in build.refusal(*options, "a.png", "--wait", 1, program=build.viewer)
    serve(write("scene.ini", POND))
    assert "no/a.png: No such file" in build.refusal(*options, "no/a.png", program=build.viewer)


@pytest.mark.parametrize("ending", ["window", "daemon"])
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
