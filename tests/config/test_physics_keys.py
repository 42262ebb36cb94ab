"""[physics], [sea], and how a rule asks for flow."""

import json

import pytest
from harness import compile_plugin, write

WORLD = "[world]\nsize = 8 8 8\n"

GOO = """
static void run(hex_site *site) {{ hex_ooze(site, 1); }}
static const hex_block blocks[] = {{{{.name = "goo", .phase = HEX_LIQUID}}}};
static const hex_parameter params[] = {{{{"rough", HEX_DECIMAL, .value = 0.2}}, {{"count", HEX_INTEGER}},
                                       {{"slope", HEX_DECIMAL, .min = -1, .max = 1}}}};
HEX_PLUGIN(.block = "goo", .execute = run, .blocks = HEX_LIST(blocks), .params = HEX_LIST(params), {});
"""


def goo(members):
    compile_plugin("goo.so", GOO.format(members))
    return "[rule.goo]\nfile = ./goo.so\n"


@pytest.mark.parametrize("text, complaint", [
    ("[physics]\ngravity = 9.8", "bad.ini:4: [physics] gravity: 9.8 is out of range; use 0.00195 to 0.25"),
    ("[physics]\ngravity = 1/513000", "is out of range"),
    ("[physics]\ngravity = 1/0", 'bad.ini:4: [physics] gravity: "1/0" is not a number'),
    ("[physics]\ngravity = 1/", '"1/" is not a number'),
    ("gravity = 1/32", 'bad.ini:3: [world] has no key "gravity"; it belongs in [physics]'),
    ("[sea]", "bad.ini:3: [sea] needs a level"),
    ("[sea]\nlevle = 2", 'bad.ini:4: [sea] has no key "levle"; did you mean "level"?'),
    ("[sea]\nlevel = 8", "bad.ini:4: [sea] level: 8 is out of range; use 0 to 7"),
    ("[sea]\nlevel = 2\nsides = +x +y", 'bad.ini:5: [sea] sides: "+y" is no side of the world; use any of -x, +x'),
    ("[sea]\nlevel = 2\nsides =", "bad.ini:5: [sea] sides: names no side"),
    ("[sea]\nlevel = 2", 'bad.ini:3: [sea] block: "water" is not loaded; add the [rule.NAME] that defines it'),
    ("[sea]\nlevel = 2\nblock = watr\n[rule.water]", 'bad.ini:5: [sea] block: "watr" is not loaded; did you mean'),
    ("[sea]\nlevel = 2\nblock = air", 'bad.ini:5: [sea] block: "air" is a gas; name a liquid'),
])
def test_a_mistake_is_told_with_its_place(build, text, complaint):
    assert complaint in build.refusal("run", write("bad.ini", WORLD + text + "\n"), "--ticks", 1)


@pytest.mark.parametrize("members, setting, warns", [(".flows = true", "sea.sides=-X, +z", False),
                                                     (".flows = true", "rule.goo.enabled=false", True),
                                                     (".levels = true", "physics.gravity=1 / 4", True)])
def test_a_sea_whose_liquid_does_not_flow_gets_a_warning(build, members, setting, warns):
    config = write("sea.ini", WORLD + "[sea]\nlevel = 2\nblock = goo\n" + goo(members))
    done = build.call("run", config, "--ticks", 1, "--set", setting)
    assert done.returncode == 0, done.stderr
    assert ('sea.ini:5: [sea] does nothing, since no enabled rule makes "goo" flow' in done.stderr) == warns


@pytest.mark.parametrize("members, complaint", [
    ('.flows = true, .drag = "ruogh"', '.drag is "ruogh", which is none of its parameters; did you mean "rough"?'),
    ('.flows = true, .drag = "count"', '.drag is "count", which needs .type = HEX_DECIMAL'),
    ('.flows = true, .drag = "slope"', "a .min of 0 or more"),
    ('.drag = "rough"', "has a .drag, which acts only with .flows = true"),
])
def test_a_drag_must_name_a_decimal_parameter(build, members, complaint):
    assert complaint in build.refusal("run", write("bad.ini", WORLD + goo(members)), "--ticks", 1)


def test_the_list_of_rules_shows_what_flows(build):
    goo('.flows = true, .drag = "rough"')
    assert "on goo, levelled, flows, dragged by rough" in build.call("rules", "goo.so").stdout
    rule, = json.loads(build.call("rules", "goo.so", "--json").stdout)["plugins"][0]["rules"]
    assert (rule["levels"], rule["flows"], rule["drag"]) == (True, True, "rough")


def test_the_list_of_rules_shows_what_is_rigid_what_presses_and_what_blows(build):
    said = "".join(build.call("rules", build.plugin(name)).stdout for name in ("wood", "steam", "air"))
    assert ", rigid, rooted by soil" in said and "steam: gas, expansion " in said
    assert "blows at wind toward wind_toward" in said
