/* Checked allocation. */
#include "base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void hex_out_of_memory(void) {
    fputs("hexworld: out of memory; try a smaller world\n", stderr);
    _Exit(EXIT_FAILURE);
}

void hex_trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void *require(void *memory) {
    if (!memory) hex_out_of_memory();
    return memory;
}

void *hex_new(size_t count, size_t size) { return require(calloc(HEX_MAX(count, 1), size)); }

void *hex_new_aligned_to(size_t size, size_t alignment) {
    size = (size + alignment - 1) / alignment * alignment;
    return require(aligned_alloc(alignment, size));
}

void *hex_new_aligned(size_t size) { return hex_new_aligned_to(size, 64); }

void *hex_copy(const void *bytes, size_t size) {
    void *copy = require(malloc(HEX_MAX(size, 1)));
    return size ? memcpy(copy, bytes, size) : copy;
}

char *hex_copy_text(const char *text) { return hex_copy(text, strlen(text) + 1); }

char *hex_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return require(length < 0 ? NULL : text);
}

void *hex_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    *capacity = HEX_MAX(HEX_MAX(needed, 8), *capacity * 2);
    return require(reallocarray(items, *capacity, size));
}

void hex_bytes_add(hex_bytes *bytes, const void *data, size_t size) {
    if (size == 0) return;
    memcpy(HEX_RESERVE(*bytes, size) + bytes->count, data, size);
    bytes->count += size;
}

void hex_bytes_drop(hex_bytes *bytes, size_t size_at_front) {
    bytes->count -= size_at_front;
    if (bytes->count) memmove(bytes->items, bytes->items + size_at_front, bytes->count);
}

void hex_texts_add(hex_texts *texts, char *text) { *HEX_PUSH(*texts) = text; }

bool hex_texts_contain(const hex_texts *texts, const char *text) {
    for (size_t i = 0; i < texts->count; i++)
        if (strcmp(texts->items[i], text) == 0) return true;
    return false;
}

void hex_texts_finish(hex_texts *texts) {
    for (size_t i = 0; i < texts->count; i++) free(texts->items[i]);
    free(texts->items);
    *texts = (hex_texts){0};
}
