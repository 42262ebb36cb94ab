/* Shapes, and painting them into the world. */
#ifndef HEX_SHAPES_SHAPE_H
#define HEX_SHAPES_SHAPE_H

#include "shapes/heightmap.h"
#include "shapes/terrain.h"
#include "shapes/voxels.h"
#include "world/world.h"

typedef enum hex_shape_kind {
    HEX_BOX,
    HEX_PRISM,
    HEX_SPHERE,
    HEX_LINE, /* the kinds up to here may be hollow, or a region */
    HEX_TERRAIN,
    HEX_HEIGHTMAP,
    HEX_VOX,
    HEX_STAMP,
    HEX_FLOOD
} hex_shape_kind;

typedef enum hex_opening { HEX_CLOSED, HEX_OPEN_TOP, HEX_OPEN_ENDS } hex_opening;

typedef struct hex_shape {
    hex_shape_kind kind;
    hex_point low, high; /* corners. For a prism, the middles of its ends; for a sphere, its centre */
    hex_point points[2]; /* a line's ends; the first is where a flood starts */
    int32_t radius;
    int32_t hollow; /* if not 0, only a shell so thick is painted */
    hex_opening open;
    bool fills; /* the hollow, with `inside` */
    hex_cell inside;
    int32_t limit;           /* of a flood's cells */
    hex_placement placement; /* a stamp's */
    hex_point shift;         /* the most that hex_shape_shift moves it, either way */
    hex_point shifted;
    uint64_t group; /* with the world's seed, picks how far */
    hex_terrain terrain;
    hex_heightmap *heightmap; /* owned */
    hex_voxels *voxels;       /* owned; they take the place of `cell` */

    hex_cell cell;
    uint64_t kept;   /* the bits of each cell that stay as they are; 0 unless it paints no block */
    uint64_t named;  /* the bits of `cell` that are the same whichever block is painted */
    int32_t density; /* the fraction of its cells that are painted */
    uint64_t salt;   /* with the world's seed, picks those cells */
    int32_t top;     /* if not 0, only this many cells at the top of each column are painted */
    int32_t replace; /* only cells of this block are painted, unless it is HEX_NO_BLOCK */
    int32_t on;      /* only cells right above this block are painted, unless it is HEX_NO_BLOCK */
    int32_t lump;    /* if not 0, each cell that would be painted is the centre of a sphere of this radius */
} hex_shape;

enum { HEX_MAX_LUMPS = 100000 };

void hex_shape_finish(hex_shape *shape);

/* Makes these the cells that it paints, of which the later of two in one place wins. */
void hex_shape_take_cells(hex_shape *shape, const hex_cell_list *cells, const hex_grid *grid);

/* Moves it to its place for this seed, before its model is loaded. It keeps what it moved by in `shifted`, so another
 * call with another seed starts from where the shape was written. */
void hex_shape_shift(hex_shape *shape, uint64_t seed);

/* Paints the part that lies in the world, and returns how many cells that was. With more lumps than the limit it
 * paints nothing, and returns -1. */
int64_t hex_paint(hex_world *world, const hex_shape *shape);
/* The same for several in turn, of which only the last may have lumps; it returns the last one's count. Each column
 * of chunks takes them all while it is in the cache, and terrains share their hills. */
int64_t hex_paint_all(hex_world *world, const hex_shape *shapes, size_t count);
/* The corners of a box that holds all that it can paint. */
void hex_shape_bounds(const hex_shape *shape, hex_point *low, hex_point *high);
/* Paints the part that lies in one chunk, of a shape with no lumps. */
void hex_paint_chunk(hex_world *world, const hex_shape *shape, int32_t index);

#endif
