"""hexworld.World."""

import copy
import logging
import os
import pickle
import re
import threading

import hexworld
import numpy as np
import pytest
from harness import ROOT, compile_plugin, plain_only, write
from gym_episodes import plain, yard

pytestmark = [plain_only, pytest.mark.usefixtures("build")]

PEG = """
static const hex_block blocks[] = {{.name = "peg"}};
static void execute(hex_site *site) { %s; }
HEX_PLUGIN(.block = "peg", .execute = execute, .blocks = HEX_LIST(blocks));
"""
PEGGED = "[world]\nsize = 4 4 4\n[rule.peg]\nfile = ./peg.so\n[shape.one]\nblock = peg\nbox = 1 1 1 1 1 1\n"


def test_a_world_includes_a_shipped_config_and_its_reactions_go_on_alike_after_a_restore():
    config = write("far/mine.ini", "include = dam.ini\n[reaction.dry]\nfrom = water air\ninto = air same\n")
    world = hexworld.World(config, {"reaction.dry.chance": 0.01, "reaction.dry.counter": "dried"})
    world.step(2)
    snapshot, ends = world.snapshot(), []
    for _ in range(2):
        world.restore(snapshot)
        world.step(2)
        ends.append((world.hash, world.counters["dried"]))
    assert ends[0] == ends[1] and ends[0][1] > 0


def test_a_world_has_the_cells_and_the_hash_that_run_gives(build):
    world = hexworld.World(yard(), {"world.seed": 3})
    world.step(70)
    assert (world.tick, f"{world.hash:016x}") == (70, build.run("yard.ini", 70, "--set", "world.seed=3")["hash"])
    water = np.argwhere(world.cells()["block"] == world.blocks["water"])
    assert set(map(tuple, water.tolist())) == build.where("water", "yard.ini", 70, "--set", "world.seed=3")
    assert world.count("water") == len(water) > 0


def test_lines_hollow_shapes_floods_and_stamps_are_painted():
    world = hexworld.World(write("bare.ini", "[world]\nsize = 16 8 16\n[block.rock]\n[block.clay]\n"))
    assert world.paint(block="rock", box=(1, 1, 1, 5, 5, 5), hollow=1) == 5 ** 3 - 3 ** 3
    assert world.paint(block="clay", flood=(3, 3, 3)) == 3 ** 3
    assert world.paint(block="rock", line=(0, 7, 9, 9, 7, 9, 0)) == 10
    assert world.paint(stamp=write("bar.csv", "x,y,z,block,count\n0,0,0,clay,4\n"), at=(12, 0, 2), turn=3) == 4
    assert (world.cells((9, 0, 2), (4, 1, 1))["block"] == world.blocks["clay"]).all()


def test_cells_that_are_painted_or_written_read_back():
    world = hexworld.World(yard())
    assert world.paint(block="sand", box=(1, 3, 2, 2, 3, 4), impurity=("ink", 9), heat=40) == 6
    cells = world.cells((1, 3, 2), (2, 1, 3))
    assert set(cells[["block", "impurity", "ratio", "heat"]].ravel().tolist()) == {
        (world.blocks["sand"], world.impurities["ink"], 9, 40)}
    cells["state"] = np.arange(6).reshape(2, 1, 3)
    world.write(cells[::-1], (7, 4, 5))
    assert world.cells()[7:9, 4:5, 5:8].tolist() == cells[::-1].tolist()


def test_each_agent_acts_and_observes_for_itself():
    world = hexworld.World(yard("[agent.Bob]\nat = 0 1 0\nfacing = 0\n"))
    facing = world.fields["body"].index("facing")
    ada = world.observe("ada")["body"][facing]
    world.act("TURN_RIGHT", "Bob")
    world.step()
    assert [world.observe(name)["body"][facing] for name in world.agents] == [ada, 1]
    assert world.task_step(["turn_left", 3]) == ([-0.25, -0.25], [hexworld.Outcome.GOING] * 2)
    assert [world.observe(agent)["body"][facing] for agent in (0, 1)] == [(ada - 1) % 6, 2]


def test_a_copy_keeps_the_overrides_of_a_rebuild_and_outlasts_a_change_of_folder():
    world = hexworld.World(yard())
    world.rebuild({"shape.shower.density": 1.0}, seed=4)
    world.step(3)
    os.chdir("/")
    for twin in copy.deepcopy(world), pickle.loads(pickle.dumps(world)):
        assert (twin.tick, twin.seed, twin.hash) == (3, 4, world.hash)
        twin.reset(9)
        assert twin.count("water") == 12 * 3 * 10


def test_a_copy_does_not_bring_back_an_override_that_a_reload_dropped():
    compile_plugin("peg.so", PEG % "(void)site")
    world = hexworld.World(write("peg.ini", PEGGED))
    world.rebuild({"rule.peg.enabled": False, "block.tin.density": 5, "shape.one.block": "tin"})
    write("peg.ini", PEGGED.replace("[rule.peg]\nfile = ./peg.so", "[block.peg]"))
    world.reload()
    twin = copy.deepcopy(world)
    assert (twin.hash, twin.count("tin")) == (world.hash, 1)


def test_a_fault_raises_and_a_reload_brings_new_rules():
    compile_plugin("peg.so", PEG % "*(volatile int *)0 = 1")
    world = hexworld.World(write("peg.ini", PEGGED))
    with pytest.raises(hexworld.Error, match="crashed"):
        world.step()
    compile_plugin("peg.so", PEG % "hex_become(site, HEX_HERE, HEX_AIR)")
    world.reload()
    world.step()
    assert (world.tick, world.count("peg"), world.at_rest) == (1, 0, True)


