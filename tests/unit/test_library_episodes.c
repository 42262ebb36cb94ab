/* One embedded world: its resets, rebuilds, regions and reloads, and every wrong argument. */
#include <fcntl.h>
#include <unistd.h>

#include "library_world.h"

TEST(a_reset_gives_the_world_of_its_seed_and_nothing_leaks_from_the_episode_before) {
    hexworld *zero = open_yard(TEXTS("world.seed=0")), *world = open_yard(TEXTS("world.seed=7"));
    const uint64_t of_zero = play(zero, 12), of_seven = play(world, 12);
    assert_true(of_zero != of_seven);

    assert_true(hexworld_paint(world, TEXTS("block=water", "box=0 8 0 32 12 16", "heat=60")) > 0);
    heat_peg(world);
    ASSERT_REFUSED(hexworld_step(world, 1), "[rule.peg] at (0, 15, 0), tick 12: crashed");
    assert_true(hexworld_step(world, 3) && hexworld_act(world, 0, HEXWORLD_TURN_RIGHT));
    assert_true(hexworld_reset(world, 0));
    assert_int_equal(look_over(world), (hexworld_reset(zero, 0), look_over(zero)));
    assert_int_equal(play(world, 12), of_zero);
    assert_true(hexworld_reset(world, 7));
    assert_int_equal(play(world, 12), of_seven);
    hexworld_close(zero);
    hexworld_close(world);
}

TEST(the_world_waits_and_an_observation_shows_its_action_done) {
    hexworld *world = open_yard(TEXTS("task.ticks=3", "task.warm_up=2"));
    int64_t tick = 0;
    int32_t body[MOST_SENSE_BYTES / 4];
    void *const buffers[SENSES] = {&tick, body};
    int facing = 0;
    while (strcmp(hexworld_sense_at(world, 1)->fields[facing], "facing") != 0) facing++;
    assert_true(hexworld_observe(world, 1, buffers));
    const int32_t before = body[facing];
    const uint64_t seen = look_over(world);
    usleep(20000);
    assert_int_equal(look_over(world), seen);
    assert_int_equal(tick, 2);

    assert_int_equal(hexworld_task_action(world, 2), HEXWORLD_TURN_LEFT);
    assert_true(hexworld_task_step(world, (int32_t[]){0, 2}, NULL, NULL) && hexworld_observe(world, 1, buffers));
    assert_int_equal(tick, 5);
    assert_int_equal(body[facing], (before + HEX_SIDES - 1) % HEX_SIDES);
    hexworld_close(world);
}

