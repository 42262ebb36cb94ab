"""Keeping a world in a file, and going on from it."""

import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, compile_plugin, plain_only, wait_for, write
from lively_scene import KEPT, SCENE, essence, query, refusal, replay

SHIPPED = sorted([*ROOT.glob("config/*.ini"), *ROOT.glob("examples/*.ini")])


@plain_only
@pytest.mark.parametrize("config", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_scene_goes_on_from_a_save_as_if_it_had_never_stopped(build, config):
    build.run(config, 37, *KEPT)
    assert essence(build.run(config, 23, *KEPT)) == essence(build.run(config, 60))


def test_a_world_goes_on_through_run_and_serve_alike(build, serve):
    config = write("scene.ini", SCENE)
    build.run(config, 11, *KEPT)
    daemon = serve(config, "--paused", *KEPT)
    daemon.call("step", ticks=6)
    assert daemon.ctl("save") == {"tick": 17, "file": "w.hexworld"} and daemon.status()["world"]["saved_tick"] == 17
    daemon.call("step", ticks=5)
    daemon.call("quit")
    assert essence(build.run(config, 8, *KEPT)) == essence(build.run(config, 30)) == essence(replay(build))
    assert daemon.process.wait(30) == 0 and [path.name for path in Path().glob("w.hex*")] == ["w.hexworld"]


def test_the_daemon_saves_at_its_interval_and_only_what_changed(serve):
    still = write("scene.ini", SCENE.split("[shape.tower]")[0] + "[daemon]\nsave_interval = 0.05\n")
    daemon = serve(still, "--paused", *KEPT)
    daemon.call("save")
    before = query("SELECT place, chunk FROM places WHERE save = 0")
    daemon.call("paint", block="sand", sphere="16 10 8 0")
    daemon.call("step", ticks=2)
    wait_for(lambda: daemon.status()["world"]["saved_tick"] == 2)
    after = query("SELECT place, chunk FROM places WHERE save = 0")
    assert [place for place, _ in set(after) - set(before)] == [0]
    assert query("SELECT count(*) FROM chunks") == query("SELECT count(DISTINCT chunk) FROM places")


def test_a_world_opens_whole_when_plugins_are_added_reordered_and_removed(build):
    config = write("scene.ini", SCENE)
    cells = build.cells(config, 9, *KEPT)
    compile_plugin("plugins/mud.so", 'static const hex_block b[] = {{.name = "mud", .id = 2}, {.name = "x"}};'
                   'static const hex_impurity i[] = {{.name = "silt"}};'
                   "HEX_PLUGIN(.blocks = HEX_LIST(b), .impurities = HEX_LIST(i));")
    world = "[world]\nsize = 9 9 9\n[plugins]\npath = plugins\n"
    others = write("others.ini", world + "[rule.mud]\n[rule.fire]\n[rule.air]\n[block.rock]\n")
    done = build.call("run", others, "--ticks", 0, *KEPT)
    assert 'has block "water", which is not loaded' in done.stderr and "size needs a restart" in done.stderr
    after = build.cells(others, 20, *KEPT)
    assert all(after[at] | {"stress": 0} == cell | {"stress": 0} for at, cell in cells.items()
               if cell["block"] in ("water", "sand", "spring"))
    counts = build.run(others, 0, *KEPT)["counts"]
    assert counts["water"] > 1000 and counts["mud"] == 0
    back = build.run(config, 30, *KEPT)
    assert not back["at_rest"] and back["counts"]["sand"] == counts["sand"] and "mud" not in back["counts"]
    assert replay(build)["hash"] == back["hash"]


def test_the_order_of_names_is_of_no_account(build):
    build.run(write("scene.ini", SCENE), 9, *KEPT)
    turned = write("turned.ini", "[block.a]\n[impurity.b]\n[rule.spring]\n[block.rock]\n" + SCENE)
    assert build.run(turned, 9, *KEPT)["hash"] == build.run("scene.ini", 18)["hash"] == replay(build)["hash"]


def test_a_missing_block_is_inert_until_its_plugin_returns_to_the_running_daemon(build, serve):
    falling = "[world]\nsize = 8 12 8\n[rule.sand]\n[shape.s]\nblock = sand\nbox = 0 9 0 7 9 7\n"
    build.run(write("scene.ini", falling + "[rule.oil]\n[shape.o]\nblock = oil\nbox = 0 5 0 7 5 7\n"), 0, *KEPT)
    daemon = serve(write("scene.ini", falling), "--paused", *KEPT)
    daemon.call("step", ticks=40)
    assert [daemon.call("cell", at=[3, y, 3])["block"] for y in (5, 6)] == ["oil", "sand"]
    assert {block["name"]: block["phase"] for block in daemon.call("blocks")}["oil"] == "liquid"
    write("scene.ini", falling + "[rule.oil]\n")
    daemon.call("reload")
    daemon.call("step", ticks=200)
    assert daemon.call("cell", at=[3, 0, 3])["block"] == "sand" and daemon.count("oil") == 64


def test_a_tweak_is_kept_until_the_config_says_otherwise(build, serve):
    daemon = serve(write("scene.ini", SCENE), "--paused", *KEPT)
    daemon.call("set", **{"rule.water.friction": 0.9, "engine.threads": 3})
    daemon.call("quit")
    assert build.run("scene.ini", 30, *KEPT)["hash"] == \
        build.run("scene.ini", 30, "--set", "rule.water.friction=0.9")["hash"]
    daemon = serve("scene.ini", "--paused", "--set", "rule.water.friction=0.2", *KEPT)
    assert daemon.call("state")["tweaks"] == {}


def test_a_second_daemon_on_the_file_or_the_socket_is_refused(build, serve):
    daemon = serve(write("scene.ini", SCENE), *KEPT)
    os.symlink("w.hexworld", "link")
    for name in ("w.hexworld", "link"):
        assert "has this world open" in build.refusal("serve", "scene.ini", "--socket", "b.sock", "--world", name)
        assert "has this world open" in build.refusal("run", "scene.ini", "--world", name)
    assert "world.sock" in build.refusal("serve", "scene.ini", "--socket", daemon.path, "--world", "other")
    assert not Path("other").exists() and not Path("b.sock").exists() and daemon.call("save")


def test_a_foreign_newer_or_cut_file_is_refused_and_left_untouched(build):
    config = write("scene.ini", SCENE)
    build.run(config, 5, *KEPT)
    whole = Path("w.hexworld").read_bytes()
    query("CREATE TABLE notes (text)", world="foreign")
    for data, cause in [
        (b"[world]\n", "is not a hexworld world"),
        (Path("foreign").read_bytes(), "another program's SQLite database"),
        (whole[:63] + b"\4" + whole[64:], "format version 4, from a newer hexworld"),
        (whole[:50], "is damaged"),
        (whole[:len(whole) // 2], "is damaged"),
    ]:
        Path("bad").write_bytes(data)
        for command in (["run", config, "--world"], ["serve", config, "--world"], ["replay"]):
            assert cause in build.refusal(*command, "bad")
        assert Path("bad").read_bytes() == data and list(Path().glob("bad*")) == [Path("bad")]
    assert "is a folder" in build.refusal("run", config, "--world", ".")
    assert "there is no folder" in build.refusal("serve", config, "--world", "no/where")
    assert "no block" in build.refusal("run", config, "--world", "new", "--set", "shape.heap.block=x")
    assert not Path("new").exists()


@pytest.mark.parametrize("name", ["file:a?mode=memory", ":memory:", "-x 'é\"; DROP"])
def test_a_file_s_name_is_only_a_name(build, name):
    Path(name).touch()
    build.run(write("scene.ini", SCENE), 2, f"--world={name}")
    assert build.run("scene.ini", 2, f"--world={name}")["tick"] == 4 and Path(name).stat().st_size


def test_a_new_world_does_not_take_up_the_log_of_a_deleted_one(build):
    shutil.copy(ROOT / "tests/compat/released/killed1.hexworld-wal", "w.hexworld-wal")
    build.run(write("scene.ini", SCENE), 0, *KEPT)
    assert build.run("scene.ini", 0, *KEPT)["hash"] == build.run("scene.ini", 0)["hash"]


def test_without_a_file_there_is_nothing_to_save_to(serve):
    daemon = serve(write("scene.ini", SCENE))
    assert "--world FILE" in refusal(daemon, "save") and daemon.status()["world"] is None


@plain_only
def test_whatever_a_rule_writes_can_be_opened_again(build):
    compile_plugin("plugins/wild.so", """
        static void f(hex_site *site) {
            uint64_t bits = 0;
            for (int i = 0; i < 4; i++) bits = bits << 16 | hex_draw(site);
            hex_cell cell = hex_cell_from_bits(bits);
            cell.block = hex_chance(site, 0.1) ? HEX_OUTSIDE : hex_get(site, hex_side(hex_random(site, 6))).block;
            cell.impurity %= 3;
            hex_offset to = hex_toward(hex_random(site, 9));
            hex_chance(site, 0.5) ? hex_set(site, to, cell) : hex_move(site, to, cell);
        }
        HEX_PLUGIN(.block = "air", .execute = f);""")
    config = write("scene.ini", SCENE + "[rule.wild]\n[rule.fire]\n")
    for _ in range(3):
        end = build.run(config, 4, *KEPT)
    assert end["hash"] == build.run(config, 12)["hash"]


def test_a_shape_that_names_a_removed_plugin_s_block_does_not_keep_the_world_shut(build):
    config = write("scene.ini", SCENE + "[rule.oil]\n[shape.none]\nblock = oil\nsphere = 0 99 0 0\n")
    saved = build.run(config, 5, *KEPT)["hash"]
    write(config, Path(config).read_text().replace("[rule.oil]", "").replace("[rule.sand]", ""))
    assert build.run(config, 0, *KEPT)["hash"] == saved
    assert 'no block is named "snad"' in build.refusal("run", config, "--set", "shape.heap.block=snad", *KEPT)


def spelled(block, impurity):
    return write("scene.ini", f"[world]\nsize = 40 4 4\n[block.{block}]\n[impurity.{impurity}]\n"
                 f"[shape.a]\nblock = {block}\nimpurity = {impurity} 3\nbox = 0 0 0 3 3 3\n")


@pytest.mark.parametrize("names", [("étain", "Öl"), ("Étain", "öl"), ("E\u0301tain", "O\u0308l")], ids=list("abc"))
def test_a_world_opens_when_the_config_spells_its_names_another_way(build, names):
    first = build.run(spelled("Étain", "Öl"), 1, *KEPT)
    assert build.run(spelled(*names), 1, *KEPT)["hash"] == first["hash"] == replay(build)["hash"]


def test_an_impurity_that_is_spelled_anew_in_a_running_daemon_leaves_the_world_sound(build, serve):
    daemon = serve(spelled("rock", "Öl"), "--paused", *KEPT)
    first = daemon.status()["hash"]
    spelled("rock", "öl")
    daemon.call("reload")
    daemon.call("quit")
    assert build.run("scene.ini", 0, *KEPT)["hash"] == first == replay(build)["hash"]


def test_a_replay_outlasts_more_impurities_than_fit_at_once(build):
    for prefix in "ab":
        names = "".join(f"[impurity.{prefix}{number}]\n" for number in range(15))
        end = build.run(write("scene.ini", "[world]\nsize = 4 4 4\n" + names), 2, *KEPT)
    assert essence(replay(build)) == essence(end)
