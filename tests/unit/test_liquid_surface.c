/* The true surface that the viewer draws from surface records. */
#include <math.h>

#include "base/text.h"
#include "mesh/depth_sort.h"
#include "model/liquid_surface.h"
#include "model/open_sea.h"
#include "support.h"

enum { OIL = 100, MUD, GROUND = 12 };
enum { WIDTH = 64, HEIGHT = 48, DEPTH = 32, CHUNKS = 12, FINE = HEX_FINE_STEPS, INSET = HEX_SURFACE_INSET };

static const hex_point SIZE = {WIDTH, HEIGHT, DEPTH}, PLAN = {WIDTH, 1, DEPTH};

static hex_replica *empty_replica(void) {
    hex_grid grid;
    hex_error error;
    assert_true(hex_grid_init(&grid, SIZE));
    hex_replica *replica = hex_replica_create(&grid);
    json_t *blocks = json_array();
    const struct {
        int id;
        const char *name, *phase, *color;
        double opacity;
    } rows[] = {{HEX_AIR, "air", "gas", "#000000", 0},
                {STONE, "stone", "solid", "#ff0000", 1},
                {WATER, "water", "liquid", "#0000ff", 0.5},
                {OIL, "oil", "liquid", "#00ff00", 0.5},
                {MUD, "mud", "liquid", "#503000", 1}};
    for (size_t i = 0; i < HEX_COUNT(rows); i++)
        json_array_append_new(blocks, json_pack("{s:i, s:s, s:s, s:s, s:f, s:f}", "id", rows[i].id, "name",
                                                rows[i].name, "phase", rows[i].phase, "color", rows[i].color, "opacity",
                                                rows[i].opacity, "glow", 0.0));
    assert_true(hex_replica_set_looks(replica, blocks, &error));
    json_decref(blocks);
    return replica;
}

static void set_byte(hex_replica *replica, hex_point at, int plane, int value) {
    hex_chunk *chunk = &replica->chunks[hex_grid_chunk_of(&replica->grid, at)];
    if (hex_chunk_byte(chunk, plane, hex_wrapped_index(at)) != (uint8_t)value)
        hex_chunk_open_plane(chunk, plane)[hex_wrapped_index(at)] = (uint8_t)value;
}

typedef struct column {
    int block, floor, cells;
    int depth; /* the true one, in 64ths; with 0 there is no record */
    int flow[2];
} column;

static void put_column(hex_replica *replica, hex_point at, column made) {
    const char *name = made.block == WATER ? "water" : made.block == OIL ? "oil" : "mud";
    const int top = made.floor + made.cells;
    for (at.y = 0; at.y < HEIGHT; at.y++) {
        const bool recorded = made.depth && at.y == top;
        set_byte(replica, at, HEX_PLANE_BLOCK, at.y < made.floor ? STONE : at.y < top ? made.block : HEX_AIR);
        set_byte(replica, at, HEX_PLANE_LIQUID, recorded ? hex_liquid_mark(hex_name_hash(name)) : 0);
        set_byte(replica, at, HEX_PLANE_SURFACE, recorded ? made.depth - made.cells * HEX_SURFACE_STEPS : 0);
        set_byte(replica, at, HEX_PLANE_FLOW_0, recorded ? made.flow[0] : 0);
        set_byte(replica, at, HEX_PLANE_FLOW_1, recorded ? made.flow[1] : 0);
    }
}

/* Its cells are up to 2 off its depth. */
static column scattered(int block, int floor, int depth, uint64_t *sequence) {
    const int cells =
        (depth + HEX_SURFACE_STEPS - 1) / HEX_SURFACE_STEPS - 2 + pick(sequence, 3) + !(depth % HEX_SURFACE_STEPS);
    return (column){block, floor, HEX_MAX(cells, 0), depth, {0}};
}

/* All the faces of liquids in a world, by column. Heights are fine ones. */
typedef struct drawn {
    int tops[WIDTH][DEPTH], corners[WIDTH][DEPTH][HEX_SIDES];
    hex_vertex top[WIDTH][DEPTH];
    hex_relief relief[WIDTH][DEPTH];
    int sides[WIDTH][DEPTH][HEX_SIDES][2]; /* the length of each end */
    int most_foam, streaks, nappes, stone_tops;
    size_t triangles;
} drawn;

