"""Warm air rises, and gases spread and layer by density."""

import pytest
from scenes import ENGINE_SETTINGS, box, distance, mean_height, middle, prism


def gases(scene, **densities):
    scene.configure(f"[rule.air]\nalso_applies_to = {' '.join(densities)}")
    for name, density in densities.items():
        scene.configure(f"[block.{name}]\nphase = gas\ndensity = {density}")


def test_still_air_is_at_rest(scene):
    scene.load("air")
    scene.paint("air", prism(6, 0, 6))
    assert scene.run(0).at_rest


def test_hot_air_rises_straight_up_with_what_it_carries(turned):
    turned.configure("[rule.air]\n[impurity.scent]")
    turned.paint("air", prism(9, 0, 44))
    turned.paint("air", prism(4, 0, 5), heat=63, impurity="scent 15")
    scent = turned.run(200).ratios("scent")
    assert sum(scent.values()) == 15 * len(prism(4, 0, 5))
    assert sum(y * ratio for (_, y, _), ratio in scent.items()) / sum(scent.values()) > 9
    assert max(map(abs, middle(scent))) < 0.8


def test_convection_in_a_heated_pot_favours_no_side(scene):
    scene.open_to_the_sky()
    scene.configure("[block.plate]\nholds_heat = 63")
    scene.load("air", "water", "steam")
    scene.paint("air", prism(10, 0, 20))
    scene.paint("plate", prism(10, 0, 0))
    scene.paint("water", prism(10, 1, 2))
    steam = [at for seed in range(4) for at in scene.run(420, f"world.seed={seed}").where("steam")]
    assert len(steam) > 300 and mean_height(steam) > 3
    assert max(map(abs, middle({at: steam.count(at) for at in steam}))) < 1


@pytest.mark.parametrize("density, layers", [(5, {0, 1}), (0, {14, 15})], ids=["heavy", "light"])
def test_a_gas_runs_out_flat_over_the_floor_or_under_the_ceiling_and_rests(turned, density, layers):
    gases(turned, fumes=density)
    turned.paint("air", prism(9, 0, 15))
    turned.paint("fumes", prism(4, 5, 10))
    fumes = turned.settle(3000, keeping=["fumes"]).where("fumes")
    assert {y for _, y, _ in fumes} == layers and max(map(abs, middle(dict.fromkeys(fumes, 1)))) < 1.5


def test_three_gases_lie_in_the_order_of_their_densities_with_any_engine(scene):
    gases(scene, heavy=9, middling=4, light=0)
    scene.paint("air", prism(3, 0, 11))
    for bottom, name in [(0, "light"), (3, "middling"), (9, "heavy")]:
        scene.paint(name, prism(3, bottom, bottom + 2))
    end = scene.settle(3000)
    assert [end.where(name) for name in ("heavy", "middling", "light")] == [prism(3, y, y + 2) for y in (0, 3, 9)]
    expected = scene.run(30, cells=False).hash
    assert all(scene.run(30, f"engine.{setting}", cells=False).hash == expected for setting in ENGINE_SETTINGS)


def test_a_heavy_gas_pours_off_a_table_but_stays_in_a_bowl(turned):
    gases(turned, fumes=5)
    turned.paint("air", box(-9, 0, -9, 24, 12, 9))
    turned.paint("wall", prism(4, 0, 5))
    bowl = {(q + 16, y, r) for q, y, r in prism(3, 6, 7)}
    turned.paint("wall", {(q + 16, y, r) for q, y, r in prism(4, 0, 7)} - bowl)
    turned.paint("fumes", prism(3, 6, 8) | bowl)
    fumes = turned.settle(3000, keeping=["fumes"]).where("fumes")
    assert {at for at in fumes if at[1] > 0} == bowl


def test_two_gases_that_stand_side_by_side_in_a_narrow_shaft_settle_into_layers(scene):
    gases(scene, fumes=2, vapour=3)
    scene.paint("fumes", box(0, 0, 0, 0, 1, 0))
    scene.paint("vapour", box(1, 0, 0, 1, 1, 0))
    assert scene.settle(1000).where("vapour") == box(0, 0, 0, 1, 0, 0)


def test_a_gas_as_dense_as_air_spreads_every_way_and_rests(turned):
    gases(turned, fumes=1)
    turned.paint("air", prism(12, 0, 24))
    turned.paint("fumes", prism(2, 10, 14))
    fumes = turned.settle(3000, keeping=["fumes"]).where("fumes")
    assert abs(mean_height(fumes) - 12) < 2.5 and sum(distance(q, r) > 4 for q, _, r in fumes) > len(fumes) / 2
    assert max(y for _, y, _ in fumes) - min(y for _, y, _ in fumes) > 16
