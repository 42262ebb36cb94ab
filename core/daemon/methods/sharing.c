/* The methods that write files for the user: a package, and the config with its tweaks. */
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/file.h"
#include "config/file_scene.h"
#include "config/ini_edit.h"
#include "daemon/methods/call.h"
#include "package/packing.h"

static char *free_package_name(const hex_scene_options *options) {
    char *stem = hex_plain_stem(options->package ? options->package->files.items[0].name : options->path);
    char *name = hex_format("%s.hexworld", stem);
    struct stat status;
    for (int number = 2; lstat(name, &status) == 0; number++) {
        free(name);
        name = hex_format("%s-%d.hexworld", stem, number);
    }
    free(stem);
    return name;
}

static bool check_installation(const hex_scene *scene, hex_error *error) {
    return scene->options.policy.install_paths || hex_fail(error, "this daemon cannot tell shipped files from yours");
}

bool hex_pack_method(hex_method_call *call) {
    hex_daemon *daemon = call->daemon;
    const char *given = hex_key_text(&call->keys, "file");
    if (given)
        hex_keys_check(&call->keys,
                       hex_ends_with(given, ".hexworld") || hex_fail(call->keys.error, "must end in .hexworld"));
    if (!hex_keys_finish(&call->keys)) return false;
    if (!check_installation(daemon->scene, call->keys.error)) return hex_refuse_unsaved(call);
    char *path = given ? hex_path_join(".", given) : free_package_name(&daemon->scene->options);
    json_t *result = hex_pack_scene(&daemon->session, daemon->saving.path, path, call->keys.error);
    free(path);
    return result ? hex_answer(call, result) : hex_refuse_unsaved(call);
}

static bool check_config(const hex_scene *scene, hex_error *error) {
    const hex_scene_options *options = &scene->options;
    const hex_install_paths *paths = options->policy.install_paths;
    if (!check_installation(scene, error)) return false;
    if (options->origin)
        return hex_fail(error, "the config is inside %s; `hexworld unpack` gives one to edit", options->origin);
    if (scene->config_error) return hex_fail(error, "%s; mend that first", scene->config_error);
    const bool is_installed = paths->is_installed && (strstr(options->path, paths->scenes) == options->path ||
                                                      strstr(options->path, paths->example_scenes) == options->path);
    const char *cause = hex_has_file_scene(options->path)  ? "is no config"
                        : is_installed                     ? "is a shipped scene"
                        : access(options->path, W_OK) != 0 ? "cannot be written"
                                                           : NULL;
    return !cause ||
           hex_fail(error, "%s %s; pack the world, and unpack it, for a config of your own", options->path, cause);
}

/* The speed of the clock is how one watches a world, and no part of it. */
static bool is_tuning(const hex_tweak *tweak) {
    return tweak->kind != HEX_DAEMON_SECTION || strcmp(tweak->key, "rate") != 0;
}

static const hex_entry *filed_entry(const hex_scene *scene, const hex_tweak *tweak) {
    return hex_section_get(hex_document_find(scene->filed, tweak->kind, tweak->section.text), tweak->key);
}

/* A key of an included file is overridden in the top one, since other scenes may share that file. */
static bool edit_text(const hex_scene *scene, hex_bytes *text, hex_error *error) {
    bool done = true;
    for (size_t i = 0; done && i < scene->tweaks.count; i++) {
        const hex_tweak *tweak = &scene->tweaks.items[i];
        if (tweak->kind == HEX_SHAPE_SECTION && hex_is_form_key(tweak->key) && !filed_entry(scene, tweak) &&
            hex_document_find(scene->filed, tweak->kind, tweak->section.text))
            return hex_fail(error, "%s.%s gives the shape another form; write that by hand", tweak->title, tweak->key);
        done =
            !is_tuning(tweak) || hex_ini_set(text, scene->options.path, tweak->title, tweak->key, tweak->value, error);
    }
    return done;
}

static bool write_tweaks(const hex_scene *scene, hex_error *error) {
    const char *path = scene->options.path;
    hex_bytes text = {0};
    hex_atomic_file file;
    bool done = (hex_read_plain_file(path, 4 << 20, &text, error) || hex_fail_at(error, "%s", path)) &&
                edit_text(scene, &text, error) && hex_atomic_file_open(&file, path, error);
    if (done) {
        fwrite(text.items, 1, text.count, file.file);
        done = hex_atomic_file_finish(&file, hex_atomic_file_close(&file, true, error), error);
    }
    free(text.items);
    return done;
}

/* A reload lets go of a tweak only if the file's value changes. */
static void drop_needless_tweaks(hex_daemon *daemon) {
    const hex_scene *scene = daemon->scene;
    hex_input input = {.kind = HEX_SET_INPUT};
    for (size_t i = 0; i < scene->tweaks.count; i++) {
        const hex_entry *entry = filed_entry(scene, &scene->tweaks.items[i]);
        if (!entry || strcmp(entry->value, scene->tweaks.items[i].value) != 0)
            hex_tweaks_put(&input.set.tweaks, &scene->tweaks.items[i]);
    }
    hex_session_apply(&daemon->session, &input, &(hex_error){""});
}

bool hex_write_config_method(hex_method_call *call) {
    const hex_scene *scene = call->daemon->scene;
    if (!check_config(scene, call->keys.error) || !write_tweaks(scene, call->keys.error))
        return hex_refuse_unsaved(call);
    drop_needless_tweaks(call->daemon);
    hex_reloader_reload_for(call->connection, call->id);
    return true;
}
