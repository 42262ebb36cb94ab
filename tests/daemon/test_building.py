"""Lines, hollow shapes, flood fill, regions and stamps, each against a plain model of the grid."""

import itertools
import random
from fractions import Fraction
from pathlib import Path

import pytest
from harness import plain_only, write
from lively_scene import BUSY, KEPT, essence, kill, refusal, replay

SIZE = (48, 24, 44)
EMPTY = "[world]\nsize = 48 24 44\n[rule.water]\n[rule.sand]\n[block.rock]\n[block.brick]\n[impurity.ink]\n"
ALL = "0 0 0 47 23 43"
SIDES = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


@pytest.fixture
def world(serve):
    return serve(write("scene.ini", EMPTY), "--paused")


def field(daemon, name, digits):
    data = daemon.call("field", name=name, box=ALL)["data"]
    return data if digits == 2 else bytes.fromhex(data)[1::2].hex()


def cells(daemon, name="block"):
    """The places at which a field is not 0, with its value."""
    values = bytes.fromhex(field(daemon, name, 4 if name == "block" else 2))
    return {(i % SIZE[0], i // (SIZE[0] * SIZE[2]), i // SIZE[0] % SIZE[2]): v for i, v in enumerate(values) if v}


def painted(daemon, **keys):
    """The cells of a shape in an empty world."""
    count = daemon.call("paint", block="rock", **keys)["painted"]
    found = set(cells(daemon))
    daemon.call("undo")
    assert count == len(found)
    return found


def beside(at, side):
    (x, y, z), (q, r) = at, SIDES[side]
    return x - z // 2 + q + (z + r) // 2, y, z + r


def touching(at):
    return [beside(at, side) for side in range(6)] + [(at[0], at[1] + dy, at[2]) for dy in (-1, 1)]


def around(at):
    """With those over and under each side, to which loose things slide."""
    return [(x, y + dy, z) for x, y, z in [at, *touching(at)[:6]] for dy in (-1, 0, 1)]


def reach(start, allowed):
    seen, todo = {start}, [start]
    while todo:
        new = [at for at in touching(todo.pop()) if at in allowed and at not in seen]
        seen.update(new)
        todo += new
    return seen


def dot(a, b):
    return a[0] * b[0] + 4 * a[1] * b[1] + 3 * a[2] * b[2]


def way(start, end):
    return 2 * (end[0] - start[0]) + end[2] % 2 - start[2] % 2, end[1] - start[1], end[2] - start[2]


def is_near(at, start, end, radius):
    axis, to = way(start, end), way(start, at)
    along, length = min(max(dot(to, axis), 0), dot(axis, axis)), dot(axis, axis) or 1
    return Fraction(along * (along - 2 * dot(to, axis)), length) + dot(to, to) < (2 * radius + 1) ** 2


def some_ends(draw):
    """Many run along an axis or a diagonal of the grid, where ties lie."""
    start = (draw.randint(18, 28), draw.randint(10, 13), draw.randint(16, 26))
    steps = draw.choice([[draw.randint(-n, n) for n in (9, 5, 9)], [6 * draw.randint(-1, 1), draw.choice([0, 4]),
                                                                    draw.choice([-8, -4, 0, 4, 8])]])
    return start, tuple(a + b for a, b in zip(start, steps))


@plain_only
def test_a_line_is_the_cells_near_its_segment(world):
    draw = random.Random(1)
    for _ in range(8):
        (start, end), radius = some_ends(draw), draw.randint(1, 3)
        box = [range(min(a, b) - 5, max(a, b) + 6) for a, b in zip(start, end)]
        expected = {at for at in itertools.product(*box) if is_near(at, start, end, radius)}
        assert painted(world, line=[*start, *end, radius]) == expected


def test_the_thinnest_line_is_a_chain_of_cells_that_touch(world):
    draw = random.Random(2)
    for _ in range(40):
        start, end = some_ends(draw)
        chain = painted(world, line=[*start, *end, 0])
        assert end in chain == reach(start, chain) and all(is_near(at, start, end, 1) for at in chain)
        across, up, rows = way(start, end)
        assert len(chain) <= 2 + abs(up) + 0.7 * (across ** 2 + 3 * rows ** 2) ** 0.5
    assert painted(world, line="-1000000 3 4 1000000 3 4 0") == {(x, 3, 4) for x in range(SIZE[0])}
    assert world.call("paint", block="rock", line="-1000000 -1000000 -1000000 1000000 1000000 1000000 1000000")[
        "painted"] == 48 * 24 * 44


def test_a_hollow_shape_is_a_shell_with_no_gap_even_from_corner_to_corner(world):
    draw = random.Random(3)
    for trial in range(24):
        (start, end), wall = some_ends(draw), draw.randint(1, 2)
        radius = wall + draw.randint(1, 2)
        form = [{"box": [*start, *(n + 2 * radius for n in start)]}, {"prism": [*start, radius, 2 * radius]},
                {"sphere": [*start, radius]}, {"line": [*start, *end, radius]}][trial % 4]
        solid, shell = painted(world, **form), painted(world, **form, hollow=wall)
        inside = solid - shell
        assert shell < solid and reach(min(inside), inside) == inside
        is_round, expected = trial % 4 >= 2, solid
        for _ in range(1 if is_round else wall):
            expected = {at for at in expected if expected.issuperset(around(at))}
        if is_round:
            expected &= painted(world, **{key: [*numbers[:-1], radius - wall] for key, numbers in form.items()})
        assert inside == expected


def test_a_pipe_is_open_from_end_to_end_and_nowhere_else(world):
    draw = random.Random(4)
    for _ in range(30):
        (start, end), radius = some_ends(draw), draw.randint(1, 3)
        if start == end:
            continue
        world.call("paint", block="rock", line=[*start, *end, radius], hollow=1, open="ends", inside="water")
        pipe, axis = cells(world), way(start, end)
        bore = {at for at in pipe if pipe[at] == pipe[start]}
        assert world.count("water") == len(bore) and end in reach(start, bore)
        gaps = {near for at in bore for near in around(at) if near not in pipe}
        assert gaps and not any(0 <= dot(way(start, at), axis) <= dot(axis, axis) for at in gaps)
        world.call("undo")


def test_two_tanks_from_a_config_share_their_water_by_a_slanted_pipe_and_spill_none(build):
    config = write("scene.ini", EMPTY + """\
[shape.square]
block = rock
box = 3 2 3 13 14 13
hollow = 1
open = top
[shape.round]
block = rock
prism = 33 2 30 6 13
hollow = 1
open = top
[shape.water]
block = water
flood = 8 5 8
box = 0 0 0 47 13 43
[shape.pipe]
block = rock
line = 10 6 10 31 5 28 2
hollow = 1
open = ends
inside = air
""")
    start, end = build.where("water", config, 0), build.where("water", config, 600)
    assert 800 < len(start) < 9 * 9 * 11 and max(y for _, y, _ in start) == 13
    assert min(y for _, y, _ in end) == 3 and sum(x > 28 for x, _, _ in end) > 150


def test_a_flood_takes_what_touches_within_its_box_and_refuses_past_its_limit(world):
    world.call("paint", block="rock", box=ALL, density=0.7)
    world.call("paint", block="air", sphere="31 15 15 1")
    air, before = set(itertools.product(*map(range, SIZE))) - set(cells(world)), world.status()["hash"]
    for box, allowed in [(ALL, air), ("0 15 0 47 15 43", {at for at in air if at[1] == 15})]:
        expected = reach((31, 15, 15), allowed)
        keys = {"block": "brick", "state": 7, "flood": "31 15 15", "box": box}
        assert f"more than {len(expected) - 1} cells" in refusal(world, "paint", **keys, limit=len(expected) - 1)
        assert world.call("paint", **keys, limit=len(expected))["painted"] == len(expected)
        assert set(cells(world, "state")) == expected
        world.call("undo")
        assert world.status()["hash"] == before
    assert world.call("paint", block="brick", flood="-1 0 0")["painted"] == 0


def scatter(world, draw, z):
    """120 cells, each with a state of its own and a direction. Returns the box around them."""
    places = draw.sample(list(itertools.product(range(20, 28), range(8, 12), range(z, z + 7))), 120)
    write("bits.csv", "x,y,z,block,state,direction,heat,impurity,latent\n" + "".join(
        f"{x},{y},{z},{draw.choice(['rock', 'brick'])},{state},{draw.randint(0, 8)},{draw.randint(0, 63)},"
        f"{draw.choice(['', 'ink'])},{draw.randint(-9, 9)}\n" for state, (x, y, z) in enumerate(places, 1)))
    assert world.ctl("paint", "stamp=bits.csv")["painted"] == len(places)
    return [20, 8, z, 27, 11, z + 6]


@pytest.mark.parametrize("z", [14, 15])
def test_six_turns_or_two_mirrors_give_the_same_cells_and_undo_takes_back_each(world, z):
    world.call("paint", block="sand", box=ALL, density=0.2)
    world.call("paint", block="air", box=[20, 8, z, 27, 11, z + 6])
    box = scatter(world, random.Random(z), z)
    start = world.status()["hash"]
    for keys, times in [({"turn": 1}, 6), ({"turn": -2}, 3), *(({"mirror": axis}, 2) for axis in "xyz"),
                        ({"mirror": "x", "turn": 1}, 2), ({"turn": 1, "air": True}, 6)]:
        hashes = [start]
        for time in range(times):
            world.call("move", **keys, **({} if time else {"box": box}))
            hashes.append(world.status()["hash"])
        assert hashes[-1] == start and len(set(hashes)) == times
        for expected in hashes[-2::-1]:
            assert world.call("undo")["done"] and world.status()["hash"] == expected
    assert "nothing is selected" in refusal(world, "move", turn=1)


@pytest.mark.parametrize("z", [14, 15])
def test_a_turn_or_a_mirror_keeps_which_cells_touch_and_where_they_point(world, z):
    def links():
        states, directions = cells(world, "state"), cells(world, "direction")
        order = [None, 0, 1, 2, 3, 4, 5, 7, 6]
        return {state: ({states.get(near) for near in touching(at)},
                        at in directions and states.get(touching(at)[order[directions[at]]]))
                for at, state in states.items()}

    draw = random.Random(z)
    box = scatter(world, draw, z)
    expected = links()
    assert world.call("cut", box=box)["cells"] == 120 and not cells(world)
    for turn, mirror in itertools.product(range(6), ["none", "x", "y", "z"]):
        world.call("paste", at=[draw.randint(9, 38), 5, draw.randint(9, 34)], turn=turn, mirror=mirror)
        assert links() == expected
        world.call("undo")


def test_a_turn_goes_from_x_toward_z_and_a_preview_shows_what_is_pasted(world):
    world.call("paint", block="rock", box="5 1 5 7 1 5")
    assert world.call("copy", box="5 1 5 7 1 5", origin="5 1 5") == {
        "origin": [5, 1, 5], "cells": 3, "box": [5, 1, 5, 7, 1, 5]}
    preview = world.call("stamp", at="20 2 42", turn=1)
    rock = cells(world)[5, 1, 5]
    assert preview["runs"] == [20, 2, 42, 1, rock, 20, 2, 43, 1, rock] and preview["blocks"] == ["rock"]
    assert world.call("paste", at="20 2 42", turn=1)["box"] == preview["box"] and world.count("rock") == 5
    before = world.status()["hash"]
    assert "1 cells would leave" in refusal(world, "move", to="20 2 43") and world.status()["hash"] == before
    for z in (30, 20):
        world.call("move", to=[20, 2, z], stroke="drag")
    assert world.call("undo")["done"] and world.status()["hash"] == before


def test_a_stamp_goes_by_names_into_another_world_and_its_config(build, world):
    box = scatter(world, random.Random(5), 15)
    saved = world.call("save_stamp", name="Bits", box=box)
    assert saved["cells"] == 120 and Path(saved["file"]) == Path("data/hexworld/stamps/bits.csv").resolve()
    assert world.call("stamps") == [{"name": "bits", "file": saved["file"]}]
    shape = "[shape.a]\nstamp = bits\nat = 23 8 18\n"
    other = "[world]\nsize = 48 24 44\n[impurity.salt]\n[impurity.ink]\n[block.brick]\n"
    assert build.cells(write("other.ini", other + "[block.rock]\n" + shape), 0) == build.cells(
        write("same.ini", EMPTY + "[shape.a]\nstamp = bits.csv\n"), 0)
    assert build.cells(write("again.ini", EMPTY + "[shape.a]\nstamp = ./cells.csv\n"), 0) == build.cells("same.ini", 0)
    message = build.refusal("run", write("other.ini", other + shape), "--ticks=0")
    assert "other.ini:7: [shape.a] stamp: " in message and "bits.csv: line " in message and "[block.rock]" in message
    assert 'did you mean "bits"' in refusal(world, "paste", stamp="bitz", at="1 1 1")
    world.call("delete_stamp", name="bits")
    assert world.call("stamps") == []


def test_a_new_form_takes_the_place_of_a_stamp_or_a_flood_and_a_box_bounds_a_flood(build):
    write("bar.csv", "x,y,z,block,count\n0,0,0,brick,4\n")
    stamp = write("stamp.ini", EMPTY + "[shape.a]\nblock = rock\nstamp = bar.csv\nat = 9 9 9\nturn = 1\n")
    flood = write("flood.ini", EMPTY + "[shape.a]\nblock = rock\nflood = 0 0 0\nlimit = 9\n")
    for config, setting, count in [(stamp, "turn=2", 4), (stamp, "line=0 0 0 6 0 0 0", 7),
                                   (flood, "box=0 0 0 1 1 1", 8), (flood, "sphere=5 5 5 0", 1)]:
        assert build.run(config, 0, "--set", f"shape.a.{setting}")["counts"]["rock"] == count


def test_edits_outlast_a_kill_and_the_loss_of_the_stamp(build, serve):
    daemon = serve(write("scene.ini", BUSY), "--paused", *KEPT)
    for method, keys in [("paint", {"block": "rock", "box": "90 2 40 99 14 49", "hollow": 1}),
                         ("save_stamp", {"name": "tank", "box": "90 2 40 99 14 49"}),
                         ("paste", {"stamp": "tank", "at": "120 3 41", "turn": 1}),
                         ("move", {"mirror": "x"}),
                         ("paint", {"stamp": "tank", "at": "140 3 20"}),
                         ("cut", {"sphere": "20 8 18 5"}),
                         ("paint", {"block": "water", "flood": "95 10 45"}),
                         ("paint", {"block": "rock", "line": "80 9 9 99 12 20 3", "hollow": 1, "inside": "water",
                                    "replace": "air"}),
                         ("paint", {"block": "rock", "line": "80 20 9 99 22 20 2", "hollow": 1, "open": "ends"})]:
        daemon.call("step", ticks=2)
        daemon.call(method, **keys)
    daemon.call("delete_stamp", name="tank")
    before = essence(daemon.status())
    kill(daemon)
    daemon = serve("scene.ini", "--paused", *KEPT)
    assert essence(daemon.status()) == before
    daemon.call("quit")
    daemon.process.wait()
    assert replay(build)["hash"] == before["hash"]


def test_bad_calls_and_files_are_refused_and_change_nothing(serve):
    world = serve(write("scene.ini", EMPTY.replace("48 24 44", "256 64 256")), "--paused")
    rock, head = {"block": "rock"}, "x,y,z,block,count\n"
    for method, keys, words in [
        ("paint", rock | {"line": "1 1 1 2 2 2"}, "needs 7 numbers"),
        ("paint", rock | {"line": "1 1 1 2 2 2 0", "hollow": 1, "open": "ends"}, "a radius of 1 or more"),
        ("paint", rock | {"terrain": ALL, "hollow": 1}, "is for a box"),
        ("paint", rock | {"box": ALL, "open": "top"}, "add hollow = 1"),
        ("paint", rock | {"box": ALL, "inside": "air"}, "is for a hollow shape"),
        ("paint", rock | {"flood": "1 1 1"}, "more than 1000000 cells"),
        ("paint", rock | {"flood": "1 1 1", "sphere": "1 1 1 1"}, "bound a flood with a box"),
        ("copy", {"box": "0 0 0 999 999 999"}, "at most 2097152 cells"),
        ("cut", {"box": "-9 0 0 -1 9 9"}, "outside the world"),
        ("paste", {"at": "1 1 1"}, "nothing has been copied"),
        ("save_stamp", {"name": "../out", "box": ALL}, "is not a name"),
        ("delete_stamp", {"name": "../../scene"}, "is not a name"),
        ("delete_stamp", {"name": "none"}, "no stamp is named"),
        *(("paste", {"at": "1 1 1", "stamp": write(f"{n}.csv", text)}, words) for n, (text, words) in enumerate([
            ("", "it is empty"), ("x,y,block\n", 'needs a column "z"'), (head + "1,1,1,rock\n", "line 2: there are 4"),
            (head + "1,1,1,rock,2000000\n" * 2, "line 3: a stamp may have at most"), ("\0" * 9, "a stamp is text"),
            (head + "1,1,1,outside,1", "beyond the world's edge"), (head + "1,a,1,rock,1", "line 2: y: ")])),
    ]:
        assert words in refusal(world, method, **keys)
    assert not world.call("undo")["done"] and not Path("data").exists()
