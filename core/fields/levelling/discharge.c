/* Moves cells through a conduit, from the tops of its high columns to its low ones and out of its spouts. Each sink
 * gets its share of the section, times the speed that Torricelli's law gives for its head. */
#include "base/square_root.h"
#include "fields/levelling/conduits.h"
#include "grid/surface.h"

static const int64_t DISCHARGE_COEFFICIENT = HEX_FRACTION(0.6);

/* The head at which a hole would pass as much as one that glugs. */
static const int64_t GLUG_HEAD = HEX_FRACTION(0.25);

/* The least head at a spout. Between columns it is a cell more, so that the trade lowers their energy. */
enum { LEAST_HEAD = HEX_ONE / 4 };

/* The cells of a spout's line in which it may put one. */
enum { JET_CELLS = 3 };

/* How many sources are tried for one cell. */
enum { MOST_TRIES = 8 };

/* Levels are summed in units of this fraction, so that a large sum fits. */
enum { LEVEL_STEP = HEX_ONE / 256 };

/* The sources are the first mouths, and the sinks follow. */
typedef struct discharge {
    hex_level_scratch *scratch;
    hex_conduits *conduits;
    hex_mouth *mouths;
    size_t counts[SINK + 1]; /* by role */
    int64_t areas[SINK + 1];
    int32_t highest; /* the top cell of any column */
    int32_t level;   /* the greatest of the columns that are so high */
} discharge;

static int64_t speed_at(const hex_world *world, int64_t head) {
    return hex_square_root(2 * head * world->registry->physics.gravity);
}

/* In cells a tick, for each cell of section. */
static int64_t rate_at(const hex_world *world, uint16_t liquid, int64_t speed) {
    return speed * DISCHARGE_COEFFICIENT / HEX_ONE * world->registry->blocks[liquid].properties.fluidity / HEX_ONE;
}

static uint8_t stress_for(int64_t speed) {
    return (uint8_t)HEX_CLAMP(speed * HEX_THROW_STEPS / HEX_ONE, 1, HEX_HELD - 1);
}

static int pick_direction(uint32_t directions, uint64_t draw) {
    for (uint64_t skip = draw % (uint64_t)__builtin_popcount(directions); skip; skip--) directions &= directions - 1;
    return __builtin_ctz(directions);
}

static bool is_free(const discharge *job, hex_point at) {
    const hex_world *world = job->scratch->fields->world;
    return hex_focus_is_due(&world->focus, at, world->tick) &&
           !hex_hash_get(&job->conduits->claimed, hex_place_number(at));
}

/* Lists the gas cells among the first of a spout's line, nearest first, and returns how many. */
static int jet_of(const hex_conduits *conduits, hex_point at, int direction, hex_point cells[JET_CELLS]) {
    int count = 0;
    for (int step = 0; step < JET_CELLS; step++, at = hex_point_plus(at, hex_toward(direction))) {
        const uint16_t content = hex_content_at(conduits->components, conduits->conduit.fluid, at);
        if (!hex_is_open(content)) break;
        if (content == HEX_AIR) cells[count++] = at;
    }
    return count;
}

/* Whether a cell from the highest column would have a lower place there. The true surfaces must agree: a cell that
 * moved for their rounding alone would keep them stirred. */
static bool has_room(const discharge *job, const hex_mouth *mouth) {
    if (mouth->cover || mouth->top + 1 >= job->highest) return false;
    if (job->level - mouth->level < LEAST_HEAD + (mouth->directions ? 0 : HEX_ONE)) return false;
    hex_point cells[JET_CELLS];
    FOR_BITS (direction, mouth->directions)
        if (jet_of(job->conduits, mouth->opening.top, (int)direction, cells)) return true;
    return !mouth->directions;
}

/* The columns above the middle of the head are the sources, so that waves at one end do not change the roles. False if
 * nothing can move. */
