"""What an agent's body does, and how the world moves it."""

import pytest
from harness import compile_plugin, plain_only, write
from steered_agents import Stage, pick
from scenes import box, prism


def test_it_walks_turns_climbs_a_step_jumps_a_wall_or_a_gap_and_falls(serve, turned):
    heights = {2: 1, 4: 3, 5: 3, 7: 3}
    turned.paint("air", box(-1, 0, -1, 9, 6, 1))
    turned.paint("wall", {(q, y, 0) for q, height in heights.items() for y in range(height)} | {(3, 0, 0)})
    stage = Stage(serve, turned, a={"at": (0, 0, 0)})
    assert stage.path("turn_right forward back turn_left")[1:3] == [(0, 0, 1), (0, 0, 0)]
    assert stage.path("turn_left forward back turn_right")[1:3] == [(1, 0, -1), (0, 0, 0)]
    assert stage.path("forward forward forward") == [(1, 0, 0), (2, 1, 0), (3, 1, 0)]
    assert pick(stage.do("forward"), "at blocked") == ((3, 1, 0), True)
    assert pick(stage.do("jump forward"), "at blocked") == ((4, 3, 0), False)
    assert stage.path("forward jump forward forward wait")[2:] == [(6, 4, 0), (7, 4, 0), (7, 3, 0)]
    assert stage.path("forward forward jump wait wait") == [(8, 3, 0), (8, 2, 0), (8, 1, 0), (8, 0, 0), (8, 0, 0)]
    assert pick(stage.do("look_up look_up look_up"), "pitch blocked health") == (2, True, 100)
    status = stage.daemon.status()
    assert status["at_rest"] and status["counts"]["body"] == 1 and stage.cell((8, 0, 0))["block"] == "body"


@plain_only
def test_it_climbs_only_with_room_above_and_a_long_jump_is_still_two_steps(serve, scene):
    scene.paint("air", {(0, 0, 0), (1, 1, 0)} | box(-8, 0, 0, -1, 2, 0))
    stage = Stage(serve, scene, a={"at": (0, 0, 0), "hang": 8})
    assert pick(stage.do("forward"), "at blocked") == ((0, 0, 0), True)
    assert stage.do("back jump", ticks=8)["at"] == (-1, 1, 0) and stage.do(ticks=1)["at"] == (-1, 0, 0)
    assert stage.path("jump back back back")[1:] == [(-2, 1, 0), (-3, 1, 0), (-3, 0, 0)]
    assert [stage.do(action, ticks=3)["at"] for action in ("jump", "back", "back")][1:] == [(-4, 1, 0), (-5, 0, 0)]


def test_it_digs_by_hardness_scoops_and_places_where_it_looks_and_no_cell_is_lost(serve, turned):
    turned.load("earth", "water")
    turned.configure("[impurity.ink]\nspread = 0")
    turned.paint("air", prism(2, 0, 2))
    turned.paint("earth", {(1, 0, 0)}, impurity="ink 7")
    turned.paint("water", {(0, -1, 2)})
    stage = Stage(serve, turned, a={"at": (0, 0, 0)})
    counts = stage.daemon.status()["counts"]
    assert pick(stage.do("place"), "carried blocked") == (None, True)
    assert pick(stage.do("dig turn_left turn_right dig"), "carried blocked") == (None, False)
    assert stage.do("wait dig")["carried"] == "earth" and stage.cell((1, 0, 0))["block"] == "air"
    assert pick(stage.do("turn_right look_down dig"), "carried blocked") == ("earth", True)
    assert pick(stage.do("look_down jump place", ticks=3), "at carried") == ((0, 1, 0), None)
    assert pick(stage.cell((0, 0, 0)), "block impurity ratio") == ("earth", "ink", 7)
    assert pick(stage.do("forward wait look_up dig"), "at carried") == ((0, 0, 1), "water")
    assert pick(stage.do("place", ticks=1), "carried blocked") == (None, False)
    assert pick(stage.do("look_down dig"), "carried blocked") == (None, True)  # a wall has no hardness
    assert stage.daemon.status()["counts"] == counts


