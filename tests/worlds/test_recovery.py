"""Kills, full disks and files that go."""

import os
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, Client, plain_only, wait_for, write
from reloadable_rule import marker
from lively_scene import BUSY, KEPT, SCENE, essence, kill, limit_files, refusal, replay


def test_after_a_kill_the_world_is_as_it_was_at_the_last_input(build, serve):
    daemon = serve(write("scene.ini", BUSY + "[focus]\nradius = 0\n"), "--paused", *KEPT)
    for x in (10, 30, 50):
        daemon.call("observe", at=[x, 0, 0])
        daemon.call("step", ticks=7)
        daemon.call("set", **{"rule.water.friction": x / 100})
        daemon.call("step", ticks=2)
        daemon.call("paint", block="sand", sphere=[x, 15, 9, 3], density=0.5)
    expected = essence(daemon.status())
    daemon.call("step", ticks=5)
    kill(daemon)
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert essence(daemon.status()) == expected and "recovered 9 inputs since the save of tick 0" in daemon.log()
    daemon.call("step", ticks=5)
    end = daemon.status()["hash"]
    daemon.call("quit")
    assert replay(build)["hash"] == end and replay(build, "--tick", 27)["hash"] == expected["hash"]


def test_an_edit_is_recovered_even_if_its_block_s_plugin_has_gone(build, serve):
    daemon = serve(write("scene.ini", "[world]\nsize = 9 9 9\n[rule.oil]\n[impurity.ink]\n"), "--paused", *KEPT)
    painted = daemon.call("paint", block="oil", impurity="ink 3", sphere="4 4 4 2")["painted"]
    kill(daemon)
    assert build.run(write("scene.ini", "[world]\nsize = 9 9 9\n"), 5, *KEPT)["counts"]["oil"] == painted


def test_no_kill_at_a_random_moment_loses_an_acknowledged_edit(build, serve, thorough):
    """Each edit sets one cell of the top layer, where nothing moves. The daemon saves nearly all the time."""
    config = write("scene.ini", SCENE.replace("70 20 37", "140 24 74") + "[block.mark]\n"
                   "[daemon]\nrate = 300\nsave_interval = 0.01\n")
    chance, acknowledged, recoveries = random.Random(6), set(), 0
    places = [(x, 23, z) for z in range(74) for x in range(140)]
    is_long = thorough and build.folder.name == "build"
    for number in range(1000 if is_long else 5):
        if number >= 80 and len(acknowledged) > 200 and recoveries > 10:  # a busy machine does less before each kill
            break
        if number % 10 == 0:  # as it starts, recovers or makes its file
            early = build.start(build.hexworld, "serve", config, "--socket", "early.sock", *KEPT,
                                stderr=subprocess.DEVNULL)
            time.sleep(chance.random() * 0.06)
            early.kill()
            early.wait()
        daemon = serve(config, *KEPT)
        recoveries += "recovered" in daemon.log()
        marks = daemon.call("field", name="state", box="0 23 0 139 23 73")["data"]
        assert all(marks[2 * (z * 140 + x):][:2] == "07" for x, _, z in acknowledged), number
        is_prompt = number % 4 == 3  # so that some kills come between an edit and the next save, on any machine
        if is_prompt:
            daemon.call("paint", block="mark", state=7, sphere=[*places[-1], 0])
            acknowledged.add(places.pop())
        killer = threading.Timer(0 if is_prompt else chance.random() * 0.08, daemon.process.kill)
        killer.start()
        try:
            for _ in range(40):
                place = places.pop()
                daemon.call("paint", block="mark", state=7, sphere=[*place, 0])
                acknowledged.add(place)
                daemon.call(chance.choice(["save", "checkpoints", "checkpoints"]))
        except (OSError, ValueError):
            pass
        killer.join()
        daemon.process.wait()
        daemon.client.close()
    end = build.run(config, 0, *KEPT)
    assert end["counts"]["mark"] >= len(acknowledged) and replay(build)["hash"] == end["hash"]
    assert not is_long or (len(acknowledged) > 200 and recoveries > 10)


def test_a_plugin_that_wrecks_the_process_loses_no_edit(build, serve):
    marker("plugins/mark.so", 1, "if (hex_tick(site) == 20) _exit(9);")
    config = write("scene.ini", SCENE + "[block.wall]\n[rule.mark]\n")
    daemon = serve(config, "--paused", *KEPT)
    daemon.call("step", ticks=12)
    daemon.call("paint", block="wall", sphere="9 15 9 1")
    expected = essence(daemon.status())
    daemon.client.send("step", ticks=50)
    assert daemon.process.wait(PATIENCE) == 9
    assert essence(build.run(config, 0, *KEPT)) == expected


