/* What the tick keeps for a chunk that is awake: its calls, their winners and its changes. Private to core/tick. */
#ifndef HEX_TICK_ACTIVITY_H
#define HEX_TICK_ACTIVITY_H

#include <stdatomic.h>

#include "base/memory.h"
#include "grid/chunk.h"
#include "tick/kernel.h"

/* A winner is the intent of the call that ranks highest on a cell. */
enum {
    WINNER_IS_OWN = 0x40, /* the winning call is the cell's own, not a neighbour's */
    /* Such a winner is its intent with these bits flipped, so that the low four alone tell where the other cell is. */
    WINNER_FLIP = WINNER_IS_OWN | 8
};

/* A value to store, a throw, or an amount to count. */
typedef struct hex_write {
    uint64_t value;
    uint16_t index; /* of a cell, or of a counter */
    uint8_t chunk;  /* which of those around, or WRITE_COUNTS */
    bool throws;    /* and then `value` is that of the request */
} hex_write;
enum { WRITE_COUNTS = AROUND };

/* A call that is no plain exchange. If it writes its own cell and at most one neighbour it also has an intent, and
 * the vector code ranks it. Otherwise it is wide, and is ranked write by write. */
typedef struct hex_general_call {
    uint32_t first_write, write_count;
    uint32_t chunks; /* the set around that it writes to */
    uint16_t cell;
    uint8_t intent; /* 0 if it is wide */
    int8_t priority;
    atomic_bool outranked;
} hex_general_call;

/* The new values that kernels have yielded for a chunk. */
typedef struct hex_edits {
    hex_mask puts; /* the cells whose intent is a put; while the rules run, also those that move with deltas */
    hex_deltas deltas;
} hex_edits;

/* What a rule can ask the host to work out for a cell. */
typedef enum hex_reading {
    READING_STRESS,
    READING_CURRENT,
    READING_PRESSURE,
    READING_WIND,
    READING_LIGHT,
    READING_PUSH,
    READINGS
} hex_reading;

/* What the tick keeps for a chunk that is not asleep. What the 26 neighbours read comes first, in one cache line. */
typedef struct hex_activity { /* NOLINT(clang-analyzer-optin.performance.Padding): the masks start a cache line */
    bool has_changed, has_intents, has_winners; /* whether `changed`, `claims` and `intents`, `winners` are valid */
    int8_t priority;                            /* of all its intents, unless they are mixed */
    bool has_priorities;                        /* they are, and `priorities` has each one's */
    bool only_puts;                             /* so its intents claim no cell but their own */
    uint8_t carried_planes;                     /* those in which its movers have deltas */
    uint32_t general_chunks, wide_chunks;       /* the sets around that its general calls write to, and its wide ones */
    uint8_t *priorities, *winners;
    union { /* the intents are spent by the time of the commit, and the fewer planes there are, the more stay cached */
        uint8_t *intents;
        uint8_t *next[CELL_PLANES]; /* where the commit builds new rows */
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
    HEX_ARRAY(hex_general_call) calls;
    HEX_ARRAY(hex_write) writes;
    uint32_t call_count;          /* those, and the plain exchanges */
    uint32_t claimed_chunks;      /* the set around that any of its calls may write to */
    hex_mask *watchers[READINGS]; /* owned; the cells that asked for each, until they are taken over; or null */
    bool faulty;
    bool has_deltas;                /* whether `edits` is valid */
    uint32_t edit_count, put_count; /* of the cells that `puts` has while the rules run, and after them */
    hex_edits *edits;               /* owned; null until it is first needed */

    /* From resolve */
    bool ever_contested;         /* or `winners` has never been written */
    bool may_swap;               /* a winner may be a swap, which sets directions */
    uint16_t contested[CHUNK_Y]; /* the rows of `winners` that are valid */

    /* From commit */
    uint32_t replaced;                    /* the planes that change */
    uint16_t built[CELL_PLANES][CHUNK_Y]; /* of those, the pairs of rows in `next`, each by its even row */
    uint32_t woken_chunks;

    /* The cells whose rules wrote, or looked at chance or time, when last they saw something new. */
    _Alignas(64) hex_mask restless;
    hex_mask changed; /* by the last tick */
    hex_mask claims;  /* cells with an intent */
} hex_activity;

/* Of a cell that has an intent. */
static inline int8_t hex_priority_at(const hex_activity *activity, int cell) {
    return (int8_t)(activity->has_priorities ? (int8_t)activity->priorities[cell] : activity->priority);
}

/* What a cell's bits are to be XORed with. */
static inline uint64_t hex_delta_at(const hex_activity *activity, int cell) {
    const hex_point at = hex_cell_place(cell);
    uint64_t delta = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++)
        if (activity->edits->deltas.rows[plane][at.y] >> at.z & 1)
            delta |= hex_byte_in_cell(activity->edits->deltas.planes[plane][cell], plane);
    return delta;
}

/* The set of planes in which a cell's bits are not 0. */
static inline uint32_t hex_planes_of(uint64_t bits) {
    const uint64_t low = 0x7f7f7f7f7f7f7f7fU, signs = (((bits & low) + low) | bits) & ~low;
    return (uint32_t)(signs * 0x2040810204081U >> 56);
}

/* Writes in place. What changes is added to the chunk's `changed` and `replaced`, and to `new_blocks`. */
static inline void hex_store_write(hex_activity *self, hex_chunk *chunk, uint32_t cell, uint64_t value,
                                   hex_mask *new_blocks) {
    const uint64_t differing = hex_chunk_set(chunk, (int)cell, value);
    const uint32_t row = cell / CHUNK_X, x = cell % CHUNK_X;
    self->replaced |= hex_planes_of(differing);
    self->changed.rows[row] |= (uint32_t)(differing != 0) << x;
    new_blocks->rows[row] |= (uint32_t)((uint16_t)differing != 0) << x;
}

/* general_commit.c */
void hex_store_throw(hex_activity *self, hex_chunk *chunk, const hex_write *write);

/* The set of chunks around that hold the neighbours of a chunk's cells, with itself. */
enum { AROUND_TOUCHING = 1 << 4 | 3 << 9 | 7 << 12 | 3 << 16 | 1 << 22 };

/* What a chunk's job tells a neighbour. */
enum {
    MARK_ACTIVE = 1,    /* it has an activity */
    MARK_CLAIMED = 2,   /* a call may write to it */
    MARK_GENERAL = 4,   /* a general one does */
    MARK_WIDE = 8,      /* and a wide one */
    MARK_AWAKE = 16,    /* the next decide pass must look at it */
    MARK_BORDERED = 32, /* a block changed next to it */
};

#endif
