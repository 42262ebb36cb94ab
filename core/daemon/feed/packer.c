/* Compresses a batch on a worker thread, which also writes it: the loop turns only once a tick, and a socket takes much
 * less than a batch at a time. The loop takes the socket back whenever it has something else to write. */
#include "daemon/feed/packer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "wire/batch.h"

/* Seconds for which a worker waits for a client to read. The rest is left to the loop. */
static const double PATIENCE = 0.05;

/* What is still to be written of the line and of the frame. */
static void find_rest(const hex_packer *packer, struct iovec rest[2]) {
    const size_t line = strlen(packer->line), of_line = HEX_MIN(packer->sent, line), of_frame = packer->sent - of_line;
    rest[0] = (struct iovec){(char *)packer->line + of_line, line - of_line};
    rest[1] = (struct iovec){packer->packed.items + of_frame, packer->packed.count - of_frame};
}

/* Returns whether to try again once the socket has room. */
static bool write_some(hex_packer *packer) {
    struct iovec rest[2];
    bool more = false;
    pthread_mutex_lock(&packer->lock);
    if (packer->lent) {
        find_rest(packer, rest);
        const ssize_t sent =
            sendmsg(packer->file, &(struct msghdr){.msg_iov = rest, .msg_iovlen = 2}, MSG_NOSIGNAL | MSG_DONTWAIT);
        more = sent < 0 ? errno == EAGAIN : (size_t)sent < rest[0].iov_len + rest[1].iov_len;
        packer->sent += (size_t)HEX_MAX(sent, 0);
    }
    pthread_mutex_unlock(&packer->lock);
    return more;
}

static void pack(uv_work_t *work) {
    hex_packer *packer = work->data;
    if (!packer->quick) hex_batch_pack(&packer->batch, &packer->packed);
    snprintf(packer->line, sizeof packer->line,
             "{\"jsonrpc\":\"2.0\",\"method\":\"chunks\",\"params\":{\"tick\":%" PRIu64
             ",\"count\":%d,\"remaining\":%d,\"bytes\":%zu}}\n",
             packer->tick, packer->count, packer->remaining, packer->packed.count);
    for (const double end = hex_seconds() + PATIENCE; write_some(packer);) {
        const double left = end - hex_seconds();
        if (left <= 0) break;
        poll(&(struct pollfd){.fd = packer->file, .events = POLLOUT}, 1, (int)(left * 1000) + 1);
    }
}

static void deliver(hex_packer *packer) {
    struct iovec rest[2];
    find_rest(packer, rest);
    packer->delivered = true;
    for (int part = 0; part < 2; part++)
        if (rest[part].iov_len) hex_connection_write(packer->connection, rest[part].iov_base, rest[part].iov_len);
}

/* A batch that has begun to go out is then all in the connection's output. */
static void recall(void *borrower) {
    hex_packer *packer = borrower;
    if (packer->delivered) return;
    pthread_mutex_lock(&packer->lock);
    packer->lent = false;
    pthread_mutex_unlock(&packer->lock);
    if (packer->sent) deliver(packer);
}

static void on_packed(uv_work_t *work, int status) {
    (void)status;
    hex_packer *packer = work->data;
    hex_connection *connection = packer->connection;
    if (!packer->delivered) deliver(packer);
    if (packer->file >= 0) close(packer->file);
    pthread_mutex_destroy(&packer->lock);
    packer->connection = NULL;
    packer->on_done(connection);
}

void hex_packer_start(hex_packer *packer, hex_connection *connection, bool reads,
                      void (*on_done)(hex_connection *connection)) {
    /* The worker has a descriptor of its own, since the loop may close the connection's meanwhile. */
    int file = -1;
    const bool is_clear = reads && !connection->unread && uv_fileno((uv_handle_t *)&connection->pipe, &file) == 0;
    packer->file = is_clear ? fcntl(file, F_DUPFD_CLOEXEC, 0) : -1;
    packer->lent = packer->file >= 0;
    packer->sent = 0;
    packer->delivered = false;
    packer->connection = connection;
    packer->work.data = packer;
    packer->on_done = on_done;
    hex_connection_lend(connection, recall, packer);
    pthread_mutex_init(&packer->lock, NULL);
    uv_queue_work(connection->pipe.loop, &packer->work, pack, on_packed);
}
