/* Brings the bodies and their links up to date. The threads do all that looks at cells, a chunk each; between those
 * loops one thread takes in the few changes to the bodies that they have listed. */
#include "fields/components/components.h"

#define FOR_LABELLERS(each, bodies)                                                                 \
    for (hex_labeller *each = (bodies)->labellers; /* NOLINT(bugprone-macro-parentheses): a name */ \
         (each) < (bodies)->labellers + (bodies)->labeller_count; (each)++)

static void hire_labellers(hex_bodies *bodies, int count) {
    if (bodies->labeller_count >= count) return;
    hex_labeller *hired = memset(hex_new_aligned((size_t)count * sizeof *hired), 0, (size_t)count * sizeof *hired);
    if (bodies->labellers) memcpy(hired, bodies->labellers, (size_t)bodies->labeller_count * sizeof *hired);
    free(bodies->labellers);
    bodies->labellers = hired;
    bodies->labeller_count = count;
}

static void label_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    const int32_t chunk = bodies->to_label.items[item];
    const uint32_t phases = bodies->stale[chunk] / STALE_LABELS & bodies->phases;
    if (phases) bodies->passes->label(bodies, chunk, phases, &bodies->labellers[worker]);
}

static void joint_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    const int32_t chunk = bodies->to_join.items[item];
    FOR_BITS (phase, bodies->stale[chunk] / STALE_JOINTS & BOTH_PHASES)
        bodies->passes->find_joints(bodies, chunk, (int)phase, &bodies->labellers[worker]);
}

static void note_sheets(hex_bodies *bodies, int32_t chunk) {
    if (!(bodies->stale[chunk] & STALE_SHEETS)) *HEX_PUSH(bodies->to_finish) = chunk;
    bodies->stale[chunk] |= STALE_SHEETS;
}

/* Takes up again the chunks whose sheets were passed over. */
static void recall_sheets(hex_bodies *bodies) {
    while (bodies->to_finish.count) {
        const int32_t chunk = bodies->to_finish.items[--bodies->to_finish.count];
        bodies->stale[chunk] &= (uint8_t)~STALE_SHEETS;
        for (int phase = 0; phase < PHASES; phase++)
            if (bodies->plots[chunk].maps[phase].has_sheets) hex_bodies_note(bodies, chunk, 1U << phase);
        hex_note_contacts(bodies, chunk, 0);
    }
}

static void take_in_labels(hex_bodies *bodies, hex_news news) {
    hex_plot *plot = &bodies->plots[news.chunk];
    hex_renew_main(bodies, &plot->maps[news.phase].main);
    hex_note_contacts(bodies, news.chunk, news.ways);
    if (plot->maps[news.phase].has_sheets) note_sheets(bodies, news.chunk);
    FOR_BITS (way, news.ways | 1U << SELF) {
        uint8_t *stale = &bodies->stale[plot->near[way]];
        if (!(*stale & BOTH_PHASES * STALE_JOINTS)) *HEX_PUSH(bodies->to_join) = plot->near[way];
        *stale |= STALE_JOINTS << news.phase;
    }
}

static void label(hex_bodies *bodies, hex_pool *pool) {
    hex_pool_run(pool, bodies->to_label.count, label_job, bodies);
    size_t kept = 0;
    for (size_t i = 0; i < bodies->to_label.count; i++) {
        const int32_t chunk = bodies->to_label.items[i];
        bodies->stale[chunk] &= (uint8_t) ~(bodies->phases * STALE_LABELS);
        if (bodies->stale[chunk] & BOTH_PHASES * STALE_LABELS) bodies->to_label.items[kept++] = chunk;
    }
    bodies->to_label.count = kept;
    FOR_LABELLERS (each, bodies) {
        for (size_t i = 0; i < each->news.count; i++) take_in_labels(bodies, each->news.items[i]);
        for (size_t i = 0; i < each->leavers.count; i++) {
            if (i + 16 < each->leavers.count) __builtin_prefetch(each->leavers.items[i + 16], 1);
            if (i + 8 < each->leavers.count) hex_prefetch_pooled(each->leavers.items[i + 8]->body);
            hex_leave_body(bodies, each->leavers.items[i]);
        }
        each->leavers.count = 0;
    }
}

