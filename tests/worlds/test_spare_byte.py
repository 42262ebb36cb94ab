"""A cell's `spare` byte is reserved: it always reads as 0, and what is written to it is dropped."""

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

# A peg's state counts its writes. If one ever saw a `spare`, its own or a neighbour's, it would turn to air.
PEG = """#include <hexworld/plugin.h>
static const hex_block blocks[] = {{.name = "peg"}};
static const hex_parameter params[] = {{.name = "spare", .type = HEX_INTEGER, .max = 255}};
static void execute(hex_site *site) {
    hex_offset to = hex_side(hex_random(site, HEX_SIDES));
    hex_cell cell = hex_get(site, HEX_HERE), other = hex_get(site, to);
    if (cell.spare || other.spare) cell.block = HEX_AIR;
    cell.state++;
    cell.spare = other.spare = (uint8_t)hex_param(site, 0);
    switch (hex_random(site, 4)) {
    case 0: hex_set(site, HEX_HERE, cell); break;
    case 1: hex_move(site, to, cell); break;
    case 2: hex_set(site, to, cell), hex_set(site, HEX_HERE, other); break;
    default: hex_set(site, to, other), hex_set(site, HEX_HERE, cell);
    }
}
HEX_PLUGIN(.block = "peg", .execute = execute, .blocks = HEX_LIST(blocks), .params = HEX_LIST(params));
"""


@pytest.fixture
def pegs(build):
    done = build.call("build", write("peg.c", PEG))
    assert done.returncode == 0, done.stderr
    return write("pegs.ini", SCENE)


def test_a_rule_that_writes_spare_does_what_one_that_leaves_it_does(build, pegs):
    start, wanted = build.run(pegs, 0), build.run(pegs, 6)
    assert wanted["hash"] != start["hash"] and wanted["counts"] == start["counts"]
    for kernels in "true", "false":
        options = ["--set", "rule.peg.spare=255", "--set", f"engine.row_kernels={kernels}"]
        assert build.run(pegs, 6, *options)["hash"] == wanted["hash"]
    costs = json.loads(build.call("bench", pegs, "--json", "--ticks", 1, "--rounds", 1).stdout)
    assert costs["rules"]["peg"]["vector_calls"] > 0
    done = build.call("check", "peg.so", "--set", "rule.peg.spare=255")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_library_drops_a_spare_that_is_written(build):
    world = hexworld.World(write("empty.ini", "[world]\nsize = 4 4 4\n"))
    cells, before = world.cells(), world.hash
    cells["spare"] = 7
    world.write(cells)
    assert world.hash == before
    cells["state"] = 3
    world.write(cells)
    assert set(world.cells()[["state", "spare"]].ravel().tolist()) == {(3, 0)}
