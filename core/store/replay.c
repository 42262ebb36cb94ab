/* Builds a scene from a saved config and cached plugins, and plays the journal into it. */
#include "store/replay.h"

#include <inttypes.h>

#include "store/cache.h"
#include "store/inputs.h"
#include "store/keeper_state.h"

/* The sections that bear on the result. The others can name paths, which are not a world's file's to choose. */
static const uint32_t REPLAYED = 1U << HEX_WORLD_SECTION | 1U << HEX_FOCUS_SECTION | 1U << HEX_RULE_SECTION |
                                 1U << HEX_BLOCK_SECTION | 1U << HEX_IMPURITY_SECTION | 1U << HEX_AGENT_SECTION;

static const json_t *plugin_of(const hex_player *player, const char *rule) {
    return json_object_get(json_object_get(player->settings, "plugins"), rule);
}

static bool name_cached_plugins(const hex_player *player, hex_document *document, hex_error *error) {
    for (size_t i = 0; i < document->sections.count; i++) {
        hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_RULE_SECTION) continue;
        const char *digest = json_string_value(json_object_get(plugin_of(player, section->name.text), "digest"));
        char *path = hex_cache_find(digest ? digest : "", error);
        const bool found = path && hex_section_put(section, "file", path, section->where, true, error);
        free(path);
        if (!found) return hex_fail_at(error, "the plugin that %s ran is missing from the cache", section->title);
    }
    return true;
}

static hex_document *replayed_document(const hex_player *player, hex_error *error) {
    hex_document *filed = hex_document_from(json_object_get(player->settings, "config"), ~0U, player->path);
    hex_tweaks tweaks = hex_tweaks_from(player->settings, filed);
    hex_document *tweaked = hex_tweaked(filed, &tweaks, error);
    json_t *sections = tweaked ? hex_document_json(tweaked, REPLAYED) : NULL;
    hex_document *document = sections ? hex_document_from(sections, REPLAYED, player->path) : NULL;
    json_decref(sections);
    hex_document_destroy(tweaked);
    hex_tweaks_finish(&tweaks);
    hex_document_destroy(filed);
    if (document && name_cached_plugins(player, document, error)) return document;
    hex_document_destroy(document);
    return NULL;
}

static bool finish_adopting(const hex_player *player, hex_error *error) {
    hex_scene *scene = player->scene;
    if (scene->config_error) return hex_fail(error, "%s", scene->config_error);
    for (size_t i = 0; i < scene->slots.count; i++) {
        hex_slot *slot = &scene->slots.items[i];
        if (slot->refusal) return hex_fail(error, "%s", slot->refusal);
        hex_scene_set_stopped(scene, slot,
                              json_is_true(json_object_get(plugin_of(player, slot->name.text), "stopped")));
    }
    hex_scene_set_observers(scene, hex_observers_from(player->settings));
    return true;
}

static bool adopt(hex_player *player, hex_error *error) {
    hex_fetch_request request = hex_scene_request(player->scene);
    request.given = replayed_document(player, error);
    if (!request.given) return false;
    hex_scene_apply(player->scene, hex_fetch_create(&request));
    return finish_adopting(player, error);
}

/* What the daemon said of its reloads was said then. */
static void report_logs(void *context, hex_severity severity, const char *text) {
    const hex_scene_options *options = context;
    if (severity == HEX_LOG && options->report) options->report(options->context, severity, text);
}

static bool start(hex_player *player, const hex_scene_options *options, hex_loading *loading, hex_error *error) {
    hex_scene_options quiet = *options;
    quiet.report = report_logs;
    quiet.context = (void *)options;
    player->settings = json_deep_copy(json_object_get(loading->save.about, "settings"));
    hex_document *document = replayed_document(player, error);
    if (!document) return hex_fail_at(error, "%s: tick %" PRIu64, player->path, loading->save.tick);
    player->scene = hex_scene_prepare(&quiet, document, error);
    return player->scene && hex_scene_install(player->scene, hex_load_world, loading, error) &&
           finish_adopting(player, error);
}

static bool read_start(hex_player *player, const hex_scene_options *options, hex_loading *loading, uint64_t *tick,
                       hex_error *error) {
    const uint64_t wanted = *tick;
    hex_database_begin(loading->database, false);
    bool sound = hex_read_history(loading->database, tick, &loading->save) && (wanted == UINT64_MAX || wanted == *tick);
    if (!sound)
        hex_error_set(error, "%s: its journal %s at tick %" PRIu64, options->path, wanted > *tick ? "ends" : "begins",
                      *tick);
    sound = sound && start(player, options, loading, error);
    return hex_database_end(loading->database, error) && sound;
}

hex_scene *hex_replay_world(const hex_scene_options *options, hex_replay *replay, hex_error *error) {
    hex_database database;
    hex_loading loading = {.database = &database};
    hex_player player = {.path = options->path, .adopt = adopt, .exact = true};
    bool sound = hex_database_init(&database, options->path, false, error) &&
                 read_start(&player, options, &loading, &replay->tick, error);
    hex_database_finish(&database);
    const json_t *inputs = loading.save.inputs;
    sound = sound && hex_play_inputs(&player, inputs, replay->tick, error);
    replay->first_tick = loading.save.tick;
    for (size_t i = 0; i < json_array_size(inputs); i++)
        ++*(json_object_get(json_array_get(inputs, i), "hash") ? &replay->matches : &replay->inputs);
    hex_save_finish(&loading.save);
    json_decref(player.settings);
    if (sound) return player.scene;
    hex_scene_destroy(player.scene);
    return NULL;
}
