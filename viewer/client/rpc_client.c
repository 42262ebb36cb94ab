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

struct hex_remote {
    const char *socket_path;
    void (*wake)(void);
    pthread_t thread;
    int bell; /* readable when the thread has something new to look at */

    pthread_mutex_t lock; /* guards the rest, and is never held across a wait */
    HEX_ARRAY(call) waiting;
    hex_mail mail;
    int file; /* of the connection, so that it can be cut from the other thread; or -1 */
    bool expected, stopping, woken;
};

/* One connection's worth of state, which only the remote's thread sees. A call's id is its place among those of the
 * round that ask for an answer, from 1. */
typedef struct session {
    hex_remote *remote;
    hex_client client;
    const char *round[ROUND];
    int sent, answered;
    hex_error error;
} session;

static void unlock_and_wake(hex_remote *remote) {
    const bool needed = !remote->woken;
    remote->woken = true;
    pthread_mutex_unlock(&remote->lock);
    if (needed) remote->wake();
}

static void remove_calls(hex_remote *remote, size_t first, size_t count) {
    if (!count) return;
    call *calls = remote->waiting.items;
    for (size_t i = first; i < first + count; i++) {
        free(calls[i].topic);
        json_decref(calls[i].params);
    }
    remote->waiting.count -= count;
    memmove(calls + first, calls + first + count, (remote->waiting.count - first) * sizeof *calls);
}

