"""Scenes of boxes under an open sky, for the tests of things that push each other."""

from statistics import fmean

from harness import write

GRAVITY = 1 / 32
BLOCKS = """
[block.wall]
conductivity = 0
[block.stove]
holds_heat = 63
[block.plate]
conductivity = 0
rules = rigid
[block.plank]
density = 500
rules = rigid
[block.puff]
phase = gas
expansion = 4
"""


def box_scene(size, rules, *shapes, head="", name="scene.ini", seed=7):
    """`plate` and `plank` are rigid, and `puff` is a gas that presses. A shape is a block, a box or a key, and keys."""
    lines = [f"[world]\nsize = {size}\nseed = {seed}\n[engine]\nthreads = 1", BLOCKS, head]
    lines += [f"[rule.{rule}]" for rule in rules.split()]
    for number, (block, place, *keys) in enumerate(shapes):
        lines += [f"[shape.s{number}]", f"block = {block}", place if "=" in place else f"box = {place}", *keys]
    return write(name, "\n".join(lines) + "\n")


class Cells:
    """A world after some ticks."""

    def __init__(self, build, config, ticks, *options):
        self.report = build.run(config, ticks, "--cells", "cells.csv", *options)
        self.by_block = {}
        with open("cells.csv") as table:
            for x, y, z, block, *_ in (line.split(",") for line in list(table)[1:]):
                self.by_block.setdefault(block, set()).add((int(x), int(y), int(z)))

    def __getitem__(self, block):
        return self.by_block.get(block, set())

    def lowest(self, block):
        return min(y for _, y, _ in self[block])

    def highest(self, block):
        return max(y for _, y, _ in self[block])

    def middle(self, block):
        """In cells along x, up, and along z."""
        return [fmean(axis) for axis in zip(*((x + z % 2 / 2, y, z * 3**0.5 / 2) for x, y, z in self[block]))]

    def level(self, block="water"):
        """The mean height of the tops of its columns that are within one of the highest."""
        tops = {(x, z): y + 1 for x, y, z in sorted(self[block])}
        return fmean(top for top in tops.values() if top >= max(tops.values()) - 1)


def settled(build, config, within=10000, *options):
    """At rest, with as much of each block as at the start."""
    end = Cells(build, config, within, "--until-rest", *options)
    assert end.report["at_rest"], f"still moving after {within} ticks"
    assert end.report["counts"] == build.run(config, 0, *options)["counts"]
    return end


def form(cells):
    """The same for a set of cells wherever it is moved."""
    axial = [(x - z // 2, y, z) for x, y, z in cells]
    first = min(axial)
    return {tuple(a - b for a, b in zip(cell, first)) for cell in axial}
