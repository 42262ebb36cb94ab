"""hexworld.sb3 gives what Stable-Baselines3's own vector of single environments does."""

import hexworld
import numpy as np
from gymnasium.utils.env_checker import data_equivalence
from hexworld.sb3 import VecEnv
from stable_baselines3.common.vec_env import DummyVecEnv


def test_the_adapter_agrees_with_a_dummy_vector():
    overrides = {"task.steps": 7}
    ours = VecEnv("tasks/scent", 3, overrides)
    theirs = DummyVecEnv([lambda: hexworld.Env("tasks/scent", overrides)] * 3)
    for envs in ours, theirs:
        envs.seed(0)
        envs.set_options([{"overrides": {"task.steps": steps}} for steps in (3, 4, 5)])
    assert data_equivalence(dict(ours.reset()), dict(theirs.reset()), exact=True)
    ends = 0
    for actions in np.random.default_rng(0).integers(3, size=(20, 3)):
        (seen, *rest), (expected, *expected_rest) = ours.step(actions), theirs.step(actions)
        assert data_equivalence([dict(seen), *rest], [dict(expected), *expected_rest], exact=True)
        ends += rest[1].sum()
    assert ends >= 15
    assert ours.env_method("count", "body", indices=[0, 2]) == [1, 1]
