/* Gathers one chunk's share of a link's slices: the cells that the other end can take on this tick. */
#include "fields/components/vector/gaps.h"
#include "fields/levelling/levelling.h"

typedef struct gatherer {
    hex_level_scratch *scratch;
    const hex_chunk_labels *labels;
    int given;
    int32_t weights[ENDS];
    mask_stencil others, written;
    uint32_t due[NEAR];
} gatherer;

/* The cells of a layer, by the direction in which a taker lies. Those of a vertical slice are in the first. */
typedef struct takers {
    uint32_t toward[HEX_SIDES][CHUNK_Z];
} takers;

/* Marks the cells that may be taken from the main local by main locals. */
HEX_INLINE void add_mains(const gatherer *job, const uint32_t *own, int y, bool vertical, takers *found) {
    uint32_t cells[CHUNK_Z];
    neighbours near[LAYER_VECTORS];
    FOR_WORDS (z) {
        neighbours *view = &near[z / WORDS];
        *view = neighbours_in(&job->others, y, z);
        const words over = job->given == HEAVY ? view->toward[HEX_TO_UP] : view->toward[HEX_TO_DOWN];
        for (int side = 0; vertical && side < HEX_SIDES; side++)
            view->toward[HEX_TO_SIDE + side] = side ? (words){0} : over;
        const size_t at = (size_t)y * CHUNK_Z + (size_t)z;
        store_words(cells + z, load_words(own + at) & ~load_words(job->written.rows[SELF] + at) & any_side(*view));
    }
    if (job->given == LIGHT) keep_gaps(job->scratch->components, job->labels, y, cells, job->weights);
    FOR_WORDS (z)
        for (int side = 0; side < HEX_SIDES; side++)
            store_words(found->toward[side] + z, load_words(cells + z) & near[z / WORDS].toward[HEX_TO_SIDE + side]);
}

/* The cells of a row whose neighbour at a side is put off by [focus]. */
static uint32_t put_off_beside(const gatherer *job, int z, int side) {
    const hex_point to = hex_point_plus((hex_point){0, 0, z}, hex_toward(HEX_TO_SIDE + side));
    const uint32_t *due = job->due, row = due[to.z < 0 ? BEFORE : to.z == CHUNK_Z ? AFTER : SELF];
    if (to.x > 0) return ~(row >> 1 | due[to.z == CHUNK_Z ? AFTER_RIGHT : RIGHT] << 31);
    return ~(to.x < 0 ? row << 1 | due[to.z < 0 ? BEFORE_LEFT : LEFT] >> 31 : row);
}

/* A cell that has just moved presses on nothing, and nor does one that takes no step. */
HEX_INLINE void drop_busy_takers(const gatherer *job, int y, bool vertical, takers *found) {
    FOR_WORDS (z) {
        const neighbours written = neighbours_in(&job->written, y, z);
        for (int side = 0; side < HEX_SIDES; side++) {
            const words busy = vertical ? written.toward[HEX_TO_DOWN] : written.toward[HEX_TO_SIDE + side];
            store_words(found->toward[side] + z, load_words(found->toward[side] + z) & ~busy);
        }
    }
    for (int z = 0; job->scratch->fields->world->focus.tiles.count && z < CHUNK_Z; z++)
        for (int side = 0; side < HEX_SIDES; side++)
            found->toward[side][z] &= vertical ? job->due[y ? SELF : BELOW] : ~put_off_beside(job, z, side);
}

