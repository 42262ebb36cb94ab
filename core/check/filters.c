/* Makes the calls that a rule's filters hide, to see whether the filters contradict `execute`.
 *
 * A filter may be part of what a rule means: `.near = "water"` spares `execute` the test. So a hidden call that writes
 * is a flaw only where `execute` makes that test itself and comes to another answer, or where no write is left. */
#include "check/harness.h"

enum { MOST_WORLDS = 96, TICKS_TRIED = 8192, SIGNIFICANT_WRITES = 32 };

typedef struct filter_test {
    const hex_harness *harness;
    const hex_bound_rule *rule;
    uint16_t clone_of_near; /* a block that is like it in all but its id */
    bool looks_for_near;
    int32_t hidden_world; /* the first with a write that `near` hides, or -1 */
    hex_point hidden_at;
} filter_test;

bool hex_test_hidden_call(const hex_harness *harness, hex_point at) {
    const hex_test_world *test_world = harness->test_world;
    const hex_bound_rule *rule = &harness->subject->rules[harness->rule];
    if (!hex_rule_governs(rule, test_world, at)) return true;
    const bool is_near = hex_rule_is_near(rule, test_world, at);
    if (is_near && test_world->tick % (uint64_t)rule->every == 0) return true;
    hex_caller *caller = hex_caller_create(harness->subject, test_world, harness->rule);
    hex_enter_cell(harness, at);
    hex_enter_stage(harness, HEX_STAGE_EXECUTE);
    hex_caller_call(caller, at);
    const bool writes = caller->result.write_count;
    if (writes) harness->results->finding.details[0] = hex_describe_result(caller, "execute");
    free(caller);
    if (!writes) return true;
    if (is_near)
        return hex_flag(harness, HEX_FLAW_FILTER,
                        "has a filter that disagrees with execute: .every = %d hides each tick on which it writes",
                        rule->every);
    return hex_flag(harness, HEX_FLAW_FILTER,
                    "has a filter that disagrees with execute: .near = \"%s\" hides this call, which writes; drop the "
                    "filter, or make execute ask for such a neighbour too",
                    hex_block_name(harness->subject, rule->near));
}

/* Whether a call that had something to do has nothing once the `near` block is swapped for its clone. */
static bool needs_near(const filter_test *test, hex_caller *caller, hex_point at) {
    hex_test_world *test_world = test->harness->test_world;
    uint64_t *here = &test_world->cells[hex_test_world_index(test_world, at)], *swapped[HEX_CUBE];
    const uint64_t difference = (uint16_t)test->rule->near ^ test->clone_of_near;
    size_t count = 0;
    HEX_FOR_WITHIN (by, test->rule->reach) {
        uint64_t *cell = here + hex_test_world_step(test_world, by);
        if (by != HEX_HERE && (uint16_t)*cell == test->rule->near) *(swapped[count++] = cell) ^= difference;
    }
    if (count) hex_caller_call(caller, at);
    for (size_t i = 0; i < count; i++) *swapped[i] ^= difference;
    return count && !caller->result.restless;
}

/* Makes a random world with the configured parameters, for which the filter was chosen, on a tick that `every`
 * allows. */
static void make_world(const filter_test *test, int32_t world) {
    hex_test_world *test_world = test->harness->test_world;
    test->harness->results->finding.world = world;
    hex_random_world(test_world, test->harness->subject, world);
    memset(test_world->varied, 0, sizeof test_world->varied);
    test_world->tick -= test_world->tick % (uint64_t)test->rule->every;
}

/* Whether the hidden call stops writing when the `near` block is put on any side. Asked only of a rule that never
 * wrote. */
static bool is_stopped_by_near(const filter_test *test) {
    const hex_harness *harness = test->harness;
    hex_caller *caller = hex_caller_create(harness->subject, harness->test_world, harness->rule);
    bool writes = false;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
        const hex_point place = hex_point_plus(test->hidden_at, hex_toward(way));
        uint64_t *cell = &harness->test_world->cells[hex_test_world_index(harness->test_world, place)], kept = *cell;
        *cell = hex_fresh_bits(harness->subject, test->rule->near);
        hex_caller_call(caller, test->hidden_at);
        writes |= caller->result.write_count != 0;
        *cell = kept;
    }
    free(caller);
    return !writes;
}

