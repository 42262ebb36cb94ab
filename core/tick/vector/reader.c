/* Copies what a chunk's rules can read into windows: byte planes for kernels, whole cells for `execute`. */
#include "tick/vector/passes.h"

const uint8_t *ISA(hex_read_plane)(hex_reader *reader, int plane, uint32_t layers) {
    uint8_t *window = reader->visit->worker->windows[plane];
    uint32_t missing = layers & ~reader->layers[plane];
    if (missing) ISA(hex_gather)(reader->visit, window, plane, missing);
    reader->layers[plane] |= layers;
    return window;
}

typedef uint64_t cell_lanes __attribute__((vector_size(HEX_LANES)));
enum { CELL_LANES = HEX_LANES / 8, ROW_VECTORS = WINDOW_WIDTH / CELL_LANES };

HEX_INLINE cell_lanes bytes_as_cells(const uint8_t *bytes) {
#ifdef __AVX2__
    int four = 0;
    memcpy(&four, bytes, sizeof four);
    return (cell_lanes)_mm256_cvtepu8_epi64(_mm_cvtsi32_si128(four));
#else
    return (cell_lanes){bytes[0], bytes[1]};
#endif
}

static void fill_row(hex_worker *worker, int start, uint32_t varied, uint64_t uniform) {
    cell_lanes row[ROW_VECTORS];
    for (int i = 0; i < ROW_VECTORS; i++) row[i] = (cell_lanes){0} + uniform;
    FOR_BITS (plane, varied) {
#pragma GCC unroll 20
        for (int i = 0; i < ROW_VECTORS; i++)
            row[i] |= bytes_as_cells(&worker->windows[plane][start + i * CELL_LANES]) << 8 * plane;
    }
#pragma GCC unroll 20
    for (int i = 0; i < ROW_VECTORS; i++) store((uint8_t *)&worker->cells[start + i * CELL_LANES], (hex_lanes)row[i]);
}

void ISA(hex_read_cells)(hex_reader *reader, const hex_mask *cells, int reach) {
    uint16_t rows[CHUNK_Y];
    uint32_t layers = widen_bits(ISA(hex_rows_of)(cells, rows), reach);
    uint64_t uniform = hex_chunk_get(reader->visit->chunks[AROUND_SELF], 0);
    FOR_BITS (plane, reader->varied) {
        ISA(hex_read_plane)(reader, (int)plane, layers);
        uniform &= ~((uint64_t)255 << 8 * plane);
    }
    FOR_BITS (layer, layers) {
        int y = (int)layer - RIM;
        uint32_t needed = 0;
        for (int near = HEX_MAX(y - reach, 0); near <= HEX_MIN(y + reach, CHUNK_Y - 1); near++) needed |= rows[near];
        needed = widen_bits(needed << RIM, reach);
        FOR_BITS (row, needed & ~reader->cell_rows[layer]) {
            fill_row(reader->visit->worker, hex_window_index(-RIM, y, (int)row - RIM), reader->varied, uniform);
        }
        reader->cell_rows[layer] |= needed;
    }
}
