/* Sends calls in rounds. While a round is unanswered the next one gathers, and that is when a drag's calls merge. */
#include "client/rpc_client.h"

#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "wire/client.h"
#include "wire/socket.h"

/* A round fits in the socket's buffer, so sending never waits for a daemon that is itself waiting to write. */
enum { ROUND = 48, MOST_WAITING = 4096, MOST_NOTICES = 64, FIRST_RETRY_MS = 200, LAST_RETRY_MS = 6400 };

typedef struct call {
    char *topic;
    const char *method;
    json_t *params;
} call;

struct hex_rpc_client {
    const char *socket_path;
    void (*wake)(void);
    pthread_t thread;
    int wake_fd; /* readable when the thread has something new to look at */

    pthread_mutex_t lock; /* guards the rest, and is never held across a wait */
    HEX_ARRAY(call) waiting;
    hex_rpc_replies replies;
    int file; /* of the connection, so that it can be cut from the other thread; or -1 */
    bool expected, stopping, woken;
};

/* One connection's worth of state, which only the RPC client's thread sees. A call's id is its place among those of the
 * round that ask for an answer, from 1. */
typedef struct connection {
    hex_rpc_client *rpc;
    hex_client client;
    const char *round[ROUND];
    int sent, answered;
    hex_error error;
} connection;

static void unlock_and_wake(hex_rpc_client *rpc) {
    const bool needed = !rpc->woken;
    rpc->woken = true;
    pthread_mutex_unlock(&rpc->lock);
    if (needed) rpc->wake();
}

static void remove_calls(hex_rpc_client *rpc, size_t first, size_t count) {
    if (!count) return;
    call *calls = rpc->waiting.items;
    for (size_t i = first; i < first + count; i++) {
        free(calls[i].topic);
        json_decref(calls[i].params);
    }
    rpc->waiting.count -= count;
    memmove(calls + first, calls + first + count, (rpc->waiting.count - first) * sizeof *calls);
}

/* An answered edit waits for the disk, so of the dabs in a row only the last asks for an answer. */
static bool send_round(connection *self) {
    hex_rpc_client *rpc = self->rpc;
    const char *methods[ROUND];
    json_t *params[ROUND];
    pthread_mutex_lock(&rpc->lock);
    const int count = (int)HEX_MIN(rpc->waiting.count, ROUND);
    for (int i = 0; i < count; i++) {
        methods[i] = rpc->waiting.items[i].method;
        params[i] = json_incref(rpc->waiting.items[i].params);
    }
    remove_calls(rpc, 0, (size_t)count);
    pthread_mutex_unlock(&rpc->lock);
    self->sent = self->answered = 0;
    bool sound = true;
    for (int i = 0; i < count; i++) {
        const bool asks = i + 1 == count || strcmp(methods[i], "paint") != 0 || strcmp(methods[i + 1], "paint") != 0;
        if (asks) self->round[self->sent++] = methods[i];
        sound &= hex_client_send(&self->client, asks ? self->sent : 0, methods[i], params[i], &self->error);
    }
    return sound;
}

/* These two take the value, and need the lock. Values are copied, so that no two threads share a count of references.
 */
static void post_notice(hex_rpc_replies *replies, json_t *notice) {
    if (!replies->notices) replies->notices = json_array();
    if (json_array_size(replies->notices) == MOST_NOTICES) json_array_remove(replies->notices, 0);
    json_array_append_new(replies->notices, notice);
}

static void post_result(hex_rpc_replies *replies, const char *method, json_t *result) {
    if (!replies->results) replies->results = json_object();
    json_object_set_new(replies->results, strcmp(method, "follow") == 0 ? "state" : method, result);
}

static bool take_message(connection *self) {
    json_t *message = hex_client_receive(&self->client, &self->error);
    if (!message) return false;
    const char *method = json_string_value(json_object_get(message, "method")), *refusal = NULL;
    const bool is_answer = !method;
    if (is_answer &&
        (self->answered == self->sent || json_integer_value(json_object_get(message, "id")) != self->answered + 1)) {
        json_decref(message);
        return hex_fail(&self->error, "an answer fits no call");
    }
    if (is_answer) method = self->round[self->answered++];
    json_t *body = json_deep_copy(json_object_get(message, is_answer ? "result" : "params"));
    json_unpack(message, "{s:{s:s}}", "error", "message", &refusal);

    hex_rpc_client *rpc = self->rpc;
    pthread_mutex_lock(&rpc->lock);
    if (refusal) post_notice(&rpc->replies, json_pack("{s:s, s:s}", "severity", "error", "text", refusal));
    if (is_answer ? json_is_object(body) || json_is_array(body) : json_is_object(body) && strcmp(method, "state") == 0)
        post_result(&rpc->replies, method, body);
    else if (json_is_object(body) && strcmp(method, "notice") == 0)
        post_notice(&rpc->replies, body);
    else
        json_decref(body);
    rpc->replies.settled = self->answered == self->sent && !rpc->waiting.count;
    unlock_and_wake(rpc);
    json_decref(message);
    return true;
}

