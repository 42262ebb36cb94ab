"""The Gymnasium environments, single and vector."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import hexworld
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from harness import plain_only
from gym_episodes import TASKS, plain, play, play_vector, yard

pytestmark = [plain_only, pytest.mark.usefixtures("build")]

SHORT = {"task.steps": 12}
GO_ON = """
import pickle, sys
from gym_episodes import play, play_vector
envs, vector = pickle.load(sys.stdin.buffer)
pickle.dump([[play(env, 20) for env in envs], play_vector(vector, 20)], sys.stdout.buffer)
"""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", TASKS)
def test_check_env_passes(task):
    check_env(gymnasium.make(f"hexworld/{task}-v0", render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("task", TASKS)
def test_seed_0_is_a_seed_and_nothing_leaks_between_episodes(task):
    env = gymnasium.make(f"hexworld/{task}-v0", overrides=SHORT)
    world = env.unwrapped.world

    def episodes(seed):
        return plain(env.reset(seed=seed)), world.snapshot(), play(env, 20)

    first = episodes(0)
    assert episodes(1)[2] != first[2]
    world.paint(block="air", sphere=(16, 2, 16, 6), heat=60)
    world.act("jump")
    assert episodes(0) == first


def test_the_world_waits_and_an_observation_shows_its_action():
    env = gymnasium.make("hexworld/Task-v0", config=yard(), overrides={"task.ticks": 3})
    world = env.unwrapped.world
    facing = world.fields["body"].index("facing")
    seen, info = env.reset(seed=0)
    for step in range(1, 4):
        before, state = seen["body"][facing], world.snapshot()
        world.observe(), world.look(width=8, height=8), world.cells()
        assert world.snapshot() == state
        seen, _, _, _, info = env.step(3)
        assert (seen["body"][facing], info["tick"], world.tick) == ((before + 1) % 6, 3 * step, 3 * step)


def test_a_snapshot_and_a_copy_go_on_bit_for_bit():
    env = hexworld.Env("tasks/flood", SHORT)
    env.reset(seed=2)
    last = play(env, 5)[-1]
    snapshot, twin = env.snapshot(), copy.deepcopy(env)
    expected = play(env, 20)
    assert plain(env.restore(snapshot)) == [last[0], last[4]]
    assert play(env, 20) == play(twin, 20) == expected


def test_pickles_go_on_bit_for_bit_in_another_process(monkeypatch):
    envs = [gymnasium.make(f"hexworld/{task}-v0", overrides=SHORT) for task in TASKS]
    for env in envs:
        env.reset(seed=0)
        play(env, 7)
    vector = hexworld.VectorEnv(yard(), 2)
    vector.reset(seed=0, options={"overrides": [{"task.steps": 4}, {"shape.shower.density": 0.3}]})
    assert play_vector(vector, 4)[-1][3] == [True, False]
    monkeypatch.setenv("PYTHONPATH", ":".join(sys.path))
    there = subprocess.check_output([sys.executable, "-c", GO_ON], input=pickle.dumps((envs, vector)))
    assert pickle.loads(there) == [[play(env, 20) for env in envs], play_vector(vector, 20)]


def distance_moved(step):
    assert (step.reward, step.after.keys()) == (-0.25, step.before.keys())
    return np.abs(step.after["body"] - step.before["body"]).sum() + step.world.tick + step.action / 8 + step.outcome


@pytest.mark.parametrize("threads, reward", [(1, None), (3, distance_moved)])
def test_the_native_vector_gives_what_single_environments_do(threads, reward):
    overrides = {"senses.color": True, "senses.width": 4, "senses.height": 4, "task.warm_up": 2}
    keys = {"config": yard(), "reward": reward, "overrides": overrides}
    native = gymnasium.make_vec("hexworld/Task-v0", 4, threads=threads, **keys)
    singles = gymnasium.make_vec("hexworld/Task-v0", 4, "sync", **keys)

    def story(envs):
        mask = np.array([True, False, False, True])
        return [plain(envs.reset(seed=0)), play_vector(envs, 4), plain(envs.reset(options={"reset_mask": mask})),
                play_vector(envs, 16), plain(envs.reset(seed=[7, None, 0, None])[0])]

    assert isinstance(native, hexworld.VectorEnv) and native.observation_space == singles.observation_space
    found, expected = story(native), story(singles)
    for told in found, expected:  # Gymnasium puts zeros where its mask hides a value
        told[2][1]["tick"][1:3] = [0, 0]
    assert found == expected
    assert (found[1][0][1] == [-0.25] * 4) == (reward is None)


def test_a_won_or_lost_episode_is_terminated_and_not_truncated():
    end = "[end.now]\nblock = stone\nat_least = 1\noutcome = won\nreward = 2\n"
    envs = hexworld.VectorEnv(yard(end), 2)
    envs.reset(options={"overrides": [{}, {"end.now.outcome": "lost"}]})
    _, rewards, terminated, truncated, info = plain(envs.step([0, 0]))
    assert (rewards, terminated, truncated, info["is_success"]) == ([1.75] * 2, [True] * 2, [False] * 2, [True, False])


def test_each_world_of_a_vector_keeps_its_own_overrides_through_resets():
    envs = hexworld.VectorEnv(yard(), 2)
    envs.reset(seed=0, options={"overrides": [{"shape.shower.density": density} for density in (0, 1)]})
    play_vector(envs, 7)
    worlds = envs.worlds
    del envs
    assert [(world.tick, world.count("water")) for world in worlds] == [(0, 0), (0, 360)]


def test_unseeded_environments_differ():
    envs = hexworld.VectorEnv(yard(), 2), hexworld.Env("yard.ini"), hexworld.Env("yard.ini")
    for env in envs:
        env.reset()
    assert len({world.seed for world in (*envs[0].worlds, envs[1].world, envs[2].world)}) == 4


def test_a_rendering_is_what_the_eye_sees():
    eye = {"senses.color": True, "senses.width": 256, "senses.height": 256}
    seen = hexworld.Env(yard(), eye).reset(seed=1)[0]["color"]
    envs = hexworld.VectorEnv("yard.ini", 2, render_mode="rgb_array")
    envs.reset(seed=0)
    assert [np.array_equal(picture, seen) for picture in envs.render()] == [False, True]


def test_wrong_actions_and_options_raise_and_change_nothing():
    env, envs = hexworld.Env(yard()), hexworld.VectorEnv("yard.ini", 2)
    for call in lambda: env.step(0), lambda: envs.step([0, 0]):
        with pytest.raises(ResetNeeded):
            call()
    env.reset(seed=0), envs.reset(seed=0)
    before = [world.snapshot() for world in (env.world, *envs.worlds)]
    for action in -1, 4, 2**32, 1.0, None, "dig", [0], np.zeros(2, int):
        with pytest.raises((TypeError, ValueError), match="action"):
            env.step(action)
    for actions in [0, 4], [-1, 0], [0, 2**32], [0, 2**70], [0.0, 1.0], [0], [[0, 0]], 0, None, ["a", "b"]:
        with pytest.raises((TypeError, ValueError), match="action"):
            envs.step(actions)
    for keys in [{"seed": -1}, {"seed": [1]}, {"seed": 0.5}, {"options": {"overides": {}}},
                 {"options": {"reset_mask": [1, 0]}}, {"options": {"reset_mask": [True]}},
                 {"options": {"overrides": [{}]}}, {"options": {"overrides": [{}, {"task.stpes": 1}]}},
                 {"options": {"overrides": {"task.actions": "dig wait"}}}]:
        for each in env, envs:
            with pytest.raises((TypeError, ValueError, hexworld.Error)):
                each.reset(**keys)
    assert [world.snapshot() for world in (env.world, *envs.worlds)] == before
    env.close(), envs.close()
    for call in lambda: env.step(0), lambda: envs.step([0, 0]), envs.reset, envs.worlds[1].step:
        with pytest.raises(hexworld.Error, match="closed"):
            call()


def test_wrong_settings_raise():
    for text, keys in [("num_envs", {"num_envs": 0}), ("threads", {"threads": -1}), ("reward", {"reward": 1}),
                       ("max_episode_steps", {"max_episode_steps": 0}),
                       ("render mode", {"render_mode": "human"}), ("has 2", {"overrides": {"agent.bob.at": "0 1 0"}})]:
        with pytest.raises((TypeError, ValueError), match=text):
            hexworld.VectorEnv(yard(), **keys)


def test_forked_workers_go_on_with_an_inherited_environment():
    env = hexworld.Env(yard(), {"engine.threads": 2})
    env.reset(seed=0), env.step(0)
    makers = [lambda: copy.deepcopy(env), lambda: env]  # Gymnasium closes one that the first makes here
    forked, native = gymnasium.vector.AsyncVectorEnv(makers, context="fork"), hexworld.VectorEnv("yard.ini", 2)
    assert plain(forked.reset(seed=0)) == plain(native.reset(seed=0))
    assert play_vector(forked, 10) == play_vector(native, 10)
    forked.close()


def test_a_vector_reloads_in_every_world():
    envs = hexworld.VectorEnv(yard(), 2)
    envs.reset(seed=0)
    yard("[reward.more]\nweight = 1\n")
    envs.reload()
    assert plain(envs.step([0, 0])[1]) == [0.75, 0.75]
