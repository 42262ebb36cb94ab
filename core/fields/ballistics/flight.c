/* One step of one cell in flight: along its parabola, from each cell to one that shares a face with it, until it lands.
 * Collisions are inelastic. */
#include "fields/ballistics/ballistics.h"
#include "fields/ballistics/vectors.h"

enum {
    SLOW = 3 * HEX_SPEED_STEPS / 8, /* under this speed a liquid can end a flight */
    FRICTION = 2                    /* so high that only a throw flatter than 27 degrees skids */
};

typedef struct flight {
    hex_ballistics *all;
    hex_point at;
    hex_flight_cell cell;
    const hex_properties *own;
    bool has_mover; /* a rule that takes it on from wherever it is left */
    bool has_landed;
    hex_make_way *make_way;
    int depth;
    hex_motion_record record;
    int32_t way[HEX_AXES]; /* what it has yet to go in this step, in HEX_SHIFT_STEPS */
} flight;

static hex_flight_cell next_to(const flight *self, hex_offset step) {
    return hex_flight_cell_at(self->all, hex_point_plus(self->at, step));
}

static const hex_properties *properties_of(const hex_ballistics *all, hex_flight_cell cell) {
    return &all->fields->world->registry->blocks[hex_chunk_block(cell.chunk, cell.index)].properties;
}

static bool flies(hex_flight_cell cell) { return hex_flight_byte(cell, HEX_PLANE_MOTION) == HEX_THROWN; }
static int64_t mass_of(const hex_properties *block) { return HEX_MAX(block->density, 1); }
static bool is_slow(const flight *self) { return hex_length_of(self->record.speeds) < SLOW; }

/* Takes a share of a vector's component along a step off it. */
static void take_component(int32_t vector[HEX_AXES], hex_offset step, int64_t twice, int64_t share, int64_t whole) {
    const int32_t taken = hex_rounded_quotient(twice * share, 2 * whole);
    vector[HEX_Q] -= taken * hex_offset_q(step);
    vector[HEX_R] -= taken * hex_offset_r(step);
    vector[HEX_Y] -= taken * hex_offset_up(step);
}

static void stop_toward(int32_t vector[HEX_AXES], hex_offset step) {
    take_component(vector, step, HEX_MAX(hex_twice_toward(vector, step), 0), 1, 1);
}

/* Both go on at one speed along the step, and their momentum is kept. */
static void collide(flight *self, hex_flight_cell other, hex_offset step) {
    hex_motion_record record = hex_read_motion(other.chunk, other.index);
    const int32_t closing = hex_twice_toward(self->record.speeds, step) - hex_twice_toward(record.speeds, step);
    if (closing <= 0 || hex_flight_byte(other, HEX_PLANE_DIRECTION) != hex_flight_direction(record.speeds[HEX_Y]))
        return;
    const int64_t own = mass_of(self->own), others = mass_of(properties_of(self->all, other));
    take_component(self->record.speeds, step, closing, others, own + others);
    take_component(record.speeds, step, -closing, own, own + others);
    hex_put_record(self->all, other, &record);
}

/* So the cells of a clump do not hold each other up. The one in front may run into this one. */
static void let_pass(flight *self, hex_offset step) {
    hex_put_record(self->all, self->cell, &self->record);
    self->make_way(self->all, hex_point_plus(self->at, step), self->depth + 1);
    self->record = hex_read_motion(self->cell.chunk, self->cell.index);
}

static void change_places(flight *self, hex_offset step, hex_flight_cell other) {
    hex_put_record(self->all, self->cell, &(hex_motion_record){0});
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        const uint8_t own = hex_flight_byte(self->cell, plane), others = hex_flight_byte(other, plane);
        if (own == others) continue;
        hex_put_flight_byte(self->all, self->cell, plane, others);
        hex_put_flight_byte(self->all, other, plane, own);
    }
    self->at = hex_point_plus(self->at, step);
    self->cell = other;
}

/* Goes to a neighbour, if that gives way; and otherwise loses its speed toward it. Its shift is the caller's to mend.
 */
