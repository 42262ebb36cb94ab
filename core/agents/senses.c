/* Describes the senses, and fills all but the eye's. */
#include "agents/senses.h"

enum { TOUCHING = HEX_SIDES + 2, MOST_COLUMNS = 3 * HEX_MAX_REACH * (HEX_MAX_REACH + 1) + 1 };

const char *const hex_sense_names[] = {"tick",  "body",  "touch", "warmth", "pressure",
                                       "smell", "color", "depth", "blocks", NULL};

#define BODY_FIELDS "health", "breath", "facing", "pitch", "load", "carried", "blocked", "heat", "standing", "liquid"
static const char *const body_fields[] = {BODY_FIELDS, NULL};
static const char *const placed_body_fields[] = {BODY_FIELDS, "x", "y", "z", NULL};
static const char *const touch_fields[] = {"block", "phase",     "impurity", "ratio", "stress",
                                           "heat",  "direction", "state",    NULL};
static const char *const way_fields[] = {"ahead",      "ahead_right", "back_right", "back", "back_left",
                                         "ahead_left", "up",          "down",       NULL};
static const char *const color_fields[] = {"red", "green", "blue", NULL};

struct hex_senses {
    hex_sensing sensing;
    int count;
    hexworld_sense list[HEX_SENSE_KINDS];
    hex_sense_kind kinds[HEX_SENSE_KINDS];
    int column_count;
    hex_offset columns[HEX_SIDES][MOST_COLUMNS]; /* of touch, for each facing */
    hex_eye *eye;                                /* or null */
};

typedef struct feeler {
    const hex_world *world;
    hex_sim *sim;
    const hex_agent *agent;
} feeler;

/* The last axis has the fields, if there are any. */
static hexworld_sense array_of(int32_t type, int32_t first, int32_t second, const char *const *fields, double high) {
    static const size_t sizes[] = {
        [HEXWORLD_UINT8] = 1, [HEXWORLD_UINT16] = 2, [HEXWORLD_INT32] = 4, [HEXWORLD_INT64] = 8};
    hexworld_sense sense = {.type = type, .bytes = sizes[type], .high = high, .fields = fields};
    int32_t axes[] = {first, second, 0};
    while (fields && fields[axes[2]]) axes[2]++;
    for (size_t i = 0; i < HEX_COUNT(axes); i++) {
        if (!axes[i]) continue;
        sense.shape[sense.rank++] = axes[i];
        sense.bytes *= (size_t)axes[i];
    }
    return sense;
}

static hexworld_sense describe(const hex_senses *senses, hex_sense_kind kind) {
    const hex_sensing *sensing = &senses->sensing;
    const hex_optics *eye = &sensing->optics;
    switch (kind) {
    case HEX_TICK_SENSE: return array_of(HEXWORLD_INT64, 1, 0, NULL, 0x1p62);
    case HEX_BODY_SENSE: {
        hexworld_sense body = sensing->position ? array_of(HEXWORLD_INT32, 0, 0, placed_body_fields, HEX_MAX_SIDE)
                                                : array_of(HEXWORLD_INT32, 0, 0, body_fields, HEX_NO_BLOCK);
        body.low = -HEX_MAX_PITCH;
        return body;
    }
    case HEX_TOUCH_SENSE:
        return array_of(HEXWORLD_UINT16, 2 * sensing->radius + 1, senses->column_count, touch_fields, HEX_NO_BLOCK);
    case HEX_WARMTH_SENSE: return array_of(HEXWORLD_UINT8, 0, 0, way_fields, HEX_MAX_HEAT);
    case HEX_PRESSURE_SENSE: return array_of(HEXWORLD_UINT8, 0, 0, way_fields, HEX_MAX_STRESS);
    case HEX_SMELL_SENSE: return array_of(HEXWORLD_UINT8, HEX_MAX_IMPURITIES + 1, 0, way_fields, HEX_MAX_RATIO);
    case HEX_COLOR_SENSE: return array_of(HEXWORLD_UINT8, eye->height, eye->width, color_fields, UINT8_MAX);
    case HEX_DEPTH_SENSE: return array_of(HEXWORLD_UINT16, eye->height, eye->width, NULL, eye->range * HEX_DEPTH_UNIT);
    default: return array_of(HEXWORLD_UINT16, eye->height, eye->width, NULL, HEX_NO_BLOCK);
    }
}

