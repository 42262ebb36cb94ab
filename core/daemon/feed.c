/* Sends dirty chunks to subscribers. A batch is copied between two ticks, and compressed on another thread. */
#include "daemon/report.h"
#include "daemon/state.h"
#include "wire/batch.h"

void hex_feed_destroy(hex_feed *feed) {
    if (!feed) return;
    hex_dirty_finish(&feed->dirty);
    free(feed->batch.items);
    free(feed->packed.items);
    free(feed);
}

void hex_feed_start(hex_connection *connection, bool glaze) {
    int32_t count = connection->daemon->scene->world->grid.count;
    if (!connection->feed) {
        connection->feed = hex_new(1, sizeof *connection->feed);
        connection->feed->work.data = connection;
        hex_dirty_init(&connection->feed->dirty, count);
    }
    connection->feed->glaze = glaze;
    for (int32_t chunk = 0; chunk < count; chunk++) hex_dirty_mark(&connection->feed->dirty, chunk, HEX_DIRTY_CELLS);
    hex_feed_all(connection->daemon);
}

static void pack(uv_work_t *work) {
    hex_feed *feed = ((hex_connection *)work->data)->feed;
    hex_batch_pack(&feed->batch, &feed->packed);
}

static void on_packed(uv_work_t *work, int status) {
    (void)status;
    hex_connection *connection = work->data;
    hex_feed *feed = connection->feed;
    feed->packing = false;
    feed->unacknowledged = true;
    hex_connection_notify(connection, "chunks",
                          json_pack("{s:I, s:i, s:i, s:I}", "tick", (json_int_t)feed->tick, "count", feed->count,
                                    "remaining", feed->remaining, "bytes", (json_int_t)feed->packed.count),
                          &feed->packed);
    hex_connection_reap(connection);
}

static void feed_one(hex_connection *connection) {
    hex_feed *feed = connection->feed;
    const hex_scene *scene = connection->daemon->scene;
    if (connection->leaving || hex_connection_is_stalled(connection)) return;
    if (feed->revision != scene->revision)
        hex_connection_notify(connection, "blocks",
                              json_pack("{s:o, s:o}", "blocks", hex_report_blocks(scene->world->registry), "impurities",
                                        hex_report_impurities(scene->world->registry)),
                              NULL);
    feed->revision = scene->revision;
    const char *problem = hex_daemon_problem(connection->daemon);
    uint64_t hash = problem ? hex_name_hash(problem) : 0;
    if (feed->problem != hash) hex_connection_notify(connection, "problem", json_pack("{s:s?}", "text", problem), NULL);
    feed->problem = hash;
    if (feed->glaze) hex_tell_glaze(connection);
    if (feed->packing || feed->unacknowledged || feed->dirty.count == 0) return;

    int32_t chunk = 0;
    unsigned reasons = 0;
    feed->batch.count = 0;
    for (feed->count = 0; feed->batch.count < HEX_BATCH_FULL && hex_dirty_take(&feed->dirty, &chunk, &reasons);
         feed->count++)
        hex_batch_add(&feed->batch, chunk, reasons, &scene->world->chunks[chunk]);
    feed->tick = scene->world->tick;
    feed->remaining = feed->dirty.count;
    feed->packing = true;
    uv_queue_work(&connection->daemon->loop, &feed->work, pack, on_packed);
}

void hex_feed_all(hex_daemon *daemon) {
    int32_t chunk = 0;
    unsigned reasons = 0;
    while (hex_dirty_take(&daemon->scene->world->dirty, &chunk, &reasons))
        for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
            if (connection->feed && !connection->leaving) hex_dirty_mark(&connection->feed->dirty, chunk, reasons);
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        if (connection->feed) feed_one(connection);
    hex_tell_followers(daemon);
}
