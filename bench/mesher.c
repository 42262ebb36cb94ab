/* Times the viewer's mesher on one thread, on the world of a daemon, and prints one JSON object. See meshing.py. */
#include <stdio.h>

#include "base/clock.h"
#include "mesh/mesher.h"
#include "wire/batch.h"
#include "wire/client.h"
#include "wire/socket.h"

static const double LEAST_SECONDS = 0.25;

typedef HEX_ARRAY(int32_t) numbers;

static bool take_message(hex_client *client, hex_replica *replica, hex_bytes *batch, hex_error *error) {
    json_t *message = hex_client_receive(client, error), *params = json_object_get(message, "params");
    size_t bytes = (size_t)json_integer_value(json_object_get(params, "bytes"));
    const json_t *blocks = json_object_get(params, "blocks");
    bool sound = message && (!blocks || hex_replica_set_looks(replica, blocks, error));
    json_decref(message);
    if (!sound || !bytes) return sound;
    if (!hex_client_await(client, bytes, error) || !hex_batch_unpack(client->inbox.items, bytes, batch, error))
        return false;
    hex_bytes_drop(&client->inbox, bytes);
    return hex_batch_apply(batch, &replica->grid, replica->chunks, &replica->dirty, error) &&
           hex_client_send(client, 0, "ack", NULL, error);
}

static hex_replica *fetch(hex_client *client, hex_error *error) {
    int code = 0;
    hex_point size = {0};
    hex_grid grid;
    json_t *result = hex_client_call(client, "subscribe", NULL, &code, error);
    json_unpack(result, "{s:[iii]}", "size", &size.x, &size.y, &size.z);
    json_decref(result);
    if (!hex_grid_init(&grid, size)) return NULL;
    hex_replica *replica = hex_replica_create(&grid);
    hex_bytes batch = {0};
    bool sound = true;
    while (sound && replica->dirty.count < grid.count) sound = take_message(client, replica, &batch, error);
    free(batch.items);
    if (!sound) hex_replica_destroy(replica);
    return sound ? replica : NULL;
}

/* Of the quickest pass. As in the viewer, a pass keeps all its meshes until it ends. */
static double seconds_for(const hex_replica *replica, const numbers *chunks) {
    hex_mesh **meshes = hex_new(chunks->count, sizeof(hex_mesh *));
    double best = 1e9;
    for (double end = hex_seconds() + LEAST_SECONDS, start = 0; (start = hex_seconds()) < end;) {
        for (size_t i = 0; i < chunks->count; i++) meshes[i] = hex_mesh_create(replica, NULL, chunks->items[i]);
        for (size_t i = 0; i < chunks->count; i++) hex_mesh_destroy(meshes[i]);
        double taken = hex_seconds() - start;
        best = HEX_MIN(best, taken);
    }
    free(meshes);
    return best;
}

int main(int count, char **arguments) {
    hex_error error = {"usage: bench-mesher SOCKET"};
    hex_client client = {.file = count == 2 ? hex_socket_connect(arguments[1], &error) : -1};
    hex_replica *replica = client.file < 0 ? NULL : fetch(&client, &error);
    hex_client_finish(&client);
    if (!replica) {
        fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    hex_mesher_keep_memory();
    numbers all = {0}, faced = {0};
    size_t quads = 0;
    for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
        size_t own = (mesh->layers[HEX_OPAQUE_LAYER].count + mesh->layers[HEX_TRANSLUCENT_LAYER].count) / 4;
        *HEX_PUSH(all) = chunk;
        if (own) *HEX_PUSH(faced) = chunk;
        quads += own;
        hex_mesh_destroy(mesh);
    }
    const hex_point size = replica->grid.size;
    printf("{\"chunks\": %zu, \"faced\": %zu, \"quads\": %zu, \"all\": %.0f, \"with_faces\": %.0f}\n", all.count,
           faced.count, quads, (double)size.x * size.y * size.z / seconds_for(replica, &all),
           (double)faced.count * CHUNK_CELLS / seconds_for(replica, &faced));
    free(all.items);
    free(faced.items);
    hex_replica_destroy(replica);
    return 0;
}
