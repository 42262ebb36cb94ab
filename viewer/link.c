/* Follows the daemon. A batch's meshes are handed over together, so that a frame never mixes two ticks' halves. */
#include "link.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/socket.h>

#include "wire/batch.h"
#include "wire/client.h"
#include "wire/socket.h"

enum { RETRY_MS = 200 };

struct hex_link {
    const char *socket_path;
    hex_observer *observer;
    bool log_meshes;
    void (*wake)(void);
    pthread_t thread;

    pthread_mutex_t replica_lock; /* held to change a replica that is lent, and by other threads to read it */
    hex_replica *lent;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t stopped;
    bool stopping, woken;
    int file; /* of the connection, so that it can be cut from the other thread; or -1 */
    hex_lens lens;
    hex_news news;
    int32_t *places; /* for each chunk: 1 + the index of its mesh in the news, or 0 */
};

/* One connection's worth of state, which only the link's thread sees. */
typedef struct session {
    hex_link *link;
    hex_client client;
    hex_replica *replica;
    hex_bytes batch;
    hex_orders glaze; /* held back until their world is announced */
    uint64_t tick;
    int64_t received; /* chunks; the first time round, each comes once */
    bool announced;   /* the render thread has been told of this world */
    hex_error error, problem, notice;
} session;

void hex_news_finish(hex_news *news) {
    for (size_t i = 0; i < news->meshes.count; i++) hex_mesh_destroy(news->meshes.items[i].mesh);
    free(news->meshes.items);
    memset(&news->meshes, 0, sizeof news->meshes);
    hex_orders_finish(&news->glaze);
    free(news->changed.items);
    memset(&news->changed, 0, sizeof news->changed);
}

static void unlock_and_wake(hex_link *link) {
    bool needed = !link->woken;
    link->woken = true;
    pthread_mutex_unlock(&link->lock);
    if (needed) link->wake();
}

static void publish(session *self, const hex_news *made) {
    hex_link *link = self->link;
    hex_news *news = &link->news;
    if (!self->announced) {
        pthread_mutex_lock(&link->replica_lock);
        hex_replica_destroy(link->lent);
        link->lent = self->replica;
        pthread_mutex_unlock(&link->replica_lock);
    }
    pthread_mutex_lock(&link->lock);
    if (!self->announced) {
        hex_news_finish(news);
        news->new_world = true;
        news->grid = self->replica->grid;
        free(link->places);
        link->places = hex_new((size_t)news->grid.count, sizeof *link->places);
        self->announced = true;
    }
    for (size_t i = 0; i < made->meshes.count; i++) {
        int32_t *place = &link->places[made->meshes.items[i].chunk];
        if (!*place) {
            HEX_PUSH(news->meshes)->mesh = NULL;
            *place = (int32_t)news->meshes.count;
            *HEX_PUSH(news->changed) = made->meshes.items[i].chunk;
        }
        hex_mesh_destroy(news->meshes.items[*place - 1].mesh);
        news->meshes.items[*place - 1] = made->meshes.items[i];
    }
    hex_orders_move(&news->glaze, &self->glaze);
    news->tick = self->tick;
    unlock_and_wake(link);
}

static void mesh_dirty_chunks(session *self) {
    hex_replica *replica = self->replica;
    if (self->received < replica->grid.count || replica->dirty.count == 0) return;
    hex_news made = {0};
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&replica->dirty, &chunk, &reasons))
        *HEX_PUSH(made.meshes) = (hex_new_mesh){chunk, hex_mesh_create(replica, NULL, chunk)};
    if (self->link->log_meshes) {
        printf("tick %" PRIu64 " meshed", self->tick);
        for (size_t i = 0; i < made.meshes.count; i++) printf(" %d", made.meshes.items[i].chunk);
        putchar('\n');
        fflush(stdout);
    }
    publish(self, &made);
    free(made.meshes.items);
}

