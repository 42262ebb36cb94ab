"""Four hundred reloads under a running viewer, a third of them broken."""

import itertools
import os
import random
import re
import time
from pathlib import Path

import pytest
from harness import wait_for, write
from reloadable_rule import FAULTS, marker, relink, rename_over, state, unloadable_files
from viewing import close, open_viewer

# The marked cell is sealed in the ground. Above it, water that is stirred now and then keeps the viewer at work.
SCENE = """\
[world]
size = 32 24 16
[daemon]
rate = 100
[plugins]
path = plugins
time_limit = 1
[rule.water]
[rule.mark]
[block.wall]
[block.rock]
[shape.ground]
block = rock
box = 0 0 0 31 7 15
[shape.dot]
block = wall
sphere = 4 4 4 0
"""
PLUGIN = Path("plugins/mark.so")


def overwrite(data):
    PLUGIN.write_bytes(data)


def unlink_and_write(data):
    PLUGIN.unlink(missing_ok=True)
    PLUGIN.write_bytes(data)


def link_to(data):
    rename_over("target.so", data)
    relink("../target.so", PLUGIN)


WAYS = [overwrite, unlink_and_write, link_to, lambda data: rename_over(PLUGIN, data)]


def broken_versions():
    """Each kind in turn, for ever. Those that take the whole time limit come up in every tenth round only."""
    kinds = [(None, "no mark.so"), *unloadable_files().values()]
    kinds += [(marker("bad.so", 99, extra, before).read_bytes(), cause) for extra, before, cause in FAULTS.values()]
    for lap in itertools.count():
        yield from (kind for kind in kinds if lap % 10 == 0 or "hung" not in kind[1])


def footprint(daemon):
    """Resident kB, mappings and descriptors, once the last file's events have died down."""
    daemon.call("reload")
    process = Path(f"/proc/{daemon.process.pid}")
    resident = int(re.search(r"VmRSS:\s*(\d+)", (process / "status").read_text())[1])
    # A late event may have it read a file just now, so the descriptors are the fewest of several counts.
    descriptors = min((time.sleep(0.05), len(os.listdir(process / "fd")))[1] for _ in range(10))
    return resident, len((process / "maps").read_text().splitlines()), descriptors


@pytest.mark.slow
def test_the_daemon_lives_loses_no_cell_and_does_not_grow(build, serve, display):
    is_plain = build.folder.name == "build"
    sound = [marker("good.so", number).read_bytes() for number in (1, 2, 3)]
    broken, chance = broken_versions(), random.Random(4)
    marker(PLUGIN, 0)
    daemon = serve(write("scene.ini", SCENE))
    viewer = open_viewer(build)
    wait_for(lambda: Path("meshes.log").read_text())
    water, footprints = 0, []
    for number in range(400 if is_plain else 48):
        if number % 25 == 0:
            # One stroke, or the history for undo would grow.
            water += daemon.call("paint", block="water", replace="air", sphere="16 21 8 2", stroke="rain")["painted"]
        data, cause = next(broken) if number % 3 == 2 else (sound[number % 3], None)
        PLUGIN.unlink() if data is None else chance.choice(WAYS)(data)
        if cause:
            wait_for(lambda: cause in (daemon.rule("mark")["error"] or ""))
        wait_for(lambda: state(daemon) == min(number % 3 + 1, 2))
        counts = daemon.status()["counts"]
        assert (counts["water"], counts["wall"], counts["rock"]) == (water, 1, 32 * 8 * 16 - 1)
        if number % 99 == 97:
            footprints.append(footprint(daemon))
    assert viewer.poll() is None and daemon.rule("mark")["enabled"]
    close(viewer)
    if is_plain:
        print("resident kB, mappings, descriptors:", footprints)
        first, last = footprints[1], footprints[-1]
        assert last[0] <= first[0] + 256 and last[1] <= first[1] + 8 and last[2] == first[2], footprints
