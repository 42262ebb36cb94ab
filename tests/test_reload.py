"""Changing plugins and the config under a running daemon."""

import os
import shutil
from pathlib import Path

import pytest
from harness import Client, compile_plugin, wait_for, write

SCENE = """\
[world]
size = 8 8 8
[plugins]
path = plugins
[block.wall]
[shape.dot]
block = wall
sphere = 4 4 4 0
[rule.mark]
"""


def marker(path, state, extra=""):
    """A rule that gives walls a state: its parameter's default, which tells the versions apart."""
    return compile_plugin(path, f"""
        static const hex_parameter params[] = {{{{.name = "state", .value = {state}}}}};
        static void mark(hex_site *site) {{
            hex_cell cell = hex_get(site, HEX_HERE);
            {extra}
            if (cell.state != hex_param(site, 0)) cell.state = hex_param(site, 0), hex_set(site, HEX_HERE, cell);
        }}
        HEX_PLUGIN(.block = "wall", .execute = mark, .params = HEX_LIST(params));""")


def state(daemon):
    return daemon.call("cell", at=[4, 4, 4])["state"]


@pytest.fixture
def daemon(serve):
    marker("plugins/mark.so", 1)
    running = serve(write("scene.ini", SCENE))
    wait_for(lambda: state(running) == 1)
    return running


def relink(target, link):
    os.symlink(target, "link.new")
    os.replace("link.new", link)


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


def test_reloads_run_the_new_code_even_if_the_old_stays_mapped_and_otherwise_leak_no_descriptor(daemon):
    versions = [marker(f"{n}.so", n).read_bytes() for n in (10, 11)]
    for n in (20, 21, 22):
        source = f"""static void f(hex_site *s) {{ hex_cell c = hex_get(s, 0); c.state = {n}; hex_set(s, 0, c); }}
                     HEX_PLUGIN(.block = "wall", .execute = f);"""
        compile_plugin("plugins/mark.so", source, "-Wl,-z,nodelete")
        wait_for(lambda: state(daemon) == n)
    counts = []
    for n in range(12):
        Path("plugins/mark.so").write_bytes(versions[n % 2])
        wait_for(lambda: state(daemon) == 10 + n % 2)
        counts.append(len(os.listdir(f"/proc/{daemon.process.pid}/fd")))
    assert min(counts[-3:]) <= min(counts[2:5])
