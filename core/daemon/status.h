/* The result of `status` and of `reload`. */
#ifndef HEX_DAEMON_STATUS_H
#define HEX_DAEMON_STATUS_H

#include <jansson.h>

#include "daemon/daemon.h"

json_t *hex_status_json(hex_daemon *daemon);

#endif
