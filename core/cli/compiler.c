/* Puts the compiler's command lines together, and runs them. */
#include "cli/compiler.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/spawn.h"
#include "host/image.h"

hex_language hex_language_of(const char *path) {
    static const char *const endings[HEX_NO_LANGUAGE][6] = {
        [HEX_C] = {".c"}, [HEX_CXX] = {".cpp", ".cc", ".cxx", ".c++", ".C"}, [HEX_COMPILED] = {".o", ".a"}};
    for (hex_language language = HEX_C; language < HEX_NO_LANGUAGE; language++)
        for (const char *const *ending = endings[language]; *ending; ending++)
            if (hex_ends_with(path, *ending)) return language;
    return HEX_NO_LANGUAGE;
}

static void add(hex_texts *command, const char *word) { hex_texts_add(command, hex_copy_text(word)); }

static void add_words(hex_texts *command, const char *words) {
    char *copy = hex_copy_text(words), *rest = NULL;
    for (char *word = strtok_r(copy, " \t\n", &rest); word; word = strtok_r(NULL, " \t\n", &rest)) add(command, word);
    free(copy);
}

/* A compiler takes a word that starts with '-' for a flag, and one with '@' for a file of flags. */
static void add_path(hex_texts *command, const char *path) {
    hex_texts_add(command, hex_format("%s%s", path[0] == '-' || path[0] == '@' ? "./" : "", path));
}

/* The variable holds a path, which may have spaces, or words such as "ccache gcc". */
static hex_texts compiler_for(hex_language language) {
    hex_texts command = {0};
    const char *chosen = getenv(language == HEX_CXX ? "CXX" : "CC");
    if (chosen && strchr(chosen, '/') && access(chosen, X_OK) == 0)
        add(&command, chosen);
    else if (chosen)
        add_words(&command, chosen);
    if (command.count == 0) add(&command, language == HEX_CXX ? "c++" : "cc");
    return command;
}

/* Takes the command. */
static bool run_quietly(hex_texts command, hex_bytes *output) {
    hex_error unused;
    int status = hex_spawn(&command, output, &unused);
    hex_texts_finish(&command);
    return status == 0;
}

static bool cxx_accepts(const char *flag) {
    hex_texts command = compiler_for(HEX_CXX);
    add(&command, flag);
    add_words(&command, "-Werror -E -x c++ /dev/null");
    hex_bytes unused = {0};
    bool accepted = run_quietly(command, &unused);
    free(unused.items);
    return accepted;
}

static hex_texts start_command(const hex_recipe *recipe, hex_language language) {
    hex_texts command = compiler_for(language);
    /* The two guards of the stack make a rule that overruns it fault at once, where the host can contain that. */
    add_words(&command, "-O2 -g -fPIC -fvisibility=hidden -fstack-protector-strong -fstack-clash-protection");
    add_words(&command, "-Wall -Wno-psabi"); /* a row kernel's vectors are passed only to inline functions */
    if (language == HEX_CXX) add_words(&command, "-std=gnu++2a -fvisibility-inlines-hidden");
    hex_texts_add(&command, hex_format("-I%s", recipe->headers));
    return command;
}

static void add_users_flags(hex_texts *command, const hex_recipe *recipe) {
    for (int i = 0; i < recipe->flag_count; i++) add(command, recipe->flags[i]);
}

/* Takes the command. */
static bool make(hex_language language, hex_texts command, const char *output, hex_error *error) {
    add(&command, "-o");
    add_path(&command, output);
    int status = hex_spawn(&command, NULL, error);
    if (status > 0) hex_error_set(error, "%s failed", command.items[0]);
    if (status == HEX_NOT_STARTED) {
        const hex_error cause = *error;
        hex_error_set(error, "%s; install a compiler, or name one in $%s", cause.text,
                      language == HEX_CXX ? "CXX" : "CC");
    }
    hex_texts_finish(&command);
    return status == 0;
}

/* The C++ compiler would take C for C++, so that is compiled first. */
static bool add_c_object(hex_texts *link, const hex_recipe *recipe, size_t input, const char *folder,
                         hex_error *error) {
    hex_texts command = start_command(recipe, HEX_C);
    add(&command, "-c");
    add_path(&command, recipe->inputs.items[input]);
    add_users_flags(&command, recipe);
    char *object = hex_format("%s/%zu.o", folder, input);
    bool made = make(HEX_C, command, object, error);
    add_path(link, object);
    free(object);
    return made;
}

