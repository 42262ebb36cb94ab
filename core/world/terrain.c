/* Value noise, shaped into an island and cut by a valley. Lengths and heights here are fractions of HEX_ONE. */
#include "world/terrain.h"

#include "base/memory.h"
#include "base/mix.h"

enum { OCTAVES = 5, POOLS = 7, HALF = HEX_ONE / 2 };

int64_t hex_square_root(int64_t value) {
    int64_t root = 0;
    for (int64_t bit = (int64_t)1 << 30; bit; bit >>= 1)
        if ((root + bit) * (root + bit) <= value) root += bit;
    return root;
}

static int64_t times(int64_t a, int64_t b) { return a * b / HEX_ONE; }
static int64_t between(int64_t a, int64_t b, int64_t share) { return a + times(b - a, share); }

static int64_t ease(int64_t share) {
    share = HEX_CLAMP(share, 0, HEX_ONE);
    return times(times(share, share), (int64_t)3 * HEX_ONE - 2 * share);
}

static int64_t noise(uint64_t key, int64_t u, int64_t v) {
    int64_t rows[2];
    for (int i = 0; i < 2; i++) {
        uint64_t row = hex_mix(key, (uint64_t)((v >> 16) + i)), column = (uint64_t)(u >> 16);
        rows[i] = between((int64_t)(hex_mix(row, column) >> 48), (int64_t)(hex_mix(row, column + 1) >> 48),
                          ease(u & (HEX_ONE - 1)));
    }
    return between(rows[0], rows[1], ease(v & (HEX_ONE - 1)));
}

/* From 0 to 1. Each octave is turned against the last, which hides the noise's square lattice. */
static int64_t hills(const hex_terrain *terrain, uint64_t key, int64_t u, int64_t v) {
    int64_t sum = 0, total = 0, height = HEX_ONE;
    u /= terrain->scale;
    v /= terrain->scale;
    for (uint64_t octave = 0; octave < OCTAVES; octave++) {
        sum += (noise(hex_mix(key, octave), u, v) - HALF) * height;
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
static int64_t cut_valley(const hex_terrain *terrain, uint64_t key, int64_t ground, int64_t across, int64_t along,
                          int64_t half_length, int64_t cell) {
    const int64_t pool = HEX_ONE / POOLS;
    int64_t progress = HEX_MAX(along, 0) * HEX_ONE / half_length, width = (int64_t)terrain->valley * HEX_ONE;
    int64_t bend = noise(hex_mix(key, OCTAVES), progress * 4, 0) - HALF;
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

int32_t hex_terrain_height(const hex_terrain *terrain, uint64_t world_seed, hex_point low, hex_point high, int32_t x,
                           int32_t z) {
    const int64_t row = HEX_FRACTION(0.8660254);
    uint64_t key = hex_mix(hex_mix(0, world_seed), terrain->seed);
    int64_t half_width = (int64_t)(high.x - low.x + 1) * HALF, half_length = (high.z - low.z + 1) * row / 2;
    int64_t across = (int64_t)(2 * x + (z & 1) - low.x - high.x) * HALF, along = (2 * z - low.z - high.z) * row / 2;

    int64_t height = hills(terrain, key, across, along);
    if (terrain->island) {
        int64_t u = across * HEX_ONE / half_width, v = along * HEX_ONE / half_length;
        height = times(dome(hex_square_root(u * u + v * v)), between(HEX_FRACTION(0.5), HEX_FRACTION(1.35), height));
    }
    if (terrain->valley)
        height = cut_valley(terrain, key, height, across, along, half_length, HEX_ONE / (high.y - low.y + 1));
    return low.y + (int32_t)times(HEX_CLAMP(height, 0, HEX_ONE - 1), high.y - low.y + 1);
}
