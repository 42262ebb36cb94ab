"""Trials of the wind, and of gases that layer."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import hexworld
import numpy as np
from trial import Trial, box_world, places

SPEED = 0.5
WALL = "wall", "60 0 0 61 11 31"


def airy(size: str, *boxes: tuple[str, str], keys: str) -> AbstractContextManager[hexworld.World]:
    return box_world(size, f"[block.fluff]\nphase = gas\ntag.windborne = 1\n[rule.air]\n{keys}", *boxes)


def bearings(ticks: int = 100) -> Trial:
    speeds = {}
    for bearing in range(0, 91, 15):
        with airy("80 8 90", ("fluff", "4 0 4 19 7 21"), keys=f"wind = {SPEED}\nwind_toward = {bearing}") as world:
            start, end = (places(world, "fluff", tick).mean(axis=1) for tick in (0, ticks))
        speeds[bearing] = float(np.linalg.norm(end - start)) / ticks
    return Trial("A thick cloud in the wind", ("bearing", "cells a tick"), ([0, 90], [SPEED, SPEED]),
                 {"hexworld": (list(speeds), list(speeds.values()))},
                 [(f"Speed toward {bearing}°", speeds[bearing], SPEED) for bearing in (0, 30, 45)])


def over_a_wall() -> Trial:
    ticks = np.arange(0, 501, 10)
    with airy("160 32 32", WALL, ("fluff", "20 0 8 27 7 23"), keys=f"wind = {SPEED}") as world:
        start = places(world, "fluff", 0)[0]
        shares = [float((places(world, "fluff", int(tick))[0] > 62).mean()) for tick in ticks]
    return Trial("A cloud meets a wall 12 high", ("ticks", "share that is past it (the line is with no wall)"),
                 (ticks, [(start + SPEED * tick > 62).mean() for tick in ticks]), {"hexworld": (ticks, shares)},
                 [("Share that gets over", shares[-1], 1)])


def lee() -> Trial:
    with airy("160 32 32", WALL, keys=f"wind = {SPEED}") as world:
        shares = world.forces((62, 1, 16), (90, 1, 1))["wind"][:, 0, 0, 0] / SPEED
    heights = np.arange(1, 91) / 12
    return Trial("The lee of that wall", ("distance, in its heights", "share of the open wind at the ground"),
                 ([0, heights[-1]], [1, 1]), {"hexworld": (heights, shares)})


def layering() -> Trial:
    ticks = np.arange(0, 401, 10)
    gas = "[block.heavy]\nphase = gas\ndensity = 5\nrules = air"
    with airy("20 30 20", ("heavy", "5 10 5 14 21 14"), keys=gas) as world:
        heights = [float(places(world, "heavy", int(tick))[1].mean()) + 0.5 for tick in ticks]
    return Trial("A heavy gas settles", ("ticks", "mean height"), ([0, ticks[-1]], [1.5, 1.5]),
                 {"hexworld": (ticks, heights)}, [("Depth of its layer", 2 * heights[-1], 3)])


TRIALS: list[Callable[[], Trial]] = [bearings, over_a_wall, lee, layering]
