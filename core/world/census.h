/* The world's hash and its count of each block. Only the chunks that changed since the last census are read. */
#ifndef HEX_WORLD_CENSUS_H
#define HEX_WORLD_CENSUS_H

#include "world/world.h"

typedef struct hex_census {
    uint64_t hash; /* depends on positions, stored fields and names; not on ids or chunks */
    int64_t counts[HEX_NO_BLOCK];
} hex_census;

void hex_take_census(hex_world *world, hex_census *census);
/* For a world that ends, or whose ids change. */
void hex_forget_census(hex_world *world);
/* One chunk's share of the hash, which is the sum of them all and of the agents'. */
uint64_t hex_chunk_hash(const hex_registry *registry, const hex_grid *grid, int32_t index, const hex_chunk *chunk);

#endif
