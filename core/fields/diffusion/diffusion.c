/* Keeps track of where heat or an impurity may move, and runs the vector code there. */
#include "fields/state.h"

void hex_read_traits(hex_fields *fields) {
    const hex_registry *registry = fields->world->registry;
    hex_diffusion_traits *traits = memset(&fields->traits, 0, sizeof *traits);
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        traits->conductivity[id] = hex_rate_of(block->conductivity);
        traits->cooling[id] = hex_rate_of(block->cooling);
        traits->phase[id] = (uint8_t)block->phase;
        traits->held[id] = (uint8_t)(block->holds_heat ? 1 + hex_cell_from_bits(block->fresh_).heat : 0);
        traits->any_held |= block->holds_heat;
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        traits->spread[id] = hex_rate_of(registry->impurities[id].spread);
        traits->fading |= (uint32_t)(registry->impurities[id].fade > 0) << id;
    }
}

void hex_hire_spreaders(hex_fields *fields, int count) {
    for (int i = 0; i < fields->scratch_count; i++) {
        free(fields->scratches[i].results.items);
        free(fields->scratches[i].vectors.items);
        free(fields->scratches[i].uniforms);
    }
    free(fields->scratches);
    const size_t size = (size_t)count * sizeof *fields->scratches;
    fields->scratches = count ? memset(hex_new_aligned(size), 0, size) : NULL;
    fields->scratch_count = count;
}

static void wake(hex_fields *fields, int32_t chunk, uint32_t layers) {
    if (chunk < 0 || !(layers & ~atomic_load_explicit(&fields->layers[chunk], memory_order_relaxed))) return;
    if (!atomic_fetch_or_explicit(&fields->layers[chunk], (uint16_t)layers, memory_order_relaxed))
        hex_worklist_add(&fields->awake, chunk);
}

void hex_wake_layers(hex_fields *fields, int32_t chunk, const hex_mask *cells, uint32_t near) {
    uint32_t layers = cells ? 0 : UINT16_MAX;
    for (int y = 0; cells && y < CHUNK_Y; y++) {
        uint64_t pairs[CHUNK_Z / 2], any = 0;
        memcpy(pairs, cells->rows + (size_t)y * CHUNK_Z, sizeof pairs);
        for (size_t i = 0; i < HEX_COUNT(pairs); i++) any |= pairs[i];
        layers |= (uint32_t)(any != 0) << y;
    }
    hex_wake_layer_set(fields, chunk, layers, near);
}

void hex_wake_layer_set(hex_fields *fields, int32_t chunk, uint32_t layers, uint32_t near) {
    wake(fields, chunk, (layers | layers << 1 | layers >> 1) & UINT16_MAX);
    near &= hex_adjoining() & ~(1U << AROUND_SELF);
    if (!near) return;
    const hex_grid *grid = &fields->world->grid;
    const hex_point at = hex_grid_place(grid, chunk);
    FOR_BITS (which, near) {
        const hex_point step = hex_around_step((int)which);
        wake(fields, hex_grid_index(grid, (hex_point){at.x + step.x, at.y + step.y, at.z + step.z}),
             step.y > 0   ? layers >> (CHUNK_Y - 1)
             : step.y < 0 ? (layers & 1) << (CHUNK_Y - 1)
                          : layers);
    }
}

/* Most chunks are all at the ambient and clean, and so are their neighbours. */
static uint32_t quantities_with_work(const hex_fields *fields, const int32_t around[AROUND]) {
    const hex_world *world = fields->world;
    const int32_t block = hex_world_only_block(world, around[AROUND_SELF]);
    bool heat = fields->traits.any_held && (block < 0 || fields->traits.held[block]), impurity = false;
    FOR_BITS (which, hex_adjoining()) {
        heat |= hex_world_only_byte(world, around[which], HEX_PLANE_HEAT) != HEX_AMBIENT_HEAT;
        impurity |= hex_world_only_byte(world, around[which], HEX_PLANE_IMPURITY) != 0;
    }
    return (uint32_t)heat << HEAT | (uint32_t)impurity << IMPURITY;
}

