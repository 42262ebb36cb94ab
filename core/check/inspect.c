/* Calls a rule on a test world's cells, checks each call's reach and time, and then looks for hidden state. */
#include "check/harness.h"

/* Asks again with the widest reach, to say how far the call meant to go. */
static bool flag_reach(const hex_call_batch *batch, hex_point at) {
    hex_caller *caller = batch->caller;
    const int declared = caller->reach;
    (void)hex_flag(batch->harness, HEX_FLAW_REACH, "goes past its reach of %d, and past the widest, which is %d",
                   declared, HEX_MAX_REACH);
    while (caller->result.faults & HEX_PAST_REACH_) {
        if (++caller->reach > HEX_MAX_REACH) return false;
        hex_caller_call(caller, at);
    }
    bool writes = false;
    for (uint32_t i = 0; i < caller->site.request_count_; i++)
        writes |= caller->requests[i].kind != HEX_ASK_COUNT_ && hex_distance(caller->requests[i].target) > declared;
    return hex_flag(batch->harness, HEX_FLAW_REACH, "%s past its reach of %d; this call needs .reach = %d",
                    writes ? "writes" : "reads", declared, caller->reach);
}

static bool flag_fault(const hex_call_batch *batch, hex_point at) {
    const uint32_t faults = batch->caller->result.faults;
    if (faults & HEX_PAST_REACH_) return flag_reach(batch, at);
    if (faults & HEX_NO_SUCH_DIRECTION) return hex_flag(batch->harness, HEX_FLAW_MISUSE, "pushes in no direction");
    if (faults & HEX_TOO_MANY_)
        return hex_flag(batch->harness, HEX_FLAW_MISUSE, "asks for more than %d writes and counts", HEX_MAX_REQUESTS);
    return hex_flag(batch->harness, HEX_FLAW_MISUSE, "reads a parameter that it does not declare");
}

/* A call makes a block if it leaves more of it than it found. */
static void tally(const hex_call_batch *batch, hex_point at) {
    static int16_t gains[HEX_NO_BLOCK];
    const hex_call_result *result = &batch->caller->result;
    const hex_test_world *test_world = batch->harness->test_world;
    const uint64_t *here = &test_world->cells[hex_test_world_index(test_world, at)];
    hex_totals *totals = &batch->harness->results->totals;
    uint16_t blocks[2 * HEX_CUBE];
    size_t count = 0;
    for (const hex_call_write *written = result->writes; written < result->writes + result->write_count; written++) {
        gains[blocks[count++] = (uint16_t)written->cell]++;
        gains[blocks[count++] = (uint16_t)here[hex_test_world_step(test_world, written->at)]]--;
    }
    for (size_t i = 0; i < count; i++) {
        totals->made[blocks[i]] |= gains[blocks[i]] > 0;
        totals->destroyed[blocks[i]] |= gains[blocks[i]] < 0;
        gains[blocks[i]] = 0;
    }
    totals->writes++;
    totals->wrote[batch->rule % HEX_COUNT(totals->wrote)] = true;
}

static bool call_each(const hex_call_batch *batch) {
    const hex_harness *harness = batch->harness;
    const double limit = harness->subject->time_limit, start = hex_own_seconds(harness);
    const size_t chunks = 1 + batch->count / CHUNK_CELLS;
    for (size_t i = 0; i < batch->count; i++) {
        hex_enter_cell(harness, batch->cells[i]);
        batch->digests[i] = hex_caller_call(batch->caller, batch->cells[i]);
        if (batch->caller->result.faults) return flag_fault(batch, batch->cells[i]);
        if (batch->caller->result.write_count) tally(batch, batch->cells[i]);
        hex_totals *totals = &harness->results->totals;
        totals->wrote[batch->rule % HEX_COUNT(totals->wrote)] |= batch->caller->result.pushes;
        if (i % 8 == 7 && hex_own_seconds(harness) - start > limit * (double)chunks)
            return hex_flag(harness, HEX_FLAW_SLOW, "is too slow: %zu calls passed the time limit of %g s for a chunk",
                            i + 1, limit);
    }
    harness->results->totals.calls += batch->count;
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

    const hex_call_batch batch = {.harness = harness,
                                  .rule = rule,
                                  .caller = hex_caller_create(harness->subject, test_world, rule),
                                  .cells = cells.items,
                                  .digests = hex_new(cells.count, sizeof(uint64_t)),
                                  .count = cells.count};
    harness->results->finding.rule = (int32_t)rule;
    hex_test_world_lock(test_world, true);
    hex_enter_stage(harness, HEX_STAGE_EXECUTE);
    const bool sound = call_each(&batch) && hex_test_repeats(&batch, thorough) &&
                       (!thorough || hex_test_second_copy(&batch)) && (!thorough || only || hex_test_threads(&batch));
    if (sound) hex_enter_stage(harness, HEX_STAGE_HOST);
    hex_test_world_lock(test_world, false);
    free(batch.caller);
    free(batch.digests);
    free(cells.items);
    return sound;
}
