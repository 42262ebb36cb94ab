"""Reloads of water's rule under the running island."""

import random
import select
import statistics
import tempfile
import time
from pathlib import Path

from rig import ROOT, Case, Daemon, Figures, Rig, Scene

RELOADS = 50


def time_reload(daemon: Daemon, plugin: Path, code: bytes) -> tuple[float, float, float]:
    """Seconds to the end of the first tick under the new code, in the swap, and in the longest stall on the way."""
    waits = []

    def tick() -> int:
        time.sleep(0.0005)
        asked = time.perf_counter()
        now = int(daemon.call("observe")["tick"])
        waits.append(time.perf_counter() - asked)
        return now

    time.sleep(0.1 + 0.05 * random.random())  # so that the change falls anywhere between two ticks
    plugin.write_bytes(code)
    start = time.perf_counter()
    while not (select.select([daemon.log], [], [], 0)[0] and b"[rule.water] loaded" in daemon.log.readline()):
        tick()
    swapped_at = tick()
    while tick() == swapped_at:
        pass
    return time.perf_counter() - start, daemon.call("status")["reload_seconds"], max(waits)


def time_reloads(rig: Rig) -> Figures:
    code = (rig.build / "plugins/water.so").read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder, "water.so")
        plugin.write_bytes(code)
        with rig.serve(Scene(ROOT / "config/island.ini", 0, (f"plugins.path={folder}",))) as daemon:
            daemon.call("step", ticks=60)
            daemon.call("resume")
            times = [time_reload(daemon, plugin, code) for _ in range(2 if rig.small else RELOADS)]
    spreads = {name: {"median": statistics.median(column), "worst": max(column)}
               for name, column in zip(("latency", "swap", "stall"), zip(*times))}
    return {"seconds": spreads["latency"]["median"], **spreads}


def cases(rig: Rig) -> list[Case]:
    return [Case("water", lambda: time_reloads(rig), most_rounds=1)]
