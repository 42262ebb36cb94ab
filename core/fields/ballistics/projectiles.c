/* Steps the cells that fly upward or aslant, one by one. Their order is drawn, so it favours no direction. */
#include "fields/ballistics/ballistics.h"

static uint64_t rank_at(const hex_ballistics *all, hex_point at) {
    return hex_mix(hex_stream_bits(all->stream), hex_place_number(at));
}

static int by_rank(const void *one, const void *other) {
    const hex_projectile *a = one, *b = other;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    const uint64_t first = hex_place_number(a->start), second = hex_place_number(b->start);
    return (first > second) - (first < second);
}

static hex_make_way fly_first;

static void fly_once(hex_ballistics *all, hex_projectile *projectile, int depth) {
    if (projectile->has_flown) return;
    projectile->has_flown = true;
    hex_fly(all, projectile->start, fly_first, depth);
}

static void fly_first(hex_ballistics *all, hex_point at, int depth) {
    enum { LONGEST_QUEUE = 128 }; /* which bounds the recursion */
    if (depth > LONGEST_QUEUE) return;
    const hex_projectile key = {.rank = rank_at(all, at), .start = at};
    hex_projectile *found = bsearch(&key, all->projectiles.items, all->projectiles.count, sizeof key, by_rank);
    if (found) fly_once(all, found, depth);
}

void hex_fly_projectiles(hex_ballistics *all) {
    for (size_t i = 0; i < all->stacks.count; i++) {
        const hex_projectiles *found = &all->stacks.items[i].found;
        for (size_t k = 0; k < found->count; k++)
            *HEX_PUSH(all->projectiles) =
                (hex_projectile){.rank = rank_at(all, found->items[k].start), .start = found->items[k].start};
    }
    if (!all->projectiles.count) return;
    qsort(all->projectiles.items, all->projectiles.count, sizeof *all->projectiles.items, by_rank);
    for (size_t i = 0; i < all->projectiles.count; i++) fly_once(all, &all->projectiles.items[i], 0);
    all->projectiles.count = 0;
}
