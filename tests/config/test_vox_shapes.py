"""Shapes from MagicaVoxel files."""

import itertools
import os
import subprocess
import zlib
from pathlib import Path

import numpy
import pytest
from harness import ROOT, plain_only, wait_for, write
from vox_files import (chunk, compressed_model, group, layer, model, numbers, palette, shape, transform, vox_bytes,
                       write_vox)

BLOCKS = "[block.red]\ncolor = #ff0000\n[block.blue]\ncolor = #0000ff\nstate = 7\n[block.grey]\ncolor = #888888\n"
HOOK_VOXELS = (3, 2, 4), [(0, 0, 0, 1), (2, 0, 0, 2), (0, 1, 0, 3), (0, 0, 3, 4)]
HOOK = model(*HOOK_VOXELS)
COLORS = palette("ff0000", "0000ff", "e01010", "777777")
DOT = model((1, 1, 1), [(0, 0, 0, 1)])
REAL = ROOT.parent / "shared/vox"


def scene(keys="block = red", size="40 20 40", path="scene.ini"):
    return write(path, f"[world]\nsize = {size}\n{BLOCKS}[shape.m]\nvox = m.vox\n{keys}\n")


def blocks(build, config, *options):
    return {at: cell["block"] for at, cell in build.cells(config, 0, *options).items()}


def test_a_model_stands_upright_unmirrored_and_is_cut_at_the_edge(build):
    write_vox("m.vox", chunk("META", b"odd", chunk("XYZI")), HOOK, chunk("IMAP", bytes(range(256))))
    assert set(blocks(build, scene())) == {(0, 0, 1), (2, 0, 1), (0, 0, 0), (0, 3, 1)}
    assert set(blocks(build, scene("block = red\nat = 31 14 15"))) == {(31, 14, 16), (33, 14, 16), (31, 14, 15),
                                                                       (31, 17, 16)}
    assert set(blocks(build, scene("block = red\nat = -1 0 38"))) == {(1, 0, 39)}


def test_colours_map_to_the_nearest_block_or_exactly_where_there_is_a_block_for_the_rest(build):
    write_vox("m.vox", HOOK, COLORS)

    def painted(keys):
        found = blocks(build, scene(keys))
        return [found[at] for at in [(0, 0, 1), (2, 0, 1), (0, 0, 0), (0, 3, 1)]]

    assert painted("colors = red, blue, grey") == ["red", "blue", "red", "grey"]
    assert painted("color.#F00 = blue # a comment\ncolor.4040c0 = grey") == ["blue", "grey", "blue", "grey"]
    assert painted("block = grey\ncolor.#ff0000 = blue") == ["blue", "grey", "grey", "grey"]
    cell = build.cells(scene("colors = red blue\nheat = 50"), 0)[2, 0, 1]
    assert (cell["heat"], cell["state"]) == ("50", "7")


def test_without_a_palette_the_default_one_applies(build):
    known = {1: "ffffff", 2: "ffffcc", 7: "ffccff", 37: "ccffff", 215: "000033", 216: "ee0000", 226: "00ee00",
             245: "000011", 246: "eeeeee", 255: "111111"}
    write_vox("m.vox", model((255, 1, 1), [(i, 0, 0, i + 1) for i in range(255)]))
    keys = "block = air\n" + "".join(f"color.{color} = red\n" for color in known.values())
    assert set(blocks(build, scene(keys, "255 1 1"))) == {(index - 1, 0, 0) for index in known}


def test_the_other_keys_of_a_shape_hold(build):
    write_vox("m.vox", HOOK, COLORS)
    assert set(blocks(build, scene("block = red\ntop = 1"))) == {(2, 0, 1), (0, 0, 0), (0, 3, 1)}
    assert not blocks(build, scene("block = red\nreplace = blue"))
    assert blocks(build, scene("colors = red blue\nlump = 1\nat = 5 5 5"))[8, 5, 6] == "blue"


def rotations():
    for (first, second, third), signs in itertools.product(itertools.permutations(range(3)), range(8)):
        rows = numpy.eye(3)[[first, second, third]] * [[-1 if signs >> row & 1 else 1] for row in range(3)]
        yield first | second << 2 | signs << 4, rows


