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

static bool read_member(hex_member *member, json_t *given, const json_t *blocks, const hex_grid *grid) {
    const char *name = NULL, *carried = json_string_value(json_object_get(given, "carried"));
    json_int_t at[3] = {0}, facing = 0, pitch = 0, health = 0, breath = 0;
    if (json_unpack(given, "{s:s, s:[III], s:I, s:I, s:I, s:I, s:b}", "name", &name, "at", &at[0], &at[1], &at[2],
                    "facing", &facing, "pitch", &pitch, "health", &health, "breath", &breath, "blocked",
                    &member->blocked) != 0)
        return false;
    snprintf(member->name.text, sizeof member->name.text, "%s", name);
    snprintf(member->carried.text, sizeof member->carried.text, "%s", carried ? carried : "");
    member->carried_color = carried ? color_of(blocks, carried) : 0;
    member->at = (hex_point){narrow(at[0]), narrow(at[1]), narrow(at[2])};
    member->facing = narrow(facing);
    member->pitch = narrow(pitch);
    member->health = HEX_CLAMP(narrow(health), 0, HEX_FULL_GAUGE);
    member->breath = HEX_CLAMP(narrow(breath), 0, HEX_FULL_GAUGE);
    return hex_grid_holds(grid, member->at) && facing >= 0 && facing < HEX_SIDES && pitch >= -2 && pitch <= 2;
}

bool hex_crew_read(hex_crew *crew, const json_t *params, const json_t *blocks, const hex_grid *grid, hex_error *error) {
    const json_t *list = json_object_get(params, "agents");
    bool sound = json_is_array(list) && json_array_size(list) <= HEX_MOST_MEMBERS;
    hex_crew read = {0};
    for (size_t i = 0; sound && i < json_array_size(list); i++)
        sound = read_member(&read.members[read.count++], json_array_get(list, i), blocks, grid);
    if (sound) *crew = read;
    return sound || hex_fail(error, "the list of agents is damaged");
}

static bool is_same_member(const hex_member *one, const hex_member *other) {
    return strcmp(one->name.text, other->name.text) == 0 && strcmp(one->carried.text, other->carried.text) == 0 &&
           one->carried_color == other->carried_color && memcmp(&one->at, &other->at, sizeof one->at) == 0 &&
           one->facing == other->facing && one->pitch == other->pitch && one->health == other->health &&
           one->breath == other->breath && one->blocked == other->blocked;
}

bool hex_crew_equals(const hex_crew *one, const hex_crew *other) {
    bool same = one->count == other->count;
    for (int32_t i = 0; same && i < one->count; i++) same = is_same_member(&one->members[i], &other->members[i]);
    return same;
}

bool hex_crew_is_in_place(const hex_crew *crew, const hex_replica *replica) {
    for (int32_t i = 0; i < crew->count; i++) {
        const hex_point at = crew->members[i].at;
        if (!crew->members[i].health || !hex_replica_has_column(replica, at)) continue;
        const hex_look *look = hex_replica_look(replica, at);
        if (look->gas || look->liquid) return false;
    }
    return true;
}

hex_point hex_member_target(const hex_member *member) {
    const hex_offset upward = member->pitch > 0 ? HEX_UP : member->pitch < 0 ? HEX_DOWN : HEX_HERE;
    return hex_point_plus(member->at, upward + (abs(member->pitch) < 2 ? hex_side(member->facing) : HEX_HERE));
}
