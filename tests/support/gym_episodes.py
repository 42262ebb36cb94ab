"""What the tests of the Python package share."""

import numpy as np
from harness import write

TASKS = ["Scent", "Fire", "Flood"]

YARD = """\
[world]
size = 12 8 10
[rule.water]
[rule.sand]
[impurity.ink]
[block.stone]
[shape.floor]
block = stone
box = 0 0 0 11 0 9
[shape.shower]
block = water
box = 0 5 0 11 7 9
density = 0.1
[agent.ada]
box = 2 1 2 9 1 7
[senses]
position = true
[task]
actions = wait forward turn_left turn_right
steps = 6
[reward.time]
weight = -0.25
"""


def yard(more=""):
    return write("yard.ini", YARD + more)


def plain(value):
    """The same as lists and dicts, which `==` compares exactly."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, (tuple, list)):
        return [plain(each) for each in value]
    return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value


def play(env, steps):
    """All that an environment gives in some steps, over as many episodes as that takes."""
    found = []
    for action in np.random.default_rng(1).integers(env.action_space.n, size=steps):
        found.append([*plain(env.step(action)), env.unwrapped.world.hash])
        if found[-1][2] or found[-1][3]:
            found.append(plain(env.reset()))
    return found


def play_vector(envs, steps):
    actions = np.random.default_rng(1).integers(envs.single_action_space.n, size=(steps, envs.num_envs))
    return plain([envs.step(each) for each in actions])  # only now, so that an array that is used again shows
