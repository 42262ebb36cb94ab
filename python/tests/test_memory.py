"""A million steps, and many of all else that allocates, leave the process no larger."""

import copy
import os
from pathlib import Path

import gymnasium
import hexworld
import numpy as np
import pytest

MEBIBYTE = 2**20


def growth(work, warm_up, rounds):
    def resident_after(count):
        for _ in range(count):
            work()
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    before = resident_after(warm_up)
    return resident_after(rounds) - before


@pytest.mark.parametrize("task", ["Scent", "Fire", "Flood"])
def test_a_million_steps_take_no_more_memory(task):
    envs = gymnasium.make_vec(f"hexworld/{task}-v0", 8, overrides={"task.ticks": 1})
    envs.reset(seed=0)
    chance = np.random.default_rng(0)
    # Planes come in slabs of 2 MiB, and a rare world may need one more.
    assert growth(lambda: envs.step(chance.integers(len(envs.actions), size=8)), 1500, 1_000_000 // 8) < 2.5 * MEBIBYTE


def test_worlds_that_are_opened_copied_rebuilt_and_dropped_leave_nothing():
    def work():
        env = hexworld.Env("tasks/fire", render_mode="rgb_array")
        env.reset(seed=1, options={"overrides": {"task.steps": 5}})
        env.step(0)
        copy.deepcopy(env).restore(env.snapshot())

    assert growth(work, 10, 60) < 2.5 * MEBIBYTE
