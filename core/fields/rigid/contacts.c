/* Finds the cells that a step of a piece would move: its own, those that it carries, and those that it pushes. */
#include "fields/rigid/rigid.h"

enum { LONGEST_PUSH = 16 }; /* a longer line of loose cells is in the way */

static uint32_t blocked_cells(hex_rigid *rigid, hex_segment segment, const hex_sparse_mask *moving) {
    return segment.cells & ~hex_facing((hex_selection){&rigid->map, IS_FLUID, moving}, segment, rigid->step.direction);
}

static void add_moving(hex_step *step, hex_segment segment) {
    *HEX_PUSH(step->moving) = segment;
    hex_sparse_add(&step->mask, segment);
}

/* Cargo that meets a wall stays, and so does that behind it. */
static void leave_behind(hex_rigid *rigid, size_t first) {
    hex_step *step = &rigid->step;
    for (bool again = true; again;) {
        again = false;
        for (hex_segment *segment = step->moving.items + first; segment < step->moving.items + step->moving.count;
             segment++) {
            const uint32_t blocked = blocked_cells(rigid, *segment, &step->mask);
            if (!blocked) continue;
            hex_sparse_remove(&step->mask, hex_segment_with(*segment, blocked));
            segment->cells &= ~blocked;
            again = true;
        }
    }
}

/* What is lifted weighs, and what is slid along a solid rubs. */
static bool push_line(hex_rigid *rigid, hex_point at) {
    hex_step *step = &rigid->step;
    for (int length = 0; !hex_is_of(&rigid->map, IS_FLUID, at) && !hex_sparse_has(&step->mask, at); length++) {
        const hex_point under = hex_next_to(at, HEX_TO_DOWN);
        hex_bounds_add(&rigid->piece.read, hex_segment_of(at));
        hex_bounds_add(&rigid->piece.read, hex_segment_of(under));
        if (length == LONGEST_PUSH || hex_solid_at(rigid, at) != HEX_LOOSE) return false;
        const int64_t weight = (int64_t)hex_properties_in(&rigid->map, at)->density * HEX_SHIFT_STEPS;
        if (step->direction == HEX_TO_UP) step->resistance += weight;
        if (step->direction < HEX_TO_UP && !hex_is_of(&rigid->map, IS_FLUID, under))
            step->resistance += weight / FRICTION_DIVISOR;
        add_moving(step, hex_segment_of(at));
        at = hex_next_to(at, step->direction);
    }
    hex_bounds_add(&rigid->piece.read, hex_segment_of(at));
    return true;
}

bool hex_plan_step(hex_rigid *rigid, int direction) {
    const hex_piece *piece = &rigid->piece;
    hex_step *step = &rigid->step;
    const size_t bound_end = direction == HEX_TO_UP ? piece->cargo_end : piece->rigid_end;
    step->direction = direction;
    step->resistance = 0;
    step->moving.count = 0;
    hex_sparse_clear(&step->mask);
    FOR_EACH (const hex_segment, segment, piece->cells) hex_sparse_add(&step->mask, *segment);
    hex_append_segments(&step->moving, piece->outer.items, piece->rigid_end);
    for (size_t i = piece->rigid_end; i < piece->outer.count; i++) add_moving(step, piece->outer.items[i]);
    leave_behind(rigid, bound_end);
    for (size_t i = 0; i < bound_end; i++)
        FOR_BITS (x, blocked_cells(rigid, piece->outer.items[i], &step->mask))
            if (!push_line(rigid, hex_next_to(hex_segment_cell(piece->outer.items[i], x), direction))) return false;
    return true;
}
