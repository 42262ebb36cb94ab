/* Moves heat and impurities between the cells of one chunk and their neighbours. */
#include "fields/diffusion/vector/flux.h"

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

/* The quick way is for a chunk that steps as a whole, and blocks with the usual ids. Returns the rows that it leaves.
 */
SPECIALISED uint32_t spread_rows(hex_spread *result, const spreader *job, int field, int y, uint32_t rows, bool quick) {
    const stencil values = stencil_of(job->values, y), low = stencil_of(job->low, y), high = stencil_of(job->high, y);
    hex_lanes unsettled = {0};
    uint32_t left = 0;
    FOR_BITS (z, rows)
        FOR_LANES (x) {
            span cells;
            cells.values = vicinity_of(&values, x, z, z & 1);
            if (field == SPREAD_HEAT ? !job->traits->any_held && is_plain(&cells.values, HEX_AMBIENT_HEAT)
                                     : is_plain(&cells.values, 0))
                continue;
            cells.low = vicinity_of(&low, x, z, z & 1);
            cells.usual_ids = quick || (HAS_SHUFFLES && !job->any_high && has_usual_ids(&cells.low));
            if (quick && !has_usual_ids(&cells.low)) {
                left |= 1U << z;
                continue;
            }
            cells.high = cells.usual_ids ? cells.low : vicinity_of(&high, x, z, z & 1);
            cells.all_due = quick || job->all_due;
            cells.job = job;
            cells.at = (hex_point){x, y, (int32_t)z};
            cells.edges = &job->edges[(y & 1) * 2 + (z & 1)];
            const hex_lanes next = field == SPREAD_HEAT ? next_heat(&cells) : next_impurity(&cells);
            const uint32_t changed = to_bits(next != cells.values.toward[HEX_STILL]);
            unsettled |= cells.unsettled;
            result->changed.rows[y * CHUNK_Z + (int)z] |= changed << x;
            hex_new_span *kept = &job->spans->items[job->spans->count];
            store(kept->bytes, next);
            kept->first = (uint16_t)hex_cell_index(x, y, (int)z);
            job->spans->count += changed != 0;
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

static void spread_layer(hex_spread *result, const spreader *job, int field, int y) {
    uint32_t rows = UINT16_MAX;
    fetch_next_layer(job->values, y);
    fetch_next_layer(job->low, y);
    if (HAS_SHUFFLES && job->all_due && !job->any_high)
        rows = field == SPREAD_HEAT ? spread_rows(result, job, SPREAD_HEAT, y, rows, true)
                                    : spread_rows(result, job, SPREAD_IMPURITY, y, rows, true);
    if (rows) spread_rows(result, job, field, y, rows, false);
}

HEX_INLINE hex_lanes by_turns(int even, int odd) { return (hex_lanes)((hex_pairs){0} + (uint16_t)(even | odd << 8)); }

static void lay_out_edges(spreader *job) {
    const hex_weather *weather = &job->fields->weather;
    for (int parities = 0; parities < 4; parities++)
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
            int even = hex_edge_colour((hex_point){0, parities >> 1, parities & 1}, direction);
            int odd = hex_edge_colour((hex_point){1, parities >> 1, parities & 1}, direction);
            job->edges[parities].dithers[direction] = by_turns(2 * weather->dithers[even], 2 * weather->dithers[odd]);
            job->edges[parities].pulses[direction] = by_turns(weather->pulses[even], weather->pulses[odd]);
        }
}

/* Only the chunks that adjoin are read, and so unpacked. The middle one stands in for the others. */
static void look_around(spreader *job, const hex_spread *result, const hex_chunk *chunks[AROUND]) {
    const hex_world *world = job->fields->world;
    job->all_due = true;
    job->any_high = false;
    for (int which = 0; which < AROUND; which++) {
        const int32_t index = hex_adjoining() >> which & 1 ? result->around[which] : result->chunk;
        chunks[which] = hex_world_chunk(world, index);
        job->due[which] = UINT32_MAX;
        if (index >= 0 && world->focus.tiles.count && hex_adjoining() >> which & 1)
            job->due[which] = hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, index), world->tick, 1);
        job->all_due &= job->due[which] == UINT32_MAX;
        job->any_high |= chunks[which]->planes[HEX_PLANE_BLOCK_HIGH] || chunks[which]->fill[HEX_PLANE_BLOCK_HIGH];
    }
}

void ISA(hex_spread_chunk)(hex_spread *result, const hex_fields *fields, hex_spreads *scratch) {
    const hex_chunk *chunks[AROUND];
    spreader job;
    job.fields = fields;
    job.traits = &fields->traits;
    job.spans = &scratch->spans;
    job.origin = hex_grid_origin(&fields->world->grid, result->chunk);
    look_around(&job, result, chunks);
    lay_out_edges(&job);
    plane_sources(scratch->uniforms, chunks, HEX_PLANE_BLOCK, job.low);
    plane_sources(scratch->uniforms, chunks, HEX_PLANE_BLOCK_HIGH, job.high);
    HEX_RESERVE(scratch->spans, (size_t)SPREAD_FIELDS * CHUNK_CELLS / HEX_LANES);
    result->changed = (hex_mask){0};
    result->unsettled = 0;
    result->span_length = HEX_LANES;
    result->spans[0] = scratch->spans.count;
    for (int field = 0; field < SPREAD_FIELDS; field++) {
        if (result->fields >> field & 1) {
            plane_sources(scratch->uniforms, chunks, hex_spread_plane(field), job.values);
            FOR_BITS (y, result->layers) spread_layer(result, &job, field, (int)y);
        }
        result->spans[field + 1] = scratch->spans.count;
    }
}
