/* Keeps each thread's last error. */
#include "embed/errors.h"

#include <hexworld/embed.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

/* A key, and not a thread-local error: there is little room for those in a library that is loaded late. */
static pthread_key_t last_error;

__attribute__((constructor)) static void make_error_key(void) { pthread_key_create(&last_error, free); }

void hex_set_last_error(const char *format, ...) {
    char text[2 * sizeof(hex_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hex_make_printable(text);
    free(pthread_getspecific(last_error));
    pthread_setspecific(last_error, hex_copy_text(text));
}

const char *hexworld_error(void) {
    const char *text = pthread_getspecific(last_error);
    return text ? text : "";
}

bool hex_check_aligned(const char *call, const char *name, const void *array, size_t alignment) {
    return (uintptr_t)array % alignment == 0 ||
           hex_refuse("%s: the array for \"%s\" is not aligned to %zu bytes", call, name, alignment);
}

bool hex_read_sized(const char *call, const char *type, const void *given, size_t first_size, void *known,
                    size_t size) {
    const size_t largest_size = 4096, given_size = given ? *(const size_t *)given : 0;
    if (!given || given_size < first_size || given_size > largest_size)
        return hex_refuse("%s needs a %s with .size = sizeof(%s)", call, type, type);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i]) return hex_refuse("%s was given a member of a newer hexworld", call);
    memset(known, 0, size);
    memcpy(known, given, HEX_MIN(given_size, size));
    return true;
}
