"""Mistakes in a [reaction.NAME], the manual's examples, and a block's help and group."""

import json
import re

from harness import ROOT, compile_plugin, write

BASE = """\
[world]
size = 8 8 8
[rule.water]
[block.zinc]
tag.metal = 1
[impurity.brine]
[impurity.ink]
[shape.floor]
block = zinc
box = 0 0 0 7 0 7
[shape.pool]
block = water
box = 0 1 0 7 1 7
"""
PAIR, LONE = "from = zinc water\ninto = air same\n", "from = zinc\ninto = air\n"

# The section is on line 2.
MISTAKES = {
    "into = air": "2: [reaction.r] needs from",
    "from = zinc": "2: [reaction.r] needs into",
    "from = zinc watr\ninto = air air": '3: [reaction.r] from: block "watr" is not loaded; did you mean "water"?',
    "from = zinc\ninto = tarnish": '4: [reaction.r] into: block "tarnish" is not loaded; add [block.tarnish]',
    "from =\ninto = air": "3: [reaction.r] from: name one block, or two that touch",
    "from = zinc water air\ninto = air air air": "3: [reaction.r] from: name one block, or two that touch",
    "from = zinc water\ninto = air": "4: [reaction.r] into: from has two blocks, so name two",
    "from = zinc\ninto = air water": "4: [reaction.r] into: from has one block, so name one",
    "from = zinc outside\ninto = air same": '3: [reaction.r] from: "outside" lies beyond',
    "from = phase.plasma\ninto = air": '3: [reaction.r] from: "plasma"',
    "from = zinc\ninto = tag.metal": '4: [reaction.r] into: "tag.metal" may be many blocks',
    "from = zinc water\ninto = zinc same": "4: [reaction.r] into: the reaction changes nothing",
    "form = zinc\ninto = air": '3: [reaction.r] has no key "form"; did you mean "from"?',
    PAIR + "second.min_haet = 3": '5: [reaction.r] has no key "second.min_haet"; did you mean "second.min_heat"?',
    "from = zinc + water -> air": "3: [reaction.r] from: name one block, or two that touch; the products go in into",
    "from = zinc\ninto = nothing": '4: [reaction.r] into: there is no block "nothing"; an empty cell is air',
    "from = zinc\ninto = any": '4: [reaction.r] into: "any" may be many blocks',
    PAIR + "second.heat = 3": "5: [reaction.r] second.heat: use min_heat or max_heat for a condition, or add_heat",
    PAIR + "first.min_heat = 3": "5: [reaction.r] first.min_heat: write just min_heat",
    PAIR + "where = under": '5: [reaction.r] where: "under"',
    PAIR + "where =": "5: [reaction.r] where: give beside, above or below",
    LONE + "where = above": "5: [reaction.r] where: the reaction has no second cell",
    LONE + "except = zink": '5: [reaction.r] except: block "zink" is not loaded; did you mean "zinc"?',
    LONE + "except =" + " air" * 17: "5: [reaction.r] except: name at most 16",
    PAIR + "chance = 2": "5: [reaction.r] chance: 2 is out of range; use 0 to 1",
    PAIR + "chance = 1e-9": "5: [reaction.r] chance: 1e-9 is too near 0",
    PAIR + "min_heat = 64": "5: [reaction.r] min_heat: 64 is out of range; use 0 to 63",
    PAIR + "max_light = 16": "5: [reaction.r] max_light: 16 is out of range; use 0 to 15",
    PAIR + "min_heat = 40\nmax_heat = 30": "6: [reaction.r] max_heat: no heat can meet both",
    PAIR + "max_heat = 5\nadd_heat = -6": "6: [reaction.r] add_heat: no heat can meet both",
    PAIR + "min_pressure = 3\nmax_pressure = 2": "6: [reaction.r] max_pressure: no pressure can meet both",
    PAIR + "has_impurity = brin": '5: [reaction.r] has_impurity: impurity "brin" is not loaded; did you mean "brine"?',
    PAIR + "has_impurity = ink\nadd_impurity = brine 1": "6: [reaction.r] add_impurity: no impurity can meet both",
    PAIR + "add_impurity = ink 16": "5: [reaction.r] add_impurity: 16 is out of range",
    PAIR + "add_heat = 1\nset_heat = 1": "6: [reaction.r] set_heat: add_heat is given too",
    PAIR + "both.add_heat = 1\nadd_heat = 1": "6: [reaction.r] add_heat: both.add_heat is given too",
    LONE + "second.add_heat = 1": "5: [reaction.r] second.add_heat: the reaction has no second cell",
    LONE + "both.add_heat = 1": "5: [reaction.r] both.add_heat: the reaction has only one cell",
    LONE + "counter = two words": "5: [reaction.r] counter:",
    LONE + "help = " + "x" * 201: "5: [reaction.r] help: it is longer than 200 bytes",
    LONE + "[block.zinc]\ngroup = two words": "6: [block.zinc] group:",
    LONE + "[block.zinc]\nhelp = a\tb": "6: [block.zinc] help: it must be one line",
}


