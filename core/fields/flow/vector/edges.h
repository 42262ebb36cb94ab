/* What crosses the edges between two vectors of columns in one step of the solver.
 *
 * Depths at an edge count from its sill (hydrostatic reconstruction), so still water on any bed stays still. The flux
 * is Rusanov's, with only as much diffusion of long waves as the time step needs. */
#ifndef HEX_FIELDS_FLOW_VECTOR_EDGES_H
#define HEX_FIELDS_FLOW_VECTOR_EDGES_H

#include "fields/flow/vector/passes.h"

enum {
    LEVEL_ENOUGH = FINE_CELL / 512,    /* a lesser step drives nothing, so that a surface comes exactly to rest */
    LEAST_FLUX = LEVEL_ENOUGH / 8,     /* of any greater step, so that the end does not drag on */
    WETTING_DEPTH = FINE_CELL / 5,     /* less stops at dry ground or a pool's rim, as a puddle's edge does */
    TOP_SPEED = 2 * SOLVER_SPEED - 32, /* at which a step could empty a column */
    LEAST_DIFFUSION = SOLVER_SPEED / 32,
    /* These keep the products within 32 bits: a depth that is a factor loses so many, and steps are limited. */
    COARSE_BITS = 7,
    FLUX_BITS = SPEED_BITS - COARSE_BITS - 1,
    MOST_STEP = 32 * FINE_CELL,
    MOST_RISE = 14 * FINE_CELL,
    PUSH_BITS = 11
};

typedef struct columns {
    ints floor, ceiling, traits, depth, level, speeds[3], liquid;
} columns;

/* What their sides add up to. */
typedef struct sums {
    ints outflow, pushes[3], liquid;
    products carried[2];
    ints openings;
    ints crossed, waiting; /* 0 where nothing has, or would have */
} sums;

/* Not `{0}`, which GCC turns into a slow string instruction. */
HEX_INLINE sums no_sums(void) {
    const ints none = {0};
    return (sums){none, {none, none, none}, none, {times(none, none), times(none, none)}, none, none, none};
}

HEX_INLINE int beside(int at, int z, int side) {
    return at + (side == 0   ? 1
                 : side == 3 ? -1
                             : (side < 3 ? SHEET_ROW : -SHEET_ROW) + (z & 1) - (side == 2 || side == 4));
}

/* The opening between two vectors of columns. The pairs are for this one and for the other. */
typedef struct opening {
    ints sill, lintel, depths[2];
    ints is_open, takes[2]; /* one that does not take lies under a brink */
} opening;

/* Whether liquid that would leave `giver` is held back: by a rim, a dry floor or a wet ceiling. */
HEX_INLINE ints is_held_back(const columns *giver, const columns *taker, const opening *way, int end) {
    const ints dry = (taker->depth == 0) & (taker->floor >= giver->floor) & way->takes[!end];
    const ints full = (giver->level == giver->ceiling) & (giver->ceiling <= taker->ceiling);
    const ints rim = taker->floor > giver->floor;
    return (giver->level > taker->level) &
           (((rim | dry) & (way->depths[end] < WETTING_DEPTH)) | (full & (taker->level > way->lintel - WETTING_DEPTH)));
}

HEX_INLINE opening opening_of(const columns *own, const columns *other, bool mixed) {
    opening way = {.sill = most(own->floor, other->floor), .lintel = least(own->ceiling, other->ceiling)};
    const ints lower = least(own->level, other->level), higher = most(own->level, other->level);
    /* Another liquid's cells are a wall, or the foot of a brink. Its film is taken over, as that has no cells to mix.
     */
    const ints unlike =
        mixed ? has(own->traits | other->traits, OVER_LAYER) |
                    ((own->liquid != other->liquid) &
                     has((own->traits & (own->level <= other->level)) | (other->traits & (other->level <= own->level)),
                         HAS_CELLS))
              : (ints){0};
    const ints is_brink = (way.sill >= lower) | (least(higher, way.lintel) > lower + BRINK_DROP);
    way.sill = pick(unlike, most(way.sill, lower), way.sill);
    const columns *const ends[2] = {own, other};
    way.is_open = (way.lintel > way.sill) & (lower < way.lintel) & (higher > way.sill);
    way.is_open &= ~unlike | is_brink;
    for (int end = 0; end < 2; end++) {
        way.depths[end] = most(least(ends[end]->level, way.lintel) - way.sill, (ints){0});
        way.takes[end] = (ends[end]->level + BRINK_DROP >= way.sill) & ~unlike & ~has(ends[end]->traits, DRAINING);
    }
    for (int end = 0; end < 2; end++) {
        way.is_open &= ~is_held_back(ends[end], ends[!end], &way, end);
        way.is_open &= ~(has(ends[end]->traits, UNDER_LIQUID) & (higher >= ends[end]->ceiling));
        way.is_open &= ~(has(ends[end]->traits, HANGING) & (way.depths[!end] == 0));
        /* A full one gives only where gas can reach its top, and not over a brink. Elsewhere it spouts, as a conduit.
         */
        way.is_open &= ~(has(ends[end]->traits, FULL) & (ends[end]->level > ends[!end]->level) &
                         ((ends[!end]->level + BRINK_DROP < way.sill) | (ends[end]->ceiling > way.lintel)));
    }
    return way;
}

