"""What the single and the vector environment have in common: spaces, options, and Python's own reward."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from gymnasium import spaces

from ._arguments import no_such
from ._senses import Observation, observed
from ._world import Outcome, World

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 15}

# Plain numbers, since NumPy compares with an enum slowly.
WON, LOST, OUT_OF_TIME = int(Outcome.WON), int(Outcome.LOST), int(Outcome.OUT_OF_TIME)


class Transition(NamedTuple):
    """One step of one world, as a reward function gets it."""

    world: World
    """As it stands after the step."""
    before: Observation
    action: int
    after: Observation
    reward: float
    """The config's."""
    outcome: Outcome


Reward: TypeAlias = Callable[[Transition], float]


def check_settings(reward: Reward | None, render_mode: str | None) -> None:
    if reward is not None and not callable(reward):
        raise TypeError(f"reward must be a function of a hexworld.Transition, not {reward!r}")
    if render_mode is not None and render_mode not in METADATA["render_modes"]:
        raise no_such("render mode", render_mode, METADATA["render_modes"])


def check_options(options: dict[str, Any] | None, *known: str) -> dict[str, Any]:
    for key in options or {}:
        if key not in known:
            raise no_such("option", key, known)
    return options or {}


def observation_space(world: World) -> spaces.Dict:
    if len(world.agents) != 1:
        raise ValueError(f"{world._config} has {len(world.agents)} [agent.NAME] sections, and an environment needs "
                         "one; hexworld.World takes any number")
    return spaces.Dict({sense.name: sense.space() for sense in observed(world._senses)})
