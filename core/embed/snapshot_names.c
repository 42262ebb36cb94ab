/* The names of a snapshot whose ids a reload has left unlike its config's: each with its id, and the look of those
 * that are missing, which no config gives any more. */
#include "embed/snapshot.h"

static void put_list(hex_bytes *bytes, const hex_name *names, int32_t count) {
    hex_snapshot_put_number(bytes, (uint64_t)count);
    for (int32_t id = 0; id < count; id++) hex_snapshot_put_text(bytes, names[id].text);
}

static void put_block(hex_bytes *bytes, const hex_block_record *block) {
    hex_snapshot_put_text(bytes, block->name.text);
    if (!block->name.text[0]) return;
    hex_snapshot_put_number(bytes, (uint64_t)block->missing);
    if (!block->missing) return;
    const hex_properties *own = &block->properties;
    const hex_cell fresh = hex_cell_from_bits(own->fresh_);
    const int64_t look[] = {block->shown_phase, own->density, own->color, own->opacity,
                            own->glow,          fresh.heat,   fresh.state};
    hex_bytes_add(bytes, look, sizeof look);
}

void hex_write_registry(const hex_registry *registry, hex_bytes *bytes) {
    int32_t count = registry->block_count;
    while (!registry->blocks[count - 1].name.text[0]) count--;
    hex_snapshot_put_number(bytes, (uint64_t)count);
    for (int32_t id = HEX_AIR + 1; id < count; id++)
        if (id != HEX_OUTSIDE) put_block(bytes, &registry->blocks[id]);
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        const hex_impurity_record *impurity = &registry->impurities[id];
        hex_snapshot_put_text(bytes, impurity->name.text);
        hex_snapshot_put_number(bytes, (uint64_t)impurity->missing);
        hex_snapshot_put_number(bytes, impurity->missing ? impurity->color : 0);
    }
    put_list(bytes, registry->tags, registry->tag_count);
    put_list(bytes, registry->counters, registry->counter_count);
}

static void take_look(hex_cursor *cursor, hex_block_record *block) {
    hex_properties *own = &block->properties;
    hex_cell fresh = hex_cell_from_bits(own->fresh_);
    block->shown_phase = hex_cursor_within(cursor, HEX_SOLID, HEX_GAS);
    own->density = hex_cursor_within(cursor, 0, INT32_MAX);
    own->color = (uint32_t)hex_cursor_within(cursor, 0, 0xffffff);
    own->opacity = hex_cursor_within(cursor, 0, HEX_ONE);
    own->glow = hex_cursor_within(cursor, 0, HEX_ONE);
    fresh.heat = (int8_t)hex_cursor_within(cursor, 0, HEX_MAX_HEAT);
    fresh.state = (uint8_t)hex_cursor_within(cursor, 0, UINT8_MAX);
    own->fresh_ = hex_cell_bits(fresh);
    hex_block_abandon(block);
}

static bool take_block(hex_cursor *cursor, hex_registry *registry, int32_t id) {
    const hex_block block = {.name = hex_cursor_text(cursor), .id = id};
    if (!block.name[0]) return true;
    hex_error unused;
    int32_t given = 0;
    if (!hex_registry_define_block(registry, &block, &given, &unused) || given != id) return false;
    if (hex_cursor_within(cursor, 0, 1)) take_look(cursor, &registry->blocks[id]);
    return true;
}

static bool take_impurity(hex_cursor *cursor, hex_registry *registry, int32_t id) {
    const char *name = hex_cursor_text(cursor);
    hex_impurity_record record = {0};
    record.missing = hex_cursor_within(cursor, 0, 1);
    record.color = (uint32_t)hex_cursor_within(cursor, 0, 0xffffff);
    if (!name[0]) return true;
    hex_error unused;
    if (!hex_name_init(&record.name, name, &unused) || hex_registry_impurity(registry, record.name.text)) return false;
    record.name_hash = hex_name_hash(record.name.text);
    registry->impurities[id] = record;
    return true;
}

typedef bool name_adder(hex_registry *registry, const char *name, int32_t *id, hex_error *error);

static bool take_list(hex_cursor *cursor, hex_registry *registry, name_adder *add, int32_t most) {
    hex_error unused;
    int32_t id = 0;
    for (int32_t left = hex_cursor_within(cursor, 0, most); left; left--)
        if (!add(registry, hex_cursor_text(cursor), &id, &unused)) return false;
    return true;
}

hex_registry *hex_read_registry(hex_cursor *cursor) {
    hex_registry *registry = hex_registry_create();
    const int32_t count = hex_cursor_within(cursor, 0, HEX_NO_BLOCK);
    bool sound = true;
    for (int32_t id = HEX_AIR + 1; sound && id < count; id++)
        sound = id == HEX_OUTSIDE || take_block(cursor, registry, id);
    for (int32_t id = 1; sound && id <= HEX_MAX_IMPURITIES; id++) sound = take_impurity(cursor, registry, id);
    cursor->overrun |= !(sound && take_list(cursor, registry, hex_registry_tag, HEX_MAX_TAGS) &&
                         take_list(cursor, registry, hex_registry_counter, HEX_MAX_COUNTERS));
    return registry;
}
