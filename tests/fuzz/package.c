/* Fuzzes a package's names and the check of its config's paths, and the editing of a config's text. The input is a name
 * and a file's text in turn, with form feeds between. */
#include <string.h>

#include "base/file.h"
#include "config/ini_edit.h"
#include "package/confinement.h"
#include "package/stored_config.h"
#include "target.h"

void fuzz_start(void) {}

/* The plain reference: walks the whole path, a part at a time. */
static void require_inside(const char *from, const char *path) {
    char *folder = hex_folder_of(from), *whole = hex_path_join(folder, path), *rest = NULL;
    int depth = 0;
    FUZZ_REQUIRE(whole[0] != '/');
    for (char *part = strtok_r(whole, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        depth += strcmp(part, "..") == 0 ? -1 : strcmp(part, ".") != 0;
        FUZZ_REQUIRE(depth >= 0);
    }
    free(whole);
    free(folder);
}

static void require_confined(const hex_document *config) {
    for (size_t i = 0; i < config->includes.count; i++) require_inside(config->path, config->includes.items[i].path);
    for (size_t i = 0; i < config->sections.count; i++) {
        const hex_section *section = &config->sections.items[i];
        for (size_t k = 0; k < section->entries.count; k++) {
            const hex_entry *entry = &section->entries.items[k];
            const bool is_plugin = section->kind == HEX_RULE_SECTION && strcmp(entry->key, "file") == 0;
            if (hex_is_file_key(section->kind, entry->key) || (is_plugin && strchr(entry->value, '/')))
                require_inside(config->path, entry->value);
        }
    }
}

/* Setting a key changes that, and nothing else that the file says. */
static void require_settable(const hex_packed_file *file, const hex_document *before) {
    hex_error error;
    hex_bytes text = {0};
    hex_bytes_add(&text, file->bytes.items, file->bytes.count);
    hex_document *wanted = hex_document_copy(before);
    hex_section *section = hex_document_open(wanted, "rule.water", "", &error);
    if (section && hex_section_put(section, "friction", "a ; b", NULL, true, &error)) {
        FUZZ_REQUIRE(hex_ini_set(&text, file->name, "rule.water", "friction", "a ; b", &error));
        hex_document *after = hex_ini_parse(&text, file->name, &error);
        FUZZ_REQUIRE(after && hex_document_digest(after, ~0U) == hex_document_digest(wanted, ~0U));
        hex_document_destroy(after);
    }
    hex_document_destroy(wanted);
    free(text.items);
}

static void try_config(const hex_package *package) {
    hex_error error = {""};
    const hex_packed_file *top = package->files.items;
    const bool is_confined = hex_check_confinement(package, &error);
    FUZZ_REQUIRE(is_confined || error.text[0]);
    hex_document *config = hex_ini_parse(&top->bytes, top->name, &error);
    FUZZ_REQUIRE(config || !is_confined);
    if (!config) return;
    if (is_confined) require_confined(config);
    require_settable(top, config);
    hex_texts notes = {0};
    free(hex_stored_config_text(config, NULL, &notes).items);
    hex_texts_finish(&notes);
    hex_document_destroy(config);
}

void fuzz_one(const uint8_t *data, size_t size) {
    hex_package package = {0};
    char *name = NULL;
    for (size_t at = 0, length = 0; at < size; at += length + 1) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        length = end ? (size_t)(end - data) - at : size - at;
        hex_bytes part = {0};
        hex_bytes_add(&part, data + at, length);
        if (!name) {
            hex_bytes_add(&part, "", 1);
            name = (char *)part.items;
            continue;
        }
        if (hex_package_add(&package, name, part, &(hex_error){""})) require_inside("x", name);
        free(name);
        name = NULL;
    }
    if (package.files.count) try_config(&package);
    free(name);
    hex_package_finish(&package);
}
