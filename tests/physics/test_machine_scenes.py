"""What happens in the shipped scenes of boats, steam, pumps and lifts."""

import hexworld
import numpy as np
import pytest
from harness import ROOT


@pytest.fixture
def world(request):
    with hexworld.World(ROOT / request.param) as opened:
        yield opened


def scene(path):
    return pytest.mark.parametrize("world", [path], indirect=True)


def places(world, block):
    """A row of x, y and z for each cell."""
    return np.argwhere(world.cells()["block"] == world.blocks[block])


def series(world, measure, ticks, every):
    return [(world.step(every), measure())[1] for _ in range(ticks // every)]


def swings(values, low, high):
    """How often they rise from at most one to at least the other."""
    marks = [value >= high for value in values if not low < value < high]
    return sum(after and not before for before, after in zip(marks, marks[1:]))


@scene("config/geyser.ini")
def test_the_geyser_erupts_again_and_again_and_loses_no_water(world):
    before = len(places(world, "water"))
    aloft = series(world, lambda: (places(world, "water")[:, 1] > 28).sum(), 3400, 40)
    assert swings(aloft, 0, 20) >= 3 and aloft.count(0) > len(aloft) / 3
    assert len(places(world, "water")) + len(places(world, "steam")) == before


@scene("config/piston.ini")
def test_the_piston_makes_stroke_after_stroke_with_its_load_and_nothing_gets_past_it(world):
    def height():
        bottom = places(world, "brass")[:, 1].min()
        assert set(places(world, "sand")[:, 1]) == {bottom + 21}
        assert all((places(world, block)[:, 1] < bottom).all() for block in ("water", "steam"))
        return bottom

    assert swings(series(world, height, 2400, 20), 8, 13) >= 3


@scene("config/pump.ini")
def test_the_float_switch_keeps_the_tank_between_two_levels_and_no_water_is_lost(world):
    before = world.count("water")

    def flag():
        assert world.count("water") == before
        return places(world, "cork")[:, 1].max()

    heights = series(world, flag, 3600, 20)
    assert swings(heights, 21, 24) >= 3 and max(heights) == 24

    world.paint(sphere="23 25 12 0", state=255)  # as a click on the switch does
    world.step(60)
    pumped = world.counters["pumped"]
    world.step(1000)
    assert world.counters["pumped"] == pumped > before / 10 and flag() == 21


@scene("config/boat.ini")
def test_the_flood_lifts_the_laden_boat_and_carries_it_down_the_valley(world):
    start = {block: places(world, block) for block in ("plank", "canvas", "sand", "body")}
    world.step(350)
    ways = {block: places(world, block).mean(axis=0) - cells.mean(axis=0) for block, cells in start.items()}
    assert ways["plank"][1] >= 4 and ways["plank"][2] >= 60
    assert all(np.allclose(way, ways["plank"], atol=6 if block == "body" else 0.5) for block, way in ways.items())


@scene("examples/lift.ini")
def test_the_lift_takes_its_rider_up_and_down_while_the_door_opens_and_shuts(world):
    def state():
        return [places(world, block).min(axis=0)[axis] for block, axis in (("body", 1), ("crate", 1), ("door", 0))]

    assert series(world, state, 400, 200) == [[15, 15, 32], [2, 2, 25]]
