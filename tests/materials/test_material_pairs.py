"""Every two materials of the library, hot and cold, in a sealed pocket of their own."""

import itertools
import math

import hexworld
import materials
import numpy as np
import pytest
from harness import plain_only, write

pytestmark = plain_only

# These are meant to go on. Heat flows from a stove or a live heater and to a freezer for ever.
# A spring makes water.
SOURCES = {"stove", "burner", "freezer", "spring"}
RESTLESS_PAIRS = {("battery", "heater")}
# Flames take the place of air for a moment, and are not matter.
NOT_MATTER = ("air", "fire", "blast", "wall", "cool_wall")

# How fast living things age.
PACES = [("grazer", "pace"), *((name, "rate") for name in ("tall_grass", "wheat", "sapling", "apple_tree"))]

PITCH = (3, 4, 2)
LAYERS = 4
WALLS = """
[block.wall]
conductivity = 0
tag.hardness = 1000
[block.cool_wall]
holds_heat = 20
conductivity = 1
tag.hardness = 1000
"""


class Pockets:
    """Each has two cells of either material, crosswise, and two of air over them."""

    def __init__(self, pairs, heat):
        self.pairs = pairs
        side = math.isqrt(len(pairs) // LAYERS) + 1
        self.grid = (side, LAYERS, side)
        size = " ".join(str(count * pitch + 1) for count, pitch in zip(self.grid, PITCH))
        # Where a reaction or a life ends does not depend on how slow it is.
        hurried = {f"reaction.{name}.chance": max(float(keys.get("chance", 1)), 0.05)
                   for name, keys in materials.sections("reaction", *materials.files()).items()}
        hurried |= {f"rule.{name}.{key}": 1 for name, key in PACES}
        config = write("pockets.ini", f"include = materials.ini\n[world]\nsize = {size}\n{WALLS}")
        self.world = hexworld.World(config, hurried | {"engine.threads": 1})
        self.ids = self.world.blocks

        fresh = {}
        for name in {*itertools.chain(*pairs), "air", "wall"}:
            self.world.paint(block=name, box="0 0 0 0 0 0")
            fresh[name] = self.world.cells(size=(1, 1, 1))[0, 0, 0]
        cells = np.full(self.world.size, fresh["wall"])
        x, y, z = (np.array(axis) * pitch + 1
                   for axis, pitch in zip(np.unravel_index(range(len(pairs)), self.grid), PITCH))
        self.places = (x[:, None] + [0, 1, 0, 1, 0, 1], y[:, None] + [0, 0, 1, 1, 2, 2], z[:, None])
        contents = np.array([[fresh[name] for name in (a, b, b, a, "air", "air")] for a, b in pairs], hexworld.CELL)
        contents["heat"] = heat
        cells[self.places] = contents
        self.world.write(cells)
        self.most = self.at_first = self.matter()

    def contents(self):
        return self.world.cells()[self.places]

    def matter(self):
        return np.isin(self.contents()["block"], [self.ids[name] for name in NOT_MATTER], invert=True).sum(axis=1)

    def run(self, ticks, every):
        for _ in range(ticks // every):
            if self.world.at_rest:
                return
            self.world.step(every)
            self.most = np.maximum(self.most, self.matter())

    def bring_to_the_ambient(self):
        """By steps, which is quicker than to wait for the heat to flow. The walls then take what more is given off."""
        for margin in range(40, -1, -5):
            cells = self.world.cells()
            cells["heat"], cells["spare"] = cells["heat"].clip(max(20 - margin, 0), 20 + margin), 0
            self.world.write(cells)
            self.run(5, every=5)
        self.world.paint(block="cool_wall", replace="wall", box=(0, 0, 0, *self.world.size))

    def named(self, chosen):
        return {self.pairs[index] for index in np.flatnonzero(chosen)}

    def multiplied(self):
        return self.named(self.most > self.at_first)

    def still_changing(self):
        before, changed = self.contents(), False
        for _ in range(30):
            self.world.step(3)
            changed |= (self.contents() != before).any(axis=1)
        return self.named(changed)


def all_pairs():
    with hexworld.World("materials") as world:
        return list(itertools.combinations_with_replacement(sorted(set(world.blocks) - {"outside"}), 2))


def is_restless(pair):
    return bool(SOURCES & set(pair)) or pair in RESTLESS_PAIRS


@pytest.mark.parametrize("heat", [63, 0], ids=["hot", "cold"])
@pytest.mark.sample(every=2)
def test_every_pair_comes_to_rest_and_nothing_multiplies(build, heat):
    """They are kept hot or cold at first, and then brought to the ambient."""
    pockets = Pockets([pair for pair in all_pairs() if not is_restless(pair)], heat)
    pockets.run(60, every=10)
    pockets.bring_to_the_ambient()
    pockets.run(6000, every=200)
    assert pockets.world.at_rest, sorted(pockets.still_changing())
    assert not pockets.multiplied()


@pytest.mark.parametrize("heat", [63, 0], ids=["hot", "cold"])
def test_of_the_pairs_that_go_on_only_those_with_a_spring_multiply(build, heat):
    pockets = Pockets([pair for pair in all_pairs() if is_restless(pair)], heat)
    pockets.run(500, every=10)
    assert pockets.multiplied() and all("spring" in pair for pair in pockets.multiplied())
