/* Writes a snapshot. */
#include "embed/snapshot.h"

#include <xxhash.h>

#include "embed/handle.h"

static void put_point(hex_bytes *bytes, hex_point point) {
    hex_snapshot_put_number(bytes, (uint64_t)point.x);
    hex_snapshot_put_number(bytes, (uint64_t)point.y);
    hex_snapshot_put_number(bytes, (uint64_t)point.z);
}

static void put_tweaks(hex_bytes *bytes, const hex_tweaks *tweaks) {
    hex_snapshot_put_number(bytes, tweaks->count);
    for (size_t i = 0; i < tweaks->count; i++) {
        char *setting = hex_format("%s.%s=%s", tweaks->items[i].title, tweaks->items[i].key, tweaks->items[i].value);
        hex_snapshot_put_text(bytes, setting);
        free(setting);
    }
}

static void put_names(hex_bytes *bytes, const hex_registry *registry) {
    hex_snapshot_put_number(bytes, (uint64_t)registry->block_count);
    for (int32_t id = 0; id < registry->block_count; id++) hex_snapshot_put_text(bytes, registry->blocks[id].name.text);
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) hex_snapshot_put_text(bytes, registry->impurities[id].name.text);
}

static void put_counters(hex_bytes *bytes, const hex_world *world) {
    hex_snapshot_put_number(bytes, (uint64_t)world->registry->counter_count);
    for (int32_t id = 0; id < world->registry->counter_count; id++) {
        hex_snapshot_put_text(bytes, world->registry->counters[id].text);
        hex_snapshot_put_number(bytes, (uint64_t)world->counters[id]);
    }
}

static void put_stopped_rules(hex_bytes *bytes, const hex_rule_plugins *plugins) {
    size_t count = 0;
    for (size_t i = 0; i < plugins->count; i++) count += plugins->items[i].stopped;
    hex_snapshot_put_number(bytes, count);
    for (size_t i = 0; i < plugins->count; i++)
        if (plugins->items[i].stopped) hex_snapshot_put_text(bytes, plugins->items[i].name.text);
}

const void *hexworld_snapshot(hexworld *world, size_t *size) {
    if (!HEX_GIVEN(world) || !HEX_GIVEN(size)) return NULL;
    const hex_world *cells = world->scene->world;
    hex_bytes *bytes = &world->snapshot;
    bytes->count = 0;
    hex_bytes_add(bytes, HEX_SNAPSHOT_MAGIC, strlen(HEX_SNAPSHOT_MAGIC));
    hex_snapshot_put_number(bytes, HEX_SNAPSHOT_VERSION);
    put_point(bytes, cells->grid.size);
    put_tweaks(bytes, &world->scene->tweaks);
    hex_snapshot_put_number(bytes, world->has_old_ids);
    if (world->has_old_ids) hex_write_registry(cells->registry, bytes);
    hex_snapshot_put_number(bytes, cells->seed);
    hex_snapshot_put_number(bytes, cells->tick);
    put_names(bytes, cells->registry);
    put_counters(bytes, cells);
    hex_write_chunks(cells, bytes);
    hex_snapshot_put_number(bytes, cells->agents.count);
    hex_pack_agents(&cells->agents, cells->registry, bytes);
    hex_bytes_add(bytes, &world->episode, hex_episode_size(cells->agents.count));
    hex_snapshot_put_number(bytes, world->is_over);
    put_stopped_rules(bytes, &world->scene->plugins);
    hex_snapshot_put_number(bytes, XXH3_64bits(bytes->items, bytes->count));
    *size = bytes->count;
    return bytes->items;
}
