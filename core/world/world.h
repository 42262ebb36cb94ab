/* The world's cells and names, and which of its chunks have changed. */
#ifndef HEX_WORLD_WORLD_H
#define HEX_WORLD_WORLD_H

#include "base/chunk.h"
#include "base/dirty.h"
#include "world/focus.h"
#include "world/registry.h"

typedef struct hex_tally hex_tally;

typedef struct hex_world {
    hex_grid grid;
    uint64_t seed, tick;
    hex_registry *registry; /* owned */
    hex_chunk *chunks;
    hex_chunk outside;   /* stands for every chunk past the edge */
    hex_tally **tallies; /* each chunk's share of the census, or null if it has changed since */
    uint64_t *versions;  /* by chunk: the same version means the same cells */
    uint64_t last_version;
    hex_dirty dirty;  /* changes that are yet to be reported */
    hex_dirty edited; /* changes from outside the tick, whose cells are yet to be woken */
    hex_focus focus;
    int64_t counters[HEX_MAX_COUNTERS];
} hex_world;

/* A world of fresh air. It takes the registry. */
hex_world *hex_world_create(const hex_grid *grid, uint64_t seed, hex_registry *registry);
/* The same for a look at a few chunks: each is all zeros until it is cleared, which makes it fresh air. */
hex_world *hex_world_create_blank(const hex_grid *grid, uint64_t seed, hex_registry *registry);
void hex_world_clear_chunk(hex_world *world, int32_t index);
void hex_world_destroy(hex_world *world);
/* For a world that takes the place of another: every chunk is dirty, and has a version that the other never had. */
void hex_world_succeed(hex_world *world, const hex_world *old);

/* `index` may be -1. */
static inline const hex_chunk *hex_world_chunk(const hex_world *world, int32_t index) {
    return index < 0 ? &world->outside : &world->chunks[index];
}

/* The same for changing its cells. `index` is not -1. */
static inline hex_chunk *hex_world_open_chunk(hex_world *world, int32_t index) { return &world->chunks[index]; }

/* The block that fills a chunk, or -1. */
int32_t hex_world_only_block(const hex_world *world, int32_t index);
/* True if the chunk has a cell of the block, and seldom otherwise. */
bool hex_world_may_hold(const hex_world *world, int32_t index, int32_t block);
/* For a chunk that has changed, and is now going to sleep. */
void hex_world_settle(hex_world *world, int32_t index);

hex_cell hex_world_get(const hex_world *world, hex_point at);
/* An edit of one cell, which must be in the world. */
void hex_world_set(hex_world *world, hex_point at, hex_cell cell);

/* An input: where time runs at its full rate. */
void hex_world_focus(hex_world *world, const hex_rings *rings, const hex_points *observers);

/* Records that a chunk's cells changed. `borders` is the set of chunks around that are next to a changed block. */
void hex_world_note_change(hex_world *world, int32_t chunk, uint32_t borders);
/* The same for a change from outside the tick. */
void hex_world_note_edit(hex_world *world, int32_t chunk, uint32_t borders);

#endif
