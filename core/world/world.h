/* The world's cells and names, and which of its chunks have changed. */
#ifndef HEX_WORLD_WORLD_H
#define HEX_WORLD_WORLD_H

#include "grid/chunk.h"
#include "grid/dirty.h"
#include "world/agent.h"
#include "world/focus.h"
#include "world/packing.h"
#include "world/registry.h"

struct hex_pool;

typedef struct hex_tallies hex_tallies;

typedef struct hex_world {
    hex_grid grid;
    uint64_t seed, tick;
    hex_registry *registry; /* owned */
    hex_chunk *chunks;      /* some are packed: see hex_world_chunk */
    hex_packing *packing;   /* reading a chunk may change this, even in a world that is const */
    int threads;            /* the most that painting, a census or a copy of many chunks may use */
    hex_chunk outside;      /* stands for every chunk past the edge */
    hex_tallies *tallies;   /* the last census, or null */
    uint64_t *versions;     /* by chunk: the same version means the same cells */
    uint64_t last_version;
    hex_dirty dirty;     /* changes that are yet to be reported */
    hex_dirty edited;    /* changes from outside the tick, whose cells are yet to be woken */
    hex_dirty untallied; /* changes since the last census */
    hex_dirty watched;   /* changes that may alter a current that a rule has read; all zero until one has */
    hex_focus focus;
    hex_agents agents;
    int64_t counters[HEX_MAX_COUNTERS];
} hex_world;

/* A world of fresh air. It takes the registry. */
hex_world *hex_world_create(const hex_grid *grid, uint64_t seed, hex_registry *registry);
/* The same for a look at a few chunks: each is all zeros until it is cleared, which makes it fresh air. */
hex_world *hex_world_create_blank(const hex_grid *grid, uint64_t seed, hex_registry *registry);
void hex_world_clear_chunk(hex_world *world, int32_t index);
void hex_world_destroy(hex_world *world);
/* 0 is one for each core. */
void hex_world_set_threads(hex_world *world, int threads);
/* For a world that takes the place of another: every chunk is dirty, and has a version that the other never had. */
void hex_world_succeed(hex_world *world, const hex_world *old);

/* Any thread may reach chunks through the functions below. What they give holds until the world is next tidied. */

/* For the two that follow. */
void hex_world_use(const hex_world *world, int32_t index);

static inline hex_chunk_state hex_world_state(const hex_world *world, int32_t index) {
    return (hex_chunk_state)atomic_load_explicit(&world->packing->states[index], memory_order_acquire);
}

/* Unpacks the chunk if need be, and keeps it so for a while. `index` may be -1. */
static inline const hex_chunk *hex_world_chunk(const hex_world *world, int32_t index) {
    if (index < 0) return &world->outside;
    if (__builtin_expect(hex_world_state(world, index) > HEX_USED, 0)) hex_world_use(world, index);
    return &world->chunks[index];
}

/* The same for changing its cells. `index` is not -1. */
static inline hex_chunk *hex_world_open_chunk(hex_world *world, int32_t index) {
    if (__builtin_expect(hex_world_state(world, index) != HEX_USED, 0)) hex_world_use(world, index);
    return &world->chunks[index];
}

/* For one look, after which a packed chunk is still packed. `index` may be -1. */
const hex_chunk *hex_world_peek(const hex_world *world, int32_t index, hex_peek *room);

/* The byte that fills one plane of a chunk, or -1 if the plane is stored. It unpacks nothing. `index` may be -1. */
static inline int hex_world_only_byte(const hex_world *world, int32_t index, int plane) {
    if (index < 0) return world->outside.fill[plane];
    const bool varies = hex_world_state(world, index) >= HEX_PACKED ? world->packing->varied[index] >> plane & 1
                                                                    : world->chunks[index].planes[plane] != NULL;
    return varies ? -1 : world->chunks[index].fill[plane];
}

/* The planes for which that gives -1. `index` is not -1. */
static inline hex_plane_set hex_world_stored_planes(const hex_world *world, int32_t index) {
    return hex_world_state(world, index) >= HEX_PACKED ? world->packing->varied[index]
                                                       : hex_chunk_stored_planes(&world->chunks[index]);
}

/* The block that fills a chunk, or -1. */
int32_t hex_world_only_block(const hex_world *world, int32_t index);
/* True if the chunk has a cell of the block, and seldom otherwise. */
bool hex_world_may_hold(const hex_world *world, int32_t index, int32_t block);
/* For a chunk that has changed, and is now going to sleep. */
void hex_world_settle(hex_world *world, int32_t index);

/* A chunk's cells as they are now, for the caller to release. It costs nothing if the chunk is packed. */
hex_packed *hex_world_copy_chunk(const hex_world *world, int32_t index);

typedef struct hex_placed_chunk {
    int32_t index;
    hex_packed *cells;
} hex_placed_chunk;

/* Fills in the `cells` of each, in the same way. */
void hex_world_copy_chunks(const hex_world *world, hex_placed_chunk *chunks, size_t count);

/* Call it once a tick, while no other thread is in the world. It packs the chunks that have not been asked for in
 * HEX_IDLE_TICKS calls or more; `at_rest`, when no next call is sure to come, it does not wait. `pool` may be null. */
void hex_world_tidy(hex_world *world, struct hex_pool *pool, bool at_rest);
/* The same for every chunk, however few they are. */
void hex_world_pack_all(hex_world *world, struct hex_pool *pool);
/* Call it after each chunk of a world that is filled in order. It packs them as they come, since the world that this
 * one is to replace is still in memory. */
void hex_world_pack_as_filled(hex_world *world, int32_t index);

static inline hex_cell hex_world_get(const hex_world *world, hex_point at) {
    const int32_t index = hex_grid_holds(&world->grid, at) ? hex_grid_chunk_of(&world->grid, at) : -1;
    return hex_cell_from_bits(hex_chunk_get(hex_world_chunk(world, index), hex_wrapped_index(at)));
}

/* An edit of one cell, which must be in the world. */
void hex_world_set(hex_world *world, hex_point at, hex_cell cell);

/* An input: where time runs at its full rate. */
void hex_world_focus(hex_world *world, const hex_rings *rings, const hex_points *observers);

/* Records that a chunk's cells changed. `borders` is the set of chunks around that are next to a changed block. */
void hex_world_note_change(hex_world *world, int32_t chunk, uint32_t borders);
/* The same for a change from outside the tick. */
void hex_world_note_edit(hex_world *world, int32_t chunk, uint32_t borders);

#endif
