/* Finds, a row at a time, the cells that stop the wind and those that it moves. It needs only the narrowest vectors. */
#include "grid/lanes.h"

#include "fields/wind/wind.h"

/* The cells of a row that have, in the bits `used` of a plane, this byte. */
static uint32_t cells_with(const hex_chunk *chunk, int plane, int row, int byte, int used) {
    if (!chunk->planes[plane]) return (chunk->fill[plane] & used) == byte ? UINT32_MAX : 0;
    const uint8_t *bytes = chunk->planes[plane] + row * CHUNK_X;
    uint32_t cells = 0;
    FOR_LANES (x) cells |= to_bits((load(bytes + x) & hex_lanes_of(used)) == hex_lanes_of(byte)) << x;
    return cells;
}

static uint32_t cells_of_block(const hex_chunk *chunk, int row, int block) {
    return cells_with(chunk, HEX_PLANE_BLOCK, row, block & UINT8_MAX, UINT8_MAX) &
           cells_with(chunk, HEX_PLANE_BLOCK_HIGH, row, block >> 8, UINT8_MAX);
}

uint32_t hex_cells_with_trait(const hex_wind_state *wind, const hex_chunk *chunk, int row, uint32_t among, int trait) {
    uint32_t found = 0;
    while (among) {
        const int block = hex_chunk_block(chunk, row * CHUNK_X + __builtin_ctz(among));
        const uint32_t cells = cells_of_block(chunk, row, block);
        found |= wind->traits[block] & trait ? cells & among : 0;
        among &= ~cells;
    }
    return found;
}

uint32_t hex_loaded_cells(const hex_wind_state *wind, const hex_chunk *chunk, int row) {
    const uint32_t air = cells_of_block(chunk, row, HEX_AIR);
    const uint32_t plain = cells_with(chunk, HEX_PLANE_HEAT, row, wind->plain_heat, UINT8_MAX) &
                           cells_with(chunk, HEX_PLANE_IMPURITY, row, 0, HEX_MAX_RATIO << 4);
    return (air & ~plain) | hex_cells_with_trait(wind, chunk, row, ~air, IS_CARRIED);
}

static uint32_t obstacles_in(const hex_wind_state *wind, const hex_chunk *chunk, int row) {
    const uint32_t solid = hex_cells_with_trait(wind, chunk, row, UINT32_MAX, STOPS_WIND);
    const uint32_t moving = solid & ~cells_with(chunk, HEX_PLANE_DIRECTION, row, HEX_STILL, UINT8_MAX);
    return solid & ~hex_cells_with_trait(wind, chunk, row, moving, IS_GRAIN);
}

/* A staggered row has half a brick at each end. */
static void scan_brick_row(hex_wind_state *wind, const hex_chunk *chunk, hex_point first) {
    enum { BRICKS = CHUNK_X / BRICK + 1 };
    const hex_point size = wind->fields->world->grid.size;
    const int32_t lead = hex_brick_lead(first.z), width = HEX_MIN(size.x - first.x, CHUNK_X);
    const uint64_t inside = ((1ULL << width) - 1) << lead;
    uint64_t known[BRICKS] = {0}, solid[BRICKS] = {0};
    for (int y = 0; y < HEX_MIN(BRICK, size.y - first.y); y++)
        for (int z = 0; z < HEX_MIN(BRICK, size.z - first.z); z++) {
            const int row = hex_wrapped_index((hex_point){0, first.y + y, first.z + z}) / CHUNK_X;
            const uint64_t cells = (uint64_t)obstacles_in(wind, chunk, row) << lead;
            for (int i = 0; i < BRICKS; i++) {
                known[i] |= (inside >> BRICK * i & 15) << (y * BRICK + z) * BRICK;
                solid[i] |= (cells >> BRICK * i & 15) << (y * BRICK + z) * BRICK;
            }
        }
    for (int i = 0; i < BRICKS && known[i]; i++)
        hex_set_brick(wind, (hex_point){first.x - lead + i * BRICK, first.y, first.z}, known[i], solid[i]);
}

void hex_scan_solids(hex_wind_state *wind, int32_t chunk, unsigned rows) {
    const hex_world *world = wind->fields->world;
    const hex_chunk *cells = hex_world_peek(world, chunk, wind->peeks);
    const hex_point origin = hex_grid_origin(&world->grid, chunk);
    FOR_BITS (row, rows) {
        const int y = (int)row / (CHUNK_Z / BRICK) * BRICK, z = (int)row % (CHUNK_Z / BRICK) * BRICK;
        scan_brick_row(wind, cells, (hex_point){origin.x, origin.y + y, origin.z + z});
    }
}
