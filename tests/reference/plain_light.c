/* Light, said plainly: every cell is looked at, again and again, until none gets brighter. */
#include "plain_stepper.h"

static int own_glow(const plain_world *plain, hex_cell cell) {
    const hex_block_record *block = &plain->registry->blocks[cell.block];
    return (hex_glow_in_state(&block->looks, block->properties.glow, cell.state) * 15 + HEX_ONE / 2) / HEX_ONE;
}

static plain_lights *lights_at(const plain_world *plain, hex_point at) {
    return &plain->lights[plain_cell(plain, at) - plain->cells];
}

static plain_lights passed_by(const plain_world *plain, hex_point at) {
    if (!hex_grid_holds(&plain->grid, at)) return (plain_lights){0};
    const hex_cell cell = plain_get(plain, at, HEX_HERE);
    const int32_t opacity = plain->registry->blocks[cell.block].properties.opacity;
    const int loss = opacity == HEX_ONE ? 15 : (2 * opacity + HEX_ONE - 1) / HEX_ONE;
    const plain_lights own = *lights_at(plain, at);
    return (plain_lights){own.sky - loss, HEX_MAX(own.glow - loss, own_glow(plain, cell))};
}

void plain_shine(plain_world *plain) {
    free(plain->lights);
    plain->lights = hex_new(plain->count, sizeof *plain->lights);
    for (bool brighter = true; brighter;) {
        brighter = false;
        FOR_CELLS (turned, plain->grid.size) {
            const hex_point at = {turned.x, plain->grid.size.y - 1 - turned.y, turned.z};
            plain_lights most = {turned.y ? 0 : 15, own_glow(plain, plain_get(plain, at, HEX_HERE))};
            for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
                const plain_lights from = passed_by(plain, hex_point_plus(at, hex_toward(way)));
                most.sky = HEX_MAX(most.sky, from.sky - (way != HEX_TO_UP));
                most.glow = HEX_MAX(most.glow, from.glow - 1);
            }
            brighter |= memcmp(&most, lights_at(plain, at), sizeof most) != 0;
            *lights_at(plain, at) = most;
        }
    }
}

int plain_light(const plain_world *plain, hex_point at) {
    const int daylight = hex_daylight(hex_hour_at(plain->registry->physics.day, plain->tick));
    if (at.y >= plain->grid.size.y) return daylight;
    const plain_lights own = *lights_at(plain, at);
    return HEX_MAX((own.sky * daylight + 7) / 15, own.glow);
}
