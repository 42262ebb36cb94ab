/* Tallies, for each tile of the window, how many billboards lie over it and how much they hide. */
#include "mesh/billboard_lod.h"

#include <math.h>

static const float FULL_LAYERS = 7, HIGH_QUALITY_LAYERS = 24; /* behind this many, the share that is drawn falls */
static const float HIDING = 5;                                /* a thickness that lets under 1% through */
static const float THICKEST = 0.7F; /* the most that a billboard is thickened to; more would show as lumps */

typedef struct span {
    float low, high; /* in tiles, within the window */
    int first, last;
} span;

static span span_of(const hex_disc *disc, int axis, int tiles) {
    float half = (float)tiles / 2, middle = (disc->middle[axis] + 1) * half;
    float reach = 0.886F * disc->radius[axis] * half; /* of a square with the disc's area */
    float low = HEX_CLAMP(middle - reach, 0, (float)tiles), high = HEX_CLAMP(middle + reach, 0, (float)tiles);
    return (span){low, high, HEX_MIN((int)low, tiles - 1), HEX_MIN((int)high, tiles - 1)};
}

static float overlap(span along, int tile) {
    return HEX_MIN(along.high, (float)tile + 1) - HEX_MAX(along.low, (float)tile);
}

/* From 0 to 1, and the same in every frame. */
static float random_of(const hex_billboard *billboard) {
    uint32_t bits[3];
    memcpy(bits, billboard->middle, sizeof bits);
    return (float)(hex_mix((uint64_t)bits[0] << 32 | bits[1], bits[2]) >> 48) / 65536;
}

bool hex_billboard_lod_keeps(hex_billboard_lod *lod, hex_billboard *billboard, const hex_disc *disc) {
    span across = span_of(disc, 0, HEX_TILES_ACROSS), up = span_of(disc, 1, HEX_TILES_UP);
    float thinnest = HIDING;
    for (int i = 0; i < 4; i++)
        thinnest =
            HEX_MIN(thinnest, lod->tiles[i & 2 ? up.last : up.first][i & 1 ? across.last : across.first].thickness);
    if (thinnest >= HIDING) return false;

    float excess = lod->tiles[(up.first + up.last) / 2][(across.first + across.last) / 2].layers -
                   (lod->high_quality ? HIGH_QUALITY_LAYERS : FULL_LAYERS);
    if (excess > 0 && !billboard->glow) {
        /* It fades out as the share falls toward its own random number, so that it does not blink when the camera
         * moves. */
        float share = HEX_CLAMP(billboard->thickness / THICKEST, exp2f(-0.4F * excess), 1);
        float kept = (1.3F - random_of(billboard) / share) / 0.3F;
        if (kept <= 0) return false;
        billboard->thickness *= HEX_MIN(kept, 1) / HEX_MIN(1.15F * share, 1);
    }
    for (int y = up.first; y <= up.last; y++)
        for (int x = across.first; x <= across.last; x++) {
            float cover = overlap(across, x) * overlap(up, y);
            lod->tiles[y][x].layers += cover;
            lod->tiles[y][x].thickness +=
                cover * HEX_MIN(billboard->thickness, HIDING) / 3; /* its mean over the disc */
        }
    lod->windows += (across.high - across.low) * (up.high - up.low) / (HEX_TILES_ACROSS * HEX_TILES_UP);
    return true;
}
