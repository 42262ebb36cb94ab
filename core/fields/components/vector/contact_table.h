/* Collects one chunk's contacts, one for each two bodies, and their touches. */
#ifndef HEX_FIELDS_COMPONENTS_VECTOR_CONTACT_TABLE_H
#define HEX_FIELDS_COMPONENTS_VECTOR_CONTACT_TABLE_H

#include "fields/vector/passes.h"

typedef struct finder {
    hex_bodies *bodies;
    hex_plot *plot;
    hex_labeller *scratch;
    size_t slots; /* of the hash table of drafts */
    bool puddled; /* find_puddles has had its share */
} finder;

/* A piece with no body is one by itself. */
HEX_INLINE uintptr_t identity(const hex_piece *piece) {
    const uintptr_t body = (uintptr_t)piece->body;
    return body | ((uintptr_t)piece & -(uintptr_t)!body);
}

HEX_INLINE hex_draft *slot_of(const finder *job, uintptr_t heavy, uintptr_t light) {
    for (size_t slot = (heavy * 0x9e3779b97f4a7c15U + light) * 0xbf58476d1ce4e5b9U >> 40;; slot++) {
        hex_draft *draft = &job->scratch->drafts.items[slot & (job->slots - 1)];
        if ((draft->bodies[HEAVY] == 0) | ((draft->bodies[HEAVY] == heavy) & (draft->bodies[LIGHT] == light)))
            return draft;
    }
}

static void grow_table(finder *job) {
    hex_labeller *scratch = job->scratch;
    job->slots = HEX_MAX(4 * job->slots, 16);
    memset(HEX_RESERVE(scratch->drafts, job->slots), 0, job->slots * sizeof *scratch->drafts.items);
    for (uint32_t i = 0; i < scratch->contacts.count; i++) {
        hex_piece *const *ends = scratch->contacts.items[i].ends;
        *slot_of(job, identity(ends[HEAVY]), identity(ends[LIGHT])) =
            (hex_draft){{identity(ends[HEAVY]), identity(ends[LIGHT])}, i};
    }
    HEX_RESERVE(scratch->contacts, job->slots / 2);
}

/* Gives its index. Whether it is new is too hard to guess for a branch. */
HEX_INLINE uint32_t contact_of(finder *job, hex_piece *heavy, hex_piece *light) {
    hex_labeller *scratch = job->scratch;
    const uint32_t count = (uint32_t)scratch->contacts.count;
    if (3 * (size_t)count >= job->slots) grow_table(job);
    hex_draft *draft = slot_of(job, identity(heavy), identity(light));
    const bool fresh = !draft->bodies[HEAVY];
    scratch->contacts.items[count] = (hex_contact){.ends = {heavy, light}};
    scratch->contacts.count += fresh;
    *draft = (hex_draft){{identity(heavy), identity(light)}, draft->contact | (count & -(uint32_t)fresh)};
    return draft->contact;
}

/* One that spans two layers at most, as all of a level lake's do, has its layers for a key. */
static int32_t key_of(const hex_layers *layers, int32_t bottom) {
    const uint32_t all = hex_layers_of(layers, HEAVY) | hex_layers_of(layers, LIGHT), lowest = __builtin_ctz(all);
    if (all >> lowest > 3) return ROUGH;
    int32_t key = bottom + (int32_t)lowest;
    for (int set = 0; set < LAYER_SETS; set++)
        for (int kind = 0; kind < KINDS; kind++) key = key << 2 | layers->of[set][kind] >> lowest;
    return key;
}

static void keep_contacts(hex_plot *plot, hex_labeller *scratch) {
    const size_t count = scratch->contacts.count;
    const size_t size = count * sizeof(hex_contact) + scratch->touches.count * sizeof(hex_touch);
    if (size > plot->size || size < plot->size / 8) {
        free(plot->contacts);
        plot->size = size + size / 4;
        plot->contacts = size ? hex_new_aligned_to(plot->size, 16) : NULL;
    }
    if (!size) return;
    plot->contact_count = (uint32_t)count;
    plot->touches = (hex_touch *)(plot->contacts + count);
    uint32_t *places = HEX_RESERVE(scratch->numbers, count * ENDS), place = 0;
    for (size_t i = 0; i < count; i++) {
        const hex_contact *found = &scratch->contacts.items[i];
        plot->contacts[i] = *found;
        plot->contacts[i].chunk = plot->near[SELF];
        plot->contacts[i].key = key_of(&found->layers, plot->origin.y);
        plot->contacts[i].first_touch = place;
        for (size_t end = 0; end < ENDS; place += found->touch_counts[end++]) places[i * ENDS + end] = place;
    }
    for (size_t i = 0; i < scratch->touches.count; i++)
        plot->touches[places[scratch->touches.items[i].owner]++] = scratch->touches.items[i].touch;
}

#endif
