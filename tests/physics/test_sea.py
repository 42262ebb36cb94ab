"""A side of the world that is open sea."""

from collections import Counter

import pytest
from harness import ROOT, plain_only, write

SIDES = ["-x", "+x", "-z", "+z"]


def basin(sides, top, more=""):
    sea = f"[sea]\nlevel = 5\nsides = {sides}\n" if sides else ""
    return write("sea.ini", f"[world]\nsize = 48 16 48\n{sea}[rule.water]\n[block.wall]\n"
                 f"[shape.sea]\nblock = water\nbox = 0 0 0 47 {top} 47\n{more}")


@plain_only
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("top", [1, 9])
def test_a_basin_fills_or_empties_to_the_sea_s_level_and_rests(build, side, top):
    end = build.run(basin(side, top), 8000, "--until-rest")
    assert end["at_rest"] and end["counts"]["water"] == pytest.approx(6 * 48 * 48, rel=0.02)


@pytest.mark.parametrize("side, box", zip(SIDES, ["24 0 0 24 9 47"] * 2 + ["0 0 24 47 9 24"] * 2))
def test_it_comes_in_by_its_own_side_and_not_past_a_dyke(build, side, box):
    water = build.where("water", basin(side, 1, f"[shape.dyke]\nblock = wall\nbox = {box}\n"), 600)
    assert {at["xyz".index(side[1])] > 24 for at in water if at[1] > 1} == {side[0] == "+"}


def test_a_wave_leaves_by_an_open_side_where_a_wall_sends_it_back(build):
    def unevenness(sides):
        config = basin(sides, 5, "[shape.wave]\nblock = water\nbox = 18 6 0 29 8 47\n")
        rows = Counter(x // 4 for x, _, _ in build.where("water", config, 110))
        return (max(rows.values()) - min(rows.values())) / (4 * 48)

    assert 3 * unevenness("-x +x") < unevenness(None)


def test_a_sea_at_its_level_is_at_rest(build):
    assert build.run(basin("all", 5), 0)["at_rest"]


@plain_only
@pytest.mark.slow
def test_the_beach_s_wave_runs_up_over_dry_ground_and_drains_back(build):
    def reach(ticks):
        """The height under which all but a few cells lie."""
        return sorted(y for _, y, _ in build.where("water", ROOT / "config/beach.ini", ticks))[-200]

    assert reach(240) >= 11 and reach(900) <= 10


def test_a_sea_of_a_liquid_with_no_fluidity_gets_a_warning(build):
    done = build.call("run", basin("all", 1), "--ticks", 1, "--set", "block.water.fluidity=0")
    assert '[sea] does nothing, since "water" has a fluidity of 0' in done.stderr
