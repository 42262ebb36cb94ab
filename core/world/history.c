/* Keeps copies of chunks, and puts them back. */
#include "world/history.h"

typedef struct hex_kept_chunk {
    hex_packed *cells;
    uint64_t version;
    int references;
} kept_chunk;

static size_t bytes_of(const kept_chunk *kept) { return sizeof *kept + sizeof *kept->cells + kept->cells->size; }

static size_t most_bytes_of(const hex_world *world, int32_t index) {
    size_t bytes = sizeof(kept_chunk) + sizeof(hex_packed);
    for (int plane = 0; plane < CHUNK_PLANES; plane++)
        bytes += hex_world_only_byte(world, index, plane) < 0 ? CHUNK_CELLS : 0;
    return bytes;
}

static hex_step new_step(hex_history *history, const hex_world *world) {
    history->bytes += (size_t)history->chunk_count * sizeof(kept_chunk *);
    hex_step step = {.chunks = hex_new((size_t)history->chunk_count, sizeof(kept_chunk *))};
    for (size_t i = 0; i < world->agents.count; i++) *HEX_PUSH(step.agents) = world->agents.items[i];
    return step;
}

static void drop_step(hex_history *history, hex_step step) {
    for (int32_t index = 0; index < history->chunk_count; index++) {
        kept_chunk *kept = step.chunks[index];
        if (!kept || --kept->references > 0) continue;
        history->bytes -= bytes_of(kept);
        hex_packed_release(kept->cells);
        free(kept);
    }
    history->bytes -= (size_t)history->chunk_count * sizeof(kept_chunk *);
    free((void *)step.chunks);
    free(step.agents.items);
}

static void drop_first(hex_history *history, hex_steps *steps) {
    drop_step(history, steps->items[0]);
    memmove(steps->items, steps->items + 1, --steps->count * sizeof *steps->items);
}

void hex_history_finish(hex_history *history) {
    while (history->past.count) drop_first(history, &history->past);
    while (history->future.count) drop_first(history, &history->future);
    free(history->past.items);
    free(history->future.items);
    *history = (hex_history){0};
}

/* `like`, which may be null, is a copy that serves if the chunk has not changed since. */
static kept_chunk *keep_chunk(hex_history *history, const hex_world *world, int32_t index, kept_chunk *like) {
    kept_chunk *kept = like;
    if (!like || like->version != world->versions[index]) {
        kept = hex_new(1, sizeof *kept);
        kept->version = world->versions[index];
        kept->cells = hex_world_copy_chunk(world, index);
        history->bytes += bytes_of(kept);
    }
    kept->references++;
    return kept;
}

typedef HEX_ARRAY(int32_t) chunk_list;

static chunk_list chunks_within(const hex_grid *grid, hex_point low, hex_point high) {
    chunk_list found = {0};
    for (int32_t y = HEX_MAX(low.y, 0) / CHUNK_Y; y < grid->chunks.y && y * CHUNK_Y <= high.y; y++)
        for (int32_t z = HEX_MAX(low.z, 0) / CHUNK_Z; z < grid->chunks.z && z * CHUNK_Z <= high.z; z++)
            for (int32_t x = HEX_MAX(low.x, 0) / CHUNK_X; x < grid->chunks.x && x * CHUNK_X <= high.x; x++)
                *HEX_PUSH(found) = hex_grid_index(grid, (hex_point){x, y, z});
    return found;
}

static bool is_small(const hex_world *world) {
    size_t bytes = 0;
    for (int32_t index = 0; index < world->grid.count && bytes <= HEX_WHOLE_WORLD_BYTES; index++)
        bytes += most_bytes_of(world, index);
    return bytes <= HEX_WHOLE_WORLD_BYTES;
}

static void trim(hex_history *history) {
    while (history->past.count > HEX_MOST_STEPS || (history->past.count && history->bytes > HEX_HISTORY_BYTES))
        drop_first(history, &history->past);
    while (history->future.count && history->bytes > HEX_HISTORY_BYTES) drop_first(history, &history->future);
}

