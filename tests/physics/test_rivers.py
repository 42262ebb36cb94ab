"""Rivers carry what is in them along their beds."""

import pytest
from harness import compile_plugin
from scenes import SIDES, box, tops

TICKS_A_UNIT = 4

# A bed notes in its state when an impurity first lay above it.
BED = f"""
static const hex_block blocks[] = {{{{.name = "bed"}}}};
static const hex_parameter params[] = {{{{.name = "since"}}}};
static void watch(hex_site *site) {{
    hex_cell here = hex_get(site, HEX_HERE);
    for (int up = 1; up <= HEX_MAX_REACH && !here.state; up++)
        if (hex_get(site, up * HEX_UP).impurity) {{
            here.state = 1 + (hex_tick(site) - hex_param(site, 0)) / {TICKS_A_UNIT};
            hex_set(site, HEX_HERE, here);
        }}
}}
HEX_PLUGIN(.block = "bed", .execute = watch, .reach = HEX_MAX_REACH, .params = HEX_LIST(params),
           .blocks = HEX_LIST(blocks));
"""

LENGTH = 60


@pytest.fixture(scope="module")
def bed_plugin(tmp_path_factory):
    return compile_plugin(tmp_path_factory.mktemp("plugins") / "bed.so", BED)


def river(scene, run, bed, bend=LENGTH, depth=1):
    """A channel three wide that drops a cell in each `run`, and turns at `bend`. Returns its bed's cross-sections."""
    sections = []
    for step in range(LENGTH + 1):
        height = -(step // run)
        q, r = min(step, bend), max(step - bend, 0)
        sections.append([(q + across, height, r - across) for across in (-1, 0, 1)])
        for q, y, r in sections[-1]:
            scene.paint("air", box(q, y + 1, r, q, 8, r))
            scene.paint(bed, box(q, y + 1 - depth, r, q, y, r))
    return sections


@pytest.mark.parametrize("rate", [0.2, 1], ids=["weak", "strong"])
@pytest.mark.parametrize("run, bend", [(2, LENGTH), (25, LENGTH), (6, 20)], ids=["steep", "gentle", "bent"])
def test_ink_from_a_spring_passes_the_middle_of_the_river_before_its_mouth(turned, serve, bed_plugin, run, bend, rate):
    turned.configure(f"[impurity.ink]\nspread = 0\n[rule.water]\n[rule.drain]\n[rule.bed]\nfile = {bed_plugin}")
    turned.configure(f"[rule.spring]\nrate = {rate}")
    sections = river(turned, run, "bed", bend)
    turned.paint("spring", [(0, 4, 0)])
    turned.paint("drain", sections[-1])
    daemon = serve(turned.write(), "--paused")
    while daemon.status()["counters"]["drained"] < 20:
        assert daemon.call("step", ticks=50)["tick"] < 3000, "the river never reached its mouth"
    release = daemon.status()["tick"]

    turned.configure(f"[rule.spring]\nimpurity = ink\n[rule.bed]\nsince = {release}")
    turned.write()
    daemon.call("reload")

    def arrival(section):
        states = [daemon.call("cell", at=turned.place(at))["state"] for at in section]
        return min(filter(None, states), default=None)

    while not (mouth := arrival(sections[-3])) and daemon.status()["tick"] < release + 240 * TICKS_A_UNIT:
        daemon.call("step", ticks=40)
    middle = arrival(sections[LENGTH // 2])
    assert middle and mouth and middle < mouth


def test_a_river_moves_earth_downstream_and_loses_neither_earth_nor_water(turned):
    turned.configure("[rule.water]\n[rule.earth]\n[rule.spring]\nrate = 0.5\n[rule.erosion]\nrate = 0.05")
    river(turned, 4, "earth", depth=3)
    basin = box(LENGTH + 2, -22, -6, LENGTH + 14, 8, 6)
    turned.paint("air", basin | box(LENGTH + 1, -14, -1, LENGTH + 1, 8, 0))
    turned.paint("spring", [(0, 4, 0)])
    end = turned.run(800)
    assert 15 * end.count("earth") + end.total("silt") == 15 * len(turned.painted("earth"))
    assert end.count("water") == end.counters["sprung"]
    assert len(turned.painted("earth") - end.where("earth")) > 20 and len(end.where("earth") & basin) > 5


def test_still_water_takes_no_earth(scene):
    scene.configure("[rule.water]\n[rule.earth]\n[rule.erosion]\nrate = 1")
    scene.paint("earth", box(0, 0, 0, 7, 3, 7))
    scene.paint("water", box(2, 2, 2, 5, 3, 5))
    scene.paint("air", box(0, 4, 0, 7, 5, 7))
    assert scene.settle(5).tick == 0


def test_a_stream_cuts_a_gully_with_no_spikes_and_only_past_the_critical_speed(turned):
    turned.configure("[rule.water]\n[rule.earth]\n[rule.drain]\n[rule.spring]\n[rule.erosion]\nrate = 0.05")
    turned.paint("air", box(0, 0, -4, 30, 17, 4))
    for q in range(30):
        turned.paint("earth", box(q, 0, -4, q, 12 - q // 3, 4))
    turned.paint("drain", box(30, 0, -4, 30, 0, 4))
    turned.paint("spring", [(1, 16, 0)])
    before, after = tops(turned.painted("earth")), tops(turned.run(600).where("earth"))
    assert sum(before.values()) - sum(after.values()) > 150
    for (q, r), top in after.items():
        assert top <= 1 + max(after.get((q + i, r + k), 0) for i, k in SIDES), (q, r)
    assert len(turned.painted("earth") - turned.run(600, "rule.erosion.critical=1").where("earth")) == 0
