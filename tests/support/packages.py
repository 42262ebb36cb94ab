"""A scene with a rule of its own to pack, and packages with any files in them."""

import ctypes
import ctypes.util
import sqlite3
from contextlib import closing

from harness import write

POND = """\
; A pond, with moss.
[world]
size = 16 8 16
[plugins]
path = rules
[rule.water]
[rule.moss]
[block.rock]
[reaction.rot]
from = moss water
into = rock water
chance = 0.05
[shape.floor]
block = rock
box = 0 0 0 15 0 15
[shape.pool]
block = water
box = 0 1 0 3 2 3
[shape.moss]
block = moss
box = 4 1 0 8 1 8
"""
# Whoever loads it leaves a file named `ran`.
MOSS = """\
#include <hexworld/plugin.h>
#include <stdio.h>
#include "../common/odds.h"
__attribute__((constructor)) static void mark(void) { fclose(fopen("ran", "w")); }
static const hex_block blocks[] = {{.name = "moss", .color = 0x30a040}};
static const hex_parameter params[] = {{.name = "vigour", .type = HEX_DECIMAL, .value = ODDS}};
static void grow(hex_site *site) {
    if (hex_get(site, HEX_UP).block == HEX_AIR && hex_chance(site, hex_param(site, 0)))
        hex_set(site, HEX_UP, hex_get(site, HEX_HERE));
}
HEX_PLUGIN(.block = "moss", .blocks = HEX_LIST(blocks), .params = HEX_LIST(params), .execute = grow);
"""


def write_pond(folder):
    write(f"{folder}/rules/moss.c", MOSS)
    write(f"{folder}/common/odds.h", "#define ODDS 0.1\n")
    return write(f"{folder}/pond.ini", POND + "[engine]\nrow_kernels = false\n")


def checksum(data, seed=0):
    function = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits_withSeed
    function.restype, function.argtypes = ctypes.c_int64, [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int64]
    return function(data, len(data), seed)


def zstd_frame(data):
    """With one block, which is not compressed."""
    return b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little") + (len(data) << 3 | 1).to_bytes(3, "little") + data


def execute(path, *statements):
    with closing(sqlite3.connect(path)) as database, database:
        return [database.execute(*([each] if isinstance(each, str) else each)).fetchall() for each in statements][-1]


def put_files(path, files):
    """Gives a package these pairs of a name and a text in the place of its own, as docs/format.md says."""
    rows = [(name, len(text.encode()), zstd_frame(text.encode()), checksum(text.encode(), checksum(name.encode())))
            for name, text in files]
    execute(path, "DELETE FROM files", *[("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", row) for row in rows])


def names_in(path):
    return [name for name, in execute(path, "SELECT name FROM files ORDER BY id")]
