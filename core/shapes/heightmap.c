/* Scales heights to levels, and finds each column's place among them. No product of reals is added to another number,
 * which some machines would fuse, so the ground is the same on all. */
#include "shapes/heightmap.h"

#include <math.h>

#include "base/memory.h"

enum { NO_DATA = -1, PIXEL = 65536, SLIVER = 8 /* parts of the range */ };

hex_heightmap *hex_heightmap_create(const hex_elevation *grid, const hex_heightmap_options *options) {
    const size_t count = (size_t)grid->width * grid->height;
    hex_heightmap *map = hex_new(1, sizeof *map + count * sizeof *map->levels);
    const hex_fit usual = grid->white > 0 ? HEX_STRETCH : HEX_CONTAIN;
    *map = (hex_heightmap){.width = grid->width,
                           .height = grid->height,
                           .fit = options->fit == HEX_DEFAULT_FIT ? usual : options->fit,
                           .aspect = grid->aspect,
                           .lowest = grid->lowest,
                           .highest = grid->highest,
                           .white = options->range == HEX_DEFAULT_RANGE ? grid->white : 0};
    double bottom = grid->lowest, top = grid->highest;
    if (options->range == HEX_GIVEN_RANGE) bottom = options->floor, top = options->top;
    if (map->white > 0) bottom = 0, top = map->white;
    const double scale = top > bottom ? UINT16_MAX / (top - bottom) : 0;
    for (size_t i = 0; i < count; i++) {
        const double level = (grid->heights[i] - bottom) * scale;
        map->levels[i] = isnan(level) ? NO_DATA : (int32_t)lrint(HEX_CLAMP(level, 0, UINT16_MAX));
    }
    return map;
}

bool hex_heightmap_is_sliver(const hex_heightmap *map, int32_t cells) {
    const float used = map->highest - map->lowest;
    return used > 0 && used * SLIVER < map->white && (float)cells < map->white;
}

/* Places are in 65536ths of a pixel. Here the first and last cells lie on the first and last pixels. */
static int64_t stretched_place(uint32_t pixels, int32_t low, int32_t high, int32_t at) {
    const int64_t length = (int64_t)(pixels - 1) * PIXEL;
    return high > low ? length * (at - low) / (high - low) : length / 2;
}

/* For a cell that is `offset` cells from the middle, with `step` pixels to a cell. Negative if it is wholly outside. */
static int64_t scaled_place(uint32_t pixels, double offset, double step) {
    if ((2 * fabs(offset) - 1) * step >= pixels) return -1;
    const int64_t length = (int64_t)(pixels - 1) * PIXEL, place = length / 2 + llrint(offset * step * PIXEL);
    return HEX_CLAMP(place, 0, length);
}

static int64_t blend(int64_t first, int64_t second, int64_t place) {
    return first * (PIXEL - place % PIXEL) + second * (place % PIXEL);
}

/* In 65536ths of a level. Data ends halfway to a pixel with none, which counts as its nearest pixel until there. */
static int64_t level_at(const hex_heightmap *map, int64_t across, int64_t down) {
    const int32_t nearest = map->levels[(down + PIXEL / 2) / PIXEL * map->width + (across + PIXEL / 2) / PIXEL];
    if (nearest == NO_DATA) return NO_DATA;
    int64_t rows[2];
    for (int i = 0; i < 2; i++) {
        const int32_t *row = &map->levels[HEX_MIN(down / PIXEL + i, map->height - 1) * map->width];
        const int32_t left = row[across / PIXEL], right = row[HEX_MIN(across / PIXEL + 1, map->width - 1)];
        rows[i] = blend(left == NO_DATA ? nearest : left, right == NO_DATA ? nearest : right, across);
    }
    return blend(rows[0], rows[1], down) / PIXEL;
}

static int64_t level_of_column(const hex_heightmap *map, hex_point low, hex_point high, int32_t x, int32_t z) {
    if (map->fit == HEX_STRETCH)
        return level_at(map, stretched_place(map->width, low.x, high.x, x),
                        stretched_place(map->height, low.z, high.z, z));
    /* The pixels' depths to a cell's width at which the grid is as wide as the box, and as deep. */
    const double wide = map->width * map->aspect / (high.x - low.x + 1);
    const double deep = map->height / (HEX_ROW_SPACING * (high.z - low.z + 1));
    const double scale = map->fit == HEX_CONTAIN ? HEX_MAX(wide, deep) : HEX_MIN(wide, deep);
    const int32_t quarters = 4 * x - 2 * (low.x + high.x) + (z & 1 ? 1 : -1); /* odd rows sit half a cell further */
    const int64_t across = scaled_place(map->width, quarters / 4.0, scale / map->aspect);
    const int64_t down = scaled_place(map->height, (2 * z - low.z - high.z) / 2.0, scale * HEX_ROW_SPACING);
    return across < 0 || down < 0 ? NO_DATA : level_at(map, across, down);
}

int32_t hex_heightmap_height(const hex_heightmap *map, hex_point low, hex_point high, int32_t x, int32_t z) {
    const int64_t level = level_of_column(map, low, high, x, z), white = (int64_t)UINT16_MAX * PIXEL;
    return level == NO_DATA ? low.y - 1 : low.y + (int32_t)((level * (high.y - low.y) + white / 2) / white);
}
