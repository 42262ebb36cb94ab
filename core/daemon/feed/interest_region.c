/* Follows a subscriber's region, at a cost that goes by the region's size and not the world's. */
#include "daemon/feed/interest_region.h"

/* A stack is held until it is this much farther than the radius, so that a camera that sways loads nothing twice. */
enum { SLACK = 32 };

static void hold(hex_interest_region *region, int32_t stack) {
    region->is_held[stack] = true;
    *HEX_PUSH(region->held) = stack;
}

hex_interest_region *hex_interest_region_create(const hex_grid *grid, bool holds_all) {
    hex_interest_region *region = hex_new(1, sizeof *region);
    region->grid = *grid;
    region->is_held = hex_new((size_t)hex_stack_count(grid), sizeof *region->is_held);
    for (int32_t stack = 0; holds_all && stack < hex_stack_count(grid); stack++) hold(region, stack);
    return region;
}

void hex_interest_region_destroy(hex_interest_region *region) {
    if (!region) return;
    free(region->is_held);
    free(region->held.items);
    free(region->awaited.items);
    free(region->left.items);
    free(region);
}

void hex_interest_region_move(hex_interest_region *region, hex_circle circle) {
    region->circle = circle;
    region->moved = true;
}

static void let_go(hex_interest_region *region) {
    const hex_circle wider = {region->circle.x, region->circle.z, region->circle.radius + SLACK};
    size_t kept = 0;
    for (size_t i = 0; i < region->held.count; i++) {
        const int32_t stack = region->held.items[i];
        region->is_held[stack] = hex_circle_touches(&wider, &region->grid, stack);
        if (region->is_held[stack])
            region->held.items[kept++] = stack;
        else
            *HEX_PUSH(region->left) = stack;
    }
    region->held.count = kept;
}

static int farthest_first(const void *a, const void *b) {
    const hex_awaited_stack *first = a, *second = b;
    return first->gap == second->gap ? second->stack - first->stack : first->gap < second->gap ? 1 : -1;
}

static void find_awaited(hex_interest_region *region) {
    const hex_grid *grid = &region->grid;
    const hex_span span = hex_circle_span(&region->circle, grid);
    region->awaited.count = 0;
    FOR_STACKS (stack, &span, grid)
        if (!region->is_held[stack] && hex_circle_touches(&region->circle, grid, stack))
            *HEX_PUSH(region->awaited) = (hex_awaited_stack){hex_circle_stack_gap(&region->circle, grid, stack), stack};
    if (region->awaited.count)
        qsort(region->awaited.items, region->awaited.count, sizeof(hex_awaited_stack), farthest_first);
}

int32_t hex_interest_region_update(hex_interest_region *region) {
    /* A stack that has left must be told of before it can be awaited again, or one batch could name it twice. */
    if (region->moved && !region->left.count) {
        let_go(region);
        find_awaited(region);
        region->moved = false;
    }
    return (int32_t)(region->awaited.count + region->left.count) * region->grid.chunks.y;
}

void hex_interest_region_admit(hex_interest_region *region, hex_dirty *dirty, int32_t most) {
    const hex_grid *grid = &region->grid;
    for (; most > 0 && region->awaited.count; most -= grid->chunks.y) {
        const int32_t stack = region->awaited.items[--region->awaited.count].stack;
        hold(region, stack);
        for (int32_t chunk = stack; chunk < grid->count; chunk += hex_stack_count(grid))
            hex_dirty_mark(dirty, chunk, HEX_DIRTY_CELLS);
    }
}
