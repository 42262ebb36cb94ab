"""Impurities spread, dissolve, fade and travel, and are otherwise conserved."""

from scenes import box, middle, prism

DROP = prism(2, 5, 7)


def tank(scene, ink=""):
    scene.configure(f"[rule.water]\n[impurity.ink]\n{ink}")
    scene.paint("air", prism(8, 13, 15))
    scene.paint("water", prism(8, 0, 12))
    scene.paint("water", DROP, impurity="ink 15")


def test_ink_spreads_evenly_through_still_water_and_comes_to_rest(turned):
    tank(turned)
    end = turned.settle(3000)
    ink = end.ratios("ink")
    assert sum(ink.values()) == 15 * len(DROP) and len(ink) > 3 * len(DROP)
    assert ink.keys() <= end.where("water") and max(map(abs, middle(ink))) < 0.7


def test_a_lower_spread_is_slower_and_none_stays_put(scene):
    tank(scene)
    fast, slow = (len(scene.run(20, f"impurity.ink.spread={spread}").ratios("ink")) for spread in (1, 0.2))
    assert fast > slow > len(DROP)
    still = scene.settle(5, "impurity.ink.spread=0")
    assert still.tick == 0 and still.ratios("ink") == dict.fromkeys(DROP, 15)


def test_an_impurity_fades_at_its_rate_until_none_is_left(scene):
    tank(scene, "fade = 0.1\nspread = 0")
    assert 9 < scene.run(50).total("ink") / len(DROP) < 11
    assert scene.settle(2000).total("ink") == 0


def test_unlike_impurities_do_not_enter_each_other_s_cells(turned):
    turned.configure("[rule.water]\n[impurity.ink]\n[impurity.dye]")
    turned.paint("water", box(0, 0, 0, 3, 3, 3), impurity="ink 15")
    turned.paint("water", box(4, 0, 0, 7, 3, 3), impurity="dye 1")
    assert turned.run(50).hash == turned.run(0).hash
    turned.paint("water", box(4, 0, 0, 7, 3, 3))
    turned.paint("water", box(8, 0, 0, 11, 3, 3), impurity="dye 15")
    end = turned.settle(3000)
    assert end.total("ink") == end.total("dye") == 15 * 64
    assert len(end.ratios("ink")) + len(end.ratios("dye")) == 3 * 64


def test_an_impurity_dissolves_out_of_a_solid_into_water_but_not_into_air_or_a_solid(scene):
    scene.configure("[rule.water]\n[impurity.salt]\n[block.rock]")
    scene.paint("air", prism(4, 0, 6))
    scene.paint("rock", prism(4, 0, 0))
    scene.paint("rock", prism(1, 1, 3), impurity="salt 15")
    assert scene.settle(5).ratios("salt") == dict.fromkeys(prism(1, 1, 3), 15)
    scene.paint("water", prism(4, 1, 4) - prism(1, 1, 3))
    end = scene.settle(3000)
    dissolved = {at: ratio for at, ratio in end.ratios("salt").items() if at not in prism(1, 1, 3)}
    assert dissolved.keys() <= end.where("water") and sum(dissolved.values()) > 100
    assert end.total("salt") == 15 * 21


def test_ink_travels_with_a_flood_and_none_is_lost(turned):
    turned.configure("[rule.water]\n[impurity.ink]")
    turned.paint("air", box(0, 0, 0, 39, 13, 5))
    turned.paint("water", box(0, 0, 0, 7, 11, 5))
    turned.paint("water", box(4, 0, 0, 7, 11, 5), impurity="ink 9")
    for end in turned.run(15), turned.run(1000):
        assert end.total("ink") == 9 * 4 * 12 * 6 and end.ratios("ink").keys() <= end.where("water")
    assert middle(end.ratios("ink"))[0] > 14


def test_dye_mixes_from_end_to_end_of_a_long_trough(scene):
    scene.configure("[rule.water]\n[impurity.ink]")
    scene.paint("water", box(0, 0, 0, 19, 1, 1), impurity="ink 15")
    scene.paint("water", box(20, 0, 0, 39, 1, 1))
    ink = scene.settle(400000).ratios("ink")
    assert len(ink) == 160 and set(ink.values()) == {7, 8} and sum(ink.values()) == 15 * 80
