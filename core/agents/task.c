/* Scores the steps of an episode. */
#include "agents/task.h"

/* The shared ones are taken only if `first`, and otherwise left as they are. */
static void take_measures(const hex_task *task, const hex_world *world, size_t agent, int64_t steps, bool first,
                          int64_t *values) {
    for (int32_t i = 0; i < task->measure_count; i++)
        if (first || !hex_measure_is_shared(&task->measures[i]))
            values[i] = hex_measure_take(&task->measures[i], world, &world->agents.items[agent], steps);
}

void hex_episode_measure(hex_episode *episode, const hex_task *task, const hex_world *world) {
    int64_t values[HEX_MAX_MEASURES] = {0};
    for (size_t agent = 0; agent < world->agents.count; agent++) {
        take_measures(task, world, agent, episode->steps, agent == 0, values);
        memcpy(episode->agents[agent].measured, values, sizeof episode->agents[agent].measured);
    }
}

void hex_episode_begin(hex_episode *episode, const hex_task *task, const hex_world *world) {
    memset(episode, 0, hex_episode_size(world->agents.count));
    hex_episode_measure(episode, task, world);
}

/* Adds the reward of the first end that is met. The dead cannot win. */
static hex_standing judge(const hex_task *task, const int64_t *values, bool dead, int64_t steps, double *reward) {
    for (const hex_task_end *end = task->ends; end < task->ends + task->end_count; end++) {
        const int64_t value = values[end->measure];
        if (value < end->least || value > end->most || (dead && end->outcome == HEX_WON)) continue;
        *reward += end->reward;
        return end->outcome;
    }
    if (dead) return HEX_LOST;
    return task->steps && steps >= task->steps ? HEX_OUT_OF_TIME : HEX_GOING;
}

void hex_episode_score(hex_episode *episode, const hex_task *task, const hex_world *world, double *rewards,
                       uint8_t *outcomes) {
    int64_t values[HEX_MAX_MEASURES] = {0};
    bool first = true;
    episode->steps += episode->steps < INT64_MAX;
    for (size_t agent = 0; agent < world->agents.count; agent++) {
        hex_agent_record *progress = &episode->agents[agent];
        rewards[agent] = 0;
        if (progress->standing == HEX_GOING) {
            take_measures(task, world, agent, episode->steps, first, values);
            first = false;
            for (const hex_reward *reward = task->rewards; reward < task->rewards + task->reward_count; reward++)
                rewards[agent] +=
                    reward->weight * ((double)values[reward->measure] - (double)progress->measured[reward->measure]);
            memcpy(progress->measured, values, sizeof progress->measured);
            const bool dead = world->agents.items[agent].health <= 0;
            progress->standing = judge(task, values, dead, episode->steps, &rewards[agent]);
        }
        outcomes[agent] = (uint8_t)progress->standing;
    }
}

bool hex_episode_is_over(const hex_episode *episode, const hex_world *world) {
    for (size_t agent = 0; agent < world->agents.count; agent++)
        if (episode->agents[agent].standing == HEX_GOING) return false;
    return world->agents.count > 0;
}
