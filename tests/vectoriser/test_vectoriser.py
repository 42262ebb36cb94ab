"""What docs/vector-code.md promises: which C runs as vectors, which is left to `execute`, and that both give one world.

test_random_rules.py covers plain C at large. Here are the forms that its grammar lacks, and the limits.
"""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, plain_only, write

SCENE = """\
[world]
size = 70 20 20
[plugins]
time_limit = 0.2
[rule.trial]
file = ./trial.so
[block.grit]
[shape.grit]
block = grit
box = 0 0 0 69 19 19
density = 0.4
"""
HEAD = """\
#include <stdlib.h>
#include <hexworld/plugin.h>
static const hex_parameter params[] = {{.name = "count", .value = 7, .min = 0, .max = 300}};
"""
TAIL = 'HEX_PLUGIN(.block = "grit", .execute = run, .params = HEX_LIST(params));\n'
LINE = 7  # of a rule's body


def source(body, above=""):
    """The body changes `cell`, whose state starts out different from place to place."""
    return (f"{HEAD}{above}\nstatic void run(hex_site *site) {{\n"
            "    hex_cell cell = hex_get(site, HEX_HERE); "
            "cell.state += hex_position(site).x * 3 + hex_position(site).z;\n"
            f"    {body}\n    hex_set(site, HEX_HERE, cell);\n}}\n{TAIL}")


def explain(build, *files):
    write("scene.ini", SCENE)
    done = build.call("build", *files, "-o", "trial.so", "--explain")
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def vector_share(build):
    """Also holds the world to that of `execute`."""
    done = build.call("bench", "scene.ini", "--json", "--ticks", 6, "--rounds", 1)
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    assert figures["commits"] > 1000
    assert figures["hash"] == build.run("scene.ini", 6, "--set", "engine.row_kernels=false")["hash"]
    return figures["rules"]["trial"]["vector_calls"] / figures["rules"]["trial"]["calls"]


TRANSLATED = {
    "a choice of constant chances": ("cell.state += hex_chance(site, cell.state & 1 ? 0.1 : 0.5);", ""),
    "a table that is never written": ("cell.state += steps[cell.state % 3];", "static int steps[] = {5, 900, -2};"),
    "a table of functions": ("cell.state = ways[cell.state & 1](cell.state);",
                             "static int up(int n) { return n + 3; } static int half(int n) { return n / 2; } "
                             "static int (*const ways[])(int) = {up, half};"),
    "a choice of pointers": ("int a = 1, b = 2; *(cell.state & 4 ? &a : &b) += cell.state; cell.state = a * b;", ""),
    "a walking pointer": ("int a[] = {3, 1, 4, 1, 5}, *p = a; while (p < a + 5 && *p != (cell.state & 7)) p++; "
                          "cell.state += p - a;", ""),
    "division by a parameter": ("int n = hex_param(site, 0); cell.state = (cell.state + 1) % n + cell.state / n;", ""),
    "a loop that does not unroll": ("int n = cell.state + 1; for (cell.state = 0; n > 1; cell.state++) "
                                    "n = n % 2 ? 3 * n + 1 : n / 2;", ""),
    "shallow recursion": ("cell.state = digits(cell.state);",
                          "static int digits(int n) { return n < 10 ? n : n % 10 + digits(n / 10); }"),
    "a copy of properties": ("hex_properties own = *hex_properties_at(site, HEX_UP); "
                             "cell.state += abs(own.density - 9);", ""),
    "a member of a call's result": ("cell.state = cell.heat + 2 * hex_get(site, hex_side(1)).state;", ""),
    "a checked sum": (
        "int8_t sum; cell.state = __builtin_add_overflow((int8_t)cell.state, (int8_t)90, &sum) ? 7 : sum;", ""),
    "a sum of calls that fill their own locals": (
        "cell.state = total(site, cell.state) + total(site, 9);",
        "static void fill(int *to, int n) { to[0] = n; to[1] = n * n; } static int total(hex_site *site, int n) { "
        "int own[2]; fill(own, n); return own[0] + own[1] + hex_get(site, HEX_UP).state; }"),
    "a move by two sets": ("hex_offset to = hex_toward(1 + cell.state % 8); if (hex_is(site, to, HEX_AIR)) { "
                           "hex_set(site, to, cell); hex_set(site, HEX_HERE, hex_fresh(site, HEX_AIR)); } return;", ""),
    "a move with a new state": ("hex_move(site, hex_toward(1 + cell.state % 8), cell); return;", ""),
}


