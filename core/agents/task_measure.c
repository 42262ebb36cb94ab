/* Takes a task's measures. Regions are counted a vector at a time, since that is done in every step. */
#include "grid/lanes.h"
/* The width of vectors is now set. */
#include "agents/task_measure.h"

enum { HEALTH, BREATH, LOAD, X, Y, Z };
const char *const hex_body_measure_names[] = {"health", "breath", "load", "x", "y", "z", NULL};

static int64_t of_body(const hex_agent *agent, int32_t which) {
    const int32_t values[] = {[HEALTH] = agent->health, [BREATH] = agent->breath, [LOAD] = agent->load,
                              [X] = agent->at.x,        [Y] = agent->at.y,        [Z] = agent->at.z};
    return values[which];
}

static int64_t units_in(hex_cell cell, int32_t impurity) { return cell.impurity == impurity ? cell.ratio : 0; }

/* The first and last x of the cells in a row that are within `radius` of a column. */
static void span_of_row(hex_point centre, int32_t radius, int32_t z, int32_t *first, int32_t *last) {
    const int32_t rows = z - centre.z, middle = centre.x + (z >> 1) - (centre.z >> 1);
    *first = middle - radius - HEX_MIN(rows, 0);
    *last = middle + radius - HEX_MAX(rows, 0);
}

static int64_t smell(const hex_world *world, hex_point at, int32_t impurity) {
    const int64_t above = units_in(hex_world_get(world, (hex_point){at.x, at.y + 1, at.z}), impurity),
                  below = units_in(hex_world_get(world, (hex_point){at.x, at.y - 1, at.z}), impurity);
    int64_t most = HEX_MAX(above, below);
    for (int32_t z = at.z - 1, first = 0, last = 0; z <= at.z + 1; z++) {
        span_of_row(at, 1, z, &first, &last);
        for (int32_t x = first; x <= last; x += z == at.z ? 2 : 1) {
            const int64_t units = units_in(hex_world_get(world, (hex_point){x, at.y, z}), impurity);
            most = HEX_MAX(most, units);
        }
    }
    return most;
}

HEX_INLINE hex_lanes lanes_of_plane(const hex_chunk *chunk, int plane, int index) {
    return chunk->planes[plane] ? load(chunk->planes[plane] + index) : hex_lanes_of(chunk->fill[plane]);
}

/* What each cell adds to the measure: 0 to 15. */
HEX_INLINE hex_unsigned_lanes worth(const hex_task_measure *measure, const hex_chunk *chunk, int index) {
    if (measure->kind == HEX_OF_BLOCK)
        return (
            hex_unsigned_lanes)((lanes_of_plane(chunk, HEX_PLANE_BLOCK, index) == hex_lanes_of(measure->id & 255)) &
                                (lanes_of_plane(chunk, HEX_PLANE_BLOCK_HIGH, index) == hex_lanes_of(measure->id >> 8)) &
                                1);
    const hex_lanes loads = lanes_of_plane(chunk, HEX_PLANE_IMPURITY, index);
    return (hex_unsigned_lanes)(loads & ((loads & 15) == hex_lanes_of(measure->id))) >> 4;
}

HEX_INLINE int64_t sum_of_lanes(hex_unsigned_lanes lanes) {
    uint64_t words[HEX_LANES / 8], pairs = 0;
    memcpy(words, &lanes, sizeof words);
    for (size_t i = 0; i < HEX_COUNT(words); i++)
        pairs += (words[i] & 0x00ff00ff00ff00ffU) + (words[i] >> 8 & 0x00ff00ff00ff00ffU);
    return (int64_t)(pairs * 0x0001000100010001U >> 48);
}

/* The corners are the chunk's own. A lane sums the rows of one layer, which come to 240 at most. */
static int64_t count_in_chunk(hex_task_measure measure, hex_chunk chunk, hex_point low, hex_point high) {
    const uint32_t columns = UINT32_MAX << low.x & UINT32_MAX >> (CHUNK_X - 1 - high.x);
    int64_t count = 0;
    FOR_LANES (x) {
        if (x > high.x || x + HEX_LANES <= low.x) continue;
        const hex_unsigned_lanes wanted = (hex_unsigned_lanes)to_mask(columns >> x);
        for (int y = low.y; y <= high.y; y++) {
            hex_unsigned_lanes sums = {0};
            for (int z = low.z; z <= high.z; z++) sums += worth(&measure, &chunk, hex_cell_index(x, y, z));
            count += sum_of_lanes(sums & wanted);
        }
    }
    return count;
}

static int64_t count_in_box(const hex_task_measure *measure, const hex_world *world, hex_point low, hex_point high) {
    const hex_point size = world->grid.size;
    low = (hex_point){HEX_MAX(low.x, 0), HEX_MAX(low.y, 0), HEX_MAX(low.z, 0)};
    high = (hex_point){HEX_MIN(high.x, size.x - 1), HEX_MIN(high.y, size.y - 1), HEX_MIN(high.z, size.z - 1)};
    if (low.x > high.x || low.y > high.y || low.z > high.z) return 0;
    int64_t count = 0;
    hex_peek room;
    for (int32_t y = low.y & -CHUNK_Y; y <= high.y; y += CHUNK_Y)
        for (int32_t z = low.z & -CHUNK_Z; z <= high.z; z += CHUNK_Z)
            for (int32_t x = low.x & -CHUNK_X; x <= high.x; x += CHUNK_X) {
                const int32_t index = hex_grid_chunk_of(&world->grid, (hex_point){x, y, z});
                const int32_t only = measure->kind == HEX_OF_BLOCK
                                         ? hex_world_only_block(world, index)
                                         : hex_world_only_byte(world, index, HEX_PLANE_IMPURITY);
                if (only >= 0 && (measure->kind == HEX_OF_BLOCK ? only : only & 15) != measure->id) continue;
                const hex_point first = {HEX_MAX(low.x - x, 0), HEX_MAX(low.y - y, 0), HEX_MAX(low.z - z, 0)};
                const hex_point last = {HEX_MIN(high.x - x, CHUNK_X - 1), HEX_MIN(high.y - y, CHUNK_Y - 1),
                                        HEX_MIN(high.z - z, CHUNK_Z - 1)};
                const hex_chunk *chunk =
                    measure->near ? hex_world_chunk(world, index) : hex_world_peek(world, index, &room);
                count += count_in_chunk(*measure, *chunk, first, last);
            }
    return count;
}

static int64_t count_near(const hex_task_measure *measure, const hex_world *world, hex_point at) {
    const int32_t radius = measure->near;
    int64_t count = 0;
    for (int32_t z = at.z - radius; z <= at.z + radius; z++) {
        hex_point low = {0, at.y - radius, z}, high = {0, at.y + radius, z};
        span_of_row(at, radius, z, &low.x, &high.x);
        count += count_in_box(measure, world, low, high);
    }
    return count;
}

int64_t hex_measure_take(const hex_task_measure *measure, const hex_world *world, const hex_agent *agent,
                         int64_t steps) {
    switch (measure->kind) {
    case HEX_OF_STEPS: return steps;
    case HEX_OF_COUNTER: return world->counters[measure->id];
    case HEX_OF_SMELL: return smell(world, agent->at, measure->id);
    case HEX_OF_BODY: return of_body(agent, measure->id);
    default:
        return measure->near ? count_near(measure, world, agent->at)
                             : count_in_box(measure, world, measure->low, measure->high);
    }
}