static void add_face(drawn *all, const hex_mesh *mesh, const hex_vertices *layer, const hex_vertex *face,
                     hex_point origin) {
    all->streaks += face->material == HEX_STREAK;
    all->stone_tops += face->material == HEX_MATTE && face->face == HEX_TOP_FACE && face->color[0] == 255;
    all->nappes += face->material == HEX_NAPPE;
    if (face->material >= HEX_STREAK || face->color[0] > 150 || face->face == HEX_BOTTOM_FACE) return;
    const int first = face->face < HEX_SIDES ? face->face : face->corner;
    const int z = origin.z + (face->z - hex_corner_z[first]) / 3 - 2,
              x = origin.x + (face->x - hex_corner_x[first]) / 2 - 2;
    for (const hex_vertex *at = face; at < face + hex_vertices_of(face->face); at++) {
        const int local = at->y * FINE / 8 + hex_relief_of(layer, at).rise - 2 * FINE, height = origin.y * FINE + local;
        assert_true(local >= mesh->low.y * FINE && local <= (mesh->high.y + 2) * FINE);
        if (face->face < HEX_SIDES)
            all->sides[x][z][face->face][at->corner % 2] += at->corner / 2 ? height : -height;
        else
            all->corners[x][z][at->corner] = height;
        all->most_foam = HEX_MAX(all->most_foam, at->shade % 16);
    }
    if (face->face != HEX_TOP_FACE) return;
    all->tops[x][z]++;
    all->top[x][z] = *face;
    all->relief[x][z] = hex_relief_of(layer, face);
}

static const drawn *draw(const hex_replica *replica, hex_view_settings settings) {
    static drawn all;
    memset(&all, 0, sizeof all);
    const hex_mode_data mode_data = {.settings = settings};
    for (int32_t chunk = 0; chunk < CHUNKS; chunk++) {
        hex_mesh *mesh = hex_mesh_create(replica, &mode_data, chunk);
        for (const hex_vertices *layer = mesh->layers; layer < mesh->layers + HEX_LAYERS; layer++)
            for (size_t i = 0; i < layer->count; i += hex_vertices_of(layer->items[i].face))
                add_face(&all, mesh, layer, &layer->items[i], hex_grid_origin(&replica->grid, chunk));
        hex_draw_list list = {0};
        hex_draw_list_translucent(&list, &mesh->layers[HEX_TRANSLUCENT_LAYER]);
        for (size_t i = 0; i < list.items.count; i++)
            all.triangles += list.items.items[i].face == HEX_TOP_FACE ? list.items.items[i].count / 3U : 0;
        hex_draw_list_finish(&list);
        hex_mesh_destroy(mesh);
    }
    return &all;
}

static const hex_view_settings NATURAL;

static bool is_inside(hex_point at, const hex_cut *cut) {
    return at.x >= 0 && at.x < WIDTH && at.z >= 0 && at.z < DEPTH && !hex_is_cut_away(cut, at);
}

TEST(a_corner_is_the_mean_of_its_columns_and_only_the_world_s_sides_and_a_cut_show_the_profile) {
    static int depths[WIDTH][DEPTH];
    const hex_cut cuts[] = {{0}, {HEX_AXIS_X, 31, false}, {HEX_AXIS_Z, 9, true}};
    for (uint64_t sequence = 1, round = 0; round < 6; round++) {
        const int block = round % 2 ? MUD : WATER;
        const hex_cut *cut = &cuts[round / 2];
        hex_replica *replica = empty_replica();
        /* A rough sea about a border between chunks, with a bore that is higher than a chunk. */
        FOR_CELLS (at, PLAN) {
            depths[at.x][at.z] = 3 * 64 + pick(&sequence, 128) + (at.x + at.z > 47 ? 19 * 64 : 0);
            put_column(replica, at, scattered(block, GROUND, depths[at.x][at.z], &sequence));
        }
        const drawn *all = draw(replica, (hex_view_settings){.cut = *cut});
        FOR_CELLS (at, PLAN) {
            assert_int_equal(all->tops[at.x][at.z], is_inside(at, cut));
            for (int i = 0; is_inside(at, cut) && i < HEX_SIDES; i++) {
                int sum = depths[at.x][at.z], count = 1;
                for (int side = i - 1; side <= i; side++) {
                    const hex_point other = hex_point_plus(at, hex_side(side));
                    if (is_inside(other, cuts)) sum += depths[other.x][other.z], count++;
                }
                const int *corners = all->corners[at.x][at.z];
                assert_int_equal(corners[i], GROUND * FINE + sum * 4 / count - (block == WATER ? INSET : 0));
                for (int end = 0; end < 2; end++)
                    assert_int_equal(all->sides[at.x][at.z][i][end],
                                     is_inside(hex_point_plus(at, hex_side(i)), cut)
                                         ? 0
                                         : corners[(i + end) % HEX_SIDES] - GROUND * FINE);
            }
        }
        if (!cut->axis) assert_int_equal(all->stone_tops, WIDTH * DEPTH);
        hex_replica_destroy(replica);
    }
}

