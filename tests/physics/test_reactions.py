"""What each key of a [reaction.NAME] does, and the tick's promises for reactions."""

import json
import math
from collections import Counter

import pytest
from box_scenes import Cells, box_scene
from harness import write
from scenes import ENGINE_SETTINGS, SIDES, box, prism

HERE = (0, 0, 0)
AROUND = [(q, 0, r) for q, r in SIDES] + [(0, 1, 0), (0, -1, 0)]
# They pass on neither heat nor impurities, so a cell changes only by a reaction.
INERT = "".join(f"[block.{name}]\nconductivity = 0\n" for name in "abcd") + \
    "[impurity.ink]\nspread = 0\n[impurity.dye]\nspread = 0\n"


def reaction(text, name="r"):
    """Its keys are apart by commas."""
    return f"[reaction.{name}]\n" + text.replace(", ", "\n") + "\n"


def row_of(scene, block, paints, y=0):
    """A cell with each set of keys, two apart. Returns their places."""
    places = [(2 * index, y, 0) for index in range(len(paints))]
    for place, keys in zip(places, paints):
        scene.paint(block, {place}, **keys)
    return places


def is_binomial(count, trials, chance):
    return abs(count - trials * chance) <= 4 * math.sqrt(trials * chance * (1 - chance))


def lattice(*sections, size=(96, 96, 64)):
    """Layers of wall, `a` and `b` in turn: each `a` has one `b`, over it."""
    x, y, z = size
    layers = [(block, f"0 {level} 0 {x - 1} {level} {z - 1}") for level, block in zip(range(y), ["wall", *"ab"] * y)]
    return box_scene(f"{x} {y} {z}", "", *layers, head=INERT + "".join(sections))


def test_a_cell_reacts_with_each_of_its_eight_neighbours_and_with_no_other_cell(turned):
    turned.configure(INERT + reaction("from = a b, into = same c"))
    turned.paint("b", prism(2, -2, 2))
    turned.paint("a", {HERE})
    assert turned.run(1).where("c") == set(AROUND) == turned.settle(3).where("c")


def test_each_block_becomes_the_one_in_its_place_of_into_and_is_used_once(turned):
    turned.configure(INERT + reaction("from = a + b, into = c + d, counter = met"))
    turned.paint("b", set(AROUND))
    turned.paint("a", {HERE})
    end = turned.settle(3)
    assert end.where("c") == {HERE} and (end.count("b"), end.count("d"), end.counters["met"]) == (7, 1, 1)


def test_a_tag_or_a_phase_picks_every_block_that_has_it(scene):
    scene.configure(INERT + "[block.a]\ntag.metal = 1\n[block.b]\ntag.metal = -4\n[block.c]\ntag.metal = 0\n"
                    "[block.goo]\nphase = liquid\n[block.fog]\nphase = gas\n[block.acid]\n")
    blocks = ["a", "b", "c", "goo", "fog", "air"]
    scene.paint("acid", box(0, 1, 0, len(blocks) - 1, 1, 0))
    for q, block in enumerate(blocks):
        scene.paint(block, {(q, 0, 0)})
    scene.configure(reaction("from = acid a, into = same d"))
    for pick, eaten in {"tag.metal": {"a", "b"}, "phase.liquid": {"goo"}, "Phase.Gas": {"fog", "air"}}.items():
        assert {blocks[q] for q, _, _ in scene.settle(3, f"reaction.r.from=acid {pick}").where("d")} == eaten
    for exceptions, eaten in {"air": {"a", "b", "c", "goo", "fog"}, "tag.metal phase.gas": {"c", "goo"}}.items():
        end = scene.settle(3, "reaction.r.from=acid any", f"reaction.r.second.except=wall acid {exceptions}")
        assert {blocks[q] for q, _, _ in end.where("d")} == eaten


