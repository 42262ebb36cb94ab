"""Bodies of liquid find their level."""

from random import Random

import pytest
from scenes import box, distance, prism, tops


def assert_level(cells):
    heights = tops(cells).values()
    assert max(heights) - min(heights) <= 1


def u_tube(scene, length, height):
    """Returns two empty arms. A full pipe joins their feet, and a vent their tops."""
    left, right = box(-2, 0, -1, 0, height, 1), box(length, 0, -1, length + 2, height, 1)
    scene.load("water")
    scene.paint("air", left | right | box(-2, height, 0, length, height, 0))
    scene.paint("water", box(0, 0, 0, length, 0, 0))
    return left, right


def up_to(height, cells):
    return {at for at in cells if at[1] <= height}


def test_a_broken_dam_ends_as_a_flat_lake_at_rest(turned):
    turned.load("water")
    turned.paint("air", box(0, 0, 0, 47, 15, 19))
    turned.paint("water", box(0, 0, 0, 10, 14, 19))
    water = turned.settle(8000, keeping=["water"]).where("water")
    assert box(0, 0, 0, 47, 2, 19) < water < box(0, 0, 0, 47, 3, 19)


def test_joined_vessels_reach_one_level(turned):
    left, right = u_tube(turned, 28, 40)
    turned.paint("water", up_to(36, left))
    water = turned.settle(1000, keeping=["water"]).where("water")
    assert_level(water & (left | right))
    assert up_to(16, right) < water


@pytest.mark.parametrize("length, depth", [(300, 0), (12, 300)], ids=["far", "deep"])
def test_vessels_level_when_joined_hundreds_of_cells_away(turned, length, depth):
    left, right = box(-2, 0, -1, 0, 14, 1), box(length, 0, -1, length + 2, 14, 1)
    risers = box(0, -depth, 0, 0, 0, 0) | box(length, -depth, 0, length, 0, 0)
    turned.load("water")
    turned.paint("air", left | right | box(0, 14, 0, length, 14, 0))
    turned.paint("water", up_to(12, left) | up_to(2, right) | risers | box(0, -depth, 0, length, -depth, 0))
    water = turned.settle(500, keeping=["water"]).where("water")
    assert_level(water & (left | right))


@pytest.mark.parametrize("bubbles", [[14], [4, 9, 10, 17, 24]], ids=["one", "several"])
def test_bubbles_in_a_pipe_do_not_stop_it_levelling(turned, bubbles):
    left, right = u_tube(turned, 28, 40)
    turned.paint("water", up_to(36, left) | up_to(5, right))
    turned.paint("air", {(q, 0, 0) for q in bubbles})
    assert_level(turned.settle(2000, keeping=["water"]).where("water") & (left | right))


def test_a_siphon_lifts_water_over_a_wall_and_never_lets_air_in(turned):
    left, right = box(0, 0, -1, 5, 34, 1), box(16, 0, -1, 21, 34, 1)
    tube = box(8, 1, 0, 8, 30, 0) | box(8, 30, 0, 13, 30, 0) | box(13, 1, 0, 13, 30, 0)
    turned.load("water")
    turned.paint("air", left | right | box(0, 34, 0, 21, 34, 0))
    turned.paint("water", up_to(22, left) | up_to(3, right) | tube | box(5, 1, 0, 8, 1, 0) | box(13, 1, 0, 16, 1, 0))
    assert tube < turned.run(40).where("water")
    water = turned.settle(2000, keeping=["water"]).where("water")
    assert tube < water
    assert_level(water & (left | right))


def test_the_air_under_a_diving_bell_keeps_the_water_out(turned):
    turned.load("water")
    turned.paint("air", prism(6, 0, 25))
    turned.paint("water", prism(6, 0, 22))
    turned.paint("wall", prism(4, 4, 12) - prism(3, 4, 11))
    turned.paint("air", prism(3, 8, 11))
    assert turned.settle(200).where("water") == turned.painted("water")


def test_oil_on_one_arm_presses_the_water_down_by_its_weight(turned):
    left, right = u_tube(turned, 20, 40)
    turned.load("oil")
    turned.paint("oil", up_to(35, left))
    turned.paint("water", up_to(20, left) | up_to(5, right))
    end = turned.settle(2000, "block.oil.density=800", keeping=["water", "oil"])
    under_oil, free = tops(end.where("water"))[-1, 0], tops(end.where("water"))[21, 0]
    assert abs(free - under_oil - 15 * 0.8) <= 2 and free < tops(end.where("oil"))[-1, 0]


def test_three_liquids_sort_themselves_into_layers(turned):
    turned.configure("[block.brine]\nphase = liquid\ndensity = 1200\n[rule.water]\nalso_applies_to = brine\n[rule.oil]")
    turned.paint("air", prism(4, 0, 14))
    for layer, block in enumerate(["oil", "water", "brine"]):
        turned.paint(block, prism(4, 4 * layer, 4 * layer + 3))
    end = turned.settle(3000)
    for layer, block in enumerate(["brine", "water", "oil"]):
        assert end.where(block) == prism(4, 4 * layer, 4 * layer + 3)


def test_a_film_drains_off_a_plateau(turned):
    turned.load("water")
    turned.paint("air", prism(16, 0, 6) - prism(12, 0, 4))
    turned.paint("water", prism(12, 5, 5))
    left = [(q, r) for q, y, r in turned.settle(3000, keeping=["water"]).where("water") if distance(q, r) <= 12]
    assert len(left) < len(prism(12, 5, 5)) / 10


def test_water_and_trapped_air_in_random_caves_come_to_rest(turned):
    turned.load("water")
    chance = Random(turned.turn)
    for at in sorted(box(0, 0, 0, 19, 15, 5)):
        turned.paint(chance.choice(["wall", "wall", "water", "air"]), [at])
    turned.settle(3000, keeping=["water"])
