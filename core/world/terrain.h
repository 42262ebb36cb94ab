/* Seeded ground, in integers, so that it is the same on every machine. */
#ifndef HEX_WORLD_TERRAIN_H
#define HEX_WORLD_TERRAIN_H

#include <hexworld/plugin.h>

typedef struct hex_terrain {
    uint64_t seed;     /* added to the world's; shapes with the same box and settings have the same ground */
    int32_t scale;     /* cells from one large hill to the next */
    int32_t roughness; /* a fraction: the height of each finer kind of bump against the one before */
    bool island;       /* rise to the middle of the box, and sink to its floor at the rim */
    int32_t valley;    /* half the width of a winding valley from the middle down to the +z edge, or 0 */
} hex_terrain;

/* The highest cell of ground in a column of the box: from low.y to high.y. */
int32_t hex_terrain_height(const hex_terrain *terrain, uint64_t world_seed, hex_point low, hex_point high, int32_t x,
                           int32_t z);

/* Rounded down. */
int64_t hex_square_root(int64_t value);

#endif
