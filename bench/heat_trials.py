"""Trials of conduction, latent heat and mixing."""

from collections.abc import Callable
from math import erfc, exp, pi, sqrt
from typing import Any

import hexworld
import numpy as np
from trial import Trial, box_world

DIFFUSIVITY = 1 / 16  # upward, in cells squared a tick, at a conductivity of 1
STOVE = "[block.stove]\nholds_heat = 60\nconductivity = 1\n[block.bar]\nconductivity = 1\n"


def profile(world: hexworld.World, field: str, tick: int) -> Any:
    """The mean of each layer."""
    world.step(tick - world.tick)
    return world.cells()[field].mean(axis=(0, 2))


def conduction() -> Trial:
    ys = np.arange(128)
    with box_world("8 128 8", STOVE, ("bar", "0 0 0 7 127 7"), ("stove", "0 0 0 7 0 7")) as world:
        gains = {tick: profile(world, "heat", tick) - 20 for tick in (400, 6400)}
    scaled = np.linspace(0, 3, 60)
    curves = {f"after {tick} ticks": (ys / (2 * sqrt(DIFFUSIVITY * tick)), gain / 40) for tick, gain in gains.items()}
    return Trial("A bar on a stove", ("distance over 2√(Dt)", "share of the stove's excess"),
                 (scaled, [erfc(x) for x in scaled]), {label: (x[x < 3], y[x < 3]) for label, (x, y) in curves.items()},
                 [(f"Heat taken in {tick} ticks", float(gain.sum()) - 20, 80 * sqrt(DIFFUSIVITY * tick / pi))
                  for tick, gain in gains.items()])


def melting_front(latent: int = 40) -> Trial:
    """Stefan's problem, with the solid a unit short of melting: the front is at 2λ√(Dt)."""
    stefan = 40 / latent
    root = min((i / 1000 for i in range(10, 2000)),
               key=lambda x: abs(sqrt(pi) * x * exp(x * x) * (1 - erfc(x)) - stefan))
    ticks = np.arange(0, 16001, 500)
    blocks = f"{STOVE}when_hot = 21 melt\nlatent_heat = {latent - 1}\n[block.melt]\nconductivity = 1"
    with box_world("8 128 8", blocks, ("bar", "0 0 0 7 127 7"), ("stove", "0 0 0 7 0 7")) as world:
        fronts = []
        for tick in ticks:
            world.step(int(tick) - world.tick)
            fronts.append(float((world.cells()["block"] == world.blocks["melt"]).sum()) / 64 + 0.5)
    wanted = 2 * root * np.sqrt(DIFFUSIVITY * ticks)
    return Trial("A solid melts on a stove", ("ticks", "depth of the melt"), (ticks, wanted),
                 {"hexworld": (ticks, fronts)},
                 [(f"Depth after {ticks[i]} ticks", fronts[i], float(wanted[i])) for i in (8, 32)])


TRIALS: list[Callable[[], Trial]] = [conduction, melting_front]
