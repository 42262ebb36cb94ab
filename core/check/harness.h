/* What the runner shares with its children, and the tests that they run. Private to core/check. */
#ifndef HEX_CHECK_HARNESS_H
#define HEX_CHECK_HARNESS_H

#include "check/call.h"

typedef enum hex_flaw {
    HEX_NO_FLAW,
    HEX_FLAW_LOAD,
    HEX_FLAW_CRASH,
    HEX_FLAW_HANG,
    HEX_FLAW_SLOW,
    HEX_FLAW_REACH,
    HEX_FLAW_MISUSE,
    HEX_FLAW_STATE,
    HEX_FLAW_KERNEL,
    HEX_FLAW_FILTER,
    HEX_FLAW_ENGINE
} hex_flaw;

/* Whose code a child is running. HEX_STAGE_KERNEL + n is the kernel's variant for instruction set n. */
typedef enum hex_check_stage { HEX_STAGE_HOST, HEX_STAGE_EXECUTE, HEX_STAGE_THREADS, HEX_STAGE_KERNEL } hex_check_stage;

/* What went wrong, and where. A child keeps the location up to date, so that it is known after a crash. */
typedef struct hex_finding {
    volatile int32_t stage, rule, world;
    volatile hex_point at;
    bool placed; /* `rule` and `at` are valid */
    hex_flaw flaw;
    uintptr_t code; /* the plugin's instruction at which it crashed, or 0 */
    hex_error text, details[2];
} hex_finding;

typedef struct hex_totals {
    int32_t worlds;
    uint64_t calls, writes;
    uint32_t kernels; /* a bit for each variant that was compared */
    bool made[HEX_NO_BLOCK], destroyed[HEX_NO_BLOCK];
    bool wrote[HEX_NO_BLOCK + 1]; /* by rule */
} hex_totals;

typedef struct hex_check_results {
    hex_heartbeat heartbeat;
    hex_finding finding;
    hex_totals totals;
} hex_check_results;

typedef struct hex_harness {
    const hex_subject *subject;
    hex_check_results *results; /* these two are in shared memory */
    hex_test_world *test_world;
    hex_heartbeat *own_heartbeat;
    int32_t worlds;
    uint32_t rule; /* the one whose filters are tested, or whose failure is shrunk */
} hex_harness;

/* The calls of one rule in one tick, and the digests of what they asked for. */
typedef struct hex_call_batch {
    const hex_harness *harness;
    uint32_t rule;
    hex_caller *caller;
    const hex_point *cells; /* in (y, z, x) order */
    uint64_t *digests;
    size_t count;
} hex_call_batch;

static inline void hex_enter_stage(const hex_harness *harness, int stage) {
    harness->results->finding.stage = stage;
    harness->results->heartbeat.in_plugin = stage != HEX_STAGE_HOST;
    harness->results->heartbeat.beats++;
}

/* The time that the child has taken so far. Unlike the wall clock, it does not run while the child waits for a core. */
static inline double hex_own_seconds(const hex_harness *harness) { return harness->results->heartbeat.seconds; }

static inline void hex_enter_cell(const hex_harness *harness, hex_point at) {
    harness->results->finding.at = at;
    harness->results->heartbeat.beats++;
}

/* Records a flaw at the child's current cell. Its value is false, which is what a test returns when it fails. */
#define hex_flag(harness, kind, ...) \
    ((harness)->results->finding.flaw = (kind), hex_fail(&(harness)->results->finding.text, __VA_ARGS__))

/* harness.c. Runs `work` in a child, and returns the flaw that it found, if any. A crash or a hang is one. */
hex_flaw hex_harness_run(const hex_harness *harness, void (*work)(void *context), void *context, double limit);

/* random_runs.c. The work of a child, whose context is the harness. */
void hex_run_random_worlds(void *context);

/* inspect.c. Tests a rule at one cell of the test world, or at all if `only` is null. `thorough` adds slow tests. */
bool hex_inspect(const hex_harness *harness, uint32_t rule, const hex_point *only, bool thorough);

/* hidden_state.c */
bool hex_test_repeats(const hex_call_batch *batch, bool thorough);
bool hex_test_second_copy(const hex_call_batch *batch);
bool hex_test_threads(const hex_call_batch *batch);

/* kernels.c. Tests a rule's kernel on the whole test world, in each instruction set. */
bool hex_test_kernel(const hex_harness *harness, uint32_t rule);

/* filters.c. The first is the work of a child, on the harness's rule. If it finds no flaw, it may still leave a note
 * in the finding's text. */
void hex_test_filters(void *context);
bool hex_test_hidden_call(const hex_harness *harness, hex_point at);

/* instrument.c */
/* Call once the plugin is loaded, and before any fork: a process that has crashed could not load the unwinder. */
void hex_instrument_prepare(void);
/* From now on, this process ends with a flaw if the plugin asks for the time, a random number or the like. */
void hex_instrument_on(const hex_harness *harness);

/* Where the plugin's static variables are. */
typedef struct hex_statics {
    const uint64_t *words;
    size_t count;
} hex_statics;
hex_statics hex_statics_of(const hex_module *module);
uint64_t hex_statics_digest(hex_statics statics);

/* shrink.c. Makes the failing test world as simple as it can. False if the flaw could not be reproduced. */
bool hex_shrink(hex_harness *harness);

/* describe.c */
json_t *hex_json_text(const char *text);
hex_error hex_rule_title(const hex_bound_rule *rule);
json_t *hex_describe_failure(const hex_harness *harness, bool shrunk);
hex_error hex_describe_result(const hex_caller *caller, const char *who);
/* What a tick left in a cell near the finding's. */
hex_error hex_describe_outcome(const hex_harness *harness, hex_point at, uint64_t bits, const char *who);

/* reproducer.c. The text of a config that builds the test world, or null if no config can. */
char *hex_write_reproducer(const hex_harness *harness);
hex_error hex_param_text(const hex_parameter *param, int32_t value);

#endif
