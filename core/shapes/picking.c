/* A flood is a breadth-first search, whose queue is the list itself. A region is read off its spans. */
#include "shapes/picking.h"

#include "shapes/spans.h"

typedef struct flood {
    const hex_world *world;
    const hex_shape *shape;
    uint16_t block;
    hex_mask **seen; /* by chunk; null until it has such a cell */
    hex_cell_list *cells;
} flood;

static void visit(flood *job, hex_point at) {
    const hex_point low = job->shape->low, high = job->shape->high;
    if (at.x < low.x || at.y < low.y || at.z < low.z || at.x > high.x || at.y > high.y || at.z > high.z) return;
    if (!hex_grid_holds(&job->world->grid, at)) return;
    hex_mask **seen = &job->seen[hex_grid_chunk_of(&job->world->grid, at)];
    if (!*seen) *seen = hex_new(1, sizeof **seen);
    const int index = hex_wrapped_index(at);
    uint32_t *row = &(*seen)->rows[index / CHUNK_X];
    if (*row >> index % CHUNK_X & 1) return;
    *row |= 1U << index % CHUNK_X;
    const hex_cell cell = hex_world_get(job->world, at);
    if (cell.block == job->block) *HEX_PUSH(*job->cells) = (hex_cell_edit){at, cell};
}

bool hex_pick_flood(const hex_world *world, const hex_shape *shape, hex_cell_list *cells) {
    flood job = {world, shape, hex_world_get(world, shape->points[0]).block,
                 (hex_mask **)hex_new((size_t)world->grid.count, sizeof(hex_mask *)), cells};
    visit(&job, shape->points[0]);
    for (size_t next = 0; next < cells->count && cells->count <= (size_t)shape->limit; next++) {
        const hex_point at = cells->items[next].at;
        for (int side = 0; side < HEX_SIDES; side++) visit(&job, hex_column_beside(at, side));
        visit(&job, (hex_point){at.x, at.y - 1, at.z});
        visit(&job, (hex_point){at.x, at.y + 1, at.z});
    }
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++) free(job.seen[chunk]);
    free((void *)job.seen);
    return cells->count <= (size_t)shape->limit;
}

static void pick_chunk(const hex_world *world, const hex_spans *spans, hex_point origin, hex_cell_list *cells) {
    hex_mask held;
    hex_spanned_cells(spans, origin.y, &held);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const hex_point first = hex_cell_place(row * CHUNK_X);
        FOR_BITS (x, held.rows[row]) {
            const hex_point at = {origin.x + (int32_t)x, origin.y + first.y, origin.z + first.z};
            *HEX_PUSH(*cells) = (hex_cell_edit){at, hex_world_get(world, at)};
        }
    }
}

bool hex_pick_region(const hex_world *world, const hex_shape *shape, hex_cell_list *cells) {
    const hex_point size = world->grid.size;
    hex_point low, high;
    hex_shape_bounds(shape, &low, &high);
    hex_spans spans;
    for (int32_t z = HEX_MAX(low.z, 0) & -CHUNK_Z; z < size.z && z <= high.z; z += CHUNK_Z)
        for (int32_t x = HEX_MAX(low.x, 0) & -CHUNK_X; x < size.x && x <= high.x; x += CHUNK_X) {
            hex_spans_init(&spans, x, z);
            hex_find_spans(&spans, world, shape);
            for (int32_t y = spans.any_low & -CHUNK_Y; y <= spans.any_high; y += CHUNK_Y) {
                pick_chunk(world, &spans, (hex_point){x, y, z}, cells);
                if (cells->count > (size_t)shape->limit) return false;
            }
        }
    return true;
}
