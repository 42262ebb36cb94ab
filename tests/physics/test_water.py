"""How single cells of water move: bubbles and jets."""

from scenes import box, middle, prism


def test_a_bubble_rises_step_by_step_and_leaves_the_surface_level(turned):
    tank = prism(4, 0, 29)
    turned.load("water")
    turned.paint("air", prism(4, 30, 32))
    turned.paint("water", tank - {(1, 1, 0)})
    turned.paint("air", [(1, 1, 0)])
    for ticks in (4, 20):
        [(_, y, _)] = tank - turned.run(ticks).where("water")
        assert ticks // 4 <= y - 1 <= ticks
    assert prism(4, 0, 28) < turned.settle(300, keeping=["water"]).where("water") < tank


def test_bubbles_drift_no_way(scene):
    bubbles = {(q, y, r) for q, y, r in prism(5, 0, 5) if (q - r + y) % 3 == 0}
    scene.load("water")
    scene.paint("water", prism(14, 0, 36))
    scene.paint("air", bubbles)
    risen = prism(14, 0, 36) - scene.run(28).where("water")
    assert len(risen) == len(bubbles) and min(y for _, y, _ in risen) > 5
    assert max(map(abs, middle(dict.fromkeys(risen, 1)))) < 0.8


def spout(scene, height, ticks):
    """The water that has left a tank, 27 deep, by a hole at a height."""
    scene.paint("air", box(1, -8, -4, 20, 30, 4) | box(-8, 0, -4, -1, 30, 4))
    scene.paint("wall", box(0, 0, 0, 0, 29, 0))
    scene.paint("air", [(0, 30, 0), (0, height, 0)])
    scene.paint("water", box(-8, 0, -4, -1, 26, 4))
    return {at for at in scene.run(ticks).where("water") if at[0] > 0}


def test_a_low_hole_spouts_more_than_a_high_one(turned):
    turned.load("water")
    assert len(spout(turned, 0, 120)) > 1.5 * len(spout(turned, 23, 120)) > 0


def test_a_jet_flies_further_from_a_low_hole(turned):
    def flight(height):
        return max(q for ticks in (20, 30, 40) for q, y, _ in spout(turned, height, ticks) if y >= height - 7)

    turned.load("water")
    assert flight(0) >= flight(23) + 3
