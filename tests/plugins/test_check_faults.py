"""`hexworld check`, on each kind of fault in `execute` or a filter, and on sound rules that look like them."""

import pytest
from check_reports import CRASH, DRY, cells, check, failure, not_under_tsan, plugin
from harness import plain_only, write

QUICK = ("--set", "plugins.time_limit=0.5")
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
@pytest.mark.sample(every=4)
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
@pytest.mark.sample(every=3)
def test_what_only_looks_like_a_fault_passes(build, case):
    assert check(build, plugin(*SOUND[case]), "--worlds", 40)["failure"] is None
