/* Sends `observe` while the streaming thread would otherwise sleep on the socket. */
#include "client/observer.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct hex_observer {
    int wake_fd; /* readable from a move until it is sent */

    pthread_mutex_t lock; /* guards the rest, and is never held across a wait */
    hex_viewpoint viewpoint;
    int32_t distance;
    bool placed;
};

hex_observer *hex_observer_create(void) {
    int wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wake_fd < 0) return NULL;
    hex_observer *observer = hex_new(1, sizeof *observer);
    observer->wake_fd = wake_fd;
    observer->distance = HEX_MOST_DISTANCE;
    pthread_mutex_init(&observer->lock, NULL);
    return observer;
}

void hex_observer_destroy(hex_observer *observer) {
    if (!observer) return;
    close(observer->wake_fd);
    pthread_mutex_destroy(&observer->lock);
    free(observer);
}

void hex_observer_move(hex_observer *observer, hex_viewpoint viewpoint) {
    pthread_mutex_lock(&observer->lock);
    if (!observer->placed || memcmp(&observer->viewpoint, &viewpoint, sizeof viewpoint) != 0)
        eventfd_write(observer->wake_fd, 1);
    observer->viewpoint = viewpoint;
    observer->placed = true;
    pthread_mutex_unlock(&observer->lock);
}

void hex_observer_set_distance(hex_observer *observer, int32_t distance) {
    pthread_mutex_lock(&observer->lock);
    if (observer->placed && distance != observer->distance) eventfd_write(observer->wake_fd, 1);
    observer->distance = distance;
    pthread_mutex_unlock(&observer->lock);
}

int32_t hex_observer_distance(hex_observer *observer) {
    pthread_mutex_lock(&observer->lock);
    const int32_t distance = observer->distance;
    pthread_mutex_unlock(&observer->lock);
    return distance;
}

hex_view_range hex_observer_range(hex_observer *observer, const hex_grid *grid) {
    pthread_mutex_lock(&observer->lock);
    const hex_view_range range =
        hex_view_range_of(grid, observer->placed ? &observer->viewpoint.target : NULL, observer->distance);
    pthread_mutex_unlock(&observer->lock);
    return range;
}

void hex_observer_repeat(hex_observer *observer) {
    pthread_mutex_lock(&observer->lock);
    if (observer->placed) eventfd_write(observer->wake_fd, 1);
    pthread_mutex_unlock(&observer->lock);
}

static bool send_viewpoint(hex_observer *observer, hex_client *client, hex_error *error) {
    eventfd_t moves = 0;
    pthread_mutex_lock(&observer->lock);
    eventfd_read(observer->wake_fd, &moves);
    hex_point at = observer->viewpoint.at, target = observer->viewpoint.target;
    pthread_mutex_unlock(&observer->lock);
    return hex_client_send(
        client, 0, "observe",
        json_pack("{s:[iii], s:[iii]}", "at", at.x, at.y, at.z, "target", target.x, target.y, target.z), error);
}

bool hex_observer_report(hex_observer *observer, hex_client *client, int other, int timeout_ms, hex_poll_result *polled,
                         hex_error *error) {
    for (bool moved = false;; moved = true) {
        /* A move is sent only when the socket has room: a daemon with much to write stops reading until its output has
         * been read. */
        struct pollfd files[] = {{.fd = client->file, .events = moved ? POLLIN | POLLOUT : POLLIN},
                                 {.fd = moved ? -1 : observer->wake_fd, .events = POLLIN},
                                 {.fd = other, .events = POLLIN}};
        if (poll(files, HEX_COUNT(files), client->inbox.count ? 0 : timeout_ms) < 0 && errno != EINTR)
            return hex_fail(error, "cannot wait for the daemon: %s", strerror(errno));
        if (files[1].revents) continue;
        *polled = (hex_poll_result){files[0].revents & POLLOUT, client->inbox.count || files[0].revents & ~POLLOUT};
        return !polled->moved || send_viewpoint(observer, client, error);
    }
}
