/* Finds what each cell does to light: how much it takes, and how much it gives. */
#include "fields/light/light.h"

static uint8_t optics_of(int32_t opacity, int32_t glow) {
    const int loss = opacity >= HEX_ONE ? OPAQUE : opacity > HEX_ONE / 2 ? 2 : opacity > 0;
    return (uint8_t)(loss | hex_glow_level(glow) << 4);
}

void hex_tabulate_optics(hex_light_state *light) {
    const hex_registry *registry = light->fields->world->registry;
    light->block_count = registry->block_count;
    light->optics = hex_new((size_t)light->block_count, 1);
    light->by_state = hex_new((size_t)light->block_count, sizeof *light->by_state);
    light->planes = HEX_BLOCK_PLANES;
    for (int32_t id = 0; id < light->block_count; id++) {
        const hex_block_record *block = &registry->blocks[id];
        light->optics[id] = optics_of(block->properties.opacity, block->properties.glow);
        if (!block->looks.glows.count) continue;
        light->planes |= 1 << HEX_PLANE_STATE;
        light->by_state[id] = hex_new(UINT8_MAX + 1, 1);
        for (int state = 0; state <= UINT8_MAX; state++)
            light->by_state[id][state] = optics_of(
                block->properties.opacity, hex_glow_in_state(&block->looks, block->properties.glow, (uint8_t)state));
    }
}

static uint8_t optics_at(const hex_light_state *light, const hex_chunk *cells, int index) {
    const uint16_t block = hex_chunk_block(cells, index);
    const uint8_t *by_state = light->by_state[block];
    return by_state ? by_state[hex_chunk_byte(cells, HEX_PLANE_STATE, index)] : light->optics[block];
}

static void scan_row(hex_light_state *light, hex_light_chunk *chunk, const hex_chunk *cells, int row, uint32_t lanes) {
    hex_light_plane *plane = &chunk->optics;
    bool differs = false;
    FOR_BITS (x, lanes) {
        const uint32_t index = (uint32_t)row * CHUNK_X + x;
        const uint8_t optics = optics_at(light, cells, (int)index);
        if (optics == plane->bytes[index & plane->mask]) continue;
        hex_open_light_plane(plane)[index] = optics;
        differs = true;
    }
    if (differs) hex_doubt_rows(light, chunk, row / CHUNK_Z, 1U << row % CHUNK_Z);
}

/* The optics of all a chunk's cells, or -1 if they may differ. */
static int only_optics(const hex_light_state *light, int32_t index) {
    const hex_world *world = light->fields->world;
    const int32_t block = hex_world_only_block(world, index);
    if (block < 0 || !light->by_state[block]) return block < 0 ? -1 : light->optics[block];
    const int state = hex_world_only_byte(world, index, HEX_PLANE_STATE);
    return state < 0 ? -1 : light->by_state[block][state];
}

void hex_scan_optics(hex_light_state *light, hex_light_chunk *chunk, const hex_mask *cells) {
    const int only = chunk->optics.mask ? -1 : only_optics(light, chunk->index);
    if (only >= 0) {
        for (int y = 0; only != chunk->optics.row[0] && y < CHUNK_Y; y++) hex_doubt_rows(light, chunk, y, UINT16_MAX);
        hex_fill_light_plane(&chunk->optics, (uint8_t)only);
        return;
    }
    const hex_chunk *stored = hex_world_peek(light->fields->world, chunk->index, light->peek);
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (!cells || cells->rows[row]) scan_row(light, chunk, stored, row, cells ? cells->rows[row] : UINT32_MAX);
}