def test_nested_transforms_turn_each_model_about_its_pivot(build):
    """Against matrices that act on the voxels' centres."""
    turns = list(rotations())
    outer_bits, outer = turns[29]
    nodes, centres, corners = [], [], []
    for i, (bits, inner) in enumerate(turns):
        shift = numpy.array([i % 4 * 7 - 9, i // 4 % 4 * 7, i // 16 * -7])
        nodes.append(transform(10 + i, 2, _r=bits, _t=" ".join(map(str, shift))))
        for found, points in (centres, numpy.array([(0, 0, 0), (2, 0, 0), (0, 1, 0), (0, 0, 3)]) + 0.5), \
                             (corners, numpy.array([(0, 0, 0), (3, 2, 4)])):
            found += [(outer @ (inner @ (point - (1, 1, 2)) + shift))[[0, 2, 1]] * (1, 1, -1) for point in points]
    write_vox("m.vox", HOOK, *nodes, shape(2, 0), group(1, *range(10, 58)), transform(0, 1, _r=outer_bits, _t="5 6 7"))
    expected = {tuple(numpy.floor(centre - numpy.min(corners, axis=0)).astype(int)) for centre in centres}
    assert set(blocks(build, scene(size="40 40 40"))) == expected and len(expected) == 4 * 48


def test_hidden_nodes_and_layers_and_later_frames_are_left_out(build):
    write_vox("m.vox", DOT, HOOK, transform(0, 1), group(1, 3, 4, 5, 6), shape(2, 0, 1), transform(3, 2, _t="1 0 0"),
              transform(4, 2, hidden=1, _t="-5 0 0"), transform(5, 2, layer=7, _t="3 0 0"),
              transform(6, 2, layer=8, _t="5 0 0"), layer(7, 1), layer(8, 0))
    assert set(blocks(build, scene())) == {(0, 0, 0), (4, 0, 0)}
    write_vox("m.vox", chunk("PACK", numbers(2)), DOT, HOOK)
    assert set(blocks(build, scene())) == {(0, 0, 0)}


def test_a_compressed_model_is_read_as_the_plain_one_is(build):
    graph = [group(0, 1, 2), shape(1, 0), transform(2, 3, _t="9 0 0"), shape(3, 1), COLORS]
    write_vox("m.vox", HOOK, DOT, *graph)
    expected = blocks(build, scene("colors = red blue"))
    assert len(expected) == 5
    for ending in zlib.Z_FINISH, zlib.Z_SYNC_FLUSH:
        write_vox("m.vox", compressed_model(*HOOK_VOXELS, ending), DOT, *graph)
        assert blocks(build, scene("colors = red blue")) == expected


def test_a_bad_file_is_refused_with_its_cause(build):
    slab = model((32, 32, 1), [(x, y, 0, 1) for x in range(32) for y in range(32)])
    doubling = [group(i, i + 1, i + 1) for i in range(60)]
    for data, cause in [
        (b"", "is not a MagicaVoxel file"),
        (vox_bytes(HOOK)[:-1], "is cut short"),
        (vox_bytes(COLORS), "holds no model"),
        (vox_bytes(chunk("MATL"), chunk("META")), "holds no model\n"),
        (vox_bytes(chunk("IRLE", b"?"), chunk("MATL"), chunk("IRLE"), chunk("X\n\0Z")), "such as IRLE, X??Z"),
        (vox_bytes(chunk("SIZE", numbers(1, 1, 1)), chunk("IRLE", b"?"), DOT), "has a model in a chunk IRLE, which"),
        (vox_bytes(DOT, chunk("SIZE", numbers(1, 1, 1)), chunk("IRLE", b"?")), "has a model in a chunk IRLE, which"),
        (vox_bytes(chunk("TDCZ", numbers(1, 1, 257))), "where the limit is 256"),
        *((vox_bytes(chunk("TDCZ", numbers(2, 2, 2) + data)), "TDCZ is damaged") for data in
          [b"", b"junk", zlib.compress(bytes(7)), zlib.compress(bytes(9)), zlib.compress(bytes(8))[:-1] + b"?"]),
        (vox_bytes(chunk("SIZE", numbers(1, 1, 1)), chunk("XYZI", numbers(2**30))), "XYZI is too short"),
        (vox_bytes(model((1, 1, 1), [(0, 1, 0, 1)])), "a voxel at 0 1 0, outside its model"),
        (vox_bytes(model((1, 2**30, 1), [])), "where the limit is 256"),
        (vox_bytes(DOT, transform(0, 1), group(1, 0)), "a cycle through node 0"),
        (vox_bytes(DOT, transform(0, 9)), "lacks node 9"),
        (vox_bytes(DOT, shape(0, 0), shape(0, 0)), "node 0 twice"),
        (vox_bytes(DOT, shape(0, 1)), "names model 1"),
        (vox_bytes(DOT, transform(0, 1, _r=5), shape(1, 0)), "no rotation"),
        (vox_bytes(DOT, transform(0, 1, _t="9999999999 0 0"), shape(1, 0)), "3 whole numbers of at most 1000000"),
        (vox_bytes(DOT, *doubling, shape(60, 0)), "more than 262144 nodes"),
        (vox_bytes(slab, group(0, *[1] * 200000), shape(1, 0)), "more than 134217728 voxels"),
        (vox_bytes(DOT, *(group(i, i + 1) for i in range(300))), "more than 256 nodes deep"),
    ]:
        Path("m.vox").write_bytes(data)
        line = build.refusal("run", scene())
        assert "scene.ini:11: [shape.m] vox: m.vox: " in line and cause in line


def test_bad_keys_and_paths_are_refused(build):
    for keys, cause in [("", "needs a block, or blocks for its colours"), ("color.12 = red", "is not a colour"),
                        ("colors = red bleu", 'did you mean "blue"?'), ("block = red", "m.vox: No such file"),
                        ("block = red\nbox = 0 0 0 1 1 1", "place a vox with at = X Y Z")]:
        assert cause in build.refusal("run", scene(keys))
    os.mkfifo("m.vox")
    assert "is a pipe" in build.refusal("run", scene())


def test_a_path_starts_at_the_file_that_states_it_and_another_form_replaces_it(build):
    write_vox("parts/m.vox", HOOK, COLORS)
    write_vox("dot.vox", DOT)
    scene("block = red\ncolor.#00f = blue\nat = 1 1 1", path="parts/base.ini")
    config = write("scenes/top.ini", "include = ../parts/base.ini\n")
    assert len(blocks(build, config)) == 4
    assert blocks(build, config, "--set", "shape.m.vox=dot.vox", "--set", "shape.m.color.#fff=grey") == {
        (1, 1, 1): "grey"}
    assert blocks(build, config, "--set", "shape.m.sphere=7 7 7 0") == {(7, 7, 7): "red"}


def test_a_kept_world_and_its_replay_outlive_the_files_that_were_painted(build, serve):
    write_vox("m.vox", HOOK)
    write_vox("elsewhere/dot.vox", DOT)
    daemon = serve(scene(), "--world", "w.hexworld")

    def ctl_from_elsewhere(*words):
        return subprocess.check_output([build.hexworld, "ctl", "--socket", "../world.sock", *words], cwd="elsewhere")

    assert b"/elsewhere/dot.vox" in ctl_from_elsewhere("set", "shape.m.vox=dot.vox")
    daemon.call("unset")
    ctl_from_elsewhere("paint", "vox=dot.vox", "block=blue", "at=9 9 9")
    assert daemon.call("cell", at="9 9 9")["block"] == "blue"
    daemon.call("undo")
    assert daemon.count("blue") == 0
    daemon.call("redo")
    os.remove("m.vox")
    os.remove("elsewhere/dot.vox")
    scene("block = red\nat = 1 0 0")
    daemon.call("reload")
    wait_for(lambda: "[shape.m] at" in daemon.log())
    assert "m.vox: No such file" in build.refusal("ctl", "--socket", daemon.path, "reset", status=2)
    kept = daemon.status()["hash"]
    daemon.call("quit")
    assert daemon.process.wait(30) == 0
    assert build.run("scene.ini", 0, "--world", "w.hexworld")["hash"] == kept
    assert kept in build.call("replay", "w.hexworld").stdout


@plain_only
@pytest.mark.skipif(not REAL.is_dir(), reason="there are no real files beside the project")
def test_real_files_give_a_cell_for_each_voxel(build):
    for name, count in {"obj_fountain": 974, "scene_house": 92855, "obj_grill": 84}.items():
        report = build.run(scene(size="128 32 128"), 0, "--set", f"shape.m.vox={REAL}/{name}.vox")
        assert report["counts"]["red"] == count
