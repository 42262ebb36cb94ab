/* The first pass: finds a chunk's awake cells, and runs their reactions and each of their rules on them.
 *
 * Whether a cell's rules write, or look at chance or time, depends only on what they can read. So a cell that was
 * restless stays so, and one that was not may sleep, until it is stale: until something within its reach changes. */
#include "base/clock.h"
#include "grid/draw_lanes.h"
#include "tick/vector/passes.h"

typedef struct decider {
    hex_reader reader;
    uint32_t known_reaches;
    bool all_stale;
    hex_mask stale[HEX_MAX_REACH]; /* by reach, from 1 */
    hex_mask restless;
    const hex_mask *flying; /* or null */
    hex_mask flying_room;
    bool any_reacting;
    hex_mask reacting; /* no rule runs on these */
} decider;

#define ALL_4 UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX
#define ALL_16 ALL_4, ALL_4, ALL_4, ALL_4
#define ALL_64 ALL_16, ALL_16, ALL_16, ALL_16
static const hex_mask everything = {{ALL_64, ALL_64, ALL_64, ALL_64}};

/* To call a cell that could have slept changes nothing. Where every row has changes, and they are many, so few cells
 * are far from all of them that it does not pay to find those. */
static bool is_all_stale(const hex_activity *self) {
    if (self->all_stale || !self->has_changed) return self->all_stale;
    uint32_t gaps = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) gaps |= self->changed.rows[row] == 0;
    return !gaps && count_cells(&self->changed) >= CHUNK_CELLS / 8;
}

static void decider_init(decider *job, const hex_visit *visit) {
    ISA(hex_reader_init)(&job->reader, visit);
    job->all_stale = is_all_stale(visit->self);
    job->known_reaches = 0;
}

static const hex_mask *stale_cells(decider *job, int reach) {
    const hex_visit *visit = job->reader.visit;
    hex_mask *stale = &job->stale[reach - 1];
    if (job->all_stale) return &everything;
    if (job->known_reaches >> reach & 1) return stale;
    job->known_reaches |= 1U << reach;
    const hex_mask *changes[AROUND];
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *near = visit->around[which];
        changes[which] = near && near->has_changed ? &near->changed : NULL;
    }
    const hex_sim *sim = visit->sim;
    ISA(hex_widen)
    (changes, reach, sim->uses_kernels ? sim->layer_reaches[reach] : (hex_layer_reach){reach, reach}, stale);
    if (visit->self->overdue) hex_mask_add(stale, visit->self->overdue);
    return stale;
}

/* Those of `cells`, which are all in `layers`, that have this byte in a plane. */
static void find_equal(hex_mask *found, const hex_mask *cells, uint32_t layers, const uint8_t *plane, int value) {
    hex_mask equal;
    for (size_t y = 0; y < CHUNK_Y; y++, plane += CHUNK_LAYER) {
        uint32_t *rows = &equal.rows[y * CHUNK_Z];
        if (!(layers >> (y + HALO) & 1)) {
            memset(rows, 0, CHUNK_Z * sizeof *rows);
            continue;
        }
#pragma GCC unroll 16
        for (size_t z = 0; z < CHUNK_Z; z++) {
            uint32_t bits = 0;
            FOR_LANES (x) bits |= to_bits(load(plane + z * CHUNK_X + x) == hex_lanes_of(value)) << x;
            rows[z] = bits;
        }
    }
    for (int row = 0; row < CHUNK_ROWS; row++) found->rows[row] = cells->rows[row] & equal.rows[row];
}

static void keep_near(hex_reader *reader, hex_mask *cells, int block) {
    uint16_t rows[CHUNK_Y];
    uint32_t layers = widen_bits(ISA(hex_rows_of)(cells, rows), 1);
    const uint8_t *low = ISA(hex_read_plane)(reader, HEX_PLANE_BLOCK, layers, false);
    const uint8_t *high = ISA(hex_read_plane)(reader, HEX_PLANE_BLOCK_HIGH, layers, false);
    for (uint32_t row = 0; row < CHUNK_ROWS; row++) {
        if (!cells->rows[row]) continue;
        uint32_t near = 0;
        FOR_LANES (x) {
            hex_lanes found = {0};
#pragma GCC unroll 8
            for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
                int at = hex_padded_row(row) + x + step_toward(direction);
                found |= (load(low + at) == hex_lanes_of(block)) & (load(high + at) == hex_lanes_of(block >> 8));
            }
            near |= to_bits(found) << x;
        }
        cells->rows[row] &= near;
    }
}

