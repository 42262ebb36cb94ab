"""The methods behind the viewer's hands: brushes, undo, reset, settings and probes."""

import random

import pytest
from harness import Client, compile_plugin, plain_only, wait_for, write
from reloadable_rule import SCENE, marker, state

POOL = """\
[world]
size = 70 20 40
[rule.water]
[rule.sand]
[block.rock]
[impurity.ink]
[shape.floor]
block = rock
box = 0 0 0 69 1 39
[shape.pool]
block = water
box = 0 2 0 69 6 39
"""


@pytest.fixture
def pool(serve):
    return serve(write("scene.ini", POOL), "--paused")


@pytest.fixture
def marked(serve):
    marker("plugins/mark.so", 1)
    return serve(write("scene.ini", SCENE))


def refusal(daemon, method, **params):
    daemon.client.send(method, 1, **params)
    return daemon.client.receive()["error"]["message"]


def test_a_shape_with_no_block_paints_only_the_fields_that_it_names(pool):
    counts = pool.status()["counts"]
    pool.call("paint", impurity="ink 9", box="0 0 0 69 19 39", replace="water")
    pool.call("paint", heat=60, sphere="9 2 9 1")
    rock, water = (pool.call("cell", at=[9, y, 9]) for y in (1, 2))
    assert (rock["block"], rock["heat"], rock["impurity"]) == ("rock", 60, None)
    assert (water["block"], water["heat"], water["impurity"], water["ratio"]) == ("water", 60, "ink", 9)
    pool.call("paint", state=5, box="0 0 0 69 19 39")
    assert pool.call("cell", at=[9, 2, 9]) == water | {"state": 5} and pool.status()["counts"] == counts
    assert "needs a block" in refusal(pool, "paint", sphere="9 2 9 1")


@pytest.mark.parametrize("seed", range(3))
def test_undo_and_redo_restore_the_whole_world_whatever_ran_between(pool, seed):
    chance, past, future = random.Random(seed), [], []
    for _ in range(80):
        now, action = pool.status()["hash"], chance.choice(["paint", "paint", "step", "undo", "undo", "redo", "reset"])
        if action == "step":
            pool.call("step", ticks=3)
        elif action in ("paint", "reset"):
            ball = [chance.randrange(70), chance.randrange(20), chance.randrange(40), chance.randrange(5)]
            shape = {"block": chance.choice(["sand", "air"]), "sphere": ball}
            pool.call(action, **(shape if action == "paint" else {}))
            past.append(now)
            future.clear()
        else:
            source, target = (past, future) if action == "undo" else (future, past)
            assert pool.call(action)["done"] == bool(source)
            if source:
                assert pool.status()["hash"] == source.pop()
                target.append(now)
    assert (pool.call("state")["undo"], pool.call("state")["redo"]) == (len(past), len(future))


def test_a_stroke_is_one_step_and_what_was_undone_moves_again(pool):
    pool.call("paint", block="sand", sphere="30 15 20 2")
    hanging = pool.status()["hash"]
    for x in range(10, 60, 5):
        pool.call("paint", block="rock", sphere=[x, 12, 9, 1], stroke="wall")
        pool.call("step", ticks=9)
    assert pool.call("state")["undo"] == 2 and pool.call("undo")["done"]
    assert pool.status()["hash"] == hanging and not pool.status()["at_rest"]


