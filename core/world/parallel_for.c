/* Starts threads for one loop, as many as it repays. */
#include "world/parallel_for.h"

enum { ITEMS_FOR_A_THREAD = 256 };

void hex_parallel_for(const hex_world *world, size_t count, hex_job *job, void *context) {
    const size_t threads = HEX_MIN((size_t)world->threads, count / ITEMS_FOR_A_THREAD);
    if (threads < 2) {
        for (size_t item = 0; item < count; item++) job(context, item, 0);
        return;
    }
    hex_pool *pool = hex_pool_create((int)threads);
    hex_pool_run(pool, count, job, context);
    hex_pool_destroy(pool);
}

void hex_world_set_threads(hex_world *world, int threads) { world->threads = threads ? threads : hex_core_count(); }
