/* Where a shape lies. Each meets a column of cells in one unbroken span, of which a model paints only its voxels. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "base/memory.h"
#include "base/mix.h"
#include "base/square_root.h"
#include "shapes/line.h"

typedef hex_heights span;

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

static bool is_empty(span own) { return own.low > own.high; }

/* The thinnest pipe needs a little more than its radius, for a wall with no gap from corner to corner. */
static span pipe_span(const hex_shape *shape, int32_t x, int32_t z) {
    span own = hex_line_heights(shape->points, shape->radius, x, z);
    for (int side = 0; shape->radius == shape->hollow && side <= HEX_SIDES; side++) {
        const hex_point at = side < HEX_SIDES ? hex_column_beside((hex_point){x, 0, z}, side) : (hex_point){x, 0, z};
        const span bore = hex_line_heights(shape->points, 0, at.x, at.z), wall = {bore.low - 1, bore.high + 1};
        if (!is_empty(bore))
            own = is_empty(own) ? wall : (span){HEX_MIN(own.low, wall.low), HEX_MAX(own.high, wall.high)};
    }
    return own;
}

static span round_span(const hex_shape *shape, int32_t x, int32_t z) {
    return shape->kind == HEX_SPHERE ? sphere_span(shape, x, z) : hex_line_heights(shape->points, shape->radius, x, z);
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
    if (shape->kind == HEX_LINE && shape->open)
        return hex_between_ends(shape->points, shape->hollow ? pipe_span(shape, x, z) : round_span(shape, x, z), x, z);
    if (shape->kind == HEX_SPHERE || shape->kind == HEX_LINE) return round_span(shape, x, z);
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

/* Leaves the cells that have the round shape all about them, also over and under each of their sides. */
static span enclosed_by(const hex_shape *shape, span own, hex_point column) {
    for (int side = 0; side <= HEX_SIDES && !is_empty(own); side++) {
        const hex_point at = side < HEX_SIDES ? hex_column_beside(column, side) : column;
        const span beside = round_span(shape, at.x, at.z);
        own = (span){HEX_MAX(own.low, beside.low + 1), HEX_MIN(own.high, beside.high - 1)};
    }
    return own;
}

/* A long line crosses few of the chunks in its box. */
static bool misses(const hex_shape *shape, const hex_spans *spans) {
    return shape->kind == HEX_LINE && is_empty(hex_line_heights(shape->points, shape->radius + CHUNK_X,
                                                                spans->x + CHUNK_X / 2, spans->z + CHUNK_Z / 2));
}

/* `shell` is null, or the round shape that must enclose this one. */
static void find_spans(hex_spans *spans, const hex_world *world, const hex_shape *shape, const hex_shape *shell) {
    if (shape->radius < 0 || misses(shape, spans)) {
        spans->all_low = spans->any_low = world->grid.size.y;
        spans->all_high = spans->any_high = -1;
        return;
    }
    const hex_point size = world->grid.size, last = {spans->x + CHUNK_X - 1, 0, spans->z + CHUNK_Z - 1};
    const bool level = shape->kind == HEX_BOX && hex_grid_holds(&world->grid, last) &&
                       in_box(shape, spans->x, spans->z) && in_box(shape, last.x, last.z);
    span all = {0, size.y - 1}, any = {size.y, -1};
    if (shape->kind == HEX_TERRAIN) survey_land(spans, world, shape);
    for (int column = 0; column < (level ? 1 : CHUNK_LAYER); column++) {
        span own = column_span(spans, world, shape, column);
        if (shell)
            own = enclosed_by(shell, own, (hex_point){spans->x + column % CHUNK_X, 0, spans->z + column / CHUNK_X});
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

void hex_find_spans(hex_spans *spans, const hex_world *world, const hex_shape *shape) {
    find_spans(spans, world, shape, NULL);
}

void hex_find_hollow_spans(hex_spans *spans, const hex_world *world, const hex_shape *shape) {
    const int32_t wall = shape->hollow, sides = shape->kind == HEX_BOX ? wall : 0;
    const bool is_round = shape->kind == HEX_SPHERE || shape->kind == HEX_LINE;
    hex_shape inside = *shape;
    inside.hollow = inside.top = 0;
    inside.radius -= wall - sides;
    if (!is_round) {
        const hex_point low = shape->low, high = shape->high;
        inside.low = (hex_point){low.x + sides, low.y + (shape->open == HEX_OPEN_ENDS ? 0 : wall), low.z + sides};
        inside.high = (hex_point){high.x - sides, high.y - (shape->open ? 0 : wall), high.z - sides};
    }
    /* A round wall of one cell would have gaps from corner to corner. The thinnest pipe closes them outward. */
    find_spans(spans, world, &inside, is_round && wall == 1 && !(shape->open && inside.radius == 0) ? shape : NULL);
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
    return shape->kind >= HEX_PRISM && shape->kind <= HEX_LINE ? shape->radius * 5 / 4 + 2 : 0;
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
    hex_point *const places[] = {&shape->low, &shape->high, shape->points, shape->points + 1, &shape->placement.at};
    for (size_t i = 0; i < HEX_COUNT(places); i++)
        *places[i] = (hex_point){places[i]->x + more.x, places[i]->y + more.y, places[i]->z + more.z};
    shape->shifted = by;
}

void hex_shape_take_cells(hex_shape *shape, const hex_cell_list *cells, const hex_grid *grid) {
    hex_measure_cells(cells, true, &shape->low, &shape->high);
    shape->voxels = hex_voxels_of_cells(cells, grid, shape->top);
}

void hex_shape_finish(hex_shape *shape) {
    free(shape->heightmap);
    hex_voxels_destroy(shape->voxels);
    shape->heightmap = NULL;
    shape->voxels = NULL;
}