static void join(hex_bodies *bodies, hex_pool *pool) {
    hex_pool_run(pool, bodies->to_join.count, joint_job, bodies);
    while (bodies->to_join.count)
        bodies->stale[bodies->to_join.items[--bodies->to_join.count]] &= (uint8_t) ~(BOTH_PHASES * STALE_JOINTS);
    FOR_LABELLERS (each, bodies) {
        for (size_t i = 0; i < each->news.count; i++)
            bodies->plots[each->news.items[i].chunk].maps[each->news.items[i].phase].changed = false;
        for (size_t i = 0; i < each->joiners.count; i++) hex_join(bodies, each->joiners.items[i]);
        each->news.count = each->joiners.count = 0;
    }
    hex_split(bodies);
}

static void update_bodies(hex_fields *fields, uint32_t phases, bool with_sheets) {
    hex_bodies *bodies = fields->bodies;
    bodies->with_sheets = with_sheets;
    bodies->passes = fields->passes;
    bodies->phases = phases;
    hire_labellers(bodies, hex_pool_size(fields->pool));
    label(bodies, fields->pool);
    join(bodies, fields->pool);
}

void hex_update_liquids(hex_fields *fields) {
    if (!fields->bodies->to_label.count || fields->bodies->gas_awaited) return;
    update_bodies(fields, 1 << LIQUID, false);
    fields->bodies->gas_awaited = true;
}

static void mote_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    bodies->passes->find_motes(bodies, bodies->to_contact.items[item], &bodies->labellers[worker]);
}

static void contact_job(void *context, size_t item, int worker) {
    hex_bodies *bodies = context;
    bodies->passes->find_contacts(bodies, bodies->to_contact.items[item], &bodies->labellers[worker]);
}

/* A chunk whose motes or kin have changed adds its neighbours to the list. Their own stay as they are. */
static void find_contacts(hex_bodies *bodies, hex_pool *pool) {
    const hex_indices *chunks = &bodies->to_contact;
    for (size_t i = 0; i < chunks->count; i++) hex_unfile_hosts(bodies, &bodies->plots[chunks->items[i]]);
    hex_pool_run(pool, chunks->count, mote_job, bodies);
    for (size_t i = 0; i < chunks->count; i++) {
        const hex_plot *plot = &bodies->plots[chunks->items[i]];
        hex_file_hosts(plot);
        if (!bodies->with_sheets && (plot->maps[GAS].lesser || plot->maps[LIQUID].lesser))
            note_sheets(bodies, chunks->items[i]);
    }
    FOR_LABELLERS (each, bodies) {
        for (size_t i = 0; i < each->news.count; i++)
            hex_note_contacts(bodies, each->news.items[i].chunk, each->news.items[i].ways);
        each->news.count = 0;
    }
    for (size_t i = 0; i < chunks->count; i++) hex_unfile_contacts(bodies, &bodies->plots[chunks->items[i]]);
    hex_pool_run(pool, chunks->count, contact_job, bodies);
    for (size_t i = 0; i < chunks->count; i++) {
        hex_file_contacts(bodies, &bodies->plots[chunks->items[i]]);
        bodies->stale[chunks->items[i]] &= (uint8_t)~STALE_CONTACTS;
    }
    hex_drop_empty_links(bodies);
    bodies->to_contact.count = 0;
}

void hex_update_links(hex_fields *fields, bool with_sheets) {
    if (with_sheets) recall_sheets(fields->bodies);
    if (!fields->bodies->to_label.count && !fields->bodies->to_contact.count) return;
    update_bodies(fields, BOTH_PHASES, with_sheets);
    fields->bodies->gas_awaited = true;
    find_contacts(fields->bodies, fields->pool);
}