HEX_INLINE ints coarse(ints depth) { return (depth + (1 << (COARSE_BITS - 1))) >> COARSE_BITS; }

/* It is up to twice as much in deep water, which keeps a drip from stirring a whole lake. */
HEX_INLINE ints level_enough(ints coarse_depth, ints least_step) {
    return least_step + least(coarse_depth >> 5, least_step);
}

/* Returns what leaves by the side. */
HEX_INLINE ints add_side(const hex_flow *flow, const columns *own, const columns *other, int side, bool mixed,
                         sums *sum) {
    const opening way = opening_of(own, other, mixed);
    if (!lanes_in(way.is_open)) return (ints){0};
    const int axis = side % 3, sign = side < 3 ? 1 : -1;
    const ints rise = within(most(other->level, way.sill) - most(own->level, way.sill), MOST_RISE);
    const ints sloped = way.is_open & (magnitude(rise) >
                                       level_enough(coarse(most(way.depths[0], way.depths[1])), ints_of(LEVEL_ENOUGH)));
    const ints step = within(way.depths[1] - way.depths[0], MOST_STEP) & sloped;

    /* Where one side stands over the lintel, its head presses liquid through by diffusion alone. */
    const ints is_drowned = most(own->level, other->level) > way.lintel;
    const ints near = coarse(least(way.depths[0], ints_of(flow->deepest))) & ~is_drowned;
    const ints far = coarse(least(way.depths[1], ints_of(flow->deepest))) & ~is_drowned;
    const ints head = pick(is_drowned, coarse(16 * least(magnitude(rise), ints_of(4 * FINE_CELL))), most(near, far));
    const ints rate = OF_LIQUIDS(flow, diffusion, pick(rise > 0, other->liquid, own->liquid), mixed);
    const ints speed = most(magnitude(own->speeds[axis]), magnitude(other->speeds[axis]));
    const ints diffusion = least((head * rate >> (16 - COARSE_BITS)) + LEAST_DIFFUSION + speed, ints_of(TOP_SPEED));

    /* It is rounded along the axis, so that both ends find the same. */
    const ints along = (near * own->speeds[axis] >> 1) + (far * other->speeds[axis] >> 1) -
                       ((diffusion >> (COARSE_BITS - 1)) * (sign * step) >> 2);
    const ints wanted = sign * ((along + (1 << (FLUX_BITS - 1))) >> FLUX_BITS) - within(step, LEAST_FLUX);
    ints flux = least(most(wanted, (own->level - own->ceiling + 1) >> 1), (other->ceiling - other->level) >> 1);
    flux = least(most(flux, -way.depths[1]), way.depths[0]) & way.is_open;

    const ints put_off = has(own->traits | other->traits, PUT_OFF), goes = way.is_open & ~put_off;
    sum->waiting |= put_off & flux;
    flux &= ~put_off;
    sum->crossed |= flux;
    sum->openings -= way.is_open;
    sum->outflow += flux & (way.takes[0] | (flux > 0));
    if (mixed) sum->liquid = most(sum->liquid, other->liquid & way.takes[0] & (flux < 0));

    /* A step down of up to a cell is a slope to run down. A push that moves nothing would make energy, but climbing is
     * never free. */
    const ints fall = least(most(way.sill - other->level, (ints){0}), ints_of(FINE_CELL)) & way.takes[1];
    const ints climbs = with_sign(rise, sign * own->speeds[axis]) > 0;
    const ints push = near * (sign * (rise - fall) & ((sloped & (flux == wanted)) | climbs) & goes);
    sum->pushes[axis] -= push >> (PUSH_BITS - COARSE_BITS);
    const ints inflow = far * ((diffusion - sign * other->speeds[axis]) >> 1) >> FLUX_BITS & goes & way.takes[0];
    for (int i = 0; i < 2; i++)
        sum->carried[i] = plus(sum->carried[i], times(inflow, other->speeds[i] - own->speeds[i]));
    return flux;
}

#endif
