/* The viewer's walk of a ray through prisms, against trying every cell. */
#include <math.h>

#include "camera/ray_cast.h"
#include "support.h"

enum { WIDTH = 9, HEIGHT = 5, DEPTH = 8 };

static const hex_point SIZE = {WIDTH, HEIGHT, DEPTH};
static const double SLACK = 1e-7;

typedef struct cells {
    bool solid[WIDTH][HEIGHT][DEPTH];
    int offered;
} cells;

static bool are_neighbours(hex_point a, hex_point b) {
    for (int way = HEX_TO_SIDE; way <= HEX_TO_DOWN; way++) {
        const hex_point next = hex_point_plus(a, hex_toward(way));
        if (next.x == b.x && next.y == b.y && next.z == b.z) return true;
    }
    return false;
}

static bool is_solid(void *context, hex_point at) {
    cells *world = context;
    assert_in_range(at.x, 0, WIDTH - 1);
    assert_in_range(at.y, 0, HEIGHT - 1);
    assert_in_range(at.z, 0, DEPTH - 1);
    assert_true(++world->offered < WIDTH * HEIGHT * DEPTH);
    return world->solid[at.x][at.y][at.z];
}

/* Where the ray enters a prism that is grown by `margin`, as the meeting of four slabs; or infinity. */
static double entry(const hex_ray *ray, hex_point at, double margin) {
    const double centre[] = {at.x + (at.z & 1) / 2.0, at.y + 0.5, at.z * sqrt(3) / 2};
    double enter = 0, leave = INFINITY;
    for (int slab = 0; slab < 4; slab++) {
        const double normal[] = {slab < 3 ? cos(slab * M_PI / 3) : 0, slab == 3, slab < 3 ? sin(slab * M_PI / 3) : 0};
        double start = 0, speed = 0, half = 0.5 + margin;
        for (int axis = 0; axis < 3; axis++) {
            start += normal[axis] * (ray->from[axis] - centre[axis]);
            speed += normal[axis] * ray->along[axis];
        }
        if (speed == 0 && fabs(start) > half) return INFINITY;
        if (speed == 0) continue;
        enter = fmax(enter, fmin((-half - start) / speed, (half - start) / speed));
        leave = fmin(leave, fmax((-half - start) / speed, (half - start) / speed));
    }
    return enter <= leave ? enter : INFINITY;
}

/* A ray that only grazes a cell may hit it or not. Returns whether it hit a cell. */
static bool check(cells *world, const hex_ray *ray) {
    double nearest = INFINITY;
    FOR_CELLS (at, SIZE)
        if (world->solid[at.x][at.y][at.z]) nearest = fmin(nearest, entry(ray, at, -SLACK));
    hex_hit hit;
    world->offered = 0;
    if (!hex_ray_cast(ray, SIZE, is_solid, world, &hit)) {
        assert_true(isinf(nearest));
        return false;
    }
    assert_true(hit.distance <= nearest + SLACK);
    assert_true(entry(ray, hit.cell, SLACK) <= hit.distance + SLACK);
    assert_true(entry(ray, hit.cell, -SLACK) >= hit.distance - SLACK);
    assert_true(are_neighbours(hit.before, hit.cell) || hit.distance == 0);
    assert_true(hit.cell.y == -1 ? hit.before.y == 0 : world->solid[hit.cell.x][hit.cell.y][hit.cell.z]);
    return hit.cell.y >= 0;
}

static void fill(cells *world, uint64_t *sequence) {
    const int one_in = 3 + pick(sequence, 40);
    FOR_CELLS (at, SIZE) world->solid[at.x][at.y][at.z] = pick(sequence, one_in) == 0;
}

TEST(a_ray_stops_at_the_nearest_prism_that_it_crosses) {
    uint64_t sequence = 1;
    cells world;
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        if (i % 50 == 0) fill(&world, &sequence);
        const double spread = i % 3 == 0 ? 8 : i % 3 == 1 ? 40 : 50000;
        hex_ray ray;
        for (int axis = 0; axis < 3; axis++) {
            ray.from[axis] = 3 + (pick(&sequence, 1 << 20) / (double)(1 << 20) - 0.5) * spread;
            ray.along[axis] = (pick(&sequence, 1 << 20) / 1e5 - 1 - ray.from[axis]) / spread;
        }
        hits += check(&world, &ray);
    }
    assert_in_range(hits, 500, 2500);
}

TEST(a_ray_along_edges_and_through_corners_is_not_lost) {
    uint64_t sequence = 2;
    cells world;
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        if (i % 50 == 0) fill(&world, &sequence);
        const double steps[] = {0.5, 0.5, sqrt(3) / 6}; /* the lattice of corners */
        hex_ray ray;
        for (int axis = 0; axis < 3; axis++) {
            ray.from[axis] = (pick(&sequence, axis == 1 ? 14 : 24) - 2) * steps[axis];
            ray.along[axis] = pick(&sequence, 2) * (pick(&sequence, 7) - 3) * steps[axis];
        }
        if (ray.along[0] != 0 || ray.along[1] != 0 || ray.along[2] != 0) hits += check(&world, &ray);
    }
    assert_in_range(hits, 300, 2500);
}

TEST(the_floor_stops_a_ray_from_above_only_and_a_ray_that_is_none_hits_nothing) {
    cells world = {0};
    hex_hit hit;
    assert_true(hex_ray_cast(&(hex_ray){{3.5, 90, sqrt(3) / 2}, {0, -1, 0}}, SIZE, is_solid, &world, &hit));
    assert_memory_equal(&hit.before, &((hex_point){3, 0, 1}), sizeof hit.before);
    assert_true(hit.cell.y == -1 && hit.distance == 90);
    const hex_ray misses[] = {{{3, -9, 3}, {0, 1, 0}},
                              {{-1, 9, 3}, {0, -1, 0}},
                              {{3, 3, 3}, {0, 0, 0}},
                              {{3, 3, 3}, {NAN, -1, 0}},
                              {{INFINITY, 3, 3}, {-1, 0, 0}}};
    for (size_t i = 0; i < HEX_COUNT(misses); i++) assert_false(hex_ray_cast(&misses[i], SIZE, is_solid, &world, &hit));
}

TEST_MAIN(cmocka_unit_test(a_ray_stops_at_the_nearest_prism_that_it_crosses),
          cmocka_unit_test(a_ray_along_edges_and_through_corners_is_not_lost),
          cmocka_unit_test(the_floor_stops_a_ray_from_above_only_and_a_ray_that_is_none_hits_nothing))
