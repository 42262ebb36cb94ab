"""Random rules give the same through their generated kernels as through `execute`."""

from pathlib import Path

import pytest
from compare_rules import build_plugin, compare, compare_seeds, describe, summarise
from harness import compile_plugin, plain_only, write
from random_rules import source

RULE = """
static const hex_parameter params[] = {{.name = "counter", .type = HEX_COUNTER, .text = "a"}};
static void run(hex_site *site) {
    hex_cell cell = hex_get(site, HEX_HERE);
    if (cell.state & 1) { %s return; }
    cell.state += (uint8_t)hex_random(site, 100);
    hex_set(site, HEX_HERE, cell);
    hex_count(site, hex_param(site, 0), 1);
    %s
}
HEX_PLUGIN(.block = "air", .execute = run, .params = HEX_LIST(params));
"""
RARELY = "if (hex_get(site, HEX_UP).state == 200)"


@pytest.mark.parametrize("seed", [1, 21, 41])
def test_no_random_rule_differs_and_most_calls_run_as_vectors(build, seed):
    seeds = range(seed, seed + 20)
    results = compare_seeds(build.folder, Path.cwd(), seeds)
    assert len(results) == len(seeds)
    assert not "\n".join(describe(result, seeds) for result in results if result.difference)
    assert sum(result.writes > 0 and not result.faults for result in results) >= 15, summarise(results)
    assert sum(2 * result.vector_calls > result.calls for result in results) > 10, summarise(results)


@plain_only
@pytest.mark.parametrize("idle, busy, words", [
    ("", f"{RARELY} hex_halt(site);", "execute leaves {block"),
    ("", f"{RARELY} hex_count(site, hex_param(site, 0), 1);", "a counter: execute gives"),
    (f"{RARELY} hex_draw(site);", "", "with execute it may sleep, with the kernel it stays awake"),
    (f"{RARELY} hex_get(site, 2 * HEX_UP);", "", "went past its reach"),
    (f"{RARELY} hex_log(site, \"seen\");", "", "log: execute gives"),
], ids=["write", "count", "sleep", "fault", "log"])
def test_the_comparison_tells_two_rules_apart(build, idle, busy, words):
    plugins = compile_plugin("one.so", RULE % ("", "")), compile_plugin("other.so", RULE % (idle, busy))
    assert not compare(build.folder, plugins[0], plugins[0])[0].difference
    assert words in compare(build.folder, *plugins)[0].difference


@plain_only
def test_the_comparison_finds_the_kernel_of_another_rule(build):
    one, other = (Path(write(f"{name}.c", "#include <hexworld/plugin.h>\n" + RULE % (idle, "")))
                  for name, idle in {"one": "", "other": f"{RARELY} hex_draw(site);"}.items())
    assert "sleep of (" in compare(build.folder, build_plugin(build.folder, one, other))[0].difference


def test_a_rule_is_the_same_alone_as_among_others():
    lines, _ = source.rule(7)
    assert "\n".join(lines) in source.plugin([7]) and "\n".join(lines) in source.plugin(range(5, 10))
