"""Changing plugins and the config under a running daemon."""

import os
import shutil
from pathlib import Path

import pytest
from harness import PATIENCE, Client, compile_plugin, wait_for, write
from reloadable_rule import HEADERS, SCENE, marker, relink, rename_over, state, unloadable_files


@pytest.fixture
def daemon(serve):
    marker("plugins/mark.so", 1)
    running = serve(write("scene.ini", SCENE))
    wait_for(lambda: state(running) == 1)
    return running


def test_a_plugin_reloads_however_its_file_is_replaced(daemon):
    def recreate_folder(new):
        shutil.rmtree("plugins")
        wait_for(lambda: "no mark.so" in (daemon.rule("mark")["error"] or ""))
        Path("plugins").mkdir()
        shutil.copy(new, "plugins/mark.so")

    ways = [
        lambda new: shutil.copyfile(new, "plugins/mark.so"),
        lambda new: os.replace(new, "plugins/mark.so"),
        recreate_folder,
        lambda new: relink(shutil.copy(new, "target.so").replace("target", "../target"), "plugins/mark.so"),
        lambda new: shutil.copyfile(new, "target.so"),
    ]
    for version, way in enumerate(ways, start=2):
        way(marker("new.so", version))
        wait_for(lambda: state(daemon) == version)
        assert (daemon.rule("mark")["generation"], daemon.rule("mark")["error"]) == (version, None)


def test_a_broken_plugin_is_reported_and_the_last_good_one_runs_on(daemon):
    viewer = Client(daemon.path)
    viewer.call("subscribe")
    viewer.batch()
    good = marker("good.so", 2).read_bytes()
    crashing = "__attribute__((constructor)) static void f(void) { __builtin_trap(); }"
    clashing = 'static const hex_block b[] = {{.name = "x", .id = 255}};HEX_PLUGIN(.blocks = HEX_LIST(b));'
    for data, cause in [
        (good[:4000], "is cut short"),
        (compile_plugin("bad.so", crashing).read_bytes(), "crashed as it was loaded"),
        (compile_plugin("bad.so", clashing).read_bytes(), "asks for id 255"),
    ]:
        Path("plugins/mark.so").write_bytes(data)
        wait_for(lambda: cause in (daemon.rule("mark")["error"] or ""))
        daemon.call("paint", block="wall", sphere="4 4 4 0", state=77)
        wait_for(lambda: state(daemon) == 1)
        assert daemon.rule("mark")["generation"] == 1 and cause in daemon.log()
    notice = viewer.receive()["params"]
    assert notice["severity"] == "error" and "the previous version is running" in notice["text"]
    Path("plugins/mark.so").write_bytes(good)
    wait_for(lambda: state(daemon) == 2)
    assert daemon.rule("mark")["error"] is None


def test_a_config_edit_tunes_disables_and_enables_a_rule(daemon):
    write("scene.ini", SCENE + "state = 5\n")
    wait_for(lambda: state(daemon) == 5)
    os.replace(write("scene.new", SCENE + "state = 6\nenabled = false\n"), "scene.ini")
    wait_for(lambda: not daemon.rule("mark")["enabled"])
    assert daemon.status()["at_rest"] and state(daemon) == 5
    write("scene.ini", SCENE + "state = 6\n")
    wait_for(lambda: state(daemon) == 6)
    assert daemon.rule("mark")["generation"] == 1


def test_a_broken_config_is_refused_whole_and_does_not_hold_up_new_code(daemon):
    write("scene.ini", SCENE + "state = 5\n[block.new]\ncolr = #fff\n")
    assert 'scene.ini:12: [block.new] has no key "colr"' in wait_for(lambda: daemon.status()["config_error"])
    assert state(daemon) == 1 and "new" not in daemon.status()["counts"]
    marker("plugins/mark.so", 2)
    wait_for(lambda: state(daemon) == 2)
    os.remove("scene.ini")
    wait_for(lambda: "No such file" in daemon.status()["config_error"])
    write("scene.ini", SCENE + "state = 5\n")
    wait_for(lambda: state(daemon) == 5)
    assert daemon.status()["config_error"] is None


def test_a_plugin_named_before_it_exists_starts_when_it_is_dropped_in(daemon):
    write("scene.ini", SCENE + "[rule.moss]\n")
    assert "no moss.so in plugins" in wait_for(lambda: daemon.rule("moss"))["error"]
    assert daemon.rule("moss")["generation"] == 0
    compile_plugin("plugins/moss.so", 'static const hex_block b[] = {{.name = "moss"}};'
                   "HEX_PLUGIN(.blocks = HEX_LIST(b));")
    wait_for(lambda: daemon.rule("moss")["generation"] == 1)
    assert daemon.ctl("paint", "block=moss", "box=0 0 0 1 1 1")["painted"] == daemon.count("moss") == 8


def test_a_reload_leaves_the_cells_alone_even_when_their_plugin_goes(serve):
    pool = "[shape.pool]\nblock = water\nbox = 0 5 0 7 6 7\n"
    daemon = serve(write("scene.ini", "[world]\nsize = 8 8 8\n[rule.water]\n" + pool), "--paused")
    before = daemon.status()
    write("scene.ini", "[world]\nsize = 9 9 9\n[rule.earth]\n[engine]\nthreads = 3\n")
    after = daemon.ctl("reload")
    assert (after["hash"], after["size"], list(after["rules"])) == (before["hash"], [8, 8, 8], ["earth"])
    assert after["at_rest"] and after["counts"]["water"] == 128 and "size needs a restart" in daemon.log()
    write("scene.ini", "[world]\nsize = 8 8 8\n[rule.water]\n" + pool)
    assert not daemon.ctl("reload")["at_rest"]


