/* Looks for hidden state in a rule. It repeats a batch of calls, and varies what must not matter: their order, the
 * stack's contents, addresses and threads. */
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "check/harness.h"

enum { OTHER_POISON = 0xff, WORDS_WATCHED_A_CALL = 32, WORDS_ALWAYS_WATCHED = 8192, THREADS = 3, RACE_MS = 8 };

static hex_caller *another_caller(const hex_call_batch *batch) {
    return hex_caller_create(batch->harness->subject, batch->harness->test_world, batch->rule);
}

/* What malloc hands out is poisoned too. */
static void set_poison(hex_caller *caller, uint8_t poison) {
    caller->poison = poison;
    mallopt(M_PERTURB, poison);
}

/* Whether the caller, as it is now set up, gets the result that the batch first had. */
static bool agrees(const hex_call_batch *batch, hex_caller *caller, size_t index) {
    for (int i = 0; i < 16; i++)
        if (hex_caller_call(caller, batch->cells[index]) != batch->digests[index]) return false;
    return true;
}

/* `other` holds the result that differs. The first result was not kept, so the call is repeated to get it again. */
static bool flag_difference(const hex_call_batch *batch, const hex_caller *other, size_t index, const char *cause) {
    hex_finding *finding = &batch->harness->results->finding;
    (void)hex_flag(batch->harness, HEX_FLAW_STATE, "has hidden state: %s", cause);
    hex_enter_cell(batch->harness, batch->cells[index]);
    for (int i = 0; i < 1000; i++) {
        if (hex_caller_call(batch->caller, batch->cells[index]) == other->result.digest) continue;
        finding->details[0] = hex_describe_result(batch->caller, "one call");
        finding->details[1] = hex_describe_result(other, "another");
        break;
    }
    return false;
}

/* Makes the changes one at a time, to find the one that matters. */
static bool diagnose(const hex_call_batch *batch, hex_caller *other, size_t index) {
    const char *cause = "the same call gives another result when it is made again";
    bool looks_too_far = false;
    hex_caller *probe = another_caller(batch);
    (void)hex_flag(batch->harness, HEX_FLAW_STATE, "has hidden state: %s", cause);
    set_poison(probe, 0);
    if (agrees(batch, probe, index)) {
        set_poison(probe, OTHER_POISON);
        if (!agrees(batch, probe, index)) cause = "its result depends on a variable that it has not initialised";
        set_poison(probe, 0);
        probe->window = HEX_IN_MINIMAL_COPY;
        looks_too_far = true;
        for (int i = 0; i < 16; i++) looks_too_far &= !agrees(batch, probe, index);
        probe->window = HEX_IN_COPY;
        if (!agrees(batch, probe, index)) {
            cause = "its result depends on an address";
            looks_too_far = false;
        }
    }
    free(probe);
    if (looks_too_far)
        return hex_flag(batch->harness, HEX_FLAW_REACH, "reads past its reach of %d, and not through hex_get",
                        other->reach);
    return flag_difference(batch, other, index, cause);
}

/* Each of these calls has been made before, so a table that is filled on first use no longer changes. */
static bool repeat_backward(const hex_call_batch *batch, hex_caller *other, bool thorough) {
    hex_statics statics = hex_statics_of(batch->harness->subject->module);
    if (statics.count > WORDS_ALWAYS_WATCHED && !thorough) statics.count = 0;
    const uint64_t before = hex_statics_digest(statics);
    const size_t watch_every = 1 + statics.count / WORDS_WATCHED_A_CALL,
                 copy_every = (size_t)other->reach * other->reach;
    size_t changed_at = SIZE_MAX;
    bool sound = true;
    for (size_t i = batch->count; sound && i-- > 0;) {
        hex_enter_cell(batch->harness, batch->cells[i]);
        other->window = i % copy_every ? HEX_IN_PLACE : HEX_IN_MINIMAL_COPY;
        sound = hex_caller_call(other, batch->cells[i]) == batch->digests[i] || diagnose(batch, other, i);
        if (changed_at == SIZE_MAX && i % watch_every == 0 && hex_statics_digest(statics) != before) changed_at = i;
    }
    if (!sound || changed_at == SIZE_MAX) return sound;
    hex_enter_cell(batch->harness, batch->cells[changed_at]);
    return hex_flag(batch->harness, HEX_FLAW_STATE,
                    "has hidden state: it keeps changing a static variable, which all cells and threads share");
}

