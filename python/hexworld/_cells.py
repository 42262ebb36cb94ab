"""Cells as NumPy records. C keeps an impurity and its ratio in one byte, which NumPy cannot name."""

from typing import Any

import numpy as np

from ._arguments import Array

CELL: np.dtype[Any] = np.dtype([("block", "u2"), ("impurity", "u1"), ("ratio", "u1"), ("stress", "u1"), ("heat", "u1"),
                                ("direction", "u1"), ("state", "u1"), ("spare", "i1")])
PACKED: np.dtype[Any] = np.dtype([("block", "u2"), ("mixture", "u1"), ("stress", "u1"), ("heat", "u1"),
                                  ("direction", "u1"), ("state", "u1"), ("spare", "i1")])
FORCES: np.dtype[Any] = np.dtype([("pressure", "f4"), ("flow", "f4", 3), ("wind", "f4", 3)])
SHARED = ["block", "stress", "heat", "direction", "state", "spare"]
HIGHEST = {"impurity": 15, "ratio": 15, "stress": 63, "heat": 63, "direction": 8}


def unpack(packed: Array) -> Array:
    cells = np.empty(packed.shape, CELL)
    for name in SHARED:
        cells[name] = packed[name]
    cells["impurity"] = packed["mixture"] & 15
    cells["ratio"] = packed["mixture"] >> 4
    return cells


def pack(cells: Array) -> Array:
    if not isinstance(cells, np.ndarray) or cells.dtype != CELL:
        raise TypeError("cells must be an array of dtype hexworld.CELL, as World.cells gives")
    if cells.ndim != 3:
        raise ValueError(f"cells must have the axes x, y and z, not the shape {cells.shape}")
    for name, highest in HIGHEST.items():
        if (found := cells[name].max(initial=0)) > highest:
            raise ValueError(f"a cell's {name} must be from 0 to {highest}, not {found}")
    packed = np.empty(cells.shape, PACKED)
    for name in SHARED:
        packed[name] = cells[name]
    packed["mixture"] = cells["impurity"] | cells["ratio"] << 4
    return packed
