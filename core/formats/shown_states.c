/* Lists the states in which a world's cells look otherwise than their blocks. */
#include "formats/export.h"

uint8_t hex_shown_state(const hex_world *world, hex_point at, uint16_t block) {
    const hex_block_record *record = &world->registry->blocks[block];
    if (!hex_goes_by_state(&record->looks)) return 0;
    const uint8_t state = (uint8_t)(hex_world_get(world, at).state & ~record->looks.ignored);
    /* All states past the last stop look alike. */
    const hex_gradient *colors = &record->looks.colors, *glows = &record->looks.glows;
    const int last = HEX_MAX(colors->count ? colors->states[colors->count - 1] : 0,
                             glows->count ? glows->states[glows->count - 1] : 0);
    return (uint8_t)HEX_MIN(state, last);
}

hex_state_set *hex_find_shown_states(const hex_world *world) {
    const hex_registry *registry = world->registry;
    hex_state_set *sets = hex_new((size_t)registry->block_count, sizeof *sets);
    for (int32_t chunk = 0; registry->has_looks && chunk < world->grid.count; chunk++) {
        const int32_t only = hex_world_only_block(world, chunk);
        if (only >= 0 && !hex_goes_by_state(&registry->blocks[only].looks)) continue;
        const hex_point origin = hex_grid_origin(&world->grid, chunk);
        for (int cell = 0; cell < CHUNK_CELLS; cell++) {
            const hex_point by = hex_cell_place(cell), at = {origin.x + by.x, origin.y + by.y, origin.z + by.z};
            const uint16_t block = hex_shown_block(world, at);
            if (block != HEX_AIR) sets[block][hex_shown_state(world, at, block)] = true;
        }
    }
    return sets;
}
