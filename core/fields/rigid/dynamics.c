/* Turns the loads on a piece into its next speed and shift.
 *
 * Drag and stiffness are taken implicitly, so that the lightest piece is stable. Speeds are worked out in finer units
 * than a record has, and rounded by a draw. A slow piece under a slight force stops, so that all comes exactly to rest.
 */
#include "base/mix.h"
#include "base/square_root.h"
#include "fields/rigid/rigid.h"
#include "fields/wind/reading.h"

enum {
    FINE = 256,   /* parts of a record's unit of speed */
    SLOW = 4,     /* in a record's units */
    SLIGHT = 256, /* a force is, if it is less than the piece's weight over this */
    EASING = 8,   /* by which the level shift of a piece that has stopped goes back in a tick */
    /* The drag of a liquid is its mass at the faces over VISCOUS, and that times the speed over TURBULENT. */
    VISCOUS = 128,
    TURBULENT = 8,
    WAVE_MAKING = 16, /* a floating piece bobs with the drag of one layer of what it displaces, over this */
    ENTRAINED = 8     /* the liquid at its faces, over this, moves with it */
};

typedef enum contact { UNKNOWN, FREE, AT_SOLID, AT_FLUID } contact;

typedef struct motion {
    hex_rigid *rigid;
    const hex_loads *loads;
    hex_piece_move *move;
    int64_t gravity, inertia;
    hex_vector speed; /* the next, in fine units */
    int64_t friction; /* likewise: the level speed that it loses */
    contact contacts[HEX_TO_DOWN + 1];
} motion;

/* The fine speed that a force gives a mass in a tick. */
static int64_t kick(const motion *job, int64_t force, int64_t mass) {
    const hex_wide speed = (hex_wide)force * job->gravity / (HEX_ONE / HEX_SPEED_STEPS * HEX_SHIFT_STEPS / FINE) / mass;
    return (int64_t)HEX_CLAMP(speed, -(int64_t)HEX_ONE * FINE, (int64_t)HEX_ONE * FINE);
}

static void find_drives(const motion *job) {
    FOR_DIRECTIONS (direction) {
        const int64_t speed = HEX_MAX(hex_twice_along(job->move->speed, direction) / 2, 0);
        const hex_wide energy = speed ? (hex_wide)job->inertia * speed * speed * 4 / job->gravity : 0;
        job->move->drives[direction] = hex_twice_along(job->loads->force, direction) / 2 +
                                       job->loads->motors[direction].force + (int64_t)HEX_MIN(energy, INT64_MAX / 4);
    }
}

/* A piece whose step the fluids have refused waits at the very point of it. */
static contact contact_toward(motion *job, int direction) {
    if (job->contacts[direction]) return job->contacts[direction];
    const hex_piece_move *move = job->move;
    const bool is_waiting =
        hex_twice_along(move->shift, direction) >= 2 * STEP_AT && !hex_twice_along(move->speed, direction);
    const int64_t drive = HEX_MAX(move->drives[direction], 0);
    if (!hex_plan_step(job->rigid, direction) || job->rigid->step.resistance > drive)
        return job->contacts[direction] = AT_SOLID;
    return job->contacts[direction] = is_waiting && !hex_can_step(job->rigid, drive) ? AT_FLUID : FREE;
}

/* `drag` is in 1/HEX_SPEED_STEPS kilograms, and `pull` is that times the fluids' speed. */
static int64_t integrate(const motion *job, int axis, hex_wide drag, hex_wide pull, int64_t stiffness) {
    const hex_wide inertia = (hex_wide)job->inertia * HEX_SPEED_STEPS;
    const hex_wide impulse = (hex_wide)job->loads->force.of[axis] * job->gravity * (HEX_SPEED_STEPS / 64);
    const hex_wide resistance = inertia + drag + (hex_wide)stiffness * job->gravity / (HEX_ONE / HEX_SPEED_STEPS);
    const hex_wide speed = ((inertia * job->move->speed.of[axis] + pull) * FINE + impulse) / resistance;
    return (int64_t)HEX_CLAMP(speed, -FASTEST * FINE, FASTEST * FINE);
}

static hex_wide liquid_drag(const motion *job, int64_t speed) {
    return (hex_wide)job->loads->wet_mass * (HEX_SPEED_STEPS / VISCOUS + speed / TURBULENT);
}

/* A gas that is squeezed and let go loses some of the work as heat. This is a quarter of the critical damping. */
static hex_wide gas_drag(const motion *job, int64_t stiffness) {
    if (!stiffness) return 0;
    return (hex_wide)hex_square_root(stiffness) * hex_square_root(job->inertia * job->gravity) *
           (HEX_SPEED_STEPS / 256 / 2);
}

