"""Melting and boiling take heat, setting gives it back, and a solute stays behind."""

import random

import hexworld
import numpy as np
import pytest
from harness import ROOT, write
from scenes import ENGINE_SETTINGS, box, prism

TIN = """[block.tin]
when_hot = 40 melt
latent_heat = 10
[block.melt]
when_cold = 36 tin
[block.iron]
"""
BRINE = "[block.salt]\n[impurity.brine]\nleaves = salt\n[block.stove]\nholds_heat = 63"


def energy(world, latents):
    cells = world.cells()
    return int(cells["heat"].sum(dtype=int) + cells["spare"].sum(dtype=int) +
               sum(latent * (cells["block"] == world.blocks[block]).sum() for block, latent in latents.items()))


@pytest.mark.parametrize("heat, block, left", [(39, "tin", 39), (49, "tin", 39), (50, "melt", 40), (60, "melt", 50)])
def test_a_cell_melts_only_if_its_excess_covers_the_latent_heat(scene, heat, block, left):
    scene.configure(TIN)
    scene.paint("tin", [(0, 0, 0)], heat=heat)
    assert [(cell.block, cell.heat) for cell in scene.settle(5).cells.values()] == [(block, left)]


def test_a_melt_that_sets_gives_the_heat_back(scene):
    scene.configure(TIN)
    scene.paint("melt", [(0, 0, 0)], heat=20)
    assert scene.settle(5).heats("tin") == {(0, 0, 0): 30}


@pytest.mark.parametrize("seed", range(4))
def test_heat_and_latent_heat_together_are_exactly_conserved_and_all_rests(build, seed):
    draws = random.Random(seed)
    config = write("mix.ini", f"[world]\nsize = 36 6 18\nseed = {seed}\n{TIN}[shape.all]\nblock = iron\n"
                              "box = 0 0 0 35 5 17\nheat = 38\n" +
                   "".join(f"[shape.s{i}]\nblock = {draws.choice(['tin', 'melt', 'iron'])}\n"
                           f"sphere = {draws.randrange(36)} 3 {draws.randrange(18)} 4\n"
                           f"heat = {draws.randrange(15, 54)}\n"
                           for i in range(14)))
    with hexworld.World(config) as world:
        start, first = energy(world, {"melt": 10}), world.cells()["block"]
        for ticks in 1, 10, 100, 1000:
            world.step(ticks)
            assert energy(world, {"melt": 10}) == start
        assert (world.cells()["block"] != first).any()
    assert build.run(config, 200000, "--until-rest")["at_rest"]


@pytest.mark.parametrize("effect, left", [("add_heat = 1", 47), ("set_heat = 30", 30)])
def test_a_reaction_keeps_the_latent_heat_unless_it_sets_the_heat(build, effect, left):
    config = write("dull.ini", f"[world]\nsize = 1 1 1\n{TIN}[reaction.dull]\nfrom = tin\ninto = iron\n{effect}\n")
    with hexworld.World(config) as world:
        cells = world.cells()
        cells["block"], cells["heat"], cells["spare"] = world.blocks["tin"], 39, 7
        world.write(cells)
        world.step(3)
        assert world.cells()[["heat", "spare"]].ravel().tolist() == [(left, 0)]


def test_rain_leaves_its_latent_heat_in_the_air_and_a_shut_room_keeps_it(build):
    config = write("cloud.ini", "[world]\nsize = 16 24 16\n[rule.water]\n[rule.steam]\n[block.roof]\nconductivity = 0\n"
                                "[shape.roof]\nblock = roof\nbox = 0 23 0 15 23 15\n[shape.cloud]\nblock = steam\n"
                                "box = 0 14 0 15 20 15\nheat = 30\ndensity = 0.05\n")
    with hexworld.World(config) as world:
        start = energy(world, {"steam": 40})
        world.step(25)
        cells = world.cells()
        drops = cells[cells["block"] == world.blocks["water"]]
        assert len(drops) > 10 and drops["heat"].mean() < 36
        world.step(500)
        assert energy(world, {"steam": 40}) == start


def test_water_on_a_stove_waits_just_under_boiling(scene):
    scene.load("water", "steam")
    scene.configure(BRINE)
    scene.paint("stove", prism(2, 0, 0))
    scene.paint("water", prism(2, 1, 1))
    scene.paint("wall", prism(2, 2, 2))
    assert set(scene.run(90).heats("water").values()) == {49}
    assert scene.run(90, "block.water.latent_heat=0", "block.steam.expansion=1").count("steam") == 19


@pytest.mark.parametrize("depth", [1, 4, 12])
def test_an_open_pan_of_any_depth_comes_to_the_boil(scene, depth):
    scene.open_to_the_sky()
    scene.load("air", "water", "steam")
    scene.configure(BRINE)
    scene.paint("air", prism(4, 0, 30))
    scene.paint("stove", prism(4, 0, 0))
    scene.paint("water", prism(4, 1, depth))
    assert max(scene.run(ticks, cells=False).count("steam") for ticks in (1400, 1500, 1600)) >= 5


def test_brine_boils_down_to_salt_and_no_unit_is_lost_or_flies(turned):
    turned.load("air", "water", "steam")
    turned.configure(BRINE)
    turned.paint("air", prism(4, 0, 30))
    turned.paint("stove", prism(4, 0, 0))
    turned.paint("water", prism(4, 1, 2), impurity="brine 12")
    end = turned.run(1500, "rule.steam.rain=0", "block.steam.when_cold=none")
    assert end.count("salt") >= 20 and end.count("water", "steam") == 122
    assert 15 * end.count("salt") + end.total("brine") == 12 * 122
    assert not end.ratios("brine").keys() & (end.where("steam") | end.where("air"))


def test_an_impurity_that_leaves_nothing_goes_with_the_steam(scene):
    scene.load("water", "steam")
    scene.configure(BRINE)
    scene.paint("air", box(0, 0, 0, 0, 40, 0))
    scene.paint("stove", [(0, 0, 0)])
    scene.paint("water", [(0, 1, 0)], impurity="brine 15")
    settings = "rule.steam.rain=0", "block.steam.when_cold=none", "impurity.brine.spread=0"
    assert scene.run(400, *settings).count("salt") == 1
    end = scene.run(400, *settings, "impurity.brine.leaves=none")
    assert end.count("salt") == 0 and end.ratios("brine") == dict.fromkeys(end.where("steam"), 15) != {}


def test_a_boiling_pan_does_not_depend_on_how_it_is_run(scene):
    scene.load("air", "water", "steam")
    scene.configure(BRINE)
    scene.paint("air", prism(5, 0, 20))
    scene.paint("stove", prism(5, 0, 0))
    scene.paint("water", prism(5, 1, 3), impurity="brine 14", heat=40)
    wanted = scene.run(500, cells=False)
    assert wanted.count("salt") > 0
    assert {scene.run(500, f"engine.{setting}", cells=False).hash for setting in ENGINE_SETTINGS} == {wanted.hash}


def test_the_salt_pan_boils_down_to_salt_and_loses_none(build):
    with hexworld.World(ROOT / "config/salt-pan.ini") as world:
        def census():
            cells = world.cells()
            salt = np.argwhere(cells["block"] == world.blocks["salt"])
            return salt, int(cells["ratio"][cells["impurity"] == world.impurities["brine"]].sum())

        _, units = census()
        world.step(1200)
        salt, left = census()
    assert 15 * len(salt) + left == units and left < units / 3
    assert (np.hypot(salt[:, 0] - 20, (salt[:, 2] - 22) * 0.87) < 14).mean() > 0.95
