/* Sends dirty chunks to subscribers. A batch is copied between two ticks, and compressed on another thread. */
#include "base/pool.h"
#include "daemon/report.h"
#include "daemon/parts.h"
#include "wire/batch.h"

/* While clients have more than this unread, batches are small, so that more of them can stall for little memory. */
enum { MUCH_UNREAD = 32 << 20, SMALL_BATCH = 256 << 10 };
/* A batch brings about this many chunks that are new to a region, so that the nearest do not wait for the rest. */
enum { MOST_ADMITTED = 1024 };

void hex_feed_destroy(hex_feed *feed) {
    if (!feed) return;
    hex_dirty_finish(&feed->dirty);
    hex_outlook_destroy(feed->outlook);
    free(feed);
}

void hex_feeding_finish(hex_feeding *feeding) {
    for (size_t i = 0; i < HEX_COUNT(feeding->packers); i++) {
        free(feeding->packers[i].batch.items);
        free(feeding->packers[i].packed.items);
    }
    for (size_t i = 0; i < HEX_COUNT(feeding->shares); i++) {
        free(feeding->shares[i].places.items);
        free(feeding->shares[i].framed.items);
    }
    free(feeding->stamps.items);
}

void hex_feed_start(hex_connection *connection, hex_topics topics, const hex_circle *region) {
    const hex_grid *grid = &connection->daemon->scene->world->grid;
    if (!connection->feed) {
        connection->feed = hex_new(1, sizeof *connection->feed);
        connection->feed->turn = connection->daemon->feeding.turns;
    }
    hex_feed *feed = connection->feed;
    feed->topics = topics;
    feed->agents_told = 0;
    feed->seen = connection->daemon->feeding.stamps.round;
    hex_dirty_finish(&feed->dirty);
    hex_dirty_init(&feed->dirty, grid->count);
    hex_outlook_destroy(feed->outlook);
    feed->outlook = region ? hex_outlook_create(grid, false) : NULL;
    if (region) hex_outlook_move(feed->outlook, *region);
    for (int32_t chunk = 0; !region && chunk < grid->count; chunk++)
        hex_dirty_mark(&feed->dirty, chunk, HEX_DIRTY_CELLS);
    hex_feed_all(connection->daemon);
}

void hex_feed_move(hex_connection *connection, hex_circle region) {
    hex_feed *feed = connection->feed;
    if (!feed->outlook) feed->outlook = hex_outlook_create(&connection->daemon->scene->world->grid, true);
    hex_outlook_move(feed->outlook, region);
    hex_feed_all(connection->daemon);
}

/* Takes in the changes and the moves since the last call, and returns how many chunks there are to tell of. */
static int32_t catch_up(hex_feed *feed, const hex_stamps *stamps) {
    const int32_t at_rim = feed->outlook ? hex_outlook_update(feed->outlook) : 0;
    for (int32_t chunk = hex_stamps_first_since(stamps, feed->seen); chunk < stamps->count;
         chunk = stamps->items[chunk].newer)
        if (hex_outlook_holds(feed->outlook, chunk))
            hex_dirty_mark(&feed->dirty, chunk, hex_stamp_reasons(&stamps->items[chunk], feed->seen));
    feed->seen = stamps->round;
    return feed->dirty.count + at_rim;
}

int32_t hex_feed_backlog(hex_connection *connection) {
    const hex_packer *packer = connection->feed->packer;
    hex_packer_recall(connection);
    return catch_up(connection->feed, &connection->daemon->feeding.stamps) +
           (packer && !packer->delivered ? packer->count : 0);
}

static bool is_listening(const hex_connection *connection) {
    return connection->feed && !connection->leaving && !connection->deaf && !hex_connection_is_stalled(connection);
}

/* Of the subscribers that are ready for a batch and have one coming, the one whose last was longest ago. */
static hex_connection *next_to_feed(const hex_daemon *daemon) {
    hex_connection *next = NULL;
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next) {
        hex_feed *feed = connection->feed;
        if (!is_listening(connection) || feed->packer || feed->unacknowledged) continue;
        if ((!next || feed->turn <= next->feed->turn) && catch_up(feed, &daemon->feeding.stamps)) next = connection;
    }
    return next;
}

/* Packing a large batch well takes as long as a tick. It is spared for a subscriber that has kept up with the ticks,
 * which one on a slow line soon fails to do. */
static bool is_in_a_hurry(const hex_feed *feed, const hex_daemon *daemon) {
    enum { LARGE_BATCH = 1 << 20, MOST_TICKS_BEHIND = 4 };
    const uint64_t behind = daemon->scene->world->tick - feed->tick;
    return feed->size >= LARGE_BATCH && behind > 0 && behind <= MOST_TICKS_BEHIND && daemon->unread <= MUCH_UNREAD;
}

static void add_record(hex_packer *packer, hex_feed *feed, int32_t index, unsigned reasons, const hex_chunk *chunk) {
    packer->count++;
    if (packer->quick) {
        feed->size += hex_batch_add_to_frame(&packer->packed, index, reasons, chunk);
        return;
    }
    hex_batch_add(&packer->batch, index, reasons, chunk);
    feed->size = packer->batch.count;
}

