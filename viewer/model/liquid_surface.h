/* The true surface of flowing liquids: which columns lie on one surface, and its height at the corners between them. */
#ifndef HEX_VIEWER_MODEL_LIQUID_SURFACE_H
#define HEX_VIEWER_MODEL_LIQUID_SURFACE_H

#include "model/liquid_column.h"

/* How far below its true height a see-through liquid's surface is drawn, which gives it a shore. */
enum { HEX_SURFACE_INSET = HEX_FINE_STEPS / 8 };

/* How many cells sideways a change can alter what is drawn of a surface. */
enum { HEX_SURFACE_REACH = 2 };

typedef struct hex_surface_column hex_surface_column;

/* Where three columns meet. Those of them that lie on one surface all find the same. */
typedef struct hex_surface_corner {
    hex_surface_column *members[3]; /* null for one that is not on the surface */
    int32_t height;                 /* as it is drawn; a fine height */
    int32_t depth;                  /* the members' mean */
    uint16_t block;                 /* of the liquid, or HEX_AIR if no member has a record: then it is level */
    float slope[2], current[2];     /* along x and z */
    float convergence;              /* of the current, in shares of the area a tick */
} hex_surface_corner;

struct hex_surface_column {
    hex_liquid_column liquid;
    /* The rest is worked out when it is first asked for. */
    hex_surface_column *above, *neighbours[HEX_SIDES];
    hex_surface_corner *corners[HEX_SIDES];
    int32_t highest; /* of the cells that are known to lead to it */
    uint8_t known_neighbours;
};

enum { HEX_SURFACE_MARGIN = HEX_SURFACE_REACH, HEX_SURFACE_BLOCK = 32 << 10 };

/* The columns in and round one stack of chunks, as far as they have been asked for. */
typedef struct hex_surface {
    const hex_replica *replica;
    hex_point origin; /* of the stack */
    int32_t inset;    /* HEX_SURFACE_INSET, or 0 where a view mode draws cells at their full height */
    hex_surface_column *shafts[CHUNK_Z + 2 * HEX_SURFACE_MARGIN][CHUNK_X + 2 * HEX_SURFACE_MARGIN];
    void **memory; /* a chain of blocks, each of which starts with a pointer to the one before */
    size_t used;   /* of the newest */
} hex_surface;

/* For the stack that holds a cell. Columns may be asked for in it, and one cell round it. */
void hex_surface_init(hex_surface *surface, const hex_replica *replica, hex_point at, int32_t inset);
void hex_surface_finish(hex_surface *surface);

/* As hex_liquid_column_at finds it, or null. */
hex_surface_column *hex_surface_column_at(hex_surface *surface, hex_point at);
/* The column that another's surface looks out on across a side, whether or not they are joined; or null. */
hex_surface_column *hex_surface_neighbour(hex_surface *surface, hex_surface_column *column, int side);
/* Corner i lies between sides i - 1 and i. */
const hex_surface_corner *hex_surface_corner_of(hex_surface *surface, hex_surface_column *column, int corner);

/* The liquid whose true surface is drawn over a column, in place of its cells. HEX_AIR if no record shapes it. */
uint16_t hex_surface_block(hex_surface *surface, hex_surface_column *column);

/* A true surface as it is drawn, over one place. Heights are in cells. */
typedef struct hex_surface_sample {
    hex_liquid_column column; /* its `block` is the liquid that is drawn, even if the column is dry */
    float height, steepness;
} hex_surface_sample;

/* Over the place that is `x` and `z` from the middle of a cell. False if no record shapes the cell's column. */
bool hex_surface_sample_at(const hex_replica *replica, hex_point at, float x, float z, hex_surface_sample *sample);

/* For a chunk that has just replaced `old`. The daemon reports only the blocks that change by a border. A true surface
 * depends on more, a little farther to the side and at any height, so near records a change makes whole stacks dirty.
 */
void hex_surface_mark_dirty(hex_replica *replica, int32_t chunk, const hex_chunk *old);

#endif
