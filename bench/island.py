"""The large island, with an observer over its river: flat out, and at a daemon's own pace."""

import time

from rig import ROOT, Case, Failure, Figures, Rig, Scene

# Each is a multiple of the slowest ring's period, so that every ring has its share.
WARMUP, TICKS = 64, 256
LARGE = Scene(ROOT / "config/large/large-island.ini", TICKS), "1024 80 1020"
SMALL = Scene(ROOT / "config/island.ini", 8, ("focus.radius=1",)), "64 36 68"


def time_daemon(rig: Rig, scene: Scene, observer: str) -> Figures:
    with rig.serve(scene) as daemon:
        if not daemon.call("observe", at=observer)["focus"]:
            raise Failure(f"{scene.config} has no [focus]")
        daemon.call("step", ticks=WARMUP)
        rate = daemon.call("state")["rate"]
        first, start = daemon.call("resume")["tick"], time.perf_counter()
        time.sleep(scene.ticks / rate)
        ticks, seconds = daemon.call("pause")["tick"] - first, time.perf_counter() - start
        return {"seconds": seconds / max(ticks, 1), "rate": rate, "peak_memory_bytes": daemon.peak_memory()}


def cases(rig: Rig) -> list[Case]:
    scene, observer = SMALL if rig.small else LARGE
    scene = scene.on(2)
    return [rig.case("flat out", scene, f"--warmup={WARMUP}", f"--observer={observer}", most_rounds=2),
            Case("daemon", lambda: time_daemon(rig, scene, observer), most_rounds=2)]
