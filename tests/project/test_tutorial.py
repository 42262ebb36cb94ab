"""Follows docs/plugins.md as a reader would: its files are built, its commands run, and its claims hold."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, compile_plugin, plain_only, wait_for, write
from scenes import distance, prism

GARDEN = "garden.ini"
PAGE, REFERENCE = (ROOT / "docs/plugins.md").read_text().split("\n## Reference\n")
STEPS = {heading: re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
         for heading, text in re.findall(r"^### (.*?)\n(.*?)(?=^##|\Z)", PAGE, re.DOTALL | re.MULTILINE)}

# The pond is a prism of radius 8 and height 2. Its bed and its rim touch it.
WET_ROCK = len(prism(8, 0, 0)) + 2 * 6 * 9

# What is tested here is the page. The sanitizers see the commands in their own tests.
pytestmark = plain_only


def blocks(heading, *kinds):
    return [text for kind, text in STEPS[heading] if kind in kinds]


def commands(heading):
    return "".join(blocks(heading, "sh")).splitlines()


def save(source):
    """Under the name with which its first comment begins."""
    return write(re.match(r"/\* (\S+):", source)[1], source)


def shell(build, command):
    paths = {"PATH": f"{build.hexworld.parent}:{os.environ['PATH']}",
             "PKG_CONFIG_PATH": str(build.folder / "meson-uninstalled")}
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, env=os.environ | paths)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def follow(build, last):
    """Leaves the folder as it is at the end of a step."""
    headings = list(STEPS)[:list(STEPS).index(last) + 1]
    write(GARDEN, "\n".join(text for heading in headings for text in blocks(heading, "ini")))
    for name in {save(source) for heading in headings for source in blocks(heading, "c", "cpp")}:
        built = shell(build, f"hexworld build {name}")
        assert "warning" not in built.stdout + built.stderr


def count(build, block, ticks, *options):
    return build.run(GARDEN, ticks, *options)["counts"].get(block, 0)


@pytest.mark.usefixtures("build")
def test_every_block_of_the_page_is_in_a_step_that_is_followed_here():
    followed = set(re.findall(r'follow\(build, "(.*?)"\)', Path(__file__).read_text()))
    assert followed == {heading for heading, found in STEPS.items() if found}
    kinds = [kind for found in STEPS.values() for kind, _ in found]
    assert set(kinds) == {"c", "cpp", "ini", "sh"} and 2 * len(kinds) == PAGE.count("```")


def append_to_garden(heading):
    write(GARDEN, "\n".join([Path(GARDEN).read_text(), *blocks(heading, "ini")]))


def test_sugar_sinks_in_the_pond_and_dissolves_once_the_reaction_is_saved(build, serve, monkeypatch):
    monkeypatch.setenv("CC", "no-compiler")
    follow(build, "A material")
    play, paint = commands("A material")
    assert play == f"hexworld play {GARDEN}"
    world = serve(GARDEN, "--paused")
    grains = json.loads(shell(build, f"{paint} --socket {world.path}").stdout)["painted"]
    world.call("step", ticks=100)
    assert world.count("sugar") == grains > 50 and world.call("cell", at=[24, 2, 24])["block"] == "sugar"
    follow(build, "A reaction")
    wait_for(lambda: world.call("reactions"))
    world.call("step", ticks=1500)
    ratios = bytes.fromhex(world.call("field", name="ratio", box=[0, 0, 0, 47, 23, 47])["data"])
    assert world.count("sugar") == 0 and sum(ratios) == 8 * grains


def test_the_first_rule_reaches_the_open_world_when_it_is_saved(build, serve):
    step = "A first rule"
    new, make, check = commands(step)
    (source,) = blocks(step, "c")
    follow(build, "A reaction")
    world = serve(GARDEN)
    shell(build, new)
    append_to_garden(step)
    wait_for(lambda: world.rule("moss").get("generation") == 1)
    assert not world.count("moss")
    save(source)
    wait_for(lambda: world.count("moss") == WET_ROCK)
    shell(build, f"{make} && {check}")

    save(source.replace("    if (", "    *(volatile int *)0 = 1;\n    if ("))
    wait_for(lambda: "SIGSEGV" in (world.rule("moss")["error"] or ""))
    world.call("paint", block="rock", sphere="24 1 24 0")
    wait_for(lambda: world.count("moss") == WET_ROCK)


def test_moss_covers_the_pond_s_bed_and_rim_in_one_tick(build):
    follow(build, "A first rule")
    moss = build.where("moss", GARDEN, 1)
    assert len(moss) == WET_ROCK and build.run(GARDEN, 1)["at_rest"]
    assert {(y, distance(x - z // 2 - 12, z - 24) == 9) for x, y, z in moss} == {(1, False), (2, True), (3, True)}


def test_moss_creeps_over_open_rock_at_its_rate(build):
    follow(build, "Parameters")
    crept = [count(build, "moss", 40, "--set", f"rule.creep.rate={rate}") for rate in (0, 0.01)]
    assert WET_ROCK == crept[0] < crept[1] < count(build, "moss", 40)
    top = {at for at in build.where("moss", GARDEN, 5000, "--until-rest") if at[1] == 3}
    assert len(top) == 48 * 48 - len(prism(8, 0, 0))
    assert "rate" in build.refusal("run", GARDEN, "--set", "rule.creep.rate=2")


@pytest.mark.slow
def test_moss_ripens_in_100_ticks_and_a_tenth_of_it_flowers(build):
    follow(build, "State")
    assert count(build, "flower", 100) == 0 < count(build, "flower", 101)
    end = build.cells(GARDEN, 5000, "--until-rest")
    assert {cell["state"] for cell in end.values() if cell["block"] == "moss"} == {"100"}
    flowers = sum(cell["block"] == "flower" for cell in end.values())
    assert flowers == pytest.approx(0.1 * (48 * 48 - len(prism(8, 0, 0))), rel=0.2)
    assert build.run(GARDEN, 5000, "--until-rest")["at_rest"]


@pytest.mark.slow
def test_filters_turn_a_quarter_of_the_wet_rock_in_each_tick(build):
    follow(build, "Filters")
    grown = [count(build, "moss", ticks, "--set", "rule.creep.enabled=false") for ticks in (1, 2, 100)]
    assert grown[:2] == pytest.approx([WET_ROCK * (1 - 0.75**ticks) for ticks in (1, 2)], abs=25)
    assert grown[2] == WET_ROCK


@pytest.mark.slow
def test_each_flower_that_wilts_is_counted_and_a_few_are_logged(build):
    follow(build, "Counters and logs")
    flowers = count(build, "flower", 5000, "--until-rest", "--set", "rule.wilt.enabled=false")
    (run,) = commands("Counters and logs")
    done = shell(build, run)
    assert re.search(rf"\b{flowers} +wilted", done.stdout) and re.search(r"\b0 +flower", done.stdout)
    lines = [line for line in done.stderr.splitlines() if "wilted at age 200" in line]
    assert 0 < len(lines) < flowers and re.search(r"wilt\b.*\(\d+, 4, \d+\).*tick \d+", lines[0])


@pytest.mark.slow
def test_honey_sinks_and_spreads_over_the_pond_s_bed(build):
    follow(build, "Moving things")
    start, end = (build.where("honey", GARDEN, ticks, "--until-rest") for ticks in (0, 5000))
    assert len(end) == len(start) > 50 and {y for _, y, _ in end} == {2}


@pytest.mark.slow
def test_hail_in_c_plus_plus_falls_and_is_gone_however_it_is_built(build):
    follow(build, "C++")
    start, fallen = (build.where("hail", GARDEN, ticks) for ticks in (0, 10))
    assert len(start) > 50 and fallen == {(x, y - 10, z) for x, y, z in start if (x, y - 1, z) not in start}
    end = build.run(GARDEN, 25)
    Path("hail.so").unlink()
    (by_hand,) = commands("C++")
    assert not shell(build, f"{by_hand} -Wall -Wextra").stderr
    assert end["counts"]["hail"] == 0 and build.run(GARDEN, 25)["hash"] == end["hash"]


def test_the_helpers_that_look_around_cover_the_prism_that_the_reference_says(scene):
    compile_plugin("probe.so", """
        static const hex_parameter params[] = {{.name = "radius"}, {.name = "sum", .type = HEX_COUNTER, .text = "sum"}};
        static void probe(hex_site *site) {
            int radius = hex_param(site, 0);
            hex_count(site, hex_param(site, 1), hex_blocks_within(site, radius, HEX_AIR));
            HEX_FOR_WITHIN (at, radius) hex_become(site, at, hex_get(site, HEX_HERE).block);
        }
        HEX_PLUGIN(.block = "seed", .execute = probe, .reach = 4, .params = HEX_LIST(params));""")
    scene.configure("[block.seed]\n[rule.probe]\nfile = ./probe.so")
    scene.paint("air", prism(5, -5, 5))
    scene.paint("seed", {(0, 0, 0)})
    for radius, cells in ((0, 1), (1, 21), (2, 95), (4, 549)):
        end = scene.run(1, f"rule.probe.radius={radius}")
        assert end.where("seed") == prism(radius, -radius, radius) and end.counters["sum"] == cells - 1


@pytest.mark.usefixtures("build")
def test_the_code_in_the_reference_compiles():
    snippets = re.findall(r"^```c\n(.*?)^```", REFERENCE, re.DOTALL | re.MULTILINE)
    assert len(snippets) == REFERENCE.count("```") // 2 > 0
    for number, code in enumerate(snippets):
        function = code if "static void" in code else f"static void rule(hex_site *site) {{\n{code}}}"
        compile_plugin(f"snippet{number}.so", function, "-Wall", "-Werror", "-Wno-unused-function")