@plain_only
def test_water_is_scooped_from_a_bank_and_what_it_is_poured_on_makes_way(serve, scene):
    scene.configure("[block.brine]\nphase = liquid\n[block.fume]\nphase = gas")
    scene.paint("air", {(0, 0, 0), (1, 0, 0), (-1, 1, 0)})
    scene.paint("brine", {(1, -1, 0), (0, -1, 1)})
    scene.paint("fume", {(-1, 0, 0), (0, 0, -1)})
    stage = Stage(serve, scene, a={"at": (0, 0, 0), "facing": 1, "pitch": -1})
    assert pick(stage.do("dig"), "carried blocked") == (None, True)  # behind a corner
    assert stage.do("turn_left dig")["carried"] == "brine"
    assert stage.do("look_up turn_left turn_left place")["carried"] == "fume"  # with no air to go into
    assert stage.do("turn_left place")["carried"] is None
    assert [stage.cell(at)["block"] for at in [(0, 0, -1), (-1, 0, 0), (-1, 1, 0)]] == ["brine", "fume", "fume"]


def test_it_plunges_sinks_dives_swims_up_treads_water_and_climbs_out(serve, turned):
    turned.configure("[block.brine]\nphase = liquid")
    turned.paint("air", prism(3, 1, 3))
    turned.paint("brine", prism(1, -4, 0))
    stage = Stage(serve, turned, a={"at": (0, 2, 0), "sink": 3, "breath_loss": 5})
    assert pick(stage.do(ticks=4), "at breath") == ((0, 0, 0), 100) and stage.cell((0, 1, 0))["block"] == "air"
    assert pick(stage.do(ticks=4), "at breath") == ((0, -2, 0), 85)
    assert stage.path("dive jump jump jump") == [(0, -3, 0), (0, -2, 0), (0, -1, 0), (0, 0, 0)]
    for at in prism(2, 1, 1):
        stage.daemon.client.send("paint", block="air", sphere=[*turned.place(at), 0])
    assert pick(stage.do("jump " * 5), "at breath blocked") == ((0, 0, 0), 100, False)
    assert stage.path("forward forward") == [(1, 0, 0), (2, 1, 0)]


@plain_only
def test_it_can_keep_its_breath_in_a_real_lake_that_it_fell_into(serve, scene):
    scene.load("water")
    scene.paint("air", prism(3, 1, 4))
    scene.paint("water", prism(3, -5, 0))
    stage = Stage(serve, scene, a={"at": (0, 4, 0)})
    assert pick(stage.do("wait " * 12 + "jump " * 40), "breath health") == (100, 100)


@plain_only
def test_a_light_body_floats_up(serve, scene):
    scene.configure("[block.brine]\nphase = liquid\n[block.body]\ndensity = 900")
    scene.paint("air", prism(1, 4, 5))
    scene.paint("brine", prism(1, 0, 3))
    stage = Stage(serve, scene, a={"at": (0, 0, 0)})
    assert pick(stage.do(ticks=40), "at breath") == ((0, 3, 0), 100) and stage.daemon.status()["at_rest"]


@plain_only
def test_a_current_carries_it_downstream_unless_it_has_no_drift(build, turned):
    turned.load("water")
    turned.paint("air", box(-3, 0, -1, 14, 3, 1) | box(12, -9, -1, 14, 0, 1))
    turned.paint("water", box(-6, 0, -1, -4, 9, 1))
    turned.write()
    turned.configure("[agent.a]\nat = {} {} {}\ndrift = 1".format(*turned.place((0, 0, 0))))
    [(along, _, _)] = turned.run(60).where("body")
    assert along > 2 and turned.run(60, "agent.a.drift=0").where("body") == {(0, 0, 0)}