static bool take_chunks(session *self, json_t *params) {
    json_int_t tick = 0, bytes = 0;
    int count = 0;
    if (json_unpack(params, "{s:I, s:i, s:I}", "tick", &tick, "count", &count, "bytes", &bytes) != 0 || bytes < 0 ||
        bytes > HEX_BATCH_LIMIT)
        return hex_fail(&self->error, "a batch of chunks is damaged or too large");
    hex_replica *replica = self->replica;
    if (!hex_client_await(&self->client, (size_t)bytes, &self->error) ||
        !hex_batch_unpack(self->client.inbox.items, (size_t)bytes, &self->batch, &self->error))
        return false;
    pthread_mutex_lock(&self->link->replica_lock);
    bool sound = hex_batch_apply(&self->batch, &replica->grid, replica->chunks, &replica->dirty, &self->error);
    pthread_mutex_unlock(&self->link->replica_lock);
    if (!sound) return false;
    hex_bytes_drop(&self->client.inbox, (size_t)bytes);
    self->tick = (uint64_t)tick;
    self->received += count;
    return hex_client_send(&self->client, 0, "ack", NULL, &self->error);
}

/* An error stays on show for as long as it stands, whatever other news comes. */
static void take_text(session *self, const json_t *params, bool is_problem) {
    const char *text = json_string_value(json_object_get(params, "text"));
    const char *severity = json_string_value(json_object_get(params, "severity"));
    if (severity && strcmp(severity, "log") == 0) return;
    bool is_error = severity && strcmp(severity, "error") == 0;
    hex_error_set(is_problem ? &self->problem : &self->notice, "%s", text && !is_error ? text : "");
    pthread_mutex_lock(&self->link->lock);
    self->link->news.message = self->problem.text[0] ? self->problem : self->notice;
    unlock_and_wake(self->link);
}

static bool take_message(session *self) {
    json_t *message = hex_client_receive(&self->client, &self->error), *params = json_object_get(message, "params");
    const char *method = json_string_value(json_object_get(message, "method"));
    bool sound = message;
    if (method && strcmp(method, "chunks") == 0) sound = take_chunks(self, params);
    if (method && strcmp(method, "blocks") == 0) {
        pthread_mutex_lock(&self->link->replica_lock);
        sound = hex_replica_set_looks(self->replica, json_object_get(params, "blocks"), &self->error) &&
                hex_replica_set_dyes(self->replica, json_object_get(params, "impurities"), &self->error);
        pthread_mutex_unlock(&self->link->replica_lock);
    }
    if (method && (strcmp(method, "glaze") == 0 || strcmp(method, "pour") == 0)) {
        sound = hex_orders_read(&self->glaze, method, params, &self->client, &self->error);
        if (sound && self->announced) publish(self, &(hex_news){0});
    }
    if (method && strcmp(method, "notice") == 0) take_text(self, params, false);
    if (method && strcmp(method, "problem") == 0) take_text(self, params, true);
    json_decref(message);
    return sound;
}

static bool subscribe(session *self) {
    int code = 0, protocol = 0;
    hex_point size = {0}, chunk = {0};
    hex_grid grid;
    json_t *result =
        hex_client_call(&self->client, "subscribe", json_pack("{s:b}", "glaze", true), &code, &self->error);
    if (!result) return false;
    bool sound = json_unpack(result, "{s:i, s:[iii], s:[iii]}", "protocol", &protocol, "size", &size.x, &size.y,
                             &size.z, "chunk", &chunk.x, &chunk.y, &chunk.z) == 0;
    json_decref(result);
    if (!sound || protocol != HEX_PROTOCOL || chunk.x != CHUNK_X || chunk.y != CHUNK_Y || chunk.z != CHUNK_Z ||
        !hex_grid_init(&grid, size))
        return hex_fail(&self->error, "the daemon is of another version; use the viewer that came with it");
    self->replica = hex_replica_create(&grid);
    return true;
}

