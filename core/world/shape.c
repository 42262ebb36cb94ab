/* Paints shapes. Each meets a column of cells in one unbroken span, of which a model paints only its voxels. */
#include "world/shape.h"

#include "base/memory.h"
#include "base/mix.h"
#include "world/lumps.h"

typedef struct span {
    int32_t low, high; /* both included; empty if low > high */
} span;

typedef struct painter {
    hex_world *world;
    const hex_shape *shape;
    uint64_t key;
    span spans[CHUNK_Z][CHUNK_X]; /* of one column of chunks */
    span all, any;                /* the heights that every one of them covers, and that some do */
    int64_t painted;
    HEX_ARRAY(hex_lump) lumps;
} painter;

static const span EMPTY = {1, 0};

static span sphere_span(const hex_shape *shape, int32_t x, int32_t z) {
    /* In half cells, with rows √3/2 apart. The surface lies half a cell past the radius, which leaves no pimples. */
    hex_point centre = shape->low;
    int64_t dx = 2 * (x - centre.x) + (z & 1) - (centre.z & 1), dz = z - centre.z, limit = 2 * shape->radius + 1;
    int64_t left = limit * limit - 1 - dx * dx - 3 * dz * dz;
    if (left < 0) return EMPTY;
    int32_t half = (int32_t)hex_square_root(left) / 2;
    return (span){centre.y - half, centre.y + half};
}

static bool in_prism(const hex_shape *shape, int32_t x, int32_t z) {
    int32_t r = z - shape->low.z, q = x - shape->low.x - ((z >> 1) - (shape->low.z >> 1));
    return abs(q) + abs(r) + abs(q + r) <= 2 * shape->radius;
}

static span column_span(const painter *job, int32_t x, int32_t z) {
    const hex_shape *shape = job->shape;
    span full = {shape->low.y, shape->high.y};
    if (shape->kind == HEX_SPHERE) return sphere_span(shape, x, z);
    if (shape->kind == HEX_PRISM) return in_prism(shape, x, z) ? full : EMPTY;
    if (x < shape->low.x || x > shape->high.x || z < shape->low.z || z > shape->high.z) return EMPTY;
    if (shape->kind == HEX_TERRAIN)
        full.high = hex_terrain_height(&shape->terrain, job->world->seed, shape->low, shape->high, x, z);
    if (shape->heightmap) full.high = hex_heightmap_height(shape->heightmap, shape->low, shape->high, x, z);
    if (shape->voxels && shape->top) full.high = shape->voxels->tops[z * job->world->grid.size.x + x] - 1;
    return full;
}

static void find_spans(painter *job, hex_point origin) {
    hex_point size = job->world->grid.size;
    job->all = (span){0, size.y - 1};
    job->any = (span){size.y, -1};
    for (int z = 0; z < CHUNK_Z; z++)
        for (int x = 0; x < CHUNK_X; x++) {
            bool inside = origin.x + x < size.x && origin.z + z < size.z;
            span column = inside ? column_span(job, origin.x + x, origin.z + z) : EMPTY;
            if (job->shape->top) column.low = HEX_MAX(column.low, column.high - job->shape->top + 1);
            column = (span){HEX_MAX(column.low, 0), HEX_MIN(column.high, size.y - 1)};
            job->spans[z][x] = column;
            job->all = (span){HEX_MAX(job->all.low, column.low), HEX_MIN(job->all.high, column.high)};
            if (column.low <= column.high)
                job->any = (span){HEX_MIN(job->any.low, column.low), HEX_MAX(job->any.high, column.high)};
        }
}

static bool takes_paint(const painter *job, uint16_t block, hex_point at, uint64_t row_key) {
    const hex_shape *shape = job->shape;
    if (shape->replace != HEX_NO_BLOCK && block != shape->replace) return false;
    if (shape->density < HEX_ONE && hex_mix(row_key, (uint64_t)at.x) >> 48 >= (uint64_t)shape->density) return false;
    return shape->on == HEX_NO_BLOCK || hex_world_get(job->world, hex_point_plus(at, HEX_DOWN)).block == shape->on;
}

static uint64_t painted_over(const hex_shape *shape, uint64_t old, uint64_t paint) {
    return (old & shape->kept) | (paint & ~shape->kept);
}

static void paint_cells(painter *job, int32_t index, hex_point origin) {
    hex_chunk *chunk = &job->world->chunks[index];
    const hex_voxels *voxels = job->shape->voxels;
    uint8_t colors[CHUNK_CELLS];
    if (voxels && !hex_voxels_unpack(voxels, index, colors)) return;
    hex_mask new_blocks = {0};
    bool changed = false;
    for (int y = CHUNK_Y - 1; y >= 0; y--)
        for (int z = 0; z < CHUNK_Z; z++) {
            hex_point at = {origin.x, origin.y + y, origin.z + z};
            uint64_t row_key = hex_mix(hex_mix(job->key, (uint64_t)at.y), (uint64_t)at.z);
            for (int x = 0; x < CHUNK_X; x++, at.x++) {
                int cell = hex_cell_index(x, y, z);
                if (at.y < job->spans[z][x].low || at.y > job->spans[z][x].high) continue;
                uint16_t block = hex_chunk_block(chunk, cell);
                if ((voxels && !colors[cell]) || !takes_paint(job, block, at, row_key)) continue;
                const uint64_t paint = voxels ? voxels->cells[colors[cell]] : hex_cell_bits(job->shape->cell);
                if (job->shape->lump) {
                    if (job->lumps.count <= HEX_MAX_LUMPS) *HEX_PUSH(job->lumps) = (hex_lump){at, paint};
                    continue;
                }
                job->painted++;
                const uint64_t old = changed && !job->shape->kept ? 0 : hex_chunk_get(chunk, cell),
                               bits = painted_over(job->shape, old, paint);
                changed = changed || old != bits;
                new_blocks.rows[cell / CHUNK_X] |= (uint32_t)(block != (uint16_t)bits) << x;
                hex_chunk_set(chunk, cell, bits);
            }
        }
    if (!changed) return;
    hex_chunk_compact(chunk);
    hex_world_note_edit(job->world, index, hex_mask_spill(&new_blocks, 1));
}

