/* Calls a rule's row kernel, and turns what it yields into intents. */
#include "tick/vector/passes.h"

_Static_assert((int)HEX_RUN_ == (int)CHUNK_X, "a run is one of a chunk's rows");

typedef struct kernel_job {
    hex_batch_ batch; /* first, so that the callbacks can find the rest */
    hex_reader *reader;
    uint32_t layers;
    hex_guard *guard;
    void (*variant)(hex_batch_ *batch);
} kernel_job;

static size_t row_of(const hex_run_ *run) { return (size_t)run->tag; }

static void load_plane(hex_batch_ *batch, int plane) {
    const kernel_job *job = (const kernel_job *)batch;
    if ((unsigned)plane >= HEX_PLANE_LIMIT_) abort(); /* the kernel's fault, and caught as such */
    const int caller = job->guard->place;
    job->guard->place = caller == HEX_IN_RULE ? HEX_IN_SERVICE : caller;
    batch->planes[plane] = ISA(hex_read_plane)(job->reader, HEX_MIN(plane, CHUNK_PLANES - 1), job->layers);
    job->guard->place = caller;
}

static void edit_plane(hex_batch_ *batch, int plane) {
    const kernel_job *job = (const kernel_job *)batch;
    load_plane(batch, plane);
    job->guard->place = HEX_IN_SERVICE;
    uint8_t *edits = batch->edits[plane] = job->reader->visit->worker->edits[HEX_MIN(plane, CHUNK_PLANES - 1)];
    for (int32_t run = 0; run < batch->run_count; run++, edits += CHUNK_X)
        memcpy(edits, batch->planes[plane] + batch->runs[run].start, CHUNK_X);
    job->guard->place = HEX_IN_RULE;
}

static void list_runs(kernel_job *job, const hex_turn *turn) {
    const hex_visit *visit = job->reader->visit;
    const uint32_t first = hex_draw_counter(turn->stream, visit->self->origin);
    const hex_run_ *all = visit->sim->runs;
    hex_run_ *run = visit->worker->runs;
    uint16_t rows[CHUNK_Y];
    job->layers = widen_bits(ISA(hex_rows_of)(&turn->cells, rows), turn->rule->reach);
    for (int y = 0; y < CHUNK_Y; y++, all += CHUNK_Z)
        FOR_BITS (z, rows[y]) {
            *run = all[z];
            run++->draw_counter = first + all[z].draw_counter;
        }
    job->batch.run_count = (int32_t)(run - visit->worker->runs);
}

/* Lists the new values of a run's cells. Returns those whose calls are not cancelled. */
static uint32_t list_puts(const kernel_job *job, const hex_turn *turn, int32_t run, uint32_t lanes) {
    const hex_visit *visit = job->reader->visit;
    int row = (int)row_of(&job->batch.runs[run]);
    uint32_t asking = 0;
    FOR_BITS (x, lanes) {
        int cell = row * CHUNK_X + (int)x;
        hex_request_ request = {.target = HEX_HERE, .kind = HEX_ASK_SET_};
        for (int plane = 0; plane < CHUNK_PLANES; plane++) {
            const uint8_t *edits = job->batch.edits[plane];
            uint8_t byte = edits ? edits[run * CHUNK_X + x] : hex_chunk_byte(visit->chunks[AROUND_SELF], plane, cell);
            request.value |= (uint64_t)byte << 8 * plane;
        }
        bool allowed = turn->allowed.rows[row] >> x & 1;
        asking |= (uint32_t)hex_list_call(visit, cell, turn->rule->priority, &request, 1, allowed) << x;
    }
    return asking;
}

/* Turns the exchanges with the outside into nothing, but leaves their cells as restless as they were. */
static void cancel_at_edges(const kernel_job *job) {
    const hex_visit *visit = job->reader->visit;
    const hex_point size = visit->sim->world->grid.size, origin = visit->self->origin;
    const bool at_x_edge = origin.x == 0 || origin.x + CHUNK_X >= size.x;
    if (!at_x_edge && origin.y > 0 && origin.y + CHUNK_Y < size.y && origin.z > 0 && origin.z + CHUNK_Z < size.z)
        return;
    const uint8_t *blocks = job->batch.planes[HEX_PLANE_BLOCK];
    uint8_t *actions = job->batch.actions;
    for (const hex_run_ *run = job->batch.runs, *end = run + job->batch.run_count; run < end;
         run++, actions += CHUNK_X) {
        hex_point at = {origin.x, origin.y + run->y, origin.z + run->z};
        if (!at_x_edge && at.y > 0 && at.y < size.y - 1 && at.z > 0 && at.z < size.z - 1) continue;
        FOR_LANES (x) {
            hex_lanes action = load(actions + x), outside = hex_lanes_of(HEX_OUTSIDE);
            vicinity near;
            for (int direction = HEX_STILL; direction <= HEX_TO_DOWN; direction++)
                near.toward[direction] = load(blocks + run->start + x + step_toward(direction));
            hex_lanes leaves = (pull(near, action) == outside) & ((action & INTENT_DIRECTION) > 0);
            store(actions + x, hex_select(leaves, action & HEX_ACT_RESTLESS_, action));
        }
    }
}

/* What a kernel's actions come to, as masks. */
typedef struct yield {
    hex_mask restless, exchanging, putting;
} yield;

