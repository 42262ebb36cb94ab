"""What hurts an agent, from whichever side."""

import pytest
from harness import plain_only
from steered_agents import Stage, pick
from scenes import SIDES, box, prism

BESIDE = [(q, 0, r) for q, r in SIDES]
ABOVE, BELOW = (0, 1, 0), (0, -1, 0)


def losses(stage, field, places, usual, other):
    """What one tick costs the agent with the other block in each place in turn."""
    found = []
    for at in places:
        before = stage.do(ticks=1)[field]
        stage.paint(at, **other)
        found.append(before - stage.do(ticks=1)[field])
        stage.paint(at, **usual)
    return found


@plain_only
def test_heat_hurts_from_the_eight_cells_that_touch_it_and_from_no_other(serve, turned):
    turned.configure("[block.body]\nconductivity = 0")
    turned.paint("wall", prism(2, -1, 1))
    turned.paint("air", {(0, 0, 0)})
    stage = Stage(serve, turned, a={"at": (0, 0, 0), "heat_damage": 3})
    places = [*BESIDE, ABOVE, BELOW, (1, 1, 0), (1, -1, 0), (2, 0, 0)]
    assert losses(stage, "health", places, {"heat": 45}, {"heat": 46}) == [3] * 8 + [0] * 3


@plain_only
def test_it_breathes_from_above_and_from_each_side_but_not_from_below_or_round_a_corner(serve, turned):
    turned.paint("wall", prism(2, -2, 1))
    turned.paint("air", {(0, 0, 0)})
    stage = Stage(serve, turned, a={"at": (0, 0, 0), "breath_loss": 4})
    places = [*BESIDE, ABOVE, (1, 1, 0), (1, -1, 0), BELOW]
    assert losses(stage, "breath", places, {"block": "wall"}, {"block": "air"}) == [-4] * 7 + [4] * 3


def test_it_drowns_leaves_its_load_and_then_all_is_at_rest(build, turned):
    turned.load("water", "earth")
    turned.paint("water", prism(1, 0, 5))
    turned.write()
    turned.configure("[agent.a]\nat = {} {} {}\ncarries = earth\nbreath_loss = 2.5\ndrown_damage = 0.5".format(
        *turned.place((0, 4, 0))))
    assert pick(build.run(turned.write(), 60)["agents"][0], "at breath health") == (turned.place((0, 0, 0)), 0, 90)
    end = turned.settle(400)
    assert 240 <= end.tick < 245 and end.count("body") == 0 and end.where("earth") == {(0, 0, 0)}
    assert end.count("water") == len(turned.painted("water")) - 1


@plain_only
def test_heat_and_a_falling_solid_hurt_it_and_earth_does_not_hang_from_it(serve, turned):
    turned.load("earth")
    turned.configure("[block.stove]\nholds_heat = 60\nconductivity = 0")
    turned.paint("air", box(-4, 0, -2, 2, 6, 2))
    turned.paint("stove", {(2, 0, 0)})
    stage = Stage(serve, turned, a={"at": (0, 0, 0), "heat_damage": 3})
    assert stage.do("forward", ticks=4)["health"] == 88
    assert stage.do("back", ticks=9)["health"] == 85
    stage.paint((0, 4, 1), block="earth")
    assert stage.do(ticks=20)["health"] == 85 and stage.cell((0, 0, 1))["block"] == "earth"
    stage.paint((0, 0, 1), block="air")
    stage.paint((0, 4, 0), block="earth")
    assert stage.do(ticks=20)["health"] == 60 and stage.cell((0, 1, 0))["block"] == "earth"
    assert stage.do("back", ticks=3)["health"] == 60
    assert stage.do("wait", ticks=9)["health"] == 60 and stage.cell((0, 0, 0))["block"] == "earth"
    stage.call("set", **{"agent.a.heat_limit": 10, "agent.a.heat_damage": 100})
    assert pick(stage.do("wait forward"), "at health") == ((-1, 0, 0), 0) and stage.daemon.count("body") == 0


@plain_only
@pytest.mark.parametrize("height", [30, 31, 32, 33])
def test_a_solid_that_falls_from_any_height_hurts_it_once(serve, scene, height):
    scene.load("sand")
    scene.paint("air", box(0, 0, 0, 0, 40, 0))
    scene.paint("sand", {(0, height, 0)})
    assert Stage(serve, scene, a={"at": (0, 0, 0)}).do(ticks=70)["health"] == 75
