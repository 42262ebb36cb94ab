/* Loops over many chunks outside a tick, where there is no pool at hand. */
#ifndef HEX_WORLD_PARALLEL_FOR_H
#define HEX_WORLD_PARALLEL_FOR_H

#include "base/thread_pool.h"
#include "world/world.h"

/* As hex_pool_run, for items of a few microseconds or more. A long loop gets threads of its own. */
void hex_parallel_for(const hex_world *world, size_t count, hex_job *job, void *context);

#endif
