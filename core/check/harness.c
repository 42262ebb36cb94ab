/* Runs one test in a child process, and records a crash or a hang there as a flaw. */
#include "check/harness.h"

#include <unistd.h>

typedef struct test_job {
    const hex_harness *harness;
    void (*work)(void *context);
    void *context;
} test_job;

static void run_instrumented(void *context) {
    const test_job *task = context;
    hex_instrument_on(task->harness);
    task->work(task->context);
}

static void blame(const hex_harness *harness, hex_sandbox_end end, const hex_error *how) {
    hex_finding *finding = &harness->results->finding;
    const int variant = finding->stage - HEX_STAGE_KERNEL;
    hex_error where = {"in execute"};
    if (finding->stage == HEX_STAGE_HOST) hex_error_set(&where, "between its calls, so it may have damaged memory");
    if (finding->stage == HEX_STAGE_THREADS) hex_error_set(&where, "in execute, as several threads made calls");
    if (variant >= 0 && variant < HEX_SIMD_AUTO)
        hex_error_set(&where, "in its row kernel (%s)", hex_simd_names[variant]);
    if (end == HEX_SANDBOX_NOT_STARTED)
        (void)hex_flag(harness, HEX_FLAW_LOAD, "%s", how->text);
    else if (end == HEX_SANDBOX_HUNG)
        (void)hex_flag(harness, HEX_FLAW_HANG, "hung %s (past the time limit of %g s)", where.text,
                       harness->subject->time_limit);
    else
        (void)hex_flag(harness, HEX_FLAW_CRASH, "%s %s", how->text, where.text);
}

hex_flaw hex_harness_run(const hex_harness *harness, void (*work)(void *context), void *context, double limit) {
    hex_finding *finding = &harness->results->finding;
    test_job task = {harness, work, context};
    const hex_sandbox sandbox = {run_instrumented,       &task, &harness->results->heartbeat,
                                 harness->own_heartbeat, limit, STDERR_FILENO};
    hex_error how;
    *finding = (hex_finding){0};
    const hex_sandbox_end end = hex_sandbox_run(sandbox, &how);
    if (end != HEX_SANDBOX_FINISHED && !finding->flaw) blame(harness, end, &how);
    finding->placed = finding->flaw && finding->stage != HEX_STAGE_HOST;
    return finding->flaw;
}
