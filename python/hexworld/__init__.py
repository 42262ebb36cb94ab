"""A world of hexagonal prisms for learners. Importing this registers its Gymnasium environments."""

import gymnasium

from ._cells import CELL
from ._env import Env
from ._episodes import Transition
from ._library import Error
from ._vector import VectorEnv
from ._world import Outcome, World

__all__ = ["CELL", "Env", "Error", "Outcome", "Transition", "VectorEnv", "World"]
__version__ = "0.1.0"  # meson.build's, as a test makes sure


def _register(name: str, **defaults: str) -> None:
    gymnasium.register(f"hexworld/{name}-v0", "hexworld:Env", vector_entry_point="hexworld:VectorEnv", kwargs=defaults)


_register("Scent", config="tasks/scent")
_register("Fire", config="tasks/fire")
_register("Flood", config="tasks/flood")
_register("Task")
