/* Counts what each stack lacks. */
#include "model/residency.h"

#include <math.h>

#include "base/memory.h"

void hex_holdings_init(hex_holdings *holdings, hex_replica *replica) {
    const hex_grid *grid = &replica->grid;
    *holdings = (hex_holdings){replica, hex_new((size_t)grid->count, sizeof *holdings->held),
                               hex_new((size_t)hex_stack_count(grid), sizeof *holdings->shown)};
    for (int32_t stack = 0; stack < hex_stack_count(grid); stack++) replica->lacking[stack] = grid->chunks.y;
    replica->span = (hex_span){0};
}

void hex_holdings_finish(hex_holdings *holdings) {
    free(holdings->held);
    free(holdings->shown);
}

static hex_span span_around(const hex_grid *grid, int32_t stack) {
    const hex_point at = hex_grid_place(grid, stack);
    return (hex_span){HEX_MAX(at.x - 1, 0), HEX_MAX(at.z - 1, 0), HEX_MIN(at.x + 2, grid->chunks.x),
                      HEX_MIN(at.z + 2, grid->chunks.z)};
}

static void review(hex_holdings *holdings, int32_t stack) {
    hex_replica *replica = holdings->replica;
    const hex_grid *grid = &replica->grid;
    const hex_span around = span_around(grid, stack);
    bool shown = true;
    FOR_STACKS (other, &around, grid) shown &= !replica->lacking[other];
    if (shown == holdings->shown[stack]) return;
    holdings->shown[stack] = shown;
    for (int32_t chunk = stack; chunk < grid->count; chunk += hex_stack_count(grid))
        hex_dirty_mark(&replica->dirty, chunk, shown ? HEX_DIRTY_CELLS : HEX_DIRTY_BORDER);
}

void hex_holdings_set(hex_holdings *holdings, int32_t chunk, bool held) {
    hex_replica *replica = holdings->replica;
    const int32_t stack = hex_stack_of(&replica->grid, chunk);
    if (holdings->held[chunk] == held) return;
    holdings->held[chunk] = held;
    replica->lacking[stack] += held ? -1 : 1;
    if (replica->lacking[stack] != !held) return;
    if (held) replica->span = hex_span_with(replica->span, &replica->grid, stack);
    const hex_span around = span_around(&replica->grid, stack);
    FOR_STACKS (other, &around, &replica->grid) review(holdings, other);
}

void hex_holdings_tighten(hex_holdings *holdings) {
    hex_replica *replica = holdings->replica;
    hex_span tight = {0};
    FOR_STACKS (stack, &replica->span, &replica->grid)
        if (!replica->lacking[stack]) tight = hex_span_with(tight, &replica->grid, stack);
    replica->span = tight;
}

hex_range hex_holdings_clearing(const hex_holdings *holdings, const hex_range *range) {
    const hex_grid *grid = &holdings->replica->grid;
    hex_circle circle = {range->circle.x, range->circle.z, range->circle.radius + HEX_LEAD};
    const hex_span span = hex_circle_span(&circle, grid);
    const int64_t full = (int64_t)circle.radius * circle.radius;
    int64_t least = full;
    FOR_STACKS (stack, &span, grid)
        if (!holdings->shown[stack]) least = HEX_MIN(least, hex_circle_stack_gap(&circle, grid, stack));
    circle.radius = (int32_t)sqrt((double)least);
    return (hex_range){circle, range->whole && least == full};
}
