/* Moves heat and impurities between the cells of one chunk and their neighbours.
 *
 * Across an edge whose cells differ by `gap`, (gap / 2 + dither) / 8 units go from the higher to the lower. A cell's
 * eight edges have the dithers 0 to 7, so it never gives more than half its lead, the sum of squares only falls, and
 * all comes to rest. The cells at both ends work out the same amount, so nothing is lost. */
#include "base/stencil.h"
#include "fields/vector/passes.h"

/* A row's share of the weather, by direction. The dithers are doubled. */
typedef struct edges {
    hex_lanes dithers[HEX_TO_DOWN + 1], pulses[HEX_TO_DOWN + 1];
} edges;

typedef struct spreader {
    const hex_fields *fields;
    const hex_traits *traits;
    hex_source values[AROUND], low[AROUND], high[AROUND];
    edges edges[4]; /* by the parity of y and z */
    hex_point origin;
    uint32_t due[AROUND]; /* the cells in each row of the chunks around that step on this tick */
    bool all_due;
} spreader;

/* A vector of cells as it is worked on. */
typedef struct span {
    vicinity values, low, high;
    hex_lanes unsettled;
    const spreader *job;
    const edges *edges;
    hex_point at; /* in the chunk */
} span;

HEX_INLINE hex_lanes shift_down(hex_lanes lanes, int bits) {
    return (hex_lanes)((hex_pairs_)lanes >> bits) & hex_lanes_of(255 >> bits);
}

HEX_INLINE hex_lanes with_sign_of(hex_lanes amount, hex_lanes sign) { return hex_select(sign < 0, -amount, amount); }

/* A table's entry for each lane's id. A row seldom holds more than two or three. */
HEX_INLINE hex_lanes look_up(const uint8_t *table, hex_lanes low, hex_lanes high) {
    hex_lanes found = {0};
    for (uint32_t left = to_bits(hex_lanes_of(-1)); left;) {
        int lane = __builtin_ctz(left);
        hex_lanes same = (low == low[lane]) & (high == high[lane]);
        found |= same & hex_lanes_of(table[(uint8_t)low[lane] | (uint8_t)high[lane] << 8]);
        left &= ~to_bits(same);
    }
    return found;
}

HEX_INLINE hex_lanes trait(const span *cells, const uint8_t *table, int direction) {
    return look_up(table, cells->low.toward[direction], cells->high.toward[direction]);
}

/* The lanes whose neighbour in a direction takes a step on this tick. */
HEX_INLINE hex_lanes due(const span *cells, int direction) {
    if (cells->job->all_due) return hex_lanes_of(-1);
    hex_point to = hex_point_plus((hex_point){0, cells->at.y, cells->at.z}, hex_toward(direction));
    const uint32_t *row = &cells->job->due[hex_around_of((hex_point){0, to.y, to.z})];
    uint32_t bits = to.x > 0 ? row[0] >> 1 | row[1] << 31 : to.x < 0 ? row[0] << 1 | row[-1] >> 31 : row[0];
    return to_mask(bits >> cells->at.x);
}

HEX_INLINE hex_row draws_of(const span *cells) {
    const hex_stream stream = cells->job->fields->weather.losses;
    const hex_point origin = cells->job->origin,
                    at = {origin.x + cells->at.x, origin.y + cells->at.y, origin.z + cells->at.z};
    return (hex_row){.draw_counter_ = hex_draw_counter(stream, at), .draw_key_ = stream.key};
}

/* What comes in across the edges in a direction, where they are open. */
HEX_INLINE hex_lanes inflow(const span *cells, int direction, hex_lanes gap, hex_lanes open) {
    hex_lanes amount = shift_down(larger(gap, -gap) + cells->edges->dithers[direction], 4);
    return with_sign_of(amount, gap) & open & due(cells, direction);
}

