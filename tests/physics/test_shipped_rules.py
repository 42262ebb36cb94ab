"""What the shipped rules do."""

import json
from statistics import fmean, pvariance

import pytest
from harness import ROOT, plain_only, write

ISLAND = ROOT / "config/island.ini"


def scene(size, rules, *shapes):
    """A shape is "BLOCK KEY=VALUE;KEY=VALUE"."""
    text = f"[world]\nsize = {size}\n[block.wall]\n{rules}\n"
    for index, shape in enumerate(shapes):
        block, keys = shape.split(" ", 1)
        text += f"[shape.s{index}]\nblock = {block}\n" + keys.replace(";", "\n") + "\n"
    return write("scene.ini", text)


def classic(rule):
    return f"[rule.water]\nenabled = false\n[rule.{rule}]"


def test_ooze_lets_a_tower_of_water_down_to_a_level_pool(build):
    config = scene("9 20 8", "[rule.water]\nfile = ooze.so", "water box=0 0 0 2 17 3")
    assert build.run(config, 400)["at_rest"]
    assert build.where("water", config, 400) == {(x, y, z) for x in range(9) for y in range(3) for z in range(8)}


def test_petrify_turns_water_into_earth_in_one_tick(build):
    config = scene("9 4 9", classic("petrify") + "\n[rule.earth]", "water box=0 0 0 8 1 8")
    end = build.run(config, 1)
    assert (end["counts"]["earth"], end["counts"]["water"], end["at_rest"]) == (162, 0, True)
    assert build.run(config, 1, "--set", "rule.petrify.into=wall")["counts"]["wall"] == 162


def test_a_change_into_a_block_that_is_not_loaded_is_off(build):
    end = build.run(scene("9 4 9", classic("petrify"), "water box=0 0 0 8 1 8"), 5, "--until-rest")
    assert (end["tick"], end["counts"]["water"], end["at_rest"]) == (0, 162, True)


def test_evaporate_takes_a_layer_a_tick_but_not_under_a_roof(build):
    config = scene("4 24 4", classic("evaporate"), "water box=0 0 0 3 19 3", "wall box=0 20 0 0 20 0")
    assert build.run(config, 7)["counts"]["water"] == 13 * 15 + 20
    end = build.run(config, 99, "--until-rest")
    assert (end["tick"], end["counts"]["water"]) == (20, 20)


def test_flow_gives_one_world_under_every_engine_setting_and_loses_nothing(build):
    config = scene("70 35 37", classic("flow"), "water box=0 0 0 99 99 99;density=.3", "wall sphere=32 16 16 9")
    start, end = build.run(config, 0), build.run(config, 12, "--set", "engine.threads=1")
    assert start["counts"] == end["counts"] and start["hash"] != end["hash"]
    for setting in ("threads=5", "sleep=false", "simd=scalar", "simd=avx2", "simd=avx512", "row_kernels=false"):
        assert build.run(config, 12, "--set", f"engine.{setting}")["hash"] == end["hash"]
    assert build.run(config, 12, "--set", "world.seed=1")["hash"] != end["hash"]


def test_flow_spreads_alike_in_every_direction(build):
    config = scene("128 1 148", classic("flow"), "water prism=64 0 74 20 1")
    water = build.where("water", config, 150)
    xs, zs = [x + z % 2 / 2 - 64 for x, _, z in water], [(z - 74) * 3**0.5 / 2 for _, _, z in water]
    assert abs(fmean(xs)) < 1 and abs(fmean(zs)) < 1
    assert pvariance(xs) > 120 and 0.85 < pvariance(xs) / pvariance(zs) < 1.18


@pytest.mark.parametrize("pit", ["34 0 16", "33 0 18", "31 0 18", "30 0 16", "31 0 14", "33 0 14"])
def test_ooze_runs_to_a_drop_on_any_side_but_only_within_its_sight(build, pit):
    config = scene("64 4 32", "[rule.water]\nfile = ooze.so", "wall box=0 0 0 63 0 31", f"air sphere={pit} 0",
                   "water sphere=32 1 16 0")
    assert build.where("water", config, 4) == {tuple(map(int, pit.split()))}
    for setting in ("sight=1", "friction=1"):
        assert build.where("water", config, 20, "--set", f"rule.water.{setting}") == {(32, 1, 16)}


