/* Looks through chunks a run of equal ids at a time. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "world/contents.h"

#include "grid/codec.h"
#include "grid/runs.h"

static const hex_plane_set ID_PLANES = 1U << HEX_PLANE_BLOCK | 1U << HEX_PLANE_BLOCK_HIGH | 1U << HEX_PLANE_IMPURITY;

/* The cells of a row at which such a run starts. */
HEX_INLINE uint32_t run_starts(const hex_chunk *chunk, int row) {
    uint32_t starts = row == 0;
    FOR_BITS (plane, ID_PLANES) starts |= chunk->planes[plane] ? hex_row_steps(chunk->planes[plane], row) : 0;
    return starts;
}

static int rows_to_read(const hex_chunk *chunk) {
    return hex_chunk_has_one_block(chunk) && !chunk->planes[HEX_PLANE_IMPURITY] ? 1 : CHUNK_ROWS;
}

void hex_add_ids_of_chunk(hex_id_set *ids, const hex_chunk *chunk) {
    for (int row = 0; row < rows_to_read(chunk); row++)
        FOR_BITS (x, run_starts(chunk, row)) {
            const int cell = row * CHUNK_X + (int)x;
            ids->blocks[hex_chunk_block(chunk, cell) & HEX_NO_BLOCK] = true;
            ids->impurities[hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, cell) & 15] = true;
        }
}

void hex_add_ids_of_world(hex_id_set *ids, const hex_world *world) {
    hex_peek room;
    for (int32_t index = 0; index < world->grid.count; index++)
        hex_add_ids_of_chunk(ids, hex_world_peek(world, index, &room));
    for (size_t i = 0; i < world->agents.count; i++) {
        ids->blocks[world->agents.items[i].carried.block] = true;
        ids->impurities[world->agents.items[i].carried.impurity] = true;
    }
}

static bool check_ranges(const hex_chunk *chunk, hex_error *error) {
    const int plane = hex_plane_out_of_range(chunk, CHUNK_CELLS);
    return plane < 0 ||
           hex_fail(error, "a cell has more than %d in the plane %s", hex_plane_limit(plane), hex_plane_name(plane));
}

static bool check_ids(const hex_registry *registry, const hex_chunk *chunk, hex_error *error) {
    for (int row = 0; row < rows_to_read(chunk); row++)
        FOR_BITS (x, run_starts(chunk, row)) {
            const int cell = row * CHUNK_X + (int)x, block = hex_chunk_block(chunk, cell);
            const int both = hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, cell), impurity = both & 15;
            if (!hex_registry_has_block(registry, (uint32_t)block))
                return hex_fail(error, "a cell has block %d, which has no name", block);
            if (impurity && !registry->impurities[impurity].name.text[0])
                return hex_fail(error, "a cell has impurity %d, which has no name", impurity);
            if (!impurity != !(both >> 4)) return hex_fail(error, "a cell has an impurity or a ratio, but not both");
        }
    return true;
}

static bool fits_the_edge(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk) {
    const hex_point origin = hex_grid_origin(grid, index);
    const hex_point inside = {grid->size.x - origin.x, grid->size.y - origin.y, grid->size.z - origin.z};
    const uint64_t outside = registry->blocks[HEX_OUTSIDE].properties.fresh_;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const hex_point at = hex_cell_place(row * CHUNK_X);
        const int within = at.y < inside.y && at.z < inside.z ? HEX_MIN(inside.x, CHUNK_X) : 0;
        const uint32_t past = (uint32_t)(UINT64_MAX << within);
        if (hex_row_of_block(chunk, row, HEX_OUTSIDE) != past) return false;
        for (int plane = 0; past && plane < CHUNK_PLANES; plane++)
            if (past & ~hex_row_equals(chunk, plane, row, hex_cell_byte(outside, plane))) return false;
    }
    return true;
}

bool hex_check_chunk(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk,
                     hex_error *error) {
    const hex_point origin = hex_grid_origin(grid, index);
    return (check_ranges(chunk, error) && check_ids(registry, chunk, error) &&
            (fits_the_edge(registry, grid, index, chunk) || hex_fail(error, "it does not fit the world's edge"))) ||
           hex_fail_at(error, "the chunk at (%d, %d, %d)", origin.x, origin.y, origin.z);
}

bool hex_check_cell(const hex_registry *registry, hex_cell cell, hex_error *error) {
    if (cell.block == HEX_OUTSIDE) return hex_fail(error, "\"outside\" lies only beyond the world's edge");
    if (!hex_registry_has_block(registry, cell.block)) return hex_fail(error, "no block has the id %d", cell.block);
    if (cell.impurity && !registry->impurities[cell.impurity].name.text[0])
        return hex_fail(error, "no impurity has the id %d", cell.impurity);
    if (!cell.impurity != !cell.ratio) return hex_fail(error, "its impurity and its ratio must both be 0, or neither");
    if (cell.stress < 0 || cell.stress > HEX_MAX_STRESS)
        return hex_fail(error, "its stress is %d; use 0 to %d", cell.stress, HEX_MAX_STRESS);
    if (cell.heat < 0 || cell.heat > HEX_MAX_HEAT)
        return hex_fail(error, "its heat is %d; use 0 to %d", cell.heat, HEX_MAX_HEAT);
    return cell.direction <= HEX_TO_DOWN ||
           hex_fail(error, "its direction is %d; use 0 to %d", cell.direction, HEX_TO_DOWN);
}

hex_packed *hex_clear_spoilt_cells(const hex_registry *registry, const hex_grid *grid, int32_t index,
                                   const hex_chunk *chunk) {
    const hex_point origin = hex_grid_origin(grid, index);
    hex_chunk cleared = {0};
    hex_chunk_copy(&cleared, chunk);
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const hex_point at = hex_cell_place(cell);
        const bool inside = hex_grid_holds(grid, (hex_point){origin.x + at.x, origin.y + at.y, origin.z + at.z});
        if (!inside || !hex_check_cell(registry, hex_cell_from_bits(hex_chunk_get(chunk, cell)), &(hex_error){""}))
            hex_chunk_set(&cleared, cell, registry->blocks[inside ? HEX_AIR : HEX_OUTSIDE].properties.fresh_);
    }
    hex_packed *packed = hex_pack(&cleared, false);
    hex_chunk_fill(&cleared, 0);
    return packed;
}
