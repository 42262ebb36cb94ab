/* Puts a red zone after each block from malloc, and checks it when the block is freed. */
#include "check/redzone_heap.h"

#include <malloc.h>
#include <string.h>

#include "base/mix.h"

enum { FENCE_BYTES = 256, FENCE = 0xfd };

/* It lies at the block's very end, so that one from the C library, which has none, can be told by its seal. */
typedef struct label {
    uint64_t size, seal;
} label;

static void (*on_overrun)(void);

void hex_redzone_on_overrun(void (*handler)(void)) { on_overrun = handler; }

static uint64_t seal_of(const void *block, uint64_t size) { return hex_mix((uintptr_t)block, size); }

void *hex_fenced_malloc(size_t size) {
    char *block = size < PTRDIFF_MAX / 2 ? malloc(size + FENCE_BYTES + sizeof(label)) : NULL;
    if (!block) return NULL;
    const label mark = {size, seal_of(block + size, size)};
    memset(block + size, FENCE, FENCE_BYTES);
    memcpy(block + malloc_usable_size(block) - sizeof mark, &mark, sizeof mark);
    return block;
}

void *hex_fenced_calloc(size_t count, size_t size) {
    size_t bytes = 0;
    void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : hex_fenced_malloc(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

static void take_fence_down(unsigned char *block) {
    const size_t usable = malloc_usable_size(block);
    label mark;
    if (usable < FENCE_BYTES + sizeof mark) return;
    memcpy(&mark, block + usable - sizeof mark, sizeof mark);
    if (mark.size >= usable || mark.seal != seal_of(block + mark.size, mark.size)) return;
    explicit_bzero(block + usable - sizeof mark, sizeof mark);
    for (size_t i = 0; i < FENCE_BYTES; i++)
        if (block[mark.size + i] != FENCE) on_overrun();
}

void *hex_fenced_realloc(void *block, size_t size) {
    take_fence_down(block);
    return realloc(block, size);
}

void hex_fenced_free(void *block) {
    take_fence_down(block);
    free(block);
}
