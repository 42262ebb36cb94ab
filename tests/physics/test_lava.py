"""Lava creeps, sets, boils water and lights wood."""

from scenes import box, prism


def test_lava_runs_more_slowly_than_water(turned):
    def front(liquid):
        turned.paint("air", box(0, 0, 0, 50, 10, 3))
        turned.paint(liquid, box(0, 0, 0, 5, 9, 3))
        return max(q for q, _, _ in turned.run(20).where(liquid)) - 5

    turned.load("water", "lava")
    assert front("water") > 1.5 * front("lava") > 0


def test_lava_in_the_open_sets_to_stone_on_the_ground(scene):
    scene.open_to_the_sky()
    scene.load("air", "lava")
    scene.paint("air", prism(6, 0, 12))
    scene.paint("lava", prism(2, 4, 7))
    stone = scene.settle(20000).where("stone")
    assert len(stone) == len(prism(2, 4, 7))
    assert all(y == 0 or (q, y - 1, r) in stone for q, y, r in stone)


def test_lava_boils_the_water_that_sets_it(turned):
    turned.load("air", "water", "steam", "lava")
    turned.paint("air", box(0, 0, 0, 11, 16, 5))
    turned.paint("lava", box(0, 0, 0, 5, 2, 5))
    turned.paint("water", box(6, 0, 0, 11, 2, 5))
    early, late = turned.run(25), turned.run(200)
    assert early.count("steam") >= 5
    assert late.count("water", "steam") == late.count("lava", "stone") == 108
    turned.paint("wall", box(6, 0, 0, 11, 2, 5))
    assert late.count("stone") > turned.run(200).count("stone")


def test_lava_lights_wood(turned):
    turned.load("air", "lava", "wood", "fire")
    turned.paint("air", box(0, 0, 0, 11, 12, 5))
    turned.paint("lava", box(0, 0, 0, 5, 1, 5))
    turned.paint("wood", box(6, 0, 0, 9, 3, 5))
    end = turned.run(600)
    assert end.counters["burnt"] > 10 and end.count("wood") == 96 - end.counters["burnt"]


def test_lava_lights_a_fuel_that_has_no_rule(turned):
    turned.load("air", "lava", "fire")
    turned.configure("[block.straw]\ntag.fuel = 40")
    turned.paint("air", box(0, 0, 0, 11, 12, 5))
    turned.paint("lava", box(0, 0, 0, 5, 1, 5))
    turned.paint("straw", box(6, 0, 0, 9, 1, 5))
    end = turned.run(200)
    assert end.counters["burnt"] > 10 and end.count("straw") == 48 - end.counters["burnt"]
