/* Has the engine make one tick of a rule with its kernel and one without, and compares the two worlds. */
#include "check/harness.h"
#include "grid/surface.h"
#include "tick/state.h"

typedef struct tick_result {
    hex_world *world;
    hex_sim *sim;
    bool faulted;
    hex_fault fault;
} tick_result;

/* Gives each cell of a liquid that has a current a record with it. The top one of a column counts. */
static void record_currents(const hex_harness *harness, hex_world *world) {
    FOR_TEST_WORLD(at, harness->test_world) {
        const hex_cell cell = hex_test_world_get(harness->test_world, at);
        const hex_block_record *block = &world->registry->blocks[cell.block];
        const hex_current_ current = hex_test_current(harness->subject, cell);
        if (!current || block->properties.phase != HEX_LIQUID) continue;
        hex_chunk *chunk = hex_world_open_chunk(world, hex_grid_chunk_of(&world->grid, at));
        hex_chunk_open_plane(chunk, HEX_PLANE_LIQUID)[hex_wrapped_index(at)] = hex_liquid_mark(block->name_hash);
        hex_chunk_open_plane(chunk, HEX_PLANE_FLOW_0)[hex_wrapped_index(at)] = (uint8_t)current;
        hex_chunk_open_plane(chunk, HEX_PLANE_FLOW_1)[hex_wrapped_index(at)] = (uint8_t)(current >> 8);
    }
}

/* The rule runs alone, with none that makes a liquid flow, and would otherwise read no current. */
static void read_all_records(hex_sim *sim) {
    const hex_registry *registry = sim->world->registry;
    hex_field_requests *requests = hex_new((size_t)registry->block_count, sizeof *requests);
    for (int32_t id = 0; id < registry->block_count; id++) requests[id].flows = true;
    free(sim->flowing);
    sim->flowing = hex_find_flowing(registry, requests);
    free(requests);
}

static tick_result tick_once(const hex_harness *harness, const hex_world *start, uint32_t rule, hex_simd simd,
                             bool kernels) {
    const hex_subject *subject = harness->subject;
    const hex_engine engine = {.threads = 1,
                               .simd = simd,
                               .sleep = true,
                               .row_kernels = kernels,
                               .time_limit = (int32_t)(subject->time_limit * HEX_ONE)};
    tick_result run = {.world = hex_world_create(&start->grid, start->seed, hex_registry_share(start->registry))};
    for (int32_t chunk = 0; chunk < start->grid.count; chunk++) {
        hex_chunk_copy(hex_world_open_chunk(run.world, chunk), hex_world_chunk(start, chunk));
        hex_world_note_edit(run.world, chunk, 0);
    }
    run.world->tick = start->tick;
    run.sim = hex_sim_create(run.world, &engine);
    hex_rules rules = {0};
    *HEX_PUSH(rules) = hex_test_world_rule(harness->test_world, &subject->rules[rule]);
    hex_sim_set_rules(run.sim, &rules);
    read_all_records(run.sim);
    run.faulted = hex_sim_step(run.sim, &run.fault) == HEX_FAULTED;
    return run;
}

static void tick_result_finish(const tick_result *run) {
    hex_sim_destroy(run->sim);
    hex_world_destroy(run->world);
}

static const hex_mask *restless_cells(const tick_result *run, int32_t chunk) {
    static const hex_mask none;
    const hex_activity *activity = run->sim->activities[chunk];
    return activity && activity->has_restless ? &activity->restless : &none;
}

static bool is_restless(const tick_result *run, hex_point at) {
    return hex_mask_has(restless_cells(run, hex_grid_chunk_of(&run->world->grid, at)), hex_wrapped_index(at));
}

static uint64_t bits_at(const tick_result *run, hex_point at) { return hex_cell_bits(hex_world_get(run->world, at)); }

static bool is_the_same(const tick_result *plain, const tick_result *fast, int32_t chunk) {
    hex_mask places;
    if (hex_chunks_differ(hex_world_chunk(plain->world, chunk), hex_world_chunk(fast->world, chunk), &places))
        return false;
    return memcmp(restless_cells(plain, chunk), restless_cells(fast, chunk), sizeof(hex_mask)) == 0;
}

