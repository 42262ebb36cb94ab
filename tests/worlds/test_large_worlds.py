"""Large worlds: what they take of memory, and that threads and packing change none of their cells."""

import re
from pathlib import Path

import pytest
from harness import ROOT, plain_only, write

ISLAND = ROOT / "config/large/large-island.ini"

HILLS = """
[world]
size = 1024 64 512
[rule.sand]
[block.rock]
[block.grass]
[shape.rock]
block = rock
terrain = 0 0 0 1023 60 511
scale = 30
[shape.grass]
block = grass
terrain = 0 0 0 1023 60 511
scale = 30
top = 1
state = 9
"""


def resident_mebibytes(daemon, field="VmRSS"):
    return int(re.search(field + r":\s*(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) / 1024


@plain_only
def test_a_world_that_sleeps_gives_back_most_of_its_memory_and_wakes_as_it_was(build, serve):
    config = write("hills.ini", HILLS)
    daemon = serve(config, "--paused", "--world", "hills.world")
    built, before = resident_mebibytes(daemon), daemon.status()["hash"]
    daemon.call("step", ticks=1)
    daemon.call("checkpoint", name="asleep")
    assert resident_mebibytes(daemon) < built / 2

    daemon.call("paint", block="sand", box="0 62 0 200 62 100", density="0.1")
    daemon.call("step", ticks=70)
    assert daemon.status()["hash"] != before
    daemon.call("undo")
    assert daemon.status()["hash"] == before
    daemon.call("rewind", name="asleep")
    assert daemon.status()["hash"] == before


@plain_only
@pytest.mark.slow
def test_the_large_island_is_the_same_everywhere_and_fits_in_a_gibibyte(serve):
    daemon = serve(ISLAND, "--paused", "--set", "engine.threads=3")
    daemon.call("step", ticks=20)
    assert daemon.status()["hash"] == "2d04cf5c993821c7"
    assert resident_mebibytes(daemon, "VmHWM") < 700
