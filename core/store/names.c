/* Writes a world's names, and matches a save's against those that are loaded. */
#include "base/lanes.h"
/* The width of vectors is now set. */
#include "store/names.h"
#include "world/runs.h"

#include "base/parse.h"

static json_t *block_json(const hex_block_record *block, int32_t id) {
    const hex_properties *own = &block->properties;
    const hex_cell fresh = hex_cell_from_bits(own->fresh_);
    return json_pack("{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:i}", "id", id, "name", block->name.text, "phase",
                     hex_phase_names[block->shown_phase], "density", own->density, "color", (int)own->color, "opacity",
                     own->opacity, "glow", own->glow, "heat", fresh.heat, "state", fresh.state);
}

json_t *hex_names_json(const hex_world *world) {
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

static void index_by_id(const json_t *list, const json_t **by_id, json_int_t count) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *id = json_object_get(json_array_get(list, i), "id");
        if (json_is_integer(id) && json_integer_value(id) >= 0 && json_integer_value(id) < count)
            by_id[json_integer_value(id)] = json_array_get(list, i);
    }
}

static bool read_name(const json_t *saved, hex_name *name) {
    hex_error unused;
    return saved && hex_name_init(name, json_string_value(json_object_get(saved, "name")), &unused);
}

/* The hash goes by a name's first spelling, which the config may no longer have. */
static void keep_spellings(const hex_translator *translator) {
    hex_registry *registry = translator->registry;
    hex_name name;
    for (int saved = 0; saved < HEX_NO_BLOCK; saved++) {
        if (!read_name(translator->saved_blocks[saved], &name)) continue;
        const int32_t id = hex_registry_block(registry, name.text);
        if (id == HEX_NO_BLOCK || id == HEX_OUTSIDE || id == HEX_AIR) continue;
        registry->blocks[id].name = name;
        registry->blocks[id].name_hash = hex_name_hash(name.text);
    }
    for (int saved = 1; saved <= HEX_MAX_IMPURITIES; saved++) {
        if (!read_name(translator->saved_impurities[saved], &name)) continue;
        const int32_t id = hex_registry_impurity(registry, name.text);
        if (!id) continue;
        registry->impurities[id].name = name;
        registry->impurities[id].name_hash = hex_name_hash(name.text);
    }
}

bool hex_has_impurities_of(const hex_registry *registry, const json_t *about) {
    const json_t *list = json_object_get(about, "impurities");
    hex_name name;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (read_name(json_array_get(list, i), &name) && !hex_registry_impurity(registry, name.text)) return false;
    return true;
}

void hex_translator_init(hex_translator *translator, const json_t *about, hex_world *world) {
    *translator = (hex_translator){.registry = world->registry};
    memset(translator->blocks, -1, sizeof translator->blocks);
    memset(translator->impurities, -1, sizeof translator->impurities);
    translator->blocks[HEX_OUTSIDE] = HEX_OUTSIDE;
    translator->impurities[0] = 0;
    index_by_id(json_object_get(about, "blocks"), translator->saved_blocks, HEX_NO_BLOCK);
    index_by_id(json_object_get(about, "impurities"), translator->saved_impurities, HEX_MAX_IMPURITIES + 1);
    keep_spellings(translator);
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (json_object_get(about, "counters"), name, count) {
        int32_t id = 0;
        hex_error unused;
        if (hex_registry_counter(world->registry, name, &id, &unused)) world->counters[id] = json_integer_value(count);
    }
}

static int32_t or_zero(int32_t value) { return value ? value : HEX_ZERO; }

