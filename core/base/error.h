/* Errors as one line of text that says where, what, and what to do. */
#ifndef HEX_BASE_ERROR_H
#define HEX_BASE_ERROR_H

#include <stdbool.h>

typedef struct hex_error {
    char text[1024];
} hex_error;

void hex_error_set(hex_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts a place before the cause that the error already holds: "PLACE: CAUSE". */
void hex_error_locate(hex_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same as expressions that are false, for `return hex_fail(...)`. */
#define hex_fail(...) (hex_error_set(__VA_ARGS__), false)
#define hex_fail_at(...) (hex_error_locate(__VA_ARGS__), false)

#endif
