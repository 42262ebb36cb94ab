/* Collects one chunk's contacts in a hash table, one for each pair of components, with their touches. */
#ifndef HEX_FIELDS_COMPONENTS_VECTOR_CONTACT_TABLE_H
#define HEX_FIELDS_COMPONENTS_VECTOR_CONTACT_TABLE_H

#include "fields/components/vector/gaps.h"
#include "fields/components/vector/passes.h"

typedef struct finder {
    hex_components *components;
    hex_chunk_labels *labels;
    hex_label_scratch *scratch;
    size_t slots;      /* of the hash table of drafts */
    bool surface_done; /* find_surface_contacts has had its share */
} finder;

/* One that is in no component stands for itself. */
HEX_INLINE uintptr_t identity(const hex_local_component *local) {
    const uintptr_t component = (uintptr_t)local->component;
    return component | ((uintptr_t)local & -(uintptr_t)!component);
}

HEX_INLINE hex_contact_slot *slot_of(const finder *job, uintptr_t heavy, uintptr_t light) {
    for (size_t slot = (heavy * 0x9e3779b97f4a7c15U + light) * 0xbf58476d1ce4e5b9U >> 40;; slot++) {
        hex_contact_slot *entry = &job->scratch->contact_slots.items[slot & (job->slots - 1)];
        if ((entry->components[HEAVY] == 0) |
            ((entry->components[HEAVY] == heavy) & (entry->components[LIGHT] == light)))
            return entry;
    }
}

static void grow_table(finder *job) {
    hex_label_scratch *scratch = job->scratch;
    job->slots = HEX_MAX(4 * job->slots, 16);
    memset(HEX_RESERVE(scratch->contact_slots, job->slots), 0, job->slots * sizeof *scratch->contact_slots.items);
    for (uint32_t i = 0; i < scratch->contacts.count; i++) {
        hex_local_component *const *ends = scratch->contacts.items[i].ends;
        *slot_of(job, identity(ends[HEAVY]), identity(ends[LIGHT])) =
            (hex_contact_slot){{identity(ends[HEAVY]), identity(ends[LIGHT])}, i};
    }
    HEX_RESERVE(scratch->contacts, job->slots / 2);
}

/* Gives its index. Whether it is new is too hard to guess for a branch. */
HEX_INLINE uint32_t contact_of(finder *job, hex_local_component *heavy, hex_local_component *light) {
    hex_label_scratch *scratch = job->scratch;
    const uint32_t count = (uint32_t)scratch->contacts.count;
    if (3 * (size_t)count >= job->slots) grow_table(job);
    hex_contact_slot *entry = slot_of(job, identity(heavy), identity(light));
    const bool fresh = !entry->components[HEAVY];
    scratch->contacts.items[count] = (hex_contact){.ends = {heavy, light}};
    scratch->contacts.count += fresh;
    *entry = (hex_contact_slot){{identity(heavy), identity(light)}, entry->contact | (count & -(uint32_t)fresh)};
    return entry->contact;
}

/* One that spans two layers at most, as all of a level lake's do, has its layers for a key. */
static int32_t key_of(const hex_layers *layers, int32_t bottom) {
    const uint32_t all = hex_layers_of(layers, HEAVY) | hex_layers_of(layers, LIGHT), lowest = __builtin_ctz(all);
    if (all >> lowest > 3) return NO_KEY;
    int32_t key = bottom + (int32_t)lowest;
    for (int set = 0; set < LAYER_SETS; set++)
        for (int kind = 0; kind < KINDS; kind++) key = key << 2 | layers->of[set][kind] >> lowest;
    return key;
}

static void keep_contacts(hex_chunk_labels *labels, hex_label_scratch *scratch) {
    const size_t count = scratch->contacts.count;
    const size_t size = count * sizeof(hex_contact) + scratch->touches.count * sizeof(hex_touch);
    if (size > labels->size || size < labels->size / 8) {
        free(labels->contacts);
        labels->size = size + size / 4;
        labels->contacts = size ? hex_new_aligned_to(labels->size, 16) : NULL;
    }
    if (!size) return;
    labels->contact_count = (uint32_t)count;
    labels->touches = (hex_touch *)(labels->contacts + count);
    uint32_t *places = HEX_RESERVE(scratch->numbers, count * ENDS), place = 0;
    for (size_t i = 0; i < count; i++) {
        const hex_contact *found = &scratch->contacts.items[i];
        labels->contacts[i] = *found;
        labels->contacts[i].chunk = labels->near[SELF];
        labels->contacts[i].key = key_of(&found->layers, labels->origin.y);
        labels->contacts[i].first_touch = place;
        for (size_t end = 0; end < ENDS; place += found->touch_counts[end++]) places[i * ENDS + end] = place;
    }
    for (size_t i = 0; i < scratch->touches.count; i++)
        labels->touches[places[scratch->touches.items[i].owner]++] = scratch->touches.items[i].touch;
}

#endif
