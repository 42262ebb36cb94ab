/* Finds a conduit's runs by flood fill, and its mouths on the way. */
#include "fields/levelling/conduits.h"
#include "grid/surface.h"

/* How far along a jet its gas is looked for, past the bubbles between its cells. */
enum { MOST_JET = 64 };

static hex_gas gas_at(const hex_components *components, hex_point at) {
    const hex_local_component *local = hex_local_of(components, GAS, at);
    if (!local) return (hex_gas){NULL, at.y};
    return (hex_gas){local->component ? (const void *)local->component : local, hex_surface_height(components, local)};
}

static hex_vertical_run run_under(const hex_components *components, uint16_t liquid, hex_point top) {
    hex_vertical_run run = {top, top.y};
    while (hex_content_at(components, liquid, hex_at_height(top, run.bottom - 1)) == liquid) run.bottom--;
    return run;
}

static bool is_held(const hex_components *components, hex_vertical_run run) {
    return hex_world_get(components->world, hex_at_height(run.top, run.bottom)).stress == HEX_HELD;
}

static bool can_spout(const hex_components *components, uint16_t liquid, hex_point top) {
    const hex_vertical_run run = run_under(components, liquid, top);
    for (int side = 0; side < HEX_SIDES; side++)
        for (hex_point at = hex_point_plus(top, hex_side(side)); at.y >= run.bottom; at.y--)
            if (hex_fluid_at(components, at) == HEX_AIR) return true;
    return is_held(components, run);
}

int32_t hex_cover_of(const hex_components *components, hex_point top) {
    hex_point over = hex_at_height(top, top.y + 1);
    const uint16_t liquid = hex_fluid_at(components, top), cover = hex_fluid_at(components, over);
    if (!hex_is_liquid(cover) || components->weights[cover] >= components->weights[liquid]) return 0;
    while (hex_fluid_at(components, over) == cover) over.y++;
    if (hex_fluid_at(components, over) != HEX_AIR || can_spout(components, liquid, top)) return 0;
    return over.y - top.y - 1;
}

static void add_run(hex_conduits *conduits, hex_point top) {
    uint32_t *visited = hex_hash_at(&conduits->visited, hex_place_number(top));
    conduits->conduit.given_up |= *visited == GIVEN_UP;
    if (*visited) return;
    *visited = VISITED;
    *HEX_PUSH(conduits->conduit.runs) = run_under(conduits->components, conduits->conduit.fluid, top);
}

/* Parts of one mouth are merged: those with the same place as their `key`, and the same gas. */
static void add_mouth(hex_conduit *conduit, hex_point key, hex_mouth mouth) {
    if (conduit->gas.id && mouth.gas.id != conduit->gas.id) return;
    uint32_t *number = hex_hash_at(&conduit->mouth_numbers, hex_mix(hex_place_number(key), (uintptr_t)mouth.gas.id));
    if (!*number) {
        *HEX_PUSH(conduit->mouths) = mouth;
        *number = (uint32_t)conduit->mouths.count;
        return;
    }
    hex_mouth *known = &conduit->mouths.items[*number - 1];
    known->opening.top.y = HEX_MAX(known->opening.top.y, mouth.opening.top.y);
    known->opening.bottom = HEX_MIN(known->opening.bottom, mouth.opening.bottom);
    known->level = HEX_MIN(known->level, mouth.level);
    known->directions |= mouth.directions;
}

/* A spout's gas is the first along its line that reaches high enough to lie on a source. */
static void add_spout(hex_conduits *conduits, hex_point at, int direction) {
    const hex_components *components = conduits->components;
    conduits->conduit.lowest = HEX_MIN(conduits->conduit.lowest, at.y - 1);
    hex_point along = at;
    for (int step = 0; step < MOST_JET; step++, along = hex_point_plus(along, hex_toward(direction))) {
        const uint16_t content = hex_content_at(components, conduits->conduit.fluid, along);
        if (!hex_is_open(content)) return;
        const hex_gas gas = content == HEX_AIR ? gas_at(components, along) : (hex_gas){0};
        if (gas.top < at.y + 2) continue;
        add_mouth(&conduits->conduit, at,
                  (hex_mouth){.opening = {at, at.y},
                              .gas = gas,
                              .top = at.y - 1,
                              .level = at.y * HEX_ONE + (direction == HEX_TO_DOWN ? HEX_ONE : HEX_ONE / 2),
                              .directions = (uint16_t)(1U << direction)});
        return;
    }
}

