/* Carries the camera's place and range from the render thread to the daemon. Only the streaming thread touches the
 * socket. */
#ifndef HEX_VIEWER_CLIENT_OBSERVER_H
#define HEX_VIEWER_CLIENT_OBSERVER_H

#include <hexworld/plugin.h>

#include "model/view_distance.h"
#include "wire/client.h"

/* In cells, which may lie outside the world. */
typedef struct hex_viewpoint {
    hex_point at, target;
} hex_viewpoint;

typedef struct hex_observer hex_observer;

/* Null if the system refuses a file. */
hex_observer *hex_observer_create(void);
void hex_observer_destroy(hex_observer *observer);

/* For the render thread. It never waits for the daemon, which gets only the newest viewpoint if it is slow. */
void hex_observer_move(hex_observer *observer, hex_viewpoint viewpoint);
/* Also for the render thread. It starts as HEX_MOST_DISTANCE. */
void hex_observer_set_distance(hex_observer *observer, int32_t distance);

/* For the streaming thread. */
int32_t hex_observer_distance(hex_observer *observer);
hex_view_range hex_observer_range(hex_observer *observer, const hex_grid *grid);
/* For the streaming thread: a new connection has yet to be told. */
void hex_observer_repeat(hex_observer *observer);
typedef struct hex_poll_result {
    bool moved, readable; /* a move was sent; the client has something to read */
} hex_poll_result;

/* For the streaming thread: waits until it has sent `observe` for a move, the client has something to read, the file
 * `other` is readable, or `timeout_ms` milliseconds have passed, if that is not -1. */
bool hex_observer_report(hex_observer *observer, hex_client *client, int other, int timeout_ms, hex_poll_result *polled,
                         hex_error *error);

#endif
