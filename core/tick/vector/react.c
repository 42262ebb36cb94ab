/* Finds the cells of a chunk that react in this tick, before any rule runs on them.
 *
 * One scan lists the blocks in and around the awake cells, and only the reactions that those allow are looked for. So
 * the cost does not depend on how many others the config has. */
#include "grid/draw_lanes.h"
#include "tick/reactions.h"
#include "tick/vector/passes.h"

/* A set of bytes, as a list and as two tables for a byte shuffle. */
typedef struct byte_set {
    uint8_t bits[2][16]; /* by a byte's top bit and its low four: a bit for each value of the three between */
    uint8_t items[UINT8_MAX + 1];
    int count;
} byte_set;

static void add_byte(byte_set *set, uint8_t byte) {
    uint8_t *bits = &set->bits[byte >> 7][byte & 15];
    if (!(*bits >> (byte >> 4 & 7) & 1)) set->items[set->count++] = byte;
    *bits |= (uint8_t)(1U << (byte >> 4 & 7));
}

HEX_INLINE uint32_t lanes_not_in(const byte_set *set, hex_lanes bytes) {
#ifdef __AVX2__
    const __m256i lower = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->bits[0]));
    const __m256i upper = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->bits[1]));
    const __m256i powers = _mm256_set1_epi64x((long long)0x8040201008040201U);
    /* A shuffle gives 0 where the top bit is set. */
    const __m256i bits = _mm256_shuffle_epi8(lower, (__m256i)bytes) |
                         _mm256_shuffle_epi8(upper, (__m256i)(bytes ^ hex_lanes_of(INT8_MIN)));
    const __m256i bit = _mm256_shuffle_epi8(powers, (__m256i)((hex_lanes)((hex_pairs)bytes >> 4) & 7));
    return to_bits((hex_lanes)(bits & bit) == 0);
#else
    hex_lanes known = {0};
    for (int i = 0; i < set->count; i++) known |= bytes == hex_lanes_of(set->items[i]);
    return to_bits(~known);
#endif
}

HEX_INLINE void add_vector(byte_set *set, const uint8_t *bytes) {
    for (uint32_t fresh; (fresh = lanes_not_in(set, load(bytes)));) add_byte(set, bytes[__builtin_ctz(fresh)]);
}

typedef struct reactor {
    hex_reader *reader;
    const hex_mask *awake;
    uint16_t rows[CHUNK_Y]; /* those of each layer that have an awake cell */
    uint32_t layers;
    const uint8_t *low, *high; /* the padded planes of blocks; the second is null if it would be all 0 */
    uint32_t due;              /* the cells of a row that [focus] lets act */
    uint64_t *lots;            /* by cell; valid for those in `reacting` */
    hex_mask *restless, *reacting;
    uint64_t tries;
    size_t block_count;
    uint16_t blocks[HEX_NO_BLOCK + 1]; /* those of the awake cells and their neighbours, and perhaps others */
} reactor;

static bool is_one_block_around(const hex_visit *visit, int plane) {
    FOR_BITS (which, (uint32_t)AROUND_TOUCHING) {
        const hex_chunk *chunk = visit->chunks[which];
        if (chunk->planes[plane] || chunk->fill[plane] != visit->chunks[AROUND_SELF]->fill[plane]) return false;
    }
    return true;
}

/* Takes each layer's rows from the first that is needed to the last, as one run of bytes. */
static void list_bytes(const reactor *job, int plane, byte_set *set) {
    memset(set->bits, 0, sizeof set->bits);
    set->count = 0;
    if (is_one_block_around(job->reader->visit, plane)) {
        add_byte(set, job->reader->visit->chunks[AROUND_SELF]->fill[plane]);
        return;
    }
    const uint32_t layers = widen_bits(job->layers, 1);
    const uint8_t *padded = ISA(hex_read_plane)(job->reader, plane, layers, false);
    FOR_BITS (layer, layers) {
        const int y = (int)layer - HALO;
        uint32_t rows = 0;
        for (int near = HEX_MAX(y - 1, 0); near <= HEX_MIN(y + 1, CHUNK_Y - 1); near++) rows |= job->rows[near];
        const uint8_t *last = padded + hex_padded_index(CHUNK_X + 1, y, 32 - __builtin_clz(rows)) - HEX_LANES;
        for (const uint8_t *at = padded + hex_padded_index(-1, y, __builtin_ctz(rows) - 1); at < last; at += HEX_LANES)
            add_vector(set, at);
        add_vector(set, last);
    }
}

static void list_blocks(reactor *job, bool has_high_ids) {
    byte_set low, high;
    list_bytes(job, HEX_PLANE_BLOCK, &low);
    high.count = 1;
    high.items[0] = 0;
    if (has_high_ids) list_bytes(job, HEX_PLANE_BLOCK_HIGH, &high);
    job->block_count = 0;
    for (int i = 0; i < high.count; i++)
        for (int k = 0; k < low.count; k++) {
            const int block = high.items[i] << 8 | low.items[k];
            if (block < job->reader->visit->sim->chain_count) job->blocks[job->block_count++] = (uint16_t)block;
        }
}

