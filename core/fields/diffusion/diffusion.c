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

void hex_hire_spreaders(hex_fields *fields, int count) {
    for (int i = 0; i < fields->spreads_count; i++) {
        free(fields->spreads[i].turns.items);
        free(fields->spreads[i].spans.items);
        free(fields->spreads[i].uniforms);
    }
    free(fields->spreads);
    const size_t size = (size_t)count * sizeof *fields->spreads;
    fields->spreads = count ? memset(hex_new_aligned(size), 0, size) : NULL;
    fields->spreads_count = count;
}

static void wake(hex_fields *fields, int32_t chunk, uint32_t layers) {
    if (chunk < 0 || !(layers & ~atomic_load_explicit(&fields->layers[chunk], memory_order_relaxed))) return;
    if (!atomic_fetch_or_explicit(&fields->layers[chunk], (uint16_t)layers, memory_order_relaxed))
        hex_enrol(&fields->awake, chunk);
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
static uint32_t fields_with_work(const hex_fields *fields, const int32_t around[AROUND]) {
    const hex_world *world = fields->world;
    const int32_t block = hex_world_only_block(world, around[AROUND_SELF]);
    bool heat = fields->traits.any_held && (block < 0 || fields->traits.held[block]), impurity = false;
    FOR_BITS (which, hex_adjoining()) {
        heat |= hex_world_only_byte(world, around[which], HEX_PLANE_HEAT) != HEX_AMBIENT_HEAT;
        impurity |= hex_world_only_byte(world, around[which], HEX_PLANE_IMPURITY) != 0;
    }
    return (uint32_t)heat << SPREAD_HEAT | (uint32_t)impurity << SPREAD_IMPURITY;
}

/* A chunk that [focus] puts off stays awake, unless it has nothing to do. */
static void turn_job(void *context, size_t item, int worker) {
    hex_fields *fields = context;
    const hex_world *world = fields->world;
    hex_spreads *own = &fields->spreads[worker];
    hex_spread *turn = HEX_RESERVE(own->turns, 1) + own->turns.count;
    const int32_t chunk = turn->chunk = fields->visited[item];
    hex_grid_around(&world->grid, chunk, turn->around);
    turn->fields = fields_with_work(fields, turn->around);
    if (turn->fields && !atomic_load_explicit(&fields->had_work, memory_order_relaxed))
        atomic_store_explicit(&fields->had_work, true, memory_order_relaxed);
    if (turn->fields &&
        (fields->probing ? atomic_load_explicit(&fields->stirred, memory_order_relaxed)
                         : !hex_focus_due_cells(&world->focus, hex_grid_origin(&world->grid, chunk), world->tick, 1))) {
        hex_enrol(&fields->awake, chunk);
        return;
    }
    turn->layers = atomic_load_explicit(&fields->layers[chunk], memory_order_relaxed);
    atomic_store_explicit(&fields->layers[chunk], 0, memory_order_relaxed);
    if (!turn->fields) return;

    if (!own->uniforms) own->uniforms = hex_new(1, sizeof *own->uniforms);
    turn->worker = worker;
    fields->passes->spread(turn, fields, own);
    wake(fields, chunk, turn->unsettled);
    if (!fields->probing) {
        own->turns.count += turn->spans[SPREAD_FIELDS] > turn->spans[0];
        return;
    }
    own->spans.count = 0;
    if (turn->unsettled) atomic_store_explicit(&fields->stirred, true, memory_order_relaxed);
}

static void take_turns(hex_fields *fields, bool probing) {
    int32_t *visited = fields->awake.chunks;
    fields->awake.chunks = fields->visited;
    fields->visited = visited;
    fields->probing = probing;
    hex_pool_run(fields->pool, hex_take_roll(&fields->awake), turn_job, fields);
}

bool hex_can_spread(hex_fields *fields) {
    atomic_store(&fields->stirred, false);
    take_turns(fields, true);
    return atomic_load(&fields->stirred);
}

static void install_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_fields *fields = context;
    const hex_spread *turn = fields->turns.items[item];
    hex_chunk *chunk = hex_world_open_chunk(fields->world, turn->chunk);
    for (int field = 0; field < SPREAD_FIELDS; field++) {
        const int plane = hex_spread_plane(field);
        if (turn->spans[field] < turn->spans[field + 1] && !chunk->planes[plane])
            chunk->planes[plane] = memset(hex_plane_new(), chunk->fill[plane], CHUNK_CELLS);
        for (size_t i = turn->spans[field]; i < turn->spans[field + 1]; i++) {
            const hex_new_span *span = &fields->spreads[turn->worker].spans.items[i];
            if (turn->span_length == CHUNK_X)
                memcpy(chunk->planes[plane] + span->first, span->bytes, CHUNK_X);
            else
                memcpy(chunk->planes[plane] + span->first, span->bytes, (size_t)turn->span_length);
        }
    }
    hex_wake_layers(fields, turn->chunk, &turn->changed, hex_mask_spill(&turn->changed, 1));
}

void hex_spread_all(hex_fields *fields) {
    if (!atomic_load_explicit(&fields->awake.count, memory_order_relaxed)) return;
    fields->weather = hex_weather_of(fields->world->seed, fields->world->tick);
    take_turns(fields, false);
    fields->turns.count = 0;
    for (hex_spreads *each = fields->spreads; each < fields->spreads + fields->spreads_count; each++) {
        for (size_t i = 0; i < each->turns.count; i++) *HEX_PUSH(fields->turns) = &each->turns.items[i];
        each->turns.count = each->spans.count = 0;
    }
    hex_pool_run(fields->pool, fields->turns.count, install_job, fields);
    for (size_t i = 0; i < fields->turns.count; i++) {
        const hex_spread *turn = fields->turns.items[i];
        hex_world_note_change(fields->world, turn->chunk, 0);
        fields->wake(fields->context, turn->chunk, &turn->changed);
    }
}