static bool cross(flight *self, hex_offset step) {
    const hex_flight_cell other = next_to(self, step);
    if (flies(other) && self->make_way) let_pass(self, step);
    const hex_properties *medium = properties_of(self->all, other);
    const bool is_wall = medium->phase == HEX_SOLID || (medium->phase == HEX_LIQUID && self->own->phase == HEX_GAS);
    if (flies(other) || is_wall) {
        if (flies(other))
            collide(self, other, step);
        else
            stop_toward(self->record.speeds, step);
        stop_toward(self->way, step);
        return false;
    }
    change_places(self, step, other);
    if (medium->phase == HEX_GAS && self->own->phase != HEX_GAS) return true;
    /* It shares its momentum with half of the mass that it displaces. */
    const int64_t own = 2 * mass_of(self->own);
    hex_scale(self->record.speeds, HEX_AXES, own, own + mass_of(medium));
    hex_scale(self->way, HEX_AXES, own, own + mass_of(medium));
    return true;
}

static void stride_up(flight *self, int32_t by) {
    const int32_t shift = self->record.shifts[HEX_Y] + by, sign = shift > 0 ? 1 : -1;
    if (shift * sign <= HEX_HALF_CELL) {
        self->record.shifts[HEX_Y] = shift;
        return;
    }
    const bool has_crossed = cross(self, sign * HEX_UP);
    self->record.shifts[HEX_Y] = has_crossed ? shift - sign * HEX_SHIFT_STEPS : sign * HEX_HALF_CELL;
}

static void stride_level(flight *self, int32_t q, int32_t r) {
    int32_t shifts[HEX_AXES] = {self->record.shifts[HEX_Q] + q, self->record.shifts[HEX_R] + r, 0};
    /* The draw says which of two faces it crosses, if it heads straight for the corner between them. */
    const int turn = self->all->stream.start & 1 ? 1 : -1, first = (int)(self->all->stream.start / 2 % HEX_SIDES);
    hex_offset face = HEX_HERE;
    int32_t furthest = HEX_SHIFT_STEPS;
    for (int i = 0; i < HEX_SIDES; i++) {
        const hex_offset side = hex_side(first + turn * i);
        if (hex_twice_toward(shifts, side) <= furthest) continue;
        furthest = hex_twice_toward(shifts, side);
        face = side;
    }
    if (face != HEX_HERE && !cross(self, face)) return;
    self->record.shifts[HEX_Q] = shifts[HEX_Q] - hex_offset_q(face) * HEX_SHIFT_STEPS;
    self->record.shifts[HEX_R] = shifts[HEX_R] - hex_offset_r(face) * HEX_SHIFT_STEPS;
}

/* A block that no rule moves would be left in the air if it landed on one that a rule is moving down. */
static bool is_sinking(const flight *self, hex_flight_cell cell) {
    const hex_mask *written = cell.chunk_index < 0 ? NULL : self->all->fields->written[cell.chunk_index];
    return written && hex_mask_has(written, cell.index) && hex_flight_byte(cell, HEX_PLANE_DIRECTION) == HEX_TO_DOWN;
}

static void skid(flight *self, hex_flight_cell ground) {
    int32_t *speeds = self->record.speeds;
    const int32_t lost = -FRICTION * speeds[HEX_Y];
    speeds[HEX_Y] = self->record.shifts[HEX_Y] = self->way[HEX_Y] = 0;
    const int64_t speed = hex_length_of(speeds), left = self->own->phase == HEX_SOLID ? HEX_MAX(speed - lost, 0) : 0;
    hex_scale(speeds, HEX_AXES, left, HEX_MAX(speed, 1));
    hex_scale(self->way, HEX_AXES, left, HEX_MAX(speed, 1));
    self->has_landed = !left && (self->has_mover || !is_sinking(self, ground));
}

