/* Finds the gaps: the cells of a lighter fluid that a heavier one may take. */
#ifndef HEX_FIELDS_COMPONENTS_VECTOR_GAPS_H
#define HEX_FIELDS_COMPONENTS_VECTOR_GAPS_H

#include "fields/components/vector/mask_stencil.h"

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
