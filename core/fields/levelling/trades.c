/* Ranks the proposed trades, and makes those that outrank every other on all their cells. Each write is listed
 * under its chunk, so that the threads can do both a chunk at a time. */
#include "base/square_root.h"
#include "fields/levelling/levelling.h"

/* At this head, in cells, a trade is certain. */
enum { FULL_HEAD = 32 };

int32_t hex_trade_chance(int64_t head, int32_t rate) {
    int64_t root = hex_square_root(HEX_MIN(head / FULL_HEAD, HEX_ONE) * HEX_ONE);
    return (int32_t)HEX_MAX(root * rate / HEX_ONE, 1);
}

bool hex_is_lucky(const hex_level_scratch *scratch, hex_point at, int32_t chance) {
    return hex_mix(~scratch->key, hex_place_number(at)) >> 48 < (uint64_t)chance;
}

/* Writes move as their arrays grow, so the lists go by numbers: the scratch's, above 1 + the index. */
static hex_trade_write *writes_with(const hex_leveller *leveller, uint64_t number) {
    return leveller->scratches[number >> 32].writes.items;
}

static hex_trade_write *write_of(const hex_leveller *leveller, uint64_t number) {
    return writes_with(leveller, number) + (uint32_t)number - 1;
}

static atomic_bool *loss_of(const hex_leveller *leveller, uint64_t number) {
    return &writes_with(leveller, number)[write_of(leveller, number)->trade].lost;
}

#define FOR_WRITES(number, leveller, chunk)                                            \
    for (uint64_t number = /* NOLINT(bugprone-macro-parentheses): a name */            \
         atomic_load_explicit(&(leveller)->first_writes[chunk], memory_order_relaxed); \
         number; (number) = write_of(leveller, number)->next)

static void arrive(const hex_components *components, hex_cell *cell, hex_waypoint waypoint) {
    const bool flows = components->flows[cell->block];
    const bool moves = flows ? waypoint.speed : hex_is_liquid(components->fluids[cell->block]);
    cell->direction = moves ? waypoint.direction : HEX_STILL;
    if (flows) cell->stress = (int8_t)waypoint.speed;
}

void hex_propose(hex_level_scratch *scratch) {
    hex_leveller *leveller = scratch->leveller;
    const hex_world *world = scratch->fields->world;
    const hex_waypoint *waypoints = scratch->waypoints.items;
    const size_t count = scratch->waypoints.count, trade = scratch->writes.count;
    uint64_t rank = scratch->key;
    for (size_t i = 0; i < count; i++) rank = hex_mix(rank, hex_place_number(waypoints[i].at));
    for (size_t i = 0; i < count; i++) {
        hex_cell cell = hex_world_get(world, waypoints[i ? i - 1 : count - 1].at);
        arrive(scratch->components, &cell, waypoints[i]);
        const int32_t chunk = hex_grid_chunk_of(&world->grid, waypoints[i].at);
        const uint64_t number = (uint64_t)(scratch - leveller->scratches) << 32 | (trade + i + 1);
        const uint64_t next = atomic_exchange_explicit(&leveller->first_writes[chunk], number, memory_order_relaxed);
        *HEX_PUSH(scratch->writes) = (hex_trade_write){rank,
                                                       hex_cell_bits(cell),
                                                       next,
                                                       (uint32_t)trade,
                                                       (uint16_t)hex_wrapped_index(waypoints[i].at),
                                                       waypoints[i].fills,
                                                       false};
        if (!next) hex_worklist_add(&leveller->destinations, chunk);
    }
    scratch->waypoints.count = 0;
}

static void rank_job(void *context, size_t item, int worker) {
    hex_leveller *leveller = context;
    const int32_t chunk = leveller->destinations.chunks[item];
    hex_mask wanted = {{0}}, contested = {{0}};
    uint32_t any = 0;
    FOR_WRITES(number, leveller, chunk) {
        const int index = write_of(leveller, number)->index, row = index / CHUNK_X;
        any |= contested.rows[row] |= wanted.rows[row] & 1U << index % CHUNK_X;
        wanted.rows[row] |= 1U << index % CHUNK_X;
    }
    if (!any) return;
    uint64_t *best = HEX_RESERVE(leveller->scratches[worker].ranks, CHUNK_CELLS);
    for (int row = 0; row < CHUNK_ROWS; row++)
        FOR_BITS (x, contested.rows[row]) best[row * CHUNK_X + (int)x] = 0;
    FOR_WRITES(number, leveller, chunk) {
        const hex_trade_write *write = write_of(leveller, number);
        if (hex_mask_has(&contested, write->index)) best[write->index] = HEX_MAX(best[write->index], write->rank);
    }
    FOR_WRITES(number, leveller, chunk) {
        const hex_trade_write *write = write_of(leveller, number);
        if (!hex_mask_has(&contested, write->index)) continue;
        if (write->rank == best[write->index])
            best[write->index]++; /* so that even a tie has one winner */
        else
            atomic_store_explicit(loss_of(leveller, number), true, memory_order_relaxed);
    }
}

static void write_job(void *context, size_t item, int worker) {
    (void)worker;
    hex_leveller *leveller = context;
    hex_world *world = leveller->fields->world;
    const int32_t chunk = leveller->destinations.chunks[item];
    hex_traded_cells *traded = memset(&leveller->traded_cells.items[item], 0, sizeof *traded);
    hex_chunk *cells = NULL;
    FOR_WRITES(number, leveller, chunk) {
        if (atomic_load_explicit(loss_of(leveller, number), memory_order_relaxed)) continue;
        const hex_trade_write *write = write_of(leveller, number);
        if (!cells) cells = hex_world_open_chunk(world, chunk);
        hex_chunk_set(cells, write->index, write->cell);
        for (int plane = HEX_PLANE_LIQUID; write->fills && plane <= HEX_PLANE_OWED_1; plane++)
            if (hex_chunk_byte(cells, plane, write->index)) hex_chunk_open_plane(cells, plane)[write->index] = 0;
        traded->cells.rows[write->index / CHUNK_X] |= 1U << write->index % CHUNK_X;
    }
    atomic_store_explicit(&leveller->first_writes[chunk], 0, memory_order_relaxed);
    if (cells) traded->near = hex_mask_spill(&traded->cells, 1);
}

void hex_make_trades(hex_leveller *leveller, hex_chunk_changes *changes) {
    const hex_fields *fields = leveller->fields;
    const size_t count = hex_worklist_take(&leveller->destinations);
    if (!count) return;
    const hex_traded_cells *traded_cells = HEX_RESERVE(leveller->traded_cells, count);
    hex_pool_run(fields->pool, count, rank_job, leveller);
    hex_pool_run(fields->pool, count, write_job, leveller);
    for (size_t i = 0; i < count; i++) {
        const int32_t chunk = leveller->destinations.chunks[i];
        if (traded_cells[i].near)
            *HEX_PUSH(*changes) = (hex_chunk_change){chunk, UINT32_MAX, traded_cells[i].near, &traded_cells[i].cells};
    }
    for (int i = 0; i < leveller->scratch_count; i++) leveller->scratches[i].writes.count = 0;
}