HEX_INLINE hex_lanes next_heat(span *cells) {
    const hex_traits *traits = cells->job->traits;
    const hex_lanes heat = cells->values.toward[HEX_STILL], stepping = due(cells, HEX_STILL);
    const hex_lanes conductivity = trait(cells, traits->conductivity, HEX_STILL);
    const hex_lanes held = traits->any_held ? trait(cells, traits->held, HEX_STILL) : hex_lanes_of(0);
    hex_lanes next = heat, unsettled = {0};
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_lanes gap = cells->values.toward[direction] - heat, steep = larger(gap, -gap) > 1;
        if (!to_bits(steep)) continue;
        hex_lanes rate = -larger(-conductivity, -trait(cells, traits->conductivity, direction));
        unsettled |= steep & (rate > 0);
        next += inflow(cells, direction, gap, (rate > cells->edges->pulses[direction]));
    }
    hex_lanes cooling = trait(cells, traits->cooling, HEX_STILL), excess = next - HEX_AMBIENT_HEAT;
    hex_row draws = draws_of(cells);
    hex_lanes cools = (cooling > hex_row_random(&draws, COOLING_DRAW, hex_lanes_of(FULL_RATE))) & (excess != 0);
    hex_lanes loss = (shift_down(larger(excess, -excess), 4) + 1) & cools;
    next -= with_sign_of(loss, excess);
    unsettled |= (cooling > 0) & (heat != HEX_AMBIENT_HEAT);
    cells->unsettled = hex_select(held > 0, heat != held - 1, unsettled);
    return hex_select(stepping, hex_select(held > 0, held - 1, next), heat);
}

/* An impurity goes on through its own phase if that is a fluid, and out of a solid into a liquid. */
HEX_INLINE hex_lanes soaks(hex_lanes from, hex_lanes into) {
    return hex_select(from == HEX_SOLID, into == HEX_LIQUID, from == into);
}

HEX_INLINE hex_lanes fades(span *cells, hex_lanes kind) {
    const hex_fields *fields = cells->job->fields;
    hex_row draws = draws_of(cells);
    hex_lanes fading = {0};
    FOR_BITS (id, cells->job->traits->fading) {
        hex_lanes holding = kind == hex_lanes_of((int)id);
        cells->unsettled |= holding;
        if (to_bits(holding))
            fading |= hex_row_chance_(&draws, FADING_DRAW, holding, fields->world->registry->impurities[id].fade);
    }
    return fading;
}

HEX_INLINE hex_lanes next_impurity(span *cells) {
    const hex_traits *traits = cells->job->traits;
    const hex_lanes own = cells->values.toward[HEX_STILL], kind = own & 15, ratio = shift_down(own, 4);
    const hex_lanes phase = trait(cells, traits->phase, HEX_STILL);
    hex_lanes next_kind = kind, next_ratio = ratio;
    cells->unsettled = hex_lanes_of(0);
    for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
        hex_lanes other = cells->values.toward[direction], gap = shift_down(other, 4) - ratio;
        hex_lanes alike = (other & 15) == kind, one_clean = (own == 0) | (other == 0), shared = (other & 15) | kind;
        hex_lanes open = (larger(gap, -gap) > 1) & (alike | one_clean);
        if (!to_bits(open)) continue;
        hex_lanes other_phase = trait(cells, traits->phase, direction);
        hex_lanes rate = look_up(traits->spread, shared & open, hex_lanes_of(0));
        open &= (rate > 0) & hex_select(gap > 0, soaks(other_phase, phase), soaks(phase, other_phase));
        cells->unsettled |= open;
        /* A clean cell takes from only one edge in a tick, so that two impurities cannot both enter it. */
        open &= (rate > cells->edges->pulses[direction]) &
                (alike | (cells->edges->dithers[direction] == 2 * (EDGE_COLOURS - 1)));
        hex_lanes amount = inflow(cells, direction, gap, open);
        next_ratio += amount;
        next_kind |= shared & (amount > 0);
    }
    next_ratio += fades(cells, kind);
    hex_lanes next = (next_kind | (hex_lanes)((hex_pairs_)next_ratio << 4)) & (next_ratio > 0);
    return hex_select(due(cells, HEX_STILL), next, own);
}

