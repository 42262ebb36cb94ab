"""The vector environment, in the form that Stable-Baselines3 takes. Only this module needs that package."""

from typing import Any

import numpy as np
from stable_baselines3.common import vec_env

from ._arguments import Array, Config, Overrides
from ._episodes import Reward
from ._senses import Observation
from ._vector import VectorEnv

__all__ = ["VecEnv"]

# The base class has no types where the package is not installed.
_Base: Any = vec_env.VecEnv


class VecEnv(_Base):  # type: ignore[misc]
    """Has a `hexworld.VectorEnv` of the same arguments as `vector`. A world is reset in its episode's last step."""

    def __init__(self, config: Config, num_envs: int = 1, overrides: Overrides | None = None, *, threads: int = 1,
                 reward: Reward | None = None, render_mode: str | None = None) -> None:
        self.vector = VectorEnv(config, num_envs, overrides, threads=threads, reward=reward, render_mode=render_mode)
        super().__init__(num_envs, self.vector.single_observation_space, self.vector.single_action_space)

    def reset(self) -> Observation:
        options = {key: [each.get(key, {}) for each in self._options] for key in set().union(*self._options)}
        observation, _ = self.vector.reset(seed=self._seeds, options=options)
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Array, Array, list[dict[str, Any]]]:
        observation, rewards, terminated, truncated, info = self.vector.step(self._actions)
        infos = [{"tick": tick, "is_success": has_won, "TimeLimit.truncated": is_cut} for tick, has_won, is_cut
                 in zip(info["tick"].tolist(), info["is_success"].tolist(), truncated.tolist())]
        ended = terminated | truncated
        if ended.any():
            for index in np.flatnonzero(ended):
                infos[index]["terminal_observation"] = {name: array[index] for name, array in observation.items()}
            observation, _ = self.vector.reset(options={"reset_mask": ended})
        return observation, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.vector.close()

    def get_images(self) -> list[Array]:
        return [world.look() for world in self.vector.worlds]

    def _owners(self, name: str, indices: Any) -> list[object]:
        """A name is each world's, if worlds have it, or else the vector's."""
        worlds = [self.vector.worlds[index] for index in self._get_indices(indices)]
        return [world if name in dir(world) else self.vector for world in worlds]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(owner, attr_name) for owner in self._owners(attr_name, indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        for owner in self._owners(attr_name, indices):
            setattr(owner, attr_name, value)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any) -> list[Any]:
        return [method(*arguments, **keywords) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
