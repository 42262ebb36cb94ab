/* Copies the planes that a chunk's kernels read, each with a halo of its neighbours' cells. */
#include "tick/vector/passes.h"

void ISA(hex_reader_init)(hex_reader *reader, const hex_visit *visit) {
    reader->visit = visit;
    reader->has_layers = reader->has_cells = reader->has_high_ids = reader->knows_ids = false;
    memset(reader->ready, 0, sizeof reader->ready);
}

bool ISA(hex_sees_high_ids)(hex_reader *reader) {
    if (reader->knows_ids || reader->visit->sim->world->registry->block_count <= TABLE_BLOCKS)
        return reader->has_high_ids;
    reader->knows_ids = true;
    for (int which = 0; which < AROUND; which++) {
        const hex_chunk *chunk = reader->visit->chunks[which];
        reader->has_high_ids |= chunk->planes[HEX_PLANE_BLOCK_HIGH] || chunk->fill[HEX_PLANE_BLOCK_HIGH];
    }
    return reader->has_high_ids;
}

#define WAY(direction) (1 << ((direction)-1))

static bool find_edges(hex_edges *edges, hex_point origin, hex_point size) {
    const hex_point last = {size.x - 1 - origin.x, size.y - 1 - origin.y, size.z - 1 - origin.z};
    if (origin.x && origin.y && origin.z && last.x >= CHUNK_X && last.y >= CHUNK_Y && last.z >= CHUNK_Z) return false;
    *edges = (hex_edges){0};
    if (!origin.x) edges->ends[0][0] = WAY(3) | WAY(4) | WAY(5), edges->ends[1][0] = WAY(4);
    if (last.x < CHUNK_X) edges->ends[0][last.x] |= WAY(1), edges->ends[1][last.x] |= WAY(6) | WAY(1) | WAY(2);
    if (!origin.y) edges->layers[0] = WAY(HEX_TO_DOWN);
    if (last.y < CHUNK_Y) edges->layers[last.y] |= WAY(HEX_TO_UP);
    if (!origin.z) edges->rows[0] = WAY(5) | WAY(6);
    if (last.z < CHUNK_Z) edges->rows[last.z] |= WAY(2) | WAY(3);
    return true;
}

void ISA(hex_find_layers)(hex_reader *reader) {
    if (reader->has_layers) return;
    reader->has_layers = true;
    reader->is_at_edge = find_edges(&reader->edges, reader->visit->self->origin, reader->visit->sim->world->grid.size);
    for (int plane = 0; plane < CELL_PLANES; plane++) {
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
        const uint32_t own = (up < 0 ? layers << (CHUNK_Y - HALO) : layers >> (HALO + up * CHUNK_Y)) & UINT16_MAX;
        if (!own) continue;
        const int middle = hex_around(0, up, (first >= CHUNK_Z) - (first < 0));
        const hex_source sources[3] = {source_at(visit, middle - 1, plane), source_at(visit, middle, plane),
                                       source_at(visit, middle + 1, plane)};
        uint8_t *padded = visit->scratch->padded[plane];
        FOR_BITS (y, own) {
            const uint8_t *left = sources[0].bytes + y * sources[0].layer_stride + CHUNK_X - HALO;
            const uint8_t *centre = sources[1].bytes + y * sources[1].layer_stride;
            const uint8_t *right = sources[2].bytes + y * sources[2].layer_stride;
            uint8_t *rows = padded + (ptrdiff_t)((int)y + up * CHUNK_Y + HALO) * PADDED_LAYER;
#pragma GCC unroll 16
            for (int z = first; z < end; z++) {
                uint8_t *row = rows + hex_padded_index(0, -HALO, z);
                const int from = hex_cell_index(0, 0, z & (CHUNK_Z - 1));
                memcpy(row - HALO, left + from, HALO);
                FOR_LANES (x) store(row + x, load(centre + from + x));
                memcpy(row + CHUNK_X, right + from, HALO);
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
        copy_rows(reader->visit, plane, missing_far, -HALO, -1);
        copy_rows(reader->visit, plane, missing_far, CHUNK_Z + 1, CHUNK_Z + HALO);
    }
    ready[false] |= missing;
    ready[true] |= missing_far;
    return reader->visit->scratch->padded[plane];
}

#ifdef __AVX2__
/* The entries of one page of a table, and 0 for the blocks that are not on it. */
HEX_INLINE hex_lanes look_up_page(const hex_block_table *table, uint32_t page, hex_lanes blocks) {
    const __m128i bytes = _mm_loadu_si128((const void *)&table->entries[(size_t)page * TABLE_PAGE]);
    const hex_lanes places = blocks ^ hex_lanes_of((int)page * TABLE_PAGE);
    /* Off the page the sum has its top bit set, which gives 0. */
    return (hex_lanes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes),
                                          _mm256_adds_epu8((__m256i)places, _mm256_set1_epi8(0x70)));
}
#endif

HEX_INLINE void translate(uint8_t *restrict to, const uint8_t *blocks, size_t size, const hex_block_table *table) {
#ifdef __AVX2__
#pragma GCC unroll 32
    for (size_t at = 0; at < size; at += HEX_LANES)
        store(to + at, look_up_page(table, 0, load(blocks + at)) ^
                           look_up_page(table, table->second[0] / TABLE_PAGE, load(blocks + at)) ^
                           load(table->outside));
    FOR_BITS (page, table->further_pages)
#pragma GCC unroll 4
        for (size_t at = 0; at < size; at += HEX_LANES)
            store(to + at, load(to + at) ^ look_up_page(table, page, load(blocks + at)));
#else
    for (size_t at = 0; at < size; at++) to[at] = table->entries[blocks[at]] ^ table->outside[0];
#endif
}

/* With `depth` rows before and after the chunk's. The last vector may spill into the next layer. If that one is ready
 * so are its blocks, and nothing changes. */
HEX_INLINE void translate_layers(uint8_t *to, const uint8_t *blocks, uint32_t layers, int depth,
                                 const hex_block_table *table) {
    const int first = hex_padded_index(-HALO, -HALO, -depth);
    const int size = (hex_padded_index(CHUNK_X + HALO, -HALO, CHUNK_Z - 1 + depth) - first + 31) / 32 * 32;
    FOR_BITS (layer, layers) {
        const size_t at = (size_t)layer * PADDED_LAYER + (size_t)first;
        translate(to + at, blocks + at, (size_t)size, table);
    }
}

void ISA(hex_read_table)(hex_reader *reader, int padded, const hex_block_table *tables, uint32_t layers, bool far) {
    const hex_block_table *table = &tables[padded - CELL_PLANES];
    const uint8_t *blocks = ISA(hex_read_plane)(reader, HEX_PLANE_BLOCK, layers, far);
    uint8_t *entries = reader->visit->scratch->padded[padded];
    if (far)
        translate_layers(entries, blocks, layers & ~reader->ready[padded][true], HALO, table);
    else
        translate_layers(entries, blocks, layers & ~reader->ready[padded][false], 1, table);
    reader->ready[padded][false] |= layers;
    reader->ready[padded][far] |= layers;
}
