/* Sets of cells of any shape and size, as lists of segments and as sparse masks. */
#ifndef HEX_FIELDS_REGIONS_SEGMENTS_H
#define HEX_FIELDS_REGIONS_SEGMENTS_H

#include "base/memory.h"
#include "grid/chunk.h"

/* Some cells of one row of one chunk. It may lie outside the world. */
typedef struct hex_segment {
    int32_t x, y, z; /* of the row's first cell */
    uint32_t cells;
} hex_segment;

typedef HEX_ARRAY(hex_segment) hex_segments;

/* Each runs the statement that follows: for a pointer to each item of an array, or for each direction. */
#define FOR_EACH(type, item, array)                                                   \
    for (type *item = (array).items, /* NOLINT(bugprone-macro-parentheses): a name */ \
             *item##_end = (array).count ? (array).items + (array).count : (item);    \
         (item) != item##_end; (item)++)
#define FOR_DIRECTIONS(direction)                                                      \
    for (int direction = HEX_TO_SIDE; /* NOLINT(bugprone-macro-parentheses): a name */ \
         (direction) <= HEX_TO_DOWN; (direction)++)

static inline int hex_opposite(int direction) {
    if (direction >= HEX_TO_UP) return HEX_TO_UP + HEX_TO_DOWN - direction;
    return direction > HEX_SIDES / 2 ? direction - HEX_SIDES / 2 : direction + HEX_SIDES / 2;
}

static inline hex_point hex_next_to(hex_point at, int direction) { return hex_point_plus(at, hex_toward(direction)); }

static inline hex_segment hex_segment_of(hex_point at) {
    return (hex_segment){at.x & -CHUNK_X, at.y, at.z, 1U << (at.x & (CHUNK_X - 1))};
}

static inline hex_segment hex_segment_with(hex_segment row, uint32_t cells) {
    return (hex_segment){row.x, row.y, row.z, cells};
}

static inline hex_point hex_segment_cell(hex_segment segment, uint32_t bit) {
    return (hex_point){segment.x + (int32_t)bit, segment.y, segment.z};
}

static inline hex_point hex_first_cell(hex_segment segment) {
    return hex_segment_cell(segment, (uint32_t)__builtin_ctz(segment.cells));
}

/* This code is built for any processor, for which the builtin is a call. */
static inline int hex_cell_count(uint32_t cells) {
    cells -= cells >> 1 & 0x55555555;
    cells = (cells & 0x33333333) + (cells >> 2 & 0x33333333);
    return (int)(((cells + (cells >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

/* -1 for a row that is not in the world. The cells past the edge of one that is are HEX_OUTSIDE. */
static inline int32_t hex_segment_chunk(const hex_grid *grid, hex_segment segment) {
    const hex_point first = {segment.x, segment.y, segment.z};
    return hex_grid_holds(grid, first) ? hex_grid_chunk_of(grid, first) : -1;
}

static inline int hex_segment_row(hex_segment segment) {
    return (segment.y & (CHUNK_Y - 1)) * CHUNK_Z + (segment.z & (CHUNK_Z - 1));
}

static inline hex_segment hex_row_segment(hex_point origin, int row, uint32_t cells) {
    return (hex_segment){origin.x, origin.y + row / CHUNK_Z, origin.z + row % CHUNK_Z, cells};
}

/* What a step in a direction adds to a place in a row `z`. */
HEX_INLINE hex_point hex_step_from(int32_t z, int direction) {
    static const int8_t steps[][3] = {{0, 0, 0},   {1, 0, 0},  {0, 0, 1}, {-1, 0, 1}, {-1, 0, 0},
                                      {-1, 0, -1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}};
    const int8_t *step = steps[direction];
    return (hex_point){step[0] + (step[2] & z & 1), step[1], step[2]};
}

/* The cells next to a segment's in a direction: those in the same column of chunks, and the one that is not. Either may
 * be empty. */
HEX_INLINE void hex_shift_segment(hex_segment from, int direction, hex_segment to[2]) {
    const hex_point step = hex_step_from(from.z, direction);
    const int32_t y = from.y + step.y, z = from.z + step.z;
    to[0] = (hex_segment){from.x, y, z, step.x > 0 ? from.cells << 1 : step.x < 0 ? from.cells >> 1 : from.cells};
    to[1] = (hex_segment){from.x + step.x * CHUNK_X, y, z,
                          step.x > 0   ? from.cells >> (CHUNK_X - 1)
                          : step.x < 0 ? from.cells << (CHUNK_X - 1)
                                       : 0};
}

enum { HEX_MOST_NEIGHBOURS = 9 };

/* The cells that touch a segment, but for those in its own row of its own chunk. Returns how many segments they are.
 * The last is above it or below it, as `last` says. */
static inline int hex_neighbours_of(hex_segment from, int last, hex_segment found[HEX_MOST_NEIGHBOURS]) {
    const int32_t rise = last == HEX_TO_UP ? 1 : -1, odd = from.z & 1;
    hex_segment *to = found;
    *to++ = (hex_segment){from.x, from.y - rise, from.z, from.cells};
    for (int32_t z = from.z - 1; z <= from.z + 1; z++) {
        if (from.cells & 1 && (z == from.z || !odd)) *to++ = (hex_segment){from.x - CHUNK_X, from.y, z, 1U << 31};
        if (from.cells >> 31 && (z == from.z || odd)) *to++ = (hex_segment){from.x + CHUNK_X, from.y, z, 1};
        if (z != from.z)
            *to++ = (hex_segment){from.x, from.y, z, from.cells | (odd ? from.cells << 1 : from.cells >> 1)};
    }
    *to++ = (hex_segment){from.x, from.y + rise, from.z, from.cells};
    return (int)(to - found);
}

/* Those in its own row of its own chunk. */
static inline hex_segment hex_row_neighbours(hex_segment from) {
    return hex_segment_with(from, from.cells << 1 | from.cells >> 1);
}

static inline void hex_add_segment(hex_segments *list, hex_segment segment) {
    if (segment.cells) *HEX_PUSH(*list) = segment;
}

HEX_INLINE void hex_add_shifted(hex_segments *list, hex_segment segment, int direction) {
    hex_segment parts[2];
    hex_shift_segment(segment, direction, parts);
    hex_add_segment(list, parts[0]);
    hex_add_segment(list, parts[1]);
}

void hex_append_segments(hex_segments *list, const hex_segment *segments, size_t count);
/* Puts those from `first` on in (y, z, x) order, and joins those of one row. */
void hex_sort_segments(hex_segments *list, size_t first);

/* Both corners are in it. */
typedef struct hex_bounds {
    hex_point low, high;
} hex_bounds;

#define HEX_NO_BOUNDS ((hex_bounds){{INT16_MAX, INT16_MAX, INT16_MAX}, {INT16_MIN, INT16_MIN, INT16_MIN}})
#define HEX_ALL_BOUNDS ((hex_bounds){{INT16_MIN, INT16_MIN, INT16_MIN}, {INT16_MAX, INT16_MAX, INT16_MAX}})

void hex_bounds_join(hex_bounds *bounds, const hex_bounds *more);
void hex_bounds_add(hex_bounds *bounds, hex_segment segment);
hex_bounds hex_bounds_of(const hex_segment *segments, size_t count);

static inline hex_bounds hex_bounds_grown(hex_bounds bounds, int32_t by) {
    return (hex_bounds){{bounds.low.x - by, bounds.low.y - by, bounds.low.z - by},
                        {bounds.high.x + by, bounds.high.y + by, bounds.high.z + by}};
}

static inline bool hex_bounds_meet(const hex_bounds *a, const hex_bounds *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y &&
           a->low.z <= b->high.z && b->low.z <= a->high.z;
}

/* All the cells of a segment's row that are within the bounds. */
static inline uint32_t hex_row_within(const hex_bounds *bounds, hex_segment row) {
    const int32_t first = bounds->low.x - row.x, last = bounds->high.x - row.x;
    if (row.y < bounds->low.y || row.y > bounds->high.y || row.z < bounds->low.z || row.z > bounds->high.z ||
        first >= CHUNK_X || last < 0)
        return 0;
    return UINT32_MAX << HEX_MAX(first, 0) & UINT32_MAX >> HEX_MAX(CHUNK_X - 1 - last, 0);
}

/* A mask for each chunk that has needed one. It is cleared in the time that it took to fill. */
typedef struct hex_sparse_mask {
    hex_grid grid;
    hex_mask **chunks;
    HEX_ARRAY(int32_t) made;
    hex_segments rows; /* each that has had a cell; their own `cells` mean nothing */
} hex_sparse_mask;

void hex_sparse_init(hex_sparse_mask *mask, const hex_grid *grid);
void hex_sparse_finish(hex_sparse_mask *mask);
void hex_sparse_clear(hex_sparse_mask *mask);
/* Cells outside the world's rows are left out. */
void hex_sparse_add(hex_sparse_mask *mask, hex_segment segment);
void hex_sparse_remove(hex_sparse_mask *mask, hex_segment segment);
/* Appends its cells to a list. */
void hex_sparse_list(const hex_sparse_mask *mask, hex_segments *list);

/* All its cells in a segment's row. */
static inline uint32_t hex_sparse_row(const hex_sparse_mask *mask, hex_segment row) {
    const int32_t chunk = hex_segment_chunk(&mask->grid, row);
    return chunk >= 0 && mask->chunks[chunk] ? mask->chunks[chunk]->rows[hex_segment_row(row)] : 0;
}

static inline bool hex_sparse_has(const hex_sparse_mask *mask, hex_point at) {
    const hex_segment cell = hex_segment_of(at);
    return hex_sparse_row(mask, cell) & cell.cells;
}

#endif
