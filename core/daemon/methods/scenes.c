/* The methods that list what there is to play, and that ask `play` for another scene or for trust in this one. */
#include "base/crash_record.h"
#include "base/file.h"
#include "daemon/methods/call.h"

enum { MOST_LISTED = 200 };

typedef struct listed_file {
    char *path;
    int64_t seconds;
} listed_file;
typedef HEX_ARRAY(listed_file) listed_files;

static listed_files list_folder(const char *folder, const char *ending) {
    listed_files files = {0};
    struct dirent **entries = NULL;
    const int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *path = hex_format("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        if (hex_ends_with(path, ending) && hex_is_utf8(path) && stat(path, &status) == 0 && status.st_size > 0)
            *HEX_PUSH(files) = (listed_file){path, status.st_mtim.tv_sec};
        else
            free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return files;
}

static void add_scenes(json_t *scenes, const char *folder, const char *group, const hex_daemon *daemon) {
    const listed_files files = list_folder(folder, ".ini");
    for (size_t i = 0; i < files.count; i++) {
        char *path = files.items[i].path, *name = hex_stem_of(hex_file_name_of(path));
        json_array_append_new(scenes, json_pack("{s:s, s:s, s:s, s:b}", "name", name, "file", path, "group", group,
                                                "is_open", hex_is_same_file(path, daemon->scene->options.path)));
        free(name);
        free(path);
    }
    free(files.items);
}

static int newest_first(const void *left, const void *right) {
    const listed_file *a = left, *b = right;
    return a->seconds == b->seconds ? strcmp(a->path, b->path) : a->seconds > b->seconds ? -1 : 1;
}

/* They are not opened, since that could wait for another daemon's save. A name ends in a hash, which is left off. */
static json_t *worlds_json(const hex_daemon *daemon) {
    char *data = hex_user_folder("XDG_DATA_HOME", ".local/share", &(hex_error){""});
    char *folder = data ? hex_format("%s/worlds", data) : NULL;
    const listed_files files = list_folder(folder, ".hexworld");
    if (files.count) qsort(files.items, files.count, sizeof *files.items, newest_first);
    json_t *worlds = json_array();
    for (size_t i = 0; i < files.count; i++) {
        char *path = files.items[i].path, *name = hex_stem_of(hex_file_name_of(path)), *dash = strrchr(name, '-');
        if (dash && strspn(dash + 1, "0123456789abcdef") >= 8) *dash = '\0';
        const bool is_open = daemon->saving.path && hex_is_same_file(path, daemon->saving.path);
        if (i < MOST_LISTED)
            json_array_append_new(worlds, json_pack("{s:s, s:s, s:I, s:b}", "name", name, "file", path, "saved_at",
                                                    (json_int_t)files.items[i].seconds, "is_open", is_open));
        free(name);
        free(path);
    }
    free(files.items);
    free(folder);
    free(data);
    return worlds;
}

static json_t *choices_json(const hex_daemon *daemon) {
    const hex_install_paths *paths = daemon->scene->options.policy.install_paths;
    json_t *scenes = json_array();
    if (paths) add_scenes(scenes, paths->scenes, "scenes", daemon);
    if (paths) add_scenes(scenes, paths->example_scenes, "examples", daemon);
    return json_pack("{s:o, s:o, s:b}", "scenes", scenes, "worlds", worlds_json(daemon), "can_open",
                     hex_own_crash_record != NULL);
}

bool hex_scenes_method(hex_method_call *call) { return hex_answer(call, choices_json(call->daemon)); }

static bool is_listed(const json_t *list, const char *path) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(list, i), "file")), path) == 0) return true;
    return false;
}

/* A world that cannot be saved is not left. */
static bool hand_over(hex_method_call *call, const char *path, bool trusts) {
    hex_crash_record *record = hex_own_crash_record;
    if (!record) return hex_fail(call->keys.error, "only the daemon of `hexworld play` can be started anew");
    if (call->daemon->saving.error) {
        hex_error_set(call->keys.error, "%s", call->daemon->saving.error);
        return hex_refuse_unsaved(call);
    }
    hex_error_set(&record->next_scene, "%s", path);
    record->wants_trust = trusts;
    return hex_quit_method(call);
}

/* Only what is listed, so that no client can choose a library to load. */
bool hex_open_method(hex_method_call *call) {
    const char *path = hex_key_text(&call->keys, "file");
    json_t *choices = choices_json(call->daemon);
    if (path)
        hex_keys_check(&call->keys, is_listed(json_object_get(choices, "scenes"), path) ||
                                        is_listed(json_object_get(choices, "worlds"), path) ||
                                        hex_fail(call->keys.error, "is not among those that `scenes` lists"));
    json_decref(choices);
    hex_keys_require(&call->keys, path, "a file, as `scenes` lists it");
    return hex_keys_finish(&call->keys) && hand_over(call, path, false);
}

bool hex_trust_method(hex_method_call *call) {
    const hex_scene_options *options = &call->daemon->scene->options;
    if (!options->package || options->policy.trusts_package)
        return hex_fail(call->keys.error, "this world has no code that waits for trust");
    return hand_over(call, "", true);
}