static bool assign_roles(discharge *job) {
    hex_mouth *end = job->mouths + job->conduits->conduit.mouths.count;
    int32_t lowest = INT32_MAX;
    for (hex_mouth *mouth = job->mouths; mouth < end; mouth++)
        if (!mouth->directions && mouth->top >= job->highest) {
            job->level = mouth->top > job->highest ? mouth->level : HEX_MAX(job->level, mouth->level);
            job->highest = mouth->top;
        }
    for (hex_mouth *mouth = job->mouths; mouth < end; mouth++) {
        mouth->role = has_room(job, mouth) ? SINK : IDLE;
        if (mouth->role == SINK) lowest = HEX_MIN(lowest, mouth->level);
    }
    if (lowest == INT32_MAX) return false;
    const int32_t middle = lowest / 2 + job->level / 2;
    for (hex_mouth *mouth = job->mouths; mouth < end; mouth++) {
        if (!mouth->directions && mouth->level >= middle) mouth->role = mouth->level > middle ? SOURCE : IDLE;
        mouth->share =
            mouth->role == SOURCE ? hex_run_length(mouth->opening) * hex_square_root(mouth->level - middle) : 0;
        mouth->draw = hex_mix(hex_mix(job->scratch->key, hex_place_number(mouth->opening.top)), mouth->directions);
        job->counts[mouth->role]++;
        job->areas[mouth->role] += hex_run_length(mouth->opening);
    }
    return true;
}

static int compare_mouths(const void *one, const void *other) {
    const hex_mouth *a = one, *b = other;
    if (a->role != b->role) return (a->role + SINK) % (SINK + 1) - (b->role + SINK) % (SINK + 1);
    return (a->draw > b->draw) - (a->draw < b->draw);
}

/* Sums the sources' weights, and gives each sink the speed for its head under their mean level. */
static void find_shares(const discharge *job) {
    hex_mouth *sinks = job->mouths + job->counts[SOURCE];
    int64_t weight = 0, level = 0;
    for (hex_mouth *source = job->mouths; source < sinks; source++) {
        level += source->share * ((source->level - job->level) / LEVEL_STEP);
        source->share = weight += source->share;
    }
    level = level / HEX_MAX(weight, 1) * LEVEL_STEP + job->level;
    for (hex_mouth *sink = sinks; sink < sinks + job->counts[SINK]; sink++)
        sink->share = speed_at(job->scratch->fields->world, level - sink->level);
}

/* The cells that a sink gets in a tick, as a fraction. */
static int64_t flow_to(const discharge *job, const hex_mouth *sink, int64_t section) {
    if (!sink->share) return 0;
    const int64_t rate = rate_at(job->scratch->fields->world, job->conduits->conduit.fluid, sink->share);
    return HEX_MAX(rate * section * hex_run_length(sink->opening) / job->areas[SINK], 1);
}

static bool can_take(const discharge *job, hex_point at) {
    return is_free(job, at) && !hex_is_busy(job->scratch->fields, at);
}

/* Draws one by its weight, whose top cell can go to this height. Null if there is none. */
static hex_mouth *pick_source(const discharge *job, uint64_t draw, int32_t height) {
    const size_t count = job->counts[SOURCE];
    const int64_t wanted = (int64_t)(draw % (uint64_t)job->mouths[count - 1].share);
    size_t low = 0;
    for (size_t high = count - 1; low < high;)
        if (job->mouths[(low + high) / 2].share > wanted)
            high = (low + high) / 2;
        else
            low = (low + high) / 2 + 1;
    for (size_t i = 0; i < HEX_MIN(count, MOST_TRIES); i++) {
        hex_mouth *source = &job->mouths[(low + i) % count];
        const hex_point top = hex_at_height(source->opening.top, source->top);
        if (top.y > height && top.y >= source->opening.bottom && can_take(job, top) &&
            can_take(job, hex_at_height(top, top.y + source->cover)))
            return source;
    }
    return NULL;
}

static bool find_top(const discharge *job, const hex_mouth *column, hex_waypoint *found) {
    *found = (hex_waypoint){.at = hex_at_height(column->opening.top, column->top + 1)};
    return hex_fluid_at(job->conduits->components, found->at) == HEX_AIR && can_take(job, found->at);
}

/* A jet's far cells are filled first, so that the hole stays open. The rules have just moved the last tick's cells out
 * of them, which does not count against them. A pipe that is filling has no jet, since that would trap air. */
