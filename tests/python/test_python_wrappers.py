"""The environments under Gymnasium's own options, vectors and wrappers."""

import copy
import os
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from harness import ROOT, plain_only
from gym_episodes import plain, play_vector, yard

pytestmark = [plain_only, pytest.mark.usefixtures("build")]

# Some episodes end at once, some later, and some at the task's limit of 6 steps.
EAST = "[end.east]\nbody = x\nat_least = 7\noutcome = won\n"


def vector(mode, **keys):
    return gymnasium.make_vec("hexworld/Task-v0", 4, mode, config=yard(EAST), **keys)


@pytest.mark.parametrize("most, longest", [(1, 1), (4, 4), (6, 6), (9, 6), (-1, 6)])
def test_max_episode_steps_cuts_the_native_vectors_episodes_as_it_does_single_ones(most, longest):
    def story(envs):
        envs.reset(seed=0)
        told = play_vector(envs, 9)
        told.append(plain(envs.reset(options={"reset_mask": np.array([True, False, False, True])})[0]))
        return told + play_vector(envs, 30)

    native, singles = (vector(mode, max_episode_steps=most, reward=lambda step: step.world.tick + step.outcome / 8)
                       for mode in (None, "sync"))
    found = story(native)
    assert found == story(singles)
    assert max(tick for step in found[10:] for tick in step[4]["tick"]) == longest
    assert play_vector(copy.deepcopy(native), 8) == play_vector(singles, 8)


@pytest.mark.parametrize("mode, keys", [("sync", {}), ("async", {}), ("async", {"context": "spawn"})])
def test_vector_wrappers_give_the_same_over_every_kind_of_vector(mode, keys):
    def story(envs):
        envs = wrappers.vector.RecordEpisodeStatistics(wrappers.vector.FlattenObservation(envs))
        envs = wrappers.vector.DictInfoToList(wrappers.vector.NormalizeReward(envs))
        assert envs.reset(seed=0)[0] in envs.observation_space
        told, pictures = play_vector(envs, 16), np.array(envs.render())
        envs.close()
        episodes = [info.pop("episode") for step in told for info in step[4] if "episode" in info]
        return told, [(episode["l"], episode["r"]) for episode in episodes], pictures.shape, pictures.tobytes()

    found = story(vector(None, render_mode="rgb_array"))
    assert found == story(vector(mode, render_mode="rgb_array", vector_kwargs=keys))
    assert {(1, -0.25), (6, -1.5)} <= set(found[1]) and found[2] == (4, 256, 256, 3)


def test_wrappers_stack_flatten_and_record_an_environment():
    env = gymnasium.make("hexworld/Task-v0", config=yard(), render_mode="rgb_array_list", max_episode_steps=3)
    env = wrappers.FlattenObservation(wrappers.FilterObservation(wrappers.FrameStackObservation(env, 4), ["body"]))
    env = wrappers.RecordEpisodeStatistics(env)
    facing = env.unwrapped.world.fields["body"].index("facing")
    env.reset(seed=0)
    seen, _, _, truncated, info = [env.step(3) for _ in range(3)][-1]
    assert seen in env.observation_space and (np.diff(seen.reshape(4, -1)[:, facing]) % 6).tolist() == [1, 1, 1]
    assert (truncated, info["episode"]["l"], info["episode"]["r"]) == (True, 3, -0.75)
    assert len({picture.tobytes() for picture in env.render()}) == 4


def test_an_observations_keys_are_in_its_spaces_order():
    def check(step):
        assert list(step.before) == list(step.after) == order
        return 0

    order = ["blocks", "body", "color", "depth", "pressure", "smell", "touch", "warmth"]
    keys = {"overrides": {f"senses.{name}": True for name in order}, "reward": check}
    for env in gymnasium.make("hexworld/Task-v0", config=yard(), **keys), vector(None, **keys):
        assert list(env.observation_space) == order
        assert list(env.reset(seed=0)[0]) == list(env.step(env.action_space.sample())[0]) == order


def test_a_reset_mask_can_be_a_list_under_a_wrapper():
    envs = wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec("hexworld/Task-v0", 4, config=yard()))
    envs.reset(seed=0)
    envs.step([0] * 4)
    assert envs.reset(options={"reset_mask": [True, False, False, True]})[1]["tick"].tolist() == [0, 1, 1, 0]


def test_the_newest_gymnasium_passes_too():
    folder = ROOT / "build-gymnasium-newest"
    assert (folder / "complete").exists(), "./dev test fetches it"
    tests = [__file__, ROOT / "tests/python/test_python_envs.py", ROOT / "tests/python/test_python_world.py"]
    chosen = "(wrappers or check_env or native or manual) and not (newest or async)"
    done = subprocess.run([sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp=inner", "-k", chosen,
                           *tests], env=os.environ | {"PYTHONPATH": f"{folder}:{os.environ.get('PYTHONPATH', '')}"},
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