@pytest.mark.parametrize("into", ["same c", "a c, add_heat = 1"], ids=["catalyst", "changed"])
def test_where_says_on_which_sides_of_the_first_cell_the_second_may_be(scene, into):
    scene.configure(INERT + reaction(f"from = a b, into = {into}"))
    scene.paint("b", set(AROUND))
    scene.paint("a", {HERE})
    for where, heights in {"above": {1}, "below": {-1}, "beside": {0}, "below beside": {0, -1}}.items():
        assert scene.settle(9, f"reaction.r.where={where}").where("c") == {at for at in AROUND if at[1] in heights}


def test_nothing_reacts_with_what_lies_beyond_the_world_s_edge(build):
    config = box_scene("5 3 5", "", ("a", "0 0 0 4 2 4"), head=INERT + reaction("from = a b, into = c same"))
    for pick in ("air", "phase.gas", "any"):
        report = build.run(config, 2, "--set", f"reaction.r.from=a {pick}", "--set", "reaction.r.second.except=a")
        assert report["at_rest"] and report["counts"]["a"] == 75
    lone = box_scene("1 1 1", "", ("a", "0 0 0 0 0 0"), head=INERT + reaction("from = a phase.solid, into = c same"))
    assert build.run(lone, 2)["counts"]["a"] == 1


INKS = [{}, {"impurity": "ink 1"}, {"impurity": "ink 5"}, {"impurity": "ink 15"}, {"impurity": "dye 5"}]
CONDITIONS = {
    "min_heat = 30, max_heat = 40": ([{"heat": heat} for heat in (29, 30, 40, 41)], [1, 2]),
    "min_state = 128, max_state = 200": ([{"state": state} for state in (0, 127, 128, 200, 201)], [2, 3]),
    "has_impurity = ink": (INKS, [1, 2, 3]),
    "has_impurity = none": (INKS, [0]),
    "has_impurity = ink, min_ratio = 0, max_ratio = 5": (INKS, [0, 1, 2]),
    "min_ratio = 5, max_ratio = 14": (INKS, [2, 4]),
}


@pytest.mark.parametrize("keys", CONDITIONS)
@pytest.mark.parametrize("prefix", ["", "second.", "both."])
def test_a_condition_is_about_the_cell_that_its_key_names_and_includes_its_ends(scene, keys, prefix):
    paints, passing = CONDITIONS[keys]
    scene.configure(INERT + reaction(f"from = a b, into = c d, {prefix}{keys.replace(', ', ', ' + prefix)}"))
    good = paints[passing[0]]
    firsts = row_of(scene, "a", paints)
    row_of(scene, "b", [good] * len(paints), y=1)
    seconds = row_of(scene, "a", [good] * len(paints), y=3)
    row_of(scene, "b", paints, y=4)
    expected = {at for places, is_tested in ((firsts, prefix != "second."), (seconds, prefix != ""))
                for index, at in enumerate(places) if index in passing or not is_tested}
    assert scene.settle(3).where("c") == expected


# The keys; and for each cell, its paint, and then its block, heat, state, impurity and ratio.
EFFECTS = {
    "into = c": [({"heat": 33, "state": 9, "impurity": "ink 4"}, ("c", 33, 7, "ink", 4))],
    "into = c, add_heat = 10": [({"heat": 5}, ("c", 15, 7, "", 0)), ({"heat": 60}, ("c", 63, 7, "", 0))],
    "into = c, add_heat = -10": [({"heat": 10}, ("c", 0, 7, "", 0)), ({"heat": 9}, ("a", 9, 0, "", 0))],
    "into = c, set_heat = 3": [({"heat": 50}, ("c", 3, 7, "", 0))],
    "into = c, set_heat = fresh": [({"heat": 50}, ("c", 44, 7, "", 0))],
    "into = stove, set_heat = 3": [({}, ("stove", 55, 0, "", 0))],
    "into = c, add_state = -3": [({"state": 100}, ("c", 20, 4, "", 0))],
    "into = same, add_state = 200": [({"state": 9}, ("a", 20, 209, "", 0)), ({"state": 99}, ("a", 20, 255, "", 0))],
    "into = c, set_state = 0": [({"state": 9}, ("c", 20, 0, "", 0))],
    "into = c, add_impurity = ink 10": [({}, ("c", 20, 7, "ink", 10)), ({"impurity": "ink 5"}, ("c", 20, 7, "ink", 15)),
                                        ({"impurity": "ink 6"}, ("a", 20, 0, "ink", 6)),
                                        ({"impurity": "dye 1"}, ("a", 20, 0, "dye", 1))],
    "into = c, add_impurity = ink -5": [({"impurity": "ink 5"}, ("c", 20, 7, "", 0)),
                                        ({"impurity": "ink 4"}, ("a", 20, 0, "ink", 4)),
                                        ({"impurity": "dye 9"}, ("a", 20, 0, "dye", 9))],
    "into = same, set_impurity = ink 2": [({"impurity": "dye 9"}, ("a", 20, 0, "ink", 2))],
    "into = same, set_impurity = none": [({"impurity": "dye 9"}, ("a", 20, 0, "", 0))],
}


