/* A chunk's storage and the grid of chunks, as the engine, the wire and the viewer share them. */
#ifndef HEX_GRID_CHUNK_H
#define HEX_GRID_CHUNK_H

#include "grid/plane_memory.h"
#include "grid/planes.h"

enum {
    CHUNK_X = 32,
    CHUNK_Y = 16,
    CHUNK_Z = 16,
    CHUNK_LAYER = CHUNK_X * CHUNK_Z,
    CHUNK_ROWS = CHUNK_Y * CHUNK_Z,
    CHUNK_CELLS = CHUNK_ROWS * CHUNK_X,
    CHUNK_FILLS = (CHUNK_PLANES + 7) / 8 * 8 /* whole words, so that a cell's can be read as one */
};

/* One plane for each row of the table in planes.h. Cells past the world's edge are as the world's `outside`. */
typedef struct hex_chunk {
    uint8_t fill[CHUNK_FILLS];     /* first, next to the planes that travel, which are all that the rules read */
    uint8_t *planes[CHUNK_PLANES]; /* from hex_plane_new; null where the whole chunk has the byte in `fill` */
} hex_chunk;

static inline int hex_cell_index(int x, int y, int z) { return (y * CHUNK_Z + z) * CHUNK_X + x; }

static inline hex_point hex_cell_place(int index) {
    const unsigned cell = (unsigned)index;
    return (hex_point){(int32_t)(cell % CHUNK_X), (int32_t)(cell / CHUNK_LAYER), (int32_t)(cell / CHUNK_X % CHUNK_Z)};
}

static inline uint8_t hex_chunk_byte(const hex_chunk *chunk, int plane, int index) {
    return chunk->planes[plane] ? chunk->planes[plane][index] : chunk->fill[plane];
}

static inline uint16_t hex_chunk_block(const hex_chunk *chunk, int index) {
    return (uint16_t)(hex_chunk_byte(chunk, HEX_PLANE_BLOCK, index) | hex_chunk_byte(chunk, HEX_PLANE_BLOCK_HIGH, index)
                                                                          << 8);
}

static inline bool hex_chunk_has_one_block(const hex_chunk *chunk) {
    return !chunk->planes[HEX_PLANE_BLOCK] && !chunk->planes[HEX_PLANE_BLOCK_HIGH];
}

/* The planes that are not null. */
static inline hex_plane_set hex_chunk_stored_planes(const hex_chunk *chunk) {
    hex_plane_set stored = 0;
    for (int plane = 0; plane < CHUNK_PLANES; plane++) stored |= (hex_plane_set)(chunk->planes[plane] != NULL) << plane;
    return stored;
}

static inline int hex_chunk_count_planes(const hex_chunk *chunk) {
    return __builtin_popcount(hex_chunk_stored_planes(chunk));
}

/* A plane's bytes, for writing. If it was not stored, it now is. */
static inline uint8_t *hex_chunk_open_plane(hex_chunk *chunk, int plane) {
    if (!chunk->planes[plane]) chunk->planes[plane] = memset(hex_plane_new(), chunk->fill[plane], CHUNK_CELLS);
    return chunk->planes[plane];
}

/* A cell's bits, as hex_cell_bits gives them. This and hex_chunk_set reach only the travelling planes. */
static inline uint64_t hex_chunk_get(const hex_chunk *chunk, int index) {
    uint64_t bits = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++)
        bits |= hex_byte_in_cell(hex_chunk_byte(chunk, plane, index), plane);
    return bits;
}

/* Returns the bits of the cell that have changed. */
uint64_t hex_chunk_set(hex_chunk *chunk, int index, uint64_t bits);
/* Makes every cell the same and the other planes 0, which frees them all. */
void hex_chunk_fill(hex_chunk *chunk, uint64_t bits);
/* Replaces all that `chunk` holds. */
void hex_chunk_copy(hex_chunk *chunk, const hex_chunk *from);
/* Frees the planes that have become the same throughout. */
void hex_chunk_compact(hex_chunk *chunk);
bool hex_chunk_is_uniform(const hex_chunk *chunk);

/* A layer of each byte, to stand in for the planes that are not stored. Zeroed at first, and filled as needed. */
typedef struct hex_uniforms {
    uint8_t layers[256][CHUNK_LAYER];
} hex_uniforms;

/* A chunk and the 26 around it are numbered 0 to 26, so that a set of them fits in 32 bits. */
enum { AROUND = 27, AROUND_SELF = 13, ALL_AROUND = (1 << AROUND) - 1 };

static inline int hex_around(int dx, int dy, int dz) { return (dy + 1) * 9 + (dz + 1) * 3 + dx + 1; }
static inline hex_point hex_around_step(int which) {
    return (hex_point){which % 3 - 1, which / 9 - 1, which / 3 % 3 - 1};
}

