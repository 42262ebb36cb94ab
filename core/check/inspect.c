/* Calls a rule on the cells of a test world, sees that each call keeps to its bounds, and hands on to the other tests.
 */
#include "check/harness.h"

/* Asks again with the widest reach, to say how far the call meant to go. */
static bool flag_reach(const hex_round *round, hex_point at) {
    hex_caller *caller = round->caller;
    const int declared = caller->reach;
    (void)hex_flag(round->harness, HEX_FLAW_REACH, "goes past its reach of %d, and past the widest, which is %d",
                   declared, HEX_MAX_REACH);
    while (caller->result.faults & HEX_PAST_REACH_) {
        if (++caller->reach > HEX_MAX_REACH) return false;
        hex_caller_call(caller, at);
    }
    bool writes = false;
    for (uint32_t i = 0; i < caller->site.request_count_; i++)
        writes |= caller->requests[i].kind != HEX_ASK_COUNT_ && hex_distance(caller->requests[i].target) > declared;
    return hex_flag(round->harness, HEX_FLAW_REACH, "%s past its reach of %d; this call needs .reach = %d",
                    writes ? "writes" : "reads", declared, caller->reach);
}

static bool flag_fault(const hex_round *round, hex_point at) {
    const uint32_t faults = round->caller->result.faults;
    if (faults & HEX_PAST_REACH_) return flag_reach(round, at);
    if (faults & HEX_TOO_MANY_)
        return hex_flag(round->harness, HEX_FLAW_MISUSE, "asks for more than %d writes and counts", HEX_MAX_REQUESTS);
    return hex_flag(round->harness, HEX_FLAW_MISUSE, "reads a parameter that it does not declare");
}

/* A call makes a block if it leaves more of it than it found. */
static void tally(const hex_round *round, hex_point at) {
    static int16_t gains[HEX_NO_BLOCK];
    const hex_result *result = &round->caller->result;
    const hex_test_world *test_world = round->harness->test_world;
    const uint64_t *here = &test_world->cells[hex_test_world_index(test_world, at)];
    hex_totals *totals = &round->harness->results->totals;
    uint16_t blocks[2 * HEX_CUBE];
    size_t count = 0;
    for (const hex_store *store = result->stores; store < result->stores + result->store_count; store++) {
        gains[blocks[count++] = (uint16_t)store->cell]++;
        gains[blocks[count++] = (uint16_t)here[hex_test_world_step(test_world, store->at)]]--;
    }
    for (size_t i = 0; i < count; i++) {
        totals->made[blocks[i]] |= gains[blocks[i]] > 0;
        totals->destroyed[blocks[i]] |= gains[blocks[i]] < 0;
        gains[blocks[i]] = 0;
    }
    totals->writes++;
    totals->wrote[round->rule % HEX_COUNT(totals->wrote)] = true;
}

static bool call_each(const hex_round *round) {
    const hex_harness *harness = round->harness;
    const double limit = harness->subject->time_limit, start = hex_own_seconds(harness);
    const size_t chunks = 1 + round->count / CHUNK_CELLS;
    for (size_t i = 0; i < round->count; i++) {
        hex_move_to(harness, round->cells[i]);
        round->digests[i] = hex_caller_call(round->caller, round->cells[i]);
        if (round->caller->result.faults) return flag_fault(round, round->cells[i]);
        if (round->caller->result.store_count) tally(round, round->cells[i]);
        if (i % 8 == 7 && hex_own_seconds(harness) - start > limit * (double)chunks)
            return hex_flag(harness, HEX_FLAW_SLOW, "is too slow: %zu calls passed the time limit of %g s for a chunk",
                            i + 1, limit);
    }
    harness->results->totals.calls += round->count;
    return true;
}

bool hex_inspect(const hex_harness *harness, uint32_t rule, const hex_point *only, bool thorough) {
    const hex_bound_rule *bound = &harness->subject->rules[rule];
    hex_test_world *test_world = harness->test_world;
    hex_points cells = {0};
    FOR_TEST_WORLD(at, test_world)
    if ((!only || hex_same_point(at, *only)) && hex_rule_governs(bound, test_world, at) &&
        hex_rule_is_near(bound, test_world, at))
        *HEX_PUSH(cells) = at;
    if (!cells.count) return true;

    const hex_round round = {.harness = harness,
                             .rule = rule,
                             .caller = hex_caller_create(harness->subject, test_world, rule),
                             .cells = cells.items,
                             .digests = hex_new(cells.count, sizeof(uint64_t)),
                             .count = cells.count};
    harness->results->finding.rule = (int32_t)rule;
    hex_test_world_lock(test_world, true);
    hex_enter(harness, HEX_STAGE_EXECUTE);
    const bool sound = call_each(&round) && hex_test_repeats(&round, thorough) &&
                       (!thorough || hex_test_twin(&round)) && (!thorough || only || hex_test_threads(&round));
    if (sound) hex_enter(harness, HEX_STAGE_HOST);
    hex_test_world_lock(test_world, false);
    free(round.caller);
    free(round.digests);
    free(cells.items);
    return sound;
}
