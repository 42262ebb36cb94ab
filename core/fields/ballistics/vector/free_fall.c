/* Finds the cells in flight in a chunk, and steps those that drop through plain air, in vectors, just as hex_fly would.
 */
#include "fields/ballistics/ballistics.h"
#include "grid/lanes.h"

typedef int16_t shorts __attribute__((vector_size(HEX_LANES)));

enum { MOST_MOVES = HEX_FLIGHT_LIMIT / HEX_SPEED_STEPS };

/* The planes of a record that has nothing but its vertical axis. */
static const int upright_planes[] = {HEX_PLANE_MOTION, HEX_PLANE_SPEED_UP, HEX_PLANE_SHIFT_UP, HEX_PLANE_FINE_UP};
enum { KIND, SPEED, SHIFT, FINE, UPRIGHT_PLANES };

HEX_INLINE hex_lanes read_row(hex_flight_cell row, int plane) {
    const uint8_t *bytes = row.chunk->planes[plane];
    return bytes ? load(bytes + row.index) : hex_lanes_of(row.chunk->fill[plane]);
}

/* Returns the set of the planes that this changes. */
HEX_INLINE uint32_t write_row(hex_flight_cell row, int plane, hex_lanes mask, hex_lanes values) {
    const hex_lanes old = read_row(row, plane);
    if (!to_bits(mask & (old != values))) return 0;
    store(hex_chunk_open_plane(row.chunk, plane) + row.index, select_by_sign(mask, values, old));
    return 1U << plane;
}

/* Those of `cells` that are of a loaded block and no gas, and do not rise or go sideways. */
HEX_INLINE hex_lanes find_droppers(const hex_ballistics *all, hex_flight_cell row, uint32_t cells) {
    const hex_block_record *blocks = all->fields->world->registry->blocks;
    const hex_lanes low = read_row(row, HEX_PLANE_BLOCK), high = read_row(row, HEX_PLANE_BLOCK_HIGH);
    for (uint32_t left = cells; left;) {
        const uint16_t block = hex_chunk_block(row.chunk, row.index + __builtin_ctz(left));
        const uint32_t same = to_bits((low == hex_lanes_of(block)) & (high == hex_lanes_of(block >> 8)));
        if (blocks[block].properties.phase == HEX_GAS || blocks[block].missing) cells &= ~same;
        left &= ~same;
    }
    hex_lanes level = {0};
    for (int axis = HEX_Q; axis <= HEX_R; axis++)
        level |= read_row(row, HEX_PLANE_SPEED_Q + axis) | read_row(row, HEX_PLANE_SHIFT_Q + axis) |
                 read_row(row, HEX_PLANE_FINE_Q + axis);
    return to_mask(cells) & (level == 0) & (read_row(row, HEX_PLANE_DIRECTION) == HEX_TO_DOWN);
}

/* The even lanes, or the odd, as signed numbers; and back. */
HEX_INLINE shorts widen(hex_lanes lanes, int odd) { return (shorts)((hex_pairs)lanes << (odd ? 0 : 8)) >> 8; }
HEX_INLINE hex_lanes narrow(shorts numbers, int odd) { return (hex_lanes)(((hex_pairs)numbers & 255) << 8 * odd); }

/* Gives the next record, and returns by how many cells each lane drops. */
HEX_INLINE hex_lanes accelerate(const hex_lanes old[UPRIGHT_PLANES], int32_t gravity, hex_lanes next[UPRIGHT_PLANES]) {
    hex_lanes drops = next[SPEED] = next[SHIFT] = next[FINE] = (hex_lanes){0};
    next[KIND] = old[KIND];
    for (int odd = 0; odd < 2; odd++) {
        const shorts fine = widen(old[FINE], odd) & 255, speed = widen(old[SPEED], odd) * 64 + (fine >> 2);
        const shorts spare = speed - (int16_t)gravity + HEX_FLIGHT_LIMIT;
        const shorts faster = (spare & ~(spare >> 15)) - HEX_FLIGHT_LIMIT;
        shorts shift = widen(old[SHIFT], odd) * 4 + (fine & 3);
        shift -= (HEX_SPEEDS_TO_SHIFT / 2 - speed - faster) >> __builtin_ctz(HEX_SPEEDS_TO_SHIFT);
        shorts moves = (HEX_HALF_CELL - 1 - shift) >> __builtin_ctz(HEX_SHIFT_STEPS);
        moves &= ~(moves >> 15);
        shift += moves * HEX_SHIFT_STEPS;
        next[SPEED] |= narrow(faster >> 6, odd);
        next[SHIFT] |= narrow(shift >> 2, odd);
        next[FINE] |= narrow((faster & 63) << 2 | (shift & 3), odd);
        drops |= narrow(moves, odd);
    }
    return drops;
}

