/* The viewer's command line. */
#ifndef HEX_VIEWER_APP_OPTIONS_H
#define HEX_VIEWER_APP_OPTIONS_H

#include "base/arguments.h"
#include "camera/camera.h"
#include "model/view_mode.h"

/* By default it is shown in a window, and left out of saved frames. */
typedef enum hex_interface { HEX_USUAL_INTERFACE, HEX_SHOWN_INTERFACE, HEX_HIDDEN_INTERFACE } hex_interface;

typedef struct hex_view_options {
    const char *socket, *screenshot, *record;
    int32_t width, height;
    int32_t distance; /* in cells */
    int32_t samples;  /* 0: by the driver */
    int32_t wait;     /* seconds; -1: for ever */
    int32_t bench;    /* frames in an orbit; 0: none */
    int32_t scale;    /* of the interface, as a fraction of HEX_ONE; 0: by the display */
    int32_t frames;   /* to record and then exit; 0: until the window closes */
    int32_t orbit;    /* degrees over all those frames */
    int32_t ticks;    /* from one of them to the next; -1: the world keeps its own pace */
    int32_t fps;      /* at which they will be played */
    double glaze;     /* seconds that it runs before the first frame */
    hex_interface interface;
    hex_view_settings settings;
    bool log_meshes, help, has_camera, has_size, gles;
    hex_camera camera;
} hex_view_options;

/* It saves frames and exits, and shows no window. */
static inline bool hex_is_scripted(const hex_view_options *options) { return options->screenshot || options->frames; }

extern const hex_syntax hex_view_syntax;

bool hex_view_options_init(hex_view_options *options, int count, char **arguments, hex_error *error);

#endif
