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

void hex_world_set_threads(hex_world *world, int threads) { world->threads = threads ? threads : hex_core_count(); }
