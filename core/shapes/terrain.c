/* Value noise, shaped into an island and cut by a valley. Lengths and heights here are fractions of HEX_ONE. */
#include "shapes/terrain.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/square_root.h"

enum { OCTAVES = HEX_OCTAVES, POOLS = 7, HALF = HEX_ONE / 2 };

static int64_t times(int64_t a, int64_t b) { return a * b / HEX_ONE; }
static int64_t between(int64_t a, int64_t b, int64_t share) { return a + times(b - a, share); }

static int64_t ease(int64_t share) {
    share = HEX_CLAMP(share, 0, HEX_ONE);
    return times(times(share, share), (int64_t)3 * HEX_ONE - 2 * share);
}

static int64_t noise(hex_lattice *square, int64_t u, int64_t v) {
    if (u >> 16 != square->u || v >> 16 != square->v) {
        square->u = u >> 16;
        square->v = v >> 16;
        for (int i = 0; i < 4; i++) {
            const uint64_t row = hex_mix(square->key, (uint64_t)(square->v + i / 2));
            square->corners[i] = (int64_t)(hex_mix(row, (uint64_t)(square->u + i % 2)) >> 48);
        }
    }
    const int64_t *corners = square->corners, across = ease(u & (HEX_ONE - 1));
    return between(between(corners[0], corners[1], across), between(corners[2], corners[3], across),
                   ease(v & (HEX_ONE - 1)));
}

/* From 0 to 1. Each octave is turned against the last, which hides the noise's square lattice. */
static int64_t hills(hex_land *land, int64_t u, int64_t v) {
    const hex_terrain *terrain = &land->terrain;
    int64_t sum = 0, total = 0, height = HEX_ONE;
    u /= terrain->scale;
    v /= terrain->scale;
    for (int octave = 0; octave < OCTAVES; octave++) {
        sum += (noise(&land->squares[octave], u, v) - HALF) * height;
        total += height;
        height = times(height, terrain->roughness);
        int64_t turned = (8 * u + 6 * v) / 5;
        v = (8 * v - 6 * u) / 5;
        u = turned;
    }
    return HEX_CLAMP(HALF + sum / total * 3 / 2, 0, HEX_ONE); /* a mean of octaves seldom nears its ends */
}

/* The height of an island without hills, at a distance from its middle at which the rim is 1. */
static int64_t dome(int64_t distance) {
    int64_t inward = HEX_MAX(HEX_ONE - distance, 0);
    return between(inward, times(inward, ease(inward)), HEX_FRACTION(0.45));
}

/* The height at which a river would spill, at a share of the way to the edge. */
static int64_t river_level(const hex_terrain *terrain, int64_t progress) {
    return times(terrain->island ? dome(progress) : HEX_MAX(HEX_ONE - progress, 0), HEX_FRACTION(0.8));
}

/* The valley is a stair of pools, each with a lip that spills into the next. Where the ground is too low to hold
 * them, banks are raised. `cell` is the height of one cell. */
static int64_t cut_valley(hex_land *land, int64_t ground, int64_t across, int64_t along, int64_t cell) {
    const hex_terrain *terrain = &land->terrain;
    const int64_t pool = HEX_ONE / POOLS, half_length = land->half_length;
    int64_t progress = HEX_MAX(along, 0) * HEX_ONE / half_length, width = (int64_t)terrain->valley * HEX_ONE;
    int64_t bend = noise(&land->squares[OCTAVES], progress * 4, 0) - HALF;
    across -= times(times(bend, ease(progress * 3)), half_length / 3);
    int64_t sideways = across / 256, behind = HEX_MIN(along, 0) / 256;
    int64_t from_middle = hex_square_root(sideways * sideways + behind * behind) * 256;

    int64_t lip = (progress / pool + 1) * pool, level = river_level(terrain, lip);
    bool at_lip = times(lip - progress, half_length) < 2 * (int64_t)HEX_ONE;
    if (from_middle < width) return at_lip ? level + (from_middle > width / 2) * cell : level - 2 * cell;
    int64_t past_edge = (from_middle - width) * cell / HEX_ONE;
    int64_t bank = river_level(terrain, HEX_MAX(progress, pool)) + 3 * cell;
    return HEX_CLAMP(ground, bank - HEX_MAX(past_edge - cell, 0), bank + past_edge * 3 / 4);
}

static const int64_t ROW = HEX_FRACTION(0.8660254);

void hex_land_init(hex_land *land, const hex_terrain *terrain, uint64_t world_seed, hex_point low, hex_point high) {
    *land = (hex_land){.terrain = *terrain,
                       .low = low,
                       .high = high,
                       .half_width = (int64_t)(high.x - low.x + 1) * HALF,
                       .half_length = (high.z - low.z + 1) * ROW / 2};
    const uint64_t key = hex_mix(hex_mix(0, world_seed), terrain->seed);
    for (uint64_t i = 0; i <= OCTAVES; i++) land->squares[i] = (hex_lattice){.key = hex_mix(key, i), .u = INT64_MIN};
}

bool hex_land_has_hills_of(const hex_land *land, const hex_land *other) {
    const hex_terrain *a = &land->terrain, *b = &other->terrain;
    return a->seed == b->seed && a->scale == b->scale && a->roughness == b->roughness && a->island == b->island &&
           land->low.x == other->low.x && land->low.z == other->low.z && land->high.x == other->high.x &&
           land->high.z == other->high.z;
}

/* From the middle of the box. */
static int64_t across_of(const hex_land *land, int32_t x, int32_t z) {
    return (int64_t)(2 * x + (z & 1) - land->low.x - land->high.x) * HALF;
}

static int64_t along_of(const hex_land *land, int32_t z) { return (2 * z - land->low.z - land->high.z) * ROW / 2; }

int32_t hex_land_hills(hex_land *land, int32_t x, int32_t z) {
    const int64_t across = across_of(land, x, z), along = along_of(land, z);
    if (!land->terrain.island) return (int32_t)hills(land, across, along);
    const int64_t u = across * HEX_ONE / land->half_width, v = along * HEX_ONE / land->half_length;
    const int64_t smooth = dome(hex_square_root(u * u + v * v));
    if (!smooth) return 0;
    return (int32_t)times(smooth, between(HEX_FRACTION(0.5), HEX_FRACTION(1.35), hills(land, across, along)));
}

int32_t hex_land_height(hex_land *land, int32_t ground, int32_t x, int32_t z) {
    const int32_t cells = land->high.y - land->low.y + 1;
    const int64_t height = land->terrain.valley
                               ? cut_valley(land, ground, across_of(land, x, z), along_of(land, z), HEX_ONE / cells)
                               : ground;
    return land->low.y + (int32_t)times(HEX_CLAMP(height, 0, HEX_ONE - 1), cells);
}
