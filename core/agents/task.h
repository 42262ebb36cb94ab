/* A task: what an agent may do, what it is rewarded for, and when its episode ends. It only reads the world. */
#ifndef HEX_AGENTS_TASK_H
#define HEX_AGENTS_TASK_H

#include "agents/task_measure.h"

enum { HEX_MAX_REWARDS = 16, HEX_MAX_ENDS = 16, HEX_MAX_MEASURES = HEX_MAX_REWARDS + HEX_MAX_ENDS };

/* The same numbers as in <hexworld/agents.h>. */
typedef enum hex_standing { HEX_GOING, HEX_WON, HEX_LOST, HEX_OUT_OF_TIME } hex_standing;

typedef struct hex_reward {
    int32_t measure; /* its place in the task's list */
    double weight;
} hex_reward;

typedef struct hex_task_end {
    int32_t measure;
    int64_t least, most; /* it is met when the measure lies between them */
    hex_standing outcome;
    double reward;
} hex_task_end;

/* It owns nothing. A config with no [task] has one too: every action, a tick a step, no reward and no limit. */
typedef struct hex_task {
    int32_t actions[HEX_ACTIONS], action_count;
    int32_t ticks;   /* in a step */
    int32_t steps;   /* in an episode, at most; 0 for no limit */
    int32_t warm_up; /* ticks to run before an episode begins */
    int32_t measure_count, reward_count, end_count;
    hex_task_measure measures[HEX_MAX_MEASURES]; /* no two are alike, and those that rewards use come first */
    hex_reward rewards[HEX_MAX_REWARDS];
    hex_task_end ends[HEX_MAX_ENDS];
} hex_task;

typedef struct hex_agent_record {
    int64_t standing;
    int64_t measured[HEX_MAX_REWARDS]; /* as the next step finds them */
} hex_agent_record;

/* How far an episode has come. Plain bytes with no padding, of which the first hex_episode_size are in use. */
typedef struct hex_episode {
    int64_t steps;
    hex_agent_record agents[HEX_MAX_AGENTS];
} hex_episode;

static inline size_t hex_episode_size(size_t agents) {
    return offsetof(hex_episode, agents) + agents * sizeof(hex_agent_record);
}

/* Call it once the world is built and has had its warm-up. */
void hex_episode_begin(hex_episode *episode, const hex_task *task, const hex_world *world);

/* Call it before a step's ticks if the world or the task has changed since the last, so that the change earns nothing.
 */
void hex_episode_measure(hex_episode *episode, const hex_task *task, const hex_world *world);

/* Call it after them. Gives each agent's reward and hex_standing. One whose episode has ended keeps its standing, and
 * gets 0. */
void hex_episode_score(hex_episode *episode, const hex_task *task, const hex_world *world, double *rewards,
                       uint8_t *outcomes);

/* Whether it has ended for every agent. */
bool hex_episode_is_over(const hex_episode *episode, const hex_world *world);

#endif
