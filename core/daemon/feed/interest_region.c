/* Follows a subscriber's region, at a cost that goes by the region's size and not the world's. */
#include "daemon/feed/interest_region.h"

/* A stack is held until it is this much farther than the radius, so that a camera that sways fetches nothing twice. */
enum { SLACK = 32 };

static void hold(hex_outlook *outlook, int32_t stack) {
    outlook->is_held[stack] = true;
    *HEX_PUSH(outlook->held) = stack;
}

hex_outlook *hex_outlook_create(const hex_grid *grid, bool holds_all) {
    hex_outlook *outlook = hex_new(1, sizeof *outlook);
    outlook->grid = *grid;
    outlook->is_held = hex_new((size_t)hex_stack_count(grid), sizeof *outlook->is_held);
    for (int32_t stack = 0; holds_all && stack < hex_stack_count(grid); stack++) hold(outlook, stack);
    return outlook;
}

void hex_outlook_destroy(hex_outlook *outlook) {
    if (!outlook) return;
    free(outlook->is_held);
    free(outlook->held.items);
    free(outlook->awaited.items);
    free(outlook->left.items);
    free(outlook);
}

void hex_outlook_move(hex_outlook *outlook, hex_circle circle) {
    outlook->circle = circle;
    outlook->moved = true;
}

static void let_go(hex_outlook *outlook) {
    const hex_circle wider = {outlook->circle.x, outlook->circle.z, outlook->circle.radius + SLACK};
    size_t kept = 0;
    for (size_t i = 0; i < outlook->held.count; i++) {
        const int32_t stack = outlook->held.items[i];
        outlook->is_held[stack] = hex_circle_touches(&wider, &outlook->grid, stack);
        if (outlook->is_held[stack])
            outlook->held.items[kept++] = stack;
        else
            *HEX_PUSH(outlook->left) = stack;
    }
    outlook->held.count = kept;
}

static int farthest_first(const void *a, const void *b) {
    const hex_awaited *first = a, *second = b;
    return first->gap == second->gap ? second->stack - first->stack : first->gap < second->gap ? 1 : -1;
}

static void find_awaited(hex_outlook *outlook) {
    const hex_grid *grid = &outlook->grid;
    const hex_span span = hex_circle_span(&outlook->circle, grid);
    outlook->awaited.count = 0;
    FOR_STACKS (stack, &span, grid)
        if (!outlook->is_held[stack] && hex_circle_touches(&outlook->circle, grid, stack))
            *HEX_PUSH(outlook->awaited) = (hex_awaited){hex_circle_stack_gap(&outlook->circle, grid, stack), stack};
    if (outlook->awaited.count)
        qsort(outlook->awaited.items, outlook->awaited.count, sizeof(hex_awaited), farthest_first);
}

int32_t hex_outlook_update(hex_outlook *outlook) {
    /* A stack that has left must be told of before it can be awaited again, or one batch could name it twice. */
    if (outlook->moved && !outlook->left.count) {
        let_go(outlook);
        find_awaited(outlook);
        outlook->moved = false;
    }
    return (int32_t)(outlook->awaited.count + outlook->left.count) * outlook->grid.chunks.y;
}

void hex_outlook_admit(hex_outlook *outlook, hex_dirty *dirty, int32_t most) {
    const hex_grid *grid = &outlook->grid;
    for (; most > 0 && outlook->awaited.count; most -= grid->chunks.y) {
        const int32_t stack = outlook->awaited.items[--outlook->awaited.count].stack;
        hold(outlook, stack);
        for (int32_t chunk = stack; chunk < grid->count; chunk += hex_stack_count(grid))
            hex_dirty_mark(dirty, chunk, HEX_DIRTY_CELLS);
    }
}
