/* Describes the world, the rules and the blocks. */
#include "daemon/report.h"

#include <inttypes.h>

#include "world/census.h"

json_t *hex_report_world(hex_scene *scene) {
    hex_world *world = scene->world;
    const hex_registry *registry = world->registry;
    hex_census census;
    hex_take_census(world, &census);
    json_t *counts = json_object(), *counters = json_object();
    for (int32_t id = 0; id < registry->block_count; id++)
        if (id != HEX_OUTSIDE && hex_registry_has_block(registry, (uint32_t)id))
            json_object_set_new(counts, registry->blocks[id].name.text, json_integer(census.counts[id]));
    for (int32_t id = 0; id < registry->counter_count; id++)
        json_object_set_new(counters, registry->counters[id].text, json_integer(world->counters[id]));
    return json_pack("{s:I, s:o, s:b, s:o, s:o, s:o*}", "tick", (json_int_t)world->tick, "hash",
                     json_sprintf("%016" PRIx64, census.hash), "at_rest", hex_sim_at_rest(scene->sim), "counts", counts,
                     "counters", counters, "agents", world->agents.count ? hex_report_agents(world) : NULL);
}

json_t *hex_report_agents(const hex_world *world) {
    json_t *agents = json_array();
    for (size_t i = 0; i < world->agents.count; i++) {
        const hex_agent *agent = &world->agents.items[i];
        const char *load = agent->load ? world->registry->blocks[agent->carried.block].name.text : NULL;
        json_array_append_new(agents,
                              json_pack("{s:s, s:[iii], s:i, s:i, s:i, s:i, s:s?, s:b, s:s}", "name", agent->name.text,
                                        "at", agent->at.x, agent->at.y, agent->at.z, "facing", agent->facing, "pitch",
                                        agent->pitch, "health", agent->health, "breath", agent->breath, "carried", load,
                                        "blocked", agent->blocked, "action", hex_action_names[agent->action]));
    }
    return agents;
}

double hex_shortest_decimal(int32_t fraction) {
    for (int64_t scale = 1;; scale *= 10) {
        const int64_t digits = ((int64_t)fraction * scale + (fraction < 0 ? -HEX_ONE : HEX_ONE) / 2) / HEX_ONE;
        const double decimal = (double)digits / (double)scale;
        if (scale == 1000000 || HEX_FRACTION(decimal) == fraction) return decimal;
    }
}

json_t *hex_report_text(const char *bytes) {
    if (!bytes) return json_null();
    char *printable = hex_copy_text(bytes);
    hex_make_printable(printable);
    json_t *text = json_string(printable);
    free(printable);
    return text;
}

static json_t *rule_json(const hex_scene *scene, const hex_plugin_versions *versions) {
    const hex_cost cost = hex_sim_cost(scene->sim, versions->name.text), all = hex_sim_cost(scene->sim, NULL);
    return json_pack("{s:i, s:o, s:b, s:o?, s:I, s:I, s:I, s:f, s:f}", "generation", (int)versions->generation, "error",
                     hex_report_text(hex_plugin_error(versions)), "enabled", versions->enabled && !versions->stopped,
                     "file", versions->module ? hex_report_text(versions->module->path) : NULL, "calls",
                     (json_int_t)cost.calls, "vector_calls", (json_int_t)cost.vector_calls, "writes",
                     (json_int_t)cost.writes, "seconds", cost.seconds, "share",
                     all.seconds > 0 ? cost.seconds / all.seconds : 0);
}

json_t *hex_report_rules(const hex_scene *scene) {
    json_t *rules = json_object();
    for (size_t i = 0; i < scene->plugins.count; i++)
        json_object_set_new(rules, scene->plugins.items[i].name.text, rule_json(scene, &scene->plugins.items[i]));
    for (size_t i = 0; i < scene->loaded->banned.count; i++) {
        const hex_plugin_candidate *candidate = &scene->loaded->banned.items[i];
        json_object_set_new(
            rules, candidate->name.text,
            rule_json(scene, &(hex_plugin_versions){.name = candidate->name, .refusal = candidate->error}));
    }
    const char *culprit = scene->config_culprit.text;
    if (!culprit[0]) return rules;
    if (!json_object_get(rules, culprit))
        json_object_set_new(rules, culprit, rule_json(scene, &(hex_plugin_versions){.name = scene->config_culprit}));
    json_object_set_new(json_object_get(rules, culprit), "error", hex_report_text(scene->config_error));
    return rules;
}

json_t *hex_report_texts(const hex_texts *texts) {
    json_t *array = json_array();
    for (size_t i = 0; i < texts->count; i++) json_array_append_new(array, hex_report_text(texts->items[i]));
    return array;
}

