/* A cell can follow another only a tick later, so a stream is a string of beads with gaps. A liquid that runs is drawn
 * with a film in the gap that it left, and one that falls as a streak that spans the gaps before and behind it. */
#include "mesh/flow_streaks.h"

#include "mesh/foam.h"
#include "model/row_spacing.h"

enum { FILM = 2, BANK = 4 }; /* heights in eighths of a cell: at a corner with gas on two sides, and on one */

enum { JET = 5 }; /* the density of a thrown cell on its own */

static bool is_gas(const hex_padded_chunk *padded, uint16_t block) {
    return block != HEX_OUTSIDE && hex_block_look(padded, block)->visibility == HEX_FACELESS;
}

/* How much liquid or wall is near: from 0 for a drop on its own, to HEX_MOST_FOAM in a waterfall. */
static int density_of(const hex_padded_chunk *padded, hex_point at) {
    const uint16_t *block = hex_block_at(padded, at);
    int density = 0;
    for (int step = -PAD_LAYER; step <= PAD_LAYER; step += PAD_LAYER)
        for (int side = 0; side < HEX_SIDES; side++) {
            uint16_t other = block[step + padded->sides[at.z & 1][side]];
            density += other == *block                                               ? (step < 0 ? 2 : 4)
                       : other != HEX_OUTSIDE && !is_gas(padded, other) && step == 0 ? 3
                                                                                     : 0;
        }
    return HEX_CLAMP(density - 2, 0, HEX_MOST_FOAM);
}

/* Whether a cell that has landed is at the foot of a cliff or of a waterfall. */
static bool is_overhung(const hex_padded_chunk *padded, hex_point at) {
    const uint16_t *above = hex_block_at(padded, at) + PAD_LAYER;
    int count = 0;
    for (int side = 0; side < HEX_SIDES; side++) count += !is_gas(padded, above[padded->sides[at.z & 1][side]]);
    return count >= 2;
}

/* A cell that is not thrown sideways is taken to fall straight down. */
static hex_relief flight_of(const hex_padded_chunk *padded, hex_point at) {
    const int side = hex_plane_at(padded, HEX_PLANE_DIRECTION, at) - HEX_TO_SIDE;
    const int speed =
        HEX_CLAMP(hex_plane_at(padded, HEX_PLANE_STRESS, at) * HEX_CURRENT_STEPS / HEX_THROW_STEPS, 2, INT8_MAX);
    if (side < 0 || side >= HEX_SIDES) return (hex_relief){0};
    const int x = hex_corner_x[side] + hex_corner_x[hex_next_side(side, 1)];
    const int z = hex_corner_z[side] + hex_corner_z[hex_next_side(side, 1)];
    return (hex_relief){.current = {(int8_t)(speed * x / 2), (int8_t)((float)(speed * z) * HEX_ROW_SPACING / 3)}};
}

void hex_add_streak(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_vertex base) {
    static const uint8_t tags[4] = {0, 2, 3, 1};
    const hex_relief flight = flight_of(padded, at);
    const int jet = HEX_MIN(hex_plane_at(padded, HEX_PLANE_STRESS, at), JET); /* a fast cell leaves a long gap */
    base.y += HEX_FULL_HEIGHT / 2;
    base.material = HEX_STREAK;
    base.shade = (uint8_t)(base.shade + HEX_MAX(density_of(padded, at), jet));
    for (int i = 0; i < 4; i++) {
        base.corner = tags[i];
        hex_add_vertex(to, base, flight);
    }
}

static void add_film(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_vertex base, int back,
                     const uint8_t foam[HEX_SIDES]) {
    const uint16_t *gap = hex_block_at(padded, at) + padded->sides[at.z & 1][back];
    if (!is_gas(padded, *gap) || is_gas(padded, gap[-PAD_LAYER]) || hex_block_look(padded, gap[-PAD_LAYER])->liquid)
        return;
    base.x = (uint8_t)(base.x + hex_corner_x[back] + hex_corner_x[hex_next_side(back, 1)]);
    base.z = (uint8_t)(base.z + hex_corner_z[back] + hex_corner_z[hex_next_side(back, 1)]);
    base.material = HEX_LIQUID_SURFACE;
    hex_add_face(to, &base, HEX_TOP_FACE, 0, 1, foam);
}

bool hex_add_flow_streak(hex_vertices *to, const hex_padded_chunk *padded, hex_point at, hex_vertex base,
                         unsigned faces, const uint8_t foam[HEX_SIDES]) {
    const uint8_t direction = hex_plane_at(padded, HEX_PLANE_DIRECTION, at);
    if (direction == HEX_STILL || direction > HEX_TO_DOWN) return false;
    const bool airborne = is_gas(padded, hex_block_at(padded, at)[-PAD_LAYER]);
    const int bare_sides = __builtin_popcount(faces & ((1U << HEX_SIDES) - 1));
    if (bare_sides && (airborne || (direction == HEX_TO_DOWN && is_overhung(padded, at))))
        hex_add_streak(to, padded, at, base);
    if (direction < HEX_TO_UP) add_film(to, padded, at, base, hex_next_side(direction - HEX_TO_SIDE, 3), foam);
    return airborne && bare_sides >= HEX_SIDES / 2;
}

/* The cells that share the corner all find the same. */
static int corner_height(const hex_padded_chunk *padded, hex_point at, int corner, bool near_flow) {
    const uint16_t *block = hex_block_at(padded, at);
    int gases = 0;
    bool on_liquid = false;
    for (int turns = -1; turns <= 0; turns++) {
        const uint16_t *other = block + padded->sides[at.z & 1][hex_next_side(corner, turns)];
        if (*other == *block && !hex_has_open_surface(padded, other)) return HEX_SURFACE_HEIGHT;
        gases += is_gas(padded, *other);
        on_liquid |= is_gas(padded, *other) && other[-PAD_LAYER] == *block;
    }
    if (gases == 0 || !(on_liquid || near_flow)) return HEX_SURFACE_HEIGHT;
    return (gases == 1 ? BANK : FILM) - (on_liquid ? FILM : 0);
}

void hex_slope_surface(hex_vertices *to, size_t first, const hex_padded_chunk *padded, hex_point at, bool near_flow) {
    const int bottom = hex_unpack_vertex(hex_packed_position(at)).y;
    int heights[HEX_SIDES];
    for (int corner = 0; corner < HEX_SIDES; corner++) heights[corner] = corner_height(padded, at, corner, near_flow);
    for (hex_vertex *vertex = to->items + first; vertex < to->items + to->count; vertex++) {
        int corner = vertex->face < HEX_SIDES ? hex_next_side(vertex->face, vertex->corner & 1) : vertex->corner;
        vertex->y = (uint8_t)HEX_MIN(vertex->y, bottom + heights[corner]);
        /* What is left of a side between two lowered corners is a part of the surface. */
        if (vertex->face < HEX_SIDES && HEX_MAX(heights[vertex->face], heights[hex_next_side(vertex->face, 1)]) <= BANK)
            vertex->material = HEX_LIQUID_SURFACE;
    }
}
