/* Hashes and counts cells, a chunk at a time.
 *
 * A cell adds mix(fields) * weight(x) * weight(y) * weight(z) to the hash. As a product, the term of a uniform chunk
 * comes from three short sums, and that of a run of equal cells from one. A hashed plane that does not travel adds
 * terms of its own in the same way, but none for a 0, so a new plane changes no hash until it is used. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "world/census.h"

#include "base/memory.h"
#include "base/mix.h"
#include "grid/runs.h"
#include "world/parallel_for.h"

typedef struct share {
    uint16_t block, count;
} share;

enum { FEW = 4 };

/* One chunk's part of the census. */
typedef struct tally {
    uint64_t hash;
    union {
        share few[FEW];
        share *many;
    };
    int kinds;
} tally;

struct hex_tallies {
    hex_census total;
    tally chunks[];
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

static uint64_t mix_byte(int plane, uint8_t byte) {
    return byte ? hex_mix(hex_mix(1, (uint64_t)hex_plane_number(plane)), byte) : 0;
}

/* The sum of the weights of all the cells in a box. */
static uint64_t box_weight(hex_point origin, hex_point size) {
    return weight_sum(0, origin.x, size.x) * weight_sum(1, origin.y, size.y) * weight_sum(2, origin.z, size.z);
}

/* Of a plane that does not travel. */
static uint64_t read_plane(const hex_chunk *chunk, int plane, hex_point origin, hex_point size) {
    if (!chunk->planes[plane])
        return chunk->fill[plane] ? mix_byte(plane, chunk->fill[plane]) * box_weight(origin, size) : 0;
    uint64_t hash = 0, along[CHUNK_X];
    for (int x = 0; x < size.x; x++) along[x] = weight(0, origin.x + x);
    for (int y = 0; y < size.y; y++)
        for (int z = 0; z < size.z; z++) {
            const int row = y * CHUNK_Z + z;
            uint64_t sum = 0;
            FOR_BITS (x, ~hex_row_equals(chunk, plane, row, 0) & UINT32_MAX >> (CHUNK_X - size.x))
                sum += mix_byte(plane, chunk->planes[plane][row * CHUNK_X + x]) * along[x];
            if (sum) hash += sum * weight(1, origin.y + y) * weight(2, origin.z + z);
        }
    return hash;
}

static uint64_t read_cells(const hex_registry *registry, const hex_chunk *chunk, hex_point origin, hex_point size,
                           uint16_t *counts) {
    uint64_t hash = 0, before[CHUNK_X + 1] = {0}, depths[CHUNK_Z], fill = 0; /* before: sums of weights along x */
    for (int x = 0; x < size.x; x++) before[x + 1] = before[x] + weight(0, origin.x + x);
    for (int z = 0; z < size.z; z++) depths[z] = weight(2, origin.z + z);
    const hex_plane_set varied = hex_chunk_stored_planes(chunk) & HEX_TRAVELLING_PLANES;
    FOR_BITS (plane, HEX_TRAVELLING_PLANES & ~varied) fill |= hex_byte_in_cell(chunk->fill[plane], (int)plane);
    for (int y = 0; y < size.y; y++) {
        uint64_t layer = 0;
        for (int z = 0; z < size.z; z++) {
            const int row = y * CHUNK_Z + z;
            uint64_t starts = 1, sum = 0;
            FOR_BITS (plane, varied) starts |= hex_row_steps(chunk->planes[plane], row);
            starts |= (uint64_t)1 << size.x;
            for (int x = 0, end = 0; x < size.x; x = end) {
                end = __builtin_ctzll(starts &= starts - 1);
                uint64_t bits = fill;
                FOR_BITS (plane, varied) bits |= hex_byte_in_cell(chunk->planes[plane][row * CHUNK_X + x], (int)plane);
                sum += mix_fields(registry, bits) * (before[end] - before[x]);
                counts[(uint16_t)bits] += (uint16_t)(end - x);
            }
            layer += sum * depths[z];
        }
        hash += layer * weight(1, origin.y + y);
    }
    return hash;
}

static uint64_t read_chunk(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk,
                           uint16_t *counts) {
    hex_point origin = hex_grid_origin(grid, index), end = grid->size;
    hex_point size = {HEX_MIN(end.x - origin.x, CHUNK_X), HEX_MIN(end.y - origin.y, CHUNK_Y),
                      HEX_MIN(end.z - origin.z, CHUNK_Z)};
    uint64_t hash = 0;
    FOR_BITS (plane, HEX_HASHED_PLANES & ~HEX_TRAVELLING_PLANES) hash += read_plane(chunk, (int)plane, origin, size);
    if (hex_chunk_stored_planes(chunk) & HEX_TRAVELLING_PLANES)
        return hash + read_cells(registry, chunk, origin, size, counts);
    counts[hex_chunk_block(chunk, 0)] = (uint16_t)(size.x * size.y * size.z);
    return hash + mix_fields(registry, hex_chunk_get(chunk, 0)) * box_weight(origin, size);
}

uint64_t hex_chunk_hash(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk) {
    uint16_t counts[HEX_NO_BLOCK];
    memset(counts, 0, (size_t)registry->block_count * sizeof *counts);
    return read_chunk(registry, grid, index, chunk, counts);
}

typedef struct recount {
    const hex_world *world;
    HEX_ARRAY(int32_t) chunks;
} recount;

static void tally_job(void *context, size_t item, int worker) {
    (void)worker;
    const recount *job = context;
    const hex_world *world = job->world;
    const int32_t index = job->chunks.items[item], blocks = world->registry->block_count;
    tally *own = &world->tallies->chunks[index];
    hex_peek room;
    uint16_t counts[HEX_NO_BLOCK];
    memset(counts, 0, (size_t)blocks * sizeof *counts);
    if (own->kinds > FEW) free(own->many);
    own->hash = read_chunk(world->registry, &world->grid, index, hex_world_peek(world, index, &room), counts);
    own->kinds = 0;
    for (int32_t block = 0; block < blocks; block++) own->kinds += counts[block] != 0;
    share *next = own->kinds > FEW ? own->many = hex_new((size_t)own->kinds, sizeof *next) : own->few;
    for (int32_t block = 0; block < blocks; block++)
        if (counts[block]) *next++ = (share){(uint16_t)block, counts[block]};
}

static void add_tallies(const recount *job, int64_t sign) {
    hex_tallies *tallies = job->world->tallies;
    for (size_t item = 0; item < job->chunks.count; item++) {
        const tally *own = &tallies->chunks[job->chunks.items[item]];
        const share *shares = own->kinds > FEW ? own->many : own->few;
        tallies->total.hash += own->hash * (uint64_t)sign;
        for (int i = 0; i < own->kinds; i++) tallies->total.counts[shares[i].block] += shares[i].count * sign;
    }
}

void hex_take_census(hex_world *world, hex_census *census) {
    recount job = {.world = world};
    int32_t index = 0;
    if (!world->tallies) {
        world->tallies = hex_new(1, sizeof(hex_tallies) + (size_t)world->grid.count * sizeof(tally));
        for (; index < world->grid.count; index++) *HEX_PUSH(job.chunks) = index;
    }
    for (unsigned reasons = 0; hex_dirty_take(&world->untallied, &index, &reasons);) *HEX_PUSH(job.chunks) = index;
    add_tallies(&job, -1);
    hex_parallel_for(world, job.chunks.count, tally_job, &job);
    add_tallies(&job, 1);
    free(job.chunks.items);
    *census = world->tallies->total;
    census->hash += hex_agents_hash(&world->agents, world->registry);
}

void hex_forget_census(hex_world *world) {
    for (int32_t index = 0; world->tallies && index < world->grid.count; index++)
        if (world->tallies->chunks[index].kinds > FEW) free(world->tallies->chunks[index].many);
    int32_t index = 0;
    for (unsigned reasons = 0; hex_dirty_take(&world->untallied, &index, &reasons);) continue;
    free(world->tallies);
    world->tallies = NULL;
}
