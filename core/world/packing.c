/* Packs the chunks that nobody has asked for lately, and unpacks one for whichever thread asks first. */
#include <sched.h>

#include "base/memory.h"
#include "world/parallel_for.h"

enum { TRIM_AFTER = 1024 };

void hex_packing_init(hex_packing *packing, int32_t chunk_count) {
    const size_t count = (size_t)chunk_count;
    *packing = (hex_packing){.states = hex_new(count, sizeof *packing->states),
                             .varied = hex_new(count, sizeof *packing->varied),
                             .forms = hex_new(count, sizeof(hex_packed *)),
                             .queue = hex_new(count, sizeof *packing->queue)};
}

void hex_packing_finish(hex_packing *packing, int32_t chunk_count) {
    for (int32_t index = 0; index < chunk_count; index++) hex_packed_release(packing->forms[index]);
    free((void *)packing->states);
    free(packing->varied);
    free((void *)packing->forms);
    free(packing->queue);
}

static uint8_t state_of(const hex_world *world, int32_t index) {
    return atomic_load_explicit(&world->packing->states[index], memory_order_acquire);
}

static void set_state(const hex_world *world, int32_t index, hex_chunk_state state) {
    atomic_store_explicit(&world->packing->states[index], (uint8_t)state, memory_order_release);
}

static void enqueue(const hex_world *world, int32_t index) {
    const size_t place = atomic_fetch_add_explicit(&world->packing->back, 1, memory_order_relaxed);
    world->packing->queue[place % (size_t)world->grid.count] = index;
}

/* The chunk's packed form, which is the caller's alone until it sets the state; or null if the chunk has none. */
static hex_packed *seize(const hex_world *world, int32_t index) {
    for (uint8_t state = 0; (state = state_of(world, index)) >= HEX_PACKED; sched_yield())
        if (state == HEX_PACKED && atomic_compare_exchange_strong(&world->packing->states[index], &state, HEX_BUSY))
            return world->packing->forms[index];
    return NULL;
}

void hex_world_use(const hex_world *world, int32_t index) {
    hex_packed *packed = seize(world, index);
    if (!packed) {
        if (atomic_exchange(&world->packing->states[index], HEX_USED) == HEX_BARE) enqueue(world, index);
        return;
    }
    /* Other threads may be reading `fill`, so that is left alone. */
    FOR_BITS (plane, packed->varied)
        hex_packed_read_plane(packed, (int)plane, world->chunks[index].planes[plane] = hex_plane_new());
    world->packing->forms[index] = NULL;
    set_state(world, index, HEX_USED);
    enqueue(world, index);
    hex_packed_release(packed);
}

/* A share in the chunk's packed form, or null if it has none. */
static hex_packed *borrow(const hex_world *world, int32_t index) {
    hex_packed *packed = seize(world, index);
    if (!packed) return NULL;
    hex_packed_share(packed);
    set_state(world, index, HEX_PACKED);
    return packed;
}

const hex_chunk *hex_world_peek(const hex_world *world, int32_t index, hex_peek *room) {
    if (index < 0) return &world->outside;
    hex_packed *packed = borrow(world, index);
    const hex_chunk *chunk = packed ? hex_packed_peek(packed, room) : &world->chunks[index];
    hex_packed_release(packed);
    return chunk;
}

hex_packed *hex_world_copy_chunk(const hex_world *world, int32_t index) {
    hex_packed *packed = borrow(world, index);
    return packed ? packed : hex_pack(&world->chunks[index], false);
}

typedef struct copying {
    const hex_world *world;
    hex_placed_chunk *chunks;
} copying;

static void copy_job(void *context, size_t item, int worker) {
    (void)worker;
    const copying *job = context;
    job->chunks[item].cells = hex_world_copy_chunk(job->world, job->chunks[item].index);
}

void hex_world_copy_chunks(const hex_world *world, hex_placed_chunk *chunks, size_t count) {
    hex_parallel_for(world, count, copy_job, &(copying){world, chunks});
}

