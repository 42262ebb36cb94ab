"""A cell's `spare` byte is its latent heat: it travels with the cell, and is saved and hashed with it."""

import json

import hexworld
import pytest
from harness import plain_only, write

pytestmark = plain_only

SCENE = """
[world]
size = 40 20 20
[rule.peg]
file = ./peg.so
[shape.pegs]
block = peg
box = 0 0 0 39 19 19
density = 0.2
"""

# A peg stores a unit with each step. It is an insulator, and has room for what it stores.
PEG = """#include <hexworld/plugin.h>
static const hex_block blocks[] = {
    {.name = "peg", .conductivity = HEX_ZERO, .hot_at = 21, .hot_into = "air", .latent_heat = 60}};
static void execute(hex_site *site) {
    hex_offset to = hex_side(hex_random(site, HEX_SIDES));
    hex_cell cell = hex_get(site, HEX_HERE);
    cell.state++;
    cell.spare++;
    if (hex_get(site, to).block == HEX_AIR) hex_move(site, to, cell);
}
HEX_PLUGIN(.block = "peg", .execute = execute, .blocks = HEX_LIST(blocks));
"""


@pytest.fixture
def pegs(build):
    done = build.call("build", write("peg.c", PEG))
    assert done.returncode == 0, done.stderr
    return write("pegs.ini", SCENE)


def test_it_goes_with_a_cell_that_a_rule_moves_in_vectors_or_not(build, pegs):
    with hexworld.World(pegs) as world:
        world.step(6)
        cells = world.cells()
    assert (cells["spare"] == cells["state"]).all() and cells["spare"].max() == 6
    assert build.run(pegs, 6, "--set", "engine.row_kernels=false")["hash"] == build.run(pegs, 6)["hash"]
    costs = json.loads(build.call("bench", pegs, "--json", "--ticks", 1, "--rounds", 1).stdout)
    assert costs["rules"]["peg"]["vector_calls"] > 0


def test_a_world_that_is_stored_halfway_through_melting_goes_on_as_if_it_was_not(build):
    config = write("thaw.ini", "[world]\nsize = 40 20 20\n[rule.water]\n[rule.ice]\n[shape.ice]\nblock = ice\n"
                               "box = 0 0 0 39 3 19\n[shape.water]\nblock = water\nbox = 0 4 0 39 19 19\nheat = 45\n")
    with hexworld.World(config) as world:
        world.step(300)
        assert world.cells()["spare"].max() > 0
    build.run(config, 300, "--world", "thaw.hexworld")
    assert build.run(config, 300, "--world", "thaw.hexworld")["hash"] == build.run(config, 600)["hash"]


def test_the_library_writes_it_and_the_hash_tells(build):
    world = hexworld.World(write("empty.ini", "[world]\nsize = 4 4 4\n"))
    cells, before = world.cells(), world.hash
    cells["spare"] = -7
    world.write(cells)
    assert world.hash != before and (world.cells()["spare"] == -7).all()
