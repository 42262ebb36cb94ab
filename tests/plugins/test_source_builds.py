"""A plugin's source in a plugin folder is built by whatever runs it, and again at each save."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, Client, plain_only, wait_for, write
from reloadable_rule import SCENE, marker, state
from watched_compilers import SOURCE, Spy, age, has_ended, state_after_run, text
from viewing import ABOVE_POND, POND, close, color_at, is_blue, is_red, open_viewer, screen, xdotool

CRASH = "*(volatile int *)0 = 1;"


@pytest.fixture(autouse=True)
def scene_file(build):
    write("scene.ini", SCENE)


def error_of(daemon):
    return daemon.rule("mark")["error"] or ""


def test_a_source_runs_and_each_save_replaces_it(serve):
    write(SOURCE, text(1))
    daemon = serve("scene.ini")
    wait_for(lambda: state(daemon) == 1)
    for version, save in (2, write), (3, lambda path, new: os.replace(write("draft", new), path)):
        save(SOURCE, text(version))
        wait_for(lambda: state(daemon) == version)
        rule = daemon.call("reload")["rules"]["mark"]
        assert (rule["generation"], rule["file"], rule["error"]) == (version, SOURCE, None)
    assert os.listdir("plugins") == ["mark.c"]


def test_a_header_is_followed_even_before_it_exists(serve):
    write(SOURCE, text("STATE", before='#include "../parts/a b.h"\n'))
    write("parts/a b.h", "#define STATE 1\n")
    daemon = serve("scene.ini")
    write("parts/a b.h", "#define STATE 2\n")
    wait_for(lambda: state(daemon) == 2)
    write("parts/a b.h", '#include "later.h"\n')
    wait_for(lambda: "a b.h:1:10: fatal error: later.h" in error_of(daemon))
    write("parts/later.h", "#define STATE 3\n")
    wait_for(lambda: state(daemon) == 3)


def test_a_compilers_error_is_reported_and_the_last_good_version_runs_on(build, serve):
    write(SOURCE, text(1))
    daemon = serve("scene.ini")
    follower = Client(daemon.path)
    follower.call("subscribe")
    for source, cause in [(text(2, "oops; again;"), f"{SOURCE}:5:5: error: "), ("", "no source has a HEX_PLUGIN"),
                          (text(2, "void lost(void); lost();"), f"{SOURCE}:5: undefined reference to `lost'")]:
        write(SOURCE, source)
        wait_for(lambda: cause in error_of(daemon))
        daemon.call("paint", block="wall", sphere="4 4 4 0", state=77)
        wait_for(lambda: state(daemon) == 1)
    follower.batch()
    notice = wait_for(lambda: (told := follower.receive())["method"] == "notice" and told["params"])
    assert "'oops' undeclared" in notice["text"] and "(and 1 more error); the previous version is" in notice["text"]
    daemon.call("reload")
    assert daemon.log().count("'again' undeclared") == 1
    done = build.call("run", "scene.ini")
    assert done.returncode == 1 and "undefined reference" in done.stderr.splitlines()[-1]
    write(SOURCE, text(2))
    wait_for(lambda: state(daemon) == 2)
    assert (daemon.rule("mark")["generation"], error_of(daemon)) == (2, "")


@pytest.mark.parametrize("earlier", ["source", "library"])
def test_a_daemon_that_meets_a_broken_source_starts_with_the_last_good_version(build, serve, earlier):
    write(SOURCE, text(2, "oops;"))
    done = build.call("serve", "scene.ini")
    assert done.returncode == 1 and f"{SOURCE}:5:5: error: " in done.stderr
    if earlier == "source":
        write(SOURCE, text(1))
        build.run("scene.ini", 0)
    else:
        age(marker("plugins/mark.so", 1))
    write(SOURCE, text(2, "oops;"))
    daemon = serve("scene.ini")
    wait_for(lambda: state(daemon) == 1)
    assert "oops" in daemon.call("reload")["rules"]["mark"]["error"] and daemon.log().count("previous version") == 1
    write(SOURCE, text(2))
    wait_for(lambda: state(daemon) == 2 and not error_of(daemon))


@pytest.mark.parametrize("source, library", [("a", "a"), ("a", "b"), ("b", "a")])
def test_the_newer_of_a_source_and_a_library_runs(build, source, library):
    write("scene.ini", SCENE.replace("path = plugins", "path = a:b"))
    write(f"{source}/mark.c", text("STATE", before='#include "state.h"\n'))
    header = write(f"{source}/state.h", "#define STATE 1\n")
    plugin = marker(f"{library}/mark.so", 2)
    assert state_after_run(build) == 2
    age(plugin)
    assert state_after_run(build) == 1
    age(f"{source}/mark.c")
    assert state_after_run(build) == 1
    age(header)
    assert state_after_run(build) == 2


def test_a_file_key_names_a_source_in_c_or_cxx(build):
    write("plugins/other.cpp", text("seven()", before="constexpr int seven() { return 7; }\n"))
    write("elsewhere/-odd name.c", text(8))
    for file, expected in ("other", 7), ("other.cpp", 7), ("other.so", 7), ("elsewhere/-odd name.c", 8):
        assert state_after_run(build, "--set", f"rule.mark.file={file}") == expected
    marker("plugins/other.so", 9)
    assert state_after_run(build, "--set", "rule.mark.file=other.cpp") == 9
    assert "and no mark.c" in build.refusal("run", "scene.ini")
    assert 'did you mean "other"' in build.refusal("run", "scene.ini", "--set", "rule.mark.file=othr")


def test_a_stale_library_is_built_again_as_hexworld_build_made_it(build, monkeypatch):
    def source(more):
        return text(f"BASE + part() + {more}", before="int part(void);\n")

    write(f"first/{SOURCE}", source(0))
    write("first/part.c", "int part(void) { return 10; }\n")
    subprocess.run([build.hexworld, "build", SOURCE, "part.c", "--", "-DBASE=100"], cwd="first", check=True)
    shutil.copytree("first", "copy")
    monkeypatch.chdir("copy")
    write("scene.ini", SCENE)
    age("plugins/mark.so")
    with monkeypatch.context() as bare:
        bare.setenv("CC", "no-compiler")
        assert state_after_run(build) == 110
    write(SOURCE, source(1))
    assert state_after_run(build) == 111
    write("part.c", "int part(void) { return 20; }\n")
    assert state_after_run(build) == 121


def test_a_second_start_compiles_nothing_unless_something_differs(build, monkeypatch):
    compiler = Spy(monkeypatch, "cc")
    write(SOURCE, text("STATE", before="#ifndef STATE\n#define STATE 1\n#endif\n"))
    assert state_after_run(build) == 1
    calls = compiler.callers()
    Path(SOURCE).touch()
    assert state_after_run(build) == 1 and compiler.callers() == calls != []
    for entry in Path("cache/hexworld/builds").iterdir():
        entry.write_bytes(entry.read_bytes()[:20])
    assert state_after_run(build) == 1
    monkeypatch.setenv("CC", "cc -DSTATE=2")
    assert state_after_run(build) == 2
    monkeypatch.setenv("CC", "no-compiler")
    assert f"{SOURCE}: cannot run no-compiler" in build.refusal("run", "scene.ini")


def test_the_shipped_scenes_need_no_compiler(build, monkeypatch):
    monkeypatch.setenv("CC", "no-compiler")
    for name in "island", "tnt", "tasks/fire":
        build.run(name, 0)
    plugins = json.loads(build.call("rules", "tnt", "--json").stdout)["plugins"]
    assert all(plugin["file"].endswith(".so") and not plugin["error"] for plugin in plugins)


def test_processes_share_the_cache_which_stays_bounded_and_can_be_done_without(build, monkeypatch):
    for number in range(1100):
        age(write(f"cache/hexworld/builds/{number}.so", ""))
    write("cache/hexworld/builds/.hexworld-build-left/over", "")
    age("cache/hexworld/builds/.hexworld-build-left")
    write(SOURCE, text(1))
    runs = [build.start(build.hexworld, "run", "scene.ini", "--json", stdout=subprocess.PIPE) for _ in range(4)]
    (only,) = {json.loads(run.communicate()[0])["hash"] for run in runs}
    kept = os.listdir("cache/hexworld/builds")
    assert len(kept) <= 1000 and not [name for name in kept if name.startswith(".")]
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("temporary").absolute()))
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path(SOURCE).absolute()))
    assert build.run("scene.ini", 100)["hash"] == only and os.listdir("temporary") == []


def test_a_slow_compiler_holds_up_neither_the_tick_nor_a_later_save_nor_the_end(serve, monkeypatch):
    compiler = Spy(monkeypatch, "cc")
    write(SOURCE, text(1))
    daemon = serve("scene.ini", "--set", "engine.row_kernels=false")
    first = compiler.hold(lambda: write(SOURCE, text(2)))
    tick = daemon.status()["tick"]
    wait_for(lambda: daemon.status()["tick"] > tick + 3)
    write(SOURCE, text(3))
    wait_for(lambda: has_ended(first))
    compiler.release()
    wait_for(lambda: state(daemon) == 3)
    assert daemon.rule("mark")["generation"] == 2 and "previous version" not in daemon.log()
    last = compiler.hold(lambda: write(SOURCE, text(4)))
    daemon.call("quit")
    assert daemon.process.wait(PATIENCE) == 0 and has_ended(last)


def test_a_new_source_is_announced_and_listed(build, serve):
    write(SOURCE, text(1))
    daemon = serve("scene.ini")
    write("plugins/part.c", "int part;\n")
    write("plugins/moss.c", text(9))
    wait_for(lambda: "found plugins/moss.c; to run it, add [rule.moss] to scene.ini" in daemon.log())
    write("plugins/bad.c", text(9, "oops;"))
    assert daemon.call("reload")["unused_plugins"] == ["plugins/bad.c", "plugins/moss.c"]
    age(marker("plugins/mark.so", 2))
    bad, mark, moss = json.loads(build.call("rules", "scene.ini", "--json").stdout)["plugins"][:3]
    assert "bad.c:5:5: error" in bad["error"] and moss["rules"][0]["block"] == "wall"
    assert (mark["file"], mark["sections"]) == (SOURCE, ["mark"])


def test_a_fault_names_its_line_and_a_replay_needs_no_source(build, serve):
    write(SOURCE, text(1))
    daemon = serve("scene.ini", "--paused", "--world", "kept.hexworld")
    for source in text(2), text(3, CRASH):
        daemon.call("step", ticks=2)
        write(SOURCE, source)
        daemon.call("reload")
    daemon.call("step", ticks=2)
    assert "SIGSEGV" in error_of(daemon) and "in mark.c:5" in error_of(daemon) and state(daemon) == 2
    end = daemon.status()["hash"]
    daemon.call("quit")
    daemon.process.wait(PATIENCE)
    shutil.rmtree("plugins")
    shutil.rmtree("cache/hexworld/builds")
    assert json.loads(build.call("replay", "kept.hexworld", "--json").stdout)["hash"] == end


def test_check_builds_the_other_rules_of_a_config(build):
    write(SOURCE, text(1))
    done = build.call("check", build.plugin("petrify"), "--config", "scene.ini", "--worlds", 2)
    assert done.returncode == 0, done.stdout + done.stderr


@plain_only
def test_gdb_stops_at_a_line_of_a_source(build):
    write(SOURCE, text(1))
    script = ["set breakpoint pending on", "break mark.c:6", "run", "list mark.c:4,4"]
    done = build.call("-batch", *(f"--eval-command={line}" for line in script), "--args", build.hexworld, "run",
                      "scene.ini", "--set", "engine.threads=1", program="gdb")
    assert "Breakpoint 1" in done.stdout and "cell.state = 1;" in done.stdout, done.stdout + done.stderr


def test_play_keeps_a_source_that_ended_the_daemon_off_until_it_is_saved(build, display):
    def rule():
        done = build.call("ctl", "status")
        return json.loads(done.stdout)["rules"]["mark"] if done.returncode == 0 else {}

    write(SOURCE, text(1, "_exit(3);", before="#include <unistd.h>\n"))
    play = build.start(build.hexworld, "play", "scene.ini")
    wait_for(lambda: f"{SOURCE}: its rule ended the daemon" in (rule().get("error") or ""))
    write(SOURCE, text(2))
    wait_for(lambda: rule().get("enabled") and not rule()["error"])
    build.call("ctl", "quit")
    assert play.wait(60) == 0


def test_an_edit_to_a_copy_of_water_changes_the_open_window_and_an_error_shows_there(build, serve, display):
    water = (ROOT / "plugins/water.c").read_text()
    write("plugins/water.c", water)
    daemon = serve(write("pond.ini", POND))
    viewer = open_viewer(build, *ABOVE_POND, interface=True)
    wait_for(lambda: is_blue(color_at(screen(display))))
    assert daemon.rule("water")["file"].endswith("water.so")

    write("plugins/water.c", "oops\n" + water)
    wait_for(lambda: xdotool("search", "--name", "plugins/water.c:1:"))
    wait_for(lambda: sum(map(is_red, screen(display).crop((0, 40, 480, 120)).getdata())) > 3000)
    assert is_blue(color_at(screen(display)))

    start = water.index("{\n", water.index(f"void {water.split('.execute = ')[1].split(',')[0]}("))
    dry = "{ if (hex_is(site, HEX_UP, HEX_AIR)) { hex_become(site, HEX_HERE, HEX_AIR); return; }"
    write("plugins/water.c", water[:start] + dry + water[start + 1:])
    wait_for(lambda: not is_blue(color_at(screen(display))))
    assert daemon.rule("water")["error"] is None
    close(viewer)


def test_a_change_to_a_system_header_is_not_hidden_by_the_cache(build, monkeypatch):
    monkeypatch.setenv("C_INCLUDE_PATH", str(Path("system").resolve()))
    write(SOURCE, text("STATE", before="#include <outer.h>\n"))
    for version, outer in (1, "#define STATE 1"), (2, "#include <inner.h>"), (3, "#include <inner.h>"):
        write("system/outer.h", outer)
        write("system/inner.h", f"#define STATE {version}")
        assert state_after_run(build) == version


@plain_only
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_built_plugin_still_runs_where_the_system_headers_differ(build, monkeypatch, compiler):
    monkeypatch.setenv("CC", compiler)
    monkeypatch.setenv("C_INCLUDE_PATH", str(Path("system").resolve()))
    write("system/outer.h", "#define STATE 1")
    assert build.call("build", write(SOURCE, text("STATE", before="#include <outer.h>\n"))).returncode == 0
    write("system/outer.h", "#define STATE 2")
    assert state_after_run(build) == 1
