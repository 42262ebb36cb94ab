/* Compresses a batch of chunks and sends it, on a worker thread. */
#ifndef HEX_DAEMON_FEED_PACKER_H
#define HEX_DAEMON_FEED_PACKER_H

#include <pthread.h>

#include "daemon/rpc/connection.h"

typedef struct hex_packer {
    uv_work_t work;
    hex_connection *connection; /* whose batch it has, or null */
    void (*on_done)(hex_connection *connection);
    bool delivered; /* all of it is in the connection's output */
    /* A worker thread's meanwhile: */
    bool quick; /* the batch is made in `packed`, and needs no more packing */
    hex_bytes batch, packed;
    char line[160];
    uint64_t tick;
    int32_t count, remaining;
    int file;
    pthread_mutex_t lock; /* guards the rest */
    bool lent;            /* the worker may write to `file` */
    size_t sent;          /* bytes of the line and the frame */
} hex_packer;

/* Compresses and sends the batch that it has been given. `reads` says that the client is worth waiting for. It
 * borrows the connection, and `on_done` must end the loan. */
void hex_packer_start(hex_packer *packer, hex_connection *connection, bool reads,
                      void (*on_done)(hex_connection *connection));

#endif
