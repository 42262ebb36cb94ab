"""`new`, `build` and `rules`: from no file to a running rule."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import compile_plugin, plain_only, wait_for, write


WORLD = "[world]\nsize = 16 16 16\n"
HEADER = "#include <hexworld/plugin.h>\n"
SAYS = HEADER + 'HEX_PLUGIN(.help = SAID);\n'

# Its `step` is not static, and so is the C library's unless the plugin binds to its own first.
STEPPING = HEADER + """
static const hex_block blocks[] = {{.name = "peg"}};
__attribute__((noinline)) int step(hex_site *site) { return hex_get(site, HEX_HERE).state < 7; }
static void execute(hex_site *site) {
    hex_cell cell = hex_get(site, HEX_HERE);
    cell.state++;
    if (step(site)) hex_set(site, HEX_HERE, cell);
}
HEX_PLUGIN(.block = "peg", .execute = execute, .blocks = HEX_LIST(blocks));
"""


def succeed(build, *arguments):
    done = build.call(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def listed(build, *arguments):
    return json.loads(succeed(build, "rules", "--json", *arguments).stdout)["plugins"]


def said(build, plugin="says.so"):
    return listed(build, plugin)[0]["help"]


def assert_steps(build):
    config = write("pegs.ini", WORLD + "[rule.peg]\nfile = ./peg.so\n[shape.a]\nblock = peg\nsphere = 1 1 1 0\n")
    assert build.cells(config, 20)[1, 1, 1]["state"] == "7"


@pytest.mark.parametrize("name, folder", [("moss", "a"), ("Mö-2木", "a b; #'c"), ("x" * 40, 'é"#')])
def test_a_new_rule_builds_and_its_lines_make_it_run(build, monkeypatch, name, folder):
    Path(folder).mkdir()
    monkeypatch.chdir(folder)
    config = write("../scene.ini", WORLD + succeed(build, "new", name).stdout)
    assert succeed(build, "build", f"{name}.c").stderr == f"hexworld: built {name}.so\n"
    assert sorted(os.listdir()) == [f"{name}.c", f"{name}.so"]
    heights = [[y for _, y, _ in build.where(name.lower(), config, ticks)] for ticks in (0, 400)]
    assert len(heights[0]) == len(heights[1]) > 10 and max(heights[0]) > 8 and max(heights[1]) == 0


@plain_only
@pytest.mark.slow
def test_a_new_rule_is_sound_and_its_command_shows_it_on_the_island(build):
    advice = succeed(build, "new", "moss.c").stdout
    options = shlex.split(advice.split("hexworld play")[1].splitlines()[0])
    assert build.run("island", 1, *options)["counts"]["moss"] > 1000
    succeed(build, "build", "moss.c", "-o", "moss.so")
    succeed(build, "check", "moss.so")


def test_new_writes_over_nothing_and_refuses_a_name_that_would_not_work(build):
    Path("link.c").symlink_to("elsewhere")
    write("moss.c", "precious")
    for name, status, message in [("moss", 1, "moss.c: is there already"), ("link", 1, "is there already"),
                                  ("Sand", 1, "is a shipped plugin"), ("stone", 1, "block of the shipped plugin lava"),
                                  ("outside", 1, "pick another name"), ('a"b', 2, "is not a name"),
                                  ("../up", 2, "is not a name"), ("", 2, "missing"), ("x" * 41, 2, "40")]:
        assert message in build.refusal("new", name, status=status)
    assert Path("moss.c").read_text() == "precious" and sorted(os.listdir()) == ["link.c", "moss.c", "sanitizer"]


def test_a_failed_build_leaves_the_old_plugin_and_nothing_else(build):
    succeed(build, "build", write("out/says.c", SAYS), "--", '-DSAID="a; $(b) `c`"')
    assert said(build, "out/says.so") == "a; $(b) `c`"
    good = Path("out/says.so").read_bytes()
    for source, cause in [("int a = ;", "error"), ("", "no source has a HEX_PLUGIN"),
                          (HEADER + "void lost(hex_site *); HEX_PLUGIN(.execute = lost);", "lost")]:
        done = build.call("build", write("out/says.c", source))
        assert done.returncode == 1 and cause in done.stderr and "out/says.so is left as it was" in done.stderr
    assert Path("out/says.so").read_bytes() == good and sorted(os.listdir("out")) == ["says.c", "says.so"]


def test_build_says_what_is_wrong_with_a_call(build, monkeypatch):
    write("peg.c", STEPPING)
    for arguments, status, message in [([], 2, "needs a source"), (["peg.so"], 2, "is not a source"),
                                       (["peg.c", "-DA"], 2, "flags go after --"),
                                       (["peg.c", "-o"], 2, "needs a value"),
                                       (["gone.c"], 1, "gone.c: No such file"),
                                       (["peg.c", "-o", "peg.c"], 1, "is there already"),
                                       (["peg.c", "-o", "no/peg.so"], 1, "there is no folder no")]:
        assert message in build.refusal("build", *arguments, status=status)
    monkeypatch.setenv("CC", "no-such-compiler")
    assert "cannot run no-such-compiler" in build.refusal("build", "peg.c")
    assert Path("peg.c").read_text() == STEPPING


@plain_only
def test_build_takes_the_compiler_from_the_environment_and_needs_no_other(build, monkeypatch):
    write("@a b/-says.c", SAYS)
    monkeypatch.setenv("CC", 'cc -DSAID="words"')
    succeed(build, "build", "@a b/-says.c", "-o", ".")
    assert said(build, "./-says.so") == "words"
    Path(write("my tools/cc", '#!/bin/sh\nexec cc -DSAID=\'"path"\' "$@"\n')).chmod(0o755)
    monkeypatch.setenv("CC", "my tools/cc")
    succeed(build, "build", "@a b/-says.c", "--output=says.so")
    assert said(build) == "path"
    subprocess.run([build.hexworld, "build", write("peg.c", STEPPING)], env={}, check=True)
    assert_steps(build)


@plain_only
@pytest.mark.parametrize("compilers", [("cc", "c++")] + [("clang", "clang++")] * bool(shutil.which("clang++")), ids=min)
@pytest.mark.slow
def test_c_and_cxx_build_into_one_plugin(build, monkeypatch, compilers):
    monkeypatch.setenv("CC", compilers[0])
    monkeypatch.setenv("CXX", compilers[1])
    helper = write("helper.c", "#include <math.h>\nint limit(int class) { return (int)cbrt(class); }\n")
    source = '#include <string>\nextern "C" int limit(int);\n' + STEPPING.replace("7", 'limit(std::stoi("350"))')
    assert "warning" not in succeed(build, "build", write("peg.cpp", source), helper).stderr
    assert_steps(build)
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "peg.so"], text=True)
    assert " u " not in symbols and "step" not in symbols
    succeed(build, "new", "moss")
    for standard in ("c++17", "c++20"):
        done = succeed(build, "build", shutil.copy("moss.c", "moss.cc"), "--", f"-std={standard}")
        assert "warning" not in done.stderr and listed(build, "moss.so")[0]["parameters"][0]["default"] == 0.25


@plain_only
@pytest.mark.parametrize("compiler", ["cc", "c++"] + ["clang"] * bool(shutil.which("clang")))
def test_a_plain_compiler_with_pkg_config_builds_a_plugin(build, compiler):
    flags = build.pkg_config()
    subprocess.run([compiler, "-shared", "-fPIC", write("peg.c", STEPPING), "-o", "peg.so", *flags], check=True)
    assert_steps(build)
    assert "libhexworld" not in subprocess.check_output(["readelf", "-d", "peg.so"], text=True)


def test_watch_follows_every_kind_of_save_and_outlives_errors(build):
    write("says.c", '#include "a $#b/words.h"\n' + SAYS)
    header = Path(write("a $#b/words.h", '#define SAID "first"\n'))
    with open("watch.log", "w") as log:
        watch = build.start(build.hexworld, "build", "says.c", "--watch", "--", "-Imore", stderr=log)

    def says(words):
        wait_for(lambda: Path("says.so").exists() and said(build) == words)

    def fails(save):
        before = Path("watch.log").read_text().count("left as it was")
        save()
        wait_for(lambda: Path("watch.log").read_text().count("left as it was") > before)

    says("first")
    header.write_text('#define SAID "in place"\n')
    says("in place")
    Path(write("draft", '#define SAID "renamed"\n')).rename(header)
    says("renamed")
    fails(lambda: header.write_text("#error broken\n"))
    fails(lambda: header.write_text('#include "later.h"\n'))
    assert said(build) == "renamed"
    write("more/later.h", '#define SAID "late"\n')
    says("late")
    fails(Path("says.c").unlink)
    write("says.c", '#define SAID "back"\n' + SAYS)
    says("back")
    watch.send_signal(signal.SIGINT)
    assert watch.wait(30) == 0


@pytest.mark.parametrize("options, status", [([], -signal.SIGTERM), (["--watch"], 0)], ids=["once", "watch"])
def test_a_build_that_is_ended_ends_its_compiler_and_tidies_up(build, monkeypatch, options, status):
    slow = '#!/bin/sh\ncase "$*" in *-MM*) exit;; esac\necho $$ >new\nmv new compiler.pid\nexec sleep 600\n'
    Path(write("slow", slow)).chmod(0o755)
    monkeypatch.setenv("CC", "./slow")
    process = build.start(build.hexworld, "build", write("out/peg.c", STEPPING), *options)
    wait_for(Path("compiler.pid").exists)
    process.terminate()
    assert process.wait(30) == status and os.listdir("out") == ["peg.c"]
    assert not Path("/proc", Path("compiler.pid").read_text().strip()).exists()


DESCRIBED = r"""
#include <stdio.h>
__attribute__((constructor)) static void chatter(void) { puts("noise"); fflush(stdout); }
static void idle(hex_site *site) { (void)site; }
static const hex_parameter params[] = {
    {.name = "age", .value = 3, .min = 1, .max = 9, .help = "In \"ticks\".\033\xff"}, {.name = "any"},
    {.name = "rate", .type = HEX_DECIMAL, .value = 0.1}, {.name = "wet", .type = HEX_BOOLEAN, .value = 1},
    {.name = "into", .type = HEX_BLOCK}};