static uint32_t lucky_cells(hex_dispatch *dispatch, const hex_visit *visit, int row) {
    uint32_t lucky = 0;
    FOR_LANES (x) {
        hex_point at = hex_visit_point(visit, hex_cell_place(row * CHUNK_X + x));
        const lane_stream draws = {hex_draw_counter(dispatch->stream, at), dispatch->stream.key};
        lucky |= to_bits(chance_lanes(draws, HEX_FILTER_DRAW, dispatch->rule->chance)) << x;
    }
    return lucky;
}

/* The masks of a dispatch whose rule has filters. */
typedef struct filtered {
    hex_mask cells, allowed;
} filtered;

/* Null if the chunk has no cell in flight. */
static const hex_mask *find_flying(const hex_chunk *chunk, hex_mask *room) {
    const uint8_t *kinds = chunk->planes[HEX_PLANE_MOTION];
    if (!kinds) return chunk->fill[HEX_PLANE_MOTION] == HEX_THROWN ? &everything : NULL;
    find_equal(room, &everything, UINT32_MAX, kinds, HEX_THROWN);
    return is_empty(room) ? NULL : room;
}

/* A rule that may move a cell must leave it to its flight. If none of a block's rules says that it does, any may. */
static void skip_flying(hex_dispatch *dispatch, const hex_chain *chain, const hex_mask *flying, hex_mask *room) {
    if (!flying || (chain->has_mover && !hex_is_mover(dispatch->rule))) return;
    for (int row = 0; row < CHUNK_ROWS; row++) room->rows[row] = dispatch->cells->rows[row] & ~flying->rows[row];
    dispatch->cells = room;
}

/* A stale cell is called even when it is not its turn, to learn whether it may sleep. */
static void apply_filters(hex_dispatch *dispatch, hex_reader *reader, const hex_mask *stale, filtered *room) {
    const hex_bound_rule *rule = dispatch->rule;
    const hex_world *world = reader->visit->sim->world;
    const uint32_t due = hex_focus_due_cells(&world->focus, reader->visit->self->origin, world->tick, rule->every);
    const bool always = due == UINT32_MAX && rule->chance >= HEX_ONE;
    if (always && rule->near < 0) return;
    room->cells = *dispatch->cells;
    dispatch->cells = &room->cells;
    if (rule->near >= 0) keep_near(reader, &room->cells, rule->near);
    if (always) return;
    dispatch->allowed = &room->allowed;
    dispatch->filtered = true;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        room->allowed.rows[row] = due & room->cells.rows[row] ? due & lucky_cells(dispatch, reader->visit, row) : 0;
        room->cells.rows[row] &= room->allowed.rows[row] | stale->rows[row];
    }
}

/* Null for a dispatch that is its kernel's in any case. */
static hex_autotune *autotune_for(const hex_dispatch *dispatch, uint32_t rule, uint64_t calls) {
    const hex_sim *sim = dispatch->visit->sim;
    if (!dispatch->constants || !dispatch->rule->kernel->is_long || sim->engine.all_in_vectors || sim->probing)
        return NULL;
    uint32_t rows = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) rows += dispatch->cells->rows[row] != 0;
    return &dispatch->visit->worker->autotunes[rule].by_density[63 - __builtin_clzll(calls / rows)];
}

static void run_dispatch(hex_dispatch *dispatch, hex_reader *reader, uint32_t rule, uint64_t calls) {
    const hex_sim *sim = reader->visit->sim;
    hex_cost *cost = &reader->visit->worker->costs[rule];
    hex_autotune *tune = autotune_for(dispatch, rule, calls);
    const bool by_execute = tune && hex_autotune_picks_execute(tune);
    const double start = sim->timed || tune ? hex_seconds() : 0;
    hex_mask left;
    if (!by_execute) dispatch->cells = ISA(hex_dispatch_kernel)(dispatch, reader, &left);
    const uint64_t scalar_calls = !dispatch->cells ? 0 : dispatch->cells == &left ? count_cells(&left) : calls;
    if (dispatch->cells) {
        ISA(hex_rows_of)(dispatch->cells, dispatch->rows);
        ISA(hex_read_cells)(reader, dispatch);
        hex_dispatch_execute(dispatch);
    }
    if (sim->probing) return;
    cost->calls += calls;
    cost->vector_calls += calls - scalar_calls;
    cost->writes += dispatch->writes;
    reader->visit->self->call_count += (uint32_t)dispatch->writes;
    const double seconds = sim->timed || tune ? hex_seconds() - start : 0;
    cost->seconds += seconds;
    if (tune) hex_autotune_note(tune, by_execute, seconds / (double)calls);
}

