/* The arithmetic of circles and spans. It is on integers, so that the daemon and a client agree on every stack. */
#include "wire/region.h"

#include "base/memory.h"

int64_t hex_circle_gap(const hex_circle *circle, int32_t x, int32_t z) {
    const int64_t across = (int64_t)x - circle->x, rows = (int64_t)z - circle->z;
    return across * across + rows * rows * 3 / 4;
}

int64_t hex_circle_stack_gap(const hex_circle *circle, const hex_grid *grid, int32_t stack) {
    const hex_point first = hex_grid_origin(grid, stack);
    return hex_circle_gap(circle, HEX_CLAMP(circle->x, first.x, first.x + CHUNK_X - 1),
                          HEX_CLAMP(circle->z, first.z, first.z + CHUNK_Z - 1));
}

hex_span hex_circle_span(const hex_circle *circle, const hex_grid *grid) {
    const int32_t rows = circle->radius * 7 / 6 + 1;
    return (hex_span){HEX_MAX(circle->x - circle->radius, 0) / CHUNK_X, HEX_MAX(circle->z - rows, 0) / CHUNK_Z,
                      HEX_MIN(HEX_MAX(circle->x + circle->radius + CHUNK_X, 0) / CHUNK_X, grid->chunks.x),
                      HEX_MIN(HEX_MAX(circle->z + rows + CHUNK_Z, 0) / CHUNK_Z, grid->chunks.z)};
}

static bool is_empty(const hex_span *span) { return span->x >= span->end_x || span->z >= span->end_z; }

hex_span hex_span_with(hex_span span, const hex_grid *grid, int32_t stack) {
    const hex_point at = hex_grid_place(grid, stack);
    if (is_empty(&span)) return (hex_span){at.x, at.z, at.x + 1, at.z + 1};
    return (hex_span){HEX_MIN(span.x, at.x), HEX_MIN(span.z, at.z), HEX_MAX(span.end_x, at.x + 1),
                      HEX_MAX(span.end_z, at.z + 1)};
}

int32_t hex_span_next(const hex_span *span, const hex_grid *grid, int32_t chunk) {
    if (is_empty(span)) return grid->count;
    if (chunk < 0) return span->z * grid->chunks.x + span->x;
    if (chunk % grid->chunks.x + 1 < span->end_x) return chunk + 1;
    const hex_point at = hex_grid_place(grid, chunk);
    if (at.z + 1 < span->end_z) return hex_grid_index(grid, (hex_point){span->x, at.y, at.z + 1});
    return at.y + 1 < grid->chunks.y ? hex_grid_index(grid, (hex_point){span->x, at.y + 1, span->z}) : grid->count;
}
