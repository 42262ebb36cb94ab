/* The wind as a field: its life, and the changes that it must follow. */
#include "fields/wind/wind.h"

enum { BRICK_ROWS = CHUNK_ROWS / BRICK / BRICK, ALL_BRICK_ROWS = (1 << BRICK_ROWS) - 1 };

/* A liquid does not stop the wind, so that waves and rain cost it nothing. */
static void read_traits(hex_wind_state *wind, const hex_field_requests *asked) {
    const int32_t carried_tag = asked->carried_tag;
    const hex_registry *registry = wind->fields->world->registry;
    memset(wind->traits, STOPS_WIND, sizeof wind->traits);
    for (int32_t id = 0; id < registry->block_count; id++) {
        const hex_block_record *block = &registry->blocks[id];
        const int32_t phase = block->properties.phase, solid = wind->fields->requests[id].solid;
        const bool is_carried = carried_tag && id != HEX_AIR && id != HEX_OUTSIDE &&
                                (block->tags[carried_tag - 1] || (phase == HEX_GAS && wind->fields->requests[id].wind));
        const bool outranks = wind->fields->requests[id].priority > asked->priority;
        if (is_carried)
            wind->traits[id] = IS_CARRIED | FEELS_WIND | (outranks ? OUTRANKS_WIND : 0);
        else if (phase != HEX_SOLID)
            wind->traits[id] = phase == HEX_GAS ? FEELS_WIND : 0;
        else if (solid == HEX_LOOSE || solid == HEX_COHESIVE)
            wind->traits[id] |= IS_GRAIN;
    }
    const hex_properties *air = &registry->blocks[HEX_AIR].properties;
    wind->plain_heat = air->holds_heat ? hex_cell_from_bits(air->fresh_).heat : HEX_AMBIENT_HEAT;
    wind->carries = carried_tag != 0;
}

/* A world has one wind. If several are asked for, it is air's, or else that of the block whose name comes first. */
static const hex_field_requests *asked_wind(const hex_fields *fields) {
    const hex_registry *registry = fields->world->registry;
    int32_t first = -1;
    for (int32_t id = 0; fields->requests && id < registry->block_count && first != HEX_AIR; id++)
        if (fields->requests[id].wind &&
            (first < 0 || strcmp(registry->blocks[id].name.text, registry->blocks[first].name.text) < 0))
            first = id;
    return first < 0 ? NULL : &fields->requests[first];
}

static void *create(const hex_fields *fields) {
    const hex_field_requests *asked = asked_wind(fields);
    if (!asked) return NULL;
    hex_wind_state *wind = hex_new(1, sizeof *wind);
    wind->fields = fields;
    wind->speed = HEX_CLAMP(asked->wind / (HEX_ONE / WIND_ONE), 1, WIND_ONE);
    wind->chunks = hex_new((size_t)fields->world->grid.count, sizeof *wind->chunks);
    read_traits(wind, asked);
    hex_set_heading(wind, asked->wind_toward);
    hex_init_bricks(wind);
    hex_set_edges(wind);
    return wind;
}

static void destroy(void *state) {
    hex_wind_state *wind = state;
    for (size_t i = 0; i <= wind->brick_count / CACHE_PAGE; i++) free(atomic_load(&wind->pages[i]));
    free((void *)wind->pages);
    free(wind->bricks);
    free(wind->shapes.items);
    free(wind->spare_shapes.items);
    free(wind->queue.items);
    free(wind->chunks);
    free(wind->stale.items);
    free(wind->altered.items);
    free(wind->awake.items);
    free(wind->visited.items);
    free(wind->writes.items);
    free(wind->peeks);
    free(wind);
}

static void set_engine(void *state) {
    hex_wind_state *wind = state;
    free(wind->peeks);
    wind->peeks = hex_new_aligned((size_t)hex_pool_size(wind->fields->pool) * sizeof *wind->peeks);
}

static void mark_stale(hex_wind_state *wind, int32_t chunk, unsigned rows) {
    if (rows && !wind->chunks[chunk].stale_rows) *HEX_PUSH(wind->stale) = chunk;
    wind->chunks[chunk].stale_rows |= (uint16_t)rows;
}

static unsigned brick_row_of(int row) {
    return 1U << (row / CHUNK_Z / BRICK * (CHUNK_Z / BRICK) + row % CHUNK_Z / BRICK);
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    mark_stale(state, chunk, ALL_BRICK_ROWS);
    hex_wake_loads(state, chunk, near);
}

static void note_cell(void *state, const hex_cell_change *change) {
    mark_stale(state, change->chunk, brick_row_of(hex_wrapped_index(change->at) / CHUNK_X));
    hex_wake_loads(state, change->chunk, change->near);
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    for (const hex_chunk_change *change = changes; change < changes + count; change++) {
        unsigned rows = 0;
        for (int row = 0; change->planes & (HEX_BLOCK_PLANES | 1 << HEX_PLANE_DIRECTION) && row < CHUNK_ROWS;
             row += BRICK) {
            const uint32_t *cells = change->cells->rows + row;
            if (cells[0] | cells[1] | cells[2] | cells[3]) rows |= brick_row_of(row);
        }
        mark_stale(state, change->chunk, rows);
        if (change->planes & (HEX_BLOCK_PLANES | 1 << HEX_PLANE_HEAT | 1 << HEX_PLANE_IMPURITY))
            hex_wake_loads(state, change->chunk, change->near);
    }
}

/* The wind within a rule's reach of a chunk depends on no brick beyond the chunks around it. */
static void report_altered(hex_wind_state *wind) {
    wind->last_stamp += wind->altered.count != 0;
    while (wind->altered.count) {
        const int32_t chunk = wind->altered.items[--wind->altered.count];
        int32_t around[AROUND];
        hex_grid_around(&wind->fields->world->grid, chunk, around);
        for (int which = 0; which < AROUND; which++)
            if (around[which] >= 0) wind->chunks[around[which]].stamp = wind->last_stamp;
        wind->chunks[chunk].is_altered = false;
        hex_wake_loads(wind, chunk, ALL_AROUND);
    }
}

static void prepare(void *state) {
    hex_wind_state *wind = state;
    for (size_t i = 0; i < wind->stale.count; i++) {
        hex_wind_chunk *chunk = &wind->chunks[wind->stale.items[i]];
        hex_scan_solids(wind, wind->stale.items[i], chunk->stale_rows);
        chunk->stale_rows = 0;
    }
    wind->stale.count = 0;
    hex_settle_detours(wind);
    report_altered(wind);
}

static bool can_move(void *state) { return hex_can_advect(state); }

static void advance(void *state, hex_chunk_changes *changes) { hex_advect(state, changes); }

const hex_field_type hex_wind_field = {.phase = "wind",
                                       .create = create,
                                       .destroy = destroy,
                                       .set_engine = set_engine,
                                       .note_chunk = note_chunk,
                                       .note_cell = note_cell,
                                       .note_writes = note_writes,
                                       .can_move = can_move,
                                       .prepare = prepare,
                                       .advance = advance};
