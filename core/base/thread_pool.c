/* The thread pool. Threads take runs of neighbouring items, which get shorter toward the end of the loop. */
#include "base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "base/cgroup.h"
#include "base/clock.h"
#include "base/memory.h"

/* A shorter loop takes less time than waking a thread. */
enum { FEWEST_SHARED_ITEMS = 6 };

/* A thread that waits stays awake this long, since a tick's loops follow each other closely and waking one takes
 * about as long. */
static const double SPIN_SECONDS = 60e-6;

/* The `gate`: helpers may join a loop while it is open, and count themselves above that bit. */
enum { OPEN = 1, ONE_HELPER = 2 };

/* The guard below a stack. A job with a huge local array would jump the usual one page, into other memory. */
enum { STACK_GUARD_BYTES = 8 << 20 };

typedef struct helper {
    hex_pool *pool;
    pthread_t thread;
    int worker;
} helper;

struct hex_pool {
    pthread_mutex_t lock; /* only for sleeping */
    pthread_cond_t begun, ended;
    int size, threads; /* as it was made, and how many of them run now, the caller among them */
    unsigned forks;    /* when those were started */
    bool spins;        /* not with more threads than cores */
    hex_job *job;
    void *context;
    size_t count;
    double shared_seconds;
    _Alignas(64) atomic_size_t next;
    _Alignas(64) atomic_ulong loop; /* counts the loops, so that a helper joins each at most once */
    atomic_uint gate, sleepers;
    atomic_bool closing, caller_sleeps;
    _Alignas(64) helper helpers[];
};

/* How many forks lie between this process and the one that loaded the code. A pool's threads do not outlive one. */
static unsigned forks;

static void count_fork(void) { forks++; }

__attribute__((constructor)) static void register_fork_handler(void) { pthread_atfork(NULL, NULL, count_fork); }

static uint64_t quota; /* in cores */

static void read_quota(void) { quota = hex_cgroup_cores(""); }

int hex_core_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    cpu_set_t cores;
    const int allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return (int)HEX_MIN((uint64_t)HEX_MIN(allowed, HEX_MAX_THREADS), quota);
}

static void take_items(hex_pool *pool, int worker) {
    size_t first = atomic_load(&pool->next);
    while (first < pool->count) {
        size_t end = first + 1 + (pool->count - first) / (4 * (size_t)pool->size);
        if (!atomic_compare_exchange_weak(&pool->next, &first, end)) continue;
        for (; first < end; first++) pool->job(pool->context, first, worker);
    }
}

/* One short wait. False once the thread should sleep; `until` starts as 0. */
static bool spin(const hex_pool *pool, double *until) {
    if (!pool->spins) return false;
    for (int i = 0; i < 8; i++) {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __asm__ volatile("yield");
#endif
    }
    const double now = hex_seconds();
    if (*until == 0) *until = now + SPIN_SECONDS;
    return now < *until;
}

static void wake(hex_pool *pool, pthread_cond_t *condition) {
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock); /* whoever was about to sleep now does */
    pthread_cond_broadcast(condition);
}

static unsigned long await_loop(hex_pool *pool, unsigned long last) {
    for (double until = 0; pool->loop == last && spin(pool, &until);) continue;
    if (pool->loop != last) return pool->loop;
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (pool->loop == last) pthread_cond_wait(&pool->begun, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
    return pool->loop;
}

static void await_helpers(hex_pool *pool) {
    for (double until = 0; pool->gate && spin(pool, &until);) continue;
    if (!pool->gate) return;
    pthread_mutex_lock(&pool->lock);
    pool->caller_sleeps = true;
    while (pool->gate) pthread_cond_wait(&pool->ended, &pool->lock);
    pool->caller_sleeps = false;
    pthread_mutex_unlock(&pool->lock);
}

static void *help(void *argument) {
    const helper *self = argument;
    hex_pool *pool = self->pool;
    for (unsigned long loop = await_loop(pool, 0); !pool->closing; loop = await_loop(pool, loop)) {
        unsigned gate = pool->gate;
        while (gate & OPEN && !atomic_compare_exchange_weak(&pool->gate, &gate, gate + ONE_HELPER)) continue;
        if (!(gate & OPEN)) continue;
        take_items(pool, self->worker);
        if (atomic_fetch_sub(&pool->gate, ONE_HELPER) == ONE_HELPER && pool->caller_sleeps) wake(pool, &pool->ended);
    }
    return NULL;
}

static void start_helpers(hex_pool *pool) {
    pool->forks = forks;
    pool->loop = 0;
    pool->sleepers = 0;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->begun, NULL);
    pthread_cond_init(&pool->ended, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setguardsize(&attributes, STACK_GUARD_BYTES);
    for (pool->threads = 1; pool->threads < pool->size; pool->threads++) {
        helper *next = &pool->helpers[pool->threads];
        *next = (helper){.pool = pool, .worker = pool->threads};
        if (pthread_create(&next->thread, &attributes, help, next) != 0) break;
    }
    pthread_attr_destroy(&attributes);
}

hex_pool *hex_pool_create(int threads) {
    const size_t size = sizeof(hex_pool) + (size_t)threads * sizeof(helper);
    hex_pool *pool = memset(hex_new_aligned(size), 0, size);
    pool->spins = threads > 1 && threads <= hex_core_count();
    pool->size = threads;
    start_helpers(pool);
    pool->size = pool->threads;
    return pool;
}

static void end_helpers(hex_pool *pool) {
    pool->closing = true;
    pool->loop++;
    wake(pool, &pool->begun);
    for (int i = 1; i < pool->threads; i++) pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->begun);
    pthread_cond_destroy(&pool->ended);
    pthread_mutex_destroy(&pool->lock);
}

void hex_pool_destroy(hex_pool *pool) {
    if (pool && pool->forks == forks) end_helpers(pool);
    free(pool);
}

int hex_pool_size(const hex_pool *pool) { return pool->size; }

double hex_pool_shared_seconds(const hex_pool *pool) { return pool->shared_seconds; }

static void share(hex_pool *pool, size_t count, hex_job *job, void *context) {
    if (pool->forks != forks) start_helpers(pool);
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    pool->gate = OPEN;
    pool->loop++;
    if (pool->sleepers) wake(pool, &pool->begun);
    take_items(pool, 0);
    atomic_fetch_sub(&pool->gate, OPEN);
    await_helpers(pool);
}

void hex_pool_share(hex_pool *pool, size_t count, hex_job *job, void *context) {
    if (pool->size > 1)
        share(pool, count, job, context);
    else
        for (size_t item = 0; item < count; item++) job(context, item, 0);
}

void hex_pool_run(hex_pool *pool, size_t count, hex_job *job, void *context) {
    if (count < FEWEST_SHARED_ITEMS) {
        for (size_t item = 0; item < count; item++) job(context, item, 0);
        return;
    }
    const double start = hex_seconds();
    hex_pool_share(pool, count, job, context);
    pool->shared_seconds += hex_seconds() - start;
}
