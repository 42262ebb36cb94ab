/* All that a panel of controls shows, and telling its followers when that changes. */
#include "daemon/feed/followers.h"

#include "base/crash_record.h"
#include "base/mix.h"
#include "config/keys.h"
#include "daemon/parts.h"
#include "daemon/peer.h"
#include "daemon/report.h"
#include "package/stored_scene.h"

/* A client with this much unread misses notices. */
enum { NOTICES_END = 1 << 20 };

static const char *const type_names[] = {"integer", "boolean", "decimal", "block", "impurity", "tag", "counter"};

static json_t *number_json(int32_t type, double number) {
    return type == HEX_BOOLEAN   ? json_boolean(number != 0)
           : type == HEX_DECIMAL ? json_real(number)
                                 : json_integer((json_int_t)number);
}

/* The section is in force, so its values are sound. */
static json_t *value_json(const hex_section *section, const hex_parameter *param) {
    hex_error unused;
    hex_keys keys = {.section = section, .error = &unused};
    int32_t number = 0;
    bool truth = false;
    const char *text = hex_key_text(&keys, param->name);
    if (param->type > HEX_DECIMAL) return hex_report_text(text ? text : param->text ? param->text : "");
    if (!text) return number_json(param->type, param->value);
    if (param->type == HEX_BOOLEAN) return json_boolean(hex_key_boolean(&keys, param->name, &truth) && truth);
    (param->type == HEX_DECIMAL ? hex_key_decimal : hex_key_integer)(&keys, param->name, INT32_MIN, INT32_MAX, &number);
    return number_json(param->type, param->type == HEX_DECIMAL ? hex_shortest_decimal(number) : number);
}

static json_t *param_json(const hex_section *section, const hex_parameter *param) {
    json_t *json = json_pack("{s:o, s:s, s:o, s:o, s:o}", "name", hex_report_text(param->name), "type",
                             type_names[param->type], "value", value_json(section, param), "default",
                             value_json(NULL, param), "help", hex_report_text(param->help));
    if (param->type != HEX_INTEGER && param->type != HEX_DECIMAL) return json;
    json_object_set_new(json, "min", number_json(param->type, param->min));
    json_object_set_new(json, "max", number_json(param->type, param->max));
    return json;
}

static json_t *rules_json(const hex_scene *scene) {
    json_t *rules = hex_report_rules(scene);
    for (size_t i = 0; i < scene->plugins.count; i++) {
        const hex_plugin_versions *versions = &scene->plugins.items[i];
        const hex_descriptor *plugin = &versions->module->descriptor;
        const hex_section *section = hex_document_find(scene->document, HEX_RULE_SECTION, versions->name.text);
        json_t *params = json_array();
        for (uint32_t k = 0; k < plugin->param_count; k++)
            json_array_append_new(params, param_json(section, &plugin->params[k]));
        json_object_update_new(json_object_get(rules, versions->name.text),
                               json_pack("{s:o, s:o}", "help", hex_report_text(plugin->help), "parameters", params));
    }
    return rules;
}

json_t *hex_tweaks_json(const hex_scene *scene) {
    json_t *tweaks = json_object();
    for (size_t i = 0; i < scene->tweaks.count; i++) {
        const hex_tweak *tweak = &scene->tweaks.items[i];
        char *name = hex_format("%s.%s", tweak->title, tweak->key);
        json_object_set_new(tweaks, name, hex_report_text(tweak->value));
        free(name);
    }
    return tweaks;
}

json_t *hex_world_file_json(const hex_daemon *daemon) {
    const hex_saving *saving = &daemon->saving;
    hex_progress progress;
    if (!saving->path || !saving->keeper) return json_null();
    hex_keeper_progress(saving->keeper, &progress);
    return json_pack("{s:o, s:I, s:o}", "file", hex_report_text(saving->path), "saved_tick",
                     (json_int_t)progress.saved_tick, "error", hex_report_text(saving->error));
}

