/* Puts rules in force, waking only what they may treat differently, and adds up what they cost. */
#include <xxhash.h>

#include "base/mix.h"
#include "tick/reactions.h"

void hex_rules_finish(hex_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].params);
        free(rules->items[i].blocks);
    }
    free(rules->items);
    free(rules->reactions.items);
    *rules = (hex_rules){0};
}

/* New code has a new address, since the old is still loaded when it takes over. */
static uint64_t mix_rule(uint64_t digest, const hex_bound_rule *rule) {
    const int64_t parts[] = {
        (int64_t)rule->salt, (intptr_t)rule->execute, rule->reach, rule->priority, rule->near, rule->chance,
        rule->every};
    digest = hex_mix(digest, XXH3_64bits(parts, sizeof parts));
    return hex_mix(digest, XXH3_64bits(rule->params, rule->param_count * sizeof *rule->params));
}

/* All that any rule or field can know of blocks and impurities. */
static uint64_t digest_of_blocks(const hex_registry *registry, const hex_field_requests *requests) {
    uint64_t digest = XXH3_64bits(registry->blocks, (size_t)registry->block_count * sizeof *registry->blocks);
    digest = hex_mix(digest, XXH3_64bits(registry->impurities, sizeof registry->impurities));
    digest = hex_mix(digest, XXH3_64bits(&registry->physics, sizeof registry->physics));
    return hex_mix(digest, XXH3_64bits(requests, (size_t)registry->block_count * sizeof *requests));
}

static void add_requests(hex_field_requests *sum, const hex_field_requests *more) {
    if (more->levels && !sum->flows) {
        sum->levels = more->levels;
        sum->flows = more->flows;
        sum->drag = more->drag;
    }
    sum->priority = HEX_MAX(sum->priority, more->priority);
    sum->solid = HEX_MAX(sum->solid, more->solid);
    if (!sum->root_tag) sum->root_tag = more->root_tag;
    if (more->wind && !sum->wind) {
        sum->wind = more->wind;
        sum->wind_toward = more->wind_toward;
        sum->carried_tag = more->carried_tag;
    }
}

static void link_chains(hex_sim *sim, hex_field_requests *requests) {
    sim->chain_count = sim->world->registry->block_count;
    sim->chains = hex_new((size_t)sim->chain_count, sizeof *sim->chains);
    sim->ruled_blocks = 0;
    sim->reach = 1;
    sim->named_impurities = 0;
    for (int id = 0; id <= HEX_MAX_IMPURITIES; id++)
        sim->named_impurities |= (uint32_t)(sim->world->registry->impurities[id].name.text[0] != 0) << id;
    for (uint32_t index = 0; index < sim->rules.count; index++) {
        const hex_bound_rule *rule = &sim->rules.items[index];
        sim->reach = HEX_MAX(sim->reach, rule->reach);
        for (uint32_t i = 0; i < rule->block_count; i++) {
            hex_chain *chain = &sim->chains[rule->blocks[i]];
            if (!chain->rules.count && sim->ruled_blocks < FEW_RULED)
                sim->first_ruled[sim->ruled_blocks] = rule->blocks[i];
            sim->ruled_blocks += chain->rules.count == 0;
            *HEX_PUSH(chain->rules) = (hex_chained_rule){index, hex_prepare_constants(sim, rule, rule->blocks[i])};
            add_requests(&requests[rule->blocks[i]], &rule->requests);
            chain->has_mover |= hex_is_mover(rule);
            chain->reach = HEX_MAX(chain->reach, rule->reach);
            chain->priority = HEX_MAX(chain->priority, rule->priority);
            chain->digest = mix_rule(chain->digest, rule);
        }
    }
}

/* A cell wakes only for the layers that its rules can read, and for the neighbours, at which a filter may look. */
static void find_layer_reaches(hex_sim *sim) {
    for (int reach = 1; reach <= HEX_MAX_REACH; reach++) sim->layer_reaches[reach] = (hex_layer_reach){1, 1};
    for (const hex_chain *chain = sim->chains; chain < sim->chains + sim->chain_count; chain++)
        for (size_t i = 0; i < chain->rules.count; i++) {
            const hex_kernel *kernel = sim->rules.items[chain->rules.items[i].index].kernel;
            for (hex_layer_reach *most = &sim->layer_reaches[chain->reach]; most <= &sim->layer_reaches[HEX_MAX_REACH];
                 most++) {
                most->below = HEX_CLAMP(kernel ? kernel->below : HALO, most->below, HEX_MAX(most->below, chain->reach));
                most->above = HEX_CLAMP(kernel ? kernel->above : HALO, most->above, HEX_MAX(most->above, chain->reach));
            }
        }
}

