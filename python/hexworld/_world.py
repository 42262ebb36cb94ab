"""One world: its cells, its agents and its state."""

import ctypes
import enum
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arguments import (Array, Config, Overrides, anchored, as_options, as_pairs, as_point, as_seed, as_text, choose,
                         no_such, spell_all, whole)
from ._cells import FORCES, PACKED, pack, unpack
from ._handle import Handle
from ._library import function, last_error
from ._senses import Buffers, Observation, describe, names_from

NO_BLOCK = 4095
MOST_IMPURITIES = 15
MOST_PIXELS = 512

# Python hears Ctrl+C only between two calls.
TICKS_PER_CALL = 64


class Outcome(enum.IntEnum):
    """How an episode stands for an agent."""

    GOING = 0
    WON = 1
    LOST = 2
    OUT_OF_TIME = 3


class World:
    """A world from a config's path or a shipped scene's name, with overrides such as `{"world.seed": 7}`.

    It is for one thread at a time, and changes only in a call. A pickle or a copy continues bit for bit.
    """

    size: tuple[int, int, int]
    agents: tuple[str, ...]
    actions: tuple[str, ...]
    """Those that `act` takes."""
    fields: dict[str, tuple[str, ...]]
    """For each sense, the names along its last axis, if it has any."""

    def __init__(self, config: Config, overrides: Overrides | None = None) -> None:
        config, spelt = anchored(config), spell_all(overrides)
        handle = Handle(function("open")(as_options(config, spelt)), function("close"))
        self._attach(handle, handle.pointer, config, spelt)

    def _attach(self, handle: Handle, pointer: int, config: str, overrides: dict[str, str]) -> "World":
        self._handle, self._pointer = handle, pointer
        self._config, self._overrides = config, overrides
        self._senses = describe(pointer)
        size = function("size")(pointer)
        self.size = (size.x, size.y, size.z)
        self.agents = tuple(function("agent_name")(pointer, agent).decode()
                            for agent in range(function("agent_count")(pointer)))
        self.actions = names_from(function("action_name"))
        self.fields = {sense.name: sense.fields for sense in self._senses}
        return self

    def _ask(self, name: str, *arguments: object) -> Any:
        with self._handle:
            return function(name)(self._pointer, *arguments)

    def _do(self, name: str, *arguments: object) -> None:
        if not self._ask(name, *arguments):
            raise last_error()

    def close(self) -> None:
        """Frees the world at once. One of a vector environment is freed with that."""
        if self._pointer == self._handle.pointer:
            self._handle.close()

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"hexworld.World({self._config!r}, {self._overrides})"

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self._config, self._overrides), self.snapshot()

    def __setstate__(self, snapshot: bytes) -> None:
        self.restore(snapshot)

    @property
    def tick(self) -> int:
        return int(self._ask("tick"))

    @property
    def seed(self) -> int:
        return int(self._ask("seed"))

    @property
    def hash(self) -> int:
        """The one that `hexworld run` prints."""
        return int(self._ask("hash"))

    @property
    def at_rest(self) -> bool:
        """Whether nothing can change any more without an input."""
        return bool(self._ask("at_rest"))

    @property
    def blocks(self) -> dict[str, int]:
        """The id of each block, by name."""
        return self._ids("block_name", range(NO_BLOCK))

    @property
    def impurities(self) -> dict[str, int]:
        """The id of each impurity, by name."""
        return self._ids("impurity_name", range(1, MOST_IMPURITIES + 1))

    def _ids(self, getter: str, ids: range) -> dict[str, int]:
        name_of = function(getter)
        with self._handle:
            return {name.decode(): id for id in ids if (name := name_of(self._pointer, id))}

    @property
    def counters(self) -> dict[str, int]:
        """The rules' counters, by name."""
        with self._handle:
            names = names_from(functools.partial(function("counter_name"), self._pointer))
            return {name: function("counter")(self._pointer, index) for index, name in enumerate(names)}

    @property
    def task_actions(self) -> tuple[str, ...]:
        """Those that the task allows, in the order of an environment's action space."""
        count = self._ask("task_action_count")
        return tuple(self.actions[self._ask("task_action", index)] for index in range(count))

    def count(self, block: str) -> int:
        """How many cells are of a block."""
        id = self._ask("block_id", as_text(block))
        if id == NO_BLOCK:
            raise no_such("block", block, list(self.blocks))
        return int(self._ask("block_count", id))

    def cells(self, corner: Sequence[int] = (0, 0, 0), size: Sequence[int] | None = None) -> Array:
        """A copy of a box, by default up to the world's far corner, as `CELL` records indexed by [x, y, z]."""
        return unpack(self._read_box("read", PACKED, corner, size))

    def forces(self, corner: Sequence[int] = (0, 0, 0), size: Sequence[int] | None = None) -> Array:
        """Such a box's gas `pressure` in cells of water, and its `flow` and `wind` along x, y and z in cells a tick."""
        return self._read_box("read_forces", FORCES, corner, size)

    def _read_box(self, reader: str, record: np.dtype[Any], corner: Sequence[int], size: Sequence[int] | None) -> Array:
        start = as_point(corner, "the corner")
        room = (self.size[0] - start.x, self.size[1] - start.y, self.size[2] - start.z)
        extent = as_point([max(side, 1) for side in room] if size is None else size, "the size")
        shape = (extent.x, extent.y, extent.z)
        if any(side > most for side, most in zip(shape, room)):
            raise ValueError(f"a box of {shape} at {tuple(corner)} does not fit in a world of {self.size}")
        records = np.empty(shape, record)
        self._do(reader, start, extent, records.ctypes.data)
        return records

    def write(self, cells: Array, corner: Sequence[int] = (0, 0, 0)) -> None:
        """Stores a box of `CELL` records, all or none."""
        packed = pack(cells)
        self._do("write", as_point(corner, "the corner"), as_point(packed.shape, "the shape"), packed.ctypes.data)

    def paint(self, **keys: object) -> int:
        """Paints a shape, given as the keys of a [shape.NAME] section. Returns how many cells it painted."""
        painted: int = self._ask("paint", as_pairs(spell_all(keys)))
        if painted < 0:
            raise last_error()
        return painted

    def step(self, ticks: int = 1) -> None:
        """Runs some ticks. If a rule faults, that tick is thrown away and this raises; the world can be stepped on."""
        for left in range(whole(ticks, "ticks", 0, 2**63 - 1), 0, -TICKS_PER_CALL):
            self._do("step", min(left, TICKS_PER_CALL))

    def act(self, action: str | int, agent: str | int = 0) -> None:
        """The agent does one of `actions` in the next tick."""
        self._do("act", choose(agent, "agent", self.agents), choose(action, "action", self.actions))

    def observe(self, agent: str | int = 0) -> Observation:
        """What the agent senses now, with the tick, in new arrays."""
        buffers = Buffers(self._senses)
        self._do("observe", choose(agent, "agent", self.agents), buffers.pointers)
        return buffers.arrays

    def look(self, agent: str | int = 0, width: int = 256, height: int = 256) -> Array:
        """What the agent's eye would see at this size, as RGB bytes indexed by [row, column], whatever its senses."""
        width, height = whole(width, "the width", 1, MOST_PIXELS), whole(height, "the height", 1, MOST_PIXELS)
        picture = np.empty((height, width, 3), np.uint8)
        self._do("look", choose(agent, "agent", self.agents), width, height, picture.ctypes.data)
        return picture

    def task_step(self, actions: Sequence[str | int]) -> tuple[list[float], list[Outcome]]:
        """One step of the task, with one of `task_actions` for each agent. Returns each one's reward and outcome."""
        count, allowed = len(self.agents), self.task_actions
        if isinstance(actions, str) or len(actions) != count:
            raise ValueError(f"there must be an action for each of the {count} agents, not {actions!r}")
        chosen = (ctypes.c_int32 * count)(*(choose(action, "action", allowed) for action in actions))
        rewards, outcomes = (ctypes.c_double * count)(), (ctypes.c_uint8 * count)()
        self._do("task_step", chosen, rewards, outcomes)
        return list(rewards), [Outcome(outcome) for outcome in outcomes]

    def reset(self, seed: int | None = None) -> None:
        """Builds the world anew. With no seed, it takes one that follows from the last."""
        self._do("reset", self._seed_or_next(seed))

    def rebuild(self, overrides: Overrides, seed: int | None = None) -> None:
        """`reset`, with these overrides on top of those that it was opened with, until the next `rebuild`."""
        self._do("rebuild", self._seed_or_next(seed), as_pairs(spell_all(overrides)))

    def _seed_or_next(self, seed: int | None) -> int:
        return int(function("next_seed")(self.seed)) if seed is None else as_seed(seed)

    def reload(self) -> None:
        """Reads the config and its plugins again. It raises if one is refused, whose last good version then goes on."""
        self._do("reload")

    def snapshot(self) -> bytes:
        """All of the world's state, for `restore` in any world of the same config."""
        size = ctypes.c_size_t()
        with self._handle:
            if start := function("snapshot")(self._pointer, size):
                return bytes((ctypes.c_char * size.value).from_address(start))
        raise last_error()

    def restore(self, snapshot: bytes) -> None:
        """After a failure all is as it was."""
        data = bytes(memoryview(snapshot))
        self._do("restore", data, len(data))