static void paint_chunk(painter *job, int32_t index) {
    const hex_shape *shape = job->shape;
    hex_chunk *chunk = &job->world->chunks[index];
    hex_point origin = hex_grid_origin(&job->world->grid, index);
    bool one_block = hex_chunk_has_one_block(chunk);
    if (one_block && shape->replace != HEX_NO_BLOCK && hex_chunk_block(chunk, 0) != shape->replace) return;
    bool covered = job->all.low <= origin.y && job->all.high >= origin.y + CHUNK_Y - 1;
    if (!covered || !hex_chunk_is_uniform(chunk) || shape->density < HEX_ONE || shape->on != HEX_NO_BLOCK ||
        shape->lump || shape->voxels) {
        paint_cells(job, index, origin);
        return;
    }
    job->painted += CHUNK_CELLS;
    const uint64_t old = hex_chunk_get(chunk, 0), bits = painted_over(shape, old, hex_cell_bits(shape->cell));
    if (old == bits) return;
    uint32_t borders = (uint16_t)old == (uint16_t)bits ? 0 : (1U << AROUND) - 1;
    hex_chunk_fill(chunk, bits);
    hex_world_note_edit(job->world, index, borders);
}

/* How far a shape can reach past its `low` and `high`. */
static int32_t margin_of(const hex_shape *shape) {
    return shape->kind == HEX_PRISM || shape->kind == HEX_SPHERE ? shape->radius * 5 / 4 + 2 : 0;
}

void hex_shape_bounds(const hex_shape *shape, hex_point *low, hex_point *high) {
    const int32_t margin = margin_of(shape) + 2 * shape->lump;
    *low = (hex_point){shape->low.x - margin, shape->low.y - margin, shape->low.z - margin};
    *high = (hex_point){shape->high.x + margin, shape->high.y + margin, shape->high.z + margin};
}

void hex_shape_finish(hex_shape *shape) {
    free(shape->heightmap);
    hex_voxels_destroy(shape->voxels);
    shape->heightmap = NULL;
    shape->voxels = NULL;
}

static uint64_t key_of(const hex_world *world, const hex_shape *shape) {
    return hex_mix(hex_mix(0, world->seed), shape->salt);
}

void hex_paint_chunk(hex_world *world, const hex_shape *shape, int32_t index) {
    hex_point origin = hex_grid_origin(&world->grid, index), low = shape->low, high = shape->high;
    int32_t margin = margin_of(shape);
    if (origin.x > high.x + margin || origin.y > high.y + margin || origin.z > high.z + margin ||
        origin.x + CHUNK_X <= low.x - margin || origin.y + CHUNK_Y <= low.y - margin ||
        origin.z + CHUNK_Z <= low.z - margin)
        return;
    painter job = {.world = world, .shape = shape, .key = key_of(world, shape)};
    find_spans(&job, origin);
    if (job.any.high >= origin.y && job.any.low < origin.y + CHUNK_Y) paint_chunk(&job, index);
}

int64_t hex_paint(hex_world *world, const hex_shape *shape) {
    painter job = {.world = world, .shape = shape, .key = key_of(world, shape)};
    int32_t margin = margin_of(shape);
    hex_point size = world->grid.size;
    int32_t last_x = HEX_MIN(shape->high.x + margin, size.x - 1), last_z = HEX_MIN(shape->high.z + margin, size.z - 1);
    for (int32_t z = HEX_MAX(shape->low.z - margin, 0) / CHUNK_Z; z * CHUNK_Z <= last_z; z++)
        for (int32_t x = HEX_MAX(shape->low.x - margin, 0) / CHUNK_X; x * CHUNK_X <= last_x; x++) {
            find_spans(&job, (hex_point){x * CHUNK_X, 0, z * CHUNK_Z});
            /* From the top down, so that `on` sees the world as it was. */
            for (int32_t y = job.any.high / CHUNK_Y; job.any.high >= 0 && y >= job.any.low / CHUNK_Y; y--)
                paint_chunk(&job, hex_grid_index(&world->grid, (hex_point){x, y, z}));
        }
    if (job.lumps.count > HEX_MAX_LUMPS)
        job.painted = -1;
    else if (job.lumps.count)
        job.painted = hex_paint_lumps(world, shape, job.lumps.items, job.lumps.count);
    free(job.lumps.items);
    return job.painted;
}
