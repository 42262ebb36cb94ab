/* A blocking client of the daemon. */
#ifndef HEX_WIRE_CLIENT_H
#define HEX_WIRE_CLIENT_H

#include <jansson.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct hex_client {
    int file;
    hex_bytes inbox; /* received, but not yet taken */
    bool hung_up;    /* the last failure was the connection's end, not a bad message */
} hex_client;

void hex_client_finish(hex_client *client);

/* Sends a request, or a notification if `id` is 0. It takes `params`, which may be null. */
bool hex_client_send(hex_client *client, int id, const char *method, json_t *params, hex_error *error);

/* The next message, or null after an error. */
json_t *hex_client_receive(hex_client *client, hex_error *error);

/* Waits until the inbox holds `size` bytes. Take them with hex_bytes_drop. */
bool hex_client_await(hex_client *client, size_t size, hex_error *error);

/* Makes a call, skipping notifications, and returns its result. If the daemon refuses, `code` gets its reason. */
json_t *hex_client_call(hex_client *client, const char *method, json_t *params, int *code, hex_error *error);

/* The error codes of JSON-RPC 2.0. */
enum {
    HEX_RPC_NOT_JSON = -32700,
    HEX_RPC_BAD_REQUEST = -32600,
    HEX_RPC_NO_METHOD = -32601,
    HEX_RPC_BAD_PARAMS = -32602,
    HEX_RPC_NOT_SAVED = -32000, /* this one and the next are our own */
    HEX_RPC_TURNED_AWAY = -32001
};

#endif