/* A reactant, with those of the listed blocks that it picks. */
typedef struct pattern {
    const hex_reactant *reactant;
    size_t count;
    uint16_t blocks[HEX_NO_BLOCK + 1];
} pattern;

static void pattern_init(pattern *wanted, const reactor *job, uint32_t number, int which) {
    const hex_sim *sim = job->reader->visit->sim;
    wanted->reactant = &sim->rules.reactions.items[number].reactants[which];
    wanted->count = 0;
    for (size_t i = 0; i < job->block_count; i++)
        if (hex_has_reaction(hex_reactions_picking(sim->reaction_index, job->blocks[i], which), number))
            wanted->blocks[wanted->count++] = job->blocks[i];
}

/* Of the row that starts at a place in the padded planes. */
HEX_INLINE uint32_t cells_of_block(const reactor *job, int block, int at) {
    uint32_t cells = 0;
    FOR_LANES (x) {
        hex_lanes equal = load(job->low + at + x) == hex_lanes_of(block);
        if (job->high) equal &= load(job->high + at + x) == hex_lanes_of(block >> 8);
        cells |= to_bits(equal) << x;
    }
    return cells;
}

HEX_INLINE hex_lanes within(hex_lanes values, hex_int_range bounds) {
    return (hex_unsigned_lanes)values - (uint8_t)bounds.min <= (uint8_t)(bounds.max - bounds.min);
}

static const uint8_t *padded_row(const reactor *job, int plane, int at) {
    return ISA(hex_read_plane)(job->reader, plane, 1U << at / PADDED_LAYER, false) + at;
}

/* Those of some cells whose heat, state and impurity will do. A plane with no condition is not read. */
static uint32_t keep_fitting(const reactor *job, const hex_reactant *reactant, int at, uint32_t cells) {
    const bool names_one = reactant->impurity != HEX_ANY_IMPURITY;
    const bool by_heat = reactant->heat.max - reactant->heat.min < HEX_MAX_HEAT;
    const bool by_state = reactant->state.max - reactant->state.min < UINT8_MAX;
    const bool by_impurity = names_one || reactant->ratio.max - reactant->ratio.min < HEX_MAX_RATIO;
    const uint8_t *heat = by_heat ? padded_row(job, HEX_PLANE_HEAT, at) : NULL;
    const uint8_t *state = by_state ? padded_row(job, HEX_PLANE_STATE, at) : NULL;
    const uint8_t *impurity = by_impurity ? padded_row(job, HEX_PLANE_IMPURITY, at) : NULL;
    uint32_t fitting = 0;
    FOR_LANES (x) {
        hex_lanes fits = hex_lanes_of(-1);
        if (heat) fits &= within(load(heat + x), reactant->heat);
        if (state) fits &= within(load(state + x), reactant->state);
        if (impurity) {
            const hex_lanes both = load(impurity + x);
            fits &= within((hex_lanes)((hex_unsigned_lanes)both >> 4), reactant->ratio);
            if (names_one) fits &= (both == 0) | ((both & 15) == hex_lanes_of(reactant->impurity));
        }
        fitting |= to_bits(fits) << x;
    }
    return cells & fitting;
}

/* Fills `pairs`, by direction, with those of `cells` that have such a neighbour. Returns the set of those directions.
 */
static uint32_t find_pairs(const reactor *job, const pattern *partner, int at, uint32_t cells, uint32_t *pairs) {
    uint32_t directions = 0;
    memset(pairs, 0, (HEX_TO_DOWN + 1) * sizeof *pairs);
    for (size_t i = 0; i < partner->count; i++)
#pragma GCC unroll 8
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
            pairs[direction] |= cells & cells_of_block(job, partner->blocks[i], at + step_toward(direction));
            directions |= (uint32_t)(pairs[direction] != 0) << direction;
        }
    return directions;
}

/* Those of a row's cells that have the right light in a direction. They watch it from then on. */
static uint32_t keep_lit(const reactor *job, const hex_reactant *reactant, int row, int direction, uint32_t cells) {
    if (!cells || !hex_reads_light(reactant)) return cells;
    const hex_visit *visit = job->reader->visit;
    const hex_point first = hex_visit_point(visit, hex_cell_place(row * CHUNK_X));
    uint8_t levels[CHUNK_X] = {0};
    hex_read_row_of_light(visit, row, cells, hex_point_plus(first, hex_toward(direction)), levels);
    uint32_t lit = 0;
    FOR_LANES (x) lit |= to_bits(within(load(levels + x), reactant->light)) << x;
    return cells & lit;
}

static uint32_t keep_confirmed(const reactor *job, uint32_t number, int row, int direction, uint32_t cells) {
    FOR_BITS (x, cells)
        if (!hex_can_react(job->reader->visit, (hex_encounter){number, row * CHUNK_X + (int)x, direction}))
            cells &= ~(1U << x);
    return cells;
}

