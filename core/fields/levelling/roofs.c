/* Keeps, for each chunk, the cells of flowing liquid from which a search for conduits starts. */
#include "fields/levelling/conduits.h"

/* The cells of a chunk that hold one liquid, in a row. */
static uint32_t row_of(const hex_label_map *map, uint16_t liquid, int row) {
    if (map->fluid != MIXED) return map->fluid == liquid ? hex_map_rows(map)[row] : 0;
    uint32_t cells = 0;
    FOR_BITS (x, hex_map_rows(map)[row])
        cells |= (uint32_t)(hex_local_at(map, row * CHUNK_X + (int)x)->fluid == liquid) << x;
    return cells;
}

/* Returns whether it found any. */
static bool add_roofed(const hex_components *components, const hex_chunk_labels *labels, uint16_t liquid,
                       hex_mask *roofed) {
    const hex_label_map *own = labels->maps, *over = components->by_chunk[labels->near[ABOVE]].maps;
    uint32_t cells[CHUNK_ROWS + CHUNK_Z], gas[CHUNK_ROWS + CHUNK_Z], any = 0;
    if (own[LIQUID].fluid == liquid)
        memcpy(cells, hex_map_rows(&own[LIQUID]), sizeof *roofed);
    else
        for (int row = 0; row < CHUNK_ROWS; row++) cells[row] = row_of(&own[LIQUID], liquid, row);
    for (int z = 0; z < CHUNK_Z; z++) cells[CHUNK_ROWS + z] = row_of(&over[LIQUID], liquid, z);
    memcpy(gas, hex_map_rows(&own[GAS]), sizeof *roofed);
    memcpy(gas + CHUNK_ROWS, hex_map_rows(&over[GAS]), CHUNK_Z * sizeof *gas);
    for (int row = 0; row < CHUNK_ROWS; row++)
        any |= roofed->rows[row] |= cells[row] & ~(cells[row + CHUNK_Z] | gas[row + CHUNK_Z]);
    return any;
}

static bool find_roofed(const hex_components *components, const hex_chunk_labels *labels, hex_mask *roofed) {
    const hex_label_map *map = &labels->maps[LIQUID];
    if (map->fluid != MIXED) return components->flows[map->fluid] && add_roofed(components, labels, map->fluid, roofed);
    bool any = false;
    for (int32_t block = 0; block < components->world->registry->block_count; block++)
        if (components->flows[block]) any |= add_roofed(components, labels, (uint16_t)block, roofed);
    return any;
}

/* A solid that has a direction, as a grain in a current has, is no roof. Returns whether any cell is left. */
static bool drop_moving_roofs(const hex_components *components, int32_t chunk, hex_mask *roofed) {
    const hex_world *world = components->world;
    const int32_t above = components->by_chunk[chunk].near[ABOVE];
    const int32_t chunks[2] = {chunk, above < world->grid.count ? above : -1};
    uint32_t any = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const int32_t holder = chunks[row + CHUNK_Z >= CHUNK_ROWS];
        if (roofed->rows[row] && hex_world_only_byte(world, holder, HEX_PLANE_DIRECTION) != HEX_STILL)
            FOR_BITS (x, roofed->rows[row]) {
                const hex_chunk *cells = hex_world_chunk(world, holder);
                const int roof = (row + CHUNK_Z) % CHUNK_ROWS * CHUNK_X + (int)x;
                if (hex_chunk_byte(cells, HEX_PLANE_DIRECTION, roof) != HEX_STILL &&
                    world->registry->blocks[hex_chunk_block(cells, roof)].properties.phase == HEX_SOLID)
                    roofed->rows[row] &= ~(1U << x);
            }
        any |= roofed->rows[row];
    }
    return any;
}

