"""Wires, sources, gates and what they drive."""

import itertools
import random

import pytest
from scenes import ENGINE_SETTINGS, box, prism

PARTS = {"-": "wire", "B": "battery", "i": "input", "D": "diode", "N": "inverter", "L": "lamp", "H": "heater",
         "/": "switch_off", "=": "switch_on", "T": "touch_sensor", "S": "light_sensor", "~": "water", " ": "air"}


def wire_up(scene, *rows):
    """Draws a circuit as seen from the side. Its last row is at y = 0."""
    scene.configure("[world]\ninclude = materials/electricity.ini")
    for y, row in enumerate(reversed(rows)):
        for q, mark in enumerate(row):
            scene.paint(PARTS.get(mark, "wall"), [(q, y, 0)])


def live(end, block):
    return {at for at in end.where(block) if end.cells[at].state >= 3}


class Bench:
    """A scene in a paused daemon, which is edited between its rests."""

    def __init__(self, serve, scene):
        self.scene, self.daemon = scene, serve(scene.write(), "--paused")

    def paint(self, at, **keys):
        self.daemon.call("paint", sphere=[*self.scene.place(at), 0], **keys)

    def cell(self, at):
        return self.daemon.call("cell", at=self.scene.place(at))

    def is_live(self, at):
        return self.cell(at)["state"] >= 3

    def settle(self, within):
        self.daemon.call("step", ticks=within)
        assert self.daemon.status()["at_rest"]


def test_voltage_falls_along_a_wire_by_its_resistance_and_then_the_world_rests(turned):
    wire_up(turned, "B" + "-" * 60 + " -")
    end = turned.settle(62)
    assert [end.cells[q, 0, 0].state for q in (0, 1, 60, 62)] == [250, 249, 190, 0]
    assert len(live(turned.settle(62, "block.wire.tag.resistance=10"), "wire")) == 24


@pytest.mark.parametrize("seed", range(4))
def test_a_web_of_wires_and_water_has_the_voltages_of_its_shortest_paths_and_dies_when_it_is_cut(scene, serve, seed):
    draw = random.Random(seed)
    wire_up(scene, "B-")
    costs = {at: draw.choice([1, 1, 3, 8]) for at in sorted(box(2, 0, 0, 21, 3, 5)) if draw.random() < 0.7}
    costs |= {(1, 0, 0): 1, (2, 0, 0): 1, (3, 0, 0): 1}
    scene.configure("[block.brass]\ntag.resistance = 3\n[block.water]\nfluidity = 0")
    for at, cost in costs.items():
        scene.paint({1: "wire", 3: "brass", 8: "water"}[cost], [at])
    wanted = dict.fromkeys(costs, 0) | {(0, 0, 0): 250}
    steps = [(1, 0, 0), (0, 0, 1), (-1, 0, 1), (-1, 0, 0), (0, 0, -1), (1, 0, -1), (0, 1, 0), (0, -1, 0)]
    for _, (at, cost) in itertools.product(range(40), costs.items()):
        wanted[at] = max(0, *(wanted.get(tuple(map(sum, zip(at, step))), 0) - cost for step in steps))
    assert {at: cell.state for at, cell in scene.settle(100).cells.items()} == wanted
    assert len({scene.run(15, f"engine.{setting}", cells=False).hash for setting in ENGINE_SETTINGS}) == 1

    bench = Bench(serve, scene)
    bench.settle(100)
    bench.paint((1, 0, 0), block="wall")
    bench.settle(250)
    assert not any(bench.is_live(at) for at in costs)


def test_a_cut_wire_dies_at_a_cell_a_tick_even_in_a_loop(scene, serve):
    wire_up(scene, "   ------", "B--- ## -", "   ------")
    bench = Bench(serve, scene)
    bench.settle(20)
    assert bench.is_live((8, 1, 0))
    bench.paint((1, 1, 0), block="air")
    bench.settle(12)
    assert not any(bench.is_live(at) for at in scene.painted("wire"))


def test_a_click_on_one_cell_flips_a_whole_switch(scene, serve):
    wire_up(scene, "  ///  ", "B-///-L")
    bench = Bench(serve, scene)
    for is_on in (True, False, True):
        bench.paint((3, 1, 0), state=255)
        bench.settle(20)
        assert bench.daemon.count("switch_on") == 6 * is_on and bench.is_live((6, 0, 0)) == is_on


