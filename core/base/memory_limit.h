/* How much more memory this process can have. */
#ifndef HEX_BASE_MEMORY_LIMIT_H
#define HEX_BASE_MEMORY_LIMIT_H

#include <stdint.h>

typedef struct hex_memory_limit {
    uint64_t bytes;
    const char *limit; /* the tightest one, in words */
} hex_memory_limit;

/* What is left for a world, beside the program and its threads. /proc and /sys are read under `root`, normally "". */
hex_memory_limit hex_find_memory_limit(const char *root, int threads);

#endif
