/* Formats errors. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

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
    hex_error_set(error, "%s: %s", place.text, cause.text);
}
