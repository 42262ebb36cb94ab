/* Reads the daemon's list of agents, and trusts none of its numbers. */
#include "model/agent_list.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/parse.h"

static uint32_t color_of(const json_t *blocks, const char *name) {
    uint32_t color = 0x808080;
    hex_error unused;
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const char *known = NULL, *text = NULL;
        if (json_unpack(json_array_get(blocks, i), "{s:s, s:s}", "name", &known, "color", &text) == 0 &&
            hex_same_name(known, name))
            hex_parse_color(text, &color, &unused);
    }
    return color;
}

/* Cut to what an int32_t holds, so that a number far out of range does not wrap into it. */
static int32_t narrow(json_int_t number) { return (int32_t)HEX_CLAMP(number, INT32_MIN, INT32_MAX); }

static bool read_agent(hex_agent_info *agent, json_t *given, const json_t *blocks, const hex_grid *grid) {
    const char *name = NULL, *carried = json_string_value(json_object_get(given, "carried"));
    json_int_t at[3] = {0}, facing = 0, pitch = 0, health = 0, breath = 0;
    if (json_unpack(given, "{s:s, s:[III], s:I, s:I, s:I, s:I, s:b}", "name", &name, "at", &at[0], &at[1], &at[2],
                    "facing", &facing, "pitch", &pitch, "health", &health, "breath", &breath, "blocked",
                    &agent->blocked) != 0)
        return false;
    snprintf(agent->name.text, sizeof agent->name.text, "%s", name);
    snprintf(agent->carried.text, sizeof agent->carried.text, "%s", carried ? carried : "");
    agent->carried_color = carried ? color_of(blocks, carried) : 0;
    agent->at = (hex_point){narrow(at[0]), narrow(at[1]), narrow(at[2])};
    agent->facing = narrow(facing);
    agent->pitch = narrow(pitch);
    agent->health = HEX_CLAMP(narrow(health), 0, HEX_FULL_GAUGE);
    agent->breath = HEX_CLAMP(narrow(breath), 0, HEX_FULL_GAUGE);
    return hex_grid_holds(grid, agent->at) && facing >= 0 && facing < HEX_SIDES && pitch >= -2 && pitch <= 2;
}

bool hex_agent_list_read(hex_agent_list *agents, const json_t *params, const json_t *blocks, const hex_grid *grid,
                         hex_error *error) {
    const json_t *list = json_object_get(params, "agents");
    bool sound = json_is_array(list) && json_array_size(list) <= HEX_MOST_LISTED_AGENTS;
    hex_agent_list read = {0};
    for (size_t i = 0; sound && i < json_array_size(list); i++)
        sound = read_agent(&read.items[read.count++], json_array_get(list, i), blocks, grid);
    if (sound) *agents = read;
    return sound || hex_fail(error, "the list of agents is damaged");
}

static bool is_same_agent(const hex_agent_info *one, const hex_agent_info *other) {
    return strcmp(one->name.text, other->name.text) == 0 && strcmp(one->carried.text, other->carried.text) == 0 &&
           one->carried_color == other->carried_color && memcmp(&one->at, &other->at, sizeof one->at) == 0 &&
           one->shift.bits == other->shift.bits && one->facing == other->facing && one->pitch == other->pitch &&
           one->health == other->health && one->breath == other->breath && one->blocked == other->blocked;
}

bool hex_agent_list_equals(const hex_agent_list *one, const hex_agent_list *other) {
    bool same = one->count == other->count;
    for (int32_t i = 0; same && i < one->count; i++) same = is_same_agent(&one->items[i], &other->items[i]);
    return same;
}

bool hex_agent_list_is_in_place(const hex_agent_list *agents, const hex_replica *replica) {
    for (int32_t i = 0; i < agents->count; i++) {
        const hex_point at = agents->items[i].at;
        if (!agents->items[i].health || !hex_replica_has_column(replica, at)) continue;
        const hex_appearance *look = hex_replica_look(replica, at);
        if (look->gas || look->liquid) return false;
    }
    return true;
}

bool hex_agent_list_take_shifts(hex_agent_list *agents, const hex_replica *replica) {
    bool changed = false;
    for (hex_agent_info *agent = agents->items; agent < agents->items + agents->count; agent++) {
        const hex_shift shift = hex_shift_at(replica, agent->at);
        changed |= shift.bits != agent->shift.bits;
        agent->shift = shift;
    }
    return changed;
}

hex_point hex_agent_info_target(const hex_agent_info *agent) {
    const hex_offset upward = agent->pitch > 0 ? HEX_UP : agent->pitch < 0 ? HEX_DOWN : HEX_HERE;
    return hex_point_plus(agent->at, upward + (abs(agent->pitch) < 2 ? hex_side(agent->facing) : HEX_HERE));
}
