/* What the parts of the daemon share. Private to core/daemon. All of it lives on the event loop's thread. */
#ifndef HEX_DAEMON_STATE_H
#define HEX_DAEMON_STATE_H

#include <jansson.h>
#include <pthread.h>
#include <uv.h>

#include "daemon/daemon.h"
#include "daemon/feed/interest_region.h"
#include "daemon/feed/dirty_log.h"
#include "daemon/watcher.h"
#include "store/keeper.h"
#include "world/history.h"

typedef struct hex_daemon hex_daemon;

/* What a subscriber asked to be told of, besides the cells. */
typedef struct hex_topics {
    bool glaze, agents;
} hex_topics;

/* What a subscriber has yet to be sent. It has one batch at a time, so a slow one gets no backlog. */
typedef struct hex_feed {
    hex_dirty dirty; /* as of the round `seen` */
    uint64_t seen;
    uint64_t turn;     /* the number of its last batch, among those of all feeds */
    uint64_t tick;     /* of that batch */
    size_t size;       /* and its bytes, unpacked */
    uint64_t revision; /* of the blocks that it was last told of */
    uint64_t problem;  /* the hash of the one that it was last told of, or 0 */
    uint64_t glaze_round, pours_told;
    uint64_t agents_told; /* the digest of what it was last told of them, or 0 */
    hex_topics topics;
    bool unacknowledged;
    bool reads;                /* it has acknowledged a batch, so it is worth a worker's while to wait for it */
    hex_outlook *outlook;      /* null if it takes the whole world */
    struct hex_packer *packer; /* which has its batch, or null */
} hex_feed;

typedef struct hex_record_place {
    int32_t index;
    unsigned reasons;
} hex_record_place;

/* Some of a quick batch's records, which one thread frames. */
typedef struct hex_share {
    HEX_ARRAY(hex_record_place) places;
    hex_bytes framed;
} hex_share;

typedef struct hex_packer {
    uv_work_t work;
    struct hex_connection *connection; /* whose batch it has, or null */
    bool delivered;                    /* all of it is in the connection's output */
    /* A worker thread's meanwhile: */
    bool quick; /* the batch is made in `packed`, and needs no more packing */
    hex_bytes batch, packed;
    char line[160];
    uint64_t tick;
    int32_t count, remaining;
    int file;
    pthread_mutex_t lock; /* guards the rest */
    bool lent;            /* the worker may write to `file` */
    size_t sent;          /* bytes of the line and the frame */
} hex_packer;

/* What the feeds share, so that one which waits costs neither buffers nor work. */
typedef struct hex_feeding {
    hex_packer packers[2];
    hex_share shares[16];
    hex_stamps stamps;
    uint64_t turns;
} hex_feeding;

/* The time that calls get between two of the event loop's turns, in seconds. */
typedef struct hex_ration {
    uv_idle_t server; /* runs while connections wait for time */
    double left, given_at;
} hex_ration;

typedef struct hex_connection {
    uv_pipe_t pipe;
    uv_shutdown_t shutdown;
    hex_daemon *daemon;
    struct hex_connection *next;
    hex_bytes inbox;
    size_t searched; /* this much of the inbox has no line's end */
    double due;      /* its place among those that wait for time, by hex_seconds; or 0 */
    bool piled;      /* it has just had time, so those that have not go first */
    size_t unread;   /* the bytes of output that are kept for it */
    bool deaf;       /* output cannot reach it */
    bool ended;      /* the client will send no more */
    bool leaving;    /* it is being shut down or closed */
    bool closed;     /* libuv is done with it */
    hex_feed *feed;
    uint64_t followed;   /* the digest of the state that it was last told of; 0 unless it follows */
    hex_point sights[2]; /* where it is as an observer, and what it looks at */
    int sight_count;

    /* A call of `step` or `reload`, or one that waits for the disk, holds up the connection's later calls until it is
     * answered. */
    bool stepping;
    uint64_t goal;
    uint64_t awaited_fetch; /* its number, or 0 */
    uint64_t awaited_job;
    json_t *unsaved_result; /* its answer once that job is durable; or null */
    json_t *waiting_id;
} hex_connection;

typedef struct hex_reloader {
    hex_watcher *watcher;
    uv_timer_t timer;
    uv_work_t work;
    bool busy; /* a worker thread has `request` and `made` */
    hex_fetch_request request;
    hex_fetch *made;
    hex_fetch *held; /* made but not applied, for the next fetch to build on; or null */
    bool again;      /* the files changed while it was busy */
    atomic_bool cancelled;
    uint64_t begun;  /* how many fetches */
    double since;    /* when the first fetch of this reload began */
    double held_for; /* the seconds for which the last reload kept the world from ticking */
} hex_reloader;

typedef struct hex_kernel_builder {
    uv_work_t work;
    hex_module *module; /* shared; whose kernels a worker thread is building, or null */
    hex_toolchain tools;
    char *note; /* the worker's result */
    atomic_bool cancelled;
} hex_kernel_builder;

typedef struct hex_logged_pour {
    hex_pour pour;
    double clock; /* when it was called for, in the seconds of a replay */
} hex_logged_pour;

/* What has been poured since the glaze was last cleared. */
typedef struct hex_pouring {
    uint64_t round;           /* rises whenever it is cleared */
    uint64_t changes, digest; /* the daemon's, when it last looked at the config; and of what it found */
    bool scripted;            /* this round begins with the config's pours */
    HEX_ARRAY(hex_logged_pour) log;
    size_t dropped;    /* from the front of the log */
    double clock, end; /* of the last call, and of all pours, in the seconds of a replay */
    double last_call;  /* by hex_seconds */
} hex_pouring;

