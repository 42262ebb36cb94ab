/* The thread pool. Threads take runs of neighbouring items, which get shorter toward the end of the loop. */
#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/clock.h"
#include "base/memory.h"

/* A shorter loop takes less time than waking a thread. */
enum { FEWEST_SHARED_ITEMS = 6 };

/* The gap below a stack. A job with a huge local array would jump the usual one page, into other memory. */
enum { STACK_GAP_BYTES = 8 << 20 };

typedef struct helper {
    hex_pool *pool;
    pthread_t thread;
    int worker;
} helper;

struct hex_pool {
    pthread_mutex_t lock;
    pthread_cond_t begun, ended;
    unsigned long loop; /* counts the loops, so that a helper joins each at most once */
    bool open, closing; /* open: helpers may still join the loop */
    int size, busy;
    hex_job *job;
    void *context;
    size_t count;
    atomic_size_t next;
    double shared_seconds;
    helper helpers[];
};

int hex_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? HEX_MIN(CPU_COUNT(&cores), HEX_MAX_THREADS) : 1;
}

static void take_items(hex_pool *pool, int worker) {
    size_t first = atomic_load(&pool->next);
    while (first < pool->count) {
        size_t end = first + 1 + (pool->count - first) / (4 * (size_t)pool->size);
        if (!atomic_compare_exchange_weak(&pool->next, &first, end)) continue;
        for (; first < end; first++) pool->job(pool->context, first, worker);
    }
}

static void *help(void *argument) {
    const helper *self = argument;
    hex_pool *pool = self->pool;
    unsigned long last_loop = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (!pool->open || pool->loop == last_loop) {
            pthread_cond_wait(&pool->begun, &pool->lock);
            continue;
        }
        last_loop = pool->loop;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_items(pool, self->worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0) pthread_cond_signal(&pool->ended);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

hex_pool *hex_pool_create(int threads) {
    hex_pool *pool = hex_new(1, sizeof *pool + (size_t)threads * sizeof(helper));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->begun, NULL);
    pthread_cond_init(&pool->ended, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setguardsize(&attributes, STACK_GAP_BYTES);
    for (pool->size = 1; pool->size < threads; pool->size++) {
        helper *next = &pool->helpers[pool->size];
        *next = (helper){.pool = pool, .worker = pool->size};
        if (pthread_create(&next->thread, &attributes, help, next) != 0) break;
    }
    pthread_attr_destroy(&attributes);
    return pool;
}

void hex_pool_destroy(hex_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->begun);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < pool->size; i++) pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->begun);
    pthread_cond_destroy(&pool->ended);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int hex_pool_size(const hex_pool *pool) { return pool->size; }

double hex_pool_shared_seconds(const hex_pool *pool) { return pool->shared_seconds; }

static void share(hex_pool *pool, size_t count, hex_job *job, void *context) {
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->count = count;
    atomic_store(&pool->next, 0);
    pool->loop++;
    pool->open = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->begun);

    take_items(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy) pthread_cond_wait(&pool->ended, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void hex_pool_run(hex_pool *pool, size_t count, hex_job *job, void *context) {
    const bool long_enough = count >= FEWEST_SHARED_ITEMS;
    const double start = long_enough ? hex_seconds() : 0;
    if (long_enough && pool->size > 1)
        share(pool, count, job, context);
    else
        for (size_t item = 0; item < count; item++) job(context, item, 0);
    if (long_enough) pool->shared_seconds += hex_seconds() - start;
}
