/* Finds the shipped files by their paths relative to the program or the library, so the tree can be moved. */
#include "base/install_paths.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "folders.h" /* made by Meson */

/* A folder as it was configured, and where it is now. */
typedef struct relocation {
    const char *from, *to;
} relocation;

static void go_up(char **folder) {
    char *parent = hex_folder_of(*folder);
    free(*folder);
    *folder = parent;
}

/* What follows the folder in the path, or null if the path is not in it. */
static const char *path_within(const char *path, const char *folder) {
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, size) == 0 && (path[size] == '/' || !path[size]) ? path + size : NULL;
}

/* If the relative path leads nowhere, as when only bin/ is a link to another disk, the configured path is used. */
static char *relocate(relocation by, const char *configured) {
    char *from = hex_copy_text(by.from), *to = hex_copy_text(by.to);
    while (!path_within(configured, from)) go_up(&from), go_up(&to);
    char *path = hex_format("%s%s", strcmp(to, "/") == 0 ? "" : to, path_within(configured, from));
    free(from);
    free(to);
    struct stat status;
    if (stat(path, &status) == 0 || stat(configured, &status) != 0) return path;
    free(path);
    return hex_copy_text(configured);
}

static hex_install_paths in_build_tree(relocation by) {
    return (hex_install_paths){.program = relocate(by, HEX_BUILD_FOLDER "/core/hexworld"),
                               .viewer = relocate(by, HEX_BUILD_FOLDER "/viewer/hexworld-view"),
                               .vectoriser = relocate(by, HEX_BUILD_FOLDER "/core/vectorise/hexworld-vectorise"),
                               .plugins = relocate(by, HEX_BUILD_FOLDER "/plugins"),
                               .examples = relocate(by, HEX_BUILD_FOLDER "/examples"),
                               .scenes = relocate(by, HEX_SOURCE_FOLDER "/config"),
                               .example_scenes = relocate(by, HEX_SOURCE_FOLDER "/examples"),
                               .headers = relocate(by, HEX_SOURCE_FOLDER "/core/include"),
                               .originals = relocate(by, HEX_SOURCE_FOLDER)};
}

static hex_install_paths under_prefix(relocation by) {
    return (hex_install_paths){.program = relocate(by, HEX_BIN_FOLDER "/hexworld"),
                               .viewer = relocate(by, HEX_BIN_FOLDER "/hexworld-view"),
                               .vectoriser = relocate(by, HEX_LIB_FOLDER "/hexworld/hexworld-vectorise"),
                               .plugins = relocate(by, HEX_LIB_FOLDER "/hexworld/plugins"),
                               .examples = relocate(by, HEX_LIB_FOLDER "/hexworld/examples"),
                               .scenes = relocate(by, HEX_DATA_FOLDER "/hexworld/scenes"),
                               .example_scenes = relocate(by, HEX_DATA_FOLDER "/hexworld/examples"),
                               .headers = relocate(by, HEX_INCLUDE_FOLDER),
                               .originals = relocate(by, HEX_LIB_FOLDER "/hexworld/originals"),
                               .is_installed = true};
}

void hex_install_paths_init(hex_install_paths *install_paths, const char *folder, hex_anchor anchor) {
    char *built_plugins = hex_format("%s/../plugins", folder);
    const char *installed = anchor == HEX_FROM_LIBRARY ? HEX_LIB_FOLDER : HEX_BIN_FOLDER;
    *install_paths = strcmp(hex_file_name_of(folder), "core") == 0 && hex_is_folder(built_plugins)
                         ? in_build_tree((relocation){HEX_BUILD_FOLDER "/core", folder})
                         : under_prefix((relocation){installed, folder});
    install_paths->all_plugins = hex_format("%s:%s", install_paths->plugins, install_paths->examples);
    free(built_plugins);
}

void hex_install_paths_finish(hex_install_paths *install_paths) {
    free(install_paths->program);
    free(install_paths->viewer);
    free(install_paths->vectoriser);
    free(install_paths->plugins);
    free(install_paths->examples);
    free(install_paths->all_plugins);
    free(install_paths->scenes);
    free(install_paths->example_scenes);
    free(install_paths->headers);
    free(install_paths->originals);
    *install_paths = (hex_install_paths){0};
}

static bool hold_the_same(const char *path, const char *other) {
    enum { LARGEST = 1 << 20 };
    hex_bytes one = {0}, two = {0};
    hex_error unused;
    const bool same = hex_read_plain_file(path, LARGEST, &one, &unused) &&
                      hex_read_plain_file(other, LARGEST, &two, &unused) && one.count == two.count &&
                      memcmp(one.items, two.items, one.count) == 0;
    free(one.items);
    free(two.items);
    return same;
}

static bool is_as_new(const char *path, const char *other) {
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 &&
           hex_nanoseconds_of(one.st_mtim) >= hex_nanoseconds_of(two.st_mtim);
}

/* Times are compared only in a build tree: an installer gives files any times, but nobody edits installed originals. */
bool hex_is_shipped_source(const hex_install_paths *install_paths, const char *path) {
    const char *const folders[][2] = {{"plugins", install_paths->plugins}, {"examples", install_paths->examples}};
    char *stem = hex_stem_of(hex_file_name_of(path));
    bool shipped = false;
    for (size_t i = 0; !shipped && i < HEX_COUNT(folders); i++) {
        char *original = hex_format("%s/%s/%s", install_paths->originals, folders[i][0], hex_file_name_of(path));
        char *plugin = hex_format("%s/%s.so", folders[i][1], stem);
        char *begun = hex_format("%s/%s-begun.h", folders[i][1], stem);
        shipped = (install_paths->is_installed ? access(plugin, F_OK) == 0
                                               : is_as_new(plugin, original) && is_as_new(begun, original)) &&
                  hold_the_same(original, path);
        free(begun);
        free(original);
        free(plugin);
    }
    free(stem);
    return shipped;
}

char *hex_find_scene(const hex_install_paths *install_paths, const char *typed) {
    struct stat status;
    const bool is_path = typed[0] == '/' || strchr(typed, '.');
    if (is_path || (lstat(typed, &status) == 0 && !hex_is_folder(typed))) return hex_copy_text(typed);
    const char *const folders[][2] = {
        {".", ""}, {install_paths->scenes, ""}, {install_paths->scenes, "/large"}, {install_paths->example_scenes, ""}};
    for (size_t i = 0; i < HEX_COUNT(folders); i++) {
        char *path = hex_format("%s%s/%s.ini", folders[i][0], folders[i][1], typed);
        if (lstat(path, &status) == 0) return path;
        free(path);
    }
    return hex_copy_text(typed);
}
