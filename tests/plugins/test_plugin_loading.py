"""Loading plugins: what they can declare, and what is refused."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, compile_plugin, write

WORLD = "[world]\nsize = 8 8 8\n[plugins]\npath = plugins\n"
ONE_CELL = "[block.air]\nconductivity = 0\n[block.wall]\n[shape.dot]\nblock = wall\nsphere = 4 4 4 0\n"
IDLE = "static void idle(hex_site *site) { (void)site; }\n"


def test_parameters_properties_and_tags_reach_the_rule(build):
    compile_plugin("plugins/probe.so", """
        static const hex_parameter params[] = {
            {.name = "number", .value = 3, .min = -5, .max = 5}, {.name = "flag", .type = HEX_BOOLEAN},
            {.name = "share", .type = HEX_DECIMAL, .value = 0.25},
            {.name = "other", .type = HEX_BLOCK, .text = "earth"}, {.name = "tint", .type = HEX_IMPURITY},
            {.name = "tag", .type = HEX_TAG, .text = "hardness"}, {.name = "sum", .type = HEX_COUNTER, .text = "sum"}};
        static void probe(hex_site *site) {
            int other = hex_param(site, 3), sum = hex_param(site, 6);
            hex_count(site, sum, hex_param(site, 0) + 10 * hex_param(site, 1) + 800 * hex_param(site, 2) / HEX_ONE);
            hex_count(site, sum, 1000 * hex_tag_of(site, other, hex_param(site, 5)) + 10000 * hex_param(site, 4));
            hex_count(site, sum, 100000 * hex_properties_of(site, other)->density);
            hex_become(site, HEX_HERE, HEX_AIR);
        }
        HEX_PLUGIN(.block = "wall", .execute = probe, .params = HEX_LIST(params));""")
    config = write("scene.ini", WORLD + ONE_CELL + "[rule.probe]\n[impurity.ink]\n")

    def total(*settings):
        return build.run(config, 1, *(f"--set={setting}" for setting in settings))["counters"]["sum"]

    assert total() == 203
    assert total("rule.earth.enabled=no") == 180002203
    assert total("rule.probe.number=-1", "rule.probe.flag=yes", "rule.probe.share=0.75", "rule.probe.tint=ink",
                 "rule.probe.other=wall", "block.wall.density=4", "block.wall.tag.hardness=7") == 417609


def test_one_plugin_brings_several_blocks_and_rules_and_the_first_rule_to_write_has_the_cell(build):
    compile_plugin("plugins/cycle.so", """
        static const hex_block blocks[] = {{.name = "head"}, {.name = "tail", .id = 300, .heat = HEX_ZERO}};
        static const hex_parameter params[] = {{.name = "to", .type = HEX_BLOCK, .text = "head"},
                                               {.name = "then", .type = HEX_BLOCK, .text = "tail"}};
        static void wake(hex_site *site) { hex_become(site, HEX_HERE, hex_param(site, 0)); }
        static void tire(hex_site *site) { hex_set(site, HEX_HERE, hex_fresh(site, hex_param(site, 1))); }
        static const hex_rule rules[] = {{.name = "a", .block = "wall", .execute = wake},
                                         {.name = "b", .block = "wall", .execute = tire},
                                         {.name = "c", .block = "head", .execute = tire}};
        HEX_PLUGIN(.params = HEX_LIST(params), .blocks = HEX_LIST(blocks), .rules = HEX_LIST(rules));""")
    config = write("scene.ini", WORLD + ONE_CELL + "[rule.cycle]\n")
    seen = [build.cells(config, ticks)[4, 4, 4] for ticks in (1, 2)]
    assert [(cell["block"], cell["heat"]) for cell in seen] == [("head", "20"), ("tail", "0")]


def test_decimals_are_written_plainly_and_hex_zero_is_a_true_zero(build, serve):
    compile_plugin("plugins/fade.so", """
        static const hex_block blocks[] = {{.name = "ash", .color = HEX_ZERO, .opacity = 0.25, .glow = 0.5}};
        static void fade(hex_site *site) { if (hex_chance(site, 0.5)) hex_become(site, HEX_HERE, HEX_AIR); }
        static const hex_rule rules[] = {{.name = "never", .block = "ash", .execute = fade, .chance = HEX_ZERO},
                                         {.name = "seldom", .block = "ash", .execute = fade, .chance = 1e-9}};
        HEX_PLUGIN(.block = "ash", .execute = fade, .chance = 0.5, .blocks = HEX_LIST(blocks),
                   .rules = HEX_LIST(rules));""")
    daemon = serve(write("scene.ini", WORLD + "[rule.fade]\n[shape.all]\nblock = ash\nbox = 0 0 0 7 7 7"), "--paused")
    ash = next(block for block in daemon.call("blocks") if block["name"] == "ash")
    assert (ash["color"], ash["opacity"], ash["glow"]) == ("#000000", 0.25, 0.5)
    daemon.call("step")
    assert 350 < daemon.count("ash") < 420


def test_a_moved_cell_arrives_changed(build):
    compile_plugin("plugins/age.so", """
        static void age(hex_site *site) {
            hex_cell cell = hex_get(site, HEX_HERE);
            cell.state++, cell.heat += 30, cell.ratio = 5;
            hex_move(site, HEX_UP, cell);
        }
        HEX_PLUGIN(.block = "wall", .execute = age);""")
    cells = build.cells(write("scene.ini", WORLD + ONE_CELL + "[rule.age]\n"), 9)
    assert [(at, cell["state"], cell["heat"], cell["ratio"]) for at, cell in cells.items()] == [
        ((4, 7, 4), "3", "63", "0")
    ]


def test_the_plugin_path_is_relative_to_the_config_and_comes_before_the_shipped_plugins(build):
    compile_plugin("far away/plugins/water.so", 'static const hex_block b[] = {{.name = "mine"}};'
                   "HEX_PLUGIN(.blocks = HEX_LIST(b));")
    config = write("far away/scene.ini", WORLD + "[rule.water]\n[rule.ground]\nfile = earth.so\n")
    assert set(build.run(config, 0)["counts"]) == {"air", "earth", "mine"}


def test_a_rule_whose_block_is_not_loaded_is_idle_with_a_warning(build):
    done = build.call("run", write("scene.ini", WORLD + "[rule.flow]\n"), "--json")
    assert json.loads(done.stdout)["at_rest"]
    assert 'scene.ini:5: [rule.flow] needs block "water", which is not loaded' in done.stderr


UNSOUND = [
    ('static const hex_parameter p[] = {{.name = "n", .value = 0.5}};HEX_PLUGIN(.params = HEX_LIST(p));',
     "add .type = HEX_DECIMAL"),
    ("int answer = 42;", "is not a hexworld plugin"),
    ('void gone(hex_site *);\nHEX_PLUGIN(.block = "a", .execute = gone);', "undefined symbol: gone"),
    ("const hex_plugin hexworld_plugin = {HEX_ABI + 1, sizeof(hex_plugin)};", "was built for a newer hexworld"),
    ('HEX_PLUGIN(.block = "a");', "has no .execute"),
    (IDLE + 'HEX_PLUGIN(.block = "a", .execute = idle, .reach = 5);', ".reach is 5; use 1 to 4"),
    (IDLE + 'HEX_PLUGIN(.block = (char *)8, .execute = idle);', "crashed as it was loaded"),
    ('static const hex_parameter p[] = {{.name = "file"}};HEX_PLUGIN(.params = HEX_LIST(p));', "every rule has that"),
    ('static const hex_parameter p[] = {{.name = "n", .min = 1, .max = 2}};HEX_PLUGIN(.params = HEX_LIST(p));',
     'parameter "n": its default, 0, is not from 1 to 2'),
    ('static const hex_block b[] = {{.name = "mud", .id = 2}};HEX_PLUGIN(.blocks = HEX_LIST(b));',
     'block "mud": it asks for id 2, which block "water" has'),
    ('static const hex_block b[] = {{.name = "water"}};HEX_PLUGIN(.blocks = HEX_LIST(b));', "plugins/water.so"),
    ("void _exit(int);__attribute__((constructor)) static void f(void) { _exit(0); }", "ended the process"),
    ("__attribute__((constructor)) static void f(void) { for (;;); }", "hung for 3 seconds"),
]


def test_an_unsound_plugin_is_refused_with_its_cause(build):
    config = write("scene.ini", WORLD + "[rule.water]\n[rule.bad]\n")
    for source, cause in UNSOUND:
        compile_plugin("plugins/bad.so", source)
        message = build.refusal("run", config)
        assert "plugins/bad.so: " in message and cause in message


def test_a_file_that_is_no_whole_library_is_refused(build):
    config = write("scene.ini", WORLD + "[rule.bad]\n")
    whole = compile_plugin("plugins/bad.so", "HEX_PLUGIN(.help = 0);").read_bytes()
    for size in (3, 63, 64, 1000, len(whole) // 2, len(whole) - 1):
        Path("plugins/bad.so").write_bytes(whole[:size])
        assert "plugins/bad.so: is cut short" in build.refusal("run", config)
    for data, cause in [(b"", "is empty"), (b"int x;", "not a shared"), (whole[:18] + b"\2" + whole[19:], "machine")]:
        Path("plugins/bad.so").write_bytes(data)
        assert cause in build.refusal("run", config)


def test_a_rule_that_goes_past_its_reach_fails_the_run(build):
    compile_plugin("plugins/far.so", "static void far(hex_site *site) { hex_swap(site, 2 * HEX_UP); }"
                   'HEX_PLUGIN(.block = "wall", .execute = far);')
    message = build.refusal("run", write("scene.ini", WORLD + ONE_CELL + "[rule.far]\n"))
    assert "[rule.far] at (4, 4, 4), tick 0: went past its reach" in message


def test_a_shorter_descriptor_loads_and_kernels_of_another_version_are_passed_over(build):
    compile_plugin("plugins/old.so", """
        #include "tick/kernel.h"
        static void rise(hex_site *site) { hex_swap(site, HEX_UP); }
        const hex_kernel_list hexworld_kernels = {HEX_KERNEL_VERSION + 1, 1, (void *)8};
        const hex_plugin hexworld_plugin = {HEX_ABI, offsetof(hex_plugin, reach), "wall", rise, (void *)8, 99};""",
                   f"-I{ROOT}/core")
    assert build.where("wall", write("scene.ini", WORLD + ONE_CELL + "[rule.old]\n"), 2) == {(4, 6, 4)}


def test_a_shipped_rule_can_be_built_as_cpp(build):
    Path("plugins").mkdir()
    command = ["c++", "-std=c++20", "-shared", "-fPIC", "-O2", f"-I{ROOT}/core/include", "-x", "c++"]
    subprocess.run([*command, ROOT / "plugins/flow.c", "-o", "plugins/flow.so"], check=True)
    rain = "[rule.flow]\n[block.water]\n[shape.rain]\nblock = water\nsphere = 4 4 4 2\n"
    ours, shipped = write("ours.ini", WORLD + rain), write("shipped.ini", WORLD.split("[plugins]")[0] + rain)
    assert build.run(ours, 9)["hash"] == build.run(shipped, 9)["hash"] != build.run(shipped, 0)["hash"]


def test_weights_whose_sum_is_past_an_int_keep_their_shares(build):
    compile_plugin("plugins/pick.so", """
        static void pick(hex_site *site) {
            hex_cell cell = hex_get(site, HEX_HERE);
            cell.state = hex_pick_weighted(site, (const int[]){2000000000, -5, 1000000000, 2000000000}, 4);
            hex_set(site, HEX_HERE, cell);
        }
        HEX_PLUGIN(.block = "wall", .execute = pick);""")
    config = write("scene.ini", WORLD + "[rule.pick]\n[block.wall]\n[shape.all]\nblock = wall\nbox = 0 0 0 7 7 7")
    picks = [int(cell["state"]) for cell in build.cells(config, 1).values()]
    assert [picks.count(index) / 512 for index in range(4)] == pytest.approx([0.4, 0, 0.2, 0.4], abs=0.06)