/* The agent's own column, and then ring after ring, each from straight ahead round to the right. */
static int list_columns(hex_offset *columns, int facing, int radius) {
    int count = 0;
    columns[count++] = HEX_HERE;
    for (int ring = 1; ring <= radius; ring++)
        for (int side = facing; side < facing + HEX_SIDES; side++)
            for (int along = 0; along < ring; along++)
                columns[count++] = ring * hex_side(side) + along * hex_side(side + 2);
    return count;
}

hex_senses *hex_senses_create(const hex_sensing *sensing) {
    hex_senses *senses = hex_new(1, sizeof *senses);
    senses->sensing = *sensing;
    for (int facing = 0; facing < HEX_SIDES; facing++)
        senses->column_count = list_columns(senses->columns[facing], facing, sensing->radius);
    FOR_BITS (kind, sensing->kinds | 1U << HEX_TICK_SENSE) {
        senses->kinds[senses->count] = (hex_sense_kind)kind;
        senses->list[senses->count] = describe(senses, (hex_sense_kind)kind);
        senses->list[senses->count++].name = hex_sense_names[kind];
    }
    if (sensing->kinds >> HEX_COLOR_SENSE) senses->eye = hex_eye_create(&sensing->optics);
    return senses;
}

void hex_senses_destroy(hex_senses *senses) {
    if (senses) hex_eye_destroy(senses->eye);
    free(senses);
}

int hex_senses_count(const hex_senses *senses) { return senses->count; }

const hexworld_sense *hex_senses_at(const hex_senses *senses, int index) {
    return index >= 0 && index < senses->count ? &senses->list[index] : NULL;
}

static int32_t phase_of(const feeler *self, hex_cell cell) {
    return self->world->registry->blocks[cell.block].properties.phase;
}

/* Only a liquid's is derived, and asking for that may cost the labelling of components. */
static int stress_of(const feeler *self, hex_cell cell, hex_point at) {
    return phase_of(self, cell) == HEX_LIQUID ? hex_sim_stress(self->sim, at) : cell.stress;
}

/* The gas pressure counts in whole cells of water, and a partial vacuum takes from a depth. What a gas
 * stores as its stress is no pressure. */
static uint8_t pressure_of(const feeler *self, hex_cell cell, hex_point at) {
    const int stress = phase_of(self, cell) == HEX_GAS ? 0 : stress_of(self, cell, at);
    if (phase_of(self, cell) == HEX_SOLID) return (uint8_t)stress;
    const int steps = stress * HEX_PRESSURE_STEPS_ + hex_sim_pressure(self->sim, at) + HEX_PRESSURE_STEPS_ / 2;
    return (uint8_t)HEX_CLAMP(steps / HEX_PRESSURE_STEPS_, 0, HEX_MAX_STRESS);
}

enum { LEAST_FELT_CURRENT = HEX_CURRENT_STEPS_ / 16 };

/* In the agent's frame. The cells of a river have no direction, so they take the side nearest to the current's. */
static uint16_t direction_of(const feeler *self, hex_cell cell, hex_point at) {
    const int facing = self->agent->facing, side = cell.direction - HEX_TO_SIDE;
    if (side >= 0 && side < HEX_SIDES) return (uint16_t)(HEX_TO_SIDE + (side + HEX_SIDES - facing) % HEX_SIDES);
    if (cell.direction != HEX_STILL || phase_of(self, cell) != HEX_LIQUID) return cell.direction;
    const hex_current_ current = hex_sim_current(self->sim, at);
    int direction = HEX_STILL, most = LEAST_FELT_CURRENT - 1;
    for (int turns = 0; current && turns < HEX_SIDES; turns++) {
        const int speed = hex_current_toward_(current, (facing + turns) % HEX_SIDES);
        if (speed <= most) continue;
        most = speed;
        direction = HEX_TO_SIDE + turns;
    }
    return (uint16_t)direction;
}

