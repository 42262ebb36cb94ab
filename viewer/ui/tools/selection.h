/* The select tool: a region, what is done to it, and the clipboard or stamp that follows the pointer to be pasted. */
#ifndef HEX_VIEWER_UI_TOOLS_SELECTION_H
#define HEX_VIEWER_UI_TOOLS_SELECTION_H

#include "client/daemon_model.h"
#include "ui/tools/drag.h"
#include "ui/tools/ghost.h"
#include "ui/tools/picking.h"

enum { HEX_STAMP_NAME_SIZE = 128 };

/* A call that waits for the one before it, since that may move the region or be refused. */
typedef struct hex_region_call {
    const char *method;
    json_t *params;
    hex_point from, to; /* a move shifts the region by as much as lies between these */
} hex_region_call;

typedef struct hex_select_tool {
    hex_point world; /* its size */
    bool exists;
    bool is_placed; /* it is the daemon's selection, the cells of a paste or a move, and `box` only bounds it */
    hex_figure box;
    hex_point origin;

    hex_drag drag; /* of a new box, or of the selection itself */
    bool is_carried, is_on_cut;
    int32_t first_layer; /* where the drag began */
    int32_t depth;       /* of what lies in the box that is being dragged out */

    bool is_pasting, is_mirrored;
    int turn;
    int32_t lift;
    char stamp[HEX_STAMP_NAME_SIZE]; /* empty for the clipboard */
    hex_ghost ghost;                 /* of what is pasted or carried */

    HEX_ARRAY(hex_region_call) calls;
    const char *unanswered; /* the method that was last sent, or null */
    json_t *stamps;         /* the daemon's list, or null */
} hex_select_tool;

void hex_selection_finish(hex_select_tool *selection);
/* Call it whenever the daemon's replies have been taken. */
void hex_selection_take_replies(hex_select_tool *selection, hex_daemon_model *daemon);
/* Forgets cells that were put down, as the daemon does when the world goes back to an earlier one. */
void hex_selection_drop_placed(hex_select_tool *selection);
/* Ends a drag or else a paste, with no edit. False if there was neither. */
bool hex_selection_cancel(hex_select_tool *selection);

void hex_selection_press(hex_select_tool *selection, hex_daemon_model *daemon, const hex_pick_query *query,
                         const hex_ray *ray);
void hex_selection_aim(hex_select_tool *selection, const hex_pick_query *query, const hex_ray *ray);
void hex_selection_release(hex_select_tool *selection, hex_daemon_model *daemon);
/* The box that is being dragged out. */
hex_figure hex_selection_dragged_box(const hex_select_tool *selection);
/* Where the origin of what is carried would go, and of what is pasted. */
hex_point hex_selection_carried_to(const hex_select_tool *selection);
hex_point hex_selection_pasted_at(const hex_select_tool *selection, const hex_cut *cut, const hex_hit *hit);

void hex_selection_copy(hex_select_tool *selection, hex_daemon_model *daemon, bool cuts);
/* `stamp` is empty for the clipboard. */
void hex_selection_begin_paste(hex_select_tool *selection, hex_daemon_model *daemon, const char *stamp);
/* These three work on what is being pasted, or else on the selection. */
void hex_selection_turn(hex_select_tool *selection, hex_daemon_model *daemon, int sixths);
void hex_selection_mirror(hex_select_tool *selection, hex_daemon_model *daemon);
void hex_selection_lift(hex_select_tool *selection, hex_daemon_model *daemon, int32_t cells);
void hex_selection_keep(hex_select_tool *selection, hex_daemon_model *daemon, const char *name);

#endif
