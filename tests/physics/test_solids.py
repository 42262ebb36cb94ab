"""Earth holds together, and sand does not."""

import pytest
from harness import write
from scenes import SIDES, box, middle, prism, tops


def cliff(scene, ledge):
    """The walls are support too, so it stands clear of them. Returns the ledge."""
    scene.configure("[rule.earth]\nspan = 4")
    scene.paint("air", box(-1, 0, -1, 24, 20, 4))
    scene.paint("earth", box(0, 0, 0, 2, 11, 3) | box(3, 11, 0, 2 + ledge, 11, 3))
    return box(3, 11, 0, 2 + ledge, 11, 3)


def test_a_short_ledge_holds_and_a_floating_island_falls(turned):
    cliff(turned, 2)
    standing = turned.painted("earth")
    turned.paint("earth", box(16, 14, 0, 19, 17, 3))
    earth = turned.settle(1000, keeping=["earth"]).where("earth")
    assert standing < earth and all(y <= 3 for _, y, _ in earth - standing)


def test_a_ledge_s_stress_counts_from_its_support_and_past_the_span_it_falls(turned):
    ledge = cliff(turned, 9)
    end = turned.settle(1000, keeping=["earth"])
    assert {at: end.cells[at].stress for at in ledge & end.where("earth")} == {
        at: at[0] - 2 for at in ledge if at[0] <= 6
    }
    assert box(7, 0, 0, 11, 0, 3) < end.where("earth")
    assert {end.cells[at].stress for at in box(0, 0, 0, 2, 11, 3)} == {0}


@pytest.mark.parametrize("radius, fallen", [(3, set()), (5, prism(1, 0, 1))], ids=["narrow", "wide"])
def test_a_cave_s_roof_holds_as_far_as_the_span(turned, radius, fallen):
    turned.configure("[rule.earth]\nspan = 4")
    turned.paint("air", prism(8, 0, 9))
    turned.paint("earth", prism(7, 0, 7) - prism(radius, 0, 5))
    assert turned.settle(1000, keeping=["earth"]).where("earth") & prism(radius, 0, 5) == fallen


def test_a_ledge_that_is_cut_loose_falls(turned, serve):
    cliff(turned, 4)
    daemon = serve(turned.write(), "--paused")
    daemon.call("step", ticks=50)
    assert daemon.status()["at_rest"]
    for at in box(3, 11, 0, 3, 11, 3):
        daemon.call("paint", block="air", sphere=[*turned.place(at), 0])
    daemon.call("step", ticks=200)
    assert {daemon.call("cell", at=turned.place(at))["block"] for at in box(4, 0, 0, 6, 0, 3)} == {"earth"}
    assert daemon.status()["at_rest"]


def test_of_the_world_s_edges_only_the_floor_is_support(build):
    config = write("edge.ini", "[world]\nsize = 3 9 3\n[rule.earth]\n[shape.lid]\nblock = earth\nbox = 0 8 0 2 8 2")
    assert {y for _, y, _ in build.where("earth", config, 100)} == {0}


@pytest.mark.parametrize("keys", ["", "island = true\nvalley = 3", "scale = 4\nroughness = 1"])
def test_generated_terrain_is_at_rest_from_the_start(build, keys):
    config = "[world]\nsize = 70 40 50\n[rule.earth]\n[shape.hills]\nblock = earth\nterrain = 0 0 0 69 39 49\n"
    start = build.run(write("hills.ini", config + keys), 0)
    assert start["at_rest"] and start["counts"]["earth"] > 5000


def test_sand_sinks_through_water_and_heaps_up_evenly_and_neither_is_lost(turned):
    turned.load("sand", "water")
    turned.paint("air", prism(12, 0, 26))
    turned.paint("water", prism(12, 0, 9))
    turned.paint("sand", prism(2, 12, 26))
    sand = turned.settle(3000, keeping=["sand", "water"]).where("sand")
    heap = tops(sand)
    assert sum(top + 1 for top in heap.values()) == len(sand) and max(heap.values()) >= 3
    assert all(top - heap.get((q + i, r + k), -1) <= 2 for (q, r), top in heap.items() for i, k in SIDES)
    assert max(map(abs, middle(dict.fromkeys(sand, 1)))) < 1


@pytest.mark.parametrize("block", ["sand", "earth", "water"])
def test_what_has_slept_on_a_support_falls_when_a_script_removes_it(scene, serve, block):
    scene.load(block)
    scene.paint("air", box(0, 0, 0, 0, 9, 0) | (prism(1, 0, 20) if block == "earth" else set()))
    scene.paint("wall", [(0, 10, 0)])
    scene.paint(block, box(0, 11, 0, 0, 19, 0))
    daemon = serve(scene.write(), "--paused")
    daemon.call("step", ticks=10)
    assert daemon.status()["at_rest"]
    daemon.ctl("paint", "block=air", "sphere={} {} {} 0".format(*scene.place((0, 10, 0))))
    daemon.call("step", ticks=300)
    assert [daemon.call("cell", at=scene.place((0, y, 0)))["block"] for y in range(20)] == [block] * 9 + ["air"] * 11
