/* Reads and writes the motion records of a piece's outer cells, and of its cargo. */
#include "fields/rigid/rigid.h"

uint32_t hex_recorded_cells(const hex_rigid *rigid, hex_segment segment) {
    const hex_world *world = rigid->map.fields->world;
    const int32_t chunk = hex_segment_chunk(&world->grid, segment);
    if (!segment.cells || !hex_world_only_byte(world, chunk, HEX_PLANE_MOTION)) return 0;
    const uint8_t *plane = hex_world_chunk(world, chunk)->planes[HEX_PLANE_MOTION];
    if (!plane) return hex_world_only_byte(world, chunk, HEX_PLANE_MOTION) >= HEX_IN_PIECE ? segment.cells : 0;
    _Static_assert(HEX_IN_PIECE == 2 && HEX_CARRIED == 3, "one bit tells them from the other kinds");
    uint32_t cells = 0;
    for (int x = 0; x < CHUNK_X; x += 8) {
        uint64_t kinds;
        memcpy(&kinds, plane + hex_segment_row(segment) * CHUNK_X + x, sizeof kinds);
        cells |= (uint32_t)((kinds >> 1 & 0x0101010101010101U) * 0x0102040810204080U >> 56) << x;
    }
    return cells & segment.cells;
}

static uint32_t outer_cells(hex_rigid *rigid, hex_segment segment) {
    const hex_selection solid = hex_of_kinds(rigid, IS_SUBJECT);
    hex_segment inner = segment;
    for (int direction = HEX_TO_DOWN; direction >= HEX_TO_SIDE && inner.cells; direction--)
        inner.cells = hex_facing(solid, inner, direction);
    return segment.cells & ~inner.cells;
}

static hex_motion_record record_of(int kind, hex_vector speed, hex_vector shift) {
    hex_motion_record record = {.kind = kind};
    for (int axis = 0; axis < HEX_AXES; axis++) {
        record.speeds[axis] = kind == HEX_IN_PIECE ? (int32_t)speed.of[axis] : 0;
        record.shifts[axis] = (int32_t)HEX_CLAMP(shift.of[axis], -HEX_MOST_SHIFT, HEX_MOST_SHIFT);
    }
    return record;
}

/* Cargo's records are only for show. */
static hex_motion_record cargo_record(hex_vector shift) {
    const bool is_shifted = shift.of[HEX_Q] || shift.of[HEX_R] || shift.of[HEX_Y];
    return is_shifted ? record_of(HEX_CARRIED, shift, shift) : (hex_motion_record){0};
}

static hex_motion_record record_at(const hex_rigid *rigid, hex_segment segment, uint32_t x) {
    const hex_world *world = rigid->map.fields->world;
    return hex_read_motion(hex_world_chunk(world, hex_segment_chunk(&world->grid, segment)),
                           hex_segment_row(segment) * CHUNK_X + (int)x);
}

static bool has_records(const hex_rigid *rigid, hex_segment segment, const hex_motion_record *wanted) {
    if (!wanted->kind) return !hex_recorded_cells(rigid, segment);
    FOR_BITS (x, segment.cells) {
        const hex_motion_record record = record_at(rigid, segment, x);
        if (memcmp(&record, wanted, sizeof record) != 0) return false;
    }
    return true;
}

bool hex_read_piece_motion(hex_rigid *rigid, hex_vector *speed, hex_vector *shift) {
    const hex_piece *piece = &rigid->piece;
    hex_motion_record first = {0};
    int64_t count = 0;
    bool is_in_order = true;
    *speed = *shift = (hex_vector){{0}};
    for (const hex_segment *segment = piece->cells.items; segment < piece->cells.items + piece->rigid_end; segment++)
        FOR_BITS (x, hex_recorded_cells(rigid, *segment)) {
            const hex_motion_record record = record_at(rigid, *segment, x);
            if (!first.kind) first = record;
            is_in_order &= record.kind == HEX_IN_PIECE && memcmp(&record, &first, sizeof record) == 0;
            if (record.kind != HEX_IN_PIECE) continue;
            count++;
            for (int axis = 0; axis < HEX_AXES; axis++)
                speed->of[axis] += record.speeds[axis], shift->of[axis] += record.shifts[axis];
        }
    for (int axis = 0; count && axis < HEX_AXES; axis++) speed->of[axis] /= count, shift->of[axis] /= count;
    if (speed->of[HEX_Q] || speed->of[HEX_R] || speed->of[HEX_Y]) return false; /* all are written anew in any case */
    for (size_t i = 0; count && is_in_order && i < piece->rigid_end; i++)
        is_in_order = hex_recorded_cells(rigid, piece->cells.items[i]) == outer_cells(rigid, piece->cells.items[i]);
    const hex_motion_record carried = cargo_record(*shift);
    for (size_t i = piece->rigid_end; is_in_order && i < piece->cargo_end; i++)
        is_in_order = has_records(rigid, piece->cells.items[i], &carried);
    return is_in_order;
}

static void write_records(hex_rigid *rigid, hex_segment segment, const hex_motion_record *record) {
    if (!segment.cells) return;
    const int32_t number = hex_segment_chunk(&rigid->map.grid, segment);
    hex_chunk *chunk = hex_world_open_chunk(rigid->map.fields->world, number);
    bool changed = false;
    FOR_BITS (x, segment.cells) changed |= hex_write_motion(chunk, hex_segment_row(segment) * CHUNK_X + (int)x, record);
    if (changed) hex_note_record_written(&rigid->map, number);
    rigid->map.has_subject[number] = true;
}

void hex_clear_records(hex_rigid *rigid, hex_segment segment) {
    write_records(rigid, hex_segment_with(segment, hex_recorded_cells(rigid, segment)), &(hex_motion_record){0});
}

void hex_drop_thrown(hex_rigid *rigid, hex_segment segment) {
    segment.cells &= ~hex_row_of(&rigid->map, IS_SUBJECT, segment);
    write_records(rigid, segment, &(hex_motion_record){0});
    FOR_BITS (x, segment.cells) hex_note_written(&rigid->map, hex_segment_cell(segment, x), HEX_MOTION_PLANES);
}

void hex_write_piece_motion(hex_rigid *rigid, hex_vector speed, hex_vector shift) {
    const hex_piece *piece = &rigid->piece;
    const hex_motion_record own = record_of(HEX_IN_PIECE, speed, shift), carried = cargo_record(shift);
    for (size_t i = 0; i < piece->rigid_end; i++) {
        const hex_segment segment = piece->cells.items[i];
        const uint32_t outer = outer_cells(rigid, segment);
        hex_clear_records(rigid, hex_segment_with(segment, segment.cells & ~outer));
        write_records(rigid, hex_segment_with(segment, outer), &own);
    }
    for (size_t i = piece->rigid_end; i < piece->cargo_end; i++) write_records(rigid, piece->cells.items[i], &carried);
}
