/* Resolves and commits a tick that has few writes, a call at a time and on one thread. The vector passes cost the same
 * for a row with one call as for a full one. */
#include "tick/vector/passes.h"

/* A place is a chunk's index times its cells, plus a cell's. */
_Static_assert(HEX_MAX_CHUNKS < UINT32_MAX / CHUNK_CELLS, "a place and 1 more fit in 32 bits");

typedef struct caller {
    uint16_t cell, other_cell; /* the second, and its chunk, if it is an exchange */
    uint8_t other_chunk, intent;
    int8_t priority;
    bool outranked;
    int32_t chunk;
} caller;

typedef struct claim_table {
    hex_sim *sim;
    caller *end; /* for each active chunk in turn: its exchanges, and then its general calls */
    caller callers[HEX_SPARSE_WRITES];

    /* A hash table of the places that are claimed, each plus 1, with the caller that ranks highest there so far. */
    int slot_bits;
    uint32_t places[2 * HEX_SPARSE_WRITES];
    uint16_t leaders[2 * HEX_SPARSE_WRITES];
} claim_table;

static uint64_t rank_of(const hex_sim *sim, const caller *call) {
    const hex_point origin = sim->activities[call->chunk]->origin, local = hex_cell_place(call->cell);
    const hex_point at = {origin.x + local.x, origin.y + local.y, origin.z + local.z};
    return hex_rank(&sim->ranks, call->priority, at);
}

/* Only the calls that meet on a cell need a rank. */
__attribute__((noinline)) static void contend(claim_table *all, uint32_t slot, caller *own) {
    caller *leader = &all->callers[all->leaders[slot]];
    if (leader == own) return;
    const bool leads = rank_of(all->sim, own) > rank_of(all->sim, leader);
    (leads ? leader : own)->outranked = true;
    all->leaders[slot] = (uint16_t)((leads ? own : leader) - all->callers);
}

HEX_INLINE void claim(claim_table *all, caller *own, int32_t chunk, uint32_t cell) {
    const uint32_t key = (uint32_t)chunk * CHUNK_CELLS + cell + 1;
    uint32_t slot = key * 0x9e3779b1U >> (32 - all->slot_bits);
    for (; all->places[slot]; slot = (slot + 1) & ((1U << all->slot_bits) - 1)) {
        if (all->places[slot] != key) continue;
        contend(all, slot, own);
        return;
    }
    all->places[slot] = key;
    all->leaders[slot] = (uint16_t)(own - all->callers);
}

