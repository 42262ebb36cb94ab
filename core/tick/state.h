/* What the tick's passes share. Private to core/tick.
 *
 * The rules take four passes over the chunks, each in parallel: decide, resolve, commit and install. In a pass a
 * chunk's job writes only that chunk's activity, and reads from its neighbours only what an earlier pass wrote. */
#ifndef HEX_TICK_STATE_H
#define HEX_TICK_STATE_H

#include <stdatomic.h>

#include "base/thread_pool.h"
#include "fields/fields.h"
#include "fields/flow/current.h"
#include "grid/draws.h"
#include "motion/motion.h"
#include "tick/activity.h"
#include "tick/autotune.h"
#include "tick/scratch.h"

typedef HEX_ARRAY(int32_t) hex_chunk_list;

/* What one of the pool's threads has to tell after a pass. */
typedef struct hex_worker {
    _Alignas(64) uint64_t commits; /* of general calls */
    uint64_t exchanged;            /* cells, two for each call */
    hex_cost *costs;               /* owned; by rule, and then one for the reactions */
    hex_autotunes *autotunes;      /* likewise */
    hex_chunk_list woken;          /* the sleeping chunks that it has marked */
    hex_pushes pushes;
    uint32_t watched; /* the set of the readings that have `watchers` */
    int32_t faulty_chunk;
    int64_t counts[HEX_MAX_COUNTERS];
    hex_mask watchers[READINGS]; /* for the chunk that it is deciding */
    hex_fault fault;
} hex_worker;

/* A rule as it runs on one block. */
typedef struct hex_chained_rule {
    uint32_t index;
    void *constants; /* owned; of its kernel, or null if it has none for this block */
} hex_chained_rule;

/* The rules of one block, in order. */
typedef struct hex_chain {
    HEX_ARRAY(hex_chained_rule) rules;
    int32_t reach;
    bool has_mover;   /* a rule that says that it moves the block: see hex_is_mover */
    bool reacts;      /* it is some reaction's first reactant */
    int32_t priority; /* the highest of its rules', or 0 */
    uint64_t digest;
} hex_chain;

typedef struct hex_reaction_index hex_reaction_index;

/* How many layers below and above a cell its rules can read. */
typedef struct hex_layer_reach {
    int32_t below, above;
} hex_layer_reach;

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
typedef struct hex_decide_prefetch {
    const uint8_t *planes[2];
    const hex_mask *masks[4];
} hex_decide_prefetch;

/* One kind of plane, as the next visit of a resolve or a commit will use it. None is null. */
typedef struct hex_plane_prefetch {
    const uint8_t *read, *written;        /* whole */
    const uint8_t *after, *above, *below; /* their nearest rows */
    const hex_mask *mask;
} hex_plane_prefetch;

/* Vectors that are read from memory. Short of registers, GCC 12 would build them anew in each round of a loop. */
extern const struct hex_exchange_lanes {
    _Alignas(64) uint8_t flip[32];      /* WINNER_FLIP */
    uint8_t picks[HEX_TO_DOWN + 1][32]; /* for a byte shuffle: -1 at one direction */
    uint8_t others[32];                 /* likewise, by a winner: the direction of its other cell, times 32 */
} hex_exchange_lanes;

/* What a job has at hand while it works on one chunk, in one pass. */
typedef struct hex_visit {
    hex_sim *sim;
    hex_worker *worker;
    hex_scratch *scratch;
    hex_activity *self;
    const hex_chunk *chunks[AROUND];
    hex_activity *around[AROUND]; /* null where asleep */
    hex_decide_prefetch ahead;
    hex_plane_prefetch soon[2];
} hex_visit;

enum { HEX_SPARSE_WRITES = 2048 };

typedef struct hex_tick_code {
    void (*decide)(const hex_visit *visit);
    void (*draw_ranks)(hex_sim *sim);
    void (*resolve)(const hex_visit *visit);
    void (*commit)(const hex_visit *visit);
    void (*install_puts)(const hex_visit *visit, hex_chunk *chunk, hex_mask *new_blocks);
    void (*defer)(const hex_visit *visit);              /* in place of `decide` */
    void (*commit_sparse)(hex_sim *sim, size_t writes); /* in place of the last three, for up to HEX_SPARSE_WRITES */
} hex_tick_code;
HEX_DECLARE_VARIANTS(hex_tick_code, hex_tick_code);

