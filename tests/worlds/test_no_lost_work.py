"""Ordinary actions lose no work: resets, rewinds, other configs, copies and renamed names."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness import PATIENCE, compile_plugin, plain_only, wait_for, write
from reloadable_rule import marker
from lively_scene import BUSY, KEPT, SCENE, automatic, essence, kill, limit_files, named, query, refusal, replay

BALL = {"block": "rock", "sphere": "9 15 9 2"}


def painted(serve, config=SCENE, *options):
    daemon = serve(write("scene.ini", config), "--paused", *options)
    daemon.call("checkpoint", name="start")
    daemon.call("paint", **BALL)
    daemon.call("step", ticks=3)
    return daemon, essence(daemon.status())


@pytest.mark.parametrize("method, params", [("reset", {}), ("rewind", {"name": "start"}), ("undo", {})])
def test_what_replaces_the_world_keeps_it_past_a_kill(serve, method, params):
    daemon, before = painted(serve, SCENE, *KEPT)
    daemon.call(method, **params)
    kill(daemon)
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert daemon.status()["hash"] != before["hash"] and automatic(daemon) == [f"before-{method}-1"]
    daemon.call("rewind", name=f"before-{method}-1")
    assert essence(daemon.status()) == before


@pytest.mark.parametrize("options", [KEPT, ()], ids=["kept", "unsaved"])
def test_a_painting_outlasts_any_number_of_resets_and_rewinds_of_worlds_that_hold_no_work(serve, options):
    daemon, before = painted(serve, SCENE, *options)
    for _ in range(12):
        daemon.call("reset")
        daemon.call("reset")
        daemon.call("step")
        daemon.call("rewind", name="start")
        daemon.call("step")
    assert len(automatic(daemon)) == 4 and named(daemon) == [{"name": "start", "tick": 0}]
    daemon.call("rewind", name="before-reset-1")
    assert essence(daemon.status()) == before and "before-reset-1" in automatic(daemon)


def test_of_many_paintings_the_newest_are_kept_and_the_others_leave_the_file(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    for x in range(12):
        daemon.call("paint", block="rock", sphere=[x, 15, 9, 0])
        daemon.call("reset")
    assert automatic(daemon) == [f"before-reset-{number}" for number in range(8, 13)]
    assert query("SELECT count(checkpoint) FROM saves") == [(5,)]
    assert query("SELECT count(*) FROM chunks") == query("SELECT count(DISTINCT chunk) FROM places")


@pytest.mark.parametrize("order", [1, -1])
def test_looking_through_the_automatic_checkpoints_forgets_none(serve, order):
    daemon = serve(write("scene.ini", SCENE), "--paused")
    for x in range(9):
        daemon.call("paint", block="rock", sphere=[x, 15, 9, 0]) if x < 6 else daemon.call("step")
        daemon.call("reset")
    names = automatic(daemon)
    for name in names[::order] * 2:
        daemon.call("rewind", name=name)
        daemon.call("step")
    assert len(names) == 8 and set(names) < set(automatic(daemon))


def test_undos_do_not_crowd_out_the_other_checkpoints_and_a_redo_keeps_what_it_leaves(build, serve):
    build.run(write("scene.ini", SCENE), 1, *KEPT)
    daemon = serve(write("scene.ini", SCENE + "[agent.ann]\n[rule.evaporate]\n"), "--paused", *KEPT)
    daemon.call("reset")
    for _ in range(9):
        daemon.call("paint", **BALL)
        daemon.call("undo")
    daemon.call("act", action="turn_left")
    daemon.call("redo")
    assert automatic(daemon) == ["before-config-1", "before-reset-2", "before-undo-11", "before-redo-12"]


def test_a_world_whose_checkpoint_is_forgotten_counts_as_work_of_its_own(serve):
    daemon, before = painted(serve, SCENE, *KEPT)
    for method in ("checkpoint", "rewind", "forget"):
        daemon.call(method, name="x")
    daemon.call("quit")
    daemon = serve("scene.ini", "--paused", *KEPT)
    for _ in range(5):
        daemon.call("reset")
    assert daemon.call("rewind", name="before-reset-1") and essence(daemon.status()) == before


def test_undo_brings_back_the_size_and_the_seed_that_a_reset_changed(build, serve):
    daemon, _ = painted(serve, SCENE, *KEPT)
    daemon.call("checkpoint", name="old")
    write("scene.ini", SCENE.replace("70 20 37", "30 30 30").replace("seed = 3", "seed = 4"))
    daemon.call("reload")
    daemon.call("reset")
    daemon.call("step", ticks=3)
    daemon.call("undo")
    daemon.call("step", ticks=20)
    undone = daemon.status()["hash"]
    daemon.call("rewind", name="old")
    daemon.call("step", ticks=20)
    assert daemon.status()["hash"] == undone


@plain_only
def test_a_reset_on_a_full_disk_gets_its_checkpoint_once_there_is_room(serve):
    daemon, before = painted(serve, SCENE + "[daemon]\nsave_interval = 0.1\n", *KEPT)
    limit_files(daemon, 5000)
    assert "not saved" in refusal(daemon, "reset") and "not saved" in refusal(daemon, "rewind", name="before-reset-1")
    assert essence(daemon.status()) == before and "not saved" in refusal(daemon, "reset")
    limit_files(daemon, None)
    wait_for(lambda: "being saved again" in daemon.log())
    kill(daemon)
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert daemon.status()["tick"] == 0 and daemon.call("rewind", name="before-reset-1")
    assert essence(daemon.status()) == before


def test_unnamed_checkpoints_of_one_tick_are_all_kept(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused")
    assert [daemon.call("checkpoint")["name"] for _ in range(3)] == ["tick-0", "tick-0-2", "tick-0-3"]


def test_another_config_is_told_of_and_leaves_a_way_back_and_the_absent_rules_settings(build, serve):
    daemon, before = painted(serve, SCENE + "[rule.water]\nfriction = 0.2\n", *KEPT)
    tweaks = daemon.call("set", **{"rule.water.friction": 0.9, "rule.sand.enabled": False})["tweaks"]
    daemon.call("quit")
    other = write("other.ini",
                  "[world]\nsize = 9 9 9\n[rule.spring]\nrate = 0.1\n[rule.sand]\n[rule.fire]\n[block.rock]\n")
    said = build.call("run", other, "--ticks", 9, *KEPT).stderr
    assert "last ran otherwise: [rule.water] is gone, [impurity.ink] is gone, [rule.spring] rate was not set and is " \
           "0.1, [rule.sand] now comes after [rule.spring], [rule.fire] is new; checkpoint \"before-config-1\"" in said
    assert "otherwise" not in build.call("run", other, *KEPT).stderr
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert daemon.call("state")["tweaks"] == tweaks and daemon.call("rewind", name="before-config-1")
    assert daemon.status()["hash"] == before["hash"]


def test_a_setting_waits_for_its_rule_in_a_running_daemon_unless_the_file_then_says_otherwise(serve):
    plain = "[world]\nsize = 9 9 9\n"
    daemon = serve(write("scene.ini", plain + "[rule.water]\n"), "--paused")
    tweaks = daemon.call("set", **{"rule.water.friction": 0.9})["tweaks"]
    for config, expected in [("", {}), ("[rule.water]\n", tweaks), ("", {}), ("[rule.water]\nfriction = 0.1\n", {})]:
        write("scene.ini", plain + config)
        daemon.call("reload")
        assert daemon.call("state")["tweaks"] == expected


OWN = BUSY + "[block.wall]\n[block.gold]\n[rule.mark]\n[shape.w]\nblock = wall\nbox = 0 9 0 69 9 0\n"


def killed_after_ticks(serve):
    marker("plugins/mark.so", 1, "cell.state = hex_random(site, 99), hex_set(site, HEX_HERE, cell);")
    daemon = serve(write("scene.ini", OWN), "--paused", *KEPT)
    daemon.call("step", ticks=9)
    daemon.call("set", **{"rule.water.friction": 0.9})
    daemon.call("step", ticks=9)
    assert daemon.call("paint", block="gold", replace="water", box="0 0 0 69 19 36")["painted"] > 500
    expected = daemon.status()
    kill(daemon)
    assert query("SELECT kind FROM journal") == [("start",), ("settings",), ("paint",)]
    return expected


def test_a_recovery_runs_the_settings_and_the_code_that_ran_whatever_the_config_now_says(build, serve):
    expected = killed_after_ticks(serve)
    marker("plugins/mark.so", 2)
    assert build.call("export", "w.hexworld", "-o", "w.obj").returncode == 0 and "gold" in Path("w.obj").read_text()
    changed = write("scene.ini", OWN.replace("[block.gold]", "[rule.evaporate]").replace("[rule.sand]", ""))
    assert build.run(changed, 0, *KEPT)["hash"] == expected["hash"]
    assert query("SELECT count(*) FROM painted") == [(0,)] and not Path("w.hexworld.original").exists()


def test_without_the_code_that_ran_an_edit_still_has_its_cells_and_the_file_is_kept_as_it_was(build, serve):
    expected = killed_after_ticks(serve)
    shutil.rmtree("cache")
    shutil.rmtree("plugins")
    original = Path("w.hexworld").read_bytes()
    done = build.call("run", write("scene.ini", "[world]\nsize = 1 1 1\n"), "--ticks", 0, *KEPT)
    told = "the plugin that [rule.mark] ran is not at hand; the file as it was is now w.hexworld.original"
    assert told in done.stderr
    assert build.run("scene.ini", 0, *KEPT)["counts"]["gold"] == expected["counts"]["gold"]
    assert Path("w.hexworld.original").read_bytes() == original


def test_an_edit_that_cannot_be_made_as_it_was_leaves_the_file_untouched(build, serve):
    """The first release did not record which cells an edit had picked."""
    killed_after_ticks(serve)
    query("DROP TABLE painted")
    shutil.rmtree("cache")
    original = Path("w.hexworld").read_bytes()
    said = build.refusal("run", write("empty.ini", "[world]\nsize = 1 1 1\n"), *KEPT)
    assert "tick 18: an edit depends on the ticks before it, and the plugin that [rule.mark] ran is not" in said
    assert Path("w.hexworld").read_bytes() == original and build.run("scene.ini", 0, *KEPT)["counts"]["gold"]


@pytest.mark.parametrize("reading", ["", "BEGIN"], ids=["idle", "amid_a_read"])
def test_the_file_alone_holds_each_answered_edit_whoever_has_it_open(build, serve, reading):
    daemon, _ = painted(serve, SCENE, *KEPT)
    with closing(sqlite3.connect("w.hexworld", isolation_level=None)) as reader:
        reader.execute(reading)
        assert reader.execute("SELECT count(*) FROM saves").fetchall()
        daemon.call("paint", block="rock", sphere="30 15 9 1")
        expected = essence(daemon.status())
        shutil.copy("w.hexworld", "copy")
        assert "has this world open" in build.refusal("run", "scene.ini", *KEPT)
        daemon.call("quit")
        assert daemon.process.wait(PATIENCE) == 0
        reader.commit()
        assert reader.execute("SELECT count(*) FROM journal WHERE kind = 'paint'").fetchall() == [(2,)]
    assert essence(build.run("scene.ini", 0, "--world", "copy")) == expected == essence(replay(build))
    assert list(Path().glob("w.hex*")) == [Path("w.hexworld")]


NETWORK = """
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
int flock(int file, int how) { errno = EBADF; return -1; }
int fcntl64(int file, int command, void *argument) {
    if (command == 37 /* F_OFD_SETLK */ && getenv("NO_LOCKS")) return errno = ENOLCK, -1;
    return ((int (*)(int, int, ...))dlsym(RTLD_NEXT, "fcntl64"))(file, command, argument);
}
int fcntl(int file, int command, void *argument) { return fcntl64(file, command, argument); }
"""


@plain_only
def test_on_a_network_file_system_there_is_one_keeper_or_a_refusal(build, serve, monkeypatch):
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", write("network.c", NETWORK), "-o", "network.so"],
                   check=True)
    monkeypatch.setenv("LD_PRELOAD", str(Path("network.so").resolve()))
    daemon, _ = painted(serve, SCENE, *KEPT)
    assert "has this world open" in build.refusal("run", "scene.ini", *KEPT) and not Path("w.hexworld-shm").exists()
    daemon.call("quit")
    monkeypatch.setenv("NO_LOCKS", "1")
    for name in ("w.hexworld", "new"):
        assert "cannot lock it (No locks available)" in build.refusal("run", "scene.ini", "--world", name)
    assert not Path("new").exists()


def dyed(*names):
    return write("scene.ini", "[world]\nsize = 9 9 9\n[block.rock]\n" + "".join(f"[impurity.{n}]\n" for n in names))


def test_names_that_no_cell_has_make_way_and_those_of_undo_and_checkpoints_come_back(build, serve):
    daemon = serve(dyed("stays", "goes"), "--paused", *KEPT)
    daemon.call("paint", block="rock", impurity="stays 3", sphere="1 1 1 0")
    daemon.call("paint", block="rock", impurity="goes 4", sphere="2 2 2 0")
    first = daemon.status()["hash"]
    daemon.call("checkpoint", name="first")
    daemon.call("paint", block="air", sphere="2 2 2 0")
    for prefix in "abc":
        dyed(*(f"{prefix}{number}" for number in range(14)))
        assert not daemon.call("reload")["config_error"]
    assert daemon.call("cell", at=[1, 1, 1])["impurity"] == "stays" and 'no room for "goes"' in refusal(daemon, "undo")
    dyed("one")
    daemon.call("reload")
    assert daemon.call("undo")["done"] and daemon.status()["hash"] == first
    assert daemon.call("rewind", name="first") and daemon.call("cell", at=[2, 2, 2])["impurity"] == "goes"
    daemon.call("quit")
    assert replay(build)["hash"] == first


@plain_only
def test_tags_counters_and_asked_for_ids_are_freed_too(serve):
    def plugin(block):
        compile_plugin("plugins/own.so", f"""
            static const hex_block blocks[] = {{{{.name = "{block}", .id = 20}}}};
            static const hex_parameter params[] = {{{{.name = "counter", .type = HEX_COUNTER, .text = "kept"}}}};
            static void f(hex_site *site) {{
                if (hex_tick(site) == 0) hex_become(site, HEX_HERE, HEX_AIR), hex_count(site, hex_param(site, 0), 1);
            }}
            HEX_PLUGIN(.block = "air", .execute = f, .blocks = HEX_LIST(blocks), .params = HEX_LIST(params));""")

    plugin("first")
    scene = "[world]\nsize = 2 2 2\n[plugins]\npath = plugins\n[block.rock]\n[rule.own]\n"
    daemon = serve(write("scene.ini", scene), "--paused", "--set", "rule.own.counter=unused")
    for number in range(300):
        daemon.call("set", **{"rule.own.counter": f"c{number}", f"block.rock.tag.t{number}": 1})
        daemon.call("step", ticks=int(number == 0))
        daemon.call("unset")
    plugin("second")
    status = daemon.call("reload")
    assert status["counters"]["c0"] == 8 and not status["rules"]["own"]["error"] and "second" in status["counts"]
