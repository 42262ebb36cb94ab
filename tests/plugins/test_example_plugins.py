"""The example plugins do what docs/examples.md says, and so do their scenes."""

import random
import re
import shlex
from collections import Counter
from statistics import fmean

import pytest
from harness import ROOT, plain_only
from scenes import SIDES, box, distance, prism

NAMES = sorted(path.stem for path in (ROOT / "examples").glob("*.c"))
HERE = (0, 0, 0)


def config_of(name):
    return ROOT / f"examples/{name}.ini"


@pytest.mark.parametrize("name", NAMES)
def test_a_scene_changes_and_ends_the_same_whatever_the_threads_or_sleep(build, name):
    ticks = 260 if name == "tnt" else 40  # its cord burns for long
    end = build.run(config_of(name), ticks, "--set", "engine.threads=3")
    assert (end["commits"] > 20 or name == "lift") and end["hash"] != build.run(config_of(name), 0)["hash"]
    if build.folder.name == "build":
        restless = build.run(config_of(name), ticks, "--set", "engine.threads=1", "--set", "engine.sleep=false")
        assert (restless["hash"], restless["counters"]) == (end["hash"], end["counters"])


def plant(scene, room, **keys):
    scene.load("tree")
    scene.paint("air", prism(12, 0, room - 1))
    scene.paint("bud", {HERE}, **keys)


def test_a_bud_ages_by_one_for_each_cell_that_it_climbs(scene):
    plant(scene, 20)
    young = scene.run(5, "rule.tree.rate=1")
    assert young.where("trunk") == box(0, 0, 0, 0, 4, 0) and young.where("bud") == {(0, 5, 0)}
    assert young.cells[0, 5, 0].state == 5 and not young.count("leaves")


@pytest.mark.parametrize("height, age", [(8, 0), (16, 0), (16, 6)])
def test_a_tree_is_as_tall_as_its_bud_had_years_left_and_then_the_world_rests(scene, height, age):
    plant(scene, 20, state=age)
    tree = scene.settle(2000, f"rule.tree.height={height}")
    trunk, leaves = tree.where("trunk"), tree.where("leaves")
    assert not tree.count("bud") and max(y for _, y, _ in trunk) == height - age - 1
    assert box(0, 0, 0, 0, height - age - 1, 0) <= trunk and (0, height - age, 0) in leaves
    branches = {(q, y, r) for q, y, r in trunk if q or r}
    assert len(branches) > 2 and min(y for _, y, _ in branches) + age + 1 >= height / 2 and len(leaves) > 60


def test_a_tree_under_a_roof_ends_in_leaves_and_spares_the_roof(scene):
    plant(scene, 4)
    tree = scene.settle(2000)
    assert tree.where("trunk") == box(0, 0, 0, 0, 3, 0) and tree.count("leaves") > 15
    assert tree.count("wall") == scene.run(0).count("wall")


def mine(scene, filling, radius=6):
    scene.load("tnt")
    scene.configure("[block.wall]\ntag.hardness = 99\n[block.rock]\n[block.stove]\nholds_heat = 63\ntag.hardness = 99")
    scene.paint(filling, prism(radius, -5, 5))


@pytest.mark.parametrize("fuse", [1, 7, 255])
def test_tnt_lies_still_until_it_is_heated_and_goes_off_when_its_fuse_runs_out(scene, fuse):
    mine(scene, "air")
    scene.paint("tnt", {HERE})
    assert scene.settle(0).count("tnt") == 1
    scene.paint("stove", {(1, 0, 0)})
    lit, last, after = (scene.run(ticks, f"rule.tnt.fuse={fuse}") for ticks in (1, fuse, fuse + 1))
    assert (lit.cells[HERE].block, lit.cells[HERE].state) == ("lit_tnt", fuse)
    assert (last.cells[HERE].block, last.cells[HERE].state, last.counters["blasts"]) == ("lit_tnt", 1, 0)
    assert (after.cells[HERE].block, after.counters["blasts"]) == ("flash", 1)


def test_a_blast_leaves_a_ball_that_is_smaller_in_harder_rock(scene):
    mine(scene, "rock")
    scene.paint("lit_tnt", {HERE})
    for hardness, most in ((0, 18), (5, 9), (9, 1), (10, 0)):
        end = scene.run(100, "rule.tnt.debris=0", f"block.rock.tag.hardness={hardness}")
        ball = {(q, y, r) for q, y, r in prism(4, -4, 4) if q * q + q * r + r * r + y * y <= most}
        assert end.where("rock") == scene.painted("rock") - ball and not end.count("flash", "lit_tnt")


