/* Compares each variant of a row kernel with `execute`, cell by cell. */
#include "check/bench.h"
#include "tick/tables.h"

enum { ACT_DIRECTION = 0x0f, ACT_KIND = 0x30 };

typedef struct rows_job {
    hex_batch_ batch; /* first, so that the callbacks can find the rest */
    const hex_patch *patch;
    hex_run_ run;
    uint32_t cells;
    uint16_t edited;
    uint8_t *planes[CHUNK_PLANES];
    const uint8_t *layers[CHUNK_PLANES][3];
    uint8_t actions[HEX_RUN_], edits[CHUNK_PLANES][HEX_RUN_];
    hex_tables tables;
    const hex_registry *registry;
    uint8_t *derived;
    uint32_t ready[HEX_ALL_PLANES][2];
} rows_job;

static int stored_plane(int plane) { return HEX_MIN(plane, CHUNK_PLANES - 1); }

/* These two serve kernels of version 1. */
static void load_plane(hex_batch_ *batch, int plane) {
    batch->planes[plane] = ((rows_job *)batch)->planes[stored_plane(plane)];
}

static void edit_plane(hex_batch_ *batch, int plane) {
    rows_job *job = (rows_job *)batch;
    load_plane(batch, plane);
    batch->edits[plane] = memcpy(job->edits[stored_plane(plane)], batch->planes[plane] + job->run.start, HEX_RUN_);
    job->edited |= (uint16_t)(1U << plane);
}

/* Derives what the one run can reach of a layer. */
static void fetch_layer(hex_batch_ *batch, int plane, int y, bool far) {
    rows_job *job = (rows_job *)batch;
    if (plane < HEX_PLANE_PHASE_ || plane >= HEX_ALL_PLANES) abort(); /* the kernel's fault, and caught as such */
    const hex_table *table = hex_table_for(&job->tables, job->registry, plane, batch->block);
    uint8_t *bytes = job->derived + (plane - HEX_PLANE_PHASE_) * batch->derived_stride;
    const int32_t start = job->run.start + y * batch->stride_up,
                  rim = (far ? HEX_MAX_REACH : 1) * batch->stride_r + HEX_MAX_REACH;
    for (int32_t at = HEX_MAX(start - rim, 0); at < HEX_MIN(start + HEX_RUN_ + rim, job->patch->count); at++)
        bytes[at] = table->bytes[job->planes[HEX_PLANE_BLOCK][at]];
    job->ready[plane][far] |= 1U << (y + HEX_MAX_REACH);
}

static rows_job *create_job(const hex_round *round) {
    const hex_patch *patch = round->bench->patch;
    rows_job *job = hex_new(1, sizeof *job);
    job->patch = patch;
    job->registry = round->caller->subject->registry;
    job->derived = hex_new(HEX_ALL_PLANES - HEX_PLANE_PHASE_, (size_t)patch->count);
    job->batch = (hex_batch_){.site = &round->caller->site,
                              .runs = &job->run,
                              .run_count = 1,
                              .stride_r = patch->row,
                              .stride_up = patch->layer,
                              .actions = job->actions,
                              .load = load_plane,
                              .edit = edit_plane,
                              .cells = &job->cells,
                              .ready = job->ready,
                              .fetch = fetch_layer,
                              .derived = job->derived,
                              .derived_stride = patch->count,
                              .edited = &job->edited,
                              .soon = {job->actions, job->actions}};
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        uint8_t *bytes = job->planes[plane] = hex_new((size_t)patch->count, 1);
        for (int32_t i = 0; i < patch->count; i++) bytes[i] = (uint8_t)(patch->cells[i] >> 8 * plane);
    }
    for (int plane = 0; plane < HEX_PLANE_LIMIT_; plane++) {
        load_plane(&job->batch, plane);
        job->batch.layers[plane] = &job->layers[stored_plane(plane)][1];
    }
    memset(job->ready, 0xff, HEX_PLANE_LIMIT_ * sizeof *job->ready);
    return job;
}

static hex_point start_of_run(hex_point at) { return (hex_point){at.x / HEX_RUN_ * HEX_RUN_, at.y, at.z}; }

/* Makes the batch of the round's cells, from `first` on, that have that one's run and block. */
static void aim(rows_job *job, const hex_round *round, size_t first) {
    hex_batch_ *batch = &job->batch;
    batch->origin = start_of_run(round->cells[first]);
    batch->block = hex_patch_get(job->patch, round->cells[first]).block;
    job->run = (hex_run_){.start = hex_patch_index(job->patch, batch->origin),
                          .draw_counter = hex_draw_counter(round->caller->stream, batch->origin)};
    job->cells = job->edited = 0;
    for (size_t i = first; i < round->count && hex_same_point(start_of_run(round->cells[i]), batch->origin); i++)
        if (hex_patch_get(job->patch, round->cells[i]).block == batch->block)
            job->cells |= 1U << round->cells[i].x % HEX_RUN_;
    const bool edits_on_demand = round->caller->rule->kernel->version == 1;
    for (int plane = 0; plane < HEX_PLANE_LIMIT_; plane++)
        batch->edits[plane] = edits_on_demand ? NULL : job->edits[stored_plane(plane)];
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        for (int up = -1; up <= 1; up++)
            job->layers[plane][up + 1] = &job->planes[plane][job->run.start + up * job->patch->layer];
    memset(job->ready + HEX_PLANE_PHASE_, 0, (HEX_ALL_PLANES - HEX_PLANE_PHASE_) * sizeof *job->ready);
}

