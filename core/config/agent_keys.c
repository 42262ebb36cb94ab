/* Reads where agents start, and how they are built. */
#include "config/agent_keys.h"

#include <strings.h>

#include "config/keys.h"
#include "config/shape_keys.h"

bool hex_has_agents(const hex_document *document) {
    for (size_t i = 0; i < document->sections.count; i++)
        if (document->sections.items[i].kind == HEX_AGENT_SECTION) return true;
    return false;
}

bool hex_is_starting_key(const char *key) {
    static const char *const keys[] = {"at", "box", "facing", "pitch", "carries"};
    for (size_t i = 0; i < HEX_COUNT(keys); i++)
        if (strcmp(keys[i], key) == 0) return true;
    return false;
}

/* `at` goes before `box`, so that one override can pin down an agent of a scene that has a box. */
static void read_place(hex_keys *keys, hex_spawn *spawn) {
    const hex_entry *entry = NULL;
    int32_t n[6];
    spawn->high = (hex_point){INT32_MAX, INT32_MAX, INT32_MAX};
    if (hex_key_integers(keys, "box", 6, "x y z of two corners", n)) {
        spawn->low = (hex_point){HEX_MIN(n[0], n[3]), HEX_MIN(n[1], n[4]), HEX_MIN(n[2], n[5])};
        spawn->high = (hex_point){HEX_MAX(n[0], n[3]), HEX_MAX(n[1], n[4]), HEX_MAX(n[2], n[5])};
        entry = keys->entry;
    }
    if (hex_key_integers(keys, "at", 3, "x y z", n)) {
        spawn->low = spawn->high = (hex_point){n[0], n[1], n[2]};
        spawn->exact = true;
        entry = keys->entry;
    }
    spawn->where = entry ? hex_format("%s: %s %s", entry->where, keys->section->title, entry->key)
                         : hex_format("%s: %s", keys->section->where, keys->section->title);
}

static void read_pose(hex_keys *keys, hex_spawn *spawn) {
    const hex_entry *facing = hex_section_get(keys->section, "facing");
    if (facing && strcasecmp(facing->value, "random") == 0 && hex_key_text(keys, "facing"))
        spawn->facing = HEX_ANY_FACING;
    else
        hex_key_integer(keys, "facing", 0, HEX_SIDES - 1, &spawn->facing);
    hex_key_integer(keys, "pitch", -HEX_MAX_PITCH, HEX_MAX_PITCH, &spawn->pitch);
    const char *carries = hex_key_text(keys, "carries");
    if (carries) hex_keys_check(keys, hex_name_init(&spawn->carries, carries, keys->error));
}

static void read_traits(hex_keys *keys, hex_agent_traits *traits) {
    *traits = hex_default_traits;
    hex_key_integer(keys, "strength", 0, 1000, &traits->strength);
    hex_key_integer(keys, "hang", 0, HEX_MAX_COUNTDOWN, &traits->hang);
    hex_key_integer(keys, "sink", 1, HEX_MAX_COUNTDOWN, &traits->sink);
    hex_key_decimal(keys, "drift", 0, HEX_ONE, &traits->drift);
    hex_key_decimal(keys, "breath_loss", 0, HEX_FULL_BREATH * HEX_ONE, &traits->breath_loss);
    hex_key_decimal(keys, "drown_damage", 0, HEX_FULL_HEALTH * HEX_ONE, &traits->drown_damage);
    hex_key_integer(keys, "heat_limit", 0, HEX_MAX_HEAT, &traits->heat_limit);
    hex_key_decimal(keys, "heat_damage", 0, HEX_FULL_HEALTH * HEX_ONE, &traits->heat_damage);
    hex_key_integer(keys, "impact_damage", 0, HEX_FULL_HEALTH, &traits->impact_damage);
}

bool hex_read_spawns(const hex_document *document, hex_spawns *spawns, hex_error *error) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_AGENT_SECTION) continue;
        if (spawns->count == HEX_MAX_AGENTS)
            return hex_fail(error, "%s: %s: a world holds at most %d agents", section->where, section->title,
                            HEX_MAX_AGENTS);
        hex_keys keys = {.section = section, .error = error};
        hex_spawn *spawn = HEX_PUSH(*spawns);
        *spawn = (hex_spawn){.name = section->name};
        read_place(&keys, spawn);
        read_pose(&keys, spawn);
        read_traits(&keys, &spawn->traits);
        if (!hex_keys_finish(&keys)) return false;
    }
    return true;
}

bool hex_check_spawn(const hex_section *section, const hex_registry *registry, hex_error *error) {
    hex_keys keys = {.section = section, .error = error};
    const char *carries = hex_key_text(&keys, "carries");
    int32_t block = 0;
    return !carries || hex_keys_check(&keys, hex_find_block(registry, carries, &block, error));
}
