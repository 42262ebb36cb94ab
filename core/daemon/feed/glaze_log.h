/* What has been poured since the glaze was last cleared. */
#ifndef HEX_DAEMON_FEED_GLAZE_LOG_H
#define HEX_DAEMON_FEED_GLAZE_LOG_H

#include "base/pour.h"
#include "daemon/daemon.h"
#include "daemon/rpc/connection.h"

typedef struct hex_logged_pour {
    hex_pour pour;
    double clock; /* when it was called for, in the seconds of a replay */
} hex_logged_pour;

typedef struct hex_glaze_log {
    uint64_t round;           /* rises whenever it is cleared */
    uint64_t changes, digest; /* the daemon's, when it last looked at the config; and of what it found */
    bool scripted;            /* this round begins with the config's pours */
    HEX_ARRAY(hex_logged_pour) pours;
    size_t dropped;    /* from the front of the log */
    double clock, end; /* of the last call, and of all pours, in the seconds of a replay */
    double last_call;  /* by hex_seconds */
} hex_glaze_log;

/* How much of the log a subscriber has been told of. All zero is none. */
typedef struct hex_glaze_cursor {
    uint64_t round, pours;
} hex_glaze_cursor;

void hex_glaze_log_add(hex_daemon *daemon, const hex_pour *pour);
/* With `replay`, the config's pours run again. */
void hex_glaze_log_clear(hex_daemon *daemon, bool replay);
void hex_glaze_log_tell(hex_connection *connection, hex_glaze_cursor *told);

#endif