/* Whether a side is among those nearest to the middle of a cell's open sides, so that a jet leaves a wall squarely. */
static bool faces_outward(const hex_components *components, uint16_t liquid, hex_point at, int side) {
    static const int cosines[HEX_SIDES] = {2, 1, -1, -2, -1, 1};
    int scores[HEX_SIDES] = {0};
    uint32_t open = 0;
    for (int each = 0; each < HEX_SIDES; each++) {
        if (!hex_is_open(hex_content_at(components, liquid, hex_point_plus(at, hex_side(each))))) continue;
        open |= 1U << each;
        for (int turn = 0; turn < HEX_SIDES; turn++) scores[(each + turn) % HEX_SIDES] += cosines[turn];
    }
    FOR_BITS (each, open)
        if (scores[each] > scores[side]) return false;
    return true;
}

/* The height of the true surface over the cells under a gas, as a fraction. */
static int32_t recorded_surface(const hex_world *world, hex_point gas) {
    const hex_chunk *chunk = hex_world_chunk(world, hex_grid_chunk_of(&world->grid, gas));
    return (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SURFACE, hex_wrapped_index(gas)) * (HEX_ONE / HEX_SURFACE_STEPS);
}

/* For a cell of the liquid beside a run whose top is at `limit`. Returns the height of its own run's top. */
static int32_t meet_liquid(hex_conduits *conduits, hex_point at, int32_t limit) {
    const hex_components *components = conduits->components;
    hex_conduit *conduit = &conduits->conduit;
    hex_point top = at;
    const uint16_t above = hex_climb(components, conduit->fluid, &top);
    if (above == AIRBORNE) return top.y;
    const int32_t cover = hex_is_liquid(above) ? hex_cover_of(components, top) : 0, surface = top.y + cover + 1;
    if (above != HEX_AIR && !cover) {
        add_run(conduits, top);
        return top.y;
    }
    if (!cover) conduit->lowest = HEX_MIN(conduit->lowest, top.y);
    conduit->highest = HEX_MAX(conduit->highest, top.y);
    const hex_gas gas = gas_at(components, hex_at_height(top, surface));
    const int64_t excess =
        cover ? (int64_t)cover * HEX_ONE * components->weights[above] / components->weights[conduit->fluid]
              : recorded_surface(components->world, hex_at_height(top, surface));
    const bool is_other = conduit->gas.id && gas.id != conduit->gas.id;
    if (is_other && gas.top >= conduit->gas.top)
        conduit->given_up = true;
    else if (is_other)
        add_run(conduits, top);
    else
        add_mouth(conduit, top,
                  (hex_mouth){.opening = {hex_at_height(at, HEX_MIN(top.y, limit)), at.y},
                              .gas = gas,
                              .top = top.y,
                              .cover = cover,
                              .surface = surface,
                              .level = (top.y + 1) * HEX_ONE + (int32_t)excess});
    return top.y;
}

static void look_around(hex_conduits *conduits, hex_vertical_run run) {
    const hex_components *components = conduits->components;
    const uint16_t liquid = conduits->conduit.fluid;
    for (int side = 0; side < HEX_SIDES; side++)
        for (hex_point at = hex_at_height(hex_point_plus(run.top, hex_side(side)), run.bottom); at.y <= run.top.y;
             at.y++) {
            const uint16_t content = hex_content_at(components, liquid, at);
            if (content == liquid)
                at.y = meet_liquid(conduits, at, run.top.y);
            else if (hex_is_open(content) && faces_outward(components, liquid, hex_at_height(run.top, at.y), side))
                add_spout(conduits, at, HEX_TO_SIDE + side);
        }
    /* Under a column that has gas above it, the flow lets cells out. */
    if (is_held(components, run) && hex_fluid_at(components, hex_point_plus(run.top, HEX_UP)) != HEX_AIR)
        add_spout(conduits, hex_at_height(run.top, run.bottom - 1), HEX_TO_DOWN);
}

void hex_find_conduit(hex_conduits *conduits, hex_point top, hex_gas gas) {
    hex_conduit *conduit = &conduits->conduit;
    conduit->fluid = hex_fluid_at(conduits->components, top);
    conduit->gas = gas;
    conduit->runs.count = conduit->mouths.count = 0;
    conduit->lowest = INT16_MAX;
    conduit->highest = -1;
    conduit->given_up = false;
    hex_hash_clear(&conduit->mouth_numbers);
    add_run(conduits, top);
    for (size_t i = 0; i < conduit->runs.count && !conduit->given_up; i++)
        look_around(conduits, conduit->runs.items[i]);
}
