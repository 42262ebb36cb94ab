/* How a call of the library fails. */
#ifndef HEX_EMBED_ERRORS_H
#define HEX_EMBED_ERRORS_H

#include <stdbool.h>
#include <stddef.h>

/* Sets what hexworld_error gives on this thread. */
void hex_set_last_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same as an expression that is false. */
#define hex_refuse(...) (hex_set_last_error(__VA_ARGS__), false)

/* For a public function: whether its argument is not null, or else refuses. */
#define HEX_GIVEN(argument) ((argument) || hex_refuse("%s: \"%s\" is null", __func__, #argument))

/* Refuses an array at an address that its type cannot have. */
bool hex_check_aligned(const char *call, const char *name, const void *array, size_t alignment);

/* Copies a struct that starts with its size. A later release's is taken too, if it asks for nothing that this lacks. */
bool hex_read_sized(const char *call, const char *type, const void *given, size_t first_size, void *known, size_t size);

#endif