@pytest.mark.parametrize("gate, truth", [("D", any), ("N", lambda inputs: not any(inputs))], ids=["or", "nor"])
def test_a_gate_follows_its_inputs_and_feeds_none_of_them(turned, gate, truth):
    cases = list(itertools.product([False, True], repeat=2))
    wire_up(turned, *(row for left, right in cases for row in
                      (f"{' B'[left]}-i{gate}i-{' B'[right]}", "   L", "")))
    end = turned.settle(60)
    for index, inputs in enumerate(reversed(cases)):
        y = 3 * index + 2
        assert ((3, y - 1, 0) in live(end, "lamp")) == truth(inputs)
        assert tuple((q, y, 0) in live(end, "input") for q in (2, 4)) == inputs


def test_a_diode_passes_nothing_backward_and_renews_the_voltage_even_when_it_is_thick(scene):
    wire_up(scene, "L-iDD-B", "", "B" + "-" * 9 + "iiDDD-")
    end = scene.settle(60)
    assert not live(end, "lamp") and end.cells[15, 0, 0].state == 247


def test_three_inverters_make_an_and_gate(scene, serve):
    wire_up(scene, " iN-iNi-Ni ", "     L")
    bench = Bench(serve, scene)
    for left, right in [(True, True), (False, True), (False, False), (True, False), (True, True)]:
        for q, is_on in ((0, left), (10, right)):
            bench.paint((q, 1, 0), block="battery" if is_on else "air")
        bench.settle(60)
        assert bench.is_live((5, 0, 0)) == (left and right)


def test_an_inverter_that_feeds_itself_blinks_at_a_period_of_twice_its_loop(scene, serve):
    wire_up(scene, "-iN---L", "-    -", "------")
    bench = Bench(serve, scene)
    states = [(bench.daemon.call("step", ticks=1), bench.is_live((6, 2, 0)))[1] for _ in range(300)]
    rises = [tick for tick in range(1, 300) if states[tick] > states[tick - 1]]
    assert len(rises) >= 9 and all(28 <= later - sooner < 40 for sooner, later in itertools.pairwise(rises))


def test_two_inverters_make_a_latch_that_settles_and_remembers(scene, serve):
    wire_up(scene, " iN---L", "  i -", "  - i", "  --Ni ")
    bench = Bench(serve, scene)
    bench.settle(5000)
    for at, wanted in [((6, 0, 0), True), ((0, 3, 0), False)] * 2:
        bench.paint(at, block="battery")
        bench.settle(60)
        bench.paint(at, block="air")
        bench.settle(60)
        assert bench.is_live((6, 3, 0)) == wanted


def test_a_touch_sensor_feels_what_can_move_but_not_walls_or_water(scene):
    wire_up(scene, " # #~# ", " # #~# ", "T#T#T#T")
    scene.configure("[rule.sand]\n[block.cork]\nrules = rigid")
    scene.paint("sand", [(0, 2, 0)])
    scene.paint("cork", [(2, 2, 0)])
    assert live(scene.settle(200), "touch_sensor") == {(0, 0, 0), (2, 0, 0)}


def test_a_light_sensor_sees_a_lamp_but_not_through_a_wall(scene):
    wire_up(scene, "S#L  S", "  B")
    scene.paint("wall", [(0, 0, 0), (1, 0, 0)])
    assert live(scene.settle(20), "light_sensor") == {(5, 1, 0)}
    assert not live(scene.settle(20, "block.battery.tag.voltage=0"), "light_sensor")


def test_a_heater_warms_only_while_it_is_live(scene, serve):
    wire_up(scene, "B-H   ")
    bench = Bench(serve, scene)
    for block, is_hot in (("air", False), ("battery", True), ("air", False)):
        bench.paint((0, 0, 0), block=block)
        bench.paint((2, 0, 0), heat=20)
        bench.daemon.call("step", ticks=10)
        assert bench.is_live((2, 0, 0)) == is_hot
        bench.paint((2, 0, 0), heat=20)
        bench.daemon.call("step", ticks=1)
        assert (bench.cell((2, 0, 0))["heat"] > 50) == is_hot


