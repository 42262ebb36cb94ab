/* Puts together the command lines of the compiler and the vectoriser, and runs them. */
#include "host/compile/compiler.h"

#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "host/image.h"

static bool has_errors(const hex_bytes *messages) {
    int count = 0;
    if (messages) free(hex_first_error(messages, &count));
    return count > 0;
}

int hex_compilation_run(const hex_compilation *job, hex_texts command, hex_bytes *output, hex_error *error) {
    const hex_tool_call call = {.command = &command,
                                .folder = job->recipe->folder,
                                .scratch = job->scratch,
                                .output = output,
                                .messages = job->messages,
                                .cancelled = job->cancelled,
                                .in_background = job->in_background};
    int status = hex_run_tool(&call, error);
    if (status == HEX_NO_STATUS) status = has_errors(job->messages) ? EXIT_FAILURE : EXIT_SUCCESS;
    if (status > 0) hex_error_set(error, "%s failed", command.items[0]);
    hex_texts_finish(&command);
    return status;
}

static bool cxx_accepts(hex_compilation job, const char *flag) {
    hex_texts command = hex_compiler_for(HEX_CXX);
    hex_add_word(&command, flag);
    hex_add_words(&command, "-Werror -E -x c++ /dev/null");
    hex_bytes dropped = {0};
    hex_error unused;
    job.messages = &dropped;
    const bool accepted = hex_compilation_run(&job, command, &dropped, &unused) == 0;
    free(dropped.items);
    return accepted;
}

/* Frees the command. */
static bool make(const hex_compilation *job, hex_language language, hex_texts command, const char *output,
                 hex_error *error) {
    hex_add_word(&command, "-o");
    hex_add_word(&command, output);
    const int status = hex_compilation_run(job, command, job->messages, error);
    if (status != HEX_NOT_STARTED) return status == 0;
    const hex_error cause = *error;
    return hex_fail(error, "%s; install a compiler, or name one in $%s", cause.text,
                    language == HEX_CXX ? "CXX" : "CC");
}

/* The C++ compiler would take C for C++, so that is compiled first. */
static bool add_c_object(const hex_compilation *job, hex_texts *link, size_t input, hex_error *error) {
    hex_texts command = hex_compile_command(HEX_C, job->install_paths->headers);
    hex_add_word(&command, "-c");
    hex_add_path(&command, job->recipe->inputs.items[input]);
    hex_add_all(&command, &job->recipe->flags);
    char *object = hex_format("%s/%zu.o", job->scratch, input);
    hex_texts_add(link, object);
    return make(job, HEX_C, command, object, error);
}

/* An empty source compiles too. The output is only read: to load it would run its code. */
static bool check_output(const char *output, hex_error *error) {
    static const char symbol[] = "hexworld_plugin";
    hex_image image;
    if (!hex_image_init(&image, output, error)) return hex_fail_at(error, "what the compiler made");
    bool found = memmem(image.bytes.items, image.bytes.count, symbol, sizeof symbol);
    hex_image_finish(&image);
    return found || hex_fail(error, "no source has a HEX_PLUGIN(...) line");
}

bool hex_compile_plugin(const hex_compilation *job, const char *const *extras, const char *output, hex_error *error) {
    const hex_recipe *recipe = job->recipe;
    const hex_language language = hex_recipe_language(recipe);
    hex_texts command = hex_compile_command(language, job->install_paths->headers);
    /* A unique symbol keeps a plugin loaded for ever. Only GCC makes them, and only it knows the flag. */
    if (language == HEX_CXX && cxx_accepts(*job, "-fno-gnu-unique")) hex_add_word(&command, "-fno-gnu-unique");
    hex_add_words(&command, "-shared -Wl,-Bsymbolic -Wl,-z,defs");
    for (size_t i = 0; i < recipe->inputs.count; i++) {
        if (language == HEX_C || hex_language_of(recipe->inputs.items[i]) != HEX_C) {
            hex_add_path(&command, recipe->inputs.items[i]);
        } else if (!add_c_object(job, &command, i, error)) {
            hex_texts_finish(&command);
            return false;
        }
    }
    for (; *extras; extras++) hex_add_word(&command, *extras);
    hex_add_all(&command, &recipe->flags);
    hex_add_word(&command, "-lm");
    return make(job, language, command, output, error) && check_output(output, error);
}

