"""Kernels come with `hexworld build`, and follow a source that is running without changing anything but its speed."""

import json
import signal
from pathlib import Path

import hexworld
import pytest
from harness import PATIENCE, plain_only, wait_for, write
from reloadable_rule import SCENE, state
from watched_compilers import SOURCE, Spy, has_ended, has_kernels, hide_clang, state_after_run, text

SLOWER = "will run slower"


@pytest.fixture(autouse=True)
def scene_file(build):
    write("scene.ini", SCENE.replace("sphere = 4 4 4 0", "box = 0 0 0 7 7 7"))


def vector_calls(build):
    done = build.call("bench", "scene.ini", "--json", "--ticks", 2, "--rounds", 1)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["rules"]["mark"]["vector_calls"]


def watch(build):
    with open("watch.log", "w") as log:
        return build.start(build.hexworld, "build", SOURCE, "--watch", stderr=log)


def test_build_adds_kernels_that_have_the_users_flags(build, monkeypatch):
    monkeypatch.setenv("CC", "cc -DTENS=20")
    done = build.call("build", write(SOURCE, text("TENS + ONES")), "--", "-DONES=3", "-lm")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "hexworld: built plugins/mark.so\n")
    assert vector_calls(build) > 0 and state_after_run(build) == 23


@plain_only
def test_explain_names_a_line_that_stays_scalar(build):
    write(SOURCE, text(1, 'if (cell.heat == 63) hex_log(site, "hot");'))
    assert "mark.c:5" in build.call("build", SOURCE, "--explain").stdout


def test_a_source_that_does_not_compile_gets_its_errors_once_and_no_note(build):
    done = build.call("build", write(SOURCE, text(1, "oops;")))
    assert done.returncode == 1 and done.stderr.count("error:") == 1 and SLOWER not in done.stderr


