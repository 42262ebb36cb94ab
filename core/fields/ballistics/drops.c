/* Steps the cells that only drop, one at a time, and sets the projectiles aside. */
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
void hex_let_go(hex_ballistics *all, hex_point at) {
    const hex_flight_cell own = hex_flight_cell_at(all, at);
    const uint16_t block = hex_chunk_block(own.chunk, own.index);
    lose_support(all, own);
    at.y++;
    const hex_flight_cell above = hex_flight_cell_at(all, at);
    if (falls_with(all, above, block)) hex_put_record(all, above, &(hex_motion_record){.kind = HEX_THROWN});
}

void hex_visit_flight(hex_ballistics *all, hex_flight_stack *stack, hex_point at) {
    const hex_flight_cell cell = hex_flight_cell_at(all, at);
    const hex_motion_record record = hex_read_motion(cell.chunk, cell.index);
    /* The cells of a block that is not loaded stay where they are. */
    if (hex_flight_byte(cell, HEX_PLANE_DIRECTION) != hex_flight_direction(record.speeds[HEX_Y]) ||
        all->fields->world->registry->blocks[hex_chunk_block(cell.chunk, cell.index)].missing) {
        hex_put_record(all, cell, &(hex_motion_record){0});
    } else if (record.speeds[HEX_Q] || record.speeds[HEX_R] || record.speeds[HEX_Y] > 0) {
        lose_support(all, cell);
        *HEX_PUSH(stack->found) = (hex_projectile){.start = at};
    } else {
        if (!record.speeds[HEX_Y] && !record.shifts[HEX_Y]) hex_let_go(all, at);
        hex_fly(all, at, NULL, 0);
    }
}