@pytest.mark.parametrize("form", TRANSLATED)
@pytest.mark.sample(every=4)
def test_it_runs_as_vector_code(build, form):
    assert "all of it runs as vector code" in explain(build, write("trial.c", source(*TRANSLATED[form])))
    share = vector_share(build)
    assert share > 0.1 if "loop" in form else share == 1  # a kernel with a loop is timed against `execute`


LEFT = {
    "logs": ('hex_log(site, "odd");', ""),
    "floating point": ("cell.state = cell.state * 0.3 + hex_draw(site) * 0.001;", ""),
    "order of its draws": ("cell.state = pair(hex_random(site, 9), hex_random(site, 200));",
                           "static int pair(int a, int b) { return 16 * a + b; }"),
    "order of its draws or other effects": ("int n = cell.state; cell.state = pair(n, bump(&n));",
                                            "static int pair(int a, int b) { return 3 * a + b; } "
                                            "static int bump(int *n) { return ++*n; }"),
    "its own statement": ("hex_cell tmp = cell; cell.state = pair(tmp.state, bump(&tmp));",
                          "static int pair(int a, int b) { return 3 * a + b; } "
                          "static int bump(hex_cell *cell) { return ++cell->state; }"),
    "bit-field": ("struct { uint64_t n : 40; } wide = {cell.state}; cell.state = (wide.n - 300) / 1000003;", ""),
    "calls atoi": ('cell.state += atoi("12");', ""),
    "global variable": ("cell.state += shared;", "int shared = 4;"),
    "over 128 elements": ("int big[256] = {0}; big[cell.state] = 5; cell.state += big[9] + 1;", ""),
}


@plain_only
@pytest.mark.parametrize("reason", LEFT)
@pytest.mark.sample(every=3)
def test_only_the_cells_that_get_to_a_scalar_line_are_left(build, reason):
    body, above = LEFT[reason]
    told = explain(build, write("trial.c", source(f"if (cell.state % 4 == 1) {{ {body} }}", above)))
    assert re.findall(r"trial\.c:(\d+): ", told) == [str(LINE)] and reason in told
    assert 0.5 < vector_share(build) < 0.95


@plain_only
def test_a_rule_whose_every_call_is_left_gets_no_kernel(build):
    assert "it stays scalar" in explain(build, write("trial.c", source('cell.state += atoi("12");')))
    assert vector_share(build) == 0


@plain_only
@pytest.mark.parametrize("test", ["defined __clang__", "__GNUC__ >= 8", "defined __OPTIMIZE__"])
def test_a_source_that_asks_for_the_compiler_gets_no_kernel(build, test):
    choice = f"#if {test}\n#define STEP 1\n#else\n#define STEP 2\n#endif"
    told = explain(build, write("trial.c", source("cell.state += STEP;", choice)))
    assert "slower" in told and "asks for the compiler" in told and vector_share(build) == 0


@plain_only
def test_draws_that_c_plus_plus_passes_by_reference_keep_their_order(build):
    body = "if (cell.state & 1) cell.state = pair(hex_random(site, 9), hex_random(site, 200));"
    pair = "int pair(const int &a, const int &b) { return 16 * a + b; }"
    told = explain(build, write("trial.cpp", source(body, pair)))
    assert "order of its draws" in told and 0.2 < vector_share(build) < 0.8


