/* What the vector passes share. The build compiles this folder once for each instruction set, named by HEX_ISA. */
#ifndef HEX_TICK_VECTOR_PASSES_H
#define HEX_TICK_VECTOR_PASSES_H

#include "base/stencil.h"
#include "tick/turn.h"

HEX_INLINE int step_toward(int direction) { return hex_window_step(hex_toward(direction)); }

/* Lanes of a small number, read from memory. Short of registers, GCC 12 builds a literal anew in each round of a
 * loop, with three instructions. */
extern const uint8_t hex_small_lanes[16][32];
HEX_INLINE hex_lanes small(int value) { return load(hex_small_lanes[value]); }

/* Asks for one layer of what is about to be used, so that it comes from memory while this layer is computed. */
HEX_INLINE void fetch_layer_ahead(const hex_visit *visit, int y) {
    for (int i = 0; i < 3; i++)
        for (int z = 0; z < CHUNK_Z && visit->ahead.planes[i]; z += 2)
            __builtin_prefetch(visit->ahead.planes[i] + hex_cell_index(0, y, z), 0, 2);
    for (int i = 0; i < 2; i++) __builtin_prefetch(&visit->ahead.masks[i]->rows[y * CHUNK_Z], 0, 2);
}

/* A set of a window's layers has bit y + RIM for layer y. */
static inline uint32_t widen_bits(uint32_t bits, int reach) {
    for (int step = 0; step < reach; step++) bits |= bits << 1 | bits >> 1;
    return bits;
}

/* window.c */
/* Copies these layers of a plane into a window, with a rim that is as deep as the widest reach of a rule. */
void ISA(hex_gather)(const hex_visit *visit, uint8_t *window, int plane, uint32_t layers);
/* The set of planes that are not one value throughout the 27 chunks. */
uint32_t ISA(hex_varied_planes)(const hex_visit *visit);
/* The middle chunk's cells that are within `reach`, along each axis, of a cell in the 27 masks. Null is empty. */
void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_mask *wide);
/* A bit for each row of the mask that has a cell. Returns the set of layers that have one. */
uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]);

/* reader.c: what a chunk's rules can read, copied into the worker's windows as it is first needed. */
typedef struct hex_reader {
    const hex_visit *visit;
    uint32_t varied;                   /* a set of planes */
    uint32_t layers[CHUNK_PLANES];     /* those that each plane's window has */
    uint32_t cell_rows[WINDOW_LAYERS]; /* those that `cells` has: bit z + RIM */
} hex_reader;

const uint8_t *ISA(hex_read_plane)(hex_reader *reader, int plane, uint32_t layers);
/* Fills the worker's `cells` for calls on these cells. */
void ISA(hex_read_cells)(hex_reader *reader, const hex_mask *cells, int reach);

/* kernel.c. The turn must have a cell. False, with nothing done, if the turn must go through `execute`. */
bool ISA(hex_turn_kernel)(hex_turn *turn, hex_reader *reader);

void ISA(hex_decide)(const hex_visit *visit);
void ISA(hex_defer)(const hex_visit *visit);
void ISA(hex_resolve)(const hex_visit *visit);
void ISA(hex_commit)(const hex_visit *visit);
hex_spreader ISA(hex_spread);

#endif
