/* Visits the cells in flight in one stack of chunks, from the floor up. So each cell that drops finds the one under it
 * gone already, and a column falls whole. */
#include "fields/ballistics/ballistics.h"

static const hex_field_requests *requests_at(const hex_ballistics *all, hex_flight_cell cell) {
    return &all->requests[hex_chunk_block(cell.chunk, cell.index)];
}

/* A loose solid in the air holds nothing up, and its stress tells that to the cells around it. */
static void lose_support(hex_ballistics *all, hex_flight_cell cell) {
    const int32_t solid = requests_at(all, cell)->solid;
    if (solid == HEX_LOOSE || solid == HEX_COHESIVE) hex_put_flight_byte(all, cell, HEX_PLANE_STRESS, HEX_MAX_STRESS);
}

static bool falls_with(const hex_ballistics *all, hex_flight_cell cell, uint16_t block_below) {
    const hex_field_requests *requests = requests_at(all, cell);
    const uint8_t motion = hex_flight_byte(cell, HEX_PLANE_MOTION);
    if (motion == HEX_THROWN || motion == HEX_IN_PIECE) return false;
    if (requests->solid == HEX_COHESIVE) return hex_flight_byte(cell, HEX_PLANE_STRESS) == HEX_MAX_STRESS;
    return requests->solid == HEX_LOOSE || (requests->levels && hex_chunk_block(cell.chunk, cell.index) == block_below);
}

/* A rule sees only the gap under the lowest cell of a column. All that lies loose on that cell starts with it. */
static void let_go(hex_ballistics *all, hex_point at) {
    const hex_flight_cell own = hex_flight_cell_at(all, at);
    const uint16_t block = hex_chunk_block(own.chunk, own.index);
    lose_support(all, own);
    at.y++;
    const hex_flight_cell above = hex_flight_cell_at(all, at);
    if (falls_with(all, above, block)) hex_put_record(all, above, &(hex_motion_record){.kind = HEX_THROWN});
}

static void visit(hex_ballistics *all, hex_flight_stack *stack, hex_point at) {
    const hex_flight_cell cell = hex_flight_cell_at(all, at);
    const hex_motion_record record = hex_read_motion(cell.chunk, cell.index);
    if (hex_flight_byte(cell, HEX_PLANE_DIRECTION) != hex_flight_direction(record.speeds[HEX_Y])) {
        hex_put_record(all, cell, &(hex_motion_record){0});
    } else if (record.speeds[HEX_Q] || record.speeds[HEX_R] || record.speeds[HEX_Y] > 0) {
        lose_support(all, cell);
        *HEX_PUSH(stack->found) = (hex_projectile){.start = at};
    } else {
        if (!record.speeds[HEX_Y] && !record.shifts[HEX_Y]) let_go(all, at);
        hex_fly(all, at, 0);
    }
}

static uint32_t cells_in_flight(const hex_chunk *chunk, int first) {
    const uint8_t *kinds = chunk->planes[HEX_PLANE_MOTION];
    if (!kinds) return chunk->fill[HEX_PLANE_MOTION] == HEX_THROWN ? (1U << HEX_FALL_LANES) - 1 : 0;
    uint64_t words[HEX_FALL_LANES / 8];
    memcpy(words, kinds + first, sizeof words);
    uint32_t cells = 0;
    for (size_t i = 0; i < HEX_COUNT(words); i++) {
        _Static_assert(HEX_THROWN == 1 && HEX_CARRIED == 3, "a thrown cell has the low bit of two, and only that");
        const uint64_t thrown = words[i] & ~(words[i] >> 1) & 0x0101010101010101U;
        cells |= (uint32_t)(thrown * 0x0102040810204080U >> 56) << 8 * i;
    }
    return cells;
}

/* Returns whether it had a cell in flight. */
static bool sweep_chunk(hex_ballistics *all, hex_flight_stack *stack, int32_t index) {
    const hex_world *world = all->fields->world;
    if (hex_world_only_byte(world, index, HEX_PLANE_MOTION) == HEX_UNMOVED) return false;
    const hex_chunk *chunk = hex_world_chunk(world, index);
    const hex_point origin = hex_grid_origin(&world->grid, index);
    const uint32_t due = hex_focus_due_cells(&world->focus, origin, world->tick, 1);
    bool any = false;
    for (int first = 0; first < CHUNK_CELLS; first += HEX_FALL_LANES) {
        uint32_t cells = cells_in_flight(chunk, first);
        if (!cells) continue;
        any = true;
        const hex_point local = hex_cell_place(first);
        const hex_point at = {origin.x + local.x, origin.y + local.y, origin.z + local.z};
        cells &= due >> local.x;
        if (cells) cells = hex_fall_freely(all, at, cells);
        FOR_BITS (x, cells) visit(all, stack, (hex_point){at.x + (int32_t)x, at.y, at.z});
    }
    return any;
}

void hex_sweep_stack(void *context, size_t item, int worker) {
    hex_ballistics *all = context;
    hex_flight_stack *stack = &all->stacks.items[item];
    const hex_grid *grid = &all->fields->world->grid;
    (void)worker;
    stack->found.count = 0;
    for (int32_t chunk = stack->bottom; chunk < grid->count; chunk += grid->chunks.x * grid->chunks.z)
        if (all->chunks[chunk].may_hold) all->chunks[chunk].may_hold = sweep_chunk(all, stack, chunk);
}
