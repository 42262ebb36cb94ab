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

enum { MOTION_BYTES = HEX_PLANE_FINE_UP + 1 - HEX_PLANE_MOTION };

/* A record as its planes have it. */
typedef struct packed_record {
    uint8_t bytes[MOTION_BYTES];
} packed_record;

static const packed_record no_record;

static packed_record pack(int kind, hex_vector speed, hex_vector shift) {
    hex_motion_record record = {.kind = kind};
    for (int axis = 0; axis < HEX_AXES; axis++) {
        record.speeds[axis] = (int32_t)speed.of[axis];
        record.shifts[axis] = (int32_t)HEX_CLAMP(shift.of[axis], -HEX_MOST_SHIFT, HEX_MOST_SHIFT);
    }
    uint8_t planes[MOTION_BYTES] = {0};
    hex_chunk one_cell = {0};
    for (int i = 0; i < MOTION_BYTES; i++) one_cell.planes[HEX_PLANE_MOTION + i] = &planes[i];
    hex_write_motion(&one_cell, 0, &record);
    packed_record packed;
    memcpy(packed.bytes, planes, sizeof planes);
    return packed;
}

/* Cargo's records are only for show. */
static packed_record cargo_record(hex_vector shift) {
    const bool is_shifted = shift.of[HEX_Q] || shift.of[HEX_R] || shift.of[HEX_Y];
    return is_shifted ? pack(HEX_CARRIED, (hex_vector){{0}}, shift) : no_record;
}

static const hex_chunk *chunk_of(const hex_rigid *rigid, hex_segment segment) {
    return hex_world_chunk(rigid->map.fields->world, hex_segment_chunk(&rigid->map.grid, segment));
}

static bool has_records(const hex_rigid *rigid, hex_segment segment, const packed_record *wanted) {
    const hex_chunk *chunk = chunk_of(rigid, segment);
    const int first = hex_segment_row(segment) * CHUNK_X;
    unsigned differences = 0;
    for (int i = 0; i < MOTION_BYTES && segment.cells; i++) {
        const uint8_t *plane = chunk->planes[HEX_PLANE_MOTION + i];
        if (!plane) differences |= chunk->fill[HEX_PLANE_MOTION + i] ^ wanted->bytes[i];
        FOR_BITS (x, plane ? segment.cells : 0) differences |= plane[first + (int)x] ^ wanted->bytes[i];
    }
    return !differences;
}

static bool all_have(const hex_rigid *rigid, size_t first, size_t end, const packed_record *wanted) {
    for (size_t i = first; i < end; i++)
        if (!has_records(rigid, rigid->piece.outer.items[i], wanted)) return false;
    return true;
}

/* Returns how many records it has added. */
static int64_t add_records(const hex_rigid *rigid, hex_segment segment, hex_vector *speed, hex_vector *shift) {
    int64_t count = 0;
    FOR_BITS (x, hex_recorded_cells(rigid, segment)) {
        const hex_motion_record record =
            hex_read_motion(chunk_of(rigid, segment), hex_segment_row(segment) * CHUNK_X + (int)x);
        if (record.kind != HEX_IN_PIECE) continue;
        count++;
        for (int axis = 0; axis < HEX_AXES; axis++)
            speed->of[axis] += record.speeds[axis], shift->of[axis] += record.shifts[axis];
    }
    return count;
}

