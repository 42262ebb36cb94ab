/* A capsule, and the chain of cells under a segment. All is on integers, so every machine paints the same. */
#include "shapes/line.h"

__extension__ typedef __int128 wide;

/* From one cell to another: x in half cells, z in rows. */
typedef struct vector {
    int64_t x, y, z;
} vector;

static vector between(hex_point from, hex_point to) {
    return (vector){2 * ((int64_t)to.x - from.x) + (to.z & 1) - (from.z & 1), to.y - from.y, to.z - from.z};
}

/* In half cells, with rows √3/2 apart. */
static int64_t dot(vector a, vector b) { return a.x * b.x + 4 * a.y * b.y + 3 * a.z * b.z; }

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }

static bool in_capsule(vector axis, int64_t limit, vector at, int64_t y) {
    at.y = y;
    const int64_t length = dot(axis, axis), along = dot(at, axis), away = dot(at, at);
    if (along <= 0) return away < limit;
    if (along >= length) return away - 2 * along + length < limit;
    return (wide)(away - limit) * length < (wide)along * along;
}

/* Bisects from a height inside to one outside, and gives the last one inside. */
static int32_t find_surface(vector axis, int64_t limit, vector at, int64_t inside, int64_t outside) {
    while (llabs(outside - inside) > 1) {
        const int64_t middle = (inside + outside) / 2;
        *(in_capsule(axis, limit, at, middle) ? &inside : &outside) = middle;
    }
    return (int32_t)inside;
}

static hex_heights capsule_heights(const hex_point ends[2], int32_t radius, int32_t x, int32_t z) {
    const vector axis = between(ends[0], ends[1]), at = between(ends[0], (hex_point){x, ends[0].y, z});
    const vector flat = {axis.x, 0, axis.z};
    const int64_t run = dot(flat, flat), limit = (2 * (int64_t)radius + 1) * (2 * (int64_t)radius + 1);
    /* A capsule is convex, so the column is deepest in it beside the nearest point of the segment. */
    const int64_t nearest = run ? (int64_t)((wide)axis.y * HEX_CLAMP(dot(at, flat), 0, run) / run) : 0;
    for (int64_t y = nearest - 1; y <= nearest + 1; y++)
        if (in_capsule(axis, limit, at, y))
            return (hex_heights){ends[0].y + find_surface(axis, limit, at, y, HEX_MIN(axis.y, 0) - radius - 1),
                                 ends[0].y + find_surface(axis, limit, at, y, HEX_MAX(axis.y, 0) + radius + 1)};
    return HEX_NO_HEIGHTS;
}

/* How far along the segment, from 0 to 1. `below` is positive. */
typedef struct fraction {
    int64_t above, below;
} fraction;

static bool is_less(fraction a, fraction b) { return a.above * b.below < b.above * a.below; }

static int32_t height_at(const hex_point ends[2], fraction part) {
    return ends[0].y + (int32_t)floor_divide(2 * part.above * (ends[1].y - ends[0].y) + part.below, 2 * part.below);
}

/* Clips the segment to the column's hexagon, which is where three strips cross. Two columns in a row both have the
 * height at which it passes between them, so the cells touch by their faces. */
static hex_heights chain_heights(const hex_point ends[2], int32_t x, int32_t z) {
    enum { STRIP = 32 };                       /* half of one's width */
    static const int64_t nudges[] = {2, 6, 4}; /* keep the segment from running along the side of a hexagon */
    const vector axis = between(ends[0], ends[1]), start = between((hex_point){x, 0, z}, ends[0]);
    const int64_t starts[] = {2 * start.x, start.x + 3 * start.z, 3 * start.z - start.x};
    const int64_t steps[] = {2 * axis.x, axis.x + 3 * axis.z, 3 * axis.z - axis.x};
    fraction enters = {0, 1}, leaves = {1, 1};
    for (int i = 0; i < 3; i++) {
        const int64_t sign = steps[i] < 0 ? -1 : 1;
        const int64_t from = sign * (starts[i] * STRIP / 2 + nudges[i]), step = sign * steps[i] * STRIP / 2;
        if (!step && llabs(from) > STRIP) return HEX_NO_HEIGHTS;
        if (!step) continue;
        const fraction in = {-STRIP - from, step}, out = {STRIP - from, step};
        if (is_less(enters, in)) enters = in;
        if (is_less(out, leaves)) leaves = out;
    }
    if (!is_less(enters, leaves)) return HEX_NO_HEIGHTS;
    const int32_t first = height_at(ends, enters), last = height_at(ends, leaves);
    return (hex_heights){HEX_MIN(first, last), HEX_MAX(first, last)};
}

hex_heights hex_line_heights(const hex_point ends[2], int32_t radius, int32_t x, int32_t z) {
    return radius ? capsule_heights(ends, radius, x, z) : chain_heights(ends, x, z);
}

hex_heights hex_between_ends(const hex_point ends[2], hex_heights heights, int32_t x, int32_t z) {
    const bool rises = ends[1].y >= ends[0].y;
    const hex_point lower = ends[!rises];
    const vector axis = between(lower, ends[rises]);
    const int64_t length = dot(axis, axis), along = dot(between(lower, (hex_point){x, lower.y, z}), axis);
    if (!axis.y) return along >= 0 && along <= length ? heights : HEX_NO_HEIGHTS;
    const int64_t low = HEX_MAX(heights.low, lower.y - floor_divide(along, 4 * axis.y));
    const int64_t high = HEX_MIN(heights.high, lower.y + floor_divide(length - along, 4 * axis.y));
    return low <= high ? (hex_heights){(int32_t)low, (int32_t)high} : HEX_NO_HEIGHTS;
}