/* Narrows `cells` to those that are stale or restless, and counts them. */
static uint64_t keep_awake_cells(decider *job, const hex_mask *stale, hex_mask *cells) {
    if (job->all_stale) return count_cells(cells);
    const hex_mask *was_restless = &job->reader.visit->self->restless;
    uint64_t count = 0;
    for (int layer = 0; layer < CHUNK_ROWS; layer += CHUNK_Z) {
        if (!filled_rows(cells->rows + layer)) continue;
        FOR_WORDS (z) {
            const int at = layer + z;
            const words fresh = load_words(stale->rows + at);
            const words kept = load_words(cells->rows + at) & (fresh | load_words(was_restless->rows + at));
            store_words(cells->rows + at, kept);
            store_words(job->restless.rows + at, load_words(job->restless.rows + at) | (kept & ~fresh));
        }
        count += (uint64_t)count_layer(cells->rows + layer);
    }
    return count;
}

static void run_chain(decider *job, int32_t block, hex_mask *cells) {
    const hex_visit *visit = job->reader.visit;
    const hex_chain *chain = hex_chain_of(visit->sim, block);
    const hex_mask *stale = stale_cells(job, chain->reach);
    if (job->any_reacting)
        for (int row = 0; row < CHUNK_ROWS; row++) cells->rows[row] &= ~job->reacting.rows[row];
    uint64_t untaken = keep_awake_cells(job, stale, cells);
    for (size_t i = 0; i < chain->rules.count && !visit->self->faulty && untaken; i++) {
        hex_dispatch dispatch;
        filtered room;
        hex_mask grounded;
        dispatch.visit = visit;
        dispatch.rule = &visit->sim->rules.items[chain->rules.items[i].index];
        dispatch.constants = chain->rules.items[i].constants;
        dispatch.stream = hex_stream_of(visit->sim->world->seed, visit->sim->world->tick, dispatch.rule->salt);
        dispatch.writes = 0;
        dispatch.filtered = false;
        dispatch.block = block;
        dispatch.cells = dispatch.untaken = cells;
        dispatch.allowed = &everything;
        dispatch.restless = &job->restless;
        apply_filters(&dispatch, &job->reader, stale, &room);
        skip_flying(&dispatch, chain, job->flying, &grounded);
        const uint64_t calls = dispatch.cells == cells ? untaken : count_cells(dispatch.cells);
        if (calls) run_dispatch(&dispatch, &job->reader, chain->rules.items[i].index, calls);
        untaken -= dispatch.writes;
    }
}

/* The block of the first of a row's cells that has rules, or else of any of them. */
static int32_t pick_block(const hex_visit *visit, int row, uint32_t cells) {
    int32_t block = 0;
    FOR_BITS (x, cells) {
        block = hex_chunk_block(visit->chunks[AROUND_SELF], row * CHUNK_X + (int)x);
        if (hex_chain_of(visit->sim, block)) break;
    }
    return block;
}

/* For a chunk whose blocks differ in the low byte alone. */
static void run_few_chains(decider *job, const hex_mask *awake) {
    const hex_sim *sim = job->reader.visit->sim;
    const hex_chunk *chunk = job->reader.visit->chunks[AROUND_SELF];
    uint16_t rows[CHUNK_Y];
    const uint32_t layers = ISA(hex_rows_of)(awake, rows);
    for (int32_t i = 0; layers && i < sim->ruled_blocks; i++) {
        if (sim->first_ruled[i] >> 8 != chunk->fill[HEX_PLANE_BLOCK_HIGH]) continue;
        hex_mask cells;
        find_equal(&cells, awake, layers, chunk->planes[HEX_PLANE_BLOCK], sim->first_ruled[i]);
        if (!is_empty(&cells)) run_chain(job, sim->first_ruled[i], &cells);
    }
}

