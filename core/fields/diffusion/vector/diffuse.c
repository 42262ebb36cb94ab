/* Moves heat and impurities between the cells of one chunk and their neighbours. */
#include "fields/diffusion/vector/flux.h"
#include "fields/prefetch.h"

/* Whether the cells and their neighbours all have the value at which nothing happens. */
HEX_INLINE bool is_plain(const vicinity *values, int plain) {
    hex_lanes differs = {0};
    UNROLLED
    for (int direction = HEX_STILL; direction <= HEX_TO_DOWN; direction++)
        differs |= values->toward[direction] ^ hex_lanes_of(plain);
    return !to_bits(differs != 0);
}

HEX_INLINE bool has_usual_ids(const vicinity *low) {
    hex_lanes all = {0};
    UNROLLED
    for (int direction = HEX_STILL; direction <= HEX_TO_DOWN; direction++)
        all |= low->toward[direction] & (low->toward[direction] != hex_lanes_of(HEX_OUTSIDE));
    return !to_bits((all & ~USUAL_IDS) != 0);
}

/* Keeps the next values of one plane if any differ, and adds those places to a mask. */
HEX_INLINE void keep(const cell_vector *cells, int plane, hex_lanes old, hex_lanes next, hex_mask *places) {
    next = hex_select(due(cells, HEX_STILL), next, old);
    const uint32_t changed = to_bits(next != old);
    hex_new_vectors *vectors = cells->job->vectors;
    hex_new_vector *kept = &vectors->items[vectors->count];
    places->rows[cells->at.y * CHUNK_Z + cells->at.z] |= changed << cells->at.x;
    store(kept->bytes, next);
    kept->first = (uint16_t)hex_cell_index(cells->at.x, cells->at.y, cells->at.z);
    kept->plane = (uint16_t)plane;
    vectors->count += changed != 0;
}

/* The quick way is for a chunk that steps as a whole, and blocks with the usual ids. Returns the rows that it leaves.
 */
SPECIALISED uint32_t diffuse_rows(hex_diffusion_result *result, chunk_job *job, int quantity, int y, uint32_t rows,
                                  bool quick) {
    const stencil values = stencil_of(job->values, y), envelopes = stencil_of(job->envelopes, y),
                  low = stencil_of(job->low, y), high = stencil_of(job->high, y);
    const uint8_t *latents = job->latent.bytes + (size_t)y * job->latent.layer_stride;
    hex_lanes unsettled = {0};
    uint32_t left = 0;
    FOR_BITS (z, rows)
        FOR_LANES (x) {
            cell_vector cells;
            cells.values = vicinity_of(&values, x, z, z & 1);
            const size_t first = (size_t)z * CHUNK_X + (size_t)x;
            const hex_lanes envelope = load(envelopes.centre + first),
                            latent = quantity == HEAT ? load(latents + first) : hex_lanes_of(0);
            if ((quantity == HEAT ? !job->traits->any_held && is_plain(&cells.values, HEX_AMBIENT_HEAT)
                                  : is_plain(&cells.values, 0)) &&
                !to_bits((envelope | latent) != 0))
                continue;
            cells.low = vicinity_of(&low, x, z, z & 1);
            cells.usual_ids = quick || (HAS_SHUFFLES && !job->any_high && has_usual_ids(&cells.low));
            if (quick && !has_usual_ids(&cells.low)) {
                left |= 1U << z;
                continue;
            }
            cells.high = cells.usual_ids ? cells.low : vicinity_of(&high, x, z, z & 1);
            cells.envelopes = job->any_envelope ? vicinity_of(&envelopes, x, z, z & 1) : cells.values;
            cells.envelope = cells.unsettled = hex_lanes_of(0);
            cells.latent = latent;
            cells.all_due = quick || job->all_due;
            cells.job = job;
            cells.at = (hex_point){x, y, (int32_t)z};
            cells.edges = &job->edges[(y & 1) * 2 + (z & 1)];
            const hex_lanes next = quantity == HEAT ? next_heat(&cells) : next_impurity(&cells);
            unsettled |= cells.unsettled | (cells.envelope != envelope);
            keep(&cells, hex_plane_of_quantity(quantity), cells.values.toward[HEX_STILL], next, &result->changed);
            if (to_bits(cells.envelope != envelope))
                keep(&cells, hex_plane_of_envelope(quantity), envelope, cells.envelope, &result->enveloped);
            if (quantity == HEAT && to_bits(cells.latent != latent))
                keep(&cells, HEX_PLANE_LATENT, latent, cells.latent, &result->changed);
        }
    result->unsettled |= (uint16_t)((to_bits(unsettled) != 0) << y);
    return left;
}

/* What the layer above will read, and this one does not. */
static void fetch_next_layer(const hex_source sources[AROUND], int y) {
    if (y == CHUNK_Y - 1) return;
    const stencil next = stencil_of(sources, y + 1);
    fetch(next.left, CHUNK_LAYER);
    fetch(next.right, CHUNK_LAYER);
    fetch(next.up, CHUNK_LAYER);
    fetch(next.before_left, 1);
    fetch(next.before, 1);
    fetch(next.after, 1);
    fetch(next.after_right, 1);
}

