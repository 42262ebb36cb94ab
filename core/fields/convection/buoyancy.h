/* When warm liquid rises. */
#ifndef HEX_FIELDS_CONVECTION_BUOYANCY_H
#define HEX_FIELDS_CONVECTION_BUOYANCY_H

#include "grid/draws.h"
#include "world/registry.h"

/* The excess of heat at which a cell is sure to rise in its turn, if its fluidity is 1. */
enum { FULL_BUOYANCY = 8 };

/* The even layers or the odd ones, as a set: those whose cells can rise on this tick. It is drawn, since a ring of
 * [focus] may step only on even ticks. */
static inline uint32_t hex_convecting_layers(uint64_t seed, uint64_t tick) {
    return 0x5555U << (hex_stream_of(seed, tick, HEX_CONVECTION_SALT).key >> 31);
}

/* `stream` is the tick's, with HEX_CONVECTION_SALT. */
static inline bool hex_is_buoyed(hex_stream stream, hex_point at, int32_t fluidity, int excess) {
    uint32_t word = hex_counter_at(stream, at.x, at);
    HEX_SCRAMBLE_(word, stream.key);
    return (word >> 16) * FULL_BUOYANCY < (uint32_t)(fluidity * (excess < FULL_BUOYANCY ? excess : FULL_BUOYANCY));
}

/* A liquid that lies on a solid which is hot enough to boil it stays there until it is, as a bubble grows on the floor
 * of a pan. Otherwise nothing would boil until all of it was about to. */
static inline bool hex_is_nucleating(const hex_registry *registry, hex_cell liquid, hex_cell floor) {
    const hex_properties *own = &registry->blocks[liquid.block].properties;
    return own->hot_into != HEX_NO_BLOCK && liquid.heat < own->hot_at && floor.heat >= own->hot_at &&
           registry->blocks[floor.block].properties.phase == HEX_SOLID;
}

#endif
