/* Turns a journal's entries back into inputs, and applies each at its tick. */
#include "session/journal_player.h"

#include <inttypes.h>

#include "base/crash_record.h"
#include "base/parse.h"
#include "store/records.h"
#include "world/census.h"
#include "world/contents.h"

static bool apply(hex_player *player, hex_input input, hex_error *error) {
    return hex_session_apply(&player->session, &input, error);
}

static bool observe(hex_player *player, hex_error *error) {
    return apply(player, (hex_input){HEX_OBSERVE_INPUT, .observers = hex_observers_from(player->settings)}, error);
}

/* A rule that was stopped then is stopped now, and so is one that `play` has turned off since. */
static bool match_rules(hex_player *player, hex_error *error) {
    hex_scene *scene = player->session.scene;
    if (scene->config_error) return hex_fail(error, "%s", scene->config_error);
    if (scene->loaded->banned.count) hex_error_set(&player->substitution, "%s", scene->loaded->banned.items[0].error);
    for (size_t i = 0; i < scene->plugins.count; i++) {
        hex_plugin_versions *versions = &scene->plugins.items[i];
        if (versions->refusal) return hex_fail(error, "%s", versions->refusal);
        const json_t *saved = hex_saved_plugin(player->settings, versions->name.text);
        const char *digest = json_string_value(json_object_get(saved, "digest"));
        const bool was_stopped = json_is_true(json_object_get(saved, "stopped"));
        const bool is_banned = hex_ban_on(versions->module->stamp);
        hex_scene_set_stopped(scene, versions, was_stopped || is_banned);
        if (!was_stopped && versions->enabled &&
            (is_banned || !digest || strcmp(digest, versions->module->digest.text) != 0))
            hex_error_set(&player->substitution, "[rule.%s] %s", versions->name.text,
                          is_banned ? "has been turned off" : "has other code than it had");
    }
    if (!player->substitution.text[0] && !hex_has_present_physics(player->settings))
        hex_error_set(&player->substitution, HEX_OTHER_PHYSICS);
    return observe(player, error);
}

bool hex_player_start(hex_player *player, hex_world *world, const json_t *about, hex_error *error) {
    const json_t *settings = json_object_get(about, "settings");
    player->settings = json_is_object(settings) ? json_deep_copy(settings) : json_object();
    hex_document *document = hex_saved_config(player, error);
    if (!document) hex_error_locate(error, "tick %" PRIu64, world->tick);
    player->session.scene = document ? hex_scene_prepare(&player->options, document, error) : NULL;
    if (!player->session.scene) hex_world_destroy(world);
    return player->session.scene &&
           hex_scene_install(player->session.scene, (hex_incoming_world){world, "its save", .all_names = true},
                             error) &&
           match_rules(player, error);
}

void hex_player_finish(hex_player *player) {
    hex_scene_destroy(player->session.scene);
    json_decref(player->settings);
}

static bool change_settings(hex_player *player, json_t *changed, hex_error *error) {
    json_object_update(player->settings, changed);
    if (!json_object_get(changed, "config") && !json_object_get(changed, "tweaks") &&
        !json_object_get(changed, "plugins"))
        return observe(player, error);
    hex_load_request request = hex_scene_request(player->session.scene);
    request.given = hex_saved_config(player, error);
    return request.given &&
           apply(player, (hex_input){HEX_RELOAD_INPUT, .loaded = hex_scene_load_create(&request)}, error) &&
           match_rules(player, error);
}

static bool read_runs(const json_t *list, const hex_grid *grid, hex_cell_runs *runs, hex_error *error) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        hex_cell_run *run = HEX_PUSH(*runs);
        if (json_unpack(json_array_get(list, i), "[iiii]", &run->first.x, &run->first.y, &run->first.z, &run->length) !=
                0 ||
            !hex_grid_holds(grid, run->first) || run->length < 1 || run->length > CHUNK_X)
            return hex_fail(error, "an edit's cells are not in the world");
    }
    return true;
}

