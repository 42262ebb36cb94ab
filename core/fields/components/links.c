/* Files each contact in the link between its two bodies. A link lasts while it has a contact. */
#include "fields/components/components.h"

/* Up to this many links, a body's own list is the quickest place to look. */
enum { FEW_LINKS = 8 };

static hex_link **chain_of(const hex_bodies *bodies, const hex_body *heavy, const hex_body *light) {
    uint64_t hash = ((uintptr_t)heavy * 0x9e3779b97f4a7c15U + (uintptr_t)light) * 0xbf58476d1ce4e5b9U;
    return &bodies->links[hash >> 32 & (bodies->link_slots - 1)];
}

static void add_to_table(hex_bodies *bodies, hex_link *link) {
    hex_link **chain = chain_of(bodies, link->ends[HEAVY], link->ends[LIGHT]);
    link->same_hash = *chain;
    *chain = link;
}

static void grow_table(hex_bodies *bodies) {
    hex_link **old = bodies->links;
    size_t old_slots = bodies->link_slots;
    bodies->link_slots = HEX_MAX(2 * old_slots, 64);
    bodies->links = hex_new(bodies->link_slots, sizeof(hex_link *));
    for (size_t slot = 0; slot < old_slots; slot++)
        for (hex_link *link = old[slot], *next = NULL; link; link = next) {
            next = link->same_hash;
            add_to_table(bodies, link);
        }
    free(old);
}

static bool joins_hubs(const hex_link *link) { return link->ends[HEAVY]->hub && link->ends[LIGHT]->hub; }

static void hash_link(hex_bodies *bodies, hex_link *link) {
    if (2 * bodies->hashed_links++ >= bodies->link_slots) grow_table(bodies);
    add_to_table(bodies, link);
}

static void make_hub(hex_bodies *bodies, hex_body *body) {
    body->hub = true;
    for (int end = 0; end < ENDS; end++)
        FOR_NODES (node, body->links[end])
            if (joins_hubs(hex_link_of(node, end))) hash_link(bodies, hex_link_of(node, end));
}

static hex_link *find_link(const hex_bodies *bodies, hex_body *const ends[ENDS]) {
    const int end = ends[HEAVY]->hub ? LIGHT : HEAVY;
    if (!ends[end]->hub) {
        FOR_NODES (node, ends[end]->links[end])
            if (hex_link_of(node, end)->ends[!end] == ends[!end]) return hex_link_of(node, end);
        return NULL;
    }
    hex_link *link = bodies->link_slots ? *chain_of(bodies, ends[HEAVY], ends[LIGHT]) : NULL;
    while (link && (link->ends[HEAVY] != ends[HEAVY] || link->ends[LIGHT] != ends[LIGHT])) link = link->same_hash;
    return link;
}

static hex_link *link_between(hex_bodies *bodies, hex_body *const ends[ENDS]) {
    hex_link *link = find_link(bodies, ends);
    if (link) return link;
    link = hex_object_pool_take(&bodies->link_stock);
    *link = (hex_link){.ends = {ends[HEAVY], ends[LIGHT]}};
    for (int end = 0; end < ENDS; end++) {
        if (++ends[end]->link_count > FEW_LINKS && !ends[end]->hub) make_hub(bodies, ends[end]);
    }
    for (int end = 0; end < ENDS; end++) hex_list_add(&ends[end]->links[end], &link->of_end[end]);
    if (joins_hubs(link)) hash_link(bodies, link);
    return link;
}

static void drop_link(hex_bodies *bodies, hex_link *link) {
    if (joins_hubs(link)) {
        hex_link **chain = chain_of(bodies, link->ends[HEAVY], link->ends[LIGHT]);
        while (*chain != link) chain = &(*chain)->same_hash;
        *chain = link->same_hash;
        bodies->hashed_links--;
    }
    for (int end = 0; end < ENDS; end++) {
        hex_list_remove(&link->ends[end]->links[end], &link->of_end[end]);
        link->ends[end]->link_count--;
        hex_release_body(bodies, link->ends[end]);
    }
    hex_stir_link(bodies, link, false);
    hex_shelves_finish(&link->contacts);
    hex_object_pool_give(&bodies->link_stock, link);
}

