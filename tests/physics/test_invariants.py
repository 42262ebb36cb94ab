"""What must hold in any scene, tried on random ones with all the elements."""

from random import Random

import pytest
from scenes import ENGINE_SETTINGS, Scene, box

RULES = ("air", "earth", "sand", "water", "ice", "steam", "oil", "lava", "wood", "fire", "erosion")
BLOCKS = ("wall", "air", "earth", "sand", "water", "water", "ice", "steam", "oil", "lava", "wood", "fire")
SIZE = (20, 18, 10)
# Heat would take very long to even out in a room that lets none go.
DRAUGHTY = ("block.wall.conductivity=1", "block.wall.holds_heat=20",
            "block.air.needs_sky=no", "block.steam.needs_sky=no")

every_seed = pytest.mark.parametrize("seed", range(6))


def jumble(build, seed):
    """Heaps of every block, some of them loose, hot or inky. A seed in two has a wind, and one in three rings."""
    chance, scene = Random(seed), Scene(build, seed % 6)
    scene.load(*RULES)
    scene.configure("[impurity.ink]\n[impurity.salt]\nspread = 0.3")
    room = box(0, 0, 0, *SIZE)
    scene.paint("air", room)
    for block in chance.sample(2 * BLOCKS, 2 * len(BLOCKS)):
        corner = [chance.randint(-2, side - 2) for side in SIZE]
        heap = sorted(room & box(*corner, *(start + chance.randint(2, 7) for start in corner)))
        keys = chance.choice([{}, {}, {"heat": chance.randint(0, 63)}])
        if block in ("water", "air", "sand"):
            keys = keys | {"impurity": f"{chance.choice(['ink', 'salt'])} {chance.randint(0, 15)}"}
        scene.paint(block, chance.sample(heap, len(heap) // chance.randint(1, 2)), **keys)
    if seed % 2:
        scene.configure(f"[rule.air]\nwind = {chance.uniform(0.1, 1):.2f}\nwind_toward = {chance.randrange(360)}")
    if seed % 3 == 1:
        scene.configure("[focus]\nradius = 0\nring = 1\nslowest = 4\nobserver = 31 15 15")
    return scene


def amounts(outcome):
    return {
        "water": outcome.count("water", "steam", "ice"),
        "rock": outcome.count("lava", "stone"),
        "earth": 15 * outcome.count("earth") + outcome.total("silt"),
        "fuel": outcome.count("wood", "oil") + outcome.counters["burnt"],
        "sand": outcome.count("sand"),
        "wall": outcome.count("wall"),
        "ink": outcome.total("ink"),
        "salt": outcome.total("salt"),
    }


@every_seed
def test_nothing_is_lost_or_made(build, seed):
    scene = jumble(build, seed)
    start = amounts(scene.run(0))
    for ticks in (7, 200):
        assert amounts(scene.run(ticks, "rule.erosion.rate=0.2")) == start


@every_seed
def test_every_engine_setting_gives_one_world(build, seed):
    scene = jumble(build, seed)
    expected = scene.run(40, cells=False)
    for setting in ENGINE_SETTINGS:
        found = scene.run(40, f"engine.{setting}", cells=False)
        assert (found.hash, found.counters) == (expected.hash, expected.counters), setting


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_scene_with_no_source_comes_to_rest_and_stays_so(build, seed):
    scene = jumble(build, seed)
    end = scene.settle(100000, *DRAUGHTY)
    assert scene.run(end.tick + 200, *DRAUGHTY, cells=False).hash == end.hash


@pytest.mark.parametrize("seed", range(4))
def test_rest_comes_on_the_same_tick_with_sleep_on_and_off(build, seed):
    chance, scene = Random(seed), Scene(build, seed)
    scene.load(*RULES)
    scene.configure("[impurity.ink]\n[block.lava]\nconductivity = 0.5")
    for at in sorted(box(0, 0, 0, 5, 7, 3)):
        scene.paint(chance.choice(BLOCKS + 6 * ("air",)), [at], impurity=f"ink {chance.choice([0, 0, 9])}")
    if seed % 2:
        scene.configure("[rule.air]\nwind = 0.5\n[focus]\nradius = 0\nslowest = 2\nobserver = 31 15 15")
    asleep, awake = scene.settle(10000, *DRAUGHTY), scene.settle(10000, *DRAUGHTY, "engine.sleep=false")
    assert (asleep.tick, asleep.hash) == (awake.tick, awake.hash)