def test_water_runs_over_a_live_floor_as_it_does_over_a_dead_one(scene):
    wire_up(scene)
    scene.paint("air", box(0, 1, 0, 59, 12, 3))
    scene.paint("battery", box(0, 0, 0, 59, 0, 3))
    scene.paint("water", box(0, 1, 0, 14, 10, 3))
    dead, charged = (scene.run(50, f"block.battery.tag.voltage={volts}") for volts in (0, 250))
    assert len(live(charged, "water")) > 300 and not live(dead, "water")
    assert len(dead.where("water") & charged.where("water")) > 0.9 * 600
    end = scene.settle(20000, keeping=["water"])
    assert live(end, "water") == end.where("water")


def test_a_pump_lifts_liquid_while_it_is_live_and_loses_none(scene):
    wire_up(scene)
    scene.configure("[impurity.ink]")
    scene.paint("water", prism(3, 0, 3), impurity="ink 5")
    scene.paint("air", prism(3, 4, 4) | prism(3, 7, 12))
    scene.paint("pump", prism(0, 2, 6))
    scene.paint("battery", [(1, 5, 0)])
    assert scene.settle(10, "block.battery.tag.voltage=0").counters["pumped"] == 0
    end = scene.run(1500)
    assert end.count("water") == len(scene.painted("water")) == end.total("ink") / 5
    assert sum(y >= 7 for _, y, _ in end.where("water")) == end.counters["pumped"] > 15


def test_a_pump_deep_in_a_pool_is_not_stopped_by_its_own_bubbles(scene):
    wire_up(scene)
    scene.paint("air", prism(5, 0, 12))
    scene.paint("water", prism(5, 0, 5))
    scene.paint("pump", prism(0, 3, 7))
    scene.paint("battery", [(1, 7, 0)])
    end = scene.run(300)
    assert end.counters["pumped"] > 200 and end.count("water") == len(scene.painted("water"))


def test_a_pump_with_a_speed_is_a_fountain(scene):
    wire_up(scene)
    scene.paint("air", prism(4, 0, 20))
    scene.paint("water", prism(4, 0, 2))
    scene.paint("pump", prism(0, 2, 3))
    scene.paint("battery", [(1, 3, 0)])
    still, thrown = (scene.run(100, f"rule.pump.speed={speed}") for speed in (0, 0.8))
    assert max(y for _, y, _ in still.where("water")) < 9 < max(y for _, y, _ in thrown.where("water"))
    assert thrown.count("water") == len(scene.painted("water"))


def test_an_intake_aims_a_pump_which_stops_at_a_head_of_four(turned):
    wire_up(turned)
    turned.paint("air", box(0, 0, 0, 9, 12, 9) | box(12, 0, 0, 14, 12, 2) | box(10, 12, 0, 11, 12, 0))
    turned.paint("water", box(0, 0, 0, 9, 1, 9))
    turned.paint("intake", [(10, 0, 1)])
    turned.paint("pump", [(11, 0, 1)])
    turned.paint("battery", [(11, 1, 1)])
    end = turned.settle(8000, keeping=["water"])
    assert max(y for q, y, _ in end.where("water") if q >= 12) == 4


def test_a_door_opens_for_water_and_shuts_again(turned, serve):
    wire_up(turned)
    turned.paint("air", box(0, 0, 0, 24, 12, 3))
    turned.paint("water", box(0, 0, 0, 7, 3, 3))
    turned.paint("door", box(8, 0, 0, 8, 4, 3))
    turned.paint("wire", [(8, 0, -1)])
    bench = Bench(serve, turned)

    def foot():
        return [y for y in range(13) if bench.cell((8, y, 0))["block"] == "door"][0]

    bench.settle(200)
    assert foot() == 0 and bench.cell((9, 0, 1))["block"] == "air"
    for block, height in (("battery", 3), ("wire", 0)):
        bench.paint((8, 0, -1), block=block)
        bench.settle(6000)
        assert foot() == height and bench.cell((20, 0, 1))["block"] == "water"
        assert (bench.daemon.count("door"), bench.daemon.count("water")) == (20, 128)
