/* Compiles a plugin with the user's compiler, and makes its kernels with the vectoriser. */
#ifndef HEX_HOST_COMPILE_COMPILER_H
#define HEX_HOST_COMPILE_COMPILER_H

#include "base/install_paths.h"
#include "host/compile/recipe.h"
#include "host/compile/tool.h"

/* What the steps of one build share. */
typedef struct hex_compilation {
    const hex_recipe *recipe;
    const hex_install_paths *install_paths;
    const char *scratch;          /* a folder for what is made on the way */
    hex_bytes *messages;          /* gains the compiler's; if it is null, they go to standard error */
    const atomic_bool *cancelled; /* may be null */
    bool in_background;
} hex_compilation;

/* Runs a command in the recipe's folder, and frees it. Returns as hex_run_tool does, but a tool whose exit status is
 * lost is judged by its messages. */
int hex_compilation_run(const hex_compilation *job, hex_texts command, hex_bytes *output, hex_error *error);

/* `extras` are further inputs, up to a null. Those and the output have absolute paths, here and below. */
bool hex_compile_plugin(const hex_compilation *job, const char *const *extras, const char *output, hex_error *error);

/* Makes an object of the rules' kernels. After a failure the error says why, and what to install, if anything.
 * Unless it is null, `explanation` gains the lines that stay scalar. */
bool hex_run_vectoriser(const hex_compilation *job, const char *object, hex_bytes *explanation, hex_error *error);
/* Makes a library of that object alone. */
bool hex_link_kernels(const hex_compilation *job, const char *object, const char *output, hex_error *error);

/* The first error among a tool's messages, as one line. Null if there is none. `count` gains the number of them. */
char *hex_first_error(const hex_bytes *messages, int *count);

#endif
