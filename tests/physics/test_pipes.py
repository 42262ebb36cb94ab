"""Holes and pipes carry by their section and the root of the head."""

import itertools
import json
from collections import defaultdict
from math import sqrt
from random import Random

import hexworld
import pytest
from harness import plain_only, write
from scenes import ENGINE_SETTINGS, SIDES, box

GRAVITY, DISCHARGE = 1 / 32, 0.6
TOP, WIDTH = 30, 12


def torricelli(head, gravity=GRAVITY):
    """Cells a tick, for each cell of section."""
    return DISCHARGE * sqrt(2 * gravity * head)


def two_tanks(scene, high, low, gap=12, width=WIDTH):
    """Returns the second, which lies `gap` cells on from the first. Each is filled so deep, and a vent joins them."""
    left, right = (box(q, 0, -width // 2, q + width - 1, TOP, width // 2 - 1) for q in (-width, gap))
    scene.load("water")
    scene.paint("air", left | right | box(0, TOP, 0, gap, TOP, 0))
    scene.paint("water", {at for at in left if at[1] < high} | {at for at in right if at[1] < low})
    return right


def pipe(side, first=0, last=11):
    return box(first, 0, -(side // 2), last, side - 1, (side - 1) // 2)


def gained(scene, tank, ticks, *settings):
    return len(scene.run(ticks, *settings).where("water") & tank) - len(scene.painted("water") & tank)


def expected(section, head, ticks, area=WIDTH**2, gravity=GRAVITY):
    """What passes between two tanks of this area, as the head between them falls."""
    root = sqrt(head) - section * torricelli(1, gravity) * ticks / area
    return (head - root**2) * area / 2


@pytest.mark.parametrize("side, width, ticks", [(1, 6, 200), (3, 12, 80), (6, 20, 50)])
def test_a_pipe_carries_by_its_section(turned, side, width, ticks):
    right = two_tanks(turned, 28, 8, width=width)
    turned.paint("water", pipe(side))
    assert gained(turned, right, ticks) == pytest.approx(expected(side**2, 20, ticks, width**2), rel=0.12)


@pytest.mark.parametrize("neck", [1, 2])
def test_a_neck_in_the_middle_sets_the_section(turned, neck):
    right = two_tanks(turned, 28, 8)
    turned.paint("water", pipe(6, 0, 4) | pipe(neck) | pipe(6, 7, 11))
    assert gained(turned, right, 200) == pytest.approx(expected(neck**2, 20, 200), rel=0.2)


def most_paths(cells, first, last):
    """How many paths that share no cell lead through `cells` from one q to another, by Ford and Fulkerson's method."""
    arcs = defaultdict(set, source={(at, "in") for at in cells if at[0] == first})
    for q, y, r in cells:
        near = [(q + i, y, r + k) for i, k in SIDES] + [(q, y - 1, r), (q, y + 1, r)]
        arcs[(q, y, r), "in"] = {((q, y, r), "out")}
        arcs[(q, y, r), "out"] = {"sink"} if q == last else {(at, "in") for at in near if at in cells}
    for count in itertools.count():
        parents, queue = {"source": None}, ["source"]
        for vertex in queue:
            queue += [to for to in arcs[vertex] if to not in parents and parents.setdefault(to, vertex)]
        if (vertex := "sink") not in parents:
            return count
        while parent := parents[vertex]:
            arcs[parent].remove(vertex)
            arcs[vertex].add(parent)
            vertex = parent


def test_the_section_of_rubble_is_the_most_paths_through_it(turned):
    right, chance = two_tanks(turned, 28, 8), Random(turned.turn)
    open_cells = pipe(6, 0, 0) | {at for at in sorted(pipe(6)) if chance.random() < 0.55} | pipe(6, 11, 11)
    turned.paint("water", open_cells)
    assert gained(turned, right, 100) == pytest.approx(expected(most_paths(open_cells, 0, 11), 20, 100), rel=0.12)


@pytest.mark.parametrize("shaft, narrow_end", [(1, "high"), (2, "low")])
def test_a_shaft_under_a_tank_sets_the_section(turned, shaft, narrow_end):
    right = two_tanks(turned, 28, 8)
    first, second = (shaft, 5) if narrow_end == "high" else (5, shaft)
    turned.paint("water", box(-3 - first, -12, 0, -4, -1, first - 1) | box(15, -12, 0, 14 + second, -1, second - 1))
    turned.paint("water", box(-3, -12, 0, 14, -8, 4))
    assert gained(turned, right, 200) == pytest.approx(expected(shaft**2, 20, 200), rel=0.2)


@pytest.mark.parametrize("head, gravity", [(6, GRAVITY), (24, GRAVITY), (12, 4 * GRAVITY), (24, GRAVITY / 4)])
def test_flow_goes_with_the_root_of_the_head_and_of_gravity(turned, head, gravity):
    right = two_tanks(turned, 4 + head, 4)
    turned.paint("water", pipe(2))
    found = gained(turned, right, 100, f"physics.gravity={gravity}")
    assert found == pytest.approx(expected(4, head, 100, gravity=gravity), rel=0.15)


def test_a_thick_liquid_is_slower_by_its_fluidity(turned):
    right = two_tanks(turned, 28, 8)
    turned.paint("water", pipe(2))
    assert gained(turned, right, 300, "block.water.fluidity=0.25") == pytest.approx(expected(1, 20, 300), rel=0.2)


def tank_over_a_pit(scene, depth):
    """Returns the pit, which lies beside the tank and below it."""
    pit = box(1, -12, -6, 16, TOP, 5) | box(-12, -12, -6, 0, -4, 5)
    scene.load("water")
    scene.paint("air", box(-12, 0, -6, -1, TOP, 5) | pit | box(0, TOP, 0, 0, TOP, 0))
    scene.paint("water", box(-12, 0, -6, -1, depth - 1, 5))
    return pit


def drained(section, head, ticks):
    """What leaves one tank. Its level falls half as fast as the head between two."""
    return expected(section, head, ticks, area=2 * WIDTH**2)


@pytest.mark.parametrize("side, depth", [(1, 7), (1, 28), (3, 28)])
def test_a_side_hole_spouts_by_torricelli(turned, side, depth):
    pit = tank_over_a_pit(turned, depth)
    turned.paint("air", pipe(side, 0, 0))
    assert gained(turned, pit, 150) == pytest.approx(drained(side**2, depth - side / 2, 150), rel=0.2)


@pytest.mark.parametrize("side, depth", [(1, 4), (1, 25), (3, 25)])
def test_a_hole_in_a_floor_drains_by_torricelli(turned, side, depth):
    pit = tank_over_a_pit(turned, depth)
    turned.paint("water", box(-7, -3, 0, side - 8, -1, side - 1))
    assert gained(turned, pit, 120) == pytest.approx(drained(side**2, depth + 3, 120), rel=0.2)


def test_a_deeper_hole_throws_its_jet_further(turned):
    def reach():
        return max(q for ticks in (36, 38, 40) for q, y, _ in turned.run(ticks).where("water") if y > -8)

    tank_over_a_pit(turned, 28)
    turned.paint("water", pipe(1, 0, 0))
    deep = reach()
    turned.paint("air", box(-12, 4, -6, -1, 27, 5))
    assert 1 <= reach() < deep / 2


def test_a_pipe_that_turns_down_spouts_by_the_head_at_its_end(turned):
    pit = tank_over_a_pit(turned, 20)
    turned.paint("wall", box(1, -4, -2, 8, 2, 3))
    turned.paint("water", box(0, 0, 0, 6, 1, 1) | box(5, -4, 0, 6, 1, 1))
    assert gained(turned, pit, 150) == pytest.approx(drained(4, 24, 150), rel=0.2)


def test_an_empty_pipe_fills_and_then_carries(turned):
    right = two_tanks(turned, 28, 0)
    turned.paint("air", box(0, 6, 0, 11, 6, 0))
    assert gained(turned, right, 300) == pytest.approx(drained(1, 21.5, 300) - 12, rel=0.2)


def test_a_full_bottle_glugs_and_air_rises_into_it(turned):
    bottle, below = box(-3, 2, -3, 3, 9, 3) | box(0, 0, 0, 0, 1, 0), box(-6, -12, -6, 6, -1, 6)
    turned.load("water")
    turned.paint("air", below)
    turned.paint("water", bottle)
    assert gained(turned, below, 200) > 0


def test_a_sealed_tank_glugs_from_a_hole_in_its_side(turned):
    pit = tank_over_a_pit(turned, TOP + 1)
    turned.paint("wall", box(0, TOP, 0, 0, TOP, 0))
    turned.paint("water", pipe(1, 0, 0))
    assert 5 < gained(turned, pit, 200) < drained(1, TOP, 200) / 3


@pytest.mark.parametrize("hole, head", [(pipe(1, 0, 0), 9.5), (box(-6, -3, 0, -6, -1, 0), 13)], ids=["side", "floor"])
def test_water_under_oil_leaves_a_hole_by_the_head_of_both(turned, hole, head):
    pit = tank_over_a_pit(turned, 10)
    turned.load("oil")
    turned.paint("oil", box(-12, 10, -6, -1, 27, 5))
    turned.paint("water", hole)
    end = turned.run(200)
    assert 0.7 < len(end.where("water") & pit) / drained(1, head + 18 * 0.8, 200) < 1.1
    assert not end.where("oil") & pit


@pytest.mark.parametrize("side", [1, 3])
def test_a_chain_of_pipes_carries_through_a_sealed_tank_whose_air_holds(turned, side):
    right, sealed = two_tanks(turned, 28, 8, gap=20), box(6, 0, -4, 13, 13, 3)
    turned.paint("air", sealed)
    turned.paint("water", pipe(4, 0, 5) | pipe(side, 14, 19) | box(6, 0, -4, 13, 6, 3))
    water = turned.run(150).where("water")
    assert len(water & sealed) == len(turned.painted("water") & sealed)
    assert len(water & right) - 8 * WIDTH**2 == pytest.approx(expected(side**2, 20, 150), rel=0.2)


def test_a_bubble_under_the_roof_narrows_a_pipe(turned):
    right = two_tanks(turned, 28, 8)
    turned.paint("water", box(0, 0, 0, 11, 1, 0))
    turned.paint("air", box(5, 1, 0, 6, 1, 0))
    assert 0.8 * expected(1, 20, 200) < gained(turned, right, 200) < 1.2 * expected(2, 20, 200)


def test_a_sealed_tank_takes_in_nothing(turned):
    right = two_tanks(turned, 28, 10)
    turned.paint("wall", box(0, TOP, 0, 11, TOP, 0))
    turned.paint("water", pipe(3))
    assert turned.settle(10).where("water") & right == turned.painted("water") & right


def test_heat_goes_with_the_water_through_a_pipe(turned):
    right = two_tanks(turned, 28, 8, gap=30, width=6)
    turned.configure("[block.water]\nconductivity = 0")
    turned.paint("water", pipe(2, 0, 29))
    turned.paint("water", box(-6, 0, -3, -1, 27, 2), heat=45)
    heats = turned.run(200).heats("water")
    assert sum(heats[at] == 45 for at in right & heats.keys()) > 150


def test_ink_goes_through_a_pipe_and_does_not_jump(turned):
    right = two_tanks(turned, 26, 6, gap=40, width=8)
    turned.configure("[impurity.ink]\nspread = 0")
    turned.paint("water", pipe(2, 0, 39))
    turned.paint("water", box(-8, 0, -4, -1, 25, 3), impurity="ink 15")
    early = turned.run(16)
    assert len(early.where("water") & right) - 6 * 64 == pytest.approx(expected(4, 20, 16, area=64), rel=0.25)
    assert early.ratios("ink").keys() & pipe(2, 5, 39) and not early.ratios("ink").keys() & right
    assert turned.run(200).ratios("ink").keys() & right


@pytest.mark.parametrize("width, hole", [(12, 2), (22, 4)])
def test_air_under_a_flat_roof_finds_a_hole_in_it(turned, width, hole):
    under = box(0, 0, 0, width - 1, 4, width - 1)
    turned.load("water")
    turned.paint("air", under | box(0, 6, 0, width - 1, 14, width - 1))
    turned.paint("water", box(0, 0, 0, width - 1, 2, width - 1) | box(0, 6, 0, width - 1, 11, width - 1))
    turned.paint("water", box(4, 5, 4, 3 + hole, 5, 3 + hole))
    assert len(under - turned.settle(5000, keeping=["water"]).where("water")) < 0.3 * width**2


def plumbing(scene):
    """A chain through a sealed tank, an empty pipe, and pipes with bubbles."""
    two_tanks(scene, 28, 8, gap=20)
    scene.paint("air", box(6, 0, -4, 13, 13, 3) | box(0, 16, 4, 19, 17, 5))
    scene.paint("water", pipe(4, 0, 5) | pipe(2, 14, 19) | box(6, 0, -4, 13, 6, 3) | box(0, 20, -6, 19, 20, -6))
    scene.paint("air", [(16, 1, 0), (9, 20, -6)])


def rubble(scene):
    scene.load("water", "oil")
    chance = Random(scene.turn)
    for at in sorted(box(0, 0, 0, 15, 13, 5)):
        scene.paint(chance.choice(["wall"] * 8 + ["water"] * 7 + ["air"] * 4 + ["oil"]), [at])


def far_tanks(scene):
    """A level pipe, several chunks long, and a spring that slowly fills one end."""
    right = two_tanks(scene, 4, 4, gap=100, width=4)
    scene.load("spring")
    scene.paint("water", pipe(1, 0, 99))
    scene.paint("spring", [(-3, 9, 0)])
    return right


@pytest.mark.parametrize("lay_out", [plumbing, rubble])
def test_conduits_give_one_result_on_every_engine(turned, lay_out):
    lay_out(turned)
    hashes = {turned.run(60, f"engine.{setting}", cells=False).hash for setting in ("threads=1", *ENGINE_SETTINGS)}
    assert len(hashes) == 1


@pytest.mark.parametrize("lay_out", [plumbing, rubble, far_tanks])
def test_conduits_go_on_from_a_save_as_if_they_had_never_stopped(build, turned, lay_out):
    lay_out(turned)
    for ticks in (7, 22, 41, 30):
        resumed = build.run(turned.write(), ticks, "--world", "kept.hexworld")
    assert resumed["hash"] == turned.run(100, cells=False).hash


@plain_only
@pytest.mark.parametrize("lay_out", [plumbing, rubble, far_tanks])
def test_conduits_go_on_from_a_snapshot_as_they_did_before(scene, lay_out):
    lay_out(scene)
    with hexworld.World(scene.write()) as world:
        world.step(17)
        snapshot = world.snapshot()
        world.step(200)
        first = world.hash
        world.restore(snapshot)
        world.step(200)
        assert world.hash == first


def test_a_level_pipe_wakes_when_one_end_is_filled(turned):
    assert gained(turned, far_tanks(turned), 300) > 16


@plain_only
def test_a_drip_costs_levelling_no_more_in_a_large_lake_with_a_sunken_roof(build):
    def seconds(last):
        boxes = {"water": f"0 0 0 {last} 6 {last}", "wall": f"100 3 0 {last} 3 {last}", "spring": "9 14 9 9 14 9"}
        shapes = "".join(f"[shape.{block}]\nblock = {block}\nbox = {corners}\n" for block, corners in boxes.items())
        config = write("lake.ini", f"[world]\nsize = {last + 1} 16 {last + 1}\n[engine]\nthreads = 1\n"
                       f"[block.wall]\n[rule.water]\n[rule.spring]\n{shapes}")
        report = json.loads(build.call("bench", config, "--warmup", 80, "--ticks", 40, "--json").stdout)
        return report["phases"]["levelling"]["seconds"]

    assert seconds(511) < 10 * seconds(127)


def test_a_sealed_tank_empties_by_a_tall_window_with_no_sill(turned):
    tank = box(-6, 3, -3, -1, 11, 3)
    turned.load("water")
    turned.paint("air", box(1, -4, -4, 12, 14, 4) | box(0, 0, -1, 0, 8, 1))
    turned.paint("water", tank)
    assert len(turned.settle(8000, keeping=["water"]).where("water") & tank) < 20


@pytest.mark.parametrize("gap", [1, 3])
def test_a_siphon_keeps_running_with_its_outlet_near_the_floor(turned, gap):
    tank = box(-8, 8, -1, -1, 15, 1)
    siphon = box(-3, 10, 0, -3, 19, 0) | box(-3, 19, 0, 4, 19, 0) | box(4, gap, 0, 4, 19, 0)
    turned.load("water")
    turned.paint("air", box(-8, 16, -1, -5, 22, 1) | box(-8, 22, 0, 30, 22, 0) | box(7, 0, -3, 30, 22, 3) |
                 box(2, 0, -3, 7, gap - 1, 3))
    turned.paint("water", tank)
    turned.paint("wall", box(-4, 10, -1, -1, 15, 1))
    turned.paint("water", siphon)
    assert max(y for _, y, _ in turned.settle(8000, keeping=["water"]).where("water") & (tank - siphon)) <= 11


def test_a_tank_empties_by_a_low_duct_that_ends_in_a_drain(turned):
    turned.load("water", "drain")
    turned.paint("air", box(-6, 10, 0, -1, 12, 4))
    turned.paint("water", box(-6, 0, 0, -1, 9, 4) | box(0, 0, 0, 9, 0, 4))
    turned.paint("drain", box(10, 0, 0, 10, 0, 4))
    assert turned.settle(20000).count("water") < 45
