/* Ground from a grid of heights, laid over a box. */
#ifndef HEX_SHAPES_HEIGHTMAP_H
#define HEX_SHAPES_HEIGHTMAP_H

#include <hexworld/plugin.h>

#include "formats/elevation.h"

#define HEX_ROW_SPACING 0.8660254037844386 /* between rows of hexagons that are 1 from side to side */

/* As in CSS. The last of each list leaves the choice to the kind of file. */
typedef enum hex_fit { HEX_CONTAIN, HEX_COVER, HEX_STRETCH, HEX_DEFAULT_FIT } hex_fit;
typedef enum hex_range_kind { HEX_GIVEN_RANGE, HEX_AUTO_RANGE, HEX_DEFAULT_RANGE } hex_range_kind;

typedef struct hex_heightmap_options {
    hex_encoding encoding;
    hex_fit fit;
    hex_range_kind range;
    double floor, top; /* of a given range */
} hex_heightmap_options;

typedef struct hex_heightmap {
    uint32_t width, height;
    hex_fit fit;
    double aspect;         /* as in the grid */
    float lowest, highest; /* as in the grid */
    float white;           /* if the range is a picture's own by default, its top; else 0 */
    int32_t levels[];      /* row by row: 0 at the box's floor, 65535 at its top, and -1 for no data */
} hex_heightmap;

/* Free the result. */
hex_heightmap *hex_heightmap_create(const hex_elevation *grid, const hex_heightmap_options *options);

/* The highest cell of ground in a column of the box: from low.y to high.y, or low.y - 1 if there is none. */
int32_t hex_heightmap_height(const hex_heightmap *map, hex_point low, hex_point high, int32_t x, int32_t z);

/* Whether a picture comes out nearly flat in a box of this height only for want of a range. */
bool hex_heightmap_is_sliver(const hex_heightmap *map, int32_t cells);

#endif
