/* Makes a trial's blocks and cells. */
#include <stdio.h>

#include "grid/surface.h"
#include "trial.h"

#define PICK(sequence, ...) ((const int32_t[]){__VA_ARGS__}[pick(sequence, HEX_COUNT(((int32_t[]){__VA_ARGS__})))])

static double pick_rate(uint64_t *sequence) { return pick(sequence, 4) ? (1 + pick(sequence, 64)) / 64.0 : HEX_ZERO; }

/* Where fields move they wake every cell, so in most worlds none does. */
static hex_block pick_definition(uint64_t *sequence, bool inert) {
    hex_block block = {.conductivity = HEX_ZERO, .cooling = HEX_ZERO};
    block.phase = pick(sequence, 3);
    block.density = PICK(sequence, HEX_ZERO, 1, 255, 256, 1000, 1000, 2000, 70000, 1000000);
    block.opacity = pick_rate(sequence);
    block.fluidity = pick_rate(sequence);
    block.glow = pick(sequence, 3) / 2.0;
    block.heat = pick(sequence, 2) ? 0 : pick(sequence, HEX_MAX_HEAT + 1);
    block.state = pick(sequence, 2) ? 0 : pick(sequence, 256);
    block.cold_at = pick(sequence, 20);
    block.hot_at = 20 + pick(sequence, 44);
    if (inert) return block;
    block.conductivity = pick_rate(sequence);
    block.cooling = pick_rate(sequence);
    block.holds_heat = pick(sequence, 6) == 0;
    return block;
}

static void define_blocks(trial *setup, uint64_t *sequence, hex_registry *registry, bool inert) {
    const int most_id = PICK(sequence, 15, 15, 15, 40, 40, 254, 254, 300);
    setup->block_count = most_id > 40 && pick(sequence, 3) == 0 ? MOST_TRIAL_BLOCKS : 3 + pick(sequence, 8);
    for (int i = 0; i < setup->block_count; i++) {
        hex_block block = pick_definition(sequence, inert);
        char name[24], into[16];
        snprintf(name, sizeof name, "block%d", i);
        snprintf(into, sizeof into, "block%d", pick(sequence, setup->block_count));
        block.name = i ? name : "air";
        block.hot_into = into;
        if (i == 0) block.phase = HEX_GAS;
        while (i && hex_registry_has_block(registry, (uint32_t)block.id))
            block.id = most_id > 255 && i == 2 ? 256 + pick(sequence, 600) : pick(sequence, most_id + 1);
        hex_error error;
        int32_t id = 0;
        if (!hex_registry_define_block(registry, &block, &id, &error)) fail_msg("%s", error.text);
        setup->blocks[i] = (uint16_t)id;
        for (int tag = 0; tag < TRIAL_TAGS; tag++)
            registry->blocks[id].tags[tag] =
                tag < 2 ? pick(sequence, 3 + 7 * tag) : PICK(sequence, 0, 1, -1, 127, 128, 256, -300, 70000, INT32_MIN);
    }
    hex_registry_link(registry);
}

static hex_registry *pick_registry(trial *setup, uint64_t *sequence) {
    hex_registry *registry = hex_registry_create();
    const bool inert = pick(sequence, 5) > 0;
    setup->impurity_count = PICK(sequence, 0, 2, HEX_MAX_IMPURITIES, HEX_MAX_IMPURITIES, HEX_MAX_IMPURITIES);
    for (int i = 0; i < HEX_MAX_IMPURITIES; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        const hex_impurity impurity = {.name = name, .spread = inert ? HEX_ZERO : 0.5};
        hex_error error;
        int32_t id = 0;
        if (i < setup->impurity_count) assert_true(hex_registry_define_impurity(registry, &impurity, &id, &error));
        if (i < TRIAL_TAGS) assert_true(hex_registry_tag(registry, name, &id, &error));
        if (i < TRIAL_COUNTERS) assert_true(hex_registry_counter(registry, name, &id, &error));
    }
    define_blocks(setup, sequence, registry, inert);
    setup->common_count = pick(sequence, 4) ? 2 + pick(sequence, 2) : setup->block_count;
    return registry;
}

/* Most sizes cross a border between chunks, along one axis or along all. */
static hex_point pick_size(uint64_t *sequence) {
    const hex_point more = pick_point(sequence, (hex_point){8, 4, 4});
    switch (pick(sequence, 12)) {
    case 0: return (hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z};
    case 1: return (hex_point){CHUNK_X + 1 + more.x, CHUNK_Y + 1 + more.y, CHUNK_Z + 1 + more.z};
    case 2: return (hex_point){1 + more.x, CHUNK_Y + 1 + more.y, CHUNK_Z + 1 + more.z};
    case 3: return (hex_point){CHUNK_X + 1 + more.x, 2 + more.y, CHUNK_Z + more.z};
    case 4: return (hex_point){CHUNK_X + more.x, CHUNK_Y + 1 + more.y, 2 + more.z};
    case 5: return (hex_point){2 * CHUNK_X + more.x, 3 + more.y, 3 + more.z};
    default: return (hex_point){CHUNK_X - 3 + more.x, 3 + more.y, 4 + more.z};
    }
}

