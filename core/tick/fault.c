/* Runs a rule's code under guard, and says what went wrong where. Until the heap is checked, nothing here allocates. */
#include <inttypes.h>

#include "base/crash_record.h"
#include "tick/turn.h"

static const char *crash_cause(const hex_mishap *mishap) {
    switch (mishap->number) {
    case SIGSEGV: return mishap->near_null ? "SIGSEGV, near a null pointer" : "SIGSEGV, a bad pointer";
    case SIGBUS: return "SIGBUS, a bad pointer";
    case SIGFPE: return "SIGFPE, a division by zero or one that overflows";
    case SIGILL: return "SIGILL, a trap or an instruction that this machine lacks";
    case SIGABRT: return "SIGABRT, an abort or a failed check";
    case SIGTRAP: return "SIGTRAP, a trap";
    default: return "SIGSYS, a bad system call";
    }
}

static void describe_mishap(const hex_mishap *mishap, int limit_ms, hex_error *cause) {
    switch (mishap->kind) {
    case HEX_CRASHED: hex_error_set(cause, "crashed in execute (%s)", crash_cause(mishap)); break;
    case HEX_OVERFLOWED: hex_error_set(cause, "crashed in execute (SIGSEGV, a stack overflow)"); break;
    case HEX_HUNG: hex_error_set(cause, "hung in execute (past the time limit of %g s)", limit_ms / 1000.0); break;
    case HEX_EXITED: hex_error_set(cause, "called exit(%d) in execute", mishap->number); break;
    }
}

/* Of a pass's faults the one in the first chunk is told, so that the report does not depend on the threads. */
static hex_fault *record(hex_turn *turn, const char *cause) {
    const hex_visit *visit = turn->visit;
    const hex_bound_rule *rule = turn->rule;
    const hex_point at = turn->site.position_;
    hex_fault *fault = &visit->worker->fault;
    *fault = (hex_fault){.owner = rule->owner};
    hex_error_set(&fault->error, "[rule.%s]%s%s at (%d, %d, %d), tick %" PRIu64 ": %s", rule->owner.text,
                  rule->name.text[0] ? " " : "", rule->name.text, at.x, at.y, at.z, visit->sim->world->tick, cause);
    visit->self->faulty = true;
    visit->worker->faulty_chunk = visit->self->index;
    int32_t first = visit->sim->faulty_chunk;
    while (visit->self->index < first &&
           !atomic_compare_exchange_weak(&visit->sim->faulty_chunk, &first, visit->self->index)) {
    }
    return fault;
}

void hex_turn_refuse(hex_turn *turn) {
    const uint32_t flags = turn->site.flags_;
    record(turn, flags & HEX_PAST_REACH_ ? "went past its reach; declare a wider .reach"
                 : flags & HEX_TOO_MANY_ ? "asked for more than 2048 writes and counts in one call"
                                         : "read a parameter that it does not declare");
}

static bool run_guarded(hex_turn *turn, hex_worker_note *note, void (*work)(void *context), void *context) {
    const int limit = (int)(((int64_t)turn->visit->sim->engine.time_limit * 1000 + HEX_ONE / 2) / HEX_ONE);
    if (hex_guard_run(turn->guard, limit, work, context)) return true;
    if (note) note->faulted = true;
    hex_error cause;
    describe_mishap(&turn->guard->mishap, limit, &cause);
    hex_fault *fault = record(turn, cause.text);
    fault->at_code = turn->guard->mishap.at_code;
    hex_guard_check_heap(turn->guard, fault->error.text);
    return false;
}

bool hex_turn_guard(hex_turn *turn, void (*work)(void *context), void *context) {
    const ptrdiff_t worker = turn->visit->worker - turn->visit->sim->workers;
    hex_worker_note *note =
        hex_own_crash_record && worker < HEX_MOST_NOTED ? &hex_own_crash_record->notes[worker] : NULL;
    if (note) note->rule = turn->rule->owner;
    const bool sound = run_guarded(turn, note, work, context);
    if (note) note->rule.text[0] = '\0', note->faulted = false;
    return sound;
}

void hex_forget_faults(hex_sim *sim) {
    if (sim->faulty_chunk == INT32_MAX) return;
    sim->faulty_chunk = INT32_MAX;
    for (int i = 0; i < hex_pool_size(sim->pool); i++) sim->workers[i].faulty_chunk = -1;
}

bool hex_sim_fault(const hex_sim *sim, hex_fault *fault) {
    for (int i = 0; sim->faulty_chunk != INT32_MAX && i < hex_pool_size(sim->pool); i++)
        if (sim->workers[i].faulty_chunk == sim->faulty_chunk) {
            *fault = sim->workers[i].fault;
            return true;
        }
    return false;
}
