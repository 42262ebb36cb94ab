/* Chooses the compiler and its flags. */
#include "host/compile/recipe.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/mix.h"
#include "base/text.h"
#include "host/compile/tool.h"

const char *const hex_source_endings[] = {".c", ".cpp", ".cc", ".cxx", ".c++", ".C", NULL};

hex_language hex_language_of(const char *path) {
    for (size_t i = 0; hex_source_endings[i]; i++)
        if (hex_ends_with(path, hex_source_endings[i])) return i == 0 ? HEX_C : HEX_CXX;
    return hex_ends_with(path, ".o") || hex_ends_with(path, ".a") ? HEX_COMPILED : HEX_NO_LANGUAGE;
}

void hex_recipe_finish(hex_recipe *recipe) {
    free(recipe->folder);
    hex_texts_finish(&recipe->inputs);
    hex_texts_finish(&recipe->flags);
    *recipe = (hex_recipe){0};
}

hex_language hex_recipe_language(const hex_recipe *recipe) {
    for (size_t i = 0; i < recipe->inputs.count; i++)
        if (hex_language_of(recipe->inputs.items[i]) == HEX_CXX) return HEX_CXX;
    return HEX_C;
}

void hex_add_word(hex_texts *command, const char *word) { hex_texts_add(command, hex_copy_text(word)); }

void hex_add_words(hex_texts *command, const char *space_separated) {
    char *copy = hex_copy_text(space_separated), *rest = NULL;
    for (char *word = strtok_r(copy, " \t\n", &rest); word; word = strtok_r(NULL, " \t\n", &rest))
        hex_add_word(command, word);
    free(copy);
}

/* A compiler takes a word that starts with '-' for a flag, and one with '@' for a file of flags. */
void hex_add_path(hex_texts *command, const char *path) {
    hex_texts_add(command, hex_format("%s%s", path[0] == '-' || path[0] == '@' ? "./" : "", path));
}

void hex_add_all(hex_texts *command, const hex_texts *words) {
    for (size_t i = 0; i < words->count; i++) hex_add_word(command, words->items[i]);
}

/* The variable holds a path, which may have spaces, or words such as "ccache gcc". */
hex_texts hex_compiler_for(hex_language language) {
    hex_texts command = {0};
    const char *chosen = getenv(language == HEX_CXX ? "CXX" : "CC");
    if (chosen && strchr(chosen, '/') && access(chosen, X_OK) == 0)
        hex_add_word(&command, chosen);
    else if (chosen)
        hex_add_words(&command, chosen);
    if (command.count == 0) hex_add_word(&command, language == HEX_CXX ? "c++" : "cc");
    return command;
}

hex_texts hex_compile_command(hex_language language, const char *headers) {
    hex_texts command = hex_compiler_for(language);
    /* The two guards of the stack make a rule that overruns it fault at once, where the host can contain that. */
    hex_add_words(&command, "-O2 -g -Wall -fPIC -fvisibility=hidden -fstack-protector-strong -fstack-clash-protection");
    hex_add_word(&command, "-fwrapv"); /* a signed overflow wraps, as it does in the kernels */
    if (language == HEX_CXX) hex_add_words(&command, "-std=gnu++2a -fvisibility-inlines-hidden");
    hex_texts_add(&command, hex_format("-I%s", headers));
    return command;
}

static uint64_t mix_texts(uint64_t hash, const hex_texts *texts) {
    for (size_t i = 0; i < texts->count; i++)
        hash = XXH3_64bits_withSeed(texts->items[i], strlen(texts->items[i]), hash);
    return hex_mix(hash, texts->count);
}

uint64_t hex_mix_tool(uint64_t hash, const char *name) {
    char *path = hex_find_tool(name);
    struct stat status = {0};
    if (path) stat(path, &status);
    free(path);
    hash = hex_mix(hex_mix(hash, (uint64_t)status.st_size), (uint64_t)status.st_mtim.tv_sec);
    return hex_mix(hash, (uint64_t)status.st_mtim.tv_nsec);
}

uint64_t hex_recipe_key(const hex_recipe *recipe) {
    uint64_t key = XXH3_64bits(recipe->folder, strlen(recipe->folder));
    key = mix_texts(mix_texts(key, &recipe->inputs), &recipe->flags);
    for (hex_language language = HEX_C; language <= hex_recipe_language(recipe); language++) {
        hex_texts command = hex_compile_command(language, "");
        key = mix_texts(key, &command);
        for (size_t i = 0; i < command.count && command.items[i][0] != '-'; i++)
            key = hex_mix_tool(key, command.items[i]);
        hex_texts_finish(&command);
    }
    return key;
}