void hex_history_keep(hex_history *history, const hex_world *world, hex_point low, hex_point high, bool joins) {
    hex_steps *past = &history->past;
    history->chunk_count = world->grid.count;
    while (history->future.count) drop_first(history, &history->future);
    joins = joins && past->count;
    const bool whole = !joins && is_small(world);
    const chunk_list chunks =
        chunks_within(&world->grid, whole ? (hex_point){0} : low, whole ? world->grid.size : high);
    size_t bytes = 0;
    for (size_t i = 0; !whole && i < chunks.count; i++) bytes += most_bytes_of(world, chunks.items[i]);
    if (bytes > HEX_HISTORY_BYTES) {
        free(chunks.items);
        hex_history_finish(history);
        return;
    }
    if (!joins) *HEX_PUSH(*past) = new_step(history, world);
    kept_chunk **step = past->items[past->count - 1].chunks;
    kept_chunk **before = past->count > 1 ? past->items[past->count - 2].chunks : NULL;
    for (size_t i = 0; i < chunks.count; i++) {
        const int32_t index = chunks.items[i];
        if (!step[index]) step[index] = keep_chunk(history, world, index, before ? before[index] : NULL);
    }
    free(chunks.items);
    trim(history);
}

static bool is_whole(const hex_step *step, const hex_grid *grid) {
    for (int32_t index = 0; index < grid->count; index++)
        if (!step->chunks[index]) return false;
    return true;
}

/* For a step that has only some chunks. An agent goes back if it was in them and still is. Any other stays as it is,
 * with one body. */
static void reconcile(hex_world *world, const hex_step *goal, size_t number, int32_t body) {
    hex_agent *now = &world->agents.items[number];
    const hex_agent *then = &goal->agents.items[number];
    const bool was_in = goal->chunks[hex_grid_chunk_of(&world->grid, then->at)];
    if (was_in && goal->chunks[hex_grid_chunk_of(&world->grid, now->at)]) {
        *now = *then;
        return;
    }
    hex_cell own = hex_cell_from_bits(world->registry->blocks[body].properties.fresh_);
    own.state = (uint8_t)number;
    if (was_in && hex_world_get(world, then->at).block == body)
        hex_world_set(world, then->at, hex_cell_from_bits(world->registry->blocks[HEX_AIR].properties.fresh_));
    if (now->health && goal->chunks[hex_grid_chunk_of(&world->grid, now->at)]) hex_world_set(world, now->at, own);
}

static void restore_agents(hex_world *world, const hex_step *goal) {
    const int32_t body = hex_registry_block(world->registry, HEX_BODY_NAME);
    if (is_whole(goal, &world->grid)) {
        world->agents.count = 0;
        for (size_t i = 0; i < goal->agents.count; i++) *HEX_PUSH(world->agents) = goal->agents.items[i];
    } else if (body != HEX_NO_BLOCK) {
        for (size_t i = 0; i < HEX_MIN(goal->agents.count, world->agents.count); i++) reconcile(world, goal, i, body);
    }
    hex_focus_follow(&world->focus, &world->agents);
}

static bool travel(hex_history *history, hex_steps *from, hex_steps *to, hex_world *world) {
    if (!from->count) return false;
    const hex_step goal = from->items[--from->count], present = new_step(history, world);
    for (int32_t index = 0; index < history->chunk_count; index++) {
        if (!goal.chunks[index]) continue;
        present.chunks[index] = keep_chunk(history, world, index, goal.chunks[index]);
        if (present.chunks[index] == goal.chunks[index]) continue;
        hex_packed_restore(goal.chunks[index]->cells, hex_world_open_chunk(world, index));
        hex_world_note_edit(world, index, ALL_AROUND);
        world->versions[index] = goal.chunks[index]->version;
    }
    restore_agents(world, &goal);
    *HEX_PUSH(*to) = present;
    drop_step(history, goal);
    trim(history);
    return true;
}

bool hex_history_undo(hex_history *history, hex_world *world) {
    return travel(history, &history->past, &history->future, world);
}

bool hex_history_redo(hex_history *history, hex_world *world) {
    return travel(history, &history->future, &history->past, world);
}
