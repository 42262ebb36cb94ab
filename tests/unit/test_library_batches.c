/* Batches of embedded worlds. */
#include <pthread.h>

#include "library_world.h"

enum { WORLDS = 3, ALL = WORLDS * AGENTS };

typedef struct rig {
    hexworld_batch *batch;
    uint64_t arrays[SENSES][ALL * MOST_SENSE_BYTES / 8];
    void *senses[SENSES];
    double rewards[ALL];
    uint8_t outcomes[ALL];
    hexworld_results results;
    pthread_t caller;
    int lines[HEXWORLD_LOG + 1];
} rig;

static const uint64_t seeds[WORLDS] = {0, 1, UINT64_MAX};
static const int32_t waits[ALL];

static void count_line(void *context, int kind, const char *line) {
    rig *self = context;
    assert_true(line[0] && pthread_equal(self->caller, pthread_self()));
    self->lines[kind]++;
}

static void start(rig *self, int threads, const char *more) {
    *self =
        (rig){.results = {sizeof self->results, self->senses, self->rewards, self->outcomes}, .caller = pthread_self()};
    for (int i = 0; i < SENSES; i++) self->senses[i] = self->arrays[i];
    hexworld_options options = yard_options(more);
    options.report = count_line;
    options.context = self;
    self->batch = hexworld_batch_open(&options, WORLDS, threads);
    if (!self->batch) fail_msg("%s", hexworld_error());
    assert_true(hexworld_batch_reset(self->batch, seeds, NULL, &self->results));
}

static hexworld *world_of(const rig *self, int index) { return hexworld_batch_world(self->batch, index); }

static void assert_observed(const rig *self, int index, hexworld *alone) {
    uint64_t room[SENSES][MOST_SENSE_BYTES / 8];
    for (int agent = 0; agent < AGENTS; agent++) {
        assert_true(hexworld_observe(alone, agent, (void *[]){room[0], room[1], room[2], room[3], room[4]}));
        for (int i = 0; i < SENSES; i++) {
            const size_t bytes = hexworld_sense_at(alone, i)->bytes;
            assert_memory_equal((const char *)self->arrays[i] + (size_t)(index * AGENTS + agent) * bytes, room[i],
                                bytes);
        }
    }
}

TEST(a_batch_gives_what_its_worlds_would_alone_on_any_number_of_threads) {
    static rig rigs[2];
    hexworld *alone[WORLDS];
    start(&rigs[0], 1, "");
    start(&rigs[1], 3, "");
    for (int i = 0; i < WORLDS; i++) assert_true(hexworld_reset(alone[i] = open_yard(NULL), seeds[i]));
    for (int step = 0; step < EPISODE + 3; step++) {
        int32_t actions[ALL];
        double rewards[ALL] = {0};
        uint8_t outcomes[ALL] = {0};
        for (int i = 0; i < ALL; i++) actions[i] = (int32_t)(hexworld_next_seed((uint64_t)step * ALL + i) % ACTIONS);
        for (size_t i = 0, at = 0; i < WORLDS; i++, at += AGENTS)
            assert_true(step == EPISODE ? hexworld_reset(alone[i], hexworld_next_seed(seeds[i]))
                                        : hexworld_task_step(alone[i], actions + at, rewards + at, outcomes + at));
        assert_int_equal(outcomes[0], step == EPISODE - 1 ? HEXWORLD_OUT_OF_TIME : HEXWORLD_GOING);
        for (rig *self = rigs; self < rigs + 2; self++) {
            assert_true(hexworld_batch_step(self->batch, actions, &self->results));
            assert_memory_equal(self->rewards, rewards, sizeof rewards);
            assert_memory_equal(self->outcomes, outcomes, sizeof outcomes);
            for (int i = 0; i < WORLDS; i++) assert_observed(self, i, alone[i]);
        }
        /* A reset that is due is part of a snapshot. */
        size_t size = 0;
        const void *ended = step == EPISODE - 1 ? hexworld_snapshot(alone[1], &size) : NULL;
        if (ended)
            assert_true(hexworld_reset(world_of(rigs, 1), 8) && hexworld_restore(world_of(rigs, 1), ended, size));
    }
    for (int i = 0; i < 2; i++) assert_int_equal(rigs[i].lines[HEXWORLD_LOG], 2 * WORLDS);
    for (int i = 0; i < 2; i++) hexworld_batch_close(rigs[i].batch);
    for (int i = 0; i < WORLDS; i++) hexworld_close(alone[i]);
}

