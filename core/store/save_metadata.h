/* A save's `about`: the world's size, tick and seed, its names, its counters and its agents. */
#ifndef HEX_STORE_SAVE_METADATA_H
#define HEX_STORE_SAVE_METADATA_H

#include <jansson.h>

#include "world/snapshot.h"

/* The snapshot may be an outline. */
json_t *hex_about_world(const hex_snapshot *world);

/* Of any record. Both are false unless what they read is sound. */
bool hex_read_tick(const json_t *record, uint64_t *tick);
bool hex_read_frame(json_t *about, hex_grid *grid, uint64_t *tick, uint64_t *seed);
/* A registry with the save's ids, in which every name is missing. */
hex_registry *hex_read_names(const json_t *about, int64_t counters[HEX_MAX_COUNTERS]);
/* Into a world with that registry. */
bool hex_read_agents(const json_t *about, hex_world *world, hex_error *error);

#endif
