"""Heat conducts and fades, and blocks turn into others by it."""

from math import erfc, pi, sqrt
from statistics import fmean

import hexworld
import pytest
from harness import write
from scenes import AMBIENT, box, mean_height, middle, prism

WATERS = ("water", "steam", "ice")


def pot(scene, plate):
    scene.open_to_the_sky()
    scene.configure(f"[block.plate]\nholds_heat = {plate}")
    scene.load(*WATERS)
    scene.paint("air", prism(5, 0, 28))
    scene.paint("plate", prism(5, 0, 0))
    scene.paint("water", prism(5, 1, 3))
    return len(prism(5, 1, 3))


def test_heat_spreads_evenly_through_a_solid_and_none_is_lost(turned):
    turned.configure("[block.iron]")
    turned.paint("iron", prism(8, -4, 4))
    turned.paint("iron", prism(3, -2, 2), heat=63)
    for end in turned.run(7), turned.settle(5000):
        excess = {at: heat - AMBIENT for at, heat in end.heats("iron").items()}
        assert sum(excess.values()) == len(prism(3, -2, 2)) * (63 - AMBIENT) and min(excess.values()) >= 0
        assert max(map(abs, middle(excess))) < 0.7
    assert max(excess.values()) < 12


def test_a_better_conductor_carries_heat_further_and_an_insulator_none(turned):
    turned.configure("[block.plate]\nholds_heat = 63")
    for r, (block, conductivity) in enumerate({"copper": 1, "brick": 0.1, "wool": 0}.items()):
        turned.configure(f"[block.{block}]\nconductivity = {conductivity}")
        turned.paint(block, box(1, 0, 2 * r, 30, 0, 2 * r))
        turned.paint("plate", [(0, 0, 2 * r)])
    end = turned.run(100, "block.plate.conductivity=1")
    copper, brick, wool = (sum(end.heats(block).values()) - 30 * AMBIENT for block in ("copper", "brick", "wool"))
    assert copper > 2 * brick > wool == 0
    assert set(end.heats("plate").values()) == {63}


@pytest.mark.parametrize("heat", [0, 63])
def test_heat_and_cold_fade_through_open_air_and_then_all_rests(scene, heat):
    scene.open_to_the_sky()
    scene.configure("[rule.air]\n[block.iron]")
    scene.paint("air", prism(5, 0, 12))
    scene.paint("iron", prism(1, 3, 5), heat=heat)
    assert all(abs(left - AMBIENT) <= 2 for left in scene.settle(5000).heats("iron").values())


def test_a_block_s_cooling_takes_it_to_the_ambient_with_no_air(scene):
    scene.configure("[block.iron]")
    scene.paint("iron", prism(1, 0, 1), heat=60)
    assert set(scene.run(200).heats("iron").values()) == {60}
    assert set(scene.settle(1000, "block.iron.cooling=0.5").heats("iron").values()) == {AMBIENT}


def test_a_gas_that_sets_its_own_cooling_cools_under_a_roof_unless_it_needs_the_sky(scene):
    scene.configure("[block.fumes]\nphase = gas")
    scene.paint("fumes", prism(1, 0, 1), heat=60)
    own = "block.fumes.cooling=0.5"
    for settings, left in ((), 60), ((own,), AMBIENT), ((own, "block.fumes.needs_sky=yes"), 60):
        assert set(scene.settle(1000, *settings).heats("fumes").values()) == {left}


def test_a_config_s_block_turns_at_exactly_its_heats_and_keeps_what_it_carries(scene):
    scene.configure("[impurity.ink]\n[block.hot]\n[block.cold]\n[block.wax]\nwhen_hot = 40 hot\nwhen_cold = 10 cold")
    for q, heat in enumerate([10, 11, 39, 40]):
        scene.paint("wax", [(2 * q, 0, 0)], heat=heat, impurity="ink 7")
    cells = [(cell.block, cell.heat, cell.ratio) for _, cell in sorted(scene.settle(5).cells.items())]
    assert cells == [("cold", 10, 7), ("wax", 11, 7), ("wax", 39, 7), ("hot", 40, 7)]


@pytest.mark.parametrize("plate, into", [(63, "steam"), (0, "ice")])
def test_water_boils_on_a_hot_plate_and_freezes_on_a_cold_one_and_none_is_lost(turned, plate, into):
    amount = pot(turned, plate)
    ends = [turned.run(ticks, cells=False) for ticks in (200, 700)]
    assert {end.count(*WATERS) for end in ends} == {amount}
    assert max(end.count(into) for end in ends) >= 12


