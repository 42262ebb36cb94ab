/* Ground from a PNG picture, in integers, so that it is the same on every machine. */
#ifndef HEX_SHAPES_HEIGHTMAP_H
#define HEX_SHAPES_HEIGHTMAP_H

#include <hexworld/plugin.h>

#include "base/error.h"

enum { HEX_MAX_HEIGHTMAP_BYTES = 1 << 28, HEX_MAX_HEIGHTMAP_SIDE = 32768, HEX_MAX_HEIGHTMAP_PIXELS = 100000000 };

typedef struct hex_heightmap {
    uint32_t width, height;
    uint16_t levels[]; /* row by row; white is 65535 whatever the file's depth */
} hex_heightmap;

/* Free the result. Null after an error, which gives the cause without the path. */
hex_heightmap *hex_heightmap_read(const unsigned char *bytes, size_t size, hex_error *error);

/* The highest cell of ground in a column of the box that the picture is stretched over: from low.y to high.y. */
int32_t hex_heightmap_height(const hex_heightmap *map, hex_point low, hex_point high, int32_t x, int32_t z);

#endif
