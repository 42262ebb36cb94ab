/* Calls a rule's row kernel on the rows that hold its cells, and copies in what it asks to read. */
#include "tick/vector/passes.h"

_Static_assert((int)HEX_RUN_ == (int)CHUNK_X, "a run is one of a chunk's rows");

typedef struct kernel_job {
    hex_batch_ batch; /* first, so that the callbacks can find the rest */
    hex_turn *turn;
    hex_reader *reader;
    uint32_t layers; /* those with a run */
    bool is_first_version;
    void (*variant)(hex_batch_ *batch);
} kernel_job;

/* A plane that a later release may add reads as the last. */
static int stored_plane(int plane) { return HEX_MIN(plane, CHUNK_PLANES - 1); }

static void read_for_kernel(kernel_job *job, int plane, uint32_t layers, bool far) {
    hex_guard *guard = job->turn->guard;
    if ((unsigned)plane >= (job->is_first_version ? HEX_PLANE_LIMIT_ : HEX_ALL_PLANES))
        abort(); /* the kernel's fault, and caught as such */
    const int caller = guard->place;
    guard->place = caller == HEX_IN_RULE ? HEX_IN_SERVICE : caller;
    if (plane < HEX_PLANE_LIMIT_)
        job->batch.planes[plane] = ISA(hex_read_plane)(job->reader, stored_plane(plane), layers, far);
    else
        ISA(hex_derive_plane)(job->reader, plane, job->turn->block, layers, far);
    guard->place = caller;
}

/* A kernel that looks at what is next to one row does so for most. Anything else it may need in few layers. */
static void fetch_layer(hex_batch_ *batch, int plane, int y, bool far) {
    kernel_job *job = (kernel_job *)batch;
    const bool common = !far && (plane == HEX_PLANE_BLOCK || plane == HEX_PLANE_GIVES_WAY_);
    read_for_kernel(job, plane, 1U << (y + RIM) | (common ? job->layers : 0), far);
}

/* The next two serve kernels of version 1. */
static void load_plane(hex_batch_ *batch, int plane) {
    kernel_job *job = (kernel_job *)batch;
    const int reach = job->turn->rule->reach;
    read_for_kernel(job, plane, widen_bits(job->layers, reach), reach > 1);
}

static void edit_plane(hex_batch_ *batch, int plane) {
    const kernel_job *job = (const kernel_job *)batch;
    load_plane(batch, plane);
    job->turn->guard->place = HEX_IN_SERVICE;
    uint8_t *edits = batch->edits[plane] = job->reader->visit->scratch->edits[stored_plane(plane)];
    for (int32_t run = 0; run < batch->run_count; run++, edits += CHUNK_X) {
        memcpy(edits, batch->planes[plane] + batch->runs[run].start, CHUNK_X);
        batch->edited[run] |= (uint16_t)(1U << plane);
    }
    job->turn->guard->place = HEX_IN_RULE;
}

static void list_runs(kernel_job *job) {
    const hex_visit *visit = job->reader->visit;
    const hex_run_ *all = visit->scratch->all_runs;
    uint16_t rows[CHUNK_Y], everywhere = UINT16_MAX;
    job->layers = ISA(hex_rows_of)(job->turn->cells, rows);
    for (int y = 0; y < CHUNK_Y; y++) everywhere &= rows[y];
    job->batch.runs = all;
    job->batch.run_count = CHUNK_ROWS;
    if (everywhere == UINT16_MAX && !job->is_first_version) return;

    hex_run_ *run = visit->scratch->runs;
    job->batch.runs = run;
    for (int y = 0; y < CHUNK_Y; y++, all += CHUNK_Z) {
        if (rows[y] == UINT16_MAX)
            run = (hex_run_ *)memcpy(run, all, CHUNK_Z * sizeof *run) + CHUNK_Z;
        else
            FOR_BITS (z, rows[y]) *run++ = all[z];
    }
    job->batch.run_count = (int32_t)(run - visit->scratch->runs);
}

static void prepare_first_version(kernel_job *job) {
    hex_batch_ *batch = &job->batch;
    for (int32_t run = 0; run < batch->run_count; run++)
        job->reader->visit->scratch->runs[run].draw_counter += batch->draw_counter;
    memset(batch->planes, 0, sizeof batch->planes);
    memset(batch->edits, 0, sizeof batch->edits);
    memset(batch->edited, 0, CHUNK_ROWS * sizeof *batch->edited);
    load_plane(batch, HEX_PLANE_BLOCK);
}

