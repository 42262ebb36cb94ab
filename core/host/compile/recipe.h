/* What a plugin is built from, and the command lines that follow from that. */
#ifndef HEX_HOST_COMPILE_RECIPE_H
#define HEX_HOST_COMPILE_RECIPE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef enum hex_language { HEX_C, HEX_CXX, HEX_COMPILED, HEX_NO_LANGUAGE } hex_language;

/* The endings of sources' names, C's first, up to a null. */
extern const char *const hex_source_endings[];

/* These go by the end of the file's name. */
hex_language hex_language_of(const char *path);
static inline bool hex_is_source(const char *path) { return hex_language_of(path) < HEX_COMPILED; }

/* Owns its texts. */
typedef struct hex_recipe {
    char *folder;     /* absolute; the tools run in it, and the other paths start from it */
    hex_texts inputs; /* at least one is a source */
    hex_texts flags;  /* the user's, which come last */
} hex_recipe;

void hex_recipe_finish(hex_recipe *recipe);
/* C++ if any input is. */
hex_language hex_recipe_language(const hex_recipe *recipe);
/* A hash of it and of the compilers that it would be given to. */
uint64_t hex_recipe_key(const hex_recipe *recipe);
/* Folds in the size and the time of a program's file, or that there is none. */
uint64_t hex_mix_tool(uint64_t hash, const char *name);

/* $CC or $CXX, with no flag but any that the variable holds. */
hex_texts hex_compiler_for(hex_language language);
/* That with the flags for a plugin. `headers` is the folder that holds hexworld/plugin.h. */
hex_texts hex_compile_command(hex_language language, const char *headers);

/* Each adds copies to a command. */
void hex_add_word(hex_texts *command, const char *word);
void hex_add_words(hex_texts *command, const char *space_separated);
void hex_add_path(hex_texts *command, const char *path);
void hex_add_all(hex_texts *command, const hex_texts *words);

#endif