TEST(a_thin_sheet_is_level_and_merges_and_a_film_has_the_colour_of_its_mark) {
    for (uint64_t sequence = 1, round = 0; round < 4; round++) {
        const int floor = round / 2 ? CHUNK_Y : 0, block = round % 2 ? OIL : WATER;
        hex_replica *replica = empty_replica();
        FOR_CELLS (at, PLAN) put_column(replica, at, (column){block, floor, round && pick(&sequence, 10) < 3, 19, {0}});
        const drawn *all = draw(replica, NATURAL);
        FOR_CELLS (at, PLAN) {
            assert_int_equal(all->tops[at.x][at.z], 1);
            assert_memory_equal(all->top[at.x][at.z].color, replica->looks[block].color, 4);
            for (int i = 0; i < HEX_SIDES; i++)
                assert_int_equal(all->corners[at.x][at.z][i], floor * FINE + 19 * 4 - INSET);
        }
        assert_in_range(all->triangles, 1, WIDTH * DEPTH);
        hex_replica_destroy(replica);
    }
}

/* Where two tops part, a side of the higher one must span the gap, down to the lower one or to its own floor. */
TEST(sheets_pools_and_dry_patches_on_rough_ground_have_no_crack) {
    static column columns[WIDTH][DEPTH];
    for (uint64_t sequence = 1, round = 0; round < 6; round++) {
        hex_replica *replica = empty_replica();
        FOR_CELLS (at, PLAN) {
            const int floor = GROUND + pick(&sequence, 2 + (int)round), kind = pick(&sequence, 6);
            column *made = &columns[at.x][at.z];
            *made = scattered(WATER, floor, 1 + pick(&sequence, kind == 2 ? 300 : 40), &sequence);
            if (kind < 2) *made = (column){.floor = floor};
            put_column(replica, at, *made);
        }
        const drawn *all = draw(replica, NATURAL);
        int joined = 0;
        FOR_CELLS (at, PLAN) {
            const int floor = columns[at.x][at.z].floor * FINE;
            if (columns[at.x][at.z].depth) assert_int_equal(all->tops[at.x][at.z], 1);
            for (int i = 0; all->tops[at.x][at.z] && i < 2 * HEX_SIDES; i++) {
                const int side = i / 2, end = i % 2, own = all->corners[at.x][at.z][(side + end) % HEX_SIDES];
                const hex_point to = hex_point_plus(at, hex_side(side));
                assert_true(own >= floor + (columns[at.x][at.z].depth > 0));
                if (!is_inside(to, &NATURAL.cut)) continue;
                const int other = all->tops[to.x][to.z] ? all->corners[to.x][to.z][(side + 4 - end) % HEX_SIDES]
                                                        : columns[to.x][to.z].floor * FINE;
                assert_int_equal(all->sides[at.x][at.z][side][end], HEX_MAX(own - HEX_MAX(other, floor), 0));
                joined += own == other;
            }
        }
        assert_true(joined > WIDTH * DEPTH);
        hex_replica_destroy(replica);
    }
}

