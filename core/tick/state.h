/* What the tick's passes share. Private to core/tick.
 *
 * The rules take four passes over the chunks, each in parallel: decide, resolve, commit and install. In a pass a
 * chunk's job writes only that chunk's activity, and reads from its neighbours only what an earlier pass wrote. */
#ifndef HEX_TICK_STATE_H
#define HEX_TICK_STATE_H

#include <stdatomic.h>

#include "base/draws.h"
#include "base/pool.h"
#include "fields/fields.h"
#include "tick/tables.h"
#include "tick/tick.h"

/* An intent is a byte for each cell that says which cells its call claims: its own, and the neighbour in the
 * direction that the low bits give. A winner is the intent of the call that ranks highest on a cell. */
enum {
    INTENT_DIRECTION = 0x0f,
    INTENT_KIND = 0x30,
    INTENT_TRADE = HEX_ACT_TRADE_,
    INTENT_SWAP = HEX_ACT_SWAP_,
    INTENT_LISTED = HEX_ACT_PUT_, /* the values are in the chunk's list of calls */
    WINNER_IS_OWN = 0x40,         /* the winning call is the cell's own, not a neighbour's */
    /* Such a winner is its intent with these bits flipped, so that the low four alone tell where the other cell is. */
    WINNER_FLIP = WINNER_IS_OWN | 8
};

/* A window is a copy of a chunk with a rim of its neighbours' cells. Each pair of rows starts one place earlier than
 * the last, so that an offset is the same distance on even and odd rows. */
enum {
    RIM = HEX_MAX_REACH,
    WINDOW_WIDTH = CHUNK_X + 2 * RIM,
    WINDOW_ROW = WINDOW_WIDTH + 1,
    WINDOW_LAYER = WINDOW_ROW * (CHUNK_Z + 2 * RIM),
    WINDOW_LAYERS = CHUNK_Y + 2 * RIM,
    WINDOW_CELLS = WINDOW_LAYER * WINDOW_LAYERS,
    WINDOW_ROOM = WINDOW_CELLS + 64 /* for whole vectors */
};

static inline int hex_window_index(int x, int y, int z) {
    return (y + RIM) * WINDOW_LAYER + (z + RIM) * WINDOW_ROW - ((z + RIM) >> 1) + x + RIM;
}

static inline int hex_window_row(uint32_t row) {
    return hex_window_index(0, (int)(row / CHUNK_Z), (int)(row % CHUNK_Z));
}

static inline int hex_window_step(hex_offset at) {
    return hex_offset_q(at) + hex_offset_r(at) * WINDOW_ROW + hex_offset_up(at) * WINDOW_LAYER;
}

/* A value to store, or an amount to count. */
typedef struct hex_write {
    uint64_t value;
    uint16_t index; /* of a cell, or of a counter */
    uint8_t chunk;  /* which of those around, or WRITE_COUNTS */
} hex_write;
enum { WRITE_COUNTS = AROUND };

/* A call that is no plain exchange. If it writes its own cell and at most one neighbour it also has an intent, and
 * the vector code ranks it. Otherwise it is wide, and is ranked write by write. */
typedef struct hex_call {
    uint32_t first_write, write_count;
    uint32_t chunks; /* the set around that it writes to */
    uint16_t cell;
    uint8_t intent; /* 0 if it is wide */
    int8_t priority;
    atomic_bool outranked;
} hex_call;

