/* Copies what a chunk's rules can read into windows: byte planes for kernels, whole cells for `execute`. */
#include "tick/vector/passes.h"

void ISA(hex_reader_init)(hex_reader *reader, const hex_visit *visit) {
    reader->visit = visit;
    reader->has_layers = reader->has_cells = reader->has_high_ids = reader->knows_ids = false;
    memset(reader->ready, 0, sizeof reader->ready);
}

bool ISA(hex_sees_high_ids)(hex_reader *reader) {
    if (reader->knows_ids || reader->visit->sim->world->registry->block_count <= HEX_TABLED_BLOCKS)
        return reader->has_high_ids;
    reader->knows_ids = true;
    for (int which = 0; which < AROUND; which++) {
        const hex_chunk *chunk = reader->visit->chunks[which];
        reader->has_high_ids |= chunk->planes[HEX_PLANE_BLOCK_HIGH] || chunk->fill[HEX_PLANE_BLOCK_HIGH];
    }
    return reader->has_high_ids;
}

HEX_INLINE hex_source source_at(const hex_visit *visit, int which, int plane) {
    const hex_chunk *chunk = visit->chunks[which];
    return source_of(&visit->scratch->uniforms, chunk->planes[plane], chunk->fill[plane]);
}

HEX_INLINE const uint8_t *layer_at(const hex_visit *visit, int which, int plane, int y) {
    const hex_source source = source_at(visit, which, plane);
    return source.bytes + (size_t)y * source.layer_stride;
}

void ISA(hex_find_layers)(hex_reader *reader) {
    if (reader->has_layers) return;
    reader->has_layers = true;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        const hex_source own = source_at(reader->visit, AROUND_SELF, plane);
        const uint8_t **layers = &reader->layers[plane][1];
        layers[-1] = layer_at(reader->visit, hex_around(0, -1, 0), plane, CHUNK_Y - 1);
        for (size_t y = 0; y < CHUNK_Y; y++) layers[y] = own.bytes + y * own.layer_stride;
        layers[CHUNK_Y] = layer_at(reader->visit, hex_around(0, 1, 0), plane, 0);
    }
}

/* Copies the rows from `first` to `end`, in the middle chunk's coordinates, out of three chunks side by side. */
HEX_INLINE void copy_rows(const hex_visit *visit, int plane, uint32_t layers, int first, int end) {
    for (int up = -1; up <= 1; up++) {
        const uint32_t own = (up < 0 ? layers << (CHUNK_Y - RIM) : layers >> (RIM + up * CHUNK_Y)) & UINT16_MAX;
        if (!own) continue;
        const int middle = hex_around(0, up, (first >= CHUNK_Z) - (first < 0));
        const hex_source sources[3] = {source_at(visit, middle - 1, plane), source_at(visit, middle, plane),
                                       source_at(visit, middle + 1, plane)};
        uint8_t *window = visit->scratch->windows[plane];
        FOR_BITS (y, own) {
            const uint8_t *left = sources[0].bytes + y * sources[0].layer_stride + CHUNK_X - RIM;
            const uint8_t *centre = sources[1].bytes + y * sources[1].layer_stride;
            const uint8_t *right = sources[2].bytes + y * sources[2].layer_stride;
            uint8_t *rows = window + (ptrdiff_t)((int)y + up * CHUNK_Y + RIM) * WINDOW_LAYER;
#pragma GCC unroll 16
            for (int z = first; z < end; z++) {
                uint8_t *row = rows + hex_window_index(0, -RIM, z);
                const int from = hex_cell_index(0, 0, z & (CHUNK_Z - 1));
                memcpy(row - RIM, left + from, RIM);
                FOR_LANES (x) store(row + x, load(centre + from + x));
                memcpy(row + CHUNK_X, right + from, RIM);
            }
        }
    }
}

const uint8_t *ISA(hex_read_plane)(hex_reader *reader, int plane, uint32_t layers, bool far) {
    uint32_t *ready = reader->ready[plane];
    const uint32_t missing = layers & ~ready[false], missing_far = far ? layers & ~ready[true] : 0;
    if (missing) {
        copy_rows(reader->visit, plane, missing, -1, 0);
        copy_rows(reader->visit, plane, missing, CHUNK_Z, CHUNK_Z + 1);
        copy_rows(reader->visit, plane, missing, 0, CHUNK_Z);
    }
    if (missing_far) {
        copy_rows(reader->visit, plane, missing_far, -RIM, -1);
        copy_rows(reader->visit, plane, missing_far, CHUNK_Z + 1, CHUNK_Z + RIM);
    }
    ready[false] |= missing;
    ready[true] |= missing_far;
    return reader->visit->scratch->windows[plane];
}

static void translate(uint8_t *to, const uint8_t *blocks, size_t size, const hex_table *table) {
#ifdef __AVX2__
    if (!table->pages) memset(to, 0, size);
    hex_lanes kept = {0};
    FOR_BITS (page, table->pages) {
        const __m256i bytes =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)&table->bytes[(size_t)page * HEX_TABLE_PAGE]));
        const hex_lanes first = hex_lanes_of((int)page * HEX_TABLE_PAGE);