def test_the_config_can_keep_water_from_boiling(scene):
    amount = pot(scene, 63)
    assert scene.run(400, "block.water.when_hot=none").count("water") == amount


def test_steam_rises_cools_and_rains(scene):
    scene.open_to_the_sky()
    scene.load("air", *WATERS)
    scene.paint("air", prism(5, 0, 40))
    scene.paint("steam", prism(2, 0, 1))
    assert mean_height(scene.run(25).where("steam")) > 5
    rain = scene.settle(5000).where("water")
    assert len(rain) == len(prism(2, 0, 1)) and mean_height(rain) == 0


def test_hot_steam_spreads_under_a_roof_that_takes_no_heat_and_then_rests(scene):
    scene.load("air", *WATERS)
    scene.paint("air", prism(6, 0, 4), heat=55)
    scene.paint("steam", prism(1, 0, 3))
    steam = scene.settle(3000).where("steam")
    assert len(steam) == 28 and mean_height(steam) == 4


def test_ice_floats_up_and_melts_in_the_warm(scene):
    scene.open_to_the_sky()
    scene.load("air", *WATERS)
    scene.paint("air", prism(4, 0, 16))
    scene.paint("water", prism(4, 0, 11))
    scene.paint("ice", prism(1, 2, 3))
    assert mean_height(scene.run(400, "block.ice.conductivity=0").where("ice")) > 9
    assert scene.run(5000).count("water") == len(prism(4, 0, 11))


def test_conduction_along_a_bar_follows_the_error_function(scene):
    scene.configure("[block.plate]\nholds_heat = 60\nconductivity = 1\n[block.copper]\nconductivity = 1")
    scene.paint("plate", prism(3, 0, 0))
    scene.paint("copper", prism(3, 1, 100))
    for ticks in 1600, 6400:
        heats = scene.run(ticks).heats("copper")
        for y in 5, 10, 20, 40:
            wanted = AMBIENT + 40 * erfc(y / (2 * sqrt(ticks / 16)))
            assert abs(fmean(heat for at, heat in heats.items() if at[1] == y) - wanted) < 2
        taken = sum(heat - AMBIENT for heat in heats.values()) / 37 + 40 / 2
        assert taken == pytest.approx(80 * sqrt(ticks / 16 / pi), rel=0.04)


def test_an_insulated_bar_on_a_stove_ends_hot_throughout(scene):
    scene.configure("[block.plate]\nholds_heat = 63\n[block.iron]")
    scene.paint("plate", box(0, 0, 0, 0, 1, 1))
    scene.paint("iron", box(1, 0, 0, 20, 1, 1))
    assert set(scene.settle(400000).heats("iron").values()) <= {62, 63}


def test_warm_water_rises_and_cold_water_sinks_with_their_ink(turned):
    turned.configure("[rule.water]\n[block.water]\nconductivity = 0\n[impurity.ink]\nspread = 0")
    turned.paint("water", prism(2, 0, 20))
    turned.paint("water", prism(2, 3, 3), heat=30, impurity="ink 5")
    turned.paint("water", prism(2, 18, 18), heat=12)
    end = turned.settle(2000)
    assert {(y, heat) for (_, y, _), heat in end.heats("water").items() if heat != AMBIENT} == {(0, 12), (20, 30)}
    assert end.ratios("ink") == dict.fromkeys(prism(2, 20, 20), 5)
    assert turned.settle(5, "block.water.fluidity=0").tick == 0


def test_air_keeps_its_heat_under_a_roof_and_loses_it_once_that_is_gone(build):
    config = write("room.ini", "[world]\nsize = 8 60 8\n[block.roof]\nconductivity = 0\n[shape.roof]\nblock = roof\n"
                               "box = 0 5 0 7 5 7\n[shape.lid]\nblock = roof\nbox = 0 50 0 7 50 7\n"
                               "[shape.warm]\nheat = 40\nbox = 0 0 0 7 4 7\n")
    with hexworld.World(config) as world:
        for corner in "0 5 0 7 5 7", "0 50 0 7 50 7":
            world.step(300)
            assert world.cells()["heat"][:, 0].min() > 25
            world.paint(block="air", box=corner)
        world.step(600)
        assert (world.cells()["heat"] == AMBIENT).all()