static hex_point touching(const hex_agent *agent, int way) {
    return hex_point_plus(agent->at, way < HEX_SIDES ? hex_side(agent->facing + way) : hex_toward(HEX_TO_SIDE + way));
}

static void feel_body(const feeler *self, const hex_cell around[TOUCHING], size_t bytes, void *body) {
    const hex_agent *agent = self->agent;
    int32_t liquid = 0;
    for (int way = 0; way < TOUCHING; way++) liquid += phase_of(self, around[way]) == HEX_LIQUID;
    const int32_t values[] = {agent->health,
                              agent->breath,
                              agent->facing,
                              agent->pitch,
                              agent->load,
                              agent->load ? agent->carried.block : HEX_AIR,
                              agent->blocked,
                              (uint8_t)hex_world_get(self->world, agent->at).heat,
                              phase_of(self, around[TOUCHING - 1]) == HEX_SOLID,
                              liquid,
                              agent->at.x,
                              agent->at.y,
                              agent->at.z};
    memcpy(body, values, bytes);
}

static void feel_touch(const feeler *self, const hex_senses *senses, uint16_t *touch) {
    const int facing = self->agent->facing, radius = senses->sensing.radius;
    for (int up = -radius; up <= radius; up++)
        for (int column = 0; column < senses->column_count; column++) {
            const hex_point at = hex_point_plus(self->agent->at, senses->columns[facing][column] + up * HEX_UP);
            const hex_cell cell = hex_world_get(self->world, at);
            *touch++ = cell.block;
            *touch++ = (uint16_t)phase_of(self, cell);
            *touch++ = cell.impurity;
            *touch++ = cell.ratio;
            *touch++ = (uint16_t)stress_of(self, cell, at);
            *touch++ = (uint8_t)cell.heat;
            *touch++ = direction_of(self, cell, at);
            *touch++ = cell.state;
        }
}

/* The senses that go by the eight cells which touch the agent. */
static void feel_around(const feeler *self, const hex_senses *senses, void *const *wanted) {
    uint8_t *warmth = wanted[HEX_WARMTH_SENSE], *pressure = wanted[HEX_PRESSURE_SENSE];
    uint8_t(*smell)[TOUCHING] = wanted[HEX_SMELL_SENSE];
    if (!wanted[HEX_BODY_SENSE] && !warmth && !pressure && !smell) return;
    if (smell) memset(smell, 0, (HEX_MAX_IMPURITIES + 1) * sizeof *smell);
    hex_cell around[TOUCHING];
    for (int way = 0; way < TOUCHING; way++) {
        const hex_point at = touching(self->agent, way);
        const hex_cell cell = around[way] = hex_world_get(self->world, at);
        if (warmth) warmth[way] = (uint8_t)cell.heat;
        if (pressure) pressure[way] = pressure_of(self, cell, at);
        if (smell) smell[cell.impurity][way] = cell.ratio;
    }
    /* If the body is sensed at all, it comes right after the tick. */
    if (wanted[HEX_BODY_SENSE]) feel_body(self, around, senses->list[1].bytes, wanted[HEX_BODY_SENSE]);
}

void hex_sense(const hex_senses *senses, const hex_world *world, hex_sim *sim, int agent, void *const *buffers) {
    const feeler self = {world, sim, &world->agents.items[agent]};
    void *wanted[HEX_SENSE_KINDS] = {0};
    for (int i = 0; i < senses->count; i++) wanted[senses->kinds[i]] = buffers[i];
    if (wanted[HEX_TICK_SENSE]) *(int64_t *)wanted[HEX_TICK_SENSE] = (int64_t)world->tick;
    if (wanted[HEX_TOUCH_SENSE]) feel_touch(&self, senses, wanted[HEX_TOUCH_SENSE]);
    feel_around(&self, senses, wanted);
    const hex_images images = {wanted[HEX_COLOR_SENSE], wanted[HEX_DEPTH_SENSE], wanted[HEX_BLOCKS_SENSE]};
    if (images.color || images.depth || images.blocks) hex_eye_look(senses->eye, world, sim, self.agent, &images);
}
