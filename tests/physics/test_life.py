"""Plants, trees and grazers, and the meadow in which they live together."""

import hexworld
import pytest
from harness import ROOT, plain_only
from scenes import ENGINE_SETTINGS, SIDES, box, distance, prism

NO_OLD_AGE = [f"rule.{rule}.lifespan=0" for rule in ("tall_grass", "wheat", "sapling", "apple_tree")]


def garden(scene, radius=5, height=6, moisture=6):
    """A bed of loam whose top is at y = 0, in a shaft that is open to the sky."""
    scene.configure("[world]\ninclude = materials/life.ini")
    scene.paint("air", prism(radius, 1, height))
    scene.paint("loam", prism(radius, -1, 0), impurity=f"moisture {moisture}")
    scene.configure("[block.wall]\nopacity = 0")


def water_in(end):
    """In units, with what the plants have drunk."""
    return 15 * end.count("water") + end.total("moisture") + end.counters["drunk"]


@pytest.mark.parametrize("sown, plant", [("grass_seed", "tall_grass"), ("wheat_seed", "wheat"), ("pip", "sapling")])
@pytest.mark.parametrize("lack", [None, "light", "water", "soil"])
def test_a_seed_sprouts_only_with_light_water_and_soil(scene, sown, plant, lack):
    garden(scene, radius=2, moisture=0 if lack == "water" else 6)
    scene.paint(sown, prism(2, 3, 3))
    settings = {"light": ["world.hour=0"], "soil": ["block.loam.tag.soil=0"]}.get(lack, [])
    assert scene.run(400, *settings).count(plant) in ([0] if lack else range(15, 20))


@pytest.mark.parametrize("lack", ["light", "water"])
def test_grown_plants_die_without_light_or_water(scene, lack):
    garden(scene, radius=3, moisture=0 if lack == "water" else 6)
    scene.paint("tall_grass", prism(1, 1, 1), state=15)
    scene.paint("wheat", [(3, 1, 0)], state=15)
    end = scene.settle(40000, *NO_OLD_AGE, f"world.hour={0 if lack == 'light' else 12}")
    assert not end.count("tall_grass", "wheat")


def test_a_lamp_grows_grass_by_night(scene):
    garden(scene, radius=2)
    scene.configure("[block.bulb]\nglow = 1")
    scene.paint("bulb", [(0, 4, 0)])
    scene.paint("grass_seed", [(0, 1, 0)])
    assert scene.run(3000, "world.hour=0").count("tall_grass") > 10


def test_grass_spreads_every_way_and_what_it_drinks_is_counted(turned):
    garden(turned)
    turned.paint("water", [(0, 0, 0)])
    turned.paint("tall_grass", [(1, 1, 0)])
    end = turned.run(8000)
    grass = end.where("tall_grass")
    assert len(grass) > 60 and all(any((n * q, 1, n * r) in grass for n in (3, 4, 5)) for q, r in SIDES)
    assert end.counters["drunk"] > 50 and water_in(end) == water_in(turned.run(0))


def test_wheat_bears_ears_whose_seed_sows_the_field(scene):
    garden(scene, height=12)
    scene.paint("wheat", prism(1, 1, 1))
    assert scene.run(1800).count("wheat_ear") >= 4
    assert max(distance(q, r) for q, _, r in scene.run(9000).where("wheat")) > 2


def test_a_pip_in_grass_becomes_a_tree_whose_apples_fall_and_come_up_as_saplings(scene):
    garden(scene, radius=7, height=14)
    scene.paint("tall_grass", prism(2, 1, 1))
    scene.paint("pip", [(0, 2, 0)])
    end = scene.run(9000, *NO_OLD_AGE)
    assert end.where("apple_tree") >= box(0, 1, 0, 0, 7, 0) and end.count("apple_leaf") > 40 and end.count("apple")
    later = scene.run(20000, *NO_OLD_AGE)
    assert sum(y == 1 for _, y, _ in later.where("apple_tree") | later.where("sapling")) > 1
    assert water_in(later) == water_in(scene.run(0))


@pytest.mark.parametrize("lack", ["light", "water"])
def test_a_tree_dies_and_rots_without_light_or_water(scene, lack):
    garden(scene, radius=4, height=12, moisture=0 if lack == "water" else 6)
    scene.paint("apple_tree", box(0, 1, 0, 0, 5, 0), state=5)
    scene.paint("apple_leaf", prism(1, 6, 6), state=5)
    end = scene.settle(90000, *NO_OLD_AGE, f"world.hour={0 if lack == 'light' else 12}")
    assert not end.count("apple_tree", "apple_leaf", "deadwood")


def test_a_species_from_the_config_grows_by_its_own_parameters(scene):
    garden(scene, radius=2)
    scene.configure("[rule.mushroom]\nfile = plant.so\nplant = mushroom\nseed = spore\nfruit =\nlight = 0\n"
                    "[block.mushroom]\n[block.spore]")
    scene.paint("spore", prism(1, 1, 1))
    assert scene.run(4000, "world.hour=0").count("mushroom") > 7


def test_grazers_starve_on_bare_ground_and_then_the_world_rests(scene):
    garden(scene)
    scene.paint("grazer", prism(1, 3, 3))
    assert scene.run(1500).count("grazer") == 7
    end = scene.settle(5000)
    assert (end.count("grazer"), end.counters["died"], end.counters["born"]) == (0, 7, 0)


def test_a_grazer_breeds_on_grass_and_none_is_lost_or_doubled(turned):
    garden(turned, radius=7)
    turned.paint("tall_grass", prism(7, 1, 1), state=15)
    turned.paint("grazer", [(0, 2, 0)])
    end = turned.run(5000)
    assert end.counters["eaten"] > 100 and end.count("grazer") == 1 + end.counters["born"] - end.counters["died"] > 1
    assert len({turned.run(300, f"engine.{setting}", cells=False).hash for setting in ENGINE_SETTINGS}) == 1


def test_a_grazer_keeps_out_of_water_and_climbs_no_wall_of_two(turned):
    garden(turned, moisture=15)
    turned.paint("wall", box(2, 1, -5, 2, 2, 3))
    turned.paint("water", box(-2, -1, -3, -2, 0, 5))
    turned.paint("grazer", box(0, 1, -3, 0, 1, 3))
    end = turned.run(1500)
    assert end.count("grazer") == 7 and all(-2 < q < 2 for q, _, _ in end.where("grazer"))
    assert end.where("grazer") != turned.painted("grazer")


@plain_only
@pytest.mark.slow
def test_the_meadow_s_plants_and_grazers_last_for_100000_ticks_of_days_and_nights(build):
    with hexworld.World(ROOT / "config/meadow.ini", {"engine.threads": 1}) as world:
        herd = world.count("grazer")
        while world.tick < 100_000:
            world.step(1000)
            assert world.count("tall_grass") > 1000 and world.count("grazer") >= 10
            assert world.count("apple_leaf") and (world.count("wheat") or world.tick > 20_000)
        assert min(world.counters["born"], world.counters["died"]) > 2 * herd
