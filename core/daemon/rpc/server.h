/* Starts and ends a JSON-RPC server on a Unix socket. */
#ifndef HEX_DAEMON_RPC_SERVER_H
#define HEX_DAEMON_RPC_SERVER_H

#include "daemon/rpc/connection.h"

/* Takes `file`, a socket that listens. */
void hex_rpc_server_start(hex_rpc_server *server, uv_loop_t *loop, int file, hex_rpc_handlers handlers, void *context);
/* Closes all connections. The loop must run once more to free them. */
void hex_rpc_server_stop(hex_rpc_server *server);

#endif
