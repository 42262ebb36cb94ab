/* How far from its place a cell is drawn, by its motion record (grid/motion_record.h). */
#ifndef HEX_VIEWER_MODEL_CELL_SHIFT_H
#define HEX_VIEWER_MODEL_CELL_SHIFT_H

#include "model/replica.h"
#include "model/row_spacing.h"

enum { HEX_SENT_SHIFT_STEPS = 128 }; /* in a cell */

/* All zero is a cell with no record. */
typedef union hex_shift {
    struct {
        int8_t q, up, r; /* toward side 0, upward, and toward side 1 */
        int8_t moves;    /* 1 for the cell with the record; 0 for a liquid's corner that only follows it */
    };
    uint32_t bits;
} hex_shift;

static inline bool hex_may_have_motion(const hex_chunk *chunk) {
    return chunk->planes[HEX_PLANE_MOTION] || chunk->fill[HEX_PLANE_MOTION];
}

static inline hex_shift hex_shift_in(const hex_chunk *chunk, int cell) {
    if (!hex_chunk_byte(chunk, HEX_PLANE_MOTION, cell)) return (hex_shift){.bits = 0};
    return (hex_shift){.q = (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SHIFT_Q, cell),
                       .up = (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SHIFT_UP, cell),
                       .r = (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SHIFT_R, cell),
                       .moves = 1};
}

static inline hex_shift hex_shift_at(const hex_replica *replica, hex_point at) {
    if (!hex_grid_holds(&replica->grid, at)) return (hex_shift){.bits = 0};
    return hex_shift_in(&replica->chunks[hex_grid_chunk_of(&replica->grid, at)], hex_wrapped_index(at));
}

/* Moves a place in the world. */
static inline void hex_add_shift(double place[3], hex_shift shift) {
    place[0] += (shift.q + shift.r / 2.0) / HEX_SENT_SHIFT_STEPS;
    place[1] += (double)shift.up / HEX_SENT_SHIFT_STEPS;
    place[2] += shift.r * (double)HEX_ROW_SPACING / HEX_SENT_SHIFT_STEPS;
}

#endif
