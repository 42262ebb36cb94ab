/* Agents in an embedded world: their actions and senses, the config's task, and many worlds at once.
 * docs/agents.md leads to what each action, sense and reward means. Errors are as in embed.h. */
#ifndef HEXWORLD_AGENTS_H
#define HEXWORLD_AGENTS_H

#include "embed.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Later releases may add more. */
enum {
    HEXWORLD_WAIT,
    HEXWORLD_FORWARD,
    HEXWORLD_BACK,
    HEXWORLD_TURN_LEFT,
    HEXWORLD_TURN_RIGHT,
    HEXWORLD_LOOK_UP,
    HEXWORLD_LOOK_DOWN,
    HEXWORLD_JUMP,
    HEXWORLD_DIVE,
    HEXWORLD_DIG,
    HEXWORLD_PLACE
};

/* Null past the last. */
const char *hexworld_action_name(int action);

/* Agents are numbered from 0, in the order of the config's [agent.NAME] sections. */
int hexworld_agent_count(hexworld *world);
const char *hexworld_agent_name(hexworld *world, int agent);

/* The agent does this in the next tick, and then waits. */
bool hexworld_act(hexworld *world, int agent, int action);

enum { HEXWORLD_UINT8, HEXWORLD_UINT16, HEXWORLD_INT32, HEXWORLD_INT64, HEXWORLD_FLOAT32 };

/* One array of an observation. Later releases only add members at the end. */
typedef struct hexworld_sense {
    const char *name;
    int32_t type, rank;
    int32_t shape[4]; /* the last index is the fastest */
    size_t bytes;
    double low, high;          /* bounds of every element */
    const char *const *fields; /* the names of the last axis's elements, up to a null; or null */
} hexworld_sense;

/* The senses that [senses] turns on, which stay the same for the world's life. "tick" is always the first. */
int hexworld_sense_count(hexworld *world);
const hexworld_sense *hexworld_sense_at(hexworld *world, int index);

/* What an agent senses now. There is a buffer for each sense, aligned for its type; a null one is skipped. */
bool hexworld_observe(hexworld *world, int agent, void *const *buffers);

/* The colour that an agent's eye would see at this size, whatever [senses] turns on: 3 * width * height bytes. */
bool hexworld_look(hexworld *world, int agent, int width, int height, uint8_t *rgb);

/* The actions that [task] allows, by their place in its list: all of them by default. */
int hexworld_task_action_count(hexworld *world);
int hexworld_task_action(hexworld *world, int index);

/* How an episode stands for an agent. */
enum { HEXWORLD_GOING, HEXWORLD_WON, HEXWORLD_LOST, HEXWORLD_OUT_OF_TIME };

/* One step of the task: each agent acts, and the world runs the task's ticks. Each array has an element for each agent,
 * and an action is a place in the task's list. The last two may be null. After a wrong action nothing has changed. */
bool hexworld_task_step(hexworld *world, const int32_t *actions, double *rewards, uint8_t *outcomes);

/* Worlds of one config, which share its plugins and are stepped together. A batch is for one thread at a time. */
typedef struct hexworld_batch hexworld_batch;

/* Every array has an element for each agent of each world, world by world. */
typedef struct hexworld_results {
    size_t size;         /* sizeof(hexworld_results) */
    void *const *senses; /* for each sense its array, or null */
    double *rewards;     /* either may be null */
    uint8_t *outcomes;
} hexworld_results;

/* `threads` counts the caller's; 0 is one for each core. */
hexworld_batch *hexworld_batch_open(const hexworld_options *options, int worlds, int threads);
void hexworld_batch_close(hexworld_batch *batch);

/* It belongs to the batch. Every call but hexworld_close works on it, between the batch's calls. */
hexworld *hexworld_batch_world(hexworld_batch *batch, int index);

/* Resets the worlds whose element of `chosen` is not 0, or all if that is null, and observes them. */
bool hexworld_batch_reset(hexworld_batch *batch, const uint64_t *seeds, const uint8_t *chosen,
                          const hexworld_results *results);

/* hexworld_task_step and hexworld_observe in every world. A world whose episode had ended for all its agents is reset
 * instead, with hexworld_next_seed, and gives rewards of 0. After a wrong action no world has changed.
 *
 * If a rule faults, the call fails and names the first such world. All results are still given: there the outcome is
 * HEXWORLD_OUT_OF_TIME, so that world is reset next. */
bool hexworld_batch_step(hexworld_batch *batch, const int32_t *actions, const hexworld_results *results);

/* hexworld_reload in every world, with the files read and tried once. */
bool hexworld_batch_reload(hexworld_batch *batch);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
