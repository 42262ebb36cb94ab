/* Levelling as a field: cycles of two on the links that are uneven, and longer cycles among the rest. It sleeps while
 * no link is active, so the components note all changes for it. */
#include "fields/levelling/levelling.h"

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
    hex_worklist_init(&leveller->destinations, chunks);
    return leveller;
}

static void finish_scratch(hex_level_scratch *scratch) {
    free(scratch->large.items);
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
    free(leveller->even.items);
    free(leveller->first_writes);
    free(leveller->destinations.chunks);
    free(leveller->traded_cells.items);
    free(leveller);
}

static void link_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    const hex_components *components = leveller->components;
    hex_component_link *link = components->active.items[item];
    hex_level_scratch *scratch = &leveller->scratches[worker];
    if (item + 8 < components->active.count) hex_prefetch_pooled(components->active.items[item + 8]);
    if (!link->measured) hex_measure_link(components, link);
    if (!hex_is_uneven(link) || hex_link_rate(components, link) <= 0) return;
    if (!leveller->probing && link->contact_count > MOST_CONTACTS_FOR_ONE)
        *HEX_PUSH(scratch->large) = link;
    else if (hex_trade_two_cycles(&(hex_level_job){scratch, NULL}, link) && leveller->probing)
        atomic_store_explicit(&leveller->can_move, true, memory_order_relaxed);
}

static void trade_two_cycles(hex_leveller *leveller, bool probing) {
    const hex_fields *fields = leveller->fields;
    const uint64_t key = hex_stream_bits(hex_stream_of(fields->world->seed, fields->world->tick, HEX_LEVEL_SALT));
    leveller->probing = probing;
    for (int i = 0; i < leveller->scratch_count; i++) leveller->scratches[i].key = key;
    hex_pool_run(fields->pool, leveller->components->active.count, link_job, leveller);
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
        if (hex_is_uneven(link) && hex_link_rate(components, link) > 0) continue;
        if (hex_may_be_in_cycle(components, link)) *HEX_PUSH(leveller->even) = link;
        hex_set_link_active(components, link, false);
    }
    return hex_trade_long_cycles(leveller);
}

static bool can_move(void *state) {
    hex_leveller *leveller = state;
    hex_update_links(leveller->components, true);
    if (!leveller->components->active.count) return false;
    atomic_store(&leveller->can_move, false);
    trade_two_cycles(leveller, true);
    return atomic_load(&leveller->can_move) || search_for_cycles(leveller);
}

static void advance(void *state, hex_chunk_changes *changes) {
    hex_leveller *leveller = state;
    if (!leveller->components->active.count) return;
    trade_two_cycles(leveller, false);
    if (leveller->fields->world->tick % CYCLE_PERIOD == 0) search_for_cycles(leveller);
    hex_make_trades(leveller, changes);
}

const hex_field_type hex_levelling_field = {.phase = "levelling",
                                            .create = create,
                                            .destroy = destroy,
                                            .set_engine = set_engine,
                                            .can_move = can_move,
                                            .advance = advance};
