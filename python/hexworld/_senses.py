"""What the library says of each sense, and arrays for it to fill."""

import ctypes
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces

from ._arguments import Array
from ._library import function

Observation: TypeAlias = dict[str, Array]

TYPES = ("uint8", "uint16", "int32", "int64", "float32")


class Sense(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    low: float
    high: float
    fields: tuple[str, ...]

    def space(self) -> spaces.Box:
        return spaces.Box(self.low, self.high, self.shape, self.dtype.type)


def names_from(name_at: Callable[[int], bytes | None]) -> tuple[str, ...]:
    """The names from 0, up to the first null."""
    return tuple(name.decode() for name in itertools.takewhile(bool, map(name_at, itertools.count())) if name)


def describe(world: int) -> tuple[Sense, ...]:
    senses = [function("sense_at")(world, index).contents for index in range(function("sense_count")(world))]
    return tuple(Sense(sense.name.decode(), np.dtype(TYPES[sense.type]), tuple(sense.shape[:sense.rank]), sense.low,
                       sense.high, names_from(sense.fields.__getitem__) if sense.fields else ()) for sense in senses)


def observed(senses: tuple[Sense, ...]) -> list[Sense]:
    """What a policy sees, which is all but the tick, in the order of Gymnasium's `Dict`."""
    return sorted((sense for sense in senses if sense.name != "tick"), key=lambda sense: sense.name)


class Buffers:
    """An array for each sense, with `rows` as its first axes, and the pointers to them."""

    def __init__(self, senses: tuple[Sense, ...], *rows: int) -> None:
        self.arrays = {sense.name: np.zeros(rows + sense.shape, sense.dtype) for sense in senses}
        self.pointers = (ctypes.c_void_p * len(senses))(*(array.ctypes.data for array in self.arrays.values()))
        self.ticks = self.arrays["tick"].reshape(rows)
        self.sensed = [(sense.name, self.arrays[sense.name]) for sense in observed(senses)]

    def copy(self) -> Observation:
        """What a policy sees."""
        return {name: array.copy() for name, array in self.sensed}
