/* Opens the yard, and plays in it. */
#include "library_world.h"

#include <stdio.h>

void assert_error(const char *words) {
    if (!strstr(hexworld_error(), words)) fail_msg("\"%s\" is not in: %s", words, hexworld_error());
}

hexworld_options yard_options(const char *more) {
    FILE *file = fopen("pegged.ini", "w");
    assert_non_null(file);
    fprintf(file, "include = %s\n[shape.peg]\nblock = peg\nbox = 0 15 0 0 15 0\n[rule.peg]\nfile = %s\n%s", YARD, PEG,
            more);
    fclose(file);
    return (hexworld_options){.size = sizeof(hexworld_options), .config = "pegged.ini"};
}

hexworld *open_yard(const char *const *overrides) {
    hexworld_options options = yard_options("");
    options.overrides = overrides;
    hexworld *world = hexworld_open(&options);
    if (!world) fail_msg("%s", hexworld_error());
    return world;
}

void heat_peg(hexworld *world) { assert_int_equal(hexworld_paint(world, TEXTS("heat=63", "box=0 15 0 0 15 0")), 1); }

int64_t counter_of(hexworld *world, const char *name) {
    int counter = 0;
    while (hexworld_counter_name(world, counter) && strcmp(hexworld_counter_name(world, counter), name) != 0) counter++;
    return hexworld_counter(world, counter);
}

uint64_t fold(uint64_t digest, const void *bytes, size_t size) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it cannot follow the bytes of a word */
    for (size_t i = 0; i < size; i++) digest = (digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U + 1;
    return digest;
}

uint64_t look_over(hexworld *world) {
    const uint64_t facts[] = {hexworld_hash(world), hexworld_tick(world), hexworld_seed(world),
                              (uint64_t)counter_of(world, "pegged"), (uint64_t)counter_of(world, "sprung")};
    uint64_t digest = fold(0, facts, sizeof facts), room[SENSES][MOST_SENSE_BYTES / 8] = {{0}};
    void *const buffers[SENSES] = {room[0], room[1], room[2], room[3], room[4]};
    assert_int_equal(hexworld_sense_count(world), SENSES);
    for (int agent = 0; agent < AGENTS; agent++) {
        assert_true(hexworld_observe(world, agent, buffers));
        for (int i = 0; i < SENSES; i++) digest = fold(digest, room[i], hexworld_sense_at(world, i)->bytes);
    }
    return digest;
}

uint64_t play(hexworld *world, int steps) {
    uint64_t digest = 0;
    for (; steps > 0; steps--) {
        const uint64_t draw = hexworld_next_seed(hexworld_tick(world));
        const int32_t actions[AGENTS] = {(int32_t)(draw % ACTIONS), (int32_t)(draw / ACTIONS % ACTIONS)};
        double rewards[AGENTS] = {0};
        uint8_t outcomes[AGENTS] = {0};
        if (!hexworld_task_step(world, actions, rewards, outcomes)) fail_msg("%s", hexworld_error());
        digest = fold(fold(digest ^ look_over(world), rewards, sizeof rewards), outcomes, sizeof outcomes);
    }
    return digest;
}
