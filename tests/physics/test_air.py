"""Warm air rises, and a wind carries what is in the air."""

import cmath
import math

import pytest
from scenes import AMBIENT, box, mean_height, middle, prism


def blow(scene, degrees=0):
    scene.configure(f"[rule.air]\nwind = 0.5\nwind_toward = {(60 * scene.turn + degrees) % 360}")


def test_still_air_is_at_rest_and_so_is_a_wind_with_nothing_to_carry(scene):
    blow(scene)
    scene.paint("air", prism(6, 0, 6))
    assert scene.run(0).at_rest and scene.run(0, "rule.air.wind=0").at_rest


def test_hot_air_rises_straight_up_with_what_it_carries(turned):
    turned.configure("[rule.air]\n[impurity.scent]")
    turned.paint("air", prism(9, 0, 44))
    turned.paint("air", prism(4, 0, 5), heat=63, impurity="scent 15")
    scent = turned.run(200).ratios("scent")
    assert sum(scent.values()) == 15 * len(prism(4, 0, 5))
    assert sum(y * ratio for (_, y, _), ratio in scent.items()) / sum(scent.values()) > 9
    assert max(map(abs, middle(scent))) < 0.8


def test_convection_in_a_heated_pot_favours_no_side(scene):
    scene.configure("[block.plate]\nholds_heat = 63")
    scene.load("air", "water", "steam")
    scene.paint("air", prism(10, 0, 20))
    scene.paint("plate", prism(10, 0, 0))
    scene.paint("water", prism(10, 1, 2))
    steam = [at for seed in range(4) for at in scene.run(250, f"world.seed={seed}").where("steam")]
    assert len(steam) > 300 and mean_height(steam) > 3
    assert max(map(abs, middle({at: steam.count(at) for at in steam}))) < 1


@pytest.mark.parametrize("degrees", [0, 30, 45])
def test_a_wind_carries_a_scent_its_own_way_and_loses_none(turned, degrees):
    blow(turned, degrees)
    turned.configure("[impurity.scent]")
    turned.paint("air", box(-8, 0, -8, 22, 4, 22))
    turned.paint("air", prism(2, 1, 3), impurity="scent 15")
    end = turned.run(30)
    way, angle = cmath.polar(complex(*middle(end.ratios("scent"))))
    assert way > 2 and abs(math.degrees(angle) - degrees) < 10
    assert end.total("scent") == 15 * len(prism(2, 1, 3))


def test_a_wind_carries_steam(turned):
    blow(turned)
    turned.load("water", "steam")
    turned.paint("air", box(-8, 0, -8, 22, 24, 8))
    turned.paint("steam", prism(2, 0, 2))
    along, across = middle(dict.fromkeys(turned.run(30).where("steam"), 1))
    assert along > 4 and abs(across) < along / 3


def test_a_wind_carries_heat(turned):
    blow(turned)
    turned.configure("[block.stove]\nholds_heat = 63\n[block.lid]")
    turned.paint("air", prism(9, 0, 2))
    turned.paint("stove", prism(2, 0, 1))
    turned.paint("lid", prism(9, 3, 3))
    along, across = middle({at: heat - AMBIENT for at, heat in turned.run(100).heats("lid").items()})
    assert along > 0.4 and abs(across) < along


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_wind_comes_to_rest_once_its_load_lies_against_the_far_wall(turned, degrees):
    blow(turned, degrees)
    turned.configure("[impurity.scent]")
    turned.paint("air", prism(8, 0, 4))
    turned.paint("air", prism(2, 1, 2), impurity="scent 15", heat=40)
    end = turned.settle(5000)
    assert middle(end.ratios("scent"))[0] > 2 and end.total("scent") == 15 * len(prism(2, 1, 2))