static void add_looks(json_t *block, const hex_looks *looks) {
    if (!hex_goes_by_state(looks)) return;
    json_t *colors = json_array(), *glows = json_array();
    for (uint32_t i = 0; i < looks->colors.count; i++)
        json_array_append_new(
            colors, json_pack("[io]", looks->colors.states[i], json_sprintf("#%06x", looks->colors.values[i])));
    for (uint32_t i = 0; i < looks->glows.count; i++)
        json_array_append_new(
            glows, json_pack("[if]", looks->glows.states[i], hex_shortest_decimal((int32_t)looks->glows.values[i])));
    json_object_set_new(
        block, "looks",
        json_pack("{s:o, s:o, s:i}", "colors", colors, "glows", glows, "mask", (uint8_t)~looks->ignored));
}

json_t *hex_report_time(const hex_world *world) {
    const hex_day day = world->registry->physics.day;
    const int32_t hour = hex_hour_at(day, world->tick);
    return json_pack("{s:i, s:f, s:i}", "day", day.ticks, "hour", hex_shortest_decimal(hour), "daylight",
                     hex_daylight(hour));
}

json_t *hex_report_blocks(const hex_registry *registry) {
    json_t *blocks = json_array();
    for (int32_t id = 0; id < registry->block_count; id++) {
        if (!hex_registry_has_block(registry, (uint32_t)id)) continue;
        const hex_properties *block = &registry->blocks[id].properties;
        json_array_append_new(
            blocks,
            json_pack("{s:i, s:s, s:s, s:i, s:o, s:f, s:f, s:f}", "id", id, "name", registry->blocks[id].name.text,
                      "phase", hex_phase_names[registry->blocks[id].shown_phase], "density", block->density, "color",
                      json_sprintf("#%06x", block->color), "opacity", hex_shortest_decimal(block->opacity), "glow",
                      hex_shortest_decimal(block->glow), "expansion", hex_shortest_decimal(block->expansion)));
        json_t *tags = json_object();
        for (int32_t tag = 0; tag < registry->tag_count; tag++)
            if (registry->blocks[id].tags[tag])
                json_object_set_new(tags, registry->tags[tag].text, json_integer(registry->blocks[id].tags[tag]));
        json_object_set_new(json_array_get(blocks, json_array_size(blocks) - 1), "tags", tags);
        const char *help = registry->blocks[id].help, *group = registry->blocks[id].group.text;
        json_object_update_new(
            json_array_get(blocks, json_array_size(blocks) - 1),
            json_pack("{s:s?, s:s?}", "help", help[0] ? help : NULL, "group", group[0] ? group : NULL));
        add_looks(json_array_get(blocks, json_array_size(blocks) - 1), &registry->blocks[id].looks);
    }
    return blocks;
}

json_t *hex_report_impurities(const hex_registry *registry) {
    json_t *impurities = json_array();
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const hex_impurity_record *impurity = &registry->impurities[id];
        if (impurity->name.text[0])
            json_array_append_new(impurities, json_pack("{s:i, s:s, s:o}", "id", id, "name", impurity->name.text,
                                                        "color", json_sprintf("#%06x", impurity->color)));
    }
    return impurities;
}

json_t *hex_report_reactions(const hex_document *document) {
    json_t *reactions = json_array();
    for (size_t i = 0; i < document->sections.count; i++) {
        const hex_section *section = &document->sections.items[i];
        if (section->kind != HEX_REACTION_SECTION) continue;
        json_t *keys = json_object();
        for (size_t k = 0; k < section->entries.count; k++)
            json_object_set_new(keys, section->entries.items[k].key, hex_report_text(section->entries.items[k].value));
        json_array_append_new(reactions, json_pack("{s:s, s:o}", "name", section->name.text, "keys", keys));
    }
    return reactions;
}

json_t *hex_report_sea(const hex_registry *registry) {
    static const char *const names[] = {"-x", "+x", "-z", "+z"}; /* by bit */
    const hex_physics *physics = &registry->physics;
    if (!physics->sea_sides) return json_null();
    json_t *sides = json_array();
    FOR_BITS (side, physics->sea_sides) json_array_append_new(sides, json_string(names[side]));
    return json_pack("{s:i, s:i, s:o}", "block", physics->sea_block, "level", physics->sea_level, "sides", sides);
}

json_t *hex_report_cell(const hex_registry *registry, hex_cell cell) {
    return json_pack("{s:s, s:s?, s:i, s:i, s:i, s:i, s:i}", "block", registry->blocks[cell.block].name.text,
                     "impurity", cell.impurity ? registry->impurities[cell.impurity].name.text : NULL, "ratio",
                     cell.ratio, "stress", cell.stress, "heat", cell.heat, "direction", cell.direction, "state",
                     cell.state);
}

void hex_print_report(void *context, hex_severity severity, const char *text) {
    (void)context;
    fprintf(stderr, "hexworld: %s%s\n", severity == HEX_WARNING ? "warning: " : "", text);
}
