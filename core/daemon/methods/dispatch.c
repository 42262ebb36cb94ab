/* The table of methods. Their parameters are read like a config's keys, so `ctl` and a file say things alike. */
#include "daemon/methods/dispatch.h"

#include "daemon/methods/call.h"
#include "wire/client.h"

static const struct method {
    const char *name;
    hex_method *run;
    bool has_params;
} methods[] = {
    {"status", hex_status_method, false},
    {"state", hex_state_method, false},
    {"follow", hex_follow_method, false},
    {"pause", hex_pause_method, false},
    {"resume", hex_resume_method, false},
    {"step", hex_step_method, true},
    {"paint", hex_paint_method, true},
    {"copy", hex_copy_method, true},
    {"cut", hex_cut_method, true},
    {"paste", hex_paste_method, true},
    {"move", hex_move_method, true},
    {"stamp", hex_stamp_method, true},
    {"stamps", hex_stamps_method, false},
    {"save_stamp", hex_save_stamp_method, true},
    {"delete_stamp", hex_delete_stamp_method, true},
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
    {"write_config", hex_write_config_method, false},
    {"pack", hex_pack_method, true},
    {"scenes", hex_scenes_method, false},
    {"open", hex_open_method, true},
    {"trust", hex_trust_method, false},
    {"pour", hex_pour_method, true},
    {"wipe", hex_wipe_method, true},
    {"agents", hex_agents_method, false},
    {"act", hex_act_method, true},
    {"sense", hex_sense_method, true},
    {"cell", hex_cell_method, true},
    {"field", hex_field_method, true},
    {"activity", hex_activity_method, true},
    {"blocks", hex_blocks_method, false},
    {"impurities", hex_impurities_method, false},
    {"reactions", hex_reactions_method, false},
    {"reload", hex_reload_method, false},
    {"subscribe", hex_subscribe_method, true},
    {"region", hex_region_method, true},
    {"ack", hex_ack_method, false},
    {"backlog", hex_backlog_method, false},
    {"observe", hex_observe_method, true},
    {"quit", hex_quit_method, false},
};

/* Numbers have come as strings. */
static bool append_scalar(hex_bytes *text, const json_t *value) {
    if (!json_is_string(value) && !json_is_boolean(value)) return false;
    const char *word = json_is_string(value) ? json_string_value(value) : json_is_true(value) ? "true" : "false";
    hex_bytes_add(text, word, strlen(word));
    hex_bytes_add(text, " ", 1);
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

void hex_dispatch(hex_connection *connection, const hex_rpc_request *request) {
    const char *id = request->id, *method = request->method;
    hex_error error;
    hex_guess guess = {.typed = method};
    for (const struct method *known = methods; known < methods + HEX_COUNT(methods); known++) {
        hex_guess_offer(&guess, known->name);
        if (strcmp(known->name, method) != 0) continue;
        hex_section section = {.title = hex_copy_text(method)};
        hex_method_call call = {connection, hex_daemon_of(connection), id, {.section = &section, .error = &error}};
        if (!put_params(&section, request->params, &error) || !(known->has_params || hex_keys_finish(&call.keys)) ||
            !known->run(&call))
            hex_connection_refuse(connection, id, HEX_RPC_BAD_PARAMS, error.text);
        hex_section_finish(&section);
        return;
    }
    hex_error_set(&error, "there is no method \"%.60s\"%s", method, guess.advice);
    hex_connection_refuse(connection, id, HEX_RPC_NO_METHOD, error.text);
}
