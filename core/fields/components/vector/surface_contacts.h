/* A fast path for the commonest contacts of minors: puddles of one liquid under the open air. Both ends of each
 * contact are found together, a run at a time. */
#ifndef HEX_FIELDS_COMPONENTS_VECTOR_SURFACE_CONTACTS_H
#define HEX_FIELDS_COMPONENTS_VECTOR_SURFACE_CONTACTS_H

#include "fields/components/vector/contact_table.h"

/* The gas round one layer of the liquid. */
typedef struct surface {
    uint32_t met[HEX_TO_UP + 1][CHUNK_Z]; /* by direction, the cells that have it there; first, in any */
    uint32_t gas[2][1 + CHUNK_Z + 1];     /* the chunk's own, in the layer and over it, between empty rows */
    uint32_t gaps[2][1 + CHUNK_Z + 1];
} surface;

/* Returns the rows in which the liquid touches the gas. */
static uint32_t find_surface(const finder *job, const mask_stencil *gas, int y, surface *found) {
    const hex_label_map *liquid = &job->labels->maps[LIQUID];
    uint32_t rows = 0;
    FOR_WORDS (z) {
        const neighbours near = neighbours_in(gas, y, z);
        const words own = load_words(liquid->minors->separate.rows + (size_t)y * CHUNK_Z + z);
        const words any = own & (any_side(near) | near.toward[HEX_TO_UP]);
        UNROLLED
        for (int way = HEX_TO_SIDE; way <= HEX_TO_UP; way++) store_words(found->met[way] + z, near.toward[way]);
        store_words(found->met[0] + z, any);
        store_words(found->gas[0] + 1 + z, near.toward[HEX_STILL]);
        store_words(found->gas[1] + 1 + z, y < CHUNK_Y - 1 ? near.toward[HEX_TO_UP] : (words){0});
        rows |= filled(any) << z;
    }
    if (!rows) return 0;
    const int32_t weights[ENDS] = {job->components->weights[liquid->fluid], 0};
    for (int up = 0; up < 2; up++) {
        found->gas[up][0] = found->gas[up][1 + CHUNK_Z] = 0;
        memcpy(found->gaps[up], found->gas[up], sizeof found->gaps[up]);
        if (y + up < CHUNK_Y) keep_gaps(job->components, job->labels, y + up, found->gaps[up] + 1, weights);
    }
    return rows;
}

/* Returns where the next one goes. An empty one is written over. */
HEX_INLINE hex_pending_touch *put_touch(hex_pending_touch *next, uint32_t owner, uint32_t cells, int row,
                                        int direction) {
    *next = (hex_pending_touch){{cells, (uint8_t)row, (uint8_t)direction}, owner};
    return next + (cells != 0);
}

HEX_INLINE void meet_run(finder *job, const surface *layer, uint32_t index, int y, int z, uint32_t run) {
    static const int8_t rows_on[HEX_TO_UP] = {0, 0, -1, -1, 0, 1, 1}; /* to the gas that has the run at that side */
    const uint32_t left = run >> !(z & 1), right = run << (z & 1);
    const uint32_t beside[HEX_TO_UP] = {0, run >> 1, left, right, run << 1, right, left};
    const int row = y * CHUNK_Z + z;
    hex_label_scratch *scratch = job->scratch;
    hex_pending_touch *const first = scratch->touches.items + scratch->touches.count, *next = first;
    uint32_t sides[LAYER_SETS] = {0};
    UNROLLED
    for (int way = HEX_TO_SIDE; way <= HEX_TO_UP; way++) {
        next = put_touch(next, index * ENDS + HEAVY, run & layer->met[way][z], row, way);
        if (way != HEX_TO_UP) sides[HEAVY] |= run & layer->met[way][z];
    }
    const hex_pending_touch *const first_light = next;
    UNROLLED
    for (int way = HEX_TO_SIDE; way < HEX_TO_UP; way++) {
        const uint32_t gaps = beside[way] & layer->gaps[0][1 + z + rows_on[way]];
        next = put_touch(next, index * ENDS + LIGHT, gaps, row + rows_on[way], way);
        sides[LIGHT] |= beside[way] & layer->gas[0][1 + z + rows_on[way]];
        sides[GAPS] |= gaps;
    }
    const uint32_t verticals[LAYER_SETS] = {run & layer->met[HEX_TO_UP][z], run & layer->gas[1][1 + z],
                                            run & layer->gaps[1][1 + z]};
    next = put_touch(next, index * ENDS + LIGHT, verticals[GAPS], row + CHUNK_Z, HEX_TO_DOWN);

    hex_contact *contact = &scratch->contacts.items[index];
    UNROLLED
    for (int set = 0; set < LAYER_SETS; set++) {
        contact->layers.of[set][SIDE] |= (uint16_t)((sides[set] != 0) << y);
        contact->layers.of[set][VERTICAL] |= (uint16_t)((verticals[set] != 0) << (y + (set != HEAVY)));
    }
    contact->touch_counts[HEAVY] += (uint16_t)(first_light - first);
    contact->touch_counts[LIGHT] += (uint16_t)(next - first_light);
    scratch->touches.count += (size_t)(next - first);
}

/* No other liquid may be near. */
static void find_surface_contacts(finder *job) {
    hex_minors *minors = job->labels->maps[LIQUID].minors;
    hex_local_component *air = &job->labels->maps[GAS].main;
    mask_stencil gas;
    FOR_BITS (y, mains_of(job->components, job->labels, air->component, &gas) & minors->separate_layers) {
        surface layer;
        HEX_RESERVE(job->scratch->touches, (size_t)HEX_TO_DOWN * CHUNK_LAYER);
        FOR_BITS (z, find_surface(job, &gas, (int)y, &layer)) {
            for (uint32_t left = layer.met[0][z]; left;) {
                const hex_run *run = hex_run_of(minors, (int)(y * CHUNK_Z + z), __builtin_ctz(left));
                meet_run(job, &layer, contact_of(job, &minors->locals[run->label], air), (int)y, (int)z, run->cells);
                left &= ~run->cells;
            }
        }
    }
}

#endif
