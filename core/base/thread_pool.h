/* A thread pool that runs one loop at a time. Its threads sleep unless the next follows at once. */
#ifndef HEX_BASE_THREAD_POOL_H
#define HEX_BASE_THREAD_POOL_H

#include <stddef.h>

enum { HEX_MAX_THREADS = 256 };

typedef struct hex_pool hex_pool;

/* `worker` is below the pool's size, and no two running jobs have the same one. */
typedef void hex_job(void *context, size_t item, int worker);

/* The cores that this process may use: those of its affinity mask, up to its cgroup's quota as that was at first. */
int hex_core_count(void);

/* The caller counts as one of the threads. The pool is smaller than asked if the system refuses a thread.
 * In a forked child it starts its threads anew. */
hex_pool *hex_pool_create(int threads);
void hex_pool_destroy(hex_pool *pool);
int hex_pool_size(const hex_pool *pool);

/* Runs the job for items 0 to count - 1, and returns when all are done. */
void hex_pool_run(hex_pool *pool, size_t count, hex_job *job, void *context);
/* The same for long jobs, which are shared however few they are. */
void hex_pool_share(hex_pool *pool, size_t count, hex_job *job, void *context);

/* The time spent so far in loops that were long enough to share, whether or not the pool has threads for them. */
double hex_pool_shared_seconds(const hex_pool *pool);

#endif