static bool find_place_in_jet(const discharge *job, const hex_mouth *spout, uint64_t draw, hex_waypoint *found) {
    const hex_components *components = job->conduits->components;
    const uint16_t liquid = job->conduits->conduit.fluid;
    const hex_point at = spout->opening.top;
    const int direction = pick_direction(spout->directions, draw);
    const bool filling = !hex_is_open(hex_content_at(components, liquid, hex_point_plus(at, HEX_UP))) &&
                         !hex_is_open(hex_content_at(components, liquid, hex_point_plus(at, HEX_DOWN)));
    hex_point cells[JET_CELLS];
    const int count = jet_of(job->conduits, at, direction, cells);
    for (int i = 0; i < count; i++) {
        *found = (hex_waypoint){cells[filling ? i : count - 1 - i], (uint8_t)direction,
                                filling ? 0 : stress_for(spout->share), filling};
        if (is_free(job, found->at)) return true;
    }
    return false;
}

/* The search for a substitute starts from a cell of the opening, since a tank may have more ink than it would cross. */
static void add_way_in(const discharge *job, const hex_mouth *source, hex_point top, uint64_t draw, hex_point goal) {
    hex_level_scratch *scratch = job->scratch;
    const int32_t height = source->opening.bottom + (int32_t)(draw % (uint64_t)hex_run_length(source->opening));
    const hex_point inlet = hex_at_height(top, height);
    const bool is_busy = !can_take(job, inlet),
               enters = height < top.y && !is_busy && hex_load_at(scratch->components, inlet);
    *HEX_PUSH(scratch->waypoints) = (hex_waypoint){.at = top};
    if (enters) *HEX_PUSH(scratch->waypoints) = (hex_waypoint){.at = inlet};
    hex_add_substitute(scratch, height < top.y && (enters || is_busy) ? inlet : top, goal);
}

static void move_cells(const discharge *job, hex_mouth *sink, int64_t count) {
    hex_level_scratch *scratch = job->scratch;
    /* The liquid that an arriving cell joins. */
    const hex_point behind = sink->directions
                                 ? hex_point_plus(sink->opening.top, -hex_toward(__builtin_ctz(sink->directions)))
                                 : sink->opening.top;
    for (uint64_t draw = sink->draw; count > 0; count--) {
        hex_waypoint to;
        draw = hex_mix(draw, 0);
        if (!(sink->directions ? find_place_in_jet(job, sink, draw, &to) : find_top(job, sink, &to))) return;
        hex_mouth *source = pick_source(job, hex_mix(draw, 1), to.at.y);
        if (!source) continue;
        const hex_point from = hex_at_height(source->opening.top, source->top--);
        sink->top++;
        if (source->cover)
            *HEX_PUSH(scratch->waypoints) = (hex_waypoint){.at = hex_at_height(from, from.y + source->cover)};
        add_way_in(job, source, from, hex_mix(draw, 2), behind);
        hex_add_waypoints(scratch, to, hex_at_height(from, source->surface));
        for (size_t i = 0; i < scratch->waypoints.count; i++)
            *hex_hash_at(&job->conduits->claimed, hex_place_number(scratch->waypoints.items[i].at)) = true;
        hex_propose(scratch);
    }
}

/* What rounding leaves over goes on to the next sink, so their sum is within a cell of the law. */
static void carry(const discharge *job) {
    qsort(job->mouths, job->conduits->conduit.mouths.count, sizeof *job->mouths, compare_mouths);
    find_shares(job);
    hex_mouth *sinks = job->mouths + job->counts[SOURCE], *end = sinks + job->counts[SINK];
    const int32_t widest = (int32_t)HEX_MIN(HEX_MIN(job->areas[SOURCE], job->areas[SINK]), INT32_MAX);
    const int64_t draw = (int64_t)(hex_mix(~sinks->draw, 0) % HEX_ONE);
    int64_t due = draw;
    for (const hex_mouth *sink = sinks; sink < end; sink++) due += flow_to(job, sink, widest);
    if (due < HEX_ONE) return;
    const int32_t section = hex_find_section(job->conduits, widest);

    job->scratch->claimed = &job->conduits->claimed;
    due = draw;
    for (hex_mouth *sink = sinks; sink < end; sink++) {
        due = due % HEX_ONE + flow_to(job, sink, section);
        move_cells(job, sink, due / HEX_ONE);
    }
    job->scratch->claimed = NULL;
}

