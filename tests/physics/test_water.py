"""How single cells of water move: bubbles, inertia and jets."""

from statistics import fmean

import pytest
from harness import compile_plugin
from scenes import SIDES, box, middle, prism

# No shape can set a direction, so a shot turns into water that is on its way to a side.
SHOT = """
static const hex_block blocks[] = {{.name = "shot"}};
static const hex_parameter params[] = {{.name = "side"}, {.name = "into", .type = HEX_BLOCK, .text = "water"}};
static void shoot(hex_site *site) {
    hex_cell water = hex_fresh(site, hex_param(site, 1));
    water.direction = HEX_TO_SIDE + hex_param(site, 0);
    hex_set(site, HEX_HERE, water);
}
HEX_PLUGIN(.block = "shot", .execute = shoot, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks));
"""


@pytest.fixture(scope="module")
def shot_plugin(tmp_path_factory):
    return compile_plugin(tmp_path_factory.mktemp("plugins") / "shot.so", SHOT)


@pytest.fixture
def rink(turned, shot_plugin):
    """A scene whose shots leave toward its side 0 on the second tick."""
    turned.configure(f"[rule.water]\n[rule.shot]\nfile = {shot_plugin}\nside = {turned.turn}")
    return turned


def test_a_bubble_rises_step_by_step_and_leaves_the_surface_level(turned):
    tank = prism(4, 0, 29)
    turned.load("water")
    turned.paint("air", prism(4, 30, 32))
    turned.paint("water", tank - {(1, 1, 0)})
    turned.paint("air", [(1, 1, 0)])
    for ticks in (4, 20):
        [(_, y, _)] = tank - turned.run(ticks).where("water")
        assert ticks // 4 <= y - 1 <= ticks
    assert prism(4, 0, 28) < turned.settle(300, keeping=["water"]).where("water") < tank


def test_bubbles_drift_no_way(scene):
    bubbles = {(q, y, r) for q, y, r in prism(5, 0, 5) if (q - r + y) % 3 == 0}
    scene.load("water")
    scene.paint("water", prism(14, 0, 36))
    scene.paint("air", bubbles)
    risen = prism(14, 0, 36) - scene.run(28).where("water")
    assert len(risen) == len(bubbles) and min(y for _, y, _ in risen) > 5
    assert max(map(abs, middle(dict.fromkeys(risen, 1)))) < 0.8


def test_with_no_friction_a_moving_cell_keeps_its_way(rink):
    rink.paint("air", prism(8, 0, 1))
    rink.paint("shot", [(-6, 0, 0)])
    assert rink.run(13, "rule.water.friction=0").where("water") == {(6, 0, 0)}


@pytest.mark.parametrize("shut, taken", [([0, 1], 5), ([0, 5], 1), ([0, 1, 5, 4], 2)])
def test_a_moving_cell_takes_the_open_side_nearest_its_way(rink, shut, taken):
    rink.paint("air", prism(2, 0, 0) - {(SIDES[side][0], 0, SIDES[side][1]) for side in shut})
    rink.paint("shot", [(0, 0, 0)])
    assert rink.run(2, "rule.water.friction=0").where("water") == {(SIDES[taken][0], 0, SIDES[taken][1])}


def test_friction_brings_a_cell_to_rest_and_more_of_it_sooner(rink):
    for lane in range(0, 40, 2):
        rink.paint("air", box(0, 0, lane, 60, 0, lane))
        rink.paint("shot", [(0, 0, lane)])

    def glide(friction):
        return fmean(q for q, _, _ in rink.settle(1000, f"rule.water.friction={friction}").where("water"))

    assert glide(1) == 0 < 2 * glide(0.4) < glide(0.07)


def test_a_cell_that_is_free_to_choose_moves_away_from_its_most_stressed_neighbour(turned):
    turned.configure("[rule.water]\n[impurity.mark]\nspread = 0")
    for r in range(0, 20, 5):
        turned.paint("air", {(q, y, r + k) for q, k in (SIDES[5], SIDES[0], SIDES[1]) for y in (0, 1)})
        turned.paint("water", box(-1, 1, r, -1, 6, r))
        turned.paint("water", [(0, 1, r)], impurity="mark 1")
    assert {(q, r) for q, _, r in turned.run(1).ratios("mark")} == {(1, r) for r in range(0, 20, 5)}


def spout(scene, height, ticks):
    """The water that has left a tank, 27 deep, by a hole at a height."""
    scene.paint("air", box(1, -8, -4, 20, 30, 4) | box(-8, 0, -4, -1, 30, 4))
    scene.paint("wall", box(0, 0, 0, 0, 29, 0))
    scene.paint("air", [(0, 30, 0), (0, height, 0)])
    scene.paint("water", box(-8, 0, -4, -1, 26, 4))
    return {at for at in scene.run(ticks).where("water") if at[0] > 0}


def test_a_low_hole_spouts_more_than_a_high_one(turned):
    turned.load("water")
    assert len(spout(turned, 0, 120)) > 1.5 * len(spout(turned, 23, 120)) > 0


def test_a_jet_flies_further_from_a_low_hole(turned):
    def flight(height):
        return max(q for ticks in (20, 30, 40) for q, y, _ in spout(turned, height, ticks) if y >= height - 7)

    turned.load("water")
    assert flight(0) >= flight(23) + 3
