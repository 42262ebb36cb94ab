"""A gas that wants more room than it has presses on liquids, pistons and walls."""

import pytest
from box_scenes import Cells, box_scene, settled
from harness import compile_plugin, plain_only

ATMOSPHERE = 10
GAUGE = """
static const hex_block blocks[] = {{.name = "gauge"}};
static void show(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    const int reading = 100 + hex_pressure(site, HEX_UP) / HEX_ONE;
    if (here.state == reading) return;
    here.state = (uint8_t)reading;
    hex_set(site, HEX_HERE, here);
}
HEX_PLUGIN(.block = "gauge", .execute = show, .blocks = HEX_LIST(blocks));
"""
JAR = [("wall", "27 10 11 36 19 20"), ("air", "28 11 12 35 18 19")]
BOILER = [("wall", "0 0 0 11 39 8"), ("water", "1 1 1 7 6 7"), ("water", "8 1 4 10 1 4"), ("air", "10 1 4 10 39 4"),
          ("water", "10 1 4 10 6 4")]


def gauge():
    compile_plugin("gauge.so", GAUGE)
    return "[plugins]\npath = .\n[rule.gauge]"


def test_a_wall_one_cell_thick_holds_the_pressure_that_boyle_s_law_gives_and_a_pinhole_lets_it_out(build, serve):
    gauges = [("gauge", "30 10 14 30 10 14"), ("gauge", "33 10 17 33 10 17"), ("gauge", "30 19 14 30 19 14")]
    config = box_scene("48 32 32", "water", *JAR, ("puff", "28 17 12 35 18 19"), *gauges, ("wall", "32 11 16 34 11 18"),
                       ("wall", "32 12 16 34 12 18"), ("water", "33 11 17 33 12 17"), head=gauge())
    daemon = serve(config, "--paused")

    def readings():
        daemon.call("step", ticks=3)
        return [daemon.call("cell", at=at)["state"] - 100 for at in ([30, 10, 14], [33, 10, 17], [30, 19, 14])]

    inside = int(ATMOSPHERE * 3 * 128 / (512 - 18))
    assert readings() == [inside, inside, 0] and daemon.status()["at_rest"]
    daemon.call("paint", block="air", box=[36, 15, 15, 36, 15, 15])
    assert readings() == [0, 0, 0]


def test_it_lifts_water_to_the_height_that_balances_it_and_draws_it_back_when_the_gas_is_gone(build, serve):
    config = box_scene("12 40 9", "water", *BOILER, ("air", "1 7 1 7 8 7"), ("wall", "1 9 1 7 9 7"),
                       ("puff", "1 8 1 7 8 7"))
    end = settled(build, config)
    lifted = end.highest("water") - 6
    assert lifted + lifted / 49 == pytest.approx(ATMOSPHERE * ((49 * 4 + 49) / (98 + lifted) - 1), abs=1.5)
    daemon = serve(config, "--paused")
    daemon.call("step", ticks=200)
    daemon.call("paint", block="air", box=[0, 0, 0, 11, 39, 8], replace="puff")
    daemon.call("step", ticks=400)
    assert daemon.status()["at_rest"]
    assert [daemon.call("cell", at=[10, y, 4])["block"] for y in (6, 9)] == ["water", "air"]


def test_it_squirts_water_from_a_nozzle_in_a_wall(build):
    config = box_scene("60 16 9", "water", ("wall", "0 0 0 8 12 8"), ("water", "1 5 1 7 8 7"), ("puff", "1 9 1 7 11 7"),
                       ("water", "8 5 4 8 5 4"))
    water = Cells(build, config, 30)["water"]
    assert sum(x > 8 for x, _, _ in water) >= 10 and max(water)[0] > 20


def test_ordinary_trapped_air_is_no_outlet(build):
    config = box_scene("12 40 9", "water", *BOILER, ("wall", "10 20 4 10 39 4"), ("puff", "1 6 1 7 6 7"))
    assert settled(build, config).highest("water") == 6


@pytest.mark.parametrize("thickness", [1, 4])
def test_a_piston_rides_where_the_gas_bears_its_weight_and_lets_none_past(build, thickness):
    config = box_scene("9 60 9", "", ("wall", "0 0 0 8 59 8"), ("air", "1 1 1 7 59 7"), ("puff", "1 1 1 7 5 7"),
                       ("plate", f"1 6 1 7 {5 + thickness} 7"))
    end = settled(build, config)
    assert end.lowest("plate") - 1 == pytest.approx(20 * ATMOSPHERE / (ATMOSPHERE + 2 * thickness), abs=1)
    assert end.highest("puff") < end.lowest("plate")


