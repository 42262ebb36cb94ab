/* Gathers the agents' moves, settles their conflicts, and makes their changes. */
#include "motion/motion.h"

#include "grid/draws.h"
#include "motion/move.h"

/* A call can take a cell from one end of its reach to the other. */
enum { FURTHEST_MOVE = 2 * HEX_MAX_REACH };

struct hex_motion {
    hex_cell_writer *write;
    void *context;
    const hex_flowing *flowing;
    int32_t body;                    /* the block, when it was last looked up */
    HEX_ARRAY(hex_agent_move) moves; /* by agent */
};

hex_motion *hex_motion_create(hex_cell_writer *write, void *context) {
    return hex_copy(&(hex_motion){.write = write, .context = context}, sizeof(hex_motion));
}

void hex_motion_destroy(hex_motion *motion) {
    if (!motion) return;
    free(motion->moves.items);
    free(motion);
}

void hex_motion_set_flowing(hex_motion *motion, const hex_flowing *flowing) { motion->flowing = flowing; }

static int32_t body_block(hex_motion *motion, const hex_registry *registry) {
    if (motion->body >= registry->block_count || strcmp(registry->blocks[motion->body].name.text, HEX_BODY_NAME) != 0)
        motion->body = hex_registry_block(registry, HEX_BODY_NAME);
    return motion->body;
}

static uint64_t draws_of(const hex_world *world, size_t number) {
    return hex_mix(hex_stream_bits(hex_stream_of(world->seed, world->tick, HEX_AGENT_SALT)), number);
}

static bool is_body(const hex_world *world, hex_point at, int32_t body, size_t number) {
    const hex_cell cell = hex_world_get(world, at);
    return cell.block == body && cell.state == number;
}

/* Of several copies it takes the nearest, and of those one by chance. */
static void follow(const hex_world *world, int32_t body, size_t number, hex_agent *agent) {
    if (!agent->health || is_body(world, agent->at, body, number)) return;
    const hex_point from = agent->at;
    uint64_t best = UINT64_MAX;
    for (int up = -FURTHEST_MOVE; up <= FURTHEST_MOVE; up++)
        for (int r = -FURTHEST_MOVE; r <= FURTHEST_MOVE; r++)
            for (int q = -FURTHEST_MOVE; q <= FURTHEST_MOVE; q++) {
                const hex_point at = hex_point_plus(from, HEX_OFFSET(q, r, up));
                if (hex_distance(HEX_OFFSET(q, r, up)) > FURTHEST_MOVE || !is_body(world, at, body, number)) continue;
                const int square = q * q + q * r + r * r + up * up;
                const uint64_t rank =
                    (uint64_t)square << 48 | hex_mix(draws_of(world, number), hex_place_number(at)) >> 16;
                if (rank < best) best = rank, agent->at = at;
            }
    agent->dug = 0;
    if (best == UINT64_MAX) agent->health = 0, agent->action = HEX_WAIT;
}

void hex_follow_bodies(hex_motion *motion, hex_world *world) {
    for (size_t i = 0; i < world->agents.count; i++)
        follow(world, body_block(motion, world->registry), i, &world->agents.items[i]);
}

static void live(hex_agent_move *move) {
    for (int way = HEX_STILL; way <= HEX_TO_DOWN; way++) move->around[way] = hex_move_get(move, hex_toward(way));
    hex_suffer(move);
    move->refused = move->agent;
    if (move->agent.health)
        hex_move_body(move);
    else
        hex_leave_load(move, true);
}

/* False if the agent is at rest. */
static bool plan(hex_agent_move *move, hex_motion *motion, const hex_world *world, size_t number) {
    hex_agent *agent = &move->agent;
    move->world = world;
    move->flowing = motion->flowing;
    move->body = body_block(motion, world->registry);
    move->before = *agent = world->agents.items[number];
    move->rank = move->draws = draws_of(world, number);
    move->restless = false;
    move->change_count = 0;
    follow(world, move->body, number, agent);
    move->action = (hex_action)agent->action;
    agent->action = HEX_WAIT;
    move->refused = *agent;
    if (agent->health)
        live(move);
    else
        hex_leave_load(move, false);
    return move->restless || move->change_count || !hex_same_agent(agent, &move->before);
}

bool hex_agents_can_move(hex_motion *motion, const hex_world *world) {
    hex_agent_move move;
    for (size_t i = 0; i < world->agents.count; i++)
        if (plan(&move, motion, world, i)) return true;
    return false;
}

static bool overlap(const hex_agent_move *a, const hex_agent_move *b) {
    for (int i = 0; i < a->change_count; i++)
        for (int k = 0; k < b->change_count; k++)
            if (hex_place_number(a->changes[i].at) == hex_place_number(b->changes[k].at)) return true;
    return false;
}

/* The set of those that another outranks on some cell, as among calls. No two have the same rank. */
static uint64_t find_losers(const hex_agent_move *moves, size_t count) {
    _Static_assert(HEX_MAX_AGENTS <= 64, "a bit for each");
    uint64_t losers = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; moves[i].change_count && k < i; k++)
            if (overlap(&moves[i], &moves[k])) losers |= (uint64_t)1 << (moves[i].rank < moves[k].rank ? i : k);
    return losers;
}

bool hex_move_agents(hex_motion *motion, hex_world *world) {
    const size_t count = world->agents.count;
    if (!count) return false;
    hex_agent_move *moves = HEX_RESERVE(motion->moves, count);
    bool stirred = false;
    for (size_t i = 0; i < count; i++) stirred |= plan(&moves[i], motion, world, i);
    const uint64_t losers = find_losers(moves, count);
    for (size_t i = 0; i < count; i++) {
        hex_agent_move *move = &moves[i];
        if (losers >> i & 1) move->agent = move->refused, move->change_count = 0;
        world->agents.items[i] = move->agent;
        for (int k = 0; k < move->change_count; k++)
            motion->write(motion->context, move->changes[k].at, move->changes[k].after);
    }
    hex_focus_follow(&world->focus, &world->agents);
    return stirred;
}

void hex_unmove_agents(hex_motion *motion, hex_world *world) {
    for (size_t i = 0; i < world->agents.count; i++) {
        const hex_agent_move *move = &motion->moves.items[i];
        world->agents.items[i] = move->before;
        for (int k = 0; k < move->change_count; k++)
            motion->write(motion->context, move->changes[k].at, move->changes[k].before);
    }
    hex_focus_follow(&world->focus, &world->agents);
}