def test_a_blast_hurls_debris_far_and_wide_and_it_all_comes_down(scene):
    mine(scene, "rock", radius=4)
    scene.paint("air", prism(30, 1, 18))
    scene.paint("lit_tnt", {HERE})
    assert max(y for _, y, _ in scene.run(25).where("rock")) > 10
    end = scene.run(500)
    debris = {at for at in end.where("rock") if at[1] > 0}
    assert end.count("rock") == scene.run(1).count("rock") and all(y <= 3 for _, y, _ in debris)
    assert sum(distance(q, r) > 8 for q, _, r in debris) > 15


def test_a_blast_lights_the_charges_that_it_reaches_and_each_goes_off_once(turned):
    mine(turned, "air", radius=20)
    chain = {(q, 0, 0) for q in (-12, -8, -4, 0, 4)} | box(4, -1, 1, 5, 1, 2)
    turned.paint("tnt", chain | {(11, 0, 0)})
    turned.paint("lit_tnt", {(-16, 0, 0)})
    assert turned.run(1).where("lit_tnt") == {(-12, 0, 0)}
    end = turned.run(200)
    assert end.counters["blasts"] == len(chain) + 1 and end.where("tnt") == {(11, 0, 0)}


@plain_only
def test_the_tnt_scene_spends_every_charge_and_its_steel_stands(build):
    start, end = (build.run(config_of("tnt"), ticks, "--set", "engine.threads=1") for ticks in (0, 450))
    assert end["counters"]["blasts"] == start["counts"]["tnt"] > 50
    assert end["counts"]["steel"] == start["counts"]["steel"] and end["counts"]["stone"] < start["counts"]["stone"]


def etch(scene):
    scene.load("acid")
    scene.configure("[rule.water]\nalso_applies_to = acid\n[block.wall]\ntag.hardness = 99\n[block.rock]")


@plain_only
def test_acid_eats_at_a_rate_that_hardness_divides_and_spares_what_is_too_hard(scene):
    etch(scene)
    pits = {(2 * q, 2 * r) for q in range(25) for r in range(25)}
    scene.paint("rock", {(q, 0, r) for q, r in pits})
    scene.paint("acid", {(q, 1, r) for q, r in pits})
    for hardness in (0, 1, 2, 5):
        eaten = len(pits) - scene.run(10, f"block.rock.tag.hardness={hardness}").count("rock")
        assert eaten / len(pits) == pytest.approx(1 - (1 - 0.1 / max(hardness, 1)) ** 10, abs=0.06)
    scene.settle(0, "block.rock.tag.hardness=6", keeping=["rock", "acid"])


def test_each_cell_of_acid_eats_three_and_is_spent(scene):
    etch(scene)
    scene.paint("rock", prism(6, 0, 12))
    scene.paint("acid", prism(2, 11, 12))
    end, bites = scene.settle(3000), 3 * len(scene.painted("acid"))
    assert not end.count("acid") and end.counters["eaten"] == bites == len(scene.painted("rock")) - end.count("rock")


def test_acid_levels_in_joined_vessels_by_water_s_rule(scene):
    etch(scene)
    scene.paint("air", box(6, 1, 0, 7, 10, 1) | box(0, 11, 0, 7, 11, 1))
    scene.paint("acid", box(0, 0, 0, 1, 10, 1) | box(0, 0, 0, 7, 0, 1))
    level = box(0, 0, 0, 7, 0, 1) | box(0, 1, 0, 1, 5, 1) | box(6, 1, 0, 7, 5, 1)
    assert scene.settle(3000).where("acid") == level
    assert scene.settle(0, "rule.water.enabled=false").where("acid") == scene.painted("acid")


@plain_only
def test_the_acid_scene_loses_more_of_a_softer_slab(build):
    start, end = (build.run(config_of("acid"), ticks)["counts"] for ticks in (0, 300))
    lost = [start[block] - end[block] for block in ("chalk", "clay", "slate", "granite", "glass")]
    assert lost[0] > lost[1] > lost[2] > lost[3] == lost[4] == 0


def field(scene, radius):
    scene.load("ants")
    scene.configure("[block.soil]")
    scene.paint("soil", prism(radius, -1, -1))
    scene.paint("air", prism(radius, 0, 3))


def test_an_ant_steps_the_way_that_it_heads_and_turns_by_a_side_at_most(scene):
    field(scene, 30)
    starts = {(4 * q, 4 * r): (q + 2 * r) % 6 for q in range(-7, 8) for r in range(-7, 8) if distance(q, r) <= 7}
    for (q, r), side in starts.items():
        scene.paint("ant", {(q, 0, r)}, state=(side + scene.turn) % 6)
    end, turns = scene.run(1, "impurity.trail.fade=0"), Counter()
    for q, y, r in end.where("ant"):
        side = (end.cells[q, y, r].state - scene.turn) % 6
        turns[(side - starts[q - SIDES[side][0], r - SIDES[side][1]]) % 6] += 1
    assert set(turns) == {5, 0, 1} and turns[0] > 0.7 * len(starts)
    assert end.ratios("trail") == {(q, -1, r): 4 for q, r in starts}