static void prepare_second_version(kernel_job *job) {
    const hex_visit *visit = job->reader->visit;
    hex_batch_ *batch = &job->batch;
#pragma GCC unroll 16
    for (int plane = 0; plane < HEX_PLANE_LIMIT_; plane++) {
        batch->planes[plane] = visit->scratch->windows[stored_plane(plane)];
        batch->edits[plane] = visit->scratch->edits[stored_plane(plane)];
    }
    batch->derived = (const uint8_t *)visit->scratch->derived;
    batch->derived_stride = WINDOW_ROOM;
    batch->ready = job->reader->ready;
    /* These were derived for another block, if at all. */
    for (int plane = HEX_PLANE_GIVES_WAY_; plane <= HEX_PLANE_DENSER_; plane++)
        batch->ready[plane][false] = batch->ready[plane][true] = 0;
}

static void prepare(kernel_job *job, hex_turn *turn, hex_reader *reader) {
    const hex_visit *visit = reader->visit;
    const hex_kernel *kernel = turn->rule->kernel;
    job->turn = turn;
    job->reader = reader;
    job->is_first_version = kernel->version == 1;

    hex_batch_ *batch = &job->batch;
    batch->site = &turn->site;
    batch->stride_r = WINDOW_ROW;
    batch->stride_up = WINDOW_LAYER;
    batch->origin = visit->self->origin;
    batch->actions = visit->scratch->actions;
    batch->load = load_plane;
    batch->edit = edit_plane;
    batch->fetch = fetch_layer;
    batch->cells = turn->cells->rows;
    batch->edited = visit->scratch->edited;
    batch->draw_counter = hex_draw_counter(turn->stream, batch->origin);
    batch->block = turn->block;
    batch->yield = UINT8_MAX;
    for (int i = 0; i < 2; i++) batch->soon[i] = visit->ahead.planes[i] ? visit->ahead.planes[i] : batch->actions;
    ISA(hex_find_layers)(reader);
    for (int plane = 0; plane < HEX_PLANE_LIMIT_; plane++)
        batch->layers[plane] = &reader->layers[stored_plane(plane)][1];
    list_runs(job);
    if (job->is_first_version)
        prepare_first_version(job);
    else
        prepare_second_version(job);
}

static void call_kernel(void *context) {
    kernel_job *job = context;
    job->turn->guard->place = job->turn->rule->is_hosts ? HEX_IN_HOST : HEX_IN_RULE;
    job->variant(&job->batch);
    job->turn->guard->place = HEX_IN_HOST;
}

/* A fault is laid at the first of the rule's cells in the batch. */
static bool run_kernel(kernel_job *job) {
    hex_turn *turn = job->turn;
    const int row = job->batch.runs->tag;
    turn->site.position_ =
        hex_visit_point(turn->visit, hex_cell_place(row * CHUNK_X + __builtin_ctz(turn->cells->rows[row])));
    return hex_turn_guard(turn, "its row kernel", call_kernel, job);
}

static void find_faulty_row(kernel_job *job) {
    const hex_run_ *end = job->batch.runs + job->batch.run_count;
    for (job->batch.run_count = 1; job->batch.runs < end && run_kernel(job);) job->batch.runs++;
}

const hex_mask *ISA(hex_turn_kernel)(hex_turn *turn, hex_reader *reader, hex_mask *left) {
    const hex_engine *engine = &reader->visit->sim->engine;
    if (!turn->rule->kernel || !engine->row_kernels || ISA(hex_sees_high_ids)(reader)) return turn->cells;
    kernel_job job;
    job.variant = NULL;
    for (int variant = (int)engine->simd; variant >= 0 && !job.variant; variant--)
        job.variant = turn->rule->kernel->variants[variant];
    if (!job.variant) return turn->cells;
    prepare(&job, turn, reader);
    if (!run_kernel(&job)) {
        if (turn->guard->mishap.kind != HEX_HUNG) find_faulty_row(&job);
        return NULL;
    }

    /* A kernel looks at every branch for every cell. Whether a cell's own call is at fault is for `execute` to say. */
    if (turn->site.flags_ > HEX_RESTLESS_) return turn->cells;
    return job.batch.yield && ISA(hex_take_actions)(turn, &job.batch, left) ? left : NULL;
}
