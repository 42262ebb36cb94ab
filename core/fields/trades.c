/* Ranks the proposed trades, and makes those that outrank every other on all their cells. */
#include "fields/levelling.h"
#include "world/terrain.h"

/* At this head, in cells, a trade is certain. */
enum { FULL_HEAD = 32 };

int32_t hex_trade_chance(int64_t head, int32_t pace) {
    int64_t root = hex_square_root(HEX_MIN(head / FULL_HEAD, HEX_ONE) * HEX_ONE);
    return (int32_t)HEX_MAX(root * pace / HEX_ONE, 1);
}

bool hex_is_lucky(const hex_market *market, hex_point at, int32_t chance) {
    return hex_mix(~market->key, hex_place_number(at)) >> 48 < (uint64_t)chance;
}

void hex_propose(hex_market *market) {
    hex_trade trade = {market->key, market->proposed, (uint32_t)market->stops.count - market->proposed};
    for (; market->proposed < market->stops.count; market->proposed++)
        trade.rank = hex_mix(trade.rank, hex_place_number(market->stops.items[market->proposed].at));
    *HEX_PUSH(market->trades) = trade;
}

static hex_claim *claim_on(const hex_leveller *leveller, hex_point at) {
    const uint64_t place = hex_place_number(at);
    const size_t last = leveller->claims.count - 1;
    size_t slot = place * 0x9e3779b97f4a7c15U >> 32 & last;
    while (leveller->claims.items[slot].trade && leveller->claims.items[slot].place != place) slot = (slot + 1) & last;
    leveller->claims.items[slot].place = place;
    return &leveller->claims.items[slot];
}

static void stake_claims(hex_leveller *leveller) {
    size_t stops = 0, slots = 1;
    for (int i = 0; i < leveller->market_count; i++) stops += leveller->markets[i].stops.count;
    while (slots < 2 * stops) slots *= 2;
    leveller->claims.count = 0;
    memset(HEX_RESERVE(leveller->claims, slots), 0, slots * sizeof *leveller->claims.items);
    leveller->claims.count = slots;
    for (const hex_market *market = leveller->markets; market < leveller->markets + leveller->market_count; market++)
        for (size_t i = 0; i < market->trades.count; i++) {
            const hex_trade *trade = &market->trades.items[i];
            for (uint32_t stop = trade->first; stop < trade->first + trade->count; stop++) {
                hex_claim *claim = claim_on(leveller, market->stops.items[stop].at);
                if (!claim->trade || claim->trade->rank < trade->rank) claim->trade = trade;
            }
        }
}

/* Returns what was there. */
static hex_cell arrive(hex_leveller *leveller, hex_stop stop, hex_cell cell) {
    hex_world *world = leveller->fields->world;
    const int32_t chunk = hex_grid_chunk_of(&world->grid, stop.at);
    const int index = hex_wrapped_index(stop.at);
    const hex_cell old = hex_cell_from_bits(hex_chunk_get(hex_world_chunk(world, chunk), index));
    cell.direction = hex_is_liquid(leveller->fields->bodies->fluids[cell.block]) ? stop.direction : HEX_STILL;
    hex_chunk_set(hex_world_open_chunk(world, chunk), index, hex_cell_bits(cell));
    if (!leveller->patch_of[chunk]) {
        *HEX_PUSH(leveller->patches) = (hex_patch){.chunk = chunk};
        leveller->patch_of[chunk] = (uint32_t)leveller->patches.count;
    }
    leveller->patches.items[leveller->patch_of[chunk] - 1].cells.rows[index / CHUNK_X] |= 1U << index % CHUNK_X;
    return old;
}

static void make_trade(hex_leveller *leveller, const hex_trade *trade, const hex_stop *stops) {
    for (uint32_t i = 0; i < trade->count; i++)
        if (claim_on(leveller, stops[i].at)->trade != trade) return;
    hex_cell moving = hex_world_get(leveller->fields->world, stops[trade->count - 1].at);
    for (uint32_t i = 0; i < trade->count; i++) moving = arrive(leveller, stops[i], moving);
}

static void report_patch(hex_fields *fields, const hex_patch *patch) {
    int32_t around[AROUND];
    const uint32_t near = hex_mask_spill(&patch->cells, 1);
    hex_grid_around(&fields->world->grid, patch->chunk, around);
    hex_world_note_change(fields->world, patch->chunk, near);
    hex_bodies_note(fields->bodies, patch->chunk);
    hex_wake_layers(fields, around, &patch->cells, near);
    fields->wake(fields->context, patch->chunk, &patch->cells);
}

void hex_make_trades(hex_leveller *leveller) {
    stake_claims(leveller);
    for (const hex_market *market = leveller->markets; market < leveller->markets + leveller->market_count; market++)
        for (size_t i = 0; i < market->trades.count; i++)
            make_trade(leveller, &market->trades.items[i], market->stops.items + market->trades.items[i].first);
    for (size_t i = 0; i < leveller->patches.count; i++) {
        report_patch(leveller->fields, &leveller->patches.items[i]);
        leveller->patch_of[leveller->patches.items[i].chunk] = 0;
    }
    leveller->patches.count = 0;
}
