/* The graph that the wind follows: the bricks, the parts into which solids cut them, and the links between those. */
#include "fields/wind/wind.h"

static void add_step(hex_brick_steps *steps, int way, int from, int to) {
    const int turn = (to - from) & 63;
    hex_brick_step *step = steps->items;
    while (step < steps->items + steps->count && (step->way != way || step->turn != turn)) step++;
    steps->count += step == steps->items + steps->count;
    *step = (hex_brick_step){step->cells | 1ULL << from, (uint8_t)way, (uint8_t)turn};
}

static void find_steps(hex_wind_state *wind) {
    const hex_point origin = {0};
    const hex_brick *brick = hex_brick_at(wind, origin);
    for (int way = 0; way < WAYS; way++)
        wind->neighbours[way] = hex_brick_at(wind, hex_along_way(origin, way, BRICK)) - brick;
    for (int bit = 0; bit < 64; bit++)
        for (int way = 0; way < WAYS; way++) {
            const hex_point to = hex_along_way((hex_point){bit & 3, bit >> 4, bit >> 2 & 3}, way, 1);
            int toward = 0;
            while (toward < NO_WAY && brick + wind->neighbours[toward] != hex_brick_at(wind, to)) toward++;
            add_step(&wind->steps[toward], way, bit, hex_brick_bit(to));
        }
}

static hex_brick_shape shape_with(const hex_wind_state *wind, uint64_t solid) {
    hex_brick_shape shape = {.solid = solid};
    for (uint64_t left = ~solid; left;) {
        uint64_t part = 0;
        for (uint64_t more = left & -left; more; more = left & hex_cells_before(wind, NO_WAY, more, ALL_WAYS)) {
            part |= more;
            left &= ~more;
        }
        for (int i = 0; i < BRICK_PARTS; i++) {
            const uint64_t kept = shape.parts[i];
            if (__builtin_popcountll(part) <= __builtin_popcountll(kept)) continue;
            shape.parts[i] = part;
            part = kept;
        }
    }
    return shape;
}

void hex_store_shape(hex_wind_state *wind, hex_brick *brick, uint64_t solid) {
    uint32_t number = solid ? SOLID_SHAPE : OPEN_SHAPE;
    if (brick->shape > SOLID_SHAPE) *HEX_PUSH(wind->spare_shapes) = brick->shape;
    if (solid && ~solid) {
        HEX_RESERVE(wind->shapes, 1);
        number = wind->spare_shapes.count ? wind->spare_shapes.items[--wind->spare_shapes.count]
                                          : (uint32_t)wind->shapes.count++;
        wind->shapes.items[number] = shape_with(wind, solid);
    }
    brick->shape = number & 0x3fffffff;
}

uint32_t hex_links_of(const hex_wind_state *wind, const hex_brick *brick) {
    const hex_brick_shape *own = hex_shape_of(wind, brick);
    uint32_t links = 0;
    for (int way = 0; way < WAYS && brick->shape != SOLID_SHAPE; way++) {
        const hex_brick *next = brick + wind->neighbours[way];
        if (brick->shape == OPEN_SHAPE && next->shape == OPEN_SHAPE) {
            links |= 1U << hex_link_bit(0, way, 0);
            continue;
        }
        const uint64_t *others = hex_shape_of(wind, next)->parts;
        for (int other = 0; other < BRICK_PARTS && others[other]; other++) {
            const uint64_t touching = hex_cells_before(wind, way, others[other], ALL_WAYS);
            for (int part = 0; part < BRICK_PARTS; part++)
                links |= (uint32_t)((touching & own->parts[part]) != 0) << hex_link_bit(part, way, other);
        }
    }
    return links;
}

void hex_init_bricks(hex_wind_state *wind) {
    const hex_point size = wind->fields->world->grid.size;
    const hex_point count = {(size.x + 1) / BRICK + 1, (size.y - 1) / BRICK + 1, (size.z - 1) / BRICK + 1};
    wind->row = count.x + 3;
    wind->layer = wind->row * (count.z + 2);
    wind->brick_count = (size_t)(wind->layer * (count.y + 2));
    wind->bricks = hex_new(wind->brick_count, sizeof *wind->bricks);
    wind->pages = hex_new(wind->brick_count / CACHE_PAGE + 1, sizeof *wind->pages);
    *HEX_PUSH(wind->shapes) = (hex_brick_shape){.parts = {UINT64_MAX}};
    *HEX_PUSH(wind->shapes) = (hex_brick_shape){.solid = UINT64_MAX};
    find_steps(wind);
    wind->count = count;
}
