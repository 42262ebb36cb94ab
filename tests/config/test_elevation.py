"""Shapes and whole scenes from files of real terrain."""

import gzip
import io
import json
import struct
from pathlib import Path

import numpy
import pytest
from elevation_files import DOUBLE, LONG, SHORT, asc, colors, geographic, no_data, tiff
from harness import write
from PIL import Image

STEPS = numpy.random.default_rng(1).integers(0, 31, (20, 20))
STEPS[0, :2] = 0, 30
METRES = STEPS * 100 - 400


def picture(samples, kind="PNG", **options):
    data = io.BytesIO()
    Image.fromarray(samples).save(data, kind, **options)
    return data.getvalue()


def scene(name, data, size, keys=""):
    Path(name).write_bytes(data)
    shape = f"[shape.g]\nblock = rock\nheightmap = {name}\n{keys}"
    return write("scene.ini", f"[world]\nsize = {size}\n[block.rock]\n{shape}")


def ground(build, name, data, size="20 31 20", keys="fit = stretch", *options):
    """Each column's count of cells, by row and column."""
    done = build.call("export", scene(name, data, size, keys), "-o", "out.npy", *options)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return (numpy.load("out.npy") != 0).sum(axis=1).T


def test_heights_in_every_format_fill_the_box(build):
    files = [("a.asc", asc(METRES)), ("grid.txt", asc(METRES / 8)), ("N00E000.HGT", METRES.astype(">i2").tobytes()),
             ("a.r16", (STEPS * 2000).astype("<u2").tobytes()), ("a.tif", tiff(METRES)),
             ("a.tif", tiff(METRES, ">i2", tile=16)), ("a.tif", tiff(METRES, ">f8", deflate=True)),
             ("a.tif", tiff(STEPS * 8, "<u1", tile=32, deflate=True)), ("a.tif", tiff(STEPS * 2000, "<u2")),
             ("a.tif", tiff(METRES, "<i4")), ("a.tif", tiff(numpy.dstack([METRES, METRES.T]))),
             ("a.tif", picture(METRES.astype("f4"), "TIFF", compression="tiff_lzw", tiffinfo={317: 3}))]
    for name, data in files:
        assert (ground(build, name, data) == STEPS + 1).all(), name
    for encoding in "terrarium", "terrain-rgb":
        for data in picture(colors(METRES, encoding)), tiff(colors(METRES, encoding), "<u1"):
            keys = f"fit = stretch\nencoding = {encoding}\nrange = -400 2600"
            assert (ground(build, "tile", data, keys=keys) == STEPS + 1).all()


def test_a_range_gives_the_values_at_the_floor_and_the_top(build):
    row = asc([[-5, 0, 2.5, 10, 99]])
    assert ground(build, "a.asc", row, "5 5 1", "fit = stretch\nrange = 0 10").tolist() == [[1, 1, 2, 5, 5]]
    greys = picture(numpy.array([[10, 15, 20]], "u1"))
    assert ground(build, "a.png", greys, "3 5 1", "range = auto").tolist() == [[1, 3, 5]]
    assert ground(build, "a.png", greys, "3 5 1", "range = 0, 20").tolist() == [[3, 4, 5]]
    assert ground(build, "a.png", greys, "3 1 1", "range = auto", "--set", "shape.g.sphere=1 0 0 0").sum() == 1
    for keys, cause in [("range = 5", "needs auto, or"), ("range = 5 5", "below the second"),
                        ("encoding = rgb", "terrain-rgb"), ("encoding = terrarium", "has no red, green and blue")]:
        assert cause in build.refusal("run", scene("a.png", greys, "3 5 1", keys))


def test_a_column_with_no_data_is_left_empty(build):
    holes = numpy.zeros_like(STEPS, bool)
    holes[5:10] = True

    def marked(mark):
        return numpy.where(holes, mark, METRES)

    clear = numpy.dstack([colors(METRES, "terrain-rgb"), 255 * ~holes]).astype("u1")
    for name, data, keys in [
            ("a.asc", asc(marked(7), "cellsize 1\nNODATA_value 7"), ""), ("a.asc", asc(marked(-9999)), ""),
            ("a.asc", asc(marked(numpy.nan)), ""), ("a.hgt", marked(-32768).astype(">i2").tobytes(), ""),
            ("a.tif", tiff(marked(-99.9), tags=no_data("-99.9")), ""), ("a.tif", tiff(marked(-3.4e38)), ""),
            ("a.tif", tiff(METRES, deflate=True, absent=[1]), ""), ("a.png", picture(clear), "encoding = terrain-rgb"),
            ("a.png", picture(colors(marked(-32768), "terrarium")), "encoding = terrarium")]:
        assert (ground(build, name, data, keys=f"fit = stretch\n{keys}") == numpy.where(holes, 0, STEPS + 1)).all()
    assert ground(build, "a.asc", asc([[0, 9, -9999]]), "7 4 1").tolist() == [[1, 2, 3, 4, 4, 0, 0]]


