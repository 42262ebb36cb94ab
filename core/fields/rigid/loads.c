/* Sums what acts on a piece: its weight, the pressure of liquids and gases on its faces, the wind, and rules' pushes.
 */
#include "fields/rigid/rigid.h"
#include "fields/wind/reading.h"

enum {
    CELL = HEX_SHIFT_STEPS,
    MOST_VESSELS = 16, /* that press on one piece */
    WIND_DISTANCE = 6, /* from a piece, at which it has not yet slowed the wind */
};

static int64_t mass_of(const hex_rigid *rigid, hex_segment segment) {
    const hex_world *world = rigid->map.fields->world;
    const hex_chunk *chunk = hex_world_chunk(world, hex_segment_chunk(&world->grid, segment));
    const hex_block_record *blocks = world->registry->blocks;
    if (hex_chunk_has_one_block(chunk))
        return (int64_t)hex_cell_count(segment.cells) * blocks[hex_chunk_block(chunk, 0)].properties.density;
    int64_t mass = 0;
    FOR_BITS (x, segment.cells)
        mass += blocks[hex_chunk_block(chunk, hex_segment_row(segment) * CHUNK_X + (int)x)].properties.density;
    return mass;
}

/* A vessel, and the net number of the piece's faces that it pushes along each axis. */
typedef struct pressed_area {
    const hex_vessel *vessel;
    hex_vector faces;
} pressed_area;

typedef struct tally {
    hex_rigid *rigid;
    hex_loads loads;
    hex_vector shift;
    hex_vector side_force; /* as if a side were as large as a floor */
    hex_vector current;    /* times the wet mass */
    pressed_area areas[MOST_VESSELS];
    int area_count;

    /* For the liquid that is being summed. */
    const hex_wet_region *region;
    const int64_t *weights; /* of a column from the region's lowest layer up to each height, and to one more */
} tally;

/* The faces are those that the vessel pushes in a direction. */
static void add_area(tally *job, const hex_vessel *vessel, int direction, int faces) {
    pressed_area *area = job->areas;
    while (area < job->areas + job->area_count && area->vessel != vessel) area++;
    if (area == job->areas + MOST_VESSELS) return;
    if (area == job->areas + job->area_count) job->areas[job->area_count++] = (pressed_area){.vessel = vessel};
    hex_add_along(&area->faces, direction, faces);
    job->rigid->piece.reads_far = true;
}

/* Liquids lie in layers, so each height has one density. Past the region, that of its last layer goes on. */
static void weigh_layers(tally *job) {
    const hex_wet_region *region = job->region;
    const size_t count = (size_t)(region->bounds.high.y - region->bounds.low.y) + 1;
    job->rigid->layers.count = 0;
    int64_t *weights = memset(HEX_RESERVE(job->rigid->layers, 2 * count + 1), 0, (2 * count + 1) * sizeof *weights);
    int64_t *cells = weights + count + 1;
    for (size_t i = 0; i < region->count; i++) {
        const hex_segment segment = job->rigid->wetting.segments.items[region->first + i];
        const int32_t layer = segment.y - region->bounds.low.y;
        weights[layer + 1] += mass_of(job->rigid, segment);
        cells[layer] += hex_cell_count(segment.cells);
    }
    for (size_t layer = 0; layer < count; layer++)
        weights[layer + 1] = weights[layer] + weights[layer + 1] / HEX_MAX(cells[layer], 1);
    job->weights = weights;
}

static int32_t layer_at(const tally *job, int64_t y) {
    return (int32_t)(HEX_CLAMP(y, job->region->bounds.low.y, job->region->bounds.high.y) - job->region->bounds.low.y);
}

static int64_t density_at(const tally *job, int32_t y) {
    return job->weights[layer_at(job, y) + 1] - job->weights[layer_at(job, y)];
}

static int64_t weight_up_to(const tally *job, int64_t height) {
    const int32_t layer = layer_at(job, height / CELL);
    const int64_t past = height - (int64_t)(job->region->bounds.low.y + layer) * CELL;
    return job->weights[layer] * CELL + (job->weights[layer + 1] - job->weights[layer]) * past;
}

