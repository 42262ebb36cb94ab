"""Faults that users report in similar programs, where no test of an element rules them out already."""

import os
import shutil
import signal
import time
from pathlib import Path

from harness import cpu_ticks, wait_for
from scenes import box, prism


def dam(scene):
    scene.load("air", "water", "sand", "wood", "fire")
    scene.paint("air", box(0, 0, 0, 39, 17, 7))
    scene.paint("water", box(0, 0, 0, 9, 15, 7), heat=35)
    scene.paint("sand", box(15, 8, 2, 18, 14, 5))
    scene.paint("wood", box(30, 0, 2, 35, 8, 5))
    scene.paint("fire", box(30, 9, 2, 35, 9, 5))
    return scene.write()


def test_water_that_is_loaded_in_mid_air_starts_to_fall_on_the_first_tick(scene):
    scene.load("water")
    scene.paint("air", prism(3, 0, 20))
    scene.paint("water", prism(2, 11, 11))
    assert [scene.run(ticks).where("water") for ticks in (5, 6)] == [prism(2, 11, 11), prism(2, 10, 10)]


def test_water_that_is_painted_into_a_sleeping_world_starts_to_fall_on_the_next_tick(scene, serve):
    scene.load("water")
    scene.paint("air", prism(3, 0, 20))
    daemon = serve(scene.write(), "--paused")
    daemon.call("step", ticks=100)
    daemon.call("paint", block="water", sphere=[*scene.place((0, 11, 0)), 0])
    daemon.call("step", ticks=6)
    assert daemon.call("cell", at=scene.place((0, 10, 0)))["block"] == "water"


def test_water_that_hung_while_its_rule_was_off_falls_and_levels_after_a_reload(scene, serve):
    scene.configure("[rule.water]\nenabled = false")
    scene.paint("air", box(0, 0, 0, 0, 20, 0) | box(9, 0, 0, 9, 20, 0))
    scene.paint("air", box(0, 0, 0, 9, 0, 0) | box(0, 20, 0, 9, 20, 0))
    scene.paint("water", box(0, 2, 0, 0, 19, 0))
    config = Path(scene.write())
    daemon = serve(config, "--paused")
    daemon.call("step", ticks=100)
    assert daemon.status()["at_rest"]
    config.write_text(config.read_text().replace("enabled = false", ""))
    daemon.call("reload")
    daemon.call("step", ticks=1000)
    left, right = ([daemon.call("cell", at=scene.place((q, y, 0)))["block"] for y in range(20)] for q in (0, 9))
    assert daemon.status()["at_rest"] and abs(left.count("water") - right.count("water")) <= 1
    assert left[:4] == right[:4] == ["water"] * 4


def test_reloads_in_mid_flood_change_nothing(build, scene, serve):
    scene.configure("[plugins]\npath = .")
    shutil.copy(build.plugin("water"), "water.so")
    config = dam(scene)
    daemon = serve(config, "--paused")
    for _ in range(3):
        daemon.call("step", ticks=10)
        with open("water.so", "ab") as plugin:
            plugin.write(b"\0")
        daemon.call("reload")
    daemon.call("step", ticks=30)
    assert daemon.rule("water")["generation"] == 4
    assert daemon.status()["hash"] == build.run(config, 60)["hash"]


def test_a_daemon_that_is_starved_of_time_skips_no_rule(build, scene, serve):
    config = dam(scene)
    daemon = serve(config, "--paused", "--set", "daemon.rate=1000", "--set", "engine.threads=4")
    os.sched_setaffinity(daemon.process.pid, [min(os.sched_getaffinity(0))])
    daemon.call("resume")
    while daemon.status()["tick"] < 60:
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(0.03)
        daemon.process.send_signal(signal.SIGCONT)
        time.sleep(0.005)
    tick = daemon.call("pause")["tick"]
    assert daemon.status()["hash"] == build.run(config, tick)["hash"]


def test_finite_water_stops_being_simulated(scene, serve):
    scene.load("water")
    scene.paint("air", prism(9, 0, 12))
    scene.paint("water", prism(3, 0, 10))
    daemon = serve(scene.write(), "--set", "daemon.rate=1000")
    wait_for(lambda: daemon.status()["at_rest"])
    daemon.call("step", ticks=2)
    assert daemon.status()["awake_chunks"] == 0
    tick, used = daemon.call("resume")["tick"], cpu_ticks(daemon.process)
    time.sleep(0.3)
    assert cpu_ticks(daemon.process) - used <= 2 and daemon.status()["tick"] == tick


def test_seed_0_is_a_seed_like_any_other(scene):
    dam(scene)
    first, again, other = (scene.run(20, f"world.seed={seed}", cells=False).hash for seed in (0, 0, 1))
    assert first == again != other
