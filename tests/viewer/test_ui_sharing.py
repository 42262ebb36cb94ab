"""The window packs a world, writes its parameters back, asks about code, and goes to other scenes."""

import os
from pathlib import Path

from harness import Client, Daemon, plain_only, wait_for, write
from mouse_and_keys import MEADOW, Player, count, is_accent
from packages import write_pond
from viewing import screen, xdotool


@plain_only
def test_buttons_and_keys_pack_and_write_back(build, display):
    daemon = Daemon(build, write("meadow.ini", MEADOW), "--paused")
    player = Player(build, display)
    player.key("ctrl+e")
    wait_for(Path("meadow.hexworld").exists)
    player.key("k")
    wait_for(lambda: player.has_lit("world"))
    player.click((408, 88))
    wait_for(Path("meadow-2.hexworld").exists)
    assert build.run("meadow-2.hexworld", 0)["hash"] == daemon.status()["hash"]
    daemon.call("set", **{"block.brick.color": "#ff8000"})
    player.key("r")
    wait_for(lambda: player.click((340, 170)) or "#ff8000" in Path("meadow.ini").read_text())
    assert Path("meadow.ini").read_text() == MEADOW.replace("#e01010", "#ff8000")


@plain_only
def test_the_window_asks_about_code_and_opens_another_scene(build, display):
    assert build.call("pack", write_pond("mine"), "-o", "gift.hexworld").returncode == 0
    os.remove("ran")
    with open("play.log", "w") as log:
        play = build.start(build.hexworld, "play", "gift.hexworld", "--socket", "world.sock", "--paused", stderr=log)
    window = wait_for(lambda: xdotool("search", "--name", "hexworld: tick")).split()[0]
    xdotool("windowsize", window, 480, 360, "windowmove", window, 0, 0, "windowfocus", "--sync", window)

    def asks():
        return count(screen(display), (370, 140, 460, 164), is_accent) > 300

    def starts():
        return Path("play.log").read_text().count("keeping the world")

    wait_for(asks)
    assert not Path("ran").exists()
    xdotool("mousemove", 300, 152, "click", 1)
    wait_for(lambda: starts() == 2 and not asks())
    assert Path("ran").exists()
    wait_for(lambda: count(screen(display), (46, 16, 66, 36), lambda pixel: pixel[:3] == (233, 237, 244)))
    xdotool("key", "ctrl+o")
    wait_for(lambda: count(screen(display), (214, 174, 300, 192), lambda pixel: pixel[0] > pixel[2] + 90))  # its name
    xdotool("mousemove", 280, 240, "click", 1)
    wait_for(lambda: starts() == 3)
    client = Client("world.sock")
    assert [scene["name"] for scene in client.call("scenes")["scenes"] if scene["is_open"]]
    client.call("quit")
    assert play.wait(60) == 0
