/* Runs a rule's code so that a crash, an abort or an endless loop in it comes back as a result.
 *
 * The signal handlers and the watchdog belong to the process, and begin with the first guard. A signal that comes
 * from anywhere but a rule goes to the handler that was there before, so the host's own faults stay fatal. */
#ifndef HEX_TICK_GUARD_H
#define HEX_TICK_GUARD_H

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/stopwatch.h"

/* Whose code a thread is in. */
enum {
    HEX_IN_HOST,
    HEX_IN_RULE,
    HEX_IN_SERVICE, /* the host's, called by a rule; it takes no lock, and only a hang or a full stack is the rule's */
    HEX_IN_HEAP_CHECK
};

typedef enum hex_trap_kind { HEX_CRASHED, HEX_OVERFLOWED, HEX_HUNG, HEX_EXITED } hex_trap_kind;

typedef struct hex_trap {
    hex_trap_kind kind;
    int number;        /* the signal, or the exit status */
    bool near_null;    /* what it touched */
    uintptr_t at_code; /* the instruction that it was at, or 0 */
} hex_trap;

/* One thread's. Its code sets `place` round each call of a rule; the rest is for guard.c and watchdog.c. */
typedef struct hex_guard {
    volatile sig_atomic_t place;
    sigjmp_buf escape;
    sigset_t mask; /* as it was before the signal */
    hex_trap trap;
    const char *last_words;
    uintptr_t stack_end;
    void *signal_stack; /* null if the thread had one already */

    atomic_uint run;     /* counts up as each run begins and ends, so it is odd during one */
    atomic_uint overdue; /* the run that is to be ended */
    atomic_int limit;    /* of the run, in milliseconds */
    atomic_bool gently;  /* an overdue run is to be ended only outside the C library */

    pthread_t thread;
    pid_t thread_id;
    struct hex_guard *next;
    unsigned seen_run;
    hex_stopwatch stopwatch; /* of `seen_run`, since it was first seen */
} hex_guard;

/* Made on first use, and freed when the thread ends. */
hex_guard *hex_guard_of_thread(void);

/* False if a rule broke the work off, and then the guard's `trap` says how. */
bool hex_guard_run(hex_guard *guard, int limit_ms, void (*work)(void *context), void *context);

/* Call after a trap. If it left malloc locked or damaged, nothing can go on: prints the words, and aborts. */
void hex_guard_check_heap(hex_guard *guard, const char *last_words);

/* For a program's own `exit` to call first. It returns unless a rule is the caller. */
void hex_guard_catch_exit(int status);

/* watchdog.c */
/* Sanitizers hold most signals back until the thread calls the C library, which a loop may never do, but not this. */
#define HEX_OVERDUE_SIGNAL SIGSYS
void hex_watchdog_add(hex_guard *guard);
void hex_watchdog_remove(hex_guard *guard);
/* Whether a debugger is attached to the process. The answer may be a tenth of a second old. */
bool hex_is_debugged(void);
/* Call once a run has begun. */
void hex_watchdog_rouse(void);

#endif
