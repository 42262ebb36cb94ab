"""libhexworld's episodes and batches among processes. The tests in tests/unit have the rest."""

import re
import subprocess
import sys
from pathlib import Path

from harness import ROOT, compile_plugin, plain_only, write

FROZEN = ROOT / "tests/compat/released"
YARD = FROZEN / "yard.ini"


def compile_program(build, source, *flags):
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", *flags, source, "-o", "program", *build.pkg_config()],
                   check=True)


def lines_of(build, *arguments):
    done = build.call(*arguments, program="./program")
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def pegged(build, more=""):
    return write("scene.ini", f"include = {YARD}\n[rule.peg]\nfile = {build.folder}/tests/peg.so\n{more}")


@plain_only
def test_a_program_built_with_released_headers_does_the_same_and_goes_on_from_a_snapshot_in_another_process(build):
    compile_program(build, FROZEN / "learner.c", f"-I{FROZEN}/library1", f"-I{FROZEN}/abi2/hexworld")
    old = lines_of(build, YARD)
    compile_program(build, FROZEN / "learner.c")
    assert lines_of(build, YARD, Path("kept").rename("old")) == old[1:]
    assert lines_of(build, YARD) == old
    assert [line.split()[0] for line in old[1:]] == list("78901234")
    start = build.run(YARD, 0, "--set", "world.seed=0", "--set", "shape.dust.density=0.05")
    assert old[0] == start["hash"] + " jump place"


@plain_only
def test_batches_go_on_in_a_forked_child_where_a_hang_is_still_caught(build):
    compile_program(build, ROOT / "tests/library/host_process.c")
    lines = lines_of(build, pegged(build, "hangs = yes\n[plugins]\ntime_limit = 0.5\n"), "fork")
    assert lines[:2] == lines[2:] and all("world 3: [rule.peg]" in line and "hung" in line for line in lines)


@plain_only
def test_memory_stays_flat_over_resets_rebuilds_restores_and_reloads(build, monkeypatch):
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")  # what that cache holds counts as in use
    compile_program(build, ROOT / "tests/library/host_process.c")
    _, warm, _, last = map(int, lines_of(build, YARD, "memory"))
    assert last - warm < 4096


SCRIPT = """
import ctypes, faulthandler, sys
library = ctypes.CDLL(sys.argv[1])
library.hexworld_batch_open.restype = library.hexworld_batch_world.restype = ctypes.c_void_p
library.hexworld_error.restype = ctypes.c_char_p
options = (ctypes.c_void_p * 5)(40, ctypes.cast(config := ctypes.c_char_p(b"scene.ini"), ctypes.c_void_p))
if sys.argv[2] == "before":
    faulthandler.enable()
batch = ctypes.c_void_p(library.hexworld_batch_open(options, 5, 2))
world = ctypes.c_void_p(library.hexworld_batch_world(batch, 4))
library.hexworld_step(world, ctypes.c_uint64(1))
faulthandler.enable()
library.hexworld_step(world, ctypes.c_uint64(1))
print(library.hexworld_error().decode(), flush=True)
if sys.argv[2] == "before":
    ctypes.string_at(0)
"""

NOISY = """
#include <stdio.h>
__attribute__((constructor)) static void start(void) { FILE *f = fopen("%s", "a"); fputc('x', f); fclose(f); }
static void execute(hex_site *site) { if (hex_tick(site) == 1) *(volatile int *)8 = 0; }
HEX_PLUGIN(.block = "air", .execute = execute);
"""


@plain_only
def test_a_batch_loads_a_plugin_once_and_shares_the_signals_with_faulthandler(build):
    compile_plugin("noisy.so", NOISY % Path("loads").absolute(), "-w")
    write("scene.ini", "[world]\nsize = 1 1 1\n[rule.noisy]\nfile = ./noisy.so\n")
    library = build.folder / "core/libhexworld.so.1"
    before, after = (build.call("-c", SCRIPT, library, when, program=sys.executable) for when in ("before", "after"))
    assert Path("loads").read_text() == "xx" * 2  # in the trial's child, and then in the program
    assert "tick 1: crashed" in before.stdout and "tick 1: crashed" in after.stdout and after.returncode == 0
    assert before.returncode == -11 and "in string_at" in before.stderr


@plain_only
def test_the_manuals_batch_runs(build):
    source = re.findall(r"```c\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.S)[1]
    compile_program(build, write("main.c", source))
    assert re.fullmatch(r"[1-9]\d* episodes, \d+ of them won", lines_of(build)[0])