def test_it_follows_a_cell_that_a_rule_moves_ignores_a_copy_and_dies_with_its_own(serve, scene):
    compile_plugin("plugins/gust.so", """
        static void blow(hex_site *site) {
            if (hex_tick(site) == 1) hex_swap(site, 4 * hex_side(1));
            if (hex_tick(site) == 2) hex_set(site, hex_side(1), hex_get(site, HEX_HERE));
        }
        HEX_PLUGIN(.block = "body", .execute = blow, .reach = 4);""", "-O0")
    scene.configure("[plugins]\npath = plugins\n[rule.gust]\n[block.brick]")
    scene.paint("air", box(0, 0, 0, 6, 1, 0))
    stage = Stage(serve, scene, a={"at": (0, 0, 0), "carries": "brick"})
    assert stage.do(ticks=2)["at"] == (4, 0, 0)
    assert stage.do("wait back")["at"] == (3, 0, 0) and stage.cell((5, 0, 0))["block"] == "body"
    stage.paint((5, 0, 0), block="air")
    stage.paint((3, 0, 0), block="wall")
    assert pick(stage.do("forward"), "at health carried") == ((3, 0, 0), 0, None)
    assert stage.cell((3, 1, 0))["block"] == "brick"


@plain_only
def test_a_step_wakes_only_the_chunks_near_it_and_takes_the_full_rate_along(serve):
    daemon = serve(write("scene.ini", "[world]\nsize = 128 48 48\n[focus]\nradius = 0\nring = 1\n[rule.air]\n"
                         "[block.rock]\n[shape.ground]\nblock = rock\nbox = 0 0 0 127 23 47\n"
                         "[agent.a]\nat = 46 24 24\n"), "--paused")

    def periods():
        return [daemon.call("cell", at=[x, 24, 24])["period"] for x in (40, 56)]

    def step():
        daemon.call("act", action="forward")
        daemon.call("step")

    assert daemon.status()["at_rest"] and periods() == [1, 2]
    step()
    assert 0 < daemon.rule("air")["calls"] < 100
    step()
    assert periods() == [2, 1]


@plain_only
def test_a_box_gives_every_free_place_to_stand_by_the_seed(build):
    config = write("scene.ini", "[world]\nsize = 8 8 8\n[block.rock]\n[block.brine]\nphase = liquid\n"
                   "[shape.step]\nblock = rock\nbox = 1 0 0 1 2 0\n[shape.pool]\nblock = brine\nbox = 2 0 0 2 0 0\n"
                   "[agent.a]\nat = 3 0 0\n[agent.b]\nbox = 4 7 0 -5 0 0\nfacing = random\n")
    found = [build.run(config, 0, "--set", f"world.seed={seed}")["agents"][1] for seed in range(16)]
    assert {tuple(agent["at"]) for agent in found} == {(0, 0, 0), (1, 3, 0), (4, 0, 0)}
    assert len({agent["facing"] for agent in found}) > 3


@plain_only
@pytest.mark.parametrize("keys, error", [
    ("at = 0 0 0", "scene.ini:8: [agent.a] at: 0 0 0 is taken by rock"),
    ("at = 0 8 0", "scene.ini:8: [agent.a] at: it lies outside the world, whose size is 8 8 8"),
    ("box = 0 2 0 7 7 7", "scene.ini:8: [agent.a] box: there is no place to stand"),
    ("carries = rokc", 'scene.ini:8: [agent.a] carries: no block is named "rokc"; did you mean "rock"?'),
    ("facnig = 1", 'has no key "facnig"; did you mean "facing"?'),
    ("".join(f"[agent.b{i}]\n" for i in range(64)), "[agent.b63]: a world holds at most 64 agents"),
], ids=range(6))
def test_a_wrong_key_is_refused_with_its_place(build, keys, error):
    text = f"[world]\nsize = 8 8 8\n[block.rock]\n[shape.floor]\nblock = rock\nbox = 0 0 0 7 0 7\n[agent.a]\n{keys}\n"
    assert error in build.refusal("run", write("scene.ini", text), "--ticks", 0)
