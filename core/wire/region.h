/* A part of the world as seen from above, in stacks: a stack is all the chunks over one of the lowest layer, and has
 * that one's number. */
#ifndef HEX_WIRE_REGION_H
#define HEX_WIRE_REGION_H

#include "grid/chunk.h"

/* No two cells of a world are farther apart than this along the ground. */
enum { HEX_FARTHEST = 2 * HEX_MAX_SIDE };

/* What lies within `radius` of a column of cells. The radius is in a cell's widths, of which rows are √3/2 apart. */
typedef struct hex_circle {
    int32_t x, z, radius;
} hex_circle;

/* A rectangle of stacks. The ends are left out, and all zero is empty. */
typedef struct hex_span {
    int32_t x, z, end_x, end_z;
} hex_span;

static inline int32_t hex_stack_count(const hex_grid *grid) { return grid->chunks.x * grid->chunks.z; }
static inline int32_t hex_stack_of(const hex_grid *grid, int32_t chunk) { return chunk % hex_stack_count(grid); }
static inline hex_span hex_whole_span(const hex_grid *grid) { return (hex_span){0, 0, grid->chunks.x, grid->chunks.z}; }

/* The square of the distance from the circle's middle to a column, and to the nearest column of a stack. */
int64_t hex_circle_gap(const hex_circle *circle, int32_t x, int32_t z);
int64_t hex_circle_stack_gap(const hex_circle *circle, const hex_grid *grid, int32_t stack);

static inline bool hex_circle_touches(const hex_circle *circle, const hex_grid *grid, int32_t stack) {
    return hex_circle_stack_gap(circle, grid, stack) <= (int64_t)circle->radius * circle->radius;
}

/* Holds all the stacks that the circle touches. */
hex_span hex_circle_span(const hex_circle *circle, const hex_grid *grid);
hex_span hex_span_with(hex_span span, const hex_grid *grid, int32_t stack);

static inline bool hex_span_holds(const hex_span *span, const hex_grid *grid, int32_t chunk) {
    const hex_point at = hex_grid_place(grid, chunk);
    return at.x >= span->x && at.x < span->end_x && at.z >= span->z && at.z < span->end_z;
}

/* The span's chunk with the next higher number, or `grid->count` after the last. Give -1 for the first. */
int32_t hex_span_next(const hex_span *span, const hex_grid *grid, int32_t chunk);

/* NOLINTBEGIN(bugprone-macro-parentheses): names */
#define FOR_SPAN(chunk, span, grid, end) \
    for (int32_t chunk = hex_span_next(span, grid, -1); chunk < (end); chunk = hex_span_next(span, grid, chunk))
/* These run the statement that follows for each chunk, or each stack, of a span. */
#define FOR_CHUNKS(chunk, span, grid) FOR_SPAN (chunk, span, grid, (grid)->count)
#define FOR_STACKS(stack, span, grid) FOR_SPAN (stack, span, grid, hex_stack_count(grid))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
