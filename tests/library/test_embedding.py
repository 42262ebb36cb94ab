"""libhexworld, from a program that is built with pkg-config's flags."""

import json
import re
import subprocess
import sys

import pytest
from harness import ROOT, compile_plugin, plain_only, write

SANITIZERS = {"build": [], "build-asan": ["-fsanitize=address,undefined"], "build-tsan": ["-fsanitize=thread"]}

SCENE = """\
[world]
size = 12 9 10
[impurity.ink]
spread = 0
[rule.water]
[rule.sand]
[shape.pool]
block = water
box = 0 0 0 11 2 9
impurity = ink 3
[shape.dust]
block = sand
box = 0 6 0 11 8 9
density = 0.1
"""

PEG = """
static const hex_block blocks[] = {{.name = "peg"}};
static void execute(hex_site *site) { %s; }
HEX_PLUGIN(.block = "peg", .execute = execute, .blocks = HEX_LIST(blocks));
"""


def compile_program(build, source, compiler="cc", *flags):
    subprocess.run([compiler, "-Wall", "-Wextra", "-Werror", "-pthread", *SANITIZERS[build.folder.name], source,
                    "-o", "program", *flags, *build.pkg_config()], check=True)


@pytest.fixture
def embed(build):
    """Gives the lines that tests/library/embedder.c prints."""
    compile_program(build, ROOT / "tests/library/embedder.c")

    def run(config, *steps, override="world.seed=5"):
        done = build.call(config, override, *steps, program="./program")
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


def state(line):
    return json.loads(line.removeprefix("state "))


def test_an_embedded_world_is_the_world_that_run_gives(build, embed):
    config = write("scene.ini", SCENE)
    lines = embed(config, "state", "step", 30, "state", "step", 970, "state")
    for line, ticks in zip(lines[::2], (0, 30, 1000), strict=True):
        report = build.run(config, ticks, "--set", "world.seed=5")
        expected = {key: report[key] for key in ("tick", "hash", "at_rest", "counts")}
        assert state(line) == expected | {"size": [12, 9, 10]}
    assert state(lines[-1])["at_rest"] and not state(lines[0])["at_rest"]
    assert embed(config, "twins") == [lines[2]] * 2


def test_cells_are_read_and_painted(embed):
    lines = embed(write("scene.ini", SCENE), "cell", 1, 0, 1, "cell", -1, 0, 2**31 - 1,
                  "paint", "Block = 'sand'", "box=0 4 0 1 4 2", "cell", 1, 4, 2,
                  "paint", "block=snad", "box=0 0 0 0 0 0", "paint", "block", "a=b")
    assert lines[:4] == ["cell water ink 2", "cell outside pure 0", "painted 6", "cell sand pure 0"]
    assert 'did you mean "sand"' in lines[4] and lines[5] == 'failed paint: "block" is not KEY=VALUE'


def test_a_bad_open_says_why_and_options_can_grow(embed):
    config = write("scene.ini", SCENE)
    assert embed("gone.ini", "state")[0].startswith("failed gone.ini: No such file")
    assert 'did you mean "seed"' in embed(config, "state", override="world.sede=1")[0]
    unsized, longer, newer = embed(config, "options")
    assert ".size" in unsized and longer == "done" and "newer hexworld" in newer
    assert "2^63" in embed(config, "step", 2**64 - 1)[0]


def test_bad_code_is_refused_or_contained_and_the_world_goes_on(embed):
    compile_plugin("peg.so", PEG % "hex_swap(site, HEX_DOWN)")
    compile_plugin("dies.so", "__attribute__((constructor)) static void start(void) { __builtin_trap(); }")
    compile_plugin("faults.so", PEG % 'hex_log(site, "hello"); if (hex_tick(site) == 2) __builtin_trap()')
    config = write("scene.ini", "[world]\nsize = 1 9 1\n[rule.peg]\nfile = ./peg.so\n"
                   "[shape.a]\nblock = peg\nbox = 0 8 0 0 8 0")
    lines = embed(config, "rename", "dies.so", "peg.so", "reload", "step", 1, "rename", "faults.so", "peg.so", "reload",
                  "step", 5, "state", "step", 3, "cell", 0, 4, 0)
    refused, *done, faulted, after, last, cell = [line for line in lines if not line.startswith("report")]
    assert refused.startswith("failed") and "crashed as it was loaded" in refused and [*done, last] == ["done"] * 3
    assert faulted.startswith("failed") and "tick 2" in faulted and state(after)["tick"] == 2
    assert cell == "cell peg pure 0"
    assert any(line.startswith("report 3") and "hello" in line for line in lines)


@plain_only
def test_the_library_exports_its_header_and_no_more_and_loads_late(build):
    library = build.folder / "core/libhexworld.so.1"
    exported = re.findall(r" [^A ] (\w+)", subprocess.check_output(["nm", "-D", "--defined-only", library], text=True))
    headers = "".join((ROOT / "core/include/hexworld" / name).read_text() for name in ("embed.h", "agents.h"))
    assert set(exported) == set(re.findall(r"(hexworld_\w+)\(", headers))
    script = """if True:
        import ctypes, os, sys
        os.chdir(os.path.dirname(sys.argv[1]))
        library = ctypes.CDLL("./libhexworld.so.1")
        os.chdir("/")
        class Options(ctypes.Structure):  # as in the first release, so never to be edited
            _fields_ = [("size", ctypes.c_size_t), ("config", ctypes.c_char_p), ("rest", ctypes.c_void_p * 3)]
        library.hexworld_open.restype = ctypes.c_void_p
        world = ctypes.c_void_p(library.hexworld_open(ctypes.byref(Options(ctypes.sizeof(Options), b"wireworld"))))
        library.hexworld_step(world, ctypes.c_uint64(3))
        print(library.hexworld_tick(world))"""
    assert subprocess.check_output([sys.executable, "-c", script, library], text=True) == "3\n"


@plain_only
def test_the_manuals_program_runs_as_c_and_as_cxx(build):
    source = write("main.c", re.search(r"```c\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.S)[1])
    for compiler in ("cc", "c++"):
        compile_program(build, source, compiler, *["-Wno-missing-field-initializers"] * (compiler == "c++"))
        assert re.fullmatch(r"tick 100: [1-9]\d* cells of water\n", build.call(program="./program").stdout)
