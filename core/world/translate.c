/* Matches two registries' names, and rewrites the cells whose ids differ. */
#include "world/translate.h"

#include "world/census.h"
#include "world/contents.h"

typedef struct id_map {
    uint16_t blocks[HEX_NO_BLOCK + 1];
    uint8_t impurities[HEX_MAX_IMPURITIES + 1];
} id_map;

bool hex_keeps_ids(const hex_registry *from, const hex_registry *to) {
    for (int32_t id = 0; from != to && id < from->block_count; id++) {
        const char *name = from->blocks[id].name.text;
        if (name[0] && (id >= to->block_count || strcmp(name, to->blocks[id].name.text) != 0)) return false;
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const char *name = from->impurities[id].name.text;
        if (name[0] && strcmp(name, to->impurities[id].name.text) != 0) return false;
    }
    return true;
}

/* In both of these a name takes its spelling along, since the hash goes by that. */
static bool map_block(const hex_block_record *block, hex_registry *to, uint16_t *mapped, hex_error *error) {
    int32_t id = hex_registry_block(to, block->name.text);
    if (id == HEX_NO_BLOCK && !hex_registry_add_missing_block(to, block, &id, error)) return false;
    to->blocks[id].name = block->name;
    to->blocks[id].name_hash = block->name_hash;
    *mapped = (uint16_t)id;
    return true;
}

static bool map_impurity(const hex_impurity_record *impurity, hex_registry *to, uint8_t *mapped, hex_error *error) {
    int32_t id = hex_registry_impurity(to, impurity->name.text);
    if (!id && !hex_registry_add_missing_impurity(to, impurity, &id, error)) return false;
    to->impurities[id].name = impurity->name;
    to->impurities[id].name_hash = impurity->name_hash;
    *mapped = (uint8_t)id;
    return true;
}

/* An impurity that is missing, and that no cell has, makes way for those that cells do have. */
static void make_room(const hex_registry *from, const hex_id_set *used, hex_registry *to) {
    int wanted = 0;
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        wanted += (used->impurities[id] && !hex_registry_impurity(to, from->impurities[id].name.text)) -
                  !to->impurities[id].name.text[0];
    for (int id = 1; wanted > 0 && id <= HEX_MAX_IMPURITIES; id++) {
        const int32_t own = hex_registry_impurity(from, to->impurities[id].name.text);
        if (!to->impurities[id].missing || (own && used->impurities[own])) continue;
        to->impurities[id] = (hex_impurity_record){0};
        wanted--;
    }
}

static bool map_used(const hex_registry *from, const hex_id_set *used, hex_registry *to, id_map *map,
                     hex_error *error) {
    make_room(from, used, to);
    for (int32_t id = 0; id < from->block_count; id++)
        if (used->blocks[id] && !map_block(&from->blocks[id], to, &map->blocks[id], error)) return false;
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        if (used->impurities[id] && !map_impurity(&from->impurities[id], to, &map->impurities[id], error)) return false;
    return true;
}

static void map_others(const hex_registry *from, hex_registry *to, bool adds, id_map *map) {
    hex_error no_room;
    for (int32_t id = 0; id < from->block_count; id++) {
        const char *name = from->blocks[id].name.text;
        if (name[0] && (adds || hex_registry_block(to, name) != HEX_NO_BLOCK))
            map_block(&from->blocks[id], to, &map->blocks[id], &no_room);
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const char *name = from->impurities[id].name.text;
        if (name[0] && (adds || hex_registry_impurity(to, name)))
            map_impurity(&from->impurities[id], to, &map->impurities[id], &no_room);
    }
}

static bool moves_any(const id_map *map, const hex_id_set *ids, int32_t block_count) {
    bool moves = false;
    for (int32_t id = 0; id < block_count; id++) moves |= ids->blocks[id] && map->blocks[id] != id;
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) moves |= ids->impurities[id] && map->impurities[id] != id;
    return moves;
}

static uint64_t translated(const id_map *map, uint64_t bits) {
    hex_cell cell = hex_cell_from_bits(bits);
    cell.block = map->blocks[cell.block];
    cell.impurity = map->impurities[cell.impurity] & 15;
    return hex_cell_bits(cell);
}

