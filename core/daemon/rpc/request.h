/* One JSON-RPC request, parsed from its line. */
#ifndef HEX_DAEMON_RPC_REQUEST_H
#define HEX_DAEMON_RPC_REQUEST_H

#include <jansson.h>

#include "base/error.h"

/* The id for an error that belongs to no request. */
#define HEX_RPC_NULL_ID "null"

typedef struct hex_rpc_request {
    json_t *json; /* owns `method` and `params` */
    char *id;     /* as JSON text; null for a notification */
    const char *method;
    json_t *params; /* or null; each number in it has become a string, with nothing lost */
} hex_rpc_request;

/* Returns 0, or else a JSON-RPC error code, which is to be sent with the request's `id`. Finish it either way. */
int hex_rpc_request_parse(hex_rpc_request *request, const char *line, size_t size, hex_error *error);
void hex_rpc_request_finish(hex_rpc_request *request);

#endif