/* A chunk that [focus] puts off stays awake, unless it has nothing to do. */
static void diffuse_job(void *context, size_t item, int worker) {
    hex_fields *fields = context;
    const hex_world *world = fields->world;
    hex_diffusion_scratch *own = &fields->scratches[worker];
    hex_diffusion_result *result = HEX_RESERVE(own->results, 1) + own->results.count;
    const int32_t chunk = result->chunk = fields->visited[item];
    hex_grid_around(&world->grid, chunk, result->around);
    result->fields = quantities_with_work(fields, result->around);
    if (result->fields && !atomic_load_explicit(&fields->had_work, memory_order_relaxed))
        atomic_store_explicit(&fields->had_work, true, memory_order_relaxed);
    if (result->fields &&
        (fields->probing ? atomic_load_explicit(&fields->can_move, memory_order_relaxed)
                         : !hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, chunk), world->tick, 1))) {
        hex_worklist_add(&fields->awake, chunk);
        return;
    }
    result->layers = atomic_load_explicit(&fields->layers[chunk], memory_order_relaxed);
    atomic_store_explicit(&fields->layers[chunk], 0, memory_order_relaxed);
    if (!result->fields) return;

    if (!own->uniforms) own->uniforms = hex_new(1, sizeof *own->uniforms);
    result->worker = worker;
    fields->passes->spread(result, fields, own);
    wake(fields, chunk, result->unsettled);
    if (!fields->probing) {
        own->results.count += result->vectors[QUANTITIES] > result->vectors[0];
        return;
    }
    own->vectors.count = 0;
    if (result->unsettled) atomic_store_explicit(&fields->can_move, true, memory_order_relaxed);
}

static void visit_awake_chunks(hex_fields *fields, bool probing) {
    int32_t *visited = fields->awake.chunks;
    fields->awake.chunks = fields->visited;
    fields->visited = visited;
    fields->probing = probing;
    hex_pool_run(fields->pool, hex_worklist_take(&fields->awake), diffuse_job, fields);
}

bool hex_can_spread(hex_fields *fields) {
    atomic_store(&fields->can_move, false);
    visit_awake_chunks(fields, true);
    return atomic_load(&fields->can_move);
}

static void install_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_fields *fields = context;
    const hex_diffusion_result *result = fields->results.items[item];
    hex_chunk *chunk = hex_world_open_chunk(fields->world, result->chunk);
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        const int plane = hex_plane_of_quantity(quantity);
        if (result->vectors[quantity] < result->vectors[quantity + 1] && !chunk->planes[plane])
            chunk->planes[plane] = memset(hex_plane_new(), chunk->fill[plane], CHUNK_CELLS);
        for (size_t i = result->vectors[quantity]; i < result->vectors[quantity + 1]; i++) {
            const hex_new_vector *vector = &fields->scratches[result->worker].vectors.items[i];
            if (result->vector_length == CHUNK_X)
                memcpy(chunk->planes[plane] + vector->first, vector->bytes, CHUNK_X);
            else
                memcpy(chunk->planes[plane] + vector->first, vector->bytes, (size_t)result->vector_length);
        }
    }
    hex_wake_layers(fields, result->chunk, &result->changed, hex_mask_spill(&result->changed, 1));
}

void hex_spread_all(hex_fields *fields) {
    if (!atomic_load_explicit(&fields->awake.count, memory_order_relaxed)) return;
    fields->draws = hex_diffusion_draws_of(fields->world->seed, fields->world->tick);
    visit_awake_chunks(fields, false);
    fields->results.count = 0;
    for (hex_diffusion_scratch *each = fields->scratches; each < fields->scratches + fields->scratch_count; each++) {
        for (size_t i = 0; i < each->results.count; i++) *HEX_PUSH(fields->results) = &each->results.items[i];
        each->results.count = each->vectors.count = 0;
    }
    hex_pool_run(fields->pool, fields->results.count, install_job, fields);
    for (size_t i = 0; i < fields->results.count; i++) {
        const hex_diffusion_result *result = fields->results.items[i];
        hex_world_note_change(fields->world, result->chunk, 0);
        fields->wake(fields->context, result->chunk, &result->changed);
    }
}
