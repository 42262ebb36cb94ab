/* A field that the engine has never heard of runs, sleeps and is timed, given only a row in the table. */
#include "support.h"

/* The toy: the `state` of stone counts down to 0, by one in each tick. */
typedef struct countdown {
    const hex_fields *fields;
    bool *awake;       /* by chunk */
    hex_mask *changed; /* likewise */
} countdown;

static int chunks_read;

static void *create(const hex_fields *fields) {
    countdown *self = hex_new(1, sizeof *self);
    const size_t chunks = (size_t)fields->world->grid.count;
    *self = (countdown){fields, hex_new(chunks, sizeof *self->awake), hex_new(chunks, sizeof *self->changed)};
    return self;
}

static void destroy(void *state) {
    countdown *self = state;
    free(self->awake);
    free(self->changed);
    free(self);
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    (void)near;
    ((countdown *)state)->awake[chunk] = true;
}

static void note_cell(void *state, const hex_cell_change *change) { note_chunk(state, change->chunk, change->near); }

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    for (size_t i = 0; i < count; i++) note_chunk(state, changes[i].chunk, changes[i].near);
}

/* Puts the cells that are counting in `changed`. A chunk that has none goes to sleep. */
static bool find_counting(countdown *self, int32_t index) {
    if (!self->awake[index]) return false;
    chunks_read++;
    const hex_chunk *chunk = hex_world_chunk(self->fields->world, index);
    self->changed[index] = (hex_mask){0};
    self->awake[index] = false;
    for (int cell = 0; cell < CHUNK_CELLS; cell++) {
        if (hex_chunk_block(chunk, cell) != STONE || !hex_chunk_byte(chunk, HEX_PLANE_STATE, cell)) continue;
        self->changed[index].rows[cell / CHUNK_X] |= 1U << cell % CHUNK_X;
        self->awake[index] = true;
    }
    return self->awake[index];
}

static bool can_move(void *state) {
    countdown *self = state;
    for (int32_t index = 0; index < self->fields->world->grid.count; index++)
        if (find_counting(self, index)) return true;
    return false;
}

static void advance(void *state, hex_chunk_changes *changes) {
    countdown *self = state;
    for (int32_t index = 0; index < self->fields->world->grid.count; index++) {
        if (!find_counting(self, index)) continue;
        hex_chunk *chunk = hex_world_open_chunk(self->fields->world, index);
        const hex_mask *cells = &self->changed[index];
        for (int at = 0; at < CHUNK_CELLS; at++)
            if (hex_mask_has(cells, at))
                hex_chunk_set(chunk, at, hex_chunk_get(chunk, at) - ((uint64_t)1 << 8 * HEX_PLANE_STATE));
        *HEX_PUSH(*changes) = (hex_chunk_change){index, 1 << HEX_PLANE_STATE, hex_mask_spill(cells, 1), cells};
    }
}

static const hex_field_type countdown_field = {.phase = "countdown",
                                               .create = create,
                                               .destroy = destroy,
                                               .note_chunk = note_chunk,
                                               .note_cell = note_cell,
                                               .note_writes = note_writes,
                                               .can_move = can_move,
                                               .advance = advance};

/* The linker takes these in place of those in fields/table.c. */
extern const hex_field_type hex_components_field, hex_levelling_field, hex_diffusion_field;
const hex_field_type *const hex_field_table[] = {&hex_components_field, &hex_levelling_field, &hex_diffusion_field,
                                                 &countdown_field};
const int hex_field_count = HEX_COUNT(hex_field_table);

static const hex_point size = {64, 16, 32}, low = {40, 7, 20}, high = {40, 8, 20};

static hex_cell stone_at(int count) {
    return (hex_cell){.block = STONE, .heat = HEX_AMBIENT_HEAT, .state = (uint8_t)count};
}

static hex_sim *start(hex_world *world, int block, hex_execute *execute) {
    hex_sim *sim = hex_sim_create(world, &plain_engine);
    hex_rules rules = {0};
    if (execute) add_rule(&rules, block, execute);
    hex_sim_set_rules(sim, &rules);
    return sim;
}

/* Returns the ticks that it took. */
static uint64_t come_to_rest(hex_sim *sim, const hex_world *world) {
    const uint64_t before = world->tick;
    assert_true(run_ticks(sim, 1000, true) && hex_sim_at_rest(sim));
    return world->tick - before;
}

TEST(a_new_field_wakes_only_where_it_is_edited_and_keeps_the_world_from_rest) {
    hex_world *world = test_world(size, 1);
    hex_sim *sim = start(world, 0, NULL);
    assert_int_equal(come_to_rest(sim, world), 0);
    const uint64_t empty = hash_of(world);

    chunks_read = 0;
    assert_int_equal(come_to_rest(sim, world), 0);
    assert_int_equal(chunks_read, 0);

    hex_world_set(world, low, stone_at(5));
    const uint64_t counting = hash_of(world);
    assert_int_equal(come_to_rest(sim, world), 5);
    assert_int_equal(hex_world_get(world, low).state, 0);
    assert_true(hash_of(world) != counting && hash_of(world) != empty);

    hex_sim_set_cell(sim, high, stone_at(3));
    assert_int_equal(come_to_rest(sim, world), 3);
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

static void count_after_the_stone_below(hex_site *site) {
    const hex_cell below = hex_get(site, HEX_DOWN);
    if (below.block == STONE && !below.state) hex_set(site, HEX_HERE, stone_at(4));
}

TEST(a_new_field_and_the_rules_wake_each_other) {
    hex_world *world = test_world(size, 1);
    const hex_point top = {40, 15, 20}, far = {3, 3, 3};
    hex_world_set(world, low, stone_at(5));
    hex_world_set(world, far, stone_at(2));
    for (hex_point at = high; at.y <= top.y; at.y++)
        hex_world_set(world, at, (hex_cell){.block = FAR, .heat = HEX_AMBIENT_HEAT});
    hex_sim *sim = start(world, FAR, count_after_the_stone_below);
    assert_int_equal(come_to_rest(sim, world), 5 + 4 * (top.y - low.y));
    assert_int_equal(block_at(world, top), STONE);
    assert_int_equal(hex_world_get(world, top).state + hex_world_get(world, far).state, 0);
    hex_sim_destroy(sim);
    hex_world_destroy(world);
}

TEST(a_new_field_goes_on_in_another_world_and_has_a_phase_of_its_own) {
    hex_world *world = test_world(size, 1), *other = test_world(size, 2);
    hex_sim *sim = start(world, 0, NULL);
    come_to_rest(sim, world);
    hex_world_destroy(world);
    hex_world_set(other, low, stone_at(7));
    hex_sim_restart(sim, other);
    assert_int_equal(come_to_rest(sim, other), 7);

    const char *const names[] = {"waking",    "labelling", "rules",     "commit",
                                 "levelling", "spreading", "countdown", "settling"};
    assert_int_equal(hex_tick_phase_count(), HEX_COUNT(names));
    for (int phase = 0; phase < hex_tick_phase_count(); phase++)
        assert_string_equal(hex_tick_phase_name(phase), names[phase]);
    assert_true(hex_sim_timing(sim, hex_tick_phase_count() - 2).seconds > 0);
    hex_sim_destroy(sim);
    hex_world_destroy(other);
}

TEST_MAIN(cmocka_unit_test(a_new_field_wakes_only_where_it_is_edited_and_keeps_the_world_from_rest),
          cmocka_unit_test(a_new_field_and_the_rules_wake_each_other),
          cmocka_unit_test(a_new_field_goes_on_in_another_world_and_has_a_phase_of_its_own))
