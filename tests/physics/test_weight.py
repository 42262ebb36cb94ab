"""Loose things fall as gt²/2, thrown ones fly a parabola, and sand heaps as a round cone."""

import random
from math import atan, atan2, degrees, hypot, pi, sin
from statistics import fmean

import pytest
from harness import ROOT, compile_plugin, plain_only, write
from scenes import ENGINE_SETTINGS, box, mean_height, middle, prism, tops

G = 1 / 32


@pytest.fixture(scope="session")
def sling(tmp_path_factory):
    """The section of the test plugin that throws."""
    source = (ROOT / "tests/support/plugins/sling.c").read_text()
    return f"[rule.sling]\nfile = {compile_plugin(tmp_path_factory.mktemp('sling') / 'sling.so', source)}\n"


def heights(build, block, config, ticks, *options):
    return sorted(y for _, y, _ in build.where(block, config, ticks, *options))


def shaft(block, bottom, top, head=""):
    return write("shaft.ini", f"[world]\nsize = 3 400 3\n{head}\n[block.grit]\nrules = sand\n[rule.earth]\nspan = 0\n"
                 f"[rule.water]\n[rule.oil]\n[shape.load]\nblock = {block}\nbox = 0 {bottom} 0 2 {top} 2")


@pytest.mark.parametrize("block", ["sand", "grit", "earth", "water", "oil"])
@pytest.mark.parametrize("gravity, ticks", [(G, 24), (G, 80), (0.003, 200), (0.25, 10)])
def test_a_layer_falls_as_half_g_t_squared(build, block, gravity, ticks):
    fallen = 399 - fmean(heights(build, block, shaft(block, 399, 399, f"[physics]\ngravity = {gravity}"), ticks))
    assert fallen == pytest.approx(gravity * ticks**2 / 2, rel=0.02, abs=0.6)


@pytest.mark.parametrize("block", ["sand", "water"])
def test_a_tall_column_falls_whole_up_to_the_speed_limit_and_lands_whole(build, block):
    config = shaft(block, 360, 399)
    for ticks, bottom in ((64, 296), (96, 216), (146, 66), (400, 0)):
        assert heights(build, block, config, ticks) == sorted([*range(bottom, bottom + 40)] * 9)
    assert build.run(config, 400)["at_rest"]


def test_a_fall_through_smoke_is_the_fall_through_air(build):
    """The second is taken in vectors, and the first cell by cell."""
    text = "[world]\nsize = 40 70 20\n[rule.sand]\n[block.smoke]\nphase = gas\n[shape.all]\nblock = air\n" \
        "box = 0 0 0 39 69 19\n[shape.cloud]\nblock = sand\nbox = 0 40 0 39 69 19\ndensity = 0.3"
    for ticks in (9, 50, 70):
        falls = [build.where("sand", write("cloud.ini", text), ticks, "--set", f"shape.all.block={gas}")
                 for gas in ("air", "smoke")]
        assert falls[0] == falls[1]


def load_sling(scene, sling, block, toward, speed=1):
    scene.turn = 0
    scene.configure(sling + "q = {}\nup = {}\nr = {}\n".format(*toward) + f"speed = {speed}\n[block.rock]")
    scene.paint("sling", [(0, -1, 0)])
    scene.paint(block, [(0, 0, 0)])


@pytest.mark.parametrize("q, up, r", [(1, 1, 0), (100, 173, 100), (30, 80, 10), (0, 1, 1)])
def test_a_throw_has_the_textbook_s_range_and_height_toward_any_bearing(scene, sling, q, up, r):
    scene.paint("air", box(-1, 0, -1, 35, 16, 34))
    load_sling(scene, sling, "rock", (q, up, r))
    east, north = middle({(q, 0, r): 1})
    angle = atan2(up, hypot(east, north))
    share = sin(2 * angle) / G / hypot(east, north)
    end = scene.settle(100, keeping=["rock"]).where("rock")
    assert middle(dict.fromkeys(end, 1)) == pytest.approx((east * share, north * share), abs=0.8)
    assert mean_height(end) == 0
    top = scene.run(round(sin(angle) / G)).where("rock")
    assert mean_height(top) == pytest.approx(sin(angle) ** 2 / (2 * G), abs=0.6)


