"""A wave goes on as it would have, after each way of keeping a world."""

import hexworld
import pytest
from harness import plain_only, write
from lively_scene import KEPT, kill, replay

WAVE = """\
[world]
size = 70 20 21
[rule.water]
[rule.sand]
[impurity.ink]
[shape.lake]
block = water
box = 0 0 0 24 17 20
[shape.stain]
impurity = ink 9
box = 20 0 0 24 17 20
[shape.heap]
block = sand
prism = 36 0 10 2 1
"""
MIDDLE, END = 25, 60


@pytest.fixture
def unbroken(build):
    """The hash at the end of a run that nothing interrupts."""
    return build.run(write("scene.ini", WAVE), END)["hash"]


def finish(daemon):
    daemon.call("step", ticks=END - daemon.status()["tick"])
    return daemon.status()["hash"]


def test_after_a_save_and_in_a_replay(build, unbroken):
    middle = build.run("scene.ini", MIDDLE, *KEPT)["hash"]
    assert build.run("scene.ini", END - MIDDLE, *KEPT)["hash"] == unbroken
    assert (replay(build, "--tick", MIDDLE)["hash"], replay(build)["hash"]) == (middle, unbroken)


def test_after_an_undo_and_a_rewind(serve, unbroken):
    daemon = serve("scene.ini", "--paused", *KEPT)
    daemon.call("step", ticks=MIDDLE)
    daemon.call("checkpoint", name="wave")
    daemon.call("paint", block="sand", box=[30, 0, 0, 33, 9, 20])
    daemon.call("undo")
    assert finish(daemon) == unbroken
    daemon.call("rewind", name="wave")
    assert finish(daemon) == unbroken


def test_after_a_kill(serve, unbroken):
    daemon = serve("scene.ini", "--paused", *KEPT)
    daemon.call("step", ticks=MIDDLE)
    daemon.call("paint", block="air", box=[69, 19, 0, 69, 19, 0])
    kill(daemon)
    assert finish(serve("scene.ini", "--paused", *KEPT)) == unbroken


@plain_only
def test_after_a_snapshot_is_restored_in_another_world(unbroken):
    with hexworld.World("scene.ini") as world, hexworld.World("scene.ini") as other:
        world.step(MIDDLE)
        other.step(7)
        other.restore(world.snapshot())
        other.step(END - MIDDLE)
        assert other.hash == int(unbroken, 16)
