/* Sends dirty chunks to subscribers. A batch is copied between two ticks, and compressed on another thread. */
#include "daemon/feed/feed.h"

#include "base/thread_pool.h"
#include "daemon/feed/followers.h"
#include "daemon/parts.h"
#include "daemon/peer.h"
#include "daemon/report.h"
#include "wire/batch.h"

/* While clients have more than this unread, batches are small, so that more of them can stall for little memory. */
enum { MUCH_UNREAD = 32 << 20, SMALL_BATCH = 256 << 10 };
/* A batch brings about this many chunks that are new to a region, so that the nearest do not wait for the rest. */
enum { MOST_ADMITTED = 1024 };

void hex_subscriber_destroy(hex_subscriber *subscriber) {
    if (!subscriber) return;
    hex_dirty_finish(&subscriber->dirty);
    hex_interest_region_destroy(subscriber->region);
    free(subscriber);
}

void hex_feed_finish(hex_feed *feed) {
    for (size_t i = 0; i < HEX_COUNT(feed->packers); i++) {
        free(feed->packers[i].batch.items);
        free(feed->packers[i].packed.items);
    }
    for (size_t i = 0; i < HEX_COUNT(feed->shares); i++) {
        free(feed->shares[i].places.items);
        free(feed->shares[i].framed.items);
    }
    free(feed->dirty_log.items);
}

void hex_feed_subscribe(hex_connection *connection, hex_topics topics, const hex_circle *circle) {
    hex_daemon *daemon = hex_daemon_of(connection);
    hex_peer *peer = hex_peer_of(connection);
    const hex_grid *grid = &daemon->scene->world->grid;
    if (!peer->subscriber) {
        peer->subscriber = hex_new(1, sizeof *peer->subscriber);
        peer->subscriber->turn = daemon->feed.turns;
    }
    hex_subscriber *subscriber = peer->subscriber;
    subscriber->topics = topics;
    subscriber->agents_told = subscriber->time_told = 0;
    subscriber->seen = daemon->feed.dirty_log.round;
    hex_dirty_finish(&subscriber->dirty);
    hex_dirty_init(&subscriber->dirty, grid->count);
    hex_interest_region_destroy(subscriber->region);
    subscriber->region = circle ? hex_interest_region_create(grid, false) : NULL;
    if (circle) hex_interest_region_move(subscriber->region, *circle);
    for (int32_t chunk = 0; !circle && chunk < grid->count; chunk++)
        hex_dirty_mark(&subscriber->dirty, chunk, HEX_DIRTY_CELLS);
    hex_feed_publish(daemon);
}

void hex_feed_move(hex_connection *connection, hex_circle circle) {
    hex_subscriber *subscriber = hex_peer_of(connection)->subscriber;
    if (!subscriber->region)
        subscriber->region = hex_interest_region_create(&hex_daemon_of(connection)->scene->world->grid, true);
    hex_interest_region_move(subscriber->region, circle);
    hex_feed_publish(hex_daemon_of(connection));
}

void hex_feed_acknowledge(hex_connection *connection) {
    hex_subscriber *subscriber = hex_peer_of(connection)->subscriber;
    subscriber->unacknowledged = false;
    subscriber->reads = true;
    hex_feed_publish(hex_daemon_of(connection));
}

/* Takes in the changes and the moves since the last call, and returns how many chunks there are to tell of. */
static int32_t catch_up(hex_subscriber *subscriber, const hex_dirty_log *log) {
    const int32_t at_rim = subscriber->region ? hex_interest_region_update(subscriber->region) : 0;
    for (int32_t chunk = hex_dirty_log_first_since(log, subscriber->seen); chunk < log->count;
         chunk = log->items[chunk].newer)
        if (hex_interest_region_holds(subscriber->region, chunk))
            hex_dirty_mark(&subscriber->dirty, chunk, hex_dirty_entry_reasons(&log->items[chunk], subscriber->seen));
    subscriber->seen = log->round;
    return subscriber->dirty.count + at_rim;
}

int32_t hex_feed_backlog(hex_connection *connection) {
    const hex_packer *packer = hex_peer_of(connection)->subscriber->packer;
    hex_connection_recall(connection);
    return catch_up(hex_peer_of(connection)->subscriber, &hex_daemon_of(connection)->feed.dirty_log) +
           (packer && !packer->delivered ? packer->count : 0);
}

static bool is_listening(const hex_connection *connection) {
    return hex_peer_of(connection)->subscriber && !connection->leaving && !connection->deaf &&
           !hex_connection_is_stalled(connection);
}

