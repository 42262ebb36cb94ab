/* What the viewer's two loops share: the one for an open window, and the one that saves frames and exits. */
#ifndef HEX_VIEWER_APP_VIEWER_H
#define HEX_VIEWER_APP_VIEWER_H

#include "app/input.h"
#include "app/options.h"
#include "app/window.h"

typedef struct hex_viewer {
    hex_view_options options;
    char *socket_path;
    hex_window window;
    hex_world_view view;
    hex_recorder recorder;
    hex_ui ui;      /* all zero for a plain screenshot */
    double give_up; /* when to stop waiting for the first daemon */
    bool exposed;   /* the window needs its last frame again */
    bool done;
} hex_viewer;

/* For any thread: there is an update. */
void hex_viewer_wake(void);
/* Sleeps until there is input or an update, for a quarter of a second at most, and takes all that there is.
 * `had_events` is set if there was any. Fails if there will be no world to show. */
bool hex_viewer_wait(hex_viewer *self, double seconds, bool *had_events, hex_error *error);

bool hex_run_window(hex_viewer *self, hex_error *error);
bool hex_run_capture(hex_viewer *self, hex_error *error);

#endif
