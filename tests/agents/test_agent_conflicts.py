"""Two agents that want one cell, from every side and in either order."""

import itertools

import hexworld
import pytest
from harness import plain_only, write
from steered_agents import Stage
from scenes import box

# The cells on the six sides of (4, 0, 4).
AROUND = [(5, 0, 4), (4, 0, 5), (3, 0, 5), (3, 0, 4), (3, 0, 3), (4, 0, 3)]
CONFIG = ("[world]\nsize = 8 2 8\n[block.brick]\ntag.hardness = 1\n[shape.prize]\nblock = {}\nbox = 4 0 4 4 0 4\n"
          "[senses]\nposition = yes\n[agent.a]\n[agent.b]\n")


def state(world, agent):
    body = dict(zip(world.fields["body"], world.observe(agent)["body"].tolist()))
    return (body["x"], body["y"], body["z"]), body["load"], body["blocked"]


@plain_only
@pytest.mark.parametrize("actions", ["forward forward", "dig dig", "place place", "forward place", "place forward"])
def test_one_gets_the_cell_the_other_is_blocked_and_no_side_or_number_is_the_favourite(build, actions):
    actions = actions.split()
    world = hexworld.World(write("duel.ini", CONFIG.format("brick" if "dig" in actions else "air")))
    loads = [int(action == "place") for action in actions]
    wins_by_number, wins_by_side = [0] * 2, [0] * 6
    for seed, sides in enumerate(list(itertools.permutations(range(6), 2)) * 10):
        keys = {}
        for name, side, load in zip("ab", sides, loads):
            keys |= {f"agent.{name}.at": AROUND[side], f"agent.{name}.facing": (side + 3) % 6}
            keys |= {f"agent.{name}.carries": "brick"} if load else {}
        world.rebuild(keys, seed)
        bricks = world.count("brick") + sum(loads)
        world.task_step(actions)

        found = [state(world, agent) for agent in (0, 1)]
        winner = found[0][2]
        expected = [(AROUND[side], load, 1) for side, load in zip(sides, loads)]
        expected[winner] = ((4, 0, 4) if actions[winner] == "forward" else AROUND[sides[winner]],
                            actions[winner] == "dig", 0)
        assert found == expected
        assert (world.count("body"), world.count("brick") + found[0][1] + found[1][1]) == (2, bricks)
        wins_by_number[winner] += 1
        wins_by_side[sides[winner]] += 1
    assert min(wins_by_number) > 120 and min(wins_by_side) > 32  # of 300 and of 100: 3.5 deviations below a half


@plain_only
def test_each_tick_has_a_draw_of_its_own(serve, scene):
    scene.paint("air", box(-1, 0, 0, 1, 0, 0))
    stage = Stage(serve, scene, a={"at": (-1, 0, 0)}, b={"at": (1, 0, 0), "facing": 3})
    wins = [0, 0]
    for _ in range(100):
        stage.daemon.client.send("act", agent="b", action="forward")
        a, b = stage.do("forward"), stage.agent(1)
        winner = int(a["blocked"])
        assert (a["at"], b["at"], b["blocked"]) == ((-winner, 0, 0), (1 - winner, 0, 0), not winner)
        wins[winner] += 1
        stage.daemon.client.send("act", agent=winner, action="back")
        stage.call("step")
    assert min(wins) > 35 and stage.daemon.count("body") == 2
