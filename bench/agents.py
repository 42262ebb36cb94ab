"""Steps of the flood task from Python, through the vector environment on one core."""

import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from rig import HERE, Case, Failure, Figures, Rig, output_of

WORLDS = 8
TOUCH = ("senses.body=false", "senses.touch=true", *(
    f"senses.{sense}=false" for sense in ("warmth", "pressure", "smell", "position", "color", "depth", "blocks")))
EYE = (*TOUCH, "senses.color=true", "senses.depth=true", "senses.blocks=true", "senses.width=64", "senses.height=64")

DRIZZLE = (*TOUCH, "rule.spring.rate=0.002")

# Of the steps, the least share in which water must move.
LEAST_MOVING = 0.8


def run_steps(rig: Rig, work: str, count: int, settings: tuple[str, ...]) -> Figures:
    """The package takes the library from the `build` beside its folder, so a copy is put beside the one to time."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(rig.source / "python/hexworld", Path(folder, "python/hexworld"))
        Path(folder, "build").symlink_to(rig.build)
        script = shutil.copy(HERE / "steps.py", Path(folder, "python"))
        return output_of(sys.executable, script, work, str(2 if rig.small else WORLDS), str(count), *settings)


def watch_water(rig: Rig, steps: int, settings: tuple[str, ...]) -> Figures:
    figures = run_steps(rig, "water", steps, settings)
    if figures["moving_share"] < LEAST_MOVING:
        raise Failure(f"agents: water moved in only {figures['moving_share']:.0%} of the flood task's steps")
    return figures


def need_gymnasium(part: str) -> None:
    if not find_spec("gymnasium"):
        raise Failure(f"{part}: {sys.executable} has no Gymnasium; `./dev bench {part}` fetches it")


def cases(rig: Rig) -> list[Case]:
    need_gymnasium("agents")
    steps, resets = (20, 2) if rig.small else (1000, 100)
    return [Case("touch", lambda: run_steps(rig, "step", steps, TOUCH), world="flood"),
            Case("eye", lambda: run_steps(rig, "step", steps, EYE), world="flood", most_rounds=3),
            Case("touch water", lambda: watch_water(rig, steps, TOUCH), world="flood", most_rounds=1),
            Case("drizzle", lambda: run_steps(rig, "step", steps, DRIZZLE), world="drizzle"),
            Case("drizzle water", lambda: watch_water(rig, steps, DRIZZLE), world="drizzle", most_rounds=1),
            Case("reset", lambda: run_steps(rig, "reset", resets, TOUCH))]
