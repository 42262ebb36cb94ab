/* Levelling as a field: conduits and cycles of two on the links that are uneven, and longer cycles among the rest. It
 * sleeps while no link is active and no cell is held. */
#include "fields/levelling/conduits.h"

/* A link with more contacts is worked on by all threads together. */
enum { MOST_CONTACTS_FOR_ONE = 48 };

static void *create(const hex_fields *fields) {
    hex_components *components = hex_field_state(fields, &hex_components_field);
    if (!components) return NULL;
    const int32_t chunks = fields->world->grid.count;
    hex_leveller *leveller = hex_new(1, sizeof *leveller);
    leveller->fields = fields;
    leveller->components = components;
    leveller->first_writes = hex_new((size_t)chunks, sizeof *leveller->first_writes);
    leveller->conduits = hex_conduits_create(components);
    hex_worklist_init(&leveller->destinations, chunks);
    return leveller;
}

static void finish_scratch(hex_level_scratch *scratch) {
    free(scratch->large.items);
    free(scratch->flowing.items);
    free(scratch->candidates.items);
    free(scratch->spare.items);
    free(scratch->gathered.items);
    free(scratch->groups.items);
    free(scratch->tasks.items);
    free(scratch->slices.items);
    free(scratch->batches.items);
    free(scratch->matches.items);
    free(scratch->sorted.items);
    free(scratch->waypoints.items);
    free(scratch->writes.items);
    free(scratch->ranks.items);
}

static void free_scratches(hex_leveller *leveller) {
    for (int i = 0; i < leveller->scratch_count; i++) finish_scratch(&leveller->scratches[i]);
    free(leveller->scratches);
}

static void set_engine(void *state) {
    hex_leveller *leveller = state;
    free_scratches(leveller);
    leveller->code = HEX_VARIANT(hex_levelling_code, leveller->fields->simd);
    leveller->scratch_count = hex_pool_size(leveller->fields->pool);
    leveller->scratches = hex_new_aligned((size_t)leveller->scratch_count * sizeof *leveller->scratches);
    for (int i = 0; i < leveller->scratch_count; i++)
        leveller->scratches[i] =
            (hex_level_scratch){.leveller = leveller, .fields = leveller->fields, .components = leveller->components};
}

static void destroy(void *state) {
    hex_leveller *leveller = state;
    free_scratches(leveller);
    hex_cycle_search_destroy(leveller->search);
    hex_conduits_destroy(leveller->conduits);
    free(leveller->surfaces.items);
    free(leveller->even.items);
    free(leveller->first_writes);
    free(leveller->destinations.chunks);
    free(leveller->traded_cells.items);
    free(leveller);
}

/* The components note the changes for all but the conduits. */
static void note_chunk(void *state, int32_t chunk, uint32_t near) {
    (void)near;
    const hex_leveller *leveller = state;
    if (leveller->conduits) hex_note_conduits(leveller->conduits, chunk, UINT32_MAX);
}

static void note_cell(void *state, const hex_cell_change *change) {
    const hex_leveller *leveller = state;
    if (leveller->conduits) hex_note_conduits(leveller->conduits, change->chunk, HEX_TRAVELLING_PLANES);
}

static void note_writes(void *state, const hex_chunk_change *changes, size_t count) {
    const hex_leveller *leveller = state;
    for (size_t i = 0; leveller->conduits && i < count; i++)
        hex_note_conduits(leveller->conduits, changes[i].chunk, changes[i].planes);
}

static void trade_or_put_off(hex_leveller *leveller, hex_component_link *link, hex_level_scratch *scratch) {
    if (!leveller->probing && link->contact_count > MOST_CONTACTS_FOR_ONE)
        *HEX_PUSH(scratch->large) = link;
    else if (hex_trade_two_cycles(&(hex_level_job){scratch, NULL}, link) && leveller->probing)
        atomic_store_explicit(&leveller->can_move, true, memory_order_relaxed);
}

static void link_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    const hex_components *components = leveller->components;
    hex_component_link *link = components->active.items[item];
    hex_level_scratch *scratch = &leveller->scratches[worker];
    if (item + 8 < components->active.count) hex_prefetch_pooled(components->active.items[item + 8]);
    if (!link->measured) hex_measure_link(components, link);
    if (!hex_is_uneven(link) || hex_link_rate(components, link) <= 0) return;
    if (hex_is_flowing(components, link))
        *HEX_PUSH(scratch->flowing) = link;
    else
        trade_or_put_off(leveller, link, scratch);
}

