/* The senses: the eye against a plain ray caster, and all of them in a world that is turned. */
#include <math.h>
#include <pthread.h>

#include "agents/eye_fans.h"
#include "agents/senses.h"
#include "support.h"

enum { ALL_SENSES = (1 << HEX_SENSE_KINDS) - 1, RADIUS = 9, LAYERS = 20 };

static const hex_point middle = {28, 14, 13}; /* near the borders of chunks */

typedef struct sensed {
    hex_senses *senses;
    void *buffers[HEX_SENSE_KINDS];
} sensed;

static sensed sense(hex_world *world, hex_optics optics) {
    sensed all = {hex_senses_create(&(hex_sensing){.kinds = ALL_SENSES, .radius = 2, .optics = optics}), {0}};
    for (int i = 0; i < HEX_SENSE_KINDS; i++) all.buffers[i] = hex_new(1, hex_senses_at(all.senses, i)->bytes);
    hex_sim *sim = hex_sim_create(world, &plain_engine);
    const uint64_t hash = hash_of(world);
    hex_sense(all.senses, world, sim, 0, all.buffers);
    assert_int_equal(hash_of(world), hash);
    hex_sim_destroy(sim);
    return all;
}

static void forget(sensed *all) {
    for (int i = 0; i < HEX_SENSE_KINDS; i++) free(all->buffers[i]);
    hex_senses_destroy(all->senses);
}

static hex_world *world_with_agent(hex_point size, hex_point at, int facing, int pitch) {
    hex_world *world = test_world(size, 0);
    *HEX_PUSH(world->agents) = (hex_agent){.at = at, .facing = facing, .pitch = pitch, .health = 1};
    return world;
}

static hex_cell random_cell(const hex_world *world, uint64_t *sequence, int rarity, int filler) {
    static const int blocks[] = {STONE, WATER, MOSS, FAR, HEX_AIR};
    hex_cell cell = fresh(world, pick(sequence, rarity) ? filler : blocks[pick(sequence, HEX_COUNT(blocks))]);
    cell.impurity = !pick(sequence, 6);
    cell.ratio = cell.impurity ? 1 + pick(sequence, HEX_MAX_RATIO) : 0;
    cell.heat = (int8_t)pick(sequence, HEX_MAX_HEAT);
    cell.stress = (int8_t)pick(sequence, HEX_MAX_STRESS);
    return cell;
}

typedef struct vector {
    double x, y, z;
} vector;

static vector middle_of(hex_point at) { return (vector){at.x + (at.z & 1) / 2.0, at.y + 0.5, at.z * sqrt(0.75)}; }

/* Goes from prism to prism by the nearest of each one's eight planes. False if it comes too near an edge to tell. */
static bool cast(const hex_world *world, hex_point at, vector way, int bath, int range, double *depth, int *block) {
    const hex_point body = world->agents.items[0].at;
    vector eye = middle_of(at);
    eye.y += 0.25;
    for (;;) {
        const vector centre = middle_of(at);
        double nearest = INFINITY, second = INFINITY;
        hex_point next = at;
        for (int direction = HEX_TO_SIDE; direction <= HEX_TO_DOWN; direction++) {
            const hex_point other = hex_point_plus(at, hex_toward(direction));
            const vector to = middle_of(other), normal = {to.x - centre.x, to.y - centre.y, to.z - centre.z};
            const double speed = way.x * normal.x + way.y * normal.y + way.z * normal.z;
            const double gap =
                (centre.x - eye.x) * normal.x + (centre.y - eye.y) * normal.y + (centre.z - eye.z) * normal.z + 0.5;
            if (speed <= 0) continue;
            second = fmin(second, fmax(nearest, gap / speed));
            if (gap / speed < nearest) next = other;
            nearest = fmin(nearest, gap / speed);
        }
        if (second - nearest < 0.01 || fabs(nearest - range) < 0.02) return false;
        at = next;
        *depth = fmin(nearest, range);
        *block = nearest > range ? HEX_AIR : memcmp(&at, &body, sizeof at) ? block_at(world, at) : WATER;
        if (nearest > range || (*block != HEX_AIR && *block != bath)) return true;
    }
}

