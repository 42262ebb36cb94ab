"""Checkpoints, saves and new shapes, from the window."""

from harness import plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, is_accent, is_green, pixel_of
from viewing import close, is_red, xdotool
from lively_scene import KEPT

FIELD, FIRST_ROW, FIRST_CROSS = (280, 196), (280, 227), (452, 227)


@plain_only
def test_a_checkpoint_brings_back_the_world_and_its_picture(build, serve, display):
    daemon = serve(write("scene.ini", MEADOW), "--paused", *KEPT)
    player, first = Player(build, display), daemon.status()["hash"]

    def names():
        return [each["name"] for each in daemon.call("checkpoints") if not each.get("automatic")]

    player.key("F5", "3")
    wait_for(lambda: names() == ["tick-0"] and player.has_lit("paint"))
    player.click(pixel_of(20, 14))
    player.key("1")  # or the brush's outline would colour the place
    wait_for(lambda: daemon.count("brick") and player.has_lit("look") and is_red(player.color(20, 14)))
    painted = daemon.status()["hash"]
    player.key("F6")
    wait_for(lambda: daemon.status()["hash"] == first and is_green(player.color(20, 14)))
    player.key("ctrl+z")
    wait_for(lambda: daemon.status()["hash"] == painted)
    player.key("F5")
    wait_for(lambda: names() == ["tick-0", "tick-0-2"])

    daemon.call("step", ticks=3)
    player.key("ctrl+s", "k")
    wait_for(lambda: daemon.status()["world"]["saved_tick"] == 3 and player.has_lit("world"))
    player.click(FIELD)
    player.wait_to_see((215, 182, 402, 210), is_accent, 100)
    player.key(*"wad", "space", "r", "x", "BackSpace", "Return")  # each of these is otherwise a command
    wait_for(lambda: names()[-1] == "wad r")
    assert daemon.status()["paused"] and player.has_lit("world")

    daemon.call("reset")
    player.wait_to_see((215, 268, 240, 290), is_accent)
    player.click(FIRST_ROW)
    wait_for(lambda: (daemon.status()["tick"], daemon.status()["hash"]) == (3, painted))
    player.click(FIRST_CROSS)
    player.wait_to_see((400, 217, 464, 237), is_accent, 200)
    assert len(names()) == 3
    xdotool("click", 1)
    wait_for(lambda: names() == ["tick-0", "tick-0-2"])
    close(player.viewer)


@plain_only
def test_the_window_offers_a_reset_when_the_shapes_are_not_those_of_the_kept_world(build, serve, display):
    build.run(write("scene.ini", MEADOW), 1, *KEPT)
    daemon = serve(write("scene.ini", MEADOW + "[shape.wall]\nblock = brick\nbox = 18 4 12 22 4 16\n"), *KEPT)
    player = Player(build, display)
    player.wait_to_see((330, 80, 440, 130), is_accent, 500)
    assert not daemon.count("brick")
    player.click((385, 98))
    wait_for(lambda: daemon.count("brick") == 25 and is_red(player.color(20, 14, 5)))
    close(player.viewer)
