/* A chunk's cells as runs along x, each with a label, and a way to walk two rows of them side by side. */
#ifndef HEX_FIELDS_RUNS_H
#define HEX_FIELDS_RUNS_H

#include "base/chunk.h"

/* The label of what is no fluid. Any other is the number of a piece. */
enum { WALL = UINT16_MAX };

typedef struct hex_runs {
    uint32_t starts[CHUNK_ROWS]; /* a bit for the first cell of each run */
    uint16_t first[CHUNK_ROWS];  /* the number of the row's first run */
    uint16_t *labels;            /* by run */
} hex_runs;

static inline uint16_t hex_label_at(const hex_runs *runs, int cell) {
    int row = cell / CHUNK_X;
    uint32_t later = runs->starts[row] << (CHUNK_X - 1 - cell % CHUNK_X), run = runs->first[row];
    while (later &= later - 1) run++;
    return runs->labels[run];
}

/* Goes along a row, each of whose cells x touches x + shift in another. Stops wherever either has a new run. */
typedef struct hex_walk {
    uint32_t cuts, own_starts, other_starts, valid;
    int own, other; /* the runs that touch, */
    uint32_t cells; /* and the cells of the first row at which they do */
} hex_walk;

HEX_INLINE hex_walk hex_walk_of(const hex_runs *own, int own_row, const hex_runs *other, int other_row, int shift) {
    uint32_t theirs = other->starts[other_row], valid = shift > 0 ? UINT32_MAX >> 1 : shift < 0 ? ~1U : UINT32_MAX;
    hex_walk walk = {.own_starts = own->starts[own_row] & valid,
                     .other_starts = shift > 0 ? theirs >> 1 | 1 : theirs << -shift,
                     .valid = valid,
                     .own = own->first[own_row] - (shift >= 0),
                     .other = other->first[other_row] - !(shift > 0 && theirs & 2)};
    walk.cuts = walk.own_starts | walk.other_starts;
    return walk;
}

HEX_INLINE bool hex_walk_on(hex_walk *walk) {
    if (!walk->cuts) return false;
    uint32_t start = walk->cuts & -walk->cuts;
    walk->cuts ^= start;
    walk->own += (walk->own_starts & start) != 0;
    walk->other += (walk->other_starts & start) != 0;
    walk->cells = ((walk->cuts & -walk->cuts) - start) & walk->valid;
    return true;
}

/* The two directions toward the next row are these. One leads straight across, and the other is shifted. */
static inline int hex_straight_across(int z) { return HEX_TO_SIDE + (z & 1 ? 2 : 1); }
static inline int hex_aslant_across(int z) { return HEX_TO_SIDE + (z & 1 ? 1 : 2); }
static inline int hex_slant(int z) { return z & 1 ? 1 : -1; }

#endif
