"""View modes and the cutting plane in the real window, and how it keeps up with the daemon."""

import collections
import contextlib
import json
import math
import re
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from harness import cpu_ticks, plain_only, wait_for, write
from PIL import Image, ImageChops, ImageStat
from viewing import ABOVE_POND, POND, close, color_at, is_blue, is_red, open_viewer, screen, steady_screen

# As the legends have them.
PLAIN, DIRTY, BOTH, DOWN = "#b9bcc2", "#3b8fe0", "#e0482c", "#1c2670"
STRESS = {4: "#f0b04e", 16: "#dc5a40"}
AMBIENT, HOTTEST = "#5a5e6e", "#fffac0"
RATES = {1: "#fff3a0", 2: "#fbc455", 4: "#ee8f48"}

# A shaft of water through two layers of chunks, and a red core, both shut in rock. The air above is hot and inky.
SHAFT = """\
[world]
size = 64 48 32
[rule.water]
[block.rock]
color = #808080
[block.core]
color = #e01010
[impurity.ink]
color = #10d010
[shape.rock]
block = rock
box = 0 0 0 63 31 31
[shape.shaft]
block = water
box = 4 2 4 27 18 27
[shape.core]
block = core
box = 36 2 4 59 18 27
[shape.fumes]
block = air
box = 4 36 4 27 44 27
heat = 63
impurity = ink 15
"""


def is_near(color, wanted):
    return math.dist(color, bytes.fromhex(wanted[1:])) < 24


def shot(build, camera, *options):
    done = build.call("--socket", "world.sock", "--screenshot", "a.png", "--size", "160x120", "--samples", 1,
                      "--camera", camera, *options, program=build.viewer)
    assert done.returncode == 0, done.stderr
    return Image.open("a.png").convert("RGB")


def middle(build, camera, *options):
    return color_at(shot(build, camera, *options), 80, 60)


def from_above(build, x, y, mode):
    return middle(build, f"{x} {y} 16 0 90 20", "--mode", mode, "--cut", f"y {y}")


def wait_for_color(display, wanted):
    wait_for(lambda: is_near(color_at(screen(display)), wanted))


def assert_idle(viewer, display):
    steady_screen(display)
    before = cpu_ticks(viewer)
    time.sleep(0.5)
    assert cpu_ticks(viewer) - before <= 2


@pytest.fixture
def calls(build):
    """Passes what comes to relay.sock on to world.sock, and keeps the parameters of each method's calls."""
    seen = collections.defaultdict(list)

    def pump(source, sink, noting):
        with contextlib.suppress(OSError), source.makefile("rb") as lines:
            while data := lines.readline() if noting else source.recv(1 << 16):
                if noting:
                    seen[json.loads(data)["method"]].append(json.loads(data).get("params"))
                sink.sendall(data)

    def accept():
        with contextlib.suppress(OSError):
            while True:
                near = files.enter_context(listener.accept()[0])
                far = files.enter_context(socket.socket(socket.AF_UNIX))
                far.connect("world.sock")
                for way in ((near, far, True), (far, near, False)):
                    threading.Thread(target=pump, args=way, daemon=True).start()

    with contextlib.ExitStack() as files:
        listener = files.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind("relay.sock")
        listener.listen()
        threading.Thread(target=accept, daemon=True).start()
        yield seen
        listener.shutdown(socket.SHUT_RDWR)


@plain_only
def test_the_plane_shows_capped_solids_and_water_from_any_axis_and_lets_the_sun_in(build, serve, display):
    serve(write("shaft.ini", SHAFT), "--paused")
    assert not is_red(middle(build, "48 10 16 0 90 40"))
    for camera, cut in (("48 10 16 90 0 20", "x 48"), ("48 10 16 180 0 20", "-z 16")):
        assert is_red(middle(build, camera, "--cut", cut)), cut
    assert is_blue(middle(build, "16 10 15 0 10 20", "--cut", "z 15"))
    # With its roof cut away, it is lit just as a world that never had one.
    opened = shot(build, "32 10 16 20 50 70", "--cut", "y 15")
    serve_again = [f"--set=shape.{name}" for name in ("rock.box=0 0 0 63 15 31", "shaft.box=4 2 4 27 15 27",
                                                      "core.box=36 2 4 59 15 27", "fumes.density=0")]
    build.started[0].terminate()
    assert build.started[0].wait() == 0
    serve("shaft.ini", "--paused", *serve_again)
    assert max(ImageStat.Stat(ImageChops.difference(opened, shot(build, "32 10 16 20 50 70"))).mean) < 0.5