/* The cells of one chunk whose last call asked for one kind of reading. */
typedef struct hex_watching_cells {
    int32_t chunk;
    hex_mask *cells; /* owned */
    uint64_t stamp;  /* of that reading, when they asked */
    bool restless;   /* some may be restless only for what they were told, so they must ask again */
} hex_watching_cells;

typedef struct hex_watch_list {
    HEX_ARRAY(hex_watching_cells) all;
    uint32_t *places; /* by chunk: 1 + an index into `all`, or 0. Null until there is a first */
} hex_watch_list;

/* With no more blocks that have rules, it is quicker to look for each than to find out which a chunk holds. */
enum { FEW_RULED = 3 };

/* A field's timer is the last of these plus its row in the table. */
enum {
    TIMER_WAKING, /* edits, and the choice of chunks to look at */
    TIMER_RULES,
    TIMER_COMMIT,   /* conflicts, and the winners' writes */
    TIMER_SETTLING, /* the choice of chunks that go to sleep */
    TIMER_FIRST_FIELD
};

struct hex_sim {
    hex_world *world;
    hex_motion *motion;
    hex_fields *fields;
    hex_engine engine;
    const hex_tick_code *passes;
    hex_pool *pool;
    hex_worker *workers;

    hex_rules rules;
    hex_chain *chains; /* by block */
    int32_t chain_count;
    int32_t ruled_blocks;               /* how many of the chains have a rule */
    uint16_t first_ruled[FEW_RULED];    /* and the blocks of the first of those */
    hex_reaction_index *reaction_index; /* owned; null if there are none */
    uint64_t blocks_digest;
    hex_flowing *flowing;                             /* owned; null if no liquid flows */
    uint32_t named_impurities;                        /* the set of them */
    bool uses_kernels;                                /* in this pass */
    int32_t reach;                                    /* the widest of any rule */
    hex_layer_reach layer_reaches[HEX_MAX_REACH + 1]; /* of the chains with up to each reach, as their kernels tell */

    hex_activity **activities; /* by chunk; null while it sleeps */
    _Atomic uint8_t *marks;    /* by chunk */
    hex_chunk_list active;     /* the chunks that have one */
    hex_chunk_list claimed;    /* those that this tick's calls write to */
    hex_chunk_list sleepers;   /* those that are being let go; otherwise empty, and free as scratch */
    hex_chunk_changes changes; /* what this tick's rules wrote, for the fields */
    hex_watch_list watches[READINGS];
    hex_dirty doubtful; /* the chunks whose watchers of the current are to be looked at before the next pass */
    bool unsorted;
    bool probing; /* only the verdict of the decide pass is wanted */
    atomic_bool any_restless;
    _Atomic int32_t faulty_chunk; /* the first with a fault, or INT32_MAX */
    hex_ranks ranks;
    hex_rank_ring ring; /* only for the vector passes */
    uint64_t commits;
    bool timed;
    hex_timing timings[HEX_MAX_TICK_PHASES]; /* by timer */
    hex_timing lap;                          /* the clocks when the last phase ended */

    hex_rule_log *logs; /* by rule */
    atomic_bool logged;
    hex_logger *logger;
    void *logger_context;
};

static inline const hex_chain *hex_chain_of(const hex_sim *sim, int32_t block) {
    return block < sim->chain_count && sim->chains[block].rules.count ? &sim->chains[block] : NULL;
}

static inline bool hex_is_mover(const hex_bound_rule *rule) {
    return rule->requests.solid != HEX_FIXED || rule->requests.levels;
}

static inline hex_point hex_visit_point(const hex_visit *visit, hex_point local) {
    hex_point origin = visit->self->origin;
    return (hex_point){origin.x + local.x, origin.y + local.y, origin.z + local.z};
}

/* rules.c */
void hex_reset_costs(hex_sim *sim);
void hex_drop_rules(hex_sim *sim);

