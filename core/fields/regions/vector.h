/* Vectors along the axes of a motion record: toward side 0, toward side 1, and up. */
#ifndef HEX_FIELDS_REGIONS_VECTOR_H
#define HEX_FIELDS_REGIONS_VECTOR_H

#include "base/square_root.h"
#include "grid/motion_record.h"

typedef struct hex_vector {
    int64_t of[HEX_AXES];
} hex_vector;

static inline hex_vector hex_unit_vector(int direction) {
    const hex_offset way = hex_toward(direction);
    return (hex_vector){{hex_offset_q(way), hex_offset_r(way), hex_offset_up(way)}};
}

/* Twice the part of a vector that lies along a direction, which is a whole number. */
static inline int64_t hex_twice_along(hex_vector vector, int direction) {
    const hex_vector unit = hex_unit_vector(direction);
    return vector.of[HEX_Q] * (2 * unit.of[HEX_Q] + unit.of[HEX_R]) +
           vector.of[HEX_R] * (unit.of[HEX_Q] + 2 * unit.of[HEX_R]) + 2 * vector.of[HEX_Y] * unit.of[HEX_Y];
}

static inline void hex_add_along(hex_vector *vector, int direction, int64_t length) {
    const hex_vector unit = hex_unit_vector(direction);
    for (int axis = 0; axis < HEX_AXES; axis++) vector->of[axis] += unit.of[axis] * length;
}

/* The level part's. Its members must be under 2^30. */
static inline int64_t hex_level_length(hex_vector vector) {
    const int64_t q = vector.of[HEX_Q], r = vector.of[HEX_R];
    return q || r ? hex_square_root(q * q + q * r + r * r) : 0;
}

#endif