@plain_only
def test_heat_impurity_and_motion_show_in_the_legend_s_colours_and_in_air_too(build, serve, display):
    daemon = serve(write("shaft.ini", SHAFT), "--paused")
    assert is_near(from_above(build, 48, 40, "heat"), AMBIENT)
    assert is_near(from_above(build, 16, 40, "heat"), HOTTEST)
    assert is_near(from_above(build, 16, 40, "impurity"), "#10d010")
    red, green, _ = middle(build, "16 40 16 0 90 30", "--mode", "impurity")
    assert green > red + 80
    daemon.call("paint", block="water", box=[36, 40, 4, 59, 40, 27])
    daemon.call("step", ticks=11)
    assert is_near(from_above(build, 48, 39, "motion"), DOWN)
    assert is_near(from_above(build, 48, 10, "motion"), PLAIN)


def test_depth_follows_a_change_in_another_chunk_and_is_asked_for_only_then(build, serve, display, calls):
    daemon = serve(write("shaft.ini", SHAFT), "--paused")
    viewer = open_viewer(build, "--socket", "relay.sock", "--camera", "16 14 16 0 90 20", "--mode", "stress",
                         "--cut", "y 14")
    wait_for_color(display, STRESS[4])
    daemon.call("paint", block="water", box=[10, 19, 10, 10, 30, 10])
    wait_for_color(display, STRESS[16])
    steady_screen(display)
    asked = len(calls["field"])
    time.sleep(0.5)
    assert len(calls["field"]) == asked and not calls["activity"]
    assert {tuple(call["box"][:3]) for call in calls["field"]} == {(0, 0, 0), (0, 0, 16)}
    close(viewer)


@plain_only
def test_chunks_show_as_awake_and_dirty_even_in_the_air_and_nothing_is_asked_at_rest(build, serve, display, calls):
    daemon = serve(write("pond.ini", POND))
    wait_for(lambda: daemon.call("state")["resting"])
    viewer = open_viewer(build, "--socket", "relay.sock", *ABOVE_POND, "--mode", "chunks")
    wait_for_color(display, PLAIN)
    asleep = steady_screen(display)
    daemon.call("pause")
    daemon.call("paint", block="water", box=[40, 9, 20, 41, 9, 21])
    wait_for_color(display, DIRTY)
    # The chunk over the pond is all air, so only an outline can show it.
    daemon.call("paint", block="air", box=[48, 20, 24, 48, 20, 24], heat=63)
    daemon.call("step")
    wait_for_color(display, BOTH)
    assert 13 in daemon.call("activity")["awake"]
    aloft = shot(build, "48 24 24 0 0 60", "--cut", "-y 16", "--mode", "chunks")
    assert 100 < sum(red > blue + 50 for red, _, blue in aloft.getdata()) < 2000
    daemon.call("reset")
    daemon.call("resume")
    wait_for(lambda: screen(display) == asleep)
    assert_idle(viewer, display)
    asked = len(calls["activity"])
    time.sleep(0.3)
    assert len(calls["activity"]) == asked and not calls["field"]
    close(viewer)


