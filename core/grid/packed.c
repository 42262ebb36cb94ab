/* Codes each plane in the shortest of three ways: as runs, as indices into a palette, or as it is. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "grid/packed.h"

#include "base/memory.h"
#include "grid/runs.h"

/* A code is its kind, the size of the rest in two bytes, and the rest. A palette's kind is its bits for each cell. */
enum { RUNS = 0, AS_IT_IS = 8, HEAD = 3 };
enum { LONGEST_RUN = 256, MOST_COLORS = 16, SPLAT = 32 };

typedef struct steps {
    hex_mask cells;
    int count;
} steps;

typedef struct palette {
    int count; /* it stops past MOST_COLORS */
    uint8_t colors[MOST_COLORS + 1], indices[256];
} palette;

static void find_steps(const uint8_t *plane, steps *found) {
    found->count = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const uint32_t cells = found->cells.rows[row] = hex_row_steps(plane, row);
        if (cells) found->count += __builtin_popcount(cells);
    }
}

static uint8_t *put_run(uint8_t *code, uint8_t byte, int length) {
    for (; length > 0; length -= LONGEST_RUN) {
        *code++ = (uint8_t)(HEX_MIN(length, LONGEST_RUN) - 1);
        *code++ = byte;
    }
    return code;
}

static uint8_t *put_runs(uint8_t *code, const uint8_t *plane, const steps *found) {
    int start = 0;
    for (int row = 0; row < CHUNK_ROWS; row++)
        FOR_BITS (x, found->cells.rows[row]) {
            const int end = row * CHUNK_X + (int)x;
            code = put_run(code, plane[start], end - start);
            start = end;
        }
    return put_run(code, plane[start], CHUNK_CELLS - start);
}

/* Returns the bits that a cell needs. */
static int find_palette(const uint8_t *plane, palette *found) {
    bool seen[256] = {0};
    for (int cell = 0; cell < CHUNK_CELLS; cell++) seen[plane[cell]] = true;
    for (int byte = 0; byte < 256 && found->count <= MOST_COLORS; byte++) {
        if (!seen[byte]) continue;
        found->indices[byte] = (uint8_t)found->count;
        found->colors[found->count++] = (uint8_t)byte;
    }
    return found->count <= 2 ? 1 : found->count <= 4 ? 2 : found->count <= MOST_COLORS ? 4 : AS_IT_IS;
}

/* The plane is cut into strips as long as the code, and each strip has its own bits of every byte. */
static uint8_t *put_indices(uint8_t *code, const uint8_t *plane, const palette *found, int bits) {
    const int strip = CHUNK_CELLS * bits / 8;
    memcpy(code, found->colors, MOST_COLORS);
    code = memset(code + MOST_COLORS, 0, (size_t)strip);
    for (int shift = 0; shift < 8; shift += bits, plane += strip)
        for (int i = 0; i < strip; i++) code[i] |= (uint8_t)(found->indices[plane[i]] << shift);
    return code + strip;
}

static uint8_t *put_plane(uint8_t *code, const uint8_t *plane, const steps *found, bool tightly) {
    const int as_runs = 2 * (found->count + CHUNK_CELLS / LONGEST_RUN); /* at most */
    palette colors = {0};
    int kind = RUNS;
    if (as_runs > CHUNK_CELLS / 4) kind = tightly ? find_palette(plane, &colors) : AS_IT_IS;
    if (tightly && as_runs <= CHUNK_CELLS * kind / 8) kind = RUNS;
    uint8_t *rest = code + HEAD, *end = rest + CHUNK_CELLS;
    if (kind == AS_IT_IS)
        memcpy(rest, plane, CHUNK_CELLS);
    else
        end = kind == RUNS ? put_runs(rest, plane, found) : put_indices(rest, plane, &colors, kind);
    code[0] = (uint8_t)kind;
    code[1] = (uint8_t)(end - rest);
    code[2] = (uint8_t)((end - rest) >> 8);
    return end;
}

hex_packed *hex_pack(const hex_chunk *chunk, bool tightly) {
    uint8_t codes[CHUNK_PLANES * (HEAD + CHUNK_CELLS)], *end = codes, fill[CHUNK_FILLS] = {0};
    hex_plane_set varied = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) {
        steps found;
        fill[plane] = hex_chunk_byte(chunk, plane, 0);
        if (!chunk->planes[plane]) continue;
        find_steps(chunk->planes[plane], &found);
        if (!found.count) continue;
        varied |= 1U << plane;
        end = put_plane(end, chunk->planes[plane], &found, tightly);
    }
    const size_t size = (size_t)(end - codes);
    hex_packed *packed = malloc(sizeof *packed + size);
    if (!packed) hex_out_of_memory();
    atomic_init(&packed->references, 1);
    packed->size = (uint32_t)size;
    packed->varied = varied;
    memcpy(packed->fill, fill, sizeof fill);
    memcpy(packed->codes, codes, size);
    return packed;
}

hex_packed *hex_packed_share(hex_packed *packed) {
    atomic_fetch_add_explicit(&packed->references, 1, memory_order_relaxed);
    return packed;
}

void hex_packed_release(hex_packed *packed) {
    if (packed && atomic_fetch_sub_explicit(&packed->references, 1, memory_order_acq_rel) == 1) free(packed);
}

/* A run is written in whole vectors, and the next covers what it spills. */
static void read_runs(const uint8_t *code, uint8_t *plane) {
    for (int start = 0, end = 0; start < CHUNK_CELLS; start = end, code += 2) {
        const uint8_t byte = code[1];
        end = start + code[0] + 1;
        if (end + SPLAT > CHUNK_CELLS)
            memset(plane + start, byte, (size_t)(end - start));
        else
            for (; start < end; start += SPLAT) memset(plane + start, byte, SPLAT);
    }
}

static void read_indices(const uint8_t *code, uint8_t *restrict plane, int bits) {
    const int strip = CHUNK_CELLS * bits / 8, mask = (1 << bits) - 1;
    for (int shift = 0; shift < 8; shift += bits, plane += strip)
        for (int i = 0; i < strip; i++) plane[i] = code[code[MOST_COLORS + i] >> shift & mask];
}

void hex_packed_read_plane(const hex_packed *packed, int plane, uint8_t bytes[CHUNK_CELLS]) {
    const uint8_t *code = packed->codes;
    for (int earlier = 0; earlier < plane; earlier++)
        if (packed->varied >> earlier & 1) code += HEAD + code[1] + (code[2] << 8);
    if (code[0] == RUNS)
        read_runs(code + HEAD, bytes);
    else if (code[0] == AS_IT_IS)
        memcpy(bytes, code + HEAD, CHUNK_CELLS);
    else
        read_indices(code + HEAD, bytes, code[0]);
}

const hex_chunk *hex_packed_peek(const hex_packed *packed, hex_peek *room) {
    room->chunk = (hex_chunk){0};
    memcpy(room->chunk.fill, packed->fill, sizeof packed->fill);
    FOR_BITS (plane, packed->varied)
        hex_packed_read_plane(packed, (int)plane, room->chunk.planes[plane] = room->planes[plane]);
    return &room->chunk;
}

void hex_packed_restore(const hex_packed *packed, hex_chunk *chunk) {
    hex_chunk_fill(chunk, 0);
    memcpy(chunk->fill, packed->fill, sizeof packed->fill);
    FOR_BITS (plane, packed->varied) hex_packed_read_plane(packed, (int)plane, chunk->planes[plane] = hex_plane_new());
}
