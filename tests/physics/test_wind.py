"""The wind goes round what is in its way, and carries what is in the air."""

import cmath
import math
from statistics import fmean

import pytest
from harness import plain_only, write
from scenes import AMBIENT, ENGINE_SETTINGS

BLOCKS = "[block.wall]\nconductivity = 0\n[block.fluff]\nphase = gas\ntag.windborne = 1\n[impurity.scent]\nspread = 0\n"
WALL = "wall box=40 0 14 41 11 33"

# A seed goes where the wind takes it. A vane shows the wind over it, in 64ths, and sleeps while that stays the same.
READERS = """
#include <hexworld/plugin.h>
static const hex_block blocks[] = {{.name = "seed", .phase = HEX_GAS}, {.name = "vane"}};
static void drift(hex_site *site) {
    hex_offset to = hex_downwind(site, HEX_HERE);
    if (to != HEX_HERE && hex_is(site, to, HEX_AIR)) hex_trade_places(site, to);
}
static void turn(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE), next = here;
    next.state = hex_wind_speed(site, HEX_UP) / (HEX_ONE / 64);
    next.stress = hex_updraft(site, HEX_UP) / (HEX_ONE / 64) + (hex_wind(site, HEX_UP, -3) > 0);
    if (next.state != here.state || next.stress != here.stress) hex_set(site, HEX_HERE, next);
}
static const hex_rule rules[] = {{.name = "turn", .block = "vane", .execute = turn}};
HEX_PLUGIN(.block = "seed", .execute = drift, .blocks = HEX_LIST(blocks), .rules = HEX_LIST(rules));
"""


def windy(size, *shapes, speed=0.5, toward=0, more=""):
    """A world with open sides. A shape is "BLOCK KEY=VALUE;KEY=VALUE"."""
    text = f"[world]\nsize = {size}\n{BLOCKS}[rule.air]\nwind = {speed}\nwind_toward = {toward}\n{more}\n"
    for index, shape in enumerate(shapes):
        block, keys = shape.split(" ", 1)
        text += f"[shape.s{index}]\nblock = {block}\n" + keys.replace(";", "\n") + "\n"
    return write("scene.ini", text)


def middle(cells):
    """On the ground plan, as x + iz."""
    return complex(fmean(x + z % 2 / 2 for x, _, z in cells), fmean(z * 3**0.5 / 2 for _, _, z in cells))


def holding(build, impurity, config, ticks, *options):
    cells = build.cells(config, ticks, *options)
    return {at: int(cell["ratio"]) for at, cell in cells.items() if cell["impurity"] == impurity}


def test_a_wind_with_nothing_to_carry_is_at_rest(build):
    assert build.run(windy("80 20 48", WALL), 0)["at_rest"]


@pytest.mark.parametrize("toward, speed", [(0, 0.5), (30, 1), (90, 0.1), (200, 0.5), (-45, 0.8)])
def test_a_thick_cloud_of_blocks_or_of_scent_has_the_wind_s_velocity(build, toward, speed):
    config = windy("100 8 112", "fluff prism=50 0 56 7 3", "air prism=50 4 56 7 3;impurity=scent 9", speed=speed,
                   toward=toward)
    start, end = build.cells(config, 0), build.cells(config, round(30 / speed))
    for is_load in (lambda cell: cell["block"] == "fluff", lambda cell: cell["impurity"] == "scent"):
        before, after = ([at for at, cell in cells.items() if is_load(cell)] for cells in (start, end))
        assert len(before) == len(after)
        assert abs(middle(after) - middle(before) - cmath.rect(30, math.radians(toward))) < 2


@pytest.mark.parametrize("toward, obstacle", [
    (0, WALL), (20, WALL), (0, "wall box=40 0 0 40 11 47"), (0, "wall box=40 0 14 40 19 33"),
    (0, "wall sphere=42 0 24 13"), (0, "wall box=30 0 0 50 19 47;density=0.1"),
], ids=["wall", "aslant", "over", "round", "hill", "thicket"])
def test_fluff_gets_past_an_obstacle(build, toward, obstacle):
    config = windy("80 20 48", obstacle, "fluff box=10 0 12 20 6 24;density=0.1", toward=toward)
    assert fmean(x > 56 for x, _, _ in build.where("fluff", config, 500)) > 0.9


@pytest.mark.parametrize("shapes", [
    ["wall box=40 0 0 40 19 47", "air box=40 9 30 40 9 30"],
    ["wall box=25 0 0 60 19 47", "air box=25 2 22 60 3 23"],
    ["wall box=25 0 0 60 19 47", "air box=25 2 22 42 4 24", "air box=40 2 22 42 10 24", "air box=40 8 22 60 10 24"],
], ids=["window", "tunnel", "bent tunnel"])
def test_the_wind_finds_the_one_way_through(build, shapes):
    config = windy("80 20 48", *shapes, "fluff box=4 0 12 14 6 36;density=0.03")
    assert all(x > 60 for x, _, _ in build.where("fluff", config, 900))


def test_there_is_a_calm_in_the_lee_of_a_wall_and_none_far_behind_it(build):
    def way(x, *wall):
        config = windy("140 20 48", *wall, f"fluff box={x} 0 22 {x + 3} 3 25")
        return (middle(build.where("fluff", config, 20)) - middle(build.where("fluff", config, 0))).real

    assert way(44, WALL) < way(44) / 4 and way(100, WALL) == way(100)


