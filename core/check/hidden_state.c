/* Looks for hidden state: makes a round's calls again with all changed that must not matter. */
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "check/harness.h"

enum { OTHER_LITTER = 0xff, WORDS_WATCHED_A_CALL = 32, WORDS_ALWAYS_WATCHED = 8192, THREADS = 3, RACE_MS = 8 };

static hex_caller *another_caller(const hex_round *round) {
    return hex_caller_create(round->harness->subject, round->harness->test_world, round->rule);
}

/* What malloc hands out is littered too. */
static void set_litter(hex_caller *caller, uint8_t litter) {
    caller->litter = litter;
    mallopt(M_PERTURB, litter);
}

/* Whether the caller, as it is now set up, keeps to the result that the round first had. */
static bool agrees(const hex_round *round, hex_caller *caller, size_t index) {
    for (int i = 0; i < 16; i++)
        if (hex_caller_call(caller, round->cells[index]) != round->digests[index]) return false;
    return true;
}

/* `other` holds the odd result. The first is not kept, so the same cell is asked until it gives another. */
static bool flag_difference(const hex_round *round, const hex_caller *other, size_t index, const char *cause) {
    hex_finding *finding = &round->harness->results->finding;
    (void)hex_flag(round->harness, HEX_FLAW_STATE, "has hidden state: %s", cause);
    hex_move_to(round->harness, round->cells[index]);
    for (int i = 0; i < 1000; i++) {
        if (hex_caller_call(round->caller, round->cells[index]) == other->result.digest) continue;
        finding->details[0] = hex_describe_result(round->caller, "one call");
        finding->details[1] = hex_describe_result(other, "another");
        break;
    }
    return false;
}

/* Makes the changes one at a time, to find the one that matters. */
static bool diagnose(const hex_round *round, hex_caller *other, size_t index) {
    const char *cause = "the same call gives another result when it is made again";
    bool looks_too_far = false;
    hex_caller *probe = another_caller(round);
    (void)hex_flag(round->harness, HEX_FLAW_STATE, "has hidden state: %s", cause);
    set_litter(probe, 0);
    if (agrees(round, probe, index)) {
        set_litter(probe, OTHER_LITTER);
        if (!agrees(round, probe, index)) cause = "its result depends on a variable that it has not initialised";
        set_litter(probe, 0);
        probe->window = HEX_IN_BARE_COPY;
        looks_too_far = true;
        for (int i = 0; i < 16; i++) looks_too_far &= !agrees(round, probe, index);
        probe->window = HEX_IN_COPY;
        if (!agrees(round, probe, index)) {
            cause = "its result depends on an address";
            looks_too_far = false;
        }
    }
    free(probe);
    if (looks_too_far)
        return hex_flag(round->harness, HEX_FLAW_REACH, "reads past its reach of %d, and not through hex_get",
                        other->reach);
    return flag_difference(round, other, index, cause);
}

/* Each of these calls has been made before, so a table that is filled on first use no longer changes. */
static bool repeat_backward(const hex_round *round, hex_caller *other, bool thorough) {
    hex_statics statics = hex_statics_of(round->harness->subject->module);
    if (statics.count > WORDS_ALWAYS_WATCHED && !thorough) statics.count = 0;
    const uint64_t before = hex_statics_digest(statics);
    const size_t watch_every = 1 + statics.count / WORDS_WATCHED_A_CALL,
                 copy_every = (size_t)other->reach * other->reach;
    size_t changed_at = SIZE_MAX;
    bool sound = true;
    for (size_t i = round->count; sound && i-- > 0;) {
        hex_move_to(round->harness, round->cells[i]);
        other->window = i % copy_every ? HEX_IN_PLACE : HEX_IN_BARE_COPY;
        sound = hex_caller_call(other, round->cells[i]) == round->digests[i] || diagnose(round, other, i);
        if (changed_at == SIZE_MAX && i % watch_every == 0 && hex_statics_digest(statics) != before) changed_at = i;
    }
    if (!sound || changed_at == SIZE_MAX) return sound;
    hex_move_to(round->harness, round->cells[changed_at]);
    return hex_flag(round->harness, HEX_FLAW_STATE,
                    "has hidden state: it keeps changing a static variable, which all cells and threads share");
}

bool hex_test_repeats(const hex_round *round, bool thorough) {
    hex_caller *other = another_caller(round);
    set_litter(other, OTHER_LITTER);
    const bool sound = repeat_backward(round, other, thorough);
    set_litter(other, 0);
    free(other);
    return sound;
}

/* A second copy of the plugin lies at another address, and has seen none of the calls so far. */
bool hex_test_twin(const hex_round *round) {
    const hex_subject *subject = round->harness->subject;
    hex_error error;
    hex_enter(round->harness, HEX_STAGE_HOST);
    hex_module *twin = hex_module_load(subject->module->path, &subject->image, NULL, &error);
    const uint32_t rules = subject->module->descriptor.rule_count;
    if (!twin || twin->descriptor.rule_count != rules)
        return hex_flag(round->harness, HEX_FLAW_LOAD, "cannot be loaded again: %s", twin ? "it differs" : error.text);
    hex_caller *other = another_caller(round);
    other->execute = twin->descriptor.rules[round->rule % rules].execute;
    hex_enter(round->harness, HEX_STAGE_EXECUTE);
    bool sound = true;
    for (size_t i = round->count; sound && i-- > 0;) {
        hex_move_to(round->harness, round->cells[i]);
        sound = hex_caller_call(other, round->cells[i]) == round->digests[i] ||
                flag_difference(round, other, i, "the same call gives another result once the plugin is loaded afresh");
    }
    free(other);
    if (!sound) return false;
    hex_enter(round->harness, HEX_STAGE_HOST);
    hex_module_release(twin);
    return true;
}

typedef struct racer {
    const hex_round *round;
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
    const hex_round *round = self->round;
    do {
        self->index = (self->index + 1) % round->count;
        if (self->leads) hex_move_to(round->harness, round->cells[self->index]);
        self->differed = hex_caller_call(self->caller, round->cells[self->index]) != round->digests[self->index];
        if (self->differed || (self->leads && hex_seconds() > self->until)) *self->over = true;
    } while (!*self->over);
    return NULL;
}

bool hex_test_threads(const hex_round *round) {
    atomic_bool over = false;
    racer racers[THREADS];
    int started = 0;
    hex_enter(round->harness, HEX_STAGE_THREADS);
    for (; started < THREADS; started++) {
        racer *each = &racers[started];
        *each = (racer){round, another_caller(round), &over, .index = round->count * (size_t)started / THREADS,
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
            sound = flag_difference(round, each->caller, each->index,
                                    "the same call gives another result when several threads make calls");
        free(each->caller);
    }
    return sound;
}
