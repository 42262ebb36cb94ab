/* A task's measures against counting cell by cell, and the scoring of several agents. */
#include "agents/task.h"
#include "support.h"

static const hex_point size = {45, 20, 37}; /* cut by the borders of chunks along each axis */

static hex_world *random_world(uint64_t *sequence) {
    static const int blocks[] = {HEX_AIR, STONE, FAR, FAR & 255};
    hex_world *world = test_world(size, 0);
    FOR_CELLS (at, size) {
        if (at.y >= CHUNK_Y) continue; /* so the chunks above stay all alike */
        hex_cell cell = {.block = (uint16_t)blocks[pick(sequence, HEX_COUNT(blocks))]};
        cell.impurity = pick(sequence, 3) & 15;
        cell.ratio = cell.impurity ? (at.x < 8 ? HEX_MAX_RATIO : 1 + pick(sequence, HEX_MAX_RATIO)) & 15 : 0;
        hex_world_set(world, at, cell);
    }
    return world;
}

static bool is_in_region(const hex_task_measure *measure, hex_point agent, hex_point at) {
    const int32_t r = at.z - agent.z, q = at.x - agent.x - (at.z / 2 - agent.z / 2), up = abs(at.y - agent.y);
    const int32_t across = (abs(q) + abs(r) + abs(q + r)) / 2;
    if (measure->kind == HEX_OF_SMELL) return across + up == 1;
    if (measure->near) return across <= measure->near && up <= measure->near;
    return at.x >= measure->low.x && at.x <= measure->high.x && at.y >= measure->low.y && at.y <= measure->high.y &&
           at.z >= measure->low.z && at.z <= measure->high.z;
}

static int64_t plain_measure(const hex_task_measure *measure, const hex_world *world, hex_point agent) {
    int64_t result = 0;
    FOR_CELLS (at, size) {
        if (!is_in_region(measure, agent, at)) continue;
        const hex_cell cell = hex_world_get(world, at);
        const int64_t units = cell.impurity == measure->id ? cell.ratio : 0;
        if (measure->kind == HEX_OF_SMELL)
            result = HEX_MAX(result, units);
        else
            result += measure->kind == HEX_OF_BLOCK ? cell.block == measure->id : units;
    }
    return result;
}

TEST(a_region_holds_what_counting_its_cells_finds) {
    uint64_t sequence = 1;
    hex_world *world = random_world(&sequence);
    for (int trial = 0; trial < 150; trial++) {
        const hex_agent agent = {.at = pick_point(&sequence, size)};
        const hex_point corner = pick_point(&sequence, size), extent = pick_point(&sequence, size);
        hex_task_measure measure = {.kind = HEX_OF_BLOCK + trial % 3,
                                    .id = trial % 3 ? 1 : pick(&sequence, 2) * FAR,
                                    .near = pick(&sequence, 2) * (1 + pick(&sequence, HEX_MAX_NEAR)),
                                    .low = {corner.x - 9, corner.y - 9, corner.z - 9}};
        measure.high = (hex_point){measure.low.x + extent.x, measure.low.y + extent.y, measure.low.z + extent.z};
        if (trial % 10 == 0) hex_world_pack_all(world, NULL);
        const int64_t taken = hex_measure_take(&measure, world, &agent, 0);
        assert_int_equal(taken, plain_measure(&measure, world, agent.at));
    }
    hex_world_destroy(world);
}

TEST(each_agent_has_its_own_end_and_earns_nothing_after_it) {
    const hex_task task = {.steps = 3,
                           .measure_count = 2,
                           .reward_count = 1,
                           .end_count = 1,
                           .measures = {{.kind = HEX_OF_COUNTER}, {.kind = HEX_OF_BLOCK, .id = STONE, .near = 1}},
                           .rewards = {{.measure = 0, .weight = 0.5}},
                           .ends = {{.measure = 1, .least = 1, .most = INT64_MAX, .outcome = HEX_WON, .reward = 10}}};
    static const double earned[3][3] = {{11, 1, 1}, {0, 1, 1}, {0, 0, 1}};
    static const uint8_t standings[3][3] = {
        {HEX_WON, HEX_GOING, HEX_GOING}, {HEX_WON, HEX_LOST, HEX_GOING}, {HEX_WON, HEX_LOST, HEX_OUT_OF_TIME}};
    hex_world *world = test_world(size, 0);
    for (int32_t i = 0; i < 3; i++) *HEX_PUSH(world->agents) = (hex_agent){.at = {10 * i, 1, 0}, .health = 1};
    world->counters[0] = 100;
    hex_episode episode;
    hex_episode_begin(&episode, &task, world);
    for (int step = 0; step < 3; step++) {
        double rewards[3];
        uint8_t outcomes[3];
        assert_false(hex_episode_is_over(&episode, world));
        world->counters[0] += 2;
        if (step < 2) put(world, (hex_point){10 * step, 0, 0}, STONE);
        if (step == 1) world->agents.items[1].health = 0; /* as it reaches its stone */
        hex_episode_score(&episode, &task, world, rewards, outcomes);
        assert_memory_equal(rewards, earned[step], sizeof rewards);
        assert_memory_equal(outcomes, standings[step], sizeof outcomes);
    }
    assert_true(hex_episode_is_over(&episode, world));
    hex_world_destroy(world);
}

TEST_MAIN(cmocka_unit_test(a_region_holds_what_counting_its_cells_finds),
          cmocka_unit_test(each_agent_has_its_own_end_and_earns_nothing_after_it))
