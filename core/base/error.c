/* Formats errors. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

enum { SHORTEST_PLACE = 100 };

void hex_error_set(hex_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    hex_make_printable(error->text);
}

void hex_error_locate(hex_error *error, const char *format, ...) {
    hex_error cause = *error, place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.text, sizeof place.text, format, arguments);
    va_end(arguments);
    /* A long place is cut, rather than the cause. */
    const int room = (int)(sizeof cause.text - sizeof "...: ") - (int)strlen(cause.text);
    const int shown = room > SHORTEST_PLACE ? room : SHORTEST_PLACE;
    hex_error_set(error, "%.*s%s: %s", shown, place.text, (int)strlen(place.text) > shown ? "..." : "", cause.text);
}
