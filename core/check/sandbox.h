/* Runs a function in a child process, which is killed if its heartbeat stops or it takes too much memory. This
 * contains a plugin's bugs; it is no defence against a hostile one. */
#ifndef HEX_CHECK_SANDBOX_H
#define HEX_CHECK_SANDBOX_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* In shared memory. The child writes all but `seconds`. */
typedef struct hex_heartbeat {
    volatile double seconds; /* the child's own time so far, as base/stopwatch.h measures it */
    volatile uint32_t beats;
    volatile uint8_t in_plugin; /* the limit applies; in the host's code the child is given far longer */
    volatile uint8_t finished;
} hex_heartbeat;

typedef struct hex_sandbox {
    void (*work)(void *context);
    void *context;
    hex_heartbeat *heartbeat;
    hex_heartbeat *own_heartbeat; /* the caller's, if it is such a child itself */
    double limit;                 /* the most seconds between two beats */
    int output;                   /* the file for all that it prints */
} hex_sandbox;

typedef enum hex_sandbox_end {
    HEX_SANDBOX_FINISHED,
    HEX_SANDBOX_DIED,
    HEX_SANDBOX_HUNG,
    HEX_SANDBOX_NOT_STARTED
} hex_sandbox_end;

/* Unless it finished, `how` says what it did, as in "called exit(3)". Nothing that it started is left running. */
hex_sandbox_end hex_sandbox_run(hex_sandbox job, hex_error *how);

/* Zeroed memory that children share, with guard pages on both sides. */
void *hex_shared_memory_create(size_t size) __attribute__((returns_nonnull));
void hex_shared_memory_destroy(void *memory, size_t size);

#endif
