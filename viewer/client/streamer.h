/* The streaming thread: stays connected to the daemon, keeps the replica, and meshes the dirty chunks. */
#ifndef HEX_VIEWER_CLIENT_STREAMER_H
#define HEX_VIEWER_CLIENT_STREAMER_H

#include "client/observer.h"
#include "client/world_update.h"
#include "model/view_mode.h"

typedef struct hex_streamer hex_streamer;

/* `wake` is called on either thread when there is an update. With `log_meshes`, each batch prints a line. The observer
 * must outlive the streamer. Null if the system refuses a thread or a file. */
hex_streamer *hex_streamer_create(const char *socket_path, hex_observer *observer, const hex_view_settings *settings,
                                  bool log_meshes, void (*wake)(void));
void hex_streamer_destroy(hex_streamer *streamer);

/* For the render thread. New meshes follow in an update. */
void hex_streamer_set_settings(hex_streamer *streamer, const hex_view_settings *settings);

/* Asks the streamer to catch up with a paused world as it is now. It has, once an update's `synced` reaches the ticket
 * that this returns. */
uint64_t hex_streamer_sync(hex_streamer *streamer);

/* The time since which the streamer has had nothing to do but wait for the daemon, or infinity. */
double hex_streamer_idle_since(hex_streamer *streamer);

/* Lets the render thread read the replica, which is null until a whole world has come. It never waits for long, but
 * blocks the streamer until hex_streamer_return_replica, which must follow even a null. The replica may be newer than
 * the last update, even of another size, so go by its own grid. */
const hex_replica *hex_streamer_borrow_replica(hex_streamer *streamer);
void hex_streamer_return_replica(hex_streamer *streamer);

/* The caller owns the arrays and the meshes, until hex_world_update_finish. The streamer meshes no more until all are
 * taken. */
void hex_streamer_take_update(hex_streamer *streamer, hex_world_update *update);

#endif
