/* Lists the cells that one end of a link can take from the other at one height, and puts them in order.
 *
 * Only the edges of a level trade while it has any, so that fronts advance and fall back as a flood's do, and the
 * work follows the shores, not the surface. */
#include "fields/levelling.h"

static hex_point beside(hex_point at, int direction) { return hex_point_plus(at, hex_toward(direction)); }

static int opposite(int direction) {
    return direction >= HEX_TO_UP ? HEX_TO_UP + HEX_TO_DOWN - direction : (direction + 2) % HEX_SIDES + HEX_TO_SIDE;
}

/* A liquid takes no cell that falling would fill, and none that it would fall out of. */
static bool can_hold(const hex_bodies *bodies, const hex_link *link, hex_point at) {
    uint16_t below = hex_fluid_at(bodies, beside(at, HEX_TO_DOWN));
    if (below != WALL && bodies->weights[below] < bodies->weights[link->ends[HEAVY]->fluid]) return false;
    uint16_t above = hex_fluid_at(bodies, beside(at, HEX_TO_UP));
    return above == WALL || bodies->weights[above] <= bodies->weights[link->ends[LIGHT]->fluid];
}

static void gather_touch(hex_market *market, const hex_link *link, int given, hex_tier *tier, hex_point origin,
                         const hex_touch *touch) {
    const hex_fields *fields = market->fields;
    const bool own = touch->end == given;
    const uint8_t direction = (uint8_t)(own ? opposite(touch->direction) : touch->direction);
    FOR_BITS (x, touch->cells) {
        hex_point near = {origin.x + (int32_t)x, origin.y + touch->row / CHUNK_Z, origin.z + touch->row % CHUNK_Z};
        hex_point far = beside(near, touch->direction), at = own ? near : far;
        if (given == LIGHT && !can_hold(fields->bodies, link, at)) continue;
        tier->exists = true;
        if (market->probing) return;
        /* A cell that has just moved presses on nothing. */
        if (hex_is_busy(fields, at) || (given == LIGHT && hex_is_busy(fields, own ? far : near))) continue;
        *HEX_PUSH(market->offers) = (hex_offer){.x = (int16_t)at.x, .z = (int16_t)at.z, .direction = direction};
    }
}

static void gather_shelf(hex_market *market, const hex_link *link, int given, hex_tier *tier, int32_t key) {
    const hex_world *world = market->fields->world;
    FOR_NODES (node, hex_shelf_at(&link->contacts, key)) {
        const hex_contact *contact = OWNER(node, hex_contact, in_link);
        const hex_point origin = hex_grid_origin(&world->grid, contact->chunk);
        const uint32_t due = hex_focus_due_cells(&world->focus, origin, world->tick, 1);
        for (uint16_t next = contact->first_touch; next; next = contact->touches[next - 1].next) {
            const hex_touch *touch = &contact->touches[next - 1];
            bool put_off = !(touch->cells & due) && (given == LIGHT || touch->end == given);
            if (!put_off || !tier->exists) gather_touch(market, link, given, tier, origin, touch);
        }
        if (market->probing && tier->exists) return;
    }
}

hex_tier hex_gather_tier(hex_market *market, const hex_link *link, int given, int32_t height) {
    hex_tier tier = {.height = height, .first = market->offers.count};
    gather_shelf(market, link, given, &tier, hex_contact_key(height, false));
    tier.flat = !tier.exists;
    if (tier.flat) gather_shelf(market, link, given, &tier, hex_contact_key(height - (given == LIGHT), true));
    tier.end = market->offers.count;
    return tier;
}

hex_point hex_pick_from_tier(const hex_market *market, const hex_tier *tier) {
    hex_point best = {0};
    uint64_t least = UINT64_MAX;
    for (size_t i = tier->first; i < tier->end; i++) {
        hex_point at = hex_stop_of(market, tier, i).at;
        uint64_t draw = hex_mix(market->key, hex_place_number(at));
        if (draw <= least) best = at;
        least = HEX_MIN(least, draw);
    }
    return best;
}

/* Of the offers of one cell, the draw picks a direction too. */
static bool precedes(const hex_offer *a, const hex_offer *b) {
    if (a->order >> 8 != b->order >> 8) return a->order < b->order;
    if (a->z != b->z || a->x != b->x) return a->z != b->z ? a->z < b->z : a->x < b->x;
    return a->order < b->order;
}

static void merge_sort(hex_offer *offers, hex_offer *spare, size_t count) {
    hex_offer *from = offers, *to = spare;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t left = start, middle = HEX_MIN(start + width, count), right = middle,
                   end = HEX_MIN(middle + width, count);
            for (size_t at = start; at < end; at++)
                to[at] =
                    from[right == end || (left < middle && precedes(&from[left], &from[right])) ? left++ : right++];
        }
        hex_offer *done = to;
        to = from;
        from = done;
    }
    if (from != offers) memcpy(offers, from, count * sizeof *offers);
}

void hex_sort_tier(hex_market *market, hex_tier *tier, const hex_point *focus) {
    const size_t count = tier->end - tier->first;
    if (!count) return;
    hex_offer *offers = market->offers.items + tier->first;
    size_t best = 0, kept = 1;
    for (size_t i = 0; i < count; i++) {
        hex_point at = {offers[i].x, tier->height, offers[i].z};
        uint64_t draw = hex_mix(market->key, hex_place_number(at));
        uint64_t turn = (offers[i].direction + (draw >> 32) % HEX_SIDES) % HEX_SIDES;
        offers[i].order = (uint64_t)(focus ? hex_remoteness(at, *focus) : 0) << 32 | (draw & 0xffffff00) | turn;
        if (tier->flat && precedes(&offers[i], &offers[best])) best = i;
    }
    if (tier->flat) {
        offers[0] = offers[best];
    } else {
        merge_sort(offers, HEX_RESERVE(market->spare, count), count);
        for (size_t i = 1; i < count; i++)
            if (offers[i].x != offers[kept - 1].x || offers[i].z != offers[kept - 1].z) offers[kept++] = offers[i];
    }
    tier->end = tier->first + kept;
}
