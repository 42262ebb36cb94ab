/* Makes single calls of a rule on a test world, and reduces what each asks for to what it would do. */
#ifndef HEX_CHECK_CALL_H
#define HEX_CHECK_CALL_H

#include "check/test_world.h"
#include "grid/draws.h"

enum { HEX_CUBE_SIDE = 2 * HEX_MAX_REACH + 1, HEX_CUBE = HEX_CUBE_SIDE * HEX_CUBE_SIDE * HEX_CUBE_SIDE };

typedef struct hex_call_write {
    hex_offset at;
    uint64_t cell;
} hex_call_write;

/* Two calls with one digest have the same effect on the world, on the counters and on the cell's sleep. */
typedef struct hex_call_result {
    uint64_t digest;
    uint32_t faults; /* those of the site's flags that mean a fault */
    bool restless, counts, pushes;
    uint32_t write_count; /* 0 if the call was cancelled */
    hex_call_write writes[HEX_CUBE];
} hex_call_result;

/* Its members up to `poison` may be changed between calls, to see whether that changes the result. */
typedef struct hex_caller {
    hex_execute *execute;
    int32_t reach;
    enum { HEX_IN_PLACE, HEX_IN_COPY, HEX_IN_MINIMAL_COPY } window; /* a minimal one has only the cells in reach */
    uint8_t poison;                                                 /* what the stack is filled with */

    const hex_subject *subject;
    const hex_test_world *test_world;
    const hex_bound_rule *rule;
    hex_stream stream;
    hex_site site;
    hex_call_result result;
    int32_t params[HEX_MAX_PARAMS];
    uint64_t copy[HEX_CUBE];
    hex_request_ requests[HEX_MAX_REQUESTS];
} hex_caller;

/* For the test world's present size, tick and parameters. Free it when done. */
hex_caller *hex_caller_create(const hex_subject *subject, const hex_test_world *test_world, uint32_t rule);

/* Calls `execute`, and returns the digest of the caller's new `result`. */
uint64_t hex_caller_call(hex_caller *caller, hex_point at);
/* The same for the requests and flags that are already in the site. */
uint64_t hex_caller_evaluate(hex_caller *caller, hex_point at);

bool hex_rule_governs(const hex_bound_rule *rule, const hex_test_world *test_world, hex_point at);
/* Whether its `near`, if it has one, lets it be called. */
bool hex_rule_is_near(const hex_bound_rule *rule, const hex_test_world *test_world, hex_point at);

#endif
