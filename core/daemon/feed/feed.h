/* Tells subscribers of what has changed: dirty chunks, blocks, agents, the time and glaze. */
#ifndef HEX_DAEMON_FEED_FEED_H
#define HEX_DAEMON_FEED_FEED_H

#include "daemon/daemon.h"
#include "daemon/feed/dirty_log.h"
#include "daemon/feed/glaze_log.h"
#include "daemon/feed/interest_region.h"
#include "daemon/feed/packer.h"

/* What a subscriber asked to be told of, besides the cells. */
typedef struct hex_topics {
    bool glaze, agents, time;
    hex_plane_set planes; /* those that it knows of */
} hex_topics;

/* What a subscriber has yet to be sent. It has one batch at a time, so a slow one gets no backlog. */
typedef struct hex_subscriber {
    hex_dirty dirty; /* as of the round `seen` */
    uint64_t seen;
    uint64_t turn;     /* the number of its last batch, among those of all subscribers */
    uint64_t tick;     /* of that batch */
    size_t size;       /* and its bytes, unpacked */
    uint64_t revision; /* of the blocks that it was last told of */
    uint64_t problem;  /* the hash of the one that it was last told of, or 0 */
    hex_glaze_cursor glaze;
    uint64_t agents_told; /* the digest of what it was last told of them, or 0 */
    uint64_t time_told;   /* likewise of the time of day */
    hex_topics topics;
    bool unacknowledged;
    bool reads;                  /* it has acknowledged a batch, so it is worth a worker's while to wait for it */
    hex_interest_region *region; /* null if it takes the whole world */
    hex_packer *packer;          /* which has its batch, or null */
} hex_subscriber;

typedef struct hex_record_place {
    int32_t index;
    unsigned reasons;
} hex_record_place;

/* Some of a quick batch's records, which one thread frames. */
typedef struct hex_share {
    HEX_ARRAY(hex_record_place) places;
    hex_plane_set planes; /* the subscriber's */
    hex_bytes framed;
    size_t size; /* of the records, unpacked */
} hex_share;

/* What the subscribers share, so that one which waits costs neither buffers nor work. */
typedef struct hex_feed {
    hex_packer packers[2];
    hex_share shares[16];
    hex_dirty_log dirty_log;
    uint64_t turns;
} hex_feed;

void hex_feed_finish(hex_feed *feed);
/* Hands the world's dirty chunks to every subscriber, sends a batch to each that is ready for one, and tells the
 * followers. */
void hex_feed_publish(hex_daemon *daemon);

/* Without a circle, it takes the whole world. */
void hex_feed_subscribe(hex_connection *connection, hex_topics topics, const hex_circle *circle);
void hex_subscriber_destroy(hex_subscriber *subscriber);

/* The connection must have subscribed. */
void hex_feed_move(hex_connection *connection, hex_circle circle);
void hex_feed_acknowledge(hex_connection *connection);
/* How many chunks have yet to be sent to it. */
int32_t hex_feed_backlog(hex_connection *connection);

/* `tick` and `agents`. */
json_t *hex_agents_news(const hex_world *world);

#endif
