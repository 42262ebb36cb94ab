/* Gives the light at a cell, and has it worked out if no one has asked for that chunk before. */
#include "fields/light/light.h"

static hex_light_state *asked_state(const hex_fields *fields) {
    hex_light_state *light = hex_field_state(fields, &hex_light_field);
    if (!atomic_load_explicit(&light->is_asked, memory_order_relaxed))
        atomic_store_explicit(&light->is_asked, true, memory_order_relaxed);
    return light;
}

static const hex_light_plane *received_near(hex_light_state *light, hex_point at) {
    const int32_t index = hex_grid_chunk_of(&light->fields->world->grid, at);
    const hex_light_chunk *chunk = atomic_load_explicit(&light->exact[index], memory_order_acquire);
    return &(chunk ? chunk : hex_light_up(light, index))->received;
}

/* Over the world is the open sky, and beside and under it is dark. */
static uint8_t byte_at(hex_light_state *light, hex_point at) {
    const hex_grid *grid = &light->fields->world->grid;
    if (!hex_grid_holds(grid, at)) return at.y >= grid->size.y ? OPEN_SKY : 0;
    const hex_light_plane *plane = received_near(light, at);
    return plane->bytes[(uint32_t)hex_wrapped_index(at) & plane->mask];
}

static uint8_t level_of(const hex_light_state *light, uint8_t byte) {
    return (uint8_t)HEX_MAX(((byte & 15) * light->daylight + HEX_MAX_LIGHT / 2) / HEX_MAX_LIGHT, byte >> 4);
}

int hex_light_at(const hex_fields *fields, hex_point at) {
    hex_light_state *light = asked_state(fields);
    return level_of(light, byte_at(light, at));
}

void hex_light_of_row(const hex_fields *fields, hex_point first, uint32_t lanes, uint8_t *levels) {
    hex_light_state *light = asked_state(fields);
    const hex_grid *grid = &fields->world->grid;
    while (lanes) {
        const int lane = __builtin_ctz(lanes);
        const hex_point at = {first.x + lane, first.y, first.z};
        if (!hex_grid_holds(grid, at)) {
            levels[lane] = level_of(light, byte_at(light, at));
            lanes &= lanes - 1;
            continue;
        }
        /* All the lanes that lie in this chunk, and in the world. */
        const int end = lane + HEX_MIN(CHUNK_X - at.x % CHUNK_X, grid->size.x - at.x);
        const uint32_t run = end < CHUNK_X ? lanes & ((1U << end) - 1) : lanes;
        const hex_light_plane *plane = received_near(light, at);
        const uint8_t *bytes = plane->bytes + ((uint32_t)hex_wrapped_index(at) & plane->mask);
        FOR_BITS (x, run) levels[x] = level_of(light, bytes[(int)x - lane]);
        lanes ^= run;
    }
}

uint64_t hex_light_stamp(const hex_fields *fields, int32_t chunk) {
    const hex_light_state *light = asked_state(fields);
    return (uint64_t)light->stamps[chunk] << 4 | (uint64_t)light->daylight;
}
