"""A liquid's stress is its depth under the top of its body."""

from harness import compile_plugin
from scenes import box, prism

GAUGE = """
static const hex_block blocks[] = {{.name = "gauge"}};
static void show(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    int stress = hex_stress(site, HEX_UP);
    if (here.state == stress) return;
    here.state = stress;
    hex_set(site, HEX_HERE, here);
}
HEX_PLUGIN(.block = "gauge", .execute = show, .blocks = HEX_LIST(blocks));
"""


def stresses(outcome):
    return {at: outcome.cells[at].stress for at in outcome.where("water")}


def standpipe(scene, length):
    """A pipe, full to the height 5 at its one end, with a gauge under the other."""
    scene.configure(f"[rule.water]\n[rule.gauge]\nfile = ./{compile_plugin('gauge.so', GAUGE)}")
    scene.paint("air", box(0, 0, 0, 0, 40, 0))
    scene.paint("water", box(0, 0, 0, 0, 5, 0) | box(0, 0, 0, length, 0, 0))
    scene.paint("gauge", [(length, -1, 0)])


def test_stress_is_the_depth_from_tick_0_on_and_under_a_roof_too(turned):
    water = box(0, 0, 0, 11, 19, 4) | box(12, 0, 0, 23, 5, 4)
    turned.load("water")
    turned.paint("air", box(0, 20, 0, 11, 22, 4))
    turned.paint("water", water)
    assert stresses(turned.run(0)) == stresses(turned.run(20)) == {at: 19 - at[1] for at in water}


def test_each_body_has_its_own_top_and_stress_stops_at_63(scene):
    deep, shallow = box(0, 0, 0, 1, 99, 1), box(3, 0, 0, 4, 9, 1)
    scene.load("water")
    scene.paint("water", deep | shallow)
    assert stresses(scene.run(0)) == {at: min(63, 99 - at[1]) for at in deep} | {at: 9 - at[1] for at in shallow}


def test_stress_is_ready_as_soon_as_a_paint_has_raised_or_cut_a_body(scene, serve):
    scene.load("water")
    scene.paint("air", prism(1, 0, 40))
    scene.paint("water", prism(1, 0, 9))
    daemon = serve(scene.write(), "--paused")

    def stress():
        return daemon.call("cell", at=scene.place((1, 0, 0)))["stress"]

    assert stress() == 9
    daemon.call("paint", block="water", prism=[*scene.place((0, 10, 0)), 1, 25])
    assert stress() == 34
    daemon.call("paint", block="wall", prism=[*scene.place((0, 4, 0)), 1, 1])
    assert stress() == 3 and daemon.status()["tick"] == 0


def test_a_rule_reads_stress_on_the_first_tick(scene):
    standpipe(scene, 10)
    assert scene.run(1).cells[10, -1, 0].state == 5


def test_a_sleeping_rule_that_read_stress_wakes_when_the_head_changes_far_away(turned, serve):
    standpipe(turned, 100)
    daemon = serve(turned.write(), "--paused")

    def reading_after(ticks):
        daemon.call("step", ticks=ticks)
        return daemon.call("cell", at=turned.place((100, -1, 0)))["state"]

    assert reading_after(5) == 5 and daemon.status()["at_rest"]
    daemon.call("paint", block="water", prism=[*turned.place((0, 6, 0)), 0, 20])
    assert not daemon.status()["at_rest"] and reading_after(1) == 25
    daemon.call("paint", block="water", sphere=[*turned.place((0, 40, 0)), 0])
    assert reading_after(40) == 26
    daemon.call("paint", block="wall", sphere=[*turned.place((30, 0, 0)), 0])
    assert reading_after(1) == 0
