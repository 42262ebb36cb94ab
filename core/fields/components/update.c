/* Brings the components and their links up to date. The threads do all that looks at cells, a chunk each; between those
 * loops one thread takes in the few changes to the components that they have listed. */
#include "fields/components/components.h"

#define FOR_SCRATCHES(each, components)                                                                      \
    for (hex_label_scratch *each = (components)->scratches; /* NOLINT(bugprone-macro-parentheses): a name */ \
         (each) < (components)->scratches + (components)->scratch_count; (each)++)

static void label_job(void *context, size_t item, int worker) {
    hex_components *components = context;
    const int32_t chunk = components->to_label.items[item];
    const uint32_t phases = components->stale[chunk] / STALE_LABELS & components->phases;
    if (phases) components->code->label(components, chunk, phases, &components->scratches[worker]);
}

static void edge_job(void *context, size_t item, int worker) {
    hex_components *components = context;
    const int32_t chunk = components->to_join.items[item];
    FOR_BITS (phase, components->stale[chunk] / STALE_EDGES & BOTH_PHASES)
        components->code->find_border_edges(components, chunk, (int)phase, &components->scratches[worker]);
}

static void note_flats(hex_components *components, int32_t chunk) {
    if (!(components->stale[chunk] & STALE_FLATS)) *HEX_PUSH(components->to_finish) = chunk;
    components->stale[chunk] |= STALE_FLATS;
}

/* Marks as stale the chunks whose flat components were left unlabelled. */
static void recall_flats(hex_components *components) {
    while (components->to_finish.count) {
        const int32_t chunk = components->to_finish.items[--components->to_finish.count];
        components->stale[chunk] &= (uint8_t)~STALE_FLATS;
        for (int phase = 0; phase < PHASES; phase++)
            if (components->by_chunk[chunk].maps[phase].has_flats) hex_note_labels(components, chunk, 1U << phase);
        hex_note_contacts(components, chunk, 0);
    }
}

static void take_in_labels(hex_components *components, hex_label_change changes) {
    hex_chunk_labels *labels = &components->by_chunk[changes.chunk];
    hex_renew_main(components, &labels->maps[changes.phase].main);
    hex_note_contacts(components, changes.chunk, changes.ways);
    if (labels->maps[changes.phase].has_flats) note_flats(components, changes.chunk);
    FOR_BITS (way, changes.ways | 1U << SELF) {
        uint8_t *stale = &components->stale[labels->near[way]];
        if (!(*stale & BOTH_PHASES * STALE_EDGES)) *HEX_PUSH(components->to_join) = labels->near[way];
        *stale |= STALE_EDGES << changes.phase;
    }
}

static void label(hex_components *components, hex_pool *pool) {
    hex_pool_run(pool, components->to_label.count, label_job, components);
    size_t kept = 0;
    for (size_t i = 0; i < components->to_label.count; i++) {
        const int32_t chunk = components->to_label.items[i];
        components->stale[chunk] &= (uint8_t) ~(components->phases * STALE_LABELS);
        if (components->stale[chunk] & BOTH_PHASES * STALE_LABELS) components->to_label.items[kept++] = chunk;
    }
    components->to_label.count = kept;
    FOR_SCRATCHES(each, components) {
        for (size_t i = 0; i < each->changes.count; i++) take_in_labels(components, each->changes.items[i]);
        for (size_t i = 0; i < each->leaving.count; i++) {
            if (i + 16 < each->leaving.count) __builtin_prefetch(each->leaving.items[i + 16], 1);
            if (i + 8 < each->leaving.count) hex_prefetch_pooled(each->leaving.items[i + 8]->component);
            hex_leave_component(components, each->leaving.items[i]);
        }
        each->leaving.count = 0;
    }
}

static void join(hex_components *components, hex_pool *pool) {
    hex_pool_run(pool, components->to_join.count, edge_job, components);
    while (components->to_join.count)
        components->stale[components->to_join.items[--components->to_join.count]] &=
            (uint8_t) ~(BOTH_PHASES * STALE_EDGES);
    FOR_SCRATCHES(each, components) {
        for (size_t i = 0; i < each->changes.count; i++)
            components->by_chunk[each->changes.items[i].chunk].maps[each->changes.items[i].phase].changed = false;
        for (size_t i = 0; i < each->joining.count; i++) hex_join(components, each->joining.items[i]);
        each->changes.count = each->joining.count = 0;
    }
    hex_split(components);
}

static void update_components(hex_components *components, uint32_t phases, bool with_flats) {
    hex_pool *pool = components->fields->pool;
    components->with_flats = with_flats;
    components->phases = phases;
    label(components, pool);
    join(components, pool);
}

void hex_update_liquids(hex_components *components) {
    if (!components->to_label.count || components->only_gas_stale) return;
    update_components(components, 1 << LIQUID, false);
    components->only_gas_stale = true;
}

static void classify_job(void *context, size_t item, int worker) {
    hex_components *components = context;
    components->code->classify_minors(components, components->to_contact.items[item], &components->scratches[worker]);
}

static void contact_job(void *context, size_t item, int worker) {
    hex_components *components = context;
    components->code->find_contacts(components, components->to_contact.items[item], &components->scratches[worker]);
}

/* A chunk whose minors have changed class adds its neighbours to the list. The neighbours' own classes stay. */
static void find_contacts(hex_components *components, hex_pool *pool) {
    const hex_chunk_indices *chunks = &components->to_contact;
    for (size_t i = 0; i < chunks->count; i++)
        hex_release_enclosing(components, &components->by_chunk[chunks->items[i]]);
    hex_pool_run(pool, chunks->count, classify_job, components);
    for (size_t i = 0; i < chunks->count; i++) {
        const hex_chunk_labels *labels = &components->by_chunk[chunks->items[i]];
        hex_retain_enclosing(labels);
        if (!components->with_flats && (labels->maps[GAS].minors || labels->maps[LIQUID].minors))
            note_flats(components, chunks->items[i]);
    }
    FOR_SCRATCHES(each, components) {
        for (size_t i = 0; i < each->changes.count; i++)
            hex_note_contacts(components, each->changes.items[i].chunk, each->changes.items[i].ways);
        each->changes.count = 0;
    }
    for (size_t i = 0; i < chunks->count; i++) hex_unlink_contacts(components, &components->by_chunk[chunks->items[i]]);
    hex_pool_run(pool, chunks->count, contact_job, components);
    for (size_t i = 0; i < chunks->count; i++) {
        hex_link_contacts(components, &components->by_chunk[chunks->items[i]]);
        components->stale[chunks->items[i]] &= (uint8_t)~STALE_CONTACTS;
    }
    hex_drop_empty_links(components);
    components->to_contact.count = 0;
}

void hex_update_links(hex_components *components, bool with_flats) {
    if (with_flats) recall_flats(components);
    if (!components->to_label.count && !components->to_contact.count) return;
    update_components(components, BOTH_PHASES, with_flats);
    components->only_gas_stale = true;
    find_contacts(components, components->fields->pool);
}
