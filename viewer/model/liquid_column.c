/* Walks up and down one shaft of cells, to find a column's ends and its record. */
#include "model/liquid_column.h"

#include "base/memory.h"
#include "grid/surface.h"
#include "model/cell_shift.h"

enum { STRAY = 2 };                         /* how many cells from its column's top a record may lie */
enum { LEAST_DEPTH = HEX_FINE_STEPS / 16 }; /* of a column that has a cell */
enum { SPLASH_REACH = 3 };                  /* how far over a column a falling cell counts as striking it */

/* The cells at one x and z. */
typedef struct shaft {
    const hex_replica *replica;
    const hex_chunk *lowest;
    size_t stride;
    int cell;
} shaft;

static shaft shaft_at(const hex_replica *replica, hex_point at) {
    at.y = 0;
    return (shaft){replica, &replica->chunks[hex_grid_chunk_of(&replica->grid, at)],
                   (size_t)hex_stack_count(&replica->grid), hex_wrapped_index(at)};
}

static inline bool holds(const shaft *cells, int32_t y) { return (uint32_t)y < (uint32_t)cells->replica->grid.size.y; }
static inline const hex_chunk *chunk_at(const shaft *cells, int32_t y) {
    return cells->lowest + (uint32_t)y / CHUNK_Y * cells->stride;
}
static inline int index_at(const shaft *cells, int32_t y) { return cells->cell + (y & (CHUNK_Y - 1)) * CHUNK_LAYER; }

static inline uint8_t byte_at(const shaft *cells, int plane, int32_t y) {
    return holds(cells, y) ? hex_chunk_byte(chunk_at(cells, y), plane, index_at(cells, y)) : 0;
}

static inline uint16_t block_at(const shaft *cells, int32_t y) {
    return holds(cells, y) ? hex_chunk_block(chunk_at(cells, y), index_at(cells, y)) & HEX_NO_BLOCK : HEX_OUTSIDE;
}

static inline bool is_gas(const shaft *cells, int32_t y) {
    const uint16_t block = block_at(cells, y);
    return block == HEX_AIR || cells->replica->looks[block].gas;
}

static inline bool is_liquid(const shaft *cells, int32_t y) { return cells->replica->looks[block_at(cells, y)].liquid; }
static inline int mark_at(const shaft *cells, int32_t y) {
    return byte_at(cells, HEX_PLANE_LIQUID, y) & HEX_LIQUID_MARK;
}

static bool is_headroom(const shaft *cells, int32_t y) {
    return is_gas(cells, y) || (is_liquid(cells, y) && byte_at(cells, HEX_PLANE_DIRECTION, y));
}

bool hex_is_headroom(const hex_replica *replica, hex_point at) {
    if (!hex_grid_holds(&replica->grid, at)) return false;
    const shaft cells = shaft_at(replica, at);
    return is_headroom(&cells, at.y);
}

/* Finds the ends of the first run of liquid that is not airborne, from `y` down; or else the floor. */
static void find_cells(const shaft *cells, int32_t y, hex_liquid_column *column) {
    for (;; y = column->floor - 1) {
        while (is_gas(cells, y)) y--;
        column->floor = column->top = y + 1;
        if (!is_liquid(cells, y)) return;
        const uint16_t block = block_at(cells, y);
        while (block_at(cells, column->floor - 1) == block) column->floor--;
        while (block_at(cells, column->top) == block) column->top++;
        while (column->top > column->floor && !mark_at(cells, column->top) &&
               byte_at(cells, HEX_PLANE_DIRECTION, column->top - 1))
            column->top--;
        if (column->top > column->floor) column->block = block;
        if (column->block || !is_gas(cells, column->floor - 1)) return;
    }
}

/* Its height, or -1. */
static int32_t find_record(const shaft *cells, const hex_liquid_column *column) {
    const int own = cells->replica->marks[column->block];
    for (int32_t y = column->top; y <= column->top + STRAY && is_headroom(cells, y); y++)
        if (mark_at(cells, y) && (!column->block || mark_at(cells, y) == own)) return y;
    for (int32_t y = column->top - 1; y >= HEX_MAX(column->floor, column->top - STRAY); y--)
        if (mark_at(cells, y) && mark_at(cells, y) == own) return y;
    return -1;
}

static void read_record(const shaft *cells, int32_t y, hex_liquid_column *column) {
    const int32_t floor = column->floor * HEX_FINE_STEPS, least = column->block ? LEAST_DEPTH : 0;
    int32_t surface =
        column->surface + (int8_t)byte_at(cells, HEX_PLANE_SURFACE, y) * (HEX_FINE_STEPS / HEX_SURFACE_STEPS);
    for (int32_t over = column->top; over * HEX_FINE_STEPS < surface; over++)
        if (!is_headroom(cells, over)) surface = over * HEX_FINE_STEPS;
    if (!column->block && surface > floor) column->block = cells->replica->marked[mark_at(cells, y)];
    if (!column->block) return;
    column->recorded = true;
    column->surface = HEX_MAX(surface, floor + least);
    const float toward_0 = (float)(int8_t)byte_at(cells, HEX_PLANE_FLOW_0, y) / HEX_SURFACE_STEPS,
                toward_1 = (float)(int8_t)byte_at(cells, HEX_PLANE_FLOW_1, y) / HEX_SURFACE_STEPS;
    column->current[0] = toward_0;
    column->current[1] = (toward_1 - toward_0 / 2) / HEX_ROW_SPACING;
    for (int32_t over = column->top; over < column->top + SPLASH_REACH; over++)
        column->struck |= block_at(cells, over) == column->block && byte_at(cells, HEX_PLANE_DIRECTION, over);
}

/* Whether what lies on a column is a film of another liquid. */
static bool bears_film(const shaft *cells, const hex_liquid_column *column) {
    const int mark = mark_at(cells, column->top);
    return mark && mark != cells->replica->marks[column->block] &&
           (int8_t)byte_at(cells, HEX_PLANE_SURFACE, column->top) > 0;
}

bool hex_liquid_column_at(const hex_replica *replica, hex_point at, hex_liquid_column *column) {
    if (!hex_grid_holds(&replica->grid, at)) return false;
    const shaft cells = shaft_at(replica, at);
    if (!is_gas(&cells, at.y) && !is_liquid(&cells, at.y)) return false;
    *column = (hex_liquid_column){.x = at.x, .z = at.z};
    find_cells(&cells, at.y, column);
    if (at.y >= column->top && bears_film(&cells, column)) {
        column->floor = column->top;
        column->block = HEX_AIR;
    }
    column->surface = column->top * HEX_FINE_STEPS;
    if (byte_at(&cells, HEX_PLANE_MOTION, column->floor - 1))
        column->lift =
            (int8_t)byte_at(&cells, HEX_PLANE_SHIFT_UP, column->floor - 1) * (HEX_FINE_STEPS / HEX_SENT_SHIFT_STEPS);
    column->impurity = byte_at(&cells, HEX_PLANE_IMPURITY, column->top - 1);
    column->state = byte_at(&cells, HEX_PLANE_STATE, column->top - 1);
    column->heat = byte_at(&cells, HEX_PLANE_HEAT, column->top - 1);
    const int32_t record = find_record(&cells, column);
    if (record >= 0) read_record(&cells, record, column);
    return column->recorded || !holds(&cells, column->top) || is_headroom(&cells, column->top);
}
