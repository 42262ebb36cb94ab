/* The motion record: the velocity of a cell that a field moves, and how far it is from the middle of its place.
 *
 * A thrown cell has one, and so has each outer cell of a rigid piece that has ever moved, and each that the piece
 * carries. A record stays in its place when something else moves the cell, so its field clears one that has lost its
 * cell. Vectors have the axes of HEX_OFFSET: toward side 0, toward side 1, and up. */
#ifndef HEX_GRID_MOTION_RECORD_H
#define HEX_GRID_MOTION_RECORD_H

#include "grid/chunk.h"

enum { HEX_Q, HEX_R, HEX_Y, HEX_AXES };

enum {
    HEX_SPEED_STEPS = 2048, /* in a cell a tick */
    HEX_MOST_SPEED = 4 * HEX_SPEED_STEPS - 1,
    HEX_SHIFT_STEPS = 512, /* in a cell. The sent planes are signed, and have a quarter as many */
    HEX_MOST_SHIFT = HEX_SHIFT_STEPS - 1,
    HEX_MOTION_PLANES = (2 << HEX_PLANE_FINE_UP) - (1 << HEX_PLANE_MOTION)
};

/* All zero is no record. */
typedef struct hex_motion_record {
    int32_t kind; /* HEX_THROWN and so on */
    int32_t speeds[HEX_AXES], shifts[HEX_AXES];
} hex_motion_record;

/* An axis's fine plane has the low six bits of its speed, above the low two of its shift. */
static inline hex_motion_record hex_read_motion(const hex_chunk *chunk, int index) {
    hex_motion_record record = {.kind = hex_chunk_byte(chunk, HEX_PLANE_MOTION, index)};
    for (int axis = 0; record.kind && axis < HEX_AXES; axis++) {
        const int fine = hex_chunk_byte(chunk, HEX_PLANE_FINE_Q + axis, index);
        record.speeds[axis] = (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SPEED_Q + axis, index) * 64 + (fine >> 2);
        record.shifts[axis] = (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SHIFT_Q + axis, index) * 4 + (fine & 3);
    }
    return record;
}

static inline bool hex_put_motion_byte(hex_chunk *chunk, int plane, int index, int32_t value) {
    if (hex_chunk_byte(chunk, plane, index) == (uint8_t)value) return false;
    hex_chunk_open_plane(chunk, plane)[index] = (uint8_t)value;
    return true;
}

/* Its members must be within the limits above. Returns whether anything has changed. */
static inline bool hex_write_motion(hex_chunk *chunk, int index, const hex_motion_record *record) {
    bool changed = hex_put_motion_byte(chunk, HEX_PLANE_MOTION, index, record->kind);
    for (int axis = 0; axis < HEX_AXES; axis++) {
        const int32_t speed = record->speeds[axis], shift = record->shifts[axis];
        changed |= hex_put_motion_byte(chunk, HEX_PLANE_SPEED_Q + axis, index, speed >> 6);
        changed |= hex_put_motion_byte(chunk, HEX_PLANE_SHIFT_Q + axis, index, shift >> 2);
        changed |= hex_put_motion_byte(chunk, HEX_PLANE_FINE_Q + axis, index, (speed & 63) << 2 | (shift & 3));
    }
    return changed;
}

#endif
