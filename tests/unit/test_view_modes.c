/* The mesher against a plain model, the cutting plane, the view modes' colours, and what a frame is given to upload. */
#include "client/update_queue.h"
#include "support.h"

enum { GLASS = 3, MIST, DRAIN = 300, OIL = 258 };

static const hex_point SIZE = {70, 40, 36};

/* Lumps and specks of blocks, of which two look alike and two share a low byte. */
static hex_replica *random_replica(uint64_t *sequence) {
    static const int blocks[] = {HEX_AIR, STONE, WATER, GLASS, MIST, DRAIN, OIL};
    hex_grid grid;
    assert_true(hex_grid_init(&grid, SIZE));
    hex_replica *replica = hex_replica_create(&grid);
    hex_appearance *looks = replica->looks;
    looks[STONE] = (hex_appearance){.visibility = HEX_OPAQUE, .color = {255, 0, 0, 255}};
    looks[WATER] = looks[DRAIN] =
        (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {0, 0, 255, 128}, .liquid = true};
    looks[OIL] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {90, 60, 0, 128}, .liquid = true};
    looks[GLASS] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {200, 255, 255, 60}};
    looks[MIST] = (hex_appearance){.color = {240, 240, 240, 90}, .gas = true};
    const int kinds = 3 + 2 * pick(sequence, 3);
    const hex_point whole = {grid.chunks.x * CHUNK_X, grid.chunks.y * CHUNK_Y, grid.chunks.z * CHUNK_Z};
    FOR_CELLS (at, whole) {
        uint64_t bits =
            (uint64_t)blocks[pick(sequence, 12) ? (at.x / 37 + at.y / 7 + at.z / 19) % 3 : pick(sequence, kinds)];
        bits |= (uint64_t)(pick(sequence, 9) ? HEX_AMBIENT_HEAT : pick(sequence, 64)) << 8 * HEX_PLANE_HEAT;
        hex_chunk_set(&replica->chunks[hex_grid_chunk_of(&grid, at)], hex_wrapped_index(at),
                      hex_grid_holds(&grid, at) ? bits : HEX_OUTSIDE);
    }
    return replica;
}

/* Often at a chunk's border. */
static hex_cut random_cut(uint64_t *sequence) {
    return (hex_cut){(hex_axis)pick(sequence, 4), 16 * pick(sequence, 3) + pick(sequence, 4) + 14, pick(sequence, 2)};
}

typedef struct model {
    const hex_replica *replica;
    hex_cut cut;
} model;

static const hex_appearance *look_at(const model *world, hex_point at, hex_offset by) {
    at = hex_point_plus(at, by);
    return hex_is_cut_away(&world->cut, at) ? &world->replica->looks[HEX_OUTSIDE]
                                            : hex_replica_look(world->replica, at);
}

static int is_opaque(const model *world, hex_point at, hex_offset by) {
    return look_at(world, at, by)->visibility == HEX_OPAQUE;
}

static bool is_open(const model *world, hex_point at, hex_offset by) {
    return look_at(world, at, by)->liquid && look_at(world, at, by + HEX_UP)->visibility == HEX_FACELESS;
}

enum { SLOPED = 0 }; /* stands for the height of a liquid's upper corner, which this model does not know */

static uint64_t mark_of(int x, int y, int z, int face, int shade) {
    return hex_mix(hex_place_number((hex_point){x, y, z}), 256U * (unsigned)face + (unsigned)shade);
}