static void fault_in_two(const char *more, const char *words) {
    static rig self;
    start(&self, 3, more);
    heat_peg(world_of(&self, 1));
    heat_peg(world_of(&self, 2));
    ASSERT_REFUSED(hexworld_batch_step(self.batch, waits, &self.results), words);
    assert_int_equal(self.lines[HEXWORLD_FAILURE], 2);
    assert_true(self.outcomes[0] == HEXWORLD_GOING && self.outcomes[AGENTS] == HEXWORLD_OUT_OF_TIME);
    for (int step = 0; step < 2; step++) assert_true(hexworld_batch_step(self.batch, waits, &self.results));
    assert_int_equal(counter_of(world_of(&self, 0), "pegged"), 3);
    assert_int_equal(counter_of(world_of(&self, 1), "pegged"), 1);
    hexworld_batch_close(self.batch);
}

TEST(a_fault_on_any_thread_ends_only_its_own_worlds_episode) {
    fault_in_two("", "world 1: [rule.peg] at (0, 15, 0), tick 0: crashed");
    fault_in_two("hangs = yes\n[plugins]\ntime_limit = 1\n", "world 1: [rule.peg] at (0, 15, 0), tick 0: hung");
}

TEST(a_batch_is_reset_in_part_and_reloaded_whole_and_refuses_wrong_arguments) {
    static rig self;
    start(&self, 0, "");
    assert_true(hexworld_batch_step(self.batch, waits, &self.results));
    ASSERT_REFUSED(hexworld_batch_step(self.batch, (int32_t[ALL]){[ALL - 1] = ACTIONS}, &self.results), "element 5");
    ASSERT_REFUSED(hexworld_batch_step(self.batch, NULL, &self.results), "\"actions\" is null");
    ASSERT_REFUSED(hexworld_batch_step(self.batch, waits, NULL), "needs a hexworld_results with .size");
    ASSERT_REFUSED(hexworld_batch_reset(self.batch, NULL, NULL, &self.results), "\"seeds\" is null");
    ASSERT_REFUSED(hexworld_batch_world(self.batch, WORLDS) || hexworld_batch_world(self.batch, -1), "use 0 to 2");
    ASSERT_REFUSED(hexworld_rebuild(world_of(&self, 0), 0, TEXTS("engine.threads=2")), "in a batch");
    ASSERT_REFUSED(hexworld_batch_step(NULL, waits, &self.results) || hexworld_batch_reload(NULL) ||
                       hexworld_batch_reset(NULL, seeds, NULL, &self.results) || hexworld_batch_world(NULL, 0),
                   "\"batch\" is null");
    const hexworld_options options = yard_options("[rule.spring]\nrate = 0\n");
    ASSERT_REFUSED(hexworld_batch_open(&options, 0, 1) || hexworld_batch_open(&options, INT32_MAX, 1), "worlds; use 1");
    ASSERT_REFUSED(hexworld_batch_open(&options, 1, -1) || hexworld_batch_open(&options, 1, 999), "threads; use 0");
    ASSERT_REFUSED(hexworld_batch_open(NULL, 1, 1), "hexworld_batch_open needs");
    hexworld_close(world_of(&self, 0));

    assert_true(hexworld_batch_reload(self.batch));
    assert_int_equal(self.lines[HEXWORLD_NEWS], 1);
    const hexworld_results unwanted = {.size = sizeof unwanted};
    assert_true(hexworld_batch_reset(self.batch, seeds, (uint8_t[]){0, 1, 0}, &unwanted));
    for (int step = 0; step < 2; step++) assert_true(hexworld_batch_step(self.batch, waits, &unwanted));
    for (int i = 0; i < WORLDS; i++) {
        assert_int_equal(hexworld_tick(world_of(&self, i)), i == 1 ? 2 : 3);
        assert_int_equal(counter_of(world_of(&self, i), "sprung"), i != 1);
    }
    yard_options("[rule.spring]\nrat = 0\n");
    ASSERT_REFUSED(hexworld_batch_reload(self.batch), "did you mean \"rate\"");
    assert_true(hexworld_batch_reset(self.batch, seeds, NULL, &unwanted));
    hexworld_batch_close(self.batch);
}

/* cmocka takes the signals at the start of each case, so only the first can fault. */
TEST_MAIN(cmocka_unit_test(a_fault_on_any_thread_ends_only_its_own_worlds_episode),
          cmocka_unit_test(a_batch_gives_what_its_worlds_would_alone_on_any_number_of_threads),
          cmocka_unit_test(a_batch_is_reset_in_part_and_reloaded_whole_and_refuses_wrong_arguments))
