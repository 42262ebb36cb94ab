/* The first pass: finds a chunk's awake cells, and gives each of their rules its turn.
 *
 * Whether a cell's rules write, or look at chance or time, depends only on what they can read. So a cell that was
 * restless stays so, and one that was not may sleep, until it is stale: until something within its reach changes. */
#include "base/clock.h"
#include "tick/vector/passes.h"

typedef struct decider {
    hex_reader reader;
    uint32_t known_reaches;
    hex_mask stale[HEX_MAX_REACH + 1]; /* by reach */
    hex_mask restless;
} decider;

static const hex_mask *stale_cells(decider *job, int reach) {
    const hex_visit *visit = job->reader.visit;
    hex_mask *stale = &job->stale[reach];
    if (job->known_reaches >> reach & 1) return stale;
    job->known_reaches |= 1U << reach;
    if (visit->self->all_stale) return memset(stale, 0xff, sizeof *stale);
    const hex_mask *changes[AROUND];
    for (int which = 0; which < AROUND; which++) {
        const hex_activity *near = visit->around[which];
        changes[which] = near && near->has_changed ? &near->changed : NULL;
    }
    ISA(hex_widen)(changes, reach, stale);
    if (visit->self->overdue) hex_mask_add(stale, visit->self->overdue);
    return stale;
}

static bool is_empty(const hex_mask *mask) {
    uint32_t any = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) any |= mask->rows[row];
    return !any;
}

static void keep_equal(hex_mask *cells, const uint8_t *plane, int value) {
    if (!plane) return;
    hex_mask equal;
#pragma GCC unroll 4
    for (int row = 0; row < CHUNK_ROWS; row++, plane += CHUNK_X) {
        equal.rows[row] = 0;
        FOR_LANES (x) equal.rows[row] |= to_bits(load(plane + x) == hex_lanes_of(value)) << x;
    }
    for (int row = 0; row < CHUNK_ROWS; row++) cells->rows[row] &= equal.rows[row];
}

static void keep_near(hex_reader *reader, hex_mask *cells, int block) {
    uint16_t rows[CHUNK_Y];
    uint32_t layers = widen_bits(ISA(hex_rows_of)(cells, rows), 1);
    const uint8_t *low = ISA(hex_read_plane)(reader, HEX_PLANE_BLOCK, layers);
    const uint8_t *high = ISA(hex_read_plane)(reader, HEX_PLANE_BLOCK_HIGH, layers);
    for (uint32_t row = 0; row < CHUNK_ROWS; row++) {
        if (!cells->rows[row]) continue;
        uint32_t near = 0;
        FOR_LANES (x) {
            hex_lanes found = {0};
#pragma GCC unroll 8
            for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
                int at = hex_window_row(row) + x + step_toward(direction);
                found |= (load(low + at) == hex_lanes_of(block)) & (load(high + at) == hex_lanes_of(block >> 8));
            }
            near |= to_bits(found) << x;
        }
        cells->rows[row] &= near;
    }
}

static uint32_t lucky_cells(hex_turn *turn, const hex_visit *visit, int row) {
    uint32_t lucky = 0;
    FOR_LANES (x) {
        hex_point at = hex_visit_point(visit, hex_cell_place(row * CHUNK_X + x));
        hex_row lanes = {.draw_counter_ = hex_draw_counter(turn->stream, at), .draw_key_ = turn->stream.key};
        lucky |= to_bits(hex_row_chance(&lanes, HEX_FILTER_DRAW, hex_lanes_of(-1), turn->rule->chance)) << x;
    }
    return lucky;
}

/* A stale cell is called even when it is not its turn, to learn whether it may sleep. */
static void apply_filters(hex_turn *turn, hex_reader *reader, const hex_mask *stale) {
    const hex_bound_rule *rule = turn->rule;
    if (rule->near >= 0) keep_near(reader, &turn->cells, rule->near);
    const hex_world *world = reader->visit->sim->world;
    const uint32_t due = hex_focus_due_cells(&world->focus, reader->visit->self->origin, world->tick, rule->every);
    for (int row = 0; row < CHUNK_ROWS; row++) turn->allowed.rows[row] = due;
    if (due == UINT32_MAX && rule->chance >= HEX_ONE) return;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (due & turn->cells.rows[row]) turn->allowed.rows[row] &= lucky_cells(turn, reader->visit, row);
        turn->cells.rows[row] &= turn->allowed.rows[row] | stale->rows[row];
    }
}