static bool test_near(filter_test *test, bool has_written) {
    const hex_harness *harness = test->harness;
    hex_error *note = &harness->results->finding.text;
    const char *name = hex_block_name(harness->subject, test->rule->near);
    for (int32_t world = 0; world < MOST_WORLDS && !(test->looks_for_near && test->hidden_world >= 0); world++) {
        make_world(test, world);
        hex_caller *caller = hex_caller_create(harness->subject, harness->test_world, harness->rule);
        FOR_TEST_WORLD(at, harness->test_world) {
            if (!hex_rule_governs(test->rule, harness->test_world, at)) continue;
            hex_enter_cell(harness, at);
            hex_caller_call(caller, at);
            if (test->hidden_world < 0 && caller->result.write_count &&
                !hex_rule_is_near(test->rule, harness->test_world, at)) {
                test->hidden_world = world;
                test->hidden_at = at;
            }
            if (caller->result.restless && !test->looks_for_near) test->looks_for_near = needs_near(test, caller, at);
        }
        free(caller);
    }
    if (test->hidden_world < 0) return true;
    make_world(test, test->hidden_world);
    if (test->looks_for_near || (!has_written && is_stopped_by_near(test)))
        return hex_test_hidden_call(harness, test->hidden_at);
    hex_error_set(note, "execute would write with no %s near, and does not look for it, so .near is taken as meant",
                  name);
    return true;
}

/* In how many of a run of ticks, each a period after the last, the call writes. */
static int count_writes(const filter_test *test, hex_point at, uint64_t first_tick) {
    const hex_harness *harness = test->harness;
    hex_caller *caller = hex_caller_create(harness->subject, harness->test_world, harness->rule);
    int writes = 0;
    for (uint64_t i = 0; i < TICKS_TRIED; i++) {
        caller->site.tick_ = first_tick + i * (uint64_t)test->rule->every;
        caller->stream = hex_stream_of(harness->test_world->seed, caller->site.tick_, test->rule->salt);
        caller->site.draw_key_ = caller->stream.key;
        hex_enter_cell(harness, at);
        hex_caller_call(caller, at);
        writes += caller->result.write_count != 0;
    }
    free(caller);
    return writes;
}

/* Fails if the rule writes often on the ticks that `every` hides, and never on the others. */
static bool test_every(const filter_test *test) {
    const hex_harness *harness = test->harness;
    hex_test_world *test_world = harness->test_world;
    const uint64_t every = (uint64_t)test->rule->every;
    int32_t suspect_world = -1;
    uint64_t suspect_tick = 0;
    hex_point suspect = {0};
    for (int32_t world = 0; world < MOST_WORLDS; world++) {
        make_world(test, world);
        hex_caller *due = hex_caller_create(harness->subject, test_world, harness->rule);
        test_world->tick += 1 + (uint64_t)world % (every - 1);
        hex_caller *hidden = hex_caller_create(harness->subject, test_world, harness->rule);
        FOR_TEST_WORLD(at, test_world) {
            if (!hex_rule_governs(test->rule, test_world, at) || !hex_rule_is_near(test->rule, test_world, at))
                continue;
            hex_enter_cell(harness, at);
            if (hex_caller_call(due, at) && due->result.write_count) return true;
            if (suspect_world >= 0 || !hex_caller_call(hidden, at) || !hidden->result.write_count) continue;
            suspect_world = world;
            suspect_tick = test_world->tick;
            suspect = at;
        }
        free(due);
        free(hidden);
    }
    if (suspect_world < 0) return true;
    make_world(test, suspect_world);
    test_world->tick = suspect_tick;
    return count_writes(test, suspect, 0) || count_writes(test, suspect, suspect_tick) < SIGNIFICANT_WRITES ||
           hex_test_hidden_call(harness, suspect);
}

void hex_test_filters(void *context) {
    const hex_harness *harness = context;
    hex_registry *registry = harness->subject->binding.registry; /* this process's own */
    filter_test test = {.harness = harness, .rule = &harness->subject->rules[harness->rule], .hidden_world = -1};
    int32_t id = 0;
    hex_error unused;
    harness->results->finding.rule = (int32_t)harness->rule;
    hex_enter_stage(harness, HEX_STAGE_EXECUTE);
    if (test.rule->every > 1 && !test_every(&test)) return;
    if (test.rule->near < 0 || !hex_registry_define_block(registry, &(hex_block){.name = "_double"}, &id, &unused))
        return;
    registry->blocks[id] = registry->blocks[test.rule->near];
    test.clone_of_near = (uint16_t)id;
    test_near(&test, harness->results->totals.wrote[harness->rule % HEX_COUNT(harness->results->totals.wrote)]);
}
