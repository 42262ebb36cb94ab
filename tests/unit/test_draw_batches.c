/* The triangles that the viewer makes of a mesh, their order, and the puffs that it leaves out. */
#include <math.h>

#include "mesh/billboard_lod.h"
#include "mesh/depth_sort.h"
#include "support.h"

enum { GLASS = 100, OIL };

static const hex_grid *one_chunk(void) {
    static hex_grid grid;
    assert_true(hex_grid_init(&grid, (hex_point){CHUNK_X, CHUNK_Y, CHUNK_Z}));
    return &grid;
}

static hex_mesh *mesh_of(uint64_t seed, uint16_t (*choose)(hex_point at, uint64_t draw)) {
    hex_replica *replica = hex_replica_create(one_chunk());
    replica->looks[STONE] = (hex_appearance){.visibility = HEX_OPAQUE, .color = {255, 0, 0, 255}};
    replica->looks[WATER] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {0, 0, 255, 128}, .liquid = true};
    replica->looks[GLASS] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {0, 255, 0, 128}};
    replica->looks[OIL] = (hex_appearance){.visibility = HEX_SEE_THROUGH, .color = {255, 255, 0, 128}};
    for (int cell = 0; cell < CHUNK_CELLS; cell++)
        hex_chunk_set(replica->chunks, cell, choose(hex_cell_place(cell), hex_mix(seed, (uint64_t)cell)));
    hex_mesh *mesh = hex_mesh_create(replica, NULL, 0);
    hex_replica_destroy(replica);
    return mesh;
}

static const hex_vertex *vertex_at(const hex_vertices *own, const hex_draw_list *batch, uint32_t index) {
    return index < own->count ? &own->items[index] : &batch->extra_vertices.items[index - own->count];
}

static uint16_t holed_floor(hex_point at, uint64_t draw) { return at.y == 0 && draw % 23 ? STONE : HEX_AIR; }

/* Edges that two triangles share cancel out of this sum, so it is the same only for the same outline. */
static uint64_t edge_term(const hex_vertex *from, const hex_vertex *to) {
    uint64_t a = (uint64_t)from->x | (uint64_t)from->z << 8 | (uint64_t)from->y << 16;
    uint64_t b = (uint64_t)to->x | (uint64_t)to->z << 8 | (uint64_t)to->y << 16;
    return hex_mix(hex_mix(1, a), b) - hex_mix(hex_mix(1, b), a);
}

TEST(plates_have_fewer_triangles_and_the_same_outline_with_no_crack_or_fold) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        hex_mesh *mesh = mesh_of(seed, holed_floor);
        const hex_vertices *own = &mesh->layers[HEX_OPAQUE_LAYER];
        uint64_t outline = 0;
        uint32_t tops = 0, triangles = 0;
        for (const hex_vertex *face = own->items; face < own->items + own->count; face += hex_vertices_of(face->face)) {
            tops += face->face == HEX_TOP_FACE;
            for (int i = 0; face->face == HEX_TOP_FACE && i < HEX_CAP - 1; i++)
                outline += edge_term(face + i, face + i + 1);
        }
        hex_draw_list batch = {0};
        hex_draw_list_opaque(&batch, own);
        FOR_BITS (group, 1U << HEX_TOP_FACE | 1U << HEX_MERGED_GROUP)
            for (uint32_t i = batch.starts[group]; i < batch.starts[group + 1]; i += 3, triangles++) {
                const uint32_t *corners = &batch.indices.items[i];
                const hex_vertex *a = vertex_at(own, &batch, corners[0]), *b = vertex_at(own, &batch, corners[1]),
                                 *c = vertex_at(own, &batch, corners[2]);
                assert_true((b->z - a->z) * (c->x - a->x) > (b->x - a->x) * (c->z - a->z));
                outline -= edge_term(a, b) + edge_term(b, c) + edge_term(c, a);
            }
        assert_int_equal(outline, 0);
        assert_true(triangles < 3 * tops);
        hex_draw_list_finish(&batch);
        hex_mesh_destroy(mesh);
    }
}

static uint16_t jumble(hex_point at, uint64_t draw) {
    return at.y < 2 ? WATER : at.y == 2 || draw % 5 > 1 ? HEX_AIR : draw % 5 ? GLASS : OIL;
}

