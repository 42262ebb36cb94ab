/* Lays the cells out in an array, and keeps those that show. */
#include "ui/tools/ghost.h"

enum { MOST_VOLUME = 1 << 22, MOST_CELLS = 12000 };

void hex_ghost_finish(hex_ghost *ghost) {
    free(ghost->cells.items);
    ghost->cells.items = NULL;
    ghost->cells.count = ghost->cells.capacity = 0;
    ghost->exists = false;
}

/* Of a cell in an array over the box, or -1 if it is outside. */
static int64_t index_in(const hex_figure *box, hex_point at) {
    const hex_point low = box->low, high = box->high;
    if (!hex_box_holds(box, at)) return -1;
    return ((int64_t)(at.y - low.y) * (high.z - low.z + 1) + at.z - low.z) * (high.x - low.x + 1) + at.x - low.x;
}

/* All air, or null if the box is too large. */
static uint16_t *begin(hex_ghost *ghost, const hex_figure *box, hex_point origin) {
    hex_ghost_finish(ghost);
    const hex_point low = box->low, high = box->high;
    if (HEX_MIN(HEX_MIN(low.x, low.y), low.z) < -HEX_MAX_SIDE ||
        HEX_MAX(HEX_MAX(high.x, high.y), high.z) > 2 * HEX_MAX_SIDE)
        return NULL;
    const int64_t volume = index_in(box, high) + 1;
    ghost->exists = volume > 0;
    ghost->origin = origin;
    ghost->box = *box;
    return volume > 0 && volume <= MOST_VOLUME ? hex_new((size_t)volume, sizeof(uint16_t)) : NULL;
}

static void find_faces(hex_ghost *ghost, uint16_t *blocks) {
    const hex_figure *box = &ghost->box;
    for (hex_point at = box->low; at.y <= box->high.y && ghost->cells.count <= MOST_CELLS; at.y++)
        for (at.z = box->low.z; at.z <= box->high.z; at.z++)
            for (at.x = box->low.x; at.x <= box->high.x; at.x++) {
                hex_ghost_cell cell = {at, blocks[index_in(box, at)], 0};
                for (int face = 0; cell.block != HEX_AIR && face < HEX_SIDES + 2; face++) {
                    const int64_t beside = index_in(box, hex_point_plus(at, hex_toward(HEX_TO_SIDE + face)));
                    cell.faces |= (uint8_t)((beside < 0 || blocks[beside] == HEX_AIR) << face);
                }
                if (cell.faces) *HEX_PUSH(ghost->cells) = cell;
            }
    if (ghost->cells.count > MOST_CELLS) ghost->cells.count = 0;
    free(blocks);
}

void hex_ghost_from_runs(hex_ghost *ghost, json_t *answer) {
    hex_figure box = {.form = HEX_BOX_FORM};
    hex_point origin;
    hex_ghost_finish(ghost);
    if (json_unpack(answer, "{s:[iii], s:[iiiiii]}", "origin", &origin.x, &origin.y, &origin.z, "box", &box.low.x,
                    &box.low.y, &box.low.z, &box.high.x, &box.high.y, &box.high.z) != 0)
        return;
    uint16_t *blocks = begin(ghost, &box, origin);
    if (!blocks) return;
    const json_t *runs = json_object_get(answer, "runs");
    for (size_t i = 0; i + 5 <= json_array_size(runs); i += 5) {
        int32_t run[5];
        for (size_t j = 0; j < 5; j++) run[j] = (int32_t)json_integer_value(json_array_get(runs, i + j));
        for (hex_point at = {run[0], run[1], run[2]}; index_in(&box, at) >= 0 && at.x - run[0] < run[3]; at.x++)
            blocks[index_in(&box, at)] = run[4] & HEX_NO_BLOCK;
    }
    find_faces(ghost, blocks);
}

void hex_ghost_from_box(hex_ghost *ghost, const hex_replica *replica, const hex_figure *box, hex_point origin) {
    uint16_t *blocks = begin(ghost, box, origin);
    if (!blocks) return;
    for (hex_point at = box->low; at.y <= box->high.y; at.y++)
        for (at.z = box->low.z; at.z <= box->high.z; at.z++)
            for (at.x = box->low.x; at.x <= box->high.x; at.x++)
                if (hex_grid_holds(&replica->grid, at)) blocks[index_in(box, at)] = hex_replica_block(replica, at);
    find_faces(ghost, blocks);
}
