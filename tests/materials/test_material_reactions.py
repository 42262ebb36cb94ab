"""What the library's materials do to each other, and the foundry."""

import hexworld
import numpy as np
import pytest
from harness import plain_only, write

pytestmark = plain_only

POT = "1 1 1 6 {} 6"


@pytest.fixture
def bench(build):
    """Makes a world with the library, from shapes that are each a block, a box, and perhaps more keys."""
    def make(size, *shapes):
        text = f"include = materials.ini\n[world]\nsize = {size}\n[engine]\nthreads = 1\n"
        text += "[block.wall]\nconductivity = 0\ntag.hardness = 1000\n"
        for index, (block, box, *keys) in enumerate(shapes):
            text += f"[shape.s{index}]\nblock = {block}\nbox = {box}\n" + "".join(f"{key}\n" for key in keys)
        return hexworld.World(write("scene.ini", text))
    return make


@pytest.fixture
def pot(bench):
    """Two layers of 36 cells, a third of them the second block, in a pot that is open above."""
    def make(first, second, floor="wall", *keys):
        return bench("8 12 8", ("wall", "0 0 0 7 10 7"), ("air", POT.format(10)), (floor, "1 0 1 6 0 6"),
                     (first, POT.format(2), *keys), (second, "1 1 1 2 2 6"))
    return make


def places(world, block):
    return np.argwhere(world.cells()["block"] == world.blocks[block])