def test_it_drives_a_piston_along_a_level_barrel(build):
    config = box_scene("60 8 7", "", ("wall", "0 0 0 59 5 6"), ("air", "1 1 1 58 4 5"), ("air", "58 1 1 58 7 5"),
                       ("puff", "1 1 1 8 4 5"), ("plank", "9 1 1 10 4 5"))
    end = settled(build, config)
    assert 28 <= min(end["plank"])[0] <= 40 and max(end["puff"]) < min(end["plank"])


CYLINDER = [("air", "prism = 8 1 8 4 39"), ("stove", "prism = 8 0 8 4 1"), ("water", "prism = 8 1 8 4 2"),
            ("plate", "prism = 8 3 8 4 2")]


@plain_only
def test_steam_raises_a_piston_in_a_cylinder_of_stone_which_sinks_when_the_stove_is_cold(build, serve):
    config = box_scene("17 40 17", "water steam air", ("stone", "prism = 8 0 8 5 40"), *CYLINDER,
                       head="[block.stone]\nconductivity = 0\ntag.hardness = 5\n[block.cooler]\nholds_heat = 20")
    daemon = serve(config, "--paused")

    def height():
        return next(y for y in range(40) if daemon.call("cell", at=[8, y, 8])["block"] == "plate")

    before = daemon.status()["counts"]
    assert max((daemon.call("step", ticks=50), height())[1] for _ in range(8)) > 10
    daemon.call("paint", block="cooler", prism=[8, 0, 8, 4, 1])
    daemon.call("step", ticks=4000)
    after = daemon.status()["counts"]
    assert height() == 3 and all(after[block] == before[block] for block in ("air", "water", "stone", "plate"))


def test_pressure_holds_back_boiling(build):
    def steam(*more):
        config = box_scene("8 12 8", "water steam", ("wall", "0 0 0 7 9 7"), ("water", "1 1 1 6 3 6", "heat = 53"),
                           ("puff", "1 4 1 6 8 6", "heat = 53"), *more, head="[block.water]\nlatent_heat = 0")
        return build.run(config, 2)["counts"].get("steam", 0)

    assert steam() == 0 and steam(("air", "3 9 3 3 9 3")) == 108


@pytest.mark.parametrize("hardness, thickness, bursts", [(5, 1, True), (5, 2, False), (8, 1, False), (0, 1, False)])
def test_a_vessel_bursts_by_the_hardness_and_thickness_of_its_wall(build, hardness, thickness, bursts):
    low, high = 12 - thickness, 19 + thickness
    config = box_scene("32 32 32", "", ("shell", f"{low} {low} {low} {high} {high} {high}"),
                       ("puff", "12 12 12 19 19 19"), head=f"[block.shell]\ntag.hardness = {hardness}")
    end = settled(build, config, 2000)
    assert (end["shell"] != Cells(build, config, 0)["shell"]) == bursts


@plain_only
def test_a_shut_kettle_bursts_and_one_with_a_spout_does_not(build):
    def is_whole(*more):
        config = box_scene("24 30 24", "water steam air", ("stone", "7 0 7 15 8 15"), ("air", "8 1 8 14 7 14"),
                           ("stove", "8 0 8 14 0 14"), ("water", "8 1 8 14 4 14"), *more,
                           head="[block.stone]\nconductivity = 0\ntag.hardness = 5")
        return Cells(build, config, 1500)["stone"] == Cells(build, config, 0)["stone"]

    assert not is_whole() and is_whole(("air", "11 8 11 11 8 11"))


@pytest.mark.parametrize("rules", ["", "air"])
def test_a_gas_that_has_thrown_up_its_lid_presses_no_more(build, rules):
    config = box_scene("20 30 20", "", ("wall", "4 0 4 13 8 13"), ("fumes", "5 1 5 12 8 12"),
                       ("plank", "4 9 4 13 9 13"),
                       head="[block.fumes]\nphase = gas\nexpansion = 4\n" + f"rules = {rules}" * bool(rules))
    assert Cells(build, config, 12).lowest("plank") > 11
    assert settled(build, config, 3000).lowest("plank") == 9


def test_a_tank_under_water_bubbles_most_of_its_gas_away_and_then_rests(build):
    config = box_scene("16 24 16", "water", ("water", "0 0 0 15 11 15"), ("wall", "4 0 4 11 6 11"),
                       ("puff", "5 1 5 10 5 10"), ("water", "11 2 7 11 3 8"))
    end = settled(build, config, 4000)
    assert 0 < sum(y < 6 for _, y, _ in end["puff"]) < 90
