/* Sends dirty chunks to subscribers. A batch is copied between two ticks, and compressed on another thread. */
#include "daemon/report.h"
#include "daemon/state.h"
#include "wire/batch.h"

/* While clients have more than this unread, batches are small, so that more of them can stall for little memory. */
enum { MUCH_UNREAD = 32 << 20, SMALL_BATCH = 256 << 10 };

void hex_feed_destroy(hex_feed *feed) {
    if (!feed) return;
    hex_dirty_finish(&feed->dirty);
    free(feed);
}

void hex_feeding_finish(hex_feeding *feeding) {
    for (size_t i = 0; i < HEX_COUNT(feeding->packers); i++) {
        free(feeding->packers[i].batch.items);
        free(feeding->packers[i].packed.items);
    }
    free(feeding->stamps);
}

void hex_feed_start(hex_connection *connection, bool glaze) {
    int32_t count = connection->daemon->scene->world->grid.count;
    if (!connection->feed) {
        connection->feed = hex_new(1, sizeof *connection->feed);
        connection->feed->turn = connection->daemon->feeding.turns;
        hex_dirty_init(&connection->feed->dirty, count);
    }
    connection->feed->glaze = glaze;
    for (int32_t chunk = 0; chunk < count; chunk++) hex_dirty_mark(&connection->feed->dirty, chunk, HEX_DIRTY_CELLS);
    hex_feed_all(connection->daemon);
}

static void stamp_chunks(hex_daemon *daemon) {
    hex_feeding *feeding = &daemon->feeding;
    hex_world *world = daemon->scene->world;
    if (feeding->chunk_count != world->grid.count) {
        free(feeding->stamps);
        feeding->stamps = hex_new((size_t)world->grid.count, sizeof *feeding->stamps);
        feeding->chunk_count = world->grid.count;
    }
    feeding->round += world->dirty.count > 0;
    int32_t chunk = 0;
    for (unsigned reasons = 0; hex_dirty_take(&world->dirty, &chunk, &reasons);) {
        if (reasons & HEX_DIRTY_CELLS) feeding->stamps[chunk].cells = feeding->round;
        if (reasons & HEX_DIRTY_BORDER) feeding->stamps[chunk].border = feeding->round;
    }
}

static void catch_up(hex_feed *feed, const hex_feeding *feeding) {
    for (int32_t chunk = 0; feed->seen != feeding->round && chunk < feeding->chunk_count; chunk++) {
        const hex_stamp *stamp = &feeding->stamps[chunk];
        if (stamp->cells > feed->seen) hex_dirty_mark(&feed->dirty, chunk, HEX_DIRTY_CELLS);
        if (stamp->border > feed->seen) hex_dirty_mark(&feed->dirty, chunk, HEX_DIRTY_BORDER);
    }
    feed->seen = feeding->round;
}

int32_t hex_feed_backlog(hex_connection *connection) {
    catch_up(connection->feed, &connection->daemon->feeding);
    return connection->feed->dirty.count + connection->feed->packing;
}

static void pack(uv_work_t *work) {
    hex_packer *packer = work->data;
    hex_batch_pack(&packer->batch, &packer->packed);
}

static void on_packed(uv_work_t *work, int status) {
    (void)status;
    hex_packer *packer = work->data;
    hex_connection *connection = packer->connection;
    hex_feed *feed = connection->feed;
    hex_connection_notify(connection, "chunks",
                          json_pack("{s:I, s:i, s:i, s:I}", "tick", (json_int_t)packer->tick, "count", feed->packing,
                                    "remaining", packer->remaining, "bytes", (json_int_t)packer->packed.count),
                          &packer->packed);
    packer->connection = NULL;
    feed->packing = 0;
    feed->unacknowledged = true;
    hex_daemon *daemon = connection->daemon;
    hex_connection_reap(connection);
    if (!daemon->quitting) hex_feed_all(daemon);
}

static bool is_listening(const hex_connection *connection) {
    return connection->feed && !connection->leaving && !connection->deaf && !hex_connection_is_stalled(connection);
}

/* Of the subscribers that are ready for a batch and have one coming, the one whose last was longest ago. */
static hex_connection *next_to_feed(const hex_daemon *daemon) {
    hex_connection *next = NULL;
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next) {
        const hex_feed *feed = connection->feed;
        if (!is_listening(connection) || feed->packing || feed->unacknowledged) continue;
        if (feed->dirty.count == 0 && feed->seen == daemon->feeding.round) continue;
        if (!next || feed->turn <= next->feed->turn) next = connection;
    }
    return next;
}

static void begin_batch(hex_packer *packer, hex_connection *connection) {
    hex_daemon *daemon = connection->daemon;
    hex_feed *feed = connection->feed;
    const hex_world *world = daemon->scene->world;
    const size_t full = daemon->unread > MUCH_UNREAD ? SMALL_BATCH : HEX_BATCH_FULL;
    int32_t chunk = 0;
    catch_up(feed, &daemon->feeding);
    hex_peek room;
    packer->batch.count = 0;
    for (unsigned reasons = 0; packer->batch.count < full && hex_dirty_take(&feed->dirty, &chunk, &reasons);
         feed->packing++)
        hex_batch_add(&packer->batch, chunk, reasons, hex_world_peek(world, chunk, &room));
    feed->turn = ++daemon->feeding.turns;
    packer->connection = connection;
    packer->tick = world->tick;
    packer->remaining = feed->dirty.count;
    packer->work.data = packer;
    uv_queue_work(&daemon->loop, &packer->work, pack, on_packed);
}

static void tell_news(hex_connection *connection) {
    hex_feed *feed = connection->feed;
    const hex_scene *scene = connection->daemon->scene;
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
}

void hex_feed_all(hex_daemon *daemon) {
    stamp_chunks(daemon);
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        if (is_listening(connection)) tell_news(connection);
    for (size_t i = 0; i < HEX_COUNT(daemon->feeding.packers); i++) {
        hex_packer *packer = &daemon->feeding.packers[i];
        hex_connection *next = packer->connection ? NULL : next_to_feed(daemon);
        if (next) begin_batch(packer, next);
    }
    hex_tell_followers(daemon);
}