@pytest.mark.parametrize("keys", EFFECTS)
def test_an_effect_changes_the_product_whether_that_is_alone_or_the_second_of_a_pair(scene, keys):
    scene.configure(INERT + "[block.c]\nheat = 44\nstate = 7\n[block.stove]\nholds_heat = 55\nconductivity = 0")
    paints, expected = zip(*EFFECTS[keys])
    places = row_of(scene, "a", paints)
    scene.paint("b", {(q, 1, r) for q, _, r in places})
    paired = keys.replace("into = ", "into = same ").replace(", ", ", second.")
    scene.configure(reaction(f"from = a, {keys}, enabled = no", "lone"))
    scene.configure(reaction(f"from = b a, {paired}, enabled = no", "paired"))
    for name in ("lone", "paired"):
        cells = scene.run(1, f"reaction.{name}.enabled=yes").cells
        assert tuple((c.block, c.heat, c.state, c.impurity, c.ratio) for c in map(cells.get, places)) == expected


def test_heat_that_a_reaction_gives_and_takes_is_all_accounted_for(scene):
    scene.configure(INERT + reaction("from = a b, into = same same, add_heat = -3, second.add_heat = 3, chance = 0.5, "
                                     "second.max_heat = 60, counter = pumped"))
    scene.paint("b", prism(3, 0, 3), heat=0)
    scene.paint("a", {(q, y, r) for q, y, r in prism(3, 0, 3) if (q - r + y) % 3 == 0}, heat=40)
    end = scene.settle(500)
    assert set(end.heats("a").values()) == {1}
    assert sum(end.heats("b").values()) == 39 * end.count("a") == 3 * end.counters["pumped"]


@pytest.mark.parametrize("chance", [0.001, 0.05, 0.5])
@pytest.mark.parametrize("keys", ["from = a, into = c", "from = a b, into = c d", "from = b a, into = same c"])
def test_the_chance_is_for_each_pair_in_each_tick(build, keys, chance):
    config = lattice(reaction(f"{keys}, chance = {chance}, counter = n"))
    report = build.run(config, 4)
    assert is_binomial(report["counts"]["c"], 96 * 32 * 64, 1 - (1 - chance)**4)
    assert report["counters"]["n"] == report["counts"]["c"] and not report["at_rest"]


def test_a_pair_of_like_cells_has_its_chance_once(build):
    pairs = [(block, f"0 {y} {z} 511 {y} {z}") for y, block in enumerate("aaw" * 8) for z in (0, 2) if block == "a"]
    gaps = [("wall", f"{x} 0 0 {x} 23 2") for x in range(0, 512, 2)]
    config = box_scene("512 24 3", "", *pairs, *gaps, head=INERT + reaction("from = a a, into = c d, chance = 0.3"))
    end = Cells(build, config, 1)
    assert len(end["c"]) == len(end["d"]) and is_binomial(len(end["c"]), 256 * 8 * 2, 0.3)
    assert is_binomial(sum(y % 3 for _, y, _ in end["c"]), len(end["c"]), 0.5)
    upright = Cells(build, config, 1, "--set", "reaction.r.where=above")
    assert is_binomial(len(upright["c"]), 256 * 8 * 2, 0.3) and {y % 3 for _, y, _ in upright["c"]} == {0}


