"""Touching cells of rigid blocks fall, float, drift and slide as one."""

import pytest
from box_scenes import GRAVITY, Cells, box_scene, form, settled
from harness import compile_plugin, plain_only

LAKE = ("water", "0 0 0 23 11 23")
HULL = [("plank", "7 10 7 16 16 16"), ("air", "8 11 8 15 16 15")]
KEEP_ICE = "[block.ice]\nconductivity = 0"


def whole(build, config, end, block):
    return form(end[block]) == form(Cells(build, config, 0)[block])


@pytest.mark.parametrize("gravity", [1 / 128, GRAVITY])
def test_a_piece_across_chunks_falls_freely_and_lands_whole(build, gravity):
    config = box_scene("70 100 40", "", ("plate", "sphere = 32 88 16 9"), ("air", "32 80 16 45 99 30"),
                       head=f"[physics]\ngravity = {gravity}")
    assert 79 - Cells(build, config, 60).lowest("plate") == pytest.approx(gravity * 60**2 / 2, abs=1.5)
    end = settled(build, config)
    assert end.lowest("plate") == 0 and whole(build, config, end, "plate")


def test_its_cells_take_their_heat_and_impurity_along(build):
    config = box_scene("8 20 8", "", ("plate", "2 12 2 5 15 5"),
                       ("plate", "3 13 3 3 13 3", "heat = 50", "impurity = ink 9"), head="[impurity.ink]")
    cells = build.cells(config, 100)
    assert {at for at, cell in cells.items() if cell["heat"] == "50" or cell["ratio"] == "9"} == {(3, 1, 3)}


def test_fixed_solids_hold_it_up_and_it_sticks_to_none(build):
    end = settled(build, box_scene("30 20 8", "", ("wall", "0 0 0 1 19 7"), ("wall", "20 0 3 20 5 3"),
                                   ("plate", "2 10 0 8 12 7"), ("plate", "12 10 0 28 10 7")))
    assert {(x > 10, y) for x, y, _ in end["plate"]} == {(False, 0), (False, 1), (False, 2), (True, 6)}


def test_it_falls_down_a_tight_shaft_as_the_air_slips_past(build):
    config = box_scene("7 20 7", "", ("wall", "0 0 0 6 19 6"), ("air", "2 1 2 4 18 4"), ("plate", "2 15 2 4 16 4"))
    assert settled(build, config).lowest("plate") == 1


def test_one_that_is_cut_becomes_two(build, serve):
    daemon = serve(box_scene("20 12 6", "", ("wall", "0 0 0 2 7 5"), ("plate", "0 8 1 15 8 4")), "--paused")
    daemon.call("step", ticks=5)
    assert daemon.status()["at_rest"]
    daemon.call("paint", block="air", box=[7, 8, 0, 8, 8, 5])
    daemon.call("step", ticks=60)
    blocks = [daemon.call("cell", at=at)["block"] for at in ([6, 8, 2], [9, 8, 2], [9, 0, 2])]
    assert blocks == ["plate", "air", "plate"]


@pytest.mark.parametrize("start", [0, 16], ids=["from_the_bed", "from_the_air"])
@pytest.mark.parametrize("density", [250, 917])
def test_it_floats_by_archimedes(build, start, density):
    config = box_scene("24 32 24", "water", LAKE, ("plank", f"prism = 12 {start} 12 3 8"))
    end = settled(build, config, 10000, "--set", f"block.plank.density={density}")
    assert end.level() - end.lowest("plank") == pytest.approx(8 * density / 1000, abs=0.7)
    assert whole(build, config, end, "plank")


def test_it_floats_between_oil_and_water_and_a_dense_one_sinks(build):
    config = box_scene("16 32 16", "water oil", ("water", "0 0 0 15 7 15"), ("oil", "0 8 0 15 17 15"),
                       ("plank", "3 20 3 5 23 5"), ("plate", "10 20 10 12 23 12"))
    end = Cells(build, config, 2500, "--set", "block.plank.density=900")
    assert end.lowest("plate") == 0 and end.level() - end.lowest("plank") == pytest.approx(2, abs=1)