TEST(a_sheet_is_draped_over_steps_feathers_out_on_a_dry_floor_and_has_a_lip_at_a_brink) {
    uint64_t sequence = 1;
    hex_replica *replica = empty_replica();
    FOR_CELLS (at, PLAN) {
        const int floor = at.x >= 60 ? 2 : 22 - at.x / 4;
        put_column(replica, at,
                   at.z < 20 && at.x < 60 ? scattered(WATER, floor, 32, &sequence) : (column){.floor = floor});
    }
    const drawn *all = draw(replica, NATURAL);
    for (int x = 1; x < 59; x++) {
        for (int i = 0; i < 2 * HEX_SIDES; i++) assert_int_equal(all->sides[x][10][i / 2][i % 2], 0);
        if (x % 4 != 2) continue;
        const int *feather = all->corners[x][20], floor = (22 - x / 4) * FINE;
        assert_true(feather[5] > feather[0] && feather[0] > floor && feather[2] == floor);
        assert_int_equal(all->relief[x][20].thinness, UINT8_MAX);
        assert_int_equal(all->tops[x][21], 0);
    }
    assert_true(all->relief[31][10].normal[0] == 0 && all->relief[32][10].normal[0] > 60);
    assert_in_range(all->sides[59][10][0][0], 1, FINE / 2 - INSET - 1);
    assert_int_equal(all->tops[60][10], 0);
    hex_replica_destroy(replica);
}

TEST(a_level_cut_lops_the_surface_in_whichever_chunk_its_top_cell_is) {
    uint64_t sequence = 1;
    hex_replica *replica = empty_replica();
    FOR_CELLS (at, PLAN) put_column(replica, at, scattered(WATER, GROUND, 4 * 64 + 32, &sequence));
    for (int level = GROUND - 1; level < GROUND + 7; level++) {
        const drawn *all = draw(replica, (hex_view_settings){.cut = {HEX_AXIS_Y, level, false}});
        FOR_CELLS (at, PLAN) {
            assert_int_equal(all->tops[at.x][at.z], level >= GROUND);
            if (level >= GROUND)
                assert_int_equal(all->corners[at.x][at.z][0], HEX_MIN((level + 1) * FINE, 33 * FINE / 2) - INSET);
        }
    }
    hex_replica_destroy(replica);
}

static uint64_t digest_of(const hex_replica *replica, int32_t chunk) {
    hex_mesh *mesh = hex_mesh_create(replica, NULL, chunk);
    const uint64_t digest = mesh->digests[HEX_OPAQUE_LAYER] + 3 * mesh->digests[HEX_TRANSLUCENT_LAYER];
    hex_mesh_destroy(mesh);
    return digest;
}

TEST(a_change_to_a_record_makes_every_chunk_dirty_whose_mesh_it_alters) {
    uint64_t sequence = 1, digests[CHUNKS];
    hex_replica *replica = empty_replica();
    FOR_CELLS (at, PLAN) put_column(replica, at, (column){at.z > 17 ? WATER : MUD, GROUND, at.x > 33 ? 22 : 4, 0, {0}});
    for (int32_t chunk = 0; chunk < CHUNKS; chunk++) digests[chunk] = digest_of(replica, chunk);
    int others = 0;
    for (int round = 0; round < 60; round++) {
        const hex_point at = {28 + pick(&sequence, 8), 0, 12 + pick(&sequence, 8)};
        const int cells = at.x > 33 ? 22 : 4;
        const int32_t changed = hex_grid_chunk_of(&replica->grid, (hex_point){at.x, GROUND + cells, at.z});
        hex_chunk old = {0};
        hex_chunk_copy(&old, &replica->chunks[changed]);
        put_column(
            replica, at,
            (column){
                at.z > 17 ? WATER : MUD, GROUND, cells, round % 3 ? cells * 64 - 99 + pick(&sequence, 200) : 0, {0}});
        hex_chunk_compact(&replica->chunks[changed]);
        hex_surface_mark_dirty(replica, changed, &old);
        hex_chunk_fill(&old, 0);
        for (int32_t chunk = 0; chunk < CHUNKS; chunk++) {
            const uint64_t digest = digest_of(replica, chunk);
            assert_true(digest == digests[chunk] || replica->dirty.reasons[chunk]);
            others += digest != digests[chunk] && chunk != changed;
            digests[chunk] = digest;
        }
        int32_t chunk = 0;
        for (unsigned reasons = 0; hex_dirty_take(&replica->dirty, &chunk, &reasons);) continue;
    }
    assert_true(others > 20);
    hex_replica_destroy(replica);
}

