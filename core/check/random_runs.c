/* Goes through the random worlds. Each tick is first inspected call by call, and then made by the real engine. */
#include "check/harness.h"

enum { THOROUGH_EVERY = 13, DEFAULT_SECONDS = 20 };

static void install_rules(const hex_bench *bench, hex_sim *sim) {
    const hex_rules *bound = &bench->subject->binding.rules;
    hex_rules rules = {0};
    for (size_t i = 0; i < bound->count; i++) *HEX_PUSH(rules) = hex_patch_rule(bench->patch, &bound->items[i]);
    hex_sim_set_rules(sim, &rules);
}

static bool inspect_all(const hex_bench *bench, bool thorough) {
    for (uint32_t rule = 0; rule < bench->subject->rule_count; rule++)
        if (!hex_inspect(bench, rule, NULL, thorough) || !hex_test_kernel(bench, rule)) return false;
    return true;
}

/* A world in which the rules have nothing left to do gets new cells. */
static bool follow(const hex_bench *bench, hex_world *world, hex_sim *sim, int32_t ticks, double deadline) {
    hex_patch *patch = bench->patch;
    const hex_totals *totals = &bench->ledger->totals;
    const int32_t number = bench->ledger->finding.world;
    hex_fault fault;
    hex_patch_store(patch, world);
    for (int32_t tick = 0;; tick++) {
        const uint64_t writes = totals->writes;
        if (!inspect_all(bench, tick == 0 && number % THOROUGH_EVERY == 0)) return false;
        if (tick + 1 == ticks || hex_own_seconds(bench) > deadline) return true;
        if (totals->writes == writes && (ticks < 8 || tick % 8 == 7)) {
            patch->tick++;
            hex_scatter_cells(patch, bench->subject, number);
            hex_patch_store(patch, world);
            continue;
        }
        const hex_outcome outcome = hex_sim_step(sim, &fault);
        if (outcome == HEX_FAULTED)
            return hex_flag(bench, HEX_FLAW_ENGINE, "faulted in the engine: %s", fault.error.text);
        world->tick += outcome == HEX_RESTED;
        hex_patch_fetch(patch, world);
    }
}

static bool survey_world(const hex_bench *bench, int32_t number, double deadline) {
    const hex_subject *subject = bench->subject;
    const hex_engine engine = {.threads = 1,
                               .simd = HEX_SIMD_AUTO,
                               .sleep = true,
                               .row_kernels = true,
                               .time_limit = (int32_t)(subject->time_limit * HEX_ONE)};
    bench->ledger->finding.world = number;
    const int32_t ticks = hex_scatter_world(bench->patch, subject, number);
    hex_world *world = hex_patch_world(bench->patch, subject);
    hex_sim *sim = hex_sim_create(world, &engine);
    install_rules(bench, sim);
    if (!follow(bench, world, sim, ticks, deadline)) return false;
    hex_sim_destroy(sim);
    hex_world_destroy(world);
    return true;
}

void hex_survey(void *context) {
    const hex_bench *bench = context;
    const double deadline = bench->subject->options->worlds ? 1e9 : DEFAULT_SECONDS;
    for (int32_t number = 0; number < bench->worlds && hex_own_seconds(bench) < deadline; number++) {
        hex_enter(bench, HEX_STAGE_HOST);
        bench->ledger->totals.worlds++;
        if (!survey_world(bench, number, deadline)) return;
    }
}
