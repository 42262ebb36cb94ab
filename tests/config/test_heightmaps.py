"""Shapes from PNG heightmaps."""

import struct
import zlib
from pathlib import Path

import numpy
from harness import plain_only, write

GREY, COLOR, PALETTE, ALPHA = 0, 2, 3, 4
ADAM7 = [(0, 8, 0, 8), (4, 8, 0, 8), (0, 4, 4, 8), (2, 4, 0, 4), (0, 2, 2, 4), (1, 2, 0, 2), (0, 1, 1, 2)]


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(samples, depth=8, kind=GREY, extra=b"", interlaced=False, claim=None):
    """`samples` is indexed by row, column and perhaps channel."""
    samples, data = numpy.array(samples), b""
    for x, step_x, y, step_y in ADAM7 if interlaced else [(0, 1, 0, 1)]:
        for row in samples[y::step_y, x::step_x]:
            bits = row.reshape(-1, 1) >> numpy.arange(depth)[::-1] & 1
            data += b"\0" + numpy.packbits(bits).tobytes() if row.size else b""
    header = struct.pack(">IIBBBBB", *(claim or samples.shape[1::-1]), depth, kind, 0, 0, interlaced)
    chunks = chunk(b"IHDR", header) + extra + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def scene(size, keys=""):
    shape = f"[shape.g]\nblock = rock\nheightmap = h.png\n{keys}"
    return write("s/scene.ini", f"[world]\nsize = {size}\n[block.rock]\n{shape}")


def ground(build, picture, size, keys="", *options):
    """Each column's count of cells, by row and column."""
    config = scene(size, keys)
    Path("s/h.png").write_bytes(picture)
    done = build.call("export", config, "-o", "out.npy", *options)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return (numpy.load("out.npy") != 0).sum(axis=1).T.tolist()


def test_every_kind_of_png_gives_the_heights_that_it_stores(build):
    levels = numpy.random.default_rng(1).integers(0, 16, (9, 11))
    gamma = chunk(b"gAMA", struct.pack(">I", 20000)) + chunk(b"sBIT", b"\2")
    greys = chunk(b"PLTE", bytes(255 - 17 * (i // 3) for i in range(48))) + chunk(b"tRNS", bytes(16))
    for picture in [png(levels, 4), png(levels, 4, interlaced=True), png(levels * 17, extra=gamma),
                    png(levels * 4369, 16, interlaced=True), png(15 - levels, 4, PALETTE, greys),
                    png(levels * 17, extra=chunk(b"tRNS", b"\0\x11")),
                    png(numpy.dstack([levels * 17, levels[::-1]]), 8, GREY | ALPHA),
                    png(numpy.dstack([levels * 17] * 3), 8, COLOR),
                    png(numpy.dstack([levels * 4369] * 3 + [levels * 0]), 16, COLOR | ALPHA, interlaced=True)]:
        assert ground(build, picture, "11 16 9") == (levels + 1).tolist()
    assert ground(build, png([[0, 1]], 1, interlaced=True), "2 7 1") == [[1, 7]]
    assert ground(build, png([[0, 1, 2, 3]], 2), "4 7 1") == [[1, 3, 5, 7]]
    assert ground(build, png([[(255, 0, 0), (0, 255, 0), (0, 0, 255)]], 8, COLOR), "3 101 1", "encoding = grey") == [
        [22, 73, 8]]


def test_sixteen_bits_keep_their_precision(build):
    assert ground(build, png([[0, 1, 2, 7]], 16), "4 9 1", "box = 0 0 0 3 65535 0") == [[1, 2, 3, 8]]


def test_the_picture_is_stretched_over_its_box_and_other_keys_hold(build):
    ramp = png([[0, 255], [0, 0]])
    assert ground(build, ramp, "5 9 3") == [[1, 3, 5, 7, 9], [1, 2, 3, 4, 5], [1] * 5]
    assert ground(build, ramp, "5 9 2", "top = 2") == [[1, 2, 2, 2, 2], [1] * 5]
    assert ground(build, ramp, "5 9 2", "", "--set", "shape.g.box=-2 1 0 2 5 1") == [[3, 4, 5, 0, 0], [1, 1, 1, 0, 0]]
    assert ground(build, ramp, "3 2 1", "", "--set", "shape.g.sphere=1 0 0 0") == [[0, 1, 0]]
    assert ground(build, png([[255]]), "2 4 1") == [[4, 4]]


def test_a_bad_picture_is_refused_with_its_cause(build):
    config, good = scene("4 4 4"), png(numpy.arange(256).reshape(16, 16))
    for data, cause in [(b"GIF89a", "is not a PNG file"), (good[:60], "cut short"),
                        (good[:20] + b"\1" + good[21:], "CRC error"),
                        (png([[0]], claim=(9, 9)), "Not enough image data"),
                        (png([[0]], claim=(2**30, 1)), "at most 32768 a side"),
                        (png([[0]], claim=(20000, 20000)), "100000000 in all")]:
        Path("s/h.png").write_bytes(data)
        line = build.refusal("run", config)
        assert "scene.ini:6: [shape.g] heightmap: s/h.png: " in line and cause in line
    assert "already a terrain" in build.refusal("run", scene("4 4 4", "terrain = 0 0 0 3 3 3"))


@plain_only
def test_the_estimate_of_memory_sees_the_picture(build):
    config = scene("2048 256 2048")
    limited = ["-c", 'ulimit -v 800000; exec "$@"', "sh", build.hexworld, "run", config, "--ticks", 0, "--set",
               "engine.threads=1"]
    Path("s/h.png").write_bytes(png(numpy.random.default_rng(1).integers(0, 256, (256, 256))))
    assert "this world needs about" in build.refusal(*limited, program="sh")
