/* Carries out a request by its method's name. */
#ifndef HEX_DAEMON_METHODS_DISPATCH_H
#define HEX_DAEMON_METHODS_DISPATCH_H

#include "daemon/rpc/connection.h"

void hex_dispatch(hex_connection *connection, const hex_rpc_request *request);

#endif
