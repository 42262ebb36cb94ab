/* Lists each contact in the link between its two components. A link lasts while it has a contact. */
#include "fields/components/components.h"

/* Up to this many links, a component's own list is the quickest place to look. */
enum { FEW_LINKS = 8 };

static hex_component_link **chain_of(const hex_components *components, const hex_component *heavy,
                                     const hex_component *light) {
    uint64_t hash = ((uintptr_t)heavy * 0x9e3779b97f4a7c15U + (uintptr_t)light) * 0xbf58476d1ce4e5b9U;
    return &components->links[hash >> 32 & (components->link_slots - 1)];
}

static void add_to_table(hex_components *components, hex_component_link *link) {
    hex_component_link **chain = chain_of(components, link->ends[HEAVY], link->ends[LIGHT]);
    link->same_hash = *chain;
    *chain = link;
}

static void grow_table(hex_components *components) {
    hex_component_link **old = components->links;
    size_t old_slots = components->link_slots;
    components->link_slots = HEX_MAX(2 * old_slots, 64);
    components->links = hex_new(components->link_slots, sizeof(hex_component_link *));
    for (size_t slot = 0; slot < old_slots; slot++)
        for (hex_component_link *link = old[slot], *next = NULL; link; link = next) {
            next = link->same_hash;
            add_to_table(components, link);
        }
    free(old);
}

static bool joins_hubs(const hex_component_link *link) { return link->ends[HEAVY]->hub && link->ends[LIGHT]->hub; }

static void hash_link(hex_components *components, hex_component_link *link) {
    if (2 * components->hashed_links++ >= components->link_slots) grow_table(components);
    add_to_table(components, link);
}

static void make_hub(hex_components *components, hex_component *component) {
    component->hub = true;
    for (int end = 0; end < ENDS; end++)
        FOR_NODES (node, component->links[end])
            if (joins_hubs(hex_link_of(node, end))) hash_link(components, hex_link_of(node, end));
}

static hex_component_link *find_link(const hex_components *components, hex_component *const ends[ENDS]) {
    const int end = ends[HEAVY]->hub ? LIGHT : HEAVY;
    if (!ends[end]->hub) {
        FOR_NODES (node, ends[end]->links[end])
            if (hex_link_of(node, end)->ends[!end] == ends[!end]) return hex_link_of(node, end);
        return NULL;
    }
    hex_component_link *link = components->link_slots ? *chain_of(components, ends[HEAVY], ends[LIGHT]) : NULL;
    while (link && (link->ends[HEAVY] != ends[HEAVY] || link->ends[LIGHT] != ends[LIGHT])) link = link->same_hash;
    return link;
}

static hex_component_link *link_between(hex_components *components, hex_component *const ends[ENDS]) {
    hex_component_link *link = find_link(components, ends);
    if (link) return link;
    link = hex_object_pool_take(&components->link_pool);
    *link = (hex_component_link){.ends = {ends[HEAVY], ends[LIGHT]}};
    for (int end = 0; end < ENDS; end++) {
        if (++ends[end]->link_count > FEW_LINKS && !ends[end]->hub) make_hub(components, ends[end]);
    }
    for (int end = 0; end < ENDS; end++) hex_list_add(&ends[end]->links[end], &link->of_end[end]);
    if (joins_hubs(link)) hash_link(components, link);
    return link;
}

static void drop_link(hex_components *components, hex_component_link *link) {
    if (joins_hubs(link)) {
        hex_component_link **chain = chain_of(components, link->ends[HEAVY], link->ends[LIGHT]);
        while (*chain != link) chain = &(*chain)->same_hash;
        *chain = link->same_hash;
        components->hashed_links--;
    }
    for (int end = 0; end < ENDS; end++) {
        hex_list_remove(&link->ends[end]->links[end], &link->of_end[end]);
        link->ends[end]->link_count--;
        hex_release_component(components, link->ends[end]);
    }
    hex_set_link_active(components, link, false);
    hex_bucket_list_finish(&link->contacts);
    hex_object_pool_give(&components->link_pool, link);
}