void hex_stir_link(hex_bodies *bodies, hex_link *link, bool stirred) {
    if (stirred && !link->stirred) {
        *HEX_PUSH(bodies->stirred) = link;
        link->stirred = (uint32_t)bodies->stirred.count;
    } else if (!stirred && link->stirred) {
        hex_link *last = bodies->stirred.items[--bodies->stirred.count];
        bodies->stirred.items[link->stirred - 1] = last;
        last->stirred = link->stirred;
        link->stirred = 0;
    }
}

void hex_file_hosts(const hex_plot *plot) {
    for (int phase = 0; phase < PHASES; phase++)
        if (plot->hosts[phase]) plot->hosts[phase]->hosting++;
}

void hex_unfile_hosts(hex_bodies *bodies, hex_plot *plot) {
    for (int phase = 0; phase < PHASES; phase++) {
        if (!plot->hosts[phase]) continue;
        plot->hosts[phase]->hosting--;
        hex_release_body(bodies, plot->hosts[phase]);
        plot->hosts[phase] = NULL;
    }
}

static void forget_heights(hex_link *link) {
    link->best[HEAVY] = 0;
    link->best[LIGHT] = HEX_MAX_SIDE;
    link->measured = true;
}

static void add_heights(hex_link *link, const hex_layers *layers, int32_t bottom) {
    const uint32_t heavy = hex_layers_of(layers, HEAVY), light = hex_layers_of(layers, LIGHT);
    if (heavy) link->best[HEAVY] = (int16_t)HEX_MAX(link->best[HEAVY], bottom + 31 - __builtin_clz(heavy));
    if (light) link->best[LIGHT] = (int16_t)HEX_MIN(link->best[LIGHT], bottom + __builtin_ctz(light));
}

void hex_measure_link(const hex_bodies *bodies, hex_link *link) {
    forget_heights(link);
    FOR_SAMPLES (node, link)
        add_heights(link, &hex_contact_at(node)->layers, bodies->plots[hex_contact_at(node)->chunk].origin.y);
}

/* In froth these loops follow pointers all over memory, so each asks for what it will need this many items on. */
enum { AHEAD = 8 };

void hex_file_contacts(hex_bodies *bodies, hex_plot *plot) {
    for (uint32_t i = 0; i < plot->contact_count; i++) {
        for (int end = 0; i + AHEAD < plot->contact_count && end < ENDS; end++)
            __builtin_prefetch(plot->contacts[i + AHEAD].ends[end], 1);
        hex_contact *contact = &plot->contacts[i];
        hex_body *const ends[ENDS] = {hex_body_for(bodies, contact->ends[HEAVY]),
                                      hex_body_for(bodies, contact->ends[LIGHT])};
        hex_link *link = contact->link = link_between(bodies, ends);
        hex_shelve(&link->contacts, contact->key, &contact->in_link);
        if (!link->contact_count++) forget_heights(link);
        add_heights(link, &contact->layers, plot->origin.y);
        hex_stir_link(bodies, link, true);
    }
}

void hex_unfile_contacts(hex_bodies *bodies, hex_plot *plot) {
    for (uint32_t i = 0; i < plot->contact_count; i++) {
        if (i + 2 * AHEAD < plot->contact_count) hex_prefetch_pooled(plot->contacts[i + 2 * AHEAD].link);
        for (int end = 0; i + AHEAD < plot->contact_count && end < ENDS; end++)
            hex_prefetch_pooled(plot->contacts[i + AHEAD].link->ends[end]);
        const hex_contact *contact = &plot->contacts[i];
        hex_link *link = contact->link;
        hex_unshelve(&link->contacts, contact->key, &contact->in_link);
        link->measured = false;
        if (--link->contact_count)
            hex_stir_link(bodies, link, true);
        else if (link->ends[HEAVY]->piece_count && link->ends[LIGHT]->piece_count)
            *HEX_PUSH(bodies->emptied) = link;
        else
            drop_link(bodies, link);
    }
    plot->contact_count = 0;
}

void hex_drop_empty_links(hex_bodies *bodies) {
    for (size_t i = 0; i < bodies->emptied.count; i++)
        if (!bodies->emptied.items[i]->contact_count) drop_link(bodies, bodies->emptied.items[i]);
    bodies->emptied.count = 0;
}
