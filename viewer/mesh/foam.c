/* Foam is the share of the liquid nearby that moves: a stream foams, and a stray cell on a lake does not. */
#include "mesh/foam.h"

#include <math.h>

#include "base/memory.h"

enum { RUNNING_FOAM = 9 };
enum { FEWEST = 9 }; /* of the 21 counts round a corner; with less liquid than this, foam thins out */

typedef struct tally {
    int cells, foam;
} tally;

static bool is_in_chunk(hex_point at) { return hex_around_of(at) == AROUND_SELF; }

/* Where there is air, the liquid under it counts. */
static void count_cell(const hex_padded_chunk *padded, hex_point at, tally *sum) {
    if (!is_in_chunk(at)) return;
    if (at.y > 0 && hex_block_look(padded, *hex_block_at(padded, at))->visibility == HEX_FACELESS) at.y--;
    if (!hex_block_look(padded, *hex_block_at(padded, at))->liquid) return;
    uint8_t direction = hex_plane_at(padded, HEX_PLANE_DIRECTION, at);
    sum->cells++;
    sum->foam += direction == HEX_TO_DOWN ? HEX_MOST_FOAM : direction == HEX_STILL ? 0 : RUNNING_FOAM;
}

static tally count_around(const hex_padded_chunk *padded, hex_point at) {
    tally sum = {0};
    count_cell(padded, at, &sum);
    for (int side = 0; side < HEX_SIDES; side++) count_cell(padded, hex_point_plus(at, hex_side(side)), &sum);
    return sum;
}

void hex_foam_at(const hex_padded_chunk *padded, hex_point at, uint8_t corners[HEX_SIDES]) {
    memset(corners, 0, HEX_SIDES);
    if (!padded->chunk->planes[HEX_PLANE_DIRECTION] && padded->chunk->fill[HEX_PLANE_DIRECTION] == HEX_STILL) return;
    tally own = count_around(padded, at), beside[HEX_SIDES];
    for (int side = 0; side < HEX_SIDES; side++)
        beside[side] = count_around(padded, hex_point_plus(at, hex_side(side)));
    for (int corner = 0; own.cells && corner < HEX_SIDES; corner++) {
        tally first = beside[(corner + HEX_SIDES - 1) % HEX_SIDES], second = beside[corner];
        int cells = own.cells + first.cells + second.cells;
        corners[corner] = (uint8_t)((own.foam + first.foam + second.foam) / HEX_MAX(cells, FEWEST));
    }
}

static float ramp(float value, float from, float to) { return HEX_CLAMP((value - from) / (to - from), 0, 1); }

uint8_t hex_surface_foam(const hex_surface_corner *corner) {
    const float *current = corner->current, *slope = corner->slope, depth = (float)corner->depth / HEX_FINE_STEPS;
    const float speed = sqrtf(current[0] * current[0] + current[1] * current[1]);
    const float steepness = sqrtf(slope[0] * slope[0] + slope[1] * slope[1]);
    const float rapids = sqrtf(ramp(speed / sqrtf(0.3F + depth), 0.04F, 0.3F));
    /* A front falls away in the direction in which it runs. */
    const float front =
        ramp(-(slope[0] * current[0] + slope[1] * current[1]), 0.01F, 0.06F) * ramp(corner->convergence, 0, 0.03F);
    float foam = 0.35F * rapids + 0.5F * front + 0.4F * ramp(steepness, 0.25F, 0.9F) * ramp(speed, 0.03F, 0.2F) +
                 0.6F * ramp(corner->convergence, 0.03F, 0.2F);
    float discharge = 0, splash = 0;
    for (int i = 0; i < 3; i++) {
        if (!corner->members[i]) continue;
        const hex_liquid_column *member = &corner->members[i]->liquid;
        discharge = fmaxf(discharge, hypotf(member->current[0], member->current[1]) * (float)hex_fine_depth(member));
        splash += member->struck ? 0.4F : 0;
    }
    /* A trickle does not foam, however fast it is. */
    return (uint8_t)(HEX_MOST_FOAM * fminf(foam * ramp(discharge / HEX_FINE_STEPS, 0.015F, 0.08F) + splash, 1));
}