static void translate_chunk(const id_map *map, hex_chunk *chunk) {
    if (!(hex_chunk_stored_planes(chunk) & HEX_TRAVELLING_PLANES)) {
        const uint64_t bits = translated(map, hex_chunk_get(chunk, 0));
        memcpy(chunk->fill, &bits, CELL_PLANES);
        return;
    }
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        const int block = hex_chunk_block(chunk, cell), impurity = hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, cell) & 15;
        if (map->blocks[block] != block || map->impurities[impurity] != impurity)
            hex_chunk_set(chunk, cell, translated(map, hex_chunk_get(chunk, cell)));
    }
    hex_chunk_compact(chunk);
}

static void translate_cells(const id_map *map, hex_world *world) {
    hex_peek room;
    for (int32_t index = 0; index < world->grid.count; index++) {
        hex_id_set ids = {0};
        hex_add_ids_of_chunk(&ids, hex_world_peek(world, index, &room));
        if (moves_any(map, &ids, world->registry->block_count))
            translate_chunk(map, hex_world_open_chunk(world, index));
        hex_world_pack_as_filled(world, index);
    }
    for (hex_agent *agent = world->agents.items; agent && agent < world->agents.items + world->agents.count; agent++)
        agent->carried = hex_cell_from_bits(translated(map, hex_cell_bits(agent->carried)));
    hex_forget_census(world);
}

void hex_translate_counters(const hex_registry *from, const int64_t *values, const hex_registry *to, int64_t *results) {
    int64_t found[HEX_MAX_COUNTERS] = {0};
    for (int32_t id = 0; id < from->counter_count; id++)
        for (int32_t other = 0; values[id] && other < to->counter_count; other++)
            if (hex_same_name(from->counters[id].text, to->counters[other].text)) found[other] = values[id];
    memcpy(results, found, sizeof found);
}

bool hex_world_translate(hex_world *world, hex_registry *registry, bool all_names, hex_error *error) {
    hex_registry *from = world->registry;
    hex_id_set used = {0};
    id_map map = {0};
    if (!hex_keeps_ids(from, registry)) hex_add_ids_of_world(&used, world);
    if (!map_used(from, &used, registry, &map, error)) {
        hex_registry_destroy(registry);
        return false;
    }
    map_others(from, registry, all_names, &map);
    if (moves_any(&map, &used, from->block_count)) translate_cells(&map, world);
    hex_error no_room;
    for (int32_t id = 0, added = 0; id < from->counter_count; id++)
        hex_registry_counter(registry, from->counters[id].text, &added, &no_room);
    hex_translate_counters(from, world->counters, registry, world->counters);
    world->registry = registry;
    hex_registry_destroy(from);
    return true;
}

/* A block that lives on without being defined again keeps its tags, so they close ranks with their names. */
static void drop_unused_tags(hex_registry *registry) {
    int32_t kept = 0;
    for (int32_t tag = 0; tag < registry->tag_count; tag++) {
        bool is_used = false;
        for (int32_t id = 0; id < registry->block_count; id++) {
            int32_t *tags = registry->blocks[id].tags;
            const int32_t value = tags[tag];
            tags[tag] = 0;
            tags[kept] = value;
            is_used |= value != 0;
        }
        if (is_used) registry->tags[kept++] = registry->tags[tag];
    }
    registry->tag_count = kept;
}

hex_registry *hex_registry_in_use(const hex_world *world) {
    hex_registry *registry = hex_registry_copy(world->registry);
    hex_id_set used = {.blocks = {[HEX_AIR] = true, [HEX_OUTSIDE] = true}};
    hex_add_ids_of_world(&used, world);
    for (int32_t id = 0; id < registry->block_count; id++)
        if (!used.blocks[id]) registry->blocks[id] = (hex_block_record){0};
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++)
        if (!used.impurities[id]) registry->impurities[id] = (hex_impurity_record){0};
    drop_unused_tags(registry);
    registry->counter_count = 0;
    for (int32_t id = 0; id < world->registry->counter_count; id++)
        if (world->counters[id]) registry->counters[registry->counter_count++] = world->registry->counters[id];
    return registry;
}
