"""Water soaks into porous blocks and through them, and none is made or lost."""

import random

import hexworld
import pytest
from harness import write
from scenes import ENGINE_SETTINGS, box, prism

LOAD = 15


def load(scene, *rules):
    scene.load("water", *rules, "porous")


def units(end):
    return LOAD * end.count("water", "steam", "ice") + end.total("moisture")


def test_water_soaks_through_a_layer_and_drips_out_below(turned):
    load(turned)
    turned.paint("air", prism(3, 0, 14))
    turned.paint("sponge", prism(3, 6, 8))
    turned.paint("water", prism(3, 9, 12))
    end = turned.settle(6000)
    assert units(end) == LOAD * len(turned.painted("water"))
    assert sum(y < 6 for _, y, _ in end.where("water")) >= 2 * 37 and all(y < 6 for _, y, _ in end.where("water"))
    assert set(end.ratios("moisture")) == turned.painted("sponge")


def test_a_tag_alone_makes_a_block_porous_and_sets_its_speed(scene):
    load(scene)
    scene.configure("[block.chalk]\n[block.slate]")
    scene.paint("chalk", prism(3, 0, 5))
    scene.paint("water", prism(3, 6, 8))
    held = [scene.run(60, f"block.chalk.tag.porous={percent}").total("moisture") for percent in (0, 1, 100)]
    assert 0 == held[0] < 3 * held[1] < held[2]


def test_water_wicks_sideways_and_up_but_only_so_far(turned):
    load(turned)
    turned.paint("sponge", box(0, 0, 0, 22, 10, 1))
    turned.paint("air", box(-30, 0, 0, -1, 10, 1))
    turned.paint("water", box(-30, 0, 0, -1, 1, 1))
    end = turned.settle(20000)
    wet = end.ratios("moisture")
    assert units(end) == LOAD * len(turned.painted("water"))
    assert 9 <= max(q for q, _, _ in wet) <= 16 and 4 <= max(y for _, y, _ in wet) <= 7
    assert all(ratio <= 6 for (_, y, _), ratio in wet.items() if y > 1)


def test_without_the_plugin_nothing_soaks_in(scene):
    scene.load("water")
    scene.configure("[block.chalk]\ntag.porous = 100")
    scene.paint("chalk", prism(2, 0, 2))
    scene.paint("water", prism(2, 3, 4))
    assert scene.settle(100, keeping=["water"]).tick == 0


def test_it_filters_out_what_the_water_has_dissolved(scene):
    load(scene)
    scene.configure("[impurity.ink]")
    scene.paint("air", prism(3, 0, 12))
    scene.paint("sponge", prism(3, 6, 6))
    scene.paint("water", prism(3, 7, 10), impurity="ink 2")
    end = scene.settle(20000)
    assert units(end) == LOAD * 4 * 37 and end.total("ink") == 2 * 4 * 37
    assert sum(y < 6 for _, y, _ in end.where("water")) > 37
    assert all(y > 6 and end.cells[q, y, r].block == "water" for q, y, r in end.ratios("ink"))


def test_a_wet_block_keeps_its_water_as_it_falls(scene):
    load(scene, "sand")
    scene.configure("[block.sand]\ntag.porous = 50")
    scene.paint("air", prism(6, 0, 16))
    scene.paint("sand", prism(2, 12, 14), impurity="moisture 9")
    end = scene.settle(3000, keeping=["sand"])
    assert units(end) == 9 * 57 and max(y for _, y, _ in end.where("sand")) < 4


def test_a_stove_dries_it_as_steam(scene):
    load(scene, "steam")
    scene.configure("[block.stove]\nholds_heat = 63\n[block.air]\nconductivity = 0\n"
                    "[block.steam]\nexpansion = 1\nwhen_cold = none")
    scene.paint("air", prism(3, 0, 30))
    scene.paint("stove", prism(3, 0, 0))
    scene.paint("sponge", prism(3, 1, 3), impurity="moisture 10")
    end = scene.run(4000)
    assert units(end) == 10 * 3 * 37 and end.count("steam") * LOAD > 0.85 * units(end)


@pytest.mark.parametrize("wet", ["box = 0 0 0 7 1 7", "box = 0 0 0 7 5 7\ndensity = 0.2"], ids=["slab", "crumbs"])
def test_boiling_out_and_soaking_in_again_make_no_heat(build, wet):
    config = write("shut.ini", "[world]\nsize = 8 8 8\n[rule.water]\n[rule.steam]\n[rule.porous]\n"
                               "[block.lid]\nconductivity = 0\n[shape.lid]\nblock = lid\nbox = 0 7 0 7 7 7\n"
                               "[shape.air]\nblock = air\nbox = 0 0 0 7 6 7\nheat = 40\n"
                               f"[shape.wet]\nblock = sponge\n{wet}\nheat = 62\nimpurity = moisture 15\n")
    with hexworld.World(config) as world:
        def energy():
            cells = world.cells()
            return cells["heat"].sum(dtype=int) + cells["spare"].sum(dtype=int) + 40 * world.count("steam")
        start, steam = energy(), 0
        for _ in range(50):
            world.step(20)
            steam = max(steam, world.count("steam"))
            assert energy() == start
        assert steam >= 5


def test_frozen_ground_takes_none(scene):
    load(scene, "ice")
    scene.configure("[block.sponge]\nholds_heat = 0\nconductivity = 0")
    scene.paint("sponge", prism(2, 0, 2))
    scene.paint("water", prism(2, 3, 4))
    scene.settle(100, keeping=["water"])


def test_the_water_of_a_block_that_burns_comes_back(scene):
    scene.open_to_the_sky()
    load(scene, "fire")
    scene.configure("[block.sponge]\ntag.fuel = 20\ntag.flammability = 250\nconductivity = 0")
    scene.paint("air", prism(8, 0, 16))
    scene.paint("sponge", prism(4, 0, 0), impurity="moisture 4")
    scene.paint("fire", prism(1, 1, 1))
    end = scene.settle(5000)
    assert end.count("sponge") < 30 and end.count("water") >= 4 and units(end) == 4 * 61


@pytest.mark.parametrize("seed", range(6))
def test_any_jumble_rests_with_all_its_water_under_every_engine_setting(scene, seed):
    draw = random.Random(seed)
    load(scene, "sand")
    scene.configure("[block.sand]\ntag.porous = 40\n[impurity.ink]")
    kinds = [("air", {}), ("air", {}), ("water", {}), ("water", {"impurity": "ink 3"}), ("sand", {}), ("sponge", {}),
             ("sponge", {"impurity": "moisture 13"}), ("air", {"impurity": "moisture 7"}), ("wall", {})]
    for cell in sorted(box(0, 0, 0, 7, 9, 7)):
        block, keys = draw.choice(kinds)
        scene.paint(block, [cell], **keys)
    start, end = scene.run(0), scene.settle(20000, keeping=["sand", "sponge"])
    assert (units(end), end.total("ink")) == (units(start), start.total("ink"))
    assert len({scene.run(60, *[f"engine.{setting}"] * bool(setting), cells=False).hash
                for setting in ("", *ENGINE_SETTINGS)}) == 1
