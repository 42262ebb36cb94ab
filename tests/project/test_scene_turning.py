"""The helper that turns scenes: if it did not, six tests would be one."""

from scenes import CHUNK, SIDES, box


def test_a_scene_is_read_back_as_painted_lies_across_chunks_and_points_its_own_way(turned):
    turned.configure("[block.rock]")
    turned.paint("rock", box(0, 0, 0, 9, 3, 4) - box(2, 1, 1, 3, 2, 2))
    rock = turned.run(0).where("rock")
    assert rock == turned.painted("rock")
    for axis, side in enumerate(CHUNK):
        assert len({turned.place(at)[axis] // side for at in rock}) == 2
    (x0, _, z0), (x1, _, z1) = turned.place((0, 0, 0)), turned.place((1, 0, 0))
    assert (x1 - z1 // 2 - x0 + z0 // 2, z1 - z0) == SIDES[turned.turn]