static bool is_slight(const motion *job, int64_t force, int64_t stiffness) {
    return llabs(force) <= HEX_MAX(job->loads->mass * HEX_SHIFT_STEPS / SLIGHT, 2 * stiffness);
}

/* Motors that push opposite ways cancel as far as they can, and the stronger then sets the speed. */
static void drive_along(motion *job, int direction) {
    const hex_loads *loads = job->loads;
    const int back = hex_opposite(direction);
    if (!loads->motors[direction].force && !loads->motors[back].force) return;
    const bool oppose = loads->motors[direction].speed && loads->motors[back].speed;
    const bool is_forward =
        oppose ? loads->motors[direction].force >= loads->motors[back].force : !loads->motors[back].speed;
    const int way = is_forward ? direction : back;
    const int64_t force = loads->motors[way].force + (oppose ? -1 : 1) * loads->motors[hex_opposite(way)].force;
    const int64_t speed = (int64_t)loads->motors[way].speed * FINE, most = kick(job, force, job->inertia);
    const int64_t wanted = speed && way < HEX_TO_UP ? speed + job->friction : speed;
    hex_add_along(&job->speed, way, HEX_CLAMP(wanted - hex_twice_along(job->speed, way) / 2, -most, most));
}

static void rise_or_sink(motion *job) {
    const hex_loads *loads = job->loads;
    const int64_t was = job->move->speed.of[HEX_Y];
    int64_t *speed = &job->speed.of[HEX_Y], *shift = &job->move->shift.of[HEX_Y];
    const int64_t stiffness = loads->stiffness + loads->waterline_mass;
    const hex_wide drag = liquid_drag(job, llabs(was)) + gas_drag(job, loads->stiffness) +
                          (hex_wide)loads->waterline_mass * (HEX_SPEED_STEPS / WAVE_MAKING);
    if (llabs(was) > SLOW || !is_slight(job, loads->force.of[HEX_Y], stiffness))
        *speed = integrate(job, HEX_Y, drag, 0, stiffness);
    drive_along(job, HEX_TO_UP);
    if (*shift && contact_toward(job, *shift > 0 ? HEX_TO_UP : HEX_TO_DOWN) == AT_SOLID) *shift = 0;
    if (!*speed) return;
    const bool has_gap = *shift && (*shift > 0) != (*speed > 0);
    const bool closes_gap = has_gap && llabs(*speed) + FINE * 4 >= llabs(*shift) * FINE * 4;
    if (has_gap && !closes_gap) return;
    const contact met = contact_toward(job, *speed > 0 ? HEX_TO_UP : HEX_TO_DOWN);
    if (met == FREE) return;
    if (met == AT_SOLID) job->friction = llabs(*speed) / FRICTION_DIVISOR, *shift = 0;
    *speed = 0;
}

/* The nearest level vector that only sides which are not in such a contact lead to. It turns by at most 53 degrees, so
 * a door that is driven against its stop stays there. */
static hex_vector confine(motion *job, hex_vector vector, contact least_blocking, contact most_blocking) {
    bool is_clear = true;
    int best = HEX_STILL, ties = 0;
    for (int direction = HEX_TO_SIDE; direction < HEX_TO_UP; direction++) {
        const int before = direction == HEX_TO_SIDE ? HEX_SIDES : direction - 1, after = direction % HEX_SIDES + 1;
        const int64_t along = hex_twice_along(vector, direction);
        if (along + HEX_MIN(hex_twice_along(vector, before), hex_twice_along(vector, after)) <= 0) continue;
        const contact met = contact_toward(job, direction);
        is_clear &= met < least_blocking || met > most_blocking;
    }
    if (is_clear) return vector;
    const int64_t least = hex_level_length(vector) * 6 / 5 + 1;
    for (int direction = HEX_TO_SIDE; direction < HEX_TO_UP; direction++) {
        const int64_t along = hex_twice_along(vector, direction), most = best ? hex_twice_along(vector, best) : 0;
        if (along < HEX_MAX(most, least)) continue;
        const contact met = contact_toward(job, direction);
        if (met >= least_blocking && met <= most_blocking) continue;
        ties = along == most;
        if (!ties) best = direction;
    }
    hex_vector confined = {{0, 0, vector.of[HEX_Y]}};
    if (best && !ties) hex_add_along(&confined, best, hex_twice_along(vector, best) / 2);
    return confined;
}