static bool find_block(hex_translator *translator, int saved, hex_error *error) {
    hex_block block = {0};
    const char *phase = NULL;
    int opacity = 0, glow = 0;
    int32_t *id = &translator->blocks[saved];
    if (json_unpack((json_t *)translator->saved_blocks[saved], "{s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:i}", "name",
                    &block.name, "phase", &phase, "density", &block.density, "color", &block.color, "opacity", &opacity,
                    "glow", &glow, "heat", &block.heat, "state", &block.state) != 0)
        return hex_fail(error, "is damaged: a cell has block %d, which has no name", saved);
    int32_t found = hex_registry_block(translator->registry, block.name);
    if (found == HEX_NO_BLOCK || found == HEX_OUTSIDE) {
        while (hex_phase_names[block.phase] && strcmp(hex_phase_names[block.phase], phase) != 0) block.phase++;
        block.color = or_zero(block.color);
        block.heat = or_zero(block.heat);
        block.opacity = opacity ? (double)opacity / HEX_ONE : HEX_ZERO;
        block.glow = (double)glow / HEX_ONE;
        if (!hex_registry_define_block(translator->registry, &block, &found, error)) return false;
        hex_block_abandon(&translator->registry->blocks[found]);
    }
    *id = found;
    return true;
}

static bool find_impurity(hex_translator *translator, int saved, hex_error *error) {
    hex_impurity impurity = {0};
    if (json_unpack((json_t *)translator->saved_impurities[saved], "{s:s, s:i}", "name", &impurity.name, "color",
                    &impurity.color) != 0)
        return hex_fail(error, "is damaged: a cell has impurity %d, which has no name", saved);
    int32_t found = hex_registry_impurity(translator->registry, impurity.name);
    if (!found) {
        impurity.color = or_zero(impurity.color);
        if (!hex_registry_define_impurity(translator->registry, &impurity, &found, error)) return false;
        hex_impurity_abandon(&translator->registry->impurities[found]);
    }
    translator->impurities[saved] = found;
    return true;
}

/* Changes the block and the impurity in a cell's bits. */
static bool translate(hex_translator *translator, hex_cell *cell, hex_error *error) {
    if (translator->blocks[cell->block] < 0 && !find_block(translator, cell->block, error)) return false;
    if (translator->impurities[cell->impurity] < 0 && !find_impurity(translator, cell->impurity, error)) return false;
    cell->block = (uint16_t)translator->blocks[cell->block];
    cell->impurity = translator->impurities[cell->impurity] & 15;
    return true;
}

/* Looks only at the first cell of each run. */
static bool keeps_its_ids(const hex_translator *translator, const hex_chunk *chunk) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        uint32_t starts = row == 0;
        FOR_BITS (plane, 1U << HEX_PLANE_BLOCK | 1U << HEX_PLANE_BLOCK_HIGH | 1U << HEX_PLANE_IMPURITY)
            starts |= chunk->planes[plane] ? hex_row_steps(chunk->planes[plane], row) : 0;
        FOR_BITS (x, starts) {
            const int cell = row * CHUNK_X + (int)x, block = hex_chunk_block(chunk, cell),
                      impurity = hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, cell) & 15;
            if (translator->blocks[block] != block || translator->impurities[impurity] != impurity) return false;
        }
    }
    return true;
}

bool hex_translate_chunk(hex_translator *translator, hex_chunk *chunk, hex_error *error) {
    const bool is_uniform = hex_chunk_is_uniform(chunk);
    bool changed = false;
    if (!is_uniform && keeps_its_ids(translator, chunk)) return true;
    for (int index = 0; index < (is_uniform ? 1 : CHUNK_CELLS); index++) {
        const int block = hex_chunk_block(chunk, index),
                  impurity = hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, index) & 15;
        if (translator->blocks[block] == block && translator->impurities[impurity] == impurity) continue;
        hex_cell cell = hex_cell_from_bits(hex_chunk_get(chunk, index));
        if (!translate(translator, &cell, error)) return false;
        if (is_uniform)
            hex_chunk_fill(chunk, hex_cell_bits(cell));
        else
            hex_chunk_set(chunk, index, hex_cell_bits(cell));
        changed = true;
    }
    if (changed) hex_chunk_compact(chunk);
    return true;
}

void hex_translate_all(hex_translator *translator) {
    hex_error unused;
    for (int id = 0; id < HEX_NO_BLOCK; id++)
        if (translator->saved_blocks[id] && translator->blocks[id] < 0) find_block(translator, id, &unused);
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        if (translator->saved_impurities[id] && translator->impurities[id] < 0) find_impurity(translator, id, &unused);
}