/* Of the subscribers that are ready for a batch and have one coming, the one whose last was longest ago. */
static hex_connection *next_to_feed(const hex_daemon *daemon) {
    hex_connection *next = NULL;
    FOR_CONNECTIONS (connection, &daemon->server) {
        hex_subscriber *subscriber = hex_peer_of(connection)->subscriber;
        if (!is_listening(connection) || subscriber->packer || subscriber->unacknowledged) continue;
        if ((!next || subscriber->turn <= hex_peer_of(next)->subscriber->turn) &&
            catch_up(subscriber, &daemon->feed.dirty_log))
            next = connection;
    }
    return next;
}

/* Packing a large batch well takes as long as a tick. It is spared for a subscriber that has kept up with the ticks,
 * which one on a slow line soon fails to do. */
static bool is_in_a_hurry(const hex_subscriber *subscriber, const hex_daemon *daemon) {
    enum { LARGE_BATCH = 1 << 20, MOST_TICKS_BEHIND = 4 };
    const uint64_t behind = daemon->scene->world->tick - subscriber->tick;
    return subscriber->size >= LARGE_BATCH && behind > 0 && behind <= MOST_TICKS_BEHIND &&
           daemon->server.unread <= MUCH_UNREAD;
}

static void add_record(hex_packer *packer, hex_subscriber *subscriber, int32_t index, unsigned reasons,
                       const hex_chunk *chunk) {
    packer->count++;
    if (packer->quick) {
        subscriber->size += hex_batch_add_to_frame(&packer->packed, index, reasons, chunk, subscriber->topics.planes);
        return;
    }
    hex_batch_add(&packer->batch, index, reasons, chunk, subscriber->topics.planes);
    subscriber->size = packer->batch.count;
}

/* All that have left the region, which fit in any batch; and their changes are no longer wanted. */
static void add_dropped(hex_packer *packer, hex_subscriber *subscriber) {
    hex_interest_region *region = subscriber->region;
    const hex_grid *grid = &region->grid;
    int32_t chunk = 0;
    unsigned reasons = 0;
    for (int32_t left = region->left.count ? subscriber->dirty.count : 0; left--;)
        if (hex_dirty_take(&subscriber->dirty, &chunk, &reasons) && hex_interest_region_holds(region, chunk))
            hex_dirty_mark(&subscriber->dirty, chunk, reasons);
    for (size_t i = 0; i < region->left.count; i++)
        for (chunk = region->left.items[i]; chunk < grid->count; chunk += hex_stack_count(grid))
            add_record(packer, subscriber, chunk, HEX_DROPPED, NULL);
    region->left.count = 0;
}

static void add_dirty(hex_packer *packer, hex_subscriber *subscriber, const hex_world *world, size_t full) {
    int32_t chunk = 0;
    hex_peek room;
    for (unsigned reasons = 0; subscriber->size < full && hex_dirty_take(&subscriber->dirty, &chunk, &reasons);)
        add_record(packer, subscriber, chunk, reasons,
                   reasons & HEX_DIRTY_CELLS ? hex_world_peek(world, chunk, &room) : NULL);
}

static void frame_share(void *context, size_t item, int worker) {
    (void)worker;
    hex_daemon *daemon = context;
    hex_share *share = &daemon->feed.shares[item];
    hex_bytes framed = share->framed;
    hex_peek room;
    size_t size = 0;
    framed.count = 0;
    for (size_t i = 0; i < share->places.count; i++) {
        const hex_record_place place = share->places.items[i];
        const bool has_cells = place.reasons & HEX_DIRTY_CELLS;
        size += hex_batch_add_to_frame(&framed, place.index, place.reasons,
                                       has_cells ? hex_world_peek(daemon->scene->world, place.index, &room) : NULL,
                                       share->planes);
    }
    share->framed = framed;
    share->size = size;
    share->places.count = 0;
}

/* The same for a quick batch, on the tick's threads, since the world waits for it. */
static void frame_dirty(hex_packer *packer, hex_subscriber *subscriber, hex_daemon *daemon, size_t full) {
    hex_share *shares = daemon->feed.shares;
    const size_t count = HEX_COUNT(daemon->feed.shares), each = (size_t)subscriber->dirty.count / count + 1;
    hex_record_place place;
    for (size_t i = 0, most = subscriber->size;
         most < full && hex_dirty_take(&subscriber->dirty, &place.index, &place.reasons); i++) {
        const hex_plane_set stored =
            place.reasons & HEX_DIRTY_CELLS ? hex_world_stored_planes(daemon->scene->world, place.index) : 0;
        most += hex_batch_most_record_bytes(stored, subscriber->topics.planes);
        shares[i / each].planes = subscriber->topics.planes;
        packer->count++;
        *HEX_PUSH(shares[i / each].places) = place;
    }
    hex_pool_run(hex_sim_pool(daemon->scene->sim), count, frame_share, daemon);
    for (size_t i = 0; i < count; i++) {
        if (shares[i].framed.count) hex_bytes_add(&packer->packed, shares[i].framed.items, shares[i].framed.count);
        subscriber->size += shares[i].size;
    }
    hex_batch_close_frame(&packer->packed, subscriber->size);
}

