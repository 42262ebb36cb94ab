/* Where a shape lies. Each meets a column of cells in one unbroken span, of which a model paints only its voxels. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "base/memory.h"
#include "base/mix.h"
#include "base/square_root.h"
#include "shapes/spans.h"

typedef struct span {
    int32_t low, high; /* both included; empty if low > high */
} span;

static const span EMPTY = {1, 0};

static span sphere_span(const hex_shape *shape, int32_t x, int32_t z) {
    /* In half cells, with rows √3/2 apart. The surface lies half a cell past the radius, which leaves no pimples. */
    hex_point centre = shape->low;
    int64_t dx = 2 * (x - centre.x) + (z & 1) - (centre.z & 1), dz = z - centre.z, limit = 2 * shape->radius + 1;
    int64_t left = limit * limit - 1 - dx * dx - 3 * dz * dz;
    if (left < 0) return EMPTY;
    int32_t half = (int32_t)hex_square_root(left) / 2;
    return (span){centre.y - half, centre.y + half};
}

static bool in_prism(const hex_shape *shape, int32_t x, int32_t z) {
    int32_t r = z - shape->low.z, q = x - shape->low.x - ((z >> 1) - (shape->low.z >> 1));
    return abs(q) + abs(r) + abs(q + r) <= 2 * shape->radius;
}

static bool in_box(const hex_shape *shape, int32_t x, int32_t z) {
    return x >= shape->low.x && x <= shape->high.x && z >= shape->low.z && z <= shape->high.z;
}

/* Keeps the hills of the shape before if they are the same. */
static void survey_land(hex_spans *spans, const hex_world *world, const hex_shape *shape) {
    const hex_land before = spans->land;
    hex_land_init(&spans->land, &shape->terrain, world->seed, shape->low, shape->high);
    if (spans->has_hills && hex_land_has_hills_of(&spans->land, &before)) return;
    spans->has_hills = true;
    for (int column = 0; column < CHUNK_LAYER; column++) {
        const int32_t x = spans->x + column % CHUNK_X, z = spans->z + column / CHUNK_X;
        if (in_box(shape, x, z)) spans->hills[column] = hex_land_hills(&spans->land, x, z);
    }
}

static span column_span(hex_spans *spans, const hex_world *world, const hex_shape *shape, int column) {
    const int32_t x = spans->x + column % CHUNK_X, z = spans->z + column / CHUNK_X;
    span full = {shape->low.y, shape->high.y};
    if (x >= world->grid.size.x || z >= world->grid.size.z) return EMPTY;
    if (shape->kind == HEX_SPHERE) return sphere_span(shape, x, z);
    if (shape->kind == HEX_PRISM) return in_prism(shape, x, z) ? full : EMPTY;
    if (!in_box(shape, x, z)) return EMPTY;
    if (shape->kind == HEX_TERRAIN) full.high = hex_land_height(&spans->land, spans->hills[column], x, z);
    if (shape->heightmap) full.high = hex_heightmap_height(shape->heightmap, shape->low, shape->high, x, z);
    if (shape->voxels && shape->top) full.high = shape->voxels->tops[z * world->grid.size.x + x] - 1;
    return full;
}

void hex_spans_init(hex_spans *spans, int32_t x, int32_t z) {
    spans->x = x;
    spans->z = z;
    spans->has_hills = false;
}