/* All that have left the region, which fit in any batch; and their changes are no longer wanted. */
static void add_dropped(hex_packer *packer, hex_feed *feed) {
    hex_outlook *outlook = feed->outlook;
    const hex_grid *grid = &outlook->grid;
    int32_t chunk = 0;
    unsigned reasons = 0;
    for (int32_t left = outlook->left.count ? feed->dirty.count : 0; left--;)
        if (hex_dirty_take(&feed->dirty, &chunk, &reasons) && hex_outlook_holds(outlook, chunk))
            hex_dirty_mark(&feed->dirty, chunk, reasons);
    for (size_t i = 0; i < outlook->left.count; i++)
        for (chunk = outlook->left.items[i]; chunk < grid->count; chunk += hex_stack_count(grid))
            add_record(packer, feed, chunk, HEX_DROPPED, NULL);
    outlook->left.count = 0;
}

static void add_dirty(hex_packer *packer, hex_feed *feed, const hex_world *world, size_t full) {
    int32_t chunk = 0;
    hex_peek room;
    for (unsigned reasons = 0; feed->size < full && hex_dirty_take(&feed->dirty, &chunk, &reasons);)
        add_record(packer, feed, chunk, reasons,
                   reasons & HEX_DIRTY_CELLS ? hex_world_peek(world, chunk, &room) : NULL);
}

static void frame_share(void *context, size_t item, int worker) {
    (void)worker;
    hex_daemon *daemon = context;
    hex_share *share = &daemon->feeding.shares[item];
    hex_bytes framed = share->framed;
    hex_peek room;
    framed.count = 0;
    for (size_t i = 0; i < share->places.count; i++) {
        const hex_record_place place = share->places.items[i];
        const bool has_cells = place.reasons & HEX_DIRTY_CELLS;
        hex_batch_add_to_frame(&framed, place.index, place.reasons,
                               has_cells ? hex_world_peek(daemon->scene->world, place.index, &room) : NULL);
    }
    share->framed = framed;
    share->places.count = 0;
}

/* The same for a quick batch, on the tick's threads, since the world waits for it. */
static void frame_dirty(hex_packer *packer, hex_feed *feed, hex_daemon *daemon, size_t full) {
    hex_share *shares = daemon->feeding.shares;
    const size_t count = HEX_COUNT(daemon->feeding.shares), each = (size_t)feed->dirty.count / count + 1;
    hex_record_place place;
    for (size_t i = 0; feed->size < full && hex_dirty_take(&feed->dirty, &place.index, &place.reasons); i++) {
        int planes = 0;
        for (int plane = 0; place.reasons & HEX_DIRTY_CELLS && plane < CHUNK_PLANES; plane++)
            planes += hex_world_only_byte(daemon->scene->world, place.index, plane) < 0;
        feed->size += hex_batch_record_size(planes);
        packer->count++;
        *HEX_PUSH(shares[i / each].places) = place;
    }
    hex_pool_run(hex_sim_pool(daemon->scene->sim), count, frame_share, daemon);
    for (size_t i = 0; i < count; i++)
        if (shares[i].framed.count) hex_bytes_add(&packer->packed, shares[i].framed.items, shares[i].framed.count);
    hex_batch_close_frame(&packer->packed, feed->size);
}

static void begin_batch(hex_packer *packer, hex_connection *connection) {
    hex_daemon *daemon = connection->daemon;
    hex_feed *feed = connection->feed;
    const hex_world *world = daemon->scene->world;
    const size_t full = daemon->unread > MUCH_UNREAD ? SMALL_BATCH : HEX_BATCH_FULL;
    packer->quick = is_in_a_hurry(feed, daemon);
    feed->size = packer->batch.count = 0;
    packer->count = 0;
    if (packer->quick) hex_batch_open_frame(&packer->packed);
    if (feed->outlook) {
        add_dropped(packer, feed);
        hex_outlook_admit(feed->outlook, &feed->dirty, MOST_ADMITTED);
    }
    if (packer->quick)
        frame_dirty(packer, feed, daemon, full);
    else
        add_dirty(packer, feed, world, full);
    feed->turn = ++daemon->feeding.turns;
    feed->unacknowledged = true;
    feed->tick = packer->tick = world->tick;
    packer->remaining = catch_up(feed, &daemon->feeding.stamps);
    hex_packer_start(packer, connection);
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
    if (feed->topics.glaze) hex_tell_glaze(connection);
    if (feed->topics.agents) hex_tell_agents(connection);
}

void hex_feed_all(hex_daemon *daemon) {
    hex_stamps_take(&daemon->feeding.stamps, &daemon->scene->world->dirty);
    for (hex_connection *connection = daemon->connections; connection; connection = connection->next)
        if (is_listening(connection)) tell_news(connection);
    for (size_t i = 0; i < HEX_COUNT(daemon->feeding.packers); i++) {
        hex_packer *packer = &daemon->feeding.packers[i];
        hex_connection *next = packer->connection ? NULL : next_to_feed(daemon);
        if (next) begin_batch(packer, next);
    }
    hex_tell_followers(daemon);
}
