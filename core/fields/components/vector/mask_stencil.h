/* The neighbours of a mask's rows in each direction, across the borders of chunks. */
#ifndef HEX_FIELDS_COMPONENTS_VECTOR_MASK_STENCIL_H
#define HEX_FIELDS_COMPONENTS_VECTOR_MASK_STENCIL_H

#include "fields/components/components.h"
#include "fields/prefetch.h"
#include "grid/words.h"

/* Each word holds the row after it. `later` is the next vector. */
HEX_INLINE words next_rows(words rows, words later) {
#ifdef __AVX2__
    return (words)_mm256_alignr_epi8(_mm256_permute2x128_si256((__m256i)rows, (__m256i)later, 0x21), (__m256i)rows, 4);
#else
    return (words){rows[1], rows[2], rows[3], later[0]};
#endif
}

HEX_INLINE words previous_rows(words earlier, words rows) {
#ifdef __AVX2__
    return (words)_mm256_alignr_epi8((__m256i)rows, _mm256_permute2x128_si256((__m256i)earlier, (__m256i)rows, 0x21),
                                     12);
#else
    return (words){earlier[3], rows[0], rows[1], rows[2]};
#endif
}

HEX_INLINE words by_parity(words even, words odd) {
    typedef uint64_t pairs __attribute__((vector_size(HEX_LANES)));
    const words is_even = (words)((pairs){0} + UINT32_MAX);
    return (even & is_even) | (odd & ~is_even);
}

/* Then the other phases of a tick have pushed the label maps out of the cache, and it pays to prefetch. */
HEX_INLINE bool outgrows_cache(const hex_components *components) { return components->world->grid.count > TINY_WORLD; }

/* One mask for a chunk and for each that adjoins it, by way. */
typedef struct mask_stencil {
    const uint32_t *rows[NEAR];
} mask_stencil;

/* By direction, the cells whose neighbour there is in the mask. */
typedef struct neighbours {
    words toward[HEX_TO_DOWN + 1];
} neighbours;

SPECIALISED neighbours neighbours_in(const mask_stencil *mask, int y, int z) {
    const int layer = y * CHUNK_Z, at = layer + z, last_rows = layer + CHUNK_Z - WORDS;
    const bool first = z == 0, last = z + WORDS == CHUNK_Z;
    const uint32_t *const *rows = mask->rows;
    const words own = load_words(rows[SELF] + at), right = load_words(rows[RIGHT] + at),
                left = load_words(rows[LEFT] + at);
    const words after = last ? next_rows(own, load_words(rows[AFTER] + layer)) : load_words(rows[SELF] + at + 1);
    const words before =
        first ? previous_rows(load_words(rows[BEFORE] + last_rows), own) : load_words(rows[SELF] + at - 1);
    const words after_right =
        last ? next_rows(right, load_words(rows[AFTER_RIGHT] + layer)) : load_words(rows[RIGHT] + at + 1);
    const words before_left =
        first ? previous_rows(load_words(rows[BEFORE_LEFT] + last_rows), left) : load_words(rows[LEFT] + at - 1);
    return (neighbours){{
        own,
        own >> 1 | right << 31,
        by_parity(after, after >> 1 | after_right << 31),
        by_parity(after << 1 | next_rows(left, left) >> 31, after),
        own << 1 | left >> 31,
        by_parity(before << 1 | before_left >> 31, before),
        by_parity(before, before >> 1 | previous_rows(right, right) << 31),
        load_words(y < CHUNK_Y - 1 ? rows[SELF] + at + CHUNK_Z : rows[ABOVE] + z),
        load_words(y > 0 ? rows[SELF] + at - CHUNK_Z : rows[BELOW] + CHUNK_ROWS - CHUNK_Z + z),
    }};
}

HEX_INLINE words any_side(neighbours near) {
    words cells = {0};
    UNROLLED
    for (int side = 0; side < HEX_SIDES; side++) cells |= near.toward[HEX_TO_SIDE + side];
    return cells;
}

HEX_INLINE words any_way(neighbours near) { return any_side(near) | near.toward[HEX_TO_UP] | near.toward[HEX_TO_DOWN]; }

/* The layers of a chunk that may touch a cell in these layers of the chunk along a way. */
static inline uint32_t layers_reached(int way, uint32_t layers) {
    if (way == ABOVE) return (layers & 1) << (CHUNK_Y - 1);
    if (way == BELOW) return layers >> (CHUNK_Y - 1);
    return way == SELF ? (layers | layers << 1 | layers >> 1) & UINT16_MAX : layers;
}

HEX_INLINE const uint32_t *merged_rows(const hex_label_map *map) {
    return map->minors ? map->minors->merged.rows : map->cells->rows;
}
HEX_INLINE uint32_t merged_layers(const hex_label_map *map) {
    return map->minors ? map->minors->merged_layers : map->cells->layers;
}

/* The cells of a component that are in main locals or merged minors, in and around a chunk. Returns the layers that
 * may touch them. */
static inline uint32_t mains_of(const hex_components *components, const hex_chunk_labels *labels,
                                const hex_component *component, mask_stencil *mask) {
    uint32_t layers = 0;
    for (int way = 0; way < NEAR; way++) {
        const hex_label_map *map = hex_map_near(components, labels, way, component->fluid == HEX_AIR ? GAS : LIQUID);
        mask->rows[way] = map->main.component == component ? merged_rows(map) : components->no_cells.rows;
        layers |= map->main.component == component ? layers_reached(way, merged_layers(map)) : 0;
    }
    return layers;
}

/* Whether a chunk and those that adjoin it hold two liquids between them. */
static inline bool liquids_meet(const hex_components *components, const hex_chunk_labels *labels) {
    const uint16_t own = labels->maps[LIQUID].fluid;
    bool meet = own == MIXED;
    for (int way = 0; way < SELF; way++) {
        const uint16_t other = hex_map_near(components, labels, way, LIQUID)->fluid;
        meet |= other != own && other != WALL;
    }
    return meet;
}

#endif
