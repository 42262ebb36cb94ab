/* Gathers pieces into bodies. When bodies merge or one splits, only the smaller parts are visited, so that a drip
 * does not cost an ocean. */
#include "fields/bodies.h"

static hex_body *new_body(hex_bodies *bodies, uint16_t fluid) {
    hex_body *body = hex_stock_take(&bodies->body_stock);
    *body = (hex_body){.fluid = fluid};
    return body;
}

static void enter_body(hex_piece *piece, hex_body *body) {
    piece->body = body;
    body->piece_count++;
    hex_shelve(&body->pieces, hex_piece_top(piece), &piece->in_body);
}

void hex_leave_body(hex_bodies *bodies, hex_piece *piece) {
    hex_body *body = piece->body;
    piece->body = NULL;
    hex_unshelve(&body->pieces, hex_piece_top(piece), &piece->in_body);
    if (--body->piece_count) return;
    hex_shelves_finish(&body->pieces);
    hex_stock_give(&bodies->body_stock, body);
}

/* Its contacts go first, so that a body that is left empty has no link. */
static void move_piece(hex_bodies *bodies, hex_piece *piece, hex_body *into) {
    hex_body *from = piece->body;
    piece->body = into;
    for (int end = 0; end < ENDS; end++)
        FOR_NODES (node, piece->contacts[end]) {
            hex_contact *contact = hex_contact_of(node, end);
            if (!contact->link) continue;
            hex_unfile_contact(bodies, contact);
            hex_file_contact(bodies, contact);
        }
    piece->body = from;
    hex_leave_body(bodies, piece);
    enter_body(piece, into);
}

/* Returns the one that is left. */
static hex_body *merge(hex_bodies *bodies, hex_body *one, hex_body *other) {
    if (!one || one == other) return other;
    hex_body *larger = one->piece_count >= other->piece_count ? one : other, *smaller = larger == one ? other : one;
    for (uint32_t left = smaller->piece_count; left > 0; left--) {
        move_piece(bodies, OWNER(smaller->pieces.items[smaller->pieces.count - 1].first, hex_piece, in_body), larger);
    }
    return larger;
}

void hex_join(hex_bodies *bodies, hex_piece *piece) {
    hex_pieces *queue = &bodies->queue;
    hex_body *body = NULL;
    queue->count = 0;
    *HEX_PUSH(*queue) = piece;
    piece->search = 1;
    for (size_t i = 0; i < queue->count; i++)
        for (int end = 0; end < ENDS; end++)
            FOR_NODES (node, queue->items[i]->joints[end]) {
                hex_piece *next = hex_contact_of(node, end)->ends[!end];
                if (next->search) continue;
                if (next->body) {
                    body = merge(bodies, body, next->body);
                } else {
                    next->search = 1;
                    *HEX_PUSH(*queue) = next;
                }
            }
    if (!body) body = new_body(bodies, piece->fluid);
    for (size_t i = 0; i < queue->count; i++) {
        queue->items[i]->search = 0;
        enter_body(queue->items[i], body);
    }
}

/* A search spreads from each seed, all at one pace. Those that meet become one. One that runs out has found a whole
 * body, and the last one in a body can stop, since the rest is its own. */

static hex_search *search_of(const hex_bodies *bodies, const hex_piece *piece) {
    hex_search *all = bodies->searches.items;
    uint32_t index = piece->search - 1;
    while (all[index].parent != index) index = all[index].parent = all[all[index].parent].parent;
    return &all[index];
}

static void find(hex_bodies *bodies, hex_search *search, hex_piece *piece) {
    piece->search = search->parent + 1;
    piece->found_after = NULL;
    *(search->last ? &search->last->found_after : &search->first) = piece;
    search->last = piece;
    search->waiting++;
    *HEX_PUSH(bodies->queue) = piece;
}

static void search_from(hex_bodies *bodies, hex_piece *piece) {
    hex_search *search = search_of(bodies, piece);
    for (int end = 0; end < ENDS; end++)
        FOR_NODES (node, piece->joints[end]) {
            hex_piece *next = hex_contact_of(node, end)->ends[!end];
            if (!next->search) find(bodies, search, next);
            hex_search *met = search_of(bodies, next);
            if (met == search) continue;
            met->parent = search->parent;
            search->waiting += met->waiting;
            search->last->found_after = met->first;
            search->last = met->last;
            piece->body->searches--;
        }
    if (--search->waiting || piece->body->searches == 1) return;
    piece->body->searches--;
    hex_body *body = new_body(bodies, piece->fluid);
    for (hex_piece *found = search->first; found; found = found->found_after) move_piece(bodies, found, body);
}

void hex_split(hex_bodies *bodies) {
    bodies->queue.count = bodies->searches.count = 0;
    for (size_t i = 0; i < bodies->seeds.count; i++) {
        hex_piece *seed = bodies->seeds.items[i];
        if (seed->search) continue;
        uint32_t index = (uint32_t)bodies->searches.count;
        *HEX_PUSH(bodies->searches) = (hex_search){.parent = index};
        find(bodies, &bodies->searches.items[index], seed);
        seed->body->searches++;
    }
    for (size_t i = 0; i < bodies->queue.count; i++)
        if (bodies->queue.items[i]->body->searches > 1) search_from(bodies, bodies->queue.items[i]);
    for (size_t i = 0; i < bodies->queue.count; i++)
        bodies->queue.items[i]->search = bodies->queue.items[i]->body->searches = 0;
    bodies->seeds.count = 0;
}