def cone(rows, columns, aspect):
    z, x = numpy.mgrid[:rows, :columns]
    return numpy.rint(numpy.maximum(0, 2000 - 100 * numpy.hypot((x - columns // 2) * aspect, z - rows // 2)))


@pytest.mark.parametrize("name, data", [
    ("a.asc", asc(cone(41, 41, 1))),
    ("a.asc", asc(cone(41, 81, 0.5), "xllcenter 7\nyllcenter -60.02\ncellsize 0.001")),
    ("a.asc", asc(cone(41, 21, 2), "dx 20\ndy 10")),
    ("n59_e007.hgt", cone(81, 81, 0.5075).astype(">i2").tobytes()),
    ("a.tif", tiff(cone(41, 81, 0.5), tags=geographic(0.001, 60.02))),
    ("a.tif", tiff(cone(41, 21, 2), tags={33550: (DOUBLE, [20, 10, 0])}))], ids=range(6))
def test_a_round_hill_stays_round(build, name, data):
    for keys in "", "fit = cover":
        z, x = numpy.nonzero(ground(build, name, data, "120 41 100", keys) > 24)
        east, south = x + z % 2 / 2, z * 3**0.5 / 2
        assert len(x) > 150 and east.std() / south.std() == pytest.approx(1, abs=0.03)
        assert (east.mean(), z.mean()) == pytest.approx((59.75, 49.5), abs=0.2)


def test_a_grid_is_fitted_whole_unless_it_is_to_cover_the_box(build):
    flat = asc([[1] * 10] * 10)
    assert ground(build, "a.asc", flat, "40 2 23", "").sum(axis=1).tolist() == [21] * 23
    assert ground(build, "a.asc", flat, "40 2 23", "fit = cover").all()


def test_a_tiff_that_starts_in_the_south_is_turned_over(build):
    tags = {34264: (DOUBLE, [30, 0, 0, 0, 0, 30] + [0] * 9 + [1])}
    assert (ground(build, "a.tif", tiff(METRES[::-1], tags=tags)) == STEPS + 1).all()


def test_an_ascii_grid_may_be_written_as_other_programs_do(build):
    plain = asc(METRES / 8)
    for data in [b"\xef\xbb\xbf" + plain.upper().replace(b"\n", b"\r\n"), plain.replace(b".", b","),
                 plain.replace(b" ", b"\n"), plain.replace(b" ", b" \t").rstrip()]:
        assert (ground(build, "a.asc", data) == STEPS + 1).all()


def test_a_picture_in_colour_needs_an_encoding(build):
    tile = colors(METRES, "terrarium")
    for data in picture(tile), tiff(tile, "<u1"):
        line = build.refusal("run", scene("tile", data, "4 4 4"))
        assert all(word in line for word in ["encoding", "grey", "terrain-rgb", "terrarium"])


def test_a_picture_that_uses_a_sliver_of_its_range_gets_a_warning(build):
    done = build.call("run", scene("a.png", picture(numpy.array([[10, 20]], "u1")), "4 40 4"), "--ticks", 0)
    assert done.returncode == 0 and "scene.ini:6: a.png uses only 10 to 20 of 0 to 255" in done.stderr
    assert "range = auto" in done.stderr


def test_a_bad_file_is_refused_with_its_cause(build):
    good = tiff(METRES, deflate=True)
    for name, data, cause in [
            ("a.asc", b"", "is empty"), ("a.asc", asc(METRES)[:-30], "is cut short: it has 39"),
            ("a.asc", asc([[1]]) + b"2", "line 7: there are more heights"),
            ("a.asc", asc([[1], ["x\1"]]), 'line 7: "x?" is not a number'),
            ("a.asc", asc([[999, "1,001"]]), "line 6: a comma could mark decimals or thousands"),
            ("a.asc", b"ncols 2.5 nrows 1 1", "must be a whole number"), ("a.asc", b"ncols 1 5", "has nrows"),
            ("a.asc", b"ncols 30000 nrows 30000 1", "100000000 in all"), ("a.asc", asc([[-9999]]), "has no heights"),
            ("a.asc", asc([[1]]).decode().encode("utf-16"), "save it as UTF-8"),
            ("a.hgt", bytes(2001), "no square"), ("a.r16", bytes(12), "no square"),
            ("a.hgt.gz", gzip.compress(bytes(8)), "unpack it first"),
            ("a.tif", good[:100], "is a damaged TIFF"), ("a.tif", good[:20] + bytes(40) + good[60:], "damaged TIFF"),
            ("a.tif", tiff([[1]], tags={256: (LONG, [2**30])}, deflate=True), "at most 32768 a side"),
            ("a.tif", tiff([[1]], tile=16, deflate=True, tags={322: (LONG, [2**15]), 323: (LONG, [2**15])}),
             "would unpack to 4096 MiB"),
            ("a.tif", tiff([[1]], tile=16, deflate=True, tags={256: (LONG, [99])}), "too few strips or tiles"),
            ("a.tif", tiff([[1]], "<f2"), "samples of 16 bits"),
            ("a.tif", tiff([[1]], deflate=True, tags={259: (SHORT, [12345])}), "not implemented")]:
        line = build.refusal("run", scene(name, data, "4 4 4"))
        assert f"scene.ini:6: [shape.g] heightmap: {name}: " in line and cause in line


def counts(build, *arguments):
    done = build.call("run", *arguments, "--json")
    assert done.returncode == 0 and not done.stderr, done.stderr
    return json.loads(done.stdout)["counts"]


def test_an_elevation_file_opens_as_land_under_rain(build):
    write("maps/materials.ini", "not a config")
    Path("maps/a; b.png").write_bytes(picture(colors(cone(41, 41, 1), "terrarium")))
    assert "--set shape.ground.encoding=" in build.refusal("run", "maps/a; b.png")
    options = ["maps/a; b.png", "--set", "shape.ground.encoding=terrarium", "--world", "w.hexworld"]
    before, after = (counts(build, *options, "--ticks", ticks) for ticks in (0, 10))
    assert before["rock"] > 100000 and before["grass"] and before["snowfield"] and after["water"] > before["water"]
    write("bad.asc", "ncols 2 nrows 2 1")
    assert "bad.asc: is cut short" in build.refusal("run", "bad.asc")


def test_the_sea_of_an_opened_file_covers_what_lies_below_0_metres(build):
    Path("coast.asc").write_bytes(asc([[-300] * 10 + [0] * 10 + [200] * 20] * 40))
    assert build.call("export", "coast.asc", "-o", "out.npy").returncode == 0
    is_wet = (numpy.load("out.npy") == json.loads(Path("out.ids.json").read_text())["water"]).any(axis=1)
    middle = len(is_wet) // 2
    assert is_wet[:middle - 3].all() and not is_wet[middle + 3:-7, 7:-7].any()


def test_a_model_opens_in_its_own_colours_and_an_exported_one_in_its_blocks(build):
    def chunk(name, data, children=b""):
        return name + struct.pack("<II", len(data), len(children)) + data + children

    parts = (chunk(b"SIZE", struct.pack("<3I", 2, 1, 2)) + chunk(b"XYZI", b"\3\0\0\0\0\0\0\1\1\0\0\2\1\0\1\3") +
             chunk(b"RGBA", b"\0\0\0\xff" + b"\x12\x34\x56\xff" * 255))
    Path("a.vox").write_bytes(b"VOX \x96\0\0\0" + chunk(b"MAIN", b"", parts))
    found = counts(build, "a.vox", "--ticks", 0)
    assert (found["color_000000"], found["color_123456"]) == (1, 2)
    write("gold.ini", "include = materials.ini\n[shape.bar]\nblock = gold\nbox = 0 0 0 4 0 0")
    assert build.call("export", "gold.ini", "-o", "gold.vox").returncode == 0
    assert counts(build, "gold.vox", "--ticks", 0)["gold"] == 5
