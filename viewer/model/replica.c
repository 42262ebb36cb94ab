/* Keeps the chunks and the looks that the daemon sends. */
#include "model/replica.h"

#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"
#include "grid/looks.h"

hex_replica *hex_replica_create(const hex_grid *grid) {
    hex_replica *replica = hex_new(1, sizeof *replica);
    replica->grid = *grid;
    replica->chunks = hex_new((size_t)grid->count, sizeof *replica->chunks);
    replica->missing = hex_new((size_t)hex_stack_count(grid), sizeof *replica->missing);
    replica->span = hex_whole_span(grid);
    hex_dirty_init(&replica->dirty, grid->count);
    return replica;
}

void hex_replica_destroy(hex_replica *replica) {
    if (!replica) return;
    for (int32_t index = 0; index < replica->grid.count; index++) hex_chunk_fill(&replica->chunks[index], 0);
    for (size_t id = 0; id < HEX_COUNT(replica->states); id++) free(replica->states[id]);
    hex_dirty_finish(&replica->dirty);
    free(replica->missing);
    free(replica->chunks);
    free(replica);
}

uint64_t hex_replica_cell(const hex_replica *replica, hex_point at) {
    if (!hex_grid_holds(&replica->grid, at)) return HEX_OUTSIDE;
    return hex_chunk_get(&replica->chunks[hex_grid_chunk_of(&replica->grid, at)], hex_wrapped_index(at));
}

bool hex_replica_has_records_near(const hex_replica *replica, int32_t chunk) {
    const hex_grid *grid = &replica->grid;
    const hex_span around = hex_span_around(grid, chunk);
    FOR_CHUNKS (other, &around, grid)
        if (replica->chunks[other].planes[HEX_PLANE_LIQUID]) return true;
    return false;
}

static uint8_t to_byte(double share) { return (uint8_t)(HEX_CLAMP(share, 0, 1) * 255 + 0.5); }

static bool read_look(json_t *block, json_int_t *id, hex_appearance *look, hex_error *error) {
    const char *phase = NULL, *color = NULL;
    double opacity = 0, glow = 0;
    uint32_t rgb = 0;
    if (json_unpack(block, "{s:I, s:s, s:s, s:F, s:F}", "id", id, "phase", &phase, "color", &color, "opacity", &opacity,
                    "glow", &glow) != 0 ||
        *id < 0 || *id >= HEX_NO_BLOCK || !hex_parse_color(color, &rgb, error))
        return hex_fail(error, "the list of blocks is damaged");
    /* The outside is left unseen, so that the world can be looked into from any side. */
    uint8_t alpha = *id == HEX_OUTSIDE ? 0 : to_byte(opacity);
    bool gas = strcmp(phase, "gas") == 0;
    *look = (hex_appearance){.visibility = gas || !alpha        ? HEX_FACELESS
                                           : alpha == UINT8_MAX ? HEX_OPAQUE
                                                                : HEX_SEE_THROUGH,
                             .color = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, alpha},
                             .glow = to_byte(glow),
                             .liquid = strcmp(phase, "liquid") == 0,
                             .gas = gas,
                             .known = true};
    return true;
}

static bool read_gradient(const json_t *stops, bool of_colors, hex_gradient *gradient) {
    for (size_t i = 0; i < json_array_size(stops); i++) {
        json_int_t state = 0;
        json_t *value = NULL;
        if (json_unpack(json_array_get(stops, i), "[Io]", &state, &value) != 0 || state < 0 || state > UINT8_MAX)
            return false;
        uint32_t number = to_byte(json_number_value(value));
        const bool sound =
            of_colors ? json_is_string(value) && hex_parse_color(json_string_value(value), &number, &(hex_error){""})
                      : json_is_number(value);
        if (!sound || !hex_gradient_put(gradient, (uint8_t)state, number)) return false;
    }
    return json_is_array(stops);
}

/* `own` is the block's look, and becomes that of state 0. */
static bool read_states(json_t *json, hex_appearance *own, hex_appearance states[UINT8_MAX + 1]) {
    hex_looks looks = {0};
    json_t *colors = NULL, *glows = NULL;
    json_int_t mask = 0;
    if (json_unpack(json, "{s:o, s:o, s:I}", "colors", &colors, "glows", &glows, "mask", &mask) != 0 ||
        !read_gradient(colors, true, &looks.colors) || !read_gradient(glows, false, &looks.glows))
        return false;
    looks.ignored = (uint8_t)~mask;
    own->by_state = true;
    for (int state = 0; state <= UINT8_MAX; state++) {
        const uint32_t rgb = hex_color_in_state(
            &looks, (uint32_t)(own->color[0] << 16 | own->color[1] << 8 | own->color[2]), (uint8_t)state);
        states[state] = *own;
        for (int i = 0; i < 3; i++) states[state].color[i] = (uint8_t)(rgb >> (16 - 8 * i));
        states[state].glow = (uint8_t)hex_glow_in_state(&looks, own->glow, (uint8_t)state);
    }
    *own = states[0];
    return true;
}