#pragma GCC unroll 2
        for (size_t at = 0; at < size; at += HEX_LANES) { /* the sum has its top bit set off the page, which gives 0 */
            const __m256i places = _mm256_adds_epu8((__m256i)(load(blocks + at) ^ first), _mm256_set1_epi8(0x70));
            store(to + at, (load(to + at) & kept) | (hex_lanes)_mm256_shuffle_epi8(bytes, places));
        }
        kept = hex_lanes_of(-1);
    }
#else
    for (size_t at = 0; at < size; at++) to[at] = table->bytes[blocks[at]];
#endif
}

void ISA(hex_derive_plane)(hex_reader *reader, int plane, int32_t block, uint32_t layers, bool far) {
    const hex_sim *sim = reader->visit->sim;
    hex_scratch *scratch = reader->visit->scratch;
    if (scratch->tabled_blocks != sim->blocks_digest) memset(&scratch->tables, 0, sizeof scratch->tables);
    scratch->tabled_blocks = sim->blocks_digest;
    const hex_table *table = hex_table_for(&scratch->tables, sim->world->registry, plane, block);
    const uint8_t *blocks = ISA(hex_read_plane)(reader, HEX_PLANE_BLOCK, layers, far);
    /* The last vector may spill into the next layer. If that one is ready so are its blocks, and nothing changes. */
    const int depth = far ? RIM : 1, first = hex_window_index(-RIM, -RIM, -depth);
    const int size = (hex_window_index(CHUNK_X + RIM, -RIM, CHUNK_Z - 1 + depth) - first + 31) / 32 * 32;
    FOR_BITS (layer, layers & ~reader->ready[plane][far]) {
        const size_t at = (size_t)layer * WINDOW_LAYER + (size_t)first;
        translate(scratch->derived[plane - HEX_PLANE_PHASE_] + at, blocks + at, (size_t)size, table);
    }
    reader->ready[plane][false] |= layers;
    reader->ready[plane][far] |= layers;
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
            const int x = i * CELL_LANES - RIM;
            const uint8_t *bytes = x < 0 ? plane->left : x < CHUNK_X ? plane->centre : plane->right;
            row[i] |= bytes_as_cells(bytes + from + (x & (CHUNK_X - 1))) << plane->shift;
        }
    }
#pragma GCC unroll 20
    for (int i = 0; i < ROW_VECTORS; i++) store((uint8_t *)&cells[(size_t)i * CELL_LANES], (hex_lanes)row[i]);
}

/* Straight from the chunks, since a window would take whole layers for what may be a few rows. */
static void fill_rows(const hex_reader *reader, int y, uint32_t rows, uint64_t uniform) {
    const hex_visit *visit = reader->visit;
    for (int on = -1; on <= 1; on++) {
        const uint32_t own = (on < 0 ? rows << (CHUNK_Z - RIM) : rows >> (RIM + on * CHUNK_Z)) & UINT16_MAX;
        if (!own) continue;
        const int middle = hex_around(0, (y >= CHUNK_Y) - (y < 0), on), layer = y & (CHUNK_Y - 1);
        strip strips[CHUNK_PLANES];
        int count = 0;
        FOR_BITS (plane, reader->varied)
            strips[count++] =
                (strip){layer_at(visit, middle - 1, (int)plane, layer), layer_at(visit, middle, (int)plane, layer),
                        layer_at(visit, middle + 1, (int)plane, layer), 8 * plane};
        FOR_BITS (z, own)
            fill_row(visit->scratch->cells + hex_window_index(-RIM, y, (int)z + on * CHUNK_Z), strips, count,
                     (size_t)z * CHUNK_X, uniform);
    }
}

void ISA(hex_read_cells)(hex_reader *reader, const hex_mask *cells, int reach) {
    if (!reader->has_cells) {
        reader->has_cells = true;
        reader->varied = ISA(hex_varied_planes)(reader->visit, (1U << AROUND) - 1);
        memset(reader->cell_rows, 0, sizeof reader->cell_rows);
    }
    uint16_t rows[CHUNK_Y];
    uint32_t layers = widen_bits(ISA(hex_rows_of)(cells, rows), reach);
    uint64_t uniform = hex_chunk_get(reader->visit->chunks[AROUND_SELF], 0);
    FOR_BITS (plane, reader->varied) uniform &= ~((uint64_t)255 << 8 * plane);
    FOR_BITS (layer, layers) {
        int y = (int)layer - RIM;
        uint32_t needed = 0;
        for (int near = HEX_MAX(y - reach, 0); near <= HEX_MIN(y + reach, CHUNK_Y - 1); near++) needed |= rows[near];
        needed = widen_bits(needed << RIM, reach);
        fill_rows(reader, y, needed & ~reader->cell_rows[layer], uniform);
        reader->cell_rows[layer] |= needed;
    }
}
