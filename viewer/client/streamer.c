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

struct hex_link {
    const char *socket_path;
    hex_observer *observer;
    bool log_meshes;
    pthread_t thread;
    hex_mailbox mailbox;
    hex_mirror *shown; /* that of the last connection that got so far; only for the link's thread */

    pthread_mutex_t lock; /* guards the rest */
    bool stopping;
    int file; /* of the connection, so that it can be cut from the other thread; or -1 */
};

/* False if the link is stopping. */
static bool set_file(hex_link *link, int file) {
    pthread_mutex_lock(&link->lock);
    link->file = file;
    bool going = !link->stopping;
    pthread_mutex_unlock(&link->lock);
    return going;
}

/* Returns when the connection ends; true if it is worth trying again. */
static bool follow(hex_link *link, hex_error *error) {
    hex_session session = {.client = {.file = hex_socket_connect(link->socket_path, error)},
                           .mailbox = &link->mailbox,
                           .observer = link->observer,
                           .log_meshes = link->log_meshes};
    if (session.client.file < 0) return errno == ENOENT || errno == ECONNREFUSED;
    bool going = set_file(link, session.client.file) && hex_session_subscribe(&session);
    while (going && hex_session_step(&session)) {
        if (!session.mirror->announced) continue;
        hex_mirror_destroy(link->shown);
        link->shown = NULL;
    }
    set_file(link, -1);
    if (session.mirror && session.mirror->announced) {
        hex_mirror_destroy(link->shown);
        link->shown = session.mirror;
        session.mirror = NULL;
    }
    hex_error_set(error, "%s: %s", link->socket_path, session.error.text);
    bool hung_up = session.client.hung_up;
    hex_session_finish(&session);
    return hung_up;
}

/* False if the link is stopping. */
static bool wait_to_retry(hex_link *link) {
    for (const double until = hex_seconds() + RETRY_SECONDS;;) {
        eventfd_t rings = 0;
        eventfd_read(link->mailbox.bell, &rings);
        if (!set_file(link, -1)) return false;
        if (link->shown) {
            hex_mirror_focus(link->shown);
            hex_mirror_publish(link->shown);
        }
        const double left = until - hex_seconds();
        if (left <= 0) return true;
        poll(&(struct pollfd){.fd = link->mailbox.bell, .events = POLLIN}, 1, (int)(left * 1000) + 1);
    }
}

static void *stay_connected(void *argument) {
    hex_link *link = argument;
    for (bool hopeful = true; hopeful; hopeful = hopeful && wait_to_retry(link)) {
        hex_error error;
        hopeful = follow(link, &error);
        hex_mailbox_post_status(&link->mailbox, false, !hopeful, &error);
    }
    return NULL;
}

static void release(hex_link *link) {
    hex_mirror_destroy(link->shown);
    hex_mailbox_finish(&link->mailbox);
    pthread_mutex_destroy(&link->lock);
    free(link);
}

hex_link *hex_link_create(const char *socket_path, hex_observer *observer, const hex_lens *lens, bool log_meshes,
                          void (*wake)(void)) {
    hex_link *link = hex_new(1, sizeof *link);
    *link = (hex_link){.socket_path = socket_path, .observer = observer, .log_meshes = log_meshes, .file = -1};
    if (!hex_mailbox_init(&link->mailbox, wake)) {
        free(link);
        return NULL;
    }
    hex_mesher_keep_memory();
    hex_link_set_lens(link, lens);
    pthread_mutex_init(&link->lock, NULL);
    if (pthread_create(&link->thread, NULL, stay_connected, link) == 0) return link;
    release(link);
    return NULL;
}

void hex_link_destroy(hex_link *link) {
    if (!link) return;
    pthread_mutex_lock(&link->lock);
    link->stopping = true;
    if (link->file >= 0) shutdown(link->file, SHUT_RDWR);
    pthread_mutex_unlock(&link->lock);
    eventfd_write(link->mailbox.bell, 1);
    pthread_join(link->thread, NULL);
    release(link);
}

void hex_link_set_lens(hex_link *link, const hex_lens *lens) { hex_mailbox_set_lens(&link->mailbox, lens); }

uint64_t hex_link_sync(hex_link *link) { return hex_mailbox_issue_ticket(&link->mailbox); }

double hex_link_idle_since(hex_link *link) { return link->mailbox.idle_since; }

const hex_replica *hex_link_borrow_replica(hex_link *link) {
    pthread_mutex_lock(&link->mailbox.replica_lock);
    return link->mailbox.lent;
}

void hex_link_return_replica(hex_link *link) { pthread_mutex_unlock(&link->mailbox.replica_lock); }

void hex_link_take_news(hex_link *link, hex_news *news) { hex_mailbox_take(&link->mailbox, news); }
