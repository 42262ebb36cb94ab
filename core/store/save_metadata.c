/* Writes what a save holds beside its cells, and reads it back. */
#include "store/save_metadata.h"

#include <inttypes.h>

static const char hex_digits[] = "0123456789abcdef";

static json_t *gradient_json(const hex_gradient *gradient) {
    json_t *stops = json_array();
    for (uint32_t i = 0; i < gradient->count; i++)
        json_array_append_new(stops, json_pack("[ii]", gradient->states[i], (int)gradient->values[i]));
    return stops;
}

static json_t *looks_json(const hex_looks *looks) {
    if (!hex_goes_by_state(looks)) return NULL;
    return json_pack("{s:o, s:o, s:i}", "colors", gradient_json(&looks->colors), "glows", gradient_json(&looks->glows),
                     "mask", (uint8_t)~looks->ignored);
}

static json_t *block_json(const hex_block_record *block, int32_t id) {
    const hex_properties *own = &block->properties;
    const hex_cell fresh = hex_cell_from_bits(own->fresh_);
    return json_pack("{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:o*}", "id", id, "name", block->name.text, "phase",
                     hex_phase_names[block->shown_phase], "density", own->density, "color", (int)own->color, "opacity",
                     own->opacity, "glow", own->glow, "heat", fresh.heat, "state", fresh.state, "looks",
                     looks_json(&block->looks));
}

static json_t *names_json(const hex_snapshot *world) {
    const hex_registry *registry = world->registry;
    json_t *blocks = json_array(), *impurities = json_array(), *counters = json_object();
    for (int32_t id = 0; id < registry->block_count; id++)
        if (id != HEX_OUTSIDE && registry->blocks[id].name.text[0])
            json_array_append_new(blocks, block_json(&registry->blocks[id], id));
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const hex_impurity_record *impurity = &registry->impurities[id];
        if (impurity->name.text[0])
            json_array_append_new(impurities, json_pack("{s:i, s:s, s:i}", "id", id, "name", impurity->name.text,
                                                        "color", (int)impurity->color));
    }
    for (int32_t id = 0; id < registry->counter_count; id++)
        json_object_set_new(counters, registry->counters[id].text, json_integer(world->counters[id]));
    return json_pack("{s:o, s:o, s:o}", "blocks", blocks, "impurities", impurities, "counters", counters);
}

static json_t *agents_json(const hex_snapshot *world) {
    hex_bytes bytes = {0};
    hex_pack_agents(&world->agents, world->registry, &bytes);
    char *text = hex_new(2 * bytes.count + 1, 1);
    for (size_t i = 0; i < 2 * bytes.count; i++) text[i] = hex_digits[bytes.items[i / 2] >> (i % 2 ? 0 : 4) & 15];
    json_t *digits = json_string(text);
    free(text);
    free(bytes.items);
    return digits;
}

json_t *hex_about_world(const hex_snapshot *world) {
    const hex_point size = world->grid.size;
    json_t *about = json_pack("{s:I, s:[iii], s:o}", "tick", (json_int_t)world->tick, "size", size.x, size.y, size.z,
                              "seed", json_sprintf("%" PRIu64, world->seed));
    json_object_update_new(about, names_json(world));
    if (world->agents.count) json_object_set_new(about, "agents", agents_json(world));
    return about;
}

bool hex_read_tick(const json_t *record, uint64_t *tick) {
    const json_t *number = json_object_get(record, "tick");
    *tick = (uint64_t)json_integer_value(number);
    return json_is_integer(number) && *tick < (uint64_t)1 << 62;
}

bool hex_read_frame(json_t *about, hex_grid *grid, uint64_t *tick, uint64_t *seed) {
    hex_point size = {0};
    const char *digits = NULL;
    if (json_unpack(about, "{s:[iii], s:s}", "size", &size.x, &size.y, &size.z, "seed", &digits) != 0) return false;
    *seed = strtoull(digits, NULL, 10);
    return hex_read_tick(about, tick) && hex_grid_init(grid, size);
}

static int32_t or_zero(int32_t value) { return value ? value : HEX_ZERO; }

