/* Which cells of a chunk are open to the sky: those with nothing but gas above them. */
#ifndef HEX_FIELDS_DIFFUSION_VECTOR_SKY_H
#define HEX_FIELDS_DIFFUSION_VECTOR_SKY_H

#include "fields/diffusion/vector/cell_vector.h"

/* Clears the places of a layer that hold no gas. False if none is left. */
static bool keep_gas(const hex_diffusion_traits *traits, const hex_chunk *chunk, int y, uint32_t open[CHUNK_Z]) {
    const uint8_t *low = chunk->planes[HEX_PLANE_BLOCK], *high = chunk->planes[HEX_PLANE_BLOCK_HIGH];
    uint32_t any = 0;
    for (int z = 0; z < CHUNK_Z; any |= open[z++])
        FOR_LANES (x) {
            const int first = hex_cell_index(x, y, z);
            const hex_lanes lows = low ? load(low + first) : hex_lanes_of(chunk->fill[HEX_PLANE_BLOCK]),
                            highs = high ? load(high + first) : hex_lanes_of(chunk->fill[HEX_PLANE_BLOCK_HIGH]);
            if (to_bits((lows | highs) != HEX_AIR) << x & open[z] || traits->phase[HEX_AIR] != HEX_GAS)
                open[z] &= ~(to_bits(look_up(traits->phase, lows, highs) != HEX_GAS) << x);
        }
    return any;
}

static __attribute__((noinline)) void find_open_air(chunk_job *job) {
    const hex_world *world = job->diffusion->fields->world;
    uint32_t open[CHUNK_Z];
    memset(open, UINT8_MAX, sizeof open);
    job->open_air = (hex_mask){0};
    job->knows_sky = true;
    for (hex_point at = {job->origin.x, world->grid.size.y - 1, job->origin.z}; at.y >= job->origin.y; at.y--) {
        const int32_t index = hex_grid_chunk_of(&world->grid, at);
        if (index == job->result->chunk) {
            memcpy(job->open_air.rows + (size_t)(at.y % CHUNK_Y) * CHUNK_Z, open, sizeof open);
        } else if (hex_world_only_block(world, index) >= 0) {
            if (job->traits->phase[hex_world_only_block(world, index)] != HEX_GAS) return;
            at.y -= at.y % CHUNK_Y;
            continue;
        }
        if (!keep_gas(job->traits, hex_world_chunk(world, index), at.y % CHUNK_Y, open)) return;
    }
}

/* Those of the lanes that have a roof. The chunk then wakes for a change of the blocks above it. */
HEX_INLINE hex_lanes sheltered(const cell_vector *cells, hex_lanes lanes) {
    chunk_job *job = cells->job;
    if (!to_bits(lanes)) return lanes;
    if (!job->knows_sky) find_open_air(job);
    lanes &= ~to_mask(job->open_air.rows[cells->at.y * CHUNK_Z + cells->at.z] >> cells->at.x);
    job->result->sheltered |= (uint16_t)((to_bits(lanes) != 0) << cells->at.y);
    return lanes;
}

#endif
