/* Takes the steps of one cell that a piece's shift has made due. Each happens whole or not at all. */
#include "fields/rigid/rigid.h"

enum { MOST_STEPS = 8 }; /* in a tick, which is more than the greatest speed needs */

bool hex_can_step(hex_rigid *rigid, int64_t drive) {
    return hex_plan_displacement(rigid) && rigid->step.resistance <= HEX_MAX(drive, 0);
}

/* Those of some cells of a row that differ from the cells `offset` places along another. */
static uint32_t differences(const hex_chunk *chunk, int first, uint32_t cells, const hex_chunk *other, int offset) {
    const int low = first + __builtin_ctz(cells), count = first + CHUNK_X - __builtin_clz(cells) - low;
    uint32_t different = 0;
    for (int plane = 0; plane < CELL_PLANES && different != cells; plane++) {
        const uint8_t *one = chunk->planes[plane], *two = other->planes[plane];
        if (!one && !two) {
            different |= chunk->fill[plane] != other->fill[plane] ? cells : 0;
        } else if (!one || !two || memcmp(one + low, two + low + offset, (size_t)count) != 0) {
            FOR_BITS (x, cells & ~different)
                different |= (uint32_t)(hex_chunk_byte(chunk, plane, first + (int)x) !=
                                        hex_chunk_byte(other, plane, first + (int)x + offset))
                             << x;
        }
    }
    return different;
}

/* Within a piece of one block, a step changes nothing. */
static void plan_moves(hex_rigid *rigid, hex_segment from) {
    const hex_world *world = rigid->map.fields->world;
    hex_step *step = &rigid->step;
    const hex_chunk *source = hex_world_chunk(world, hex_segment_chunk(&world->grid, from));
    hex_segment parts[2];
    hex_shift_segment(from, step->direction, parts);
    for (const hex_segment *to = parts; to < parts + 2; to++) {
        if (!to->cells) continue;
        const hex_chunk *target = hex_world_chunk(world, hex_segment_chunk(&world->grid, *to));
        const int first = hex_segment_row(*to) * CHUNK_X;
        const int offset =
            hex_segment_row(from) * CHUNK_X + to->x - from.x - hex_step_from(from.z, step->direction).x - first;
        FOR_BITS (x, differences(target, first, to->cells, source, offset))
            *HEX_PUSH(step->writes) = (hex_parcel){
                hex_segment_cell(*to, x), hex_cell_from_bits(hex_chunk_get(source, first + (int)x + offset)), NULL};
    }
}

static void write_cells(hex_rigid *rigid) {
    const bool has_vessels = rigid->pressure && rigid->pressure->vessels.count;
    FOR_EACH (const hex_parcel, write, rigid->step.writes) {
        hex_write_cell(&rigid->map, write->at, write->cell);
        if (has_vessels) hex_note_pressure_cell(rigid->pressure, write->at);
    }
}

/* Returns how many segments it has added. */
static size_t add_moved(hex_step *step, const hex_segment *cells, size_t count) {
    const size_t first = step->part.count;
    for (size_t i = 0; i < count; i++) hex_add_shifted(&step->part, cells[i], step->direction);
    hex_sort_segments(&step->part, first);
    return step->part.count - first;
}

static void take_step(hex_rigid *rigid) {
    const hex_piece *piece = &rigid->piece;
    hex_step *step = &rigid->step;
    FOR_EACH (const hex_segment, segment, piece->cells) plan_moves(rigid, *segment);
    for (size_t i = piece->rigid_end; i < step->moving.count; i++) plan_moves(rigid, step->moving.items[i]);
    hex_move_surface_records(rigid);
    for (size_t i = 0; i < piece->cargo_end; i++) hex_clear_records(rigid, piece->outer.items[i]);
    write_cells(rigid);
    if (step->has_vessel) hex_find_vessels(rigid->pressure);
    step->part.count = 0;
    const size_t count = add_moved(step, piece->cells.items, piece->cells.count);
    const size_t outer_count = add_moved(step, piece->outer.items, piece->rigid_end);
    hex_set_piece(rigid, step->part.items, count, outer_count);
    FOR_EACH (const hex_segment, segment, step->entered)
        hex_drop_thrown(rigid, hex_segment_with(*segment, hex_selected(hex_in_mask(&piece->mask), *segment)));
}

/* The one along which it has shifted furthest past the point of a step, or HEX_STILL. */
static int due_direction(const hex_piece_move *move) {
    int due = HEX_STILL;
    int64_t most = 2 * STEP_AT;
    const int first = (int)(move->rank >> 8 & 7);
    for (int turn = 0; turn < HEX_TO_DOWN; turn++) {
        const int direction = HEX_TO_SIDE + (first + turn) % HEX_TO_DOWN;
        const int64_t along = hex_twice_along(move->shift, direction);
        if (along > most) most = along, due = direction;
    }
    return due;
}

static void set_along(hex_vector *vector, int direction, int64_t length) {
    const int from = direction < HEX_TO_UP ? HEX_Q : HEX_Y, to = direction < HEX_TO_UP ? HEX_R : HEX_Y;
    for (int axis = from; axis <= to; axis++) vector->of[axis] = 0;
    hex_add_along(vector, direction, length);
}

/* At a solid it keeps its speed until the next tick, in which it is stopped or joins the piece that it has met. */
void hex_make_move(hex_rigid *rigid, hex_piece_move *move) {
    hex_set_piece(rigid, rigid->moved_cells.items + move->first, move->count, move->outer_count);
    if (!move->is_in_order) hex_clear_inner_records(rigid);
    for (int tries = 0, direction = 0; tries < MOST_STEPS && (direction = due_direction(move)); tries++) {
        hex_forget_gas_regions(&rigid->regions);
        hex_survey_piece(rigid);
        const bool is_clear = hex_plan_step(rigid, direction);
        if (is_clear && hex_can_step(rigid, move->drives[direction])) {
            take_step(rigid);
            hex_add_along(&move->shift, direction, -HEX_SHIFT_STEPS);
            continue;
        }
        set_along(&move->shift, direction, is_clear ? STEP_AT : 0);
        if (is_clear) set_along(&move->speed, direction, 0);
        hex_drop_survey(rigid);
    }
    hex_add_cargo(rigid);
    hex_write_piece_motion(rigid, move->speed, move->shift);
}
