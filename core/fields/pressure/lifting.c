/* Lets a vessel push out the liquid that it touches, or draw it in.
 *
 * A cell of liquid changes places with a cell of air from another region, so all counts stay exact. That air is marked
 * as rarefied while it is in the vessel, and only such air leaves again. Each trade lowers the energy, so trades end.
 */
#include "base/mix.h"
#include "base/square_root.h"
#include "fields/pressure/pressure.h"

enum {
    LEAST_HEAD = HEAD_STEPS / 2, /* that must be left after a trade */
    DISCHARGE_COEFFICIENT = HEX_ONE * 6 / 10,
    LEAST_JET = HEX_SPEED_STEPS / 3,
    WET = IS_LIQUID | IS_SPRAY
};

/* A vessel, and one pool of liquid that touches it. */
typedef struct lift {
    hex_pressure_state *pressure;
    hex_phase_map *map;
    hex_vessel *vessel;
    bool draws_in;
    int64_t section;   /* the fewest cells in a layer of the search, on its way to the first outlet */
    int64_t width;     /* the cells in the layer that has that outlet */
    hex_point nearest; /* the inlet that is best placed */
} lift;

static void add_cell(const lift *job, hex_interface_cells *cells, hex_point at, int direction, bool lowest_first) {
    const int32_t y = hex_next_to(at, direction).y;
    const uint64_t height = (uint64_t)(lowest_first ? y : HEX_MAX_SIDE - y);
    *HEX_PUSH(*cells) =
        (hex_interface_cell){at, direction, height << 48 | hex_mix(job->pressure->key, hex_place_number(at)) >> 16};
}

static int by_order(const void *one, const void *other) {
    const hex_interface_cell *a = one, *b = other;
    const uint64_t places[2] = {hex_place_number(a->at), hex_place_number(b->at)};
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (places[0] > places[1]) - (places[0] < places[1]);
}

static void sort_cells(hex_interface_cells *cells) {
    if (cells->count) qsort(cells->items, cells->count, sizeof *cells->items, by_order);
}

static uint32_t facing_vessel(const lift *job, hex_segment segment, int direction) {
    uint32_t cells = 0;
    FOR_BITS (x, hex_facing((hex_selection){job->map, IS_GAS, NULL}, segment, direction))
        cells |= (uint32_t)(hex_vessel_at(job->pressure, hex_next_to(hex_segment_cell(segment, x), direction)) ==
                            job->vessel)
                 << x;
    return cells;
}

/* The inlets are the cells that change hands: the pool's to be pushed out, or the vessel's own to be filled. The pool
 * is cut down to the cells that touch the vessel. */
static void find_inlets(const lift *job) {
    hex_pressure_state *pressure = job->pressure;
    hex_segments *touched = &pressure->stack;
    touched->count = pressure->inlets.count = 0;
    FOR_EACH (hex_segment, segment, pressure->pool) {
        uint32_t touching = 0;
        FOR_DIRECTIONS (direction) {
            const uint32_t cells = facing_vessel(job, *segment, direction);
            if (job->draws_in) hex_add_shifted(touched, hex_segment_with(*segment, cells), direction);
            touching |= cells;
        }
        segment->cells = touching;
        if (!job->draws_in) hex_add_segment(touched, *segment);
    }
    hex_sort_segments(touched, 0);
    FOR_EACH (const hex_segment, segment, *touched)
        FOR_BITS (x, segment->cells)
            add_cell(job, &pressure->inlets, hex_segment_cell(*segment, x), HEX_STILL, job->draws_in);
    sort_cells(&pressure->inlets);
}

static hex_point gas_of(const hex_interface_cell *outlet) { return hex_next_to(outlet->at, outlet->direction); }

