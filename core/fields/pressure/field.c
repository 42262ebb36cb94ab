/* Gas pressure as a field. It sleeps until a cell changes in a chunk that it has read, or that has a gas which presses.
 */
#include "fields/pressure/pressure.h"
#include "grid/draws.h"

static bool presses(const hex_fields *fields, int32_t block) {
    const hex_properties *properties = &fields->world->registry->blocks[block].properties;
    return properties->phase == HEX_GAS && properties->expansion > HEX_ONE;
}

static void *create(const hex_fields *fields) {
    hex_phase_map map;
    if (!hex_phase_map_init(&map, fields, presses, true)) return NULL;
    const hex_registry *registry = fields->world->registry;
    hex_pressure_state *pressure = hex_new(1, sizeof *pressure);
    pressure->map = map;
    pressure->hardness = -1;
    for (int32_t tag = 0; tag < registry->tag_count; tag++)
        if (strcmp(registry->tags[tag].text, "hardness") == 0) pressure->hardness = tag;
    pressure->is_holder = hex_new((size_t)map.grid.count, 1);
    hex_gas_regions_init(&pressure->regions, &map.grid);
    hex_breadth_first_init(&pressure->search, &map.grid);
    hex_sparse_init(&pressure->visited, &map.grid);
    return pressure;
}

static void destroy(void *state) {
    hex_pressure_state *pressure = state;
    hex_phase_map_finish(&pressure->map);
    hex_gas_regions_finish(&pressure->regions);
    hex_breadth_first_finish(&pressure->search);
    hex_sparse_finish(&pressure->visited);
    free(pressure->holders.items);
    free(pressure->is_holder);
    free(pressure->vessels.items);
    free(pressure->segments.items);
    free(pressure->rows.items);
    free(pressure->escaped.items);
    free(pressure->stack.items);
    free(pressure->pool.items);
    free(pressure->inlets.items);
    free(pressure->outlets.items);
    free(pressure->weak_spots.items);
    free(pressure);
}

/* A liquid's pressure goes by the cells above it, which need not have been read. */
static void note(hex_pressure_state *pressure, int32_t chunk) {
    pressure->stamp += pressure->vessels.count > 0;
    if (pressure->map.has_subject[chunk] && !pressure->is_holder[chunk]) {
        pressure->is_holder[chunk] = true;
        *HEX_PUSH(pressure->holders) = chunk;
    }
    if (!pressure->is_holder[chunk] && !hex_was_read(&pressure->map, chunk)) return;
    pressure->is_stale = true;
    pressure->is_settled = false;
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    (void)near;
    hex_pressure_state *pressure = state;
    hex_phase_map_note_chunk(&pressure->map, chunk);
    note(pressure, chunk);
}

void hex_note_pressure_cell(hex_pressure_state *pressure, hex_point at) {
    hex_phase_map_note_cell(&pressure->map, at);
    note(pressure, hex_grid_chunk_of(&pressure->map.grid, at));
}

static void note_cell(void *state, const hex_cell_change *change) { hex_note_pressure_cell(state, change->at); }

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    hex_pressure_state *pressure = state;
    for (const hex_chunk_change *change = changes; change < changes + count; change++) {
        if (!hex_changes_kinds(change->planes)) continue;
        hex_phase_map_note_cells(&pressure->map, change->chunk, change->cells);
        note(pressure, change->chunk);
    }
}

static void prepare(void *state) { hex_find_vessels(state); }

/* So a gas that has lifted its lid does not press again when that falls shut. */
static void equalise_escaped(hex_pressure_state *pressure) {
    FOR_EACH (const hex_segment, segment, pressure->escaped)
        FOR_BITS (x, segment->cells) {
            hex_cell gas = hex_cell_in(&pressure->map, hex_segment_cell(*segment, x));
            gas.stress = (int8_t)(gas.block == HEX_AIR ? 0 : gas.stress | HEX_EXPANDED);
            hex_write_cell(&pressure->map, hex_segment_cell(*segment, x), gas);
        }
}

/* Returns whether anything could move. */
static bool relieve(hex_pressure_state *pressure, bool probing) {
    const hex_world *world = pressure->map.fields->world;
    hex_find_vessels(pressure);
    if (pressure->is_settled) return false;
    hex_forget_gas_regions(&pressure->regions); /* what a probe has learnt must make no difference */
    pressure->key = hex_stream_bits(hex_stream_of(world->seed, world->tick, HEX_PRESSURE_SALT));
    pressure->is_relieved = false;
    bool can_move = pressure->escaped.count > 0;
    if (!probing) equalise_escaped(pressure);
    FOR_EACH (hex_vessel, vessel, pressure->vessels) {
        if (probing && can_move) break;
        const hex_point first = hex_first_cell(pressure->segments.items[vessel->first]);
        pressure->probing = probing || !hex_focus_is_due(&world->focus, first, world->tick);
        can_move |= hex_lift_liquids(pressure, vessel) || hex_burst_walls(pressure, vessel); /* an outlet is a valve */
    }
    pressure->is_settled = !can_move && !pressure->is_relieved;
    return can_move;
}

static bool can_move(void *state) { return relieve(state, true); }

static void advance(void *state, hex_chunk_changes *changes) {
    hex_pressure_state *pressure = state;
    hex_begin_writes(&pressure->map);
    relieve(pressure, false);
    for (size_t added = hex_report_writes(&pressure->map, changes); added; added--)
        note(pressure, changes->items[changes->count - added].chunk);
}

const hex_field_type hex_pressure_field = {.phase = "pressure",
                                           .create = create,
                                           .destroy = destroy,
                                           .note_chunk = note_chunk,
                                           .note_cell = note_cell,
                                           .note_writes = note_writes,
                                           .can_move = can_move,
                                           .prepare = prepare,
                                           .advance = advance};