/* Which chunk holds a place given in the middle one's coordinates, and the place's index there. */
static inline int hex_around_of(hex_point local) {
    return hex_around((local.x >= CHUNK_X) - (local.x < 0), (local.y >= CHUNK_Y) - (local.y < 0),
                      (local.z >= CHUNK_Z) - (local.z < 0));
}
static inline int hex_wrapped_index(hex_point at) {
    return hex_cell_index(at.x & (CHUNK_X - 1), at.y & (CHUNK_Y - 1), at.z & (CHUNK_Z - 1));
}

/* A set of one chunk's cells: a word for each row, a bit for each x. */
typedef struct hex_mask {
    uint32_t rows[CHUNK_ROWS];
} hex_mask;

/* Finds the places at which two chunks differ in any plane, however each stores it. False if there is none. */
bool hex_chunks_differ(const hex_chunk *one, const hex_chunk *other, hex_mask *places);

/* The set of chunks around that hold a cell within `reach` of one in the mask, along each axis. */
uint32_t hex_mask_spill(const hex_mask *mask, int reach);

/* The set of the layers that hold a cell of the mask. */
static inline uint32_t hex_mask_layers(const hex_mask *mask) {
    uint32_t layers = 0;
    for (int y = 0; y < CHUNK_Y; y++) {
        uint64_t pairs[CHUNK_Z / 2], any = 0;
        memcpy(pairs, mask->rows + (size_t)y * CHUNK_Z, sizeof pairs);
        for (int i = 0; i < CHUNK_Z / 2; i++) any |= pairs[i];
        layers |= (uint32_t)(any != 0) << y;
    }
    return layers;
}

static inline bool hex_mask_has(const hex_mask *mask, int cell) {
    return mask->rows[cell / CHUNK_X] >> cell % CHUNK_X & 1;
}

static inline void hex_mask_add(hex_mask *mask, const hex_mask *more) {
    for (int row = 0; row < CHUNK_ROWS; row++) mask->rows[row] |= more->rows[row];
}

/* Runs the statement that follows with `bit` as the number of each set bit, lowest first. */
#define FOR_BITS(bit, word)                                                                      \
    for (uint32_t bit##_left = (word), bit = 0; /* NOLINT(bugprone-macro-parentheses): a name */ \
         bit##_left && ((bit) = (uint32_t)__builtin_ctz(bit##_left), true); bit##_left &= bit##_left - 1)

/* A cell of the world as one number, in (y, z, x) order. */
static inline uint64_t hex_place_number(hex_point at) {
    return (uint64_t)at.y << 32 | (uint64_t)at.z << 16 | (uint64_t)at.x;
}

enum { HEX_MAX_SIDE = 16384, HEX_MAX_CHUNKS = 1 << 18 };

/* A world with no more chunks stays in the cache through a tick. */
enum { TINY_WORLD = 4 };

typedef struct hex_grid {
    hex_point size;   /* in cells */
    hex_point chunks; /* along each axis */
    int32_t count;
} hex_grid;

/* False if the size is past the limits. */
bool hex_grid_init(hex_grid *grid, hex_point size);

/* The index of the chunk at these chunk coordinates, or -1 past the edge. */
static inline int32_t hex_grid_index(const hex_grid *grid, hex_point chunk) {
    bool inside = (uint32_t)chunk.x < (uint32_t)grid->chunks.x && (uint32_t)chunk.y < (uint32_t)grid->chunks.y &&
                  (uint32_t)chunk.z < (uint32_t)grid->chunks.z;
    return inside ? (chunk.y * grid->chunks.z + chunk.z) * grid->chunks.x + chunk.x : -1;
}

static inline hex_point hex_grid_place(const hex_grid *grid, int32_t index) {
    int32_t row = index / grid->chunks.x;
    return (hex_point){index % grid->chunks.x, row / grid->chunks.z, row % grid->chunks.z};
}

/* The first cell of a chunk. */
static inline hex_point hex_grid_origin(const hex_grid *grid, int32_t index) {
    hex_point chunk = hex_grid_place(grid, index);
    return (hex_point){chunk.x * CHUNK_X, chunk.y * CHUNK_Y, chunk.z * CHUNK_Z};
}

static inline bool hex_grid_holds(const hex_grid *grid, hex_point cell) {
    return (uint32_t)cell.x < (uint32_t)grid->size.x && (uint32_t)cell.y < (uint32_t)grid->size.y &&
           (uint32_t)cell.z < (uint32_t)grid->size.z;
}

/* The chunk of a cell that is in the world. */
static inline int32_t hex_grid_chunk_of(const hex_grid *grid, hex_point cell) {
    const int32_t row = (int32_t)((uint32_t)cell.y / CHUNK_Y) * grid->chunks.z + (int32_t)((uint32_t)cell.z / CHUNK_Z);
    return row * grid->chunks.x + (int32_t)((uint32_t)cell.x / CHUNK_X);
}

/* The indices of a chunk and those around it; -1 past the edge. */
void hex_grid_around(const hex_grid *grid, int32_t index, int32_t around[AROUND]);

#endif
