/* Begins an embedded world's episodes, and steps its task. */
#include "base/mix.h"
#include "embed/handle.h"
#include "scene/painting.h"

typedef struct order {
    const hex_shared_config *source;
    uint64_t seed;
} order;

static bool fill(void *context, hex_world *world, const hex_document *document, const hex_settings *settings,
                 hex_error *error) {
    const order *wanted = context;
    world->seed = wanted->seed;
    return hex_check_frame(wanted->source, document, settings, error) &&
           hex_paint_document(world, document, NULL, error) && hex_place_agents(world, &settings->spawns, error);
}

bool hex_run_ticks(hexworld *world, uint64_t ticks, hex_error *error) {
    hex_scene *scene = world->scene;
    if (ticks > INT64_MAX - scene->world->tick) return hex_fail(error, "the tick would pass 2^63");
    return hex_session_advance(&(hex_session){.scene = scene}, scene->world->tick + ticks, HEX_RECOVER_AND_FAIL, error);
}

static hex_world_version version_of(const hex_scene *scene) {
    return (hex_world_version){scene->world->tick, scene->world->last_version, scene->edition};
}

bool hex_warm_up(hexworld *world, hex_error *error) {
    const hex_task *task = hex_task_of(world);
    const bool sound = hex_run_ticks(world, (uint64_t)task->warm_up, error);
    hex_episode_begin(&world->episode, task, world->scene->world);
    world->measured = version_of(world->scene);
    world->is_over = !sound;
    return sound;
}

bool hex_begin_episode(hexworld *world, uint64_t seed, const hex_tweaks *tweaks, hex_error *error) {
    hex_scene *scene = world->scene;
    const hex_episode_reset reset = {tweaks, world->config_names, world->has_old_ids, fill,
                                     &(order){world->source, seed}};
    if (!hex_scene_reset_episode(scene, &reset, error)) return false;
    world->has_old_ids = false;
    for (size_t i = 0; i < scene->plugins.count; i++) hex_scene_switch(scene, &scene->plugins.items[i], true);
    return hex_warm_up(world, error);
}

bool hexworld_reset(hexworld *world, uint64_t seed) {
    hex_error error;
    return HEX_GIVEN(world) &&
           (hex_begin_episode(world, seed, &world->scene->tweaks, &error) || hex_refuse("%s", error.text));
}

bool hex_add_override(const hexworld *world, hex_tweaks *tweaks, const char *setting, hex_error *error) {
    char *name = hex_copy_text(setting), *value = strchr(name, '=');
    if (value) *value++ = '\0';
    const bool sound = value ? hex_tweaks_set(tweaks, world->scene->filed, name, value, error)
                             : hex_fail(error, "\"%.60s\" is not SECTION.KEY=VALUE", setting);
    free(name);
    return sound;
}

/* The call's seed argument would silently override it. */
static bool check_no_seed(const hex_tweaks *tweaks, hex_error *error) {
    for (size_t i = 0; i < tweaks->count; i++)
        if (tweaks->items[i].kind == HEX_WORLD_SECTION && strcmp(tweaks->items[i].key, "seed") == 0)
            return hex_fail(error, "world.seed is no override for a rebuild; give it as the seed");
    return true;
}

bool hexworld_rebuild(hexworld *world, uint64_t seed, const char *const *overrides) {
    if (!HEX_GIVEN(world)) return false;
    hex_tweaks tweaks = {0};
    hex_error error;
    bool sound = true;
    for (; sound && overrides && *overrides; overrides++) sound = hex_add_override(world, &tweaks, *overrides, &error);
    sound = sound && check_no_seed(&tweaks, &error) && hex_begin_episode(world, seed, &tweaks, &error);
    hex_tweaks_finish(&tweaks);
    return sound || hex_refuse("%s", error.text);
}

uint64_t hexworld_next_seed(uint64_t seed) { return hex_mix(seed, 0); }

int hexworld_task_action_count(hexworld *world) { return HEX_GIVEN(world) ? world->source->action_count : -1; }

int hexworld_task_action(hexworld *world, int index) {
    if (!HEX_GIVEN(world)) return -1;
    if (index >= 0 && index < world->source->action_count) return world->source->actions[index];
    hex_set_last_error("%s: there is no action %d; use 0 to %d", __func__, index, world->source->action_count - 1);
    return -1;
}

bool hex_check_actions(const char *call, const hexworld *world, const int32_t *actions, size_t worlds) {
    const size_t agents = world->scene->world->agents.count;
    const int32_t count = world->source->action_count;
    if (agents && !actions) return hex_refuse("%s: \"actions\" is null", call);
    if (!hex_check_aligned(call, "actions", actions, sizeof *actions)) return false;
    for (size_t i = 0; i < worlds * agents; i++)
        if (actions[i] < 0 || actions[i] >= count)
            return hex_refuse("%s: element %zu of the actions is %d; use 0 to %d", call, i, actions[i], count - 1);
    return true;
}

bool hex_step_task(hexworld *world, const int32_t *actions, double *rewards, uint8_t *outcomes, hex_error *error) {
    hex_world *cells = world->scene->world;
    const hex_task *task = hex_task_of(world);
    const hex_world_version version = version_of(world->scene);
    if (memcmp(&version, &world->measured, sizeof version) != 0) hex_episode_measure(&world->episode, task, cells);
    for (size_t i = 0; i < cells->agents.count; i++)
        hex_apply_input(
            world, &(hex_input){HEX_ACT_INPUT, .act = {(int32_t)i, (hex_action)world->source->actions[actions[i]]}},
            error);
    if (!hex_run_ticks(world, (uint64_t)task->ticks, error)) return false;
    double unwanted_rewards[HEX_MAX_AGENTS];
    uint8_t unwanted_outcomes[HEX_MAX_AGENTS];
    hex_episode_score(&world->episode, task, cells, rewards ? rewards : unwanted_rewards,
                      outcomes ? outcomes : unwanted_outcomes);
    world->measured = version_of(world->scene);
    world->is_over = cells->agents.count && hex_episode_is_over(&world->episode, cells);
    return true;
}

bool hexworld_task_step(hexworld *world, const int32_t *actions, double *rewards, uint8_t *outcomes) {
    hex_error error;
    return HEX_GIVEN(world) && hex_check_actions(__func__, world, actions, 1) &&
           hex_check_aligned(__func__, "rewards", rewards, sizeof *rewards) &&
           (hex_step_task(world, actions, rewards, outcomes, &error) || hex_refuse("%s", error.text));
}
