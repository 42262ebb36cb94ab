"""`hexworld check`, on a plugin for each kind of fault, and on sound ones that look like them."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, compile_plugin, plain_only, write

PRELUDE = """
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
enum { FIRE, SIGHT };
static const hex_parameter params[] = {{"fire", HEX_BLOCK, .text = "fire"}, {"sight", .value = 1, .min = 1, .max = 3}};
#define ME hex_get(site, HEX_HERE)
#define IS(at, id) (hex_get(site, at).block == (id))
#define BURNS(at) IS(at, hex_param(site, FIRE))
#define VANISH hex_become(site, HEX_HERE, HEX_AIR)
static inline int fires(hex_site *site) {
    int count = 0;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) count += BURNS(hex_toward(way));
    return count;
}
"""
CRASH = "*(volatile int *)8 = 1;"
DRY = "if (IS(HEX_UP, HEX_AIR)) VANISH;"
OPEN = "hex_row_is(row, HEX_UP, HEX_AIR)"
SHIPPED = sorted([*ROOT.glob("plugins/*.c"), *ROOT.glob("examples/*.c")])
QUICK = ("--set", "plugins.time_limit=0.5")

not_under_tsan = pytest.mark.parametrize("build", ["plain", "asan"], indirect=True)


def plugin(body, members="", before="", kernel=None, flags=()):
    """A rule for water, whose `execute` has this body."""
    if kernel:
        before += f"\nHEX_KERNEL(rows, row) {{ {kernel} }}"
        members += ".kernel = &rows"
    source = f"""{PRELUDE}{before}
static void run(hex_site *site) {{ {body} }}
HEX_PLUGIN(.block = "water", .execute = run, .params = HEX_LIST(params), {members});"""
    return compile_plugin("trial.so", source, "-w", "-Wno-psabi", *flags)


def check(build, path, *options):
    done = build.call("check", path, "--json", *options)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0 if report["sound"] else 1, "")
    assert report["sound"] == (report["failure"] is None)
    return report


def failure(build, path, kind, words, *options):
    found = check(build, path, *options)["failure"]
    assert found and found["kind"] == kind and words in found["message"], found
    return found


def cells(found):
    assert found["shrunk"] and not found["more_cells"], found
    return {cell["way"]: cell["cell"] for cell in found["cells"]}


@plain_only
@pytest.mark.parametrize("source", SHIPPED, ids=lambda p: p.stem)
def test_every_shipped_plugin_is_sound(build, source):
    report = check(build, build.folder / source.parent.name / f"{source.stem}.so", "--worlds", 48)
    assert report["sound"] and report["writes"] > 0 and not report["notes"], report
    assert bool(report["kernels"]) == ("HEX_KERNEL" in source.read_text())


@plain_only
def test_a_plugin_of_the_first_release_is_checked(build):
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-Wno-psabi", "-DREVISION=1", f"-I{ROOT}/tests/frozen/abi1",
                    ROOT / "tests/frozen/survey.c", "-o", "survey.so"], check=True)
    report = check(build, "survey.so", "--worlds", 12)
    assert report["sound"] and report["writes"] > 0 and report["kernels"], report


def test_it_says_what_a_rule_makes_and_destroys(build):
    petrify, flow = (check(build, build.plugin(name), "--worlds", 4) for name in ("petrify", "flow"))
    assert (petrify["makes"], petrify["destroys"]) == (["earth"], ["water"])
    assert (flow["makes"], flow["destroys"], len(flow["kernels"])) == ([], [], 1)
    text = build.call("check", build.plugin("petrify"), "--worlds", 4, "--set", "rule.petrify.into=glass").stdout
    assert ": sound in " in text and "makes: glass\n" in text and "destroys: water\n" in text


@plain_only
def test_the_seed_picks_the_worlds(build):
    first, again, other = (check(build, build.plugin("water"), "--worlds", 9, "--seed", seed) for seed in (1, 1, 2))
    assert first == again and first["calls"] != other["calls"] and first["worlds"] == 9


@not_under_tsan
def test_a_rare_crash_is_shrunk_to_a_config_that_repeats_it(build):
    path = plugin(f"if (ME.state == 77 && BURNS(HEX_UP) && hex_get(site, hex_side(2)).heat == 41) {CRASH}")
    found = failure(build, path, "crash", "SIGSEGV")
    assert cells(found) == {"here": "water, state 77", "up": "fire", "side 2": "air, heat 41"}
    refusal = build.refusal("run", write("again.ini", found["config"]), "--ticks", 1)
    assert "at ({}, {}, {}), tick 0: crashed".format(*found["position"]) in refusal


def test_a_failure_is_printed_with_its_line_and_its_cells(build):
    source = write("moss.c", f"""#include <hexworld/plugin.h>