@plain_only
def test_a_full_disk_is_reported_the_world_runs_on_and_the_last_save_stays_whole(build, serve):
    daemon = serve(write("scene.ini", SCENE + "[daemon]\nsave_interval = 0.2\n"), "--paused", *KEPT)
    panel = Client(daemon.path)
    daemon.call("step", ticks=5)
    daemon.call("save")
    saved = essence(daemon.status())
    limit_files(daemon, 5000)
    assert "but not saved: w.hexworld: " in refusal(daemon, "paint", block="rock", sphere="9 15 9 1")
    daemon.call("step", ticks=5)
    assert "not saved" in refusal(daemon, "save") and "w.hexworld" in refusal(daemon, "checkpoint")
    assert "File too large" in daemon.status()["world"]["error"] and "cannot save" in panel.call("state")["problem"]
    assert daemon.log().count("cannot save") == 1 and daemon.status()["tick"] == 10
    shutil.copy("w.hexworld", "copy")
    assert essence(build.run("scene.ini", 0, "--world", "copy")) == saved

    limit_files(daemon, None)
    wait_for(lambda: daemon.status()["world"] == {"file": "w.hexworld", "saved_tick": 10, "error": None})
    daemon.call("paint", block="rock", sphere="30 15 9 1")
    expected = essence(daemon.status())
    assert essence(replay(build)) == expected
    limit_files(daemon, 5000)
    daemon.call("step")
    assert "the world was not saved" in refusal(daemon, "quit") and daemon.process.wait(PATIENCE) == 1
    assert essence(build.run("scene.ini", 0, *KEPT)) == expected


def test_in_a_folder_that_cannot_be_written_the_world_runs_and_says_so(build, serve):
    daemon = serve(write("scene.ini", SCENE), "--world", "/proc/w.hexworld")
    wait_for(lambda: "cannot save /proc/w.hexworld" in daemon.log() and daemon.status()["tick"] > 3)
    assert "not saved" in refusal(daemon, "quit") and daemon.process.wait(PATIENCE) == 1
    assert "/proc/w.hexworld" in build.refusal("run", "scene.ini", "--world", "/proc/w.hexworld")


def test_a_file_that_is_deleted_under_the_daemon_is_written_anew_with_its_history(build, serve):
    daemon = serve(write("scene.ini", SCENE + "[daemon]\nsave_interval = 0.05\n"), "--paused", *KEPT)
    daemon.call("step", ticks=5)
    daemon.call("checkpoint", name="dry")
    Path("w.hexworld").unlink()
    assert "moved or deleted" in refusal(daemon, "paint", block="rock", sphere="9 15 9 1")
    wait_for(lambda: "being saved again" in daemon.log())
    expected = essence(daemon.status())
    kill(daemon)
    assert essence(build.run("scene.ini", 0, *KEPT)) == expected == essence(replay(build))
    assert replay(build, "--tick", 2)["tick"] == 2 and serve("scene.ini", *KEPT).call("rewind", name="dry")["tick"] == 5


def test_a_file_that_is_moved_under_the_daemon_keeps_all_that_was_saved(build, serve):
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    daemon.call("checkpoint", name="dry")
    daemon.call("paint", block="rock", sphere="9 15 9 1")
    expected = essence(daemon.status())
    os.rename("w.hexworld", "moved")
    assert "moved or deleted" in refusal(daemon, "paint", block="rock", sphere="30 15 9 1")
    daemon.call("quit")
    daemon = serve("scene.ini", "--paused", "--world", "moved")
    assert essence(daemon.status()) == expected and daemon.call("checkpoints") == [{"name": "dry", "tick": 0}]


def test_a_daemon_whose_file_has_gone_leaves_the_log_of_its_successor_alone(build, serve):
    old = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    old.call("save")
    os.remove("w.hexworld")
    os.remove(old.path)
    new = serve("scene.ini", "--paused", *KEPT)
    new.call("paint", block="rock", sphere="9 15 9 1")
    expected = essence(new.status())
    old.process.terminate()
    old.process.wait(PATIENCE)
    kill(new)
    assert essence(build.run("scene.ini", 0, *KEPT)) == expected


def kill_amid_a_transaction():
    script = "import os, sqlite3; c = sqlite3.connect('w.hexworld', isolation_level=None); c.executescript(" \
             "'PRAGMA cache_size = 1; BEGIN; PRAGMA user_version = 1; UPDATE chunks SET data = zeroblob(99999)');" \
             "os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert os.path.getsize("w.hexworld-journal")


def test_a_kill_amid_a_write_is_rolled_back_but_not_into_a_backup_that_is_put_back(build):
    early = essence(build.run(write("scene.ini", SCENE), 1, *KEPT))
    backup = Path("w.hexworld").read_bytes()
    late = essence(build.run("scene.ini", 9, *KEPT))
    kill_amid_a_transaction()
    assert essence(replay(build)) == late == essence(build.run("scene.ini", 0, *KEPT))
    kill_amid_a_transaction()
    Path("w.hexworld").write_bytes(backup)
    assert "w.hexworld-journal is the log of another file" in build.refusal("run", "scene.ini", *KEPT)
    os.remove("w.hexworld-journal")
    shutil.copy(ROOT / "tests/compat/released/killed1.hexworld-wal", "w.hexworld-wal")
    assert "w.hexworld-wal is the log of another file" in build.refusal("run", "scene.ini", *KEPT)
    assert Path("w.hexworld").read_bytes() == backup
    os.remove("w.hexworld-wal")
    assert essence(build.run("scene.ini", 0, *KEPT)) == early


@pytest.mark.parametrize("ticks", [0, 5])
def test_the_last_save_writes_a_deleted_file_anew(build, serve, ticks):
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    daemon.call("save")
    daemon.call("step", ticks=ticks)
    expected = essence(daemon.status())
    os.remove("w.hexworld")
    daemon.process.terminate()
    assert daemon.process.wait(PATIENCE) == 0 and essence(replay(build)) == expected


def test_save_does_not_answer_for_a_file_that_has_gone(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    daemon.call("save")
    os.remove("w.hexworld")
    assert "moved or deleted" in refusal(daemon, "save")
    assert daemon.call("save") and Path("w.hexworld").stat().st_size
