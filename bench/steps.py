"""One round of the benchmark's part `agents`, which prints its figures as JSON.

Usage: steps.py step|water|reset WORLDS COUNT [SECTION.KEY=VALUE]...
"""

import json
import math
import sys
import time
from typing import Any

import hexworld
import numpy as np
from numpy.typing import NDArray

# A swimmer that moves changes this many cells by itself.
BODY_CELLS = 2


def time_steps(env: hexworld.VectorEnv, actions: NDArray[Any]) -> dict[str, float]:
    start = time.perf_counter()
    for each in actions:
        env.step(each)
    return {"seconds": time.perf_counter() - start}


def time_resets(env: hexworld.VectorEnv, actions: NDArray[Any]) -> dict[str, float]:
    """Each with new seeds, and with the step after it, in which every cell is awake."""
    start = time.perf_counter()
    for each in actions:
        env.reset()
        env.step(each)
    return {"seconds": time.perf_counter() - start}


def watch_water(env: hexworld.VectorEnv, actions: NDArray[Any]) -> dict[str, float]:
    """Counts the cells that each step wets or dries. A step that resets its world is left out."""
    water = env.worlds[0].blocks["water"]
    before, changes = [world.cells()["block"] == water for world in env.worlds], list[int]()
    for each in actions:
        ticks = env.step(each)[-1]["tick"]
        after = [world.cells()["block"] == water for world in env.worlds]
        changes += [int(np.count_nonzero(old != new)) for old, new, tick in zip(before, after, ticks) if tick]
        before = after
    return {"moving_share": sum(cells > BODY_CELLS for cells in changes) / len(changes),
            "changed_cells": sum(changes) / len(changes)}


def main(work: str, worlds: str, count: str, *settings: str) -> None:
    overrides = {key: value for key, _, value in (setting.partition("=") for setting in settings)}
    env = hexworld.VectorEnv("tasks/flood", int(worlds), overrides, threads=1)
    actions = np.random.default_rng(0).integers(len(env.actions), size=(int(count), env.num_envs))
    env.reset(seed=0)
    figures = {"step": time_steps, "water": watch_water, "reset": time_resets}[work](env, actions)
    print(json.dumps({**figures, "count": actions.size, "worlds": env.num_envs, "cells": math.prod(env.worlds[0].size),
                      "hash": f"{sum(world.hash for world in env.worlds) % 2**64:016x}"}))


if __name__ == "__main__":
    main(*sys.argv[1:])
