/* Reads text that should be UTF-8, but may not be. */
#ifndef HEX_BASE_UTF8_H
#define HEX_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* Steps past one character of text that is not at its end. A byte that is not UTF-8 gives a negative number. */
int32_t hex_next_code_point(const char **text);

bool hex_is_utf8(const char *text);
/* Replaces control characters and bytes that are not UTF-8 with '?'. */
void hex_make_printable(char *text);

#endif
