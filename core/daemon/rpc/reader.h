/* Reads clients' calls, within a time budget. */
#ifndef HEX_DAEMON_RPC_READER_H
#define HEX_DAEMON_RPC_READER_H

#include "daemon/rpc/connection.h"

/* Goes on with the calls that have arrived. */
void hex_connection_proceed(hex_connection *connection);

#endif
