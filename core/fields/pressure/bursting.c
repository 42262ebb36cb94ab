/* Bursts a vessel at its weakest spot, and throws the fragments. */
#include "base/mix.h"
#include "base/square_root.h"
#include "fields/ballistics/launch.h"
#include "fields/pressure/pressure.h"

enum {
    STRENGTH = 4 * HEAD_STEPS, /* that a cell bears for each unit of its hardness */
    THICKEST = 16,             /* a wall of more cells never bursts */
    SMALL_VESSEL = 48,         /* one with this volume bears twice as much, as a narrow pipe does */
    CREEP_TICKS = 32,          /* a wall at twice its strength lasts about so long */
    RELIEF_TICKS = 64,         /* a piston that would double the volume in so many is a safety valve */
    WIDEST_HOLE = 4
};

/* 0 for what never breaks. */
static int32_t hardness_at(const hex_pressure_state *pressure, hex_point at) {
    const hex_world *world = pressure->map.fields->world;
    return HEX_MAX(world->registry->blocks[hex_block_in(&pressure->map, at)].tags[pressure->hardness], 0);
}

static void try_wall(hex_pressure_state *pressure, const hex_vessel *vessel, hex_point first, int direction) {
    const int64_t inside = hex_vessel_pressure(vessel, 0);
    const int64_t unit = STRENGTH + STRENGTH * SMALL_VESSEL / HEX_MAX(vessel->volume, 1);
    int64_t strength = 0;
    int32_t thickness = 0;
    hex_point at = first;
    for (; !hex_is_of(&pressure->map, IS_FLUID, at); at = hex_next_to(at, direction)) {
        const int32_t hardness = hardness_at(pressure, at);
        strength += hardness * unit;
        if (!hardness || strength >= inside || ++thickness > THICKEST) return;
    }
    const int64_t load =
        (inside - hex_vessel_pressure(hex_vessel_at(pressure, at), 0)) * HEX_ONE / HEX_MAX(strength, 1);
    if (load > HEX_ONE) *HEX_PUSH(pressure->weak_spots) = (hex_weak_spot){first, direction, thickness, load};
}

/* Twice the volume that a rigid piece's face gives the vessel in a tick, in 1/HEX_SPEED_STEPS. */
static int64_t giving_way(const hex_pressure_state *pressure, hex_point at, int direction) {
    const hex_world *world = pressure->map.fields->world;
    if (!hex_grid_holds(&world->grid, at)) return 0;
    const hex_motion_record record =
        hex_read_motion(hex_world_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at));
    const hex_vector speed = {{record.speeds[HEX_Q], record.speeds[HEX_R], record.speeds[HEX_Y]}};
    return record.kind == HEX_IN_PIECE ? hex_twice_along(speed, direction) : 0;
}

/* There are none while a piston gives way. */
static void find_weak_spots(hex_pressure_state *pressure, const hex_vessel *vessel) {
    const hex_selection fluid = {&pressure->map, IS_FLUID, NULL};
    pressure->weak_spots.count = 0;
    int64_t relief = 0;
    for (size_t i = 0; i < vessel->count; i++) {
        const hex_segment segment = pressure->segments.items[vessel->first + i];
        FOR_DIRECTIONS (direction)
            FOR_BITS (x, segment.cells & ~hex_facing(fluid, segment, direction)) {
                const hex_point wall = hex_next_to(hex_segment_cell(segment, x), direction);
                relief += giving_way(pressure, wall, direction);
                try_wall(pressure, vessel, wall, direction);
            }
    }
    if (relief * RELIEF_TICKS < 2 * vessel->volume * HEX_SPEED_STEPS || !pressure->weak_spots.count) return;
    pressure->weak_spots.count = 0;
    pressure->is_relieved = true;
}

static uint64_t draw_at(const hex_pressure_state *pressure, hex_point at, int salt) {
    return hex_mix(hex_mix(pressure->key, hex_place_number(at)), (uint64_t)salt);
}

static const hex_weak_spot *weakest_spot(const hex_pressure_state *pressure) {
    const hex_weak_spot *weakest = pressure->weak_spots.items;
    FOR_EACH (const hex_weak_spot, spot, pressure->weak_spots)
        if (spot->load > weakest->load ||
            (spot->load == weakest->load &&
             draw_at(pressure, spot->at, spot->direction) > draw_at(pressure, weakest->at, weakest->direction)))
            weakest = spot;
    return weakest;
}

void hex_eject(hex_pressure_state *pressure, hex_point at, int direction, int32_t speed) {
    const hex_offset way = hex_toward(direction);
    const int32_t along[HEX_AXES] = {hex_offset_q(way), hex_offset_r(way), hex_offset_up(way)};
    const uint64_t draw = draw_at(pressure, at, HEX_STILL);
    const hex_offset aside = hex_side((int)(draw % HEX_SIDES));
    const int32_t astray = (int32_t)(speed * (int64_t)(draw >> 56) / 2048);
    hex_velocity velocity;
    for (int axis = 0; axis < HEX_AXES; axis++) velocity.along[axis] = along[axis] * speed;
    velocity.along[HEX_Q] += hex_offset_q(aside) * astray;
    velocity.along[HEX_R] += hex_offset_r(aside) * astray;
    hex_world *world = pressure->map.fields->world;
    hex_launch(hex_world_open_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at), velocity);
    hex_note_written(&pressure->map, at, HEX_LAUNCH_PLANES);
}

/* The work of the pressure over one cell goes into the speed of the wall's cells. */
static void blow_out(hex_pressure_state *pressure, const hex_vessel *vessel, const hex_weak_spot *spot) {
    const int64_t mass = (int64_t)HEX_MAX(hex_properties_in(&pressure->map, spot->at)->density, 1) * spot->thickness;
    const int64_t head = hex_vessel_pressure(vessel, 0) * WATER_DENSITY * (HEX_ONE / HEAD_STEPS) / mass;
    const int64_t speed = hex_square_root(2 * head * pressure->map.fields->world->registry->physics.gravity);
    hex_point at = spot->at;
    for (int32_t i = 0; i < spot->thickness; i++, at = hex_next_to(at, spot->direction))
        hex_eject(pressure, at, spot->direction,
                  (int32_t)HEX_CLAMP(speed / (HEX_ONE / HEX_SPEED_STEPS), HEX_SPEED_STEPS / 2, 2 * HEX_SPEED_STEPS));
}

bool hex_burst_walls(hex_pressure_state *pressure, const hex_vessel *vessel) {
    if (pressure->hardness < 0 || hex_vessel_pressure(vessel, 0) <= STRENGTH) return false;
    find_weak_spots(pressure, vessel);
    if (!pressure->weak_spots.count || pressure->probing) return pressure->weak_spots.count > 0;
    const hex_weak_spot *weakest = weakest_spot(pressure);
    const hex_point first = hex_first_cell(pressure->segments.items[vessel->first]);
    const int64_t overload = weakest->load - HEX_ONE, chance = overload * (weakest->load / HEX_ONE) / CREEP_TICKS;
    if ((int64_t)(draw_at(pressure, first, -1) >> 48) > chance) return true;
    const int64_t radius = HEX_MIN(weakest->load / HEX_ONE, WIDEST_HOLE);
    FOR_EACH (const hex_weak_spot, spot, pressure->weak_spots) {
        const int64_t x = spot->at.x - weakest->at.x, y = spot->at.y - weakest->at.y, z = spot->at.z - weakest->at.z;
        if (x * x + y * y + z * z <= radius * (radius + 1)) blow_out(pressure, vessel, spot);
    }
    return true;
}
