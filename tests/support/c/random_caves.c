/* Makes random worlds of liquids, and sets them going. */
#include "random_caves.h"

static void ooze(hex_site *site) { hex_ooze(site, 1); }

static void show_stress(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    int shown = hex_stress(site, HEX_UP) + hex_stress(site, hex_side(0));
    if (here.state == shown) return;
    here.state = (uint8_t)shown;
    hex_set(site, HEX_HERE, here);
}

hex_sim *start_liquids(hex_world *world, const hex_engine *engine) {
    hex_sim *sim = hex_sim_create(world, engine);
    hex_rules rules = {0};
    add_rule(&rules, WATER, ooze)->requests.levels = true;
    add_rule(&rules, OIL, ooze)->requests.levels = true;
    add_rule(&rules, BRINE, ooze)->requests.levels = true;
    add_rule(&rules, GAUGE, show_stress);
    hex_sim_set_rules(sim, &rules);
    return sim;
}

void paint_box(hex_world *world, uint64_t *sequence, hex_point most, int block) {
    hex_point from = pick_point(sequence, world->grid.size), size = pick_point(sequence, most);
    FOR_CELLS (step, ((hex_point){size.x + 1, size.y + 1, size.z + 1})) {
        hex_point at = {from.x + step.x, from.y + step.y, from.z + step.z};
        hex_cell cell = fresh(world, block);
        cell.impurity = block == WATER && size.x % 2;
        cell.ratio = cell.impurity;
        if (hex_grid_holds(&world->grid, at)) hex_world_set(world, at, cell);
    }
}

int pick_fill(uint64_t *sequence) {
    static const int blocks[] = {STONE, STONE,   STONE,   STONE, STONE, WATER, WATER,
                                 WATER, HEX_AIR, HEX_AIR, OIL,   BRINE, GAUGE, MIST};
    return blocks[pick(sequence, HEX_COUNT(blocks))];
}

hex_world *world_with_liquids(hex_point size, uint64_t seed) {
    static const hex_block blocks[] = {{.name = "oil", .id = OIL, .phase = HEX_LIQUID, .density = 800},
                                       {.name = "brine", .id = BRINE, .phase = HEX_LIQUID, .density = 1300},
                                       {.name = "gauge", .id = GAUGE},
                                       {.name = "mist", .id = MIST, .phase = HEX_GAS}};
    hex_world *world = test_world(size, seed);
    hex_error error;
    int32_t id = 0;
    for (size_t i = 0; i < HEX_COUNT(blocks); i++)
        assert_true(hex_registry_define_block(world->registry, &blocks[i], &id, &error));
    return world;
}

hex_world *random_caves(uint64_t seed) {
    uint64_t sequence = seed;
    hex_point size = seed % 2 ? (hex_point){35, 18, 18} : (hex_point){67, 20, 35};
    hex_world *world = world_with_liquids(size, seed);
    FOR_CELLS (at, size) put(world, at, seed % 2 && pick(&sequence, 4) ? pick_fill(&sequence) : STONE);
    for (int i = 0; seed % 2 == 0 && i < 300; i++) {
        const hex_point shapes[] = {{40, 2, 2}, {2, 16, 2}, {2, 2, 24}, {10, 6, 8}};
        paint_box(world, &sequence, shapes[i % 4], pick_fill(&sequence));
    }
    return world;
}

void disturb(hex_world *world) {
    uint64_t sequence = world->seed * 1000 + world->tick;
    if (world->tick % 4 == 3) paint_box(world, &sequence, (hex_point){12, 12, 12}, pick_fill(&sequence));
}
