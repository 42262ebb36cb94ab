/* Finds bodies by a flood fill, a cell at a time. */
#include "plain_components.h"

typedef struct survey {
    const hex_world *world;
    int32_t *bodies; /* by cell; -1 for a solid */
    HEX_ARRAY(int32_t) tops;
} survey;

int weight_at(const hex_world *world, hex_point at) {
    const hex_properties *block = &world->registry->blocks[block_at(world, at)].properties;
    return block->phase == HEX_SOLID ? -1 : block->phase == HEX_GAS ? 0 : block->density;
}

static int32_t *body_at(const survey *found, hex_point at) {
    hex_point size = found->world->grid.size;
    return &found->bodies[(at.y * size.z + at.z) * size.x + at.x];
}

static void flood(survey *found, hex_point start_at) {
    hex_points waiting = {0};
    const int32_t body = *body_at(found, start_at) = (int32_t)found->tops.count,
                  weight = weight_at(found->world, start_at);
    *HEX_PUSH(found->tops) = 0;
    for (*HEX_PUSH(waiting) = start_at; waiting.count;) {
        hex_point at = waiting.items[--waiting.count];
        found->tops.items[body] = HEX_MAX(found->tops.items[body], at.y);
        HEX_FOR_WAYS (way, HEX_ANY_WAY) {
            hex_point next = hex_point_plus(at, hex_toward(way));
            if (weight_at(found->world, next) != weight || *body_at(found, next) >= 0) continue;
            *body_at(found, next) = body;
            *HEX_PUSH(waiting) = next;
        }
    }
    free(waiting.items);
}

static survey survey_of(const hex_world *world) {
    hex_point size = world->grid.size;
    size_t bytes = (size_t)size.x * size.y * size.z * sizeof(int32_t);
    survey found = {.world = world, .bodies = memset(hex_new(bytes, 1), -1, bytes)};
    FOR_CELLS (at, size)
        if (weight_at(world, at) >= 0 && *body_at(&found, at) < 0) flood(&found, at);
    return found;
}

void assert_stress_is_depth(hex_sim *sim, const hex_world *world) {
    survey found = survey_of(world);
    FOR_CELLS (at, world->grid.size) {
        int depth = found.tops.items && weight_at(world, at) > 0 ? found.tops.items[*body_at(&found, at)] - at.y : 0;
        if (hex_sim_stress(sim, at) != depth)
            fail_msg("seed %d, tick %d: (%d, %d, %d) has stress %d, not %d", (int)world->seed, (int)world->tick, at.x,
                     at.y, at.z, hex_sim_stress(sim, at), depth);
    }
    free(found.bodies);
    free(found.tops.items);
}

/* Plain Bellman-Ford over every pair of cells that touch. */
bool has_ring_that_pays(const hex_world *world) {
    survey found = survey_of(world);
    int64_t *distances = hex_new(found.tops.count, sizeof *distances);
    bool nearer = true;
    for (int round = 0; nearer && round < 200; round++) {
        nearer = false;
        FOR_CELLS (at, world->grid.size)
            HEX_FOR_WAYS (way, weight_at(world, at) < 0 ? 0 : HEX_ANY_WAY) {
                hex_point taken = hex_point_plus(at, hex_toward(way));
                int lead = weight_at(world, at) - weight_at(world, taken);
                if (weight_at(world, taken) < 0 || lead == 0 || way == (lead > 0 ? HEX_TO_DOWN : HEX_TO_UP)) continue;
                int64_t distance = distances[*body_at(&found, at)] + (int64_t)lead * taken.y;
                int64_t *known = &distances[*body_at(&found, taken)];
                nearer |= distance < *known;
                *known = HEX_MIN(*known, distance);
            }
    }
    free(distances);
    free(found.bodies);
    free(found.tops.items);
    return nearer;
}