def test_rival_reactions_share_a_cell_fairly_in_whatever_order_they_are_written(build):
    rivals = [reaction("from = a b, into = c same", "one"), reaction("from = a, into = d", "two")]
    first, second = (build.run(lattice(*sections), 1) for sections in (rivals, rivals[::-1]))
    assert first["hash"] == second["hash"] and first["counts"]["a"] == 0
    assert is_binomial(first["counts"]["c"], 96 * 32 * 64, 0.5)


@pytest.mark.parametrize("keys", ["from = a b, into = c d", "from = b a, into = d c"])
def test_no_direction_is_favoured(build, keys):
    """Whether a cell picks among its partners, or they contend for it."""
    def centres(axis):
        return range(1, {"x": 96, "y": 48, "z": 96}[axis], 4)

    gaps = [("b", place.format(at + 1, at + 3)) for axis, place in
            (("x", "{} 0 0 {} 47 95"), ("y", "0 {} 0 95 {} 95"), ("z", "0 0 {} 95 47 {}"))
            for at in (-3, *centres(axis))]
    end = Cells(build, box_scene("96 48 96", "", ("a", "0 0 0 95 47 95"), *gaps, head=INERT + reaction(keys)), 1)
    ways = Counter((x % 4, y % 4, z % 4) for x, y, z in end["d"])
    assert len(end["c"]) == len(end["d"]) == 24 * 12 * 24 and len(ways) == 8
    assert all(is_binomial(count, len(end["d"]), 1 / 8) for count in ways.values())


def test_a_reaction_goes_by_the_light_and_wakes_at_dawn(build, serve):
    config = box_scene("40 8 8", "", ("a", "0 0 0 39 0 7"), ("wall", "0 3 0 29 3 7"),
                       head=INERT + "[world]\nday = 2400\nhour = 0\n" + reaction("from = a, into = c, min_light = 15") +
                       reaction("from = wall air, into = d same, second.max_light = 0, enabled = no", "dark"))
    daemon = serve(config, "--paused")
    daemon.call("step", ticks=600)
    assert daemon.count("c") == 0 == daemon.status()["awake_chunks"]
    daemon.call("step", ticks=120)
    assert daemon.count("c") == 10 * 8
    daemon.call("set", **{"reaction.dark.enabled": True})
    daemon.call("step")
    assert [daemon.call("cell", at=[x, 3, 4])["block"] for x in (15, 16)] == ["d", "wall"]


def test_a_reaction_goes_by_the_pressure_and_wakes_when_that_rises_far_off(build, serve):
    config = box_scene("80 8 5", "", ("wall", "0 0 0 79 4 4"), ("air", "1 1 1 78 3 3"), ("a", "1 0 2 1 0 2"),
                       ("a", "1 4 0 1 4 0"),
                       head=INERT + reaction("from = a air, into = c same, second.min_pressure = 5, "
                                             "second.max_pressure = 12"))
    daemon = serve(config, "--paused")
    for first in (70, 30):  # 3.5 cells of water, and 18.8
        daemon.call("paint", block="puff", box=[first, 1, 1, 78, 3, 3])
        daemon.call("step", ticks=3)
        assert daemon.count("c") == 0 and daemon.status()["at_rest"]
    daemon.call("paint", block="air", box=[30, 1, 1, 58, 3, 3])
    daemon.call("step", ticks=3)
    assert daemon.count("c") == 1 and daemon.call("cell", at=[1, 0, 2])["block"] == "c"


