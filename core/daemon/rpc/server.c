/* Listens for clients, and decides which are let in. docs/protocol.md states the limits. */
#include "daemon/rpc/server.h"

#include <sys/resource.h>

#include "daemon/rpc/reader.h"
#include "wire/client.h"
#include "wire/socket.h"

enum {
    MOST_CLIENTS = 512,
    SPARE_DESCRIPTORS = 64 /* for saves and reloads */
};

/* A new descriptor is the lowest that is free, so all below it are in use. */
static bool is_crowded(const hex_rpc_server *server, int file) {
    struct rlimit limit;
    int count = 0;
    FOR_CONNECTIONS (other, server) count += !uv_is_closing((const uv_handle_t *)&other->pipe);
    return count > MOST_CLIENTS || (getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
                                    (rlim_t)file >= limit.rlim_cur - HEX_MIN(SPARE_DESCRIPTORS, limit.rlim_cur / 4));
}

/* Clients that have gone, but whose end is yet to be read, must not keep a new one out. */
static bool make_room(const hex_connection *newcomer) {
    bool made = false;
    for (hex_connection *other = newcomer->next; other; other = other->next) {
        if (uv_is_closing((uv_handle_t *)&other->pipe) || !hex_connection_is_deserted(other)) continue;
        hex_connection_close(other);
        made = true;
    }
    return made;
}

static void on_connection(uv_stream_t *listener, int status) {
    if (status != 0) return; /* with no descriptor left, libuv closes those that wait */
    hex_rpc_server *server = listener->data;
    hex_connection *connection = hex_connection_create(server, hex_connection_proceed);
    int file = -1;
    if (uv_accept(listener, (uv_stream_t *)&connection->pipe) != 0 ||
        uv_fileno((uv_handle_t *)&connection->pipe, &file) != 0)
        hex_connection_close(connection);
    else if (!hex_socket_is_trusted(file))
        hex_connection_dismiss(connection, HEX_RPC_TURNED_AWAY, "this daemon is another user's");
    else if (is_crowded(server, file) && !make_room(connection))
        hex_connection_dismiss(connection, HEX_RPC_TURNED_AWAY, "the daemon has all the clients that it can take");
    else
        hex_connection_proceed(connection);
}

void hex_rpc_server_start(hex_rpc_server *server, uv_loop_t *loop, int file, hex_rpc_handlers handlers, void *context) {
    *server = (hex_rpc_server){.handlers = handlers, .context = context};
    uv_idle_init(loop, &server->budget.idle);
    uv_pipe_init(loop, &server->listener, false);
    server->budget.idle.data = server->listener.data = server;
    uv_pipe_open(&server->listener, file);
    uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection);
}

void hex_rpc_server_stop(hex_rpc_server *server) {
    FOR_CONNECTIONS (connection, server) hex_connection_close(connection);
}