@plain_only
def test_a_source_that_only_gcc_reads_is_built_with_a_note(build, monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    done = build.call("build", write(SOURCE, text(1, "int nested(void) { return 5; } cell.state = nested();")))
    assert done.returncode == 0 and done.stderr.count(SLOWER) == 1
    assert vector_calls(build) == 0 and state_after_run(build) == 5


def test_without_clang_a_watch_and_a_daemon_each_say_once_what_to_install(build, serve, monkeypatch):
    hide_clang(monkeypatch)
    write(SOURCE, text(1))
    daemon = serve("scene.ini")
    wait_for(lambda: SLOWER in daemon.log())
    write(SOURCE, text(2))
    wait_for(lambda: state(daemon) == 2)
    watcher = watch(build)
    wait_for(lambda: SLOWER in Path("watch.log").read_text())
    for version in 3, 4:
        write(SOURCE, text(version))
        wait_for(lambda: Path("watch.log").read_text().count("hexworld: built") >= version - 1 and
                 state(daemon) == version)
    watcher.send_signal(signal.SIGINT)
    assert watcher.wait(PATIENCE) == 0
    for log in daemon.log(), Path("watch.log").read_text():
        (note,) = [line for line in log.splitlines() if SLOWER in line]
        assert "install" in note and "clang" in note


def test_a_save_during_a_build_is_what_gets_built(build, monkeypatch):
    clang = Spy(monkeypatch, "clang")
    clang.hold(lambda: build.start(build.hexworld, "build", write(SOURCE, text(1))))
    write(SOURCE, text(2))
    clang.release()
    assert build.started[0].wait(PATIENCE) == 0
    Path(SOURCE).unlink()
    assert vector_calls(build) > 0
    assert state_after_run(build) == state_after_run(build, "--set", "engine.row_kernels=false") == 2


def test_the_plain_build_runs_first_and_its_kernels_follow_unnoticed(build, serve, monkeypatch):
    clang = Spy(monkeypatch, "clang")
    write(SOURCE, text(1))
    daemon = serve("scene.ini", "--world", "kept.hexworld")
    wait_for(lambda: has_kernels(daemon))
    outdated = clang.hold(lambda: write(SOURCE, text(2)))
    wait_for(lambda: state(daemon) == 2)
    write(SOURCE, text(3))
    wait_for(lambda: state(daemon) == 3 and has_ended(outdated))
    log = daemon.log()
    assert not has_kernels(daemon)
    clang.release()
    wait_for(lambda: has_kernels(daemon))
    assert (state(daemon), daemon.rule("mark")["generation"], daemon.log()) == (3, 3, log)
    last = clang.hold(lambda: write(SOURCE, text(4)))
    daemon.call("quit")
    assert daemon.process.wait(PATIENCE) == 0
    wait_for(lambda: has_ended(last))
    assert "played 3 inputs" in build.call("replay", "kept.hexworld").stdout


def test_kernels_of_a_later_text_never_join_the_running_one(serve, monkeypatch):
    """The later text is refused, so the first runs on, while its build reads the file."""
    clang = Spy(monkeypatch, "clang")
    write(SOURCE, text(1))
    daemons = []
    held = clang.hold(lambda: daemons.append(serve("scene.ini")))
    (daemon,) = daemons
    write(SOURCE, text(2, before='#ifndef __clang__\n#error "only clang reads this"\n#endif\n'))
    wait_for(lambda: daemon.rule("mark")["error"])
    clang.release()
    wait_for(lambda: has_ended(held) and not list(Path("cache/hexworld/builds").glob(".hexworld-build-*")))
    daemon.call("reload")
    daemon.call("step", ticks=2)
    assert state(daemon) == 1 and not has_kernels(daemon) and SLOWER not in daemon.log()


@pytest.mark.slow
def test_a_save_under_watch_is_one_version_however_many_builds_it_comes_as(build, serve, monkeypatch):
    clang = Spy(monkeypatch, "clang")
    write(SOURCE, text(1))
    clang.hold(lambda: watch(build))
    plain = Path("plugins/mark.so").read_bytes()
    daemon = serve("scene.ini")
    clang.release()
    wait_for(lambda: has_kernels(daemon))
    assert Path("plugins/mark.so").read_bytes() != plain and daemon.rule("mark")["generation"] == 1
    clang.hold(lambda: write(SOURCE, text(2)))
    wait_for(lambda: state(daemon) == 2 and Path("watch.log").read_text().count("hexworld: built") == 2)
    plain = Path("plugins/mark.so").read_bytes()
    clang.release()
    wait_for(lambda: Path("plugins/mark.so").read_bytes() != plain)
    assert daemon.call("reload")["rules"]["mark"]["generation"] == 2
    wait_for(lambda: has_kernels(daemon))
    Path("plugins/mark.so").touch()
    assert daemon.call("reload")["rules"]["mark"]["generation"] == 3


def test_a_short_run_does_without_kernels_and_bench_builds_them_once(build, monkeypatch):
    clang = Spy(monkeypatch, "clang")
    write(SOURCE, text(1))
    assert state_after_run(build) == 1 and not clang.callers()
    assert vector_calls(build) > 0
    calls = clang.callers()
    assert vector_calls(build) > 0 and clang.callers() == calls


def test_a_long_run_stops_for_its_kernels_and_can_be_ended_meanwhile(build, monkeypatch):
    clang = Spy(monkeypatch, "clang")
    write(SOURCE, text(1))
    held = clang.hold(lambda: build.start(build.hexworld, "run", "scene.ini", "--ticks", 10**12, "--world", "kept"))
    build.started[0].terminate()
    assert build.started[0].wait(PATIENCE) == -signal.SIGTERM
    wait_for(lambda: has_ended(held))


@plain_only
def test_python_builds_a_source_with_its_kernels_and_again_at_a_reload(build, monkeypatch):
    clang = Spy(monkeypatch, "clang")
    write(SOURCE, text(1, "cell.block = HEX_AIR;"))
    with hexworld.World("scene.ini") as world:
        assert clang.callers()
        write(SOURCE, text(1, "oops;"))
        with pytest.raises(hexworld.Error, match="mark.c:5:5: error"):
            world.reload()
        world.step()
        assert world.count("wall") == 0
