/* Calls a rule on the cells of a patch, sees that each call keeps to its bounds, and hands on to the other tests. */
#include "check/harness.h"

/* Asks again with the widest reach, to say how far the call meant to go. */
static bool flag_reach(const hex_round *round, hex_point at) {
    hex_caller *caller = round->caller;
    const int declared = caller->reach;
    (void)hex_flag(round->bench, HEX_FLAW_REACH, "goes past its reach of %d, and past the widest, which is %d",
                   declared, HEX_MAX_REACH);
    while (caller->result.faults & HEX_PAST_REACH_) {
        if (++caller->reach > HEX_MAX_REACH) return false;
        hex_caller_call(caller, at);
    }
    bool writes = false;
    for (uint32_t i = 0; i < caller->site.request_count_; i++)
        writes |= caller->requests[i].kind != HEX_ASK_COUNT_ && hex_distance(caller->requests[i].target) > declared;
    return hex_flag(round->bench, HEX_FLAW_REACH, "%s past its reach of %d; this call needs .reach = %d",
                    writes ? "writes" : "reads", declared, caller->reach);
}

static bool flag_fault(const hex_round *round, hex_point at) {
    const uint32_t faults = round->caller->result.faults;
    if (faults & HEX_PAST_REACH_) return flag_reach(round, at);
    if (faults & HEX_TOO_MANY_)
        return hex_flag(round->bench, HEX_FLAW_MISUSE, "asks for more than %d writes and counts", HEX_MAX_REQUESTS);
    return hex_flag(round->bench, HEX_FLAW_MISUSE, "reads a parameter that it does not declare");
}

/* A call makes a block if it leaves more of it than it found. */
static void tally(const hex_round *round, hex_point at) {
    static int16_t gains[HEX_NO_BLOCK];
    const hex_result *result = &round->caller->result;
    const hex_patch *patch = round->bench->patch;
    const uint64_t *here = &patch->cells[hex_patch_index(patch, at)];
    hex_totals *totals = &round->bench->ledger->totals;
    uint16_t blocks[2 * HEX_CUBE];
    size_t count = 0;
    for (const hex_store *store = result->stores; store < result->stores + result->store_count; store++) {
        gains[blocks[count++] = (uint16_t)store->cell]++;
        gains[blocks[count++] = (uint16_t)here[hex_patch_step(patch, store->at)]]--;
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
    const hex_bench *bench = round->bench;
    const double limit = bench->subject->time_limit, start = hex_own_seconds(bench);
    const size_t chunks = 1 + round->count / CHUNK_CELLS;
    for (size_t i = 0; i < round->count; i++) {
        hex_move_to(bench, round->cells[i]);
        round->digests[i] = hex_caller_call(round->caller, round->cells[i]);
        if (round->caller->result.faults) return flag_fault(round, round->cells[i]);
        if (round->caller->result.store_count) tally(round, round->cells[i]);
        if (i % 8 == 7 && hex_own_seconds(bench) - start > limit * (double)chunks)
            return hex_flag(bench, HEX_FLAW_SLOW, "is too slow: %zu calls passed the time limit of %g s for a chunk",
                            i + 1, limit);
    }
    bench->ledger->totals.calls += round->count;
    return true;
}

bool hex_inspect(const hex_bench *bench, uint32_t rule, const hex_point *only, bool thorough) {
    const hex_bound_rule *bound = &bench->subject->rules[rule];
    hex_patch *patch = bench->patch;
    hex_points cells = {0};
    FOR_PATCH (at, patch)
        if ((!only || hex_same_point(at, *only)) && hex_rule_governs(bound, patch, at) &&
            hex_rule_is_near(bound, patch, at))
            *HEX_PUSH(cells) = at;
    if (!cells.count) return true;

    const hex_round round = {.bench = bench,
                             .rule = rule,
                             .caller = hex_caller_create(bench->subject, patch, rule),
                             .cells = cells.items,
                             .digests = hex_new(cells.count, sizeof(uint64_t)),
                             .count = cells.count};
    bench->ledger->finding.rule = (int32_t)rule;
    hex_patch_lock(patch, true);
    hex_enter(bench, HEX_STAGE_EXECUTE);
    const bool sound = call_each(&round) && hex_test_repeats(&round, thorough) &&
                       (!thorough || hex_test_twin(&round)) && (!thorough || only || hex_test_threads(&round));
    if (sound) hex_enter(bench, HEX_STAGE_HOST);
    hex_patch_lock(patch, false);
    free(round.caller);
    free(round.digests);
    free(cells.items);
    return sound;
}