HEX_INLINE uint32_t exchange(hex_flight_cell upper, hex_flight_cell lower, hex_lanes mask) {
    uint32_t planes = 0;
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        if (upper.chunk == lower.chunk && !upper.chunk->planes[plane]) continue;
        const hex_lanes falling = read_row(upper, plane), displaced = read_row(lower, plane);
        planes |= write_row(upper, plane, mask, displaced) | write_row(lower, plane, mask, falling);
    }
    return planes;
}

/* Fills in the rows under the first, and narrows `lanes` to those whose way is air. Under the way's end there may be
 * another cell in flight, but nothing to land on. */
HEX_INLINE hex_lanes find_clear(const hex_ballistics *all, hex_point first, hex_flight_cell *rows, hex_lanes lanes,
                                hex_lanes moves) {
    for (signed char depth = 1; to_bits(lanes & (moves + 1 >= depth)); depth++) {
        hex_flight_cell row = rows[depth - 1];
        row.index -= CHUNK_LAYER;
        if (row.index < 0) row = hex_flight_cell_at(all, (hex_point){first.x, first.y - depth, first.z});
        rows[depth] = row;
        const hex_lanes kind = read_row(row, HEX_PLANE_MOTION);
        const hex_lanes is_air = (read_row(row, HEX_PLANE_BLOCK) | read_row(row, HEX_PLANE_BLOCK_HIGH) | kind) == 0;
        lanes &= is_air | (moves + 1 < depth) | ((moves < depth) & (kind == HEX_THROWN));
    }
    return lanes;
}

/* Returns those of `cells` that it has stepped. */
static uint32_t fall_freely(hex_ballistics *all, hex_point first, hex_flight_cell row, uint32_t cells) {
    hex_flight_cell rows[MOST_MOVES + 2];
    hex_lanes old[UPRIGHT_PLANES], next[UPRIGHT_PLANES];
    rows[0] = row;
    for (int i = 0; i < UPRIGHT_PLANES; i++) old[i] = read_row(row, upright_planes[i]);
    const hex_lanes moves = accelerate(old, all->gravity, next), is_let_go = (old[SPEED] | old[SHIFT] | old[FINE]) == 0;
    hex_lanes lanes = find_droppers(all, row, cells) & ((old[SPEED] < 0) | is_let_go) & (moves <= MOST_MOVES);
    lanes = find_clear(all, first, rows, lanes, moves);
    FOR_BITS (x, to_bits(lanes & is_let_go)) hex_let_go(all, (hex_point){first.x + (int32_t)x, first.y, first.z});

    for (signed char depth = 0; to_bits(lanes & (moves >= depth)); depth++) {
        const hex_lanes passing = lanes & (moves >= depth), arriving = moves == depth;
        uint32_t planes = depth ? exchange(rows[depth - 1], rows[depth], passing) : 0;
        if (depth && rows[depth - 1].chunk != rows[depth].chunk) hex_note_flight(all, rows[depth - 1], 0, planes);
        for (int i = 0; i < UPRIGHT_PLANES; i++)
            planes |= write_row(rows[depth], upright_planes[i], passing, next[i] & arriving);
        hex_note_flight(all, rows[depth], to_bits(passing), planes);
    }
    return to_bits(lanes);
}

static bool sweep_chunk(hex_ballistics *all, hex_flight_stack *stack, int32_t index) {
    const hex_world *world = all->fields->world;
    const hex_point origin = hex_grid_origin(&world->grid, index);
    const uint32_t due = hex_focus_due_cells(&world->focus, origin, world->tick, 1);
    bool any = false;
    for (hex_flight_cell row = hex_flight_cell_at(all, origin); row.index < CHUNK_CELLS; row.index += HEX_LANES) {
        uint32_t cells = to_bits(read_row(row, HEX_PLANE_MOTION) == HEX_THROWN);
        if (!cells) continue;
        any = true;
        const hex_point local = hex_cell_place(row.index);
        const hex_point first = {origin.x + local.x, origin.y + local.y, origin.z + local.z};
        cells &= due >> local.x;
        if (cells) cells &= ~fall_freely(all, first, row, cells);
        FOR_BITS (x, cells) hex_visit_flight(all, stack, (hex_point){first.x + (int32_t)x, first.y, first.z});
    }
    return any;
}

const hex_ballistics_code ISA(hex_ballistics_code) = {sweep_chunk};