/* A put counts as an exchange of its cell with itself. */
HEX_INLINE void enter_exchange(claim_table *all, const hex_activity *home, int cell) {
    /* This table and the shifts are quicker here than hex_point_plus and hex_around_of. */
    static const int8_t steps[2][INTENT_DIRECTION + 1][4] = {
        {{0}, {1, 0, 0}, {0, 0, 1}, {-1, 0, 1}, {-1, 0, 0}, {-1, 0, -1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}},
        {{0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {1, 0, -1}, {0, 1, 0}, {0, -1, 0}}};
    const hex_point from = hex_cell_place(cell);
    const int8_t *step = steps[from.z & 1][home->intents[cell] & INTENT_DIRECTION];
    const hex_point to = {from.x + step[0], from.y + step[1], from.z + step[2]};
    const int chunk =
        hex_around(to.x >> __builtin_ctz(CHUNK_X), to.y >> __builtin_ctz(CHUNK_Y), to.z >> __builtin_ctz(CHUNK_Z));
    const int other_cell = hex_wrapped_index(to);
    caller *own = all->end++;
    *own = (caller){.cell = (uint16_t)cell,
                    .other_cell = (uint16_t)other_cell,
                    .other_chunk = (uint8_t)chunk,
                    .intent = home->intents[cell],
                    .priority = hex_priority_at(home, cell),
                    .chunk = home->index};
    claim(all, own, home->index, (uint32_t)cell);
    claim(all, own, home->around[chunk], (uint32_t)other_cell);
}

static void enter_exchanges(claim_table *all, const hex_activity *home) {
    uint16_t rows[CHUNK_Y];
    FOR_BITS (y, ISA(hex_rows_of)(&home->claims, rows) >> HALO)
        FOR_BITS (z, rows[y]) {
            const int first = hex_cell_index(0, (int)y, (int)z);
            uint32_t general = 0;
            FOR_LANES (x) general |= to_bits(load(home->intents + first + x) >= INTENT_GENERAL) << x;
            FOR_BITS (x, home->claims.rows[first / CHUNK_X] & ~general) enter_exchange(all, home, first + (int)x);
        }
}

static void enter_general(claim_table *all, const hex_activity *home) {
    for (size_t i = 0; i < home->calls.count; i++) {
        const hex_general_call *call = &home->calls.items[i];
        caller *own = all->end++;
        *own = (caller){.cell = call->cell, .priority = call->priority, .chunk = home->index};
        const hex_write *writes = home->writes.items + call->first_write;
        for (const hex_write *write = writes; write < writes + call->write_count; write++)
            if (write->chunk != WRITE_COUNTS) claim(all, own, home->around[write->chunk], write->index);
    }
}

/* Once the calls are entered, a chunk's mask of claims is free to hold the cells with new blocks. */
static void store_in(hex_sim *sim, int32_t chunk, uint32_t cell, uint64_t value) {
    hex_activity *home = sim->activities[chunk];
    hex_store_write(home, hex_world_open_chunk(sim->world, chunk), cell, value, &home->claims);
}

static uint64_t with_direction(uint64_t cell, uint64_t direction) {
    return (cell & ~((uint64_t)UINT8_MAX << 8 * HEX_PLANE_DIRECTION)) | direction << 8 * HEX_PLANE_DIRECTION;
}

static void exchange_whole_cells(hex_sim *sim, const hex_activity *home, const caller *call) {
    const int32_t other_chunk = home->around[call->other_chunk];
    uint64_t mover = hex_chunk_get(hex_world_chunk(sim->world, home->index), call->cell);
    uint64_t displaced = hex_chunk_get(hex_world_chunk(sim->world, other_chunk), call->other_cell);
    if (call->intent & INTENT_SWAP) {
        mover = with_direction(mover, call->intent & INTENT_DIRECTION);
        displaced = with_direction(displaced, HEX_STILL);
    }
    store_in(sim, home->index, call->cell, displaced);
    store_in(sim, other_chunk, call->other_cell, mover);
}

/* Within a chunk only the planes that are stored can differ. That of directions must be one. */
HEX_INLINE void exchange_bytes(hex_activity *home, const hex_chunk *chunk, caller call) {
    const size_t own = call.cell, other = call.other_cell;
    uint32_t differing = 0;
#pragma GCC unroll 8
    for (int plane = 0; plane < CELL_PLANES; plane++) {
        uint8_t *bytes = chunk->planes[plane];
        if (plane == HEX_PLANE_DIRECTION || !bytes) continue;
        const uint8_t mover = bytes[own], displaced = bytes[other];
        bytes[own] = displaced;
        bytes[other] = mover;
        differing |= (uint32_t)(mover != displaced) << plane;
    }
    uint8_t *directions = chunk->planes[HEX_PLANE_DIRECTION];
    const uint8_t mover = call.intent & INTENT_SWAP ? call.intent & INTENT_DIRECTION : directions[own];
    const uint8_t displaced = call.intent & INTENT_SWAP ? HEX_STILL : directions[other];
    const uint32_t turned = directions[own] != displaced, other_turned = directions[other] != mover;
    directions[own] = displaced;
    directions[other] = mover;

    const uint32_t new_blocks = (differing & (1U << HEX_PLANE_BLOCK | 1U << HEX_PLANE_BLOCK_HIGH)) != 0;
    home->replaced |= differing | (turned | other_turned) << HEX_PLANE_DIRECTION;
    home->changed.rows[own / CHUNK_X] |= (uint32_t)((differing | turned) != 0) << own % CHUNK_X;
    home->changed.rows[other / CHUNK_X] |= (uint32_t)((differing | other_turned) != 0) << other % CHUNK_X;
    home->claims.rows[own / CHUNK_X] |= new_blocks << own % CHUNK_X;
    home->claims.rows[other / CHUNK_X] |= new_blocks << other % CHUNK_X;
}

static void commit_general(hex_sim *sim, const hex_activity *home, const hex_general_call *call) {
    const hex_write *writes = home->writes.items + call->first_write;
    for (const hex_write *write = writes; write < writes + call->write_count; write++) {
        if (write->chunk == WRITE_COUNTS) {
            sim->workers->counts[write->index] += (int64_t)write->value;
            continue;
        }
        const int32_t chunk = home->around[write->chunk];
        if (write->throws)
            hex_store_throw(sim->activities[chunk], hex_world_open_chunk(sim->world, chunk), write);
        else
            store_in(sim, chunk, write->index, write->value);
    }
}

/* `calls` are the chunk's. */
static void commit_calls(hex_sim *sim, hex_activity *home, const caller *calls) {
    const size_t exchanges = home->call_count - home->calls.count;
    const hex_chunk *chunk = hex_world_open_chunk(sim->world, home->index);
    uint64_t commits = 0;
    for (size_t i = 0; i < home->call_count; i++) {
        if (calls[i].outranked) continue;
        commits++;
        if (i >= exchanges)
            commit_general(sim, home, &home->calls.items[i - exchanges]);
        else if (calls[i].intent == INTENT_PUT)
            store_in(sim, home->index, calls[i].cell,
                     hex_chunk_get(chunk, calls[i].cell) ^ hex_delta_at(home, calls[i].cell));
        else if (calls[i].other_chunk == AROUND_SELF && chunk->planes[HEX_PLANE_DIRECTION])
            exchange_bytes(home, chunk, calls[i]);
        else
            exchange_whole_cells(sim, home, &calls[i]);
    }
    sim->workers->commits += commits;
}

void ISA(hex_commit_sparse)(hex_sim *sim, size_t writes) {
    claim_table all;
    all.sim = sim;
    all.end = all.callers;
    all.slot_bits = HEX_MIN(34 - __builtin_clz((uint32_t)writes | 1), __builtin_ctz(HEX_COUNT(all.places)));
    memset(all.places, 0, sizeof *all.places << all.slot_bits);
    for (size_t i = 0; i < sim->active.count; i++) {
        hex_activity *home = sim->activities[sim->active.items[i]];
        if (home->call_count > home->calls.count) enter_exchanges(&all, home);
        enter_general(&all, home);
        if (!(hex_marks_of(sim, home->index) & MARK_CLAIMED)) continue;
        home->changed = (hex_mask){0};
        home->claims = (hex_mask){0};
        home->replaced = 0;
    }
    for (const caller *calls = all.callers; calls < all.end; calls += sim->activities[calls->chunk]->call_count)
        commit_calls(sim, sim->activities[calls->chunk], calls);
    for (size_t i = 0; i < sim->claimed.count; i++) {
        hex_visit visit;
        visit.sim = sim;
        visit.worker = sim->workers;
        visit.self = sim->activities[sim->claimed.items[i]];
        if (visit.self->replaced) hex_mark_changes(&visit, &visit.self->claims);
    }
}