TEST(a_rebuild_is_an_open_with_those_overrides_and_a_refused_one_changes_nothing) {
    const char *const *const changes = TEXTS("rule.spring.rate=0.3", "shape.dust.density=0.1", "reward.flow.weight=2");
    hexworld *wanted = open_yard(changes), *world = open_yard(NULL);
    const uint64_t changed = play(wanted, 8), usual = play(world, 8);
    assert_true(changed != usual && hexworld_rebuild(world, 5, changes) && hexworld_reset(world, 0));
    const char *const refused[][2] = {{"rule.water.frcition=1", "did you mean \"friction\""},
                                      {"rule.water", "is not SECTION.KEY=VALUE"},
                                      {"rule.peg.file=other.so", "what is loaded"},
                                      {"world.size=8 8 8", "stays 33 16 17"},
                                      {"senses.smell=yes", "[senses] cannot change"},
                                      {"task.actions=wait", "[task] actions cannot change"},
                                      {"agent.cat.facing=1", "the agents' names cannot change"},
                                      {"agent.bob.box=0 12 0 3 12 3", "[agent.bob]"}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        ASSERT_REFUSED(hexworld_rebuild(world, 1, TEXTS("rule.spring.rate=0.9", refused[i][0])), refused[i][1]);
    assert_int_equal(play(world, 8), changed);
    assert_true(hexworld_rebuild(world, 0, NULL));
    assert_int_equal(play(world, 8), usual);

    yard_options("[senses]\nsmell = yes\n");
    ASSERT_REFUSED(hexworld_reload(world), "[senses] cannot change");
    yard_options("[rule.spring]\nrate = 0.3\n[shape.dust]\ndensity = 0.1\n[reward.flow]\nweight = 2\n");
    const int folder = open(".", O_RDONLY | O_CLOEXEC);
    assert_true(chdir("/") == 0 && hexworld_reload(world) && hexworld_reset(world, 0));
    assert_true(fchdir(folder) == 0 && close(folder) == 0);
    assert_int_equal(play(world, 8), changed);
    hexworld_close(wanted);
    hexworld_close(world);
}

TEST(a_region_is_read_and_written_whole_or_not_at_all) {
    hexworld *world = open_yard(NULL);
    const hex_point corner = {29, 0, 1}, size = {4, 3, 2};
    hex_cell cells[4][3][2];
    assert_true(hexworld_read(world, corner, size, cells[0][0]));
    int depths = 0;
    for (int i = 0; i < 24; i++) {
        const hex_cell cell = cells[i / 6][i / 2 % 3][i % 2];
        const hex_point at = {corner.x + i / 6, corner.y + i / 2 % 3, corner.z + i % 2};
        assert_int_equal(hex_cell_bits(cell), hex_cell_bits(hexworld_cell(world, at)));
        depths += cell.stress;
    }
    const uint64_t hash = hexworld_hash(world);
    assert_true(depths > 0 && hexworld_write(world, corner, size, cells[0][0]));
    cells[0][0][0].heat = 50;
    const hex_cell bad[] = {{.block = HEX_OUTSIDE}, {.block = 999},   {.block = UINT16_MAX},
                            {.impurity = 1},        {.ratio = 1},     {.heat = 64},
                            {.stress = -1},         {.direction = 9}, {.impurity = 15, .ratio = 1}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cells[3][2][1] = bad[i];
        ASSERT_REFUSED(hexworld_write(world, corner, size, cells[0][0]), "the cell for (32, 2, 2)");
    }
    assert_int_equal(hexworld_hash(world), hash);

    const hex_cell sand = {.block = (uint16_t)hexworld_block_id(world, "sand"), .state = 77};
    assert_true(hexworld_write(world, (hex_point){5, 14, 5}, (hex_point){1, 1, 1}, &sand));
    while (hexworld_cell(world, (hex_point){5, 14, 5}).block == sand.block && hexworld_tick(world) < 50)
        assert_true(hexworld_step(world, 1));
    assert_int_equal(hexworld_cell(world, (hex_point){5, 13, 5}).block, sand.block);
    const hex_point boxes[][2] = {{{-1, 0, 0}, {1, 1, 1}},
                                  {{0, 0, 0}, {1, -1, 1}},
                                  {{1, 1, 1}, {1, 1, INT32_MAX}},
                                  {{INT32_MAX, 0, 0}, {1, 1, 1}},
                                  {{32, 0, 0}, {2, 1, 1}}};
    for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++) {
        ASSERT_REFUSED(hexworld_read(world, boxes[i][0], boxes[i][1], cells[0][0]), "does not lie in");
        ASSERT_REFUSED(hexworld_write(world, boxes[i][0], boxes[i][1], cells[0][0]), "does not lie in");
    }
    hexworld_close(world);
}

