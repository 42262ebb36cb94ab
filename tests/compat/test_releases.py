"""What was built for an earlier release still works."""

import ctypes
import json
import re
import shutil
import subprocess
from pathlib import Path

import hexworld
import pytest
from harness import ROOT, Daemon, plain_only, write
from gym_episodes import yard
from scenes import ENGINE_SETTINGS
from lively_scene import BUSY, KEPT, SCENE, essence, kill, named, query, replay

FROZEN = ROOT / "tests/compat/released"
REVISION = int(re.search(r"HEX_ABI = (\d+)", (ROOT / "core/include/hexworld/plugin.h").read_text())[1])
RELEASED = json.loads((FROZEN / "hashes.json").read_text())  # renewed only with a change of physics

SURVEYED = """\
[world]
size = 40 20 18
seed = 5
[plugins]
path = {}
[rule.survey]
depth = 7
[rule.water]
[block.slate]
tag.grit = 11
[shape.pool]
block = water
box = 0 0 0 39 5 17
impurity = dust 9
[shape.probes]
block = probe
box = 0 0 0 39 19 17
density = 0.1
[shape.slates]
block = slate
box = 0 0 0 39 19 17
density = 0.1
heat = 50
impurity = soot 5
[shape.grains]
block = grain
box = 0 10 0 39 19 17
density = 0.2
"""


@pytest.mark.parametrize("revision", range(1, REVISION + 1))
def test_a_plugin_built_with_a_released_header_does_what_it_does_with_today_s(build, revision):
    """The host follows today's header, so any change to a layout or a meaning tells the two builds apart."""
    results = []
    for name, headers in (("old", FROZEN / f"abi{revision}"), ("new", ROOT / "core/include")):
        assert (headers / "hexworld/plugin.h").exists(), "copy the headers of a new revision into tests/compat/released"
        Path(name).mkdir()
        subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-Wno-psabi", f"-DREVISION={revision}", f"-I{headers}",
                        FROZEN / "survey.c", "-o", f"{name}/survey.so"], check=True)
        config = write("scene.ini", SURVEYED.format(name))
        for setting in ("simd=auto", "simd=scalar", "row_kernels=false"):
            report = build.run(config, 12, "--set", f"engine.{setting}")
            results.append((report["hash"], report["counters"], report["commits"]))
    assert results == results[:1] * 6 and results[0][1]["visits"] > 1000


def test_water_leaves_its_state_to_other_rules(build):
    config = write("scene.ini", "[world]\nsize = 20 12 20\n[rule.water]\n"
                   "[shape.tower]\nblock = water\nprism = 10 2 10 2 9\nstate = 77\n")
    assert {cell["state"] for cell in build.cells(config, 200).values()} == {"77"}


def test_a_world_of_format_1_opens_whole(build):
    """It was killed with an edit in its journal, and has a checkpoint. The file is never made again."""
    shutil.copy(FROZEN / "format1.hexworld", "w.hexworld")
    empty = write("scene.ini", "[world]\nsize = 1 1 1\n")
    expected = json.loads((FROZEN / "format1.json").read_text())
    daemon = Daemon(build, empty, "--paused", *KEPT)
    assert essence(daemon.status()) == expected["latest"] and named(daemon) == [{"name": "é", "tick": 4}]
    daemon.call("rewind", name="é")
    assert essence(daemon.status()) == expected["checkpoint"]


def test_a_world_of_format_2_opens_whole_with_its_waves(build):
    """It was killed with two edits in its journal, and has a checkpoint. The hashes take in the surface records."""
    shutil.copy(FROZEN / "format2.hexworld", "w.hexworld")
    expected = json.loads((FROZEN / "format2.json").read_text())
    assert query("PRAGMA user_version") == [(2,)]
    daemon = Daemon(build, write("scene.ini", "[world]\nsize = 1 1 1\n[rule.water]\n"), "--paused", *KEPT)
    assert essence(daemon.status()) == expected["latest"] and named(daemon) == [{"name": "surge", "tick": 12}]
    assert daemon.call("cell", at=expected["probe"])["flow"] == expected["flow"] != [0, 0]
    daemon.call("rewind", name="surge")
    assert essence(daemon.status()) == expected["checkpoint"]
    assert query("PRAGMA user_version") == [(3,)]


