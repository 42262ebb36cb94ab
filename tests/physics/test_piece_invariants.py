"""What must hold of rigid pieces and pressed gases anywhere, tried in random caves."""

import random
import re
from itertools import product
from pathlib import Path

import pytest
from box_scenes import Cells, box_scene, form, settled
from harness import plain_only
from scenes import ENGINE_SETTINGS


def random_cave(seed, gas="puff"):
    """Returns the config, and the names of its pieces. Each is a block of its own, so that it can be told apart."""
    chance = random.Random(seed)
    size = (chance.randint(24, 44), chance.randint(20, 36), chance.randint(14, 26))

    def place():
        return [chance.randrange(side) for side in size]

    def box(most):
        low = place()
        return " ".join(map(str, low + [first + chance.randrange(most) for first in low]))

    def ball(least, most):
        return "sphere = {} {} {} {}".format(*place(), chance.randint(least, most))

    shapes = [("wall", ball(2, 7)) for _ in range(chance.randint(4, 16))]
    if chance.random() < 0.5:
        shapes = [("wall", "0 0 0 63 63 63")] + [("air", ball(4, 9)) for _ in range(14)]
    shapes += [(chance.choice(["water", "water", "water", "oil"]), f"0 0 0 {chance.randint(12, 63)} {size[1] // 2} 63",
                "replace = air")]
    shapes += [(block, ball(1, 3), "replace = air") for block in ("sand", "earth", gas)]
    names, head = [f"piece{number}" for number in range(chance.randint(2, 6))], ""
    for name in names:
        head += f"[block.{name}]\ndensity = {chance.choice([30, 300, 700, 950, 1100, 2500])}\nrules = rigid\n"
        x, y, z = (chance.randrange(side - 8) for side in size)
        w, h, d = (chance.randrange(7) for _ in size)
        shapes.append((name, f"{x} {y} {z} {x + w} {y + h} {z + d}"))
        if min(w, h, d) >= 2:
            top = y + h - chance.randrange(2)
            hold = f"{x + 1} {y + 1} {z + 1} {x + w - 1} {top} {z + d - 1}"
            shapes.append((chance.choice(["air", "air", "water"]), hold))
    if gas == "steam":
        shapes.append(("stove", box(6)))
        head += "[rule.steam]\n[rule.air]\nwind = 0.3\n"
    return box_scene("{} {} {}".format(*size), "water oil sand earth", *shapes, head=head, seed=seed), names


def neighbours(cell):
    x, y, z = cell
    return [(x - 1, y, z), (x + 1, y, z), (x, y - 1, z), (x, y + 1, z),
            *((x + z % 2 + i, y, z + k) for i in (-1, 0) for k in (-1, 1))]


def connected(cells):
    """The sets of those that touch."""
    left = set(cells)
    while left:
        found = [left.pop()]
        for cell in found:
            near = left.intersection(neighbours(cell))
            left -= near
            found += near
        yield set(found)


def is_somewhere(part, cells):
    wanted, axial = form(part), {(x - z // 2, y, z) for x, y, z in cells}
    return any(all((q + i, y + j, r + k) in axial for i, j, k in wanted) for q, y, r in axial)


@plain_only
@pytest.mark.parametrize("seed", range(1, 7))
def test_none_is_torn_or_passes_through_a_wall_and_all_come_to_rest_with_nothing_lost(build, seed):
    config, names = random_cave(seed)
    start, end = Cells(build, config, 0), settled(build, config, 30000)
    assert end["wall"] == start["wall"]
    assert all(is_somewhere(part, end[name]) for name in names for part in connected(start[name]))
    size = [int(side) for side in re.search(r"size = (.*)", Path(config).read_text())[1].split()]
    space = set(product(*map(range, size))) - start["wall"]
    for cave in connected(space):
        assert all(len(cave & start[block]) == len(cave & end[block]) for block in (*names, "water", "sand", "puff"))


@pytest.mark.parametrize("gas", ["puff", "steam"])
@pytest.mark.parametrize("seed", range(3))
def test_every_engine_setting_and_a_save_in_mid_flight_give_one_world(build, gas, seed):
    config, _ = random_cave(seed, gas)
    expected = build.run(config, 150)["hash"]
    for setting in ENGINE_SETTINGS[1:4]:
        assert build.run(config, 150, "--set", f"engine.{setting}")["hash"] == expected, setting
    assert [build.run(config, ticks, "--world", "kept.hexworld")["hash"] for ticks in (9, 41, 100)][-1] == expected


def test_slow_rings_lose_nothing_and_give_one_world(build):
    config, _ = random_cave(2)
    rings = ["--set=focus.radius=0", "--set=focus.ring=1", "--set=focus.slowest=4", "--set=focus.observer=0 0 0"]
    ends = [build.run(config, 150, *rings, "--set", f"engine.{setting}") for setting in ("threads=3", "sleep=false")]
    assert ends[0]["hash"] == ends[1]["hash"] != build.run(config, 150)["hash"]
    assert ends[0]["counts"] == build.run(config, 0)["counts"]