/* What the tick keeps for a chunk that is not asleep. What the 26 neighbours read comes first, in one cache line. */
typedef struct hex_activity {
    bool has_changed, has_intents, has_winners; /* whether `changed`, `claims` and `intents`, `winners` are valid */
    int8_t priority;                            /* of all its intents, unless they are mixed */
    bool has_priorities;                        /* they are, and `priorities` has each one's */
    uint32_t listed_chunks, wide_chunks;        /* the sets around that its listed calls write to, and its wide ones */
    uint8_t *priorities, *winners;
    union { /* the intents are spent by the time of the commit, and the fewer planes there are, the more stay cached */
        uint8_t *intents;
        uint8_t *next[CHUNK_PLANES]; /* where the commit builds new rows */
    };

    int32_t index, around[AROUND];
    hex_point origin;

    /* Between ticks */
    bool all_stale;    /* any cell may see something new */
    bool ever_changed; /* so a plane may have become uniform */
    bool has_restless;
    bool deferred;     /* [focus] kept it out of the last decide pass */
    hex_mask *overdue; /* owned; cells that are stale though no neighbour's `changed` says so; or null */

    /* From decide */
    HEX_ARRAY(hex_call) calls;
    HEX_ARRAY(hex_write) writes;
    uint32_t claimed_chunks; /* the set around that any of its calls may write to */
    hex_mask *gauges;        /* owned; the cells that asked for a liquid's stress, until they are taken over; or null */
    bool faulty;

    /* From resolve */
    bool ever_contested;         /* or `winners` has never been written */
    bool may_swap;               /* a winner may be a swap, which sets directions */
    uint16_t contested[CHUNK_Y]; /* the rows of `winners` that are valid */

    /* From commit */
    uint32_t replaced;                     /* the planes that change */
    uint16_t built[CHUNK_PLANES][CHUNK_Y]; /* of those, the pairs of rows in `next`, each by its even row */
    uint32_t woken_chunks;

    _Alignas(64)
        hex_mask restless; /* cells whose rules wrote, or looked at chance or time, when last they saw something new */
    hex_mask changed;      /* by the last tick */
    hex_mask claims;       /* cells with an intent */
} hex_activity;

/* The set of chunks around that hold the neighbours of a chunk's cells, with itself. */
enum { AROUND_TOUCHING = 1 << 4 | 3 << 9 | 7 << 12 | 3 << 16 | 1 << 22 };

/* What a chunk's job tells a neighbour. */
enum {
    MARK_ACTIVE = 1,    /* it has an activity */
    MARK_CLAIMED = 2,   /* a call may write to it */
    MARK_LISTED = 4,    /* a listed one does */
    MARK_WIDE = 8,      /* and a wide one */
    MARK_AWAKE = 16,    /* the next decide pass must look at it */
    MARK_BORDERED = 32, /* a block changed next to it */
};

typedef HEX_ARRAY(int32_t) hex_chunk_list;

/* Where the rows of a line of chunks along x, and those around them, begin in the ring of ranks. */
enum { PLACES_ROW = CHUNK_Z + 8 }; /* whole vectors */
typedef struct hex_places {
    uint32_t rows[(CHUNK_Y + 2) * PLACES_ROW]; /* for y and z from -1: hex_rank_place of the cell at x = -1 */
    uint32_t counter, key;                     /* what they were computed from */
    bool known;
} hex_places;

/* One thread's scratch memory for resolving and committing. */
typedef struct hex_clerk {
    _Alignas(64) uint8_t partners[CHUNK_CELLS];
    hex_places places;
    hex_chunk_list newcomers; /* the sleeping chunks that it has marked */
} hex_clerk;

/* One thread's scratch memory. */
typedef struct hex_worker {
    uint8_t windows[CHUNK_PLANES][WINDOW_ROOM];
    uint8_t derived[HEX_ALL_PLANES - HEX_PLANE_PHASE_][WINDOW_ROOM]; /* few are ever touched */
    uint64_t cells[WINDOW_CELLS];
    uint8_t actions[CHUNK_CELLS], edits[CHUNK_PLANES][CHUNK_CELLS];
    uint16_t edited[CHUNK_ROWS];
    hex_run_ runs[CHUNK_ROWS];
    hex_tables tables;
    uint64_t tabled_blocks; /* the digest of the blocks that `tables` describes */
    hex_request_ requests[HEX_MAX_REQUESTS];
    hex_uniforms uniforms;
    int64_t counts[HEX_MAX_COUNTERS];
    uint64_t commits;   /* of listed calls */
    uint64_t exchanged; /* cells, two for each call */
    hex_cost *costs;    /* owned; by rule */
    hex_mask gauges;    /* for the chunk that it is deciding */
    bool has_gauges;
    hex_fault fault;
    int32_t faulty_chunk;
} hex_worker;

/* The rules of one block, in order. */
typedef struct hex_chain {
    HEX_ARRAY(uint32_t) rules;
    int32_t reach;
    uint64_t digest;
} hex_chain;