def test_the_history_is_bounded(pool):
    for x in range(130):
        pool.call("paint", block="rock", sphere=[x % 70, 12, x // 70, 0])
    assert pool.call("state")["undo"] == 100


@plain_only
def test_in_a_large_world_undo_makes_and_loses_nothing(serve):
    ground = "[block.rock]\n[rule.sand]\n[shape.ground]\nblock = rock\nbox = 0 0 0 2199 0 2199\n"
    daemon = serve(write("scene.ini", "[world]\nsize = 2200 32 2200\n" + ground), "--paused")
    daemon.call("paint", block="rock", box="20 19 20 80 19 80")
    daemon.call("paint", block="sand", box="40 20 40 60 22 60")
    before = daemon.status()["hash"]
    daemon.call("paint", block="air", box="45 19 45 55 19 55")
    daemon.call("step", ticks=20)
    after = daemon.status()["hash"]
    assert daemon.call("undo")["done"] and daemon.status()["hash"] == before
    assert daemon.call("redo")["done"] and daemon.call("reset") and daemon.call("undo")["done"]
    assert daemon.status()["hash"] == after


def test_reset_gives_the_world_that_a_restart_would_and_subscribers_see_it(build, pool):
    viewer = Client(pool.path)
    viewer.call("subscribe")
    first = viewer.batch()
    pool.call("paint", block="sand", sphere="30 15 20 4")
    pool.call("step", ticks=5)
    assert pool.call("reset") == {"tick": 0, "size": [70, 20, 40]}
    viewer.send("ack")
    assert viewer.batch() == first

    write("scene.ini", POOL.replace("70 20 40", "40 30 20") + "[shape.heap]\nblock = sand\nsphere = 9 20 9 3\n")
    assert pool.call("reload")["needs_restart"] and pool.call("reset")["size"] == [40, 30, 20]
    pool.call("step", ticks=30)
    status = pool.status()
    assert (status["hash"], status["needs_restart"]) == (build.run("scene.ini", 30)["hash"], [])
    assert b'"chunks"' not in viewer.stream.read()
    assert pool.call("undo")["done"] and pool.status()["size"] == [70, 20, 40] and pool.status()["needs_restart"]
    assert pool.call("redo")["done"] and (pool.status()["hash"], pool.status()["needs_restart"]) == (status["hash"], [])


def test_set_changes_a_parameter_until_the_file_does(marked):
    assert marked.ctl("set", "Rule.Mark.State=5")["tweaks"] == {"rule.mark.state": "5"}
    wait_for(lambda: state(marked) == 5)
    marker("plugins/mark.so", 2)
    write("scene.ini", SCENE + "[block.other]\n")
    marked.call("reload")
    assert marked.call("state")["rules"]["mark"]["parameters"] == [
        {"name": "state", "type": "integer", "value": 5, "default": 2, "help": None, "min": -2**31, "max": 2**31 - 1}]
    marked.call("unset", key="rule.mark.state")
    wait_for(lambda: state(marked) == 2)
    marked.call("set", **{"rule.mark.state": 6, "daemon.rate": 7.5})
    write("scene.ini", SCENE + "state = 9\n")
    wait_for(lambda: state(marked) == 9)
    assert marked.call("state")["tweaks"] == {"daemon.rate": "7.5"} and marked.call("state")["rate"] == 7.5
    assert marked.call("unset")["tweaks"] == {} and marked.status()["rate"] == 30


def test_a_bad_set_changes_nothing(marked):
    for params, cause in [
        ({"rule.mark.state": 4, "rule.mark.stat": 1}, 'set rule.mark.stat: [rule.mark] has no parameter "stat"; did'),
        ({"rule.marc.enabled": False}, 'the config has no [rule.marc]; did you mean "mark"?'),
        ({"rule.mark.file": "/tmp/x.so"}, "only the config's file can change what is loaded"),
        ({"plugins.path": "/tmp"}, "only the config's file"),
        ({"daemon.rate": 0}, "set daemon.rate: "),
        ({"rate": 1}, "write it as SECTION.KEY=VALUE"),
        ({}, "set needs a key"),
    ]:
        assert cause in refusal(marked, "set", **params)
    assert marked.call("state")["tweaks"] == {} and marked.status()["config_error"] is None


def test_a_tweak_does_not_hold_up_new_code_that_has_no_place_for_it(marked):
    marked.call("set", **{"rule.mark.state": 6, "daemon.rate": 50})
    compile_plugin("plugins/mark.so", 'HEX_PLUGIN(.help = "has no parameter");')
    assert marked.call("reload")["rules"]["mark"]["generation"] == 2
    assert marked.call("state")["tweaks"] == {"daemon.rate": "50"} and "state=6 no longer fits" in marked.log()


def test_a_follower_hears_of_each_change_and_of_no_tick(pool):
    pool.call("reload")  # or the one that follows the start could bring a state of its own
    panel = Client(pool.path)
    first = panel.call("follow")
    assert list(first["rules"]) == ["water", "sand"] and first["paused"]
    pool.call("set", **{"rule.water.friction": 0.3, "rule.sand.enabled": False})
    rules = panel.receive()["params"]["rules"]
    assert {each["name"]: each["value"] for each in rules["water"]["parameters"]}["friction"] == 0.3
    assert not rules["sand"]["enabled"]
    pool.call("paint", block="water", sphere="30 15 20 3")
    assert panel.receive()["params"]["undo"] == 1
    pool.call("step", ticks=3)
    write("scene.ini", POOL + "nonsense\n")
    assert panel.receive()["params"]["severity"] == "error" and "scene.ini:13" in panel.receive()["params"]["problem"]


def test_field_gives_a_box_of_what_cell_gives(pool):
    pool.call("paint", heat=50, impurity="ink 7", sphere="1 4 1 1")
    places = [[x, y, z] for y in range(1, 8) for z in range(2) for x in range(-1, 3)]
    for name in ("stress", "heat", "ratio"):
        found = pool.call("field", name=name, box="2 1 0 -1 7 1")
        assert list(bytes.fromhex(found["data"])) == [pool.call("cell", at=at)[name] for at in places]
    assert found["size"] == [4, 7, 2] and pool.call("field", name="block", box="-1 2 0 0 2 0")["data"] == "00ff0002"
    assert "more than 262144 cells" in refusal(pool, "field", name="heat", box="0 0 0 99999 99999 99999")


def test_activity_gives_the_chunks_that_are_awake_and_the_periods(pool):
    pool.call("step", ticks=5)
    assert (pool.call("activity")["awake"], pool.call("activity")["periods"]) == ([], [[5 * 2 * 3, 1]])
    pool.call("paint", block="sand", sphere="16 12 8 0")
    pool.call("step", ticks=2)
    assert 0 in pool.call("activity")["awake"] and 8 not in pool.call("activity")["awake"]
    pool.call("set", **{"focus.radius": 1, "focus.ring": 1, "focus.observer": "0 0 0"})
    periods = [period for count, period in pool.call("activity")["periods"] for _ in range(count)]
    assert periods == [pool.call("cell", at=[x, y, z])["period"]
                       for y in (0, 16) for z in (0, 16, 32) for x in range(0, 70, 16)] and max(periods) == 8
