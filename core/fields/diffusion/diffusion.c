/* Keeps track of where heat or an impurity may move, and runs the vector code there. */
#include "fields/diffusion/diffusion.h"

static void wake(hex_diffusion *diffusion, int32_t chunk, uint32_t layers) {
    if (chunk < 0 || !(layers & ~atomic_load_explicit(&diffusion->layers[chunk], memory_order_relaxed))) return;
    if (!atomic_fetch_or_explicit(&diffusion->layers[chunk], (uint16_t)layers, memory_order_relaxed))
        hex_worklist_add(&diffusion->awake, chunk);
}

void hex_wake_layers(hex_diffusion *diffusion, int32_t chunk, const hex_mask *cells, uint32_t near) {
    hex_wake_layer_set(diffusion, chunk, hex_mask_layers(cells), near);
}

void hex_wake_layer_set(hex_diffusion *diffusion, int32_t chunk, uint32_t layers, uint32_t near) {
    wake(diffusion, chunk, (layers | layers << 1 | layers >> 1) & UINT16_MAX);
    near &= hex_adjoining() & ~(1U << AROUND_SELF);
    if (!near) return;
    const hex_grid *grid = &diffusion->fields->world->grid;
    const hex_point at = hex_grid_place(grid, chunk);
    FOR_BITS (which, near) {
        const hex_point step = hex_around_step((int)which);
        wake(diffusion, hex_grid_index(grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z}),
             step.y > 0   ? layers >> (CHUNK_Y - 1)
             : step.y < 0 ? (layers & 1) << (CHUNK_Y - 1)
                          : layers);
    }
}

void hex_wake_sheltered(hex_diffusion *diffusion, int32_t chunk) {
    if (!atomic_load_explicit(&diffusion->any_sheltered, memory_order_relaxed)) return;
    const hex_grid *grid = &diffusion->fields->world->grid;
    for (hex_point at = hex_grid_place(grid, chunk); at.y >= 0; at.y--) {
        const int32_t lower = hex_grid_index(grid, at);
        wake(diffusion, lower, diffusion->sheltered[lower]);
    }
}

static void note_sheltered(hex_diffusion *diffusion, const hex_diffusion_result *result) {
    uint16_t *layers = &diffusion->sheltered[result->chunk];
    *layers = (*layers & ~result->layers) | result->sheltered;
    if (*layers && !atomic_load_explicit(&diffusion->any_sheltered, memory_order_relaxed))
        atomic_store_explicit(&diffusion->any_sheltered, true, memory_order_relaxed);
}

/* Most chunks are all at the ambient and clean, and so are their neighbours. */
static uint32_t quantities_with_work(const hex_diffusion *diffusion, const int32_t around[AROUND]) {
    const hex_world *world = diffusion->fields->world;
    const int32_t block = hex_world_only_block(world, around[AROUND_SELF]);
    bool heat = diffusion->traits.any_held && (block < 0 || diffusion->traits.held[block]);
    heat |= hex_world_only_byte(world, around[AROUND_SELF], HEX_PLANE_LATENT) ||
            hex_world_only_byte(world, around[AROUND_SELF], HEX_PLANE_HEAT_ENVELOPE);
    bool impurity = hex_world_only_byte(world, around[AROUND_SELF], HEX_PLANE_RATIO_ENVELOPE);
    FOR_BITS (which, hex_adjoining()) {
        heat |= hex_world_only_byte(world, around[which], HEX_PLANE_HEAT) != HEX_AMBIENT_HEAT;
        impurity |= hex_world_only_byte(world, around[which], HEX_PLANE_IMPURITY) != 0;
    }
    return (uint32_t)heat << HEAT | (uint32_t)impurity << IMPURITY;
}

