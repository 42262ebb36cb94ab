/* Works out a liquid's stress when it is asked for, so that a drip does not rewrite a lake. */
#include "fields/components/stress.h"

#include "base/mix.h"
#include "fields/components/components.h"

int hex_stress_at(const hex_fields *fields, hex_point at) {
    const hex_world *world = fields->world;
    if (!hex_grid_holds(&world->grid, at)) return 0;
    const hex_components *components = hex_field_state(fields, &hex_components_field);
    const int32_t chunk = hex_grid_chunk_of(&world->grid, at);
    const int cell = hex_wrapped_index(at);
    const hex_label_map *liquid = components ? &components->by_chunk[chunk].maps[LIQUID] : NULL;
    if (!liquid || !hex_map_has(liquid, cell))
        return hex_chunk_byte(hex_world_chunk(world, chunk), HEX_PLANE_STRESS, cell);
    const hex_local_component *local = hex_local_at(liquid, cell);
    return local ? HEX_MIN(hex_surface_height(components, local) - at.y, HEX_MAX_STRESS) : 0;
}

uint64_t hex_stress_stamp(const hex_fields *fields, int32_t chunk) {
    const hex_components *components = hex_field_state(fields, &hex_components_field);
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
