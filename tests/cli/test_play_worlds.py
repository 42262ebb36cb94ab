"""`hexworld play` finds a scene's world wherever the scene has gone, and `hexworld worlds` lists those kept."""

import json
import os
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from harness import ROOT, Client, plain_only, wait_for, write

SCENE = "[world]\nsize = 16 8 16\n[block.rock]\n[block.mark]\n[shape.floor]\nblock = rock\nbox = 0 0 0 15 0 15\n"
WORLDS = Path("data/hexworld/worlds")


class Visit:
    """What a player finds: it counts the marks, adds one, and leaves. The notice is the one that the window gets."""

    def __init__(self, build, scene, *settings, kill=False):
        options = [word for setting in settings for word in ("--set", setting)]
        with open("play.log", "w") as log:
            process = build.start("prefix/core/hexworld", "play", scene, "--socket", "world.sock", "--paused", *options,
                                  stderr=log, start_new_session=True)
        wait_for(lambda: "keeping the world" in Path("play.log").read_text() or process.poll() is not None)
        assert process.poll() is None, Path("play.log").read_text()
        client = Client("world.sock")
        status = client.call("status")
        self.marks, self.file = status["counts"]["mark"], Path(status["world"]["file"])
        client.call("paint", block="mark", box=f"{self.marks} 7 0 {self.marks} 7 0")
        self.notice = first_notice()
        self.log = Path("play.log").read_text()
        if kill:
            os.killpg(process.pid, 9)
            wait_for(lambda: "no daemon" in build.call("ctl", "--socket", "world.sock", "state").stderr
                     and not listed(build)[0]["in_use"])
        else:
            client.call("quit")
            assert process.wait(60) == 0
        client.close()
        assert self.notice in self.log


def first_notice():
    with socket.socket(socket.AF_UNIX) as window:
        window.connect("world.sock")
        window.sendall(b'{"jsonrpc": "2.0", "method": "follow"}\n{"jsonrpc": "2.0", "id": 1, "method": "pause"}\n')
        return json.loads(window.makefile().readline()).get("params", {}).get("text", "")


def listed(build):
    return json.loads(build.call("worlds", "--json").stdout)["worlds"]


@pytest.fixture
def visit(build, idle_viewer):
    """The viewer only waits, so that the test can take the window's notice."""
    write("old/pond.ini", SCENE)
    return lambda *arguments, **options: Visit(build, *arguments, **options)


def test_a_world_follows_its_scene_even_after_a_kill_and_leaves_the_old_place_free(visit):
    assert visit("old/pond.ini", kill=True).notice == ""
    os.rename("old", "new")
    moved = visit("new/pond.ini")
    assert moved.marks == 1 and f"this scene was {Path.cwd()}/old/pond.ini" in moved.notice
    assert [file.name for file in WORLDS.iterdir()] == [moved.file.name]

    os.rename("new/pond.ini", "new/lake.ini")
    assert visit("new/lake.ini").marks == 2
    write("new/lake.ini", SCENE.replace("15 0 15", "15 1 15"))
    write("old/pond.ini", SCENE)
    edited = visit("new/lake.ini")
    assert (edited.marks, edited.notice, visit("old/pond.ini").marks) == (3, "", 0)


@plain_only
def test_sets_count_by_their_meaning_and_not_by_their_order_or_spelling(visit):
    heap = "shape.heap.block=rock", "shape.heap.box=1 1 1 2 2 2"
    pile = "shape.pile.block=rock", "shape.pile.sphere=9 1 9 1"
    visit("old/pond.ini", "world.seed=16", *heap, *pile)
    again = visit("old/pond.ini", *pile, "Shape.Heap.BOX = (2, 2, 2, 1, 1, 1)", heap[0], "world.seed=0x10")
    assert (again.marks, again.notice) == (1, "")
    for settings in ("world.seed=17", *heap, *pile), ():
        other = visit("old/pond.ini", *settings)
        assert (other.marks, other.notice) == (0, "")


@plain_only
def test_a_copy_of_a_scene_gets_a_world_of_its_own_and_is_told_of_the_original_s(visit):
    original = visit("old/pond.ini")
    shutil.copytree("old", "new")
    copy = visit("new/pond.ini")
    assert copy.marks == 0 and f"give --world {original.file}" in copy.notice
    assert visit("old/pond.ini").marks == 1