def test_cells_sleep_until_a_partner_or_the_heat_comes_even_from_another_chunk(build, serve):
    config = box_scene("64 32 32", "", ("a", "0 0 0 31 15 15"),
                       head=INERT + reaction("from = a b, into = c same, second.min_heat = 30"))
    daemon = serve(config, "--paused")

    def reacted_after(**paint):
        daemon.call("paint", **paint)
        daemon.call("step", ticks=4)
        status = daemon.status()
        assert status["at_rest"] and status["awake_chunks"] == 0
        return status["counts"]["c"]

    for place, before, after in (("32 4 4", 0, 3), ("4 16 4", 3, 4), ("4 4 16", 4, 6)):
        assert reacted_after(block="b", sphere=f"{place} 0") == before
        assert reacted_after(heat=30, sphere=f"{place} 0") == after


def test_a_world_is_not_at_rest_while_a_reaction_can_happen_and_is_once_it_would_change_nothing(scene):
    scene.configure(INERT + reaction("from = a, into = same, add_state = 100, chance = 0.00002, counter = n"))
    scene.paint("a", {HERE})
    assert not scene.run(20, until_rest=True).at_rest
    end = scene.settle(5, "reaction.r.chance=1")
    assert (end.cells[HERE].state, end.counters["n"]) == (255, 3)
    assert scene.settle(1, "reaction.r.chance=0").cells[HERE].state == 0


def test_a_reaction_comes_before_a_change_by_heat_and_a_block_s_rules(scene):
    scene.configure(INERT + "[block.a]\nwhen_hot = 10 d\nrules = sand\n" + reaction("from = b a, into = c c"))
    scene.paint("air", prism(2, 0, 4))
    scene.paint("a", {(0, 4, 0)})
    scene.paint("b", {(1, 4, 0)})
    assert scene.run(1).where("c") == {(0, 4, 0), (1, 4, 0)}


BREW = """
[block.salt]
rules = sand
[block.log]
density = 500
rules = rigid
tag.soft = 1
[block.char]
rules = sand
[block.lamp]
glow = 1
[impurity.brine]
""" + reaction("from = salt water, into = air same, second.add_impurity = brine 15, chance = 0.1, counter = salt") + \
    reaction("from = water tag.soft, into = same char, has_impurity = brine, chance = 0.02, counter = log", "rot") + \
    reaction("from = char char, into = lamp air, min_light = 9, both.add_heat = 9, chance = 0.01, counter = char", "c")


def brew():
    return box_scene("48 32 24", "water", ("water", "0 0 0 47 9 23"), ("log", "26 20 10 37 22 19"),
                     ("salt", "0 12 0 47 18 23", "density = 0.1"), head=BREW)


def test_cells_that_fall_flow_and_float_react_with_none_lost_or_used_twice(build):
    config = brew()
    start, cells = build.run(config, 0)["counts"], build.cells(config, 150)
    end = build.run(config, 150)
    counts, times = end["counts"], end["counters"]
    assert min(times.values()) > 10
    assert counts["salt"] == start["salt"] - times["salt"] and counts["log"] == start["log"] - times["log"]
    assert counts["char"] == times["log"] - 2 * times["char"] and counts["lamp"] == times["char"]
    assert sum(int(cell["ratio"]) for cell in cells.values()) == 15 * times["salt"]


def test_no_engine_setting_changes_what_reacts(build):
    config = brew()
    reports = [build.run(config, 60, "--set", f"engine.{setting}") for setting in ("threads=1", *ENGINE_SETTINGS)]
    assert all((report["hash"], report["counters"]) == (reports[0]["hash"], reports[0]["counters"])
               for report in reports)


def test_reactions_whose_blocks_never_meet_change_nothing_and_ask_no_cell(build):
    few = brew()
    idle = "".join(f"[block.x{n}]\n" + reaction(f"from = water x{n}, into = air air", f"x{n}") for n in range(300))
    many = write("many.ini", f"include = {few}\n{idle}")
    costs = [json.loads(build.call("bench", config, "--ticks=30", "--rounds=1", "--json").stdout)
             for config in (few, many)]
    assert costs[0]["hash"] == costs[1]["hash"]
    few_cost, many_cost = (cost["rules"]["[reactions]"] for cost in costs)
    assert few_cost["calls"] == many_cost["calls"] > 0 and (few_cost["rules"], many_cost["rules"]) == (3, 303)
