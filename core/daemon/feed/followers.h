/* The state that a panel of controls shows, and the notices. */
#ifndef HEX_DAEMON_FEED_FOLLOWERS_H
#define HEX_DAEMON_FEED_FOLLOWERS_H

#include "daemon/daemon.h"
#include "daemon/rpc/connection.h"

json_t *hex_state_json(const hex_daemon *daemon);
json_t *hex_tweaks_json(const hex_scene *scene);
/* The world's file and how its saving stands, or null. */
json_t *hex_world_file_json(const hex_daemon *daemon);

/* From now on it is told whenever the state differs from what it is now. */
void hex_add_follower(hex_connection *connection);
void hex_tell_followers(hex_daemon *daemon);

/* Prints a message, and sends it to the followers and the subscribers. `context` is the daemon. */
void hex_daemon_announce(void *context, hex_severity severity, const char *text);

#endif
