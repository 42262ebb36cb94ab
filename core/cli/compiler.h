/* Builds a plugin with the user's compiler. */
#ifndef HEX_CLI_COMPILER_H
#define HEX_CLI_COMPILER_H

#include "base/error.h"
#include "base/memory.h"

typedef enum hex_language { HEX_C, HEX_CXX, HEX_COMPILED, HEX_NO_LANGUAGE } hex_language;

/* By the end of the file's name. */
hex_language hex_language_of(const char *path);

typedef struct hex_recipe {
    hex_texts inputs; /* at least one is a source */
    const char *output, *headers;
    char **flags; /* the user's, which come last */
    int flag_count;
} hex_recipe;

/* The output is replaced whole, or left as it was. The compiler's messages go to standard error. */
bool hex_compile(const hex_recipe *recipe, hex_error *error);

/* Adds the paths of the inputs and of all but the system's headers that they include, with the places where a missing
 * header could appear. False if some source could not be read to its end. */
bool hex_list_dependencies(const hex_recipe *recipe, hex_texts *paths);

#endif