/* kernel_constants.c */
hex_kernel_settings hex_settings_for_kernel(const hex_sim *sim, const hex_bound_rule *rule, int32_t block);
/* For the caller to free. Null if the rule has no kernel for the block. */
void *hex_prepare_constants(const hex_sim *sim, const hex_bound_rule *rule, int32_t block);

/* timing.c */
hex_timing hex_read_clocks(const hex_sim *sim);
/* Adds the time since `lap` to a timer, and begins the next lap. */
void hex_add_lap(hex_sim *sim, int timer);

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
/* Marks a set of the chunks around. Those that sleep have an activity only after hex_activate_woken. */
void hex_mark_around(const hex_visit *visit, uint32_t chunks, uint8_t marks);
void hex_activate_woken(hex_sim *sim);

static inline uint8_t hex_marks_of(const hex_sim *sim, int32_t chunk) {
    return atomic_load_explicit(&sim->marks[chunk], memory_order_relaxed);
}

/* Not while other threads may mark the chunk. */
static inline void hex_set_marks(hex_sim *sim, int32_t chunk, unsigned marks) {
    atomic_store_explicit(&sim->marks[chunk], (uint8_t)marks, memory_order_relaxed);
}

/* Makes cells stale until the chunk is next decided. */
void hex_add_overdue(hex_activity *activity, const hex_mask *cells);
/* Wakes the cells near those that the fields changed. */
void hex_wake_near(hex_sim *sim, int32_t chunk, const hex_mask *changed);

/* jobs.c: the jobs of the parallel passes. The first is over `active`, and the others over `claimed`. */
hex_job hex_decide_job, hex_resolve_job, hex_commit_job, hex_install_job;

/* install.c */
/* Tells the neighbours of the chunk's `changed`, and of the part of it that has new blocks; null if that is all of it.
 */
void hex_mark_changes(const hex_visit *visit, const hex_mask *new_blocks);
/* Writes to the chunk what its commit built, and then the puts and the general calls that won. */
void hex_install(const hex_visit *visit);
/* After that pass: tells the world and the fields. */
void hex_report_changes(hex_sim *sim);

/* watchers.c */
/* The value at a place, for the call on one of the visit's cells, which from then on watches it. */
int hex_take_reading(const hex_visit *visit, hex_reading reading, int cell, hex_point at);
int hex_read_stress(hex_site *site, hex_offset at);
int hex_read_current(hex_site *site, hex_offset at);
int hex_read_pressure(hex_site *site, hex_offset at);
int hex_read_wind(hex_site *site, hex_offset at);
int hex_read_light(hex_site *site, hex_offset at);
/* The same for some lanes of a row, of which lane 0 reads at `first`. */
void hex_read_row_of_light(const hex_visit *visit, int row, uint32_t lanes, hex_point first, uint8_t *levels);
void hex_take_push(hex_site *site, hex_offset at, int direction, int32_t force, int32_t speed);
/* After a chunk is decided, and after the whole pass. */
void hex_keep_watchers(const hex_visit *visit);
void hex_collect_watchers(hex_sim *sim);
/* Before one, with the fields prepared. */
void hex_wake_watchers(hex_sim *sim);
void hex_drop_watchers(hex_sim *sim);

/* general_writes.c */
/* Readies the chunk's intents for claims of a priority, which the caller stores too if the chunk `has_priorities`. */
void hex_ready_intents(hex_activity *self, int32_t priority);

static inline void hex_begin_intents(hex_activity *self, int32_t priority) {
    if (!self->has_intents || (self->priority != priority && !self->has_priorities)) hex_ready_intents(self, priority);
}

/* False if the requests write nothing, or are cancelled. With `keep`, the call is added to the chunk's list. */
bool hex_add_general_call(const hex_visit *visit, int cell, int32_t priority, const hex_request_ *requests,
                          uint32_t count, bool keep);
/* The requests that an intent with a delta stands for. Returns how many: one or two. */
uint32_t hex_requests_of_intent(const hex_visit *visit, int cell, int intent, uint64_t delta, hex_request_ *requests);

/* general_commit.c */
/* Runs after the chunk's intents are resolved. */
void hex_resolve_wide(const hex_visit *visit);
/* Stores the writes of the general calls that won. */
void hex_commit_general(const hex_visit *visit, hex_chunk *chunk, hex_mask *new_blocks);

#endif
