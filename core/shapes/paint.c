/* Paints shapes. A shape looks no further than the cell below, so each column of chunks is a job of its own. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "base/mix.h"
#include "grid/masked_fill.h"
#include "grid/runs.h"
#include "shapes/lumps.h"
#include "shapes/spans.h"
#include "world/parallel_for.h"

/* In a chunk's outcome, beside the set of chunks around that are next to a changed block. */
enum { CHANGED = 1 << AROUND };

typedef HEX_ARRAY(hex_lump) lump_list;

/* What the last shape did to one column of chunks. */
typedef struct column {
    int64_t painted;
    lump_list lumps;
} column;

typedef struct painter {
    hex_world *world;
    const hex_shape *shapes;
    size_t shape_count;
    hex_point first, size; /* the box of chunks that they may touch */
    column *columns;
    uint32_t *outcomes; /* by column, and in it from the top down */
    atomic_size_t lump_count;
} painter;

static bool reaches(const hex_shape *shape, hex_point origin) {
    const int32_t margin = hex_shape_margin(shape);
    return origin.x <= shape->high.x + margin && origin.x + CHUNK_X > shape->low.x - margin &&
           origin.z <= shape->high.z + margin && origin.z + CHUNK_Z > shape->low.z - margin;
}

static bool lacks(const hex_world *world, int32_t index, int32_t block) {
    const int32_t only = hex_world_only_block(world, index);
    return only >= 0 && only != block;
}

static void thin_out(const hex_world *world, const hex_shape *shape, hex_point origin, hex_mask *cells) {
    const uint64_t key = hex_mix(hex_mix(0, world->seed), shape->salt);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (!cells->rows[row]) continue;
        const hex_point at = hex_cell_place(row * CHUNK_X);
        const uint64_t row_key = hex_mix(hex_mix(key, (uint64_t)origin.y + at.y), (uint64_t)origin.z + at.z);
        uint32_t chosen = 0;
        FOR_BITS (x, cells->rows[row])
            chosen |= (uint32_t)(hex_mix(row_key, (uint64_t)origin.x + x) >> 48 < (uint64_t)shape->density) << x;
        cells->rows[row] = chosen;
    }
}

/* Finds the cells of a chunk that take paint, and returns how many they are. `hollow` may be null. */
static int choose_cells(const hex_world *world, const hex_shape *shape, const hex_spans *spans, const hex_spans *hollow,
                        int32_t index, hex_mask *cells) {
    const int32_t below = HEX_MAX(index - world->grid.chunks.x * world->grid.chunks.z, -1);
    const bool replaces = shape->replace != HEX_NO_BLOCK, stands = shape->on != HEX_NO_BLOCK;
    if (replaces && lacks(world, index, shape->replace)) return 0;
    if (stands && lacks(world, index, shape->on) && lacks(world, below, shape->on)) return 0;
    const hex_point origin = hex_grid_origin(&world->grid, index);
    const hex_chunk *own = hex_world_chunk(world, index), *under = stands ? hex_world_chunk(world, below) : NULL;
    hex_spanned_cells(spans, origin.y, cells);
    if (hollow) {
        hex_mask inside;
        hex_spanned_cells(hollow, origin.y, &inside);
        for (int row = 0; row < CHUNK_ROWS; row++) cells->rows[row] &= ~inside.rows[row];
    }
    for (int row = 0; row < CHUNK_ROWS; row++) {
        uint32_t *left = &cells->rows[row];
        if (*left && stands)
            *left &= hex_row_of_block(row < CHUNK_Z ? under : own, (row - CHUNK_Z) & (CHUNK_ROWS - 1), shape->on);
        if (*left && replaces) *left &= hex_row_of_block(own, row, shape->replace);
    }
    if (shape->density < HEX_ONE) thin_out(world, shape, origin, cells);
    int count = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) count += cells->rows[row] ? __builtin_popcount(cells->rows[row]) : 0;
    return count;
}

