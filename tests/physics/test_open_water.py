"""Open water against the textbook: surges, waves and films. Lengths are in cells along side 0."""

from collections import Counter
from math import atan2, hypot, pi, sqrt
from statistics import fmean

import pytest
from scenes import box, distance, middle, prism

G = 1 / 32
ROWS = 8


def strip(start, end, bottom, top, rows=ROWS):
    """From `start` up to `end` along side 0, with square ends."""
    return {(q - r // 2, y, r) for q, y, r in box(start, bottom, 0, end - 1, top, rows - 1)}


def channel(scene, left, right, before, after):
    """Water `left` deep before a gate at 0, and `right` deep after it."""
    scene.load("water")
    scene.paint("air", strip(-before, after, 0, left + 3))
    scene.paint("water", strip(-before, 0, 0, left - 1) | strip(0, after, 0, right - 1))


def depths(outcome):
    found = Counter(q + r // 2 for q, _, r in outcome.where("water"))
    return lambda start, end: fmean(found[along] / ROWS for along in range(round(start), round(end)))


@pytest.mark.parametrize("height, gravity", [(6, G), (24, G), (12, 1 / 8)])
def test_a_dam_breaks_on_a_dry_bed_as_ritter_found(turned, height, gravity):
    celerity = sqrt(gravity * height)
    ticks = round(36 / celerity)
    channel(turned, height, 0, 44, 76)
    depth = depths(turned.run(ticks, f"physics.gravity={gravity}", "rule.water.friction=0"))
    assert 76 * depth(0, 76) / ticks == pytest.approx(8 / 27 * height * celerity, rel=0.08)
    for along in (-24, -12, 0, 12, 24):
        exact = (2 - along / (celerity * ticks)) ** 2 / 9
        assert depth(along - 4, along + 4) / height == pytest.approx(exact, abs=0.05)


def stoker(left, right):
    """The depth behind the bore, and the bore's speed."""
    def mismatch(depth):
        return abs(2 * (sqrt(left) - sqrt(depth)) - (depth - right) * sqrt((depth + right) / (2 * depth * right)))

    depth = min((right + (left - right) * i / 1000 for i in range(1000)), key=mismatch)
    return depth, sqrt(G * depth * (depth + right) / (2 * right))


@pytest.mark.parametrize("left, right", [(16, 2), (12, 6)])
def test_a_bore_on_a_wet_bed_is_as_high_and_as_fast_as_stoker_found(turned, left, right):
    behind, speed = stoker(left, right)
    channel(turned, left, right, 70, 70)
    depth = depths(turned.run(round(52 / speed), "rule.water.friction=0"))
    assert depth(26, 44) == pytest.approx(behind, rel=0.05)
    assert 40 + 30 * (depth(40, 70) - right) / (behind - right) == pytest.approx(52, rel=0.06)
    assert depth(62, 70) == pytest.approx(right, abs=0.1)


@pytest.mark.parametrize("half, mean", [(16, 4), (30, 12)])
def test_a_basin_sloshes_with_merian_s_period_and_ends_level(turned, half, mean):
    period = 4 * half / sqrt(G * mean)
    channel(turned, mean + 1, mean - 1, half, half)
    tilts = [depths(turned.run(round(share * period)))(-half, 0) - mean for share in (0.25, 0.5, 1, 1.25)]
    assert abs(tilts[0]) < 0.2 and tilts[1] < -0.5 and tilts[2] > 0.3 and abs(tilts[3]) < 0.3
    end = turned.settle(8000, keeping=["water"])
    assert end.where("water") == strip(-half, half, 0, mean - 1)


def test_a_splash_makes_a_ring_that_stays_round(scene):
    scene.load("water")
    scene.paint("air", prism(44, 0, 20))
    scene.paint("water", prism(44, 0, 3) | {at for at in prism(6, 4, 19) if hypot(*middle({at: 1})) < 5.2})
    sectors = [[] for _ in range(12)]
    for at in scene.run(56).where("water"):
        along, across = middle({at: 1})
        if at[1] >= 4:
            sectors[round(atan2(across, along) / (pi / 6)) % 12].append(hypot(along, across))
    radii = [fmean(sector) for sector in sectors]
    assert 24 < fmean(radii) < 32 and max(radii) - min(radii) < 1.2
    assert fmean(radii[::2]) == pytest.approx(fmean(radii[1::2]), abs=0.3), "toward sides, and toward corners"


def test_a_river_quickens_in_narrows(turned):
    turned.configure("[rule.water]\n[rule.spring]\nrate = 0.25\n[rule.drain]")
    turned.paint("air", strip(0, 30, 0, 9, 12) | strip(30, 50, 0, 9, 4))
    turned.paint("spring", strip(0, 1, 8, 8, 12))
    turned.paint("drain", strip(50, 51, 0, 9, 4))
    water = turned.run(900).where("water")
    wide, narrow = (len(water & strip(start, start + 10, 0, 9, 12)) / 10 for start in (12, 36))
    assert wide > 3 * narrow > 0, "one discharge through a third of the section"


def test_the_current_carries_ink_and_heat_at_its_own_speed(turned):
    channel(turned, 12, 6, 70, 70)
    turned.configure("[impurity.ink]\nspread = 0\n[block.water]\nconductivity = 0")
    turned.paint("water", strip(2, 6, 0, 5), impurity="ink 9", heat=30)
    behind, speed = stoker(12, 6)
    end = turned.run(100, "rule.water.friction=0")
    assert end.ratios("ink") == {at: 9 for at, heat in end.heats("water").items() if heat == 30}
    assert len(end.ratios("ink")) == 4 * 6 * ROWS
    moved = middle(end.ratios("ink"))[0] - middle(dict.fromkeys(strip(2, 6, 0, 5), 1))[0]
    assert moved == pytest.approx((100 - 4 / speed) * speed * (1 - 6 / behind), rel=0.15)


@pytest.mark.parametrize("length", [6, 20])
def test_a_level_canal_drains_a_pond(turned, length):
    pond, pit = box(-9, 3, -4, -1, 5, 4), box(length, 0, -4, length + 7, 7, 4)
    turned.load("water")
    turned.paint("air", box(-9, 6, -4, -1, 7, 4) | box(0, 5, 0, length, 7, 0) | pit)
    turned.paint("water", pond)
    assert len(turned.settle(20000, keeping=["water"]).where("water") & pit) >= 0.7 * 81 - 0.2 * length


@pytest.mark.parametrize("run", [8, 24])
def test_a_film_runs_off_the_gentlest_slope(turned, run):
    turned.load("water", "drain")
    for step in range(4):
        turned.paint("air", strip(step * run, (step + 1) * run, 4 - step, 10, 8))
    turned.paint("drain", strip(4 * run, 4 * run + 1, 0, 3, 8))
    turned.paint("water", strip(0, 6, 4, 8, 8))
    assert turned.settle(20000).count("water") <= 0.07 * 4 * run * 8


@pytest.mark.parametrize("radius", [5, 10])
def test_a_floor_with_a_drain_runs_dry(turned, radius):
    turned.load("water", "drain")
    turned.paint("air", prism(radius, 0, 5))
    turned.paint("water", prism(radius, 0, 3))
    turned.paint("drain", prism(1, -1, -1))
    assert turned.settle(20000).count("water") <= 0.13 * len(prism(radius, 0, 0))


def test_surges_at_two_heights_run_as_they_would_alone(turned):
    channel(turned, 8, 0, 20, 50)
    alone = depths(turned.run(40))
    turned.paint("air", strip(-20, 50, 14, 25))
    turned.paint("water", strip(-20, 0, 14, 21))
    end = turned.run(40)
    for floor in (0, 14):
        passed = len(end.where("water") & strip(0, 50, floor, floor + 11))
        assert passed == pytest.approx(50 * ROWS * alone(0, 50), rel=0.03)


def test_a_liquid_is_slowed_by_its_fluidity_and_its_bed(scene):
    def passed(place, *settings):
        return depths(scene.run(120, *settings))(place, 100)

    channel(scene, 8, 0, 70, 100)
    assert passed(0) > 1.3 * passed(0, "block.water.fluidity=0.7") > 2 * passed(0, "block.water.fluidity=0.3") > 0
    assert passed(20, "rule.water.friction=0") > 1.1 * passed(20, "rule.water.friction=1")


def test_a_drip_stirs_only_the_lake_around_it(scene):
    scene.load("water")
    scene.paint("air", prism(30, 0, 6))
    scene.paint("water", prism(30, 0, 2) | {(0, 5, 0)})
    end = scene.settle(400, keeping=["water"])
    [(q, y, r)] = end.where("water") - prism(30, 0, 2)
    assert y == 3 and distance(q, r) < 10


@pytest.mark.parametrize("ledge", [4, 8])
def test_water_pours_onto_layers_of_two_flowing_liquids(turned, ledge):
    turned.configure("[block.syrup]\nphase = liquid\ndensity = 1400\n[rule.water]\nalso_applies_to = syrup")
    turned.paint("air", strip(0, 40, 0, 16) | strip(-4, 0, ledge, 16))
    turned.paint("syrup", strip(0, 40, 0, 1))
    turned.paint("water", strip(0, 40, 2, 2) | strip(-4, 0, ledge, ledge + 5))
    end = turned.settle(10000, keeping=["water", "syrup"])
    assert len(end.where("water") & strip(-4, 0, ledge, 16)) < 8 and end.where("syrup") == strip(0, 40, 0, 1)
