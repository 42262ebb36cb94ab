/* The fields' passes, of which there is one set for each instruction set, and what they share. */
#ifndef HEX_FIELDS_VECTOR_PASSES_H
#define HEX_FIELDS_VECTOR_PASSES_H

#include "fields/components/vector/mask_stencil.h"

#include "fields/levelling/levelling.h"

hex_field_code ISA(hex_field_passes);

void ISA(hex_label_chunk)(hex_components *components, int32_t chunk, uint32_t phases, hex_label_scratch *scratch);
void ISA(hex_find_border_edges)(hex_components *components, int32_t chunk, int phase, hex_label_scratch *scratch);
void ISA(hex_classify_minors)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
void ISA(hex_find_contacts)(hex_components *components, int32_t chunk, hex_label_scratch *scratch);
void ISA(hex_gather_candidates)(hex_level_scratch *scratch, const hex_gather_task *task, int given);
void ISA(hex_diffuse_chunk)(hex_diffusion_result *result, const hex_fields *fields, hex_diffusion_scratch *scratch);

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

/* Those of some cells of a row that hold a fluid with a weight from `least` to `most`. The row may be a layer off. */
static inline uint32_t weighing(const hex_components *components, const hex_chunk_labels *labels, int row,
                                uint32_t cells, int32_t least, int32_t most) {
    if ((unsigned)row >= CHUNK_ROWS) labels = &components->by_chunk[labels->near[row < 0 ? BELOW : ABOVE]];
    row &= CHUNK_ROWS - 1;
    uint32_t found = 0;
    for (const hex_label_map *map = labels->maps; map < labels->maps + PHASES; map++) {
        if (map->fluid == MIXED) {
            FOR_BITS (x, cells & hex_map_rows(map)[row]) {
                const int32_t weight = components->weights[hex_local_at(map, row * CHUNK_X + (int)x)->fluid];
                found |= (uint32_t)(weight >= least && weight <= most) << x;
            }
        } else if (map->fluid != WALL && components->weights[map->fluid] >= least &&
                   components->weights[map->fluid] <= most) {
            found |= hex_map_rows(map)[row];
        }
    }
    return found & cells;
}

/* The gaps among some light cells: a liquid takes no cell that falling would fill, and none that it would fall out
 * of. */
static inline uint32_t gaps_among(const hex_components *components, const hex_chunk_labels *labels, int row,
                                  uint32_t cells, const int32_t weights[ENDS]) {
    cells &= ~weighing(components, labels, row - CHUNK_Z, cells, 0, weights[HEAVY] - 1);
    return cells ? cells & ~weighing(components, labels, row + CHUNK_Z, cells, weights[LIGHT] + 1, INT32_MAX) : 0;
}

/* The same for a layer. */
SPECIALISED void keep_gaps(const hex_components *components, const hex_chunk_labels *labels, int y,
                           uint32_t cells[CHUNK_Z], const int32_t weights[ENDS]) {
    const hex_label_map *under = components->by_chunk[labels->near[y > 0 ? SELF : BELOW]].maps;
    const hex_label_map *over = &components->by_chunk[labels->near[y < CHUNK_Y - 1 ? SELF : ABOVE]].maps[LIQUID];
    const uint16_t below = under[LIQUID].fluid, above = over->fluid;
    if (below == MIXED || above == MIXED || (below != WALL && components->weights[below] < weights[HEAVY]) ||
        (above != WALL && components->weights[above] <= weights[LIGHT])) {
        FOR_BITS (z, filled_rows(cells))
            cells[z] = gaps_among(components, labels, y * CHUNK_Z + (int)z, cells[z], weights);
        return;
    }
    /* Only gas below is lighter than the taker, and any liquid above is heavier than the cell. */
    const int lower = ((y - 1) & (CHUNK_Y - 1)) * CHUNK_Z, upper = ((y + 1) & (CHUNK_Y - 1)) * CHUNK_Z;
    const uint32_t *gas = hex_map_rows(&under[GAS]) + lower, *liquid = hex_map_rows(over) + upper;
    FOR_WORDS (z) store_words(cells + z, load_words(cells + z) & ~(load_words(gas + z) | load_words(liquid + z)));
}

#endif