def with_reaction(keys):
    write("base.ini", BASE)
    return write("top.ini", f"include = base.ini\n[reaction.r]\n{keys}\n")


def test_a_mistake_is_told_with_its_line_and_its_key(build):
    wrong = {keys: said for keys, message in MISTAKES.items()
             if f"top.ini:{message}" not in (said := build.refusal("run", with_reaction(keys)))}
    assert not wrong


def test_a_reaction_may_be_spelled_in_many_ways(build):
    expected = build.run(with_reaction(PAIR + "chance = 0.25"), 2)
    assert 0 < expected["counts"]["zinc"] < 64
    for keys in ("From: Zinc + WATER\nINTO = air+Same\nchance = 25%",
                 "from = zinc, water\ninto = air, water\nchance = 1/4",
                 'from = "tag.Metal water"\ninto = air\tsame ; gone\nchance = 0,25'):
        assert build.run(with_reaction(keys), 2)["hash"] == expected["hash"], keys


def test_a_reaction_that_is_off_needs_no_blocks_and_a_tag_that_no_block_has_is_a_warning(build):
    done = build.call("run", with_reaction("from = gold tag.x\ninto = lead same\nset_impurity = y 1\nenabled = no"))
    assert (done.returncode, done.stderr) == (0, "")
    done = build.call("run", with_reaction("from = tag.metl\ninto = air"))
    assert done.returncode == 0
    assert ':3: [reaction.r] does nothing, since no block has the tag "metl"; did you mean "metal"?' in done.stderr
    done = build.call("run", with_reaction(LONE + "except = tag.metl"), "--json")
    assert ":5: [reaction.r] has an exception for nothing" in done.stderr
    assert json.loads(done.stdout)["counts"]["zinc"] == 0
    assert "the exceptions leave no block" in build.call("run", with_reaction(LONE + "except = tag.metal")).stderr


def test_a_change_to_an_included_reaction_whose_name_is_mistyped_names_the_nearest(build):
    refusal = build.refusal("run", write("own.ini", "include = materials.ini\n[reaction.rusts]\nenabled = no\n"))
    assert "own.ini:2: [reaction.rusts] has no from and no into" in refusal and 'did you mean "rust"?' in refusal


def test_a_config_has_at_most_4096_reactions_and_the_last_of_them_works(build):
    idle = "".join(f"[reaction.x{n}]\nfrom = zinc\ninto = water\nmin_heat = 63\n" for n in range(4095))
    config = write("many.ini", f"{BASE}{idle}[reaction.last]\n{PAIR}")
    assert build.run(config, 1)["counts"]["zinc"] == 0
    assert "at most 4096 reactions" in build.refusal("run", config, "--set=reaction.y.from=zinc",
                                                     "--set=reaction.y.into=air")


def test_the_manual_s_examples_load_and_the_command_rules_lists_them(build):
    examples = "".join(re.findall(r"^```ini\n(.*?)^```", (ROOT / "docs/reactions.md").read_text(), re.S | re.M))
    named = {word for words in re.findall(r"^(?:from|into|\S*except) = ([^;\n]*)", examples, re.M)
             for word in words.split()}
    blocks = "".join(f"[block.{name}]\n" for name in sorted(named - {"same", "any"}) if "." not in name)
    config = write("manual.ini", BASE + blocks + examples)
    done = build.call("run", config, "--ticks=9", "--json")
    assert done.stderr == "" and json.loads(done.stdout)["counts"]["tarnish"] > 0

    listed = json.loads(build.call("rules", config, "--json").stdout)["reactions"]
    assert [each["name"] for each in listed] == re.findall(r"^\[reaction\.(\w+)\]", examples, re.M)
    assert listed[0]["keys"] == {"from": "zinc water", "into": "tarnish air", "chance": "0.05"}


def test_a_block_s_help_and_group_come_from_its_plugin_or_its_section(serve):
    compile_plugin("ores.so", """
        static const hex_block blocks[] = {{.name = "tin", .help = "Soft.", .group = "metals"},
                                           {.name = "lead", .help = "Heavy.", .group = "metals"}};
        HEX_PLUGIN(.blocks = HEX_LIST(blocks));""")
    lead = '[block.lead]\nhelp = "Grey; très lourd."\ngroup =\n'
    config = write("ores.ini", f"{BASE}[rule.ores]\nfile = ./ores.so\n{lead}")
    told = {block["name"]: (block["help"], block["group"]) for block in serve(config, "--paused").call("blocks")}
    assert [told[name] for name in ("tin", "lead", "zinc")] == [("Soft.", "metals"), ("Grey; très lourd.", None),
                                                                (None, None)]
