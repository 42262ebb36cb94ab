"""`hexworld export`."""

import json
import os
from collections import Counter
from pathlib import Path

import numpy
import pytest
from harness import plain_only, wait_for, write

BLOCKS = "[block.rock]\ncolor = #804020\nstate = 3\n[block.mørk]\ncolor = #000000\n[rule.water]\n[impurity.ink]\n"
POND = f"""[world]\nsize = 35 18 19\n{BLOCKS}
[shape.bed]\nblock = rock\nterrain = 0 0 0 34 6 18\nscale = 8\nheat = 33
[shape.pond]\nblock = water\nbox = 2 0 3 33 9 17\nreplace = air\nimpurity = ink 9
[shape.top]\nblock = mørk\nbox = 34 17 0 34 17 1
"""


def export(build, *arguments):
    done = build.call("export", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def names(path):
    ids = json.loads(Path(path).with_suffix(".ids.json").read_text())
    return numpy.vectorize({0: "", **{id: name for name, id in ids.items()}}.get, otypes=[object])(numpy.load(path))


def test_npy_holds_each_field_as_cells_gives_it(build):
    config = write("pond.ini", POND)
    cells = build.cells(config, 3)
    for field in "block", "impurity", "ratio", "stress", "heat", "state":
        export(build, config, "--ticks", 3, "--field", field, "-o", "f.npy")
        array = names("f.npy") if field in ("block", "impurity") else numpy.load("f.npy")
        assert array.shape == (35, 18, 19) and len(set(array.flat)) > 1
        assert all(str(array[at]) == cell[field] for at, cell in cells.items())
        assert field != "block" or (array != "air").sum() == sum(cell["block"] != "air" for cell in cells.values())
    rain = write("rain.ini", POND + "[shape.drop]\nblock = water\nbox = 9 15 9 9 15 9\n")
    export(build, rain, "--ticks", 1, "--field", "direction", "-o", "f.npy")
    assert {0} < set(numpy.load("f.npy").flat) <= set(range(9))


@plain_only
def test_a_kept_world_is_exported_as_it_was_saved_and_stays_as_it_is(build, serve):
    config = write("pond.ini", POND)
    daemon = serve(config, "--paused", "--world", "w.hexworld")
    daemon.call("checkpoint", name="start")
    daemon.call("step", ticks=4)
    daemon.call("save")

    def blocks(*source):
        export(build, *source, "-o", "f.npy")
        return names("f.npy").tolist()

    assert blocks("w.hexworld") == blocks(config, "--ticks", 4) != blocks(config)
    assert blocks("w.hexworld", "--checkpoint", "start") == blocks(config)
    daemon.call("quit")
    assert daemon.process.wait(30) == 0
    before = Path("w.hexworld").read_bytes()
    assert blocks(config, "--world", "w.hexworld", "--ticks", 2) == blocks(config, "--ticks", 6)
    assert "its depth needs its rules" in export(build, "w.hexworld", "--field", "stress", "-o", "f.npy").stderr
    assert "the world comes from this file" in build.refusal("run", config, "--world", "w.hexworld", "--counts",
                                                             "./w.hexworld")
    assert Path("w.hexworld").read_bytes() == before
    assert 'did you mean "start"?' in build.refusal("export", "w.hexworld", "--checkpoint", "strat", "-o", "f.npy")
    assert "need a config" in build.refusal("export", "w.hexworld", "--ticks", 1, "-o", "f.npy", status=2)
    assert "gone: No such file" in build.refusal("export", config, "--world", "gone", "-o", "f.npy")


@pytest.mark.parametrize("size", ["515 2 258", "3 259 2"])
def test_vox_comes_back_as_the_same_world(build, size):
    head = f"[world]\nsize = {size}\n{BLOCKS}"
    shapes = "".join(f"[shape.{block}]\nblock = {block}\nbox = 1 1 1 999 999 999\ndensity = 0.3\n"
                     for block in ("rock", "mørk", "water"))
    export(build, write("a.ini", head + shapes + "[shape.gap]\nblock = air\nbox = 0 0 0 511 255 255\n"), "-o", "a.vox")
    back = build.run(write("b.ini", head + "[shape.all]\nvox = a.vox\ncolors = rock mørk water\n"), 0)
    assert back["hash"] == build.run("a.ini", 0)["hash"] and len(back["counts"]) > 1


def test_blocks_of_one_colour_come_back_from_vox_as_themselves(build):
    blocks = "slate", "shale", "flint"
    head = "[world]\nsize = 2 1 1\n" + "".join(f"[block.{block}]\ncolor = #445566\n" for block in blocks)
    shapes = "[shape.a]\nblock = shale\nsphere = 0 0 0 0\n[shape.b]\nblock = flint\nsphere = 1 0 0 0\n"
    export(build, write("a.ini", head + shapes), "-o", "a.vox")
    for listed, meant in (blocks, ["shale", "flint"]), (("slate", "flint"), ["slate", "flint"]):
        cells = build.cells(write("b.ini", f"{head}[shape.all]\nvox = a.vox\ncolors = {' '.join(listed)}"), 0)
        assert [cells[x, 0, 0]["block"] for x in range(2)] == meant


def read_obj(path):
    """Its vertices, and each face's material, vertices' numbers and normal."""
    lists, faces = {"v": [], "vn": []}, []
    for key, *words in map(str.split, Path(path).read_text().splitlines()):
        if key in lists:
            lists[key].append(numpy.array(words, float))
        elif key == "usemtl":
            material = words[0]
        elif key == "f":
            pairs = [[int(number) - 1 for number in word.split("//")] for word in words]
            faces.append((material, [vertex for vertex, _ in pairs], lists["vn"][pairs[0][1]]))
    return numpy.array(lists["v"]), faces


def test_obj_is_a_closed_skin_of_prisms_that_faces_outward(build):
    sponge = "[shape.a]\nblock = rock\nbox = 0 0 0 33 3 4\ndensity = 0.6\n"
    config = write("a.ini", f"[world]\nsize = 34 4 5\n{BLOCKS}{sponge}")
    export(build, config, "-o", "a b.obj")
    vertices, faces = read_obj("a b.obj")
    assert len(numpy.unique(vertices, axis=0)) == len(vertices)
    edges, volume, centres = Counter(), 0, []
    for _, numbers, normal in faces:
        corners = vertices[numbers]
        area = numpy.cross(corners, numpy.roll(corners, -1, axis=0)).sum(axis=0) / 2
        assert numpy.allclose(area, normal * (3**0.5 / 2 if normal[1] else 3**-0.5), atol=1e-3)
        volume += area @ corners[0] / 3
        edges.update(zip(numbers, numbers[1:] + numbers[:1]))
        centres.append([corners.mean(axis=0) + normal * way for way in (-0.5, 0.5)])
    assert all(edges[b, a] == count for (a, b), count in edges.items())
    cells = build.where("rock", config, 0)
    assert volume == pytest.approx(len(cells) * 3**0.5 / 2, rel=1e-3)
    for pair in centres:
        inner, outer = [(round(x - row % 2 / 2), round(y - 0.5), row) for x, y, z in pair for row in [round(z / 0.866)]]
        assert inner in cells and outer not in cells
    assert "mtllib a b.mtl\n" in Path("a b.obj").read_text()
    assert Path("a b.mtl").read_text().startswith("newmtl rock\nKd 0.215861 0.051269 0.014444\n")


def test_a_material_s_colours_are_linear_and_glow_scales_the_light(build):
    lamp = "[block.lamp]\ncolor = #ff8005\nglow = 0.5\n[shape.a]\nblock = lamp\nbox = 0 0 0 0 0 0\n"
    export(build, write("a.ini", f"[world]\nsize = 1 1 1\n{lamp}"), "-o", "a.obj")
    assert "Kd 1.000000 0.215861 0.001518\nKe 0.500000 0.107930 0.000759\n" in Path("a.mtl").read_text()


WHEAT = "[world]\nsize = 5 1 1\n[block.wheat]\ncolor = #00ff00\ncolor.200 = #ff0000\nglow.200 = 1\n"
RIPENING = "".join(f"[shape.at{x}]\nblock = wheat\nstate = {state}\nsphere = {x} 0 0 0\n"
                   for x, state in enumerate([0, 100, 200, 255, 100]))


def test_each_state_that_looks_otherwise_has_its_own_material(build):
    export(build, write("a.ini", WHEAT + RIPENING), "-o", "a.obj")
    assert Counter(name for name, _, _ in read_obj("a.obj")[1]) == {"wheat": 7, "wheat.100": 13, "wheat.200": 12}
    materials = Path("a.mtl").read_text()
    assert materials.count("newmtl") == 3 and "wheat\nKd 0.000000 1.000000 0.000000\nKe 0.000000 0.000000" in materials
    assert "wheat.200\nKd 1.000000 0.000000 0.000000\nKe 1.000000 0.000000 0.000000\n" in materials
    build.run("a.ini", 1, "--world", "w.hexworld")
    export(build, "w.hexworld", "-o", "kept.obj")
    assert Path("kept.mtl").read_text() == materials


def test_cells_come_back_from_vox_in_the_lowest_state_of_their_colour(build):
    export(build, write("a.ini", WHEAT + RIPENING), "-o", "a.vox")
    cells = build.cells(write("b.ini", WHEAT + "[block.moss]\ncolor = #f00000\n[shape.all]\nvox = a.vox\n"
                                               "colors = moss wheat\n"), 0)
    assert [(cells[x, 0, 0]["block"], int(cells[x, 0, 0]["state"])) for x in range(5)] == [
        ("wheat", state) for state in (0, 100, 200, 200, 100)]


def test_obj_shows_ground_through_water_and_no_face_between_opaque_blocks(build):
    shapes = "".join(f"[shape.{block}]\nblock = {block}\nbox = 0 {y} 0 0 {y} 0\n"
                     for y, block in enumerate(["mørk", "rock", "water"]))
    export(build, write("a.ini", f"[world]\nsize = 1 3 1\n{BLOCKS}{shapes}"), "-o", "a.obj")
    assert Counter(material for material, _, _ in read_obj("a.obj")[1]) == {"mørk": 7, "rock": 7, "water": 7}


def test_a_wrong_call_or_a_failed_write_is_one_line_and_keeps_the_old_file(build):
    config = write("pond.ini", POND)
    for options, cause in [([], "needs -o FILE"), (["-o", "a.stl"], "must end in .vox, .obj or .npy"),
                           (["-o", "a.vox", "--field", "heat"], "only for .npy"),
                           (["-o", "a.npy", "--field", "hat"], "heat")]:
        assert cause in build.refusal("export", config, *options, status=2)
    assert "junk.hexworld: is not a" in build.refusal("export", write("junk.hexworld", "junk" * 99), "-o", "a.npy")
    assert "no/a.npy: No such file" in build.refusal("export", config, "-o", "no/a.npy")
    plain = write("plain.ini", POND.replace("[rule.water]", "[block.water]"))  # a plugin's copy is too large
    limited = ["-c", 'ulimit -f 4; exec "$@"', "sh", build.hexworld, "export", plain]
    for name in "a.vox", "a.obj", "a.npy":
        assert f"{name}: File too large" in build.refusal(*limited, "-o", write(f"out/{name}", "old"), program="sh")
        assert Path("out", name).read_text() == "old"
    assert sorted(os.listdir("out")) == ["a.npy", "a.obj", "a.vox"]
    os.symlink("/dev/full", "full.npy")
    assert "full.npy: No space left" in build.refusal("export", config, "--field", "heat", "-o", "full.npy")


@plain_only
def test_an_export_that_is_ended_or_too_large_leaves_nothing(build):
    config = write("big.ini", "[world]\nsize = 1024 256 1024\n[block.a]\n[shape.a]\nblock = a\nbox = 0 0 0 999 255 999")
    os.mkdir("out")
    process = build.start(build.hexworld, "export", config, "-o", "out/a.obj")
    wait_for(lambda: len(os.listdir("out")) == 2)
    process.terminate()
    assert process.wait(30) == -15 and not os.listdir("out")
    assert "past the limit of 512 MiB" in build.refusal("export", config, "-o", "out/a.vox")
    assert not os.listdir("out")