enum { HEX_LOG_BURST = 20 };

typedef struct hex_log_line {
    hex_point at;
    char text[256];
} hex_log_line;

typedef struct hex_rule_log {
    _Atomic uint64_t asked; /* in this pass; the first few are kept */
    uint64_t skipped;
    double spent_until;
    hex_log_line lines[HEX_LOG_BURST];
} hex_rule_log;

/* What is about to be used. A plane may be null. */
typedef struct hex_ahead {
    const uint8_t *planes[2];
    const hex_mask *masks[2];
} hex_ahead;

/* One kind of plane, as the next visit of a resolve or a commit will use it. None is null. */
typedef struct hex_soon {
    const uint8_t *read, *written;        /* whole */
    const uint8_t *after, *above, *below; /* their nearest rows */
    const hex_mask *mask;
} hex_soon;

/* Vectors that are read from memory. Short of registers, GCC 12 would build them anew in each round of a loop. */
extern const struct hex_exchange_lanes {
    _Alignas(64) uint8_t flip[32];      /* WINNER_FLIP */
    uint8_t picks[HEX_TO_DOWN + 1][32]; /* for a byte shuffle: -1 at one direction */
    uint8_t others[32];                 /* likewise, by a winner: the direction of its other cell, times 32 */
} hex_exchange_lanes;

/* One chunk's turn in one pass. */
typedef struct hex_visit {
    hex_sim *sim;
    hex_worker *worker;
    hex_clerk *clerk;
    hex_activity *self;
    const hex_chunk *chunks[AROUND];
    hex_activity *around[AROUND]; /* null where asleep */
    hex_ahead ahead;
    hex_soon soon[2];
} hex_visit;

typedef struct hex_passes {
    void (*decide)(const hex_visit *visit);
    void (*resolve)(const hex_visit *visit);
    void (*commit)(const hex_visit *visit);
    void (*defer)(const hex_visit *visit); /* in place of `decide` */
    hex_field_code *fields;
} hex_passes;

/* The cells of one chunk whose last call asked for a liquid's stress. */
typedef struct hex_gauges {
    int32_t chunk;
    hex_mask *cells; /* owned */
    uint64_t stamp;  /* hex_fields_stress_stamp when they asked */
    bool restless;   /* some may be restless only for what they were told, so they must ask again */
} hex_gauges;

struct hex_sim {
    hex_world *world;
    hex_fields *fields;
    hex_engine engine;
    const hex_passes *passes;
    hex_pool *pool;
    hex_worker *workers;
    hex_clerk *clerks;

    hex_rules rules;
    hex_chain *chains; /* by block */
    int32_t chain_count;
    int32_t ruled_blocks; /* how many of the chains have a rule */
    uint64_t blocks_digest;
    int32_t reach; /* the widest of any rule */

    hex_activity **activities; /* by chunk; null while it sleeps */
    _Atomic uint8_t *marks;    /* by chunk */
    hex_chunk_list active;     /* the chunks that have one */
    hex_chunk_list claimed;    /* those that this tick's calls write to */
    hex_chunk_list sleepers;   /* those that are being let go; otherwise empty, and free as scratch */
    HEX_ARRAY(hex_gauges) gauges;
    uint32_t *gauges_of; /* by chunk: 1 + an index into `gauges`, or 0 */
    bool unsorted;
    bool probing; /* only the verdict of the decide pass is wanted */
    atomic_bool stirred;
    _Atomic int32_t faulty_chunk; /* the first with a fault, or INT32_MAX */
    hex_ranks ranks;
    hex_run_ runs[CHUNK_ROWS]; /* a chunk's rows as kernels are told of them, for a chunk at the origin */
    uint64_t commits;
    hex_timing timings[HEX_TICK_PHASES], lap; /* `lap`: the clocks when the last phase ended */

    hex_rule_log *logs; /* by rule */
    atomic_bool logged;
    hex_logger *logger;
    void *logger_context;
};

static inline const hex_chain *hex_chain_of(const hex_sim *sim, int32_t block) {
    return block < sim->chain_count && sim->chains[block].rules.count ? &sim->chains[block] : NULL;
}

