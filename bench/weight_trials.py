"""Trials of falling, throwing and heaping."""

from math import atan, degrees, pi, radians, sqrt, tan
from typing import Any

import numpy as np
from trial import G, Trial, box_world, places


def free_fall() -> Trial:
    ticks = np.arange(0, 97, 2)
    trial = Trial("Free fall (Galileo)", ("ticks", "cells fallen"), (ticks, G * ticks**2 / 2))
    for name, block, bottom in (("A layer of sand", "sand", 199), ("A column of sand 40 high", "sand", 160),
                                ("A layer of water", "water", 199)):
        with box_world("8 200 8", f"[rule.{block}]", (block, f"0 {bottom} 0 7 199 7")) as world:
            heights = np.array([places(world, block, int(tick))[1].mean() for tick in ticks])
        trial.measured[name] = (ticks, heights[0] - heights)
        trial.figures.append((f"{name}, after 80 ticks", heights[0] - heights[40], G * 80**2 / 2))
    return trial


def furthest_throw(speed: float) -> float:
    """Of a spring that throws stones at all angles, so that some go at 45 degrees."""
    size = 2 * round(speed**2 / G) + 9
    spring = f"[block.stone]\n[rule.spring]\ngives = stone\nrate = 0.2\nspread = 60\nspeed = {speed}"
    x, z = size // 2, size // 3 * 2
    with box_world(f"{size} {size // 3} {2 * z}", spring, ("wall", f"0 0 0 {size} 0 {2 * z}"),
                   ("spring", f"{x} 0 {z} {x} 0 {z}")) as world:
        east, _, north = places(world, "stone", 600)
    return float(np.hypot(east - x, north - z * sqrt(3) / 2).max())


def throws() -> Trial:
    speeds, tried = np.linspace(0, 2, 60), [0.5, 1.0, 1.5, 2.0]
    ranges = [furthest_throw(speed) for speed in tried]
    return Trial("A throw's greatest range (v²/g)", ("speed", "cells"), (speeds, speeds**2 / G),
                 {"hexworld": (tried, ranges)},
                 [(f"At a speed of {speed:g}", ranges[tried.index(speed)], speed**2 / G) for speed in (1.0, 2.0)])


def heap(angle: int) -> Any:
    """The places of 12,000 grains that a tower has left, about their middle on the ground."""
    with box_world("100 120 116", f"[rule.sand]\nangle = {angle}", ("sand", "45 0 53 54 119 62")) as world:
        grains = places(world, "sand", 4000)
    grains[::2] -= grains[::2].mean(axis=1, keepdims=True)
    return grains


def slope_of(grains: Any) -> float:
    radii = np.sqrt(np.bincount(grains[1].astype(int)) * sqrt(3) / 2 / pi)[:-2]
    return degrees(atan(-1 / np.polyfit(np.arange(len(radii)), radii, 1)[0]))


def repose() -> Trial:
    slopes = {angle: slope_of(heap(angle)) for angle in (24, 28, 33, 40, 50, 60)}
    return Trial("A heap of sand", ("its parameter `angle`", "its slope, in degrees"), ([22, 62], [22, 62]),
                 {"hexworld": (list(slopes), list(slopes.values()))},
                 [(f"Slope for an angle of {angle}°", slopes[angle], angle) for angle in (24, 33, 50)])


def roundness() -> Trial:
    east, _, north = grains = heap(33)
    bearings = np.arange(0, 361, 5)
    radii = np.array([(east * np.cos(turn) + north * np.sin(turn)).max() + 0.5 for turn in np.radians(bearings)])
    cone = (3 * grains.shape[1] * sqrt(3) / 2 / pi / tan(radians(33))) ** (1 / 3)
    return Trial("The foot of that heap", ("bearing", "radius"), ([0, 360], [cone, cone]),
                 {"hexworld": (bearings, radii)}, [("Greatest radius over least", radii.max() / radii.min(), 1)])


TRIALS = [free_fall, throws, repose, roundness]
