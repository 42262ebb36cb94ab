/* A client that takes every dirty chunk of a daemon's world into a copy of its own. See flood.py.
 * It prints "ready" once it has the whole world, and one JSON object once it has the tick that it was given. */
#include <stdio.h>

#include "base/parse.h"
#include "wire/batch.h"
#include "wire/client.h"
#include "wire/socket.h"

typedef struct subscriber {
    hex_client client;
    hex_grid grid;
    hex_chunk *chunks;
    hex_dirty dirty;
    hex_bytes batch;
    json_int_t batches, records, bytes; /* taken so far */
} subscriber;

static bool subscribe(subscriber *self, hex_error *error) {
    int code = 0;
    hex_point size = {0};
    json_t *result = hex_client_call(&self->client, "subscribe", NULL, &code, error);
    if (!result) return false;
    json_unpack(result, "{s:[iii]}", "size", &size.x, &size.y, &size.z);
    json_decref(result);
    if (!hex_grid_init(&self->grid, size)) return hex_fail(error, "the daemon gave no size for its world");
    self->chunks = hex_new((size_t)self->grid.count, sizeof *self->chunks);
    hex_dirty_init(&self->dirty, self->grid.count);
    return true;
}

static bool take_batch(subscriber *self, size_t bytes, hex_error *error) {
    if (!hex_client_await(&self->client, bytes, error) ||
        !hex_batch_unpack(self->client.inbox.items, bytes, &self->batch, error))
        return false;
    hex_bytes_drop(&self->client.inbox, bytes);
    return hex_batch_apply(&self->batch, &self->grid, self->chunks, &self->dirty, error) &&
           hex_client_send(&self->client, 0, "ack", NULL, error);
}

static bool follow_until(subscriber *self, json_int_t goal, hex_error *error) {
    for (json_int_t tick = -1, remaining = 0; tick < goal || remaining;) {
        json_t *message = hex_client_receive(&self->client, error);
        if (!message) return false;
        json_int_t count = 0, bytes = 0;
        if (json_object_get(json_object_get(message, "params"), "remaining"))
            json_unpack(message, "{s:{s:I, s:I, s:I, s:I}}", "params", "tick", &tick, "count", &count, "remaining",
                        &remaining, "bytes", &bytes);
        json_decref(message);
        if (bytes && !take_batch(self, (size_t)bytes, error)) return false;
        self->batches += bytes > 0;
        self->records += count;
        self->bytes += bytes;
    }
    return true;
}

static void print_figures(const subscriber *self) {
    int64_t counts[HEX_NO_BLOCK + 1] = {0};
    for (int32_t chunk = 0; chunk < self->grid.count; chunk++)
        for (int cell = 0; cell < CHUNK_CELLS; cell++) counts[hex_chunk_block(&self->chunks[chunk], cell)]++;
    printf("{\"batches\": %lld, \"chunks\": %lld, \"bytes\": %lld, \"counts\": {", self->batches, self->records,
           self->bytes);
    for (int id = 0, listed = 0; id <= HEX_NO_BLOCK; id++)
        if (counts[id] && id != HEX_OUTSIDE) printf("%s\"%d\": %lld", listed++ ? ", " : "", id, (long long)counts[id]);
    puts("}}");
}

static bool follow(subscriber *self, int64_t last_tick, hex_error *error) {
    if (!subscribe(self, error) || !follow_until(self, 0, error)) return false;
    self->batches = self->records = self->bytes = 0;
    puts("ready");
    fflush(stdout);
    if (!follow_until(self, last_tick, error)) return false;
    print_figures(self);
    return true;
}

int main(int count, char **arguments) {
    hex_error error = {"usage: subscriber SOCKET TICK"};
    int64_t last_tick = 0;
    const bool is_asked = count == 3 && hex_parse_integer(arguments[2], 1, INT32_MAX, &last_tick, &error);
    subscriber self = {.client.file = is_asked ? hex_socket_connect(arguments[1], &error) : -1};
    const bool done = self.client.file >= 0 && follow(&self, last_tick, &error);
    if (!done) fprintf(stderr, "subscriber: %s\n", error.text);
    for (int32_t chunk = 0; self.chunks && chunk < self.grid.count; chunk++) hex_chunk_fill(&self.chunks[chunk], 0);
    free(self.chunks);
    free(self.batch.items);
    hex_dirty_finish(&self.dirty);
    hex_client_finish(&self.client);
    return !done;
}