static void sort_actions(const kernel_job *job, yield *found) {
    const uint8_t *actions = job->batch.actions;
    const hex_run_ *runs = job->batch.runs;
    for (int32_t run = 0, count = job->batch.run_count; run < count; run++, actions += CHUNK_X) {
        uint32_t restless = 0, exchanging = 0, putting = 0;
        FOR_LANES (x) {
            hex_lanes action = load(actions + x);
            restless |= to_bits(action >= HEX_ACT_RESTLESS_) << x;
            exchanging |= to_bits((action & INTENT_DIRECTION) > 0) << x;
            putting |= to_bits((action & INTENT_KIND) == INTENT_LISTED) << x;
        }
        size_t row = row_of(&runs[run]);
        if (row % CHUNK_Z == 0) fetch_layer_ahead(job->reader->visit, (int)(row / CHUNK_Z));
        found->restless.rows[row] = restless;
        found->exchanging.rows[row] = exchanging;
        found->putting.rows[row] = putting;
    }
}

static void store_intents(const kernel_job *job, const hex_mask *claims, int32_t priority) {
    const hex_visit *visit = job->reader->visit;
    if (!visit->self->has_intents) hex_begin_intents(visit);
    for (int row = 0; row < CHUNK_ROWS; row++) visit->self->claims.rows[row] |= claims->rows[row];
    uint8_t *intents = visit->self->intents, *priorities = visit->sim->prioritised ? visit->self->priorities : NULL;
    const uint8_t *actions = job->batch.actions;
    const hex_run_ *runs = job->batch.runs;
    for (int32_t run = 0, count = job->batch.run_count; run < count; run++, actions += CHUNK_X)
        FOR_LANES (x) {
            size_t row = row_of(&runs[run]), cell = row * CHUNK_X + (size_t)x;
            hex_lanes claiming = to_mask(claims->rows[row] >> x);
            store(intents + cell,
                  load(intents + cell) | (claiming & load(actions + x) & (INTENT_KIND | INTENT_DIRECTION)));
            if (priorities)
                store(priorities + cell, hex_select(claiming, hex_lanes_of(priority), load(priorities + cell)));
        }
}

static void take_actions(const kernel_job *job, hex_turn *turn) {
    yield found = {0};
    cancel_at_edges(job);
    sort_actions(job, &found);

    hex_mask claims;
    uint32_t any_claim = 0, any_put = 0;
    uint32_t *restrict restless = turn->restless->rows, *restrict untaken = turn->untaken->rows;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        uint32_t cells = turn->cells.rows[row];
        any_claim |= claims.rows[row] = found.exchanging.rows[row] & cells & turn->allowed.rows[row];
        any_put |= found.putting.rows[row] & cells;
        restless[row] |= (found.restless.rows[row] | found.exchanging.rows[row]) & cells;
        untaken[row] &= ~claims.rows[row];
    }
    if (any_claim) store_intents(job, &claims, turn->rule->priority);
    for (int32_t run = 0; any_put && run < job->batch.run_count; run++) {
        size_t row = row_of(&job->batch.runs[run]);
        uint32_t asking = list_puts(job, turn, run, found.putting.rows[row] & turn->cells.rows[row]);
        restless[row] |= asking;
        untaken[row] &= ~(asking & turn->allowed.rows[row]);
    }
}

/* A kernel sees only the low byte of a block's id. */
static bool has_high_ids(const hex_reader *reader) {
    return reader->varied >> HEX_PLANE_BLOCK_HIGH & 1 || reader->visit->chunks[AROUND_SELF]->fill[HEX_PLANE_BLOCK_HIGH];
}

static void call_kernel(void *context) {
    kernel_job *job = context;
    job->guard->place = HEX_IN_RULE;
    job->variant(&job->batch);
    job->guard->place = HEX_IN_HOST;
}

/* A fault is laid at the first of the rule's cells in the batch. */
static bool run_kernel(kernel_job *job, hex_turn *turn) {
    const int row = (int)row_of(job->batch.runs);
    turn->site.position_ =
        hex_visit_point(turn->visit, hex_cell_place(row * CHUNK_X + __builtin_ctz(turn->cells.rows[row])));
    return hex_turn_guard(turn, "its row kernel", call_kernel, job);
}

static void find_faulty_row(kernel_job *job, hex_turn *turn) {
    const hex_run_ *end = job->batch.runs + job->batch.run_count;
    for (job->batch.run_count = 1; job->batch.runs < end && run_kernel(job, turn);) job->batch.runs++;
}

bool ISA(hex_turn_kernel)(hex_turn *turn, hex_reader *reader) {
    const hex_visit *visit = reader->visit;
    const hex_kernel *kernel = turn->rule->kernel;
    if (!kernel || !visit->sim->engine.row_kernels || has_high_ids(reader)) return false;
    kernel_job job = {.reader = reader,
                      .guard = turn->guard,
                      .batch = {.site = &turn->site,
                                .runs = visit->worker->runs,
                                .origin = visit->self->origin,
                                .stride_r = WINDOW_ROW,
                                .stride_up = WINDOW_LAYER,
                                .actions = visit->worker->actions,
                                .load = load_plane,
                                .edit = edit_plane}};
    list_runs(&job, turn);
    load_plane(&job.batch, HEX_PLANE_BLOCK);
    int variant = (int)visit->sim->engine.simd;
    while (!kernel->variants[variant]) variant--;
    job.variant = kernel->variants[variant];
    if (!run_kernel(&job, turn)) {
        if (turn->guard->mishap.kind != HEX_HUNG) find_faulty_row(&job, turn);
        return true;
    }

    /* A kernel looks at every branch for every cell. Whether a cell's own call is at fault is for `execute` to say. */
    if (turn->site.flags_ > HEX_RESTLESS_) return false;
    take_actions(&job, turn);
    return true;
}
