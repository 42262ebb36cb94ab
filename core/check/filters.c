/* Makes the calls that a rule's filters hide, to see whether the filters contradict `execute`.
 *
 * A filter may be part of what a rule means: `.near = "water"` spares `execute` the test. So a hidden call that writes
 * is a flaw only where `execute` makes that test itself and comes to another answer, or where no write is left. */
#include "check/harness.h"

enum { MOST_WORLDS = 96, TICKS_TRIED = 8192, TELLING_WRITES = 32 };

typedef struct evidence {
    const hex_harness *harness;
    const hex_bound_rule *rule;
    uint16_t double_of_near; /* a block that is like it in all but its id */
    bool looks_for_near;
    int32_t hidden_world; /* the first with a write that `near` hides, or -1 */
    hex_point hidden_at;
} evidence;

bool hex_test_hidden_call(const hex_harness *harness, hex_point at) {
    const hex_test_world *test_world = harness->test_world;
    const hex_bound_rule *rule = &harness->subject->rules[harness->rule];
    if (!hex_rule_governs(rule, test_world, at)) return true;
    const bool is_near = hex_rule_is_near(rule, test_world, at);
    if (is_near && test_world->tick % (uint64_t)rule->every == 0) return true;
    hex_caller *caller = hex_caller_create(harness->subject, test_world, harness->rule);
    hex_move_to(harness, at);
    hex_enter(harness, HEX_STAGE_EXECUTE);
    hex_caller_call(caller, at);
    const bool writes = caller->result.store_count;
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

/* Whether a call that had something to do has nothing once the block is swapped for its double. */
static bool needs_near(const evidence *found, hex_caller *caller, hex_point at) {
    hex_test_world *test_world = found->harness->test_world;
    uint64_t *here = &test_world->cells[hex_test_world_index(test_world, at)], *swapped[HEX_CUBE];
    const uint64_t difference = (uint16_t)found->rule->near ^ found->double_of_near;
    size_t count = 0;
    HEX_FOR_WITHIN (by, found->rule->reach) {
        uint64_t *cell = here + hex_test_world_step(test_world, by);
        if (by != HEX_HERE && (uint16_t)*cell == found->rule->near) *(swapped[count++] = cell) ^= difference;
    }
    if (count) hex_caller_call(caller, at);
    for (size_t i = 0; i < count; i++) *swapped[i] ^= difference;
    return count && !caller->result.restless;
}

/* With the parameters as they are set, for which the filter was chosen, and on a tick that `every` allows. */
static void make_world(const evidence *found, int32_t world) {
    hex_test_world *test_world = found->harness->test_world;
    found->harness->results->finding.world = world;
    hex_random_world(test_world, found->harness->subject, world);
    memset(test_world->varied, 0, sizeof test_world->varied);
    test_world->tick -= test_world->tick % (uint64_t)found->rule->every;
}

/* Only a rule that never wrote is asked: whether the block, on any side, is what stops this call. */
static bool is_stopped_by_near(const evidence *found) {
    const hex_harness *harness = found->harness;
    hex_caller *caller = hex_caller_create(harness->subject, harness->test_world, harness->rule);
    bool writes = false;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
        const hex_point place = hex_point_plus(found->hidden_at, hex_toward(way));
        uint64_t *cell = &harness->test_world->cells[hex_test_world_index(harness->test_world, place)], kept = *cell;
        *cell = hex_fresh_bits(harness->subject, found->rule->near);
        hex_caller_call(caller, found->hidden_at);
        writes |= caller->result.store_count != 0;
        *cell = kept;
    }
    free(caller);
    return !writes;
}