def most(world, block, ticks, every=10):
    return max((world.step(every), world.count(block))[1] for _ in range(ticks // every))


@pytest.mark.parametrize("first, second, product, least", [
    ("hydrogen", "fire", "steam", 30), ("coal", "lava", "ember", 20), ("sulfur", "ember", "sulfur_dioxide", 30),
    ("water", "flour", "dough", 20), ("water", "dust", "mud", 20), ("water", "cement", "concrete", 20),
    ("sand", "quicklime", "cement", 20), ("ice", "salt", "slush", 6), ("water", "liquid_nitrogen", "ice", 8),
    ("water", "dry_ice", "carbon_dioxide", 12), ("ice", "lava", "obsidian", 6), ("water", "molten_glass", "shards", 8),
    ("molten_copper", "molten_tin", "molten_bronze", 20), ("molten_iron", "coal", "steel", 3),
    ("mercury", "gold", "amalgam", 6), ("mercury", "aluminium", "aluminium_dust", 12),
    ("chlorine", "sodium", "salt", 6), ("water", "sodium", "blast", 3), ("oxygen", "iron", "rust", 3),
    ("acid", "iron", "hydrogen", 12), ("acid", "limestone", "carbon_dioxide", 12), ("acid", "lye", "salt", 6),
    ("lye", "oil", "soap", 12), ("saltpetre", "sulfur", "gunpowder", 12), ("rust", "aluminium_dust", "thermite", 20)])
def test_two_materials_make_a_third(pot, first, second, product, least):
    assert most(pot(first, second), product, 800, every=5) >= least


@pytest.mark.parametrize("block, product", [
    ("sand", "molten_glass"), ("wax", "molten_wax"), ("mud", "brick"), ("limestone", "quicklime"), ("dough", "bread"),
    ("sugar", "caramel"), ("snow", "steam"), ("stone", "lava"), ("amalgam", "gold"), ("mercury", "mercury_vapour")])
def test_an_oven_turns_one_material_into_another(pot, block, product):
    world = pot(block, block, "stove")
    world.paint(block="wall", box="0 5 0 7 5 7")
    assert most(world, product, 3000, every=20) >= 12


@pytest.mark.parametrize("metal", ["tin", "lead", "aluminium", "bronze", "gold", "copper", "iron", "steel"])
def test_a_metal_melts_on_a_burner_and_sets_again_with_no_loss(pot, metal):
    world = pot(metal, metal, "burner")
    assert most(world, f"molten_{metal}", 1500) >= 18
    world.paint(block="wall", replace="burner", box="0 0 0 7 0 7")
    world.step(2500)
    assert world.count(metal) == 72


@pytest.mark.parametrize("solute, impurity", [("salt", "brine"), ("sugar", "syrup")])
def test_a_solute_dissolves_to_half_of_what_the_water_can_hold_with_no_loss(pot, solute, impurity):
    world = pot("water", solute)
    world.step(2000)
    cells = world.cells()
    assert world.count(solute) == 0 and cells["ratio"][cells["impurity"] == world.impurities[impurity]].sum() == 15 * 24


@pytest.mark.parametrize("vessel", ["glass", "gold", "wax"])
def test_acid_stays_in_what_it_does_not_eat(pot, vessel):
    world = pot("acid", vessel)
    world.step(500)
    assert (world.count("acid"), world.count(vessel)) == (48, 24)


@pytest.mark.parametrize("liquid", ["acid", "alcohol"])
def test_a_drop_of_water_does_not_thin_a_vat_but_a_pond_thins_a_drop(bench, liquid):
    vat, pond = (bench("6 3 6", (much, "0 0 0 5 2 5"), (little, "3 1 3 3 1 3"))
                 for much, little in ((liquid, "water"), ("water", liquid)))
    vat.step(3000)
    pond.step(3000)
    assert vat.count(liquid) >= 80 and pond.count(liquid) == 0


@pytest.mark.parametrize("metal", ["copper", "bronze", "gold", "steel"])
def test_water_boils_in_a_pan_on_a_stove_and_the_pan_does_not_melt(bench, metal):
    world = bench("6 16 6", ("stove", "0 0 0 5 0 5"), (metal, "0 1 0 5 1 5"), ("water", "0 2 0 5 7 5"))
    while world.count("steam") < 10 and world.tick < 6000:
        world.step(20)
        assert world.count(f"molten_{metal}") == 0
    assert world.count("steam") >= 10


def test_iron_rusts_faster_in_brine_and_steel_does_not(pot):
    def rust(metal, *keys):
        return most(pot("water", metal, "wall", *keys), "rust", 400, every=400)
    assert rust("steel", "impurity = brine 5") == 0 < rust("iron") < rust("iron", "impurity = brine 5") / 2


def test_carbon_dioxide_sinks_and_puts_out_a_fire(bench):
    def flames_left(gas):
        world = bench("8 16 8", ("wax", "0 0 0 7 0 7"), ("fire", "3 1 3 4 1 4", "state = 200"), (gas, "0 6 0 7 12 7"))
        world.step(100)
        return world.count("fire")
    assert flames_left("carbon_dioxide") == 0 < flames_left("air")


def test_a_fuse_burns_under_water_and_ground_and_sets_off_a_charge(bench):
    world = bench("40 12 9", ("water", "0 0 0 39 4 8"), ("earth", "20 0 0 39 4 8"), ("fuse", "0 1 4 33 1 4"),
                  ("tnt", "34 1 4 34 1 4"), ("lit_fuse", "0 1 4 0 1 4"))
    world.step(60)
    assert world.count("tnt") == 1 and 5 < world.count("fuse") < 28
    world.step(200)
    assert (world.count("fuse"), world.counters["exploded"]) == (0, 1)


def test_quick_match_burns_about_a_cell_a_tick(bench):
    world = bench("60 4 3", ("quick_match", "1 0 1 59 0 1"), ("fire", "0 0 1 0 0 1"))
    world.step(40)
    assert 19 <= world.count("quick_match") <= 29


def crater(bench, explosive, side, ground):
    end = 19 + side
    world = bench("41 40 41", (ground, "0 0 0 40 19 40"), (explosive, f"20 {20 - side} 20 {end} 19 {end}"),
                  ("fire", "20 20 20 20 20 20"))
    world.step(200)
    assert world.counters["exploded"] == side**3 and not world.count("blast")
    cells = world.cells()["block"]
    return (cells[:, :20] == 0).sum() - side**3, (cells[:, 20:] != 0).sum()


def test_a_crater_grows_with_the_charge_shrinks_with_hardness_and_has_debris_round_it(bench):
    large, debris = crater(bench, "tnt", 4, "earth")
    assert large > 200 and debris > 20
    for weaker in ("tnt", 2, "earth"), ("gunpowder", 4, "earth"), ("tnt", 4, "concrete"):
        assert 0 < crater(bench, *weaker)[0] < large / 2


def test_a_wall_that_withstands_a_blast_shields_what_is_behind_it(bench):
    world = bench("24 12 12", ("tnt", "8 0 4 11 3 7", "heat = 63"), ("wall", "12 0 0 12 11 11"),
                  ("gunpowder", "13 0 0 15 0 11"), ("glass", "6 0 4 6 3 7"))
    world.step(100)
    assert (world.count("gunpowder"), world.count("tnt")) == (36, 0) and world.count("glass") < 4


def test_thermite_cuts_through_a_plate_of_steel(bench):
    world = bench("20 20 20", ("steel", "0 6 0 19 7 19"), ("thermite", "8 8 8 11 11 11"), ("fire", "8 12 8 11 12 11"))
    world.step(1200)
    assert world.count("thermite") == world.count("lit_thermite") == 0
    assert (places(world, "steel")[:, 1] < 6).sum() > 10 and (places(world, "iron")[:, 1] < 6).sum() > 10


def test_a_live_electrode_splits_water_and_a_dead_one_does_not(bench):
    def gases(supply):
        world = bench("8 12 8", ("water", "0 0 0 7 4 7"), ("graphite", "3 0 3 4 6 4"), (supply, "3 7 3 3 7 3"))
        world.step(100)
        return world.count("hydrogen"), world.count("oxygen")
    hydrogen, oxygen = gases("battery")
    assert hydrogen > oxygen > 5 and gases("glass") == (0, 0)


def test_a_live_bar_of_copper_sets_off_a_charge(bench):
    world = bench("30 4 3", ("copper", "1 0 1 20 0 1"), ("tnt", "21 0 1 21 0 1"))
    assert most(world, "blast", 40, every=1) == 0
    world.paint(block="battery", box="0 0 1 0 0 1")
    assert most(world, "blast", 40, every=1) > 10


def test_the_foundry_smelts_its_ore_and_the_melt_runs_into_the_mould_and_sets(build):
    with hexworld.World("foundry", {"engine.threads": 1}) as world:
        def in_form(block):
            return (world.cells()["block"][:, 2:4] == world.blocks[block]) & form

        start, ore = world.cells()["block"], world.count("iron_ore")
        form = (start[:, 2:4] == world.blocks["air"]) & (start[:, 1:2] == world.blocks["mould"])
        assert world.count("iron") == world.count("molten_iron") == 0
        world.step(900)
        assert world.counters["smelted"] > 0.8 * ore and in_form("molten_iron").sum() > form.sum() / 3
        world.step(1600)
        assert not in_form("molten_iron").any()
        assert in_form("iron").sum() > 0.7 * form.sum() and in_form("iron")[:, 0].sum() > 0.98 * form[:, 0].sum()
        assert world.count("iron") + world.count("molten_iron") + world.count("iron_ore") == ore


def test_run_lists_only_those_of_the_library_s_blocks_that_the_world_has(build):
    config = write("one.ini", "include = materials.ini\n[shape.a]\nblock = gold\nbox = 0 0 0 0 0 0\n")
    lines = build.call("run", config).stdout.splitlines()[1:]
    assert [line.split()[1] for line in lines if "(counter)" not in line] == ["air", "gold"]