def test_a_tower_of_water_falls_spreads_and_rests(build):
    config = scene("40 30 40", "[rule.water]", "water prism=20 5 20 3 20")
    end = build.run(config, 5000, "--until-rest")
    assert end["at_rest"] and end["counts"]["water"] == 37 * 20
    assert max(y for _, y, _ in build.where("water", config, end["tick"])) <= 2


def test_a_rule_applies_to_further_blocks(build):
    rules = "[block.acid]\nphase = liquid\n[rule.water]\nfriction = 1\nalso_applies_to = acid"
    assert build.where("acid", scene("3 9 3", rules, "acid sphere=1 8 1 0"), 30) == {(1, 0, 1)}


def test_loose_earth_falls_and_a_ledge_holds(build):
    config = scene("9 9 9", "[rule.earth]", "wall box=2 0 4 2 5 4", "earth box=3 5 4 3 5 4", "earth box=6 7 4 6 7 4")
    assert build.where("earth", config, 30) == {(3, 5, 4), (6, 0, 4)}


@pytest.mark.parametrize("kernels", ["true", "false"])
def test_warm_air_rises_with_what_it_carries(build, kernels):
    rules = "[rule.air]\n[block.air]\ncooling = 0\n[impurity.scent]\nspread = 0"
    config = scene("3 40 3", rules, "air sphere=1 0 1 0;heat=21;impurity=scent 7")
    cells = build.cells(config, 30, "--set", f"engine.row_kernels={kernels}")
    assert {at: (cell["impurity"], cell["ratio"], cell["heat"]) for at, cell in cells.items()} == {
        (1, 30, 1): ("scent", "7", "21")
    }


def test_a_spring_fills_its_room_and_then_rests(build):
    end = build.run(scene("3 2 3", "[rule.water]\n[rule.spring]", "spring sphere=1 1 1 0"), 5000, "--until-rest")
    assert end["at_rest"] and end["counts"]["water"] == end["counters"]["sprung"] >= 15


def test_an_overflow_drain_keeps_the_level(build):
    config = scene("1 9 2", "[rule.water]\n[rule.drain]", "water box=0 0 0 0 8 1", "wall box=0 0 0 0 2 0",
                   "drain box=0 3 0 0 3 0")
    assert (0, 3, 1) not in build.where("water", config, 500)
    overflowing = build.where("water", config, 500, "--set", "rule.drain.sides=false")
    assert (0, 3, 1) in overflowing and len(overflowing) <= 5


def test_liquid_drains_do_not_swallow_each_other(build):
    config = scene("4 1 4", "[rule.drain]\n[block.drain]\nphase = liquid", "drain box=0 0 0 3 0 3")
    assert build.run(config, 5)["counts"]["drain"] == 16


@plain_only
def test_the_island_s_river_reaches_the_sea_and_leaves_by_its_sides(build):
    start, end = build.run(ISLAND, 0), build.run(ISLAND, 900)
    assert end["counters"]["sprung"] > 900 and not end["at_rest"]
    assert end["counts"]["water"] < start["counts"]["water"] + end["counters"]["sprung"] - 300


@plain_only
def test_the_island_leaves_nothing_in_the_sky_when_its_sea_evaporates(build):
    cells = build.cells(ISLAND, 60, "--set", "rule.evaporate.enabled=true")
    assert not [at for at in cells if at[1] >= 6 and 2 < at[0] < 8 and 2 < at[2] < 8]


def test_a_scene_has_the_same_hash_on_every_machine(build):
    config = scene("45 20 37", classic("flow"), "wall terrain=0 0 0 44 12 36;scale=9",
                   "water sphere=20 15 20 6;density=.5")
    assert build.run(config, 40)["hash"] == "837a34d62b641006"


@pytest.mark.parametrize("name", ["dam", "beach", "volcano", "forest-fire", "water-cycle"])
def test_a_shipped_scene_loads_without_a_warning_and_is_lively(build, name):
    done = build.call("run", ROOT / f"config/{name}.ini", "--ticks", 10, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["commits"] > 20
