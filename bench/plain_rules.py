"""Worlds full of a rule as a user would write it, built with `hexworld build`: with its kernels, and without."""

import subprocess
from functools import partial
from pathlib import Path

from rig import HERE, ROOT, Case, Failure, Figures, Rig, Scene, instruction_sets

SOURCES = {"wireworld": ROOT / "examples/wireworld.c", "life": HERE / "rules/life.c",
           "cyclic": HERE / "rules/cyclic.c", "gnats": HERE / "rules/gnats.c"}
TICKS = 32

# Of the cells, the least share that the last tick must move.
LEAST_BUSY = 0.05


def build(rig: Rig, source: Path) -> Path:
    plugin = rig.build / "bench-rules" / source.with_suffix(".so").name
    plugin.parent.mkdir(exist_ok=True)
    subprocess.run([rig.program, "build", source, "--output", plugin], check=True)
    return plugin


def watch_last_tick(rig: Rig, name: str, scene: Scene) -> Figures:
    figures = rig.bench(Scene(scene.config, 1, scene.settings), f"--warmup={scene.ticks - 1}")
    x, y, z = figures["size"]
    figures["busy_share"] = figures["commits"] / (x * y * z)
    if figures["busy_share"] < LEAST_BUSY:
        raise Failure(f"plain: only {figures['busy_share']:.1%} of the cells of `{name}` move in its last tick")
    return figures


def cases(rig: Rig) -> list[Case]:
    found = []
    for name, source in SOURCES.items():
        scene = Scene(HERE / f"rules/{name}.ini", TICKS, (f"rule.{name}.file={build(rig, source)}",))
        scene = scene.changed("world.size=40 20 20") if rig.small else scene
        found += [rig.case(f"{name} {simd} {kernels}", scene.on(1, simd).changed(f"engine.row_kernels={kernels}"),
                           world=name, most_rounds=3)
                  for simd in instruction_sets() for kernels in ("true", "false")]
        found.append(Case(f"{name} last", partial(watch_last_tick, rig, name, scene), world=name, most_rounds=1))
    return found