static void give_null_worlds(void) {
    const hex_point none = {0};
    size_t size = 0;
    assert_false(hexworld_step(NULL, 1) || hexworld_reload(NULL) || hexworld_tick(NULL) || hexworld_hash(NULL) ||
                 hexworld_at_rest(NULL) || hexworld_size(NULL).x || hexworld_block_name(NULL, 0) ||
                 hexworld_impurity_name(NULL, 1) || hexworld_reset(NULL, 0) || hexworld_rebuild(NULL, 0, NULL) ||
                 hexworld_seed(NULL) || hexworld_read(NULL, none, none, NULL) ||
                 hexworld_write(NULL, none, none, NULL) || hexworld_snapshot(NULL, &size) ||
                 hexworld_restore(NULL, "", 0) || hexworld_counter_name(NULL, 0) || hexworld_agent_name(NULL, 0) ||
                 hexworld_act(NULL, 0, 0) || hexworld_sense_at(NULL, 0) || hexworld_observe(NULL, 0, NULL) ||
                 hexworld_look(NULL, 0, 1, 1, NULL) || hexworld_task_step(NULL, NULL, NULL, NULL));
    assert_int_equal(hexworld_paint(NULL, NULL) & hexworld_block_count(NULL, 0) & hexworld_counter(NULL, 0) &
                         hexworld_agent_count(NULL) & hexworld_sense_count(NULL) & hexworld_task_action_count(NULL) &
                         hexworld_task_action(NULL, 0),
                     -1);
    assert_true(hexworld_block_id(NULL, "air") == HEX_NO_BLOCK && hexworld_cell(NULL, none).block == HEX_OUTSIDE);
    assert_error("hexworld_cell: \"world\" is null");
}

TEST(a_wrong_argument_is_an_error_and_changes_nothing) {
    give_null_worlds();
    hexworld *world = open_yard(NULL);
    const uint64_t seen = look_over(world);
    _Alignas(8) uint8_t room[16];
    const int wrong[] = {-1, 11, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        ASSERT_REFUSED(hexworld_act(world, wrong[i], 0), "use 0 to 1");
        ASSERT_REFUSED(hexworld_act(world, 0, wrong[i]), "use 0 to 10");
        ASSERT_REFUSED(hexworld_observe(world, wrong[i], (void *[SENSES]){0}), "there is no agent");
        ASSERT_REFUSED(hexworld_look(world, wrong[i], 1, 1, room), "there is no agent");
        ASSERT_REFUSED(hexworld_task_step(world, (int32_t[]){2, wrong[i]}, NULL, NULL), "element 1 of the actions");
        assert_false(hexworld_action_name(wrong[i]) || hexworld_agent_name(world, wrong[i]) ||
                     hexworld_sense_at(world, wrong[i]) || hexworld_counter_name(world, wrong[i]));
        assert_true(hexworld_task_action(world, wrong[i]) == -1 && hexworld_counter(world, wrong[i]) == -1);
    }
    ASSERT_REFUSED(hexworld_task_step(world, (int32_t[]){2, ACTIONS}, NULL, NULL), "use 0 to 6");
    ASSERT_REFUSED(hexworld_task_step(world, NULL, NULL, NULL), "\"actions\" is null");
    ASSERT_REFUSED(hexworld_observe(world, 0, NULL), "\"buffers\" is null");
    ASSERT_REFUSED(hexworld_observe(world, 0, (void *[SENSES]){room + 4}), "\"tick\" is not aligned");
    ASSERT_REFUSED(hexworld_look(world, 0, 0, 1, room), "use 1 to 512");
    ASSERT_REFUSED(hexworld_look(world, 0, 1, 513, room), "use 1 to 512");
    ASSERT_REFUSED(hexworld_read(world, (hex_point){0}, (hex_point){1, 1, 1}, NULL), "\"cells\" is null");
    ASSERT_REFUSED(hexworld_snapshot(world, NULL), "\"size\" is null");
    ASSERT_REFUSED(hexworld_restore(world, NULL, 9), "\"snapshot\" is null");
    assert_true(hexworld_look(world, 0, 1, 1, room) && hexworld_look(world, 1, 2, 2, room));
    assert_int_equal(look_over(world), seen);
    hexworld_close(world);
}

TEST_MAIN(cmocka_unit_test(a_reset_gives_the_world_of_its_seed_and_nothing_leaks_from_the_episode_before),
          cmocka_unit_test(the_world_waits_and_an_observation_shows_its_action_done),
          cmocka_unit_test(a_rebuild_is_an_open_with_those_overrides_and_a_refused_one_changes_nothing),
          cmocka_unit_test(a_region_is_read_and_written_whole_or_not_at_all),
          cmocka_unit_test(a_wrong_argument_is_an_error_and_changes_nothing))