@plain_only
def test_twins_are_told_apart_by_their_folders_and_one_in_doubt_is_only_named(visit):
    for name in "aab":
        write(f"old/{name}/pond.ini", SCENE)
        visit(f"old/{name}/pond.ini")
    os.rename("old", "new")
    doubtful = visit("new/pond.ini")
    assert doubtful.marks == 0 and "`hexworld worlds`" in doubtful.notice
    assert (visit("new/a/pond.ini").marks, visit("new/b/pond.ini").marks) == (2, 1)


@plain_only
def test_a_scene_that_was_edited_as_it_moved_is_told_of_its_world_and_a_stranger_is_not(visit):
    before = visit("old/pond.ini")
    shutil.rmtree("old")
    stranger = visit(write("new/dune.ini", SCENE + "[rule.sand]\n"))
    assert (stranger.marks, stranger.notice) == (0, "")
    edited = visit(write("new/pond.ini", SCENE.replace("15 0 15", "15 1 15")))
    assert edited.marks == 0 and f"give --world {before.file}" in edited.notice


def test_a_scene_that_was_renamed_and_given_another_rule_is_told_of_its_world(visit):
    before = visit("old/pond.ini")
    Path("old/pond.ini").unlink()
    renamed = visit(write("old/dune.ini", SCENE + "[rule.sand]\n"))
    assert renamed.marks == 0 and f"give --world {before.file}" in renamed.notice


def test_a_world_that_does_not_say_where_its_scene_was_is_copied_and_not_taken(build, visit):
    WORLDS.mkdir(parents=True)
    released = Path(shutil.copy(ROOT / "tests/compat/released/format1.hexworld", WORLDS / "yard-01234567.hexworld"))
    before = released.read_bytes()
    with closing(sqlite3.connect(released)) as file:
        config = json.loads(file.execute("SELECT about FROM saves WHERE id = 0").fetchone()[0])["settings"]["config"]
    lines = [line for title, keys in config for line in (f"[{title}]", *map(" = ".join, keys.items()))]
    write("new/yard.ini", "\n".join([*lines, "[block.mark]"]))
    found = visit("new/yard.ini")
    assert f"goes on from a copy of {released.resolve()}" in found.notice and released.read_bytes() == before
    own, old = listed(build)
    assert (own["file"], old["scene"]) == (str(found.file), None)
    assert own["tick"] == old["tick"] > 0 and own["checkpoints"][:len(old["checkpoints"])] == old["checkpoints"]


def test_worlds_lists_each_file_with_what_it_holds_or_why_it_cannot_be_read(build, serve):
    assert listed(build) == [] and build.call("worlds").stdout.startswith("no world is kept in ")
    broken = Path(write(WORLDS / os.fsdecode(b"broken\xff.hexworld"), "rubbish"))
    os.utime(broken, (86400, 86400))
    daemon = serve(write("pond.ini", SCENE), "--paused", "--world", WORLDS / "pond.hexworld")
    daemon.call("step", ticks=7)
    daemon.call("checkpoint", name="dry")
    daemon.call("save")

    pond, rubbish = listed(build)
    assert abs(datetime.strptime(pond.pop("saved"), "%Y-%m-%dT%H:%M:%S%z").timestamp() - time.time()) < 60
    assert pond == {"file": f"{WORLDS.resolve()}/pond.hexworld", "scene": f"{Path.cwd()}/pond.ini", "size": [16, 8, 16],
                    "tick": 7, "checkpoints": [{"name": "dry", "tick": 7}], "in_use": True, "error": None}
    assert "is not a hexworld world" in rubbish["error"]
    assert (rubbish["saved"], rubbish["tick"], rubbish["in_use"]) == ("1970-01-02T00:00:00Z", None, False)
    assert "pond.hexworld (in use)\n" in build.call("worlds").stdout

    daemon.call("quit")
    os.remove("pond.ini")
    text = build.call("worlds").stdout
    assert f"pond.hexworld\n  scene {Path.cwd()}/pond.ini (not there)\n  16x8x16, tick 7, 1 checkpoint, saved " in text
    assert "broken?.hexworld: is not a hexworld world" in text
    assert "only options" in build.refusal("worlds", "pond", status=2)
