/* Follows each path of a package's config by its text alone, which is enough, since a package has no links. */
#include "package/confinement.h"

#include <string.h>

#include "base/file.h"
#include "config/ini_edit.h"
#include "host/compile/recipe.h"
#include "scene/stamp_folder.h"

enum { MOST_CONFIG_BYTES = 4 << 20 };

bool hex_is_file_key(hex_section_kind kind, const char *key) {
    if (kind == HEX_GLAZE_SECTION) return strcmp(key, "texture") == 0;
    return kind == HEX_SHAPE_SECTION &&
           (strcmp(key, "heightmap") == 0 || strcmp(key, "vox") == 0 || strcmp(key, "stamp") == 0);
}

bool hex_is_stamp_name(hex_section_kind kind, const hex_entry *entry) {
    return kind == HEX_SHAPE_SECTION && strcmp(entry->key, "stamp") == 0 && !hex_is_stamp_path(entry->value);
}

static bool has_part(const char *path, const char *part) {
    for (const char *at = path;; at++) {
        const size_t size = strcspn(at, "/");
        if (size == strlen(part) && strncmp(at, part, size) == 0) return true;
        at += size;
        if (!*at) return false;
    }
}

/* The name in the package that a path in one of its files leads to, or null if it leads out. ".." may only come first:
 * after a folder that is not there, an include would be looked for among the shipped configs. */
static char *resolve(const char *from, const char *path) {
    size_t size = (size_t)(hex_file_name_of(from) - from);
    if (strcmp(path, ".") == 0) path = "";
    while (strncmp(path, "./", 2) == 0) path += 2;
    while (strncmp(path, "../", 3) == 0 || strcmp(path, "..") == 0) {
        if (!size) return NULL;
        for (size--; size && from[size - 1] != '/';) size--;
        path += path[2] ? 3 : 2;
    }
    if (path[0] == '/' || path[0] == '~' || has_part(path, "..")) return NULL;
    return hex_format("%.*s%s", (int)size, from, path);
}

static bool check_inside(const char *from, const char *path, hex_error *error) {
    char *name = resolve(from, path);
    const bool is_inside = name;
    free(name);
    return is_inside || hex_fail(error, "\"%.200s\" lies outside the package", path);
}

static const hex_packed_file *find(const hex_package *package, const char *from, const char *path, hex_error *error) {
    char *name = resolve(from, path);
    const hex_packed_file *file = name ? hex_package_find(package, name) : NULL;
    free(name);
    if (!file && check_inside(from, path, error)) hex_error_set(error, "\"%.200s\" is not in the package", path);
    return file;
}

static bool check_folders(const char *from, const char *value, hex_error *error) {
    char *copy = hex_copy_text(value), *rest = NULL;
    bool sound = true;
    for (char *folder = strtok_r(copy, ":", &rest); sound && folder; folder = strtok_r(NULL, ":", &rest))
        sound = check_inside(from, hex_clean_value(folder, false), error);
    free(copy);
    return sound;
}

/* A bare name is looked for in the plugin folders, where any file could be taken for a library. */
static bool check_plugin(const hex_package *package, const char *from, const char *value, hex_error *error) {
    const bool is_bare = !strchr(value, '/');
    if (is_bare && (!strchr(value, '.') || hex_ends_with(value, ".so") || hex_is_source(value))) return true;
    return find(package, from, value, error) &&
           (hex_is_source(value) ||
            hex_fail(error, "\"%.200s\" is no source, and a package may hold no library", value));
}

static bool check_entry(const hex_package *package, const char *from, hex_section_kind kind, const hex_entry *entry,
                        hex_error *error) {
    if (kind == HEX_PLUGINS_SECTION) return check_folders(from, entry->value, error);
    if (kind == HEX_RULE_SECTION)
        return strcmp(entry->key, "file") != 0 || check_plugin(package, from, entry->value, error);
    if (hex_is_stamp_name(kind, entry))
        return hex_fail(error, "\"%.200s\" would be one of the user's stamps, outside the package", entry->value);
    if (hex_is_file_key(kind, entry->key) && entry->value[0]) return find(package, from, entry->value, error);
    /* No other value of these looks like a way out, so a key that is missing from the list above is held in too. */
    return (kind != HEX_SHAPE_SECTION && kind != HEX_GLAZE_SECTION) || check_inside(from, entry->value, error);
}

/* `configs` gains the files that it includes. */
static bool check_file(const hex_package *package, const hex_packed_file *file, hex_texts *configs, hex_error *error) {
    hex_document *own = hex_ini_parse(&file->bytes, file->name, error);
    bool sound = own;
    for (size_t i = 0; sound && i < own->includes.count; i++) {
        const hex_include *request = &own->includes.items[i];
        const hex_packed_file *included = find(package, file->name, request->path, error);
        sound = (included && (included != file || hex_fail(error, "it would include itself"))) ||
                hex_fail_at(error, "%s: include", request->where);
        if (sound && !hex_texts_contain(configs, included->name)) hex_texts_add(configs, hex_copy_text(included->name));
    }
    for (size_t i = 0; sound && i < own->sections.count; i++) {
        const hex_section *section = &own->sections.items[i];
        for (size_t k = 0; sound && k < section->entries.count; k++) {
            const hex_entry *entry = &section->entries.items[k];
            sound = check_entry(package, file->name, section->kind, entry, error) ||
                    hex_fail_at(error, "%s: %s %s", entry->where, section->title, entry->key);
        }
    }
    hex_document_destroy(own);
    return sound;
}

bool hex_check_confinement(const hex_package *package, hex_error *error) {
    const char *top = package->files.items[0].name;
    if (!hex_ends_with(top, ".ini")) return hex_fail(error, "its first file, %s, is no config", top);
    hex_texts configs = {0};
    hex_texts_add(&configs, hex_copy_text(top));
    bool sound = true;
    for (size_t i = 0, size = 0; sound && i < configs.count; i++) {
        const hex_packed_file *file = hex_package_find(package, configs.items[i]);
        size += file->bytes.count;
        sound = size <= MOST_CONFIG_BYTES
                    ? check_file(package, file, &configs, error)
                    : hex_fail(error, "the config's files together pass the limit of %d MiB", MOST_CONFIG_BYTES >> 20);
    }
    hex_texts_finish(&configs);
    if (!sound) hex_make_printable(error->text);
    return sound;
}
