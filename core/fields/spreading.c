/* Keeps track of where heat or an impurity may move, and runs the vector code there. */
#include "fields/state.h"

void hex_read_traits(hex_fields *fields) {
    const hex_registry *registry = fields->world->registry;
    hex_traits *traits = memset(&fields->traits, 0, sizeof *traits);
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

static void wake(hex_fields *fields, int32_t chunk, uint32_t layers) {
    if (chunk < 0 || !layers) return;
    if (!fields->layers[chunk]) *HEX_PUSH(fields->awake) = chunk;
    fields->layers[chunk] |= (uint16_t)layers;
}

/* The chunks that hold a neighbour of some cell in the middle one. */
static uint32_t adjoining(void) {
    return 1U << AROUND_SELF | 1U << hex_around(1, 0, 0) | 1U << hex_around(-1, 0, 0) | 1U << hex_around(0, 1, 0) |
           1U << hex_around(0, -1, 0) | 1U << hex_around(0, 0, 1) | 1U << hex_around(0, 0, -1) |
           1U << hex_around(1, 0, 1) | 1U << hex_around(-1, 0, -1);
}

void hex_wake_layers(hex_fields *fields, const int32_t around[AROUND], const hex_mask *cells, uint32_t near) {
    uint32_t layers = cells ? 0 : UINT16_MAX;
    for (int y = 0; cells && y < CHUNK_Y; y++) {
        uint32_t any = 0;
        for (int z = 0; z < CHUNK_Z; z++) any |= cells->rows[y * CHUNK_Z + z];
        layers |= (uint32_t)(any != 0) << y;
    }
    wake(fields, around[AROUND_SELF], (layers << 1 | layers >> 1) & UINT16_MAX);
    FOR_BITS (which, near & adjoining()) {
        int up = hex_around_step((int)which).y;
        wake(fields, around[which], up > 0 ? layers >> (CHUNK_Y - 1) : up < 0 ? (layers & 1) << (CHUNK_Y - 1) : layers);
    }
}

/* Most chunks are all at the ambient and clean, and so are their neighbours. */
static uint32_t fields_with_work(const hex_fields *fields, const int32_t around[AROUND]) {
    const hex_chunk *own = hex_world_chunk(fields->world, around[AROUND_SELF]);
    bool heat =
        fields->traits.any_held && (!hex_chunk_has_one_block(own) || fields->traits.held[hex_chunk_block(own, 0)]);
    bool impurity = false;
    FOR_BITS (which, adjoining()) {
        const hex_chunk *chunk = hex_world_chunk(fields->world, around[which]);
        heat |= chunk->planes[HEX_PLANE_HEAT] || chunk->fill[HEX_PLANE_HEAT] != HEX_AMBIENT_HEAT;
        impurity |= chunk->planes[HEX_PLANE_IMPURITY] || chunk->fill[HEX_PLANE_IMPURITY];
    }
    return (uint32_t)heat << SPREAD_HEAT | (uint32_t)impurity << SPREAD_IMPURITY;
}

static hex_spread *add_job(hex_fields *fields) {
    size_t known = fields->jobs.capacity;
    hex_spread *job = HEX_PUSH(fields->jobs);
    memset(fields->jobs.items + known, 0, (fields->jobs.capacity - known) * sizeof *job);
    return job;
}

/* Takes the awake chunks, but for those that [focus] puts off. */
static void list_jobs(hex_fields *fields, bool probing) {
    const hex_world *world = fields->world;
    size_t kept = 0;
    fields->jobs.count = 0;
    for (size_t i = 0; i < fields->awake.count; i++) {
        int32_t chunk = fields->awake.items[i], around[AROUND];
        if (!probing && !hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, chunk), world->tick, 1)) {
            fields->awake.items[kept++] = chunk;
            continue;
        }
        hex_grid_around(&world->grid, chunk, around);
        uint32_t work = fields_with_work(fields, around);
        if (work) {
            hex_spread *job = add_job(fields);
            memcpy(job->around, around, sizeof around);
            job->chunk = chunk;
            job->fields = work;
            job->layers = job->unsettled = fields->layers[chunk];
            job->probing = probing;
            job->replaced = 0;
        }
        fields->layers[chunk] = 0;
    }
    fields->awake.count = kept;
}

static void spread_job(void *context, size_t item, int worker) {
    hex_fields *fields = context;
    hex_spread *job = &fields->jobs.items[item];
    if (job->probing && atomic_load_explicit(&fields->stirred, memory_order_relaxed)) return;
    fields->spreader(job, fields, &fields->uniforms[worker]);
    if (job->probing && job->unsettled) atomic_store_explicit(&fields->stirred, true, memory_order_relaxed);
}

static void install(hex_fields *fields, hex_spread *job) {
    hex_chunk *chunk = hex_world_open_chunk(fields->world, job->chunk);
    FOR_BITS (field, job->replaced) {
        uint8_t **plane = &chunk->planes[hex_spread_plane((int)field)], *old = *plane;
        *plane = job->next[field];
        job->next[field] = old;
    }
    hex_world_note_change(fields->world, job->chunk, 0);
    hex_wake_layers(fields, job->around, &job->changed, hex_mask_spill(&job->changed, 1));
    fields->wake(fields->context, job->chunk, &job->changed);
}

static void run_jobs(hex_fields *fields, bool probing) {
    list_jobs(fields, probing);
    hex_pool_run(fields->pool, fields->jobs.count, spread_job, fields);
    for (size_t i = 0; i < fields->jobs.count; i++) {
        hex_spread *job = &fields->jobs.items[i];
        wake(fields, job->chunk, job->unsettled);
        if (job->replaced) install(fields, job);
    }
}

bool hex_can_spread(hex_fields *fields) {
    atomic_store(&fields->stirred, false);
    run_jobs(fields, true);
    return atomic_load(&fields->stirred);
}

void hex_spread_all(hex_fields *fields) {
    if (!fields->awake.count) return;
    fields->weather = hex_weather_of(fields->world->seed, fields->world->tick);
    run_jobs(fields, false);
}

void hex_finish_spreading(hex_fields *fields) {
    for (size_t i = 0; i < fields->jobs.capacity; i++)
        for (int field = 0; field < SPREAD_FIELDS; field++) hex_plane_free(fields->jobs.items[i].next[field]);
    free(fields->jobs.items);
    free(fields->awake.items);
}