/* The sum of the marks of one face's corners, on the world's lattice. */
static uint64_t plain_face(const model *world, hex_point at, int face) {
    const hex_offset out = hex_toward(HEX_TO_SIDE + face);
    const hex_appearance *own = look_at(world, at, HEX_HERE), *beyond = look_at(world, at, out);
    const bool alike = memcmp(own, beyond, sizeof *own) == 0;
    const bool lip = alike && face < HEX_SIDES && is_open(world, at, out) && !is_open(world, at, HEX_HERE);
    if (own->visibility == HEX_FACELESS || beyond->visibility == HEX_OPAQUE || (alike && !lip)) return 0;
    uint64_t sum = 0;
    for (int i = 0; i < (face < HEX_SIDES ? 4 : 6); i++) {
        const int corner = face < HEX_SIDES ? (face + i % 2) % HEX_SIDES : i;
        const bool upper = face < HEX_SIDES ? i / 2 : face == HEX_TOP_FACE;
        const int height = !upper ? 8 * (at.y + 2) + 7 * lip : own->liquid ? SLOPED : 8 * (at.y + 3);
        const int crowd = face < HEX_SIDES ? is_opaque(world, at, hex_side(face + (i % 2 ? 1 : -1))) +
                                                 is_opaque(world, at, out + (upper ? HEX_UP : HEX_DOWN))
                                           : is_opaque(world, at, out + hex_side(corner)) +
                                                 is_opaque(world, at, out + hex_side(corner - 1));
        sum += mark_of(2 * (at.x + 2) + at.z % 2 + hex_corner_x[corner], height, 3 * (at.z + 2) + hex_corner_z[corner],
                       face, own->visibility == HEX_OPAQUE ? crowd : 0);
    }
    return sum;
}

/* The same for a mesh, but for the floor and the corners that a cap repeats. */
static uint64_t marks_of(const hex_vertices *layer, hex_point origin) {
    uint64_t sum = 0;
    for (size_t first = 0; first < layer->count; first += hex_vertices_of(layer->items[first].face)) {
        const hex_vertex *face = &layer->items[first];
        const bool liquid = face->material == HEX_LIQUID_BODY || face->material == HEX_LIQUID_SURFACE;
        if (!liquid && face->face == HEX_TOP_FACE && face->y + 8 * origin.y == 16) continue;
        for (size_t i = 0; i < hex_vertices_of(face->face); i++) {
            const bool upper = face->face < HEX_SIDES ? face[i].corner / 2 : face->face == HEX_TOP_FACE;
            if (i != 4 && i != 7)
                sum += mark_of(face[i].x + 2 * origin.x, liquid && upper ? SLOPED : face[i].y + 8 * origin.y,
                               face[i].z + 3 * origin.z, face->face, face[i].shade);
        }
    }
    return sum;
}

TEST(every_corner_and_its_shade_is_as_a_plain_model_has_it_whatever_the_cut) {
    for (uint64_t sequence = 1, round = 0; round < 5; round++) {
        hex_replica *replica = random_replica(&sequence);
        const hex_mode_data chart = {.settings.cut = {(hex_axis)(round % 4), 15 + pick(&sequence, 18), round & 1}};
        const model world = {replica, chart.settings.cut};
        uint64_t expected = 0, found = 0;
        FOR_CELLS (at, SIZE)
            for (int face = 0; face < HEX_FACES; face++) expected += plain_face(&world, at, face);
        for (int32_t chunk = 0; chunk < replica->grid.count; chunk++) {
            hex_mesh *mesh = hex_mesh_create(replica, &chart, chunk);
            for (int layer = 0; layer < HEX_LAYERS; layer++)
                found += marks_of(&mesh->layers[layer], hex_grid_origin(&replica->grid, chunk));
            for (size_t i = 0; world.cut.axis == HEX_AXIS_Y && i < mesh->billboards.count; i++)
                assert_true(mesh->billboards.items[i].middle[1] < (float)world.cut.at + 1);
            hex_mesh_destroy(mesh);
        }
        assert_int_equal(found, expected);
        hex_replica_destroy(replica);
    }
}

static uint64_t digest_of(const hex_replica *replica, const hex_mode_data *chart, int32_t chunk) {
    hex_mesh *mesh = hex_mesh_create(replica, chart, chunk);
    const uint64_t digest =
        mesh->digests[HEX_OPAQUE_LAYER] + 3 * mesh->digests[HEX_TRANSLUCENT_LAYER] + mesh->billboards.count;
    hex_mesh_destroy(mesh);
    return digest;
}

/* Returns how many chunks it marks. */
static int set_lens(hex_mode_data *chart, hex_replica *replica, hex_view_settings lens, uint64_t digests[]) {
    hex_mode_data_set_settings(chart, replica, &lens);
    const int count = replica->dirty.count;
    int32_t chunk = 0;
    for (unsigned reasons = 0; hex_dirty_take(&replica->dirty, &chunk, &reasons);)
        digests[chunk] = digest_of(replica, chart, chunk);
    return count;
}