static bool paint(hex_player *player, const json_t *entry, hex_error *error) {
    hex_section keys = {.title = hex_copy_text("paint")};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(entry, "keys"), key, value)
        if (json_is_string(value)) hex_section_put(&keys, key, json_string_value(value), NULL, true, error);
    const json_t *list = json_object_get(entry, "runs");
    const bool picks = !list && (hex_section_get(&keys, "replace") || hex_section_get(&keys, "on"));
    hex_cell_runs runs = {0};
    const bool done =
        (!hex_reads_files(&keys) || hex_fail(error, "an edit names a file")) &&
        (!picks || !player->ran_without_rule ||
         hex_fail(error, "an edit depends on the ticks before it, and %s", player->doubt.text)) &&
        read_runs(list, &player->session.scene->world->grid, &runs, error) &&
        apply(player, (hex_input){HEX_PAINT_INPUT, .paint = {.keys = &keys, .runs = list ? &runs : NULL}}, error);
    free(runs.items);
    hex_section_finish(&keys);
    return done;
}

static bool act(hex_player *player, json_t *pair, hex_error *error) {
    const char *name = NULL;
    int32_t agent = 0, action = 0;
    if (json_unpack(pair, "[is]", &agent, &name) != 0) return hex_fail(error, "an action has no agent or no name");
    return hex_parse_choice(name, hex_action_names, &action, error) &&
           apply(player, (hex_input){HEX_ACT_INPUT, .act = {agent, (hex_action)action}}, error);
}

static bool check_hash(hex_player *player, const char *saved, hex_error *error) {
    hex_world *world = player->session.scene->world;
    hex_peek room;
    for (int32_t index = 0; player->distrusts && index < world->grid.count; index++)
        if (!hex_check_chunk(world->registry, &world->grid, index, hex_world_peek(world, index, &room), error))
            return false;
    hex_census census;
    hex_take_census(world, &census);
    if (saved && census.hash != strtoull(saved, NULL, 16))
        return hex_fail(error, "the replay has hash %016" PRIx64 ", but the world had %.16s; %s", census.hash, saved,
                        player->doubt.text[0] ? player->doubt.text
                                              : "`hexworld check` tells whether a rule keeps hidden state");
    player->doubt = (hex_error){""};
    player->ran_without_rule = false;
    if (player->on_match) player->on_match(player);
    return true;
}

static bool play_entry(hex_player *player, const json_t *entry, hex_error *error) {
    const char *kind = json_string_value(json_object_get(entry, "kind"));
    if (strcmp(kind, "paint") == 0) return paint(player, entry, error);
    if (strcmp(kind, "act") == 0) return act(player, json_object_get(entry, "act"), error);
    if (strcmp(kind, "hash") == 0) return check_hash(player, json_string_value(json_object_get(entry, "hash")), error);
    if (strcmp(kind, "settings") == 0) return change_settings(player, json_object_get(entry, "settings"), error);
    return hex_fail(error, "the journal has an entry of kind \"%.40s\" here", kind);
}

static bool run_to(hex_player *player, uint64_t tick, hex_error *error) {
    hex_session *session = &player->session;
    if (session->scene->world->tick >= tick) return true;
    if (player->substitution.text[0] && (!player->doubt.text[0] || player->lacks_rule))
        player->doubt = player->substitution;
    player->ran_without_rule |= player->lacks_rule;
    hex_error fault = {""};
    const bool is_strict = player->stand_ins == HEX_NO_STAND_INS;
    const bool done = hex_session_advance(session, tick, is_strict ? HEX_FAIL_ON_FAULT : HEX_RECOVER_AND_RETRY, &fault);
    if (fault.text[0])
        hex_error_set(done ? &player->doubt : error, "%s, which it did not do when the world ran", fault.text);
    return done;
}

bool hex_player_play(hex_player *player, const json_t *entries, uint64_t tick, hex_error *error) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const uint64_t own = (uint64_t)json_integer_value(json_object_get(entry, "tick"));
        if (!run_to(player, own, error)) return false;
        if (!play_entry(player, entry, error)) return hex_fail_at(error, "tick %" PRIu64, own);
    }
    return run_to(player, tick, error);
}