static double triple(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* How far along the ray it meets the triangle's front, in the ray's lengths; or 0. */
static double hit(const hex_vertex *corners[3], const float eye[3], const double ray[3]) {
    double to[3][3], sum = 0;
    for (int i = 0; i < 3; i++) {
        to[i][0] = corners[i]->x / 2.0 - 2 - eye[0];
        to[i][1] = corners[i]->y / 8.0 - 2 - eye[1];
        to[i][2] = (corners[i]->z / 3.0 - 2) * HEX_ROW_SPACING - eye[2];
    }
    for (int i = 0; i < 3; i++) {
        double side = triple(to[i], to[(i + 1) % 3], ray);
        if (side >= 0) return 0;
        sum += side;
    }
    return fmax(triple(to[0], to[1], to[2]) / sum, 0);
}

static int count_hits(const hex_vertices *own, const hex_draw_list *batch, const uint32_t *indices, size_t count,
                      const float eye[3], const double ray[3], bool in_order) {
    int hits = 0;
    double last = INFINITY;
    for (size_t i = 0; i < count; i += 3) {
        const hex_vertex *corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = vertex_at(own, batch, indices[i + k]);
        double far = hit(corners, eye, ray);
        if (far == 0) continue;
        assert_true(!in_order || far < last);
        last = far;
        hits++;
    }
    return hits;
}

TEST(every_ray_meets_the_sorted_faces_from_far_to_near_and_misses_none) {
    static const float eyes[][3] = {{-20, 7.3F, 5}, {60, 30, 40}, {14.2F, 8.6F, 6.3F}, {15, -9, -30}, {16.1F, 90, 7}};
    hex_mesh *mesh = mesh_of(1, jumble);
    const hex_vertices *own = &mesh->layers[HEX_TRANSLUCENT_LAYER];
    hex_draw_list batch = {0};
    hex_draw_list_translucent(&batch, own);
    hex_index_array sorted = {0};
    for (size_t i = 0; i < HEX_COUNT(eyes); i++) {
        uint32_t starts[HEX_TRANSLUCENT_GROUPS + 1];
        hex_draw_list_sort(&batch, eyes[i], true, &sorted, starts);
        int all = 0;
        for (uint64_t k = 0; k < 40; k++) {
            const double size[3] = {CHUNK_X, CHUNK_Y, CHUNK_Z * HEX_ROW_SPACING};
            double ray[3];
            for (int axis = 0; axis < 3; axis++)
                ray[axis] = size[axis] * (double)(hex_mix(k, (uint64_t)axis) % 9973) / 9973 - eyes[i][axis];
            int hits = count_hits(own, &batch, sorted.items, starts[HEX_FRONT_GROUP + 1], eyes[i], ray, true);
            assert_int_equal(hits,
                             count_hits(own, &batch, batch.indices.items, batch.indices.count, eyes[i], ray, false));
            all += hits;
        }
        assert_true(all > 100);
    }
    free(sorted.items);
    hex_draw_list_finish(&batch);
    hex_mesh_destroy(mesh);
}

/* Lines up puffs that each fill the window. Returns how many are kept, and adds up their thickness. */
static int thin(int count, float thickness, float *sum) {
    hex_billboard_lod thinning = {0};
    int kept = 0;
    *sum = 0;
    for (int i = 0; i < count; i++) {
        hex_billboard puff = {.middle = {(float)i}, .thickness = thickness};
        if (!hex_billboard_lod_keeps(&thinning, &puff, &(hex_disc){.radius = {2, 2}})) continue;
        kept++;
        *sum += puff.thickness;
    }
    return kept;
}

TEST(a_deep_cloud_is_drawn_with_few_puffs_that_hide_about_as_much) {
    float sum = 0;
    assert_int_equal(thin(6, 0.1F, &sum), 6);
    assert_float_equal(sum, 0.6, 1e-4);
    assert_in_range(thin(500, 0.01F, &sum), 10, 40);
    assert_float_equal(sum, 5, 2);
    assert_in_range(thin(5000, 1, &sum), 14, 17);
}

TEST_MAIN(cmocka_unit_test(plates_have_fewer_triangles_and_the_same_outline_with_no_crack_or_fold),
          cmocka_unit_test(every_ray_meets_the_sorted_faces_from_far_to_near_and_misses_none),
          cmocka_unit_test(a_deep_cloud_is_drawn_with_few_puffs_that_hide_about_as_much))