/* Returns when the connection ends; true if it is worth trying again. */
static bool follow(hex_link *link, hex_error *error) {
    session self = {.link = link, .client = {.file = hex_socket_connect(link->socket_path, error)}};
    if (self.client.file < 0) return errno == ENOENT || errno == ECONNREFUSED;
    pthread_mutex_lock(&link->lock);
    link->file = self.client.file;
    if (link->stopping) shutdown(link->file, SHUT_RDWR);
    pthread_mutex_unlock(&link->lock);

    if (subscribe(&self)) {
        pthread_mutex_lock(&link->lock);
        link->news.connected = true;
        link->news.message.text[0] = '\0';
        unlock_and_wake(link);
        hex_observer_repeat(link->observer);
        while (hex_observer_report(link->observer, &self.client, &self.error) && take_message(&self))
            mesh_dirty_chunks(&self);
    }

    pthread_mutex_lock(&link->lock);
    link->file = -1;
    pthread_mutex_unlock(&link->lock);
    hex_error_set(error, "%s: %s", link->socket_path, self.error.text);
    bool hung_up = self.client.hung_up;
    hex_client_finish(&self.client);
    if (!self.announced) hex_replica_destroy(self.replica);
    free(self.batch.items);
    hex_orders_finish(&self.glaze);
    return hung_up;
}

/* False if the link is stopping. */
static bool wait_to_retry(hex_link *link) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += RETRY_MS * 1000000L;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&link->lock);
    if (!link->stopping) pthread_cond_timedwait(&link->stopped, &link->lock, &until);
    bool going = !link->stopping;
    pthread_mutex_unlock(&link->lock);
    return going;
}

static void *stay_connected(void *argument) {
    hex_link *link = argument;
    for (bool hopeful = true; hopeful; hopeful = hopeful && wait_to_retry(link)) {
        hex_error error;
        hopeful = follow(link, &error);
        pthread_mutex_lock(&link->lock);
        bool changed = strcmp(link->news.message.text, error.text) != 0;
        link->news.connected = false;
        link->news.broken = !hopeful;
        link->news.message = error;
        if (changed)
            unlock_and_wake(link);
        else
            pthread_mutex_unlock(&link->lock);
    }
    return NULL;
}

hex_link *hex_link_create(const char *socket_path, hex_observer *observer, bool log_meshes, void (*wake)(void)) {
    hex_link *link = hex_new(1, sizeof *link);
    *link = (hex_link){
        .socket_path = socket_path, .observer = observer, .log_meshes = log_meshes, .wake = wake, .file = -1};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&link->stopped, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&link->lock, NULL);
    pthread_mutex_init(&link->replica_lock, NULL);
    if (pthread_create(&link->thread, NULL, stay_connected, link) == 0) return link;
    free(link);
    return NULL;
}

void hex_link_destroy(hex_link *link) {
    if (!link) return;
    pthread_mutex_lock(&link->lock);
    link->stopping = true;
    if (link->file >= 0) shutdown(link->file, SHUT_RDWR);
    pthread_cond_signal(&link->stopped);
    pthread_mutex_unlock(&link->lock);
    pthread_join(link->thread, NULL);
    pthread_cond_destroy(&link->stopped);
    pthread_mutex_destroy(&link->lock);
    pthread_mutex_destroy(&link->replica_lock);
    hex_replica_destroy(link->lent);
    hex_news_finish(&link->news);
    free(link->places);
    free(link);
}

void hex_link_set_lens(hex_link *link, const hex_lens *lens) {
    pthread_mutex_lock(&link->lock);
    link->lens = *lens;
    pthread_mutex_unlock(&link->lock);
}

const hex_replica *hex_link_borrow_replica(hex_link *link) {
    pthread_mutex_lock(&link->replica_lock);
    return link->lent;
}

void hex_link_return_replica(hex_link *link) { pthread_mutex_unlock(&link->replica_lock); }

void hex_link_take_news(hex_link *link, hex_news *news) {
    pthread_mutex_lock(&link->lock);
    *news = link->news;
    for (size_t i = 0; i < news->meshes.count; i++) link->places[news->meshes.items[i].chunk] = 0;
    memset(&link->news.meshes, 0, sizeof link->news.meshes);
    memset(&link->news.changed, 0, sizeof link->news.changed);
    link->news.glaze = (hex_orders){0};
    link->news.new_world = link->woken = false;
    pthread_mutex_unlock(&link->lock);
}