static void grow(hex_site *site) {{
    if (hex_get(site, HEX_HERE).state == 9 && hex_get(site, HEX_DOWN).block == HEX_OUTSIDE)
        {CRASH}
}}
HEX_PLUGIN(.block = "rock", .execute = grow);""")
    compile_plugin("moss.so", f'#include "{Path(source).resolve()}"', "-g", "-O0", "-w")
    done = build.call("check", "moss.so")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 1 and lines[0].startswith("moss.so: not sound: [rule.moss] crashed (SIGSEGV")
    assert lines[1].endswith("moss.c:4") and {"here rock, state 9", "down outside", "[shape.cell1]"} <= set(lines)


FAULTS = {
    "division": ("volatile int a = 64 / (ME.heat - 50);", "crash", "SIGFPE"),
    "abort": ("if (fires(site) == 8) abort();", "crash", "SIGABRT"),
    "exit": ("if (ME.ratio == 7) exit(0);", "crash", "called exit(0) in execute"),
    "signal to its group": ("kill(0, SIGKILL);", "crash", "signal"),
    "recursion": ("volatile char pad[999]; pad[0] = 1; if (ME.stress == 9) run(site); pad[1] = 1;", "crash", "SIGSEGV"),
    "one tick": (f"if (hex_tick(site) == 913) {CRASH}", "crash", "SIGSEGV"),
    "far place": (f"if (hex_position(site).y == 256) {CRASH}", "crash", "SIGSEGV"),
    "rare draw": (f"if (hex_random(site, 50000) == 7) {CRASH}", "crash", "SIGSEGV"),
    "bad log": ('if (ME.state == 3) hex_log(site, "%s", (char *)8);', "crash", "SIGSEGV"),
    "store into the world": ("if (ME.state == 3) *(uint64_t *)site->here_ = 0;", "crash", "SIGSEGV"),
    "heap": ("volatile char *volatile p = malloc(20); p[ME.state == 3 ? 20 : 0] = 1; free((void *)p);",
             "crash", "malloc"),
    "loop": ("if (ME.state == 200 && BURNS(HEX_DOWN)) for (;;) __asm__ volatile(\"\");", "hang", "hung in execute"),
    "wait": ("if (ME.state == 7) pause();", "hang", "hung in execute"),
    "crawl": ("usleep(5000);", "hang", "too slow"),
    "read": ("if (BURNS(HEX_UP) && BURNS(2 * HEX_UP)) VANISH;", "reach", "reads past its reach of 1"),
    "write": ("if (ME.heat == 63) hex_set(site, 3 * hex_side(1), ME);", "reach", "writes past its reach of 1"),
    "raw read": ("if ((uint16_t)site->here_[2] == HEX_AIR) VANISH;", "reach", "not through hex_get"),
    "parameter": ("if (ME.direction == HEX_TO_UP) hex_param(site, 2);", "misuse", "parameter"),
    "flood": ("for (int i = 0; i < 10 * ME.state; i++) VANISH;", "misuse", "more than 2048"),
    "counter": ("static int n; if (++n % 2) VANISH;", "state", "hidden state"),
    "late counter": ("static long n; if (++n > 1000000000) VANISH;", "state", "static variable"),
    "thread-local": ("static _Thread_local int n; if (++n % 1000 == 0) VANISH;", "state", "made again"),
    "first seen": ("static int first = -1; if (first < 0) first = ME.heat; if (ME.heat > first) VANISH;", "state",
                   "loaded afresh"),
    "scratch": ("static volatile int heat; heat = ME.heat; if (heat > 30) VANISH;", "state", "static variable"),
    "thread": ("if (syscall(SYS_gettid) != syscall(SYS_getpid)) VANISH;", "state", "several threads"),
    "rand": ("if (ME.state == 5 && rand() == 1) VANISH;", "state", "calls rand()"),
    "date": ("if (time(NULL) < 5) VANISH;", "state", "calls time()"),
    "date of loading": ("if ((ME.heat + born) % 2) VANISH;", "state", "loaded afresh"),
    "address": ("if ((uintptr_t)site->here_ / 8 % 2) VANISH;", "state", "address"),
    "uninitialised": ("volatile int open[6]; if (BURNS(HEX_UP)) open[2] = 0; if (open[2]) VANISH;", "state",
                      "not initialised"),
    "one uninitialised bit": ("volatile int open[4]; if (open[2] & 16) VANISH;", "state", "not initialised"),
}
BEFORE = {
    "thread": "#include <sys/syscall.h>",
    "date of loading": "static int born; __attribute__((constructor)) static void start(void) { born = time(NULL); }",
}


@plain_only
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_execute_is_found(build, fault):
    body, kind, words = FAULTS[fault]
    found = failure(build, plugin(body, before=BEFORE.get(fault, "")), kind, words, *(QUICK if kind == "hang" else ()))
    if fault not in ("crawl", "thread-local", "date of loading"):
        assert sum(cell != "outside" for cell in cells(found).values()) <= (9 if fault == "abort" else 2)


@plain_only
def test_a_fault_at_another_value_of_a_parameter_names_it(build):
    path = plugin("if (BURNS(hex_param(site, SIGHT) * HEX_UP)) VANISH;", ".reach = 2")
    found = failure(build, path, "reach", "needs .reach = 3")
    assert found["params"] == {"sight": "3"}
    assert "past its reach" in build.refusal("run", write("again.ini", found["config"]))
    assert check(build, path, "--set", "rule.trial.sight=2", "--worlds", 20)["sound"]


KERNELS = {
    "verdict": (f"hex_row_become(row, {OPEN} & (hex_row_get(row, HEX_PLANE_STATE, 0) != 99), 0);",
                "kernel", "disagrees"),
    "value": (f"hex_row_put(row, HEX_PLANE_BLOCK, {OPEN}, hex_lanes_of(HEX_AIR));", "kernel", "disagrees"),
    "sleep": (f"hex_row_become(row, {OPEN}, 0); hex_row_tick(row, hex_lanes_of(-1));", "kernel", "may sleep"),
    "reach": (f"hex_row_become(row, {OPEN} & ~hex_row_is(row, 2 * HEX_UP, 9), 0);", "reach", "row kernel"),
    "crash": (CRASH, "crash", "in its row kernel ("),
    "move": (f"hex_row_become(row, {OPEN}, 0); hex_row_move(row, {OPEN} & HEX_TO_UP);", "kernel", "disagrees"),
    "kept": (f"hex_row_leave(row, {OPEN} & (hex_row_get(row, HEX_PLANE_STATE, 0) != 99));", "kernel", "disagrees"),
}


@not_under_tsan
@pytest.mark.parametrize("fault", KERNELS)
def test_a_fault_in_a_row_kernel_is_found(build, fault):
    kernel, kind, words = KERNELS[fault]
    assert len(cells(failure(build, plugin(DRY, kernel=kernel), kind, words))) <= 2


@plain_only
def test_the_config_of_a_disagreement_gives_two_worlds(build):
    config = write("again.ini", check(build, plugin(DRY, kernel=KERNELS["verdict"][0]))["failure"]["config"])
    assert build.run(config, 1)["hash"] != build.run(config, 1, "--set", "engine.row_kernels=false")["hash"]


@plain_only
def test_each_instruction_set_of_a_kernel_is_compared(build):
    good = f"HEX_KERNEL(good, row) {{ hex_row_become(row, {OPEN}, HEX_AIR); }}\nHEX_KERNEL(bad, row) {{}}\n"

    def mixed(bad):
        variants = ", ".join("bad_loop_" if i == bad else "good_loop_" for i in range(3))
        kernel = f"{good}static const hex_kernel mixed = {{HEX_KERNEL_VERSION, {{{variants}}}}};"
        return plugin(DRY, ".kernel = &mixed", kernel, flags=["-DHEX_LANES=16"])

    names = check(build, mixed(None), "--worlds", 9)["kernels"]
    assert names[0] == "scalar"
    for index, name in enumerate(names):
        failure(build, mixed(index), "kernel", f"({name})")


@plain_only
def test_a_kernel_may_leave_cells_to_execute_and_tell_many_blocks_apart(build):
    many = ", ".join(f'{{.name = "b{n}", .id = {10 + 12 * n}, .phase = {n % 3}}}' for n in range(20))
    path = plugin("if (hex_gives_way(site, HEX_UP)) VANISH;", ".blocks = HEX_LIST(many), ",
                  f"static const hex_block many[] = {{{many}}};", "hex_row_leave(row, hex_row_gives_way(row, HEX_UP));")
    report = check(build, path, "--worlds", 12)
    assert report["sound"] and report["writes"] > 0 and report["kernels"], report


NEAR = '.near = "fire"'
FILTERS = {
    "or heat": ("if (fires(site) || ME.heat > 60) VANISH;", NEAR),
    "farther": ("if (fires(site) || BURNS(hex_side(1) + HEX_UP)) VANISH;", NEAR),
    "opposite": ("if (!fires(site)) VANISH;", NEAR),
    "out of step": ("if (hex_tick(site) % 4 == 1) VANISH;", ".every = 2"),
}


@not_under_tsan
@pytest.mark.parametrize("fault", FILTERS)
def test_a_filter_that_contradicts_execute_is_found(build, fault):
    found = failure(build, plugin(*FILTERS[fault]), "filter", FILTERS[fault][1], "--worlds", 12)
    assert sum(cell != "outside" for cell in cells(found).values()) <= 2
    assert found["details"][0].startswith("execute writes here: air")


SOUND = {
    "filter and test agree": ("if (fires(site) > 1) VANISH;", NEAR),
    "filter in place of a test": ("if (hex_chance(site, 0.1)) VANISH;", NEAR),
    "filter and another test": (DRY, NEAR),
    "filter that execute needs": ("if (ME.heat / fires(site) > 9) VANISH;", NEAR),
    "chance and period": (DRY, ".chance = 0.01, .every = 1000"),
    "two periods": ("if (hex_tick(site) % 100 == 1) VANISH;", ".every = 3"),
    "table made on first use": ("static int half[256]; if (!half[ME.state]) half[ME.state] = ME.state / 2 + 1;"
                                "if (half[ME.state] > 9) VANISH;",),
    "heap of its own": ("char *volatile p = calloc(4, 1); p = realloc(p, 99); p[98] = ME.heat; if (p[98] > 9) VANISH;"
                        'free(p); p = strdup("text"); free(p);',),
    "log": (f'hex_log(site, "heat %d", ME.heat); {DRY}',),
    "write that is cancelled": ("hex_become(site, HEX_UP, HEX_NO_BLOCK);",),
}


@plain_only
@pytest.mark.parametrize("case", SOUND)
def test_what_only_looks_like_a_fault_passes(build, case):
    assert check(build, plugin(*SOUND[case]), "--worlds", 40)["failure"] is None


@plain_only
def test_what_a_plugin_prints_stays_out_of_the_report(build):
    report = check(build, plugin(f'puts("\\033[2Jhello"); fputs("hello\\n", stderr); {DRY}'), "--worlds", 9)
    assert report["sound"] and len(report["notes"]) == 1 and report["notes"][0].endswith("hello")
    assert "\033" not in report["notes"][0]


@not_under_tsan
@pytest.mark.parametrize("body, words", [(CRASH, "crashed"), ("exit(0);", "exit"), ("pause();", "hung")])
def test_a_bad_constructor_is_refused(build, body, words):
    path = plugin(DRY, before=f"__attribute__((constructor)) static void start(void) {{ {body} }}")
    assert words in build.refusal("check", path)


@plain_only
def test_each_rule_of_a_plugin_is_tried_and_named(build):
    source = """static const hex_block blocks[] = {{"egg"}, {"hen", .id = 2}, {"fox", .id = 3000}};
        static void rest(hex_site *site) {}
        static void hunt(hex_site *site) { if (hex_get(site, HEX_HERE).state == 4) hex_get(site, 5 * HEX_UP); }
        static const hex_rule rules[] = {{"sit", "water", rest}, {"hunt", "fox", hunt, .reach = 4}};
        HEX_PLUGIN(.block = "egg", .execute = rest, .blocks = HEX_LIST(blocks), .rules = HEX_LIST(rules));"""
    found = failure(build, compile_plugin("farm.so", source), "reach", "past the widest")
    assert (found["rule"], cells(found)) == ("[rule.farm] hunt", {"here": "fox, state 4"})


@not_under_tsan
def test_a_config_gives_the_blocks_and_the_parameters(build):
    path = plugin(f"if (BURNS(HEX_UP) && hex_properties_of(site, hex_param(site, FIRE))->density == 77) {CRASH}")
    config = write("scene.ini", "[world]\nsize = 9 9 9\n[rule.water]\n[rule.sand]\n[block.ember]\ndensity = 77\n"
                                "[rule.dry]\nfile = elsewhere/trial.so\nfire = ember\n")
    assert check(build, path, "--worlds", 9)["sound"]
    found = failure(build, path, "crash", "SIGSEGV", "--config", config)
    assert (found["rule"], cells(found)) == ("[rule.dry]", {"here": "water", "up": "ember"})
    assert "crashed" in build.refusal("run", write("again.ini", found["config"]))


@plain_only
def test_a_plugin_of_blocks_alone_is_sound(build):
    source = 'static const hex_block blocks[] = {{"tile"}}; HEX_PLUGIN(.blocks = HEX_LIST(blocks));'
    assert check(build, compile_plugin("a b.so", source))["sound"]


@not_under_tsan
def test_what_cannot_be_checked_is_refused(build):
    water = build.plugin("water")
    assert "missing.so" in build.refusal("check", "missing.so")
    assert "text.so" in build.refusal("check", write("text.so", "not a library"))
    assert "missing.ini" in build.refusal("check", water, "--config", "missing.ini")
    assert "friction" in build.refusal("check", water, "--set", "rule.water.frcition=1")
    for wrong in ([], [water, water], [water, "--worlds", 0], [water, "--seed", "x"]):
        build.refusal("check", *wrong, status=2)