/* In the agent's frame: x is ahead, and z to the right. */
static vector way_of(const hex_fan *fan, const hex_eye_ray *ray, int half) {
    const double stretch = hypot(HEX_ONE, ray->slope);
    return (vector){fan->toward[0] / stretch, (half == HEX_UPWARD ? ray->slope : -ray->slope) / stretch,
                    (fan->toward[1] + fan->toward[2]) / sqrt(3) / stretch};
}

static void check_aim(const hex_optics *optics, int pitch, uint32_t pixel, vector way) {
    const double focal = HEX_MAX(optics->width, optics->height) / 2.0 / tan(optics->fov * M_PI / 360);
    const int x = (int)pixel % optics->width, y = (int)pixel / optics->width;
    const double right = x + 0.5 - optics->width / 2.0, up = optics->height / 2.0 - y - 0.5, tilt = pitch * M_PI / 4;
    const vector exact = {focal * cos(tilt) - up * sin(tilt), focal * sin(tilt) + up * cos(tilt), right};
    const double length = hypot(hypot(focal, up), right);
    const double error = hypot(hypot(way.x * length - exact.x, way.y * length - exact.y), way.z * length - exact.z);
    assert_true(error < (pitch ? 0.5 : 0.01) + length / 20000);
}

/* Returns how many pixels it could check. */
static int check_eye(hex_world *world, hex_optics optics) {
    const hex_agent *agent = world->agents.items;
    hex_point eye = agent->at;
    const int above = block_at(world, hex_point_plus(eye, HEX_UP));
    bool wet = above == WATER;
    for (int side = 0; side < HEX_SIDES; side++) wet |= block_at(world, hex_point_plus(eye, hex_side(side))) == WATER;
    eye.y += wet && above == HEX_AIR;
    sensed all = sense(world, optics);
    const uint16_t *depths = all.buffers[HEX_DEPTH_SENSE], *blocks = all.buffers[HEX_BLOCKS_SENSE];
    hex_fans *fans = hex_fans_create(&optics, agent->pitch);
    const double cosine = cos(agent->facing * M_PI / 3), sine = sin(agent->facing * M_PI / 3);
    int checked = 0, rays = 0, block = 0;
    for (int half = 0; half < HEX_HALVES; half++)
        for (size_t i = 0; i < fans->halves[half].count; i++) {
            const hex_fan *fan = &fans->halves[half].items[i];
            for (uint32_t k = 0; k < fan->ray_count; k++, rays++) {
                const hex_eye_ray *ray = &fans->rays[fan->first_ray + k];
                const vector own = way_of(fan, ray, half);
                const vector way = {own.x * cosine - own.z * sine, own.y, own.x * sine + own.z * cosine};
                double depth = 0;
                check_aim(&optics, agent->pitch, ray->pixel, own);
                if (!cast(world, eye, way, wet && above != HEX_AIR ? WATER : HEX_AIR, optics.range, &depth, &block))
                    continue;
                assert_int_equal(blocks[ray->pixel], block);
                assert_float_equal((double)depths[ray->pixel] / HEX_DEPTH_UNIT, depth, 0.02 + depth / 500);
                checked++;
            }
        }
    assert_int_equal(rays, optics.width * optics.height);
    hex_fans_destroy(fans);
    forget(&all);
    return checked;
}

