/* Integer arithmetic on the vectors of a motion record. It rounds alike on both sides of 0, to favour no direction. */
#ifndef HEX_FIELDS_BALLISTICS_VECTORS_H
#define HEX_FIELDS_BALLISTICS_VECTORS_H

#include "base/memory.h"
#include "grid/motion_record.h"

static inline int32_t hex_rounded_quotient(int64_t dividend, int64_t divisor) {
    return (int32_t)((dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor);
}

/* Rounded down. */
static inline int64_t hex_length_of(const int32_t vector[HEX_AXES]) {
    const int64_t q = vector[HEX_Q], r = vector[HEX_R], up = vector[HEX_Y];
    const uint64_t square = (uint64_t)(q * q + q * r + r * r) + (uint64_t)(up * up);
    if (!q && !r) return up < 0 ? -up : up;
    uint64_t root = 0;
    for (uint64_t bit = 1ULL << (63 - __builtin_clzll(square)) / 2; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= square) root |= bit;
    return (int64_t)root;
}

/* Multiplies the first so many members by a ratio. */
static inline void hex_scale(int32_t *vector, int axes, int64_t numerator, int64_t denominator) {
    for (int axis = 0; axis < axes; axis++) vector[axis] = hex_rounded_quotient(vector[axis] * numerator, denominator);
}

/* Twice its component along a step to a neighbour. */
static inline int32_t hex_twice_toward(const int32_t vector[HEX_AXES], hex_offset step) {
    const int q = hex_offset_q(step), r = hex_offset_r(step);
    return vector[HEX_Q] * (2 * q + r) + vector[HEX_R] * (q + 2 * r) + vector[HEX_Y] * 2 * hex_offset_up(step);
}

#endif
