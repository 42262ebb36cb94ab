/* Has the compiler list a plugin's headers, and hashes files. */
#include "host/compile/dependencies.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"
#include "base/mix.h"

enum { LARGEST_FILE = 256 << 20, MOST_LISTINGS = 4 };

hex_fingerprint hex_fingerprint_of(const char *folder, const hex_texts *paths) {
    hex_fingerprint print = {0};
    hex_bytes bytes = {0};
    hex_error unused;
    for (size_t i = 0; i < paths->count; i++) {
        char *path = hex_path_join(folder, paths->items[i]);
        struct stat status = {0};
        bytes.count = 0;
        const bool found = stat(path, &status) == 0 && hex_read_plain_file(path, LARGEST_FILE, &bytes, &unused);
        print.contents = hex_mix(print.contents, found ? XXH3_64bits(bytes.items, bytes.count) : 0);
        print.saves = hex_mix(hex_mix(print.saves, status.st_ino), (uint64_t)hex_nanoseconds_of(status.st_ctim));
        print.newest = HEX_MAX(print.newest, hex_nanoseconds_of(status.st_mtim));
        free(path);
    }
    free(bytes.items);
    print.saves = hex_mix(print.saves, print.contents);
    return print;
}

bool hex_dependencies_changed(const hex_dependencies *files, const hex_recipe *recipe) {
    return hex_fingerprint_of(recipe->folder, &files->paths).saves != files->fingerprint.saves;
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

static bool exists(const hex_recipe *recipe, const char *path) {
    char *whole = hex_path_join(recipe->folder, path);
    const bool found = access(whole, F_OK) == 0;
    free(whole);
    return found;
}

/* The compiler gives a missing header as it was written. It may turn up beside any file, or in a folder of -I. */
static void add_missing_header_paths(const hex_recipe *recipe, hex_texts *paths) {
    const hex_texts *flags = &recipe->flags;
    for (size_t missing = 0, count = paths->count; missing < count; missing++) {
        if (exists(recipe, paths->items[missing])) continue;
        for (size_t i = 0; i < count; i++) {
            char *folder = hex_folder_of(paths->items[i]);
            hex_texts_add(paths, hex_path_join(folder, paths->items[missing]));
            free(folder);
        }
        for (size_t i = 0; i < flags->count; i++) {
            if (strncmp(flags->items[i], "-I", 2) != 0) continue;
            const char *folder =
                flags->items[i][2] || i + 1 == flags->count ? flags->items[i] + 2 : flags->items[i + 1];
            hex_texts_add(paths, hex_path_join(folder, paths->items[missing]));
        }
    }
}

static void add_unless_there(hex_texts *paths, const char *path) {
    if (!hex_texts_contain(paths, path)) hex_add_word(paths, path);
}

/* `mode` is -M for all of the source's files, or -MM for all but the system's. */
static bool ask_compiler(hex_compilation job, const char *mode, const char *source, hex_texts *listed) {
    hex_texts command = hex_compile_command(hex_language_of(source), job.install_paths->headers);
    hex_add_word(&command, mode);
    hex_add_words(&command, "-MG -MT plugin");
    hex_add_path(&command, source);
    hex_add_all(&command, &job.recipe->flags);
    hex_bytes rule = {0}, dropped = {0};
    hex_error unused;
    job.messages = &dropped;
    const bool whole = hex_compilation_run(&job, command, &rule, &unused) == 0 && rule.count;
    hex_bytes_add(&rule, "\n", 2);
    add_prerequisites((char *)rule.items, listed);
    free(dropped.items);
    free(rule.items);
    return whole;
}

static bool add_headers(hex_compilation job, const char *source, hex_texts *paths, hex_texts *system_headers) {
    hex_texts listed = {0}, all = {0};
    const bool whole = ask_compiler(job, "-MM", source, &listed) && ask_compiler(job, "-M", source, &all);
    for (size_t i = 0; i < all.count; i++)
        if (!hex_texts_contain(&listed, all.items[i])) add_unless_there(system_headers, all.items[i]);
    add_missing_header_paths(job.recipe, &listed);
    char *own = hex_format("%s/hexworld/", job.install_paths->headers);
    for (size_t i = 0; i < listed.count; i++)
        if (strncmp(listed.items[i], own, strlen(own)) != 0) add_unless_there(paths, listed.items[i]);
    free(own);
    hex_texts_finish(&listed);
    hex_texts_finish(&all);
    return whole;
}

static bool list_once(hex_dependencies *files, const hex_compilation *job) {
    const hex_texts *inputs = &job->recipe->inputs;
    hex_texts paths = {0}, system_headers = {0};
    bool whole = true;
    hex_add_all(&paths, inputs);
    for (size_t i = 0; i < inputs->count; i++)
        if (hex_is_source(inputs->items[i])) whole &= add_headers(*job, inputs->items[i], &paths, &system_headers);
    for (size_t i = 0; !whole && i < files->paths.count; i++) add_unless_there(&paths, files->paths.items[i]);
    hex_texts_finish(&files->paths);
    hex_texts_finish(&files->system_headers);
    *files = (hex_dependencies){paths, hex_fingerprint_of(job->recipe->folder, &paths), system_headers};
    return whole;
}

/* A list is true of the files only if none of them was saved while it was made. */
bool hex_dependencies_update(hex_dependencies *files, const hex_compilation *job) {
    if (!files->paths.count) hex_add_all(&files->paths, &job->recipe->inputs);
    files->fingerprint = hex_fingerprint_of(job->recipe->folder, &files->paths);
    for (int i = 0; i < MOST_LISTINGS; i++) {
        const uint64_t before = files->fingerprint.saves;
        if (!list_once(files, job)) return false;
        if (files->fingerprint.saves == before) return true;
    }
    return false;
}

uint64_t hex_build_key(const hex_compilation *job, const hex_dependencies *files) {
    char *folder = hex_format("%s/hexworld", job->install_paths->headers);
    hex_texts names = {0};
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, NULL);
    uint64_t headers = 0; /* a sum, which the order of the entries has no part in */
    for (int i = 0; i < count; i++) {
        hex_add_word(&names, entries[i]->d_name);
        headers += hex_fingerprint_of(folder, &names).contents;
        hex_texts_finish(&names);
        free(entries[i]);
    }
    free(entries);
    free(folder);
    headers = hex_mix(headers, hex_fingerprint_of(job->recipe->folder, &files->system_headers).contents);
    return hex_mix(hex_mix(hex_recipe_key(job->recipe), files->fingerprint.contents), headers);
}
