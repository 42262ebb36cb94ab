"""Follows each of the README's suggestions, in a copy of the checkout's scenes and plugins."""

import random
import re
import shlex
import shutil
from pathlib import Path

import hexworld
import numpy as np
import pytest
from harness import ROOT, plain_only, wait_for, write

pytestmark = plain_only

README = (ROOT / "README.md").read_text()
BRUSH = int(re.search(r"\(hex_brush\)\{\s*\.radius = (\d+)", (ROOT / "viewer/ui/tools/brush.c").read_text())[1])


@pytest.fixture
def island(serve):
    shutil.copytree(ROOT / "config", "config")
    shutil.copytree(ROOT / "plugins", "plugins", ignore=shutil.ignore_patterns("*.so"))
    return serve("config/island.ini", "--paused")


def places_on(block, count):
    """Where clicks on it from above land."""
    with hexworld.World("island") as world:
        blocks, wanted = world.cells()["block"], world.blocks[block]
    above = blocks.shape[1] - np.argmax(blocks[:, ::-1] != 0, axis=1)
    columns = np.argwhere(np.take_along_axis(blocks, above[:, None] - 1, 1)[:, 0] == wanted).tolist()
    return [(x, int(above[x, z]), z) for x, z in random.Random(0).sample(columns, count)]


def click(daemon, block, at):
    daemon.call("paint", block=block, sphere=[*at, BRUSH], replace="air")


def dries_up(daemon):
    water = daemon.count("water")
    daemon.call("step", ticks=3)
    return daemon.count("water") < 0.8 * water


@pytest.mark.parametrize("crown", ["leaves", "blossom"])
def test_a_click_of_lava_sets_a_tree_on_fire(island, crown):
    for at in places_on(crown, 2):
        island.call("reset")
        before = island.count(crown)
        click(island, "lava", at)
        island.call("step", ticks=120)
        assert island.count(crown) <= before - 5 and island.count("fire") > 0, at


def test_sand_that_is_painted_slides_and_is_taken_back(island):
    before = island.status()["hash"]
    x, y, z = places_on("beach", 1)[0]
    click(island, "sand", (x, y, z))
    sand = island.count("sand")
    island.call("step", ticks=20)
    assert island.count("sand") == sand > 20 and island.call("cell", at=[x, y + BRUSH, z])["block"] == "air"
    island.call("undo")
    assert island.status()["hash"] == before


def test_a_parameter_changes_the_running_rule(island):
    island.call("set", **{"rule.spring.rate": 0})
    island.call("step", ticks=10)
    assert island.status()["counters"]["sprung"] == 0
    island.call("set", **{"rule.spring.rate": 1})
    island.call("step", ticks=10)
    assert island.status()["counters"]["sprung"] > 10


def test_enabling_evaporate_in_the_file_dries_the_sea(island):
    setting, section, path = re.search(r"Set `(.*?)` under `(.*?)` in `(.*?)`", README).groups()
    assert not dries_up(island)
    write(path, Path(path).read_text().replace(f"{section}\nenabled = false", f"{section}\n{setting}"))
    wait_for(lambda: island.rule("evaporate")["enabled"])
    assert dries_up(island)


def test_a_change_to_waters_source_changes_the_sea(island):
    path = re.search(r"Change `(.*?)`, and save", README)[1]
    start = "static void run(hex_site *site) {"
    dry = "if (hex_is(site, HEX_UP, HEX_AIR)) { hex_become(site, HEX_HERE, HEX_AIR); return; }"
    write(path, Path(path).read_text().replace(start, start + dry))
    wait_for(lambda: island.rule("water")["generation"] == 2)
    assert dries_up(island)


def test_the_command_makes_it_pour(island):
    words = shlex.split(re.search(r"`build/core/hexworld ctl (.*?)`", README)[1])
    middle = [int(word) for word in words[-1].removeprefix("sphere=").split()[:3]]
    water = island.count("water")
    island.ctl(*words)
    assert island.count("water") > water + 500 and island.call("cell", at=middle)["block"] == "water"
    island.call("step", ticks=30)
    assert island.call("cell", at=middle)["block"] == "air"


def test_the_other_scenes_open_by_their_names(build):
    names = re.findall(r"`(?:\./dev run )?([\w-]+)`", re.search(r"Open another scene.*", README)[0])
    assert len(names) > 5
    for name in names:
        counts = build.run(name, 0)["counts"]
        assert 0 < counts["air"] < sum(counts.values()), name


def test_the_castaway_can_be_steered(serve):
    daemon = serve(re.search(r"Steer an agent: `\./dev run (\w+)`", README)[1], "--paused")
    x, _, z = daemon.call("agents")["agents"][0]["at"]
    daemon.call("act", action="forward")
    daemon.call("step", ticks=1)
    assert daemon.call("agents")["agents"][0]["at"][::2] != [x, z]


def test_the_whole_rule_runs_on_the_island(island):
    write("plugins/mine.c", re.search(r"```c\n(.*?)```", README, re.DOTALL)[1])
    write("config/island.ini", Path("config/island.ini").read_text() + "[rule.mine]\n")
    wait_for(lambda: island.rule("mine"))
    assert dries_up(island)
