/* Sends `observe` while the link's thread would otherwise sleep on the socket. */
#include "client/observer.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct hex_observer {
    int bell; /* readable from a move until it is sent */

    pthread_mutex_t lock; /* guards the rest, and is never held across a wait */
    hex_standpoint standpoint;
    int32_t distance;
    bool placed;
};

hex_observer *hex_observer_create(void) {
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0) return NULL;
    hex_observer *observer = hex_new(1, sizeof *observer);
    observer->bell = bell;
    observer->distance = HEX_MOST_DISTANCE;
    pthread_mutex_init(&observer->lock, NULL);
    return observer;
}

void hex_observer_destroy(hex_observer *observer) {
    if (!observer) return;
    close(observer->bell);
    pthread_mutex_destroy(&observer->lock);
    free(observer);
}

void hex_observer_move(hex_observer *observer, hex_standpoint standpoint) {
    pthread_mutex_lock(&observer->lock);
    if (!observer->placed || memcmp(&observer->standpoint, &standpoint, sizeof standpoint) != 0)
        eventfd_write(observer->bell, 1);
    observer->standpoint = standpoint;
    observer->placed = true;
    pthread_mutex_unlock(&observer->lock);
}

void hex_observer_set_distance(hex_observer *observer, int32_t distance) {
    pthread_mutex_lock(&observer->lock);
    if (observer->placed && distance != observer->distance) eventfd_write(observer->bell, 1);
    observer->distance = distance;
    pthread_mutex_unlock(&observer->lock);
}

int32_t hex_observer_distance(hex_observer *observer) {
    pthread_mutex_lock(&observer->lock);
    const int32_t distance = observer->distance;
    pthread_mutex_unlock(&observer->lock);
    return distance;
}

hex_range hex_observer_range(hex_observer *observer, const hex_grid *grid) {
    pthread_mutex_lock(&observer->lock);
    const hex_range range =
        hex_range_of(grid, observer->placed ? &observer->standpoint.target : NULL, observer->distance);
    pthread_mutex_unlock(&observer->lock);
    return range;
}

void hex_observer_repeat(hex_observer *observer) {
    pthread_mutex_lock(&observer->lock);
    if (observer->placed) eventfd_write(observer->bell, 1);
    pthread_mutex_unlock(&observer->lock);
}

static bool send_standpoint(hex_observer *observer, hex_client *client, hex_error *error) {
    eventfd_t moves = 0;
    pthread_mutex_lock(&observer->lock);
    eventfd_read(observer->bell, &moves);
    hex_point at = observer->standpoint.at, target = observer->standpoint.target;
    pthread_mutex_unlock(&observer->lock);
    return hex_client_send(
        client, 0, "observe",
        json_pack("{s:[iii], s:[iii]}", "at", at.x, at.y, at.z, "target", target.x, target.y, target.z), error);
}

bool hex_observer_report(hex_observer *observer, hex_client *client, int other, int patience, hex_stirring *stirring,
                         hex_error *error) {
    for (bool moved = false;; moved = true) {
        /* A move waits for room in the socket: a daemon with much to write stops reading until it has been read. */
        struct pollfd files[] = {{.fd = client->file, .events = moved ? POLLIN | POLLOUT : POLLIN},
                                 {.fd = moved ? -1 : observer->bell, .events = POLLIN},
                                 {.fd = other, .events = POLLIN}};
        if (poll(files, HEX_COUNT(files), client->inbox.count ? 0 : patience) < 0 && errno != EINTR)
            return hex_fail(error, "cannot wait for the daemon: %s", strerror(errno));
        if (files[1].revents) continue;
        *stirring = (hex_stirring){files[0].revents & POLLOUT, client->inbox.count || files[0].revents & ~POLLOUT};
        return !stirring->moved || send_standpoint(observer, client, error);
    }
}