TEST(the_eye_sees_what_a_plain_ray_caster_does) {
    int checked = 0, pixels = 0;
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t sequence = round;
        const hex_point size = {1 + pick(&sequence, 40), 1 + pick(&sequence, round % 8 ? 24 : 80),
                                1 + pick(&sequence, 24)};
        const hex_point place = pick_point(&sequence, size);
        hex_world *world = world_with_agent(size, place, pick(&sequence, HEX_SIDES), (int)(round % 5) - HEX_MAX_PITCH);
        const int rarity = 2 + pick(&sequence, 60), level = pick(&sequence, 2) ? place.y + pick(&sequence, 4) : 0;
        FOR_CELLS (at, size)
            hex_world_set(world, at, random_cell(world, &sequence, rarity, at.y < level ? WATER : HEX_AIR));
        put(world, place, MOSS);
        const hex_optics optics = {1 + pick(&sequence, 30), 1 + pick(&sequence, round % 7 ? 30 : 200),
                                   30 + pick(&sequence, HEX_MAX_FOV - 29), 1 + pick(&sequence, HEX_MAX_RANGE)};
        checked += check_eye(world, optics);
        pixels += optics.width * optics.height;
        if (round < 5) check_eye(world, (hex_optics){HEX_MAX_EYE_SIDE, 2, HEX_MIN_FOV, HEX_MAX_RANGE});
        if (round < 5) check_eye(world, (hex_optics){1, HEX_MAX_EYE_SIDE, HEX_MAX_FOV, 1});
        hex_world_destroy(world);
    }
    assert_true(checked > pixels * 3 / 4);
}

/* The same random prism of cells round the agent, with all turned by `facing`. */
static hex_world *turned_world(uint64_t sequence, int facing, int pitch) {
    hex_world *world = world_with_agent((hex_point){44, LAYERS, 28}, middle, facing, pitch);
    const int filler = pitch % 2 ? WATER : HEX_AIR;
    for (int y = 0; y < LAYERS; y++)
        for (int q = -RADIUS; q <= RADIUS; q++)
            for (int r = -RADIUS; r <= RADIUS; r++) {
                if (abs(q + r) > RADIUS) continue;
                hex_cell cell = random_cell(world, &sequence, 8, filler);
                const int direction = pick(&sequence, HEX_TO_DOWN + 1);
                const bool sideways = direction >= HEX_TO_SIDE && direction < HEX_TO_UP;
                cell.direction = (uint8_t)(sideways ? HEX_TO_SIDE + (direction - 1 + facing) % HEX_SIDES : direction);
                const hex_offset by = q * hex_side(facing) + r * hex_side(facing + 1) + (y - middle.y) * HEX_UP;
                hex_world_set(world, hex_point_plus(middle, by), cell);
            }
    return world;
}

TEST(turning_the_world_with_the_agent_changes_only_its_facing) {
    const hex_optics optics = {24, 17, 100, RADIUS};
    for (int facing = 1; facing < HEX_SIDES; facing++) {
        const int pitch = facing - 3;
        hex_world *plain = turned_world((uint64_t)facing, 0, pitch),
                  *turned = turned_world((uint64_t)facing, facing, pitch);
        sensed first = sense(plain, optics), second = sense(turned, optics);
        ((int32_t *)second.buffers[HEX_BODY_SENSE])[2] -= facing;
        for (int i = 0; i < HEX_SENSE_KINDS; i++)
            assert_memory_equal(first.buffers[i], second.buffers[i], hex_senses_at(first.senses, i)->bytes);
        forget(&first);
        forget(&second);
        hex_world_destroy(plain);
        hex_world_destroy(turned);
    }
}

typedef struct looker {
    hex_eye *eye;
    hex_world *world;
    uint8_t color[3 * 16 * 16];
} looker;

static void *look(void *argument) {
    looker *self = argument;
    hex_eye_look(self->eye, self->world, NULL, self->world->agents.items, &(hex_images){.color = self->color});
    return NULL;
}

TEST(threads_may_share_an_eye_and_an_image_needs_no_other) {
    const hex_optics optics = {16, 16, 90, RADIUS};
    hex_eye *eye = hex_eye_create(&optics);
    looker lookers[3];
    pthread_t threads[3];
    for (uint64_t i = 0; i < 3; i++) lookers[i] = (looker){eye, turned_world(i, 0, -1), {0}};
    for (int i = 0; i < 3; i++) assert_int_equal(pthread_create(&threads[i], NULL, look, &lookers[i]), 0);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 3; i++) {
        sensed alone = sense(lookers[i].world, optics);
        assert_memory_equal(lookers[i].color, alone.buffers[HEX_COLOR_SENSE], sizeof lookers[i].color);
        uint16_t depth[16 * 16];
        hex_eye_look(eye, lookers[i].world, NULL, lookers[i].world->agents.items, &(hex_images){.depth = depth});
        assert_memory_equal(depth, alone.buffers[HEX_DEPTH_SENSE], sizeof depth);
        forget(&alone);
        hex_world_destroy(lookers[i].world);
    }
    hex_eye_destroy(eye);
}

