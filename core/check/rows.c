/* Compares each variant of a row kernel with `execute`, cell by cell. */
#include "check/bench.h"

enum { ACT_DIRECTION = 0x0f, ACT_KIND = 0x30 };

typedef struct rows_job {
    hex_batch_ batch; /* first, so that the callbacks can find the rest */
    const hex_patch *patch;
    hex_run_ run;
    uint8_t *planes[CHUNK_PLANES];
    uint8_t actions[HEX_RUN_], edits[CHUNK_PLANES][HEX_RUN_];
} rows_job;

static void load_plane(hex_batch_ *batch, int plane) {
    rows_job *job = (rows_job *)batch;
    const int byte = HEX_MIN(plane, CHUNK_PLANES - 1);
    if (!job->planes[byte]) {
        const int32_t count = job->patch->count;
        uint8_t *bytes = job->planes[byte] = hex_new((size_t)count, 1);
        for (int32_t i = 0; i < count; i++) bytes[i] = (uint8_t)(job->patch->cells[i] >> 8 * byte);
    }
    batch->planes[plane] = job->planes[byte];
}

static void edit_plane(hex_batch_ *batch, int plane) {
    rows_job *job = (rows_job *)batch;
    load_plane(batch, plane);
    batch->edits[plane] =
        memcpy(job->edits[HEX_MIN(plane, CHUNK_PLANES - 1)], batch->planes[plane] + job->run.start, HEX_RUN_);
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
        hex_set(site, HEX_HERE, hex_cell_from_bits(here[hex_patch_step(job->patch, toward)]));
        hex_set(site, toward, hex_cell_from_bits(*here));
    } else if ((action & ACT_KIND) == HEX_ACT_PUT_) {
        uint8_t bytes[sizeof(hex_cell)];
        hex_cell cell;
        memcpy(bytes, here, sizeof bytes);
        for (int plane = 0; plane < CHUNK_PLANES; plane++)
            if (job->batch.edits[plane]) bytes[plane] = job->batch.edits[plane][lane];
        memcpy(&cell, bytes, sizeof cell);
        hex_set(site, HEX_HERE, cell);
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

static bool compare_variant(const hex_round *round, rows_job *job, int variant) {
    hex_caller *caller = round->caller;
    hex_point first = {-1, -1, -1};
    hex_enter(round->bench, HEX_STAGE_KERNEL + variant);
    for (size_t i = 0; i < round->count; i++) {
        const hex_point at = round->cells[i], start = {at.x / HEX_RUN_ * HEX_RUN_, at.y, at.z};
        if (!hex_same_point(start, first)) {
            job->batch.origin = first = start;
            job->run = (hex_run_){.start = hex_patch_index(job->patch, start),
                                  .draw_counter = hex_draw_counter(caller->stream, start)};
            memset(job->batch.edits, 0, sizeof job->batch.edits);
            caller->site.flags_ = 0;
            hex_move_to(round->bench, at);
            caller->rule->kernel->variants[variant](&job->batch);
            if (caller->site.flags_ & HEX_PAST_REACH_)
                return hex_flag(round->bench, HEX_FLAW_REACH, "has a row kernel that reads past its reach of %d",
                                caller->reach);
            if (caller->site.flags_ > HEX_RESTLESS_)
                return hex_flag(round->bench, HEX_FLAW_MISUSE, "has a row kernel that reads an undeclared parameter");
        }
        translate(job, &caller->site, at.x - start.x);
        if (hex_caller_settle(caller, at) != round->digests[i]) return flag_disagreement(round, at, variant);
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

    rows_job job = {.patch = patch};
    job.batch =
        (hex_batch_){&round->caller->site, &job.run,          1, patch->row, patch->layer, .actions = job.actions,
                     .load = load_plane,   .edit = edit_plane};
    load_plane(&job.batch, HEX_PLANE_BLOCK);
    bool sound = true;
    for (int variant = 0; sound && variant <= (int)hex_simd_available(HEX_SIMD_AUTO); variant++)
        sound = !kernel->variants[variant] || compare_variant(round, &job, variant);
    for (int plane = 0; plane < CHUNK_PLANES; plane++) free(job.planes[plane]);
    return sound;
}