static inline hex_point hex_visit_point(const hex_visit *visit, hex_point local) {
    hex_point origin = visit->self->origin;
    return (hex_point){origin.x + local.x, origin.y + local.y, origin.z + local.z};
}

/* rules.c */
void hex_reset_costs(hex_sim *sim);
void hex_drop_rules(hex_sim *sim);

/* fault.c */
void hex_forget_faults(hex_sim *sim);

/* log.c */
void hex_keep_line(hex_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* After a decide pass. */
void hex_flush_logs(hex_sim *sim, bool wanted);
void hex_end_logs(hex_sim *sim);

/* activity.c */
hex_activity *hex_activate(hex_sim *sim, int32_t chunk);
void hex_wake_all(hex_sim *sim);
void hex_wake_edited(hex_sim *sim);
/* Lets go of every chunk that the next tick need not look at. */
void hex_release_sleepers(hex_sim *sim);
void hex_release_all(hex_sim *sim);
void hex_sort_active(hex_sim *sim);
/* Marks a set of the chunks around. Those that sleep have an activity only after hex_admit_newcomers. */
void hex_mark_around(const hex_visit *visit, uint32_t chunks, uint8_t marks);
void hex_admit_newcomers(hex_sim *sim);

static inline uint8_t hex_marks_of(const hex_sim *sim, int32_t chunk) {
    return atomic_load_explicit(&sim->marks[chunk], memory_order_relaxed);
}

/* Not while other threads may mark the chunk. */
static inline void hex_set_marks(hex_sim *sim, int32_t chunk, unsigned marks) {
    atomic_store_explicit(&sim->marks[chunk], (uint8_t)marks, memory_order_relaxed);
}

/* Makes cells stale until the chunk is next decided. */
void hex_add_overdue(hex_activity *activity, const hex_mask *cells);
/* Wakes the cells near those that the fields changed. It is a hex_waker. */
void hex_wake_near(void *context, int32_t chunk, const hex_mask *changed);

/* visits.c: the jobs of the parallel passes. The first is over `active`, and the others over `claimed`. */
hex_job hex_decide_job, hex_resolve_job, hex_commit_job, hex_install_job;

/* install.c */
/* Tells the neighbours of the chunk's `changed`, and of the part of it that has new blocks; null if that is all of it.
 */
void hex_mark_changes(const hex_visit *visit, const hex_mask *new_blocks);
/* Writes to the chunk what its commit built, and then the listed calls that won. */
void hex_install(const hex_visit *visit);
/* After that pass: tells the world and the fields. */
void hex_report_changes(hex_sim *sim);

/* gauges.c */
int hex_read_stress(hex_site *site, hex_offset at);
/* After a chunk is decided, and after the whole pass. */
void hex_keep_gauges(const hex_visit *visit);
void hex_collect_gauges(hex_sim *sim);
/* Before one, with the fields prepared. */
void hex_wake_gauges(hex_sim *sim);
void hex_drop_gauges(hex_sim *sim);

/* listed.c */
/* Readies the chunk's intents for claims of a priority, which the caller stores too if the chunk `has_priorities`.
 * Without `clear`, a caller that is the first must write all the intents. */
void hex_ready_intents(hex_activity *self, int32_t priority, bool clear);

static inline void hex_begin_intents(hex_activity *self, int32_t priority, bool clear) {
    if (!self->has_intents || (self->priority != priority && !self->has_priorities))
        hex_ready_intents(self, priority, clear);
}

/* False if the requests write nothing, or are cancelled. With `keep`, the call is added to the chunk's list. */
bool hex_list_call(const hex_visit *visit, int cell, int32_t priority, const hex_request_ *requests, uint32_t count,
                   bool keep);
/* The same for a call that sets its own cell to `value`, or, with a direction, moves to that neighbour as `value`. */
bool hex_list_own(const hex_visit *visit, int cell, int32_t priority, uint64_t value, int direction, bool keep);

/* ranking.c */
/* Runs after the chunk's intents are resolved. */
void hex_resolve_wide(const hex_visit *visit);
/* Writes in place. What changes is added to the chunk's `changed` and `replaced`, and to `new_blocks`. */
void hex_commit_listed(const hex_visit *visit, hex_chunk *chunk, hex_mask *new_blocks);

#endif
