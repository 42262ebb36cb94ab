/* A record is a row of texts that each end in a null, and start with a letter that says what they are. */
#include "host/compile/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SECTION ".hexworld.build"

enum { FOLDER = 'D', INPUT = 'I', FLAG = 'F', PATH = 'P', SYSTEM_HEADER = 'S', CONTENTS = 'C', KEY = 'K' };

void hex_build_record_finish(hex_build_record *record) {
    hex_recipe_finish(&record->recipe);
    hex_texts_finish(&record->files.paths);
    hex_texts_finish(&record->files.system_headers);
    *record = (hex_build_record){0};
}

static void add_text(hex_bytes *bytes, char letter, const char *text) {
    hex_bytes_add(bytes, &letter, 1);
    hex_bytes_add(bytes, text, strlen(text) + 1);
}

static void add_texts(hex_bytes *bytes, char letter, const hex_texts *texts) {
    for (size_t i = 0; i < texts->count; i++) add_text(bytes, letter, texts->items[i]);
}

static void add_number(hex_bytes *bytes, char letter, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIx64, number);
    add_text(bytes, letter, digits);
}

hex_bytes hex_build_record_encode(const hex_build_record *record) {
    hex_bytes bytes = {0};
    add_text(&bytes, FOLDER, record->recipe.folder);
    add_texts(&bytes, INPUT, &record->recipe.inputs);
    add_texts(&bytes, FLAG, &record->recipe.flags);
    add_texts(&bytes, PATH, &record->files.paths);
    add_texts(&bytes, SYSTEM_HEADER, &record->files.system_headers);
    add_number(&bytes, CONTENTS, record->files.fingerprint.contents);
    add_number(&bytes, KEY, record->key);
    return bytes;
}

bool hex_build_record_decode(hex_build_record *record, const unsigned char *bytes, size_t size) {
    *record = (hex_build_record){0};
    if (size == 0 || bytes[size - 1] != '\0') return false;
    for (const char *text = (const char *)bytes; text < (const char *)bytes + size; text += strlen(text) + 1) {
        if (text[0] == FOLDER && !record->recipe.folder) record->recipe.folder = hex_copy_text(text + 1);
        if (text[0] == INPUT) hex_add_word(&record->recipe.inputs, text + 1);
        if (text[0] == FLAG) hex_add_word(&record->recipe.flags, text + 1);
        if (text[0] == PATH) hex_add_word(&record->files.paths, text + 1);
        if (text[0] == SYSTEM_HEADER) hex_add_word(&record->files.system_headers, text + 1);
        if (text[0] == CONTENTS) record->files.fingerprint.contents = strtoull(text + 1, NULL, 16);
        if (text[0] == KEY) record->key = strtoull(text + 1, NULL, 16);
    }
    if (record->recipe.folder && record->recipe.inputs.count && record->key) return true;
    hex_build_record_finish(record);
    return false;
}

bool hex_build_record_write(const hex_build_record *record, const char *path, hex_error *error) {
    FILE *file = fopen(path, "we");
    if (!file) return hex_fail(error, "%s: %s", path, strerror(errno));
    hex_bytes bytes = hex_build_record_encode(record);
    /* Without the first section, the linker would ask for a stack that can be executed. */
    fputs(".section .note.GNU-stack,\"\",%progbits\n.section " SECTION ",\"\",%progbits\n", file);
    for (size_t i = 0; i < bytes.count; i++) fprintf(file, ".byte %d\n", bytes.items[i]);
    free(bytes.items);
    const bool written = !ferror(file);
    return (fclose(file) == 0 && written) || hex_fail(error, "%s: %s", path, strerror(errno));
}

bool hex_build_record_read(hex_build_record *record, const hex_image *plugin) {
    size_t size = 0;
    const unsigned char *bytes = hex_image_section(plugin, SECTION, &size);
    return hex_build_record_decode(record, bytes, size);
}
