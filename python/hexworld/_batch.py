"""The library's batch of worlds, and the arrays that it reads and fills."""

import ctypes
import struct
from typing import Any

import numpy as np

from ._arguments import MOST_INT, Array, as_options, whole
from ._episodes import LOST, OUT_OF_TIME, WON
from ._handle import Handle
from ._library import Results, function
from ._senses import Buffers
from ._world import World


class Batch:
    """Its arrays are for use only while its handle is held."""

    def __init__(self, config: str, overrides: dict[str, str], count: int, threads: int) -> None:
        count, threads = whole(count, "num_envs", 1, MOST_INT), whole(threads, "threads", 0, MOST_INT)
        self.arguments = config, overrides, count, threads
        self.handle = Handle(function("batch_open")(as_options(config, overrides), count, threads),
                             function("batch_close"))
        pointers = [function("batch_world")(self.handle.pointer, index) for index in range(count)]
        self.worlds = tuple(World.__new__(World)._attach(self.handle, world, config, overrides) for world in pointers)
        self.buffers = Buffers(self.worlds[0]._senses, count)
        self.pack = struct.Struct(f"{count}i").pack
        self.rewards = np.zeros(count, np.float64)
        self.outcomes = np.zeros(count, np.uint8)
        self.none = np.zeros(count, np.bool_)
        self.results = ctypes.pointer(Results(ctypes.sizeof(Results), self.buffers.pointers, self.rewards.ctypes.data,
                                              self.outcomes.ctypes.data))

    def step(self, pointer: int, actions: list[int]) -> bool:
        return bool(function("batch_step")(pointer, self.pack(*actions), self.results))

    def ends(self, outcomes: bytes) -> tuple[Array, Array, Array]:
        """Won, terminated and out of time. A step leaves the caches cold, and then a comparison in NumPy is dear."""
        if not any(outcomes):
            return self.none.copy(), self.none.copy(), self.none.copy()
        each = np.frombuffer(outcomes, np.uint8)
        return each == WON, (each == WON) | (each == LOST), each == OUT_OF_TIME

    def observe(self, index: int) -> None:
        """Fills one world's rows, after something other than the batch has changed it."""
        for name, array in self.worlds[index].observe().items():
            self.buffers.arrays[name][index] = array

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, self.arguments, ([world.snapshot() for world in self.worlds], self.outcomes)

    def __setstate__(self, state: tuple[list[bytes], Any]) -> None:
        snapshots, self.outcomes[:] = state
        for index, world in enumerate(self.worlds):
            world.restore(snapshots[index])
            self.observe(index)