/* For a model, whose cells differ, and for lumps. `items` is null unless it has voxels. */
static bool paint_singly(hex_world *world, const hex_shape *shape, int32_t index, const hex_mask *cells,
                         const uint32_t *items, column *result, hex_mask *new_blocks) {
    const hex_point origin = hex_grid_origin(&world->grid, index);
    bool changed = false;
    for (int step = 0; step < CHUNK_ROWS; step++) {
        const int row = step ^ (CHUNK_ROWS - CHUNK_Z); /* layers from the top down: the order in which lumps overlap */
        FOR_BITS (x, cells->rows[row]) {
            const int cell = row * CHUNK_X + (int)x;
            if (items && !items[cell]) continue;
            const uint64_t paint = items ? hex_voxel_bits(shape->voxels, items[cell] - 1) : hex_cell_bits(shape->cell);
            if (shape->lump) {
                const hex_point at = hex_cell_place(cell);
                *HEX_PUSH(result->lumps) = (hex_lump){{origin.x + at.x, origin.y + at.y, origin.z + at.z}, paint};
                continue;
            }
            hex_chunk *chunk = hex_world_open_chunk(world, index);
            const uint64_t old = hex_chunk_get(chunk, cell), bits = (old & shape->kept) | (paint & ~shape->kept);
            result->painted++;
            changed |= old != bits;
            new_blocks->rows[row] |= (uint32_t)((uint16_t)old != (uint16_t)bits) << x;
            hex_chunk_set(chunk, cell, bits);
        }
    }
    return changed;
}

/* Returns the outcome. */
static uint32_t paint_spans(hex_world *world, const hex_shape *shape, const hex_spans *spans, const hex_spans *hollow,
                            int32_t index, column *result) {
    uint32_t items[CHUNK_CELLS];
    hex_mask cells;
    if (shape->voxels && !hex_voxels_unpack(shape->voxels, index, items)) return 0;
    const int count = choose_cells(world, shape, spans, hollow, index, &cells);
    if (!count) return 0;
    hex_mask new_blocks = {0};
    if (shape->voxels || shape->lump) {
        if (!paint_singly(world, shape, index, &cells, shape->voxels ? items : NULL, result, &new_blocks)) return 0;
    } else {
        result->painted += count;
        if (!hex_masked_fill(hex_world_open_chunk(world, index), &cells, hex_cell_bits(shape->cell), shape->kept,
                             &new_blocks))
            return 0;
    }
    hex_world_settle(world, index);
    return CHANGED | hex_mask_spill(&new_blocks, 1);
}

/* Where a shape meets one column of chunks. */
typedef struct outline {
    hex_spans outer, hollow;
} outline;

static void outline_init(outline *spans, hex_point origin) {
    hex_spans_init(&spans->outer, origin.x, origin.z);
    hex_spans_init(&spans->hollow, origin.x, origin.z);
}

static void find_outline(outline *spans, const hex_world *world, const hex_shape *shape) {
    hex_find_spans(&spans->outer, world, shape);
    if (shape->hollow) hex_find_hollow_spans(&spans->hollow, world, shape);
}

static uint32_t paint_chunk(hex_world *world, const hex_shape *shape, const outline *spans, int32_t index,
                            column *result) {
    const uint32_t outcome =
        paint_spans(world, shape, &spans->outer, shape->hollow ? &spans->hollow : NULL, index, result);
    if (!shape->fills) return outcome;
    const hex_shape inside = {.cell = shape->inside, .density = HEX_ONE, .replace = HEX_NO_BLOCK, .on = HEX_NO_BLOCK};
    return outcome | paint_spans(world, &inside, &spans->hollow, NULL, index, result);
}

void hex_paint_chunk(hex_world *world, const hex_shape *shape, int32_t index) {
    const hex_point origin = hex_grid_origin(&world->grid, index);
    const int32_t margin = hex_shape_margin(shape);
    if (!reaches(shape, origin) || origin.y > shape->high.y + margin || origin.y + CHUNK_Y <= shape->low.y - margin)
        return;
    outline spans;
    column result = {0};
    outline_init(&spans, origin);
    find_outline(&spans, world, shape);
    const uint32_t outcome = paint_chunk(world, shape, &spans, index, &result);
    free(result.lumps.items);
    if (outcome) hex_world_note_edit(world, index, outcome & ~CHANGED);
}

