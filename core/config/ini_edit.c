/* Finds lines by what the parser says of them, and splices text into them. */
#include "config/ini_edit.h"

#include <string.h>

#include "config/ini_file.h"

hex_document *hex_ini_parse(const hex_bytes *text, const char *path, hex_error *error) {
    hex_bytes copy = {0};
    hex_document *document = hex_document_create(path);
    if (text->count) hex_bytes_add(&copy, text->items, text->count);
    const bool sound = hex_parse_ini(document, &copy, error);
    free(copy.items);
    if (sound) return document;
    hex_document_destroy(document);
    return NULL;
}

int hex_ini_line_of(const char *where) { return (int)strtol(strrchr(where, ':') + 1, NULL, 10); }

static char *spell_value(const char *value) {
    static const char *const quotes[] = {"", "\"", "'"};
    for (size_t i = 0; i < HEX_COUNT(quotes) && hex_is_utf8(value) && !strpbrk(value, "\r\n"); i++) {
        char *spelt = hex_format("%s%s%s", quotes[i], value, quotes[i]), *copy = hex_copy_text(spelt);
        const bool same = strcmp(hex_clean_value(copy, true), value) == 0;
        free(copy);
        if (same) return spelt;
        free(spelt);
    }
    return NULL;
}

char *hex_ini_line(const char *key, const char *value) {
    const bool is_plain = key[0] && key[0] != '[' && !hex_is_comment(key) && !strpbrk(key, "=:;\r\n \t");
    char *spelt = is_plain && hex_is_utf8(key) ? spell_value(value) : NULL;
    char *line = spelt ? hex_format("%s =%s%s", key, spelt[0] ? " " : "", spelt) : NULL;
    free(spelt);
    return line;
}

static bool has_at(const hex_bytes *text, size_t at, const char *part) {
    return text->count - at >= strlen(part) && memcmp(text->items + at, part, strlen(part)) == 0;
}

static size_t end_of_line(const hex_bytes *text, size_t at) {
    while (at < text->count && text->items[at] != '\r' && text->items[at] != '\n') at++;
    return at;
}

static size_t start_of_line(const hex_bytes *text, int line) {
    size_t at = 0;
    while (--line > 0 && at < text->count) {
        at = end_of_line(text, at);
        at += has_at(text, at, "\r\r\n") ? 3 : has_at(text, at, "\r\n") ? 2 : at < text->count;
    }
    return at;
}

static const char *line_end_of(const hex_bytes *text) {
    const size_t at = end_of_line(text, 0);
    return has_at(text, at, "\r\n") ? "\r\n" : "\n";
}

/* Takes `part`. */
static void splice(hex_bytes *text, size_t from, size_t to, char *part) {
    hex_bytes made = {0};
    if (from) hex_bytes_add(&made, text->items, from);
    if (part[0]) hex_bytes_add(&made, part, strlen(part));
    if (to < text->count) hex_bytes_add(&made, text->items + to, text->count - to);
    free(text->items);
    free(part);
    *text = made;
}

static bool fail_to_spell(const char *value, hex_error *error) {
    return hex_fail(error, "\"%.60s\" cannot be written in a config", value);
}

/* The first character after the value, with its quotes, that starts here. */
static const char *end_of_value(const char *start) {
    char *copy = hex_copy_text(start);
    const char *clean = hex_clean_value(copy, true), *end = start + (clean - copy) + strlen(clean);
    if (clean > copy && *end) hex_next_code_point(&end);
    free(copy);
    return end;
}

bool hex_ini_replace(hex_bytes *text, int line, const char *value, hex_error *error) {
    const size_t from = start_of_line(text, line), to = end_of_line(text, from);
    char *spelt = value ? spell_value(value) : NULL;
    if (value && !spelt) return fail_to_spell(value, error);
    char *old = hex_format("%.*s", (int)(to - from), (const char *)text->items + from);
    const char *start = old + strcspn(old, "=:");
    start += *start != '\0';
    start += strspn(start, " \t");
    const char *end = end_of_value(start), *comment = end + strspn(end, " ");
    /* A comment stays in its column if it can. */
    const int gap = *comment && spelt ? HEX_MAX((int)(comment - start) - (int)strlen(spelt), 1) : 0;
    splice(text, from, to,
           spelt ? hex_format("%.*s%s%*s%s", (int)(start - old), old, spelt, gap, "", comment)
                 : hex_format("; %s", old));
    free(spelt);
    free(old);
    return true;
}

static int last_line_of(const hex_section *section) {
    return hex_ini_line_of(section->entries.count ? section->entries.items[section->entries.count - 1].where
                                                  : section->where);
}

static void append_section(hex_bytes *text, const hex_section *section, const char *line) {
    const char *end = line_end_of(text);
    if (text->count && text->items[text->count - 1] == 0x1a) text->count--; /* the end of a DOS file */
    const bool is_ended = !text->count || text->items[text->count - 1] == '\n';
    char *title = section->kind == HEX_RULE_SECTION ? hex_format("[rule.%s]", section->spelling.text)
                                                    : hex_copy_text(section->title);
    splice(text, text->count, text->count,
           hex_format("%s%s%s%s%s%s", is_ended ? "" : end, end, title, end, line ? line : "", line ? end : ""));
    free(title);
}

bool hex_ini_set(hex_bytes *text, const char *path, const char *title, const char *key, const char *value,
                 hex_error *error) {
    hex_document *own = hex_ini_parse(text, path, error);
    if (!own) return false;
    const size_t count = own->sections.count;
    const hex_section *section = hex_document_open(own, title, path, error);
    char *line = key ? hex_ini_line(key, value) : NULL;
    bool done = section && (!key || line || fail_to_spell(value, error));
    const hex_entry *entry = key ? hex_section_get(section, key) : NULL;
    if (done && entry) {
        done = hex_ini_replace(text, hex_ini_line_of(entry->where), value, error);
    } else if (done && own->sections.count > count) {
        append_section(text, section, line);
    } else if (done && key) {
        const size_t at = end_of_line(text, start_of_line(text, last_line_of(section)));
        splice(text, at, at, hex_format("%s%s", line_end_of(text), line));
    }
    free(line);
    hex_document_destroy(own);
    return done;
}