/* Liquid in a layer `y` pushes so many faces in a direction. The ragged top of the liquid pushes no side. */
static void add_faces(tally *job, int32_t y, int direction, int faces) {
    if (!faces) return;
    const int64_t level = job->region->level;
    if (job->region->vessel) add_area(job, job->region->vessel, direction, faces);
    if (direction < HEX_TO_UP) {
        const int64_t middle = (int64_t)y * CELL + CELL / 2;
        if (level > middle + CELL)
            hex_add_along(&job->side_force, direction, faces * (weight_up_to(job, level) - weight_up_to(job, middle)));
        return;
    }
    const int64_t height = (int64_t)(y + (direction == HEX_TO_UP)) * CELL + job->shift.of[HEX_Y];
    const int64_t sign = direction == HEX_TO_UP ? 1 : -1;
    if (height >= level && !job->region->vessel) return; /* but a vessel can hold liquid up over its own surface */
    job->loads.force.of[HEX_Y] += sign * faces * (weight_up_to(job, level) - weight_up_to(job, height));
    job->loads.waterline_mass += sign * faces * density_at(job, y);
}

/* Liquid gets between a piece and the solids that it touches, so one that lies on the bed is lifted. */
static void add_seepage(tally *job) {
    const hex_piece *piece = &job->rigid->piece;
    const hex_selection free_or_own = {&job->rigid->map, IS_FLUID, &piece->mask};
    FOR_EACH (const hex_segment, segment, piece->outer)
        FOR_DIRECTIONS (direction) {
            const int faces = hex_cell_count(segment->cells & ~hex_facing(free_or_own, *segment, direction));
            const int32_t y = segment->y + hex_step_from(0, direction).y;
            if (faces && (int64_t)(segment->y + (direction == HEX_TO_UP)) * CELL < job->region->level)
                add_faces(job, y, hex_opposite(direction), faces);
        }
}

static void add_liquid(tally *job, const hex_wet_region *region) {
    const hex_selection own = hex_in_mask(&job->rigid->piece.mask);
    job->region = region;
    weigh_layers(job);
    int64_t wet_mass = 0;
    for (size_t i = 0; i < region->count; i++) {
        const hex_segment segment = job->rigid->wetting.segments.items[region->first + i];
        int count = 0;
        FOR_DIRECTIONS (direction) {
            const int faces = hex_cell_count(hex_facing(own, segment, direction));
            count += faces;
            if (region->has_level) add_faces(job, segment.y, direction, faces);
        }
        wet_mass += count * density_at(job, segment.y);
    }
    if (region == job->rigid->wetting.main && region->has_level) add_seepage(job);
    job->loads.wet_mass += wet_mass;
    for (int axis = 0; axis < HEX_Y; axis++) job->current.of[axis] += wet_mass * region->current.of[axis];
}

