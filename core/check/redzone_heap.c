/* Puts a red zone after each block from malloc, and checks it when the block is freed. */
#include "check/redzone_heap.h"

#include <malloc.h>
#include <string.h>

#include "base/mix.h"

enum { REDZONE_BYTES = 256, REDZONE_FILL = 0xfd };

/* At the very end of each block. Its checksum tells these blocks from those that the C library made for the plugin. */
typedef struct trailer {
    uint64_t size, checksum;
} trailer;

static void (*on_overrun)(void);

void hex_redzone_on_overrun(void (*handler)(void)) { on_overrun = handler; }

static uint64_t checksum_of(const void *block, uint64_t size) { return hex_mix((uintptr_t)block, size); }

void *hex_redzone_malloc(size_t size) {
    char *block = size < PTRDIFF_MAX / 2 ? malloc(size + REDZONE_BYTES + sizeof(trailer)) : NULL;
    if (!block) return NULL;
    const trailer end = {size, checksum_of(block + size, size)};
    memset(block + size, REDZONE_FILL, REDZONE_BYTES);
    memcpy(block + malloc_usable_size(block) - sizeof end, &end, sizeof end);
    return block;
}

void *hex_redzone_calloc(size_t count, size_t size) {
    size_t bytes = 0;
    void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : hex_redzone_malloc(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

static void check_redzone(unsigned char *block) {
    const size_t usable = malloc_usable_size(block);
    trailer end;
    if (usable < REDZONE_BYTES + sizeof end) return;
    memcpy(&end, block + usable - sizeof end, sizeof end);
    if (end.size >= usable || end.checksum != checksum_of(block + end.size, end.size)) return;
    explicit_bzero(block + usable - sizeof end, sizeof end);
    for (size_t i = 0; i < REDZONE_BYTES; i++)
        if (block[end.size + i] != REDZONE_FILL) on_overrun();
}

void *hex_redzone_realloc(void *block, size_t size) {
    check_redzone(block);
    return realloc(block, size);
}

void hex_redzone_free(void *block) {
    check_redzone(block);
    free(block);
}
