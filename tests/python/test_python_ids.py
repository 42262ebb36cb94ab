"""An episode's ids follow from its config and overrides, whatever came before."""

import copy
import pickle

import hexworld
import pytest
from harness import plain_only, write
from gym_episodes import YARD, plain, play, play_vector, yard

pytestmark = [plain_only, pytest.mark.usefixtures("build")]

SMELL = {"senses.smell": True}
DRAIN = "[rule.drain]\n"


def paved(name):
    """Overrides that add a block, an impurity, a tag and a counter. The agent touches the first two."""
    return {f"block.{name}.tag.{name}": 1, f"impurity.{name}.spread": 0, "rule.drain.counter": name,
            "shape.floor.block": name, "shape.floor.impurity": f"{name} 5"}


def names(world):
    return world.blocks, world.impurities, list(world.counters)


def episode(env, overrides=None):
    first = env.reset(seed=3, options=None if overrides is None else {"overrides": overrides})
    return plain(first), names(env.world), play(env, 8)


def opened():
    return hexworld.Env("yard.ini", SMELL)


def test_hundreds_of_episodes_with_other_names_leave_no_trace():
    yard(DRAIN)
    env = opened()
    for number in range(300):
        env.reset(options={"overrides": paved(f"n{number}")})
    env.reset(options={"overrides": paved("TIN")})
    assert episode(env, paved("tin")) == episode(opened(), paved("tin"))
    env.reset(options={"overrides": {f"block.n{number}.phase": "gas" for number in range(400)}
                       | {"shape.shower.block": "n399"}})
    assert episode(env, {}) == episode(opened())


def test_overrides_leave_the_ids_of_the_configs_own_names():
    world = hexworld.World(yard(DRAIN + "[rule.fire]\n"))
    blocks, impurities = world.blocks, world.impurities
    world.rebuild(paved("tin"))
    assert blocks.items() < world.blocks.items() and impurities.items() < world.impurities.items()


def test_the_worlds_of_a_batch_agree_whatever_each_had_before():
    envs = hexworld.VectorEnv(yard(DRAIN), 3, SMELL, threads=2)
    envs.reset(options={"overrides": [{}, paved("lead"), paved("zinc") | paved("lead")]})
    fresh = hexworld.VectorEnv("yard.ini", 3, SMELL)
    found, expected = ([plain(each.reset(seed=[3] * 3, options={"overrides": paved("tin")})), play_vector(each, 8)]
                       for each in (envs, fresh))
    touch = found[0][0]["touch"]
    assert found == expected and touch[0] == touch[1] == touch[2]


def test_a_snapshot_and_a_pickle_go_on_alike_whatever_came_before():
    yard(DRAIN)
    env, other = opened(), opened()
    episode(env, paved("lead")), episode(other, paved("zinc")), episode(other, paved("iron"))
    episode(env, paved("tin"))
    other.restore(env.snapshot())
    twin = pickle.loads(pickle.dumps(env))
    assert play(env, 8) == play(other, 8) == play(twin, 8)
    assert episode(other, paved("lead")) == episode(opened(), paved("lead"))


EDITS = {
    "added": YARD.replace("[block.stone]", "[block.lead]\n[block.stone]").replace("[imp", "[impurity.dye]\n[imp"),
    "renamed": YARD.replace("stone", "slate").replace("ink", "dye"),
    "unloaded": YARD.replace("[rule.water]", "").replace("block = water", "block = sand"),
}


@pytest.mark.parametrize("overrides", [{}, {"block.tin.density": 5}], ids=["plain", "rebuilt"])
@pytest.mark.parametrize("edit", EDITS)
def test_a_reload_keeps_the_ids_until_the_episode_ends_in_copies_too(edit, overrides):
    yard(DRAIN)
    env = hexworld.Env("yard.ini", SMELL | {"senses.color": True, "senses.width": 8, "senses.height": 8})
    env.reset(seed=1, options={"overrides": overrides})
    env.world.paint(impurity=("ink", 7), box=(0, 0, 0, 11, 0, 9))
    env.world.paint(block="drain", box=(0, 4, 0, 11, 4, 2))
    env.step(0), env.step(0)
    blocks, counters = env.world.blocks, env.world.counters
    write("yard.ini", EDITS[edit])
    env.world.reload()
    assert blocks.items() <= env.world.blocks.items() and env.world.counters == counters

    snapshot, twin = env.snapshot(), copy.deepcopy(env)
    assert names(twin.world) == names(env.world) and twin.snapshot() == snapshot
    expected = play(env, 8)
    assert play(twin, 8) == expected
    fresh = episode(hexworld.Env("yard.ini", env.world._overrides), overrides)
    assert episode(env) == episode(twin) == fresh
    env.restore(snapshot)
    assert play(env, 8) == expected


def test_a_batch_that_reloads_goes_on_to_the_episodes_of_a_new_one():
    envs = hexworld.VectorEnv(yard(), 2, threads=2)
    envs.reset(seed=0)
    write("yard.ini", EDITS["added"])
    envs.reload()
    fresh = hexworld.VectorEnv("yard.ini", 2)
    fresh.reset(seed=0)
    assert play_vector(envs, 12)[6:] == play_vector(fresh, 12)[6:]


def test_a_snapshot_from_after_a_reload_is_refused_where_a_block_is_lacking():
    world = hexworld.World(yard())
    write("yard.ini", EDITS["added"])
    world.reload()
    with pytest.raises(hexworld.Error, match='the block "stone", which this world lacks'):
        hexworld.World(write("other.ini", EDITS["renamed"])).restore(world.snapshot())
