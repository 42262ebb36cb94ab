/* The searches by rows find what a plain one does, and pieces and vessels move the same whatever has slept. */
#include "fields/regions/searches.h"
#include "random_caves.h"

enum { RAFT = 60, ANVIL = 900, GRAIN = 61, FUMES = 62, RAIL = 63, DIAL = 64, NOT_FOUND = -1 };

static bool is_stone(const hex_fields *fields, int32_t block) { return (void)fields, block == STONE; }

static size_t number_of(const hex_world *world, hex_point at) {
    const hex_point size = world->grid.size;
    return ((size_t)at.y * (size_t)size.z + (size_t)at.z) * (size_t)size.x + (size_t)at.x;
}

/* The steps through stone from a cell of it to each other, for the caller to free. */
static int *plain_distances(const hex_world *world, hex_point seed) {
    int *distances = hex_new(number_of(world, (hex_point){0, world->grid.size.y, 0}), sizeof *distances);
    FOR_CELLS (at, world->grid.size) distances[number_of(world, at)] = NOT_FOUND;
    hex_points queue = {0};
    *HEX_PUSH(queue) = seed;
    distances[number_of(world, seed)] = 0;
    for (size_t next = 0; next < queue.count; next++)
        FOR_DIRECTIONS (direction) {
            const hex_point from = queue.items[next], to = hex_point_plus(from, hex_toward(direction));
            if (block_at(world, to) != STONE || distances[number_of(world, to)] != NOT_FOUND) continue;
            distances[number_of(world, to)] = distances[number_of(world, from)] + 1;
            *HEX_PUSH(queue) = to;
        }
    free(queue.items);
    return distances;
}

static void assert_fill(hex_phase_map *map, hex_point seed, const int *distances) {
    const hex_world *world = map->fields->world;
    hex_sparse_mask visited;
    hex_segments stack = {0};
    hex_sparse_init(&visited, &world->grid);
    const hex_region_fill fill = {map, IS_SUBJECT, HEX_ALL_BOUNDS, HEX_TO_UP, &visited, &stack};
    hex_fill_from(&fill, seed);
    for (hex_segment segment; hex_fill_next(&fill, &segment);)
        FOR_DIRECTIONS (direction) {
            const uint32_t facing = hex_facing((hex_selection){map, IS_SUBJECT, NULL}, segment, direction);
            FOR_BITS (x, segment.cells) {
                const hex_point next = hex_point_plus(hex_segment_cell(segment, x), hex_toward(direction));
                assert_int_equal(facing >> x & 1, block_at(world, next) == STONE);
            }
        }
    FOR_CELLS (at, world->grid.size)
        assert_int_equal(hex_sparse_has(&visited, at), distances[number_of(world, at)] != NOT_FOUND);
    hex_sparse_finish(&visited);
    free(stack.items);
}

static void assert_layers(hex_phase_map *map, hex_point seed, const int *distances) {
    const hex_world *world = map->fields->world;
    hex_breadth_first search;
    hex_breadth_first_init(&search, &world->grid);
    const hex_segment first = hex_segment_of(seed);
    hex_search_from(&search, &first, 1);
    for (int layer = 1; hex_next_layer(&search, map, IS_SUBJECT); layer++)
        FOR_EACH (const hex_segment, segment, search.layer)
            FOR_BITS (x, segment->cells)
                assert_int_equal(distances[number_of(world, hex_segment_cell(*segment, x))], layer);
    FOR_CELLS (at, world->grid.size)
        assert_int_equal(hex_sparse_has(&search.visited, at), distances[number_of(world, at)] != NOT_FOUND);
    hex_breadth_first_finish(&search);
}

TEST(searches_by_rows_find_the_cells_that_a_plain_one_does) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t sequence = seed;
        hex_world *world = test_world((hex_point){67, 18, 19}, seed);
        FOR_CELLS (at, world->grid.size)
            if (pick(&sequence, 100) < 27 + 12 * (int)seed) put(world, at, STONE);
        const hex_point start = {31, 15, 15};
        put(world, start, STONE);
        hex_field_requests *requests = hex_new((size_t)world->registry->block_count, sizeof *requests);
        const hex_fields fields = {.world = world, .requests = requests};
        hex_phase_map map;
        assert_true(hex_phase_map_init(&map, &fields, is_stone, false));
        int *distances = plain_distances(world, start);
        assert_fill(&map, start, distances);
        assert_layers(&map, start, distances);
        hex_phase_map_finish(&map);
        free(distances);
        free(requests);
        hex_world_destroy(world);
    }
}

static void stay(hex_site *site) { (void)site; }
static void ooze(hex_site *site) { hex_ooze(site, 1); }

static void fall(hex_site *site) {
    if (!hex_fall(site, 1) && hex_gives_way(site, HEX_DOWN)) hex_swap(site, HEX_DOWN);
}

static void drive(hex_site *site) {
    HEX_FOR_WAYS (way, HEX_ANY_WAY)
        hex_push(site, hex_toward(way), HEX_TO_SIDE + hex_position(site).y % HEX_TO_DOWN, 3000, HEX_ONE / 4);
}

