/* Paints lumps a row at a time. They can lie hundreds deep, so cells that already have a lump's paint are skipped. */
#include "shapes/lumps.h"

#include "base/memory.h"
#include "base/square_root.h"

enum { SHEETS = 64, REACH = 10 /* the most rows from a lump's centre to its rim */ };

/* What has been done to a chunk lately. */
typedef struct sheet {
    int32_t index;
    bool changed;
    uint64_t cell;
    hex_mask seen, open; /* the cells that lumps of that cell have covered, and those of them that still take paint */
    hex_mask new_blocks;
} sheet;

typedef struct painter {
    hex_world *world;
    const hex_shape *shape;
    int32_t widths[REACH + 1][REACH + 1]; /* from the middle of a row to its end, in half cells; or -1 */
    sheet sheets[SHEETS];
    int64_t painted;
} painter;

static void flush(hex_world *world, const sheet *old) {
    if (!old->changed) return;
    hex_chunk_compact(hex_world_open_chunk(world, old->index));
    hex_world_note_edit(world, old->index, hex_mask_spill(&old->new_blocks, 1));
}

static void paint_row(painter *job, hex_point at, uint32_t cells, uint64_t paint) {
    const hex_shape *shape = job->shape;
    const int32_t index = hex_grid_chunk_of(&job->world->grid, at), row = at.y % CHUNK_Y * CHUNK_Z + at.z % CHUNK_Z;
    hex_chunk *chunk = hex_world_open_chunk(job->world, index);
    /* The chunks that one lump touches never share a sheet. */
    sheet *own = &job->sheets[at.x / CHUNK_X % 2 + at.z / CHUNK_Z % 4 * 2 + at.y / CHUNK_Y % 8 * 8];
    if (own->index != index || own->cell != paint) {
        flush(job->world, own);
        *own = (sheet){.index = index, .cell = paint};
    }
    job->painted += __builtin_popcount(cells & own->open.rows[row]);
    FOR_BITS (x, cells & ~own->seen.rows[row]) {
        const int cell = row * CHUNK_X + (int)x;
        const uint64_t old = hex_chunk_get(chunk, cell), bits = (old & shape->kept) | (paint & ~shape->kept);
        if (shape->replace != HEX_NO_BLOCK && (uint16_t)old != shape->replace) continue;
        job->painted++;
        own->changed |= old != bits;
        own->open.rows[row] |= (uint32_t)(shape->replace == HEX_NO_BLOCK || (uint16_t)bits == shape->replace) << x;
        own->new_blocks.rows[row] |= (uint32_t)((uint16_t)old != (uint16_t)bits) << x;
        hex_chunk_set(chunk, cell, bits);
    }
    own->seen.rows[row] |= cells;
}

static void paint_lump(painter *job, const hex_lump *lump) {
    const hex_grid *grid = &job->world->grid;
    const hex_point centre = lump->centre;
    for (int32_t y = HEX_MAX(centre.y - REACH, 0); y <= HEX_MIN(centre.y + REACH, grid->size.y - 1); y++)
        for (int32_t z = HEX_MAX(centre.z - REACH, 0); z <= HEX_MIN(centre.z + REACH, grid->size.z - 1); z++) {
            const int32_t width = job->widths[abs(y - centre.y)][abs(z - centre.z)];
            const int32_t middle = 2 * centre.x + (centre.z & 1) - (z & 1);
            const int32_t last = HEX_MIN((middle + width) >> 1, grid->size.x - 1);
            for (int32_t x = HEX_MAX((middle - width + 1) >> 1, 0); x <= last; x = (x | (CHUNK_X - 1)) + 1)
                paint_row(job, (hex_point){x, y, z}, ((2U << (last - x)) - 1) << x % CHUNK_X, lump->cell);
        }
}

int64_t hex_paint_lumps(hex_world *world, const hex_shape *shape, const hex_lump *lumps, size_t count) {
    painter *job = hex_new(1, sizeof *job);
    job->world = world;
    job->shape = shape;
    /* The same surface as a sphere's in shape.c. */
    const int64_t limit = 2 * shape->lump + 1;
    for (int64_t dy = 0; dy <= REACH; dy++)
        for (int64_t dz = 0; dz <= REACH; dz++) {
            const int64_t left = limit * limit - 1 - 4 * dy * dy - 3 * dz * dz;
            job->widths[dy][dz] = left < 0 ? -1 : (int32_t)hex_square_root(left);
        }
    for (size_t i = 0; i < count; i++) paint_lump(job, &lumps[i]);
    for (int i = 0; i < SHEETS; i++) flush(world, &job->sheets[i]);
    const int64_t painted = job->painted;
    free(job);
    return painted;
}
