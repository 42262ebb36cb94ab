/* The methods that change the world's cells or its settings. */
#include "config/budget.h"
#include "config/shape_keys.h"
#include "daemon/feed/followers.h"
#include "daemon/methods/call.h"
#include "daemon/peer.h"
#include "daemon/report.h"

static bool answer_changed(const hex_method_call *call, const char *name, json_t *value) {
    json_t *result = json_pack("{s:I, s:o}", "tick", hex_tick_of(call), name, value);
    hex_scheduler_wake(call->daemon);
    return hex_answer_when_saved(call, result);
}

/* Copies the keys but `stroke`, which is none of a shape's. */
static hex_section shape_keys_of(const hex_section *params) {
    hex_section shape = {.title = hex_copy_text(params->title)};
    hex_error unused;
    for (size_t i = 0; i < params->entries.count; i++) {
        const hex_entry *entry = &params->entries.items[i];
        if (strcmp(entry->key, "stroke") != 0) hex_section_put(&shape, entry->key, entry->value, NULL, false, &unused);
    }
    return shape;
}

static void keep_history(const hex_method_call *call, const hex_shape *shape) {
    hex_daemon *daemon = call->daemon;
    const hex_entry *named = hex_section_get(call->keys.section, "stroke");
    const uint64_t stroke = named ? hex_name_hash(named->value) | 1 : 0;
    hex_point low, high;
    hex_shape_bounds(shape, &low, &high);
    hex_history_keep(&daemon->history, daemon->scene->world, low, high, stroke && stroke == daemon->stroke);
    daemon->stroke = stroke;
}

bool hex_paint_method(hex_method_call *call) {
    hex_world *world = call->daemon->scene->world;
    hex_section keys = shape_keys_of(call->keys.section);
    hex_shape shape;
    int64_t painted = 0;
    bool sound = hex_read_shape(NULL, &keys, world, &shape, call->keys.error);
    if (sound && !hex_check_paint(world, &shape, call->keys.error)) {
        hex_shape_finish(&shape);
        sound = false;
    }
    if (sound) keep_history(call, &shape);
    sound = sound && hex_paint_shape(world, &keys, &shape, world->tick, &painted, call->keys.error);
    if (sound) hex_keeper_note_paint(call->daemon->saving.keeper, &keys);
    hex_section_finish(&keys);
    return sound && answer_changed(call, "painted", json_integer(painted));
}

static bool answer_travel(const hex_method_call *call, bool done) {
    call->daemon->stroke = 0;
    hex_tune_agents(call->daemon->scene->world, &call->daemon->scene->settings.recruits);
    if (done) hex_keeper_note_jump(call->daemon->saving.keeper);
    return answer_changed(call, "done", json_boolean(done));
}

bool hex_undo_method(hex_method_call *call) {
    return answer_travel(call, hex_history_undo(&call->daemon->history, call->daemon->scene->world));
}

bool hex_redo_method(hex_method_call *call) {
    return answer_travel(call, hex_history_redo(&call->daemon->history, call->daemon->scene->world));
}

hex_point hex_before_new_world(hex_daemon *daemon) {
    const hex_point size = daemon->scene->world->grid.size;
    daemon->stroke = 0;
    hex_history_keep(&daemon->history, daemon->scene->world, (hex_point){0}, size, false);
    return size;
}

bool hex_answer_new_world(const hex_method_call *call, hex_point old_size) {
    hex_daemon *daemon = call->daemon;
    daemon->resets++;
    /* A subscriber is told the size only once, so it must subscribe afresh. */
    const bool resized = memcmp(&old_size, &daemon->scene->world->grid.size, sizeof old_size) != 0;
    if (resized) hex_history_finish(&daemon->history);
    FOR_CONNECTIONS (connection, &daemon->server)
        if (resized && hex_peer_of(connection)->subscriber) hex_connection_close(connection);
    hex_scheduler_pause(daemon, daemon->scheduler.paused); /* which ends the calls of `step` */
    return answer_changed(call, "size", hex_point_json(daemon->scene->world->grid.size));
}

bool hex_reset_method(hex_method_call *call) {
    const hex_point size = hex_before_new_world(call->daemon);
    if (!hex_scene_reset(call->daemon->scene, call->keys.error)) return false;
    hex_keeper_note_jump(call->daemon->saving.keeper);
    return hex_answer_new_world(call, size);
}

static bool change_tweaks(const hex_method_call *call, hex_tweaks tweaks, bool sound) {
    if (!sound) hex_tweaks_finish(&tweaks);
    if (!sound || !hex_scene_set_tweaks(call->daemon->scene, tweaks, call->keys.error)) return false;
    call->daemon->changes++;
    return answer_changed(call, "tweaks", hex_tweaks_json(call->daemon->scene));
}

static hex_tweaks copy_tweaks(const hex_scene *scene) {
    return hex_tweaks_outliving(&scene->tweaks, scene->filed, scene->filed);
}

/* Each change copies them all, and each follower is sent them all. */
static bool check_bulk(const hex_tweaks *tweaks, hex_error *error) {
    enum { MOST_TWEAKS = 1024, MOST_BYTES = 256 << 10 };
    size_t bytes = 0;
    for (size_t i = 0; i < tweaks->count; i++) bytes += strlen(tweaks->items[i].key) + strlen(tweaks->items[i].value);
    return (tweaks->count <= MOST_TWEAKS && bytes <= MOST_BYTES) ||
           hex_fail(error, "set: there may be at most %d tweaks, of %d KiB together; move some to the config's file",
                    MOST_TWEAKS, MOST_BYTES >> 10);
}

bool hex_set_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    const hex_section *params = call->keys.section;
    hex_tweaks tweaks = copy_tweaks(scene);
    bool sound =
        params->entries.count || hex_fail(call->keys.error, "set needs a key, such as rule.water.friction=0.5");
    for (size_t i = 0; sound && i < params->entries.count; i++)
        sound = hex_tweaks_set(&tweaks, scene->filed, params->entries.items[i].key, params->entries.items[i].value,
                               call->keys.error);
    return change_tweaks(call, tweaks, sound && check_bulk(&tweaks, call->keys.error));
}

bool hex_unset_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    const char *key = hex_key_text(&call->keys, "key");
    if (!hex_keys_finish(&call->keys)) return false;
    hex_tweaks tweaks = key ? copy_tweaks(scene) : (hex_tweaks){0};
    const bool sound = !key || hex_tweaks_set(&tweaks, scene->filed, key, NULL, call->keys.error);
    return change_tweaks(call, tweaks, sound);
}