static void read_gradient(const json_t *stops, json_int_t most, hex_gradient *gradient) {
    json_int_t state = 0, value = 0;
    for (size_t i = 0; i < json_array_size(stops); i++)
        if (json_unpack(json_array_get(stops, i), "[II]", &state, &value) == 0 && state >= 0 && state <= UINT8_MAX &&
            value >= 0 && value <= most)
            hex_gradient_put(gradient, (uint8_t)state, (uint32_t)value);
}

/* They are for exports of the save alone. A scene that takes the registry abandons its blocks again. */
static void read_looks(const json_t *saved, hex_looks *looks) {
    if (!saved) return;
    read_gradient(json_object_get(saved, "colors"), 0xffffff, &looks->colors);
    read_gradient(json_object_get(saved, "glows"), HEX_ONE, &looks->glows);
    looks->ignored = (uint8_t)~json_integer_value(json_object_get(saved, "mask"));
}

/* In these two, one that is not sound is left out, which matters only if a cell has it. */
static void read_block(hex_registry *registry, json_t *saved) {
    hex_block block = {0};
    const char *phase = NULL;
    int opacity = 0, glow = 0;
    int32_t id = 0;
    if (json_unpack(saved, "{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:i}", "id", &block.id, "name", &block.name,
                    "phase", &phase, "density", &block.density, "color", &block.color, "opacity", &opacity, "glow",
                    &glow, "heat", &block.heat, "state", &block.state) != 0 ||
        block.id == HEX_AIR)
        return;
    while (hex_phase_names[block.phase] && strcmp(hex_phase_names[block.phase], phase) != 0) block.phase++;
    block.color = or_zero(block.color);
    block.heat = or_zero(block.heat);
    block.opacity = opacity ? (double)opacity / HEX_ONE : HEX_ZERO;
    block.glow = (double)glow / HEX_ONE;
    if (!hex_registry_define_block(registry, &block, &id, &(hex_error){""})) return;
    hex_block_abandon(&registry->blocks[id]);
    read_looks(json_object_get(saved, "looks"), &registry->blocks[id].looks);
    registry->has_looks |= hex_goes_by_state(&registry->blocks[id].looks);
}

static void read_impurity(hex_registry *registry, json_t *saved) {
    hex_impurity impurity = {0};
    int32_t id = 0, given = 0;
    if (json_unpack(saved, "{s:i, s:s, s:i}", "id", &id, "name", &impurity.name, "color", &impurity.color) != 0 ||
        id < 1 || id > HEX_MAX_IMPURITIES)
        return;
    impurity.color = or_zero(impurity.color);
    if (!hex_registry_define_impurity(registry, &impurity, &given, &(hex_error){""})) return;
    const hex_impurity_record record = registry->impurities[given];
    registry->impurities[given] = (hex_impurity_record){0};
    registry->impurities[id] = record;
    hex_impurity_abandon(&registry->impurities[id]);
}

hex_registry *hex_read_names(const json_t *about, int64_t counters[HEX_MAX_COUNTERS]) {
    hex_registry *registry = hex_registry_create();
    size_t index = 0;
    const char *name = NULL;
    json_t *saved = NULL;
    int32_t id = 0;
    json_array_foreach (json_object_get(about, "blocks"), index, saved) read_block(registry, saved);
    json_array_foreach (json_object_get(about, "impurities"), index, saved) read_impurity(registry, saved);
    json_object_foreach (json_object_get(about, "counters"), name, saved)
        if (hex_registry_counter(registry, name, &id, &(hex_error){""})) counters[id] = json_integer_value(saved);
    return registry;
}

bool hex_read_agents(const json_t *about, hex_world *world, hex_error *error) {
    const json_t *digits = json_object_get(about, "agents");
    if (!digits) return true;
    const char *text = json_string_value(digits);
    const size_t length = json_string_length(digits);
    if (!text || length % 2 || strspn(text, hex_digits) != length) return hex_fail(error, "its agents are not in hex");
    uint8_t *bytes = hex_new(length / 2 + 1, 1);
    for (size_t i = 0; i < length; i++)
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (strchr(hex_digits, text[i]) - hex_digits));
    const bool sound = hex_unpack_agents(world, bytes, length / 2, error);
    free(bytes);
    return sound;
}
