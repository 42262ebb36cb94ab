/* The allocator that a plugin gets while it is checked. The C library's often lets an overrun pass, and fails later or
 * never. Here each block is followed by a red zone of known bytes, which is checked when the block is freed. */
#ifndef HEX_CHECK_REDZONE_HEAP_H
#define HEX_CHECK_REDZONE_HEAP_H

#include <stddef.h>

/* Call it first. The handler is called for a red zone that has been written to, and must not return. */
void hex_redzone_on_overrun(void (*handler)(void));

void *hex_redzone_malloc(size_t size);
void *hex_redzone_calloc(size_t count, size_t size);
void *hex_redzone_realloc(void *block, size_t size);
void hex_redzone_free(void *block);

#endif
