/* Sets the tick up: its threads and its instruction set. */
#include "tick/state.h"

const char *const hex_simd_names[] = {"scalar", "avx2", "avx512", "auto", NULL};

hex_simd hex_simd_available(hex_simd wanted) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = HEX_HAS_AVX512 && avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    hex_simd widest = avx512 ? HEX_SIMD_AVX512 : avx2 ? HEX_SIMD_AVX2 : HEX_SIMD_SCALAR;
#else
    hex_simd widest = HEX_SIMD_SCALAR;
#endif
    return HEX_MIN(wanted, widest);
}

static void end_threads(hex_sim *sim) {
    for (int i = 0; sim->pool && i < hex_pool_size(sim->pool); i++) {
        free(sim->workers[i].costs);
        free(sim->workers[i].autotunes);
        free(sim->workers[i].woken.items);
        free(sim->workers[i].pushes.items);
    }
    hex_pool_destroy(sim->pool);
    free(sim->workers);
}

void hex_sim_set_engine(hex_sim *sim, const hex_engine *engine) {
    int32_t threads = engine->threads ? engine->threads : hex_core_count();
    if (threads != sim->engine.threads) {
        end_threads(sim);
        sim->pool = hex_pool_create(threads);
        sim->workers = hex_new_aligned((size_t)threads * sizeof *sim->workers);
        for (int32_t i = 0; i < threads; i++) sim->workers[i] = (hex_worker){.faulty_chunk = -1};
        sim->faulty_chunk = INT32_MAX;
        hex_reset_costs(sim);
    }
    sim->engine = *engine;
    sim->engine.threads = threads;
    if (!engine->time_limit) sim->engine.time_limit = HEX_TIME_LIMIT;
    sim->engine.simd = hex_simd_available(engine->simd);
    sim->passes = HEX_VARIANT(hex_tick_code, sim->engine.simd);
    hex_fields_set_engine(sim->fields, sim->pool, sim->engine.simd);
}

static void set_cell(void *sim, hex_point at, hex_cell cell) { hex_sim_set_cell(sim, at, cell); }

hex_sim *hex_sim_create(hex_world *world, const hex_engine *engine) {
    hex_sim *sim = hex_new(1, sizeof *sim);
    sim->world = world;
    sim->motion = hex_motion_create(set_cell, sim);
    sim->fields = hex_fields_create(world);
    sim->reach = 1;
    sim->activities = hex_new((size_t)world->grid.count, sizeof(hex_activity *));
    sim->marks = hex_new((size_t)world->grid.count, sizeof *sim->marks);
    sim->timed = true;
    hex_sim_set_engine(sim, engine);
    hex_fields_set_blocks(sim->fields, NULL);
    return sim;
}

void hex_sim_restart(hex_sim *sim, hex_world *world) {
    sim->world = world;
    hex_release_all(sim);
    hex_drop_watchers(sim);
    hex_forget_faults(sim);
    hex_fields_restart(sim->fields, world);
    hex_wake_all(sim);
}

void hex_sim_destroy(hex_sim *sim) {
    if (!sim) return;
    hex_drop_rules(sim);
    hex_motion_destroy(sim->motion);
    hex_fields_destroy(sim->fields);
    end_threads(sim);
    for (int reading = 0; reading < READINGS; reading++) {
        free(sim->watches[reading].all.items);
        free(sim->watches[reading].places);
    }
    hex_dirty_finish(&sim->doubtful);
    free(sim->flowing);
    free(sim->activities);
    free((void *)sim->marks);
    free(sim->sleepers.items);
    free(sim->active.items);
    free(sim->claimed.items);
    free(sim->changes.items);
    free(sim);
}

hex_pool *hex_sim_pool(hex_sim *sim) { return sim->pool; }

uint64_t hex_sim_commits(const hex_sim *sim) { return sim->commits; }

size_t hex_sim_awake_chunks(const hex_sim *sim) { return sim->active.count; }

bool hex_sim_is_awake(const hex_sim *sim, int32_t chunk) { return sim->activities[chunk]; }
