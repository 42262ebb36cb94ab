"""The commands' options, outputs and exit statuses."""

import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, plain_only, write

SCENE = """\
[world]
size = 4 9 4
[block.plate]
holds_heat = 63
conductivity = 0
state = 4
[impurity.ink]
[rule.water]
friction = 1
[shape.plate]
block = plate
box = 0 0 0 0 0 0
[shape.drop]
block = water
box = 2 5 3 2 5 3
impurity = ink 15
"""


@pytest.mark.parametrize("command", ["run", "serve", "play", "ctl", "new", "build", "check", "rules", "export",
                                     "bench"])
def test_each_command_has_help(build, command):
    done = build.call(command, "--help")
    assert done.returncode == 0 and done.stdout.startswith(f"Usage: hexworld {command}")
    assert f"  {command} " in build.call("--help").stdout


def complete(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hexworld "$1"; printf "%s\\n" "${COMPREPLY[@]}"'
    output = subprocess.check_output(["bash", "-c", script, ROOT / "core/cli/completion.bash", *words], text=True)
    return set(filter(None, output.splitlines()))


@plain_only
def test_the_man_pages_the_completion_and_the_manual_have_every_command_and_option(build):
    commands = re.findall(r"^  (\w+)", build.call("--help").stdout, re.M)
    assert complete(build.hexworld, "") == set(commands) > {"play", "new"}
    manual = (ROOT / "docs/commands.md").read_text()
    for program, *command in [[build.viewer]] + [[build.hexworld, command] for command in commands]:
        text = build.call(*command, "--help", program=program).stdout
        options = set(re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.M))
        page = subprocess.run(["groff", "-man", "-Tascii", "-P-cbou", "-ww", build.folder / f"docs/{program.name}.1"],
                              capture_output=True, text=True)
        assert not page.stderr and f"{program.name} {''.join(command)}" in page.stdout
        assert complete(program, *command, "--") == options | {"--help"}
        assert all(word in page.stdout and word in manual for word in [*options, *command])


@plain_only
def test_completion_offers_the_files_and_methods_that_fit(build):
    for name in ("a b.ini", "a.c", "a.so", "also/x"):
        write(name, "")
    assert complete(build.hexworld, "run", "a") == {"a b.ini", "also"}
    lands = {write(name, "") and name for name in ("b.hgt", "b.tif", "b.vox", "b.hexworld")}
    assert all(complete(build.hexworld, command, "b.") == lands for command in ("play", "run", "serve", "pack"))
    assert complete(build.hexworld, "build", "a") == {"a.c", "also"}
    assert complete(build.hexworld, "build", "-o", "a.") == {"a.c", "a.so"}
    assert complete(build.hexworld, "run", "--ticks", "") == set()
    assert complete(build.hexworld, "ctl", "res") == {"resume", "reset"}
    assert complete(build.hexworld, "export", "--field", "=", "st") == {"stress", "state"}
    assert complete(build.viewer, "--record", "a") == {"also"}
    assert complete(build.hexworld, "no-such-command", "") == set()


def test_a_bare_name_is_a_scene_here_or_else_a_shipped_one(build):
    Path("wireworld").mkdir()
    assert "plate" not in build.run("wireworld", 0)["counts"]
    write("wireworld.ini", SCENE)
    assert "plate" in build.run("wireworld", 0)["counts"]
    assert "dam.ini: No such file" in build.refusal("run", "dam.ini")


def test_a_mistyped_scene_gets_the_nearest_shipped_one(build):
    assert build.refusal("run", "iland").strip().endswith('iland: No such file or directory; did you mean "island"?')
    assert 'did you mean "tasks/fire"?' in build.refusal("play", "fire")
    write("iland.ini", "[world]\n")
    assert "did you mean" not in build.refusal("run", "iland")


def test_a_wrong_call_exits_with_2(build):
    for arguments, message in [
        (["rnu"], 'did you mean "run"?'),
        (["run"], "needs one config file"),
        (["run", "a.ini", "b.ini"], '"b.ini" follows it'),
        (["run", "a.ini", "--tikcs=3"], 'did you mean "--ticks"?'),
        (["run", "a.ini", "--ticks"], "--ticks needs a value"),
        (["run", "a.ini", "--ticks", "-1"], "--ticks: -1 is out of range"),
        (["run", "a.ini", "--ticks", "3x"], "is not a whole number"),
        (["run", "a.ini", "--set", "seed"], "SECTION.KEY=VALUE"),
        (["run", "a.ini", "--paused"], "there is no option --paused"),
        (["run", "a.ini", "--json=1"], "--json takes no value"),
        (["run", "a.ini", "--json", "-xy"], "there is no option -x"),
        (["ctl"], "needs a method"),
        (["ctl", "step", "5"], "is not KEY=VALUE"),
    ]:
        assert message in build.refusal(*arguments, status=2)
    assert "WIDTHxHEIGHT" in build.refusal("--size", "9", status=2, program=build.viewer)


def test_run_stops_at_rest_only_if_asked(build):
    config = write("scene.ini", "[world]\nsize = 4 9 4\n[rule.sand]\n[shape.a]\nblock = sand\nbox = 2 5 3 2 5 3\n")
    assert [build.run(config, ticks)["at_rest"] for ticks in (0, 17, 19)] == [False, False, True]
    assert build.run(config, 100, "--until-rest")["tick"] in (18, 19)
    assert build.run(config, 10**15)["tick"] == 10**15
    assert "tick 100 after" in build.call("run", config).stdout


def test_cells_lists_all_but_pure_air(build):
    build.run(write("scene.ini", SCENE), 11, "--cells", "out.csv")
    assert Path("out.csv").read_text().splitlines() == [
        "x,y,z,block,impurity,ratio,stress,heat,state",
        "0,0,0,plate,,0,0,63,4",
        "2,3,3,water,ink,15,0,20,0",
    ]


def test_a_failed_run_keeps_the_old_cells_file_and_a_failed_write_is_an_error(build):
    config = write("scene.ini", SCENE)
    build.refusal("run", "gone.ini", "--cells", write("out.csv", "precious"))
    assert Path("out.csv").read_text() == "precious"
    assert "no/out.csv: No such file" in build.refusal("run", config, "--cells", "no/out.csv")
    assert "No space left" in build.refusal("run", config, "--cells", "/dev/full")


def test_a_missing_or_wrong_socket_is_one_line(build):
    config = write("scene.ini", SCENE)
    assert "gone.sock: no daemon is listening" in build.refusal("ctl", "--socket", "gone.sock", "status")
    assert "scene.ini: is not a socket" in build.refusal("serve", config, "--socket", config)
    assert Path(config).read_text() == SCENE
    assert "there is no folder no" in build.refusal("serve", config, "--socket", "no/a.sock")
    assert "at most 107 bytes" in build.refusal("serve", config, "--socket", "s" * 108)
    assert "is not a socket" in build.refusal("--socket", config, program=build.viewer)


def test_a_missing_or_wrong_display_is_one_line(build, monkeypatch):
    assert "there is no display" in build.refusal("play")
    assert "there is no display" in build.refusal(program=build.viewer)
    monkeypatch.setenv("DISPLAY", "not a display")
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    assert 'cannot open display "not a display"' in build.refusal(program=build.viewer)
