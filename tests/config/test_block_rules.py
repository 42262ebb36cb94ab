"""`[block.NAME] rules` applies rules to a block, and loads those that have no section."""

from pathlib import Path

import pytest
from harness import compile_plugin, wait_for, write


def grain(keys, more=""):
    return write("grain.ini", f"[world]\nsize = 3 9 3\n[block.grit]\n{keys}\n{more}\n"
                 "[shape.grain]\nblock = grit\nbox = 1 8 1 1 8 1")


def height(build, config, *options):
    [(_, y, _)] = build.where("grit", config, 40, *options)
    return y


@pytest.mark.parametrize("keys, more, end", [
    ("rules = sand", "", 0), ("rules = Earth, sand sand", "", 0), ("rules = none", "", 8), ("rules =", "", 8),
    ("rules = sand", "[rule.sand]\nenabled = false", 8), ("rules = dust", "[rule.dust]\nfile = sand.so", 0)])
def test_a_block_behaves_as_the_rules_that_it_names(build, keys, more, end):
    assert height(build, grain(keys, more)) == end


def test_it_can_be_set_from_the_command_line_and_a_kept_world_goes_on_with_it(build):
    config, options = grain(""), ("--set", "block.grit.rules=sand")
    assert height(build, config, *options) == 0
    build.run(config, 10, "--world", "kept.db", *options)
    assert build.run(config, 5, "--world", "kept.db", *options)["hash"] == build.run(config, 15, *options)["hash"]
    assert build.call("replay", "kept.db").returncode == 0


@pytest.mark.parametrize("value, words", [
    ("snad", 'did you mean "sand"'), ("sand.so", "[block.grit] rules"), ("inert", '"inert" has no main rule')])
def test_a_wrong_name_is_refused_with_its_line(build, value, words):
    compile_plugin("inert.so", 'static const hex_block blocks[] = {{.name = "inert"}};\n'
                   "HEX_PLUGIN(.blocks = HEX_LIST(blocks));")
    refusal = build.refusal("run", grain(f"rules = {value}", "[plugins]\npath = ."), "--ticks", 1)
    assert "grain.ini:4: " in refusal and words in refusal


def test_saving_the_config_loads_the_rule_and_unloads_it(serve):
    daemon = serve(grain(""), "--paused")
    grain("rules = sand")
    wait_for(lambda: daemon.rule("sand"))
    daemon.call("step", ticks=40)
    assert daemon.call("cell", at=[1, 0, 1])["block"] == "grit"
    Path("grain.ini").write_text(Path("grain.ini").read_text().replace("rules = sand", ""))
    wait_for(lambda: not daemon.rule("sand"))


def test_a_running_world_can_apply_only_rules_that_are_loaded(build, serve):
    daemon = serve(grain("", "[rule.sand]"), "--paused")
    refusal = build.refusal("ctl", "--socket", daemon.path, "set", "block.grit.rules=earth", status=2)
    assert "has no [rule.earth]" in refusal
    daemon.ctl("set", "block.grit.rules=sand")
    daemon.call("step", ticks=40)
    assert daemon.call("cell", at=[1, 0, 1])["block"] == "grit"
