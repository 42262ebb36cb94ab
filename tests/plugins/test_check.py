"""`hexworld check` as a command: its options, its report, and what it refuses."""

import subprocess
from pathlib import Path

import pytest
from check_reports import CRASH, DRY, cells, check, failure, not_under_tsan, plugin
from harness import ROOT, compile_plugin, plain_only, write

SHIPPED = sorted([*ROOT.glob("plugins/*.c"), *ROOT.glob("examples/*.c")])


@plain_only
@pytest.mark.parametrize("source", SHIPPED, ids=lambda p: p.stem)
@pytest.mark.sample(every=6)
def test_every_shipped_plugin_is_sound(build, source):
    report = check(build, build.folder / source.parent.name / f"{source.stem}.so", "--worlds", 48)
    assert report["sound"] and not report["notes"], report
    only_asks = source.stem in ("ice", "rigid", "lift", "door")  # the host moves their pieces
    assert (report["writes"] > 0) != only_asks and (report["kernels"] or source.stem == "lift"), report


@plain_only
def test_a_plugin_of_the_first_release_is_checked(build):
    released = ROOT / "tests/compat/released"
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-Wno-psabi", "-DREVISION=1", f"-I{released}/abi1",
                    released / "survey.c", "-o", "survey.so"], check=True)
    report = check(build, "survey.so", "--worlds", 12)
    assert report["sound"] and report["writes"] > 0 and not report["kernels"], report


def test_it_says_what_a_rule_makes_and_destroys(build):
    petrify, flow = (check(build, build.plugin(name), "--worlds", 4) for name in ("petrify", "flow"))
    assert (petrify["makes"], petrify["destroys"]) == (["earth"], ["water"])
    assert (flow["makes"], flow["destroys"]) == ([], []) and flow["kernels"]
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
