/* A cell can follow another only a tick later, so a stream is a string of beads with gaps. A liquid that has just
 * moved is drawn with a wake in the gap that it left: a thin film if it runs, a whole cell if it falls. */
#include "wakes.h"

enum { FILM = 3 }; /* in eighths of a cell */

void hex_add_wake(hex_vertices *to, const hex_surround *near, hex_point at, hex_vertex base,
                  const uint8_t foam[HEX_SIDES]) {
    uint8_t direction = hex_field_at(near, HEX_PLANE_DIRECTION, at);
    if (direction == HEX_STILL || direction == HEX_TO_UP || direction > HEX_TO_DOWN) return;
    bool falls = direction == HEX_TO_DOWN;
    int back = hex_next_side(direction - HEX_TO_SIDE, 3), height = falls ? HEX_FULL_HEIGHT : FILM;
    const uint16_t *gap = hex_block_at(near, at) + (falls ? PAD_LAYER : near->sides[at.z & 1][back]);
    if (hex_look_of(near, *gap)->sight != HEX_FACELESS || *gap == HEX_OUTSIDE) return;
    if (falls) {
        base.y += HEX_SURFACE_HEIGHT;
    } else {
        base.x = (uint8_t)(base.x + hex_corner_x[back] + hex_corner_x[hex_next_side(back, 1)]);
        base.z = (uint8_t)(base.z + hex_corner_z[back] + hex_corner_z[hex_next_side(back, 1)]);
    }
    for (int side = 0; side < HEX_SIDES; side++) hex_add_face(to, &base, side, 0, height, foam);
    base.material = HEX_LIQUID_SURFACE;
    hex_add_face(to, &base, HEX_TOP_FACE, 0, height, foam);
}
