/* Finds the record of the column that a cell belongs to. */
#include "fields/flow/current.h"

#include "base/mix.h"
#include "grid/surface.h"

enum {
    DEEPEST = 64, /* a cell with this many of its liquid above it has no current */
    SLACK = 2,    /* how far a record may be from its place, when cells have come or gone since the flow's step */
    CHUNKS_UP = (CHUNK_Y - 1 + HEX_MAX_REACH + DEEPEST + SLACK) / CHUNK_Y /* from a reader to the farthest record */
};

_Static_assert((int)HEX_CURRENT_STEPS_ == HEX_SURFACE_STEPS, "rules are given the planes' bytes as they are");

hex_flowing *hex_find_flowing(const hex_registry *registry, const hex_field_requests *requests) {
    hex_flowing *flowing = NULL;
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        if (!requests[id].flows || id == HEX_AIR || block->phase != HEX_LIQUID || !block->fluidity) continue;
        if (!flowing) flowing = hex_new(1, sizeof *flowing);
        flowing->mark_of[id] = hex_liquid_mark(registry->blocks[id].name_hash);
        flowing->marks |= (uint64_t)1 << flowing->mark_of[id];
    }
    return flowing;
}

/* One x and z, at all heights. */
typedef struct vertical {
    const hex_world *world;
    int32_t lowest_chunk, stride;
    int cell; /* in a chunk's lowest layer */
} vertical;

static const hex_chunk *chunk_at(const vertical *line, int32_t y) {
    const bool is_inside = (uint32_t)y < (uint32_t)line->world->grid.size.y;
    return hex_world_chunk(line->world, is_inside ? line->lowest_chunk + y / CHUNK_Y * line->stride : -1);
}

static int cell_at(const vertical *line, int32_t y) { return line->cell + (y & (CHUNK_Y - 1)) * CHUNK_LAYER; }

static uint16_t block_at(const vertical *line, int32_t y) {
    return hex_chunk_block(chunk_at(line, y), cell_at(line, y));
}

static bool is_gas(const vertical *line, uint16_t block) {
    return line->world->registry->blocks[block].properties.phase == HEX_GAS;
}

static int mark_at(const vertical *line, int32_t y) {
    return hex_chunk_byte(chunk_at(line, y), HEX_PLANE_LIQUID, cell_at(line, y)) & HEX_LIQUID_MARK;
}

static hex_current_ recorded_at(const vertical *line, int32_t y) {
    const hex_chunk *chunk = chunk_at(line, y);
    return (hex_current_)(hex_chunk_byte(chunk, HEX_PLANE_FLOW_0, cell_at(line, y)) |
                          hex_chunk_byte(chunk, HEX_PLANE_FLOW_1, cell_at(line, y)) << 8);
}

/* Whether no current is recorded in so many chunks from this one up. It unpacks none. */
static bool is_still(const hex_world *world, int32_t chunk, int count) {
    for (; count && chunk < world->grid.count; count--, chunk += world->grid.chunks.x * world->grid.chunks.z)
        if (hex_world_only_byte(world, chunk, HEX_PLANE_FLOW_0) || hex_world_only_byte(world, chunk, HEX_PLANE_FLOW_1))
            return false;
    return true;
}

static hex_current_ current_of_film(const hex_flowing *flowing, const vertical *line, int32_t y) {
    const int mark = mark_at(line, y);
    if (!(flowing->marks >> mark & 1)) return 0;
    const uint16_t floor = block_at(line, y - 1);
    return is_gas(line, floor) || flowing->mark_of[floor] == mark ? 0 : recorded_at(line, y);
}

/* The height of the first cell above `y` that is another block; or one that is over DEEPEST higher. */
static int32_t end_of_run(const vertical *line, int32_t y, uint16_t block) {
    for (const int32_t last = y++ + DEEPEST; y <= last;) {
        const hex_chunk *chunk = chunk_at(line, y);
        do {
            if (hex_chunk_block(chunk, cell_at(line, y)) != block) return y;
        } while (++y % CHUNK_Y);
    }
    return y;
}

/* The record that is nearest to its place counts. One past a floor is another column's. */
static hex_current_ current_of_liquid(const vertical *line, int32_t y, uint16_t block, int mark) {
    const int32_t end = end_of_run(line, y, block);
    if (end - y > DEEPEST) return 0;
    if (mark_at(line, end) == mark) return recorded_at(line, end);
    bool goes_down = true, goes_up = true;
    for (int off = 1; off <= SLACK; off++) {
        goes_down = goes_down && block_at(line, end - off) == block;
        if (goes_down && mark_at(line, end - off) == mark) return recorded_at(line, end - off);
        goes_up = goes_up && is_gas(line, block_at(line, end + off - 1));
        if (goes_up && mark_at(line, end + off) == mark) return recorded_at(line, end + off);
    }
    return 0;
}

hex_current_ hex_current_at(const hex_flowing *flowing, const hex_world *world, hex_point at) {
    const hex_grid *grid = &world->grid;
    if (!flowing || !hex_grid_holds(grid, at)) return 0;
    const hex_point foot = {at.x, 0, at.z};
    const vertical line = {world, hex_grid_chunk_of(grid, foot), grid->chunks.x * grid->chunks.z,
                           hex_wrapped_index(foot)};
    const int32_t lowest = HEX_MAX(at.y - SLACK, 0) / CHUNK_Y, highest = (at.y + DEEPEST + SLACK) / CHUNK_Y;
    if (is_still(world, line.lowest_chunk + lowest * line.stride, highest - lowest + 1)) return 0;
    const uint16_t block = block_at(&line, at.y);
    if (flowing->mark_of[block]) return current_of_liquid(&line, at.y, block, flowing->mark_of[block]);
    return is_gas(&line, block) ? current_of_film(flowing, &line, at.y) : 0;
}

/* A stack in which nothing flows adds nothing, so whatever else happens there wakes no reader. */
uint64_t hex_current_stamp(const hex_world *world, int32_t chunk) {
    const hex_grid *grid = &world->grid;
    const hex_point middle = hex_grid_place(grid, chunk);
    const int32_t lowest = HEX_MAX(middle.y - 1, 0), count = HEX_MIN(middle.y + CHUNKS_UP + 1, grid->chunks.y) - lowest;
    uint64_t stamp = 0;
    for (int i = 0; i < 9; i++) {
        const int32_t first = hex_grid_index(grid, (hex_point){middle.x + i % 3 - 1, lowest, middle.z + i / 3 - 1});
        if (first < 0 || is_still(world, first, count)) continue;
        stamp = hex_mix(stamp, (uint64_t)first);
        for (int32_t up = 0; up < count; up++)
            stamp = hex_mix(stamp, world->versions[first + up * grid->chunks.x * grid->chunks.z]);
    }
    return stamp;
}

void hex_mark_current_readers(const hex_grid *grid, int32_t chunk, const uint32_t *among, hex_dirty *readers) {
    const hex_point middle = hex_grid_place(grid, chunk);
    for (int32_t y = HEX_MAX(middle.y - CHUNKS_UP, 0); y <= middle.y + 1; y++)
        for (int i = 0; i < 9; i++) {
            const int32_t reader = hex_grid_index(grid, (hex_point){middle.x + i % 3 - 1, y, middle.z + i / 3 - 1});
            if (reader >= 0 && among[reader]) hex_dirty_mark(readers, reader, HEX_DIRTY_CELLS);
        }
}