static void on_packed(hex_connection *connection) {
    hex_daemon *daemon = hex_daemon_of(connection);
    hex_peer_of(connection)->subscriber->packer = NULL;
    hex_connection_end_loan(connection);
    if (!daemon->quitting) hex_feed_publish(daemon);
}

static void begin_batch(hex_packer *packer, hex_connection *connection) {
    hex_daemon *daemon = hex_daemon_of(connection);
    hex_subscriber *subscriber = hex_peer_of(connection)->subscriber;
    const hex_world *world = daemon->scene->world;
    const size_t full = daemon->server.unread > MUCH_UNREAD ? SMALL_BATCH : HEX_BATCH_FULL;
    packer->quick = is_in_a_hurry(subscriber, daemon);
    subscriber->size = packer->batch.count = 0;
    packer->count = 0;
    if (packer->quick) hex_batch_open_frame(&packer->packed);
    if (subscriber->region) {
        add_dropped(packer, subscriber);
        hex_interest_region_admit(subscriber->region, &subscriber->dirty, MOST_ADMITTED);
    }
    if (packer->quick)
        frame_dirty(packer, subscriber, daemon, full);
    else
        add_dirty(packer, subscriber, world, full);
    subscriber->turn = ++daemon->feed.turns;
    subscriber->unacknowledged = true;
    subscriber->tick = packer->tick = world->tick;
    packer->remaining = catch_up(subscriber, &daemon->feed.dirty_log);
    subscriber->packer = packer;
    hex_packer_start(packer, connection, subscriber->reads, on_packed);
}

json_t *hex_agents_news(const hex_world *world) {
    return json_pack("{s:I, s:o}", "tick", (json_int_t)world->tick, "agents", hex_report_agents(world));
}

static void tell_agents(hex_connection *connection, hex_subscriber *subscriber, const hex_world *world) {
    const uint64_t digest = hex_agents_hash(&world->agents, world->registry) | 1;
    if (subscriber->agents_told != digest) hex_connection_notify(connection, "agents", hex_agents_news(world), NULL);
    subscriber->agents_told = digest;
}

static void tell_time(hex_connection *connection, hex_subscriber *subscriber, const hex_world *world) {
    const hex_day day = world->registry->physics.day;
    const int32_t hour = hex_hour_at(day, world->tick), minute = hour * 60 / HEX_ONE;
    const uint64_t digest = (uint64_t)day.ticks << 32 | (uint64_t)(minute << 5 | hex_daylight(hour) << 1 | 1);
    if (subscriber->time_told != digest) hex_connection_notify(connection, "time", hex_report_time(world), NULL);
    subscriber->time_told = digest;
}

static void tell_news(hex_connection *connection) {
    hex_subscriber *subscriber = hex_peer_of(connection)->subscriber;
    const hex_scene *scene = hex_daemon_of(connection)->scene;
    if (subscriber->revision != scene->revision)
        hex_connection_notify(connection, "blocks",
                              json_pack("{s:o, s:o, s:o}", "blocks", hex_report_blocks(scene->world->registry),
                                        "impurities", hex_report_impurities(scene->world->registry), "sea",
                                        hex_report_sea(scene->world->registry)),
                              NULL);
    subscriber->revision = scene->revision;
    const char *problem = hex_daemon_problem(hex_daemon_of(connection));
    uint64_t hash = problem ? hex_name_hash(problem) : 0;
    if (subscriber->problem != hash)
        hex_connection_notify(connection, "problem", json_pack("{s:s?}", "text", problem), NULL);
    subscriber->problem = hash;
    if (subscriber->topics.time) tell_time(connection, subscriber, scene->world);
    if (subscriber->topics.glaze) hex_glaze_log_tell(connection, &subscriber->glaze);
    if (subscriber->topics.agents) tell_agents(connection, subscriber, scene->world);
}

void hex_feed_publish(hex_daemon *daemon) {
    hex_dirty_log_take(&daemon->feed.dirty_log, &daemon->scene->world->dirty);
    FOR_CONNECTIONS (connection, &daemon->server)
        if (is_listening(connection)) tell_news(connection);
    for (size_t i = 0; i < HEX_COUNT(daemon->feed.packers); i++) {
        hex_packer *packer = &daemon->feed.packers[i];
        hex_connection *next = packer->connection ? NULL : next_to_feed(daemon);
        if (next) begin_batch(packer, next);
    }
    hex_tell_followers(daemon);
}
