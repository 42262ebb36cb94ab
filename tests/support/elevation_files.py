"""Writes small elevation files."""

import struct
import zlib

import numpy

SHORT, LONG, ASCII, DOUBLE = (3, "H"), (4, "I"), (2, "B"), (12, "d")


def asc(heights, header="xllcorner 500000\nyllcorner 4000000\ncellsize 30"):
    rows = "".join(" ".join(map(str, row)) + "\n" for row in numpy.array(heights).tolist())
    return f"ncols {len(heights[0])}\nnrows {len(heights)}\n{header}\n{rows}".encode()


def geographic(step, north):
    """The tags of a GeoTIFF in degrees."""
    return {33550: (DOUBLE, [step, step, 0]), 33922: (DOUBLE, [0, 0, 0, 7, north, 0]),
            34735: (SHORT, [1, 1, 0, 1, 1024, 0, 1, 2])}


def no_data(text):
    return {42113: (ASCII, text.encode() + b"\0")}


def tiff(heights, kind="<f4", tile=None, deflate=False, tags=None, absent=()):
    """In tiles, or in strips of 5 rows. `heights` is indexed by row, column and perhaps band."""
    heights, order = numpy.atleast_3d(numpy.array(heights)), kind[0]
    rows, columns, bands = heights.shape
    if tile:
        heights = numpy.pad(heights, [(0, -rows % tile), (0, -columns % tile), (0, 0)])
    high, wide = tile or 5, tile or columns
    blocks = [heights[y:y + high, x:x + wide].astype(kind).tobytes()
              for y in range(0, rows, high) for x in range(0, columns, wide)]
    blocks = [b"" if i in absent else zlib.compress(block) if deflate else block for i, block in enumerate(blocks)]
    sizes = [len(block) for block in blocks]
    starts = [8 + sum(sizes[:i]) if size else 0 for i, size in enumerate(sizes)]
    fields = {256: (LONG, [columns]), 257: (LONG, [rows]), 258: (SHORT, [8 * int(kind[2])] * bands),
              259: (SHORT, [8 if deflate else 1]), 262: (SHORT, [2 if bands == 3 else 1]), 277: (SHORT, [bands]),
              339: (SHORT, [" uif".index(kind[1])] * bands)}
    fields |= ({322: (LONG, [tile]), 323: (LONG, [tile]), 324: (LONG, starts), 325: (LONG, sizes)} if tile else
               {273: (LONG, starts), 278: (LONG, [high]), 279: (LONG, sizes)})
    body, entries = b"".join(blocks), []
    for tag, ((code, letter), values) in sorted((fields | (tags or {})).items()):
        data = struct.pack(f"{order}{len(values)}{letter}", *values)
        if len(data) > 4:
            data, body = struct.pack(order + "I", 8 + len(body)), body + data
        entries.append(struct.pack(order + "HHI4s", tag, code, len(values), data))
    return ((b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body)) + body +
            struct.pack(order + "H", len(entries)) + b"".join(entries) + bytes(4))


def colors(heights, encoding):
    heights = numpy.array(heights, float)
    number = numpy.rint((heights + 32768) * 256 if encoding == "terrarium" else (heights + 10000) * 10).astype(int)
    return numpy.dstack([number >> 16, number >> 8 & 255, number & 255]).astype(numpy.uint8)
