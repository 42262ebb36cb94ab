/* The daemon: ticks a scene, reloads it when its files change, and serves it on a socket. */
#ifndef HEX_DAEMON_DAEMON_H
#define HEX_DAEMON_DAEMON_H

#include "scene/scene.h"

typedef struct hex_daemon hex_daemon;

typedef struct hex_daemon_options {
    hex_scene_options scene;
    const char *socket_path;
    const char *world; /* the file to keep it in, or null */
    bool paused;
} hex_daemon_options;

/* Returns after `quit`, SIGINT, SIGTERM or SIGHUP; or at once, with an error, if it cannot start. It fails too if
 * the last save does. */
bool hex_serve(const hex_daemon_options *options, hex_error *error);

#endif