/* How many cells are in the first mask and not in the second. */
static uint64_t count_without(const hex_mask *cells, const hex_mask *left_out) {
    uint64_t count = 0, pair = 0, other = 0;
#pragma GCC unroll 8
    for (int row = 0; row < CHUNK_ROWS; row += 2) {
        memcpy(&pair, &cells->rows[row], sizeof pair);
        if (left_out) memcpy(&other, &left_out->rows[row], sizeof other);
        count += (uint64_t)__builtin_popcountll(pair & ~other);
    }
    return count;
}

static void take_turn(hex_turn *turn, hex_reader *reader, hex_cost *cost) {
    const uint64_t calls = count_without(&turn->cells, NULL);
    if (!calls) return;
    const double start = hex_seconds();
    if (!ISA(hex_turn_kernel)(turn, reader)) {
        ISA(hex_read_cells)(reader, &turn->cells, turn->rule->reach);
        hex_turn_execute(turn);
    }
    if (reader->visit->sim->probing) return;
    cost->calls += calls;
    cost->writes += count_without(&turn->cells, turn->untaken);
    cost->seconds += hex_seconds() - start;
}

static void run_chain(decider *job, const hex_chain *chain, hex_mask *cells) {
    const hex_visit *visit = job->reader.visit;
    const hex_mask *stale = stale_cells(job, chain->reach), *was_restless = &visit->self->restless;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        cells->rows[row] &= stale->rows[row] | was_restless->rows[row];
        job->restless.rows[row] |= cells->rows[row] & ~stale->rows[row];
    }
    for (size_t i = 0; i < chain->rules.count && !visit->self->faulty && !is_empty(cells); i++) {
        hex_turn turn;
        hex_turn_init(&turn, visit, &visit->sim->rules.items[chain->rules.items[i]]);
        turn.cells = *cells;
        turn.untaken = cells;
        turn.restless = &job->restless;
        apply_filters(&turn, &job->reader, stale);
        take_turn(&turn, &job->reader, &visit->worker->costs[chain->rules.items[i]]);
    }
}

/* Takes the awake cells a block at a time. */
static void run_chains(decider *job) {
    const hex_visit *visit = job->reader.visit;
    const hex_chunk *chunk = visit->chunks[AROUND_SELF];
    hex_mask left = *stale_cells(job, visit->sim->reach);
    for (int row = 0; row < CHUNK_ROWS; row++) left.rows[row] |= visit->self->restless.rows[row];
    for (int first = 0; !is_empty(&left);) {
        while (!left.rows[first]) first++;
        int block = hex_chunk_block(chunk, first * CHUNK_X + __builtin_ctz(left.rows[first]));
        hex_mask cells = left;
        keep_equal(&cells, chunk->planes[HEX_PLANE_BLOCK], block);
        keep_equal(&cells, chunk->planes[HEX_PLANE_BLOCK_HIGH], block >> 8);
        for (int row = 0; row < CHUNK_ROWS; row++) left.rows[row] &= ~cells.rows[row];
        const hex_chain *chain = hex_chain_of(visit->sim, block);
        if (chain) run_chain(job, chain, &cells);
    }
}

static void drop_requests(hex_activity *self) {
    self->has_intents = false;
    self->calls.count = self->writes.count = 0;
    self->listed_chunks = self->wide_chunks = self->claimed_chunks = 0;
    self->faulty = false;
}

void ISA(hex_defer)(const hex_visit *visit) {
    drop_requests(visit->self);
    bool near_change = false;
    for (int which = 0; which < AROUND; which++)
        near_change |= visit->around[which] && visit->around[which]->has_changed;
    if (!near_change) return;
    decider job;
    job.reader.visit = visit;
    job.known_reaches = 0;
    hex_add_overdue(visit->self, stale_cells(&job, visit->sim->reach));
}

void ISA(hex_decide)(const hex_visit *visit) {
    hex_activity *self = visit->self;
    drop_requests(self);

    decider job;
    job.reader = (hex_reader){.visit = visit, .varied = ISA(hex_varied_planes)(visit)};
    job.known_reaches = 0;
    job.restless = (hex_mask){0};
    run_chains(&job);
    if (self->faulty) return;

    self->restless = job.restless;
    self->has_restless = !is_empty(&job.restless);
    self->claimed_chunks = self->wide_chunks | (self->has_intents ? hex_mask_spill(&self->claims, 1) : 0);
}
