/* The socket's methods. Their parameters are read like a config's keys, so `ctl` and a file say things alike. */
#include "daemon/methods/call.h"
#include "daemon/report.h"
#include "wire/client.h"
#include "wire/socket.h"

json_t *hex_daemon_status(hex_daemon *daemon) {
    hex_scene *scene = daemon->scene;
    /* To tell whether the world is at rest the rules are asked, and may fault, even while it is paused. */
    hex_fault fault;
    while (!hex_sim_at_rest(scene->sim) && hex_sim_fault(scene->sim, &fault)) {
        hex_scene_recover(scene, &fault);
        daemon->changes++;
        hex_daemon_stir(daemon);
    }
    json_t *result = hex_report_world(scene);
    json_object_set_new(result, "paused", json_boolean(daemon->paused));
    json_object_set_new(result, "rate", json_real((double)scene->settings.rate / HEX_ONE));
    json_object_set_new(result, "size", hex_point_json(scene->world->grid.size));
    json_object_set_new(result, "awake_chunks", json_integer((json_int_t)hex_sim_awake_chunks(scene->sim)));
    json_object_set_new(result, "rules", hex_report_rules(scene));
    json_object_set_new(result, "unused_plugins", hex_report_texts(&scene->fetch->unused));
    json_object_set_new(result, "config_error", json_pack("s?", scene->config_error));
    json_object_set_new(result, "needs_restart", hex_report_texts(&scene->restart_notes));
    json_object_set_new(result, "world", hex_saving_json(daemon));
    json_object_set_new(result, "reload_seconds", json_real(daemon->reloader.held_for));
    return result;
}

static bool status(hex_call *request) { return hex_answer(request, hex_daemon_status(request->daemon)); }

static bool set_paused(const hex_call *request, bool paused) {
    hex_daemon_pause(request->daemon, paused);
    return hex_answer(request, json_pack("{s:I, s:b}", "tick", hex_tick_of(request), "paused", paused));
}

static bool pause_world(hex_call *request) { return set_paused(request, true); }
static bool resume_world(hex_call *request) { return set_paused(request, false); }

static bool step_world(hex_call *request) {
    int32_t ticks = 1;
    hex_key_integer(&request->keys, "ticks", 0, INT32_MAX, &ticks);
    if (!hex_keys_finish(&request->keys)) return false;
    hex_daemon_step(request->connection, request->id, (uint64_t)ticks);
    return true;
}

static bool read_point(hex_call *request, const char *key, hex_point *point) {
    int32_t at[3] = {0};
    bool given = hex_key_integers(&request->keys, key, 3, "x y z", at);
    *point = (hex_point){at[0], at[1], at[2]};
    return given;
}

static bool observe(hex_call *request) {
    hex_point sights[2];
    int count = read_point(request, "at", &sights[0]);
    count += read_point(request, "target", &sights[count]);
    if (!hex_keys_finish(&request->keys)) return false;
    memcpy(request->connection->sights, sights, (size_t)count * sizeof *sights);
    request->connection->sight_count = count;
    hex_daemon_refocus(request->daemon);
    const hex_world *world = request->daemon->scene->world;
    return hex_answer(request,
                      json_pack("{s:I, s:b}", "tick", (json_int_t)world->tick, "focus", world->focus.rings.enabled));
}

static bool blocks(hex_call *request) {
    return hex_answer(request, hex_report_blocks(request->daemon->scene->world->registry));
}

static bool impurities(hex_call *request) {
    return hex_answer(request, hex_report_impurities(request->daemon->scene->world->registry));
}

static bool reload(hex_call *request) {
    hex_daemon_reload_for(request->connection, request->id);
    return true;
}

/* Returns whether there is one. */
static bool read_region(hex_call *request, hex_circle *region) {
    const hex_point size = request->daemon->scene->world->grid.size;
    int32_t at[2] = {size.x / 2, size.z / 2}, radius = 0;
    const bool has_place = hex_key_integers(&request->keys, "around", 2, "x z", at);
    const bool given = hex_key_integer(&request->keys, "distance", 0, HEX_FARTHEST, &radius);
    if (has_place) hex_keys_require(&request->keys, given, "a distance too, such as distance=200");
    *region = (hex_circle){at[0], at[1], radius};
    return given;
}

static bool subscribe(hex_call *request) {
    hex_topics topics = {0};
    hex_circle region;
    hex_key_boolean(&request->keys, "glaze", &topics.glaze);
    hex_key_boolean(&request->keys, "agents", &topics.agents);
    const bool has_region = read_region(request, &region);
    if (!hex_keys_finish(&request->keys)) return false;
    hex_answer(request, json_pack("{s:i, s:o, s:o}", "protocol", HEX_PROTOCOL, "size",
                                  hex_point_json(request->daemon->scene->world->grid.size), "chunk",
                                  hex_point_json((hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z})));
    hex_feed_start(request->connection, topics, has_region ? &region : NULL);
    return true;
}

static bool move_region(hex_call *request) {
    hex_circle region;
    hex_keys_require(&request->keys, read_region(request, &region), "a distance, such as distance=200");
    if (!hex_keys_finish(&request->keys)) return false;
    if (!request->connection->feed) return hex_fail(request->keys.error, "region: this connection has not subscribed");
    hex_feed_move(request->connection, region);
    return hex_answer(request, json_object());
}

