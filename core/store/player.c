/* Plays a journal's entries into a scene, each at its tick. */
#include <inttypes.h>

#include "base/parse.h"
#include "config/shape_keys.h"
#include "store/inputs.h"
#include "world/census.h"

static bool run_to(const hex_player *player, uint64_t tick, hex_error *error) {
    hex_scene *scene = player->scene;
    hex_fault fault;
    while (scene->world->tick < tick && !hex_sim_run(scene->sim, tick - scene->world->tick, false, &fault)) {
        if (player->exact) return hex_fail(error, "%s, which it did not do when the world ran", fault.error.text);
        hex_scene_recover(scene, &fault);
    }
    return true;
}

static bool paint(const hex_player *player, json_t *keys, hex_error *error) {
    hex_world *world = player->scene->world;
    hex_section section = {.title = hex_copy_text("paint")};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (keys, key, value)
        if (json_is_string(value)) hex_section_put(&section, key, json_string_value(value), NULL, true, error);
    const bool done = hex_reads_files(&section) ? hex_fail(error, "an edit names a file")
                                                : hex_paint_section(world, &section, world->tick, NULL, error);
    hex_section_finish(&section);
    return done;
}

static bool act(const hex_player *player, json_t *pair, hex_error *error) {
    hex_agents *agents = &player->scene->world->agents;
    const char *name = NULL;
    int32_t number = 0, action = 0;
    if (json_unpack(pair, "[is]", &number, &name) != 0 || (size_t)number >= agents->count)
        return hex_fail(error, "an action is for an agent that the world does not have");
    if (!hex_parse_choice(name, hex_action_names, &action, error)) return false;
    hex_agent_act(&agents->items[number], (hex_action)action);
    return true;
}

static bool check_hash(const hex_player *player, const char *saved, hex_error *error) {
    hex_census census;
    if (!player->exact || !saved) return true;
    hex_take_census(player->scene->world, &census);
    return census.hash == strtoull(saved, NULL, 16) ||
           hex_fail(error,
                    "the replay has hash %016" PRIx64
                    ", but the world had %.16s; `hexworld check` tells whether a rule keeps hidden state",
                    census.hash, saved);
}

static bool play_entry(hex_player *player, const json_t *entry, hex_error *error) {
    const char *kind = json_string_value(json_object_get(entry, "kind"));
    if (strcmp(kind, "paint") == 0) return paint(player, json_object_get(entry, "keys"), error);
    if (strcmp(kind, "act") == 0) return act(player, json_object_get(entry, "act"), error);
    if (strcmp(kind, "hash") == 0) return check_hash(player, json_string_value(json_object_get(entry, "hash")), error);
    if (strcmp(kind, "settings") != 0) return hex_fail(error, "the journal has an entry of kind \"%.40s\" here", kind);
    json_object_update(player->settings, json_object_get(entry, "settings"));
    return player->adopt(player, error);
}

bool hex_play_inputs(hex_player *player, const json_t *entries, uint64_t tick, hex_error *error) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const uint64_t own = (uint64_t)json_integer_value(json_object_get(entry, "tick"));
        if (!run_to(player, own, error)) return false;
        if (play_entry(player, entry, error)) continue;
        hex_error_locate(error, "%s: tick %" PRIu64, player->path, own);
        if (player->exact) return false;
        hex_scene_report(player->scene, HEX_WARNING, hex_format("%s; that input is passed over", error->text));
    }
    return run_to(player, tick, error);
}
