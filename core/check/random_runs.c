/* Goes through the random worlds. Each tick is first inspected call by call, and then made by the real engine. */
#include "check/harness.h"

enum { THOROUGH_EVERY = 13, DEFAULT_SECONDS = 20 };

static void install_rules(const hex_harness *harness, hex_sim *sim) {
    const hex_rules *bound = &harness->subject->binding.rules;
    hex_rules rules = {0};
    for (size_t i = 0; i < bound->count; i++)
        *HEX_PUSH(rules) = hex_test_world_rule(harness->test_world, &bound->items[i]);
    hex_sim_set_rules(sim, &rules);
}

static bool inspect_all(const hex_harness *harness, bool thorough) {
    for (uint32_t rule = 0; rule < harness->subject->rule_count; rule++)
        if (!hex_inspect(harness, rule, NULL, thorough) || !hex_test_kernel(harness, rule)) return false;
    return true;
}

/* A world in which the rules have nothing left to do gets new cells. */
static bool follow(const hex_harness *harness, hex_world *world, hex_sim *sim, int32_t ticks, double deadline) {
    hex_test_world *test_world = harness->test_world;
    const hex_totals *totals = &harness->results->totals;
    const int32_t number = harness->results->finding.world;
    hex_fault fault;
    hex_test_world_store(test_world, world);
    for (int32_t tick = 0;; tick++) {
        const uint64_t writes = totals->writes;
        if (!inspect_all(harness, tick == 0 && number % THOROUGH_EVERY == 0)) return false;
        if (tick + 1 == ticks || hex_own_seconds(harness) > deadline) return true;
        if (totals->writes == writes && (ticks < 8 || tick % 8 == 7)) {
            test_world->tick++;
            hex_random_cells(test_world, harness->subject, number);
            hex_test_world_store(test_world, world);
            continue;
        }
        const hex_outcome outcome = hex_sim_step(sim, &fault);
        if (outcome == HEX_FAULTED)
            return hex_flag(harness, HEX_FLAW_ENGINE, "faulted in the engine: %s", fault.error.text);
        world->tick += outcome == HEX_RESTED;
        hex_test_world_load(test_world, world);
    }
}

static bool explore_world(const hex_harness *harness, int32_t number, double deadline) {
    const hex_subject *subject = harness->subject;
    const hex_engine engine = {.threads = 1,
                               .simd = HEX_SIMD_AUTO,
                               .sleep = true,
                               .row_kernels = true,
                               .time_limit = (int32_t)(subject->time_limit * HEX_ONE)};
    harness->results->finding.world = number;
    const int32_t ticks = hex_random_world(harness->test_world, subject, number);
    hex_world *world = hex_test_world_build(harness->test_world, subject);
    hex_sim *sim = hex_sim_create(world, &engine);
    install_rules(harness, sim);
    if (!follow(harness, world, sim, ticks, deadline)) return false;
    hex_sim_destroy(sim);
    hex_world_destroy(world);
    return true;
}

void hex_run_random_worlds(void *context) {
    const hex_harness *harness = context;
    const double deadline = harness->subject->options->worlds ? 1e9 : DEFAULT_SECONDS;
    for (int32_t number = 0; number < harness->worlds && hex_own_seconds(harness) < deadline; number++) {
        hex_enter_stage(harness, HEX_STAGE_HOST);
        harness->results->totals.worlds++;
        if (!explore_world(harness, number, deadline)) return;
    }
}
