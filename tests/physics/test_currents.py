"""Rules and agents read the current, and it carries sand."""

from math import hypot
from statistics import fmean

import pytest
from harness import compile_plugin, plain_only, write
from scenes import ENGINE_SETTINGS, box, middle, prism
from steered_agents import Stage

# It keeps in its state the greatest speed toward a side that there has been above it, in 64ths, and sleeps in between.
GAUGE = """
static const hex_block blocks[] = {{.name = "gauge"}};
static const hex_parameter params[] = {{.name = "side"}};
static void show(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    int speed = hex_flow(site, HEX_UP, hex_param(site, 0)) / (HEX_ONE / 64);
    if (speed <= here.state) return;
    here.state = speed;
    hex_set(site, HEX_HERE, here);
}
HEX_PLUGIN(.block = "gauge", .execute = show, .blocks = HEX_LIST(blocks), .params = HEX_LIST(params));
"""


def tank(scene, depth, hump):
    """A wave runs toward side 0, over a gauge on the floor."""
    scene.configure(f"[rule.water]\n[rule.gauge]\nfile = ./{compile_plugin('gauge.so', GAUGE)}\nside = {scene.turn}")
    scene.paint("air", box(0, 0, 0, 79, depth + hump + 2, 2))
    scene.paint("water", box(0, 0, 0, 79, depth - 1, 2) | box(0, 0, 0, 19, depth + hump - 1, 2))
    scene.paint("gauge", [(45, -1, 1)])


@pytest.mark.parametrize("depth, hump", [(6, 2), (56, 6)], ids=["shallow", "deep"])
def test_a_sleeping_rule_on_the_bed_reads_the_speed_of_a_passing_wave(turned, depth, hump):
    tank(turned, depth, hump)
    ticks = round(45 / (depth / 32)**0.5)
    end = turned.run(ticks)
    long_wave = hump / 2 * (1 / 32 / depth)**0.5
    assert end.cells[45, -1, 1].state / 64 == pytest.approx(long_wave, abs=0.025)
    assert turned.run(ticks, "engine.sleep=false", cells=False).hash == end.hash
    assert turned.run(ticks, f"rule.gauge.side={turned.turn + 3}").cells[45, -1, 1].state == 0


def test_the_daemon_tells_a_cell_s_current_while_its_liquid_flows(turned, serve):
    tank(turned, 4, 6)
    daemon = serve(turned.write(), "--paused")

    def flow(y):
        return daemon.call("cell", at=turned.place((25, y, 1)))["flow"]

    assert flow(0) == [0, 0]
    daemon.call("step", ticks=25)
    (x0, _, z0), (x1, _, z1) = turned.place((0, 0, 0)), turned.place((40, 0, 0))
    along = ((x1 + z1 % 2 / 2 - x0 - z0 % 2 / 2) / 40, (z1 - z0) * 3**0.5 / 80)
    assert flow(0) == flow(3) and flow(-1) == flow(12) == [0, 0]
    assert flow(0)[0] * along[0] + flow(0)[1] * along[1] > 0.98 * hypot(*flow(0)) > 0.1
    daemon.call("set", **{"rule.water.enabled": False})
    assert flow(0) == [0, 0]


@plain_only
def test_check_gives_a_rule_currents(build):
    write("reed.c", """#include <hexworld/plugin.h>
        static void bend(hex_site *site) {
            if (hex_flow_speed(site, HEX_UP) > HEX_ONE / 2) hex_swap(site, 2 * hex_downstream(site, HEX_UP));
        }
        HEX_PLUGIN(.block = "reed", .execute = bend);""")
    assert build.call("build", "reed.c").returncode == 0
    done = build.call("check", "reed.so", "--worlds", 60)
    assert done.returncode == 1 and "needs .reach = 2" in done.stdout + done.stderr


def flood(scene):
    scene.load("water", "sand")
    scene.paint("air", box(0, 0, -4, 119, 19, 4))
    scene.paint("water", box(0, 0, -4, 29, 15, 4))
    scene.paint("sand", {(q + 45, y, r) for q, y, r in prism(2, 0, 0) | prism(1, 1, 1)})
    return scene


def test_a_flood_carries_a_heap_of_sand_straight_downstream_and_leaves_it_at_rest(turned):
    along, across = middle(dict.fromkeys(flood(turned).run(150).where("sand"), 1))
    assert along > 45 + 8 and abs(across) < 1.5
    assert turned.run(150, "rule.sand.threshold=4", "rule.sand.angle=60").where("sand") == turned.painted("sand")
    turned.settle(30000, keeping=["sand", "water"])


def test_a_slow_current_leaves_sand_where_it_lies(turned):
    tank(turned, 6, 1)
    turned.load("sand")
    turned.paint("sand", box(40, 0, 0, 42, 0, 2))
    assert turned.run(300).where("sand") == turned.painted("sand")
    assert fmean(q for q, _, _ in turned.run(100, "rule.sand.threshold=0").where("sand")) > 41


def test_every_engine_setting_carries_sand_alike(scene):
    expected = flood(scene).run(80, cells=False).hash
    assert {scene.run(80, f"engine.{setting}", cells=False).hash for setting in ENGINE_SETTINGS} == {expected}


def test_a_swimmer_feels_which_way_the_current_runs_in_its_own_frame(turned, serve):
    tank(turned, 6, 3)
    stage = Stage(serve, turned, a={"at": (30, 0, 1), "facing": 2, "drift": 0})

    def felt():
        """The direction of the cell over its head."""
        return stage.call("sense", base64=False)["senses"]["touch"]["data"][2 * 7 * 8 + 6]

    assert felt() == 0
    stage.do(ticks=35)
    assert felt() == 5


def test_a_swimmer_keeps_pace_with_the_ink_around_it(turned):
    turned.configure("[rule.water]\n[impurity.ink]\nspread = 0")
    turned.paint("air", box(0, 0, -3, 149, 13, 3))
    turned.paint("water", box(0, 0, -3, 149, 5, 3) | box(0, 0, -3, 49, 11, 3))
    turned.paint("water", box(55, 0, -3, 57, 5, 3), impurity="ink 15")
    turned.write()
    turned.configure("[agent.a]\nat = {} {} {}\nsink = 100\nbreath_loss = 0".format(*turned.place((56, 3, 0))))
    end = turned.run(150)
    ink, swimmer = middle(end.ratios("ink"))[0] - 56, middle(dict.fromkeys(end.where("body"), 1))[0] - 56
    assert ink > 15 and swimmer == pytest.approx(ink, rel=0.35)
