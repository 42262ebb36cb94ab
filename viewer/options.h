/* The viewer's command line. */
#ifndef HEX_VIEWER_OPTIONS_H
#define HEX_VIEWER_OPTIONS_H

#include "base/error.h"
#include "camera.h"

typedef struct hex_view_options {
    const char *socket, *screenshot;
    int32_t width, height;
    int32_t samples; /* 0: by the driver */
    int32_t wait;    /* seconds; -1: for ever */
    int32_t bench;   /* frames in an orbit; 0: none */
    bool log_meshes, help, has_camera;
    hex_camera camera;
} hex_view_options;

extern const char hex_view_help[];

bool hex_view_options_init(hex_view_options *options, int count, char **arguments, hex_error *error);

#endif
