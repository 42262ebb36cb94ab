"""Many worlds as one Gymnasium vector environment, stepped in one call of the library."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from ._arguments import Array, Config, Overrides, anchored, as_seed, spell_all
from ._batch import Batch
from ._episodes import METADATA, WON, Reward, Transition, check_options, check_settings, observation_space
from ._library import function, last_error
from ._limit import NO_LIMIT, StepLimit
from ._senses import Observation
from ._world import Outcome, World


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, Array]):
    """`num_envs` worlds of one config, which give what as many `Env`s would.

    The step after an episode's last resets that world. `threads` counts the caller's, and 0 is one for each core.
    `max_episode_steps` truncates an episode that the task has not ended by then.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    closed = True  # until there is something to close
    _limit: StepLimit | None = None

    def __init__(self, config: Config, num_envs: int = 1, overrides: Overrides | None = None, *, threads: int = 1,
                 reward: Reward | None = None, render_mode: str | None = None,
                 max_episode_steps: int | None = None) -> None:
        check_settings(reward, render_mode)
        self._batch = Batch(anchored(config), spell_all(overrides), num_envs, threads)
        self.num_envs = len(self.worlds)
        self.actions = self.worlds[0].task_actions
        self.single_observation_space = observation_space(self.worlds[0])
        self.single_action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        if max_episode_steps is not None and max_episode_steps != NO_LIMIT:
            self._limit = StepLimit(max_episode_steps, self.num_envs)
        self.render_mode = render_mode
        self.closed = False
        self._reward = reward
        self._has_begun = False
        self._all = np.ones(self.num_envs, np.bool_)

    @property
    def worlds(self) -> tuple[World, ...]:
        """Each can be read, edited, snapshot and restored between two steps."""
        return self._batch.worlds

    def _info(self, chosen: Array, won: Array) -> dict[str, Any]:
        return {"tick": self._batch.buffers.ticks.copy(), "_tick": chosen.copy(),
                "is_success": won, "_is_success": chosen.copy()}

    def _each(self, values: Any, what: str) -> list[Any]:
        if len(values) != self.num_envs:
            raise ValueError(f"there must be {self.num_envs} {what}, one for each world, not {len(values)}")
        return list(values)

    def _mask(self, mask: Any) -> Array:
        chosen = np.ascontiguousarray(mask)
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} bools, not {chosen.dtype} of shape {chosen.shape}")
        if not self._has_begun and not chosen.all():
            raise ResetNeeded("the first reset must be of all the worlds")
        return chosen

    def _seeds(self, seed: int | Sequence[int | None] | None, chosen: Array) -> Array:
        if seed is None:
            given: list[Any] = [None] * self.num_envs
        elif isinstance(seed, (Sequence, np.ndarray)):
            given = self._each(seed, "seeds")
        else:
            given = [as_seed(seed) + index for index in range(self.num_envs)]
            super().reset(seed=given[0])
        seeds = np.zeros(self.num_envs, np.uint64)
        for index in np.flatnonzero(chosen).tolist():
            if given[index] is None and not self._has_begun:
                given[index] = self.np_random.integers(2**63)
            seeds[index] = self.worlds[index]._seed_or_next(given[index])
        return seeds

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """One seed gives the worlds that and the numbers after it. The option `reset_mask` chooses the worlds, and
        `overrides` rebuilds them: it is one mapping for all, or a list with one for each."""
        options = check_options(options, "reset_mask", "overrides")
        chosen = self._mask(options.get("reset_mask", self._all))
        if isinstance(options.get("reset_mask"), Sequence):
            options["reset_mask"] = chosen  # Gymnasium's wrappers read it after this returns, and take only an array
        seeds = self._seeds(seed, chosen)
        if "overrides" in options:
            self._rebuild(options["overrides"], seeds, chosen)
        batch = self._batch
        with batch.handle as pointer:
            if not function("batch_reset")(pointer, seeds.ctypes.data, chosen.ctypes.data, batch.results):
                raise last_error()
            batch.outcomes[chosen] = 0
            if self._limit:
                self._limit.steps[chosen] = 0
            self._has_begun = True
            return batch.buffers.copy(), self._info(chosen, batch.outcomes == WON)

    def _rebuild(self, overrides: Overrides | Sequence[Overrides], seeds: Array, chosen: Array) -> None:
        each = [overrides] * self.num_envs if isinstance(overrides, Mapping) else self._each(overrides, "overrides")
        done = []
        try:
            for index in np.flatnonzero(chosen).tolist():
                snapshot = self.worlds[index].snapshot()
                self.worlds[index].rebuild(each[index], seeds[index])
                done.append((self.worlds[index], snapshot))
        except BaseException:
            for world, snapshot in done:
                world.restore(snapshot)
            raise

    def _checked(self, actions: Any) -> list[int]:
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {given.dtype}")
        if given.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {given.shape}")
        listed: list[int] = given.tolist()  # quicker than NumPy's reductions, for as many worlds as are usual
        if min(listed) < 0 or max(listed) >= len(self.actions):
            index = next(index for index, action in enumerate(listed) if not 0 <= action < len(self.actions))
            raise ValueError(f"world {index}'s action must be from 0 to {len(self.actions) - 1}, not {listed[index]}")
        return listed

    def step(self, actions: Any) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        """All that it returns is the caller's to keep. After a wrong action nothing has changed."""
        if not self._has_begun:
            raise ResetNeeded("call reset before step")
        given, batch, limit = self._checked(actions), self._batch, self._limit
        before = [(world.seed, world.observe()) for world in self.worlds] if self._reward else []
        with batch.handle as pointer:
            if not (limit.step(batch, pointer, given) if limit else batch.step(pointer, given)):
                raise last_error()
            after, rewards, outcomes = batch.buffers.copy(), batch.rewards.copy(), batch.outcomes.tobytes()
            won, terminated, truncated = batch.ends(outcomes)
            info = self._info(self._all, won)
        for index, (seed, seen) in enumerate(before):
            if self._reward and self.worlds[index].seed == seed:  # or else it has just been reset, and earns nothing
                rewards[index] = float(self._reward(Transition(
                    self.worlds[index], {name: seen[name] for name in after}, given[index],
                    {name: array[index] for name, array in after.items()}, float(rewards[index]),
                    Outcome(outcomes[index]))))
        return after, rewards, terminated, truncated | limit.reached() if limit else truncated, info

    def reload(self) -> None:
        """`World.reload` in every world, with the files read once."""
        with self._batch.handle as pointer:
            if not function("batch_reload")(pointer):
                raise last_error()

    def render(self) -> Any:
        """What each agent sees, if the render mode is "rgb_array"."""
        return tuple(world.look() for world in self.worlds) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.handle.close()

    def __del__(self) -> None:
        """Unlike Gymnasium's, this closes nothing: the batch lasts as long as any of its worlds is held."""
