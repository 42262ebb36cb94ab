/* Digging and placing. Each exchanges the cell in the agent's hands with one in the world. */
#include "motion/move.h"

/* The cell that it looks at, or HEX_HERE if solids are in the way. */
static hex_offset target_of(const hex_agent_move *move) {
    const int32_t pitch = move->agent.pitch;
    const hex_offset ahead = hex_side(move->agent.facing), upright = pitch > 0 ? HEX_UP : HEX_DOWN;
    if (!pitch) return ahead;
    if (abs(pitch) == HEX_MAX_PITCH) return upright;
    return hex_move_is_open(move, ahead) || hex_move_is_open(move, upright) ? ahead + upright : HEX_HERE;
}

static int32_t hardness_of(const hex_registry *registry, int32_t block) {
    for (int32_t tag = 0; tag < registry->tag_count; tag++)
        if (strcmp(registry->tags[tag].text, "hardness") == 0) return registry->blocks[block].tags[tag];
    return 0;
}

static void take(hex_agent *agent, hex_cell cell) {
    agent->load = cell.block != HEX_AIR;
    agent->carried = cell;
    agent->carried.direction = HEX_STILL;
    agent->carried.stress = 0;
    agent->dug = 0;
}

static bool dig(hex_agent_move *move, hex_offset target) {
    hex_agent *agent = &move->agent;
    const hex_cell cell = hex_move_get(move, target);
    const int32_t phase = hex_move_phase(move, cell);
    if (agent->load || phase == HEX_GAS || cell.block == move->body) return false;
    if (phase == HEX_SOLID) {
        const int32_t hardness = hardness_of(move->world->registry, cell.block);
        if (hardness <= 0 || !agent->traits.strength) return false;
        if (agent->traits.strength < hardness - agent->dug) {
            agent->dug += agent->traits.strength;
            return true;
        }
    }
    hex_move_set(move, target, agent->carried);
    take(agent, cell);
    return true;
}

int hex_way_to_air(hex_agent_move *move, hex_offset from) {
    uint32_t ways = 0;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++)
        ways |= (uint32_t)(hex_move_get(move, from + hex_toward(way)).block == HEX_AIR) << way;
    return !ways ? HEX_STILL : ways >> HEX_TO_UP & 1 ? HEX_TO_UP : hex_move_pick(move, ways);
}

/* What was there makes way into some air. With none near, it becomes the load. */
static bool place(hex_agent_move *move, hex_offset target) {
    if (!move->agent.load || !hex_move_is_open(move, target)) return false;
    hex_cell displaced = hex_move_get(move, target);
    hex_move_set(move, target, move->agent.carried);
    const int way = displaced.block == HEX_AIR ? HEX_STILL : hex_way_to_air(move, target);
    if (way) {
        displaced.direction = HEX_STILL;
        hex_move_set(move, target + hex_toward(way), displaced);
        displaced = hex_move_get(move, target + hex_toward(way));
    }
    take(&move->agent, displaced);
    return true;
}

bool hex_use_hands(hex_agent_move *move) {
    const hex_offset target = target_of(move);
    return target != HEX_HERE && (move->action == HEX_DIG ? dig(move, target) : place(move, target));
}
