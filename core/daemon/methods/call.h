/* One call of a method, and the methods that there are. */
#ifndef HEX_DAEMON_METHODS_CALL_H
#define HEX_DAEMON_METHODS_CALL_H

#include "config/keys.h"
#include "daemon/parts.h"

typedef struct hex_method_call {
    hex_connection *connection;
    hex_daemon *daemon;
    const char *id; /* the request's */
    hex_keys keys;
} hex_method_call;

/* Takes the result. */
static inline bool hex_answer(const hex_method_call *call, json_t *result) {
    hex_connection_answer(call->connection, call->id, result);
    return true;
}

/* checkpoints.c: refuses the call with its error, which is not the caller's fault. */
bool hex_refuse_unsaved(const hex_method_call *call);

/* edits.c: applies an input, and answers once it is on the disk, with the tick and what it has to tell. */
bool hex_apply_and_answer(const hex_method_call *call, hex_input input);
/* The same, with these members too, unless it is null. */
bool hex_apply_and_tell(const hex_method_call *call, hex_input input, json_t *more);
/* The call's `stroke`, or 0. */
uint64_t hex_stroke_of(const hex_method_call *call);

static inline json_int_t hex_tick_of(const hex_method_call *call) {
    return (json_int_t)call->daemon->scene->world->tick;
}

/* A method answers its call, now or later, or returns false with an error about its parameters. */
typedef bool hex_method(hex_method_call *call);

/* agents.c */
hex_method hex_agents_method, hex_act_method, hex_sense_method;
/* checkpoints.c */
hex_method hex_save_method, hex_checkpoint_method, hex_checkpoints_method, hex_forget_method, hex_rewind_method;
/* control.c */
hex_method hex_status_method, hex_state_method, hex_follow_method, hex_pause_method, hex_resume_method, hex_step_method,
    hex_observe_method, hex_reload_method, hex_quit_method;
/* edits.c */
hex_method hex_paint_method, hex_undo_method, hex_redo_method, hex_reset_method, hex_set_method, hex_unset_method;
/* glaze.c */
hex_method hex_pour_method, hex_wipe_method;
/* probes.c */
hex_method hex_cell_method, hex_field_method, hex_activity_method, hex_blocks_method, hex_impurities_method,
    hex_reactions_method;
/* regions.c */
hex_method hex_copy_method, hex_cut_method, hex_paste_method, hex_move_method, hex_stamp_method, hex_stamps_method,
    hex_save_stamp_method, hex_delete_stamp_method;
/* scenes.c */
hex_method hex_scenes_method, hex_open_method, hex_trust_method;
/* sharing.c */
hex_method hex_pack_method, hex_write_config_method;
/* subscriptions.c */
hex_method hex_subscribe_method, hex_region_method, hex_ack_method, hex_backlog_method;

#endif