def test_counters_are_read_by_name():
    world = hexworld.World(yard("[rule.drain]\n[shape.grate]\nblock = drain\nbox = 0 0 0 1 0 9\n"))
    water = world.count("water")
    world.step(30)
    assert world.counters["drained"] == water - world.count("water") > 0


def test_wrong_arguments_raise_and_change_nothing():
    world = hexworld.World(yard())
    cells, snapshot = world.cells(), world.snapshot()
    hot, unknown = cells.copy(), cells.copy()
    hot["heat"][1, 1, 1], unknown["block"][11, 7, 9] = 64, 200
    for kind, text, call in [
        (hexworld.Error, "nowhere", lambda: hexworld.World("nowhere.ini")),
        (hexworld.Error, 'did you mean "seed"', lambda: hexworld.World("yard.ini", {"world.sede": 1})),
        (TypeError, "a config must be", lambda: hexworld.World(None)),
        (TypeError, "mapping", lambda: hexworld.World("yard.ini", ["world.seed=1"])),
        (TypeError, "world.seed", lambda: world.rebuild({"world.seed": None})),
        (hexworld.Error, "size", lambda: world.rebuild({"world.size": (16, 16, 16)})),
        (hexworld.Error, "give it as the seed", lambda: world.rebuild({"World.Seed": 5})),
        (ValueError, "null", lambda: world.paint(block="sand\0", box=(0,) * 6)),
        (hexworld.Error, "snad", lambda: world.paint(block="snad", box=(0,) * 6)),
        (ValueError, "ticks", lambda: world.step(-1)),
        (TypeError, "whole", lambda: world.step(1.5)),
        (ValueError, "seed", lambda: world.reset(2**64)),
        (ValueError, 'did you mean "forward"', lambda: world.act("forwards")),
        (ValueError, "action", lambda: world.act(2**32 + 1)),
        (ValueError, "agent", lambda: world.observe(1)),
        (ValueError, "each of the 1", lambda: world.task_step([0, 0])),
        (ValueError, "width", lambda: world.look(width=0)),
        (ValueError, '"water"', lambda: world.count("watre")),
        (ValueError, "does not fit", lambda: world.cells(size=(2**30,) * 3)),
        (ValueError, "does not fit", lambda: world.cells((12, 0, 0))),
        (ValueError, "corner", lambda: world.cells((2**32, 0, 0))),
        (TypeError, "CELL", lambda: world.write(cells["block"])),
        (ValueError, "axes", lambda: world.write(cells[0])),
        (ValueError, "heat", lambda: world.write(hot)),
        (hexworld.Error, "200", lambda: world.write(unknown)),
        (hexworld.Error, None, lambda: world.write(cells, (1, 0, 0))),
        (hexworld.Error, "cut short", lambda: world.restore(snapshot[:-1])),
        (hexworld.Error, "restore", lambda: world.restore(b"")),
        (TypeError, "bytes", lambda: world.restore(10**12)),
    ]:
        with pytest.raises(kind, match=text):
            call()
    assert world.snapshot() == snapshot


def test_a_wrong_name_of_a_scene_gets_the_nearest_or_else_the_list():
    def advice(name):
        with pytest.raises(hexworld.Error) as refusal:
            hexworld.World(name)
        return str(refusal.value).removeprefix(f"{name}: No such file or directory")

    for typed, meant in {"tasks/sent": "tasks/scent", "Fire": "tasks/fire", "task/flood.ini": "tasks/flood",
                         "iland": "island", "large_island": "large-island", "tmt": "tnt"}.items():
        assert advice(typed) == f'; did you mean "{meant}"?'
    listed = advice("labyrinth").removeprefix("; the shipped scenes are ").split(", ")
    assert {name.removeprefix("tasks/") for name in listed} == {
        path.stem for folder in ("config", "examples") for path in (ROOT / folder).rglob("*.ini")
        if path.parent.name != "materials"}
    assert advice("labyrinth.ini") == advice(os.path.abspath("iland")) == ""


def test_the_version_is_the_programs(build):
    assert build.call("--version").stdout == f"hexworld {hexworld.__version__}\n"


def test_a_closed_world_raises():
    with hexworld.World(yard()) as world:
        seen = world.observe()
    world.close()
    for call in world.step, world.cells, world.observe, world.snapshot, world.reset, lambda: world.counters:
        with pytest.raises(hexworld.Error, match="closed"):
            call()
    assert plain(seen["tick"]) == [0]


def test_a_world_that_is_in_a_call_refuses_another_thread(caplog):
    compile_plugin("peg.so", PEG % 'hex_log(site, "here"); hex_become(site, HEX_HERE, HEX_AIR)')
    world = hexworld.World(write("peg.ini", PEGGED))
    refusals = []

    def intrude():
        for call in world.step, world.close:
            with pytest.raises(hexworld.Error, match="one thread at a time") as refusal:
                call()
            refusals.append(refusal)

    def on_line(record):  # the step waits for this
        thread = threading.Thread(target=intrude)
        thread.start()
        thread.join()
        return True

    caplog.set_level(logging.INFO, "hexworld")
    logging.getLogger("hexworld").addFilter(on_line)
    try:
        world.step()
    finally:
        logging.getLogger("hexworld").removeFilter(on_line)
    assert (len(refusals), world.tick) == (2, 1) and "here" in caplog.text


def test_the_python_in_the_manual_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/agents.md").read_text(), re.DOTALL)
    exec("\n".join(block for block in blocks if "stable_baselines3" not in block), {})