static void add_gas_faces(tally *job, hex_segment gas, int direction) {
    size_t count = 0;
    const hex_vessel_row *rows = gas.cells ? hex_vessel_rows(job->rigid->pressure, gas, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (rows[i].segment.cells & gas.cells)
            add_area(job, rows[i].vessel, direction, hex_cell_count(rows[i].segment.cells & gas.cells));
}

static void add_vessels(tally *job) {
    hex_rigid *rigid = job->rigid;
    bool is_near = false;
    FOR_EACH (const hex_vessel, vessel, rigid->pressure->vessels)
        is_near |= hex_bounds_meet(&vessel->bounds, &rigid->wetting.shell);
    if (!is_near) return;
    FOR_EACH (const hex_segment, segment, rigid->piece.outer)
        FOR_DIRECTIONS (direction) {
            hex_segment parts[2];
            hex_shift_segment(*segment, direction, parts);
            for (const hex_segment *part = parts; part < parts + 2; part++)
                add_gas_faces(job, hex_segment_with(*part, hex_selected(hex_of_kinds(rigid, IS_GAS), *part)),
                              hex_opposite(direction));
        }
}

/* The vessel has the room that the piece's shift gives it, so that its force does not jump at a step. */
static void press(tally *job, const pressed_area *area) {
    const int64_t *faces = area->faces.of, *shift = job->shift.of;
    const int64_t sideways =
        faces[HEX_Q] * (2 * shift[HEX_Q] + shift[HEX_R]) + faces[HEX_R] * (shift[HEX_Q] + 2 * shift[HEX_R]);
    const int64_t growth = faces[HEX_Y] * shift[HEX_Y] + sideways / 3;
    const int64_t pressure = hex_vessel_pressure(area->vessel, growth) * WATER_DENSITY;
    const int64_t for_volume =
        (pressure + (int64_t)ATMOSPHERE * WATER_DENSITY) / HEX_MAX(area->vessel->volume * CELL + growth, CELL / 2);
    const int64_t side_area = hex_level_length(area->faces) * 2 / 3;
    job->loads.force.of[HEX_Y] += pressure * faces[HEX_Y];
    for (int axis = 0; axis < HEX_Y; axis++) job->side_force.of[axis] += pressure * faces[axis];
    job->loads.stiffness += for_volume * faces[HEX_Y] * faces[HEX_Y];
    job->loads.level_stiffness += for_volume * side_area * side_area;
}

static void add_pushes(hex_rigid *rigid, hex_loads *loads) {
    const hex_piece *piece = &rigid->piece;
    for (size_t i = 0; rigid->pushed.rows.count && i < piece->cells.count; i++)
        loads->is_pushed |= hex_selected(hex_in_mask(&rigid->pushed), piece->cells.items[i]) != 0;
    if (!loads->is_pushed) return;
    FOR_EACH (const hex_piece_push, push, rigid->map.fields->pushes) {
        if (!hex_sparse_has(&piece->mask, push->at) || !hex_sparse_has(&rigid->pushed, push->at)) continue;
        const int32_t speed = HEX_MIN(push->speed / (HEX_ONE / HEX_SPEED_STEPS), FASTEST);
        loads->motors[push->direction].force += (int64_t)push->force * CELL;
        loads->motors[push->direction].speed = HEX_MAX(loads->motors[push->direction].speed, speed);
    }
}

hex_loads hex_find_loads(hex_rigid *rigid, hex_vector shift) {
    tally job;
    memset(&job, 0, offsetof(tally, areas));
    job.rigid = rigid, job.shift = shift, job.area_count = 0;
    hex_loads *loads = &job.loads;
    FOR_EACH (const hex_segment, segment, rigid->piece.cells) loads->mass += mass_of(rigid, *segment);
    for (size_t i = rigid->piece.rigid_end; i < rigid->piece.outer.count; i++)
        loads->mass += mass_of(rigid, rigid->piece.outer.items[i]);
    loads->mass = HEX_MAX(loads->mass, 1);
    loads->force.of[HEX_Y] = -loads->mass * CELL;
    FOR_EACH (const hex_wet_region, region, rigid->wetting.regions) add_liquid(&job, region);
    if (rigid->pressure) add_vessels(&job);
    for (int i = 0; i < job.area_count; i++) press(&job, &job.areas[i]);
    for (int axis = 0; axis < HEX_Y; axis++) {
        loads->force.of[axis] = job.side_force.of[axis] * 2 / 3; /* a side's area, for a floor of 1 */
        loads->current.of[axis] = job.current.of[axis] / HEX_MAX(loads->wet_mass, 1);
    }
    loads->waterline_mass = HEX_MAX(loads->waterline_mass, 0);
    add_pushes(rigid, loads);
    return *loads;
}

/* The fastest of the winds on its four sides, at the height of its top, that nothing shuts it off from. */
static hex_vector wind_around(hex_rigid *rigid) {
    static const hex_point ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const hex_bounds *bounds = &rigid->piece.bounds;
    hex_vector fastest = {{0}};
    for (const hex_point *way = ways; way < ways + HEX_COUNT(ways); way++) {
        hex_point at = {way->x ? way->x > 0 ? bounds->high.x : bounds->low.x : (bounds->low.x + bounds->high.x) / 2,
                        bounds->high.y,
                        way->z ? way->z > 0 ? bounds->high.z : bounds->low.z : (bounds->low.z + bounds->high.z) / 2};
        for (int step = 0; step < WIND_DISTANCE; step++) {
            const hex_point next = {at.x + way->x, at.y, at.z + way->z};
            if (!hex_is_of(&rigid->map, IS_GAS | IS_SPRAY, next)) break;
            at = next;
        }
        const hex_current_ found = hex_wind_at(rigid->map.fields, at);
        const hex_vector wind = hex_vector_of_speeds((int8_t)found, (int8_t)(found >> 8), 1);
        if (hex_level_length(wind) > hex_level_length(fastest)) fastest = wind;
    }
    return fastest;
}

int64_t hex_find_wind(hex_rigid *rigid, hex_vector speed, hex_vector *wind) {
    const hex_piece *piece = &rigid->piece;
    rigid->piece.reads_far = true;
    *wind = wind_around(rigid);
    const hex_vector apparent = {{wind->of[HEX_Q] - speed.of[HEX_Q], wind->of[HEX_R] - speed.of[HEX_R]}};
    int64_t sum = 0; /* over the faces that it blows on, of twice its speed against each */
    for (int direction = HEX_TO_SIDE; direction < HEX_TO_UP; direction++) {
        const int64_t against = -hex_twice_along(apparent, direction);
        for (size_t i = 0; against > 0 && i < piece->cargo_end; i++) {
            hex_segment faces = piece->outer.items[i];
            faces.cells = hex_facing(hex_of_kinds(rigid, IS_GAS), faces, direction);
            sum += against * hex_cell_count(faces.cells & ~hex_facing(hex_in_mask(&piece->mask), faces, direction));
        }
    }
    return sum * AIR_MASS / 3;
}
