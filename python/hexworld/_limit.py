"""Gymnasium's `max_episode_steps` for a batch: what its `TimeLimit` does to each of as many single environments."""

import numpy as np

from ._arguments import Array, whole
from ._batch import Batch
from ._library import function

NO_LIMIT = -1  # as in gymnasium.make


class StepLimit:
    """Counts the steps of each world's episode. The library knows nothing of it."""

    def __init__(self, most: int, worlds: int) -> None:
        self.most = whole(most, "max_episode_steps", 1, 2**63 - 1)
        self.steps = np.zeros(worlds, np.int64)

    def reached(self) -> Array:
        return self.steps >= self.most

    def step(self, batch: Batch, pointer: int, actions: list[int]) -> bool:
        """The library's `batch_step`, which also resets the worlds that had reached the limit."""
        going = batch.outcomes == 0
        cut = going & self.reached()
        self.steps = np.where(going & ~cut, self.steps + 1, 0)
        sound = batch.step(pointer, actions)
        if cut.any():  # they have taken a step too many, of which a reset leaves nothing
            seeds = np.array([function("next_seed")(function("seed")(world._pointer)) for world in batch.worlds],
                             np.uint64)
            sound &= function("batch_reset")(pointer, seeds.ctypes.data, cut.ctypes.data, batch.results)
        return sound