void hex_set_link_active(hex_components *components, hex_component_link *link, bool active) {
    if (active && !link->active) {
        *HEX_PUSH(components->active) = link;
        link->active = (uint32_t)components->active.count;
    } else if (!active && link->active) {
        hex_component_link *last = components->active.items[--components->active.count];
        components->active.items[link->active - 1] = last;
        last->active = link->active;
        link->active = 0;
    }
}

void hex_retain_enclosing(const hex_chunk_labels *labels) {
    for (int phase = 0; phase < PHASES; phase++)
        if (labels->enclosing[phase]) labels->enclosing[phase]->enclosing_count++;
}

void hex_release_enclosing(hex_components *components, hex_chunk_labels *labels) {
    for (int phase = 0; phase < PHASES; phase++) {
        if (!labels->enclosing[phase]) continue;
        labels->enclosing[phase]->enclosing_count--;
        hex_release_component(components, labels->enclosing[phase]);
        labels->enclosing[phase] = NULL;
    }
}

static void forget_heights(hex_component_link *link) {
    link->best[HEAVY] = 0;
    link->best[LIGHT] = HEX_MAX_SIDE;
    link->measured = true;
}

static void add_heights(hex_component_link *link, const hex_layers *layers, int32_t bottom) {
    const uint32_t heavy = hex_layers_of(layers, HEAVY), light = hex_layers_of(layers, LIGHT);
    if (heavy) link->best[HEAVY] = (int16_t)HEX_MAX(link->best[HEAVY], bottom + 31 - __builtin_clz(heavy));
    if (light) link->best[LIGHT] = (int16_t)HEX_MIN(link->best[LIGHT], bottom + __builtin_ctz(light));
}

void hex_measure_link(const hex_components *components, hex_component_link *link) {
    forget_heights(link);
    FOR_DISTINCT_CONTACTS(node, link)
    add_heights(link, &hex_contact_at(node)->layers, components->by_chunk[hex_contact_at(node)->chunk].origin.y);
}

/* In froth these loops follow pointers all over memory, so each asks for what it will need this many items on. */
enum { AHEAD = 8 };

void hex_link_contacts(hex_components *components, hex_chunk_labels *labels) {
    for (uint32_t i = 0; i < labels->contact_count; i++) {
        for (int end = 0; i + AHEAD < labels->contact_count && end < ENDS; end++)
            __builtin_prefetch(labels->contacts[i + AHEAD].ends[end], 1);
        hex_contact *contact = &labels->contacts[i];
        hex_component *const ends[ENDS] = {hex_component_for(components, contact->ends[HEAVY]),
                                           hex_component_for(components, contact->ends[LIGHT])};
        hex_component_link *link = contact->link = link_between(components, ends);
        hex_bucket_add(&link->contacts, contact->key, &contact->in_link);
        if (!link->contact_count++) forget_heights(link);
        add_heights(link, &contact->layers, labels->origin.y);
        hex_set_link_active(components, link, true);
    }
}

void hex_unlink_contacts(hex_components *components, hex_chunk_labels *labels) {
    for (uint32_t i = 0; i < labels->contact_count; i++) {
        if (i + 2 * AHEAD < labels->contact_count) hex_prefetch_pooled(labels->contacts[i + 2 * AHEAD].link);
        for (int end = 0; i + AHEAD < labels->contact_count && end < ENDS; end++)
            hex_prefetch_pooled(labels->contacts[i + AHEAD].link->ends[end]);
        const hex_contact *contact = &labels->contacts[i];
        hex_component_link *link = contact->link;
        hex_bucket_remove(&link->contacts, contact->key, &contact->in_link);
        link->measured = false;
        if (--link->contact_count)
            hex_set_link_active(components, link, true);
        else if (link->ends[HEAVY]->local_count && link->ends[LIGHT]->local_count)
            *HEX_PUSH(components->emptied) = link;
        else
            drop_link(components, link);
    }
    labels->contact_count = 0;
}

void hex_drop_empty_links(hex_components *components) {
    for (size_t i = 0; i < components->emptied.count; i++)
        if (!components->emptied.items[i]->contact_count) drop_link(components, components->emptied.items[i]);
    components->emptied.count = 0;
}