static void show_pressure(hex_site *site) {
    hex_cell here = hex_get(site, HEX_HERE);
    const uint8_t shown = (uint8_t)(hex_pressure(site, HEX_UP) >> 14);
    if (here.state == shown) return;
    here.state = shown;
    hex_set(site, HEX_HERE, here);
}

static hex_sim *start(hex_world *world, const hex_engine *engine) {
    hex_sim *sim = hex_sim_create(world, engine);
    hex_rules rules = {0};
    add_rule(&rules, WATER, ooze)->requests = (hex_field_requests){.levels = true, .flows = world->seed % 2};
    add_rule(&rules, OIL, ooze)->requests.levels = true;
    add_rule(&rules, RAFT, stay)->requests = (hex_field_requests){.solid = HEX_RIGID, .root_tag = 1};
    add_rule(&rules, ANVIL, stay)->requests.solid = HEX_RIGID;
    add_rule(&rules, GRAIN, fall)->requests.solid = world->seed / 2 % 2 ? HEX_COHESIVE : HEX_LOOSE;
    add_rule(&rules, RAIL, drive);
    add_rule(&rules, DIAL, show_pressure);
    hex_sim_set_rules(sim, &rules);
    return sim;
}

static int pick_block(uint64_t *sequence) {
    static const int blocks[] = {STONE, STONE, HEX_AIR, HEX_AIR, WATER, WATER, OIL, RAFT,
                                 RAFT,  RAFT,  ANVIL,   GRAIN,   FUMES, RAIL,  DIAL};
    return blocks[pick(sequence, HEX_COUNT(blocks))];
}

/* Rafts take root in the dials, and stone can burst. */
static hex_world *workshop(uint64_t seed) {
    static const hex_tag hard[] = {{"hardness", 1}};
    static const hex_block blocks[] = {{.name = "stone", .id = STONE, .tags = HEX_LIST(hard)},
                                       {.name = "raft", .id = RAFT, .density = 600},
                                       {.name = "anvil", .id = ANVIL, .density = 3000},
                                       {.name = "grain", .id = GRAIN},
                                       {.name = "fumes", .id = FUMES, .phase = HEX_GAS, .expansion = 6},
                                       {.name = "rail", .id = RAIL},
                                       {.name = "dial", .id = DIAL, .tags = HEX_LIST(hard)}};
    hex_world *world = world_with_liquids((hex_point){40, 22, 20}, seed);
    hex_error error;
    int32_t id = 0;
    for (size_t i = 0; i < HEX_COUNT(blocks); i++)
        assert_true(hex_registry_define_block(world->registry, &blocks[i], &id, &error));
    uint64_t sequence = seed;
    FOR_CELLS (at, world->grid.size)
        if (at.y < 8 || (at.y < 20 && seed % 3 == 0)) put(world, at, at.y < 8 ? WATER : at.y == 19 ? STONE : HEX_AIR);
    for (int i = 0; i < 90; i++) paint_box(world, &sequence, (hex_point){7, 4, 6}, pick_block(&sequence));
    return world;
}

/* The first hears of single cells, and the second of chunks. */
static void edit_both(hex_sim *sim, hex_world *twin, uint64_t *sequence) {
    const hex_point at = pick_point(sequence, twin->grid.size);
    const hex_cell cell = fresh(twin, pick_block(sequence));
    hex_sim_set_cell(sim, at, cell);
    hex_world_set(twin, at, cell);
}

/* One world keeps its masks and its sleepers. Its twin is taken up afresh for each tick, as after a load. */
TEST(what_pieces_and_vessels_remember_changes_nothing) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        hex_world *world = workshop(seed), *twin = workshop(seed);
        hex_sim *sim = start(world, &(hex_engine){.threads = 2, .simd = HEX_SIMD_AUTO, .sleep = true});
        for (uint64_t sequence = ~seed; world->tick < 300;) {
            for (int i = pick(&sequence, 8) - 4; i > 0; i--) edit_both(sim, twin, &sequence);
            if (world->tick % 50 == 49) {
                uint64_t same = sequence;
                paint_box(twin, &same, (hex_point){6, 6, 6}, (int)world->tick % 100 < 50 ? HEX_AIR : RAFT);
                paint_box(world, &sequence, (hex_point){6, 6, 6}, (int)world->tick % 100 < 50 ? HEX_AIR : RAFT);
            }
            hex_sim *fresh_sim = start(twin, &plain_engine);
            if (world->tick % 3 == 0) assert_int_equal(hex_sim_at_rest(sim), hex_sim_at_rest(fresh_sim));
            assert_true(run_ticks(sim, 1, false) && run_ticks(fresh_sim, 1, false));
            hex_sim_destroy(fresh_sim);
            if (hash_of(world) != hash_of(twin)) fail_msg("seed %d differs at tick %d", (int)seed, (int)world->tick);
        }
        hex_sim_destroy(sim);
        hex_world_destroy(world);
        hex_world_destroy(twin);
    }
}

TEST_MAIN(cmocka_unit_test(searches_by_rows_find_the_cells_that_a_plain_one_does),
          cmocka_unit_test(what_pieces_and_vessels_remember_changes_nothing))
