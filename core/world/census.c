/* Hashes and counts cells, a chunk at a time.
 *
 * A cell adds mix(fields) * weight(x) * weight(y) * weight(z) to the hash. As a product, the term of a uniform chunk
 * comes from three short sums. */
#include "world/census.h"

#include "base/memory.h"
#include "base/mix.h"

struct hex_tally {
    uint64_t hash;
    int kinds;
    struct {
        uint16_t block, count;
    } counts[];
};

static uint64_t weight(int axis, int32_t coordinate) { return hex_mix(hex_mix(0, axis), (uint64_t)coordinate) | 1; }

static uint64_t weight_sum(int axis, int32_t first, int count) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i++) sum += weight(axis, first + i);
    return sum;
}

static uint64_t mix_fields(const hex_registry *registry, uint64_t bits) {
    hex_cell cell = hex_cell_from_bits(bits);
    uint64_t names = registry->blocks[cell.block].name_hash + 3 * registry->impurities[cell.impurity].name_hash;
    cell.block = cell.impurity = 0;
    return hex_mix(names, hex_cell_bits(cell));
}

static uint64_t read_cells(const hex_registry *registry, const hex_chunk *chunk, hex_point origin, hex_point size,
                           uint16_t *counts) {
    uint64_t hash = 0, weights[CHUNK_X];
    for (int x = 0; x < size.x; x++) weights[x] = weight(0, origin.x + x);
    for (int y = 0; y < size.y; y++)
        for (int z = 0; z < size.z; z++) {
            uint64_t row = 0;
            for (int x = 0; x < size.x; x++) {
                uint64_t bits = hex_chunk_get(chunk, hex_cell_index(x, y, z));
                row += mix_fields(registry, bits) * weights[x];
                counts[hex_cell_from_bits(bits).block]++;
            }
            hash += row * weight(1, origin.y + y) * weight(2, origin.z + z);
        }
    return hash;
}

static uint64_t read_chunk(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk,
                           uint16_t *counts) {
    hex_point origin = hex_grid_origin(grid, index), end = grid->size;
    hex_point size = {HEX_MIN(end.x - origin.x, CHUNK_X), HEX_MIN(end.y - origin.y, CHUNK_Y),
                      HEX_MIN(end.z - origin.z, CHUNK_Z)};
    if (!hex_chunk_is_uniform(chunk)) return read_cells(registry, chunk, origin, size, counts);
    counts[hex_chunk_block(chunk, 0)] = (uint16_t)(size.x * size.y * size.z);
    return mix_fields(registry, hex_chunk_get(chunk, 0)) * weight_sum(0, origin.x, size.x) *
           weight_sum(1, origin.y, size.y) * weight_sum(2, origin.z, size.z);
}

uint64_t hex_chunk_hash(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk) {
    uint16_t counts[HEX_NO_BLOCK] = {0};
    return read_chunk(registry, grid, index, chunk, counts);
}

static hex_tally *tally_chunk(const hex_world *world, int32_t index) {
    uint16_t counts[HEX_NO_BLOCK] = {0};
    const uint64_t hash = read_chunk(world->registry, &world->grid, index, &world->chunks[index], counts);
    size_t kinds = 0;
    for (int32_t block = 0; block < world->registry->block_count; block++) kinds += counts[block] != 0;
    hex_tally *tally = hex_new(1, sizeof *tally + kinds * sizeof tally->counts[0]);
    tally->hash = hash;
    for (int32_t block = 0; block < world->registry->block_count; block++)
        if (counts[block]) {
            tally->counts[tally->kinds].block = (uint16_t)block;
            tally->counts[tally->kinds++].count = counts[block];
        }
    return tally;
}

void hex_take_census(hex_world *world, hex_census *census) {
    memset(census, 0, sizeof *census);
    for (int32_t index = 0; index < world->grid.count; index++) {
        if (!world->tallies[index]) world->tallies[index] = tally_chunk(world, index);
        const hex_tally *tally = world->tallies[index];
        census->hash += tally->hash;
        for (int i = 0; i < tally->kinds; i++) census->counts[tally->counts[i].block] += tally->counts[i].count;
    }
}
