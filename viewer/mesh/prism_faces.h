/* The vertices of a prism's faces. Each is a ready-made pattern added to the cell's own vertex. */
#ifndef HEX_VIEWER_MESH_PRISM_FACES_H
#define HEX_VIEWER_MESH_PRISM_FACES_H

#include <hexworld/plugin.h>

#include "base/memory.h"
#include "model/cell_shift.h"

enum { HEX_TOP_FACE = HEX_SIDES, HEX_BOTTOM_FACE, HEX_FACES };

/* What a face is made of. shaders/common.glsl has the same numbers. */
enum { HEX_MATTE, HEX_GLASSY, HEX_LIQUID_BODY, HEX_LIQUID_SURFACE, HEX_MOLTEN, HEX_STREAK, HEX_NAPPE };

/* Heights in eighths of a cell. A liquid's open surface lies a little low, which gives it a shore. */
enum { HEX_FULL_HEIGHT = 8, HEX_SURFACE_HEIGHT = 7 };

/* The cells from the origin of the vertices' lattice to that of the chunk. */
enum { HEX_LATTICE_MARGIN = 2 };

/* Four make a quad. Every corner of a prism lies on a lattice of whole numbers. */
typedef struct hex_vertex {
    uint8_t x, y, z; /* in halves of a cell, eighths of a cell and thirds of a row, from two cells before the chunk */
    uint8_t face;    /* a side, HEX_TOP_FACE or HEX_BOTTOM_FACE */
    uint8_t color[4];
    uint8_t corner; /* of a top or bottom: 0 to 5. Of a side: 1 if it is the second, plus 2 if it is the upper */
    uint8_t material;
    /* Of a matte face: how many opaque cells occlude the corner. Of a molten one: its crust. Of a see-through one: the
     * corner's foam, or a streak's density, plus 16 times its impurity's ratio. */
    uint8_t shade;
    uint8_t glow;
} hex_vertex;

enum { HEX_CURRENT_STEPS = 64 };

/* What a vertex of a flowing liquid or of a displaced cell has besides. All zero is what any other has. */
typedef struct hex_relief {
    int16_t rise;      /* over its place on the lattice, in 256ths of a cell */
    int16_t thinness;  /* from 0 where the liquid is deep to 255 where it ends */
    int8_t normal[2];  /* x and z of a top's, in 127ths. Of a nappe: how far it has flown, in 32nds of a cell. */
    int8_t current[2]; /* along x and z, in parts of a cell a tick: HEX_CURRENT_STEPS */
    hex_shift shift;
} hex_relief;

typedef struct hex_vertices {
    hex_vertex *items;
    size_t count, capacity;
    HEX_ARRAY(hex_relief) reliefs; /* of as many of the first as need them, which is mostly none */
} hex_vertices;

static inline hex_relief hex_relief_of(const hex_vertices *vertices, const hex_vertex *vertex) {
    const size_t index = (size_t)(vertex - vertices->items);
    return index < vertices->reliefs.count ? vertices->reliefs.items[index] : (hex_relief){0};
}

static inline bool hex_reliefs_agree(hex_relief a, hex_relief b) {
    return memcmp(&a, &b, offsetof(hex_relief, shift)) == 0 && a.shift.bits == b.shift.bits;
}

void hex_add_vertex(hex_vertices *to, hex_vertex vertex, hex_relief relief);
/* Gives it to the vertices from `first` up to `end`. */
void hex_shift_vertices(hex_vertices *vertices, size_t first, size_t end, hex_shift shift);
void hex_vertices_finish(hex_vertices *vertices);

/* The opaque cells round a cell, for ambient occlusion: in each of three layers, a bit for each side. */
typedef struct hex_occluders {
    uint8_t below, beside, above;
} hex_occluders;

/* Corner i lies between sides i - 1 and i. */
extern const int hex_corner_x[HEX_SIDES], hex_corner_z[HEX_SIDES];

/* The corners of a top's two quads, and of a bottom's, counterclockwise. */
extern const uint8_t hex_cap_corners[2][8];

static inline int hex_next_side(int side, int turns) { return (side + HEX_SIDES + turns) % HEX_SIDES; }
static inline size_t hex_vertices_of(int face) { return face < HEX_SIDES ? 4 : 8; }

/* A vertex as three little-endian words, which stay in a register. A processor stalls on a word whose parts it has just
 * stored one by one. */
typedef uint32_t hex_packed_vertex __attribute__((vector_size(16)));

static inline hex_packed_vertex hex_pack_vertex(hex_vertex vertex) {
    hex_packed_vertex packed = {0};
    memcpy(&packed, &vertex, sizeof vertex);
    return packed;
}

static inline hex_vertex hex_unpack_vertex(hex_packed_vertex packed) {
    hex_vertex vertex;
    memcpy(&vertex, &packed, sizeof vertex);
    return vertex;
}

static inline uint8_t hex_material_of(hex_packed_vertex packed) { return (uint8_t)(packed[2] >> 8); }

static inline hex_packed_vertex hex_with_material(hex_packed_vertex packed, uint32_t material) {
    return (packed & ~(hex_packed_vertex){0, 0, 0xff00}) | (hex_packed_vertex){0, 0, material << 8};
}

/* The middle of the bottom of a cell of the chunk, or of its padding. */
static inline hex_packed_vertex hex_packed_position(hex_point at) {
    return (hex_packed_vertex){
        (uint32_t)(2 * (at.x + 2) + (at.z & 1) + (HEX_FULL_HEIGHT * (at.y + 2) << 8) + (3 * (at.z + 2) << 16))};
}

/* Writes a set of a whole prism's faces, and returns their end. */
hex_vertex *hex_put_prism(hex_vertex *to, hex_packed_vertex base, unsigned faces, const hex_occluders *occluders);

/* Writes one face of a prism that reaches from `low` to `high`, and adds any foam to its corners' shades. */
void hex_put_face(hex_vertex *to, hex_packed_vertex base, int face, int low, int high, const uint8_t foam[HEX_SIDES]);

/* The same, at the end of an array. */
void hex_add_face(hex_vertices *to, const hex_vertex *base, int face, int low, int high, const uint8_t foam[HEX_SIDES]);

#endif
