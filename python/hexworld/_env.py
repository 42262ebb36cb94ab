"""A config's task as a Gymnasium environment."""

import ctypes
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from ._arguments import Array, Config, Overrides, as_seed, choose
from ._episodes import (LOST, METADATA, OUT_OF_TIME, WON, Reward, Transition, check_options, check_settings,
                        observation_space)
from ._library import function, last_error
from ._senses import Buffers, Observation
from ._world import Outcome, World


class Env(gymnasium.Env[Observation, Any]):
    """The task of a config with one agent. `reward`, if given, replaces the config's."""

    metadata = METADATA

    def __init__(self, config: Config, overrides: Overrides | None = None, *, reward: Reward | None = None,
                 render_mode: str | None = None) -> None:
        check_settings(reward, render_mode)
        self.world = World(config, overrides)
        self.actions = self.world.task_actions
        self.observation_space = observation_space(self.world)
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.render_mode = render_mode
        self._reward = reward
        self._has_begun = False
        self._buffers = Buffers(self.world._senses)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_buffers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._buffers = Buffers(self.world._senses)

    def _observe(self, outcome: int = 0) -> tuple[Observation, dict[str, Any]]:
        with self.world._handle as world:
            if not function("observe")(world, 0, self._buffers.pointers):
                raise last_error()
            return self._buffers.copy(), {"tick": int(self._buffers.ticks), "is_success": outcome == WON}

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """The seed is the world's. The option `overrides` rebuilds the world with those, as `World.rebuild` does."""
        options = check_options(options, "overrides")
        seed = None if seed is None else as_seed(seed)
        super().reset(seed=seed)
        if seed is None and not self._has_begun:
            seed = int(self.np_random.integers(2**63))
        if "overrides" in options:
            self.world.rebuild(options["overrides"], seed)
        else:
            self.world.reset(seed)
        self._has_begun = True
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The action is a place in `actions`, or a name."""
        if not self._has_begun:
            raise ResetNeeded("call reset before step")
        chosen = ctypes.c_int32(choose(action, "action", self.actions))
        before = self._observe()[0] if self._reward else {}
        earned, ended = ctypes.c_double(), ctypes.c_uint8()
        self.world._do("task_step", ctypes.byref(chosen), ctypes.byref(earned), ctypes.byref(ended))
        reward, outcome = earned.value, ended.value
        after, info = self._observe(outcome)
        if self._reward:
            reward = float(self._reward(Transition(self.world, before, chosen.value, after, reward, Outcome(outcome))))
        return after, reward, outcome in (WON, LOST), outcome == OUT_OF_TIME, info

    def snapshot(self) -> bytes:
        """The episode as it stands."""
        return self.world.snapshot()

    def restore(self, snapshot: bytes) -> tuple[Observation, dict[str, Any]]:
        """Goes on from a snapshot. It returns what `reset` does."""
        self.world.restore(snapshot)
        self._has_begun = True
        return self._observe()

    def render(self) -> Any:
        """What the agent sees, if the render mode is "rgb_array"."""
        picture: Array | None = self.world.look() if self.render_mode else None
        return picture

    def close(self) -> None:
        self.world.close()