static void surface_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    trade_or_put_off(leveller, leveller->surfaces.items[item], &leveller->scratches[worker]);
}

/* Cycles of two would flatten waves and pass through pipes at any rate, so they only finish what the flow and the
 * conduits leave. */
static void trade_on_flowing_links(hex_leveller *leveller) {
    hex_component_links *surfaces = &leveller->surfaces;
    surfaces->count = 0;
    for (hex_level_scratch *scratch = leveller->scratches; scratch < leveller->scratches + leveller->scratch_count;
         scratch++)
        while (scratch->flowing.count) *HEX_PUSH(*surfaces) = scratch->flowing.items[--scratch->flowing.count];
    if (hex_trade_conduits(leveller, surfaces)) atomic_store(&leveller->can_move, true);
    size_t kept = 0;
    for (size_t i = 0; i < surfaces->count; i++)
        if (hex_has_low_gap(leveller->components, surfaces->items[i]) &&
            hex_is_settled(leveller->conduits, surfaces->items[i]->ends[HEAVY]))
            surfaces->items[kept++] = surfaces->items[i];
    if (kept) hex_pool_run(leveller->fields->pool, kept, surface_job, leveller);
}

static void trade_on_uneven_links(hex_leveller *leveller, bool probing) {
    const hex_fields *fields = leveller->fields;
    if (!leveller->components->active.count && !leveller->conduits) return;
    const uint64_t key = hex_stream_bits(hex_stream_of(fields->world->seed, fields->world->tick, HEX_LEVEL_SALT));
    leveller->probing = probing;
    for (int i = 0; i < leveller->scratch_count; i++) leveller->scratches[i].key = key;
    hex_pool_run(fields->pool, leveller->components->active.count, link_job, leveller);
    if (leveller->conduits) trade_on_flowing_links(leveller);
    for (hex_level_scratch *scratch = leveller->scratches; scratch < leveller->scratches + leveller->scratch_count;
         scratch++)
        while (scratch->large.count)
            hex_trade_two_cycles(&(hex_level_job){leveller->scratches, fields->pool},
                                 scratch->large.items[--scratch->large.count]);
}

/* An uneven link stays active. An even one is let go, though the search may activate it again. */
static bool search_for_cycles(hex_leveller *leveller) {
    hex_components *components = leveller->components;
    leveller->even.count = 0;
    for (size_t i = components->active.count; i-- > 0;) {
        hex_component_link *link = components->active.items[i];
        if (i >= 16) hex_prefetch_pooled(components->active.items[i - 16]);
        for (int end = 0; i >= 8 && end < ENDS; end++) hex_prefetch_pooled(components->active.items[i - 8]->ends[end]);
        if (hex_may_be_in_cycle(components, link)) *HEX_PUSH(leveller->even) = link;
        if (!hex_is_uneven(link) || hex_link_rate(components, link) <= 0) hex_set_link_active(components, link, false);
    }
    return hex_trade_long_cycles(leveller);
}

static bool can_move(void *state) {
    hex_leveller *leveller = state;
    hex_update_links(leveller->components, true);
    atomic_store(&leveller->can_move, false);
    trade_on_uneven_links(leveller, true);
    return atomic_load(&leveller->can_move) || (leveller->components->active.count && search_for_cycles(leveller));
}

static void advance(void *state, hex_chunk_changes *changes) {
    hex_leveller *leveller = state;
    trade_on_uneven_links(leveller, false);
    if (leveller->components->active.count && leveller->fields->world->tick % CYCLE_PERIOD == 0)
        search_for_cycles(leveller);
    const size_t first = changes->count;
    hex_make_trades(leveller, changes);
    if (changes->count > first) note_writes(leveller, changes->items + first, changes->count - first);
}

const hex_field_type hex_levelling_field = {.phase = "levelling",
                                            .create = create,
                                            .destroy = destroy,
                                            .set_engine = set_engine,
                                            .note_chunk = note_chunk,
                                            .note_cell = note_cell,
                                            .note_writes = note_writes,
                                            .can_move = can_move,
                                            .advance = advance};
