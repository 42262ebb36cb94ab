/* Calls a rule's row kernel, and turns what it yields into intents. */
#include "tick/vector/lanes.h"

typedef struct kernel_job {
    hex_batch_ batch; /* first, so that the callbacks can find the rest */
    hex_reader *reader;
    uint32_t layers;
    uint8_t rows[CHUNK_ROWS]; /* the chunk's row for each run */
} kernel_job;

static void load_plane(hex_batch_ *batch, int plane) {
    const kernel_job *job = (const kernel_job *)batch;
    batch->planes[plane] = ISA(hex_read_plane)(job->reader, HEX_MIN(plane, CHUNK_PLANES - 1), job->layers);
}

static void edit_plane(hex_batch_ *batch, int plane) {
    const kernel_job *job = (const kernel_job *)batch;
    uint8_t *edits = batch->edits[plane] = job->reader->visit->worker->edits[HEX_MIN(plane, CHUNK_PLANES - 1)];
    load_plane(batch, plane);
    for (int32_t run = 0; run < batch->run_count; run++, edits += CHUNK_X)
        memcpy(edits, batch->planes[plane] + batch->runs[run].start, CHUNK_X);
}

static void list_runs(kernel_job *job, const hex_turn *turn) {
    const hex_visit *visit = job->reader->visit;
    uint16_t rows[CHUNK_Y];
    job->layers = widen_bits(ISA(hex_rows_of)(&turn->cells, rows), turn->rule->reach);
    int32_t count = 0;
    for (int y = 0; y < CHUNK_Y; y++) FOR_BITS(z, rows[y]) {
            hex_point at = hex_visit_point(visit, (hex_point){0, y, (int)z});
            visit->worker->runs[count] =
                (hex_run_){hex_window_index(0, y, (int)z), hex_draw_counter(turn->stream, at), at};
            job->rows[count++] = (uint8_t)(y * CHUNK_Z + z);
        }
    job->batch.run_count = count;
}

/* Lists the new values of a run's cells. Returns those whose calls are not cancelled. */
static uint32_t list_puts(const kernel_job *job, const hex_turn *turn, int32_t run, uint32_t lanes) {
    const hex_visit *visit = job->reader->visit;
    int row = job->rows[run];
    uint32_t asking = 0;
    FOR_BITS(x, lanes) {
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

static void take_actions(const kernel_job *job, hex_turn *turn) {
    const hex_visit *visit = job->reader->visit;
    hex_activity *self = visit->self;
    const hex_point size = visit->sim->world->grid.size;
    const bool at_x_edge = self->origin.x == 0 || self->origin.x + CHUNK_X >= size.x;
    const bool prioritised = visit->sim->prioritised;
    const uint8_t *actions = job->batch.actions;
    for (int32_t run = 0; run < job->batch.run_count; run++, actions += CHUNK_X) {
        const hex_run_ *place = &job->batch.runs[run];
        const size_t row = job->rows[run];
        const uint32_t cells = turn->cells.rows[row], allowed = turn->allowed.rows[row];
        bool at_edge = at_x_edge || place->position.y == 0 || place->position.y == size.y - 1 ||
                       place->position.z == 0 || place->position.z == size.z - 1;
        uint32_t restless = 0, exchanging = 0, putting = 0;
        FOR_LANES(x) {
            hex_lanes action = load(actions + x), intent = action & (INTENT_KIND | INTENT_DIRECTION);
            hex_lanes direction = action & INTENT_DIRECTION, exchanges = direction > 0;
            if (at_edge)
                exchanges &= pull(job->batch.planes[HEX_PLANE_BLOCK] + place->start + x, direction) !=
                             hex_lanes_of(HEX_OUTSIDE);
            restless |= to_bits(action >= HEX_ACT_RESTLESS_) << x;
            putting |= to_bits(intent == INTENT_LISTED) << x;
            uint32_t moving = to_bits(exchanges) & cells >> x, claiming = moving & allowed >> x;
            exchanging |= moving << x;
            if (!claiming) continue;

            if (!self->has_intents) hex_begin_intents(visit);
            hex_lanes claims = to_mask(claiming);
            size_t cell = row * CHUNK_X + (size_t)x;
            store(self->intents + cell, load(self->intents + cell) | (claims & intent));
            if (prioritised)
                store(self->priorities + cell,
                      hex_select(claims, hex_lanes_of(turn->rule->priority), load(self->priorities + cell)));
            self->claims.rows[row] |= claiming << x;
        }
        uint32_t asking = exchanging | (putting & cells ? list_puts(job, turn, run, putting & cells) : 0);
        turn->restless->rows[row] |= (restless & cells) | asking;
        turn->untaken->rows[row] &= ~(asking & allowed);
    }
}

/* A kernel sees only the low byte of a block's id. */
static bool has_high_ids(const hex_reader *reader) {
    return reader->varied >> HEX_PLANE_BLOCK_HIGH & 1 || reader->visit->chunks[AROUND_SELF]->fill[HEX_PLANE_BLOCK_HIGH];
}

bool ISA(hex_turn_kernel)(hex_turn *turn, hex_reader *reader) {
    const hex_visit *visit = reader->visit;
    const hex_kernel *kernel = turn->rule->kernel;
    if (!kernel || !visit->sim->engine.row_kernels || has_high_ids(reader)) return false;
    kernel_job job = {.reader = reader,
                      .batch = {.site = &turn->site,
                                .runs = visit->worker->runs,
                                .run_length = CHUNK_X,
                                .stride_r = WINDOW_ROW,
                                .stride_up = WINDOW_LAYER,
                                .actions = visit->worker->actions,
                                .load = load_plane,
                                .edit = edit_plane}};
    list_runs(&job, turn);
    load_plane(&job.batch, HEX_PLANE_BLOCK);
    int variant = (int)visit->sim->engine.simd;
    while (!kernel->variants[variant]) variant--;
    kernel->variants[variant](&job.batch);

    /* A kernel looks at every branch for every cell. Whether a cell's own call is at fault is for `execute` to say. */
    if (turn->site.flags_ > HEX_RESTLESS_) return false;
    take_actions(&job, turn);
    return true;
}
