/* The interface's state, which its actions and panels share. */
#ifndef HEX_VIEWER_UI_UI_H
#define HEX_VIEWER_UI_UI_H

#include <SDL.h>

#include "render/recorder.h"
#include "render/world_view.h"
#include "ui/toolkit/widgets.h"
#include "ui/tools/agent_control.h"
#include "ui/tools/brush.h"
#include "ui/tools/selection.h"

/* The pointer's x and y while it is outside the window. */
#define HEX_NOWHERE (-1e4F)

typedef enum hex_drawer {
    HEX_NO_DRAWER,
    HEX_RULES_DRAWER,
    HEX_VIEW_DRAWER,
    HEX_WORLD_DRAWER,
    HEX_SCENES_DRAWER
} hex_drawer;

/* The field that the keys go to. */
typedef enum hex_typing { HEX_NO_TYPING, HEX_CHECKPOINT_TYPING, HEX_STAMP_TYPING, HEX_SEARCH_TYPING } hex_typing;

/* Ticks and frames a second, measured over about a second. */
typedef struct hex_rates {
    double since; /* 0 while nothing is happening */
    uint64_t first_tick;
    int frames;
    double ticks_a_second, frames_a_second;
} hex_rates;

typedef struct hex_ui {
    hex_world_view *view;
    hex_recorder *recorder;
    hex_fonts *fonts;
    hex_error no_font; /* empty if there is one */
    hex_widgets widgets;
    hex_daemon_model daemon;
    hex_brush brush;
    hex_select_tool selection;
    hex_agent_control control;
    hex_rates rates;

    float scale, density; /* pixels for each point, as asked for; and for each of the window's units */
    bool hidden, help, closing, laid_out;
    hex_drawer drawer;
    hex_scroll palette_scroll, drawer_scroll, help_scroll, cell_scroll, problem_scroll;
    uint64_t revealed; /* the hash of the swatch that the palette last scrolled to */
    json_t *unfolded;  /* the rules and the lists of choices that are open, as a set of names */
    double reach;      /* how far the slider of an unbounded number goes, which holds while it is dragged */

    hex_typing typing;
    char typed[73];      /* with room left under the daemon's limit on a checkpoint's name for a number */
    uint64_t confirming; /* the hash of the checkpoint or the stamp that one more click deletes, or 0 */
    uint64_t dismissed;  /* the hash of the changes to the shapes that the user does not want to take up */
    uint64_t distrusted; /* the hash of the code that the user has chosen to leave off */

    Uint16 modifiers;
    Uint32 steering; /* the buttons that move the camera */
    vec2 pointer;    /* in pixels */
    bool clicking;   /* the look tool's button is down, and has not been dragged */
    vec2 pressed_at;
    uint64_t update_tick;
    bool was_glazed;    /* a scene made for pouring on has selected the glaze tool, which happens only once */
    bool world_changed; /* since the brush's last dab */
    double wake_at;     /* when the interface next changes by itself */
} hex_ui;

/* Needs a current GL context. Finish it whether or not this succeeds. */
bool hex_ui_init(hex_ui *ui, hex_world_view *view, hex_recorder *recorder, const char *socket_path, void (*wake)(void),
                 hex_error *error);
void hex_ui_finish(hex_ui *ui);

/* What the tool would meet at a pixel. */
hex_pick_query hex_ui_pick_query(hex_ui *ui, const hex_replica *replica);
hex_ray hex_ui_ray(const hex_ui *ui, const vec2 pixel);

/* Starts or ends the typing in a field, which starts empty. */
void hex_set_typing(hex_ui *ui, hex_typing typing);
/* `typed`, with a number if an element of `taken` has that name. Free it. */
char *hex_free_name(const json_t *taken, const char *typed);
/* How well a block fits a search: 0 for not at all, up to HEX_MATCH_RANKS for its very name. */
int hex_match_rank(const json_t *block, const char *wanted);
enum { HEX_MATCH_RANKS = 4 };

/* Whether a rule or a list of choices is open. */
bool hex_is_unfolded(const hex_ui *ui, const char *name);
void hex_toggle_fold(hex_ui *ui, const char *name);

#endif
