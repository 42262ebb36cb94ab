/* The undo and redo stacks, within a memory budget. */
#include "session/undo.h"

#include <inttypes.h>

#include "base/memory_limit.h"

/* The nearest step each way is kept whatever its size. */
enum { MOST_STEPS = 100, MOST_BYTES = 256 << 20 };

void hex_undo_step_finish(hex_undo_step *step) {
    hex_snapshot_release(step->state);
    hex_document_destroy(step->origin);
    *step = (hex_undo_step){0};
}

static void drop_all(hex_undo_steps *steps) {
    for (size_t i = 0; i < steps->count; i++) hex_undo_step_finish(&steps->items[i]);
    free(steps->items);
    *steps = (hex_undo_steps){0};
}

void hex_history_finish(hex_history *history) {
    drop_all(&history->past);
    drop_all(&history->future);
    history->stroke = 0;
}

const hex_undo_step *hex_history_next(const hex_history *history, bool back) {
    const hex_undo_steps *steps = back ? &history->past : &history->future;
    return steps->count ? &steps->items[steps->count - 1] : NULL;
}

hex_snapshot *hex_history_capture(const hex_history *history, const hex_world *world, hex_error *error) {
    enum { TRIFLE = 32 << 20 };
    const hex_undo_step *near = history ? hex_history_next(history, history->past.count) : NULL;
    hex_snapshot *state = hex_snapshot_create(world, near ? near->state : NULL, TRIFLE);
    if (state) return state;
    const hex_memory_limit room = hex_find_memory_limit("", 1);
    state = hex_snapshot_create(world, near ? near->state : NULL, room.bytes);
    if (!state)
        hex_error_set(error, "a copy of the world needs more than the %" PRIu64 " MiB that %s leaves", room.bytes >> 20,
                      room.limit);
    return state;
}

static void put(hex_undo_steps *steps, hex_undo_step step) {
    hex_undo_step *last = steps->count ? &steps->items[steps->count - 1] : NULL;
    if (last) last->bytes = hex_snapshot_bytes_beyond(last->state, step.state);
    *HEX_PUSH(*steps) = step;
}

static size_t bytes_of(const hex_undo_steps *steps) {
    size_t bytes = 0;
    for (size_t i = 0; i + 1 < steps->count; i++) bytes += steps->items[i].bytes;
    return bytes;
}

static void trim(hex_history *history, hex_undo_steps *steps) {
    while (steps->count > MOST_STEPS ||
           (steps->count > 1 && bytes_of(&history->past) + bytes_of(&history->future) > MOST_BYTES)) {
        hex_undo_step_finish(&steps->items[0]);
        memmove(steps->items, steps->items + 1, --steps->count * sizeof *steps->items);
    }
}

void hex_history_push(hex_history *history, hex_undo_step step, uint64_t stroke) {
    drop_all(&history->future);
    history->stroke = stroke;
    if (step.state) put(&history->past, step);
    trim(history, &history->past);
}

void hex_history_travel(hex_history *history, bool back, hex_undo_step left) {
    hex_undo_steps *from = back ? &history->past : &history->future;
    hex_undo_step *goal = &from->items[--from->count];
    if (!goal->origin) {
        hex_document_destroy(left.origin);
        left.origin = NULL;
    }
    hex_undo_step_finish(goal);
    put(back ? &history->future : &history->past, left);
    history->stroke = 0;
    trim(history, &history->past);
    trim(history, &history->future);
}
