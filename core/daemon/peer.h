/* What the daemon knows of one client: its connection's context. */
#ifndef HEX_DAEMON_PEER_H
#define HEX_DAEMON_PEER_H

#include "daemon/rpc/connection.h"
#include "grid/chunk.h"

typedef struct hex_peer {
    struct hex_subscriber *subscriber; /* or null */
    uint64_t followed;                 /* the digest of the state that it was last told of; 0 unless it follows */
    hex_point sights[2];               /* where it is as an observer, and what it looks at */
    int sight_count;

    /* What its held call waits for: a tick, a reload, or the disk. */
    bool stepping;
    uint64_t goal;
    uint64_t awaited_load; /* its number, or 0 */
    uint64_t awaited_job;
    json_t *unsaved_result; /* its answer once that job is durable; or null */
} hex_peer;

static inline hex_peer *hex_peer_of(const hex_connection *connection) { return connection->context; }

#endif