/* What would be left to drive the next trade after this one. An outlet is a cell of liquid that touches another gas. */
static int64_t head_after(const lift *job, hex_point inlet, const hex_interface_cell *outlet) {
    const hex_vessel *other = hex_vessel_at(job->pressure, gas_of(outlet));
    const int64_t sign = job->draws_in ? -1 : 1, density = hex_properties_in(job->map, outlet->at)->density;
    const int64_t rise = (job->draws_in ? outlet->at : gas_of(outlet)).y - inlet.y;
    return sign * (hex_vessel_pressure(job->vessel, sign * HEAD_STEPS) -
                   hex_vessel_pressure(other, -sign * HEAD_STEPS) - rise * density * HEAD_STEPS / WATER_DENSITY);
}

/* False if the vessel has none. */
static bool find_rarefied(const lift *job, hex_vessel *vessel, hex_point *found) {
    for (; vessel->searched < vessel->count; vessel->searched++) {
        const hex_segment segment = job->pressure->segments.items[vessel->first + vessel->searched];
        FOR_BITS (x, hex_selected((hex_selection){job->map, IS_SUBJECT, NULL}, segment)) {
            *found = hex_segment_cell(segment, x);
            if (hex_block_in(job->map, *found) == HEX_AIR) return true;
        }
    }
    return false;
}

/* The air that leaves a region when liquid fills the cell at `at`. */
static bool find_leaving_air(const lift *job, hex_vessel *vessel, hex_point at, hex_point *found) {
    const hex_cell cell = hex_cell_in(job->map, *found = at);
    return vessel ? hex_is_rarefied(cell) || find_rarefied(job, vessel, found) : cell.block == HEX_AIR;
}

static bool is_outlet(const lift *job, const hex_interface_cell *cell) {
    hex_vessel *other = hex_vessel_at(job->pressure, gas_of(cell));
    hex_point air;
    if (other && other->bounds.low.y == other->bounds.high.y) return false; /* see is_broken_layer */
    if (other == job->vessel || head_after(job, job->nearest, cell) < LEAST_HEAD) return false;
    if (!other && hex_enclosure_of(&job->pressure->regions, job->map, gas_of(cell)) == HEX_IN_POCKET) return false;
    return job->draws_in || find_leaving_air(job, other, gas_of(cell), &air);
}

/* A cell's way out is up if it can be; or else down, or to the side that has the fewest solids next to it. */
static void add_outlet(const lift *job, hex_point at) {
    unsigned open = 0;
    FOR_DIRECTIONS (direction)
        if (hex_is_of(job->map, IS_GAS, hex_next_to(at, direction)) &&
            is_outlet(job, &(hex_interface_cell){at, direction, 0}))
            open |= 1U << direction;
    if (!open) return;
    const unsigned sides = open & HEX_ANY_SIDE,
                   turned = (sides << 1 | sides >> (HEX_SIDES - 1)) & (sides >> 1 | sides << (HEX_SIDES - 1));
    unsigned ways = open >> HEX_TO_UP & 1 ? 1U << HEX_TO_UP
                    : open >> HEX_TO_DOWN ? 1U << HEX_TO_DOWN
                    : sides & turned      ? sides & turned
                                          : sides;
    for (uint64_t skip = hex_mix(job->pressure->key, hex_place_number(at)) % (uint64_t)hex_cell_count(ways); skip;
         skip--)
        ways &= ways - 1;
    add_cell(job, &job->pressure->outlets, at, __builtin_ctz(ways), !job->draws_in);
}

static uint32_t touching_gas(const lift *job, hex_segment liquid) {
    uint32_t cells = 0;
    FOR_DIRECTIONS (direction) cells |= hex_facing((hex_selection){job->map, IS_GAS, NULL}, liquid, direction);
    return cells;
}

/* The nearest, and those up to two cells further. A drop that plugs a hole is one, but a jet that has left it is not.
 */
