"""The viewer's tools, and its controls of time and of the view."""

import pytest
from harness import plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, cells_of, count, is_accent, is_green, pixel_of
from viewing import close, color_at, is_red, xdotool

THINNEST = ["bracketleft"] * 2


def cell(daemon, *at):
    return daemon.call("cell", at=at)


@pytest.mark.parametrize("build, gl", [("plain", []), ("plain", ["--gles"]), ("asan", ["--gles"]), ("tsan", [])],
                         indirect=["build"], ids=["plain-core", "plain-es", "asan-es", "tsan-core"])
def test_a_stroke_is_unbroken_does_not_climb_and_is_undone_whole(build, serve, display, gl, monkeypatch):
    monkeypatch.setenv("MESA_GL_VERSION_OVERRIDE", "3.3")
    monkeypatch.setenv("MESA_GLES_VERSION_OVERRIDE", "3.0")
    daemon = serve(write("scene.ini", MEADOW))
    player = Player(build, display, *gl)
    player.click("paint")
    player.key(*THINNEST)
    xdotool("mousemove", *pixel_of(20, 20), "mousedown", 1, "mousemove", *pixel_of(36, 20))
    wait_for(lambda: is_red(player.color(28, 20, 5)))
    xdotool("mousemove", *pixel_of(20, 20), "mousemove", *pixel_of(19, 20), "mouseup", 1)  # back over what it laid
    wait_for(lambda: cell(daemon, 19, 4, 20)["block"] == "brick")
    line = {(x, 4, 20) for x in range(19, 37)}
    assert cells_of(daemon, "brick") == line and daemon.call("state")["undo"] == 1

    player.key("ctrl+z")
    wait_for(lambda: is_green(player.color(28, 20)))
    assert daemon.count("brick") == 0
    player.key("ctrl+y")
    wait_for(lambda: is_red(player.color(28, 20, 5)))
    assert cells_of(daemon, "brick") == line
    close(player.viewer)


@plain_only
def test_a_click_with_the_look_tool_flips_a_switch_and_a_drag_does_not(build, serve, display):
    switches = "".join(f"[shape.at{x}]\nblock = switch_off\nbox = {x} 3 19 {x + 2} 3 21\n" for x in (19, 27))
    daemon = serve(write("scene.ini", "include = materials/electricity.ini\n" + MEADOW + switches))
    player = Player(build, display)
    player.drag(pixel_of(20, 20), pixel_of(21, 20), pixel_of(20, 20))
    player.click(pixel_of(24, 20))
    player.click(pixel_of(28, 20))
    wait_for(lambda: daemon.count("switch_on") == 9 and daemon.status()["at_rest"])
    assert cell(daemon, 28, 3, 20)["block"] == "switch_on" and daemon.call("state")["undo"] == 1
    player.click(pixel_of(28, 20))
    wait_for(lambda: daemon.count("switch_on") == 0)
    close(player.viewer)


@plain_only
def test_each_tool_changes_what_it_names_and_no_more(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW + "[shape.pool]\nblock = sap\nbox = 34 3 12 38 3 16\n"), "--paused")
    ground = daemon.count("trävä")
    player = Player(build, display)
    player.key("3", "bracketleft")
    player.click(pixel_of(36, 14))
    wait_for(lambda: cell(daemon, 36, 3, 14)["block"] == "brick")  # it displaces a liquid
    player.click(pixel_of(22, 14))
    wait_for(lambda: cell(daemon, 22, 5, 14)["block"] == "brick")
    assert daemon.count("trävä") == ground

    for tool, x, field, value in [("heat", 20, "heat", 63), ("cool", 26, "heat", 0), ("impurity", 32, "ratio", 15)]:
        player.click(tool)
        player.click(pixel_of(x, 26))
        wait_for(lambda: cell(daemon, x + 1, 3, 26)[field] == value)
        assert cell(daemon, x + 2, 3, 26)[field] != value and daemon.count("trävä") == ground
    assert cell(daemon, 32, 4, 26)["impurity"] is None
    wait_for(lambda: not is_green(player.color(32, 26)))

    player.key("4", "bracketleft")
    player.drag(pixel_of(22, 22), pixel_of(30, 22), pixel_of(21, 22))
    wait_for(lambda: cell(daemon, 21, 3, 22)["block"] == "air")
    assert daemon.count("trävä") == ground - 10

    player.key("8")
    player.click(pixel_of(28, 16))
    wait_for(lambda: player.has_lit("paint"))
    player.click(pixel_of(28, 16))
    wait_for(lambda: cell(daemon, 28, 4, 16)["block"] == "trävä")
    player.click((60, 168))  # the third of the palette
    player.click(pixel_of(30, 16))
    wait_for(lambda: cell(daemon, 30, 4, 16)["block"] == "sap")
    assert daemon.call("state")["undo"] == 8


