/* A chunk's cells as runs along x, each with a label, and how the runs of two rows meet. */
#ifndef HEX_FIELDS_RUNS_H
#define HEX_FIELDS_RUNS_H

#include "base/chunk.h"

/* The label of what is no fluid. Any other is the number of a piece. */
enum { WALL = UINT16_MAX };

typedef struct hex_runs {
    uint32_t starts[CHUNK_ROWS]; /* a bit for the first cell of each run */
    uint32_t open[CHUNK_ROWS];   /* a bit for each cell that is no wall */
    uint16_t first[CHUNK_ROWS];  /* the number of the row's first run */
    uint16_t *labels;            /* by run */
} hex_runs;

/* How many runs begin at or before a cell of a row, less the first. x86 cannot be counted on to count bits. */
HEX_INLINE int hex_runs_before(uint32_t starts, int x) {
    uint32_t bits = starts << (CHUNK_X - 1 - x);
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24) - 1;
}

HEX_INLINE int hex_run_at(const hex_runs *runs, int row, int x) {
    return runs->first[row] + hex_runs_before(runs->starts[row], x);
}

static inline uint16_t hex_label_at(const hex_runs *runs, int cell) {
    return runs->labels[hex_run_at(runs, cell / CHUNK_X, cell % CHUNK_X)];
}

/* A row's bits as another row sees them, whose cell x touches x + shift. */
HEX_INLINE uint32_t hex_seen_from(uint32_t bits, int shift) { return shift > 0 ? bits >> 1 : bits << -shift; }

/* Two rows side by side, cut into stretches wherever either has a new run. */
typedef struct hex_stretches {
    uint32_t starts; /* of those in which neither is a wall */
    uint32_t ends;   /* the cell after each, and others */
} hex_stretches;

HEX_INLINE hex_stretches hex_stretches_of(const hex_runs *own, int own_row, const hex_runs *other, int other_row,
                                          int shift) {
    uint32_t open = own->open[own_row] & hex_seen_from(other->open[other_row], shift);
    uint32_t cuts = own->starts[own_row] | hex_seen_from(other->starts[other_row], shift);
    return (hex_stretches){cuts & open, cuts | ~open};
}

HEX_INLINE uint32_t hex_stretch_at(hex_stretches stretches, int x) {
    uint32_t later = stretches.ends & ~1U << x;
    return (later & -later) - (1U << x);
}

/* The two directions toward the next row are these. One leads straight across, and the other is shifted. */
static inline int hex_straight_across(int z) { return HEX_TO_SIDE + (z & 1 ? 2 : 1); }
static inline int hex_aslant_across(int z) { return HEX_TO_SIDE + (z & 1 ? 1 : 2); }
static inline int hex_slant(int z) { return z & 1 ? 1 : -1; }

#endif