static bool link_plugin(const hex_recipe *recipe, const char *folder, const char *draft, hex_error *error) {
    hex_language language = HEX_C;
    for (size_t i = 0; i < recipe->inputs.count; i++)
        if (hex_language_of(recipe->inputs.items[i]) == HEX_CXX) language = HEX_CXX;
    hex_texts command = start_command(recipe, language);
    /* A unique symbol keeps a plugin loaded for ever. Only GCC makes them, and only it knows the flag. */
    if (language == HEX_CXX && cxx_accepts("-fno-gnu-unique")) add(&command, "-fno-gnu-unique");
    add_words(&command, "-shared -Wl,-Bsymbolic -Wl,-z,defs");
    for (size_t i = 0; i < recipe->inputs.count; i++) {
        if (language == HEX_C || hex_language_of(recipe->inputs.items[i]) != HEX_C) {
            add_path(&command, recipe->inputs.items[i]);
        } else if (!add_c_object(&command, recipe, i, folder, error)) {
            hex_texts_finish(&command);
            return false;
        }
    }
    add_users_flags(&command, recipe);
    add(&command, "-lm");
    return make(language, command, draft, error);
}

/* An empty source compiles too. The draft is only read: to load it would run its code. */
static bool check_draft(const char *draft, hex_error *error) {
    static const char symbol[] = "hexworld_plugin";
    hex_image image;
    if (!hex_image_init(&image, draft, error)) return hex_fail_at(error, "what the compiler made");
    bool found = memmem(image.bytes.items, image.bytes.count, symbol, sizeof symbol);
    hex_image_finish(&image);
    return found || hex_fail(error, "no source has a HEX_PLUGIN(...) line");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool hex_compile(const hex_recipe *recipe, hex_error *error) {
    const sigset_t before = hex_hold_signals();
    char *beside = hex_folder_of(recipe->output), *folder = hex_format("%s/.hexworld-build-XXXXXX", beside);
    bool built = mkdtemp(folder) || hex_fail(error, "cannot write in %s: %s", beside, strerror(errno));
    if (built) {
        char *draft = hex_format("%s/draft", folder);
        built = link_plugin(recipe, folder, draft, error) && check_draft(draft, error) &&
                (rename(draft, recipe->output) == 0 || hex_fail(error, "%s", strerror(errno)));
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
        free(draft);
    }
    free(folder);
    free(beside);
    hex_release_signals(&before);
    return built || hex_fail_at(error, "%s %s", recipe->output,
                                access(recipe->output, F_OK) == 0 ? "is left as it was" : "was not built");
}

/* Reads make's syntax, in place: a backslash guards a space or '#', or joins two lines, and '$' is doubled. */
static void add_prerequisites(char *rule, hex_texts *paths) {
    char *word = rule, *end = rule;
    for (const char *at = rule; *at; at++) {
        bool guarded = (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$');
        if (guarded || !(strchr(" \n", at[0]) || (at[0] == '\\' && at[1] == '\n'))) {
            at += guarded;
            *end++ = *at;
            continue;
        }
        if (end > word && end[-1] != ':') hex_texts_add(paths, hex_format("%.*s", (int)(end - word), word));
        word = end;
    }
}

/* The compiler gives a missing header as it was written. It may turn up beside any file, or in a folder of -I. */
static void add_hiding_places(const hex_recipe *recipe, size_t first, hex_texts *paths) {
    for (size_t missing = first, count = paths->count; missing < count; missing++) {
        if (access(paths->items[missing], F_OK) == 0) continue;
        for (size_t i = first; i < count; i++) {
            char *folder = hex_folder_of(paths->items[i]);
            hex_texts_add(paths, hex_path_join(folder, paths->items[missing]));
            free(folder);
        }
        for (int i = 0; i < recipe->flag_count; i++) {
            if (strncmp(recipe->flags[i], "-I", 2) != 0) continue;
            const char *folder = recipe->flags[i][2] ? recipe->flags[i] + 2 : recipe->flags[i + 1];
            if (folder) hex_texts_add(paths, hex_path_join(folder, paths->items[missing]));
        }
    }
}

bool hex_list_dependencies(const hex_recipe *recipe, hex_texts *paths) {
    bool whole = true;
    for (size_t i = 0; i < recipe->inputs.count; i++) {
        const hex_language language = hex_language_of(recipe->inputs.items[i]);
        add(paths, recipe->inputs.items[i]);
        if (language == HEX_COMPILED) continue;
        hex_texts command = start_command(recipe, language);
        add_words(&command, "-MM -MG -MT plugin");
        add_path(&command, recipe->inputs.items[i]);
        add_users_flags(&command, recipe);
        hex_bytes rule = {0};
        whole &= run_quietly(command, &rule);
        hex_bytes_add(&rule, "\n", 2);
        const size_t first = paths->count;
        add_prerequisites((char *)rule.items, paths);
        add_hiding_places(recipe, first, paths);
        free(rule.items);
    }
    return whole;
}
