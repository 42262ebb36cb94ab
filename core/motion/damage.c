/* What hurts an agent, and what it leaves when it dies. */
#include "motion/move.h"

enum { BREATH_GAIN = 10, HARMLESS_SPEED = HEX_SPEED_STEPS / 5 };

/* This tick's whole units of an amount that is a fraction for each tick. */
static int32_t share_of(hex_agent_move *move, int32_t rate) {
    move->restless |= rate != 0;
    const uint64_t owed = move->world->tick % HEX_ONE * (uint64_t)rate % HEX_ONE;
    return (int32_t)((owed + (uint64_t)rate) / HEX_ONE);
}

static int32_t breathe(hex_agent_move *move) {
    hex_agent *agent = &move->agent;
    if (hex_move_ways_to(move, HEX_GAS) & ~(1U << HEX_TO_DOWN)) {
        agent->breath = HEX_MIN(agent->breath + BREATH_GAIN, HEX_FULL_BREATH);
        return 0;
    }
    if (!agent->breath) return share_of(move, agent->traits.drown_damage);
    const int32_t loss = share_of(move, agent->traits.breath_loss);
    agent->breath = HEX_MAX(agent->breath - loss, 0);
    return 0;
}

static int32_t burn(hex_agent_move *move) {
    for (int way = HEX_STILL; way <= HEX_TO_DOWN; way++)
        if (move->around[way].heat > move->agent.traits.heat_limit)
            return share_of(move, move->agent.traits.heat_damage);
    return 0;
}

/* One that it falls along with, as in a cabin, is no blow. */
static bool is_under_falling_piece(const hex_agent_move *move) {
    const hex_motion_record record = hex_move_record(move, HEX_UP);
    return record.kind == HEX_IN_PIECE && record.speeds[HEX_Y] < -HARMLESS_SPEED && !hex_move_is_open(move, HEX_DOWN) &&
           hex_move_record(move, HEX_DOWN).speeds[HEX_Y] >= -HARMLESS_SPEED;
}

/* A solid's rule need not clear its direction when it lands, so only the first tick counts. */
static int32_t take_blow(hex_agent_move *move) {
    const hex_cell above = move->around[HEX_TO_UP];
    const bool was_struck = move->agent.struck;
    move->agent.struck =
        hex_move_phase(move, above) == HEX_SOLID && (above.direction == HEX_TO_DOWN || is_under_falling_piece(move));
    return move->agent.struck && !was_struck ? move->agent.traits.impact_damage : 0;
}

void hex_suffer(hex_agent_move *move) {
    const int32_t damage = breathe(move) + burn(move) + take_blow(move);
    move->agent.health = HEX_MAX(move->agent.health - damage, 0);
}

void hex_leave_load(hex_agent_move *move, bool has_body) {
    hex_agent *agent = &move->agent;
    int way = HEX_STILL;
    if (!has_body && !agent->load) return;
    if (!has_body && hex_move_get(move, HEX_HERE).block != HEX_AIR && !(way = hex_way_to_air(move, HEX_HERE))) return;
    hex_move_set(move, hex_toward(way), agent->carried);
    agent->carried = hex_cell_from_bits(move->world->registry->blocks[HEX_AIR].properties.fresh_);
    agent->load = 0;
}