/* A direction's number is that of its draw. */
static void try_luck(reactor *job, uint32_t number, hex_stream stream, int row, int direction, uint32_t cells) {
    const hex_visit *visit = job->reader->visit;
    const int32_t chance = visit->sim->rules.reactions.items[number].chance;
    uint32_t lucky = 0;
    FOR_LANES (x) {
        const hex_point at = hex_visit_point(visit, hex_cell_place(row * CHUNK_X + x));
        lucky |= to_bits(chance_lanes((lane_stream){hex_draw_counter(stream, at), stream.key}, direction, chance)) << x;
    }
    job->restless->rows[row] |= cells;
    job->tries += (uint64_t)__builtin_popcount(cells);
    FOR_BITS (x, cells & lucky & job->due) {
        const int cell = row * CHUNK_X + (int)x;
        const uint64_t lot = hex_draw_lot(visit, stream, (hex_encounter){number, cell, direction});
        if (lot <= (hex_mask_has(job->reacting, cell) ? job->lots[cell] : 0)) continue;
        job->lots[cell] = lot;
        job->reacting->rows[row] |= 1U << x;
    }
}

static void look_for(reactor *job, uint32_t number) {
    const hex_sim *sim = job->reader->visit->sim;
    const hex_reaction *reaction = &sim->rules.reactions.items[number];
    const hex_stream stream = hex_stream_of(sim->world->seed, sim->world->tick, reaction->salt);
    const bool is_lone = reaction->reactant_count == 1, confirms = hex_needs_confirming(sim, number);
    pattern own, partner;
    pattern_init(&own, job, number, 0);
    pattern_init(&partner, job, number, 1);
    for (int y = 0; y < CHUNK_Y; y++)
        FOR_BITS (z, job->rows[y]) {
            const int row = y * CHUNK_Z + (int)z, at = hex_padded_index(0, y, (int)z);
            uint32_t cells = 0, pairs[HEX_TO_DOWN + 1];
            for (size_t i = 0; i < own.count; i++) cells |= cells_of_block(job, own.blocks[i], at);
            pairs[HEX_STILL] = cells &= job->awake->rows[row];
            if (!cells) continue;
            const uint32_t directions =
                is_lone ? 1U << HEX_STILL : find_pairs(job, &partner, at, cells, pairs) & reaction->directions;
            if (!directions || !(cells = keep_fitting(job, own.reactant, at, cells))) continue;
            FOR_BITS (way, directions) {
                const int direction = (int)way;
                uint32_t ready = pairs[direction] & cells;
                if (ready && !is_lone) ready = keep_fitting(job, partner.reactant, at + step_toward(direction), ready);
                if (confirms) ready = keep_confirmed(job, number, row, direction, ready);
                if (!confirms) ready = keep_lit(job, own.reactant, row, HEX_STILL, ready);
                if (!confirms && !is_lone) ready = keep_lit(job, partner.reactant, row, direction, ready);
                if (ready) try_luck(job, number, stream, row, direction, ready);
            }
        }
}

/* One word of the set of reactions that the listed blocks allow. */
static uint64_t allowed_reactions(const reactor *job, size_t word) {
    const hex_reaction_index *index = job->reader->visit->sim->reaction_index;
    uint64_t first = 0, second = index->lone[word];
    for (size_t i = 0; i < job->block_count; i++) {
        first |= hex_reactions_picking(index, job->blocks[i], 0)[word];
        second |= hex_reactions_picking(index, job->blocks[i], 1)[word];
    }
    return first & second;
}

static void begin_looking(reactor *job, bool has_high_ids) {
    const hex_visit *visit = job->reader->visit;
    const uint32_t layers = widen_bits(job->layers, 1);
    job->low = ISA(hex_read_plane)(job->reader, HEX_PLANE_BLOCK, layers, false);
    job->high = has_high_ids ? ISA(hex_read_plane)(job->reader, HEX_PLANE_BLOCK_HIGH, layers, false) : NULL;
    job->due = hex_focus_due_cells(&visit->sim->world->focus, visit->self->origin, visit->sim->world->tick, 1);
    job->lots = visit->scratch->cells; /* which no rule has used yet */
    *job->reacting = (hex_mask){0};
}

hex_cost ISA(hex_react)(hex_reader *reader, const hex_mask *awake, hex_mask *restless, hex_mask *reacting) {
    reactor job;
    job.reader = reader;
    job.awake = awake;
    job.restless = restless;
    job.reacting = reacting;
    job.low = NULL;
    job.tries = 0;
    job.layers = ISA(hex_rows_of)(awake, job.rows);
    if (!job.layers) return (hex_cost){0};

    const bool has_high_ids = ISA(hex_sees_high_ids)(reader);
    list_blocks(&job, has_high_ids);
    for (size_t word = 0; word < reader->visit->sim->reaction_index->words; word++)
        for (uint64_t left = allowed_reactions(&job, word); left; left &= left - 1) {
            if (!job.low) begin_looking(&job, has_high_ids);
            look_for(&job, (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(left));
        }

    hex_cost cost = {.calls = job.tries, .vector_calls = job.tries};
    for (int row = 0; job.tries && row < CHUNK_ROWS; row++)
        FOR_BITS (x, reacting->rows[row]) {
            const int cell = row * CHUNK_X + (int)x;
            hex_ask_to_react(reader->visit, cell, job.lots[cell]);
            cost.writes++;
        }
    return cost;
}