/* Whether no wind in this world could overcome the friction of a piece that stands still. */
static bool is_windproof(const motion *job) {
    const hex_bounds *bounds = &job->rigid->piece.bounds;
    const int64_t wind = hex_fastest_wind(job->rigid->map.fields) / (HEX_ONE / HEX_SPEED_STEPS);
    const int64_t widest = HEX_MAX(bounds->high.x - bounds->low.x, bounds->high.z - bounds->low.z) + 1;
    const hex_wide pull = (hex_wide)AIR_MASS * widest * (bounds->high.y - bounds->low.y + 1) * wind * wind;
    return !wind || (!job->move->speed.of[HEX_Q] && !job->move->speed.of[HEX_R] &&
                     pull * FINE < (hex_wide)job->friction * job->inertia * HEX_SPEED_STEPS);
}

static void drift(motion *job) {
    const hex_loads *loads = job->loads;
    const hex_vector was = job->move->speed, current = loads->current;
    const hex_vector against = {{current.of[HEX_Q] - was.of[HEX_Q], current.of[HEX_R] - was.of[HEX_R]}};
    hex_vector wind = {{0}};
    const hex_wide air = is_windproof(job) ? 0 : hex_find_wind(job->rigid, was, &wind);
    const hex_wide liquid = liquid_drag(job, hex_level_length(against));
    const hex_wide pulls[2] = {liquid * current.of[HEX_Q] + air * wind.of[HEX_Q],
                               liquid * current.of[HEX_R] + air * wind.of[HEX_R]};
    bool stops = hex_level_length(was) <= SLOW;
    for (int axis = 0; axis < HEX_Y; axis++)
        stops &= !pulls[axis] && is_slight(job, loads->force.of[axis], loads->level_stiffness);
    for (int axis = 0; !stops && axis < HEX_Y; axis++)
        job->speed.of[axis] = integrate(job, axis, liquid + air + gas_drag(job, loads->level_stiffness), pulls[axis],
                                        loads->level_stiffness);
}

static int64_t eased(int64_t shift) { return shift - HEX_CLAMP(shift, -EASING, EASING); }

static void slide(motion *job) {
    hex_vector *shift = &job->move->shift;
    drift(job);
    for (int direction = HEX_TO_SIDE; direction <= HEX_SIDES / 2; direction++) drive_along(job, direction);
    const bool is_driven = hex_level_length(job->speed) > job->friction;
    if (is_driven) job->speed = confine(job, job->speed, AT_SOLID, AT_FLUID);
    const int64_t length = hex_level_length(job->speed), left = HEX_MAX(length - job->friction, 0);
    for (int axis = 0; length && axis < HEX_Y; axis++) job->speed.of[axis] = job->speed.of[axis] * left / length;
    *shift = confine(job, *shift, AT_SOLID, AT_SOLID);
    bool is_held = job->speed.of[HEX_Q] || job->speed.of[HEX_R] || job->loads->level_stiffness;
    for (int direction = HEX_TO_SIDE; direction < HEX_TO_UP; direction++)
        is_held |= job->contacts[direction] == AT_FLUID;
    for (int axis = 0; !is_held && axis < HEX_Y; axis++) shift->of[axis] = eased(shift->of[axis]);
}

/* Down or up, by chance in proportion. `unit` is a power of two. */
static int64_t rounded(int64_t value, int64_t unit, uint64_t draw) {
    const int64_t size = (llabs(value) + (int64_t)(draw % (uint64_t)unit)) / unit;
    return value < 0 ? -size : size;
}

bool hex_accelerate(hex_rigid *rigid, const hex_loads *loads, hex_piece_move *move) {
    const hex_vector speed = move->speed, shift = move->shift;
    motion job = {.rigid = rigid,
                  .loads = loads,
                  .move = move,
                  .gravity = rigid->map.fields->world->registry->physics.gravity,
                  .inertia = loads->mass + loads->wet_mass / ENTRAINED};
    find_drives(&job);
    rise_or_sink(&job);
    slide(&job);
    bool changes = false;
    for (int axis = 0; axis < HEX_AXES; axis++) {
        const uint64_t draw = hex_mix(move->rank, (uint64_t)axis);
        const int64_t fine = HEX_CLAMP(job.speed.of[axis], -FASTEST * FINE, FASTEST * FINE);
        changes |= fine || speed.of[axis] || move->shift.of[axis] != shift.of[axis];
        move->speed.of[axis] = rounded(fine, FINE, draw);
        move->shift.of[axis] += rounded(move->speed.of[axis], HEX_SPEED_STEPS / HEX_SHIFT_STEPS, draw >> 32);
    }
    return changes;
}