def test_every_unloadable_file_is_refused_with_its_cause(serve):
    marker("plugins/mark.so", 1)
    daemon = serve(write("scene.ini", SCENE), "--set", "plugins.time_limit=2")
    for data, cause in unloadable_files().values():
        Path("plugins/mark.so").write_bytes(data)
        rule = daemon.call("reload")["rules"]["mark"]
        assert "plugins/mark.so: " in rule["error"] and cause in rule["error"] and rule["generation"] == 1
        daemon.call("paint", block="wall", sphere="4 4 4 0", state=77)
        wait_for(lambda: state(daemon) == 1)
    relink("nowhere.so", "plugins/mark.so")
    assert "No such file" in daemon.call("reload")["rules"]["mark"]["error"]


def test_the_world_ticks_on_while_a_trial_hangs_and_a_mended_file_does_not_wait_for_it(serve):
    marker("plugins/mark.so", 1, "hex_tick(site);")
    daemon = serve(write("scene.ini", SCENE), "--set", "plugins.time_limit=3600")
    hang = '__attribute__((constructor)) static void f(void) { fprintf(fopen("pid", "w"), "%d", getpid());' \
           "fflush(NULL); for (;;) pause(); }"
    marker("plugins/mark.so", 2, before=hang)
    child = wait_for(lambda: Path("pid").exists() and Path("pid").read_text())
    tick = daemon.status()["tick"]
    wait_for(lambda: daemon.status()["tick"] > tick + 3)
    assert Path(f"/proc/{child}").exists()
    marker("plugins/mark.so", 3)
    wait_for(lambda: state(daemon) == 3)
    assert not Path(f"/proc/{child}").exists() and daemon.rule("mark")["generation"] == 2

    os.remove("pid")
    marker("plugins/mark.so", 2, before=hang)
    child = wait_for(lambda: Path("pid").exists() and Path("pid").read_text())
    daemon.call("quit")
    assert daemon.process.wait(PATIENCE) == 0 and not Path(f"/proc/{child}").exists()


def test_files_that_change_together_swap_in_one_tick(serve):
    """Each new rule stamps its cell with the tick of its first call. The second file lands while the first is tried."""
    stamp = "if (!hex_get(site, 0).heat) return; cell.heat = 0, cell.state = hex_tick(site), hex_set(site, 0, cell);"
    slow = '__attribute__((constructor)) static void g(void) { fclose(fopen("tried", "w"));' \
           'while (access("go", F_OK)) usleep(1000); }'

    def stamper(block, before=""):
        return compile_plugin("new.so", f"""{HEADERS}{before}
            static void f(hex_site *site) {{ hex_cell cell = hex_get(site, 0); {stamp} }}
            HEX_PLUGIN(.block = "{block}", .execute = f);""").read_bytes()

    marker("plugins/mark.so", 1, "hex_tick(site);")
    marker("plugins/other.so", 1, "hex_tick(site);", block="roof")
    still = "conductivity = 0\n"
    scene = SCENE.replace("[block.wall]\n", f"[block.wall]\n{still}[block.roof]\n{still}")
    daemon = serve(write("scene.ini", scene + "[rule.other]\n[shape.roof]\nblock = roof\nsphere = 1 1 1 0\n"),
                   "--set", "daemon.rate=500")
    first, second = stamper("wall", slow), stamper("roof")
    rename_over("plugins/mark.so", first)
    wait_for(Path("tried").exists)
    rename_over("plugins/other.so", second)
    write("go", "")
    wait_for(lambda: daemon.status()["at_rest"])
    cells = [daemon.call("cell", at=at) for at in ([4, 4, 4], [1, 1, 1])]
    assert cells[0]["heat"] == cells[1]["heat"] == 0 and cells[0]["state"] == cells[1]["state"]


def test_a_reload_wakes_the_cells_of_its_rule_and_no_others(serve):
    marker("plugins/mark.so", 1)
    marker("plugins/other.so", 1, block="roof")
    far = "[block.roof]\n[rule.other]\n[shape.roof]\nblock = roof\nbox = 200 0 0 255 7 7\n"
    daemon = serve(write("scene.ini", SCENE + far), "--set", "world.size=256 8 8", "--paused")
    daemon.call("step", ticks=5)
    marker("plugins/mark.so", 2)
    daemon.call("reload")
    daemon.call("step", ticks=5)
    assert state(daemon) == 2 and (daemon.rule("mark")["writes"], daemon.rule("other")["calls"]) == (1, 0)


def test_a_plugin_that_is_dropped_in_is_announced_and_runs_once_it_is_named(daemon):
    marker("plugins/moss.so", 9)
    wait_for(lambda: "found plugins/moss.so; to run it, add [rule.moss] to scene.ini" in daemon.log())
    assert daemon.call("reload")["unused_plugins"] == ["plugins/moss.so"] and state(daemon) == 1
    write("scene.ini", SCENE.replace("[rule.mark]", "[rule.moss]"))
    wait_for(lambda: state(daemon) == 9)
    assert daemon.status()["unused_plugins"] == ["plugins/mark.so"] and daemon.log().count("found") == 1


def test_an_included_file_is_watched(daemon):
    write("scene.ini", "include = parts/more.ini\n" + SCENE)
    wait_for(lambda: daemon.status()["config_error"])
    for number in (5, 6):
        write("parts/more.ini", f"[rule.mark]\nstate = {number}\n")
        wait_for(lambda: state(daemon) == number)


def test_a_key_that_needs_a_restart_says_so_until_it_is_put_back(daemon):
    write("scene.ini", SCENE.replace("8 8 8", "9 9 9"))
    assert daemon.call("reload")["needs_restart"] == ["scene.ini:2: [world] size needs a restart"]
    write("scene.ini", SCENE)
    assert daemon.call("reload")["needs_restart"] == []
