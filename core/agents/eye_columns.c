/* Finds where an agent's eye is, and copies columns out of the chunks. */
#include "agents/eye_columns.h"

enum { OUTSIDE_COLUMN_VIEW = 1, EMPTY_COLUMN_VIEW = 2 }; /* each stands for all of its kind */

static int32_t phase_at(const hex_world *world, hex_point at) {
    return world->registry->blocks[hex_world_get(world, at).block].properties.phase;
}

/* The first cell of that phase to touch the agent: above it, or else from straight ahead round to the right. */
static bool find_bath(hex_column_views *column_views, int facing, int32_t phase) {
    for (int way = -1; way < HEX_SIDES; way++) {
        const hex_point at = hex_point_plus(column_views->body, way < 0 ? HEX_UP : hex_side(facing + way));
        if (phase_at(column_views->world, at) != phase) continue;
        column_views->bath = hex_look_of(column_views->world->registry, hex_world_get(column_views->world, at));
        return true;
    }
    return false;
}

static size_t size_of_column_view(int layers) {
    return sizeof(hex_column_view) + (size_t)(layers + layers % 2) * sizeof(hex_cell_look);
}

static size_t places_within(int reach) { return (size_t)(2 * reach + 1) * (size_t)(2 * reach + 1); }

void hex_column_views_init(hex_column_views *column_views, const hex_world *world, const hex_agent *agent, int range) {
    *column_views = (hex_column_views){.world = world,
                                       .eye = agent->at,
                                       .body = agent->at,
                                       .ahead = hex_side(agent->facing),
                                       .right = hex_side(agent->facing + 1),
                                       .reach = range * 7 / 6 + 2}; /* rows are less than a cell apart */
    if (!find_bath(column_views, agent->facing, HEX_LIQUID))
        find_bath(column_views, agent->facing, HEX_GAS);
    else if (phase_at(world, hex_point_plus(agent->at, HEX_UP)) == HEX_GAS)
        column_views->eye.y++;
    const hex_point size = world->grid.size;
    const size_t places = places_within(column_views->reach),
                 most = HEX_MIN(places, (size_t)size.x * (size_t)size.z) + EMPTY_COLUMN_VIEW;
    column_views->numbers = hex_new_aligned(places * sizeof *column_views->numbers);
    column_views->column_views = hex_new_aligned(most * size_of_column_view(HEX_MIN(size.y, range + 1) + 1));
}

void hex_column_views_finish(hex_column_views *column_views) {
    free(column_views->numbers);
    free(column_views->column_views);
}

static void find_faces(hex_column_view *column_view, int layers) {
    uint64_t filled = 0, faces = 0;
    for (int layer = layers - 1; layer > 0; layer--) {
        filled = 2 * filled + (column_view->looks[layer] != 0);
        faces = 2 * faces + (column_view->looks[layer] != column_view->looks[layer - 1]);
    }
    column_view->filled = 2 * filled + (column_view->looks[0] != 0);
    column_view->faces = 2 * faces;
}

void hex_column_views_turn(hex_column_views *column_views, hex_half half, int range) {
    const int inside =
        half == HEX_UPWARD ? column_views->world->grid.size.y - column_views->eye.y : column_views->eye.y + 1;
    column_views->step = half == HEX_UPWARD ? 1 : -1;
    column_views->layers = HEX_MIN(inside, range + 1) + 1;
    column_views->column_view_size = size_of_column_view(column_views->layers);
    column_views->count = EMPTY_COLUMN_VIEW;
    memset(column_views->numbers, 0, places_within(column_views->reach) * sizeof *column_views->numbers);
    for (size_t number = OUTSIDE_COLUMN_VIEW; number <= EMPTY_COLUMN_VIEW; number++) {
        hex_column_view *column_view =
            (hex_column_view *)(column_views->column_views + (number - 1) * column_views->column_view_size);
        for (int layer = 0; layer < column_views->layers; layer++)
            column_view->looks[layer] =
                number == OUTSIDE_COLUMN_VIEW || layer == column_views->layers - 1 ? HEX_OUTSIDE : HEX_AIR;
        find_faces(column_view, column_views->layers);
    }
}

/* Returns whether any is not clean air. */
static bool read_looks(const hex_column_views *column_views, hex_point at, hex_cell_look *looks) {
    const ptrdiff_t stride = (ptrdiff_t)column_views->step * CHUNK_LAYER;
    hex_cell_look any = 0;
    for (int left = column_views->layers - 1; left;) {
        const hex_chunk *chunk =
            hex_world_chunk(column_views->world, hex_grid_chunk_of(&column_views->world->grid, at));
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
        const hex_registry *registry = column_views->world->registry;
        for (int i = 0; registry->has_looks && i < count; i++)
            any |= looks[i] |= hex_look_of_state(registry, (uint16_t)looks[i],
                                                 hex_chunk_byte(chunk, HEX_PLANE_STATE, cell + i * (int)stride));
        looks += count;
        at.y += count * column_views->step;
        left -= count;
    }
    *looks = HEX_OUTSIDE;
    return any;
}

uint16_t hex_read_column_view(hex_column_views *column_views, int q, int r) {
    const hex_point at = hex_point_plus(column_views->eye, q * column_views->ahead + r * column_views->right);
    if (!hex_grid_holds(&column_views->world->grid, at)) return OUTSIDE_COLUMN_VIEW;
    hex_column_view *column_view =
        (hex_column_view *)(column_views->column_views + column_views->count * column_views->column_view_size);
    const int own = (column_views->body.y - at.y) * column_views->step;
    const bool has_body = !q && !r && own >= 0;
    if (!read_looks(column_views, at, column_view->looks) && !has_body) return EMPTY_COLUMN_VIEW;
    if (has_body) column_view->looks[own] = column_views->bath;
    find_faces(column_view, column_views->layers);
    return (uint16_t)++column_views->count;
}