/* Puts a lane's action into the site, as the requests that `execute` would make for it. */
static void translate(const rows_job *job, hex_site *site, int lane) {
    const uint64_t *here = &job->patch->cells[job->run.start + lane];
    const uint8_t action = job->actions[lane];
    const hex_offset toward = hex_toward(action & ACT_DIRECTION);
    site->request_count_ = 0;
    site->flags_ = action >= HEX_ACT_RESTLESS_ ? HEX_RESTLESS_ : 0;
    if ((action & ACT_KIND) == HEX_ACT_SWAP_) {
        hex_swap(site, toward);
    } else if ((action & ACT_KIND) == HEX_ACT_TRADE_) {
        hex_trade_places(site, toward);
    } else if ((action & ACT_KIND) == HEX_ACT_PUT_) {
        uint8_t bytes[sizeof(hex_cell)];
        hex_cell cell;
        memcpy(bytes, here, sizeof bytes);
        for (int plane = 0; plane < CHUNK_PLANES; plane++)
            if (job->edited >> plane & 1) bytes[plane] = job->edits[plane][lane];
        memcpy(&cell, bytes, sizeof cell);
        if (toward == HEX_HERE)
            hex_set(site, HEX_HERE, cell);
        else
            hex_move(site, toward, cell);
    }
}

static bool flag_disagreement(const hex_round *round, hex_point at, int variant) {
    hex_finding *finding = &round->bench->ledger->finding;
    const bool wrote = round->caller->result.store_count;
    hex_move_to(round->bench, at);
    finding->details[1] = hex_describe_result(round->caller, "the kernel");
    hex_caller_call(round->caller, at);
    finding->details[0] = hex_describe_result(round->caller, "execute");
    return hex_flag(round->bench, HEX_FLAW_KERNEL, "has a row kernel (%s) that disagrees with execute%s",
                    hex_simd_names[variant],
                    wrote || round->caller->result.store_count ? "" : " on whether the cell may sleep");
}

/* Compares the cells of the batch that begins with the round's cell `first`. */
static bool compare_batch(const hex_round *round, rows_job *job, int variant, size_t first) {
    hex_caller *caller = round->caller;
    caller->site.flags_ = 0;
    hex_move_to(round->bench, round->cells[first]);
    caller->rule->kernel->variants[variant](&job->batch);
    if (caller->site.flags_ & HEX_PAST_REACH_)
        return hex_flag(round->bench, HEX_FLAW_REACH, "has a row kernel that reads past its reach of %d",
                        caller->reach);
    if (caller->site.flags_ > HEX_RESTLESS_)
        return hex_flag(round->bench, HEX_FLAW_MISUSE, "has a row kernel that reads an undeclared parameter");
    for (size_t i = first; i < round->count && hex_same_point(start_of_run(round->cells[i]), job->batch.origin); i++) {
        const hex_point at = round->cells[i];
        const int lane = at.x % HEX_RUN_;
        if (!(job->cells >> lane & 1) || (job->actions[lane] & HEX_ACT_EXECUTE_) == HEX_ACT_EXECUTE_) continue;
        translate(job, &caller->site, lane);
        if (hex_caller_settle(caller, at) != round->digests[i]) return flag_disagreement(round, at, variant);
    }
    return true;
}

static bool compare_variant(const hex_round *round, rows_job *job, int variant) {
    uint32_t compared = 0; /* of the run */
    hex_enter(round->bench, HEX_STAGE_KERNEL + variant);
    for (size_t i = 0; i < round->count; i++) {
        if (!hex_same_point(start_of_run(round->cells[i]), job->batch.origin)) compared = 0;
        if (compared >> round->cells[i].x % HEX_RUN_ & 1) continue;
        aim(job, round, i);
        if (!compare_batch(round, job, variant, i)) return false;
        compared |= job->cells;
    }
    round->bench->ledger->totals.kernels |= 1U << variant;
    return true;
}

bool hex_test_kernel(const hex_round *round) {
    const hex_kernel *kernel = round->caller->rule->kernel;
    const hex_patch *patch = round->bench->patch;
    if (!kernel) return true;
    /* The engine calls no kernel near such a block. */
    FOR_PATCH (at, patch)
        if (hex_patch_get(patch, at).block > UINT8_MAX) return true;

    rows_job *job = create_job(round);
    bool sound = true;
    for (int variant = 0; sound && variant <= (int)hex_simd_available(HEX_SIMD_AUTO); variant++)
        sound = !kernel->variants[variant] || compare_variant(round, job, variant);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) free(job->planes[plane]);
    free(job->derived);
    free(job);
    return sound;
}
