"""This build beside the last release with hand-written kernels: the same work on each in turn."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import agents
import flood
import island
from rig import RELEASE, ROOT, Case, Failure, Figures, Rig, Scene, instruction_sets

SCENE_TICKS = 300
# Where water moves, wind blows, or heat or scent spreads, the release had other physics. All else must give its hash.
OTHER_PHYSICS = ("flood", "castaway", "dam", "forest-fire", "island", "large-island", "tasks/fire", "tasks/flood",
                 "tasks/scent", "volcano", "water-cycle")
Work = Callable[[Rig, str], Figures]  # takes the instruction set


def build_release() -> Path:
    """A checkout of it, with a `build` folder."""
    folder = ROOT / f"build-{RELEASE}"
    if not (folder / "build/build.ninja").exists():
        print(f"bench: building release {RELEASE} in {folder}", file=sys.stderr)
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], stdout=subprocess.PIPE)
        if archive.returncode:
            raise Failure(f"release: git has no commit {RELEASE} here; fetch the whole history, or give --release")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        subprocess.run(["meson", "setup", "build", "-Dviewer=disabled", "-Dtests=disabled"], cwd=folder, check=True,
                       stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", folder / "build", "--quiet"], check=True, stdout=sys.stderr)
    return folder


def time_scene(scene: Scene, threads: int, options: tuple[str, ...], rig: Rig, simd: str) -> Figures:
    """Each reads its own checkout's copy of the config, since that names the checkout's plugins."""
    own = Scene(rig.source / scene.config.relative_to(ROOT), scene.ticks, scene.settings)
    return rig.bench(own.on(threads, simd), *options)


def time_step(rig: Rig, simd: str) -> Figures:
    figures = agents.run_steps(rig, "step", 20 if rig.small else 1000, (*agents.TOUCH, f"engine.simd={simd}"))
    return {**figures, "ticks": figures["count"]}


def works(rig: Rig, old: Rig) -> dict[str, Work]:
    found: dict[str, Work] = {
        f"flood, {title}": partial(time_scene, flood.SMALL if rig.small else flood.FLOOD, threads, ())
        for threads, title in ((1, "one thread"), (2, "two threads"))}
    for config in sorted([*old.source.glob("config/*.ini"), *old.source.glob("config/tasks/*.ini")]):
        name = config.relative_to(old.source / "config")
        scene = Scene(ROOT / "config" / name, 3 if rig.small else SCENE_TICKS)
        found[str(name.with_suffix(""))] = partial(time_scene, scene, 1, ())
    large, observer = island.SMALL if rig.small else island.LARGE
    found["large-island, two threads"] = partial(
        time_scene, large, 2, (f"--warmup={island.WARMUP}", f"--observer={observer}"))
    return found | {"tasks/flood, an agent's step": time_step}


def cases(rig: Rig) -> list[Case]:
    agents.need_gymnasium("release")
    source = rig.release or build_release()
    old = Rig(source / "build", rig.small, source=source)
    if not old.program.exists():
        raise Failure(f"release: there is no {old.program}; --release takes a checkout of {RELEASE} that is built")
    return [Case(f"{name} {simd} {age}", partial(work, each, simd),
                 world=f"{name} {age}" if name.split(",")[0] in OTHER_PHYSICS else name)
            for name, work in works(rig, old).items() for simd in instruction_sets()
            for age, each in (("old", old), ("new", rig))]