/* A cell touches what is under it once it has come down to the middle of its place. */
static void touch_down(flight *self) {
    if (self->record.speeds[HEX_Y] > 0 || self->record.shifts[HEX_Y] > 0 || self->own->phase == HEX_GAS) return;
    const hex_flight_cell ground = next_to(self, HEX_DOWN);
    const hex_properties *below = properties_of(self->all, ground);
    if (flies(ground) || below->phase == HEX_GAS) return;
    const bool floats = below->density >= self->own->density;
    if (below->phase == HEX_SOLID)
        skid(self, ground);
    else if (floats && self->own->phase == HEX_LIQUID)
        self->has_landed = self->record.speeds[HEX_Y] < 0;
    else
        self->has_landed = (floats || self->has_mover) && is_slow(self);
}

/* Gravity, less the buoyancy of a liquid that it is in. A gas has no weight. */
static int32_t weigh(const flight *self) {
    if (self->own->phase == HEX_GAS) return 0;
    const hex_flight_cell above = next_to(self, HEX_UP), below = next_to(self, HEX_DOWN);
    const hex_properties *medium = properties_of(self->all, above);
    if (medium->phase != HEX_LIQUID || flies(above) || flies(below) ||
        properties_of(self->all, below)->phase == HEX_GAS)
        return self->all->gravity;
    const int64_t own = mass_of(self->own), excess = HEX_MAX(own - mass_of(medium), 0);
    return (int32_t)((self->all->gravity * excess + own - 1) / own);
}

static void follow_way(flight *self) {
    int32_t longest = 0;
    for (int axis = 0; axis < HEX_AXES; axis++) longest = HEX_MAX(longest, abs(self->way[axis]));
    longest = HEX_MAX(longest, abs(self->way[HEX_Q] + self->way[HEX_R]));
    /* No stride may pass over the half of a cell in which it touches down, or cut much off a corner. */
    const int32_t most = self->way[HEX_Q] || self->way[HEX_R] ? HEX_HALF_CELL / 2 : HEX_HALF_CELL;
    for (int strides = longest / most + 1; strides > 0 && !self->has_landed; strides--) {
        int32_t stride[HEX_AXES];
        for (int axis = 0; axis < HEX_AXES; axis++) self->way[axis] -= stride[axis] = self->way[axis] / strides;
        stride_up(self, stride[HEX_Y]);
        if (stride[HEX_Q] || stride[HEX_R]) stride_level(self, stride[HEX_Q], stride[HEX_R]);
        touch_down(self);
    }
}

void hex_fly(hex_ballistics *all, hex_point at, hex_make_way *make_way, int depth) {
    flight self = {.all = all, .at = at, .cell = hex_flight_cell_at(all, at), .make_way = make_way, .depth = depth};
    const hex_field_requests *requests = &all->requests[hex_chunk_block(self.cell.chunk, self.cell.index)];
    self.own = properties_of(all, self.cell);
    self.has_mover = requests->solid != HEX_FIXED || requests->levels;
    self.record = hex_read_motion(self.cell.chunk, self.cell.index);

    int32_t *speeds = self.record.speeds;
    const int32_t weight = weigh(&self), rise = HEX_MAX(speeds[HEX_Y] - weight, -HEX_FLIGHT_LIMIT);
    for (int axis = 0; axis < HEX_AXES; axis++)
        self.way[axis] =
            hex_rounded_quotient(speeds[axis] + (axis == HEX_Y ? rise : speeds[axis]), HEX_SPEEDS_TO_SHIFT);
    speeds[HEX_Y] = rise;
    self.has_landed = !weight && is_slow(&self);
    follow_way(&self);

    hex_put_record(all, self.cell, self.has_landed ? &(hex_motion_record){0} : &self.record);
    if (!self.has_landed) return;
    /* An agent feels a blow by the direction of the cell on its head. */
    const hex_flight_cell ground = next_to(&self, HEX_DOWN);
    const bool strikes = self.own->phase == HEX_SOLID && hex_chunk_block(ground.chunk, ground.index) == all->body;
    hex_put_flight_byte(all, self.cell, HEX_PLANE_DIRECTION, strikes ? HEX_TO_DOWN : HEX_STILL);
    /* That of a liquid would be read as the speed of a jet. */
    if (requests->flows) hex_put_flight_byte(all, self.cell, HEX_PLANE_STRESS, 0);
}
