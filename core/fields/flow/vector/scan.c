/* Reads a tile's stale places from the world, a row at a time: their runs of blocks, and their records. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "fields/flow/flow.h"

typedef struct row_reader {
    const hex_flow *flow;
    hex_flow_scratch *scratch;
    size_t stride;
    uint32_t places;
    int run_counts[CHUNK_X], record_counts[CHUNK_X];
    uint8_t last[2][CHUNK_X]; /* the two bytes of the blocks in the layer below */
} row_reader;

HEX_INLINE hex_lanes lanes_at(const hex_chunk *chunk, int plane, int index) {
    return chunk->planes[plane] ? load(chunk->planes[plane] + index) : hex_lanes_of(chunk->fill[plane]);
}

HEX_INLINE void read_layer(row_reader *job, const hex_chunk *chunk, int32_t y, int z) {
    const int first = hex_cell_index(0, y % CHUNK_Y, z);
    uint32_t changed = y ? 0 : UINT32_MAX, recorded = 0;
    FOR_LANES (x) {
        const hex_lanes low = lanes_at(chunk, HEX_PLANE_BLOCK, first + x),
                        high = lanes_at(chunk, HEX_PLANE_BLOCK_HIGH, first + x);
        changed |= to_bits((low != load(job->last[0] + x)) | (high != load(job->last[1] + x))) << x;
        recorded |= to_bits(lanes_at(chunk, HEX_PLANE_LIQUID, first + x) != 0) << x;
        store(job->last[0] + x, low);
        store(job->last[1] + x, high);
    }
    FOR_BITS (x, changed & job->places) {
        hex_block_run *next = job->scratch->runs + x * job->stride + job->run_counts[x];
        const uint8_t kind = job->flow->kinds[job->last[0][x] | job->last[1][x] << 8];
        if (y && next[-1].kind == kind) continue;
        *next = (hex_block_run){(int16_t)y, kind};
        job->run_counts[x]++;
    }
    FOR_BITS (x, recorded & job->places)
        job->scratch->records[x * job->stride + (size_t)job->record_counts[x]++] = (int16_t)y;
}

static void scan_row(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch, int z) {
    const hex_world *world = flow->fields->world;
    const int32_t height = world->grid.size.y;
    row_reader job = {.flow = flow, .scratch = scratch, .stride = (size_t)height + 1, .places = tile->stale.rows[z]};
    for (int32_t bottom = 0; bottom < height; bottom += CHUNK_Y) {
        const hex_chunk *chunk = hex_world_chunk(world, hex_tile_chunk(flow, tile, bottom));
        const bool is_even =
            hex_chunk_has_one_block(chunk) && !chunk->planes[HEX_PLANE_LIQUID] && !chunk->fill[HEX_PLANE_LIQUID];
        for (int32_t y = bottom; y < HEX_MIN(bottom + (is_even ? 1 : CHUNK_Y), height); y++)
            read_layer(&job, chunk, y, z);
    }
    tile->wet.rows[z] &= ~job.places;
    tile->strays.rows[z] &= ~job.places;
    tile->held.rows[z] &= ~job.places;
    FOR_BITS (x, job.places) {
        hex_block_run *runs = scratch->runs + x * job.stride;
        runs[job.run_counts[x]] = (hex_block_run){(int16_t)height, SOLID_KIND};
        hex_find_columns(flow, tile, (int)x, z, runs, scratch->records + x * job.stride, job.record_counts[x]);
    }
}

void ISA(hex_scan_tile)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);

void ISA(hex_scan_tile)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch) {
    for (int z = 0; z < CHUNK_Z; z++)
        if (tile->stale.rows[z]) scan_row(flow, tile, scratch, z);
    tile->stale = (hex_places){{0}};
}
