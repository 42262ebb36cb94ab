/* Seeded ground, in integers, so that it is the same on every machine. */
#ifndef HEX_SHAPES_TERRAIN_H
#define HEX_SHAPES_TERRAIN_H

#include <hexworld/plugin.h>

typedef struct hex_terrain {
    uint64_t seed;     /* added to the world's; shapes with the same box and settings have the same ground */
    int32_t scale;     /* cells from one large hill to the next */
    int32_t roughness; /* a fraction: the height of each finer kind of bump against the one before */
    bool island;       /* rise to the middle of the box, and sink to its floor at the rim */
    int32_t valley;    /* half the width of a winding valley from the middle down to the +z edge, or 0 */
} hex_terrain;

enum { HEX_OCTAVES = 5 };

/* The square of a noise's lattice that was last looked at, since the next column most often lies in it too. */
typedef struct hex_lattice {
    uint64_t key;
    int64_t u, v, corners[4];
} hex_lattice;

/* A terrain in its box, for one thread. */
typedef struct hex_land {
    hex_terrain terrain;
    hex_point low, high;
    int64_t half_width, half_length;
    hex_lattice squares[HEX_OCTAVES + 1]; /* the last bends the valley */
} hex_land;

void hex_land_init(hex_land *land, const hex_terrain *terrain, uint64_t world_seed, hex_point low, hex_point high);
/* The ground in a column of the box before any valley is cut, as a fraction of the box's height. */
int32_t hex_land_hills(hex_land *land, int32_t x, int32_t z);
/* Whether that is the same for two lands of one world. */
bool hex_land_has_hills_of(const hex_land *land, const hex_land *other);
/* Given that, the highest cell of ground there: from low.y to high.y. */
int32_t hex_land_height(hex_land *land, int32_t ground, int32_t x, int32_t z);

#endif
