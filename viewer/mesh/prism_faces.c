/* Precomputes each face's vertices for each case of ambient occlusion, and copies them out. */
#include "mesh/prism_faces.h"

#include "grid/chunk.h"

/* Four vertices are three vectors, in which no byte carries into the next. */
typedef uint8_t bytes __attribute__((vector_size(16)));
typedef union quad {
    hex_vertex vertices[4];
    bytes parts[3];
} quad;

/* Where a side's occluders lie. */
enum { BEFORE = 1, AFTER = 4, BELOW = 2, ABOVE = 8 };

const int hex_corner_x[HEX_SIDES] = {1, 1, 0, -1, -1, 0}, hex_corner_z[HEX_SIDES] = {-1, 1, 2, 1, -1, -2};

const uint8_t hex_cap_corners[2][8] = {{3, 2, 1, 0, 0, 5, 4, 3}, {0, 1, 2, 3, 3, 4, 5, 0}};

static quad sides[HEX_SIDES][16], caps[2][1 << HEX_SIDES][2];

static hex_vertex pattern(int face, int corner, bool upper, int tag, int occluders) {
    return (hex_vertex){.x = (uint8_t)hex_corner_x[corner],
                        .y = upper ? HEX_FULL_HEIGHT : 0,
                        .z = (uint8_t)hex_corner_z[corner],
                        .face = (uint8_t)face,
                        .corner = (uint8_t)tag,
                        .shade = (uint8_t)occluders};
}

static void make_side(quad *to, int side, int occluders) {
    static const int counterclockwise[4] = {0, 2, 3, 1};
    for (int i = 0; i < 4; i++) {
        int tag = counterclockwise[i], second = tag & 1, upper = tag >> 1;
        to->vertices[i] = pattern(side, hex_next_side(side, second), upper, tag,
                                  !!(occluders & (second ? AFTER : BEFORE)) + !!(occluders & (upper ? ABOVE : BELOW)));
    }
}

static void make_cap(quad to[2], int face, int ring) {
    for (int i = 0; i < 8; i++) {
        int corner = hex_cap_corners[face == HEX_BOTTOM_FACE][i];
        to[i / 4].vertices[i % 4] = pattern(face, corner, face == HEX_TOP_FACE, corner,
                                            (ring >> corner & 1) + (ring >> hex_next_side(corner, -1) & 1));
    }
}

__attribute__((constructor)) static void make_patterns(void) {
    for (int side = 0; side < HEX_SIDES; side++)
        for (int occluders = 0; occluders < 16; occluders++) make_side(&sides[side][occluders], side, occluders);
    for (int face = HEX_TOP_FACE; face < HEX_FACES; face++)
        for (int ring = 0; ring < 1 << HEX_SIDES; ring++) make_cap(caps[face - HEX_TOP_FACE][ring], face, ring);
}

static inline quad four_of(hex_packed_vertex w) {
    return (quad){.parts = {(bytes)(hex_packed_vertex){w[0], w[1], w[2], w[0]},
                            (bytes)(hex_packed_vertex){w[1], w[2], w[0], w[1]},
                            (bytes)(hex_packed_vertex){w[2], w[0], w[1], w[2]}}};
}

static inline hex_vertex *put_quad(hex_vertex *to, const quad *base, const quad *shape) {
    for (size_t i = 0; i < HEX_COUNT(base->parts); i++) {
        bytes sum = base->parts[i] + shape->parts[i];
        memcpy((char *)to + i * sizeof sum, &sum, sizeof sum);
    }
    return to + 4;
}

static inline hex_vertex *put_cap(hex_vertex *to, const quad *base, int face, int ring) {
    const quad *halves = caps[face - HEX_TOP_FACE][ring];
    return put_quad(put_quad(to, base, &halves[0]), base, &halves[1]);
}

hex_vertex *hex_put_prism(hex_vertex *to, hex_packed_vertex base, unsigned faces, const hex_occluders *occluders) {
    const quad four = four_of(base);
    /* Side 5, sides 0 to 5, and side 0 again, so that one shift finds the neighbours of any. */
    const unsigned round = occluders->beside >> 5 | occluders->beside << 1 | occluders->beside << 7;
    FOR_BITS (side, faces & ((1 << HEX_SIDES) - 1)) {
        unsigned which = (round >> side & (BEFORE | AFTER)) | (occluders->below >> side & 1U) * BELOW |
                         (occluders->above >> side & 1U) * ABOVE;
        to = put_quad(to, &four, &sides[side][which]);
    }
    if (faces >> HEX_TOP_FACE & 1) to = put_cap(to, &four, HEX_TOP_FACE, occluders->above);
    return faces >> HEX_BOTTOM_FACE ? put_cap(to, &four, HEX_BOTTOM_FACE, occluders->below) : to;
}

void hex_put_face(hex_vertex *to, hex_packed_vertex base, int face, int low, int high, const uint8_t foam[HEX_SIDES]) {
    const uint8_t bottom = (uint8_t)((int)(base[0] >> 8) + low);
    base += (hex_packed_vertex){(uint32_t)(face == HEX_BOTTOM_FACE ? low : high - HEX_FULL_HEIGHT) << 8};
    const quad four = four_of(base);
    if (face >= HEX_SIDES) {
        put_cap(to, &four, face, 0);
        for (int i = 0; foam && i < 8; i++) to[i].shade += foam[to[i].corner];
        return;
    }
    put_quad(to, &four, &sides[face][0]);
    to[0].y = to[3].y = bottom;
    for (int i = 0; foam && i < 4; i++) to[i].shade += foam[hex_next_side(face, to[i].corner & 1)];
}

void hex_add_face(hex_vertices *to, const hex_vertex *base, int face, int low, int high,
                  const uint8_t foam[HEX_SIDES]) {
    hex_put_face(HEX_RESERVE(*to, hex_vertices_of(face)) + to->count, hex_pack_vertex(*base), face, low, high, foam);
    to->count += hex_vertices_of(face);
}

void hex_add_vertex(hex_vertices *to, hex_vertex vertex, hex_relief relief) {
    if (!hex_reliefs_agree(relief, (hex_relief){0})) {
        while (to->reliefs.count < to->count) *HEX_PUSH(to->reliefs) = (hex_relief){0};
        *HEX_PUSH(to->reliefs) = relief;
    }
    *HEX_PUSH(*to) = vertex;
}

void hex_shift_vertices(hex_vertices *vertices, size_t first, size_t end, hex_shift shift) {
    while (vertices->reliefs.count < end) *HEX_PUSH(vertices->reliefs) = (hex_relief){0};
    for (size_t i = first; i < end; i++) vertices->reliefs.items[i].shift = shift;
}

void hex_vertices_finish(hex_vertices *vertices) {
    free(vertices->items);
    free(vertices->reliefs.items);
}