static void find_outlets(lift *job) {
    hex_pressure_state *pressure = job->pressure;
    hex_breadth_first *search = &pressure->search;
    hex_search_from(search, pressure->pool.items, pressure->pool.count);
    pressure->outlets.count = 0;
    int64_t width = job->section = (int64_t)pressure->inlets.count;
    unsigned kinds = WET;
    for (int past = 0; width && past <= 2; width = hex_next_layer(search, job->map, WET), kinds = IS_LIQUID) {
        if (!past) job->section = HEX_MIN(job->section, job->width = width);
        FOR_EACH (const hex_segment, segment, search->layer) {
            const uint32_t cells = hex_selected((hex_selection){job->map, kinds, NULL}, *segment);
            FOR_BITS (x, touching_gas(job, hex_segment_with(*segment, cells)))
                add_outlet(job, hex_segment_cell(*segment, x));
        }
        past += pressure->outlets.count > 0;
    }
    sort_cells(&pressure->outlets);
}

static hex_cell at_rest(hex_cell cell, int stress) {
    cell.direction = HEX_STILL;
    cell.stress = (int8_t)stress;
    return cell;
}

/* The gas at a vessel's front is a fair sample of it, so a bubble that breaks off takes its share of the pressure away.
 */
static void stir_in(const lift *job, const hex_vessel *vessel, hex_point at) {
    const uint64_t draw = hex_mix(~job->pressure->key, hex_place_number(at));
    hex_segment segment = job->pressure->segments.items[vessel->first + (uint32_t)draw % vessel->count];
    for (uint64_t skip = (draw >> 32) % (uint64_t)hex_cell_count(segment.cells); skip; skip--)
        segment.cells &= segment.cells - 1;
    const hex_point inside = hex_first_cell(segment);
    if (!hex_is_of(job->map, IS_GAS, inside)) return;
    const hex_cell cell = hex_cell_in(job->map, inside);
    hex_write_cell(job->map, inside, hex_cell_in(job->map, at));
    hex_write_cell(job->map, at, cell);
}

/* Liquid goes from one place to another, and air the other way. Each region is a vessel, or null. */
static bool trade(const lift *job, hex_point from, hex_vessel *growing, hex_point to, hex_vessel *shrinking) {
    hex_point source;
    if (!hex_is_of(job->map, WET, from) || !hex_is_of(job->map, IS_GAS, to) ||
        !find_leaving_air(job, shrinking, to, &source))
        return false;
    const hex_cell liquid = hex_cell_in(job->map, from), air = hex_cell_in(job->map, source);
    hex_write_cell(job->map, source, hex_cell_in(job->map, to));
    hex_write_cell(job->map, to, at_rest(liquid, 0));
    hex_write_cell(job->map, from, at_rest(air, growing ? HEX_RAREFIED : 0));
    if (growing) stir_in(job, growing, from), growing->volume++;
    if (shrinking) shrinking->volume--;
    return true;
}

static bool is_at_rim(const lift *job, hex_point at) {
    for (int direction = HEX_TO_SIDE; direction < HEX_TO_UP; direction++)
        if (hex_is_of(job->map, IS_GAS, hex_next_to(at, direction))) return true;
    return false;
}

/* By Torricelli's law. Liquid that leaves a narrow pipe is thrown from its mouth. */
static void make_trades(const lift *job) {
    hex_pressure_state *pressure = job->pressure;
    const hex_point first = pressure->outlets.items[0].at;
    const hex_properties *liquid = hex_properties_in(job->map, first);
    const int64_t head =
        head_after(job, job->nearest, pressure->outlets.items) * WATER_DENSITY / HEX_MAX(liquid->density, 1);
    const int64_t gravity = job->map->fields->world->registry->physics.gravity;
    const int64_t speed = HEX_MIN(hex_square_root(2 * gravity * head * (HEX_ONE / HEAD_STEPS)), 2 * (int64_t)HEX_ONE);
    const int64_t rate = speed * DISCHARGE_COEFFICIENT / HEX_ONE * liquid->fluidity / HEX_ONE * job->section;
    const int32_t jet = (int32_t)(speed * job->section / job->width / (HEX_ONE / HEX_SPEED_STEPS));
    const size_t most = HEX_MIN(pressure->inlets.count, pressure->outlets.count);
    const size_t count = (size_t)(rate + (int64_t)(hex_mix(pressure->key, hex_place_number(first)) >> 48)) / HEX_ONE;
    for (size_t i = 0; i < HEX_MIN(count, most); i++) {
        const hex_point inlet = pressure->inlets.items[i].at;
        const hex_interface_cell *outlet = &pressure->outlets.items[i];
        const hex_point gas = gas_of(outlet);
        hex_vessel *other = hex_vessel_at(pressure, gas);
        if (!hex_is_of(job->map, WET, outlet->at) || head_after(job, inlet, outlet) < LEAST_HEAD) continue;
        if (job->draws_in)
            trade(job, outlet->at, other, inlet, job->vessel);
        else if (trade(job, inlet, job->vessel, gas, other) && jet >= LEAST_JET &&
                 (outlet->direction != HEX_TO_UP || is_at_rim(job, gas)))
            hex_eject(pressure, gas, outlet->direction, jet);
    }
}

