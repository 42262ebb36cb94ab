/* Gathers pieces into bodies. When bodies merge or one splits, only the smaller parts are visited, so that a drip
 * does not cost an ocean. */
#include "fields/components/components.h"

static hex_body *new_body(hex_bodies *bodies, uint16_t fluid) {
    hex_body *body = hex_object_pool_take(&bodies->body_stock);
    *body = (hex_body){.fluid = fluid};
    return body;
}

static void enter_body(hex_bodies *bodies, hex_piece *piece, hex_body *body) {
    const bool tall = hex_is_tall(piece);
    piece->body = body;
    piece->top = (int16_t)hex_piece_top(bodies, piece);
    if (hex_is_sheet(body) && (tall || piece->top != hex_body_top(body))) /* its contacts may have been passed over */
        FOR_NODES (node, body->pieces.items[0].first)
            hex_note_contacts(bodies, OWNER(node, hex_piece, in_body)->chunk, 0);
    body->piece_count++;
    body->tall_count += tall;
    hex_shelve(&body->pieces, piece->top, &piece->in_body);
}

hex_body *hex_body_for(hex_bodies *bodies, hex_piece *piece) {
    if (!piece->body) enter_body(bodies, piece, new_body(bodies, piece->fluid));
    return piece->body;
}

void hex_release_body(hex_bodies *bodies, hex_body *body) {
    if (body->piece_count || body->link_count || body->hosting) return;
    hex_shelves_finish(&body->pieces);
    hex_object_pool_give(&bodies->body_stock, body);
}

static void take_from_body(hex_piece *piece) {
    hex_unshelve(&piece->body->pieces, piece->top, &piece->in_body);
    piece->body->piece_count--;
    piece->body->tall_count -= hex_is_tall(piece);
    piece->body = NULL;
}

void hex_leave_body(hex_bodies *bodies, hex_piece *piece) {
    hex_body *body = piece->body;
    take_from_body(piece);
    hex_release_body(bodies, body);
}

/* It stays in its body, though it may stand for quite other cells now: its joints will tell. */
void hex_renew_main(hex_bodies *bodies, hex_piece *piece) {
    hex_body *body = piece->body;
    if (body && body->fluid != piece->fluid) {
        hex_leave_body(bodies, piece);
    } else if (body && piece->top != hex_piece_top(bodies, piece)) {
        take_from_body(piece);
        enter_body(bodies, piece, body);
    }
}

static void move_piece(hex_bodies *bodies, hex_piece *piece, hex_body *into) {
    hex_leave_body(bodies, piece);
    enter_body(bodies, piece, into);
    hex_note_contacts(bodies, piece->chunk, ALL_WAYS);
}

/* Those that it is joined to. The list lasts until the next call. */
static const hex_pieces *neighbours_of(hex_bodies *bodies, const hex_piece *piece) {
    const hex_plot *plot = &bodies->plots[piece->chunk];
    const int phase = piece->fluid == HEX_AIR ? GAS : LIQUID;
    const hex_map *map = &plot->maps[phase];
    hex_pieces *list = &bodies->neighbours;
    list->count = 0;
    FOR_BITS (way, piece->is_main ? map->main_ways : 0)
        *HEX_PUSH(*list) = &hex_map_near(bodies, plot, (int)way, phase)->main;
    for (uint16_t next = piece->first_joint; next; next = map->joints.items[next - 1].next) {
        const hex_joint *joint = &map->joints.items[next - 1];
        *HEX_PUSH(*list) = hex_numbered(hex_map_near(bodies, plot, joint->way, phase), joint->other);
    }
    return list;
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
    hex_body *body = piece->body;
    queue->count = 0;
    *HEX_PUSH(*queue) = piece;
    piece->search = 1;
    for (size_t i = 0; i < queue->count; i++) {
        const hex_pieces *neighbours = neighbours_of(bodies, queue->items[i]);
        for (size_t k = 0; k < neighbours->count; k++) {
            hex_piece *next = neighbours->items[k];
            if (next->search) continue;
            if (next->body) {
                body = merge(bodies, body, next->body);
            } else {
                next->search = 1;
                *HEX_PUSH(*queue) = next;
            }
        }
    }
    if (!body) body = new_body(bodies, piece->fluid);
    for (size_t i = 0; i < queue->count; i++) {
        queue->items[i]->search = 0;
        if (!queue->items[i]->body) enter_body(bodies, queue->items[i], body);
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
    const hex_pieces *neighbours = neighbours_of(bodies, piece);
    for (size_t i = 0; i < neighbours->count; i++) {
        hex_piece *next = neighbours->items[i];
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

static void start_search(hex_bodies *bodies, hex_piece *seed) {
    if (seed->search) return;
    const uint32_t index = (uint32_t)bodies->searches.count;
    *HEX_PUSH(bodies->searches) = (hex_search){.parent = index};
    find(bodies, &bodies->searches.items[index], seed);
    seed->body->searches++;
}

void hex_split(hex_bodies *bodies) {
    bodies->queue.count = bodies->searches.count = 0;
    for (hex_labeller *each = bodies->labellers; each < bodies->labellers + bodies->labeller_count; each++)
        while (each->seeds.count) start_search(bodies, each->seeds.items[--each->seeds.count]);
    for (size_t i = 0; i < bodies->queue.count; i++)
        if (bodies->queue.items[i]->body->searches > 1) search_from(bodies, bodies->queue.items[i]);
    for (size_t i = 0; i < bodies->queue.count; i++)
        bodies->queue.items[i]->search = bodies->queue.items[i]->body->searches = 0;
}