def test_ants_are_neither_lost_nor_made_in_a_crowd(scene):
    field(scene, 5)
    scene.paint("soil", prism(1, 0, 0))
    scene.paint("ant", prism(4, 2, 2))
    end = scene.run(300)
    assert end.count("ant") == len(scene.painted("ant")) and end.where("soil") == scene.painted("soil")


def test_a_trail_stays_where_it_was_laid_and_fades_away(scene):
    field(scene, 8)
    road = box(-6, -1, 0, 6, -1, 0)
    scene.paint("soil", road, impurity="trail 15")
    faded = scene.run(100).ratios("trail")
    assert set(faded) == road and fmean(faded.values()) == pytest.approx(15 - 100 * 0.06, abs=2)
    assert not scene.settle(2000).ratios("trail")


def test_ants_keep_to_a_trail_unless_told_to_ignore_it(turned):
    turned.load("ants")
    turned.configure("[block.soil]")
    turned.paint("soil", box(-2, -1, -3, 20, -1, 90))
    turned.paint("air", box(-2, 0, -3, 20, 0, 90))
    roads = range(0, 90, 3)
    for r in roads:
        turned.paint("soil", box(0, -1, r, 20, -1, r), impurity="trail 15")
        turned.paint("ant", {(0, 0, r)}, state=turned.turn)
    ends = {(15, 0, r) for r in roads}
    assert len(turned.run(15).where("ant") & ends) >= len(roads) - 2
    assert len(turned.run(15, "rule.ants.follow=0").where("ant") & ends) < len(roads) / 3


def test_a_cloud_rains_at_its_rate_in_showers_and_not_between_them(scene):
    scene.configure("[rule.rain]\nrate = 0.02\nshower = 50\nlull = 30\n[rule.water]")
    scene.paint("air", prism(10, 0, 12))
    scene.paint("cloud", prism(10, 13, 14))
    ends = [scene.run(ticks, cells=False) for ticks in (49, 50, 80, 81)]
    drops = [end.counters["rained"] for end in ends]
    assert drops == [end.count("water") for end in ends] and ends[-1].count("cloud") == len(scene.painted("cloud"))
    assert drops[0] < drops[1] == drops[2] < drops[3]
    assert drops[1] == pytest.approx(0.02 * 50 * len(prism(10, 0, 0)), rel=0.2)


def wireworld_step(cells):
    steps = [(0, 1, 0), (0, -1, 0), *((q, 0, r) for q, r in SIDES)]
    heads = Counter((q + i, y + j, r + k) for (q, y, r), block in cells.items() if block == "head" for i, j, k in steps)
    return {at: "tail" if block == "head" else "head" if block == "wire" and heads[at] in (1, 2) else "wire"
            for at, block in cells.items()}


def test_wireworld_equals_a_model_cell_for_cell(turned):
    turned.load("wireworld")
    draws = random.Random(turned.turn)
    cells = {at: draws.choices(["wire", "head", "tail"], [8, 1, 1])[0]
             for at in sorted(prism(8, 0, 5)) if draws.random() < 0.5}
    for at, block in cells.items():
        turned.paint(block, {at})
    for tick in range(1, 61):
        cells = wireworld_step(cells)
        if tick in (1, 2, 3, 60):
            assert {at: cell.block for at, cell in turned.run(tick).cells.items()} == cells
    assert "head" in cells.values()


@plain_only
def test_the_wireworld_scene_s_diodes_light_only_the_right_ring(serve):
    world = serve(config_of("wireworld"), "--paused")
    dark = world.count("head")
    world.call("step", ticks=60)
    before = world.status()["hash"]
    world.call("step", ticks=12)
    assert world.status()["hash"] == before and world.count("head") > dark
    lit = {x for tick in range(60, 72, 3) for x, _, _ in world.build.where("head", config_of("wireworld"), tick)}
    assert min(lit) > 16 and max(lit) > 56


@plain_only
@pytest.mark.parametrize("name, before, after, block", [
    ("tree", 400, 60, "leaves"), ("tnt", 1, 35, "grass"), ("wireworld", 1, 4, "wire")])
def test_the_command_that_a_scene_suggests_sets_something_off(serve, name, before, after, block):
    words = shlex.split(re.search(r"hexworld ctl (paint .*)", config_of(name).read_text())[1])
    world = serve(config_of(name), "--paused")
    world.call("step", ticks=before)
    untouched = world.count(block)
    world.ctl(*words)
    painted = untouched - world.count(block)
    world.call("step", ticks=after)
    assert world.count(block) < world.build.run(config_of(name), before + after)["counts"][block] - painted
