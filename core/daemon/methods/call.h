/* One call of a method. Private to core/daemon. */
#ifndef HEX_DAEMON_CALL_H
#define HEX_DAEMON_CALL_H

#include "config/keys.h"
#include "daemon/parts.h"

typedef struct hex_call {
    hex_connection *connection;
    hex_daemon *daemon;
    json_t *id;
    hex_keys keys;
} hex_call;

/* Takes the result. */
static inline bool hex_answer(const hex_call *call, json_t *result) {
    hex_connection_answer(call->connection, call->id, result);
    return true;
}

static inline json_t *hex_point_json(hex_point point) { return json_pack("[i, i, i]", point.x, point.y, point.z); }
static inline json_int_t hex_tick_of(const hex_call *call) { return (json_int_t)call->daemon->scene->world->tick; }

/* A method answers its call, now or later, or returns false with an error about its parameters. */
typedef bool hex_method(hex_call *call);

/* edits.c */
hex_method hex_paint_method, hex_undo_method, hex_redo_method, hex_reset_method, hex_set_method, hex_unset_method;
/* Round a change of worlds. The first gives the old one's size, for the second. */
hex_point hex_before_new_world(hex_daemon *daemon);
bool hex_answer_new_world(const hex_call *call, hex_point old_size);
/* saving.c */
hex_method hex_save_method, hex_checkpoint_method, hex_checkpoints_method, hex_forget_method, hex_rewind_method;
/* hex_answer, once all that has been journalled is durable. */
bool hex_answer_when_saved(const hex_call *call, json_t *result);
/* probes.c */
hex_method hex_cell_method, hex_field_method, hex_activity_method;
/* pouring.c */
hex_method hex_pour_method, hex_wipe_method;
/* agents.c */
hex_method hex_agents_method, hex_act_method, hex_sense_method;
/* controls.c */
hex_method hex_state_method, hex_follow_method;

#endif