/* Waits for `wake_fd`, for `file` unless it is -1, or for the timeout. Returns whether the file can be read. */
static bool sleep_on(const hex_rpc_client *rpc, int file, int milliseconds) {
    struct pollfd files[] = {{.fd = file, .events = POLLIN}, {.fd = rpc->wake_fd, .events = POLLIN}};
    eventfd_t wakeups = 0;
    poll(files, HEX_COUNT(files), milliseconds);
    if (files[1].revents) eventfd_read(rpc->wake_fd, &wakeups);
    return files[0].revents;
}

/* Returns when the connection ends; true if it was an orderly end. */
static bool follow(hex_rpc_client *rpc) {
    connection self = {.rpc = rpc, .round = {"follow"}, .sent = 1};
    self.client.file = hex_socket_connect(rpc->socket_path, &self.error);
    if (self.client.file < 0) return false;
    pthread_mutex_lock(&rpc->lock);
    rpc->file = self.client.file;
    rpc->replies.connected = true;
    bool sound = !rpc->stopping;
    pthread_mutex_unlock(&rpc->lock);

    sound = sound && hex_client_send(&self.client, 1, "follow", NULL, &self.error);
    while (sound) {
        if (self.answered == self.sent) sound = send_round(&self);
        if (sound && (self.client.inbox.count || sleep_on(rpc, self.client.file, -1))) sound = take_message(&self);
    }

    const bool hung_up = self.client.hung_up;
    pthread_mutex_lock(&rpc->lock);
    rpc->file = -1;
    rpc->replies.connected = false;
    rpc->replies.settled = true;
    remove_calls(rpc, 0, rpc->waiting.count);
    if (!hung_up && !rpc->stopping)
        post_notice(&rpc->replies, json_pack("{s:s, s:s+}", "severity", "error", "text",
                                             "the controls lost the daemon: ", self.error.text));
    unlock_and_wake(rpc);
    hex_client_finish(&self.client);
    return hung_up;
}

static void *stay_connected(void *argument) {
    hex_rpc_client *rpc = argument;
    for (int pause = FIRST_RETRY_MS;;) {
        pthread_mutex_lock(&rpc->lock);
        const bool expected = rpc->expected, stopping = rpc->stopping;
        pthread_mutex_unlock(&rpc->lock);
        if (stopping) return NULL;
        pause = !expected || follow(rpc) ? FIRST_RETRY_MS : HEX_MIN(2 * pause, LAST_RETRY_MS);
        pthread_mutex_lock(&rpc->lock);
        const bool going = !rpc->stopping;
        pthread_mutex_unlock(&rpc->lock);
        if (going) sleep_on(rpc, -1, expected ? pause : -1);
    }
}

hex_rpc_client *hex_rpc_client_create(const char *socket_path, void (*wake)(void)) {
    hex_rpc_client *rpc = hex_new(1, sizeof *rpc);
    *rpc = (hex_rpc_client){
        .socket_path = socket_path, .wake = wake, .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .file = -1};
    pthread_mutex_init(&rpc->lock, NULL);
    if (rpc->wake_fd >= 0 && pthread_create(&rpc->thread, NULL, stay_connected, rpc) == 0) return rpc;
    if (rpc->wake_fd >= 0) close(rpc->wake_fd);
    free(rpc);
    return NULL;
}

void hex_rpc_client_destroy(hex_rpc_client *rpc) {
    if (!rpc) return;
    pthread_mutex_lock(&rpc->lock);
    rpc->stopping = true;
    if (rpc->file >= 0) shutdown(rpc->file, SHUT_RDWR);
    pthread_mutex_unlock(&rpc->lock);
    eventfd_write(rpc->wake_fd, 1);
    pthread_join(rpc->thread, NULL);
    pthread_mutex_destroy(&rpc->lock);
    close(rpc->wake_fd);
    free(rpc->waiting.items);
    json_decref(rpc->replies.results);
    json_decref(rpc->replies.notices);
    free(rpc);
}

void hex_rpc_client_expect_daemon(hex_rpc_client *rpc, bool expected) {
    pthread_mutex_lock(&rpc->lock);
    if (rpc->expected != expected) eventfd_write(rpc->wake_fd, 1);
    rpc->expected = expected;
    pthread_mutex_unlock(&rpc->lock);
}

bool hex_rpc_client_call(hex_rpc_client *rpc, const char *topic, const char *method, json_t *params) {
    pthread_mutex_lock(&rpc->lock);
    for (size_t i = 0; topic && i < rpc->waiting.count; i++)
        if (rpc->waiting.items[i].topic && strcmp(rpc->waiting.items[i].topic, topic) == 0) remove_calls(rpc, i, 1);
    const bool taken = rpc->replies.connected && rpc->waiting.count < MOST_WAITING;
    if (taken) {
        *HEX_PUSH(rpc->waiting) = (call){topic ? hex_copy_text(topic) : NULL, method, params};
        rpc->replies.settled = false;
        eventfd_write(rpc->wake_fd, 1);
    }
    pthread_mutex_unlock(&rpc->lock);
    if (!taken) json_decref(params);
    return taken;
}

hex_rpc_replies hex_rpc_client_take_replies(hex_rpc_client *rpc) {
    pthread_mutex_lock(&rpc->lock);
    const hex_rpc_replies replies = rpc->replies;
    rpc->replies.results = rpc->replies.notices = NULL;
    rpc->woken = false;
    pthread_mutex_unlock(&rpc->lock);
    return replies;
}
