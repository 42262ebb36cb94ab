"""Trials of floating and of gas pressure."""

from collections.abc import Callable

import hexworld
import numpy as np
from trial import Trial, box_world, places

ATMOSPHERE = 10
FUMES = "[block.fumes]\nphase = gas\nexpansion = 4\n"


def rigid(density: float) -> str:
    return f"[rule.water]\n[rule.sand]\n[block.plank]\nrules = rigid\ndensity = {density:.0f}\n"


def draught(world: hexworld.World, area: int) -> float:
    """By the cells, with the level that the water would have if it were flat."""
    water, plank = places(world, "water", 6000), places(world, "plank", 6000)
    width, _, depth = world.cells().shape
    floor = plank[1].min()
    return float((water.shape[1] - width * depth * floor) / (width * depth - area))


def archimedes(height: int = 24) -> Trial:
    densities, draughts = [100, 300, 500, 700, 917], []
    for density in densities:
        with box_world("40 60 40", rigid(density), ("water", "0 0 0 39 29 39"),
                       ("plank", f"16 0 16 23 {height - 1} 23")) as world:
            draughts.append(draught(world, 64))
    return Trial("A block 24 high rises from the bed (Archimedes)", ("density", "draught"), ([0, 1000], [0, height]),
                 {"hexworld": (densities, draughts)},
                 [(f"Draught at a density of {densities[i]}", draughts[i], height * densities[i] / 1000)
                  for i in (2, 4)])


def laden_hull() -> Trial:
    """It has 804 cells of plank, and each layer of sand has 100."""
    layers, draughts = [0, 2, 4, 6], []
    for count in layers:
        cargo = [("sand", f"15 21 15 24 {20 + count} 24")] * (count > 0)
        start = ("plank", "14 20 14 25 35 25"), ("air", "15 21 15 24 35 24")
        with box_world("40 44 40", rigid(800), ("water", "0 0 0 39 24 39"), *start, *cargo) as world:
            draughts.append(draught(world, 144))
    right = [(804 * 0.8 + count * 160) / 144 for count in layers]
    return Trial("A hollow hull takes cargo", ("layers of sand", "draught"), (layers, right),
                 {"hexworld": (layers, draughts)},
                 [(f"Draught with {layers[i]} layers of sand", draughts[i], right[i]) for i in (0, 3)])


def piston() -> Trial:
    loads, heights = [2, 4, 8, 16], []
    for load in loads:
        tube = ("wall", "0 0 0 8 79 8"), ("air", "1 1 1 7 79 7")
        with box_world("9 80 9", rigid(1000) + FUMES, *tube, ("fumes", "1 1 1 7 12 7"),
                       ("plank", f"1 13 1 7 {12 + load} 7")) as world:
            heights.append(float(places(world, "plank", 3000)[1].min()) - 1)
    heads = np.linspace(0, 18, 40)
    return Trial("A piston on a gas (Boyle)", ("load, as cells of water", "height of the gas"),
                 (heads, 48 * ATMOSPHERE / (ATMOSPHERE + heads)), {"hexworld": (loads, heights)},
                 [(f"Height under a load of {loads[i]}", heights[i], 48 * ATMOSPHERE / (ATMOSPHERE + loads[i]))
                  for i in (0, 3)])


def manometer() -> Trial:
    """The vessel has 6 layers of 49 cells, and the riser a section of 1."""
    layers, rises = [1, 2, 4, 6], []
    for count in layers:
        vessel = ("wall", "0 0 0 11 59 8"), ("water", "1 1 1 7 6 7"), ("air", "1 7 1 7 12 7")
        riser = ("air", "10 1 4 10 59 4"), ("water", "8 1 4 10 1 4"), ("water", "10 1 4 10 6 4")
        with box_world("12 60 9", "[rule.water]\n" + FUMES, *vessel, *riser,
                       ("fumes", f"1 {13 - count} 1 7 12 7")) as world:
            rises.append(float(places(world, "water", 2000)[1].max()) - 6)

    def balance(count: float) -> float:
        roots = np.roots([50 / 49, 300 + ATMOSPHERE, -ATMOSPHERE * 3 * 49 * count])
        return float(roots.max())

    shares = np.linspace(0, 6, 30)
    return Trial("A gas lifts water in a riser", ("layers of it, in 6 of gas", "rise"),
                 (shares, [balance(share) for share in shares]), {"hexworld": (layers, rises)},
                 [(f"Rise with {layers[i]} layers", rises[i], balance(layers[i])) for i in (1, 3)])


TRIALS: list[Callable[[], Trial]] = [archimedes, laden_hull, piston, manometer]