@plain_only
def test_a_stroke_under_water_lies_on_the_bed(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW))
    player = Player(build, display)
    player.change((0, 100, 480, 300), lambda: daemon.call("paint", block="sap", box=[0, 4, 0, 47, 15, 39]))
    player.key("3", *THINNEST)
    xdotool("mousemove", 240, 180, "click", "--repeat", 11, "--delay", 1, 4)  # to 10 cells from the bed
    player.change((280, 170, 300, 190), lambda: xdotool("mousedown", 1, "mousemove", 350, 180))
    wait_for(lambda: player.screen().getpixel((295, 180))[0] > player.screen().getpixel((295, 280))[0] + 20)
    xdotool("mousemove", 186, 180, "mouseup", 1)
    wait_for(lambda: cell(daemon, 23, 4, 20)["block"] == "brick")
    assert cells_of(daemon, "brick") == {(x, 4, 20) for x in range(23, 27)}


@plain_only
def test_the_brush_is_outlined_and_the_camera_still_steers_while_a_tool_is_in_hand(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW + "[shape.mark]\nblock = brick\nbox = 28 3 22 32 3 26\n"))
    player = Player(build, display)
    rim = (268, 176, 280, 184)  # 2.5 cells to the right of the pointer
    player.change(rim, lambda: player.key("4"))
    for button, held in [(3, None), (2, None), (1, "shift")]:
        wait_for(lambda: is_red(player.color(30, 24)))
        player.drag((420, 120), (220, 120), button=button, held=held)
        wait_for(lambda: not is_red(player.color(30, 24)))
        player.drag((220, 120), (420, 120), button=button, held=held)
    assert daemon.call("state")["undo"] == 0

    player.key("9", *["bracketright"] * 4)
    xdotool("mousemove", 240, 180, "mousedown", 1)
    wait_for(lambda: not is_green(color_at(player.screen())))
    xdotool("sleep", 0.3, "mouseup", 1, "key", "1")
    wait_for(lambda: player.has_lit("look") and color_at(player.screen())[0] > color_at(player.screen())[1] + 40)
    assert daemon.call("state")["undo"] == 0


@plain_only
def test_time_obeys_the_keys_and_the_buttons_of_whichever_daemon_is_there(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW))
    player = Player(build, display)

    def until(**wanted):
        wait_for(lambda: wanted.items() <= daemon.call("state").items())

    player.key("space")
    until(paused=True)
    wait_for(lambda: player.has_lit("pause"))
    tick = daemon.call("state")["tick"]
    player.key("period", "period", "equal", "equal", "minus")
    player.click("step")
    until(tick=tick + 3, rate=60)
    player.click("slower")
    player.click("slower")
    until(rate=15)
    player.key("ctrl+r")
    until(tick=0, resets=1)
    player.click("reset")
    player.click("pause")
    until(paused=False, resets=2)
    wait_for(lambda: not player.has_lit("pause"))

    xdotool("mousemove", 240, 180)
    daemon.process.terminate()
    assert daemon.process.wait(30) == 0
    player.wait_to_see((8, 52, 240, 84), lambda pixel: pixel[0] > 200 and pixel[2] < 90)  # its warning
    player.change((8, 276, 60, 304), lambda: player.key("space"))
    assert not player.has_lit("pause")
    daemon = serve("scene.ini", "--paused")
    wait_for(lambda: player.has_lit("pause"))
    player.key("space")
    until(paused=False)


@plain_only
def test_a_click_on_nothing_but_what_is_cut_away_edits_nothing(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW), "--paused")
    player = Player(build, display, "--cut", "-x 24")
    player.key("4", *THINNEST)
    player.click(pixel_of(18, 20))
    player.click(pixel_of(32, 20))
    wait_for(lambda: cell(daemon, 32, 3, 20)["block"] == "air")
    assert daemon.call("state")["undo"] == 1


@plain_only
def test_a_pick_goes_through_the_cut_and_follows_its_cell_and_a_mode_has_a_legend(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW + "[shape.vein]\nblock = brick\nbox = 24 1 16 34 1 24\n"), "--paused")
    player = Player(build, display)
    player.key("c", "c", "Down", "Down")  # along y, through the cell that the camera looks at, and then to y = 1
    wait_for(lambda: is_red(player.color(30, 20, 2)))
    player.key("2")
    player.click(pixel_of(30, 20, 2))
    heat_row = (130, 180, 180, 198)
    player.wait_to_see(heat_row, lambda pixel: min(pixel[:3]) > 200)
    before = player.change(heat_row, lambda: daemon.call("paint", sphere=[30, 1, 20, 0], heat=33))
    daemon.call("undo")
    wait_for(lambda: player.screen().crop(heat_row) == before)

    player.key("4", *THINNEST)
    player.click(pixel_of(32, 20, 2))
    wait_for(lambda: cell(daemon, 32, 1, 20)["block"] == "air")
    assert cell(daemon, 32, 3, 20)["block"] == "trävä"

    legend = (270, 262, 460, 280)
    player.change(legend, lambda: player.key("2"))  # which has no bar of forms
    assert not count(player.screen(), legend, lambda pixel: pixel[0] > 230 and pixel[2] < 100)
    player.key("m", "m")
    player.wait_to_see(legend, lambda pixel: pixel[0] > 230 and pixel[2] < 100, 100)  # the hot end of its ramp
    wait_for(lambda: not is_green(player.color(22, 14, 2)))
    player.click("view")
    player.wait_to_see((384, 106, 464, 130), is_accent, 500)
    player.click((258, 118))  # natural
    player.click((245, 260))  # no cut
    player.click("view")
    wait_for(lambda: is_green(player.color(30, 22)) and is_green(player.color(22, 14)))