@pytest.mark.parametrize("block", ["sand", "earth", "water", "drifter"])
def test_a_cell_s_own_rule_leaves_it_alone_until_it_lands(scene, sling, block):
    compile_plugin("drifter.so", "static void run(hex_site *site) { if (hex_gives_way(site, HEX_DOWN)) "
                   'hex_swap(site, HEX_DOWN); }\nstatic const hex_block blocks[] = {{.name = "drifter"}};\n'
                   'HEX_PLUGIN(.block = "drifter", .execute = run, .blocks = HEX_LIST(blocks));')
    scene.configure("[plugins]\npath = .")
    scene.load(block)
    scene.paint("air", box(1, 0, 0, 34, 10, 0) | box(0, 1, 0, 0, 10, 0))
    scene.paint("wall", box(1, 0, 0, 1, 0, 0))
    load_sling(scene, sling, block, (1, 2, 0), 0.8)
    assert scene.run(23).where(block) == {(8, 8, 0)}


def test_a_throw_is_cut_to_the_speed_limit(scene, sling):
    scene.paint("air", box(0, 0, 0, 0, 40, 0))
    load_sling(scene, sling, "rock", (0, 1, 0), 100)
    assert scene.run(8).where("rock") == {(0, 23, 0)}


def test_a_liquid_slows_a_throw_and_a_stone_sinks_to_its_bed(scene, sling):
    scene.load("water")
    scene.paint("air", box(0, 0, 0, 40, 12, 0))
    scene.paint("water", box(4, -9, 0, 40, -1, 0))
    load_sling(scene, sling, "rock", (3, 1, 0))
    [(q, y, _)] = scene.settle(3000, keeping=["rock", "water"]).where("rock")
    assert y == -9 and 20 <= q <= 30  # it meets the water at 19, and in air would fly on to 35


def test_a_throw_that_loses_a_conflict_does_not_happen(scene, sling):
    compile_plugin("keeper.so", "static void hold(hex_site *site) { if (hex_tick(site) == 0) hex_set(site, HEX_HERE, "
                   'hex_get(site, HEX_HERE)); }\nHEX_PLUGIN(.block = "rock", .execute = hold, .priority = 1);')
    scene.configure("[rule.keeper]\nfile = ./keeper.so")
    scene.paint("air", box(0, 0, 0, 0, 20, 0))
    load_sling(scene, sling, "rock", (0, 1, 0))
    assert scene.run(1).cells[0, -1, 0].state == 0 and scene.run(1).where("rock") == {(0, 0, 0)}
    assert scene.run(9).where("rock") == {(0, 7, 0)}  # a tick late


def test_what_is_painted_over_a_flying_cell_does_not_fly_on(scene, sling, serve):
    scene.paint("air", box(0, 0, 0, 0, 20, 0))
    load_sling(scene, sling, "rock", (0, 1, 0))
    daemon = serve(scene.write(), "--paused")
    daemon.call("step", ticks=8)
    assert daemon.call("cell", at=scene.place((0, 7, 0)))["block"] == "rock"
    daemon.call("paint", block="wall", sphere=[*scene.place((0, 7, 0)), 0])
    daemon.call("step", ticks=5)
    assert daemon.call("cell", at=scene.place((0, 7, 0)))["block"] == "wall" and daemon.status()["at_rest"]


def scatter(scene, sling, seed):
    """Throws things about in a room, which it returns. The layers of its shell meet only at their edges."""
    rng = random.Random(seed)
    scene.load("sand", "earth", "water", "oil")
    scene.configure(sling + "[block.rock]\n[block.cork]\ndensity = 200\n[block.fume]\nphase = gas\n"
                    "[block.shell]\ndensity = 9000\n[block.scatterer]\ndensity = 9000")
    scene.configure("[physics]\ngravity = " + rng.choice(["0.01", "0.03125", "0.2"]))
    scene.sections = scene.sections.replace("[block.wall]\n", "[block.wall]\ndensity = 9000\n")
    room = {at for y in range(-9, 10) for at in prism(9 - abs(y), y, y)}
    shell = {at for y in range(-10, 11) for at in prism(10 - abs(y), y, y)} - room
    scene.paint("air", prism(11, -11, 11))
    scene.paint("shell", shell)
    for at in sorted(room):
        scene.paint(rng.choices(["air", "sand", "earth", "water", "oil", "rock", "cork", "fume", "scatterer"],
                                [60, 6, 3, 12, 3, 4, 3, 3, 1.5 * (at in prism(3, -4, 4))])[0], [at])
    return room