TEST(a_sample_of_the_surface_is_where_its_corners_are_drawn) {
    uint64_t sequence = 1;
    hex_replica *replica = empty_replica();
    FOR_CELLS (at, PLAN) put_column(replica, at, scattered(WATER, GROUND, 100 + pick(&sequence, 300), &sequence));
    const drawn *all = draw(replica, NATURAL);
    for (int round = 0; round < 200; round++) {
        const hex_point at = {pick(&sequence, WIDTH), GROUND + pick(&sequence, 12), pick(&sequence, DEPTH)};
        const int a = round % HEX_SIDES, b = (a + 1) % HEX_SIDES, *corners = all->corners[at.x][at.z];
        hex_surface_sample sample;
        assert_true(hex_surface_sample_at(replica, at, (float)(3 * hex_corner_x[a] + hex_corner_x[b]) / 8,
                                          (float)(3 * hex_corner_z[a] + hex_corner_z[b]) / 12 * HEX_ROW_SPACING,
                                          &sample));
        assert_true(fabsf(sample.height * FINE - (float)(3 * corners[a] + corners[b]) / 4) < 0.1F);
    }
    hex_replica_destroy(replica);
}

TEST(a_wave_sinks_to_the_sea_s_level_at_an_open_side_with_no_crack) {
    uint64_t sequence = 1;
    hex_replica *replica = empty_replica();
    replica->sea = (hex_sea){WATER, GROUND + 3, {{true, false}, {0}, {false, true}}};
    FOR_CELLS (at, PLAN) put_column(replica, at, scattered(WATER, GROUND, 7 * 64, &sequence));
    const drawn *all = draw(replica, NATURAL);
    const int sea = (GROUND + 4) * FINE - INSET, wave = sea + 3 * FINE;
    assert_true(all->corners[0][9][3] == sea && all->corners[30][DEPTH - 1][2] == sea);
    assert_in_range(all->corners[2][9][3], sea + 1, wave - 1);
    assert_true(all->corners[6][9][3] == wave && all->corners[WIDTH - 1][0][0] == wave);
    FOR_CELLS (at, PLAN)
        for (int i = 0; i < 2 * HEX_SIDES; i++)
            if (is_inside(hex_point_plus(at, hex_side(i / 2)), &NATURAL.cut))
                assert_int_equal(all->sides[at.x][at.z][i / 2][i % 2], 0);
    hex_replica_destroy(replica);
}

TEST(the_open_sea_hides_the_world_s_side_under_it_but_not_where_it_is_closed_or_cut) {
    hex_replica *replica = empty_replica();
    replica->sea = (hex_sea){WATER, 9, {{true, false}}};
    hex_open_sea sea = hex_open_sea_of(replica, &NATURAL);
    const float offshore[3] = {-30, 20, 10}, inland[3] = {WIDTH + 30, 20, 10};
    assert_true(hex_open_sea_hides(&sea, offshore, (float[3]){0, 8, 10}));
    assert_false(hex_open_sea_hides(&sea, offshore, (float[3]){0, 11, 10}));
    assert_false(hex_open_sea_hides(&sea, offshore, (float[3]){20, 9, 10}));
    assert_false(hex_open_sea_hides(&sea, inland, (float[3]){WIDTH, 8, 10}));
    sea = hex_open_sea_of(replica, &(hex_view_settings){.cut = {HEX_AXIS_X, 5, true}});
    assert_false(hex_open_sea_hides(&sea, offshore, (float[3]){5, 8, 10}));
    hex_replica_destroy(replica);
}

static int foam_with(int depth, int speed, int far_speed) {
    uint64_t sequence = 1;
    hex_replica *replica = empty_replica();
    FOR_CELLS (at, PLAN) {
        column made = scattered(WATER, GROUND, depth, &sequence);
        made.flow[0] = at.x < 32 ? speed : far_speed;
        made.flow[1] = made.flow[0] / 2;
        put_column(replica, at, made);
    }
    const int foam = draw(replica, NATURAL)->most_foam;
    hex_replica_destroy(replica);
    return foam;
}

