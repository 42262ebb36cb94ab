/* Connects, and connects again, until a daemon says something that cannot be understood. */
#include "client/streamer.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "client/subscription.h"
#include "wire/socket.h"

static const double RETRY_SECONDS = 0.2;

struct hex_streamer {
    const char *socket_path;
    hex_observer *observer;
    bool log_meshes;
    pthread_t thread;
    hex_update_queue queue;
    hex_chunk_pipeline *shown; /* of the last connection that announced a world; only for the streaming thread */

    pthread_mutex_t lock; /* guards the rest */
    bool stopping;
    int file; /* of the connection, so that it can be cut from the other thread; or -1 */
};

/* False if the streamer is stopping. */
static bool set_file(hex_streamer *streamer, int file) {
    pthread_mutex_lock(&streamer->lock);
    streamer->file = file;
    bool going = !streamer->stopping;
    pthread_mutex_unlock(&streamer->lock);
    return going;
}

/* Returns when the connection ends; true if it is worth trying again. */
static bool follow(hex_streamer *streamer, hex_error *error) {
    hex_subscription subscription = {.client = {.file = hex_socket_connect(streamer->socket_path, error)},
                                     .queue = &streamer->queue,
                                     .observer = streamer->observer,
                                     .log_meshes = streamer->log_meshes};
    if (subscription.client.file < 0) return errno == ENOENT || errno == ECONNREFUSED;
    bool going = set_file(streamer, subscription.client.file) && hex_subscription_start(&subscription);
    while (going && hex_subscription_step(&subscription)) {
        if (!subscription.pipeline->announced) continue;
        hex_chunk_pipeline_destroy(streamer->shown);
        streamer->shown = NULL;
    }
    set_file(streamer, -1);
    if (subscription.pipeline && subscription.pipeline->announced) {
        hex_chunk_pipeline_destroy(streamer->shown);
        streamer->shown = subscription.pipeline;
        subscription.pipeline = NULL;
    }
    hex_error_set(error, "%s: %s", streamer->socket_path, subscription.error.text);
    bool hung_up = subscription.client.hung_up;
    hex_subscription_finish(&subscription);
    return hung_up;
}

/* False if the streamer is stopping. */
static bool wait_to_retry(hex_streamer *streamer) {
    for (const double until = hex_seconds() + RETRY_SECONDS;;) {
        eventfd_t wakeups = 0;
        eventfd_read(streamer->queue.wake_fd, &wakeups);
        if (!set_file(streamer, -1)) return false;
        if (streamer->shown) {
            hex_chunk_pipeline_take_settings(streamer->shown);
            hex_chunk_pipeline_publish(streamer->shown);
        }
        const double left = until - hex_seconds();
        if (left <= 0) return true;
        poll(&(struct pollfd){.fd = streamer->queue.wake_fd, .events = POLLIN}, 1, (int)(left * 1000) + 1);
    }
}

static void *stay_connected(void *argument) {
    hex_streamer *streamer = argument;
    for (bool may_retry = true; may_retry; may_retry = may_retry && wait_to_retry(streamer)) {
        hex_error error;
        may_retry = follow(streamer, &error);
        hex_update_queue_post_status(&streamer->queue, false, !may_retry, &error);
    }
    return NULL;
}

static void release(hex_streamer *streamer) {
    hex_chunk_pipeline_destroy(streamer->shown);
    hex_update_queue_finish(&streamer->queue);
    pthread_mutex_destroy(&streamer->lock);
    free(streamer);
}

hex_streamer *hex_streamer_create(const char *socket_path, hex_observer *observer, const hex_view_settings *settings,
                                  bool log_meshes, void (*wake)(void)) {
    hex_streamer *streamer = hex_new(1, sizeof *streamer);
    *streamer = (hex_streamer){.socket_path = socket_path, .observer = observer, .log_meshes = log_meshes, .file = -1};
    if (!hex_update_queue_init(&streamer->queue, wake)) {
        free(streamer);
        return NULL;
    }
    hex_mesher_keep_memory();
    hex_streamer_set_settings(streamer, settings);
    pthread_mutex_init(&streamer->lock, NULL);
    if (pthread_create(&streamer->thread, NULL, stay_connected, streamer) == 0) return streamer;
    release(streamer);
    return NULL;
}

void hex_streamer_destroy(hex_streamer *streamer) {
    if (!streamer) return;
    pthread_mutex_lock(&streamer->lock);
    streamer->stopping = true;
    if (streamer->file >= 0) shutdown(streamer->file, SHUT_RDWR);
    pthread_mutex_unlock(&streamer->lock);
    eventfd_write(streamer->queue.wake_fd, 1);
    pthread_join(streamer->thread, NULL);
    release(streamer);
}

void hex_streamer_set_settings(hex_streamer *streamer, const hex_view_settings *settings) {
    hex_update_queue_set_settings(&streamer->queue, settings);
}

uint64_t hex_streamer_sync(hex_streamer *streamer) { return hex_update_queue_issue_ticket(&streamer->queue); }

double hex_streamer_idle_since(hex_streamer *streamer) { return streamer->queue.idle_since; }

const hex_replica *hex_streamer_borrow_replica(hex_streamer *streamer) {
    pthread_mutex_lock(&streamer->queue.replica_lock);
    return streamer->queue.lent;
}

void hex_streamer_return_replica(hex_streamer *streamer) { pthread_mutex_unlock(&streamer->queue.replica_lock); }

void hex_streamer_take_update(hex_streamer *streamer, hex_world_update *update) {
    hex_update_queue_take(&streamer->queue, update);
}