static hex_point top_of(const painter *job, size_t item) {
    return (hex_point){job->first.x + (int32_t)item % job->size.x, job->first.y + job->size.y - 1,
                       job->first.z + (int32_t)item / job->size.x};
}

static void column_job(void *context, size_t item, int worker) {
    (void)worker;
    painter *job = context;
    const hex_point top = top_of(job, item), origin = {top.x * CHUNK_X, 0, top.z * CHUNK_Z};
    column *result = &job->columns[item];
    outline spans;
    outline_init(&spans, origin);
    for (const hex_shape *shape = job->shapes; shape < job->shapes + job->shape_count; shape++) {
        result->painted = 0;
        if (!reaches(shape, origin)) continue;
        find_outline(&spans, job->world, shape);
        const int32_t low = shape->fills ? HEX_MIN(spans.outer.any_low, spans.hollow.any_low) : spans.outer.any_low;
        const int32_t high = spans.outer.any_high;
        /* From the top down, so that `on` sees the world as it was. */
        for (int32_t y = high / CHUNK_Y; high >= 0 && y >= low / CHUNK_Y; y--) {
            const size_t known = result->lumps.count;
            if (shape->lump && atomic_load(&job->lump_count) > HEX_MAX_LUMPS) return;
            job->outcomes[item * (size_t)job->size.y + (size_t)(top.y - y)] |= paint_chunk(
                job->world, shape, &spans, hex_grid_index(&job->world->grid, (hex_point){top.x, y, top.z}), result);
            if (shape->lump) atomic_fetch_add(&job->lump_count, result->lumps.count - known);
        }
    }
}

/* The box has whole columns, of which each shape finds its own part. */
static void find_box(painter *job) {
    const hex_grid *grid = &job->world->grid;
    hex_point low = grid->size, high = {0};
    for (size_t i = 0; i < job->shape_count; i++) {
        hex_point own_low, own_high;
        hex_shape_bounds(&job->shapes[i], &own_low, &own_high);
        low = (hex_point){HEX_MIN(low.x, own_low.x), 0, HEX_MIN(low.z, own_low.z)};
        high = (hex_point){HEX_MAX(high.x, own_high.x), 0, HEX_MAX(high.z, own_high.z)};
    }
    job->first = (hex_point){HEX_MAX(low.x, 0) / CHUNK_X, 0, HEX_MAX(low.z, 0) / CHUNK_Z};
    job->size = (hex_point){HEX_MIN(high.x / CHUNK_X + 1, grid->chunks.x) - job->first.x, grid->chunks.y,
                            HEX_MIN(high.z / CHUNK_Z + 1, grid->chunks.z) - job->first.z};
}

int64_t hex_paint_all(hex_world *world, const hex_shape *shapes, size_t count) {
    painter job = {.world = world, .shapes = shapes, .shape_count = count};
    find_box(&job);
    const size_t columns = (size_t)HEX_MAX(job.size.x, 0) * (size_t)HEX_MAX(job.size.z, 0);
    job.columns = hex_new(columns, sizeof *job.columns);
    const uint32_t *outcome = job.outcomes = hex_new(columns * (size_t)job.size.y, sizeof *job.outcomes);
    hex_parallel_for(world, columns, column_job, &job);

    int64_t painted = 0;
    lump_list lumps = {0};
    for (size_t item = 0; item < columns; item++) {
        const column *result = &job.columns[item];
        for (hex_point at = top_of(&job, item); at.y >= 0; at.y--, outcome++)
            if (*outcome) hex_world_note_edit(world, hex_grid_index(&world->grid, at), *outcome & ~CHANGED);
        painted += result->painted;
        for (size_t i = 0; i < result->lumps.count; i++) *HEX_PUSH(lumps) = result->lumps.items[i];
        free(result->lumps.items);
    }
    if (lumps.count)
        painted =
            lumps.count > HEX_MAX_LUMPS ? -1 : hex_paint_lumps(world, &shapes[count - 1], lumps.items, lumps.count);
    free(lumps.items);
    free(job.columns);
    free(job.outcomes);
    return painted;
}

int64_t hex_paint(hex_world *world, const hex_shape *shape) { return hex_paint_all(world, shape, 1); }
