"""The viewer's mesher, on one thread."""

from rig import HERE, ROOT, Case, Figures, Rig, Scene, output_of

ISLAND = Scene(ROOT / "config/island.ini", 300)  # so that its river runs
TERRAIN = Scene(HERE / "terrain.ini", 0)


def time_scene(rig: Rig, scene: Scene) -> Figures:
    with rig.serve(scene.changed("world.size=64 48 64") if rig.small else scene) as daemon:
        if scene.ticks:
            daemon.call("step", ticks=scene.ticks)
        return output_of(rig.build / "viewer/bench-mesher", daemon.path)


def cases(rig: Rig) -> list[Case]:
    return [Case("island", lambda: time_scene(rig, ISLAND)), Case("terrain", lambda: time_scene(rig, TERRAIN))]
