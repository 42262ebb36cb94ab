"""The flood scene: alone, and in a daemon that saves it and feeds it to a client."""

import json
import subprocess
import time

from rig import HERE, Case, Failure, Figures, Rig, Scene, has_avx512

FLOOD = Scene(HERE / "flood.ini", 300)
SMALL = Scene(FLOOD.config, 40, ("world.size=128 32 32", "shape.reservoir.box=0 4 0 31 27 31",
                                 "shape.beach.box=48 4 0 55 11 31", "shape.timber.box=72 4 8 95 7 23",
                                 "shape.flames.box=72 8 8 95 8 23"))

# At the default of 30, the run would be over before its first save.
SAVE_INTERVAL = 2


def time_daemon(rig: Rig, scene: Scene) -> Figures:
    scene = scene.changed(f"daemon.save_interval={SAVE_INTERVAL}")
    with rig.serve(scene, kept=True) as daemon:
        command = [str(rig.build / "bench/subscriber"), str(daemon.path), str(scene.ticks)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as client:
            try:
                assert client.stdout
                if client.stdout.readline() != "ready\n":
                    raise Failure("the client did not get the world")
                start = time.perf_counter()
                daemon.call("step", ticks=scene.ticks)
                seconds = time.perf_counter() - start
                saved_tick = daemon.call("state")["world"]["saved_tick"]
                taken = json.loads(client.communicate(timeout=60)[0] or "{}")
            finally:
                client.kill()
        status, names = daemon.call("status"), {block["id"]: block["name"] for block in daemon.call("blocks")}
    counts = {names.get(int(id)): count for id, count in taken.pop("counts", {}).items()}
    if counts != {name: count for name, count in status["counts"].items() if count}:
        raise Failure(f"the client ended with the blocks {counts}, and the daemon with {status['counts']}")
    if status["world"]["error"]:
        raise Failure(status["world"]["error"])
    return {"seconds": seconds, "ticks": scene.ticks, "hash": status["hash"], "saved_tick": saved_tick, **taken}


def cases(rig: Rig) -> list[Case]:
    scene = SMALL if rig.small else FLOOD
    return [rig.case("2 avx2", scene.on(2), world="flood"),
            Case("daemon", lambda: time_daemon(rig, scene.on(2)), world="flood"),
            *[rig.case("2 avx512", scene.on(2, "avx512"), world="flood")] * has_avx512(),
            rig.case("1 avx2", scene.on(1), world="flood", most_rounds=2)]
