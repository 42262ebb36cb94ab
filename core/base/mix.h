/* Integer hashing, from which every seeded choice is made. Changing it changes every world. */
#ifndef HEX_BASE_MIX_H
#define HEX_BASE_MIX_H

#include <stdint.h>

/* Folds a value into a hash. The constants are those of the public-domain SplitMix64. */
static inline uint64_t hex_mix(uint64_t hash, uint64_t value) {
    uint64_t bits = hash + (value + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

#endif
