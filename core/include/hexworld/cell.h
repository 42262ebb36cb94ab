/* The cell, and the ways from one cell to another. Part of <hexworld/plugin.h>. */
#ifndef HEXWORLD_CELL_H
#define HEXWORLD_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "hexworld needs a little-endian machine"
#endif

#define HEX_INLINE static inline __attribute__((always_inline, unused))

/* The only blocks that a rule may spell. Every other id comes from a parameter or from a cell. */
enum {
    HEX_AIR = 0,
    HEX_OUTSIDE = 255,  /* what lies beyond the world's edge: a solid that never changes */
    HEX_NO_BLOCK = 4095 /* the value of a block parameter whose block is not loaded */
};

enum { HEX_MAX_RATIO = 15, HEX_MAX_STRESS = 63, HEX_MAX_HEAT = 63, HEX_AMBIENT_HEAT = 20, HEX_MAX_REACH = 4 };

/* The stored stress of a liquid that flows. With a direction, it is the speed at which the flow threw the cell, in
 * sixteenths of a cell a tick. HEX_HELD, on a cell over a gas, asks the flow to let it out by the head above it. */
enum { HEX_THROW_STEPS = 16, HEX_HELD = HEX_MAX_STRESS };

/* Directions: none, the six sides in rotation (side 0 points along +x, side 1 turns toward +z), up and down. */
enum { HEX_SIDES = 6, HEX_STILL = 0, HEX_TO_SIDE = 1, HEX_TO_UP = 7, HEX_TO_DOWN = 8 };

/* All of a cell travels with it. Change a copy of a cell rather than build one, so that the other members are kept.
 * Members wrap around as their C types do. When a cell is written, stress and heat are then cut to their ranges, and
 * an impurity without a ratio, or a ratio without an impurity, is dropped. */
typedef struct hex_cell {
    uint16_t block;
    uint8_t impurity : 4; /* 0 is none */
    uint8_t ratio : 4;    /* how much of it the cell holds: up to HEX_MAX_RATIO */
    int8_t stress;        /* 0 to HEX_MAX_STRESS; only what a rule stored: see hex_stress for a liquid's */
    int8_t heat;          /* 0 to HEX_MAX_HEAT */
    uint8_t direction;    /* of its last move: HEX_STILL, HEX_TO_SIDE + side, HEX_TO_UP or HEX_TO_DOWN */
    uint8_t state;        /* for the rules of its block: an age, a fuse, a heading */
    int8_t spare;         /* latent heat: taken in toward melting or boiling, or below 0 given off toward the reverse */
} hex_cell;

HEX_INLINE uint64_t hex_cell_bits(hex_cell cell) {
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

HEX_INLINE hex_cell hex_cell_from_bits(uint64_t bits) {
    hex_cell cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

/* The way from one cell to another, the same on even and odd rows. Offsets add and scale:
 * `2 * hex_side(3) + HEX_DOWN` is two cells toward side 3 and one down. */
typedef int32_t hex_offset;

/* `q` steps toward side 0, `r` steps toward side 1 and `up` steps up; each from -511 to 511. */
#define HEX_OFFSET(q, r, up) ((hex_offset)((q) + (r)*1024 + (up)*1024 * 1024))
#define HEX_HERE HEX_OFFSET(0, 0, 0)
#define HEX_UP HEX_OFFSET(0, 0, 1)
#define HEX_DOWN HEX_OFFSET(0, 0, -1)

HEX_INLINE int hex_offset_part_(hex_offset at, int shift) {
    return (int)(((uint32_t)at + (uint32_t)HEX_OFFSET(512, 512, 512)) >> shift & 1023) - 512;
}

HEX_INLINE int hex_offset_q(hex_offset at) { return hex_offset_part_(at, 0); }
HEX_INLINE int hex_offset_r(hex_offset at) { return hex_offset_part_(at, 10); }
HEX_INLINE int hex_offset_up(hex_offset at) { return hex_offset_part_(at, 20); }

/* The least reach that holds the offset: its steps sideways or its steps up or down, whichever are more. */
HEX_INLINE int hex_distance(hex_offset at) {
    int q = hex_offset_q(at), r = hex_offset_r(at), up = __builtin_abs(hex_offset_up(at));
    int sideways = (__builtin_abs(q) + __builtin_abs(r) + __builtin_abs(q + r)) / 2;
    return sideways > up ? sideways : up;
}

/* One step in a direction. HEX_STILL, and anything that is no direction, gives HEX_HERE. */
HEX_INLINE hex_offset hex_toward(int direction) {
    static const hex_offset steps[] = {HEX_HERE,
                                       HEX_OFFSET(1, 0, 0),
                                       HEX_OFFSET(0, 1, 0),
                                       HEX_OFFSET(-1, 1, 0),
                                       HEX_OFFSET(-1, 0, 0),
                                       HEX_OFFSET(0, -1, 0),
                                       HEX_OFFSET(1, -1, 0),
                                       HEX_UP,
                                       HEX_DOWN};
    return (unsigned)direction <= HEX_TO_DOWN ? steps[direction] : HEX_HERE;
}

/* The neighbour on a side. Sides wrap around, so `side + 3` is the opposite one and `side - 1` the one before. */
HEX_INLINE hex_offset hex_side(int side) {
    if ((unsigned)side >= HEX_SIDES) side = (side % HEX_SIDES + HEX_SIDES) % HEX_SIDES;
    return hex_toward(HEX_TO_SIDE + side);
}

/* A place in the world. `y` is up, and odd `z` rows sit half a cell further along +x. */
typedef struct hex_point {
    int32_t x, y, z;
} hex_point;

HEX_INLINE hex_point hex_point_plus(hex_point from, hex_offset by) {
    hex_point to = {from.x + hex_offset_q(by), from.y + hex_offset_up(by), from.z + hex_offset_r(by)};
    to.x += (to.z >> 1) - (from.z >> 1);
    return to;
}

#endif