bool hex_test_repeats(const hex_call_batch *batch, bool thorough) {
    hex_caller *other = another_caller(batch);
    set_poison(other, OTHER_POISON);
    const bool sound = repeat_backward(batch, other, thorough);
    set_poison(other, 0);
    free(other);
    return sound;
}

/* A second copy of the plugin lies at another address, and has seen none of the calls so far. */
bool hex_test_second_copy(const hex_call_batch *batch) {
    const hex_subject *subject = batch->harness->subject;
    hex_error error;
    hex_enter_stage(batch->harness, HEX_STAGE_HOST);
    hex_module *second = hex_module_load(subject->module->path, &subject->image, NULL, &error);
    const uint32_t rules = subject->module->descriptor.rule_count;
    if (!second || second->descriptor.rule_count != rules)
        return hex_flag(batch->harness, HEX_FLAW_LOAD, "cannot be loaded again: %s",
                        second ? "it differs" : error.text);
    hex_caller *other = another_caller(batch);
    other->execute = second->descriptor.rules[batch->rule % rules].execute;
    hex_enter_stage(batch->harness, HEX_STAGE_EXECUTE);
    bool sound = true;
    for (size_t i = batch->count; sound && i-- > 0;) {
        hex_enter_cell(batch->harness, batch->cells[i]);
        sound = hex_caller_call(other, batch->cells[i]) == batch->digests[i] ||
                flag_difference(batch, other, i, "the same call gives another result once the plugin is loaded afresh");
    }
    free(other);
    if (!sound) return false;
    hex_enter_stage(batch->harness, HEX_STAGE_HOST);
    hex_module_release(second);
    return true;
}

typedef struct racer {
    const hex_call_batch *batch;
    hex_caller *caller;
    atomic_bool *over;
    double until;
    size_t index; /* of its last call */
    bool leads, differed;
    pthread_t thread;
} racer;

/* Each makes one call at least, since the identity of a thread shows in a single one. */
static void *race(void *argument) {
    racer *self = argument;
    const hex_call_batch *batch = self->batch;
    do {
        self->index = (self->index + 1) % batch->count;
        if (self->leads) hex_enter_cell(batch->harness, batch->cells[self->index]);
        self->differed = hex_caller_call(self->caller, batch->cells[self->index]) != batch->digests[self->index];
        if (self->differed || (self->leads && hex_seconds() > self->until)) *self->over = true;
    } while (!*self->over);
    return NULL;
}

bool hex_test_threads(const hex_call_batch *batch) {
    atomic_bool over = false;
    racer racers[THREADS];
    int started = 0;
    hex_enter_stage(batch->harness, HEX_STAGE_THREADS);
    for (; started < THREADS; started++) {
        racer *each = &racers[started];
        *each = (racer){batch, another_caller(batch), &over, .index = batch->count * (size_t)started / THREADS,
                        .leads = !started};
        if (each->leads || pthread_create(&each->thread, NULL, race, each) == 0) continue;
        free(each->caller);
        break;
    }
    racers[0].until = hex_seconds() + RACE_MS / 1000.0;
    race(&racers[0]);
    for (int i = 1; i < started; i++) pthread_join(racers[i].thread, NULL);
    bool sound = true;
    for (racer *each = racers; each < racers + started; each++) {
        if (sound && each->differed)
            sound = flag_difference(batch, each->caller, each->index,
                                    "the same call gives another result when several threads make calls");
        free(each->caller);
    }
    return sound;
}
