/* Hands what has changed to each field, and advances them in order. */
#include "fields/levelling/levelling.h"

enum {
    BLOCK_PLANES = 1 << HEX_PLANE_BLOCK | 1 << HEX_PLANE_BLOCK_HIGH,
    SPREAD_PLANES = 1 << HEX_PLANE_HEAT | 1 << HEX_PLANE_IMPURITY
};

hex_fields *hex_fields_create(hex_world *world) {
    const size_t chunks = (size_t)world->grid.count;
    hex_fields *fields = hex_new(1, sizeof *fields);
    fields->world = world;
    fields->layers = hex_new(chunks, sizeof *fields->layers);
    fields->visited = hex_new(chunks, sizeof *fields->visited);
    fields->written = hex_new(chunks + 1, sizeof(const hex_mask *));
    hex_worklist_init(&fields->awake, world->grid.count);
    hex_read_traits(fields);
    return fields;
}

void hex_fields_destroy(hex_fields *fields) {
    if (!fields) return;
    hex_leveller_destroy(fields->leveller);
    hex_components_destroy(fields->components);
    hex_hire_spreaders(fields, 0);
    free(fields->results.items);
    free(fields->awake.chunks);
    free(fields->visited);
    free(fields->layers);
    free(fields->written);
    free(fields->writes.items);
    free(fields);
}

void hex_fields_set_engine(hex_fields *fields, hex_pool *pool, hex_field_code *code) {
    fields->pool = pool;
    fields->passes = code();
    hex_hire_spreaders(fields, hex_pool_size(pool));
    hex_leveller_destroy(fields->leveller);
    fields->leveller = hex_leveller_create(fields);
}

void hex_fields_set_blocks(hex_fields *fields, const bool *levelled) {
    hex_read_traits(fields);
    hex_components_destroy(fields->components);
    fields->components = hex_components_create(fields->world, levelled);
    hex_fields_wake_all(fields);
}

static void note_blocks(hex_fields *fields, int32_t chunk) {
    if (fields->components) hex_components_note(fields->components, chunk, BOTH_PHASES);
}

void hex_fields_wake_all(hex_fields *fields) {
    for (int32_t chunk = 0; chunk < fields->world->grid.count; chunk++) {
        hex_wake_layers(fields, chunk, NULL, 0);
        note_blocks(fields, chunk);
    }
}

/* The components are brought up to date as after any edit, and so keep their memory. */
void hex_fields_restart(hex_fields *fields, hex_world *world) {
    fields->world = world;
    if (fields->components) fields->components->world = world;
    atomic_store(&fields->had_work, false);
    hex_fields_wake_all(fields);
}

static uint32_t phase_set_of(uint16_t fluid) { return fluid == WALL ? 0 : fluid == HEX_AIR ? 1 << GAS : 1 << LIQUID; }

void hex_fields_note_cell(hex_fields *fields, hex_point at, uint16_t old_block, uint16_t new_block, uint32_t near) {
    const int32_t chunk = hex_grid_chunk_of(&fields->world->grid, at);
    hex_wake_layer_set(fields, chunk, 1U << at.y % CHUNK_Y, near);
    if (!fields->components) return;
    const uint16_t was = fields->components->fluids[old_block], is = fields->components->fluids[new_block];
    if (was != is) hex_components_note(fields->components, chunk, phase_set_of(was) | phase_set_of(is));
}

void hex_fields_note_edit(hex_fields *fields, int32_t chunk) {
    hex_wake_layers(fields, chunk, NULL, ALL_AROUND);
    note_blocks(fields, chunk);
}

void hex_fields_note_writes(hex_fields *fields, const int32_t around[AROUND], const hex_mask *cells, uint32_t planes,
                            uint32_t near) {
    const int32_t chunk = around[AROUND_SELF];
    if (planes & BLOCK_PLANES) note_blocks(fields, chunk);
    const bool blocks_matter = fields->traits.any_held || atomic_load_explicit(&fields->had_work, memory_order_relaxed);
    const bool wakes = planes & SPREAD_PLANES || (planes & BLOCK_PLANES && blocks_matter);
    if (!wakes && !fields->components) return;
    fields->written[chunk] = cells;
    *HEX_PUSH(fields->writes) = (hex_written){chunk, wakes ? near | 1U << AROUND_SELF : 0};
}

/* What trades and inputs have changed, the rules will mostly change again before the links are needed. */
void hex_fields_prepare(hex_fields *fields) {
    if (fields->components) hex_update_liquids(fields);
}

void hex_fields_link(hex_fields *fields) {
    if (fields->components) hex_update_links(fields, fields->world->tick % CYCLE_PERIOD == 0);
}

int hex_fields_stress(const hex_fields *fields, hex_point at) {
    const hex_world *world = fields->world;
    if (!hex_grid_holds(&world->grid, at)) return 0;
    const int32_t chunk = hex_grid_chunk_of(&world->grid, at);
    const int cell = hex_wrapped_index(at);
    const hex_label_map *liquid = fields->components ? &fields->components->by_chunk[chunk].maps[LIQUID] : NULL;
    if (!liquid || !hex_map_has(liquid, cell))
        return hex_chunk_byte(hex_world_chunk(world, chunk), HEX_PLANE_STRESS, cell);
    const hex_local_component *local = hex_local_at(liquid, cell);
    return local ? HEX_MIN(hex_surface_height(fields->components, local) - at.y, HEX_MAX_STRESS) : 0;
}

uint64_t hex_fields_stress_stamp(const hex_fields *fields, int32_t chunk) {
    const hex_components *components = fields->components;
    if (!components) return 0;
    int32_t around[AROUND];
    uint64_t stamp = 0;
    hex_grid_around(&fields->world->grid, chunk, around);
    for (int which = 0; which < AROUND; which++) {
        if (around[which] < 0) continue;
        const hex_label_map *map = &components->by_chunk[around[which]].maps[LIQUID];
        stamp = hex_mix(stamp, (uint64_t)map->version << 32 |
                                   (uint32_t)(map->main.component ? hex_component_top(map->main.component) : 0));
        /* The top of a local component that has no border edge changes only with the version. */
        for (size_t i = 0; i < map->edges.count; i++)
            if (map->edges.items[i].own)
                stamp = hex_mix(
                    stamp, (uint64_t)hex_component_top(map->minors->locals[map->edges.items[i].own - 1].component));
    }
    return stamp;
}

bool hex_fields_can_move(hex_fields *fields) {
    if (hex_can_spread(fields)) return true;
    if (!fields->components) return false;
    hex_update_links(fields, true);
    return hex_can_level(fields->leveller);
}

static void wake_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_fields *fields = context;
    const hex_written write = fields->writes.items[item];
    if (write.near) hex_wake_layers(fields, write.chunk, fields->written[write.chunk], write.near);
}

void hex_fields_level(hex_fields *fields, hex_waker *wake, void *context) {
    fields->wake = wake;
    fields->context = context;
    hex_pool_run(fields->pool, fields->writes.count, wake_job, fields);
    if (fields->components) hex_level(fields->leveller);
    while (fields->writes.count) fields->written[fields->writes.items[--fields->writes.count].chunk] = NULL;
}

void hex_fields_spread(hex_fields *fields) { hex_spread_all(fields); }
