/* The components as a field. It writes no cell: it keeps the graph up to date, for stress and for levelling. */
#include "fields/components/components.h"

static void *create(const hex_fields *fields) { return fields->requests ? hex_components_create(fields) : NULL; }

static void destroy(void *state) { hex_components_destroy(state); }

static void set_engine(void *state) {
    hex_components *components = state;
    components->code = HEX_VARIANT(hex_components_code, components->fields->simd);
    hex_reserve_label_scratches(components, hex_pool_size(components->fields->pool));
}

static void restart(void *state) {
    hex_components *components = state;
    components->world = components->fields->world;
}

static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    (void)near;
    hex_note_labels(state, chunk, BOTH_PHASES);
}

static uint32_t phase_set_of(uint16_t fluid) { return fluid == WALL ? 0 : fluid == HEX_AIR ? 1 << GAS : 1 << LIQUID; }

static void note_cell(void *state, const hex_cell_change *change) {
    hex_components *components = state;
    const uint16_t was = components->fluids[change->old_block], is = components->fluids[change->new_block];
    if (was != is) hex_note_labels(components, change->chunk, phase_set_of(was) | phase_set_of(is));
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (changes[i].planes & HEX_BLOCK_PLANES) hex_note_labels(state, changes[i].chunk, BOTH_PHASES);
}

/* The gas and the links wait, since the rules will mostly change the same chunks again before those are needed. */
static void prepare(void *state) { hex_update_liquids(state); }

static void advance(void *state, hex_chunk_changes *changes) {
    (void)changes;
    hex_components *components = state;
    hex_update_links(components, components->world->tick % CYCLE_PERIOD == 0);
}

const hex_field_type hex_components_field = {.phase = "labelling",
                                             .create = create,
                                             .destroy = destroy,
                                             .set_engine = set_engine,
                                             .restart = restart,
                                             .note_chunk = note_chunk,
                                             .note_cell = note_cell,
                                             .note_writes = note_writes,
                                             .prepare = prepare,
                                             .advance = advance};
