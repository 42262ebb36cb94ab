/* The fast path for cells that drop through plain air, in vectors. */
#include "fields/ballistics/ballistics.h"

typedef uint8_t bytes __attribute__((vector_size(HEX_FALL_LANES)));
typedef int8_t signed_bytes __attribute__((vector_size(HEX_FALL_LANES)));
typedef int16_t shorts __attribute__((vector_size(2 * HEX_FALL_LANES)));

enum { MOST_MOVES = HEX_FLIGHT_LIMIT / HEX_SPEED_STEPS };

/* The planes of a record that has nothing but its vertical axis. */
static const int upright_planes[] = {HEX_PLANE_MOTION, HEX_PLANE_SPEED_UP, HEX_PLANE_SHIFT_UP, HEX_PLANE_FINE_UP};
enum { KIND, SPEED, SHIFT, FINE, UPRIGHT_PLANES };

static inline bytes load(hex_flight_cell row, int plane) {
    bytes lanes = (bytes){0} + row.chunk->fill[plane];
    if (row.chunk->planes[plane]) memcpy(&lanes, row.chunk->planes[plane] + row.index, sizeof lanes);
    return lanes;
}

static inline bool any(bytes lanes) {
    uint64_t words[2];
    memcpy(words, &lanes, sizeof words);
    return words[0] | words[1];
}

static inline uint32_t bits_of(bytes mask) {
    uint64_t words[2];
    memcpy(words, &mask, sizeof words);
    const uint64_t lows = 0x0101010101010101U, gather = 0x0102040810204080U;
    return (uint32_t)((words[0] & lows) * gather >> 56 | ((words[1] & lows) * gather >> 56) << 8);
}

/* XORs a row of a plane, and returns the set of the planes that this changes. */
static inline uint32_t flip(hex_flight_cell row, int plane, bytes difference) {
    if (!any(difference)) return 0;
    const bytes lanes = load(row, plane) ^ difference;
    memcpy(hex_chunk_open_plane(row.chunk, plane) + row.index, &lanes, sizeof lanes);
    return 1U << plane;
}

static bytes find_droppers(const hex_ballistics *all, hex_flight_cell row, uint32_t cells) {
    const hex_block_record *blocks = all->fields->world->registry->blocks;
    uint8_t heavy[HEX_FALL_LANES] = {0};
    FOR_BITS (x, cells)
        heavy[x] = blocks[hex_chunk_block(row.chunk, row.index + (int)x)].properties.phase == HEX_GAS ? 0 : UINT8_MAX;
    bytes lanes, level = {0};
    memcpy(&lanes, heavy, sizeof lanes);
    for (int axis = HEX_Q; axis <= HEX_R; axis++)
        level |= load(row, HEX_PLANE_SPEED_Q + axis) | load(row, HEX_PLANE_SHIFT_Q + axis) |
                 load(row, HEX_PLANE_FINE_Q + axis);
    return lanes & (bytes)((level == 0) & (load(row, HEX_PLANE_DIRECTION) == HEX_TO_DOWN) &
                           ((signed_bytes)load(row, HEX_PLANE_SPEED_UP) < 0));
}

/* Gives the new record, and returns by how many cells each lane drops. */
static inline bytes accelerate(hex_flight_cell row, int32_t gravity, bytes record[UPRIGHT_PLANES]) {
    const shorts fine = __builtin_convertvector(load(row, HEX_PLANE_FINE_UP), shorts);
    const shorts speed =
        __builtin_convertvector((signed_bytes)load(row, HEX_PLANE_SPEED_UP), shorts) * 64 + (fine >> 2);
    shorts shift = __builtin_convertvector((signed_bytes)load(row, HEX_PLANE_SHIFT_UP), shorts) * 4 + (fine & 3);
    const shorts spare = speed - (int16_t)gravity + HEX_FLIGHT_LIMIT,
                 faster = (spare & ~(spare >> 15)) - HEX_FLIGHT_LIMIT;
    shift -= (HEX_SPEEDS_TO_SHIFT / 2 - speed - faster) >> __builtin_ctz(HEX_SPEEDS_TO_SHIFT);
    shorts moves = (HEX_HALF_CELL - 1 - shift) >> __builtin_ctz(HEX_SHIFT_STEPS);
    moves &= ~(moves >> 15);
    shift += moves * HEX_SHIFT_STEPS;
    record[KIND] = (bytes){0} + HEX_THROWN;
    record[SPEED] = __builtin_convertvector(faster >> 6, bytes);
    record[SHIFT] = __builtin_convertvector(shift >> 2, bytes);
    record[FINE] = __builtin_convertvector((faster & 63) << 2 | (shift & 3), bytes);
    return __builtin_convertvector(moves, bytes);
}

static uint32_t exchange(hex_flight_cell upper, hex_flight_cell lower, bytes lanes) {
    uint32_t planes = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        if (upper.chunk == lower.chunk && !upper.chunk->planes[plane]) continue;
        const bytes difference = (load(upper, plane) ^ load(lower, plane)) & lanes;
        planes |= flip(upper, plane, difference) | flip(lower, plane, difference);
    }
    return planes;
}

uint32_t hex_fall_freely(hex_ballistics *all, hex_point first, uint32_t cells) {
    hex_flight_cell rows[MOST_MOVES + 2] = {hex_flight_cell_at(all, first)};
    bytes lanes = find_droppers(all, rows[0], cells), record[UPRIGHT_PLANES];
    const bytes moves = accelerate(rows[0], all->gravity, record);
    lanes &= (bytes)(moves <= MOST_MOVES);

    /* A cell's way must be air. Under its end there may be another in flight, but nothing to land on. */
    for (uint8_t depth = 1; any(lanes & (bytes)(moves + 1 >= depth)); depth++) {
        const hex_flight_cell row = rows[depth] =
            hex_flight_cell_at(all, (hex_point){first.x, first.y - depth, first.z});
        const bytes kind = load(row, HEX_PLANE_MOTION);
        const bytes is_air = (bytes)((load(row, HEX_PLANE_BLOCK) | load(row, HEX_PLANE_BLOCK_HIGH) | kind) == 0);
        lanes &= is_air | (bytes)((moves + 1 < depth) | ((moves < depth) & (kind == HEX_THROWN)));
    }

    for (uint8_t depth = 0; any(lanes & (bytes)(moves >= depth)); depth++) {
        const bytes passing = lanes & (bytes)(moves >= depth), arriving = lanes & (bytes)(moves == depth);
        uint32_t planes = 0;
        if (depth) {
            planes = exchange(rows[depth - 1], rows[depth], passing);
            hex_note_flight(all, rows[depth - 1], 0, planes);
        }
        for (int i = 0; i < UPRIGHT_PLANES; i++)
            planes |= flip(rows[depth], upright_planes[i],
                           (load(rows[depth], upright_planes[i]) ^ (record[i] & arriving)) & passing);
        hex_note_flight(all, rows[depth], bits_of(passing), planes);
    }
    return cells & ~bits_of(lanes);
}