/* Takes the awake cells a block at a time. */
static void run_chains(decider *job) {
    const hex_visit *visit = job->reader.visit;
    const hex_chunk *chunk = visit->chunks[AROUND_SELF];
    hex_mask left, cells;
    if (hex_chunk_has_one_block(chunk)) {
        cells = everything;
        if (hex_chain_of(visit->sim, hex_chunk_block(chunk, 0))) run_chain(job, hex_chunk_block(chunk, 0), &cells);
        return;
    }
    const hex_mask *stale = stale_cells(job, visit->sim->reach);
    for (int row = 0; row < CHUNK_ROWS; row++) left.rows[row] = stale->rows[row] | visit->self->restless.rows[row];
    if (visit->sim->ruled_blocks <= FEW_RULED && !chunk->planes[HEX_PLANE_BLOCK_HIGH]) {
        run_few_chains(job, &left);
        return;
    }
    uint16_t rows[CHUNK_Y];
    int32_t unseen = visit->sim->ruled_blocks;
    for (uint32_t layers = 0; unseen && (layers = ISA(hex_rows_of)(&left, rows));) {
        const int y = __builtin_ctz(layers) - HALO, first = y * CHUNK_Z + __builtin_ctz(rows[y]);
        const int32_t block = pick_block(visit, first, left.rows[first]);
        const hex_mask *from = &left;
        for (int plane = HEX_PLANE_BLOCK; plane <= HEX_PLANE_BLOCK_HIGH; plane++) {
            if (!chunk->planes[plane]) continue;
            find_equal(&cells, from, layers, chunk->planes[plane], block >> 8 * plane);
            from = &cells;
        }
        for (int row = 0; row < CHUNK_ROWS; row++) left.rows[row] &= ~cells.rows[row];
        if (!hex_chain_of(visit->sim, block)) continue;
        run_chain(job, block, &cells);
        unseen--;
    }
}

static void run_reactions(decider *job) {
    const hex_visit *visit = job->reader.visit;
    const hex_sim *sim = visit->sim;
    const hex_mask *stale = stale_cells(job, 1);
    const double start = sim->timed ? hex_seconds() : 0;
    hex_mask awake;
    for (int row = 0; row < CHUNK_ROWS; row++) awake.rows[row] = stale->rows[row] | visit->self->restless.rows[row];
    const hex_cost done = ISA(hex_react)(&job->reader, &awake, &job->restless, &job->reacting);
    job->any_reacting = done.writes;
    if (sim->probing) return;
    visit->self->call_count += (uint32_t)done.writes;
    hex_cost *cost = &visit->worker->costs[sim->rules.count];
    cost->calls += done.calls;
    cost->vector_calls += done.vector_calls;
    cost->writes += done.writes;
    cost->seconds += sim->timed ? hex_seconds() - start : 0;
}

static void drop_requests(hex_activity *self) {
    self->has_intents = self->has_deltas = self->only_puts = false;
    self->edit_count = self->put_count = self->carried_planes = 0;
    self->calls.count = self->writes.count = self->call_count = 0;
    self->general_chunks = self->wide_chunks = self->claimed_chunks = 0;
    self->faulty = false;
}

void ISA(hex_defer)(const hex_visit *visit) {
    drop_requests(visit->self);
    bool near_change = false;
    for (int which = 0; which < AROUND; which++)
        near_change |= visit->around[which] && visit->around[which]->has_changed;
    if (!near_change) return;
    decider job;
    decider_init(&job, visit);
    hex_add_overdue(visit->self, stale_cells(&job, visit->sim->reach));
}

/* Asks for what the visits so far have not brought into the cache: the blocks that touch this chunk from beyond and
 * from below, and the masks that come next. */
static void fetch_ahead(const hex_visit *visit) {
    const uint8_t *beyond = visit->chunks[hex_around(1, 0, 1)]->planes[HEX_PLANE_BLOCK];
    const uint8_t *below = visit->chunks[hex_around(0, -1, 0)]->planes[HEX_PLANE_BLOCK];
    for (int y = 0; beyond && y < CHUNK_Y; y++) __builtin_prefetch(beyond + hex_cell_index(0, y, 0));
    for (int z = 0; below && z < CHUNK_Z; z += 2) __builtin_prefetch(below + hex_cell_index(0, CHUNK_Y - 1, z));
    for (int row = 0; row < CHUNK_ROWS; row += CHUNK_Z)
        for (int i = 0; i < 4; i++) __builtin_prefetch(&visit->ahead.masks[i]->rows[row], 0, 2);
}

void ISA(hex_decide)(const hex_visit *visit) {
    hex_activity *self = visit->self;
    drop_requests(self);

    decider job;
    decider_init(&job, visit);
    job.restless = (hex_mask){0};
    job.flying = find_flying(visit->chunks[AROUND_SELF], &job.flying_room);
    fetch_ahead(visit);
    job.any_reacting = false;
    if (visit->sim->reaction_index) run_reactions(&job);
    run_chains(&job);
    if (self->faulty) return;

    self->restless = job.restless;
    self->has_restless = !is_empty(&job.restless);
    if (visit->sim->probing) return;
    if (self->edit_count) ISA(hex_sort_edits)(visit);
    self->only_puts = self->put_count && self->put_count == self->call_count;
    self->claimed_chunks = self->wide_chunks | (self->only_puts     ? 1U << AROUND_SELF
                                                : self->has_intents ? hex_mask_spill(&self->claims, 1)
                                                                    : 0);
}
