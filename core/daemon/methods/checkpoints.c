/* The methods of saves and checkpoints. */
#include "daemon/methods/call.h"
#include "daemon/report.h"
#include "wire/client.h"

bool hex_refuse_unsaved(const hex_method_call *call) {
    hex_connection_refuse(call->connection, call->id, HEX_RPC_NOT_SAVED, call->keys.error->text);
    return true;
}

bool hex_save_method(hex_method_call *call) {
    hex_saving *saving = &call->daemon->saving;
    if (!saving->path) {
        hex_connection_refuse(call->connection, call->id, HEX_RPC_NOT_SAVED,
                              "there is no file to save to; start the daemon with --world FILE");
        return true;
    }
    hex_keeper_save(saving->keeper);
    hex_saving_answer(call->connection, call->id,
                      json_pack("{s:I, s:o}", "tick", hex_tick_of(call), "file", hex_report_text(saving->path)), true);
    return true;
}

bool hex_checkpoints_method(hex_method_call *call) {
    return hex_answer(call, hex_keeper_checkpoints(call->daemon->saving.keeper));
}

static const char *read_name(hex_method_call *call) {
    const char *name = hex_key_text(&call->keys, "name");
    hex_keys_require(&call->keys, name, "a name, such as name=before-the-flood");
    return hex_keys_finish(&call->keys) ? name : NULL;
}

/* A failure of the disk is not the caller's. */
static bool answer_checkpoint(const hex_method_call *call, bool done, const char *name) {
    hex_progress progress;
    hex_keeper_progress(call->daemon->saving.keeper, &progress);
    call->daemon->session.changes++;
    hex_feed_publish(call->daemon);
    if (done) return hex_answer(call, json_pack("{s:s, s:I}", "name", name, "tick", hex_tick_of(call)));
    if (progress.broken) hex_connection_refuse(call->connection, call->id, HEX_RPC_NOT_SAVED, call->keys.error->text);
    return progress.broken;
}

bool hex_checkpoint_method(hex_method_call *call) {
    const char *given = hex_key_text(&call->keys, "name");
    if (!hex_keys_finish(&call->keys)) return false;
    char *name = given ? hex_copy_text(given) : hex_keeper_free_name(call->daemon->saving.keeper);
    const bool sound =
        answer_checkpoint(call, hex_keeper_checkpoint(call->daemon->saving.keeper, name, call->keys.error), name);
    free(name);
    return sound;
}

bool hex_forget_method(hex_method_call *call) {
    const char *name = read_name(call);
    return name &&
           answer_checkpoint(call, hex_keeper_forget(call->daemon->saving.keeper, name, call->keys.error), name);
}

bool hex_rewind_method(hex_method_call *call) {
    const char *name = read_name(call);
    hex_input input;
    return name && hex_keeper_load(call->daemon->saving.keeper, name, &input, call->keys.error) &&
           hex_apply_and_answer(call, input);
}
