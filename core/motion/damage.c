/* What hurts an agent, and what it leaves when it dies. */
#include "motion/move.h"

enum { BREATH_GAIN = 10 };

/* This tick's whole units of an amount that is a fraction for each tick. */
static int32_t share_of(hex_deed *deed, int32_t rate) {
    deed->restless |= rate != 0;
    const uint64_t owed = deed->world->tick % HEX_ONE * (uint64_t)rate % HEX_ONE;
    return (int32_t)((owed + (uint64_t)rate) / HEX_ONE);
}

static int32_t breathe(hex_deed *deed) {
    hex_agent *agent = &deed->agent;
    if (hex_deed_ways_to(deed, HEX_GAS) & ~(1U << HEX_TO_DOWN)) {
        agent->breath = HEX_MIN(agent->breath + BREATH_GAIN, HEX_FULL_BREATH);
        return 0;
    }
    if (!agent->breath) return share_of(deed, agent->build.drown_damage);
    const int32_t loss = share_of(deed, agent->build.breath_loss);
    agent->breath = HEX_MAX(agent->breath - loss, 0);
    return 0;
}

static int32_t burn(hex_deed *deed) {
    for (int way = HEX_STILL; way <= HEX_TO_DOWN; way++)
        if (deed->around[way].heat > deed->agent.build.heat_limit) return share_of(deed, deed->agent.build.heat_damage);
    return 0;
}

/* A solid's rule need not clear its direction when it lands, so only the first tick counts. */
static int32_t take_blow(hex_deed *deed) {
    const hex_cell above = deed->around[HEX_TO_UP];
    const bool was_struck = deed->agent.struck;
    deed->agent.struck = above.direction == HEX_TO_DOWN && hex_deed_phase(deed, above) == HEX_SOLID;
    return deed->agent.struck && !was_struck ? deed->agent.build.impact_damage : 0;
}

void hex_suffer(hex_deed *deed) {
    const int32_t damage = breathe(deed) + burn(deed) + take_blow(deed);
    deed->agent.health = HEX_MAX(deed->agent.health - damage, 0);
}

void hex_leave_load(hex_deed *deed, bool has_body) {
    hex_agent *agent = &deed->agent;
    int way = HEX_STILL;
    if (!has_body && !agent->load) return;
    if (!has_body && hex_deed_get(deed, HEX_HERE).block != HEX_AIR && !(way = hex_way_to_air(deed, HEX_HERE))) return;
    hex_deed_set(deed, hex_toward(way), agent->carried);
    agent->carried = hex_cell_from_bits(deed->world->registry->blocks[HEX_AIR].properties.fresh_);
    agent->load = 0;
}