@plain_only
def test_the_rates_are_the_daemon_s_and_follow_the_camera(build, serve, display):
    focus = "[focus]\nradius = 0\nring = 1\n"
    daemon = serve(write("pond.ini", POND + focus), "--paused")
    viewer = open_viewer(build, "--camera", "40 7 24 0 90 70", "--mode", "rate")
    wait_for_color(display, RATES[1])
    picture = steady_screen(display)
    row = [color_at(picture, x, 180) for x in range(20, 460, 8)]
    for x in (24, 8):
        assert any(is_near(color, RATES[daemon.call("cell", at=[x, 7, 24])["period"]]) for color in row)
    assert daemon.call("cell", at=[72, 7, 24])["period"] == 4
    subprocess.run("xdotool mousemove 400 180 mousedown 2 mousemove 240 180 mouseup 2".split(), check=True)
    wait_for(lambda: daemon.call("cell", at=[40, 7, 24])["period"] > 1)
    assert is_near(color_at(steady_screen(display)), RATES[1])
    close(viewer)


@plain_only
def test_a_reset_is_followed_back_to_tick_0_and_to_a_new_size(build, serve, display):
    daemon = serve(write("pond.ini", POND), "--paused")
    viewer = open_viewer(build, *ABOVE_POND)
    wait_for(lambda: is_blue(color_at(screen(display))))
    daemon.call("step", ticks=50)
    daemon.call("paint", block="earth", box=[30, 6, 10, 70, 8, 40])
    wait_for(lambda: not is_blue(color_at(screen(display))))
    daemon.call("reset")
    wait_for(lambda: is_blue(color_at(screen(display))))
    assert Path("meshes.log").read_text().splitlines()[-1].startswith("tick 0 ")
    write("pond.ini", POND.replace("96 32 48", "32 8 16") + "[block.earth]\ncolor = #e01010\n")
    daemon.call("reload")
    assert daemon.call("reset")["size"] == [32, 8, 16]
    wait_for(lambda: Path("meshes.log").read_text().endswith("tick 0 meshed 0\n") and is_red(color_at(screen(display))))
    close(viewer)


@plain_only
def test_the_camera_moves_in_a_flood_of_edits_and_the_last_edit_shows(build, serve, display, calls):
    daemon = serve(write("pond.ini", POND + "[block.red]\ncolor = #e01010\n"), "--paused")
    viewer = open_viewer(build, "--socket", "relay.sock", *ABOVE_POND)
    wait_for(lambda: is_blue(color_at(screen(display))))
    places, batches = len(calls["observe"]), len(calls["ack"])

    def flood():
        daemon.call("paint", block="air", box=[0, 8, 0, 95, 15, 47])
        daemon.call("paint", block="earth", box=[0, 8, 0, 95, 15, 47], density=0.5)
        subprocess.run(["xdotool", "mousemove", "240", "180", "click", "5"], check=True)
        return len(calls["observe"]) >= places + 5 and len(calls["ack"]) >= batches + 5

    wait_for(flood)
    daemon.call("paint", block="red", box=[0, 8, 0, 95, 15, 47])
    wait_for(lambda: is_red(color_at(screen(display))))
    assert_idle(viewer, display)
    close(viewer)


@plain_only
def test_a_film_s_frame_waits_for_all_that_its_ticks_changed(build, serve, display):
    daemon = serve(write("shaft.ini", SHAFT), "--paused")
    daemon.call("paint", block="water", sphere=[48, 42, 16, 4])
    view = ("48 36 16 0 20 30", "--mode", "stress")
    done = build.call("--socket", "world.sock", "--record", "film", "--frames", 3, "--ticks", 4, "--size", "160x120",
                      "--samples", 1, "--camera", *view, program=build.viewer)
    assert done.returncode == 0, done.stderr
    frames = [Image.open(path).convert("RGB") for path in sorted(Path("film").iterdir())]
    assert frames[1] != frames[2] == shot(build, *view)


@plain_only
def test_chunks_out_of_view_are_culled(build, serve, display):
    serve(write("pond.ini", POND), "--paused")

    def in_view(camera):
        done = build.call("--socket", "world.sock", "--size", "64x64", "--bench", 2, "--no-interface",
                          "--camera", camera, program=build.viewer)
        return int(re.search(r"(\d+) chunks in view", done.stdout)[1])

    assert [in_view(camera) for camera in ("48 7 24 0 90 200", "48 7 24 0 90 4", "48 60 24 0 -80 4")] == [9, 1, 0]
