/* Puts the candidates of a job's slices in order. */
#include "fields/levelling/levelling.h"

/* Up to this many candidates are sorted by insertion. More are first scattered into at most 2 to the power of these
 * bins. */
enum { FEW_CANDIDATES = 24, MOST_BIN_BITS = 12 };

static bool precedes(const hex_candidate *a, const hex_candidate *b) {
    if (a->order != b->order) return a->order < b->order;
    return a->z != b->z ? a->z < b->z : a->x < b->x;
}

static const hex_candidate *best_candidate(const hex_level_scratch *scratch, const hex_slice *slice) {
    const hex_candidate_batch *batches = scratch->batches.items, *best = &batches[slice->first_batch - 1];
    for (uint32_t next = best->next; next; next = batches[next - 1].next)
        if (precedes(&batches[next - 1].best, &best->best)) best = &batches[next - 1];
    return &best->best;
}

hex_point hex_best_of_slice(const hex_level_scratch *scratch, const hex_slice *slice) {
    return hex_place_of(slice, best_candidate(scratch, slice));
}

typedef struct ordering {
    hex_level_scratch *scratches;
    hex_candidate_batch *batches;
    const hex_point *focus;
} ordering;

static void order_job(void *context, size_t item, int worker) {
    (void)worker;
    const ordering *job = context;
    hex_candidate_batch *batch = &job->batches[item];
    const hex_slice *slice = &job->scratches->slices.items[batch->slice];
    hex_candidate *candidates = job->scratches[batch->scratch].candidates.items + batch->first;
    const hex_point focus = job->focus ? *job->focus : (hex_point){0};
    const uint64_t weight = job->focus ? (uint64_t)1 << 32 : 0;
    uint64_t least = UINT64_MAX;
    size_t best = 0;
    /* They are gathered in the order that settles ties. */
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t order = hex_squared_distance(hex_place_of(slice, &candidates[i]), focus) * weight |
                               (candidates[i].order & 0xffffff00);
        candidates[i].order = order;
        best = order < least ? i : best;
        least = HEX_MIN(least, order);
    }
    batch->best = candidates[best];
}

void hex_order_batches(const hex_level_job *work, size_t first, size_t end, const hex_point *focus) {
    if (first == end) return;
    hex_run_level_loop(work, end - first, order_job,
                       &(ordering){work->scratches, work->scratches->batches.items + first, focus});
}

static void insert_each(hex_candidate *candidates, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (candidates[i].order > candidates[i - 1].order) continue;
        const hex_candidate moved = candidates[i];
        size_t hole = i;
        for (; hole > 0 && precedes(&moved, &candidates[hole - 1]); hole--) candidates[hole] = candidates[hole - 1];
        candidates[hole] = moved;
    }
}

/* Copies more than a few candidates so that each is within a few places of its own. `from` is spoilt. */
/* NOLINTNEXTLINE(misc-no-recursion): each call narrows the range of orders by five bits or more */
static void scatter_into_bins(hex_candidate *from, hex_candidate *to, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) least = HEX_MIN(least, from[i].order), most = HEX_MAX(most, from[i].order);
    const int bits = HEX_MIN(65 - __builtin_clzll(count), MOST_BIN_BITS);
    const int shift = HEX_MAX(64 - __builtin_clzll((most - least) | 1) - bits, 0);
    const size_t bins = (size_t)((most - least) >> shift) + 1;
    uint32_t ends[1 << MOST_BIN_BITS], largest = 0;
    memset(ends, 0, bins * sizeof *ends);
    for (size_t i = 0; i < count; i++) ends[(from[i].order - least) >> shift]++;
    for (uint32_t bin = 0, start = 0; bin < bins; bin++) {
        const uint32_t size = ends[bin];
        largest = HEX_MAX(largest, size);
        ends[bin] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) to[ends[(from[i].order - least) >> shift]++] = from[i];
    for (size_t bin = 0, start = 0; largest > FEW_CANDIDATES && shift && bin < bins; start = ends[bin++]) {
        const size_t size = ends[bin] - start;
        if (size > FEW_CANDIDATES) scatter_into_bins(memcpy(from, to + start, size * sizeof *to), to + start, size);
    }
}

static void sort_job(void *context, size_t item, int worker) {
    hex_level_scratch *scratches = context;
    const hex_slice *slice = &scratches->slices.items[item];
    const size_t count = slice->end - slice->first;
    if (!count) return;
    hex_candidate *sorted = scratches->sorted.items + slice->first;
    if (slice->vertical) {
        *sorted = *best_candidate(scratches, slice);
        return;
    }
    hex_candidate *all = count > FEW_CANDIDATES ? HEX_RESERVE(scratches[worker].spare, count) : sorted, *end = all;
    for (uint32_t next = slice->first_batch; next; next = scratches->batches.items[next - 1].next) {
        const hex_candidate_batch *batch = &scratches->batches.items[next - 1];
        memcpy(end, scratches[batch->scratch].candidates.items + batch->first, batch->count * sizeof *end);
        end += batch->count;
    }
    if (all != sorted) scatter_into_bins(all, sorted, count);
    insert_each(sorted, count);
}

void hex_sort_slices(const hex_level_job *work) {
    hex_level_scratch *scratch = work->scratches;
    size_t total = 0;
    for (hex_slice *slice = scratch->slices.items; slice < scratch->slices.items + scratch->slices.count; slice++) {
        const size_t count = slice->vertical ? slice->end > 0 : slice->end;
        slice->first = total;
        slice->end = total += count;
    }
    HEX_RESERVE(scratch->sorted, total);
    hex_run_level_loop(work, scratch->slices.count, sort_job, scratch);
}