static bool acknowledge(hex_call *request) {
    if (!request->connection->feed) return hex_fail(request->keys.error, "ack: this connection has not subscribed");
    request->connection->feed->unacknowledged = false;
    request->connection->feed->reads = true;
    hex_feed_all(request->daemon);
    return hex_answer(request, json_object());
}

static bool backlog(hex_call *request) {
    if (!request->connection->feed) return hex_fail(request->keys.error, "backlog: this connection has not subscribed");
    hex_feed_all(request->daemon);
    return hex_answer(request, json_pack("{s:I, s:i}", "tick", hex_tick_of(request), "chunks",
                                         hex_feed_backlog(request->connection)));
}

static bool quit(hex_call *request) {
    hex_daemon_quit(request->daemon);
    const char *failure = request->daemon->saving.error;
    if (failure) hex_connection_refuse(request->connection, request->id, HEX_RPC_NOT_SAVED, failure);
    return failure || hex_answer(request, json_pack("{s:I}", "tick", hex_tick_of(request)));
}

static const struct method {
    const char *name;
    hex_method *run;
    bool has_params;
} methods[] = {
    {"status", status, false},
    {"state", hex_state_method, false},
    {"follow", hex_follow_method, false},
    {"pause", pause_world, false},
    {"resume", resume_world, false},
    {"step", step_world, true},
    {"paint", hex_paint_method, true},
    {"undo", hex_undo_method, false},
    {"redo", hex_redo_method, false},
    {"reset", hex_reset_method, false},
    {"save", hex_save_method, false},
    {"checkpoint", hex_checkpoint_method, true},
    {"checkpoints", hex_checkpoints_method, false},
    {"rewind", hex_rewind_method, true},
    {"forget", hex_forget_method, true},
    {"set", hex_set_method, true},
    {"unset", hex_unset_method, true},
    {"pour", hex_pour_method, true},
    {"wipe", hex_wipe_method, true},
    {"agents", hex_agents_method, false},
    {"act", hex_act_method, true},
    {"sense", hex_sense_method, true},
    {"cell", hex_cell_method, true},
    {"field", hex_field_method, true},
    {"activity", hex_activity_method, true},
    {"blocks", blocks, false},
    {"impurities", impurities, false},
    {"reload", reload, false},
    {"subscribe", subscribe, true},
    {"region", move_region, true},
    {"ack", acknowledge, false},
    {"backlog", backlog, false},
    {"observe", observe, true},
    {"quit", quit, false},
};

static bool append_scalar(hex_bytes *text, const json_t *value) {
    char *made = json_is_real(value)      ? hex_format("%.9f", json_real_value(value))
                 : json_is_string(value)  ? hex_copy_text(json_string_value(value))
                 : json_is_integer(value) ? hex_format("%lld", json_integer_value(value))
                 : json_is_boolean(value) ? hex_copy_text(json_is_true(value) ? "true" : "false")
                                          : NULL;
    if (!made) return false;
    size_t size = strlen(made);
    while (json_is_real(value) && made[size - 1] == '0') size--;
    if (json_is_real(value) && made[size - 1] == '.') size--;
    hex_bytes_add(text, made, size);
    hex_bytes_add(text, " ", 1);
    free(made);
    return true;
}

static bool put_param(hex_section *section, const char *key, const json_t *value, hex_error *error) {
    hex_bytes text = {0};
    bool sound = json_is_array(value) || append_scalar(&text, value);
    for (size_t i = 0; sound && i < json_array_size(value); i++) sound = append_scalar(&text, json_array_get(value, i));
    hex_bytes_add(&text, "", 1);
    sound = sound ? hex_section_put(section, key, hex_clean_value((char *)text.items, false), NULL, false, error)
                  : hex_fail(error, "%s %.60s: give a string, a number, a truth value or an array of them",
                             section->title, key);
    free(text.items);
    return sound;
}

static bool put_params(hex_section *section, json_t *params, hex_error *error) {
    if (params && !json_is_object(params) && !(json_is_array(params) && json_array_size(params) == 0))
        return hex_fail(error, "%s: \"params\" must be an object", section->title);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (params, key, value)
        if (!put_param(section, key, value, error)) return false;
    return true;
}

void hex_dispatch(hex_connection *connection, json_t *id, const char *method, json_t *params) {
    hex_error error;
    hex_guess guess = {.typed = method};
    for (const struct method *known = methods; known < methods + HEX_COUNT(methods); known++) {
        hex_guess_offer(&guess, known->name);
        if (strcmp(known->name, method) != 0) continue;
        hex_section section = {.title = hex_copy_text(method)};
        hex_call request = {connection, connection->daemon, id, {.section = &section, .error = &error}};
        if (!put_params(&section, params, &error) || !(known->has_params || hex_keys_finish(&request.keys)) ||
            !known->run(&request))
            hex_connection_refuse(connection, id, HEX_RPC_BAD_PARAMS, error.text);
        hex_section_finish(&section);
        return;
    }
    hex_error_set(&error, "there is no method \"%.60s\"%s", method, guess.advice);
    hex_connection_refuse(connection, id, HEX_RPC_NO_METHOD, error.text);
}