/* Whether the cells and their neighbours all have the value at which nothing happens. */
HEX_INLINE bool is_plain(const vicinity *values, int plain) {
    hex_lanes differs = {0};
#pragma GCC unroll 9
    for (int direction = HEX_STILL; direction <= HEX_TO_DOWN; direction++)
        differs |= values->toward[direction] ^ hex_lanes_of(plain);
    return !to_bits(differs != 0);
}

static uint8_t *next_plane(hex_spread *result, const spreader *job, int field) {
    if (result->next[field]) return result->next[field];
    result->next[field] = hex_plane_new();
    for (int y = 0; y < CHUNK_Y; y++)
        memcpy(result->next[field] + hex_cell_index(0, y, 0), source_row(job->values, AROUND_SELF, y, 0), CHUNK_LAYER);
    return result->next[field];
}

static void spread_layer(hex_spread *result, const spreader *job, int field, int y) {
    const stencil values = stencil_of(job->values, y), low = stencil_of(job->low, y), high = stencil_of(job->high, y);
    for (int z = 0; z < CHUNK_Z; z++)
        FOR_LANES (x) {
            span cells;
            cells.values = vicinity_of(&values, x, (size_t)z, z & 1);
            if (field == SPREAD_HEAT ? !job->traits->any_held && is_plain(&cells.values, HEX_AMBIENT_HEAT)
                                     : is_plain(&cells.values, 0))
                continue;
            cells.job = job;
            cells.at = (hex_point){x, y, z};
            cells.low = vicinity_of(&low, x, (size_t)z, z & 1);
            cells.high = vicinity_of(&high, x, (size_t)z, z & 1);
            cells.edges = &job->edges[(y & 1) * 2 + (z & 1)];
            hex_lanes next = field == SPREAD_HEAT ? next_heat(&cells) : next_impurity(&cells);
            result->unsettled |= (uint16_t)((to_bits(cells.unsettled) != 0) << y);
            uint32_t changed = to_bits(next != cells.values.toward[HEX_STILL]);
            if (!changed || result->probing) continue;
            store(next_plane(result, job, field) + hex_cell_index(x, y, z), next);
            result->changed.rows[y * CHUNK_Z + z] |= changed << x;
        }
}

HEX_INLINE hex_lanes by_turns(int even, int odd) { return (hex_lanes)((hex_pairs_){0} + (uint16_t)(even | odd << 8)); }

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

void ISA(hex_spread_chunk)(hex_spread *result, const hex_fields *fields, hex_uniforms *uniforms) {
    const hex_world *world = fields->world;
    const hex_chunk *chunks[AROUND];
    spreader job;
    job.fields = fields;
    job.traits = &fields->traits;
    job.origin = hex_grid_origin(&world->grid, result->chunk);
    job.all_due = true;
    for (int which = 0; which < AROUND; which++) {
        int32_t index = result->around[which];
        chunks[which] = hex_world_chunk(world, index);
        job.due[which] = index < 0 || !world->focus.tiles.count
                             ? UINT32_MAX
                             : hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, index), world->tick, 1);
        job.all_due &= job.due[which] == UINT32_MAX;
    }
    lay_out_edges(&job);
    plane_sources(uniforms, chunks, HEX_PLANE_BLOCK, job.low);
    plane_sources(uniforms, chunks, HEX_PLANE_BLOCK_HIGH, job.high);
    result->changed = (hex_mask){0};
    result->unsettled = 0;
    result->next[SPREAD_HEAT] = result->next[SPREAD_IMPURITY] = NULL;
    FOR_BITS (field, result->fields) {
        plane_sources(uniforms, chunks, hex_spread_plane((int)field), job.values);
        FOR_BITS (y, result->layers) spread_layer(result, &job, (int)field, (int)y);
    }
}
