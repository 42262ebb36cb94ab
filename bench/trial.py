"""What the textbook's trials share: the form of a result, and a world made of boxes."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path
from typing import Any

import hexworld
import numpy as np

G = 1 / 32

Curve = tuple[Any, Any]


@dataclass
class Trial:
    title: str
    axes: tuple[str, str]
    published: Curve
    measured: dict[str, Curve] = field(default_factory=dict)
    figures: list[tuple[str, float, float]] = field(default_factory=list)  # what, measured, published
    is_tabulated: bool = False  # the published curve is a few points


@contextmanager
def box_world(size: str, sections: str, *boxes: tuple[str, str]) -> Iterator[hexworld.World]:
    """Each box is a block and two corners. The block `wall` exists."""
    shapes = "".join(f"[shape.s{i}]\nblock = {block}\nbox = {box}\n" for i, (block, box) in enumerate(boxes))
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "trial.ini")
        config.write_text(f"[world]\nsize = {size}\n[block.wall]\n{sections}\n{shapes}")
        with hexworld.World(config) as world:
            yield world


def places(world: hexworld.World, block: str, tick: int) -> Any:
    """The true x, y and z of each cell of a block."""
    world.step(tick - world.tick)
    x, y, z = np.nonzero(world.cells()["block"] == world.blocks[block])
    return np.array([x + z % 2 / 2, y, z * sqrt(3) / 2])