static void free_chains(hex_chain *chains, int32_t count) {
    for (int32_t block = 0; block < count; block++) {
        for (size_t i = 0; i < chains[block].rules.count; i++) free(chains[block].rules.items[i].constants);
        free(chains[block].rules.items);
    }
    free(chains);
}

static void wake_block(hex_sim *sim, int32_t block) {
    for (int32_t index = 0; index < sim->world->grid.count; index++) {
        if (sim->activities[index] && sim->activities[index]->all_stale) continue;
        if (hex_world_may_hold(sim->world, index, block)) hex_activate(sim, index)->all_stale = true;
    }
}

void hex_reset_costs(hex_sim *sim) {
    for (hex_worker *worker = sim->workers; worker < sim->workers + hex_pool_size(sim->pool); worker++) {
        const size_t size = (sim->rules.count + 1) * sizeof *worker->costs;
        free(worker->costs);
        free(worker->autotunes);
        worker->autotunes = hex_new(sim->rules.count + 1, sizeof *worker->autotunes);
        worker->costs = memset(hex_new_aligned(size), 0, size);
    }
}

static bool differ_only_in_kernels(const hex_rules *a, const hex_rules *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) same = mix_rule(0, &a->items[i]) == mix_rule(0, &b->items[i]);
    return same;
}

bool hex_sim_set_rules(hex_sim *sim, hex_rules *rules) {
    hex_chain *old = sim->chains;
    const int32_t old_count = sim->chain_count;
    hex_field_requests *requests = hex_new((size_t)sim->world->registry->block_count, sizeof *requests);
    const bool keeps_costs = differ_only_in_kernels(&sim->rules, rules);
    hex_end_logs(sim);
    hex_rules_finish(&sim->rules);
    sim->rules = *rules;
    *rules = (hex_rules){0};
    sim->logs = hex_new(sim->rules.count, sizeof *sim->logs);
    if (!keeps_costs) hex_reset_costs(sim);
    hex_forget_faults(sim);
    link_chains(sim, requests);
    find_layer_reaches(sim);
    hex_reaction_index_destroy(sim->reaction_index);
    sim->reaction_index = hex_index_reactions(sim);

    const uint64_t digest = digest_of_blocks(sim->world->registry, requests);
    const bool new_blocks = !old || digest != sim->blocks_digest;
    sim->blocks_digest = digest;
    if (new_blocks) {
        hex_release_all(sim);
        hex_drop_watchers(sim);
        free(sim->flowing);
        sim->flowing = hex_find_flowing(sim->world->registry, requests);
        hex_motion_set_flowing(sim->motion, sim->flowing);
        hex_fields_set_blocks(sim->fields, requests);
        hex_fields_wake_all(sim->fields);
        hex_wake_all(sim);
    }
    for (int32_t block = 0; !new_blocks && block < old_count; block++)
        if (sim->chains[block].digest != old[block].digest) wake_block(sim, block);
    free_chains(old, old_count);
    free(requests);
    return new_blocks;
}

void hex_drop_rules(hex_sim *sim) {
    hex_release_all(sim);
    hex_drop_watchers(sim);
    hex_end_logs(sim);
    free_chains(sim->chains, sim->chain_count);
    hex_reaction_index_destroy(sim->reaction_index);
    hex_rules_finish(&sim->rules);
}

static void add_cost(hex_cost *sum, const hex_sim *sim, size_t rule) {
    for (const hex_worker *worker = sim->workers; worker < sim->workers + hex_pool_size(sim->pool); worker++) {
        sum->calls += worker->costs[rule].calls;
        sum->vector_calls += worker->costs[rule].vector_calls;
        sum->writes += worker->costs[rule].writes;
        sum->seconds += worker->costs[rule].seconds;
    }
}

hex_cost hex_sim_cost(const hex_sim *sim, const char *owner) {
    hex_cost sum = {0};
    for (size_t rule = 0; rule < sim->rules.count; rule++) {
        const hex_bound_rule *bound = &sim->rules.items[rule];
        if (!bound->is_hosts && (!owner || strcmp(bound->owner.text, owner) == 0)) add_cost(&sum, sim, rule);
    }
    return sum;
}

hex_cost hex_sim_reaction_cost(const hex_sim *sim) {
    hex_cost sum = {0};
    add_cost(&sum, sim, sim->rules.count);
    return sum;
}

size_t hex_sim_reaction_count(const hex_sim *sim) { return sim->rules.reactions.count; }
