/* Finds where an agent's eye is, and copies columns out of the chunks. */
#include "agents/eye_shafts.h"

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
    const size_t places = places_within(shafts->reach), most = HEX_MIN(places, (size_t)size.x * (size_t)size.z) + 1;
    shafts->numbers = hex_new_aligned(places * sizeof *shafts->numbers);
    shafts->shafts = hex_new_aligned(most * size_of_shaft(HEX_MIN(size.y, range + 1) + 1));
}

void hex_shafts_finish(hex_shafts *shafts) {
    free(shafts->numbers);
    free(shafts->shafts);
}

/* The first shaft stands for all that are past the world's sides. */
void hex_shafts_turn(hex_shafts *shafts, hex_half half, int range) {
    const int inside = half == HEX_UPWARD ? shafts->world->grid.size.y - shafts->eye.y : shafts->eye.y + 1;
    shafts->step = half == HEX_UPWARD ? 1 : -1;
    shafts->layers = HEX_MIN(inside, range + 1) + 1;
    shafts->shaft_size = size_of_shaft(shafts->layers);
    shafts->count = 1;
    memset(shafts->numbers, 0, places_within(shafts->reach) * sizeof *shafts->numbers);
    hex_shaft *outside = (hex_shaft *)shafts->shafts;
    *outside = (hex_shaft){.filled = (UINT64_C(1) << shafts->layers) - 1};
    for (int layer = 0; layer < shafts->layers; layer++) outside->looks[layer] = HEX_OUTSIDE;
}

static void read_looks(const hex_shafts *shafts, hex_point at, hex_look *looks) {
    static const int planes[] = {HEX_PLANE_BLOCK, HEX_PLANE_BLOCK_HIGH, HEX_PLANE_IMPURITY};
    for (int left = shafts->layers - 1; left;) {
        const hex_chunk *chunk = hex_world_chunk(shafts->world, hex_grid_chunk_of(&shafts->world->grid, at));
        const int count = HEX_MIN(left, shafts->step > 0 ? CHUNK_Y - at.y % CHUNK_Y : at.y % CHUNK_Y + 1);
        const uint8_t *bytes[HEX_COUNT(planes)];
        ptrdiff_t strides[HEX_COUNT(planes)];
        for (size_t i = 0; i < HEX_COUNT(planes); i++) {
            const uint8_t *plane = chunk->planes[planes[i]];
            bytes[i] = plane ? plane + hex_wrapped_index(at) : &chunk->fill[planes[i]];
            strides[i] = plane ? shafts->step * CHUNK_LAYER : 0;
        }
        for (int i = 0; i < count; i++)
            *looks++ =
                (hex_look)(bytes[0][i * strides[0]] | bytes[1][i * strides[1]] << 8 | bytes[2][i * strides[2]] << 16);
        at.y += count * shafts->step;
        left -= count;
    }
    *looks = HEX_OUTSIDE;
}

uint16_t hex_read_shaft(hex_shafts *shafts, int q, int r) {
    const hex_point at = hex_point_plus(shafts->eye, q * shafts->ahead + r * shafts->right);
    if (!hex_grid_holds(&shafts->world->grid, at)) return 1;
    hex_shaft *shaft = (hex_shaft *)(shafts->shafts + shafts->count * shafts->shaft_size);
    read_looks(shafts, at, shaft->looks);
    const int own = (shafts->body.y - at.y) * shafts->step;
    if (!q && !r && own >= 0) shaft->looks[own] = shafts->bath;
    uint64_t filled = 0, faces = 0;
    for (int layer = shafts->layers - 1; layer > 0; layer--) {
        filled = 2 * filled + (shaft->looks[layer] != 0);
        faces = 2 * faces + (shaft->looks[layer] != shaft->looks[layer - 1]);
    }
    shaft->filled = 2 * filled + (shaft->looks[0] != 0);
    shaft->faces = 2 * faces;
    return (uint16_t)++shafts->count;
}