TEST(a_new_lens_marks_all_that_changes_and_a_step_of_the_plane_one_slab) {
    uint64_t sequence = 2, digests[27] = {0};
    hex_replica *replica = random_replica(&sequence);
    hex_mode_data chart;
    hex_mode_data_init(&chart, &replica->grid);
    assert_int_equal(set_lens(&chart, replica, (hex_view_settings){HEX_MODE_HEAT, {HEX_AXIS_Y, 20, false}}, digests),
                     27);
    assert_int_equal(set_lens(&chart, replica, (hex_view_settings){HEX_MODE_HEAT, {HEX_AXIS_Y, 20, false}}, digests),
                     0);
    assert_int_equal(set_lens(&chart, replica, (hex_view_settings){HEX_MODE_HEAT, {HEX_AXIS_Y, 21, false}}, digests),
                     9);
    for (int round = 0; round < 16; round++) {
        hex_view_settings lens = {round < 8 ? HEX_MODE_HEAT : HEX_MODE_NATURAL,
                                  round % 2 ? chart.settings.cut : random_cut(&sequence)};
        lens.cut.at += 2 * pick(&sequence, 2) - 1;
        set_lens(&chart, replica, lens, digests);
        for (int32_t chunk = 0; chunk < replica->grid.count; chunk++)
            assert_int_equal(digests[chunk], digest_of(replica, &chart, chunk));
    }
    hex_mode_data_finish(&chart, &replica->grid);
    hex_replica_destroy(replica);
}

TEST(a_layer_s_digest_changes_whenever_its_vertices_do) {
    uint64_t sequence = 3;
    hex_replica *replica = random_replica(&sequence);
    hex_mesh *before = hex_mesh_create(replica, NULL, 0);
    int changes = 0;
    for (int round = 0; round < 100; round++) {
        const hex_point at = {CHUNK_X - pick(&sequence, 3), pick(&sequence, 17), pick(&sequence, 17)};
        hex_chunk_set(&replica->chunks[hex_grid_chunk_of(&replica->grid, at)], hex_wrapped_index(at),
                      (uint64_t)pick(&sequence, 3) | (uint64_t)pick(&sequence, 64) << 8 * HEX_PLANE_HEAT);
        hex_mesh *after = hex_mesh_create(replica, NULL, 0);
        for (int layer = 0; layer < HEX_LAYERS; layer++) {
            const hex_vertices *old = &before->layers[layer], *new = &after->layers[layer];
            if (old->count == new->count && memcmp(old->items, new->items, old->count * sizeof *old->items) == 0)
                continue;
            assert_int_not_equal(before->digests[layer], after->digests[layer]);
            changes++;
        }
        hex_mesh_destroy(before);
        before = after;
    }
    assert_in_range(changes, 50, 200);
    hex_mesh_destroy(before);
    hex_replica_destroy(replica);
}

static int lightness_of(const uint8_t color[3]) {
    return 2 * color[0] * color[0] + 7 * color[1] * color[1] + color[2] * color[2];
}