void hex_find_spans(hex_spans *spans, const hex_world *world, const hex_shape *shape) {
    const hex_point size = world->grid.size, last = {spans->x + CHUNK_X - 1, 0, spans->z + CHUNK_Z - 1};
    const bool level = shape->kind == HEX_BOX && hex_grid_holds(&world->grid, last) &&
                       in_box(shape, spans->x, spans->z) && in_box(shape, last.x, last.z);
    span all = {0, size.y - 1}, any = {size.y, -1};
    if (shape->kind == HEX_TERRAIN) survey_land(spans, world, shape);
    for (int column = 0; column < (level ? 1 : CHUNK_LAYER); column++) {
        span own = column_span(spans, world, shape, column);
        if (shape->top) own.low = HEX_MAX(own.low, own.high - shape->top + 1);
        own = (span){HEX_CLAMP(own.low, 0, size.y), HEX_CLAMP(own.high, -1, size.y - 1)};
        spans->lows[column] = (int16_t)own.low;
        spans->highs[column] = (int16_t)own.high;
        all = (span){HEX_MAX(all.low, own.low), HEX_MIN(all.high, own.high)};
        if (own.low <= own.high) any = (span){HEX_MIN(any.low, own.low), HEX_MAX(any.high, own.high)};
    }
    spans->all_low = all.low, spans->all_high = all.high;
    spans->any_low = any.low, spans->any_high = any.high;
}

void hex_spanned_cells(const hex_spans *spans, int32_t floor, hex_mask *cells) {
    int8_t lows[CHUNK_LAYER], highs[CHUNK_LAYER];
    bool narrowed = false;
    for (int y = 0; y < CHUNK_Y; y++) {
        uint32_t *rows = &cells->rows[y * CHUNK_Z];
        const bool full = floor + y >= spans->all_low && floor + y <= spans->all_high;
        memset(rows, full ? UINT8_MAX : 0, CHUNK_Z * sizeof *rows);
        if (full || floor + y < spans->any_low || floor + y > spans->any_high) continue;
        for (int column = 0; !narrowed && column < CHUNK_LAYER; column++) {
            lows[column] = (int8_t)HEX_CLAMP(spans->lows[column] - floor, 0, CHUNK_Y);
            highs[column] = (int8_t)HEX_CLAMP(spans->highs[column] - floor, -1, CHUNK_Y);
        }
        narrowed = true;
        for (int z = 0; z < CHUNK_Z; z++)
            FOR_LANES (x) {
                const int first = z * CHUNK_X + x;
                const hex_lanes low = load((uint8_t *)lows + first), high = load((uint8_t *)highs + first);
                rows[z] |= to_bits((low <= (int8_t)y) & (high >= (int8_t)y)) << x;
            }
    }
}

int32_t hex_shape_margin(const hex_shape *shape) {
    return shape->kind == HEX_PRISM || shape->kind == HEX_SPHERE ? shape->radius * 5 / 4 + 2 : 0;
}

void hex_shape_bounds(const hex_shape *shape, hex_point *low, hex_point *high) {
    const int32_t margin = hex_shape_margin(shape) + 2 * shape->lump;
    *low = (hex_point){shape->low.x - margin, shape->low.y - margin, shape->low.z - margin};
    *high = (hex_point){shape->high.x + margin, shape->high.y + margin, shape->high.z + margin};
}

static int32_t draw_shift(uint64_t draws, int axis, int32_t most) {
    return (int32_t)((hex_mix(draws, (uint64_t)axis) >> 32) * (2 * (uint64_t)most + 1) >> 32) - most;
}

void hex_shape_shift(hex_shape *shape, uint64_t seed) {
    const uint64_t draws = hex_mix(hex_mix(0, seed), shape->group);
    /* Rows go by twos, since odd ones sit half a cell aside, and shapes that move together would not keep their fit. */
    const hex_point by = {draw_shift(draws, 0, shape->shift.x), draw_shift(draws, 1, shape->shift.y),
                          2 * draw_shift(draws, 2, shape->shift.z / 2)};
    const hex_point more = {by.x - shape->shifted.x, by.y - shape->shifted.y, by.z - shape->shifted.z};
    shape->low = (hex_point){shape->low.x + more.x, shape->low.y + more.y, shape->low.z + more.z};
    shape->high = (hex_point){shape->high.x + more.x, shape->high.y + more.y, shape->high.z + more.z};
    shape->shifted = by;
}

void hex_shape_finish(hex_shape *shape) {
    free(shape->heightmap);
    hex_voxels_destroy(shape->voxels);
    shape->heightmap = NULL;
    shape->voxels = NULL;
}
