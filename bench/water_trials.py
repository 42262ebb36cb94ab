"""Trials of moving water."""

from collections.abc import Callable
from math import sqrt
from typing import Any

import hexworld
import numpy as np
from trial import G, Trial, box_world

ROWS = 32

# Martin and Moyce (1952), table 2: the front of a column that is twice as high as it is wide.
COLLAPSE_T = [0.41, 0.84, 1.19, 1.43, 1.63, 1.83, 1.98, 2.20, 2.32, 2.51, 2.65, 2.83, 2.98, 3.11, 3.33]
COLLAPSE_Z = [1.11, 1.22, 1.44, 1.67, 1.89, 2.11, 2.33, 2.56, 2.78, 3.00, 3.22, 3.44, 3.67, 3.89, 4.11]


def scene(size: str, *boxes: tuple[str, str]) -> Any:
    return box_world(size, "[rule.water]", *boxes)


def channel(length: int, gate: int, left: int, right: int = 0) -> Any:
    pools = [(end, depth) for end, depth in ((gate, left), (length, right)) if depth]
    return scene(f"{length} {left + 8} {ROWS}", *(("water", f"0 0 0 {x - 1} {y - 1} {ROWS - 1}") for x, y in pools))


def water(world: hexworld.World, tick: int) -> Any:
    world.step(tick - world.tick)
    return world.cells()["block"] == world.blocks["water"]


def depths(world: hexworld.World, tick: int) -> Any:
    return water(world, tick).sum(axis=(1, 2)) / ROWS


def ritter() -> Trial:
    along = np.linspace(-1.5, 2.2, 100)
    trial = Trial("Dam break on a dry bed (Ritter 1892)", ("x / t√(gH)", "depth / H"),
                  (along, (2 - along.clip(-1, 2)) ** 2 / 9))
    for height in (8, 32):
        with channel(500, 200, height) as world:
            depth, celerity = depths(world, 120), sqrt(G * height)
        place = (np.arange(500) - 199.5) / (120 * celerity)
        shown = (place > along[0]) & (place < along[-1])
        trial.measured[f"H = {height}"] = (place[shown], depth[shown] / height)
        trial.figures.append((f"Discharge at the gate, H = {height}", depth[200:].sum() / 120,
                              8 / 27 * height * celerity))
    return trial


def stoker(left: int = 16, right: int = 4, ticks: int = 150) -> Trial:
    tried = np.linspace(right, left, 10000)
    behind = tried[abs(2 * (sqrt(left) - np.sqrt(tried)) -
                       (tried - right) * np.sqrt((tried + right) / (2 * tried * right))).argmin()]
    speed, along = sqrt(G * behind * (behind + right) / (2 * right)), np.arange(300) - 149.5
    fan = ((2 * sqrt(G * left) - along / ticks) ** 2 / (9 * G)).clip(behind, left)
    with channel(300, 150, left, right) as world:
        depth = depths(world, ticks)
    return Trial("Bore on a wet bed (Stoker 1957)", (f"x, after {ticks} ticks", "depth"),
                 (along, np.where(along < speed * ticks, fan, right)), {f"{left} onto {right}": (along, depth)},
                 [("Depth behind the bore", depth[170:220].mean(), behind),
                  ("Its speed", along[depth > (behind + right) / 2][-1] / ticks, speed)])


def martin_and_moyce() -> Trial:
    trial = Trial("A column's collapse (Martin and Moyce 1952)", ("T = t√(2g/a)", "front / a"),
                  (COLLAPSE_T, COLLAPSE_Z), is_tabulated=True)
    for width in (8, 24):
        unit = sqrt(width / (2 * G))
        ticks = np.arange(1, round(2.6 * unit), 2)
        with channel(8 * width, width, 2 * width) as world:
            fronts = np.array([np.nonzero(depths(world, int(tick)) >= width / 16)[0][-1] + 1 for tick in ticks]) / width
        trial.measured[f"a = {width}"] = (ticks / unit, fronts)
        late = fronts >= COLLAPSE_Z[5]
        trial.figures.append((f"The front's slope from 2a on, a = {width}",
                              np.polyfit(ticks[late] / unit, fronts[late], 1)[0],
                              np.polyfit(COLLAPSE_T[5:], COLLAPSE_Z[5:], 1)[0]))
    return trial


def merian(length: int = 64) -> Trial:
    means = np.linspace(2, 32, 60)
    trial = Trial("A basin sloshes (Merian 1828)", (f"depth, in a basin {length} long", "period"),
                  (means, 2 * length / np.sqrt(G * means)))
    periods = {}
    for mean in (3, 4, 8, 16, 30):
        exact = 2 * length / sqrt(G * mean)
        with channel(length, length // 2, mean + 1, mean - 1) as world:
            tilts = np.array([depths(world, tick)[:length // 2].mean() - mean for tick in range(round(exact))])
        periods[mean] = 2 * int((tilts < 0).sum())
        trial.figures += [(f"Period at a depth of {mean}", periods[mean], exact)] * (mean in (4, 16))
    trial.measured["hexworld"] = (list(periods), list(periods.values()))
    return trial


def through_floor(head: int) -> float:
    with scene(f"60 {head + 16} 60", ("wall", "0 8 0 59 8 59"), ("water", f"0 9 0 59 {8 + head} 59"),
               ("air", "29 8 29 30 8 30"), ("wall", f"0 8 0 2 {head + 15} 2"),
               ("air", f"1 8 1 1 {head + 15} 1")) as world:
        early, late = (water(world, tick)[:, :8].sum() for tick in (50, 250))
    return float(late - early) / 200 / 4


def torricelli() -> Trial:
    heads, tried = np.linspace(0, 48, 60), [2, 4, 8, 16, 32, 48]
    flows = [through_floor(head) for head in tried]
    return Trial("A hole in a floor (Torricelli, Cd = 0.6)", ("head", "cells a tick, for each of its area"),
                 (heads, 0.6 * np.sqrt(2 * G * heads)), {"hexworld": (tried, flows)},
                 [(f"Flow at a head of {head}", flows[tried.index(head)], 0.6 * sqrt(2 * G * head))
                  for head in (8, 32)])


def through_pipe(high: int, wide: int) -> float:
    with scene("134 40 62", ("wall", "0 0 0 133 39 61"), ("air", "1 1 1 60 39 60"), ("air", "73 1 1 132 39 60"),
               ("air", "1 38 1 132 39 60"), ("water", "1 1 1 60 32 60"), ("water", "73 1 1 132 8 60"),
               ("water", f"61 2 28 72 {1 + high} {27 + wide}")) as world:
        early, late = (water(world, tick)[73:].sum() for tick in (20, 120))
    return float(late - early) / 100


def pipes() -> Trial:
    sides, rate = [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6)], 0.6 * sqrt(2 * G * 24)
    flows = {high * wide: through_pipe(high, wide) for high, wide in sides}
    return Trial("A pipe between tanks, at a head of 24", ("section", "cells a tick"), ([0, 36], [0, 36 * rate]),
                 {"hexworld": (list(flows), list(flows.values()))},
                 [(f"Flow through a section of {section}", flows[section], section * rate) for section in (1, 36)])


TRIALS: list[Callable[[], Trial]] = [ritter, stoker, martin_and_moyce, merian, torricelli, pipes]