bool hex_world_may_hold(const hex_world *world, int32_t index, int32_t block) {
    const int only = hex_world_only_byte(world, index, HEX_PLANE_BLOCK);
    if (only >= 0) return only == (block & 255);
    uint8_t room[CHUNK_CELLS];
    hex_packed *packed = borrow(world, index);
    if (packed) hex_packed_read_plane(packed, HEX_PLANE_BLOCK, room);
    const uint8_t *low = packed ? room : world->chunks[index].planes[HEX_PLANE_BLOCK];
    hex_packed_release(packed);
    return memchr(low, block & 255, CHUNK_CELLS) != NULL;
}

void hex_world_settle(hex_world *world, int32_t index) {
    if (state_of(world, index) < HEX_PACKED) hex_chunk_compact(&world->chunks[index]);
}

typedef struct batch {
    hex_world *world;
    HEX_ARRAY(int32_t) chunks;
} batch;

static void pack_job(void *context, size_t item, int worker) {
    (void)worker;
    const batch *job = context;
    const int32_t index = job->chunks.items[item];
    hex_chunk *chunk = &job->world->chunks[index];
    hex_chunk_compact(chunk);
    if (hex_chunk_is_uniform(chunk)) {
        set_state(job->world, index, HEX_BARE);
        return;
    }
    hex_packed *packed = job->world->packing->forms[index] = hex_pack(chunk, true);
    job->world->packing->varied[index] = packed->varied;
    hex_chunk_fill(chunk, 0);
    memcpy(chunk->fill, packed->fill, sizeof chunk->fill);
    set_state(job->world, index, HEX_PACKED);
}

static size_t queue_length(const hex_packing *packing) {
    return atomic_load_explicit(&packing->back, memory_order_relaxed) - packing->front;
}

/* Unless `ruthless`, a chunk that was used goes to the back instead. */
static void take_turns(hex_world *world, hex_pool *pool, size_t turns, bool ruthless) {
    hex_packing *packing = world->packing;
    batch job = {.world = world};
    for (; turns; turns--) {
        const int32_t index = packing->queue[packing->front++ % (size_t)world->grid.count];
        if (ruthless || state_of(world, index) == HEX_IDLE) {
            *HEX_PUSH(job.chunks) = index;
        } else {
            set_state(world, index, HEX_IDLE);
            enqueue(world, index);
        }
    }
    if (pool && job.chunks.count)
        hex_pool_run(pool, job.chunks.count, pack_job, &job);
    else
        hex_parallel_for(world, job.chunks.count, pack_job, &job);
    free(job.chunks.items);
    packing->untrimmed += job.chunks.count;
}

/* It takes some milliseconds, so it waits until a good part of what was unpacked is packed. */
static void trim(hex_packing *packing) {
    if (packing->untrimmed < HEX_MAX(TRIM_AFTER, queue_length(packing))) return;
    packing->untrimmed = 0;
    hex_planes_trim();
    hex_trim_heap();
}

void hex_world_pack_all(hex_world *world, hex_pool *pool) {
    take_turns(world, pool, queue_length(world->packing), true);
}

void hex_world_pack_as_filled(hex_world *world, int32_t index) {
    if (index % HEX_NEVER_PACKED == HEX_NEVER_PACKED - 1) hex_world_pack_all(world, NULL);
}

void hex_world_tidy(hex_world *world, hex_pool *pool, bool at_rest) {
    hex_packing *packing = world->packing;
    const size_t length = queue_length(packing);
    if (length <= HEX_NEVER_PACKED) return;
    if (packing->round_ticks++ % HEX_IDLE_TICKS == 0) packing->round_length = length;
    packing->credit += packing->round_length;
    take_turns(world, pool, at_rest ? length : HEX_MIN(packing->credit / HEX_IDLE_TICKS, length), at_rest);
    packing->credit %= HEX_IDLE_TICKS;
    if (at_rest) packing->round_ticks = 0;
    trim(packing);
}
