/* Looks across chunk borders: copies planes into windows, and widens masks. */
#include "tick/vector/lanes.h"

static const uint8_t *layer_of(hex_worker *worker, hex_source source, int y) {
    if (source.bytes) return source.bytes + hex_cell_index(0, y, 0);
    uint8_t *layer = worker->uniform_layers[source.fill];
    return layer[0] == source.fill ? layer : memset(layer, source.fill, CHUNK_LAYER);
}

/* Copies the rows from `first` to `end`, in the middle chunk's coordinates, out of three chunks side by side. */
HEX_INLINE void copy_rows(hex_worker *worker, uint8_t *window, const hex_source *middle, int y, int first, int end) {
    const uint8_t *left = layer_of(worker, middle[-1], y & (CHUNK_Y - 1));
    const uint8_t *centre = layer_of(worker, middle[0], y & (CHUNK_Y - 1));
    const uint8_t *right = layer_of(worker, middle[1], y & (CHUNK_Y - 1));
#pragma GCC unroll 16
    for (int z = first; z < end; z++) {
        uint8_t *row = window + hex_window_index(0, y, z);
        int from = hex_cell_index(0, 0, z & (CHUNK_Z - 1));
        memcpy(row - RIM, left + from + CHUNK_X - RIM, RIM);
        FOR_LANES(x) store(row + x, load(centre + from + x));
        memcpy(row + CHUNK_X, right + from, RIM);
    }
}

static int chunk_step_of_layer(int y) { return (y >= CHUNK_Y) - (y < 0); }

void ISA(hex_gather)(hex_worker *worker, uint8_t *window, const hex_source sources[AROUND], uint32_t layers,
                     int reach) {
    FOR_BITS(layer, layers) {
        int y = (int)layer - RIM, dy = chunk_step_of_layer(y);
        copy_rows(worker, window, &sources[hex_around(0, dy, -1)], y, -reach, 0);
        copy_rows(worker, window, &sources[hex_around(0, dy, 0)], y, 0, CHUNK_Z);
        copy_rows(worker, window, &sources[hex_around(0, dy, 1)], y, CHUNK_Z, CHUNK_Z + reach);
    }
}

void ISA(hex_gather_plane)(const hex_visit *visit, uint8_t *window, int plane, uint32_t layers, int reach) {
    hex_source sources[AROUND];
    for (int which = 0; which < AROUND; which++)
        sources[which] = (hex_source){visit->chunks[which]->planes[plane], visit->chunks[which]->fill[plane]};
    ISA(hex_gather)(visit->worker, window, sources, layers, reach);
}

uint32_t ISA(hex_varied_planes)(const hex_visit *visit) {
    uintptr_t stored[CHUNK_PLANES] = {0};
    uint64_t unlike = 0, own = 0, fill = 0;
    memcpy(&own, visit->chunks[AROUND_SELF]->fill, sizeof own);
    for (int which = 0; which < AROUND; which++) {
        for (int plane = 0; plane < CHUNK_PLANES; plane++)
            stored[plane] |= (uintptr_t)visit->chunks[which]->planes[plane];
        memcpy(&fill, visit->chunks[which]->fill, sizeof fill);
        unlike |= fill ^ own;
    }
    uint32_t varied = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        varied |= (uint32_t)(stored[plane] || (uint8_t)(unlike >> 8 * plane)) << plane;
    return varied;
}

enum { WORDS = HEX_LANES / 4 };

HEX_INLINE hex_quads_ load_words(const uint32_t *words) { return (hex_quads_)load((const uint8_t *)words); }
HEX_INLINE void store_words(uint32_t *words, hex_quads_ value) { store((uint8_t *)words, (hex_lanes)value); }

HEX_INLINE void widen(const hex_mask *const masks[AROUND], int reach, hex_mask *wide) {
    uint32_t along_x[WINDOW_LAYERS][WORDS + CHUNK_Z + WORDS], along_z[WINDOW_LAYERS][CHUNK_Z];
    for (int y = -reach; y < CHUNK_Y + reach; y++)
#pragma GCC unroll 6
        for (int z = -WORDS; z < CHUNK_Z + WORDS; z += WORDS) {
            const hex_mask *const *middle = &masks[hex_around(0, chunk_step_of_layer(y), (z >= CHUNK_Z) - (z < 0))];
            int row = (y & (CHUNK_Y - 1)) * CHUNK_Z + (z & (CHUNK_Z - 1));
            hex_quads_ left = load_words(middle[-1]->rows + row), right = load_words(middle[1]->rows + row);
            hex_quads_ centre = load_words(middle[0]->rows + row), sum = centre;
            for (int step = 1; step <= reach; step++)
                sum |= centre << step | centre >> step | left >> (CHUNK_X - step) | right << (CHUNK_X - step);
            store_words(&along_x[y + RIM][z + WORDS], sum);
        }
    for (int y = -reach; y < CHUNK_Y + reach; y++)
        for (int z = 0; z < CHUNK_Z; z += WORDS) {
            hex_quads_ sum = {0};
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_x[y + RIM][z + WORDS + step]);
            store_words(&along_z[y + RIM][z], sum);
        }
    for (int y = 0; y < CHUNK_Y; y++)
        for (int z = 0; z < CHUNK_Z; z += WORDS) {
            hex_quads_ sum = {0};
            for (int step = -reach; step <= reach; step++) sum |= load_words(&along_z[y + RIM + step][z]);
            store_words(&wide->rows[y * CHUNK_Z + z], sum);
        }
}

void ISA(hex_widen)(const hex_mask *const masks[AROUND], int reach, hex_mask *wide) {
    static const hex_mask empty;
    const hex_mask *present[AROUND];
    for (int which = 0; which < AROUND; which++) present[which] = masks[which] ? masks[which] : &empty;
    if (reach == 1)
        widen(present, 1, wide);
    else
        widen(present, HEX_MIN(reach, RIM), wide);
}

HEX_INLINE uint32_t nonzero_words(hex_quads_ words) {
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_ps((__m256)(words != 0));
#else
    return (words[0] != 0) | (words[1] != 0) << 1 | (words[2] != 0) << 2 | (words[3] != 0) << 3;
#endif
}

uint32_t ISA(hex_rows_of)(const hex_mask *mask, uint16_t rows[CHUNK_Y]) {
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        uint32_t bits = 0;
        for (int z = 0; z < CHUNK_Z; z += WORDS) bits |= nonzero_words(load_words(&mask->rows[y * CHUNK_Z + z])) << z;
        rows[y] = (uint16_t)bits;
        layers |= (uint32_t)(bits != 0) << (y + RIM);
    }
    return layers;
}