static void diffuse_layer(hex_diffusion_result *result, chunk_job *job, int quantity, int y) {
    uint32_t rows = UINT16_MAX;
    fetch_next_layer(job->values, y);
    fetch_next_layer(job->low, y);
    if (HAS_SHUFFLES && job->all_due && !job->any_high)
        rows = quantity == HEAT ? diffuse_rows(result, job, HEAT, y, rows, true)
                                : diffuse_rows(result, job, IMPURITY, y, rows, true);
    if (rows) diffuse_rows(result, job, quantity, y, rows, false);
}

HEX_INLINE hex_lanes alternating(int even, int odd) {
    return (hex_lanes)((hex_pairs){0} + (uint16_t)(even | odd << 8));
}

static void lay_out_edges(chunk_job *job) {
    const hex_diffusion_draws *draws = &job->diffusion->draws;
    for (int parities = 0; parities < 4; parities++) {
        edges *row = &job->edges[parities];
        row->last_dithers = 0;
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
            int even = hex_edge_colour((hex_point){0, parities >> 1, parities & 1}, direction);
            int odd = hex_edge_colour((hex_point){1, parities >> 1, parities & 1}, direction);
            row->dithers[direction] =
                alternating(2 * draws->dithers[even] + draws->half, 2 * draws->dithers[odd] + draws->half);
            row->thresholds[direction] = alternating(draws->thresholds[even], draws->thresholds[odd]);
            row->last_dithers |= (uint32_t)(HEX_MAX(draws->dithers[even], draws->dithers[odd]) == EDGE_COLOURS - 1)
                                 << direction;
        }
    }
}

static bool has_any(const hex_chunk *chunk, int plane) { return chunk->planes[plane] || chunk->fill[plane]; }

/* Only the chunks that adjoin are read, and so unpacked. The middle one stands in for the others. */
static void look_around(chunk_job *job, const hex_diffusion_result *result, const hex_chunk *chunks[AROUND]) {
    const hex_world *world = job->diffusion->fields->world;
    job->all_due = true;
    job->any_high = false;
    for (int which = 0; which < AROUND; which++) {
        const int32_t index = hex_adjoining() >> which & 1 ? result->around[which] : result->chunk;
        chunks[which] = hex_world_chunk(world, index);
        job->due[which] = UINT32_MAX;
        if (index >= 0 && world->focus.tiles.count && hex_adjoining() >> which & 1)
            job->due[which] = hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, index), world->tick, 1);
        job->all_due &= job->due[which] == UINT32_MAX;
        job->any_high |= has_any(chunks[which], HEX_PLANE_BLOCK_HIGH);
    }
}

static void diffuse_chunk(hex_diffusion_result *result, const hex_diffusion *diffusion,
                          hex_diffusion_scratch *scratch) {
    const hex_chunk *chunks[AROUND];
    chunk_job job;
    job.diffusion = diffusion;
    job.traits = &diffusion->traits;
    job.vectors = &scratch->vectors;
    job.result = result;
    job.knows_sky = false;
    job.origin = hex_grid_origin(&diffusion->fields->world->grid, result->chunk);
    look_around(&job, result, chunks);
    lay_out_edges(&job);
    plane_sources(scratch->uniforms, chunks, HEX_PLANE_BLOCK, job.low);
    plane_sources(scratch->uniforms, chunks, HEX_PLANE_BLOCK_HIGH, job.high);
    const hex_chunk *own = chunks[AROUND_SELF];
    job.latent = source_of(scratch->uniforms, own->planes[HEX_PLANE_LATENT], own->fill[HEX_PLANE_LATENT]);
    job.any_latent = diffusion->traits.any_latent || has_any(own, HEX_PLANE_LATENT);
    HEX_RESERVE(scratch->vectors, (size_t)(2 * QUANTITIES + 1) * CHUNK_CELLS / HEX_LANES);
    result->changed = result->enveloped = (hex_mask){0};
    result->unsettled = result->sheltered = 0;
    result->vector_length = HEX_LANES;
    result->first_vector = scratch->vectors.count;
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        if (!(result->quantities >> quantity & 1)) continue;
        plane_sources(scratch->uniforms, chunks, hex_plane_of_quantity(quantity), job.values);
        plane_sources(scratch->uniforms, chunks, hex_plane_of_envelope(quantity), job.envelopes);
        job.any_envelope = false;
        FOR_BITS (which, hex_adjoining()) job.any_envelope |= has_any(chunks[which], hex_plane_of_envelope(quantity));
        FOR_BITS (y, result->layers) diffuse_layer(result, &job, quantity, (int)y);
    }
    result->end_vector = scratch->vectors.count;
}

const hex_diffusion_code ISA(hex_diffusion_code) = {diffuse_chunk};
