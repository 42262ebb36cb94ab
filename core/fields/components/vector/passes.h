/* The passes that label a chunk, compiled once for each instruction set, and the steps that they share. */
#ifndef HEX_FIELDS_COMPONENTS_VECTOR_PASSES_H
#define HEX_FIELDS_COMPONENTS_VECTOR_PASSES_H

#include "fields/components/vector/mask_stencil.h"

void ISA(hex_label_chunk)(hex_components *components, int32_t chunk, uint32_t phases, hex_label_scratch *scratch);
void ISA(hex_find_border_edges)(hex_components *components, int32_t chunk, int phase, hex_label_scratch *scratch);
void ISA(hex_classify_minors)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
void ISA(hex_find_contacts)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);

/* flood_fill.c. Makes `local` one connected local component of the mask, most likely the largest. The mask must have a
 * cell in the set of layers. Returns those of the local component. */
uint32_t ISA(hex_flood_fill)(const uint32_t mask[CHUNK_ROWS], uint32_t layers, uint32_t local[CHUNK_ROWS]);
/* Drops from a set of layers of `cells` the local components that lie in one, and touch no face of the set `ways`.
 * Returns whether there were any. */
bool ISA(hex_drop_flats)(uint32_t cells[CHUNK_ROWS], uint32_t layers, uint32_t ways);

/* label_runs.c. Labels these cells, in the memory of `spare` if that will do. `blocks` is null unless they are MIXED.
 */
typedef struct hex_minor_cells {
    const hex_cell_set *cells;
    const hex_mask *starts;
    const hex_chunk *blocks;
    int32_t chunk;
    uint16_t fluid;
} hex_minor_cells;

hex_minors *ISA(hex_label_minors)(const hex_components *components, hex_minor_cells from, hex_minors *spare,
                                  hex_label_scratch *scratch);

#endif
