/* Decodes and checks UTF-8, with utf8proc. */
#include "base/utf8.h"

#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

int32_t hex_next_code_point(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    int32_t code = bytes[0];
    const utf8proc_ssize_t size = code < 0x80 ? 1 : utf8proc_iterate(bytes, (utf8proc_ssize_t)strnlen(*text, 4), &code);
    *text += HEX_MAX(size, 1);
    return size > 0 ? code : -bytes[0];
}

bool hex_is_utf8(const char *text) {
    while (*text)
        if (hex_next_code_point(&text) < 0) return false;
    return true;
}

void hex_make_printable(char *text) {
    for (const char *rest = text; *rest;) {
        const ptrdiff_t at = rest - text;
        const int32_t code = hex_next_code_point(&rest);
        if (code < ' ' || code == 0x7f) text[at] = '?';
    }
}