HEX_INLINE void add_batch(const gatherer *job, int y, const takers *found, uint32_t slice) {
    hex_level_scratch *scratch = job->scratch;
    uint32_t cells[CHUNK_Z], rows = 0;
    FOR_WORDS (z) {
        words any = {0};
        for (int side = 0; side < HEX_SIDES; side++) any |= load_words(found->toward[side] + z);
        any &= ~load_words(job->written.rows[SELF] + (size_t)y * CHUNK_Z + z) & job->due[SELF];
        store_words(cells + z, any);
        rows |= filled(any) << z;
    }
    if (!rows) return;
    const hex_point origin = job->labels->origin;
    const uint64_t key = scratch->key;
    hex_candidate *candidates = HEX_RESERVE(scratch->candidates, CHUNK_LAYER) + scratch->candidates.count;
    uint64_t least = UINT64_MAX;
    size_t count = 0, best = 0;
    FOR_BITS (z, rows) {
        uint64_t opposites[HEX_SIDES / 2]; /* two sides to a word, so that one shift reads both */
        for (int side = 0; side < HEX_SIDES / 2; side++)
            opposites[side] = found->toward[side][z] | (uint64_t)found->toward[side + HEX_SIDES / 2][z] << 32;
        FOR_BITS (x, cells[z]) {
            const hex_point at = {origin.x + (int32_t)x, origin.y + y, origin.z + (int32_t)z};
            const uint64_t draw = hex_mix(key, hex_place_number(at));
            uint64_t sides = 0;
            for (int side = 0; side < HEX_SIDES / 2; side++) sides |= (opposites[side] >> x & 0x100000001) << side;
            sides |= sides >> (32 - HEX_SIDES / 2);
            best = draw < least ? count : best;
            least = HEX_MIN(least, draw);
            candidates[count++] = (hex_candidate){draw, (int16_t)at.x, (int16_t)at.z, (uint8_t)sides, false};
        }
    }
    *HEX_PUSH(scratch->gathered) = (hex_candidate_batch){
        .first = scratch->candidates.count, .best = candidates[best], .slice = slice, .count = (uint16_t)count};
    scratch->candidates.count += count;
}

/* False if no cell of the chunk takes a step. */
static bool find_busy_cells(gatherer *job) {
    const hex_fields *fields = job->scratch->fields;
    const hex_world *world = fields->world;
    for (int way = SELF; way >= (job->given == LIGHT ? 0 : SELF); way--) {
        const int32_t chunk = job->labels->near[way];
        job->written.rows[way] =
            fields->written[chunk] ? fields->written[chunk]->rows : job->scratch->components->no_cells.rows;
        job->due[way] =
            world->focus.tiles.count
                ? hex_focus_due_cells(&world->focus, job->scratch->components->by_chunk[chunk].origin, world->tick, 1)
                : UINT32_MAX;
        if (!job->due[SELF]) return false;
    }
    return true;
}

static void gather(hex_level_scratch *scratch, const hex_gather_task *task, int given) {
    const hex_components *components = scratch->components;
    const hex_contact *contact = task->contact;
    hex_component *const *ends = contact->link->ends;
    gatherer job;
    job.scratch = scratch;
    job.labels = &components->by_chunk[contact->chunk];
    job.given = given;
    for (int end = 0; end < ENDS; end++) job.weights[end] = components->weights[ends[end]->fluid];
    if (!find_busy_cells(&job)) return;
    if (contact->main[given]) mains_of(components, job.labels, ends[!given], &job.others);

    const uint32_t *own = merged_rows(&job.labels->maps[ends[given]->fluid == HEX_AIR ? GAS : LIQUID]);
    const uint16_t *has = contact->layers.of[given == LIGHT ? GAPS : HEAVY], *wanted = task->group.layers;
    const hex_touch *first =
        job.labels->touches + contact->first_touch + (given == LIGHT ? contact->touch_counts[HEAVY] : 0);
    const hex_touch *end = first + contact->touch_counts[given];
    FOR_BITS (layer, (has[SIDE] & wanted[SIDE]) | (has[VERTICAL] & wanted[VERTICAL])) {
        const int y = (int)layer;
        const bool vertical = wanted[VERTICAL] >> y & 1;
        takers found;
        if (contact->main[given])
            add_mains(&job, own, y, vertical, &found);
        else
            found = (takers){{{0}}};
        for (const hex_touch *touch = first; touch < end; touch++)
            if (touch->row / CHUNK_Z == y && (touch->direction >= HEX_TO_UP) == vertical)
                found.toward[vertical ? 0 : touch->direction - HEX_TO_SIDE][touch->row % CHUNK_Z] |= touch->cells;
        if (given == LIGHT) drop_busy_takers(&job, y, vertical, &found);
        const uint32_t below = (uint32_t)__builtin_popcount((wanted[SIDE] | wanted[VERTICAL]) & ((1U << y) - 1));
        add_batch(&job, y, &found, task->group.first_slice + below);
    }
}

const hex_levelling_code ISA(hex_levelling_code) = {gather};