static void mark_all(hex_replica *replica) {
    FOR_CHUNKS (index, &replica->span, &replica->grid) hex_dirty_mark(&replica->dirty, index, HEX_DIRTY_CELLS);
}

bool hex_replica_set_looks(hex_replica *replica, const json_t *blocks, hex_error *error) {
    if (!json_is_array(blocks)) return hex_fail(error, "the list of blocks is damaged");
    bool changed = false;
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        json_int_t id = 0;
        hex_appearance look;
        if (!read_look(json_array_get(blocks, i), &id, &look, error)) return false;
        hex_appearance states[UINT8_MAX + 1];
        json_t *looks = json_object_get(json_array_get(blocks, i), "looks");
        if (looks && !read_states(looks, &look, states)) return hex_fail(error, "the list of blocks is damaged");
        changed |= looks && replica->states[id] && memcmp(replica->states[id], states, sizeof states) != 0;
        free(replica->states[id]);
        replica->states[id] = looks ? hex_copy(states, sizeof states) : NULL;
        changed |= replica->looks[id].known && memcmp(&replica->looks[id], &look, sizeof look) != 0;
        replica->looks[id] = look;
        const char *name = json_string_value(json_object_get(json_array_get(blocks, i), "name"));
        replica->marks[id] = look.liquid && name ? hex_liquid_mark(hex_name_hash(name)) : 0;
    }
    memset(replica->marked, 0, sizeof replica->marked);
    for (uint16_t id = HEX_NO_BLOCK; id > 0; id--)
        if (replica->marks[id]) replica->marked[replica->marks[id]] = id;
    if (changed) mark_all(replica);
    return true;
}

bool hex_replica_set_impurities(hex_replica *replica, const json_t *list, hex_error *error) {
    if (list && !json_is_array(list)) return hex_fail(error, "the list of impurities is damaged");
    bool changed = false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t id = 0;
        const char *color = NULL, *name = "";
        uint32_t rgb = 0;
        if (json_unpack(json_array_get(list, i), "{s:I, s:s, s?s}", "id", &id, "color", &color, "name", &name) != 0 ||
            id < 1 || id >= (int)HEX_COUNT(replica->impurities) || !hex_parse_color(color, &rgb, error))
            return hex_fail(error, "the list of impurities is damaged");
        hex_impurity_look impurity_look = {{(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb}, true, ""};
        snprintf(impurity_look.name, sizeof impurity_look.name, "%s", name);
        changed |= replica->impurities[id].known &&
                   memcmp(&replica->impurities[id], &impurity_look, sizeof impurity_look) != 0;
        replica->impurities[id] = impurity_look;
    }
    if (changed) mark_all(replica);
    return true;
}

static bool read_sea(json_t *json, int32_t height, hex_sea *sea) {
    static const char *const names[3][2] = {{"-x", "+x"}, {"", ""}, {"-z", "+z"}};
    json_int_t block = 0, level = 0;
    json_t *sides = NULL;
    if (json_unpack(json, "{s:I, s:I, s:o}", "block", &block, "level", &level, "sides", &sides) != 0 || block < 0 ||
        block >= HEX_NO_BLOCK || level < 0 || level >= height)
        return false;
    sea->block = (uint16_t)block;
    sea->level = (int32_t)level;
    for (size_t i = 0; i < json_array_size(sides); i++) {
        const char *name = json_string_value(json_array_get(sides, i));
        if (!name || !name[0]) return false;
        for (int side = 0; side < 6; side++)
            sea->open[side / 2][side % 2] |= strcmp(name, names[side / 2][side % 2]) == 0;
    }
    return json_is_array(sides);
}

bool hex_replica_set_sea(hex_replica *replica, json_t *json, hex_error *error) {
    hex_sea sea = {0};
    if (json && !json_is_null(json) && !read_sea(json, replica->grid.size.y, &sea))
        return hex_fail(error, "the description of the sea is damaged");
    const hex_sea *old = &replica->sea;
    if (sea.block != old->block || sea.level != old->level || memcmp(sea.open, old->open, sizeof sea.open) != 0)
        mark_all(replica);
    replica->sea = sea;
    return true;
}