@plain_only
def test_the_build_of_the_shipped_kernels_is_complete(build):
    planned = subprocess.check_output(["ninja", "-C", build.folder, "-n", "plugins/water.so"], text=True)
    assert "no work to do" in planned


def test_c_plus_plus_and_c_in_two_files_run_as_vector_code(build):
    write("mix.c", "#include <hexworld/plugin.h>\nint mix(hex_site *site, int n) { return n ^ hex_random(site, 9); }\n")
    body = ("std::array<int, 3> picks{4, cell.state, 9}; int sum = 0; auto add = [&](int n) { sum += n; }; "
            "for (int pick : picks) add(std::min(pick, 200)); cell.state = mix(site, sum);")
    write("trial.cpp", source(body, '#include <algorithm>\n#include <array>\nextern "C" int mix(hex_site *, int);'))
    assert "all of it runs as vector code" in explain(build, "trial.cpp", "mix.c")
    assert vector_share(build) == 1


FAULTS = {
    "a division by zero": "cell.state = 100 / (cell.state - 77);",
    "went past its reach": "cell.state += hex_get(site, cell.state == 77 ? 2 * HEX_UP : HEX_UP).heat;",
    "hung in execute": "for (volatile int on = cell.state == 77; on;) {}",
    "near a null pointer": "if (cell.state == 77) *(volatile int *)8 = 1;",
    "more than 2048": "for (int i = 0; i < (cell.state == 77 ? 3000 : 1); i++) hex_set(site, HEX_HERE, cell);",
}


@plain_only
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.sample(every=2)
def test_a_fault_is_reported_as_without_kernels(build, fault):
    explain(build, write("trial.c", source(FAULTS[fault])))
    told = [build.refusal("run", "scene.ini", "--ticks", 1, "--set", f"engine.row_kernels={on}")
            for on in ("true", "false")]
    assert told[0] == told[1] and fault in told[0]
    assert f"trial.c:{LINE}" in told[0] or "crashed" not in told[0]


@plain_only
def test_gdb_stops_in_a_rule_that_has_a_kernel(build):
    assert "all of it" in explain(build, write("trial.c", source("cell.state ^= hex_draw(site);")))
    done = build.call("-nx", "-batch", "-ex", "set breakpoint pending on", "-ex", f"break trial.c:{LINE}", "-ex", "run",
                      "--args", build.hexworld, "run", "scene.ini", "--ticks", 1, program="gdb")
    assert re.search(r"Breakpoint 1, .*trial\.c:", done.stdout), done.stdout


@plain_only
def test_nothing_that_runs_a_plugin_needs_llvm(build):
    explain(build, write("trial.c", source("")))
    for program in (build.hexworld, build.folder / "core/libhexworld.so.1", Path("trial.so").resolve()):
        needed = subprocess.check_output(["ldd", program], text=True)
        assert "LLVM" not in needed and "clang" not in needed


@plain_only
@pytest.mark.parametrize("path", sorted([*ROOT.glob("plugins/*.c"), *ROOT.glob("examples/*.c")]),
                         ids=lambda path: path.stem)
@pytest.mark.sample(every=4)
def test_no_line_of_a_shipped_rule_stays_scalar_but_a_push(build, path):
    told = subprocess.check_output([build.folder / "core/vectorise/hexworld-vectorise", "--explain", "--source", "-o",
                                    "kernels.c", path, "--", f"-I{ROOT}/core/include"], text=True)
    lines = path.read_text().splitlines()
    scalar = [lines[int(number) - 1] for number in re.findall(rf"{path.name}:(\d+): it logs, pushes", told)]
    if scalar:
        assert all("hex_push(" in line for line in scalar) and len(told.splitlines()) == len(scalar) + 1, told
    else:
        assert told and all(line.endswith("all of it runs as vector code") for line in told.splitlines()), told
