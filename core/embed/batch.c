/* Worlds of one config, each stepped whole by whichever of the batch's threads takes it. */
#include "base/thread_pool.h"
#include "embed/handle.h"

enum { MOST_WORLDS = 65536 };

typedef struct member {
    hexworld *world;
    char *error; /* of the call that is under way, or null */
} member;

struct hexworld_batch {
    HEX_ARRAY(member) members;
    hex_pool *pool;
    size_t agents; /* in each world */

    /* Of the call that is under way. */
    hexworld_results results;
    const int32_t *actions;
    const uint64_t *seeds;
    const uint8_t *chosen;
};

hexworld_batch *hexworld_batch_open(const hexworld_options *options, int worlds, int threads) {
    if (worlds < 1 || worlds > MOST_WORLDS) {
        hex_set_last_error("%s: there would be %d worlds; use 1 to %d", __func__, worlds, MOST_WORLDS);
        return NULL;
    }
    if (threads < 0 || threads > HEX_MAX_THREADS) {
        hex_set_last_error("%s: there would be %d threads; use 0 to %d", __func__, threads, HEX_MAX_THREADS);
        return NULL;
    }
    hexworld *first = hex_open_world(__func__, options, true);
    if (!first) return NULL;
    hexworld_batch *batch = hex_new(1, sizeof *batch);
    batch->agents = first->scene->world->agents.count;
    for (hexworld *world = first; world; world = hex_open_twin(first)) {
        *HEX_PUSH(batch->members) = (member){.world = world};
        if (batch->members.count < (size_t)worlds) continue;
        batch->pool = hex_pool_create(HEX_MIN(threads ? threads : hex_core_count(), worlds));
        return batch;
    }
    hexworld_batch_close(batch);
    return NULL;
}

void hexworld_batch_close(hexworld_batch *batch) {
    if (!batch) return;
    hex_pool_destroy(batch->pool);
    while (batch->members.count) hex_close_world(batch->members.items[--batch->members.count].world);
    free(batch->members.items);
    free(batch);
}

hexworld *hexworld_batch_world(hexworld_batch *batch, int index) {
    if (!HEX_GIVEN(batch)) return NULL;
    if ((size_t)index < batch->members.count) return batch->members.items[index].world;
    hex_set_last_error("%s: there is no world %d; use 0 to %zu", __func__, index, batch->members.count - 1);
    return NULL;
}

static void observe(const hexworld_batch *batch, size_t index) {
    hexworld *world = batch->members.items[index].world;
    for (size_t agent = 0; batch->results.senses && agent < batch->agents; agent++)
        hex_observe_into(world, (int)agent, batch->results.senses, index * batch->agents + agent);
}

/* The results of a call in which the world took no step. */
static void give_no_reward(const hexworld_batch *batch, size_t index, uint8_t outcome) {
    for (size_t i = index * batch->agents; i < (index + 1) * batch->agents; i++) {
        if (batch->results.rewards) batch->results.rewards[i] = 0;
        if (batch->results.outcomes) batch->results.outcomes[i] = outcome;
    }
}

static void give_up(const hexworld_batch *batch, size_t index, const hex_error *error) {
    batch->members.items[index].error = hex_copy_text(error->text);
    batch->members.items[index].world->is_over = true;
    give_no_reward(batch, index, HEXWORLD_OUT_OF_TIME);
}

static void reset(const hexworld_batch *batch, size_t index, uint64_t seed) {
    hexworld *world = batch->members.items[index].world;
    hex_error error;
    if (hex_begin_episode(world, seed, &world->scene->tweaks, &error))
        give_no_reward(batch, index, HEXWORLD_GOING);
    else
        give_up(batch, index, &error);
}

static void reset_job(void *context, size_t index, int worker) {
    (void)worker;
    const hexworld_batch *batch = context;
    if (batch->chosen && !batch->chosen[index]) return;
    reset(batch, index, batch->seeds[index]);
    observe(batch, index);
}

static void step_job(void *context, size_t index, int worker) {
    (void)worker;
    const hexworld_batch *batch = context;
    hexworld *world = batch->members.items[index].world;
    const hexworld_results *results = &batch->results;
    const size_t first = index * batch->agents;
    hex_error error;
    if (world->is_over)
        reset(batch, index, hexworld_next_seed(hexworld_seed(world)));
    else if (!hex_step_task(world, batch->actions ? batch->actions + first : NULL,
                            results->rewards ? results->rewards + first : NULL,
                            results->outcomes ? results->outcomes + first : NULL, &error))
        give_up(batch, index, &error);
    observe(batch, index);
}

/* Reports and errors are told afterwards, in the worlds' order, so they do not depend on the threads. */
static bool run(hexworld_batch *batch, hex_job *job) {
    member *const members = batch->members.items;
    const bool reports = members[0].world->reporter.report;
    for (size_t i = 0; reports && i < batch->members.count; i++) members[i].world->reporter.holds = true;
    hex_pool_share(batch->pool, batch->members.count, job, batch);
    bool sound = true;
    for (size_t i = 0; i < batch->members.count; i++) {
        if (reports) hex_reporter_release(&members[i].world->reporter, true);
        if (!members[i].error) continue;
        sound = sound && hex_refuse("world %zu: %s", i, members[i].error);
        free(members[i].error);
        members[i].error = NULL;
    }
    return sound;
}

static bool take_results(const char *call, hexworld_batch *batch, const hexworld_results *given) {
    hexworld_results *results = &batch->results;
    const size_t first_size = offsetof(hexworld_results, outcomes) + sizeof given->outcomes;
    return hex_read_sized(call, "hexworld_results", given, first_size, results, sizeof *results) &&
           hex_check_aligned(call, "rewards", results->rewards, sizeof(double)) &&
           (!results->senses || hex_check_buffers(call, batch->members.items[0].world, results->senses));
}

bool hexworld_batch_reset(hexworld_batch *batch, const uint64_t *seeds, const uint8_t *chosen,
                          const hexworld_results *results) {
    if (!HEX_GIVEN(batch) || !HEX_GIVEN(seeds) || !hex_check_aligned(__func__, "seeds", seeds, sizeof *seeds) ||
        !take_results(__func__, batch, results))
        return false;
    batch->seeds = seeds;
    batch->chosen = chosen;
    return run(batch, reset_job);
}

bool hexworld_batch_step(hexworld_batch *batch, const int32_t *actions, const hexworld_results *results) {
    if (!HEX_GIVEN(batch) || !take_results(__func__, batch, results) ||
        !hex_check_actions(__func__, batch->members.items[0].world, actions, batch->members.count))
        return false;
    batch->actions = actions;
    return run(batch, step_job);
}

bool hexworld_batch_reload(hexworld_batch *batch) {
    if (!HEX_GIVEN(batch)) return false;
    const member *const members = batch->members.items;
    hex_scene_load *loaded = hex_load_again(members[0].world);
    bool sound = true;
    for (size_t i = 0; i < batch->members.count; i++) {
        hexworld *world = members[i].world;
        world->reporter.holds = true;
        hex_apply_load(world, hex_scene_load_copy(loaded));
        hex_reporter_release(&world->reporter, i == 0);
        const char *problem = hex_scene_problem(world->scene);
        sound = sound && (!problem || hex_refuse("world %zu: %s", i, problem));
    }
    hex_scene_load_destroy(loaded);
    return sound;
}