/* A chunk that [focus] puts off stays awake, unless it has nothing to do. */
static void diffuse_job(void *context, size_t item, int worker) {
    hex_diffusion *diffusion = context;
    const hex_world *world = diffusion->fields->world;
    hex_diffusion_scratch *own = &diffusion->scratches[worker];
    hex_diffusion_result *result = HEX_RESERVE(own->results, 1) + own->results.count;
    const int32_t chunk = result->chunk = diffusion->visited[item];
    hex_grid_around(&world->grid, chunk, result->around);
    result->quantities = quantities_with_work(diffusion, result->around);
    if (result->quantities && !atomic_load_explicit(&diffusion->had_work, memory_order_relaxed))
        atomic_store_explicit(&diffusion->had_work, true, memory_order_relaxed);
    if (result->quantities &&
        (diffusion->probing
             ? atomic_load_explicit(&diffusion->can_move, memory_order_relaxed)
             : !hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, chunk), world->tick, 1))) {
        hex_worklist_add(&diffusion->awake, chunk);
        return;
    }
    result->layers = atomic_load_explicit(&diffusion->layers[chunk], memory_order_relaxed);
    atomic_store_explicit(&diffusion->layers[chunk], 0, memory_order_relaxed);
    if (!result->quantities) return;

    if (!own->uniforms) own->uniforms = hex_new(1, sizeof *own->uniforms);
    result->worker = worker;
    diffusion->code->diffuse(result, diffusion, own);
    wake(diffusion, chunk, result->unsettled);
    note_sheltered(diffusion, result);
    if (!diffusion->probing) {
        own->results.count += result->end_vector > result->first_vector;
        return;
    }
    own->vectors.count = 0;
    if (result->unsettled) atomic_store_explicit(&diffusion->can_move, true, memory_order_relaxed);
}

static void visit_awake_chunks(hex_diffusion *diffusion, bool probing) {
    int32_t *visited = diffusion->awake.chunks;
    diffusion->awake.chunks = diffusion->visited;
    diffusion->visited = visited;
    diffusion->probing = probing;
    hex_pool_run(diffusion->fields->pool, hex_worklist_take(&diffusion->awake), diffuse_job, diffusion);
}

bool hex_can_diffuse(hex_diffusion *diffusion) {
    atomic_store(&diffusion->can_move, false);
    visit_awake_chunks(diffusion, true);
    return atomic_load(&diffusion->can_move);
}

static void install_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_diffusion *diffusion = context;
    hex_diffusion_result *result = diffusion->results.items[item];
    hex_chunk *chunk = hex_world_open_chunk(diffusion->fields->world, result->chunk);
    const hex_new_vector *vectors = diffusion->scratches[result->worker].vectors.items;
    result->planes = 0;
    for (const hex_new_vector *vector = vectors + result->first_vector; vector < vectors + result->end_vector;
         vector++) {
        uint8_t *to = hex_chunk_open_plane(chunk, vector->plane) + vector->first;
        result->planes |= 1U << vector->plane;
        if (result->vector_length == CHUNK_X)
            memcpy(to, vector->bytes, CHUNK_X);
        else
            memcpy(to, vector->bytes, (size_t)result->vector_length);
    }
    result->near = hex_mask_spill(&result->changed, 1);
    hex_wake_layers(diffusion, result->chunk, &result->changed, result->near);
    if (result->planes & ~DIFFUSING_PLANES)
        hex_wake_layers(diffusion, result->chunk, &result->enveloped, hex_mask_spill(&result->enveloped, 1));
}

void hex_diffuse(hex_diffusion *diffusion, hex_chunk_changes *changes) {
    if (!atomic_load_explicit(&diffusion->awake.count, memory_order_relaxed)) return;
    diffusion->draws = hex_diffusion_draws_of(diffusion->fields->world->seed, diffusion->fields->world->tick);
    visit_awake_chunks(diffusion, false);
    diffusion->results.count = 0;
    for (hex_diffusion_scratch *each = diffusion->scratches; each < diffusion->scratches + diffusion->scratch_count;
         each++) {
        for (size_t i = 0; i < each->results.count; i++) *HEX_PUSH(diffusion->results) = &each->results.items[i];
        each->results.count = each->vectors.count = 0;
    }
    hex_pool_run(diffusion->fields->pool, diffusion->results.count, install_job, diffusion);
    for (size_t i = 0; i < diffusion->results.count; i++) {
        const hex_diffusion_result *result = diffusion->results.items[i];
        *HEX_PUSH(*changes) = (hex_chunk_change){result->chunk, result->planes, result->near, &result->changed};
    }
}
