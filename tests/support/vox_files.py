"""Writes MagicaVoxel files."""

import struct
import zlib
from pathlib import Path


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def chunk(name, content=b"", children=b""):
    return name.encode() + numbers(len(content), len(children)) + content + children


def attributes(**pairs):
    texts = [str(text).encode() for pair in pairs.items() for text in pair]
    return numbers(len(pairs)) + b"".join(numbers(len(text)) + text for text in texts)


def model(size, voxels):
    """Each voxel is x, y, z and a colour's index."""
    return chunk("SIZE", numbers(*size)) + chunk("XYZI", numbers(len(voxels)) + b"".join(map(bytes, voxels)))


def compressed_model(size, voxels, ending=zlib.Z_FINISH):
    """As Teardown has it: a colour's index for every place, x first and z last."""
    dense, stream = bytearray(size[0] * size[1] * size[2]), zlib.compressobj()
    for x, y, z, color in voxels:
        dense[x + size[0] * (y + size[1] * z)] = color
    data = stream.compress(dense) + stream.flush(ending)
    return chunk("SIZE", numbers(*size)) + chunk("TDCZ", numbers(*size) + data)


def palette(*colors):
    """The colours of index 1 and on."""
    return chunk("RGBA", b"".join(bytes.fromhex(color + "ff") for color in colors).ljust(1024, b"\0"))


def transform(id, child, layer=-1, hidden=0, **frame):
    head = numbers(id) + attributes(_hidden=hidden)
    return chunk("nTRN", head + numbers(child, -1, layer, 1) + attributes(**frame))


def group(id, *children):
    return chunk("nGRP", numbers(id, 0, len(children), *children))


def shape(id, *models):
    return chunk("nSHP", numbers(id, 0, len(models)) + b"".join(numbers(each, 0) for each in models))


def layer(id, hidden):
    return chunk("LAYR", numbers(id) + attributes(_hidden=hidden) + numbers(-1))


def vox_bytes(*chunks):
    return b"VOX " + numbers(200) + chunk("MAIN", children=b"".join(chunks))


def write_vox(path, *chunks):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(vox_bytes(*chunks))