TEST(foam_is_where_a_current_is_fast_and_shallow_or_converges_or_a_cell_lands) {
    assert_int_equal(foam_with(64, 2, 2), 0);
    assert_int_equal(foam_with(20 * 64, 10, 10), 0);
    assert_int_equal(foam_with(3, 16, -16), 0);
    assert_in_range(foam_with(32, 10, 10), 3, 8);
    assert_in_range(foam_with(4 * 64, 8, -8), 6, 15);
    assert_in_range(foam_with(4 * 64, -8, 8), 0, 1);

    hex_replica *replica = empty_replica();
    FOR_CELLS (at, PLAN) put_column(replica, at, (column){WATER, GROUND, 4, 250, {0}});
    const int level = draw(replica, NATURAL)->corners[9][9][0];
    set_byte(replica, (hex_point){9, GROUND + 4, 9}, HEX_PLANE_BLOCK, WATER);
    set_byte(replica, (hex_point){9, GROUND + 4, 9}, HEX_PLANE_DIRECTION, HEX_TO_DOWN);
    const drawn *all = draw(replica, NATURAL);
    assert_true(all->most_foam > 3 && all->streaks == 1 && all->tops[9][9] == 1 && all->corners[9][9][0] == level);
    hex_replica_destroy(replica);
}

TEST(the_motion_mode_gives_a_current_its_side_s_colour_and_pales_a_slow_one) {
    static const int flows[HEX_SIDES][2] = {{2, 1}, {1, 2}, {-1, 1}, {-2, -1}, {-1, -2}, {1, -1}};
    const hex_legend legend = hex_legend_of(HEX_MODE_MOTION, NULL);
    hex_replica *replica = empty_replica();
    for (int side = 0; side < HEX_SIDES; side++) {
        FOR_CELLS (at, PLAN) {
            const int half = at.x < 32 ? 16 : 1;
            put_column(replica, at, (column){WATER, 0, 20, 1290, {half * flows[side][0], half * flows[side][1]}});
        }
        /* Far below the records, on the world's side. */
        const hex_mode_data mode_data = {.settings.mode = HEX_MODE_MOTION};
        for (int32_t chunk = 0; chunk < 2; chunk++) {
            hex_mesh *mesh = hex_mesh_create(replica, &mode_data, chunk);
            const hex_vertices *layer = &mesh->layers[HEX_TRANSLUCENT_LAYER];
            const uint8_t *color = layer->items[layer->count / 2].color,
                          *full = legend.swatches[HEX_TO_SIDE + side].color;
            for (int i = 0; i < 3; i++) {
                const int expected = chunk ? (full[i] + 3 * legend.swatches[0].color[i]) / 4 : full[i];
                assert_true(abs(color[i] - expected) <= 2);
            }
            hex_mesh_destroy(mesh);
        }
    }
    hex_replica_destroy(replica);
}

TEST_MAIN(cmocka_unit_test(a_corner_is_the_mean_of_its_columns_and_only_the_world_s_sides_and_a_cut_show_the_profile),
          cmocka_unit_test(a_thin_sheet_is_level_and_merges_and_a_film_has_the_colour_of_its_mark),
          cmocka_unit_test(sheets_pools_and_dry_patches_on_rough_ground_have_no_crack),
          cmocka_unit_test(a_sheet_is_draped_over_steps_feathers_out_on_a_dry_floor_and_has_a_lip_at_a_brink),
          cmocka_unit_test(a_level_cut_lops_the_surface_in_whichever_chunk_its_top_cell_is),
          cmocka_unit_test(a_change_to_a_record_makes_every_chunk_dirty_whose_mesh_it_alters),
          cmocka_unit_test(a_sample_of_the_surface_is_where_its_corners_are_drawn),
          cmocka_unit_test(a_wave_sinks_to_the_sea_s_level_at_an_open_side_with_no_crack),
          cmocka_unit_test(the_open_sea_hides_the_world_s_side_under_it_but_not_where_it_is_closed_or_cut),
          cmocka_unit_test(foam_is_where_a_current_is_fast_and_shallow_or_converges_or_a_cell_lands),
          cmocka_unit_test(the_motion_mode_gives_a_current_its_side_s_colour_and_pales_a_slow_one))
