/* Keeps a cache's folder within bounds, least recently used first. Any number of processes can share the folder. */
#ifndef HEX_HOST_EVICTION_H
#define HEX_HOST_EVICTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hex_cache_bounds {
    size_t most_entries;
    int64_t most_bytes;
    int64_t least_age;  /* in seconds; an entry that was used since then stays, even past the bounds */
    const char *drafts; /* a glob for the names of temporary files; hidden files always count as such */
} hex_cache_bounds;

/* Call before reading an entry. False if it is not there, or cannot be changed. */
bool hex_mark_used(const char *path);
/* Also removes the drafts that killed processes left. */
void hex_evict(const char *folder, const hex_cache_bounds *bounds);

#endif
