/* Counts the chunks that each stack is missing. */
#include "model/residency.h"

#include <math.h>

#include "base/memory.h"

void hex_residency_init(hex_residency *residency, hex_replica *replica) {
    const hex_grid *grid = &replica->grid;
    *residency = (hex_residency){replica, hex_new((size_t)grid->count, sizeof *residency->resident),
                                 hex_new((size_t)hex_stack_count(grid), sizeof *residency->meshable)};
    for (int32_t stack = 0; stack < hex_stack_count(grid); stack++) replica->missing[stack] = grid->chunks.y;
    replica->span = (hex_span){0};
}

void hex_residency_finish(hex_residency *residency) {
    free(residency->resident);
    free(residency->meshable);
}

static void review(hex_residency *residency, int32_t stack) {
    hex_replica *replica = residency->replica;
    const hex_grid *grid = &replica->grid;
    const hex_span around = hex_span_around(grid, stack);
    bool meshable = true;
    FOR_STACKS (other, &around, grid) meshable &= !replica->missing[other];
    if (meshable == residency->meshable[stack]) return;
    residency->meshable[stack] = meshable;
    for (int32_t chunk = stack; chunk < grid->count; chunk += hex_stack_count(grid))
        hex_dirty_mark(&replica->dirty, chunk, meshable ? HEX_DIRTY_CELLS : HEX_DIRTY_BORDER);
}

void hex_residency_set(hex_residency *residency, int32_t chunk, bool resident) {
    hex_replica *replica = residency->replica;
    const int32_t stack = hex_stack_of(&replica->grid, chunk);
    if (residency->resident[chunk] == resident) return;
    residency->resident[chunk] = resident;
    replica->missing[stack] += resident ? -1 : 1;
    if (replica->missing[stack] != !resident) return;
    if (resident) replica->span = hex_span_with(replica->span, &replica->grid, stack);
    const hex_span around = hex_span_around(&replica->grid, stack);
    FOR_STACKS (other, &around, &replica->grid) review(residency, other);
}

void hex_residency_shrink_span(hex_residency *residency) {
    hex_replica *replica = residency->replica;
    hex_span tight = {0};
    FOR_STACKS (stack, &replica->span, &replica->grid)
        if (!replica->missing[stack]) tight = hex_span_with(tight, &replica->grid, stack);
    replica->span = tight;
}

hex_view_range hex_residency_meshable_range(const hex_residency *residency, const hex_view_range *range) {
    const hex_grid *grid = &residency->replica->grid;
    hex_circle circle = {range->circle.x, range->circle.z, range->circle.radius + HEX_PREFETCH};
    const hex_span span = hex_circle_span(&circle, grid);
    const int64_t full = (int64_t)circle.radius * circle.radius;
    int64_t least = full;
    FOR_STACKS (stack, &span, grid)
        if (!residency->meshable[stack]) least = HEX_MIN(least, hex_circle_stack_gap(&circle, grid, stack));
    circle.radius = (int32_t)sqrt((double)least);
    return (hex_view_range){circle, range->whole && least == full};
}
