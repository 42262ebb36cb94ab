"""`hexworld check` compares a plugin's kernels with its `execute`."""

from pathlib import Path

import pytest
from check_reports import CRASH, DRY, cells, check, failure, not_under_tsan, plugin, plugin_source
from compare_rules import build_plugin
from harness import ROOT, plain_only, write

# What the kernels are made from, where `execute` is DRY.
OTHERS = {
    "verdict": (f"if (ME.state != 99) {DRY}", "disagrees"),
    "value": ("if (IS(HEX_UP, HEX_AIR)) hex_set(site, HEX_HERE, hex_fresh(site, HEX_AIR));", "disagrees"),
    "sleep": (f"hex_tick(site); {DRY}", "may sleep"),
    "move": ("if (IS(HEX_UP, HEX_AIR)) hex_swap(site, HEX_UP);", "disagrees"),
}


def with_kernels_of(build, body):
    one, other = (Path(write(name, "#include <hexworld/plugin.h>\n" + plugin_source(text))).resolve()
                  for name, text in (("trial.c", DRY), ("other.c", body)))
    return build_plugin(build.folder, one, other)


def with_variant(index, body):
    """Its one kernel is for one instruction set, and is written by hand."""
    kernels = f"""#include "tick/kernel.h"
        static void prepare(void *constants, const hex_kernel_settings *settings) {{}}
        static void rows(hex_kernel_job *job) {{ {body} }}
        static const hex_kernel kernel = {{.constants_size = 64, .below = HALO, .above = HALO, .prepare = prepare,
                                          .variants[{index}] = rows}}, *const kernels[] = {{&kernel}};
        const hex_kernel_list hexworld_kernels = {{HEX_KERNEL_VERSION, 1, kernels}};"""
    return plugin(DRY, before=kernels, flags=[f"-I{ROOT}/core"])


@not_under_tsan
@pytest.mark.parametrize("fault", OTHERS)
def test_the_kernel_of_another_rule_is_found_out(build, fault):
    body, words = OTHERS[fault]
    assert len(cells(failure(build, with_kernels_of(build, body), "kernel", words))) <= 2


@plain_only
def test_the_config_of_a_disagreement_gives_two_worlds(build):
    config = write("again.ini", check(build, with_kernels_of(build, OTHERS["verdict"][0]))["failure"]["config"])
    assert build.run(config, 1)["hash"] != build.run(config, 1, "--set", "engine.row_kernels=false")["hash"]


@plain_only
def test_a_rule_s_own_kernels_agree_in_each_instruction_set_of_the_machine(build):
    report = check(build, with_kernels_of(build, DRY), "--worlds", 9)
    assert report["sound"] and not report["notes"] and report["kernels"] == build.instruction_sets()


@plain_only
def test_each_instruction_set_of_a_kernel_is_compared(build):
    for index, name in enumerate(build.instruction_sets()):
        found = failure(build, with_variant(index, ""), "kernel", f"({name})")
        assert cells(found) == {"here": "water"}
        assert found["details"] == ["execute leaves here: air", "the kernel leaves here: water"]


@not_under_tsan
def test_a_crash_in_a_kernel_is_found(build):
    assert len(cells(failure(build, with_variant(0, CRASH), "crash", "in its row kernel (scalar)"))) <= 2
