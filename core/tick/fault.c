/* Runs a rule's code under guard, and says what went wrong where. Until the heap is checked, nothing here allocates. */
#include <inttypes.h>

#include "base/crash_record.h"
#include "tick/dispatch.h"

static const char *crash_cause(const hex_trap *trap) {
    switch (trap->number) {
    case SIGSEGV: return trap->near_null ? "SIGSEGV, near a null pointer" : "SIGSEGV, a bad pointer";
    case SIGBUS: return "SIGBUS, a bad pointer";
    case SIGFPE: return "SIGFPE, a division by zero or one that overflows";
    case SIGILL: return "SIGILL, a trap or an instruction that this machine lacks";
    case SIGABRT: return "SIGABRT, an abort or a failed check";
    case SIGTRAP: return "SIGTRAP, a trap";
    default: return "SIGSYS, a bad system call";
    }
}

static void describe_trap(const hex_trap *trap, int limit_ms, hex_error *cause) {
    switch (trap->kind) {
    case HEX_CRASHED: hex_error_set(cause, "crashed in execute (%s)", crash_cause(trap)); break;
    case HEX_OVERFLOWED: hex_error_set(cause, "crashed in execute (SIGSEGV, a stack overflow)"); break;
    case HEX_HUNG: hex_error_set(cause, "hung in execute (past the time limit of %g s)", limit_ms / 1000.0); break;
    case HEX_EXITED: hex_error_set(cause, "called exit(%d) in execute", trap->number); break;
    }
}

/* Of a pass's faults the one in the first chunk is told, so that the report does not depend on the threads. */
static hex_fault *record(hex_dispatch *dispatch, const char *cause) {
    const hex_visit *visit = dispatch->visit;
    const hex_bound_rule *rule = dispatch->rule;
    const hex_point at = dispatch->site.position_;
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

void hex_dispatch_refuse(hex_dispatch *dispatch) {
    const uint32_t flags = dispatch->site.flags_;
    record(dispatch, flags & HEX_PAST_REACH_ ? "went past its reach; declare a wider .reach"
                     : flags & HEX_NO_SUCH_DIRECTION
                         ? "pushed in no direction; give HEX_TO_UP, HEX_TO_DOWN or HEX_TO_SIDE + side, not an offset"
                     : flags & HEX_TOO_MANY_ ? "asked for more than 2048 writes and counts in one call"
                                             : "read a parameter that it does not declare");
}

static bool run_guarded(hex_dispatch *dispatch, hex_worker_note *note, void (*work)(void *context), void *context) {
    const int limit = (int)(((int64_t)dispatch->visit->sim->engine.time_limit * 1000 + HEX_ONE / 2) / HEX_ONE);
    if (hex_guard_run(dispatch->guard, limit, work, context)) return true;
    if (note) note->faulted = true;
    hex_error cause;
    describe_trap(&dispatch->guard->trap, limit, &cause);
    hex_fault *fault = record(dispatch, cause.text);
    fault->at_code = dispatch->guard->trap.at_code;
    hex_guard_check_heap(dispatch->guard, fault->error.text);
    return false;
}

bool hex_dispatch_guard(hex_dispatch *dispatch, void (*work)(void *context), void *context) {
    const ptrdiff_t worker = dispatch->visit->worker - dispatch->visit->sim->workers;
    hex_worker_note *note =
        hex_own_crash_record && worker < HEX_MOST_NOTED ? &hex_own_crash_record->notes[worker] : NULL;
    if (note) note->rule = dispatch->rule->owner;
    const bool sound = run_guarded(dispatch, note, work, context);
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
