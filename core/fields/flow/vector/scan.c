/* Reads a tile's stale places from the world, a row at a time: their runs of blocks, and their records. */
#include "fields/flow/vector/passes.h"

typedef struct row_reader {
    const hex_flow *flow;
    hex_flow_scratch *scratch;
    size_t stride;
    uint32_t places;
    int run_counts[CHUNK_X], record_counts[CHUNK_X];
    uint8_t last[CELL_PLANES][CHUNK_X]; /* the cells of the layer below */
} row_reader;

HEX_INLINE hex_lanes lanes_at(const hex_chunk *chunk, int plane, int index) {
    return chunk->planes[plane] ? load(chunk->planes[plane] + index) : hex_lanes_of(chunk->fill[plane]);
}

/* The cell at `x` differs from the one below it. */
HEX_INLINE void read_cell(row_reader *job, uint32_t x, int32_t y) {
    hex_block_run *run = job->scratch->runs + x * job->stride + job->run_counts[x];
    const uint8_t kind = job->flow->kinds[job->last[HEX_PLANE_BLOCK][x] | job->last[HEX_PLANE_BLOCK_HIGH][x] << 8];
    if (y && run[-1].kind == kind) {
        run--;
    } else {
        *run = (hex_block_run){(int16_t)y, INT16_MAX, kind};
        job->run_counts[x]++;
    }
    if (kind > GAS_KIND || run->plain_end != INT16_MAX) return;
    uint64_t cell = 0;
    UNROLLED for (int plane = 0; plane < CELL_PLANES; plane++) cell |= hex_byte_in_cell(job->last[plane][x], plane);
    if (cell != (kind == GAS_KIND ? job->flow->air : job->flow->liquids[kind].fresh)) run->plain_end = (int16_t)y;
}

HEX_INLINE void read_layer(row_reader *job, const hex_chunk *chunk, uint32_t planes, int32_t y, int z) {
    const int first = hex_cell_index(0, y % CHUNK_Y, z);
    uint32_t same = 0, recorded = 0;
    FOR_LANES (x) {
        hex_lanes alike = hex_lanes_of(y ? -1 : 0);
        FOR_BITS (plane, planes) {
            const hex_lanes bytes = lanes_at(chunk, (int)plane, first + x);
            alike &= bytes == load(job->last[plane] + x);
            store(job->last[plane] + x, bytes);
        }
        same |= to_bits(alike) << x;
        recorded |= to_bits(lanes_at(chunk, HEX_PLANE_LIQUID, first + x) != 0) << x;
    }
    FOR_BITS (x, ~same & job->places) read_cell(job, x, y);
    for (int plane = HEX_PLANE_SURFACE; recorded & job->places && plane < HEX_PLANE_LIQUID + RECORD_PLANES; plane++)
        if (chunk->planes[plane]) __builtin_prefetch(chunk->planes[plane] + first);
    FOR_BITS (x, recorded & job->places)
        job->scratch->records[x * job->stride + (size_t)job->record_counts[x]++] = (int16_t)y;
}

static void scan_row(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch, int z) {
    const hex_world *world = flow->fields->world;
    const int32_t height = world->grid.size.y;
    row_reader job = {.flow = flow, .scratch = scratch, .stride = (size_t)height + 1, .places = tile->stale.rows[z]};
    for (int32_t bottom = 0; bottom < height; bottom += CHUNK_Y) {
        const hex_chunk *chunk = hex_world_chunk(world, hex_tile_chunk(flow, tile, bottom));
        const uint32_t all = (1U << CELL_PLANES) - 1, stored = hex_chunk_stored_planes(chunk) & all;
        const bool is_even = !stored && !chunk->planes[HEX_PLANE_LIQUID] && !chunk->fill[HEX_PLANE_LIQUID];
        for (int32_t y = bottom; y < HEX_MIN(bottom + (is_even ? 1 : CHUNK_Y), height); y++)
            read_layer(&job, chunk, y == bottom ? all : stored, y, z);
    }
    tile->wet.rows[z] &= ~job.places;
    tile->strays.rows[z] &= ~job.places;
    tile->held.rows[z] &= ~job.places;
    tile->layered.rows[z] &= ~job.places;
    FOR_BITS (x, job.places) {
        hex_block_run *runs = scratch->runs + x * job.stride;
        runs[job.run_counts[x]] = (hex_block_run){(int16_t)height, INT16_MAX, SOLID_KIND};
        hex_find_columns(flow, tile, (int)x, z, runs, scratch->records + x * job.stride, job.record_counts[x],
                         scratch->columns);
    }
}

void ISA(hex_scan_tile)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch) {
    for (int z = 0; z < CHUNK_Z; z++)
        if (tile->stale.rows[z]) scan_row(flow, tile, scratch, z);
    tile->stale = (hex_places){{0}};
    int16_t highest = 0;
    for (int place = 0; place < CHUNK_LAYER; place++) highest = HEX_MAX(highest, tile->heights[place]);
    tile->used_sheets = highest;
}