/* An answered edit waits for the disk, so of the dabs in a row only the last asks for an answer. */
static bool send_round(session *self) {
    hex_remote *remote = self->remote;
    const char *methods[ROUND];
    json_t *params[ROUND];
    pthread_mutex_lock(&remote->lock);
    const int count = (int)HEX_MIN(remote->waiting.count, ROUND);
    for (int i = 0; i < count; i++) {
        methods[i] = remote->waiting.items[i].method;
        params[i] = json_incref(remote->waiting.items[i].params);
    }
    remove_calls(remote, 0, (size_t)count);
    pthread_mutex_unlock(&remote->lock);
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
static void post_notice(hex_mail *mail, json_t *notice) {
    if (!mail->notices) mail->notices = json_array();
    if (json_array_size(mail->notices) == MOST_NOTICES) json_array_remove(mail->notices, 0);
    json_array_append_new(mail->notices, notice);
}

static void post_result(hex_mail *mail, const char *method, json_t *result) {
    if (!mail->results) mail->results = json_object();
    json_object_set_new(mail->results, strcmp(method, "follow") == 0 ? "state" : method, result);
}

static bool take_message(session *self) {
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

    hex_remote *remote = self->remote;
    pthread_mutex_lock(&remote->lock);
    if (refusal) post_notice(&remote->mail, json_pack("{s:s, s:s}", "severity", "error", "text", refusal));
    if (json_is_object(body) && (is_answer || strcmp(method, "state") == 0))
        post_result(&remote->mail, method, body);
    else if (json_is_object(body) && strcmp(method, "notice") == 0)
        post_notice(&remote->mail, body);
    else
        json_decref(body);
    remote->mail.settled = self->answered == self->sent && !remote->waiting.count;
    unlock_and_wake(remote);
    json_decref(message);
    return true;
}

/* Waits for the bell, for `file` unless it is -1, or for the time. Returns whether the file can be read. */
static bool sleep_on(const hex_remote *remote, int file, int milliseconds) {
    struct pollfd files[] = {{.fd = file, .events = POLLIN}, {.fd = remote->bell, .events = POLLIN}};
    eventfd_t rings = 0;
    poll(files, HEX_COUNT(files), milliseconds);
    if (files[1].revents) eventfd_read(remote->bell, &rings);
    return files[0].revents;
}

/* Returns when the connection ends; true if it was an orderly end. */
static bool follow(hex_remote *remote) {
    session self = {.remote = remote, .round = {"follow"}, .sent = 1};
    self.client.file = hex_socket_connect(remote->socket_path, &self.error);
    if (self.client.file < 0) return false;
    pthread_mutex_lock(&remote->lock);
    remote->file = self.client.file;
    remote->mail.connected = true;
    bool sound = !remote->stopping;
    pthread_mutex_unlock(&remote->lock);

    sound = sound && hex_client_send(&self.client, 1, "follow", NULL, &self.error);
    while (sound) {
        if (self.answered == self.sent) sound = send_round(&self);
        if (sound && (self.client.inbox.count || sleep_on(remote, self.client.file, -1))) sound = take_message(&self);
    }

    const bool hung_up = self.client.hung_up;
    pthread_mutex_lock(&remote->lock);
    remote->file = -1;
    remote->mail.connected = false;
    remote->mail.settled = true;
    remove_calls(remote, 0, remote->waiting.count);
    if (!hung_up && !remote->stopping)
        post_notice(&remote->mail, json_pack("{s:s, s:s+}", "severity", "error", "text",
                                             "the controls lost the daemon: ", self.error.text));
    unlock_and_wake(remote);
    hex_client_finish(&self.client);
    return hung_up;
}

static void *stay_connected(void *argument) {
    hex_remote *remote = argument;
    for (int pause = FIRST_RETRY_MS;;) {
        pthread_mutex_lock(&remote->lock);
        const bool expected = remote->expected, stopping = remote->stopping;
        pthread_mutex_unlock(&remote->lock);
        if (stopping) return NULL;
        pause = !expected || follow(remote) ? FIRST_RETRY_MS : HEX_MIN(2 * pause, LAST_RETRY_MS);
        pthread_mutex_lock(&remote->lock);
        const bool going = !remote->stopping;
        pthread_mutex_unlock(&remote->lock);
        if (going) sleep_on(remote, -1, expected ? pause : -1);
    }
}

hex_remote *hex_remote_create(const char *socket_path, void (*wake)(void)) {
    hex_remote *remote = hex_new(1, sizeof *remote);
    *remote = (hex_remote){
        .socket_path = socket_path, .wake = wake, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .file = -1};
    pthread_mutex_init(&remote->lock, NULL);
    if (remote->bell >= 0 && pthread_create(&remote->thread, NULL, stay_connected, remote) == 0) return remote;
    if (remote->bell >= 0) close(remote->bell);
    free(remote);
    return NULL;
}

void hex_remote_destroy(hex_remote *remote) {
    if (!remote) return;
    pthread_mutex_lock(&remote->lock);
    remote->stopping = true;
    if (remote->file >= 0) shutdown(remote->file, SHUT_RDWR);
    pthread_mutex_unlock(&remote->lock);
    eventfd_write(remote->bell, 1);
    pthread_join(remote->thread, NULL);
    pthread_mutex_destroy(&remote->lock);
    close(remote->bell);
    free(remote->waiting.items);
    json_decref(remote->mail.results);
    json_decref(remote->mail.notices);
    free(remote);
}

void hex_remote_expect_daemon(hex_remote *remote, bool expected) {
    pthread_mutex_lock(&remote->lock);
    if (remote->expected != expected) eventfd_write(remote->bell, 1);
    remote->expected = expected;
    pthread_mutex_unlock(&remote->lock);
}

bool hex_remote_call(hex_remote *remote, const char *topic, const char *method, json_t *params) {
    pthread_mutex_lock(&remote->lock);
    for (size_t i = 0; topic && i < remote->waiting.count; i++)
        if (remote->waiting.items[i].topic && strcmp(remote->waiting.items[i].topic, topic) == 0)
            remove_calls(remote, i, 1);
    const bool taken = remote->mail.connected && remote->waiting.count < MOST_WAITING;
    if (taken) {
        *HEX_PUSH(remote->waiting) = (call){topic ? hex_copy_text(topic) : NULL, method, params};
        remote->mail.settled = false;
        eventfd_write(remote->bell, 1);
    }
    pthread_mutex_unlock(&remote->lock);
    if (!taken) json_decref(params);
    return taken;
}

hex_mail hex_remote_take_mail(hex_remote *remote) {
    pthread_mutex_lock(&remote->lock);
    const hex_mail mail = remote->mail;
    remote->mail.results = remote->mail.notices = NULL;
    remote->woken = false;
    pthread_mutex_unlock(&remote->lock);
    return mail;
}
