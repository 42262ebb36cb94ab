/* The methods that tell how the daemon stands, and that pause, step, reload and end it. */
#include "base/crash_record.h"
#include "daemon/feed/followers.h"
#include "daemon/methods/call.h"
#include "daemon/peer.h"
#include "daemon/report.h"
#include "daemon/shutdown.h"
#include "daemon/status.h"
#include "wire/client.h"

bool hex_status_method(hex_method_call *call) { return hex_answer(call, hex_status_json(call->daemon)); }

bool hex_state_method(hex_method_call *call) { return hex_answer(call, hex_state_json(call->daemon)); }

bool hex_follow_method(hex_method_call *call) {
    hex_add_follower(call->connection);
    hex_state_method(call);
    char *news = hex_own_crash_record ? hex_own_crash_record->news.text : NULL;
    if (!news || !news[0]) return true;
    hex_connection_notify(call->connection, "notice",
                          json_pack("{s:s, s:o}", "severity", "warning", "text", hex_report_text(news)), NULL);
    news[0] = '\0';
    return true;
}

static bool set_paused(const hex_method_call *call, bool paused) {
    hex_scheduler_pause(call->daemon, paused);
    return hex_answer(call, json_pack("{s:I, s:b}", "tick", hex_tick_of(call), "paused", paused));
}

bool hex_pause_method(hex_method_call *call) { return set_paused(call, true); }
bool hex_resume_method(hex_method_call *call) { return set_paused(call, false); }

bool hex_step_method(hex_method_call *call) {
    int32_t ticks = 1;
    hex_key_integer(&call->keys, "ticks", 0, INT32_MAX, &ticks);
    if (!hex_keys_finish(&call->keys)) return false;
    hex_scheduler_step(call->connection, call->id, (uint64_t)ticks);
    return true;
}

static bool read_point(hex_method_call *call, const char *key, hex_point *point) {
    int32_t at[3] = {0};
    bool given = hex_key_integers(&call->keys, key, 3, "x y z", at);
    *point = (hex_point){at[0], at[1], at[2]};
    return given;
}

bool hex_observe_method(hex_method_call *call) {
    hex_point sights[2];
    int count = read_point(call, "at", &sights[0]);
    count += read_point(call, "target", &sights[count]);
    if (!hex_keys_finish(&call->keys)) return false;
    memcpy(hex_peer_of(call->connection)->sights, sights, (size_t)count * sizeof *sights);
    hex_peer_of(call->connection)->sight_count = count;
    hex_scheduler_refocus(call->daemon);
    const hex_world *world = call->daemon->scene->world;
    return hex_answer(call,
                      json_pack("{s:I, s:b}", "tick", (json_int_t)world->tick, "focus", world->focus.rings.enabled));
}

bool hex_reload_method(hex_method_call *call) {
    hex_reloader_reload_for(call->connection, call->id);
    return true;
}

bool hex_quit_method(hex_method_call *call) {
    hex_daemon_quit(call->daemon);
    const char *failure = call->daemon->saving.error;
    if (failure) hex_connection_refuse(call->connection, call->id, HEX_RPC_NOT_SAVED, failure);
    return failure || hex_answer(call, json_pack("{s:I}", "tick", hex_tick_of(call)));
}