bool hex_discharge(hex_leveller *leveller) {
    hex_conduits *conduits = leveller->conduits;
    const hex_conduit *conduit = &conduits->conduit;
    discharge job = {.scratch = leveller->scratches, .conduits = conduits, .mouths = conduit->mouths.items};
    if (!assign_roles(&job)) return false;
    for (const hex_mouth *mouth = job.mouths; mouth < job.mouths + conduit->mouths.count; mouth++)
        if (mouth->role == SINK && mouth->directions)
            *hex_hash_at(&conduits->drained, hex_place_number(mouth->opening.top)) = true;
    if (leveller->probing) return true;
    hex_hash_clear(&conduits->claimed);
    carry(&job);
    return true;
}

/* The set of directions in which a held run can glug. None if a source drives liquid out there. */
static uint32_t glug_directions(const hex_conduits *conduits, hex_point held, bool is_top) {
    const hex_components *components = conduits->components;
    const bool in_floor = hex_world_get(components->world, held).stress == HEX_HELD &&
                          hex_fluid_at(components, hex_point_plus(held, HEX_DOWN)) == HEX_AIR;
    uint32_t directions = in_floor  ? 1U << HEX_TO_DOWN
                          : !is_top ? HEX_ANY_SIDE
                                    : hex_brinks_of(components, hex_fluid_at(components, held), held) << HEX_TO_SIDE;
    HEX_FOR_WAYS (way, in_floor ? directions : HEX_ANY_SIDE) {
        const hex_point at = hex_point_plus(held, hex_toward(way));
        if (hex_hash_get(&conduits->drained, hex_place_number(at))) return 0;
        if (hex_fluid_at(components, at) != HEX_AIR) directions &= ~(1U << way);
    }
    return directions;
}

/* Whether only the rounding of a surface to cells has put the run's top under its roof. It is then the flow's. */
static bool is_rounded_up(const hex_world *world, hex_point top) {
    const hex_chunk *chunk = hex_world_chunk(world, hex_grid_chunk_of(&world->grid, top));
    return (int8_t)hex_chunk_byte(chunk, HEX_PLANE_SURFACE, hex_wrapped_index(top)) < -HEX_SURFACE_STEPS / 2;
}

bool hex_glug(hex_leveller *leveller, hex_vertical_run run) {
    const hex_fields *fields = leveller->fields;
    hex_level_scratch *scratch = leveller->scratches;
    const hex_point held = hex_at_height(run.top, run.bottom);
    const uint32_t directions = glug_directions(leveller->conduits, held, held.y == run.top.y);
    if (!directions || (directions & HEX_ANY_SIDE && is_rounded_up(fields->world, run.top))) return false;
    if (leveller->probing) return true;
    const int direction = pick_direction(directions, hex_mix(scratch->key, hex_place_number(held)));
    const hex_point out = hex_point_plus(held, hex_toward(direction));
    const uint32_t number = hex_hash_get(&leveller->conduits->crest_numbers, hex_place_number(run.top));
    const hex_point crest = number && leveller->conduits->crests.items[number - 1].y > run.top.y
                                ? leveller->conduits->crests.items[number - 1]
                                : run.top;
    const int64_t speed = speed_at(fields->world, GLUG_HEAD);
    const int64_t rate = rate_at(fields->world, hex_fluid_at(leveller->components, run.top), speed);
    if (!hex_is_lucky(scratch, held, (int32_t)HEX_MAX(rate, 1)) || hex_is_busy(fields, crest) ||
        hex_is_busy(fields, out))
        return true;
    *HEX_PUSH(scratch->waypoints) = (hex_waypoint){.at = crest};
    *HEX_PUSH(scratch->waypoints) = (hex_waypoint){out, (uint8_t)direction, stress_for(speed), false};
    hex_propose(scratch);
    return true;
}
