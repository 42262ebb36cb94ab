/* The tick: runs rules over a world. docs/tick.md says what it promises and how it works. */
#ifndef HEX_TICK_TICK_H
#define HEX_TICK_TICK_H

#include "base/memory.h"
#include "fields/field.h"
#include "tick/kernel.h"
#include "tick/reaction.h"
#include "world/world.h"

/* The most that one call may ask for: enough to swap or set every cell in the widest reach, and to count each. */
enum { HEX_MAX_REQUESTS = 2048 };

/* A fault in a site's flags that only the host sets. */
enum { HEX_NO_SUCH_DIRECTION = 1 << 16 };

/* A rule with its names resolved for one world. */
typedef struct hex_bound_rule {
    hex_name owner; /* the [rule.NAME] that it came from */
    hex_name name;  /* empty for a plugin's main rule */
    bool is_hosts;  /* so a crash in it is not to be contained */
    uint64_t salt;  /* the hash of its full name, for its draws */
    hex_execute *execute;
    const hex_kernel *kernel; /* or null */
    int32_t reach, priority;
    int32_t near;          /* a block, or -1 for no such filter */
    int32_t chance, every; /* HEX_ONE and 1 for no such filter */
    hex_field_requests requests;
    int32_t *params; /* owned */
    uint32_t param_count;
    uint16_t *blocks; /* owned; whose cells it runs on */
    uint32_t block_count;
} hex_bound_rule;

/* The host's own rule, which turns these blocks into what their properties say when hot or cold. Takes the array. */
hex_bound_rule hex_phase_change_rule(const hex_registry *registry, uint16_t *blocks, uint32_t count);

/* An array of rules, in the order in which they get a cell, and the reactions, which get it before them all. */
typedef struct hex_rules {
    hex_bound_rule *items;
    size_t count, capacity;
    hex_reactions reactions;
} hex_rules;
void hex_rules_finish(hex_rules *rules);

extern const char *const hex_simd_names[];

/* The widest instruction set that this machine has, and that is no wider than `wanted`. */
hex_simd hex_simd_available(hex_simd wanted);
bool hex_kernel_runs_on(const hex_kernel *kernel, hex_simd simd);

enum { HEX_TIME_LIMIT = 3 * HEX_ONE };

/* None of these changes the result. */
typedef struct hex_engine {
    int32_t threads; /* 0: one for each core */
    hex_simd simd;
    bool sleep, row_kernels;
    bool all_in_vectors; /* for tests: few writes take the vector passes too, and no kernel is passed over */
    int32_t time_limit;  /* seconds, as a fraction, that a rule may take for one chunk; 0: HEX_TIME_LIMIT */
} hex_engine;

typedef struct hex_fault {
    hex_name owner;
    hex_error error;
    uintptr_t at_code; /* the instruction at which it crashed or hung, or 0 */
} hex_fault;

typedef struct hex_cost {
    uint64_t calls;        /* one for each cell, through a kernel too */
    uint64_t vector_calls; /* those that a kernel did not leave to `execute` */
    uint64_t writes;       /* the calls that asked to write */
    double seconds;        /* summed over the threads */
} hex_cost;

/* The phases that are timed, numbered in the order in which they begin: four of the tick's own, and one for each field.
 */
enum { HEX_MAX_TICK_PHASES = 4 + HEX_MAX_FIELDS };
int hex_tick_phase_count(void);
const char *hex_tick_phase_name(int phase);

typedef struct hex_timing {
    double seconds;
    double shared; /* the part of them that was in loops which threads can share */
} hex_timing;

typedef void hex_logger(void *context, const char *line);

typedef enum hex_outcome {
    HEX_STEPPED,
    HEX_RESTED, /* every call could sleep and no field can move, so there was nothing to do, and the tick did not
                   advance */
    HEX_FAULTED /* a rule crashed, hung or broke its contract; the world is as it was */
} hex_outcome;

typedef struct hex_sim hex_sim;

/* The world must outlive it. It starts with no rules. */
hex_sim *hex_sim_create(hex_world *world, const hex_engine *engine);
/* Forgets all about the cells, and keeps the rules, the engine and the logger. `world` is the old one with new cells,
 * or else has the same grid and an equal registry; the old one need not exist any more. */
void hex_sim_restart(hex_sim *sim, hex_world *world);
void hex_sim_destroy(hex_sim *sim);
void hex_sim_set_engine(hex_sim *sim, const hex_engine *engine);

/* Takes the rules over, leaving the array empty, and wakes the cells whose rules differ. Call it too when the registry
 * changes: then it wakes every cell, and returns true. The old rules' code must stay loaded until it returns. */
bool hex_sim_set_rules(hex_sim *sim, hex_rules *rules);

/* The logger gets the lines of hex_log, on the caller's thread, and never while rules run. */
void hex_sim_set_logger(hex_sim *sim, hex_logger *logger, void *context);

/* An input, as hex_world_set is, that wakes only what is near the cell. The cell must be in the world. */
void hex_sim_set_cell(hex_sim *sim, hex_point at, hex_cell cell);

/* One tick, if the world is not at rest. `fault` is filled only for HEX_FAULTED. */
hex_outcome hex_sim_step(hex_sim *sim, hex_fault *fault);

/* Whether nothing can change any more without an input. It asks the rules, and drops their requests. */
bool hex_sim_at_rest(hex_sim *sim);

/* Whether a rule faulted when they were last asked, by a step or by hex_sim_at_rest. */
bool hex_sim_fault(const hex_sim *sim, hex_fault *fault);

/* What the rules of one [rule.NAME] have cost since the rules last changed; or, for null, those of all. */
hex_cost hex_sim_cost(const hex_sim *sim, const char *owner);
/* The same for all reactions together. A call is a pair, or a lone cell, that had its chance. */
hex_cost hex_sim_reaction_cost(const hex_sim *sim);
size_t hex_sim_reaction_count(const hex_sim *sim);

/* Whether phases and rules are timed, as they are at first. In a tiny world the clock is a good part of a tick. */
void hex_sim_set_timed(hex_sim *sim, bool timed);

/* Its threads, for other work between two ticks. */
struct hex_pool *hex_sim_pool(hex_sim *sim);

/* The time that a phase has taken in all steps so far. */
hex_timing hex_sim_timing(const hex_sim *sim, int phase);

/* Brought up to date, for many readings. They hold until the world next changes. */
const hex_fields *hex_sim_fields(hex_sim *sim);
/* A cell's stress as a rule would be told it. */
int hex_sim_stress(hex_sim *sim, hex_point at);
/* The same for its gas pressure, in 1/HEX_PRESSURE_STEPS_; its wind, as hex_whole_wind_at gives it; and its current. */
int hex_sim_pressure(hex_sim *sim, hex_point at);
int32_t hex_sim_wind(hex_sim *sim, hex_point at);
hex_current_ hex_sim_current(const hex_sim *sim, hex_point at);
/* And for its light. */
int hex_sim_light(hex_sim *sim, hex_point at);

/* How many cells' calls have committed so far. */
uint64_t hex_sim_commits(const hex_sim *sim);

/* How many chunks the next tick will look at. */
size_t hex_sim_awake_chunks(const hex_sim *sim);
bool hex_sim_is_awake(const hex_sim *sim, int32_t chunk);

#endif