def test_sand_shelters_once_it_has_fallen(build, serve):
    daemon = serve(windy("60 60 24", "sand box=20 40 0 35 55 23", more="[rule.sand]"), "--paused")
    daemon.call("step", ticks=4)
    assert daemon.call("cell", at=(50, 2, 12))["wind"] == [0.5, 0, 0]
    daemon.call("step", ticks=200)
    assert daemon.call("cell", at=(50, 2, 12))["wind"][0] < 0.25


def test_a_hall_is_still_until_it_has_a_door_at_each_end(build):
    def moved(*doors):
        config = windy("120 16 40", "wall box=5 0 5 110 12 34", "air box=6 1 6 109 11 33", *doors,
                       "fluff box=50 2 18 53 4 21")
        return (middle(build.where("fluff", config, 30)) - middle(build.where("fluff", config, 0))).real

    front, back = "air box=5 1 17 5 5 22", "air box=110 1 17 110 5 22"
    assert moved() == 0 and abs(moved(front)) < 1 and abs(moved(back)) < 1 and moved(front, back) > 10


@pytest.mark.parametrize("toward", [0, 60, 135, 270])
def test_heat_and_what_fades_leave_by_the_side_and_all_else_stays_there(build, toward):
    shapes = ["air prism=20 0 20 3 2;impurity=scent 15", "air prism=20 2 20 3 2;impurity=haze 15;heat=60",
              "fluff prism=20 7 20 3 1"]
    config = windy("40 8 40", *shapes, toward=toward,
                   more="[impurity.haze]\nspread = 0\nfade = 0.0001\n[block.air]\ncooling = 0\nconductivity = 0")
    start, end = build.cells(config, 0), build.cells(config, 400)
    assert build.run(config, 400)["at_rest"] and all(int(cell["heat"]) == AMBIENT for cell in end.values())
    assert sorted((cell["block"], cell["ratio"]) for cell in end.values()) == \
        sorted((cell["block"], cell["ratio"]) for cell in start.values() if cell["impurity"] != "haze")
    assert abs(middle(end) - middle(start)) > 12


def test_the_wind_carries_rising_steam_and_any_gas_with_air_s_rule_at_its_full_speed(build):
    config = windy("60 40 20", "steam prism=10 0 10 2 2", "fumes prism=10 0 4 2 2",
                   more="also_applies_to = fumes\n[rule.steam]\n[block.fumes]\nphase = gas\ndensity = 3")
    for block in ("steam", "fumes"):
        assert middle(build.where(block, config, 40)).real == pytest.approx(30, abs=3)


def test_a_burning_cell_stays_and_its_smoke_goes_downwind(build):
    config = windy("60 20 20", "fire box=10 0 10 10 0 10;state=200", more="[rule.fire]\nsmokiness = 0.5")
    assert (10, 0, 10) in build.where("fire", config, 60) and middle(holding(build, "smoke", config, 60)).real > 16


def test_far_from_the_focus_the_wind_carries_more_slowly(build):
    config = windy("200 4 8", "fluff box=2 0 4 2 0 4", "fluff box=150 2 4 150 2 4",
                   more="[focus]\nradius = 1\nring = 1\nslowest = 4\nobserver = 8 0 4")
    near, far = sorted(x for x, _, _ in build.where("fluff", config, 48))
    assert near - 2 == pytest.approx(24, abs=1) and far - 150 == pytest.approx(6, abs=2)


def test_a_fire_in_the_wind_is_the_same_with_any_engine(build):
    shapes = ["wall terrain=0 0 0 69 9 39;scale=12", "straw box=10 0 4 40 14 36;replace=air;density=0.3",
              "sand box=30 20 10 50 23 30;density=0.2", "fire box=10 0 4 12 14 36;replace=straw"]
    config = windy("70 24 40", *shapes, speed=0.8, toward=25,
                   more="[rule.fire]\n[rule.sand]\n[block.straw]\ntag.fuel = 10\ntag.flammability = 200")
    expected = build.run(config, 50)
    assert expected["counters"]["burnt"] > 300
    for setting in ENGINE_SETTINGS:
        assert build.run(config, 50, "--set", f"engine.{setting}")["hash"] == expected["hash"], setting


@plain_only
def test_rules_read_the_wind_and_wake_when_it_changes(build, serve):
    assert build.call("build", write("readers.c", READERS)).returncode == 0
    vanes = {"open": (5, 0, 2), "before": (38, 3, 24), "behind": (54, 0, 24)}
    shapes = [f"vane box={x} {y} {z} {x} {y} {z}" for x, y, z in vanes.values()]
    more = "[rule.readers]\nfile = ./readers.so"
    config = windy("100 20 48", "wall box=40 0 0 41 11 47", *shapes, "seed box=10 0 12 20 6 36;density=0.1", more=more)
    assert fmean(x > 41 for x, _, _ in build.where("seed", config, 200)) > 0.9
    assert build.run(config, 80, "--set", "engine.row_kernels=false")["hash"] == build.run(config, 80)["hash"]

    daemon = serve(config, "--paused")

    def shown():
        daemon.call("step", ticks=1)
        return {name: (cell["state"], cell["stress"]) for name, at in vanes.items()
                for cell in [daemon.call("cell", at=at)]}

    first = shown()
    assert first["open"] == (31, 0) and first["before"][1] > 16 and first["behind"][0] < 8
    assert daemon.call("cell", at=(38, 4, 24))["wind"][1] == first["before"][1] / 64
    daemon.call("paint", block="air", box=[40, 0, 0, 41, 11, 47])
    assert set(shown().values()) == {first["open"]}

    config = windy("100 4 100", "seed box=10 0 10 30 3 30;density=0.05", toward=30, more=more)
    way = middle(build.where("seed", config, 100)) - middle(build.where("seed", config, 0))
    assert abs(way - cmath.rect(50, math.radians(30))) < 3