typedef struct hex_saving {
    const char *path;   /* or null */
    hex_keeper *keeper; /* null once the daemon is quitting */
    uv_timer_t timer;
    uv_async_t written;
    char *error;         /* why it cannot save, or null */
    uint64_t saved_tick; /* as the followers know it */
    bool warned;
} hex_saving;

typedef struct hex_kept_senses {
    hex_sensing sensing;
    hex_senses *senses; /* owned; or null */
} hex_kept_senses;

struct hex_daemon {
    uv_loop_t loop;
    uv_pipe_t listener;
    uv_timer_t ticker;
    uv_idle_t stepper;
    uv_idle_t chaser; /* stands in for the ticker when a tick is overdue */
    uv_signal_t signals[3];
    hex_reloader reloader;
    hex_kernel_builder kernel_builder;
    hex_saving saving;
    hex_scene *scene;
    hex_connection *connections;
    size_t unread; /* the sum of theirs */
    hex_ration ration;
    hex_feeding feeding;
    bool paused, quitting;
    bool resting;     /* the last tick found nothing to do */
    double due;       /* the time of the next tick */
    uint64_t changes; /* rises whenever the rules or their settings may have changed */
    uint64_t resets;
    hex_pouring pouring;
    hex_kept_senses senses[3];
    hex_history history;
    uint64_t stroke; /* the hash of the name of the last edit's, or 0 */
};

/* daemon.c */
void hex_daemon_announce(void *daemon, hex_severity severity, const char *text);
void hex_daemon_quit(hex_daemon *daemon);

/* saving.c */
/* Gives the scene its world. */
bool hex_saving_start(hex_daemon *daemon, const char *path, hex_error *error);
/* Saves, and lets go of the file. A failure is left in `error`. */
void hex_saving_stop(hex_daemon *daemon);
/* Call before each tick, and after any input. */
void hex_mind_saves(hex_daemon *daemon);
json_t *hex_saving_json(const hex_daemon *daemon);
/* The first error that still stands, or null. */
const char *hex_daemon_problem(const hex_daemon *daemon);

/* reloader.c */
void hex_reloader_start(hex_daemon *daemon);
/* The loop must run once more, and then `held` is left to destroy. */
void hex_reloader_stop(hex_daemon *daemon);
void hex_daemon_reload(hex_daemon *daemon);
/* Answers the call once the files as they are now have been applied. */
void hex_daemon_reload_for(hex_connection *connection, json_t *id);

/* kernel_builder.c */
/* Call when the running code may have changed, and as the daemon quits. */
void hex_mind_kernels(hex_daemon *daemon);

/* pace.c */
/* Call after anything that may have changed the world or its pace: tells the subscribers, and sets the next tick. */
void hex_daemon_stir(hex_daemon *daemon);
/* Call when a connection's sights have changed, or it has gone. */
void hex_daemon_refocus(hex_daemon *daemon);
void hex_daemon_pause(hex_daemon *daemon, bool paused);
/* Pauses, runs the ticks as fast as it can, and then answers the call. */
void hex_daemon_step(hex_connection *connection, json_t *id, uint64_t ticks);

/* inbox.c */
/* Goes on with the calls that have arrived. */
void hex_connection_proceed(hex_connection *connection);

/* connection.c */
void hex_connection_accept(uv_stream_t *listener, int status);
void hex_connection_close(hex_connection *connection);
/* Closes once the answers have gone out, the last of which is this error, unless it is null. */
void hex_connection_dismiss(hex_connection *connection, int code, const char *message);
/* Frees a connection once neither libuv nor a worker has it. */
void hex_connection_reap(hex_connection *connection);
/* Whether the client has left much of its output unread. */
bool hex_connection_is_stalled(const hex_connection *connection);
/* Whether the client has closed the connection, rather than only ended its input. */
bool hex_connection_is_deserted(const hex_connection *connection);
void hex_connection_write(hex_connection *connection, const void *bytes, size_t size);
/* These take their last JSON argument. A null `id` is a notification's, and gets no answer. */
void hex_connection_answer(hex_connection *connection, json_t *id, json_t *result);
/* Answers the call of `waiting_id`. */
void hex_connection_answer_late(hex_connection *connection, json_t *result);
void hex_connection_refuse(hex_connection *connection, json_t *id, int code, const char *message);
void hex_connection_notify(hex_connection *connection, const char *method, json_t *params, const hex_bytes *payload);

/* methods.c */
json_t *hex_daemon_status(hex_daemon *daemon);
void hex_dispatch(hex_connection *connection, json_t *id, const char *method, json_t *params);

/* controls.c */
void hex_tell_followers(hex_daemon *daemon);
json_t *hex_tweaks_json(const hex_scene *scene);

/* pouring.c */
void hex_tell_glaze(hex_connection *connection);

/* agents.c */
void hex_tell_agents(hex_connection *connection);

/* packer.c */
/* Compresses and sends the batch that it has been given. */
void hex_packer_start(hex_packer *packer, hex_connection *connection);
/* Call before the loop writes to a connection or ends it. A batch that has begun to go out is then all in its output.
 */
void hex_packer_recall(hex_connection *connection);

/* feed.c */
/* Without a region, it takes the whole world. */
void hex_feed_start(hex_connection *connection, hex_topics topics, const hex_circle *region);
void hex_feed_move(hex_connection *connection, hex_circle region);
void hex_feed_destroy(hex_feed *feed);
void hex_feeding_finish(hex_feeding *feeding);
/* How many chunks have yet to be sent to a subscriber. */
int32_t hex_feed_backlog(hex_connection *connection);
/* Hands the world's dirty chunks to every feed, and sends a batch to each that is ready for one. */
void hex_feed_all(hex_daemon *daemon);

#endif
