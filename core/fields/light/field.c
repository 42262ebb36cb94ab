/* Light as a field: which chunks it is kept for, and the changes that it must follow there. */
#include "fields/light/light.h"

/* All is forgotten once no one has asked for so many ticks. A cell that sleeps on its light asks in each. */
enum { PATIENCE = 256 };

static void *create(const hex_fields *fields) {
    hex_light_state *light = hex_new(1, sizeof *light);
    const size_t count = (size_t)fields->world->grid.count;
    light->fields = fields;
    light->held = hex_new(count, sizeof(hex_light_chunk *));
    light->exact = hex_new(count, sizeof(hex_light_chunk *));
    light->stamps = hex_new(count, sizeof *light->stamps);
    hex_fill_light_plane(&light->dark.passed, 0);
    pthread_mutex_init(&light->lock, NULL);
    return light;
}

static void forget(void *state) {
    hex_light_state *light = state;
    while (light->all.count) {
        hex_light_chunk *chunk = light->all.items[--light->all.count];
        const hex_light_plane *planes[] = {&chunk->optics, &chunk->received, &chunk->passed};
        for (size_t i = 0; i < HEX_COUNT(planes); i++)
            if (planes[i]->mask) hex_plane_free(planes[i]->bytes);
        light->held[chunk->index] = NULL;
        atomic_store(&light->exact[chunk->index], NULL);
        free(chunk);
    }
    light->queue.count = light->stale.count = 0;
    light->idle_ticks = 0;
}

static void destroy(void *state) {
    hex_light_state *light = state;
    forget(light);
    for (int32_t id = 0; id < light->block_count; id++) free(light->by_state[id]);
    pthread_mutex_destroy(&light->lock);
    free(light->by_state);
    free(light->optics);
    free(light->held);
    free((void *)light->exact);
    free(light->stamps);
    free(light->all.items);
    free(light->queue.items);
    free(light->stale.items);
    free(light->peek);
    free(light);
}

static void set_engine(void *state) {
    hex_light_state *light = state;
    light->code = HEX_VARIANT(hex_light_passes, light->fields->simd);
}

/* In rounds, so that a light that has gone out fades in all its chunks together. */
static void settle(hex_light_state *light) {
    hex_light_chunks *queue = &light->queue;
    while (queue->count) {
        const size_t count = queue->count;
        for (size_t i = 0; i < count; i++) light->code->relax(light, queue->items[i]);
        queue->count -= count;
        memmove(queue->items, queue->items + count, queue->count * sizeof(hex_light_chunk *));
    }
}

static void doubt_all(hex_light_state *light, hex_light_chunk *chunk) {
    for (int y = 0; y < CHUNK_Y; y++) hex_doubt_rows(light, chunk, y, UINT16_MAX);
}

/* The chunk above is held already. Plain air under the open sky starts lit, and so needs no planes. */
static void hold(hex_light_state *light, hex_point place) {
    const hex_grid *grid = &light->fields->world->grid;
    const int32_t index = hex_grid_index(grid, place);
    if (index < 0 || light->held[index]) return;
    hex_light_chunk *chunk = light->held[index] = *HEX_PUSH(light->all) = hex_new(1, sizeof *chunk);
    chunk->index = index;
    hex_fill_light_plane(&chunk->optics, 0);
    hex_scan_optics(light, chunk, NULL);
    int32_t around[AROUND];
    hex_grid_around(grid, index, around);
    const int32_t above = around[hex_around(0, 1, 0)];
    const hex_light_plane *sky = above < 0 ? NULL : &light->held[above]->passed;
    const bool is_open =
        !chunk->optics.mask && !chunk->optics.row[0] && (!sky || (!sky->mask && sky->row[0] == OPEN_SKY));
    hex_fill_light_plane(&chunk->received, is_open ? OPEN_SKY : 0);
    hex_fill_light_plane(&chunk->passed, is_open ? OPEN_SKY : 0);
    FOR_BITS (which, is_open ? ALL_AROUND : 1U << AROUND_SELF)
        if (around[which] >= 0 && light->held[around[which]]) doubt_all(light, light->held[around[which]]);
}

/* Light goes fewer cells than a chunk is wide, but for the sky's, which may come down from any height. */
const hex_light_chunk *hex_light_up(hex_light_state *light, int32_t index) {
    pthread_mutex_lock(&light->lock);
    if (!light->optics) {
        hex_tabulate_optics(light);
        light->peek = hex_new_aligned(sizeof *light->peek);
    }
    const hex_grid *grid = &light->fields->world->grid;
    const hex_point middle = hex_grid_place(grid, index);
    for (int32_t y = grid->chunks.y - 1; y >= middle.y - 1; y--)
        for (int32_t z = middle.z - 1; z <= middle.z + 1; z++)
            for (int32_t x = middle.x - 1; x <= middle.x + 1; x++) hold(light, (hex_point){x, y, z});
    settle(light);
    hex_light_chunk *chunk = light->held[index];
    atomic_store_explicit(&light->exact[index], chunk, memory_order_release);
    pthread_mutex_unlock(&light->lock);
    return chunk;
}

static void note_chunk(void *state, int32_t index, uint32_t near) {
    (void)near;
    hex_light_state *light = state;
    hex_light_chunk *chunk = light->all.count ? light->held[index] : NULL;
    if (!chunk || chunk->is_stale) return;
    chunk->is_stale = true;
    *HEX_PUSH(light->stale) = chunk;
}

static void note_cell(void *state, const hex_cell_change *change) {
    hex_light_state *light = state;
    if (!light->all.count || !light->held[change->chunk]) return;
    const int cell = hex_wrapped_index(change->at);
    hex_mask cells = {0};
    cells.rows[cell / CHUNK_X] = 1U << cell % CHUNK_X;
    hex_scan_optics(light, light->held[change->chunk], &cells);
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    hex_light_state *light = state;
    for (const hex_chunk_change *change = changes; light->all.count && change < changes + count; change++)
        if (change->planes & light->planes && light->held[change->chunk])
            hex_scan_optics(light, light->held[change->chunk], change->cells);
}

static void prepare(void *state) {
    hex_light_state *light = state;
    const hex_world *world = light->fields->world;
    light->daylight = hex_daylight(hex_hour_at(world->registry->physics.day, world->tick));
    while (light->stale.count) {
        hex_light_chunk *chunk = light->stale.items[--light->stale.count];
        chunk->is_stale = false;
        hex_scan_optics(light, chunk, NULL);
    }
    settle(light);
}

/* The sun moves whether or not a rule looks at it. */
static bool can_move(void *state) {
    const hex_light_state *light = state;
    return light->fields->world->registry->physics.day.ticks != 0;
}

static void advance(void *state, hex_chunk_changes *changes) {
    (void)changes;
    hex_light_state *light = state;
    if (!light->all.count) return;
    light->idle_ticks = atomic_exchange(&light->is_asked, false) ? 0 : light->idle_ticks + 1;
    if (light->idle_ticks == PATIENCE) forget(light);
}

const hex_field_type hex_light_field = {.phase = "light",
                                        .create = create,
                                        .destroy = destroy,
                                        .set_engine = set_engine,
                                        .restart = forget,
                                        .note_chunk = note_chunk,
                                        .note_cell = note_cell,
                                        .note_writes = note_writes,
                                        .can_move = can_move,
                                        .prepare = prepare,
                                        .advance = advance};