/* Runs the statement that follows for each of the piece's segments, with those of its cells that are not outer. */
#define FOR_INNER(inner, piece)                                                                           \
    for (size_t inner##_next = 0, inner##_outer = 0; inner##_next < (piece)->cells.count; inner##_next++) \
        for (hex_segment inner = inner_part(piece, inner##_next, &inner##_outer);                         \
             /* NOLINT(bugprone-macro-parentheses): a name */ (inner).cells; (inner).cells = 0)

static hex_segment inner_part(const hex_piece *piece, size_t number, size_t *next_outer) {
    hex_segment inner = piece->cells.items[number];
    const hex_segment *outer = &piece->outer.items[HEX_MIN(*next_outer, piece->rigid_end - 1)];
    if (outer->x != inner.x || outer->y != inner.y || outer->z != inner.z) return inner;
    ++*next_outer;
    return hex_segment_with(inner, inner.cells & ~outer->cells);
}

bool hex_read_piece_motion(hex_rigid *rigid, hex_vector *speed, hex_vector *shift) {
    const hex_piece *piece = &rigid->piece;
    const hex_segment first = piece->outer.items[0];
    *speed = *shift = (hex_vector){{0}};
    const bool has_moved = add_records(rigid, hex_segment_of(hex_first_cell(first)), speed, shift);
    const packed_record own = has_moved ? pack(HEX_IN_PIECE, *speed, *shift) : no_record;
    bool is_in_order = all_have(rigid, 0, piece->rigid_end, &own);
    FOR_INNER (inner, piece) is_in_order = is_in_order && !hex_recorded_cells(rigid, inner);
    if (is_in_order) {
        const packed_record carried = cargo_record(*shift);
        return all_have(rigid, piece->rigid_end, piece->cargo_end, &carried);
    }
    int64_t count = 0;
    *speed = *shift = (hex_vector){{0}};
    FOR_EACH (const hex_segment, segment, piece->cells) count += add_records(rigid, *segment, speed, shift);
    for (int axis = 0; count && axis < HEX_AXES; axis++) speed->of[axis] /= count, shift->of[axis] /= count;
    return false;
}

static void write_records(hex_rigid *rigid, hex_segment segment, const packed_record *record) {
    if (!segment.cells) return;
    const int32_t number = hex_segment_chunk(&rigid->map.grid, segment);
    const int first = hex_segment_row(segment) * CHUNK_X;
    hex_chunk *chunk = hex_world_open_chunk(rigid->map.fields->world, number);
    /* A thrown cell is of another kind, so the loss of its record is a change like any other. */
    FOR_BITS (x, segment.cells)
        if (hex_chunk_byte(chunk, HEX_PLANE_MOTION, first + (int)x) == HEX_THROWN)
            hex_note_written(&rigid->map, hex_segment_cell(segment, x), HEX_MOTION_PLANES);
    for (int i = 0; i < MOTION_BYTES; i++) {
        if (!chunk->planes[HEX_PLANE_MOTION + i] && chunk->fill[HEX_PLANE_MOTION + i] == record->bytes[i]) continue;
        uint8_t *plane = hex_chunk_open_plane(chunk, HEX_PLANE_MOTION + i);
        FOR_BITS (x, segment.cells) plane[first + (int)x] = record->bytes[i];
    }
    hex_note_record_written(&rigid->map, number);
    rigid->map.has_subject[number] = true;
}

void hex_clear_records(hex_rigid *rigid, hex_segment segment) {
    write_records(rigid, hex_segment_with(segment, hex_recorded_cells(rigid, segment)), &no_record);
}

void hex_clear_inner_records(hex_rigid *rigid) {
    FOR_INNER (inner, &rigid->piece) hex_clear_records(rigid, inner);
}

void hex_drop_thrown(hex_rigid *rigid, hex_segment segment) {
    segment.cells &= ~hex_row_of(&rigid->map, IS_SUBJECT, segment);
    write_records(rigid, segment, &no_record);
    FOR_BITS (x, segment.cells) hex_note_written(&rigid->map, hex_segment_cell(segment, x), HEX_MOTION_PLANES);
}

void hex_write_piece_motion(hex_rigid *rigid, hex_vector speed, hex_vector shift) {
    const hex_piece *piece = &rigid->piece;
    const packed_record own = pack(HEX_IN_PIECE, speed, shift), carried = cargo_record(shift);
    for (size_t i = 0; i < piece->cargo_end; i++)
        write_records(rigid, piece->outer.items[i], i < piece->rigid_end ? &own : &carried);
}
