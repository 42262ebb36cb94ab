/* Finds where an agent's eye is, and copies columns out of the chunks. */
#include "agents/eye_columns.h"

enum { OUTSIDE_SHAFT = 1, EMPTY_SHAFT = 2 }; /* each stands for all of its kind */

static int32_t phase_at(const hex_world *world, hex_point at) {
    return world->registry->blocks[hex_world_get(world, at).block].properties.phase;
}

/* The first cell of that phase to touch the agent: above it, or else from straight ahead round to the right. */
static bool find_bath(hex_shafts *shafts, int facing, int32_t phase) {
    for (int way = -1; way < HEX_SIDES; way++) {
        const hex_point at = hex_point_plus(shafts->body, way < 0 ? HEX_UP : hex_side(facing + way));
        if (phase_at(shafts->world, at) != phase) continue;
        shafts->bath = hex_look_of(hex_world_get(shafts->world, at));
        return true;
    }
    return false;
}

static size_t size_of_shaft(int layers) { return sizeof(hex_shaft) + (size_t)(layers + layers % 2) * sizeof(hex_look); }

static size_t places_within(int reach) { return (size_t)(2 * reach + 1) * (size_t)(2 * reach + 1); }

void hex_shafts_init(hex_shafts *shafts, const hex_world *world, const hex_agent *agent, int range) {
    *shafts = (hex_shafts){.world = world,
                           .eye = agent->at,
                           .body = agent->at,
                           .ahead = hex_side(agent->facing),
                           .right = hex_side(agent->facing + 1),
                           .reach = range * 7 / 6 + 2}; /* rows are less than a cell apart */
    if (!find_bath(shafts, agent->facing, HEX_LIQUID))
        find_bath(shafts, agent->facing, HEX_GAS);
    else if (phase_at(world, hex_point_plus(agent->at, HEX_UP)) == HEX_GAS)
        shafts->eye.y++;
    const hex_point size = world->grid.size;
    const size_t places = places_within(shafts->reach),
                 most = HEX_MIN(places, (size_t)size.x * (size_t)size.z) + EMPTY_SHAFT;
    shafts->numbers = hex_new_aligned(places * sizeof *shafts->numbers);
    shafts->shafts = hex_new_aligned(most * size_of_shaft(HEX_MIN(size.y, range + 1) + 1));
}

void hex_shafts_finish(hex_shafts *shafts) {
    free(shafts->numbers);
    free(shafts->shafts);
}

static void find_faces(hex_shaft *shaft, int layers) {
    uint64_t filled = 0, faces = 0;
    for (int layer = layers - 1; layer > 0; layer--) {
        filled = 2 * filled + (shaft->looks[layer] != 0);
        faces = 2 * faces + (shaft->looks[layer] != shaft->looks[layer - 1]);
    }
    shaft->filled = 2 * filled + (shaft->looks[0] != 0);
    shaft->faces = 2 * faces;
}

void hex_shafts_turn(hex_shafts *shafts, hex_half half, int range) {
    const int inside = half == HEX_UPWARD ? shafts->world->grid.size.y - shafts->eye.y : shafts->eye.y + 1;
    shafts->step = half == HEX_UPWARD ? 1 : -1;
    shafts->layers = HEX_MIN(inside, range + 1) + 1;
    shafts->shaft_size = size_of_shaft(shafts->layers);
    shafts->count = EMPTY_SHAFT;
    memset(shafts->numbers, 0, places_within(shafts->reach) * sizeof *shafts->numbers);
    for (size_t number = OUTSIDE_SHAFT; number <= EMPTY_SHAFT; number++) {
        hex_shaft *shaft = (hex_shaft *)(shafts->shafts + (number - 1) * shafts->shaft_size);
        for (int layer = 0; layer < shafts->layers; layer++)
            shaft->looks[layer] = number == OUTSIDE_SHAFT || layer == shafts->layers - 1 ? HEX_OUTSIDE : HEX_AIR;
        find_faces(shaft, shafts->layers);
    }
}

/* Returns whether any is not clean air. */
static bool read_looks(const hex_shafts *shafts, hex_point at, hex_look *looks) {
    const ptrdiff_t stride = (ptrdiff_t)shafts->step * CHUNK_LAYER;
    hex_look any = 0;
    for (int left = shafts->layers - 1; left;) {
        const hex_chunk *chunk = hex_world_chunk(shafts->world, hex_grid_chunk_of(&shafts->world->grid, at));
        const int cell = hex_wrapped_index(at), y = cell / CHUNK_LAYER;
        const int count = HEX_MIN(left, stride > 0 ? CHUNK_Y - y : y + 1);
        const uint8_t *blocks = chunk->planes[HEX_PLANE_BLOCK];
        if (blocks && !chunk->planes[HEX_PLANE_BLOCK_HIGH] && !chunk->planes[HEX_PLANE_IMPURITY] &&
            !chunk->fill[HEX_PLANE_BLOCK_HIGH] && !chunk->fill[HEX_PLANE_IMPURITY]) {
            for (int i = 0; i < count; i++) any |= looks[i] = blocks[cell + i * stride];
        } else {
            for (int i = 0, index = cell; i < count; i++, index += (int)stride)
                any |= looks[i] =
                    hex_look_from(hex_chunk_block(chunk, index), hex_chunk_byte(chunk, HEX_PLANE_IMPURITY, index));
        }
        looks += count;
        at.y += count * shafts->step;
        left -= count;
    }
    *looks = HEX_OUTSIDE;
    return any;
}

uint16_t hex_read_shaft(hex_shafts *shafts, int q, int r) {
    const hex_point at = hex_point_plus(shafts->eye, q * shafts->ahead + r * shafts->right);
    if (!hex_grid_holds(&shafts->world->grid, at)) return OUTSIDE_SHAFT;
    hex_shaft *shaft = (hex_shaft *)(shafts->shafts + shafts->count * shafts->shaft_size);
    const int own = (shafts->body.y - at.y) * shafts->step;
    const bool has_body = !q && !r && own >= 0;
    if (!read_looks(shafts, at, shaft->looks) && !has_body) return EMPTY_SHAFT;
    if (has_body) shaft->looks[own] = shafts->bath;
    find_faces(shaft, shafts->layers);
    return (uint16_t)++shafts->count;
}