@plain_only
@pytest.mark.parametrize("seed", range(1, 6))
def test_whatever_is_thrown_about_stays_in_its_room_is_kept_and_comes_to_rest(scene, sling, seed):
    room = scatter(scene, sling, seed)
    blocks = ["sand", "earth", "water", "oil", "rock", "cork", "fume"]
    end = scene.settle(8000, keeping=blocks)
    assert all(end.where(block) <= room for block in blocks)
    assert len(end.where("rock") - scene.painted("rock")) > 5


@pytest.mark.parametrize("focus", ["", "[focus]\nradius = 0\nring = 1\nobserver = 0 0 0"], ids=["even", "focus"])
def test_flights_are_the_same_whatever_the_engine_and_across_a_save(scene, build, sling, focus):
    scatter(scene, sling, 7)
    scene.configure(focus)
    whole = scene.run(60, cells=False).hash
    assert {scene.run(60, f"engine.{setting}", cells=False).hash for setting in ENGINE_SETTINGS} == {whole}
    assert [build.run(scene.write(), ticks, "--world", "kept.db")["hash"] for ticks in (13, 22, 25)][-1] == whole


@plain_only
@pytest.mark.parametrize("angle", [25, 33, 50])
def test_sand_heaps_as_a_round_cone_at_its_angle_and_rests(build, angle):
    config = write("heap.ini", f"[world]\nsize = 72 110 84\n[rule.sand]\nangle = {angle}\n"
                   "[shape.tower]\nblock = sand\nprism = 36 0 42 4 110")
    assert build.run(config, 3000, "--until-rest")["at_rest"]
    sand = {(x - 36 - (z - 42) // 2, y, z - 42) for x, y, z in build.where("sand", config, 3000, "--until-rest")}
    height = max(tops(sand).values()) + 1
    layers = [{at for at in sand if at[1] == y} for y in range(height)]
    radii = [(len(layer) * 3**0.5 / 2 / pi) ** 0.5 for layer in layers]
    assert degrees(atan((height - 3) / (radii[0] - radii[height - 3]))) == pytest.approx(angle, abs=2.5)
    plan = [complex(*middle({at: 1})) for at in layers[0]]
    extents = [max((place * 1j ** (step / 6)).real for place in plan) for step in range(24)]
    assert max(extents) / min(extents) < 1.1  # a hexagon has 1.155
    assert abs(sum(plan) / len(plan)) < 0.5


@plain_only
def test_the_volcano_throws_rocks_high_and_far(build):
    cinders = build.where("cinder", ROOT / "config/volcano.ini", 150)
    assert max(y for _, y, _ in cinders) > 48 and max(hypot(x - 65, z - 65) for x, _, z in cinders) > 20


def test_a_thrown_agent_flies_a_parabola(build):
    compile_plugin("pad.so", """
        static void toss(hex_site *site) {
            if (hex_properties_at(site, HEX_UP)->phase == HEX_SOLID)
                hex_throw(site, HEX_UP, hex_side(0) + HEX_UP, HEX_ONE);
        }
        HEX_PLUGIN(.block = "pad", .execute = toss);""")
    config = write("pad.ini", "[world]\nsize = 50 20 8\n[plugins]\npath = .\n[rule.pad]\n[block.pad]\n"
                              "[shape.pad]\nblock = pad\nbox = 4 0 4 4 0 4\n[agent.ann]\nat = 4 1 4\n")
    (top,), (end,) = (build.where("body", config, ticks) for ticks in (23, 100))
    assert top[1] == pytest.approx(9, abs=1) and end == pytest.approx((37, 0, 4), abs=2)
