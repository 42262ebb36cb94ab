/* Allocation that never returns null, and arrays that grow. Without memory the process ends with a message. */
#ifndef HEX_BASE_MEMORY_H
#define HEX_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define HEX_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define HEX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define HEX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define HEX_CLAMP(value, low, high) HEX_MIN(HEX_MAX(value, low), high)

_Noreturn void hex_out_of_memory(void);
/* Gives the system the free pages amid the heap, which the C library would keep. */
void hex_trim_heap(void);

/* Zeroed. */
void *hex_new(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
/* Not zeroed, and aligned to a cache line. */
void *hex_new_aligned(size_t size) __attribute__((malloc, returns_nonnull));
void *hex_new_aligned_to(size_t size, size_t alignment) __attribute__((malloc, returns_nonnull));
void *hex_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *hex_copy_text(const char *text) __attribute__((returns_nonnull));
char *hex_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Returns `items`, moved if need be, with room for at least `needed` of them. */
void *hex_grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));

/* All zero is an empty array. Free `items` when done. */
#define HEX_ARRAY(type)                                               \
    struct {                                                          \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
        size_t count, capacity;                                       \
    }

#define HEX_RESERVE(array, more)                                                               \
    ((array).items && (array).count + (more) <= (array).capacity                               \
         ? (array).items                                                                       \
         : ((array).items = hex_grow((array).items, &(array).capacity, (array).count + (more), \
                                     sizeof(__typeof__(*(array).items)))))

/* Adds an item and gives its address. */
#define HEX_PUSH(array) (HEX_RESERVE(array, 1), &(array).items[(array).count++])

typedef HEX_ARRAY(unsigned char) hex_bytes;
void hex_bytes_add(hex_bytes *bytes, const void *data, size_t size);
void hex_bytes_drop(hex_bytes *bytes, size_t size_at_front);

/* Owns its strings. */
typedef HEX_ARRAY(char *) hex_texts;
void hex_texts_add(hex_texts *texts, char *text);
bool hex_texts_contain(const hex_texts *texts, const char *text);
void hex_texts_finish(hex_texts *texts);

#endif