bool hex_link_kernels(const hex_compilation *job, const char *object, const char *output, hex_error *error) {
    const hex_language language = hex_recipe_language(job->recipe);
    hex_texts command = hex_compiler_for(language);
    hex_add_words(&command, "-shared -Wl,-z,defs");
    hex_add_word(&command, object);
    hex_add_word(&command, "-lm");
    return make(job, language, command, output, error);
}

/* Flags in $CC, such as a -D, bear on what the source means, so the vectoriser must have them too. */
static void add_compilers_flags(hex_texts *command, hex_language language) {
    hex_texts compiler = hex_compiler_for(language);
    size_t first = 1;
    while (first < compiler.count && compiler.items[first][0] != '-') first++;
    for (size_t i = first; i < compiler.count; i++) hex_add_word(command, compiler.items[i]);
    hex_texts_finish(&compiler);
}

static hex_texts vectoriser_command(const hex_compilation *job, const char *object, bool explain) {
    const hex_recipe *recipe = job->recipe;
    hex_texts command = {0};
    hex_add_word(&command, job->install_paths->vectoriser);
    hex_add_words(&command, explain ? "--explain -o" : "-o");
    hex_add_word(&command, object);
    for (size_t i = 0; i < recipe->inputs.count; i++)
        if (hex_is_source(recipe->inputs.items[i])) hex_add_path(&command, recipe->inputs.items[i]);
    hex_add_word(&command, "--");
    add_compilers_flags(&command, hex_recipe_language(recipe));
    hex_texts_add(&command, hex_format("-I%s", job->install_paths->headers));
    hex_add_all(&command, &recipe->flags);
    return command;
}

static void explain_failure(int status, hex_bytes *messages, hex_error *error) {
    enum { LIBRARY_MISSING = 127 };
    hex_bytes_add(messages, "", 1);
    char *cause = (char *)messages->items;
    cause[strcspn(cause, "\n")] = '\0';
    const char *advice = status == LIBRARY_MISSING   ? "; install LLVM (Debian's llvm-dev)"
                         : strstr(cause, "no clang") ? "; install clang"
                                                     : "";
    if (cause[0]) hex_error_set(error, "%s%s", cause, advice);
}

bool hex_run_vectoriser(const hex_compilation *job, const char *object, hex_bytes *explanation, hex_error *error) {
    if (access(job->install_paths->vectoriser, X_OK) != 0)
        return hex_fail(error, "this hexworld was built without LLVM; install clang and llvm-dev (Debian's names), "
                               "and build hexworld again");
    hex_bytes messages = {0}, dropped = {0};
    hex_compilation quiet = *job;
    quiet.messages = &messages;
    const int status = hex_compilation_run(&quiet, vectoriser_command(job, object, explanation),
                                           explanation ? explanation : &dropped, error);
    if (status > 0) explain_failure(status, &messages, error);
    free(messages.items);
    free(dropped.items);
    return status == 0;
}

/* A line that starts with a space quotes the source. GCC sums up the linker's errors in one of its own. */
static bool is_error(const char *line) {
    if (line[0] == ' ' || strstr(line, "ld returned") || strstr(line, "linker command failed")) return false;
    return strstr(line, "error: ") || strstr(line, "undefined reference") || strstr(line, "multiple definition");
}

char *hex_first_error(const hex_bytes *messages, int *count) {
    char *text = hex_format("%.*s", (int)messages->count, messages->count ? (const char *)messages->items : "");
    char *rest = NULL, *first = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (!is_error(line)) continue;
        if (!first) first = hex_copy_text(line);
        ++*count;
    }
    free(text);
    return first;
}