TEST(a_ramp_keeps_its_order_in_grey_and_a_label_stands_at_its_value) {
    hex_palette stress, heat, rate, pressure, wind;
    hex_palette_init(&pressure, HEX_MODE_PRESSURE, NULL);
    hex_palette_init(&wind, HEX_MODE_WIND, NULL);
    hex_palette_init(&stress, HEX_MODE_STRESS, NULL);
    hex_palette_init(&heat, HEX_MODE_HEAT, NULL);
    hex_palette_init(&rate, HEX_MODE_RATE, NULL);
    for (int value = 1; value <= HEX_MAX_HEAT; value++) {
        assert_true(lightness_of(stress.colors[value]) < lightness_of(stress.colors[value - 1]));
        assert_true(lightness_of(rate.colors[value]) < lightness_of(rate.colors[value - 1]));
        assert_int_equal(lightness_of(heat.colors[value]) > lightness_of(heat.colors[value - 1]),
                         value > HEX_AMBIENT_HEAT);
    }
    for (hex_mode mode = HEX_MODE_STRESS; mode < HEX_MODES; mode++) {
        hex_palette own;
        if (hex_legend_of(mode, NULL).is_ramp) hex_palette_init(&own, mode, NULL);
        const hex_legend legend = hex_legend_of(mode, NULL);
        for (const hex_swatch *swatch = legend.swatches; legend.is_ramp && swatch < legend.swatches + legend.count;
             swatch++) {
            if (!swatch->label[0]) continue;
            const char *slash = strchr(swatch->label, '/');
            const long number = strtol(slash ? slash + 1 : swatch->label, NULL, 10);
            const float value = strtof(swatch->label, NULL) / (slash ? (float)number : 1);
            const uint8_t *color = mode == HEX_MODE_WIND       ? wind.colors[hex_wind_value(value)]
                                   : mode == HEX_MODE_PRESSURE ? pressure.colors[hex_pressure_value(value)]
                                   : mode == HEX_MODE_RATE ? rate.colors[hex_rate_value(slash ? (uint32_t)number : 1)]
                                                           : own.colors[number];
            for (int i = 0; i < 3; i++) assert_in_range(color[i] + 4, swatch->color[i], swatch->color[i] + 8);
        }
    }
}

static int wakes;
static void wake(void) { wakes++; }

/* A mesh of 1 MiB for each chunk, which bears the tick. */
static void post_all(hex_update_queue *mailbox, const hex_grid *grid, uint64_t tick) {
    hex_world_update made = {.new_world = tick == 0, .grid = *grid, .tick = tick};
    for (int32_t chunk = 0; chunk < grid->count; chunk++) {
        hex_mesh *mesh = hex_new(1, sizeof *mesh);
        *mesh = (hex_mesh){.layers[0].count = (1 << 20) / sizeof(hex_vertex), .digests[0] = tick};
        *HEX_PUSH(made.meshes) = (hex_new_mesh){chunk, mesh};
    }
    hex_update_queue_post(mailbox, &made);
}

TEST(under_a_flood_a_frame_gets_a_bounded_helping_of_the_newest_meshes_and_each_chunk_its_turn) {
    hex_update_queue mailbox;
    hex_grid grid;
    hex_world_update news;
    assert_true(hex_update_queue_init(&mailbox, wake));
    assert_true(hex_grid_init(&grid, SIZE));
    post_all(&mailbox, &grid, 0);
    hex_update_queue_take(&mailbox, &news);
    assert_int_equal(news.meshes.count, grid.count);
    hex_world_update_finish(&news);
    const size_t helping = HEX_UPLOAD_BUDGET >> 20;
    size_t turn = 0;
    for (uint64_t frame = 1; frame <= 30 || !hex_update_queue_is_drained(&mailbox); frame++) {
        if (frame <= 30) post_all(&mailbox, &grid, frame);
        wakes = 0;
        hex_update_queue_take(&mailbox, &news);
        assert_in_range(news.meshes.count, 1, helping);
        assert_int_equal(news.unfinished, !hex_update_queue_is_drained(&mailbox));
        assert_int_equal(wakes, news.unfinished);
        for (size_t i = 0; i < news.meshes.count; i++) {
            assert_int_equal(news.meshes.items[i].chunk, turn++ % (size_t)grid.count);
            assert_int_equal(news.meshes.items[i].mesh->digests[0], HEX_MIN(frame, 30));
        }
        hex_world_update_finish(&news);
    }
    assert_int_equal(turn, 29 * helping + (size_t)grid.count);
    hex_update_queue_finish(&mailbox);
}

TEST_MAIN(cmocka_unit_test(a_layer_s_digest_changes_whenever_its_vertices_do),
          cmocka_unit_test(every_corner_and_its_shade_is_as_a_plain_model_has_it_whatever_the_cut),
          cmocka_unit_test(a_new_lens_marks_all_that_changes_and_a_step_of_the_plane_one_slab),
          cmocka_unit_test(a_ramp_keeps_its_order_in_grey_and_a_label_stands_at_its_value),
          cmocka_unit_test(under_a_flood_a_frame_gets_a_bounded_helping_of_the_newest_meshes_and_each_chunk_its_turn))
