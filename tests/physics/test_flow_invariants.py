"""What must hold of moving water anywhere, tried in random caves and terrains."""

import pytest
from harness import plain_only
from random_waters import KINDS, random_waters
from scenes import ENGINE_SETTINGS

every_kind = pytest.mark.parametrize("kind", KINDS)

# A walled-in cell of a second liquid. If that flows, the field gives up all of its fast paths.
SEALED_TAR = """
[block.tar]
phase = liquid
[shape.jar]
block = wall
box = 0 0 0 2 2 2
[shape.tar]
block = tar
box = 1 1 1 1 1 1
"""


def ink(build, config, ticks):
    cells = build.cells(config, ticks).values()
    return sorted((cell["block"], cell["ratio"]) for cell in cells if cell["impurity"] == "ink")


@plain_only
@every_kind
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_comes_to_rest_with_nothing_lost(build, kind, seed):
    config = random_waters(kind, seed)
    end = build.run(config, 30000, "--until-rest")
    assert end["at_rest"] and end["tick"] > 100
    assert end["counts"] == build.run(config, 0)["counts"]
    assert ink(build, config, 300) == ink(build, config, 0)


@every_kind
@pytest.mark.parametrize("seed", range(3))
def test_every_engine_setting_gives_one_world(build, kind, seed):
    config = random_waters(kind, seed)
    expected = build.run(config, 60)["hash"]
    for setting in ENGINE_SETTINGS:
        assert build.run(config, 60, "--set", f"engine.{setting}")["hash"] == expected, setting


@every_kind
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_fast_paths_give_what_the_general_ones_do(build, kind, seed):
    config = random_waters(kind, seed)
    config.write_text(config.read_text().replace("block = syrup", "block = water") + SEALED_TAR)
    fast, general = (build.run(config, 100, "--set", f"rule.water.also_applies_to={also}") for also in ("syrup", "tar"))
    assert fast["hash"] == general["hash"] != build.run(config, 99)["hash"]


@pytest.mark.parametrize("gravity", ["1/512", "1/32", "1/4"])
def test_so_they_do_in_a_flood_of_any_depth(build, gravity):
    config = random_waters("terrain", 1)
    config.write_text(config.read_text().replace("block = syrup", "block = water") + SEALED_TAR +
                      "[shape.tower]\nblock = water\nbox = 5 0 3 30 89 20\nreplace = air\n")
    options = ["--set", "world.size=70 96 40", "--set", f"physics.gravity={gravity}"]
    hashes = {build.run(config, 40, *options, "--set", setting)["hash"]
              for setting in ("rule.water.also_applies_to=tar", "engine.sleep=false", "engine.simd=scalar")}
    assert len(hashes) == 1


@every_kind
def test_slow_rings_lose_nothing_and_give_one_world(build, kind):
    config = random_waters(kind, 2)
    config.write_text(config.read_text() + "[focus]\nradius = 0\nring = 1\nslowest = 4\nobserver = 0 0 0\n")
    ends = [build.run(config, 80, "--set", f"engine.{setting}") for setting in ("threads=3", "sleep=false")]
    assert ends[0]["hash"] == ends[1]["hash"] != build.run(config, 80, "--set", "focus.enabled=false")["hash"]
    assert ends[0]["counts"] == build.run(config, 0)["counts"]
