/* A world's whole state at one moment. It never changes, and shares with earlier ones the chunks that have not. */
#ifndef HEX_WORLD_SNAPSHOT_H
#define HEX_WORLD_SNAPSHOT_H

#include "world/world.h"

/* One thread uses all those that share anything. */
typedef struct hex_snapshot {
    int references;
    hex_grid grid;
    uint64_t seed, tick;
    hex_registry *registry; /* shared */
    hex_agents agents;
    int64_t counters[HEX_MAX_COUNTERS];
    struct hex_snapshot_page **pages;
} hex_snapshot;

/* `earlier` may be null, or is of this world or one that it succeeded. Null if it would take more than `most_bytes`. */
hex_snapshot *hex_snapshot_create(const hex_world *world, const hex_snapshot *earlier, uint64_t most_bytes);
hex_snapshot *hex_snapshot_share(hex_snapshot *snapshot);
/* Takes null too. */
void hex_snapshot_release(hex_snapshot *snapshot);

/* All but the cells, borrowed from the world. It is not to be released. */
hex_snapshot hex_snapshot_outline(const hex_world *world);

/* The chunk is still the snapshot's. Its version is as in a world. */
hex_packed *hex_snapshot_chunk(const hex_snapshot *snapshot, int32_t index, uint64_t *version);
/* The memory that it holds and the other does not. */
size_t hex_snapshot_bytes_beyond(const hex_snapshot *snapshot, const hex_snapshot *other);

/* A new world, with the snapshot's registry. */
hex_world *hex_snapshot_world(const hex_snapshot *snapshot);
/* Whether its cells can go back into this world as they are. */
bool hex_snapshot_fits(const hex_snapshot *snapshot, const hex_world *world);
/* Puts back the cells and the agents of one that fits. */
void hex_snapshot_restore(const hex_snapshot *snapshot, hex_world *world);

#endif
