/* Diffusion as a field: its life, and the changes that wake it. */
#include "fields/diffusion/diffusion.h"

static void read_traits(hex_diffusion *diffusion) {
    const hex_registry *registry = diffusion->fields->world->registry;
    hex_diffusion_traits *traits = &diffusion->traits;
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_properties *block = &registry->blocks[id].properties;
        traits->conductivity[id] = hex_rate_of(block->conductivity);
        traits->cooling[id] = hex_rate_of(block->cooling);
        traits->needs_sky[id] = registry->blocks[id].needs_sky ? UINT8_MAX : 0;
        traits->phase[id] = (uint8_t)block->phase;
        traits->held[id] = (uint8_t)(block->holds_heat ? 1 + hex_cell_from_bits(block->fresh_).heat : 0);
        if (block->holds_heat) *HEX_PUSH(diffusion->held_blocks) = (uint16_t)id;
        traits->hot_margin[id] = (uint8_t)(block->hot_latent ? HEX_MAX_HEAT + 1 - block->hot_at : 0);
        traits->hot_latent[id] = (uint8_t)block->hot_latent;
        traits->cold_margin[id] = (uint8_t)(block->cold_latent ? block->cold_at + 1 : 0);
        traits->cold_latent[id] = (uint8_t)block->cold_latent;
        traits->any_latent |= block->hot_latent || block->cold_latent;
    }
    for (int id = 1; id <= HEX_MAX_IMPURITIES; id++) {
        traits->spread[id] = hex_rate_of(registry->impurities[id].spread);
        traits->any_spread |= traits->spread[id] != 0;
        traits->lasting[id] = traits->spread[id] && !registry->impurities[id].fade ? UINT8_MAX : 0;
        traits->fading |= (uint32_t)(registry->impurities[id].fade > 0) << id;
    }
}

static void *create(const hex_fields *fields) {
    const int32_t chunks = fields->world->grid.count;
    hex_diffusion *diffusion = hex_new(1, sizeof *diffusion);
    diffusion->fields = fields;
    diffusion->layers = hex_new((size_t)chunks, sizeof *diffusion->layers);
    diffusion->sheltered = hex_new((size_t)chunks, sizeof *diffusion->sheltered);
    diffusion->visited = hex_new((size_t)chunks, sizeof *diffusion->visited);
    hex_worklist_init(&diffusion->awake, chunks);
    read_traits(diffusion);
    return diffusion;
}

static void free_scratches(hex_diffusion *diffusion) {
    for (int i = 0; i < diffusion->scratch_count; i++) {
        free(diffusion->scratches[i].results.items);
        free(diffusion->scratches[i].vectors.items);
        free(diffusion->scratches[i].uniforms);
    }
    free(diffusion->scratches);
}

static void destroy(void *state) {
    hex_diffusion *diffusion = state;
    free_scratches(diffusion);
    free(diffusion->held_blocks.items);
    free(diffusion->results.items);
    free(diffusion->awake.chunks);
    free(diffusion->sheltered);
    free(diffusion->visited);
    free(diffusion->layers);
    free(diffusion);
}

static void set_engine(void *state) {
    hex_diffusion *diffusion = state;
    free_scratches(diffusion);
    diffusion->code = HEX_VARIANT(hex_diffusion_code, diffusion->fields->simd);
    diffusion->scratch_count = hex_pool_size(diffusion->fields->pool);
    const size_t size = (size_t)diffusion->scratch_count * sizeof *diffusion->scratches;
    diffusion->scratches = memset(hex_new_aligned(size), 0, size);
}

static void restart(void *state) {
    hex_diffusion *diffusion = state;
    atomic_store(&diffusion->had_work, false);
}

/* A block that holds its heat costs nothing until the world has a cell of it. */
static void look_for_held(hex_diffusion *diffusion, int32_t chunk) {
    for (size_t i = 0; !diffusion->traits.any_held && i < diffusion->held_blocks.count; i++)
        diffusion->traits.any_held =
            hex_world_may_hold(diffusion->fields->world, chunk, diffusion->held_blocks.items[i]);
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    look_for_held(state, chunk);
    hex_wake_layer_set(state, chunk, UINT16_MAX, near);
    hex_wake_sheltered(state, chunk);
}

static void note_cell(void *state, const hex_cell_change *change) {
    hex_diffusion *diffusion = state;
    diffusion->traits.any_held |= diffusion->traits.held[change->new_block] != 0;
    hex_wake_layer_set(state, change->chunk, 1U << change->at.y % CHUNK_Y, change->near);
    hex_wake_sheltered(state, change->chunk);
}

typedef struct waking {
    hex_diffusion *diffusion;
    const hex_chunk_change *changes;
    uint32_t planes; /* those that matter */
} waking;

static void wake_job(void *context, size_t item, int worker) {
    (void)worker;
    const waking *job = context;
    const hex_chunk_change *change = &job->changes[item];
    if (change->planes & job->planes) hex_wake_layers(job->diffusion, change->chunk, change->cells, change->near);
    if (change->planes & HEX_BLOCK_PLANES) hex_wake_sheltered(job->diffusion, change->chunk);
}

/* A new block matters only if it may hold its heat, or there may be something to pass through it. */
static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    hex_diffusion *diffusion = state;
    for (size_t i = 0; i < count; i++)
        if (changes[i].planes & HEX_BLOCK_PLANES) look_for_held(diffusion, changes[i].chunk);
    const bool blocks_matter =
        diffusion->traits.any_held || atomic_load_explicit(&diffusion->had_work, memory_order_relaxed);
    waking job = {diffusion, changes, DIFFUSING_PLANES | (blocks_matter ? HEX_BLOCK_PLANES : 0)};
    uint32_t planes = 0;
    for (size_t i = 0; i < count; i++) planes |= changes[i].planes;
    if (planes & job.planes) hex_pool_run(diffusion->fields->pool, count, wake_job, &job);
}

static bool can_move(void *state) { return hex_can_diffuse(state); }

static void advance(void *state, hex_chunk_changes *changes) { hex_diffuse(state, changes); }

const hex_field_type hex_diffusion_field = {.phase = "spreading",
                                            .create = create,
                                            .destroy = destroy,
                                            .set_engine = set_engine,
                                            .restart = restart,
                                            .note_chunk = note_chunk,
                                            .note_cell = note_cell,
                                            .note_writes = note_writes,
                                            .can_move = can_move,
                                            .advance = advance};
