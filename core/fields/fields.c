/* Hands what has changed to each field, and advances them in order. */
#include "fields/levelling.h"

enum {
    BLOCK_PLANES = 1 << HEX_PLANE_BLOCK | 1 << HEX_PLANE_BLOCK_HIGH,
    SPREAD_PLANES = BLOCK_PLANES | 1 << HEX_PLANE_HEAT | 1 << HEX_PLANE_IMPURITY
};

hex_fields *hex_fields_create(hex_world *world) {
    hex_fields *fields = hex_new(1, sizeof *fields);
    fields->world = world;
    fields->layers = hex_new((size_t)world->grid.count, sizeof *fields->layers);
    fields->written = hex_new((size_t)world->grid.count, sizeof(const hex_mask *));
    hex_read_traits(fields);
    return fields;
}

void hex_fields_destroy(hex_fields *fields) {
    if (!fields) return;
    hex_leveller_destroy(fields->leveller);
    hex_bodies_destroy(fields->bodies);
    hex_finish_spreading(fields);
    free(fields->uniforms);
    free(fields->layers);
    free(fields->written);
    free(fields->written_chunks.items);
    free(fields);
}

void hex_fields_set_engine(hex_fields *fields, hex_pool *pool, hex_spreader *spreader) {
    fields->pool = pool;
    fields->spreader = spreader;
    free(fields->uniforms);
    fields->uniforms = hex_new((size_t)hex_pool_size(pool), sizeof *fields->uniforms);
    hex_leveller_destroy(fields->leveller);
    fields->leveller = hex_leveller_create(fields);
}

void hex_fields_set_blocks(hex_fields *fields, const bool *levelled) {
    hex_read_traits(fields);
    hex_bodies_destroy(fields->bodies);
    fields->bodies = hex_bodies_create(fields->world, levelled);
    hex_fields_wake_all(fields);
}

void hex_fields_wake_all(hex_fields *fields) {
    for (int32_t chunk = 0; chunk < fields->world->grid.count; chunk++) {
        if (!fields->layers[chunk]) *HEX_PUSH(fields->awake) = chunk;
        fields->layers[chunk] = UINT16_MAX;
        if (fields->bodies) hex_bodies_note(fields->bodies, chunk);
    }
}

void hex_fields_note_edit(hex_fields *fields, int32_t chunk) {
    int32_t around[AROUND];
    hex_grid_around(&fields->world->grid, chunk, around);
    hex_wake_layers(fields, around, NULL, (1U << AROUND) - 1);
    if (fields->bodies) hex_bodies_note(fields->bodies, chunk);
}

void hex_fields_note_writes(hex_fields *fields, const int32_t around[AROUND], const hex_mask *cells, uint32_t planes,
                            uint32_t near) {
    int32_t chunk = around[AROUND_SELF];
    if (planes & SPREAD_PLANES) hex_wake_layers(fields, around, cells, near);
    if (!fields->bodies) return;
    if (planes & BLOCK_PLANES) hex_bodies_note(fields->bodies, chunk);
    fields->written[chunk] = cells;
    *HEX_PUSH(fields->written_chunks) = chunk;
}

void hex_fields_prepare(hex_fields *fields) {
    if (fields->bodies) hex_bodies_update(fields->bodies, fields->pool);
}

int hex_fields_stress(const hex_fields *fields, hex_point at) {
    const hex_world *world = fields->world;
    if (!hex_grid_holds(&world->grid, at)) return 0;
    int32_t chunk = hex_grid_chunk_of(&world->grid, at);
    int cell = hex_wrapped_index(at);
    if (!fields->bodies || !hex_is_liquid(fields->bodies->fluids[hex_chunk_block(hex_world_chunk(world, chunk), cell)]))
        return hex_chunk_byte(hex_world_chunk(world, chunk), HEX_PLANE_STRESS, cell);
    const hex_map *map = &fields->bodies->maps[chunk];
    int32_t depth = hex_body_top(map->pieces[hex_label_at(map->runs, cell)].body) - at.y;
    return HEX_MIN(depth, HEX_MAX_STRESS);
}

uint64_t hex_fields_stress_stamp(const hex_fields *fields, int32_t chunk) {
    int32_t around[AROUND];
    uint64_t stamp = 0;
    hex_grid_around(&fields->world->grid, chunk, around);
    for (int which = 0; fields->bodies && which < AROUND; which++) {
        if (around[which] < 0) continue;
        const hex_map *map = &fields->bodies->maps[around[which]];
        stamp = hex_mix(stamp, map->version);
        for (uint32_t i = 0; i < map->piece_count; i++)
            if (hex_is_liquid(map->pieces[i].fluid))
                stamp = hex_mix(stamp, (uint64_t)hex_body_top(map->pieces[i].body));
    }
    return stamp;
}

bool hex_fields_can_move(hex_fields *fields) {
    return hex_can_spread(fields) || (fields->bodies && hex_can_level(fields->leveller));
}

void hex_fields_level(hex_fields *fields, hex_waker *wake, void *context) {
    fields->wake = wake;
    fields->context = context;
    if (fields->bodies) hex_level(fields->leveller);
    while (fields->written_chunks.count)
        fields->written[fields->written_chunks.items[--fields->written_chunks.count]] = NULL;
}

void hex_fields_spread(hex_fields *fields) { hex_spread_all(fields); }