def test_a_hull_of_what_would_sink_floats_dry_and_each_ton_of_cargo_takes_it_deeper(build):
    for layers in (0, 1):
        cargo = [("sand", "8 11 8 15 11 15")] * layers
        config = box_scene("24 24 24", "water sand", LAKE, *HULL, *cargo)
        end = settled(build, config, 10000, "--set", "block.plank.density=1200")
        assert end.level() - end.lowest("plank") == pytest.approx((316 * 1.2 + layers * 64 * 1.6) / 100, abs=0.7)
        floor, plan = end.lowest("plank"), {(x, z) for x, _, z in end["plank"]}
        assert not {(x, z) for x, y, z in end["water"] if y > floor} & plan
        assert {y for _, y, _ in end["sand"]} == ({end.lowest("plank") + 1} if layers else set())


def test_a_holed_hull_fills_at_the_rate_of_its_hole_and_founders_where_it_is(build):
    config = box_scene("24 24 24", "water", LAKE, ("plank", "7 7 7 16 15 16"), ("air", "8 8 8 15 15 15"),
                       ("air", "11 7 11 11 7 11"))
    heavy = ("--set", "block.plank.density=1200")

    def bilge(ticks):
        cells = Cells(build, config, ticks, *heavy)
        plan, floor = {(x, z) for x, _, z in cells["plank"]}, cells.lowest("plank")
        return sum((x, z) in plan and y > floor for x, y, z in cells["water"])

    amounts = [bilge(ticks) for ticks in range(100, 800, 100)]
    assert all(15 <= after - before <= 45 for before, after in zip(amounts, amounts[1:])), amounts
    end = settled(build, config, 20000, *heavy)
    assert end.lowest("plank") == 0 and end.middle("plank")[::2] == pytest.approx([11.75, 10], abs=2.5)


@pytest.mark.parametrize("floor", [0, 1], ids=["upturned", "closed"])
def test_the_air_that_it_traps_lifts_it_and_stays_in_it(build, floor):
    config = box_scene("24 36 24", "water", ("water", "0 0 0 23 19 23"), ("plank", "8 0 8 15 7 15"),
                       ("marsh", f"9 {floor} 9 14 6 14"), head="[block.marsh]\nphase = gas")
    end = settled(build, config, 10000, "--set", "block.plank.density=1200")
    assert end.highest("plank") > end.level() and whole(build, config, end, "marsh")
    assert end.highest("marsh") == end.highest("plank") - 1


def test_it_comes_to_rest_in_a_tank_that_is_hardly_wider(build):
    config = box_scene("8 40 8", "water", ("water", "0 0 0 7 9 7"), ("plank", "1 12 1 6 19 6"))
    end = settled(build, config)
    assert end.level() - end.lowest("plank") == pytest.approx(4, abs=1.5)


def test_a_cork_rises_out_of_a_pit_that_it_fits(build):
    config = box_scene("10 24 10", "water", ("wall", "0 0 0 9 4 9"), ("water", "0 5 0 9 15 9"),
                       ("plank", "3 1 3 6 6 6"))
    end = settled(build, config)
    assert end.highest("plank") > end.level() and end.lowest("water") == 1


def test_a_tight_piston_rests_on_sealed_water_and_balances_an_open_riser(build):
    tube = [("wall", "0 0 0 12 29 6"), ("air", "1 1 1 4 29 4"), ("water", "1 1 1 4 10 4"), ("plate", "1 11 1 4 12 4")]
    assert settled(build, box_scene("13 30 7", "water", *tube)).lowest("plate") == 11
    assert settled(build, box_scene("13 30 7", "water", *tube, ("air", "1 7 1 4 10 4"))).lowest("plate") == 7
    riser = [("air", "7 1 1 10 29 4"), ("water", "7 1 1 10 10 4"), ("water", "4 1 2 7 1 3")]
    end = settled(build, box_scene("13 30 7", "water", *tube, *riser))
    assert end.level() - end.lowest("plate") == pytest.approx(4, abs=1.5)
    assert not {at for at in end["water"] if at[0] < 5 and at[1] >= end.lowest("plate")}


RIVER = [("water", "0 0 0 118 3 15"), ("water", "0 4 0 39 7 15"), ("drain", "119 0 0 119 3 15")]