/* A layer of gas that does not cover its roof is cut up at random as the liquid moves. Its parts would push and draw
 * against each other for ever, so they only push while any has gas to push with. */
static bool is_broken_layer(const lift *job) {
    enum { NEARBY = 16 };
    const hex_bounds *bounds = &job->vessel->bounds;
    bool has_wet_side = false, is_near_dense_gas = false;
    if (bounds->low.y != bounds->high.y) return false;
    FOR_EACH (const hex_segment, segment, job->pressure->pool)
        has_wet_side |= segment->cells && segment->y == bounds->low.y;
    if (!has_wet_side) return false;
    hex_bounds near = hex_bounds_grown(*bounds, NEARBY);
    near.low.y = near.high.y = bounds->low.y;
    FOR_EACH (const hex_vessel, other, job->pressure->vessels)
        is_near_dense_gas |= other->has_dense_gas && hex_bounds_meet(&near, &other->bounds);
    return is_near_dense_gas;
}

static bool lift_pool(lift *job, bool draws_in) {
    hex_point air;
    job->draws_in = draws_in;
    if (draws_in && (!find_rarefied(job, job->vessel, &air) || is_broken_layer(job))) return false;
    find_inlets(job);
    if (!job->pressure->inlets.count) return false;
    job->nearest = job->pressure->inlets.items[0].at;
    find_outlets(job);
    if (!job->pressure->outlets.count || !hex_properties_in(job->map, job->pressure->outlets.items[0].at)->fluidity)
        return false;
    if (!job->pressure->probing) make_trades(job);
    return true;
}

/* A pool is what is connected near the vessel, so a puddle on a ledge does not leave by another's pipe. */
static bool lift_pool_at(lift *job, hex_point seed) {
    hex_pressure_state *pressure = job->pressure;
    const hex_region_fill fill = {
        job->map, WET, hex_bounds_grown(job->vessel->bounds, 2), HEX_TO_DOWN, &pressure->visited, &pressure->stack};
    pressure->pool.count = 0;
    hex_fill_from(&fill, seed);
    for (hex_segment segment; hex_fill_next(&fill, &segment);) *HEX_PUSH(pressure->pool) = segment;
    return lift_pool(job, false) || lift_pool(job, true);
}

bool hex_lift_liquids(hex_pressure_state *pressure, hex_vessel *vessel) {
    lift job = {.pressure = pressure, .map = &pressure->map, .vessel = vessel};
    bool can_move = false;
    hex_sparse_clear(&pressure->visited);
    for (size_t i = 0; i < vessel->count; i++) {
        const hex_segment segment = pressure->segments.items[vessel->first + i];
        FOR_DIRECTIONS (direction)
            FOR_BITS (x, hex_facing((hex_selection){job.map, WET, NULL}, segment, direction)) {
                const hex_point at = hex_next_to(hex_segment_cell(segment, x), direction);
                if (!hex_sparse_has(&pressure->visited, at)) can_move |= lift_pool_at(&job, at);
            }
    }
    return can_move;
}
