/* Sets the tick up: its threads, its instruction set and its rules. */
#include "tick/state.h"

const char *const hex_simd_names[] = {"scalar", "avx2", "avx512", "auto", NULL};

#define FOUR(n) n, n, n, n
#define LANES(n) \
    { FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n), FOUR(n) }
_Alignas(64) const uint8_t hex_small_lanes[16][32] = {LANES(0),  LANES(1),  LANES(2),  LANES(3), LANES(4),  LANES(5),
                                                      LANES(6),  LANES(7),  LANES(8),  LANES(9), LANES(10), LANES(11),
                                                      LANES(12), LANES(13), LANES(14), LANES(15)};

extern const hex_passes hex_passes_scalar, hex_passes_avx2, hex_passes_avx512;

hex_simd hex_simd_available(hex_simd wanted) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    hex_simd widest = avx512 ? HEX_SIMD_AVX512 : avx2 ? HEX_SIMD_AVX2 : HEX_SIMD_SCALAR;
#else
    hex_simd widest = HEX_SIMD_SCALAR;
#endif
    return HEX_MIN(wanted, widest);
}

static const hex_passes *passes_for(hex_simd simd) {
#ifdef __x86_64__
    if (simd == HEX_SIMD_AVX512) return &hex_passes_avx512;
    if (simd == HEX_SIMD_AVX2) return &hex_passes_avx2;
#endif
    (void)simd;
    return &hex_passes_scalar;
}

void hex_sim_set_engine(hex_sim *sim, const hex_engine *engine) {
    int32_t threads = engine->threads ? engine->threads : hex_core_count();
    if (threads != sim->engine.threads) {
        hex_pool_destroy(sim->pool);
        free(sim->workers);
        sim->pool = hex_pool_create(threads);
        sim->workers = hex_new((size_t)threads, sizeof *sim->workers);
    }
    sim->engine = *engine;
    sim->engine.threads = threads;
    sim->engine.simd = hex_simd_available(engine->simd);
    sim->passes = passes_for(sim->engine.simd);
    hex_fields_set_engine(sim->fields, sim->pool, sim->passes->spread);
}

hex_sim *hex_sim_create(hex_world *world, const hex_engine *engine) {
    hex_sim *sim = hex_new(1, sizeof *sim);
    sim->world = world;
    sim->fields = hex_fields_create(world);
    sim->gauges_of = hex_new((size_t)world->grid.count, sizeof *sim->gauges_of);
    sim->reach = 1;
    sim->activities = hex_new((size_t)world->grid.count, sizeof(hex_activity *));
    for (int row = 0; row < CHUNK_ROWS; row++) {
        hex_point at = hex_cell_place(row * CHUNK_X);
        sim->runs[row] = (hex_run_){hex_window_row((uint32_t)row),
                                    hex_draw_counter((hex_stream){0}, at),
                                    0,
                                    (int16_t)at.y,
                                    (int16_t)at.z,
                                    (int16_t)row};
    }
    hex_sim_set_engine(sim, engine);
    return sim;
}

void hex_rules_finish(hex_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].params);
        free(rules->items[i].blocks);
    }
    free(rules->items);
    *rules = (hex_rules){0};
}

static void drop_rules(hex_sim *sim) {
    hex_release_all(sim);
    hex_drop_gauges(sim);
    for (int32_t block = 0; block < sim->chain_count; block++) free(sim->chains[block].rules.items);
    free(sim->chains);
    hex_rules_finish(&sim->rules);
}

void hex_sim_destroy(hex_sim *sim) {
    if (!sim) return;
    drop_rules(sim);
    hex_fields_destroy(sim->fields);
    hex_pool_destroy(sim->pool);
    free(sim->gauges.items);
    free(sim->gauges_of);
    free(sim->workers);
    free(sim->activities);
    free(sim->active.items);
    free(sim->claimed.items);
    free(sim);
}

void hex_sim_set_rules(hex_sim *sim, hex_rules *rules) {
    drop_rules(sim);
    sim->rules = *rules;
    *rules = (hex_rules){0};
    sim->chain_count = sim->world->registry->block_count;
    sim->chains = hex_new((size_t)sim->chain_count, sizeof *sim->chains);
    sim->reach = 1;
    sim->prioritised = false;
    bool levelled[HEX_NO_BLOCK] = {false};
    for (uint32_t index = 0; index < sim->rules.count; index++) {
        const hex_bound_rule *rule = &sim->rules.items[index];
        sim->reach = HEX_MAX(sim->reach, rule->reach);
        sim->prioritised |= rule->priority != sim->rules.items[0].priority;
        for (uint32_t i = 0; i < rule->block_count; i++) {
            hex_chain *chain = &sim->chains[rule->blocks[i]];
            *HEX_PUSH(chain->rules) = index;
            levelled[rule->blocks[i]] |= rule->levels;
            chain->reach = HEX_MAX(chain->reach, rule->reach);
        }
    }
    hex_fields_set_blocks(sim->fields, levelled);
    hex_wake_all(sim);
}

uint64_t hex_sim_commits(const hex_sim *sim) { return sim->commits; }

size_t hex_sim_awake_chunks(const hex_sim *sim) { return sim->active.count; }
