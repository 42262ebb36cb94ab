"""Builds small plugins, and reads what `hexworld check` says of them."""

import json

import pytest
from harness import compile_plugin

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

not_under_tsan = pytest.mark.parametrize("build", ["plain", "asan"], indirect=True)


def plugin_source(body, members="", before=""):
    """A rule for water, whose `execute` has this body."""
    return f"""{PRELUDE}{before}
static void run(hex_site *site) {{ {body} }}
HEX_PLUGIN(.block = "water", .execute = run, .params = HEX_LIST(params), {members});"""


def plugin(body, members="", before="", flags=()):
    return compile_plugin("trial.so", plugin_source(body, members, before), "-w", *flags)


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