static json_t *untrusted_json(const hex_scene *scene) {
    const hex_scene_options *options = &scene->options;
    const bool waits = options->package && !options->policy.trusts_package && scene->loaded->banned.count;
    char *sources = waits ? hex_list_sources(options->package) : NULL;
    if (!sources) return json_null();
    json_t *code =
        json_pack("{s:o, s:o, s:b}", "sources", hex_report_text(sources), "folder",
                  hex_report_text(options->policy.package_folder), "can_trust", hex_own_crash_record != NULL);
    free(sources);
    return code;
}

json_t *hex_state_json(const hex_daemon *daemon) {
    const hex_scene *scene = daemon->scene;
    json_t *state =
        json_pack("{s:I, s:b, s:b, s:f, s:I, s:I, s:I}", "tick", (json_int_t)scene->world->tick, "paused",
                  daemon->scheduler.paused, "resting", daemon->scheduler.resting, "rate",
                  hex_shortest_decimal(scene->settings.rate), "undo", (json_int_t)daemon->history.past.count, "redo",
                  (json_int_t)daemon->history.future.count, "resets", (json_int_t)daemon->session.resets);
    json_object_set_new(state, "rules", rules_json(scene));
    json_object_set_new(state, "tweaks", hex_tweaks_json(scene));
    json_object_set_new(state, "blocks", hex_report_blocks(scene->world->registry));
    json_object_set_new(state, "impurities", hex_report_impurities(scene->world->registry));
    json_object_set_new(state, "unused_plugins", hex_report_texts(&scene->loaded->unused));
    json_object_set_new(state, "problem", hex_report_text(hex_daemon_problem(daemon)));
    json_object_set_new(state, "needs_restart", hex_report_texts(&scene->restart_notes));
    json_object_set_new(state, "untrusted", untrusted_json(scene));
    json_object_set_new(state, "world", hex_world_file_json(daemon));
    json_object_set_new(state, "checkpoints",
                        daemon->saving.keeper ? hex_keeper_checkpoints(daemon->saving.keeper) : json_array());
    return state;
}

/* Differs whenever the state does, but for the tick and the costs. Never 0. */
static uint64_t digest_of(const hex_daemon *daemon) {
    const uint64_t steps = daemon->history.past.count << 16 | daemon->history.future.count;
    const uint64_t changes = hex_mix(daemon->session.changes, daemon->saving.saved_tick);
    return hex_mix(hex_mix(hex_mix(changes, daemon->session.resets), steps),
                   2U * daemon->scheduler.paused + daemon->scheduler.resting) |
           1;
}

void hex_add_follower(hex_connection *connection) {
    hex_peer_of(connection)->followed = digest_of(hex_daemon_of(connection));
}

void hex_tell_followers(hex_daemon *daemon) {
    const uint64_t digest = digest_of(daemon);
    FOR_CONNECTIONS (connection, &daemon->server) {
        hex_peer *peer = hex_peer_of(connection);
        if (!peer->followed || peer->followed == digest || hex_connection_is_stalled(connection)) continue;
        peer->followed = digest;
        hex_connection_notify(connection, "state", hex_state_json(daemon), NULL);
    }
}

void hex_daemon_announce(void *context, hex_severity severity, const char *text) {
    static const char *const severities[] = {
        [HEX_NEWS] = "news", [HEX_WARNING] = "warning", [HEX_FAILURE] = "error", [HEX_LOG] = "log"};
    const hex_daemon *daemon = context;
    hex_print_report(NULL, severity, text);
    FOR_CONNECTIONS (connection, &daemon->server)
        if ((hex_peer_of(connection)->subscriber || hex_peer_of(connection)->followed) &&
            connection->unread < NOTICES_END)
            hex_connection_notify(connection, "notice",
                                  json_pack("{s:s, s:s}", "severity", severities[severity], "text", text), NULL);
}
