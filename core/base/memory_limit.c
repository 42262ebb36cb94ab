/* Finds the tightest of the machine's memory, the cgroups' limits and the process's own. */
#include "base/memory_limit.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/file.h"

/* A thread's scratch memory for rules and fields. */
static const uint64_t SCRATCH = 3 << 19;

static void tighten(hex_memory_limit *tightest, uint64_t limit, uint64_t used, const char *name) {
    uint64_t left = limit - HEX_MIN(used, limit);
    if (left < tightest->bytes) *tightest = (hex_memory_limit){left, name};
}

static uint64_t stack_size(void) {
    pthread_attr_t defaults;
    size_t size = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
    return size;
}

hex_memory_limit hex_find_memory_limit(const char *root, int threads) {
    enum { MAPPED, RESIDENT, DATA = 5, COLUMNS };
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE), stacks = (uint64_t)(threads - 1) * stack_size();
    uint64_t used[COLUMNS];
    char *text = hex_read_text_or_empty(hex_format("%s/proc/self/statm", root)), *at = text;
    for (int i = 0; i < COLUMNS; i++) used[i] = strtoull(at, &at, 10) * page + (uint64_t)threads * SCRATCH;
    free(text);

    hex_memory_limit tightest = {UINT64_MAX, "nothing"};
    long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0) tighten(&tightest, (uint64_t)pages * page, used[RESIDENT], "this machine");
    const uint64_t allowed = hex_cgroup_memory(root);
    if (allowed != UINT64_MAX) tighten(&tightest, allowed, used[RESIDENT], "the cgroup's limit");
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) tighten(&tightest, limit.rlim_cur, used[MAPPED] + stacks, "ulimit -v");
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur)
        tighten(&tightest, limit.rlim_cur, used[DATA] + stacks, "ulimit -d");
    return tightest;
}