/* `varied` is the set of planes in which it may differ from a fresh cell. */
static hex_cell pick_cell(const trial *setup, uint64_t *sequence, hex_cell cell, int varied) {
    if (varied >> HEX_PLANE_STATE & 1) cell.state = (uint8_t)pick(sequence, pick(sequence, 3) ? 256 : 4);
    if (varied >> HEX_PLANE_HEAT & 1) cell.heat = (int8_t)pick(sequence, HEX_MAX_HEAT + 1);
    if (varied >> HEX_PLANE_STRESS & 1) cell.stress = (int8_t)pick(sequence, HEX_MAX_STRESS + 1);
    if (varied >> HEX_PLANE_DIRECTION & 1) cell.direction = (uint8_t)pick(sequence, HEX_TO_DOWN + 1);
    if (varied >> HEX_PLANE_IMPURITY & 1) cell.impurity = pick(sequence, setup->impurity_count + 1) & 15;
    if (cell.impurity) cell.ratio = (1 + pick(sequence, HEX_MAX_RATIO)) & 15;
    return cell;
}

/* Noise of some density in air, or in layers, which make deep bodies of liquid. */
static void fill(const trial *setup, uint64_t *sequence, hex_world *world) {
    const int sparseness = PICK(sequence, 1, 1, 1, 2, 10, 60), thickness = PICK(sequence, 0, 0, 3, 7, 99);
    const int often = pick(sequence, 256), varied = pick(sequence, 2) ? 255 : often | pick(sequence, 256);
    FOR_CELLS (at, world->grid.size) {
        const bool noise = pick(sequence, thickness ? 8 * sparseness : sparseness) == 0;
        if (!noise && !thickness) continue;
        const int choices = pick(sequence, 16) ? setup->common_count : setup->block_count;
        const int block = setup->blocks[noise ? pick(sequence, choices) : (1 + at.y / thickness) % setup->common_count];
        hex_chunk_set(hex_world_open_chunk(world, hex_grid_chunk_of(&world->grid, at)), hex_wrapped_index(at),
                      hex_cell_bits(pick_cell(setup, sequence, fresh(world, block), varied)));
    }
    for (int32_t chunk = 0; chunk < world->grid.count; chunk++) hex_world_note_edit(world, chunk, 0);
}

/* Records with any current, in and near their places. */
static void stir(const trial *setup, uint64_t *sequence, hex_world *world) {
    FOR_CELLS (at, world->grid.size) {
        if (pick(sequence, 3)) continue;
        const int liquid = pick(sequence, 4)
                               ? hex_world_get(world, hex_point_plus(at, -pick(sequence, 2) * HEX_UP)).block
                               : setup->blocks[pick(sequence, setup->common_count)];
        const hex_block_record *block = &world->registry->blocks[liquid];
        if (block->properties.phase != HEX_LIQUID) continue;
        hex_chunk *chunk = hex_world_open_chunk(world, hex_grid_chunk_of(&world->grid, at));
        hex_chunk_open_plane(chunk, HEX_PLANE_LIQUID)[hex_wrapped_index(at)] =
            hex_liquid_mark(block->name_hash) | HEX_COLUMN_MOVES;
        for (int plane = HEX_PLANE_FLOW_0; plane <= HEX_PLANE_FLOW_1; plane++)
            hex_chunk_open_plane(chunk, plane)[hex_wrapped_index(at)] = (uint8_t)pick(sequence, 256);
    }
}

hex_world *trial_world(trial *setup) {
    uint64_t sequence = setup->seed;
    hex_grid grid;
    assert_true(hex_grid_init(&grid, pick_size(&sequence)));
    hex_world *world = hex_world_create(&grid, setup->seed, pick_registry(setup, &sequence));
    world->tick = (uint64_t)pick(&sequence, 1000) << PICK(&sequence, 0, 0, 0, 23, 40);
    fill(setup, &sequence, world);
    if (pick(&sequence, 2)) stir(setup, &sequence, world);
    hex_point observer = pick_point(&sequence, grid.size);
    const hex_rings rings = {.enabled = pick(&sequence, 10) == 0, .width = 1, .slowdown = 2, .slowest = 4};
    hex_world_focus(world, &rings, &(hex_points){&observer, 1, 1});
    return world;
}
