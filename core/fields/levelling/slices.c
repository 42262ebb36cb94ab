/* Finds the heights at which one end of a link can take cells from the other, and has those cells gathered.
 *
 * Only the edges of a level trade while it has any, so that fronts advance and fall back as a flood's do, and the
 * work follows the shores, not the surface. */
#include "fields/levelling/levelling.h"

static int threads_of(const hex_level_job *work) { return work->pool ? work->scratches->leveller->scratch_count : 1; }

void hex_begin_level_job(const hex_level_job *work) {
    hex_level_scratch *scratch = work->scratches;
    scratch->slices.count = scratch->batches.count = scratch->matches.count = 0;
    for (int i = 0; i < threads_of(work); i++) work->scratches[i].candidates.count = 0;
}

void hex_run_level_loop(const hex_level_job *work, size_t count, hex_job *job, void *context) {
    if (work->pool)
        hex_pool_run(work->pool, count, job, context);
    else
        for (size_t item = 0; item < count; item++) job(context, item, 0);
}

typedef struct gather_job {
    const hex_level_job *work;
    const hex_component_link *link;
    int given, set;
    int32_t low, high;
} gather_job;

/* Null if the contact is out of range. */
static hex_slice_group *group_of(const gather_job *job, const hex_contact *contact) {
    const hex_level_scratch *scratch = job->work->scratches;
    const int32_t group = scratch->components->by_chunk[contact->chunk].origin.y / CHUNK_Y - job->low / CHUNK_Y;
    return (size_t)group < scratch->groups.count ? &scratch->groups.items[group] : NULL;
}

static void list_slices(const gather_job *job) {
    hex_level_scratch *scratch = job->work->scratches;
    const size_t count = (size_t)(job->high / CHUNK_Y - job->low / CHUNK_Y) + 1;
    scratch->groups.count = 0;
    hex_slice_group *groups = memset(HEX_RESERVE(scratch->groups, count), 0, count * sizeof *groups);
    scratch->groups.count = count;
    FOR_DISTINCT_CONTACTS(node, job->link) {
        hex_slice_group *group = group_of(job, hex_contact_at(node));
        for (int kind = 0; group && kind < KINDS; kind++)
            group->layers[kind] |= hex_contact_at(node)->layers.of[job->set][kind];
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t *layers = groups[i].layers;
        const uint32_t range = UINT16_MAX << (i ? 0 : job->low % CHUNK_Y) &
                               UINT16_MAX >> (i + 1 < count ? 0 : CHUNK_Y - 1 - job->high % CHUNK_Y);
        layers[VERTICAL] &= (uint16_t)(range & ~layers[SIDE]);
        layers[SIDE] &= (uint16_t)range;
        groups[i].first_slice = (uint32_t)scratch->slices.count;
        FOR_BITS (y, layers[SIDE] | layers[VERTICAL])
            *HEX_PUSH(scratch->slices) = (hex_slice){.height = (job->low / CHUNK_Y + (int32_t)i) * CHUNK_Y + (int32_t)y,
                                                     .vertical = layers[VERTICAL] >> y & 1};
    }
}

static void list_tasks(const gather_job *job) {
    hex_level_scratch *scratch = job->work->scratches;
    const hex_bucket_list *buckets = &job->link->contacts;
    scratch->tasks.count = 0;
    for (const hex_bucket *bucket = buckets->items; bucket < buckets->items + buckets->count; bucket++)
        FOR_NODES (node, bucket->first) {
            const hex_slice_group *group = group_of(job, hex_contact_at(node));
            const uint16_t *layers = hex_contact_at(node)->layers.of[job->set];
            if (group && (layers[SIDE] & group->layers[SIDE] || layers[VERTICAL] & group->layers[VERTICAL]))
                *HEX_PUSH(scratch->tasks) = (hex_gather_task){hex_contact_at(node), *group};
            else if (bucket->key != NO_KEY)
                break;
        }
}

static void task_job(void *context, size_t item, int worker) {
    const gather_job *job = context;
    hex_level_scratch *scratches = job->work->scratches;
    scratches->leveller->code->gather(&scratches[worker], &scratches->tasks.items[item], job->given);
}

static void collect_batches(const hex_level_job *work) {
    hex_level_scratch *scratch = work->scratches;
    for (int thread = 0; thread < threads_of(work); thread++)
        for (hex_level_scratch *from = &work->scratches[thread]; from->gathered.count;) {
            hex_candidate_batch *batch = HEX_PUSH(scratch->batches);
            *batch = from->gathered.items[--from->gathered.count];
            hex_slice *slice = &scratch->slices.items[batch->slice];
            batch->scratch = (uint16_t)thread;
            batch->next = slice->first_batch;
            slice->first_batch = (uint32_t)scratch->batches.count;
            slice->end += batch->count;
        }
}

bool hex_has_low_gap(const hex_components *components, const hex_component_link *link) {
    FOR_DISTINCT_CONTACTS(node, link) {
        const hex_contact *contact = hex_contact_at(node);
        const uint32_t gaps = hex_layers_of(&contact->layers, GAPS);
        if (gaps && components->by_chunk[contact->chunk].origin.y + __builtin_ctz(gaps) < link->best[HEAVY])
            return true;
    }
    return false;
}

size_t hex_gather_slices(const hex_level_job *work, const hex_component_link *link, int given, int32_t low,
                         int32_t high) {
    const hex_level_scratch *scratch = work->scratches;
    gather_job job = {work, link, given, given == LIGHT ? GAPS : HEAVY, low, high};
    const size_t before = scratch->slices.count;
    list_slices(&job);
    if (scratch->slices.count > before && !scratch->leveller->probing) {
        list_tasks(&job);
        hex_run_level_loop(work, scratch->tasks.count, task_job, &job);
        collect_batches(work);
    }
    return scratch->slices.count - before;
}
