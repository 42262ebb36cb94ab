/* Runs one test in a child process, and records a crash or a hang there as a flaw. */
#include "check/harness.h"

#include <unistd.h>

typedef struct errand {
    const hex_harness *harness;
    void (*work)(void *context);
    void *context;
} errand;

static void run_errand(void *context) {
    const errand *task = context;
    hex_instrument_on(task->harness);
    task->work(task->context);
}

static void blame(const hex_harness *harness, hex_end end, const hex_error *how) {
    hex_finding *finding = &harness->results->finding;
    const int variant = finding->stage - HEX_STAGE_KERNEL;
    hex_error where = {"in execute"};
    if (finding->stage == HEX_STAGE_HOST) hex_error_set(&where, "between its calls, so it may have damaged memory");
    if (finding->stage == HEX_STAGE_THREADS) hex_error_set(&where, "in execute, as several threads made calls");
    if (variant >= 0 && variant < HEX_SIMD_AUTO)
        hex_error_set(&where, "in its row kernel (%s)", hex_simd_names[variant]);
    if (end == HEX_END_UNBORN)
        (void)hex_flag(harness, HEX_FLAW_LOAD, "%s", how->text);
    else if (end == HEX_END_STALLED)
        (void)hex_flag(harness, HEX_FLAW_HANG, "hung %s (past the time limit of %g s)", where.text,
                       harness->subject->time_limit);
    else
        (void)hex_flag(harness, HEX_FLAW_CRASH, "%s %s", how->text, where.text);
}

hex_flaw hex_harness_run(const hex_harness *harness, void (*work)(void *context), void *context, double limit) {
    hex_finding *finding = &harness->results->finding;
    errand task = {harness, work, context};
    const hex_fork child = {run_errand, &task,        &harness->results->heartbeat, harness->own_heartbeat,
                            limit,      STDERR_FILENO};
    hex_error how;
    *finding = (hex_finding){0};
    const hex_end end = hex_fork_run(child, &how);
    if (end != HEX_END_FINISHED && !finding->flaw) blame(harness, end, &how);
    finding->placed = finding->flaw && finding->stage != HEX_STAGE_HOST;
    return finding->flaw;
}
