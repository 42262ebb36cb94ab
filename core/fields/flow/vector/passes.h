/* What the flow's vector passes share. Include it first. */
#ifndef HEX_FIELDS_FLOW_VECTOR_PASSES_H
#define HEX_FIELDS_FLOW_VECTOR_PASSES_H

#include "fields/flow/vector/fixed.h"
/* The width of vectors is now set. */
#include "fields/flow/flow.h"

enum { ALL_WORDS = (1 << WORDS) - 1 };

HEX_INLINE ints has(ints traits, int32_t any) { return (traits & any) != 0; }

/* A member of each lane's liquid. Unless they are mixed, every lane has the sole one. */
#define OF_LIQUIDS(flow, member, liquid, mixed) \
    of_liquids(&(flow)->liquids[0].member, (flow)->sole_liquid, liquid, mixed)

HEX_INLINE ints of_liquids(const int32_t *first, int sole, ints liquid, bool mixed) {
    const ptrdiff_t stride = sizeof(hex_flowing_liquid);
    ints found = ints_of(*(const int32_t *)((const char *)first + sole * stride));
    for (int lane = 0; mixed && lane < WORDS; lane++)
        found[lane] = *(const int32_t *)((const char *)first + liquid[lane] * stride);
    return found;
}

void ISA(hex_scan_tile)(const hex_flow *flow, hex_flow_tile *tile, hex_flow_scratch *scratch);
void ISA(hex_transfer_cells)(const hex_flow *flow, hex_flow_tile *tile);
void ISA(hex_store_tile)(const hex_flow *flow, hex_flow_tile *tile);

#endif
