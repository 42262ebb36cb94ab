/* What the vector passes share. The build compiles this folder once for each instruction set, named by HEX_ISA. */
#ifndef HEX_TICK_VECTOR_PASSES_H
#define HEX_TICK_VECTOR_PASSES_H

#include "grid/stencil.h"
#include "grid/words.h"
#include "tick/dispatch.h"

HEX_INLINE int step_toward(int direction) { return hex_padded_step(hex_toward(direction)); }

/* A set of a padded plane's layers has bit y + HALO for layer y. */
static inline uint32_t widen_bits(uint32_t bits, int reach) {
    for (int step = 0; step < reach; step++) bits |= bits << 1 | bits >> 1;
    return bits;
}

/* masks.c */
/* The set of planes that are not one value throughout a set of the chunks around. */
uint32_t ISA(hex_varied_planes)(const hex_visit *visit, uint32_t chunks);
/* The middle chunk's cells that have a cell of the 27 masks within `reach` along x and z, and within those `layers`.
 * Null is empty. */
void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_layer_reach layers, hex_mask *wide);
/* A bit for each row of the mask that has a cell. Returns the set of layers that have one. */
uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]);

/* padded_planes.c: what a chunk's rules can read, copied into the scratch's padded planes as it is first needed. */
typedef struct hex_reader {
    const hex_visit *visit;
    uint32_t ready[PADDED_PLANES][2]; /* as in hex_kernel_job */
    bool knows_ids, has_high_ids;
    bool has_layers;
    const uint8_t *layers[CELL_PLANES][1 + CHUNK_Y + 1]; /* where they are stored, from the one below the chunk */
    bool is_at_edge;                                     /* known with the layers */
    hex_edges edges;
    bool has_cells;
    uint32_t varied;                   /* a set of planes */
    uint32_t cell_rows[PADDED_LAYERS]; /* those that the scratch's `cells` has: bit z + HALO */
} hex_reader;

void ISA(hex_reader_init)(hex_reader *reader, const hex_visit *visit);
/* Whether a block in or around the chunk may have an id over 255. A kernel sees only the low byte. */
bool ISA(hex_sees_high_ids)(hex_reader *reader);
void ISA(hex_find_layers)(hex_reader *reader);
/* The plane's padded copy. `far` asks for more than one row before and after the chunk's. */
const uint8_t *ISA(hex_read_plane)(hex_reader *reader, int plane, uint32_t layers, bool far);
/* Fills the padded plane of one of a kernel's tables. */
void ISA(hex_read_table)(hex_reader *reader, int padded, const hex_block_table *tables, uint32_t layers, bool far);

/* padded_cells.c. Fills the scratch's `cells` for the calls of a dispatch. */
void ISA(hex_read_cells)(hex_reader *reader, const hex_dispatch *dispatch);

HEX_INLINE hex_source source_at(const hex_visit *visit, int which, int plane) {
    const hex_chunk *chunk = visit->chunks[which];
    return source_of(&visit->scratch->uniforms, chunk->planes[plane], chunk->fill[plane]);
}

HEX_INLINE const uint8_t *layer_at(const hex_visit *visit, int which, int plane, int y) {
    const hex_source source = source_at(visit, which, plane);
    return source.bytes + (size_t)y * source.layer_stride;
}

/* kernel.c. The dispatch must have a cell. Returns the cells left to `execute`, perhaps in `left`, or null. */
const hex_mask *ISA(hex_dispatch_kernel)(hex_dispatch *dispatch, hex_reader *reader, hex_mask *left);

/* react.c. Call it before any rule runs. `restless` gains the cells that can react, and `reacting` is set to those that
 * have asked to, if the cost has any writes. The cost has no seconds. */
hex_cost ISA(hex_react)(hex_reader *reader, const hex_mask *awake, hex_mask *restless, hex_mask *reacting);

/* deltas.c. Once a chunk's rules have run, sets the movers that have deltas apart from the puts. */
void ISA(hex_sort_edits)(const hex_visit *visit);
/* Stores the deltas of the puts that won. */
void ISA(hex_install_puts)(const hex_visit *visit, hex_chunk *chunk, hex_mask *new_blocks);

void ISA(hex_decide)(const hex_visit *visit);
void ISA(hex_defer)(const hex_visit *visit);
void ISA(hex_draw_ranks)(hex_sim *sim);
void ISA(hex_resolve)(const hex_visit *visit);
void ISA(hex_commit)(const hex_visit *visit);
void ISA(hex_commit_sparse)(hex_sim *sim, size_t writes);

#endif
