"""Fire spreads, needs air, gives heat and smoke, and ends."""

from scenes import AMBIENT, box, mean_height, prism


def bonfire(scene):
    scene.open_to_the_sky()
    scene.load("air", "fire", "wood")
    scene.paint("air", prism(8, 0, 18))
    scene.paint("wood", prism(5, 0, 3))
    scene.paint("fire", box(0, 2, 0, 3, 4, 2))
    return len(scene.painted("wood"))


def test_fire_spreads_through_wood_and_ends_with_its_fuel(turned):
    fuel = bonfire(turned)
    assert turned.run(3, cells=False).count("wood") > fuel // 2
    end = turned.settle(20000)
    assert end.count("fire") == 0 and end.count("wood") == fuel - end.counters["burnt"] < fuel // 5


def test_fire_with_no_fuel_goes_out(scene):
    scene.open_to_the_sky()
    scene.load("air", "fire")
    scene.paint("air", prism(4, 0, 12))
    scene.paint("fire", prism(1, 0, 1))
    assert scene.settle(3000).count("fire") == 0


def test_fire_gives_heat_and_smoke_that_rises(scene):
    bonfire(scene)
    scene.configure("[block.pan]")
    scene.paint("pan", prism(2, 7, 7))
    end = scene.run(150)
    assert min(end.heats("pan").values()) > AMBIENT + 2
    assert end.total("smoke") > 100 and mean_height(end.ratios("smoke")) > 6


def test_fire_that_is_sealed_in_wood_lights_nothing(scene):
    scene.load("air", "fire", "wood")
    scene.paint("air", prism(6, 0, 10))
    scene.paint("wood", prism(5, 0, 8))
    scene.paint("fire", prism(1, 4, 4))
    end = scene.settle(3000)
    assert end.count("fire") == 0 and end.count("wood") == len(scene.painted("wood"))


def test_fire_in_a_sealed_box_chokes_before_its_fuel_is_gone(scene):
    scene.load("air", "fire", "wood")
    scene.paint("wood", prism(5, 0, 5))
    scene.paint("air", prism(5, 6, 6))
    scene.paint("fire", prism(1, 6, 6))
    end = scene.run(3000)
    assert end.count("fire") == 0 and end.count("wood") > len(scene.painted("wood")) // 2


def test_water_puts_a_fire_out(scene, serve):
    fuel = bonfire(scene)
    scene.load("water")
    daemon = serve(scene.write(), "--paused")
    daemon.call("step", ticks=40)
    assert daemon.count("fire") > 5
    daemon.call("paint", block="water", prism=[*scene.place((0, 8, 0)), 8, 6])
    daemon.call("step", ticks=120)  # a few embers last a while in pockets of air
    assert daemon.count("fire") == 0 and daemon.count("wood") > fuel // 2
    assert daemon.count("water") == len(prism(8, 8, 13))


def test_a_slick_of_oil_burns_off_a_pond(turned):
    turned.load("air", "fire", "water", "oil")
    turned.paint("air", box(0, 0, 0, 23, 16, 5))
    turned.paint("water", box(0, 0, 0, 23, 2, 5))
    turned.paint("oil", box(0, 3, 0, 23, 3, 5))
    turned.paint("fire", box(0, 4, 0, 1, 4, 5))
    end = turned.run(600)
    assert end.count("oil") < 144 // 5 and end.count("water") == 3 * 144


def test_a_fuse_is_faster_the_more_flammable_up_to_a_cell_a_tick(turned):
    turned.configure("[rule.air]\n[rule.fire]\n[block.cord]\ntag.fuel = 40")
    turned.paint("air", box(-2, 0, -2, 62, 6, 2))
    turned.paint("cord", box(1, 0, 0, 60, 0, 0))
    turned.paint("fire", [(0, 0, 0)])
    burnt = [60 - turned.run(50, f"block.cord.tag.flammability={value}", cells=False).count("cord")
             for value in (100, 1000, 2500)]
    assert burnt[0] < burnt[1] < 45 <= burnt[2]