@pytest.mark.parametrize("config", [SCENE + "[rule.evaporate]\n", "[world]\nsize = 1 1 1\n"], ids=["more", "none"])
def test_a_world_that_the_first_release_left_with_its_log_has_its_answered_edits_under_any_config(build, config):
    """After its last save it ran 40 ticks, and then its water was made rock. Its plugins are in no cache, so today's
    water stands in for those ticks, and does not end in the same cells."""
    for ending in ("", "-wal"):
        shutil.copy(FROZEN / f"killed1.hexworld{ending}", f"w.hexworld{ending}")
    expected = json.loads((FROZEN / "killed1.json").read_text())
    said = build.call("export", "w.hexworld", "-o", "w.obj").stderr
    assert "recovered 2 inputs" in said and "the ticks between them may have run otherwise" in said
    found = build.run(write("scene.ini", config), 0, *KEPT)
    assert found["tick"] == expected["tick"] and not found["counts"].get("water")
    assert found["counts"]["sand"] == expected["counts"]["sand"]
    assert found["counts"]["rock"] - found["counters"]["sprung"] == \
        expected["counts"]["rock"] - expected["counters"]["sprung"]
    assert query("PRAGMA journal_mode") == [("delete",)] and not Path("w.hexworld-wal").exists()
    assert build.run("scene.ini", 0, "--world", "w.hexworld.original")["hash"] == found["hash"]


def forget_physics():
    """Makes the world's saves as those of format 1, which do not say what physics they ran under."""
    digest = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    digest.argtypes, digest.restype = (ctypes.c_char_p, ctypes.c_size_t), ctypes.c_int64
    for id, text in query("SELECT id, about FROM saves"):
        about = json.loads(text)
        del about["settings"]["physics"]
        data = json.dumps(about).encode()
        query("UPDATE saves SET about = ?, checksum = ? WHERE id = ?", data.decode(), digest(data, len(data)), id)
    query("PRAGMA user_version = 1")


def test_ticks_of_other_physics_are_recovered_with_a_warning_but_replayed_only_to_a_saved_hash(build, serve):
    daemon = serve(write("scene.ini", BUSY), "--paused", *KEPT)
    daemon.call("step", ticks=5)
    daemon.call("checkpoint", name="a")
    saved = daemon.status()
    daemon.call("step", ticks=3)
    daemon.call("paint", block="water", sphere=[40, 25, 9, 3])
    end = daemon.status()
    kill(daemon)
    forget_physics()
    assert replay(build, "--tick", 5)["hash"] == saved["hash"]
    assert "tick 8 cannot be replayed, since it ran under the physics of another release" in \
        build.refusal("replay", "w.hexworld")
    done = build.call("run", "scene.ini", "--ticks", 0, "--json", *KEPT)
    assert json.loads(done.stdout)["hash"] == end["hash"] and "the physics of another release" in done.stderr
    assert query("PRAGMA user_version") == [(3,)] and replay(build)["hash"] == end["hash"]


@plain_only
def test_a_snapshot_of_version_1_is_restored(build):
    world = hexworld.World(yard())
    world.restore((FROZEN / "snapshot1.bin").read_bytes())
    assert (world.tick, world.hash) == (5, 0xd3afa2358d09a598)


@plain_only
def test_a_snapshot_of_version_3_is_restored_with_its_waves(build):
    world = hexworld.World(yard())
    world.restore((FROZEN / "snapshot3.bin").read_bytes())
    assert (world.tick, world.hash) == (20, 0x3b55402d3d4302f)


HAND_KERNEL = """
static void rise(hex_site *site) { hex_swap(site, HEX_UP); }
HEX_KERNEL(sink, row) { hex_row_swap(row, hex_lanes_of(HEX_TO_DOWN)); }
HEX_PLUGIN(.block = "wall", .execute = rise, .kernel = &sink);
"""


@pytest.mark.parametrize("revision", [1, 2])
def test_a_plugin_with_a_hand_written_kernel_loads_and_runs_its_execute(build, revision):
    source = write("old.c", f"#include <hexworld/plugin.h>{HAND_KERNEL}")
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-Wno-psabi", f"-I{FROZEN}/abi{revision}", source, "-o",
                    "built.so"], check=True)
    config = write("scene.ini", "[world]\nsize = 9 9 9\n[block.wall]\n[rule.old]\nfile = ./built.so\n"
                   "[shape.one]\nblock = wall\nbox = 4 4 4 4 4 4\n")
    assert build.where("wall", config, 2) == {(4, 6, 4)}


@plain_only
def test_a_source_with_a_hand_written_kernel_is_told_what_to_delete(build):
    done = build.call("build", write("old.c", f"#include <hexworld/plugin.h>{HAND_KERNEL}"))
    first = next(line for line in done.stderr.splitlines() if "error" in line)
    assert done.returncode == 1 and re.search(r"old\.c:3:.*delete this HEX_KERNEL.*\.kernel", first), done.stderr


@plain_only
@pytest.mark.parametrize("config", RELEASED["hashes"])
def test_a_shipped_scene_gives_its_released_hash_under_every_engine_setting(build, thorough, config):
    for setting in ("threads=1", *ENGINE_SETTINGS) if thorough else ("threads=2",):
        found = build.run(ROOT / config, RELEASED["ticks"], "--set", f"engine.{setting}")["hash"]
        assert found == RELEASED["hashes"][config], setting