/* The engine does not say whose call wrote a cell. Once the world is shrunk, it is the nearest. */
static hex_point nearest_call(const hex_harness *harness, const hex_bound_rule *rule, hex_point to) {
    hex_point nearest = to;
    int least = INT32_MAX;
    FOR_TEST_WORLD(at, harness->test_world) {
        const int distance = hex_length_squared(hex_offset_between(to, at));
        if (distance < least && hex_rule_governs(rule, harness->test_world, at)) nearest = at, least = distance;
    }
    return nearest;
}

static bool disagree(const hex_harness *harness, const tick_result *fast, const char *on_what) {
    return hex_flag(harness, HEX_FLAW_KERNEL, "has a row kernel (%s) that disagrees with execute%s",
                    hex_simd_names[fast->sim->engine.simd], on_what);
}

static bool compare_cells(const hex_harness *harness, const hex_bound_rule *rule, const tick_result *plain,
                          const tick_result *fast) {
    hex_finding *finding = &harness->results->finding;
    FOR_TEST_WORLD(at, harness->test_world) {
        if (bits_at(plain, at) == bits_at(fast, at)) continue;
        hex_enter_cell(harness, nearest_call(harness, rule, at));
        finding->details[0] = hex_describe_outcome(harness, at, bits_at(plain, at), "execute");
        finding->details[1] = hex_describe_outcome(harness, at, bits_at(fast, at), "the kernel");
        return disagree(harness, fast, "");
    }
    FOR_TEST_WORLD(at, harness->test_world) {
        if (is_restless(plain, at) == is_restless(fast, at)) continue;
        hex_enter_cell(harness, at);
        hex_error_set(&finding->details[0], "only %s lets it sleep", is_restless(fast, at) ? "execute" : "the kernel");
        return disagree(harness, fast, " on whether the cell may sleep");
    }
    return true;
}

static bool compare(const hex_harness *harness, const hex_bound_rule *rule, const tick_result *plain,
                    const tick_result *fast) {
    if (fast->faulted) {
        harness->results->finding.details[0] = fast->fault.error;
        return disagree(harness, fast, " on whether a call is at fault");
    }
    bool same = true;
    for (int32_t chunk = 0; same && chunk < plain->world->grid.count; chunk++) same = is_the_same(plain, fast, chunk);
    if (!same && !compare_cells(harness, rule, plain, fast)) return false;
    if (memcmp(plain->world->counters, fast->world->counters, sizeof plain->world->counters) != 0)
        return disagree(harness, fast, " on what it counts");
    return hex_sim_commits(plain->sim) == hex_sim_commits(fast->sim) ||
           disagree(harness, fast, " on whether a call writes");
}

/* If the tick faults even without the kernel, random_runs.c reports that. */
bool hex_test_kernel(const hex_harness *harness, uint32_t rule) {
    const hex_bound_rule *bound = &harness->subject->rules[rule];
    if (!bound->kernel) return true;
    const hex_point first = nearest_call(harness, bound, (hex_point){0});
    if (!hex_rule_governs(bound, harness->test_world, first)) return true;

    hex_world *start = hex_test_world_build(harness->test_world, harness->subject);
    hex_test_world_store(harness->test_world, start);
    record_currents(harness, start);
    const tick_result plain = tick_once(harness, start, rule, HEX_SIMD_AUTO, false);
    harness->results->finding.rule = (int32_t)rule;
    hex_enter_cell(harness, first);
    bool sound = true;
    for (hex_simd simd = 0; sound && !plain.faulted && simd <= hex_simd_available(HEX_SIMD_AUTO); simd++) {
        if (!hex_kernel_runs_on(bound->kernel, simd)) continue;
        hex_enter_stage(harness, HEX_STAGE_KERNEL + (int)simd);
        const tick_result fast = tick_once(harness, start, rule, simd, true);
        if (hex_sim_cost(fast.sim, NULL).vector_calls) harness->results->totals.kernels |= 1U << simd;
        sound = compare(harness, bound, &plain, &fast);
        tick_result_finish(&fast);
    }
    if (sound) hex_enter_stage(harness, HEX_STAGE_HOST);
    tick_result_finish(&plain);
    hex_world_destroy(start);
    return sound;
}