static bool test_near(evidence *found, bool has_written) {
    const hex_harness *harness = found->harness;
    hex_error *note = &harness->results->finding.text;
    const char *name = hex_block_name(harness->subject, found->rule->near);
    for (int32_t world = 0; world < MOST_WORLDS && !(found->looks_for_near && found->hidden_world >= 0); world++) {
        make_world(found, world);
        hex_caller *caller = hex_caller_create(harness->subject, harness->test_world, harness->rule);
        FOR_TEST_WORLD(at, harness->test_world) {
            if (!hex_rule_governs(found->rule, harness->test_world, at)) continue;
            hex_move_to(harness, at);
            hex_caller_call(caller, at);
            if (found->hidden_world < 0 && caller->result.store_count &&
                !hex_rule_is_near(found->rule, harness->test_world, at)) {
                found->hidden_world = world;
                found->hidden_at = at;
            }
            if (caller->result.restless && !found->looks_for_near)
                found->looks_for_near = needs_near(found, caller, at);
        }
        free(caller);
    }
    if (found->hidden_world < 0) return true;
    make_world(found, found->hidden_world);
    if (found->looks_for_near || (!has_written && is_stopped_by_near(found)))
        return hex_test_hidden_call(harness, found->hidden_at);
    hex_error_set(note, "execute would write with no %s near, and does not look for it, so .near is taken as meant",
                  name);
    return true;
}

/* In how many of a run of ticks, each a period after the last, the call writes. */
static int count_writes(const evidence *found, hex_point at, uint64_t first_tick) {
    const hex_harness *harness = found->harness;
    hex_caller *caller = hex_caller_create(harness->subject, harness->test_world, harness->rule);
    int writes = 0;
    for (uint64_t i = 0; i < TICKS_TRIED; i++) {
        caller->site.tick_ = first_tick + i * (uint64_t)found->rule->every;
        caller->stream = hex_stream_of(harness->test_world->seed, caller->site.tick_, found->rule->salt);
        caller->site.draw_key_ = caller->stream.key;
        hex_move_to(harness, at);
        hex_caller_call(caller, at);
        writes += caller->result.store_count != 0;
    }
    free(caller);
    return writes;
}

/* Calls that write again and again on the ticks that are hidden, and not one that writes on those that are not. */
static bool test_every(const evidence *found) {
    const hex_harness *harness = found->harness;
    hex_test_world *test_world = harness->test_world;
    const uint64_t every = (uint64_t)found->rule->every;
    int32_t suspect_world = -1;
    uint64_t suspect_tick = 0;
    hex_point suspect = {0};
    for (int32_t world = 0; world < MOST_WORLDS; world++) {
        make_world(found, world);
        hex_caller *due = hex_caller_create(harness->subject, test_world, harness->rule);
        test_world->tick += 1 + (uint64_t)world % (every - 1);
        hex_caller *hidden = hex_caller_create(harness->subject, test_world, harness->rule);
        FOR_TEST_WORLD(at, test_world) {
            if (!hex_rule_governs(found->rule, test_world, at) || !hex_rule_is_near(found->rule, test_world, at))
                continue;
            hex_move_to(harness, at);
            if (hex_caller_call(due, at) && due->result.store_count) return true;
            if (suspect_world >= 0 || !hex_caller_call(hidden, at) || !hidden->result.store_count) continue;
            suspect_world = world;
            suspect_tick = test_world->tick;
            suspect = at;
        }
        free(due);
        free(hidden);
    }
    if (suspect_world < 0) return true;
    make_world(found, suspect_world);
    test_world->tick = suspect_tick;
    return count_writes(found, suspect, 0) || count_writes(found, suspect, suspect_tick) < TELLING_WRITES ||
           hex_test_hidden_call(harness, suspect);
}

void hex_test_filters(void *context) {
    const hex_harness *harness = context;
    hex_registry *registry = harness->subject->binding.registry; /* this process's own */
    evidence found = {.harness = harness, .rule = &harness->subject->rules[harness->rule], .hidden_world = -1};
    int32_t id = 0;
    hex_error unused;
    harness->results->finding.rule = (int32_t)harness->rule;
    hex_enter(harness, HEX_STAGE_EXECUTE);
    if (found.rule->every > 1 && !test_every(&found)) return;
    if (found.rule->near < 0 || !hex_registry_define_block(registry, &(hex_block){.name = "_double"}, &id, &unused))
        return;
    registry->blocks[id] = registry->blocks[found.rule->near];
    found.double_of_near = (uint16_t)id;
    test_near(&found, harness->results->totals.wrote[harness->rule % HEX_COUNT(harness->results->totals.wrote)]);
}