@plain_only
def test_a_current_carries_a_raft_with_what_stands_on_it(build):
    config = box_scene("120 16 16", "water sand earth drain", *RIVER, ("plank", "60 3 5 65 4 10"),
                       ("sand", "62 5 7 62 5 7"), ("earth", "64 5 8 64 6 8"), head="[agent.ann]\nat = 61 5 9")
    start, end = Cells(build, config, 0), Cells(build, config, 200)
    assert end.middle("plank")[0] > 75
    everything = [set().union(*map(cells.__getitem__, ("plank", "sand", "earth", "body"))) for cells in (start, end)]
    assert form(everything[0]) == form(everything[1])


@plain_only
def test_a_raft_rides_a_wave(build):
    config = box_scene("96 24 12", "water", ("water", "0 0 0 95 7 11"), ("water", "0 8 0 19 13 11"),
                       ("plank", "60 7 4 62 8 7"))
    heights = [Cells(build, config, ticks).lowest("plank") for ticks in range(0, 301, 30)]
    assert heights[1] == 7 and max(heights) >= 9 and min(heights[heights.index(max(heights)):]) <= max(heights) - 2


def test_an_earthen_roof_is_no_cargo(build):
    config = box_scene("12 16 12", "earth", ("earth", "0 0 0 11 11 11"), ("air", "4 1 4 7 7 7"),
                       ("plate", "4 6 4 7 7 7"))
    end = settled(build, config)
    assert end.lowest("plate") == 1 and end["earth"] == Cells(build, config, 0)["earth"]


def test_a_tree_stays_rooted_in_a_flood_and_wood_that_is_cut_loose_floats(build):
    tree = [("earth", "0 0 0 15 1 15"), ("water", "0 2 0 15 13 15"), ("wood", "8 2 8 8 9 8"), ("wood", "6 9 8 10 9 8")]
    rooted = box_scene("16 20 16", "water earth wood", *tree)
    assert settled(build, rooted)["wood"] == Cells(build, rooted, 0)["wood"]
    felled = settled(build, box_scene("16 20 16", "water earth wood", *tree, ("water", "8 4 8 8 4 8")))
    assert {y for _, y, _ in felled["wood"] if y < 8} == {2, 3} and felled.highest("wood") >= 13


def test_a_log_that_has_fallen_takes_no_root(build, serve):
    config = box_scene("12 20 12", "water earth wood", ("earth", "0 0 0 11 1 11"), ("wood", "5 6 5 6 8 6"))
    daemon = serve(config, "--paused")
    daemon.call("step", ticks=50)
    assert daemon.status()["at_rest"] and daemon.call("cell", at=[5, 2, 5])["block"] == "wood"
    daemon.call("paint", block="water", box=[0, 2, 0, 11, 11, 11], replace="air")
    daemon.call("step", ticks=1000)
    assert daemon.call("cell", at=[5, 2, 5])["block"] == "water"


def test_wood_s_rule_makes_no_other_fuel_rigid(build):
    config = box_scene("8 12 8", "wood", ("leaves", "2 8 2 4 8 4"), head="[block.leaves]\nrules = wood")
    assert settled(build, config).lowest("leaves") == 8


def test_ice_rises_whole_from_the_bed(build):
    config = box_scene("16 24 16", "water ice", ("water", "0 0 0 15 13 15"), ("ice", "5 0 5 10 5 10"), head=KEEP_ICE)
    end = settled(build, config)
    assert end.level() - end.lowest("ice") == pytest.approx(5.5, abs=0.7) and whole(build, config, end, "ice")


MOTOR = """
enum { WAY, FORCE, SPEED };
static const hex_parameter params[] = {{"way"}, {"force"}, {"speed", HEX_DECIMAL}};
static const hex_block blocks[] = {{.name = "motor"}};
static void drive(hex_site *site) {
    HEX_FOR_WAYS (way, HEX_ANY_WAY)
        hex_push(site, hex_toward(way), hex_param(site, WAY), hex_param(site, FORCE), hex_param(site, SPEED));
}
HEX_PLUGIN(.block = "motor", .execute = drive, .params = HEX_LIST(params), .blocks = HEX_LIST(blocks));
"""


def motor(way, force, speed):
    compile_plugin("motor.so", MOTOR)
    return f"[plugins]\npath = .\n[rule.motor]\nway = {way}\nforce = {force}\nspeed = {speed}"