TEST(the_near_senses_tell_each_cell_by_its_way_from_the_agent) {
    hex_world *world = world_with_agent((hex_point){8, 8, 8}, (hex_point){4, 0, 3}, 2, 0);
    const hex_cell odd = {.block = FAR, .impurity = 1, .ratio = 7, .stress = 9, .heat = 50, .direction = 4, .state = 6};
    hex_world_set(world, hex_point_plus(world->agents.items->at, hex_side(3)), odd);
    sensed all = sense(world, (hex_optics){1, 1, 90, 1});
    const uint16_t(*touch)[19][8] = all.buffers[HEX_TOUCH_SENSE];
    assert_memory_equal(touch[2][2], ((uint16_t[]){FAR, HEX_SOLID, 1, 7, 9, 50, 2, 6}), sizeof touch[0][0]);
    assert_int_equal(touch[1][0][0], HEX_OUTSIDE);
    assert_memory_equal(all.buffers[HEX_WARMTH_SENSE], ((uint8_t[]){20, 50, 20, 20, 20, 20, 20}), 7);
    assert_memory_equal(all.buffers[HEX_PRESSURE_SENSE], ((uint8_t[]){0, 9, 0, 0, 0, 0, 0, 0}), 8);
    assert_memory_equal(all.buffers[HEX_SMELL_SENSE], ((uint8_t[24]){[9] = 7}), 24);
    assert_memory_equal(all.buffers[HEX_BODY_SENSE], ((int32_t[]){1, 0, 2, 0, 0, 0, 0, 20, 1, 0}), 40);
    forget(&all);
    hex_world_destroy(world);
}

/* The red of a white wall three cells ahead, through two cells of a black stuff. */
static int red_through(hex_cell between, int32_t glow) {
    hex_world *world = world_with_agent((hex_point){8, 3, 3}, (hex_point){1, 1, 1}, 0, 0);
    hex_registry *registry = world->registry;
    registry->blocks[STONE].properties.color = 0xffffff;
    registry->blocks[STONE].properties.glow = glow;
    registry->blocks[WATER].properties.color = registry->impurities[1].color = 0;
    for (int x = 3; x < 5; x++) hex_world_set(world, (hex_point){x, 1, 1}, between);
    put(world, (hex_point){5, 1, 1}, STONE);
    sensed all = sense(world, (hex_optics){1, 1, 90, 20});
    const int red = *(uint8_t *)all.buffers[HEX_COLOR_SENSE];
    forget(&all);
    hex_world_destroy(world);
    return red;
}

TEST(glow_lifts_shade_and_what_lies_between_dims_a_face) {
    assert_int_equal(red_through((hex_cell){0}, HEX_ONE), 255);
    assert_in_range(red_through((hex_cell){0}, 0), 150, 220);
    /* A film of 0.4, and two cells that each halve the light 0.2 times; then 12 / 48 times. */
    assert_float_equal(red_through((hex_cell){.block = WATER}, HEX_ONE), 255 * 0.6 * exp2(-0.4), 2);
    assert_float_equal(red_through((hex_cell){.impurity = 1, .ratio = 12}, HEX_ONE), 255 * exp2(-0.5), 2);
}

TEST_MAIN(cmocka_unit_test(the_eye_sees_what_a_plain_ray_caster_does),
          cmocka_unit_test(turning_the_world_with_the_agent_changes_only_its_facing),
          cmocka_unit_test(threads_may_share_an_eye_and_an_image_needs_no_other),
          cmocka_unit_test(the_near_senses_tell_each_cell_by_its_way_from_the_agent),
          cmocka_unit_test(glow_lifts_shade_and_what_lies_between_dims_a_face))
