/* Digging and placing. Each exchanges the cell in the agent's hands with one in the world. */
#include "motion/move.h"

/* The cell that it looks at, or HEX_HERE if solids are in the way. */
static hex_offset target_of(const hex_deed *deed) {
    const int32_t pitch = deed->agent.pitch;
    const hex_offset ahead = hex_side(deed->agent.facing), upright = pitch > 0 ? HEX_UP : HEX_DOWN;
    if (!pitch) return ahead;
    if (abs(pitch) == HEX_MAX_PITCH) return upright;
    return hex_deed_is_open(deed, ahead) || hex_deed_is_open(deed, upright) ? ahead + upright : HEX_HERE;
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

static bool dig(hex_deed *deed, hex_offset target) {
    hex_agent *agent = &deed->agent;
    const hex_cell cell = hex_deed_get(deed, target);
    const int32_t phase = hex_deed_phase(deed, cell);
    if (agent->load || phase == HEX_GAS || cell.block == deed->body) return false;
    if (phase == HEX_SOLID) {
        const int32_t hardness = hardness_of(deed->world->registry, cell.block);
        if (hardness <= 0 || !agent->build.strength) return false;
        if (agent->build.strength < hardness - agent->dug) {
            agent->dug += agent->build.strength;
            return true;
        }
    }
    hex_deed_set(deed, target, agent->carried);
    take(agent, cell);
    return true;
}

int hex_way_to_air(hex_deed *deed, hex_offset from) {
    uint32_t ways = 0;
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++)
        ways |= (uint32_t)(hex_deed_get(deed, from + hex_toward(way)).block == HEX_AIR) << way;
    return !ways ? HEX_STILL : ways >> HEX_TO_UP & 1 ? HEX_TO_UP : hex_deed_pick(deed, ways);
}

/* What was there makes way into some air. With none near, it becomes the load. */
static bool place(hex_deed *deed, hex_offset target) {
    if (!deed->agent.load || !hex_deed_is_open(deed, target)) return false;
    hex_cell displaced = hex_deed_get(deed, target);
    hex_deed_set(deed, target, deed->agent.carried);
    const int way = displaced.block == HEX_AIR ? HEX_STILL : hex_way_to_air(deed, target);
    if (way) {
        displaced.direction = HEX_STILL;
        hex_deed_set(deed, target + hex_toward(way), displaced);
        displaced = hex_deed_get(deed, target + hex_toward(way));
    }
    take(&deed->agent, displaced);
    return true;
}

bool hex_use_hands(hex_deed *deed) {
    const hex_offset target = target_of(deed);
    return target != HEX_HERE && (deed->action == HEX_DIG ? dig(deed, target) : place(deed, target));
}
