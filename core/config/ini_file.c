/* Parses one INI file with inih.
 *
 * inih skips blank lines and comments, finds the keys, and refuses a line that is none of these. It gets the file from
 * feed_line, which does only what inih cannot:
 *
 * - Lines. inih knows no CR line ends, tells its handler no line number, and takes an indented key for more of the
 *   value before it.
 * - Sections. inih never reports an empty one, and cuts a title at 49 bytes.
 * - Values. inih splits a line at 199 bytes, and ends a value at " ;" even within quotes. */
#include "config/ini_file.h"

#include <ini.h>
#include <stdio.h>
#include <strings.h>

typedef struct line_reader {
    hex_document *document;
    hex_section *section;
    char *rest;      /* the text that is yet to be read */
    const char *end; /* of all the text */
    char *value;     /* on the current line, as it was written */
    int number;      /* of that line */
    char *where;     /* "island.ini:14" */
    bool failed;
    hex_error *error;
} line_reader;

/* The next line, trimmed; a byte order mark counts as a space. Null at the end, and after an error. */
static char *next_line(line_reader *reader) {
    static const char end_of_dos_file[] = "\x1a";
    char *line = reader->rest, *end = line + strcspn(line, "\r\n");
    if (line == reader->end || (end == reader->end && strcmp(line, end_of_dos_file) == 0)) return NULL;
    const bool has_nul = !*end && end != reader->end;  /* as UTF-16 and UTF-32 have */
    if (strncmp(end, "\r\r\n", 3) == 0) *end++ = '\0'; /* CRLF that was converted twice */
    reader->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    free(reader->where);
    reader->where = hex_format("%s:%d", reader->document->path, ++reader->number);
    if (!has_nul && hex_is_utf8(line)) return hex_trim(line);
    const bool is_world = reader->number == 1 && strcmp(line, "SQLite format 3") == 0;
    reader->failed = !hex_fail(reader->error, is_world ? "this is a world's file; `hexworld unpack` gives its config"
                                                       : "this is not UTF-8 text; save the file as UTF-8");
    return NULL;
}

static bool open_section(line_reader *reader, char *line) {
    char *end = strchr(line, ']');
    if (!end) return hex_fail(reader->error, "the section's title lacks its ]");
    char *after = hex_trim(end + 1);
    if (*after && !hex_is_comment(after))
        return hex_fail(reader->error, "\"%.60s\" follows the section's title; give it a line of its own", after);
    *end = '\0';
    reader->section = hex_document_open(reader->document, line + 1, reader->where, reader->error);
    return reader->section;
}

/* Gives inih the line up to its value, without the spaces that line values up, so that it always fits the buffer. */
static char *feed_line(char *buffer, int size, void *context) {
    line_reader *reader = context;
    char *line = reader->failed ? NULL : next_line(reader);
    if (!line) return NULL;
    char *separator = line + strcspn(line, "=:");
    buffer[0] = '\0';
    if (line[0] == '[') {
        reader->failed = !open_section(reader, line);
    } else if (!*separator && strncasecmp(line, "include ", 8) == 0) {
        reader->failed = !hex_fail(reader->error, "write it as include = %.200s", line + 8);
    } else if (strncmp(line, "//", 2) != 0) {
        const char sign[] = {*separator, '\0'};
        *separator = '\0';
        reader->value = separator + strlen(sign);
        snprintf(buffer, (size_t)size, "%.100s%s", hex_trim(line), sign);
    }
    return buffer;
}

static bool put_key(line_reader *reader, const char *key, const char *value) {
    hex_section *section = reader->section;
    if (strcasecmp(key, "include") == 0 && (!section || section->kind == HEX_WORLD_SECTION)) {
        if (!value[0]) return hex_fail(reader->error, "include needs a file, as in include = base.ini");
        *HEX_PUSH(reader->document->includes) = (hex_include){hex_copy_text(value), hex_copy_text(reader->where)};
        return true;
    }
    if (section) return hex_section_put(section, key, value, reader->where, false, reader->error);
    hex_guess guess = {.typed = key};
    hex_guess_offer(&guess, "include");
    return hex_fail(reader->error, "\"%s\" comes before any section%s", key,
                    guess.advice[0] ? guess.advice : "; start with one such as [world]");
}

static int take_key(void *context, const char *section, const char *key, const char *no_value) {
    line_reader *reader = context;
    (void)section, (void)no_value;
    reader->failed = !put_key(reader, key, hex_clean_value(reader->value, true));
    return !reader->failed;
}

static bool parse(line_reader *reader) {
    int bad_line = ini_parse_stream(feed_line, reader, take_key, reader);
    if (bad_line != 0 && !(reader->failed && bad_line == reader->number))
        return hex_fail(reader->error, "%s:%d: this line is not KEY = VALUE, a [section] or a comment",
                        reader->document->path, bad_line);
    return !reader->failed || hex_fail_at(reader->error, "%s", reader->where);
}

bool hex_parse_ini(hex_document *document, hex_bytes *bytes, hex_error *error) {
    hex_bytes_add(bytes, "", 1);
    char *text = (char *)bytes->items;
    line_reader reader = {.document = document, .rest = text, .end = text + bytes->count - 1, .error = error};
    const bool done = parse(&reader);
    free(reader.where);
    return done;
}