static bool find_held(const hex_components *components, int32_t chunk, hex_mask *held) {
    const int only = hex_world_only_byte(components->world, chunk, HEX_PLANE_STRESS);
    if (only >= 0 && only != HEX_HELD) return false;
    const hex_chunk_labels *labels = &components->by_chunk[chunk];
    const uint32_t *liquid = hex_map_rows(&labels->maps[LIQUID]), *gas = hex_map_rows(&labels->maps[GAS]),
                   *under = hex_map_rows(hex_map_near(components, labels, BELOW, GAS)) + CHUNK_ROWS - CHUNK_Z;
    bool any = false;
    for (int row = 0; row < CHUNK_ROWS; row++)
        FOR_BITS (x, liquid[row] & (row < CHUNK_Z ? under[row] : gas[row - CHUNK_Z])) {
            const hex_chunk *cells = hex_world_chunk(components->world, chunk);
            const int cell = row * CHUNK_X + (int)x;
            if (hex_chunk_byte(cells, HEX_PLANE_STRESS, cell) != HEX_HELD ||
                !components->flows[hex_chunk_block(cells, cell)])
                continue;
            held->rows[row] |= 1U << x;
            any = true;
        }
    return any;
}

/* Only a cell that is near a gas, or on the chunk's border, is looked at. */
static bool find_brinks(const hex_components *components, const hex_chunk_labels *labels, hex_chunk_roofs *found) {
    const uint32_t *gas = hex_map_rows(&labels->maps[GAS]), border = 1U | 1U << (CHUNK_X - 1);
    bool any = false;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const int z = row % CHUNK_Z;
        const uint32_t near = z == 0 || z == CHUNK_Z - 1 ? UINT32_MAX : gas[row - 1] | gas[row] | gas[row + 1];
        FOR_BITS (x, found->roofed.rows[row] & (near | near << 1 | near >> 1 | border)) {
            const hex_point at = hex_place_in(labels, row, x);
            bool aired = false;
            for (int side = 0; side < HEX_SIDES; side++)
                aired |= hex_fluid_at(components, hex_point_plus(at, hex_side(side))) == HEX_AIR;
            if (!aired || !hex_brinks_of(components, hex_fluid_at(components, at), at)) continue;
            found->held.rows[row] |= 1U << x;
            any = true;
        }
    }
    return any;
}

static void update_chunk(hex_conduits *conduits, int32_t chunk) {
    const hex_chunk_labels *labels = &conduits->components->by_chunk[chunk];
    hex_chunk_roofs **kept = &conduits->by_chunk[chunk];
    if (labels->maps[LIQUID].fluid != WALL) {
        hex_chunk_roofs found = {0};
        const bool roofed = find_roofed(conduits->components, labels, &found.roofed) &&
                            drop_moving_roofs(conduits->components, chunk, &found.roofed);
        bool held = find_held(conduits->components, chunk, &found.held);
        held |= roofed && find_brinks(conduits->components, labels, &found);
        if (held) hex_listed_chunks_add(&conduits->held, chunk);
        if (roofed || held) {
            if (!*kept) *kept = hex_new(1, sizeof **kept);
            **kept = found;
            return;
        }
    }
    free(*kept);
    *kept = NULL;
}

void hex_update_roofs(hex_conduits *conduits) {
    for (size_t i = conduits->stale.chunks.count; i-- > 0;) {
        update_chunk(conduits, conduits->stale.chunks.items[i]);
        hex_listed_chunks_remove(&conduits->stale, i);
    }
}

void hex_wake_roofs(hex_conduits *conduits) {
    const hex_grid *grid = &conduits->components->world->grid;
    const int32_t stack_count = grid->chunks.x * grid->chunks.z;
    for (size_t i = conduits->changed.chunks.count; i-- > 0;) {
        const int32_t stack = conduits->changed.chunks.items[i], x = stack % grid->chunks.x, z = stack / grid->chunks.x;
        for (int32_t near_z = HEX_MAX(z - 1, 0); near_z <= HEX_MIN(z + 1, grid->chunks.z - 1); near_z++)
            for (int32_t near_x = HEX_MAX(x - 1, 0); near_x <= HEX_MIN(x + 1, grid->chunks.x - 1); near_x++)
                for (int32_t chunk = near_z * grid->chunks.x + near_x; chunk < grid->count; chunk += stack_count)
                    if (conduits->by_chunk[chunk]) hex_listed_chunks_add(&conduits->roofed, chunk);
        hex_listed_chunks_remove(&conduits->changed, i);
    }
}
