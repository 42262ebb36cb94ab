/* The methods that change the world's cells or its settings. */
#include "daemon/feed/followers.h"
#include "daemon/methods/call.h"
#include "daemon/peer.h"
#include "daemon/report.h"

static json_t *result_of(const hex_method_call *call, const hex_input *input) {
    const hex_scene *scene = call->daemon->scene;
    switch (input->kind) {
    case HEX_PAINT_INPUT: return json_pack("{s:I}", "painted", (json_int_t)input->result);
    case HEX_SET_INPUT: return json_pack("{s:o}", "tweaks", hex_tweaks_json(scene));
    case HEX_RESET_INPUT:
    case HEX_REWIND_INPUT: return json_pack("{s:o}", "size", hex_point_json(scene->world->grid.size));
    case HEX_UNDO_INPUT:
    case HEX_REDO_INPUT: return json_pack("{s:b}", "done", input->result != 0);
    default: return json_object();
    }
}

bool hex_apply_and_tell(const hex_method_call *call, hex_input input, json_t *more) {
    hex_daemon *daemon = call->daemon;
    const hex_point size = daemon->scene->world->grid.size;
    const uint64_t resets = daemon->session.resets;
    if (!hex_session_apply(&daemon->session, &input, call->keys.error)) return false;
    if (input.kind >= HEX_RESET_INPUT && input.result) hex_selected_cells_finish(&daemon->clipboard.selection);
    /* A subscriber is told the size only once, so it must subscribe afresh. */
    const bool resized = memcmp(&size, &daemon->scene->world->grid.size, sizeof size) != 0;
    FOR_CONNECTIONS (connection, &daemon->server)
        if (resized && hex_peer_of(connection)->subscriber) hex_connection_close(connection);
    if (daemon->session.resets != resets)
        hex_scheduler_pause(daemon, daemon->scheduler.paused); /* which ends the calls of `step` */
    json_t *result = json_pack("{s:I}", "tick", hex_tick_of(call));
    json_object_update_new(result, result_of(call, &input));
    if (more) json_object_update(result, more);
    hex_scheduler_wake(daemon);
    const bool is_small = input.kind == HEX_ACT_INPUT || input.kind == HEX_SET_INPUT ||
                          (input.kind == HEX_PAINT_INPUT && input.result < CHUNK_CELLS * 64);
    hex_saving_answer(call->connection, call->id, result, !is_small);
    return true;
}

bool hex_apply_and_answer(const hex_method_call *call, hex_input input) {
    return hex_apply_and_tell(call, input, NULL);
}

uint64_t hex_stroke_of(const hex_method_call *call) {
    const hex_entry *stroke = hex_section_get(call->keys.section, "stroke");
    return stroke ? hex_name_hash(stroke->value) | 1 : 0;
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

bool hex_paint_method(hex_method_call *call) {
    hex_section keys = shape_keys_of(call->keys.section);
    const bool done = hex_apply_and_answer(
        call, (hex_input){HEX_PAINT_INPUT, .paint = {.keys = &keys, .stroke = hex_stroke_of(call)}});
    hex_section_finish(&keys);
    return done;
}

bool hex_undo_method(hex_method_call *call) { return hex_apply_and_answer(call, (hex_input){.kind = HEX_UNDO_INPUT}); }
bool hex_redo_method(hex_method_call *call) { return hex_apply_and_answer(call, (hex_input){.kind = HEX_REDO_INPUT}); }
bool hex_reset_method(hex_method_call *call) {
    return hex_apply_and_answer(call, (hex_input){.kind = HEX_RESET_INPUT});
}

static bool change_tweaks(const hex_method_call *call, hex_tweaks tweaks, bool drops_dormant, bool sound) {
    if (!sound) hex_tweaks_finish(&tweaks);
    return sound && hex_apply_and_answer(call, (hex_input){HEX_SET_INPUT, .set = {tweaks, drops_dormant}});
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
    return change_tweaks(call, tweaks, false, sound && check_bulk(&tweaks, call->keys.error));
}

bool hex_unset_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    const char *key = hex_key_text(&call->keys, "key");
    if (!hex_keys_finish(&call->keys)) return false;
    hex_tweaks tweaks = key ? copy_tweaks(scene) : (hex_tweaks){0};
    const bool sound = !key || hex_tweaks_set(&tweaks, scene->filed, key, NULL, call->keys.error);
    return change_tweaks(call, tweaks, !key, sound);
}
