/* Ranks the proposed trades, and makes those that outrank every other on all their cells. Each arrival is listed
 * under its chunk, so that the threads can do both a chunk at a time. */
#include "fields/levelling/levelling.h"
#include "shapes/terrain.h"

/* At this head, in cells, a trade is certain. */
enum { FULL_HEAD = 32 };

int32_t hex_trade_chance(int64_t head, int32_t pace) {
    int64_t root = hex_square_root(HEX_MIN(head / FULL_HEAD, HEX_ONE) * HEX_ONE);
    return (int32_t)HEX_MAX(root * pace / HEX_ONE, 1);
}

bool hex_is_lucky(const hex_market *market, hex_point at, int32_t chance) {
    return hex_mix(~market->key, hex_place_number(at)) >> 48 < (uint64_t)chance;
}

/* Arrivals move as their arrays grow, so the lists go by numbers: the market's, above 1 + the index. */
static hex_arrival *arrivals_with(const hex_leveller *leveller, uint64_t number) {
    return leveller->markets[number >> 32].arrivals.items;
}

static hex_arrival *arrival_of(const hex_leveller *leveller, uint64_t number) {
    return arrivals_with(leveller, number) + (uint32_t)number - 1;
}

static atomic_bool *loss_of(const hex_leveller *leveller, uint64_t number) {
    return &arrivals_with(leveller, number)[arrival_of(leveller, number)->trade].lost;
}

#define FOR_ARRIVALS(number, leveller, chunk)                                            \
    for (uint64_t number = /* NOLINT(bugprone-macro-parentheses): a name */              \
         atomic_load_explicit(&(leveller)->first_arrivals[chunk], memory_order_relaxed); \
         number; (number) = arrival_of(leveller, number)->next)

void hex_propose(hex_market *market) {
    hex_leveller *leveller = market->leveller;
    const hex_world *world = market->fields->world;
    const hex_stop *stops = market->stops.items;
    const size_t count = market->stops.count, trade = market->arrivals.count;
    uint64_t rank = market->key;
    for (size_t i = 0; i < count; i++) rank = hex_mix(rank, hex_place_number(stops[i].at));
    for (size_t i = 0; i < count; i++) {
        hex_cell cell = hex_world_get(world, stops[i ? i - 1 : count - 1].at);
        cell.direction = hex_is_liquid(market->fields->bodies->fluids[cell.block]) ? stops[i].direction : HEX_STILL;
        const int32_t chunk = hex_grid_chunk_of(&world->grid, stops[i].at);
        const uint64_t number = (uint64_t)(market - leveller->markets) << 32 | (trade + i + 1);
        const uint64_t next = atomic_exchange_explicit(&leveller->first_arrivals[chunk], number, memory_order_relaxed);
        *HEX_PUSH(market->arrivals) = (hex_arrival){
            rank, hex_cell_bits(cell), next, (uint32_t)trade, (uint16_t)hex_wrapped_index(stops[i].at), false};
        if (!next) hex_enrol(&leveller->destinations, chunk);
    }
    market->stops.count = 0;
}

static void rank_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    const int32_t chunk = leveller->destinations.chunks[item];
    hex_mask wanted = {{0}}, contested = {{0}};
    uint32_t any = 0;
    FOR_ARRIVALS (number, leveller, chunk) {
        const int index = arrival_of(leveller, number)->index, row = index / CHUNK_X;
        any |= contested.rows[row] |= wanted.rows[row] & 1U << index % CHUNK_X;
        wanted.rows[row] |= 1U << index % CHUNK_X;
    }
    if (!any) return;
    uint64_t *best = HEX_RESERVE(leveller->markets[worker].ranks, CHUNK_CELLS);
    for (int row = 0; row < CHUNK_ROWS; row++)
        FOR_BITS (x, contested.rows[row]) best[row * CHUNK_X + (int)x] = 0;
    FOR_ARRIVALS (number, leveller, chunk) {
        const hex_arrival *arrival = arrival_of(leveller, number);
        if (hex_mask_has(&contested, arrival->index))
            best[arrival->index] = HEX_MAX(best[arrival->index], arrival->rank);
    }
    FOR_ARRIVALS (number, leveller, chunk) {
        const hex_arrival *arrival = arrival_of(leveller, number);
        if (!hex_mask_has(&contested, arrival->index)) continue;
        if (arrival->rank == best[arrival->index])
            best[arrival->index]++; /* so that even a tie has one winner */
        else
            atomic_store_explicit(loss_of(leveller, number), true, memory_order_relaxed);
    }
}

static void arrival_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_leveller *leveller = context;
    hex_world *world = leveller->fields->world;
    const int32_t chunk = leveller->destinations.chunks[item];
    hex_patch *patch = memset(&leveller->patches.items[item], 0, sizeof *patch);
    hex_chunk *cells = NULL;
    FOR_ARRIVALS (number, leveller, chunk) {
        if (atomic_load_explicit(loss_of(leveller, number), memory_order_relaxed)) continue;
        const hex_arrival *arrival = arrival_of(leveller, number);
        if (!cells) cells = hex_world_open_chunk(world, chunk);
        hex_chunk_set(cells, arrival->index, arrival->cell);
        patch->cells.rows[arrival->index / CHUNK_X] |= 1U << arrival->index % CHUNK_X;
    }
    atomic_store_explicit(&leveller->first_arrivals[chunk], 0, memory_order_relaxed);
    if (!cells) return;
    patch->near = hex_mask_spill(&patch->cells, 1);
    hex_wake_layers(leveller->fields, chunk, &patch->cells, patch->near);
}

void hex_make_trades(hex_leveller *leveller) {
    hex_fields *fields = leveller->fields;
    const size_t count = hex_take_roll(&leveller->destinations);
    if (!count) return;
    const hex_patch *patches = HEX_RESERVE(leveller->patches, count);
    hex_pool_run(fields->pool, count, rank_job, leveller);
    hex_pool_run(fields->pool, count, arrival_job, leveller);
    for (size_t i = 0; i < count; i++) {
        const int32_t chunk = leveller->destinations.chunks[i];
        if (!patches[i].near) continue;
        hex_world_note_change(fields->world, chunk, patches[i].near);
        hex_bodies_note(fields->bodies, chunk, BOTH_PHASES);
        fields->wake(fields->context, chunk, &patches[i].cells);
    }
    for (int i = 0; i < leveller->market_count; i++) leveller->markets[i].arrivals.count = 0;
}
