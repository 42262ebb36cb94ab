"""The gas pressure and the wind, as the socket, the library and an agent have them."""

import struct

import hexworld
import pytest
from harness import plain_only, write
from pressed_scenes import TANK, WINDY

IN_GAS, ON_BED, OUTSIDE = [8, 10, 8], [8, 3, 8], [20, 10, 8]


def field(daemon, name, layout, **keys):
    return list(struct.iter_unpack(layout, bytes.fromhex(daemon.call("field", name=name, **keys)["data"])))


def test_a_cell_and_a_field_give_the_pressure_of_a_vessel_in_its_gas_and_its_liquid(serve):
    daemon = serve(write("scene.ini", TANK), "--paused")
    assert [daemon.call("cell", at=at)["pressure"] for at in (IN_GAS, ON_BED, OUTSIDE, [2, 2, 2])] == [10, 10, 0, 0]
    shaft = {"box": [8, 2, 8, 8, 8, 8]}
    assert [steps / 16 for steps, in field(daemon, "pressure", ">h", **shaft)] == [0, 10, 10, 10, 10, 10, 10]
    assert [steps / 16 for steps, in field(daemon, "head", ">h", **shaft)] == [0, 13.5, 12.5, 11.5, 10.5, 10, 10]
    assert field(daemon, "head", ">h", step=3, **shaft) == field(daemon, "head", ">h", **shaft)[::3]
    assert {block["name"]: block["expansion"] for block in daemon.call("blocks")}.items() >= {("puff", 2), ("air", 1)}


@plain_only
def test_the_socket_and_the_library_give_the_same_wind_which_rises_before_a_wall(serve):
    daemon = serve(write("scene.ini", WINDY), "--paused")
    row = hexworld.World("scene.ini").forces((0, 12, 32), (96, 1, 1))["wind"][:, 0, 0]
    sent = field(daemon, "wind", "3b", box=[0, 12, 32, 95, 12, 32])
    assert abs(row * 64 - sent).max() <= 0.5 and daemon.call("cell", at=[38, 12, 32])["wind"] == pytest.approx(row[38])
    assert row[2] == pytest.approx([0.5, 0, 0], abs=0.08) and row[38][1] > 0.03 and not row[41].any()


@plain_only
def test_an_agent_feels_the_gas_pressure_on_top_of_a_depth(build):
    def felt(at, **overrides):
        agent = {"shape.room.block": "air", "shape.room.box": at * 2, "agent.a.box": at * 2, "senses.pressure": True}
        world = hexworld.World(write("scene.ini", TANK), agent | overrides)
        return world.observe()["pressure"].tolist(), world.forces()["pressure"][tuple(IN_GAS)]

    assert felt([13, 7, 8]) == ([10] * 7 + [0], 10)
    assert felt([8, 3, 8])[0][:6] == [13] * 6
    assert felt([13, 7, 8], **{"block.puff.expansion": 20})[0] == [63] * 7 + [0]


@plain_only
def test_an_agent_feels_no_pressure_in_a_partial_vacuum(build):
    room = {"shape.gas.block": "air", "agent.a.box": [13, 7, 8] * 2, "senses.pressure": True}
    world = hexworld.World(write("scene.ini", TANK), room)
    cells = world.cells((5, 8, 5), (10, 2, 6))
    cells["stress"] = 63  # which marks air as rarefied
    world.write(cells, (5, 8, 5))
    assert world.forces()["pressure"][13, 8, 8] < -1 and not world.observe()["pressure"].any()
