/* The interface's state, which its actions and panels share. */
#ifndef HEX_VIEWER_UI_UI_H
#define HEX_VIEWER_UI_UI_H

#include <SDL.h>

#include "render/recorder.h"
#include "render/world_view.h"
#include "ui/toolkit/widgets.h"
#include "ui/tools/agent_control.h"
#include "ui/tools/brush.h"

/* The pointer's x and y while it is outside the window. */
#define HEX_NOWHERE (-1e4F)

typedef enum hex_drawer { HEX_NO_DRAWER, HEX_RULES_DRAWER, HEX_VIEW_DRAWER, HEX_WORLD_DRAWER } hex_drawer;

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
    hex_agent_control control;
    hex_rates rates;

    float scale, density; /* pixels for each point, as asked for; and for each of the window's units */
    bool hidden, help, closing, laid_out;
    hex_drawer drawer;
    hex_scroll palette_scroll, drawer_scroll, help_scroll, cell_scroll, problem_scroll;
    uint64_t revealed; /* the hash of the swatch that the palette last scrolled to */
    json_t *unfolded;  /* the rules and the lists of choices that are open, as a set of names */
    double reach;      /* how far the slider of an unbounded number goes, which holds while it is dragged */

    bool naming;         /* the keys go to the name of a new checkpoint */
    char typed[73];      /* that, with room left under the daemon's limit for a number */
    uint64_t confirming; /* the hash of the checkpoint that one more click forgets, or 0 */
    uint64_t dismissed;  /* the hash of the changes to the shapes that the user does not want to take up */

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

/* Whether a rule or a list of choices is open. */
bool hex_is_unfolded(const hex_ui *ui, const char *name);
void hex_toggle_fold(hex_ui *ui, const char *name);

#endif