static const hex_block blocks[] = {{.name = "goo", .phase = HEX_LIQUID}};
static const hex_impurity impurities[] = {{.name = "dye"}};
static const hex_rule rules[] = {{.name = "creep", .block = "sand", .execute = idle, .reach = 2, .near = "goo"}};
HEX_PLUGIN(.block = "goo", .execute = idle, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks),
           .impurities = HEX_LIST(impurities), .rules = HEX_LIST(rules), .help = "Sticks.");
"""


def test_rules_describes_a_plugin(build):
    compile_plugin("own/goo.so", DESCRIBED)
    assert succeed(build, "rules", "own").stdout.strip().splitlines() == [
        "goo: Sticks.",
        "  file       own/goo.so",
        "  block      goo: liquid",
        "  impurity   dye",
        "  rule       on goo",
        "  rule       creep: on sand, near goo, reach 2",
        '  parameter  age = 3 (integer, 1 to 9)  In "ticks".??',
        "  parameter  any = 0 (integer)",
        "  parameter  rate = 0.1 (decimal, 0 to 1)",
        "  parameter  wet = true (boolean)",
        "  parameter  into = unset (block)",
    ]
    assert listed(build, "own")[0]["parameters"][2] == {"name": "rate", "type": "decimal", "default": 0.1, "min": 0,
                                                        "max": 1, "help": None}


def test_rules_lists_a_configs_plugins_before_the_shipped_ones(build):
    Path("scenes/own").mkdir(parents=True)
    shutil.copy(build.plugin("sand"), "scenes/own/water.so")
    shutil.copy(build.plugin("oil"), "apart.so")
    sections = "[plugins]\npath = own\n[rule.water]\n[rule.x]\nfile = ../apart.so\n[rule.gone]\n"
    config = write("scenes/a.ini", WORLD + sections)
    first, *shipped, last = listed(build, config)
    assert (first["file"], first["sections"], first["hidden_by"]) == ("scenes/own/water.so", ["water"], None)
    assert [plugin["name"] for plugin in shipped if plugin["hidden_by"] == first["file"]] == ["water"]
    assert {"fire", "wireworld"} < {plugin["name"] for plugin in shipped if not plugin["error"]}
    assert (last["name"], last["sections"]) == ("apart", ["x"])
    assert "gone.ini: No such file" in build.refusal("rules", "gone.ini")


def test_rules_gives_the_cause_of_each_broken_plugin(build):
    start = "#include <stdlib.h>\nHEX_PLUGIN(.help = 0);\n__attribute__((constructor)) static void start(void) "
    compile_plugin("own/crashes.so", start + "{ __builtin_trap(); }")
    compile_plugin("own/exits.so", start + "{ exit(0); }")
    compile_plugin("own/wild.so", "HEX_PLUGIN(.help = (const char *)8);")
    compile_plugin("own/phase.so", 'const hex_block b[] = {{"b", .phase = 9}}; HEX_PLUGIN(.blocks = HEX_LIST(b));')
    Path("own/short.so").write_bytes(build.plugin("water").read_bytes()[:5000])
    write("own/text.so", "text")
    Path("own/dead.so").symlink_to("gone")
    shutil.copy(build.plugin("sand"), "own/zinc.so")
    errors = {plugin["name"]: plugin["error"] for plugin in listed(build, "own")}
    assert errors.pop("zinc") is None
    causes = {"crashes": "crashed", "exits": "ended the process", "wild": "crashed", "phase": "phase",
              "short": "cut short", "text": "not a shared library", "dead": "No such file"}
    assert errors.keys() == causes.keys() and all(causes[name] in errors[name] for name in causes), errors
