/* Files each contact of unlike pieces in the link between their bodies. A link lasts while it has a contact. */
#include "fields/bodies.h"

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

static hex_link *link_between(hex_bodies *bodies, hex_body *heavy, hex_body *light) {
    if (bodies->link_count == bodies->link_slots) grow_table(bodies);
    for (hex_link *link = *chain_of(bodies, heavy, light); link; link = link->same_hash)
        if (link->ends[HEAVY] == heavy && link->ends[LIGHT] == light) return link;
    hex_link *link = hex_new(1, sizeof *link);
    link->ends[HEAVY] = heavy;
    link->ends[LIGHT] = light;
    for (int end = 0; end < ENDS; end++) {
        hex_list_add(&link->ends[end]->links[end], &link->of_end[end]);
        link->ends[end]->link_count++;
    }
    bodies->link_count++;
    add_to_table(bodies, link);
    return link;
}

static void drop_link(hex_bodies *bodies, hex_link *link) {
    hex_link **chain = chain_of(bodies, link->ends[HEAVY], link->ends[LIGHT]);
    while (*chain != link) chain = &(*chain)->same_hash;
    *chain = link->same_hash;
    bodies->link_count--;
    for (int end = 0; end < ENDS; end++) {
        hex_list_remove(&link->ends[end]->links[end], &link->of_end[end]);
        link->ends[end]->link_count--;
    }
    free(link->contacts.items);
    free(link);
}

void hex_stir_link(hex_bodies *bodies, hex_link *link, bool stirred) {
    if (stirred && !link->stirred) hex_list_add(&bodies->stirred, &link->in_stirred);
    if (!stirred && link->stirred) hex_list_remove(&bodies->stirred, &link->in_stirred);
    link->stirred = stirred;
}

void hex_file_contact(hex_bodies *bodies, hex_contact *contact) {
    contact->link = link_between(bodies, contact->ends[HEAVY]->body, contact->ends[LIGHT]->body);
    hex_shelve(&contact->link->contacts, contact->key, &contact->in_link);
    hex_stir_link(bodies, contact->link, true);
}

void hex_unfile_contact(hex_bodies *bodies, hex_contact *contact) {
    hex_link *link = contact->link;
    contact->link = NULL;
    hex_unshelve(&link->contacts, contact->key, &contact->in_link);
    hex_stir_link(bodies, link, link->contacts.count > 0);
    if (!link->contacts.count) drop_link(bodies, link);
}
