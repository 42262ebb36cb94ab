/* The methods that pour glaze and clear it. */
#include "config/glaze_keys.h"
#include "daemon/methods/call.h"

static bool answer_and_publish(const hex_method_call *call) {
    hex_answer(call, json_pack("{s:I}", "tick", hex_tick_of(call)));
    hex_feed_publish(call->daemon);
    return true;
}

bool hex_pour_method(hex_method_call *call) {
    hex_pour pour;
    if (!hex_read_pour(call->keys.section, &call->daemon->scene->world->grid, &pour, call->keys.error)) return false;
    hex_glaze_log_add(call->daemon, &pour);
    return answer_and_publish(call);
}

bool hex_wipe_method(hex_method_call *call) {
    bool replay = false;
    hex_key_boolean(&call->keys, "replay", &replay);
    if (!hex_keys_finish(&call->keys)) return false;
    hex_glaze_log_clear(call->daemon, replay);
    return answer_and_publish(call);
}