def test_a_push_slides_a_door_at_its_speed_into_a_shut_pocket_and_then_the_world_rests(build):
    door = [("wall", "0 0 0 29 7 4"), ("air", "1 1 2 28 5 2"), ("plate", "1 1 2 10 5 2"), ("motor", "1 0 2 28 0 2")]
    config = box_scene("30 8 5", "", *door, head=motor(1, 10000, 0.1))
    assert Cells(build, config, 100).middle("plate")[0] == pytest.approx(5.5 + 10, abs=1)
    assert settled(build, config).middle("plate")[0] == 23.5
    assert settled(build, config, 10, "--set", "rule.motor.force=4900").report["tick"] == 0  # less than its friction


def test_a_lift_raises_its_load_holds_it_as_a_brake_and_sinks_when_it_is_too_weak(build):
    lift = [("motor", "0 0 3 0 19 3"), ("wall", "1 20 1 1 20 5"), ("plate", "1 5 1 5 5 5"), ("sand", "3 6 3 3 6 3")]
    config = box_scene("8 24 8", "sand", *lift, head=motor(7, 20000, 0.2))
    raised = settled(build, config)
    assert (raised.lowest("plate"), raised.lowest("sand")) == (19, 20)
    assert settled(build, config, 10, "--set", "rule.motor.speed=0").lowest("plate") == 5
    assert settled(build, config, 500, "--set", "rule.motor.force=17000").lowest("plate") == 0


def test_it_pushes_loose_cells_before_it(build):
    config = box_scene("30 6 5", "sand", ("wall", "0 0 0 29 0 4"), ("motor", "0 0 2 14 0 2"), ("plate", "1 1 2 4 1 2"),
                       ("sand", "8 1 2 9 1 2"), head=motor(1, 5000, 0.1))
    end = settled(build, config)
    assert min(end["plate"]) == (15, 1, 2) and end["sand"] == {(19, 1, 2), (20, 1, 2)}


@plain_only
@pytest.mark.parametrize("bearing", [0, 90, 210])
def test_the_wind_drives_a_sail_faster_than_a_bare_raft_and_moves_nothing_heavy(build, bearing):
    def way(*more):
        config = box_scene("96 20 96", "water", ("water", "0 0 0 95 3 95"), ("plank", "44 3 44 51 4 51"), *more,
                           ("wall", "2 0 2 8 5 8"), ("plate", "3 6 3 6 9 6"),
                           head=f"[rule.air]\nwind = 0.5\nwind_toward = {bearing}")
        start, end = Cells(build, config, 0), Cells(build, config, 300)
        assert start["plate"] == end["plate"]
        moved = complex(*(end.middle("plank")[axis] - start.middle("plank")[axis] for axis in (0, 2)))
        return moved / 1j**(bearing / 90)

    bare, rigged = way(), way(("plank", "47 5 44 47 12 51"), ("plank", "44 5 47 51 12 47"))
    assert rigged.real > max(10, 1.5 * bare.real) and abs(rigged.imag) < rigged.real / 4


def test_a_push_in_no_direction_is_a_fault(build):
    config = box_scene("4 4 4", "", ("motor", "1 1 1 1 1 1"), head=motor("1048576", 1, 0))
    assert "pushed in no direction" in build.call("run", config).stderr


def test_asking_a_gas_to_be_rigid_or_a_solid_to_press_is_warned_of(build):
    config = box_scene("4 4 4", "", head="[block.mist]\nphase = gas\nrules = rigid\n[block.brick]\nexpansion = 2")
    said = build.call("run", config).stderr
    assert "[block.mist] is a gas, and only a solid" in said and "[block.brick] expansion does nothing" in said


def test_one_that_falls_on_an_agent_hurts_it_once_and_one_that_is_laid_on_it_does_not(build, serve):
    agents = "[agent.ann]\nat = 2 0 2\nimpact_damage = 30\n[agent.bob]\nat = 9 0 2\nimpact_damage = 30"
    config = box_scene("12 16 6", "", ("plate", "1 10 1 3 11 3"), ("plate", "8 1 1 10 2 3"), head=agents)
    daemon = serve(config, "--paused")
    daemon.call("step", ticks=60)
    assert [agent["health"] for agent in daemon.call("agents")["agents"]] == [70, 100]
