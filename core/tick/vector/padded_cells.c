/* Builds the whole cells that `execute` can read, in the scratch's padded copy of the chunk. */
#include "tick/vector/passes.h"

typedef uint64_t cell_lanes __attribute__((vector_size(HEX_LANES)));
enum { CELL_LANES = HEX_LANES / 8, ROW_VECTORS = PADDED_WIDTH / CELL_LANES };

HEX_INLINE cell_lanes bytes_as_cells(const uint8_t *bytes) {
#ifdef __AVX2__
    int four = 0;
    memcpy(&four, bytes, sizeof four);
    return (cell_lanes)_mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four));
#else
    return (cell_lanes){bytes[0], bytes[1]};
#endif
}

/* One plane of a layer, in three chunks side by side. */
typedef struct strip {
    const uint8_t *left, *centre, *right;
    uint32_t shift; /* of its byte in a cell */
} strip;

HEX_INLINE void fill_row(uint64_t *cells, const strip *strips, int count, size_t from, uint64_t uniform) {
    cell_lanes row[ROW_VECTORS];
    for (int i = 0; i < ROW_VECTORS; i++) row[i] = (cell_lanes){0} + uniform;
    for (const strip *plane = strips; plane < strips + count; plane++) {
#pragma GCC unroll 20
        for (int i = 0; i < ROW_VECTORS; i++) {
            const int x = i * CELL_LANES - HALO;
            const uint8_t *bytes = x < 0 ? plane->left : x < CHUNK_X ? plane->centre : plane->right;
            row[i] |= bytes_as_cells(bytes + from + (x & (CHUNK_X - 1))) << plane->shift;
        }
    }
#pragma GCC unroll 20
    for (int i = 0; i < ROW_VECTORS; i++) store((uint8_t *)&cells[(size_t)i * CELL_LANES], (hex_lanes)row[i]);
}

/* Straight from the chunks, since a padded plane would take whole layers for what may be a few rows. */
static void fill_rows(const hex_reader *reader, int y, uint32_t rows, uint64_t uniform) {
    const hex_visit *visit = reader->visit;
    for (int on = -1; on <= 1; on++) {
        const uint32_t own = (on < 0 ? rows << (CHUNK_Z - HALO) : rows >> (HALO + on * CHUNK_Z)) & UINT16_MAX;
        if (!own) continue;
        const int middle = hex_around(0, (y >= CHUNK_Y) - (y < 0), on), layer = y & (CHUNK_Y - 1);
        strip strips[CELL_PLANES];
        int count = 0;
        FOR_BITS (plane, reader->varied)
            strips[count++] =
                (strip){layer_at(visit, middle - 1, (int)plane, layer), layer_at(visit, middle, (int)plane, layer),
                        layer_at(visit, middle + 1, (int)plane, layer), 8 * plane};
        FOR_BITS (z, own)
            fill_row(visit->scratch->cells + hex_padded_index(-HALO, y, (int)z + on * CHUNK_Z), strips, count,
                     (size_t)z * CHUNK_X, uniform);
    }
}

/* The nine short rows round a cell that is not near the chunk's border. */
static void fill_round(const hex_reader *reader, hex_point at, uint64_t uniform) {
    const hex_visit *visit = reader->visit;
    for (int x = at.x - 1; x <= at.x + 1; x += CELL_LANES) {
        cell_lanes rows[9];
        for (int i = 0; i < 9; i++) rows[i] = (cell_lanes){0} + uniform;
        FOR_BITS (plane, reader->varied) {
            const hex_source own = source_at(visit, AROUND_SELF, (int)plane);
            const uint8_t *first = own.bytes + (size_t)(at.y - 1) * own.layer_stride + hex_cell_index(x, 0, at.z - 1);
#pragma GCC unroll 9
            for (size_t i = 0; i < 9; i++)
                rows[i] |= bytes_as_cells(first + i / 3 * own.layer_stride + i % 3 * CHUNK_X) << 8 * plane;
        }
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++)
            store((uint8_t *)&visit->scratch->cells[hex_padded_index(x, at.y - 1 + i / 3, at.z - 1 + i % 3)],
                  (hex_lanes)rows[i]);
    }
}

/* Sees to the lone cells of a dispatch whose reach is 1, and takes their rows out of the sets. */
static void fill_round_lone_cells(const hex_reader *reader, const hex_mask *cells, uint16_t rows[CHUNK_Y],
                                  uint64_t uniform) {
    enum { INNER_ROWS = UINT16_MAX >> 2 << 1, INNER_CELLS = UINT32_MAX >> 3 << 1, MOST_IN_LAYER = CHUNK_Z / 2 };
    for (int y = 1; y < CHUNK_Y - 1; y++) {
        if (__builtin_popcount(rows[y]) > MOST_IN_LAYER) continue;
        FOR_BITS (z, rows[y] & INNER_ROWS) {
            const uint32_t row = cells->rows[y * CHUNK_Z + (int)z];
            if (row & ~(uint32_t)INNER_CELLS || __builtin_popcount(row) > 3) continue;
            FOR_BITS (x, row) fill_round(reader, (hex_point){(int32_t)x, y, (int32_t)z}, uniform);
            rows[y] &= (uint16_t) ~(1U << z);
        }
    }
}

void ISA(hex_read_cells)(hex_reader *reader, const hex_dispatch *dispatch) {
    if (!reader->has_cells) {
        reader->has_cells = true;
        reader->varied = ISA(hex_varied_planes)(reader->visit, ALL_AROUND);
        memset(reader->cell_rows, 0, sizeof reader->cell_rows);
    }
    uint64_t uniform = hex_chunk_get(reader->visit->chunks[AROUND_SELF], 0);
    FOR_BITS (plane, reader->varied) uniform &= ~hex_byte_in_cell(UINT8_MAX, (int)plane);
    const int reach = dispatch->rule->reach;
    uint16_t rows[CHUNK_Y];
    memcpy(rows, dispatch->rows, sizeof rows);
    if (reach == 1) fill_round_lone_cells(reader, dispatch->cells, rows, uniform);
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) layers |= (uint32_t)(rows[y] != 0) << (y + HALO);
    FOR_BITS (layer, widen_bits(layers, reach)) {
        int y = (int)layer - HALO;
        uint32_t needed = 0;
        for (int near = HEX_MAX(y - reach, 0); near <= HEX_MIN(y + reach, CHUNK_Y - 1); near++) needed |= rows[near];
        needed = widen_bits(needed << HALO, reach);
        fill_rows(reader, y, needed & ~reader->cell_rows[layer], uniform);
        reader->cell_rows[layer] |= needed;
    }
}
