/* The square root of a whole number. */
#ifndef HEX_BASE_SQUARE_ROOT_H
#define HEX_BASE_SQUARE_ROOT_H

#include <math.h>
#include <stdint.h>

/* Rounded down. The floating-point root is only a first guess, so the result does not depend on how it rounds. */
static inline int64_t hex_square_root(int64_t value) {
    if (value <= 0) return 0;
    int64_t root = (int64_t)sqrt((double)value);
    while (root * root > value) root--;
    while ((root + 1) * (root + 1) <= value) root++;
    return root;
}

#endif
